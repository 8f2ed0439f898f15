//! Applies the statements of a conf.py to its variables, taking every branch.

use std::collections::BTreeSet;
use std::mem;

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{Comprehension, Expr, ExprCall, Operator, Stmt, StmtIf};
use ruff_text_size::Ranged;

use super::namespace::Namespace;
use super::value::{Value, ValueType};

/// The functions and methods that modify neither their receiver nor their arguments.
const READ_ONLY_CALLS: [&str; 31] = [
    "all",
    "any",
    "copy",
    "count",
    "debug",
    "deepcopy",
    "dict",
    "dumps",
    "enumerate",
    "format",
    "format_map",
    "frozenset",
    "get",
    "getattr",
    "hasattr",
    "index",
    "info",
    "isinstance",
    "items",
    "join",
    "keys",
    "len",
    "list",
    "print",
    "repr",
    "set",
    "sorted",
    "str",
    "tuple",
    "values",
    "zip",
];

/// An abstract interpreter: its namespace describes every possible execution of the file.
#[derive(Default)]
pub(super) struct Evaluator<'a> {
    pub source: &'a str,
    pub namespace: Namespace,
    /// Whether the current code may be skipped, in which case a variable may keep its old value.
    is_conditional: bool,
    statement_offset: usize,
    /// The function and class definitions whose bodies have not been evaluated.
    definitions: Vec<&'a Stmt>,
    /// The names in the current definition, or `None` at module level.
    local_scope: Option<LocalScope>,
}

#[derive(Default)]
struct LocalScope {
    local_names: BTreeSet<String>,
    /// The names in `global` statements.
    global_names: BTreeSet<String>,
}

impl<'a> Evaluator<'a> {
    /// Returns the variables after `statements`, the body of the module `source`, have run.
    pub(super) fn evaluate_module(source: &'a str, statements: &'a [Stmt]) -> Namespace {
        let mut evaluator = Self { source, ..Self::default() };
        evaluator.visit_body(statements);
        // A function may be called at any later time, as `setup` is, or never.
        evaluator.is_conditional = true;
        while let Some(definition) = evaluator.definitions.pop() {
            let mut scope = LocalScope::default();
            if let Stmt::FunctionDef(function) = definition {
                scope.local_names.extend(
                    function.parameters.iter().map(|parameter| parameter.name().to_string()),
                );
            }
            evaluator.local_scope = Some(scope);
            walk_stmt(&mut evaluator, definition);
        }
        evaluator.namespace
    }

    pub(super) fn is_module_scope(&self) -> bool {
        self.local_scope.is_none()
    }

    /// Returns the module-level variable that `expression` refers to: `name`, `globals()["name"]`, or
    /// `config.name` and `app.config.name` in an event handler.
    pub(super) fn resolve_variable(&self, expression: &Expr) -> Option<String> {
        match expression {
            Expr::Name(name) => {
                let is_local = self
                    .local_scope
                    .as_ref()
                    .is_some_and(|scope| scope.local_names.contains(name.id.as_str()));
                (!is_local).then(|| name.id.to_string())
            }
            Expr::Attribute(attribute) if !self.is_module_scope() || self.is_conditional => {
                let owner = &self.source[attribute.value.range()];
                (owner == "config" || owner.ends_with(".config"))
                    .then(|| attribute.attr.to_string())
            }
            Expr::Subscript(subscript) if self.is_namespace(&subscript.value) => {
                self.evaluate_expression(&subscript.slice).as_str().map(str::to_owned)
            }
            _ => None,
        }
    }

    /// Returns the value of a variable. An undefined name may be a builtin, or Sphinx's `tags`.
    pub(super) fn load_variable(&self, name: &str) -> Value {
        if self.namespace.contains(name) {
            self.namespace.get_value(name).clone()
        } else {
            Value::new_unknown()
        }
    }

    fn is_namespace(&self, expression: &Expr) -> bool {
        self.evaluate_expression(expression).value_type == ValueType::Namespace
    }

    fn store_variable(&mut self, name: &str, mut value: Value) {
        if self.is_conditional {
            value = value.join(self.namespace.get_value(name));
        }
        value.offset = self.statement_offset;
        self.namespace.set_value(name, value);
    }

    /// Binds `name` in the current scope. The values of local variables are not tracked.
    fn bind_name(&mut self, name: &str, value: Value) {
        match &mut self.local_scope {
            Some(scope) if !scope.global_names.contains(name) => {
                _ = scope.local_names.insert(name.to_owned());
            }
            _ => self.store_variable(name, value),
        }
    }

    fn assign_target(&mut self, target: &'a Expr, value: Value) {
        match target {
            Expr::Name(name) => self.bind_name(&name.id, value),
            _ if let Some(name) = self.resolve_variable(target) => {
                self.store_variable(&name, value);
            }
            Expr::Subscript(subscript) => {
                let key = self.evaluate_expression(&subscript.slice);
                self.mutate_object(&subscript.value, |object| {
                    if key.value_type == ValueType::String && !subscript.ctx.is_del() {
                        object.insert(key, &value);
                    } else {
                        object.invalidate();
                    }
                });
            }
            Expr::Attribute(attribute) => self.invalidate_object(&attribute.value),
            // Unpacking visits each inner target, which becomes unknown.
            _ => walk_expr(self, target),
        }
    }

    /// Applies `mutation` to the object that `expression` refers to, and possibly to its aliases.
    fn mutate_object(&mut self, expression: &Expr, mutation: impl FnOnce(&mut Value)) {
        if self.is_namespace(expression) {
            return self.namespace.invalidate(self.statement_offset);
        }
        let Some(name) = self.resolve_variable(expression) else { return };
        let mut object = self.namespace.get_value(&name).clone();
        if object.object_ids.is_empty() {
            object.object_ids.insert(expression.start().to_usize());
        }
        mutation(&mut object);
        object.offset = self.statement_offset;
        self.namespace.update_aliases(&object);
        self.store_variable(&name, object);
    }

    /// Records that unknown code may modify the object that `expression` refers to, if it is mutable.
    fn invalidate_object(&mut self, expression: &Expr) {
        let object = self.evaluate_expression(expression);
        if object.value_type == ValueType::Namespace || !object.object_ids.is_empty() {
            self.mutate_object(expression, Value::invalidate);
        }
    }

    /// Applies the side effects of `call` on its receiver and its arguments.
    fn apply_call(&mut self, call: &ExprCall) {
        let (receiver, function) = match &*call.func {
            Expr::Attribute(method) => (Some(&*method.value), method.attr.as_str()),
            Expr::Name(function) => (None, function.id.as_str()),
            _ => (None, ""),
        };
        match (receiver, function, &*call.arguments.args) {
            _ if READ_ONLY_CALLS.contains(&function) => {}
            // The order of items is not tracked.
            (Some(_), "reverse" | "sort", _) => {}
            (None, "exec" | "execfile", [_]) if call.arguments.keywords.is_empty() => {
                self.namespace.invalidate(self.statement_offset);
            }
            (Some(receiver), "add" | "append", [element])
            | (Some(receiver), "insert", [_, element]) => {
                let element = self.evaluate_expression(element);
                self.mutate_object(receiver, |object| object.append(element));
            }
            (Some(receiver), "extend" | "update", _) => {
                let entries = self.evaluate_entries(call);
                self.mutate_object(receiver, |object| object.extend(entries));
            }
            (Some(receiver), "discard" | "remove", [element])
                if let Some(text) = self.evaluate_expression(element).as_str() =>
            {
                self.mutate_object(receiver, |object| _ = object.items.remove(text));
            }
            (_, _, arguments) => {
                // `*` and `**` pass a copy.
                let keywords =
                    call.arguments.keywords.iter().filter(|keyword| keyword.arg.is_some());
                for object in receiver
                    .into_iter()
                    .chain(arguments)
                    .chain(keywords.map(|keyword| &keyword.value))
                {
                    self.invalidate_object(object);
                }
            }
        }
    }

    fn evaluate_if(&mut self, statement: &'a StmtIf) {
        let clauses =
            statement.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
        let mut branch_results = Vec::new();
        for (test, body) in [(Some(&*statement.test), &statement.body)].into_iter().chain(clauses) {
            if let Some(test) = test {
                self.visit_expr(test);
                let initial_namespace = self.namespace.clone();
                self.visit_body(body);
                branch_results.push(mem::replace(&mut self.namespace, initial_namespace));
            } else {
                self.visit_body(body);
            }
        }
        for namespace in &branch_results {
            self.namespace.join(namespace);
        }
    }

    fn run_conditionally(&mut self, action: impl FnOnce(&mut Self)) {
        let was_conditional = mem::replace(&mut self.is_conditional, true);
        action(self);
        self.is_conditional = was_conditional;
    }
}

impl<'a> Visitor<'a> for Evaluator<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.statement_offset = statement.start().to_usize();
        match statement {
            Stmt::Assign(assignment) => {
                self.visit_expr(&assignment.value);
                let value = self.evaluate_expression(&assignment.value);
                for target in &assignment.targets {
                    self.assign_target(target, value.clone());
                }
            }
            Stmt::AnnAssign(assignment) => {
                if let Some(value) = &assignment.value {
                    self.visit_expr(value);
                    self.assign_target(&assignment.target, self.evaluate_expression(value));
                }
            }
            Stmt::AugAssign(assignment)
                if matches!(assignment.op, Operator::Add | Operator::BitOr) =>
            {
                self.visit_expr(&assignment.value);
                let right = self.evaluate_expression(&assignment.value);
                self.mutate_object(&assignment.target, |left| {
                    *left = mem::take(left).concatenate(right);
                });
            }
            Stmt::Expr(statement) if let Expr::Call(call) = &*statement.value => {
                walk_expr(self, &statement.value);
                self.apply_call(call);
            }
            Stmt::ImportFrom(import) => {
                self.namespace.imports_rocm_docs |= import.module.as_deref() == Some("rocm_docs");
                for alias in &import.names {
                    match alias.asname.as_ref().unwrap_or(&alias.name).as_str() {
                        "*" => self.namespace.invalidate(self.statement_offset),
                        name => self.bind_name(name, Value::new_unknown()),
                    }
                }
            }
            Stmt::Global(declaration) if let Some(scope) = &mut self.local_scope => {
                scope.global_names.extend(declaration.names.iter().map(ToString::to_string));
            }
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => self.definitions.push(statement),
            Stmt::If(statement) => self.evaluate_if(statement),
            // Older ROCm sites copy their settings from `ROCmDocs` into `globals()`. Of those that are
            // read here it sets only `extensions`, for which `imports_rocm_docs` accounts.
            Stmt::For(statement)
                if self.namespace.imports_rocm_docs
                    && self.source[statement.iter.range()].ends_with(".SPHINX_VARS") => {}
            Stmt::For(_) | Stmt::While(_) | Stmt::Try(_) | Stmt::Match(_) => {
                self.run_conditionally(|evaluator| walk_stmt(evaluator, statement));
            }
            _ => walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let context = match expression {
            Expr::Name(name) => Some(name.ctx),
            Expr::Attribute(attribute) => Some(attribute.ctx),
            Expr::Subscript(subscript) => Some(subscript.ctx),
            _ => None,
        };
        if context.is_some_and(|context| !context.is_load()) {
            return self.assign_target(expression, Value::new_unknown());
        }
        // A subexpression may be skipped, as in `a and b()`, or be the body of a lambda.
        self.run_conditionally(|evaluator| {
            walk_expr(evaluator, expression);
            if let Expr::Call(call) = expression {
                evaluator.apply_call(call);
            }
        });
    }

    /// Skips the target, which is local to the comprehension.
    fn visit_comprehension(&mut self, comprehension: &'a Comprehension) {
        for expression in [&comprehension.iter].into_iter().chain(&comprehension.ifs) {
            self.visit_expr(expression);
        }
    }
}

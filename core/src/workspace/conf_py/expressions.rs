//! Computes the values of expressions. Their side effects are applied in `evaluator`.

use ruff_python_ast::{
    Expr, ExprCall, FString, FStringPartRef, InterpolatedStringElement, Operator, StringFlags,
    StringLiteral,
};
use ruff_text_size::{Ranged, TextRange};

use super::evaluator::Evaluator;
use super::value::{Literal, Value, ValueType};

impl Evaluator<'_> {
    /// Returns the value of `expression`, which is unknown for every unsupported form.
    pub(super) fn evaluate_expression(&self, expression: &Expr) -> Value {
        let mut value = match expression {
            _ if let Some(name) = self.resolve_variable(expression) => {
                return self.load_variable(&name);
            }
            Expr::If(conditional) => {
                return self
                    .evaluate_expression(&conditional.body)
                    .join(&self.evaluate_expression(&conditional.orelse));
            }
            Expr::BoolOp(operation) => {
                let operands =
                    operation.values.iter().map(|operand| self.evaluate_expression(operand));
                return operands.reduce(|left, right| left.join(&right)).unwrap_or_default();
            }
            Expr::NoneLiteral(_) => Value::default(),
            Expr::BooleanLiteral(boolean) if !boolean.value => Value::default(),
            Expr::StringLiteral(string) => {
                concatenate_operands(string.value.iter().map(evaluate_literal))
            }
            Expr::FString(string) => {
                concatenate_operands(string.value.iter().map(|part| match part {
                    FStringPartRef::Literal(literal) => evaluate_literal(literal),
                    FStringPartRef::FString(template) => self.evaluate_f_string(template),
                }))
            }
            Expr::BinOp(operation) if operation.op == Operator::Add => {
                let operands = [&operation.left, &operation.right];
                concatenate_operands(
                    operands.into_iter().map(|operand| self.evaluate_expression(operand)),
                )
            }
            Expr::List(list) => self.evaluate_elements(ValueType::List, &list.elts),
            Expr::Tuple(tuple) => self.evaluate_elements(ValueType::Collection, &tuple.elts),
            Expr::Set(set) => self.evaluate_elements(ValueType::Collection, &set.elts),
            Expr::Dict(dict) => {
                let mut value = Value::new(ValueType::Dict);
                for entry in &dict.items {
                    let mapped_value = self.evaluate_expression(&entry.value);
                    match &entry.key {
                        Some(key) => value.insert(self.evaluate_expression(key), &mapped_value),
                        None => value.extend(mapped_value),
                    }
                }
                value
            }
            Expr::Subscript(_) if &self.source[expression.range()] == "sys.modules[__name__]" => {
                Value::new(ValueType::Namespace)
            }
            Expr::Call(call) => self.evaluate_call(call),
            _ => Value::new_unknown(),
        };
        if matches!(value.value_type, ValueType::List | ValueType::Collection | ValueType::Dict)
            && !expression.is_tuple_expr()
        {
            value.object_ids = [expression.start().to_usize()].into();
        }
        value
    }

    /// Returns the entries that the arguments of a call such as `dict(…)` or `update(…)` supply.
    pub(super) fn evaluate_entries(&self, call: &ExprCall) -> Value {
        let mut entries = Value::default();
        for argument in &call.arguments.args {
            entries.extend(self.evaluate_expression(argument));
        }
        for keyword in &call.arguments.keywords {
            let value = self.evaluate_expression(&keyword.value);
            match &keyword.arg {
                Some(name) => entries.insert(Value::from_string(name), &value),
                None => entries.extend(value),
            }
        }
        entries
    }

    fn evaluate_call(&self, call: &ExprCall) -> Value {
        let arguments = &*call.arguments.args;
        let (value_type, contents) = match (&*call.func, arguments) {
            (Expr::Name(function), _) => match (function.id.as_str(), arguments.first()) {
                ("globals", None) => return Value::new(ValueType::Namespace),
                ("locals" | "vars", None) if self.is_module_scope() => {
                    return Value::new(ValueType::Namespace);
                }
                ("dict", _) => (ValueType::Dict, self.evaluate_entries(call)),
                ("list" | "set" | "tuple", _) | ("sorted", Some(_)) => {
                    let is_list = function.id == "list" || function.id == "sorted";
                    let contents =
                        arguments.first().map(|iterable| self.evaluate_expression(iterable));
                    (
                        if is_list { ValueType::List } else { ValueType::Collection },
                        contents.unwrap_or_default(),
                    )
                }
                _ => return Value::new_unknown(),
            },
            // `globals().get("extensions", [])`, which `termpin init` suggests.
            (Expr::Attribute(method), [key, default])
                if method.attr.as_str() == "get"
                    && self.evaluate_expression(&method.value).value_type
                        == ValueType::Namespace
                    && let Some(name) = self.evaluate_expression(key).as_str() =>
            {
                let variable = self.namespace.get_value(name);
                let is_defined = variable.value_type != ValueType::Empty;
                return if is_defined {
                    variable.clone()
                } else {
                    self.evaluate_expression(default)
                };
            }
            _ => return Value::new_unknown(),
        };
        let mut value = Value::new(value_type);
        value.extend(contents);
        value
    }

    fn evaluate_elements(&self, value_type: ValueType, elements: &[Expr]) -> Value {
        let mut collection = Value::new(value_type);
        for element in elements {
            match element {
                Expr::Starred(starred) => {
                    collection.extend(self.evaluate_expression(&starred.value));
                }
                _ => collection.append(self.evaluate_expression(element)),
            }
        }
        collection
    }

    fn evaluate_f_string(&self, template: &FString) -> Value {
        let mut value = Value::from_string("");
        for element in &template.elements {
            value = value.concatenate(match element {
                InterpolatedStringElement::Literal(literal) => Value::from_string(&literal.value),
                InterpolatedStringElement::Interpolation(field)
                    if field.format_spec.is_none()
                        && field.debug_text.is_none()
                        && field.conversion.is_none() =>
                {
                    self.evaluate_expression(&field.expression)
                }
                InterpolatedStringElement::Interpolation(_) => Value::new_unknown(),
            });
        }
        let prefix = template.elements.first().and_then(InterpolatedStringElement::as_literal);
        let content_range = template
            .range
            .add_start(template.flags.opener_len())
            .sub_end(template.flags.closer_len());
        attach_literal(value, content_range, prefix.map_or("", |literal| &literal.value))
    }
}

/// Returns the sum of `operands`. The literals of an operand are dropped unless it starts a line,
/// because the rest of a line is not valid markup by itself.
fn concatenate_operands(operands: impl Iterator<Item = Value>) -> Value {
    let sum = operands.reduce(|left, mut right| {
        let follows_newline = left.as_str().is_some_and(|text| text.ends_with('\n'));
        right
            .literals
            .retain(|_, literal| follows_newline || literal.text.starts_with(['\r', '\n']));
        left.concatenate(right)
    });
    sum.unwrap_or_default()
}

fn evaluate_literal(literal: &StringLiteral) -> Value {
    attach_literal(Value::from_string(&literal.value), literal.content_range(), &literal.value)
}

fn attach_literal(mut value: Value, content_range: TextRange, text: &str) -> Value {
    let literal = Literal { span: content_range.into(), text: text.to_owned() };
    value.literals = [(literal.span.start, literal)].into();
    value
}

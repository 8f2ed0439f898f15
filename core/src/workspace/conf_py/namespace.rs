//! The variables of a conf.py during and after its evaluation.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::value::{Value, ValueType};

/// The module-level variables.
#[derive(Clone, Default)]
pub(super) struct Namespace {
    variables: BTreeMap<String, Arc<Value>>,
    /// The value of every other variable: empty, or unknown after a statement such as `exec(…)`.
    default_value: Arc<Value>,
    /// Whether the file imports from rocm-docs-core.
    pub imports_rocm_docs: bool,
}

impl Namespace {
    pub(super) fn contains(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    pub(super) fn get_value(&self, name: &str) -> &Value {
        self.variables.get(name).unwrap_or(&self.default_value)
    }

    /// Makes each variable hold either its own value or the one in `other`.
    pub(super) fn join(&mut self, other: &Self) {
        for name in other.variables.keys() {
            if !self.contains(name) {
                self.variables.insert(name.clone(), self.default_value.clone());
            }
        }
        for (name, value) in &mut self.variables {
            let other_value = other.variables.get(name).unwrap_or(&other.default_value);
            if !Arc::ptr_eq(value, other_value) {
                *value = Arc::new(Value::clone(value).join(other_value));
            }
        }
        self.default_value = Arc::new(Value::clone(&self.default_value).join(&other.default_value));
        self.imports_rocm_docs |= other.imports_rocm_docs;
    }

    pub(super) fn set_value(&mut self, name: &str, value: Value) {
        self.variables.insert(name.to_owned(), Arc::new(value));
    }

    /// Gives the new contents of the mutated `object` to each variable that may refer to it.
    pub(super) fn update_aliases(&mut self, object: &Value) {
        for alias in self.variables.values_mut() {
            if !alias.object_ids.is_disjoint(&object.object_ids) {
                *alias = Arc::new(Value::clone(alias).join(object));
            }
        }
    }

    /// Records that the statement at `offset` may assign any variable. Such code, like
    /// `exec(version_file)`, rarely replaces a setting, so the items of each value keep their certainty.
    pub(super) fn invalidate(&mut self, offset: usize) {
        for value in self.variables.values_mut().chain([&mut self.default_value]).map(Arc::make_mut)
        {
            value.is_incomplete = true;
            value.offset = offset;
            if value.value_type != ValueType::Namespace {
                value.value_type = ValueType::Unknown;
            }
        }
    }
}

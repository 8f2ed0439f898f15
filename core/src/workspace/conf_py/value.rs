//! What is statically known of a Python value.

use std::collections::{BTreeMap, BTreeSet};

use crate::text::Span;

/// A concatenation that is longer than this is unknown, so repeated `s += s` cannot exhaust memory.
const MAX_STRING_LENGTH: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum ValueType {
    /// `None`, `False`, or the value of a variable that is not defined.
    #[default]
    Empty,
    String,
    List,
    /// A tuple or a set.
    Collection,
    Dict,
    /// The module's variables, as `globals()` returns them.
    Namespace,
    /// Any other type, or one of several types.
    Unknown,
}

/// A string that a value may be or contain.
#[derive(Clone, Debug, Default)]
pub(super) struct Item {
    /// Whether the value is or contains the string in every execution of the file.
    pub is_certain: bool,
    /// For a dictionary key, the strings that it may be mapped to.
    pub mapped_strings: BTreeSet<String>,
}

/// A string literal that is part of a string value.
#[derive(Clone, Debug)]
pub(super) struct Literal {
    /// The source between the quotes.
    pub span: Span,
    /// The decoded text, or for an f-string the part before its first replacement field.
    pub text: String,
}

/// A value, described by the strings in it. Other data is irrelevant to the settings that are read.
#[derive(Clone, Debug, Default)]
pub(super) struct Value {
    pub value_type: ValueType,
    /// The alternatives of a string, the elements of a collection, or the keys of a dictionary.
    pub items: BTreeMap<String, Item>,
    /// Whether the value may be or contain something that is not in `items`.
    pub is_incomplete: bool,
    /// The literals of a string, by start offset.
    pub literals: BTreeMap<usize, Literal>,
    /// The offsets of the expressions that may have created this mutable object. Variables that have
    /// one in common may be aliases. Empty for an immutable value.
    pub object_ids: BTreeSet<usize>,
    /// The offset of the last statement that may have assigned or modified the value.
    pub offset: usize,
}

impl Value {
    pub(super) fn new(value_type: ValueType) -> Self {
        Self { value_type, ..Self::default() }
    }

    pub(super) fn new_unknown() -> Self {
        Self { is_incomplete: true, ..Self::new(ValueType::Unknown) }
    }

    pub(super) fn from_string(text: &str) -> Self {
        let item = Item { is_certain: true, ..Item::default() };
        Self { items: [(text.to_owned(), item)].into(), ..Self::new(ValueType::String) }
    }

    /// Returns whether the value has the same items in every execution of the file.
    pub(super) fn is_known(&self) -> bool {
        !self.is_incomplete && self.items.values().all(|item| item.is_certain)
    }

    /// Returns the string that the value certainly is.
    pub(super) fn as_str(&self) -> Option<&str> {
        let is_known_string = self.value_type == ValueType::String && self.is_known();
        self.items.keys().next().filter(|_| is_known_string).map(String::as_str)
    }

    pub(super) fn list_certain_items(&self) -> Vec<String> {
        self.items
            .iter()
            .filter(|(_, item)| item.is_certain)
            .map(|(text, _)| text.clone())
            .collect()
    }

    /// Returns the items that are visible in the file, including the certain ones.
    pub(super) fn list_possible_items(&self) -> Vec<String> {
        self.items.keys().cloned().collect()
    }

    /// Returns the items that are possible but not certain.
    pub(super) fn list_uncertain_items(&self) -> Vec<String> {
        self.items
            .iter()
            .filter(|(_, item)| !item.is_certain)
            .map(|(text, _)| text.clone())
            .collect()
    }

    /// Returns a value that is either `self` or `other`.
    pub(super) fn join(mut self, other: &Self) -> Self {
        for (text, item) in &mut self.items {
            item.is_certain &= other.items.get(text).is_some_and(|item| item.is_certain);
        }
        for (text, item) in &other.items {
            let joined_item = self.items.entry(text.clone()).or_default();
            joined_item.mapped_strings.extend(item.mapped_strings.iter().cloned());
        }
        if self.value_type != other.value_type {
            self.value_type = ValueType::Unknown;
        }
        self.is_incomplete |= other.is_incomplete;
        self.literals.extend(other.literals.clone());
        self.object_ids.extend(&other.object_ids);
        self.offset = self.offset.max(other.offset);
        self
    }

    /// Records that code which cannot be evaluated may have added or removed any item.
    pub(super) fn invalidate(&mut self) {
        self.is_incomplete = true;
        for item in self.items.values_mut() {
            item.is_certain = false;
        }
    }

    /// Adds `element` to a collection.
    pub(super) fn append(&mut self, element: Self) {
        match element.value_type {
            ValueType::String | ValueType::Unknown => self.merge_items(element),
            _ => self.is_incomplete = true,
        }
    }

    /// Adds the elements of `iterable` to a collection, or its entries to a dictionary.
    pub(super) fn extend(&mut self, iterable: Self) {
        match iterable.value_type {
            ValueType::String | ValueType::Namespace => self.is_incomplete = true,
            _ => self.merge_items(iterable),
        }
    }

    /// Maps `key` to `mapped_value` in a dictionary.
    pub(super) fn insert(&mut self, mut key: Self, mapped_value: &Self) {
        for item in key.items.values_mut() {
            item.mapped_strings = mapped_value.items.keys().cloned().collect();
        }
        self.append(key);
    }

    /// Returns `self + right`.
    pub(super) fn concatenate(mut self, right: Self) -> Self {
        if self.value_type != ValueType::String && right.value_type != ValueType::String {
            if self.value_type == ValueType::Empty {
                self.value_type = right.value_type;
            }
            self.extend(right);
            return self;
        }
        let mut result = match (self.as_str(), right.as_str()) {
            (Some(prefix), Some(suffix)) if prefix.len() + suffix.len() <= MAX_STRING_LENGTH => {
                Self::from_string(&format!("{prefix}{suffix}"))
            }
            _ => Self { is_incomplete: true, ..Self::new(ValueType::String) },
        };
        result.literals = self.literals;
        result.literals.extend(right.literals);
        result
    }

    fn merge_items(&mut self, other: Self) {
        self.is_incomplete |= other.is_incomplete;
        for (text, item) in other.items {
            let merged_item = self.items.entry(text).or_default();
            if item.is_certain {
                *merged_item = item;
            } else {
                merged_item.mapped_strings.extend(item.mapped_strings);
            }
        }
    }
}

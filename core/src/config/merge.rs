//! Merges the typed options of several config files, and records which file sets each value.
//!
//! Layers are merged in order of decreasing precedence, so the first layer to set a key wins.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use super::layer::split_key;
use super::options::{FailOn, Frequency, Level};

/// The type of an option, or of a table of options.
pub(super) trait Merge: Default {
    /// The value as one file specifies it. Its default means that the file does not set it.
    type Partial: Default;

    /// Merges `partial`, which has lower precedence than everything merged before, into `self`.
    fn merge(&mut self, partial: Self::Partial, context: &mut MergeContext<'_>);
}

/// The location that a merged value came from.
#[derive(Debug)]
pub(super) struct KeyOrigin {
    pub layer_index: usize,
    /// The path of the value within that layer. An inherited list item has a different index there.
    pub key_path: Vec<String>,
    pub is_inherited: bool,
}

/// The origin of each value that is set, by its key in the merged config, such as `pin.keep[2]`.
pub(super) type KeyOrigins = HashMap<String, KeyOrigin>;

/// Identifies the value that is being merged.
pub(super) struct MergeContext<'a> {
    origins: &'a mut KeyOrigins,
    /// The key of the value in the merged config.
    key: String,
    origin: KeyOrigin,
}

impl<'a> MergeContext<'a> {
    /// Creates the context of a whole layer. `is_inherited` is true for a layer from `extends`.
    pub(super) fn new(origins: &'a mut KeyOrigins, layer_index: usize, is_inherited: bool) -> Self {
        let origin = KeyOrigin { layer_index, key_path: Vec::new(), is_inherited };
        Self { origins, key: String::new(), origin }
    }

    /// Returns the context of the entry `name` of this table.
    pub(super) fn enter_key(&mut self, name: &str) -> MergeContext<'_> {
        let key = if self.key.is_empty() { name.into() } else { format!("{}.{name}", self.key) };
        self.enter_child(key, [name])
    }

    /// Returns the context for merging the layer's `layer_key` into the different `merged_key`.
    pub(super) fn enter_renamed_key(
        &mut self,
        layer_key: &str,
        merged_key: &str,
    ) -> MergeContext<'_> {
        self.enter_child(merged_key.into(), split_key(layer_key))
    }

    fn enter_item(&mut self, index_in_layer: usize, merged_index: usize) -> MergeContext<'_> {
        let key = format!("{}[{merged_index}]", self.key);
        self.enter_child(key, [index_in_layer.to_string().as_str()])
    }

    fn enter_child<'s>(
        &mut self,
        key: String,
        segments: impl IntoIterator<Item = &'s str>,
    ) -> MergeContext<'_> {
        let mut key_path = self.origin.key_path.clone();
        key_path.extend(segments.into_iter().map(str::to_owned));
        MergeContext { origins: self.origins, key, origin: KeyOrigin { key_path, ..self.origin } }
    }

    /// Records this layer as the origin of the key. Returns false if an earlier layer already is.
    fn claim_key(&mut self) -> bool {
        if self.origins.contains_key(&self.key) {
            return false;
        }
        let origin = KeyOrigin { key_path: self.origin.key_path.clone(), ..self.origin };
        self.origins.insert(self.key.clone(), origin);
        true
    }
}

/// Implements [`Merge`] for each `option type => value type` whose first value wins.
macro_rules! impl_scalar_merge {
    ($($option_type:ty => $value_type:ty),* $(,)?) => {$(
        impl Merge for $option_type {
            type Partial = Option<$value_type>;

            fn merge(&mut self, partial: Self::Partial, context: &mut MergeContext<'_>) {
                if let Some(value) = partial
                    && context.claim_key()
                {
                    *self = value.into();
                }
            }
        }
    )*};
}

impl_scalar_merge! {
    bool => bool,
    String => String,
    FailOn => FailOn,
    Level => Level,
    Option<String> => String,
    Option<Frequency> => Frequency,
}

/// A site's first list wins over its other lists. Inherited lists append their new items.
impl<Item: Eq + Hash> Merge for Vec<Item> {
    type Partial = Option<Self>;

    fn merge(&mut self, partial: Self::Partial, context: &mut MergeContext<'_>) {
        let Some(items) = partial else { return };
        let is_first_list = context.claim_key();
        let should_append: Vec<bool> = if context.origin.is_inherited {
            let mut seen_items: HashSet<&Item> = self.iter().collect();
            items.iter().map(|item| seen_items.insert(item)).collect()
        } else {
            // Duplicates are kept, because a repeated glob can override a negated one.
            vec![is_first_list; items.len()]
        };
        for (index, item) in items.into_iter().enumerate() {
            if should_append[index] {
                context.enter_item(index, self.len()).claim_key();
                self.push(item);
            }
        }
    }
}

/// A list for which unset and empty have different meanings.
impl<Item: Eq + Hash> Merge for Option<Vec<Item>> {
    type Partial = Self;

    fn merge(&mut self, partial: Self::Partial, context: &mut MergeContext<'_>) {
        if partial.is_some() {
            self.get_or_insert_default().merge(partial, context);
        }
    }
}

/// A table with user-defined keys is merged entry by entry.
impl<Value: Merge> Merge for BTreeMap<String, Value> {
    type Partial = BTreeMap<String, Value::Partial>;

    fn merge(&mut self, partial: Self::Partial, context: &mut MergeContext<'_>) {
        if !partial.is_empty() {
            context.claim_key();
        }
        for (name, value) in partial {
            let mut entry_context = context.enter_key(&name);
            self.entry(name).or_default().merge(value, &mut entry_context);
        }
    }
}

/// Declares a table of options once, as `pub struct Table / PartialTable { fields }`.
///
/// `Table` holds the merged values and defines the JSON schema. `PartialTable` is deserialized
/// from one file. A field can have doc comments, then one `schemars` and one `serde` attribute.
macro_rules! declare_table {
    (
        $(#[$table_attribute:meta])*
        pub struct $table:ident / $partial:ident {$(
            $(#[doc = $doc:literal])*
            $(#[schemars $schemars_arguments:tt])?
            $(#[serde $serde_arguments:tt])?
            pub $field:ident: $field_type:ty,
        )*}
    ) => {
        #[derive(Clone, Debug, Default, schemars::JsonSchema)]
        #[schemars(default, deny_unknown_fields, rename_all = "kebab-case")]
        $(#[$table_attribute])*
        pub struct $table {$(
            $(#[doc = $doc])*
            $(#[schemars $schemars_arguments])?
            pub $field: $field_type,
        )*}

        impl_table_merge! {
            $table / $partial { $($(#[serde $serde_arguments])? $field: $field_type,)* }
        }
    };
}

/// Declares the partial struct of an existing table, and implements [`Merge`] field by field.
/// Omitting a field is a compile error.
macro_rules! impl_table_merge {
    ($table:ident / $partial:ident {
        $($(#[$attribute:meta])? $field:ident: $field_type:ty,)*
    }) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
        pub(super) struct $partial {
            $($(#[$attribute])? pub $field: <$field_type as Merge>::Partial,)*
        }

        impl Merge for $table {
            type Partial = $partial;

            fn merge(&mut self, partial: $partial, context: &mut MergeContext<'_>) {
                let Self { $($field),* } = self;
                $(
                    let name = stringify!($field).replace('_', "-");
                    Merge::merge($field, partial.$field, &mut context.enter_key(&name));
                )*
            }
        }
    };
}

pub(super) use declare_table;
pub(super) use impl_table_merge;

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::hash::Hasher;

    use super::*;

    /// A list item that counts how often it is hashed or compared.
    struct CountedItem<'a> {
        id: usize,
        operation_count: &'a Cell<usize>,
    }

    impl PartialEq for CountedItem<'_> {
        fn eq(&self, other: &Self) -> bool {
            self.operation_count.update(|count| count + 1);
            self.id == other.id
        }
    }

    impl Eq for CountedItem<'_> {}

    impl Hash for CountedItem<'_> {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            self.operation_count.update(|count| count + 1);
            self.id.hash(hasher);
        }
    }

    #[test]
    fn merges_inherited_list_in_linear_time() {
        let operation_count = &Cell::new(0);
        let mut origins = KeyOrigins::new();
        let mut merged = Vec::new();
        for (layer_index, ids) in [0..10_000, 5_000..15_000].into_iter().enumerate() {
            let items = ids.map(|id| CountedItem { id, operation_count }).collect();
            let mut context = MergeContext::new(&mut origins, layer_index, layer_index > 0);
            merged.merge(Some(items), &mut context);
        }
        assert!(merged.iter().map(|item| item.id).eq(0..15_000));
        assert!(operation_count.get() < 10 * merged.len(), "{operation_count:?}");
    }
}

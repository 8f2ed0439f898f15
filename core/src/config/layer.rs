//! One TOML file as a source of options, and the location of each key in it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use toml_edit::Document;

use super::error::format_deserialize_error;
use super::options::PartialConfig;
use crate::diagnostic::{Error, Result};
use crate::text::{Location, SourceFile};

/// The path of Termpin's table in book.toml.
const PREPROCESSOR_TABLE: [&str; 2] = ["preprocessor", "termpin"];
/// The keys of `[preprocessor.termpin]` that mdBook itself reads.
const MDBOOK_KEYS: [&str; 5] = ["command", "before", "after", "renderers", "optional"];

/// A parsed TOML file, or one table of it.
#[derive(Clone, Debug)]
pub(crate) struct ConfigLayer {
    source: Arc<SourceFile>,
    /// The path of the table that `values` represents. It is empty for the whole file.
    table_path: &'static [&'static str],
    pub values: Value,
}

impl ConfigLayer {
    /// Parses `source` as TOML, without validating its keys.
    pub(crate) fn parse(source: Arc<SourceFile>) -> Result<Self> {
        let values = toml_edit::de::from_str(source.text()).map_err(|error| {
            let reason = error.message();
            let hint = if reason.contains("escape") {
                "; write a path with / or in 'single quotes'"
            } else {
                ""
            };
            let offset = error.span().map_or(0, |span| span.start);
            Error::with_offset(&source, offset, format!("invalid TOML: {reason}{hint}"))
        })?;
        Ok(Self { source, table_path: &[], values })
    }

    /// Returns the `[preprocessor.termpin]` table of a book.toml, or `None` if it sets no option.
    pub(super) fn extract_preprocessor_table(&self) -> Option<Self> {
        let table = PREPROCESSOR_TABLE.iter().fold(&self.values, |table, key| &table[key]);
        let mut values = table.as_object()?.clone();
        values.retain(|key, _| !MDBOOK_KEYS.contains(&key.as_str()));
        if values.is_empty() {
            return None;
        }
        let source = self.source.clone();
        Some(Self { source, table_path: &PREPROCESSOR_TABLE, values: values.into() })
    }

    /// Validates the keys and value types, and returns the options that this layer sets.
    pub(super) fn deserialize_options(&self) -> Result<PartialConfig> {
        serde_path_to_error::deserialize(&self.values).map_err(|error| {
            let key = error.path().to_string();
            self.build_error(&key, format_deserialize_error(&key, &error.inner().to_string()))
        })
    }

    pub(super) fn path(&self) -> &Path {
        self.source.path()
    }

    /// Returns an error at the line that sets `key`, such as `pin.rules[0].url`.
    pub(super) fn build_error(&self, key: &str, message: impl fmt::Display) -> Error {
        self.build_error_at_path(split_key(key), message)
    }

    /// Returns an error at the line of the value at `key_path`. If the file has no such value,
    /// the line is that of the innermost enclosing value.
    pub(super) fn build_error_at_path<'a>(
        &self,
        key_path: impl Iterator<Item = &'a str>,
        message: impl fmt::Display,
    ) -> Error {
        Error::with_offset(&self.source, self.find_value_offset(key_path), message)
    }

    /// Returns the location that [`Self::build_error_at_path`] reports for `key_path`.
    pub(super) fn locate_value<'a>(&self, key_path: impl Iterator<Item = &'a str>) -> Location {
        let offset = self.find_value_offset(key_path);
        self.source.locate_span(offset..offset)
    }

    fn find_value_offset<'a>(&self, key_path: impl Iterator<Item = &'a str>) -> usize {
        let Ok(document) = Document::parse(self.source.text()) else { return 0 };
        let mut item = document.as_item();
        let mut offset = 0;
        for segment in self.table_path.iter().copied().chain(key_path) {
            let element = segment.parse::<usize>().ok().and_then(|index| item.get(index));
            let Some(child) = element.or(item.get(segment)) else { break };
            item = child;
            offset = child.span().map_or(offset, |span| span.start);
        }
        offset
    }
}

/// Splits a `key` such as `pin.rules[0].url` into its names and indices.
pub(super) fn split_key(key: &str) -> impl Iterator<Item = &str> {
    key.split(['.', '[', ']']).filter(|segment| !segment.is_empty())
}

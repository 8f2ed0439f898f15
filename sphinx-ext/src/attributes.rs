//! The node attributes that Termpin reads. An extension may store a value of any type under any
//! name, so a value of an unexpected type counts as missing.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PySet, PyString, PyTuple};

/// The term index on a node that is a glossary entry.
pub(crate) const ENTRY_ATTRIBUTE: &str = "termpin_entry";
/// Set on the paragraph that is the name of an entry in a table.
pub(crate) const ENTRY_NAME_ATTRIBUTE: &str = "termpin_entry_name";
/// Set on a link that was visited for pinning, so that an exempt link stays exempt in a later phase.
pub(crate) const VISITED_ATTRIBUTE: &str = "termpin_visited";

const STRING_ATTRIBUTES: [&str; 9] =
    ["alt", "content", "format", "refid", "reftarget", "reftitle", "refuri", "title", "uri"];

pub(crate) struct ToctreeEntry {
    /// Empty if the entry has no explicit title.
    pub title: String,
    pub target: String,
}

#[derive(Default)]
pub(crate) struct Attributes {
    pub classes: Vec<String>,
    pub ids: Vec<String>,
    strings: Vec<(&'static str, String)>,
    pub toctree_entries: Vec<ToctreeEntry>,
    /// Whether a cross-reference has its own text, rather than showing its target.
    pub has_explicit_title: bool,
    pub entry_term_index: Option<usize>,
    pub is_entry_name: bool,
    pub is_visited: bool,
}

impl Attributes {
    pub(crate) const EMPTY: &Self = &Self {
        classes: Vec::new(),
        ids: Vec::new(),
        strings: Vec::new(),
        toctree_entries: Vec::new(),
        has_explicit_title: false,
        entry_term_index: None,
        is_entry_name: false,
        is_visited: false,
    };

    /// Returns `None` if every value in `dict` is an empty list, as for most elements.
    pub(crate) fn from_dict(
        dict: &Bound<'_, PyDict>,
        is_toctree: bool,
    ) -> PyResult<Option<Box<Self>>> {
        let mut attributes: Option<Box<Self>> = None;
        for (name, value) in dict {
            if !value.cast_exact::<PyList>().is_ok_and(|list| list.is_empty())
                && let Ok(name) = name.cast::<PyString>()
            {
                let name = name.to_string_lossy();
                attributes.get_or_insert_default().set_value(&name, &value, is_toctree)?;
            }
        }
        Ok(attributes)
    }

    fn set_value(
        &mut self,
        name: &str,
        value: &Bound<'_, PyAny>,
        is_toctree: bool,
    ) -> PyResult<()> {
        match name {
            "classes" => self.classes = extract_strings(value)?,
            "ids" => self.ids = extract_strings(value)?,
            "entries" if is_toctree => {
                for entry in value.try_iter()? {
                    let entry = entry?;
                    self.toctree_entries.push(ToctreeEntry {
                        title: extract_string(&entry.get_item(0)?).unwrap_or_default(),
                        target: extract_string(&entry.get_item(1)?).unwrap_or_default(),
                    });
                }
            }
            "refexplicit" => self.has_explicit_title = value.is_truthy().unwrap_or_default(),
            ENTRY_ATTRIBUTE => self.entry_term_index = value.extract().ok(),
            ENTRY_NAME_ATTRIBUTE => self.is_entry_name = true,
            VISITED_ATTRIBUTE => self.is_visited = true,
            _ => {
                if let Some(known_name) = STRING_ATTRIBUTES.iter().find(|known| **known == name)
                    && let Some(string) = extract_string(value)
                {
                    self.strings.push((known_name, string));
                }
            }
        }
        Ok(())
    }

    /// Returns the value of one of `STRING_ATTRIBUTES`, or an empty string if it is missing.
    pub(crate) fn get_string(&self, name: &str) -> &str {
        self.strings.iter().find(|(key, _)| *key == name).map_or("", |(_, value)| value)
    }

    /// Returns whether a `raw` node is for HTML output.
    pub(crate) fn is_html(&self) -> bool {
        self.get_string("format").contains("html")
    }
}

fn extract_string(value: &Bound<'_, PyAny>) -> Option<String> {
    Some(value.cast::<PyString>().ok()?.to_string_lossy().into_owned())
}

/// Returns the strings in a list attribute, which may also be one string of words.
fn extract_strings(value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    if value.is_instance_of::<PyList>()
        || value.is_instance_of::<PyTuple>()
        || value.is_instance_of::<PySet>()
    {
        return Ok(value.try_iter()?.filter_map(|item| extract_string(&item.ok()?)).collect());
    }
    let words = extract_string(value).unwrap_or_default();
    Ok(words.split_whitespace().map(str::to_owned).collect())
}

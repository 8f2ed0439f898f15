//! Chooses the Sphinx settings from the evaluated variables. For a variable whose value is unknown,
//! it chooses the value with which the most text is checked.

use super::ConfPy;
use super::value::ValueType;
use crate::system::System;
use crate::text::{Location, Span, paths};
use crate::workspace::sphinx::SphinxValues;

/// The extensions that make Sphinx read `.md` files.
pub(super) const MARKDOWN_EXTENSIONS: [&str; 5] =
    ["m2r2", "myst_nb", "myst_parser", "recommonmark", "rocm_docs"];

/// The settings whose items Sphinx leaves out when it looks for pages.
const EXCLUSION_SETTINGS: [&str; 4] =
    ["exclude_patterns", "html_extra_path", "html_static_path", "templates_path"];

impl ConfPy {
    /// Returns the settings that a build is expected to have.
    pub(in crate::workspace) fn to_values(&self, system: &dyn System) -> SphinxValues {
        let root_doc = ["root_doc", "master_doc"]
            .into_iter()
            .find_map(|name| self.get_value(name).list_possible_items().pop());
        let extensions = self.list_extensions();
        // Text that may be math or an attribute must not be corrected as prose.
        let mut myst_extensions = self.get_value("myst_enable_extensions").list_possible_items();
        if extensions.iter().any(|name| name == "rocm_docs") {
            myst_extensions.push("dollarmath".into());
        }
        SphinxValues {
            config_directory: paths::get_parent_directory(self.source.path()).to_owned(),
            source_directory: paths::get_parent_directory(self.source.path()).to_owned(),
            project_name: self.get_string("project"),
            language: self.get_string("language"),
            locale_directories: self.get_value("locale_dirs").list_possible_items(),
            source_suffixes: self
                .list_source_suffixes(system, root_doc.as_deref().unwrap_or("index")),
            root_doc,
            encoding: self.get_string("source_encoding"),
            exclude_patterns: EXCLUSION_SETTINGS
                .into_iter()
                .flat_map(|name| self.get_value(name).list_certain_items())
                .collect(),
            extensions,
            myst_extensions,
            link_roles: self.get_value("extlinks").list_possible_items(),
            spelling_wordlists: self.get_value("spelling_word_list_filename").list_possible_items(),
            theme_options: ["html_theme_options", "html_context"]
                .into_iter()
                .flat_map(|name| self.list_entries(name))
                .filter_map(|(key, value)| Some((key, value?)))
                .collect(),
            checks_generated_text: self.has_assignment("termpin_check_generated")
                && self.get_value("termpin_check_generated").value_type != ValueType::Empty,
            prolog_text: None,
        }
    }

    /// Returns whether `extensions` is certainly a list, so that `extensions.append(…)` works.
    pub(in crate::workspace) fn has_extensions_list(&self) -> bool {
        self.get_value("extensions").value_type == ValueType::List
    }

    /// Returns the locations of the text that `rst_prolog` and `rst_epilog` may have. In a build,
    /// `prolog_text` is their actual text, and a literal that is not part of it is left out.
    pub(in crate::workspace) fn locate_prologs(&self, prolog_text: Option<&str>) -> Vec<Location> {
        if self.is_lossy {
            return Vec::new();
        }
        ["rst_prolog", "rst_epilog"]
            .into_iter()
            .flat_map(|name| self.get_value(name).literals.values())
            .filter(|literal| {
                prolog_text.is_none_or(|text| literal.text.lines().all(|line| text.contains(line)))
            })
            .flat_map(|literal| split_at_escaped_newlines(self.source.text(), literal.span.clone()))
            .map(|span| self.source.locate_span(span))
            .collect()
    }

    /// Returns the string that the file itself assigns to `name` in every execution.
    pub(in crate::workspace) fn get_string(&self, name: &str) -> Option<String> {
        let value = self.get_value(name);
        let is_single_string = value.items.len() == 1
            && matches!(value.value_type, ValueType::String | ValueType::Unknown);
        value.list_certain_items().pop().filter(|_| is_single_string)
    }

    /// Returns the extensions that may be loaded.
    pub(super) fn list_extensions(&self) -> Vec<String> {
        let mut extensions = self.get_value("extensions").list_possible_items();
        if self.namespace.imports_rocm_docs {
            extensions.push("rocm_docs".into());
        }
        extensions
    }

    /// Returns the possible items of the variable `name`, each with a string that it may be mapped to.
    fn list_entries(&self, name: &str) -> Vec<(String, Option<String>)> {
        let items = &self.get_value(name).items;
        items
            .iter()
            .map(|(key, item)| (key.clone(), item.mapped_strings.first().cloned()))
            .collect()
    }

    fn list_source_suffixes(
        &self,
        system: &dyn System,
        root_doc: &str,
    ) -> Vec<(String, Option<String>)> {
        let value = self.get_value("source_suffix");
        let mut suffixes = self.list_entries("source_suffix");
        if value.list_certain_items().is_empty() || value.is_incomplete {
            suffixes.push((".rst".into(), None));
        }
        let text_root_path =
            paths::get_parent_directory(self.source.path()).join(format!("{root_doc}.txt"));
        if value.is_incomplete && system.is_file(&text_root_path) {
            suffixes.push((".txt".into(), None));
        }
        if self.list_extensions().iter().any(|name| MARKDOWN_EXTENSIONS.contains(&name.as_str())) {
            suffixes.push((".md".into(), None));
        }
        suffixes
    }
}

/// Returns the parts of the literal at `span` that can be parsed as they appear in `source`. If its
/// line breaks are `\n` escapes, each line is a part, except for indented lines, which may be code.
fn split_at_escaped_newlines(source: &str, span: Span) -> Vec<Span> {
    const ESCAPED_NEWLINE: &str = r"\n";
    let raw_text = &source[span.clone()];
    if !raw_text.contains(ESCAPED_NEWLINE) {
        return vec![span];
    }
    let mut line_spans = Vec::new();
    let mut start = span.start;
    for line in raw_text.split(ESCAPED_NEWLINE) {
        if !line.starts_with(' ') {
            line_spans.push(start..start + line.len());
        }
        start += line.len() + ESCAPED_NEWLINE.len();
    }
    line_spans
}

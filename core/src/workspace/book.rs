//! The settings of an mdBook book, and the order of its preprocessors.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::config::ConfigLayer;
use crate::diagnostic::Result;
use crate::markup::{Dialect, DollarMathMode, Format, ParsedText, SyntaxOptions};
use crate::system::System;
use crate::text::paths;

/// The preprocessors that mdBook runs unless `build.use-default-preprocessors` is false.
const DEFAULT_PREPROCESSORS: [&str; 2] = ["index", "links"];
/// Substrings of the names of the preprocessors that render `$` as math.
const MATH_KEYWORDS: [&str; 3] = ["katex", "math", "typst"];
/// Substrings of the names of the preprocessors that consume front matter.
const FRONT_MATTER_KEYWORDS: [&str; 5] =
    ["frontmatter", "front-matter", "yml-header", "yaml", "metadata"];

/// The settings of an mdBook book.
#[derive(Debug)]
pub struct BookConfig {
    /// The directory that contains book.toml.
    pub config_directory: PathBuf,
    /// The directory that contains the chapters.
    pub source_directory: PathBuf,
    /// The language that the chapters are written in.
    pub language: Option<String>,
    /// Whether mdbook-gettext translates the chapters in this build.
    is_translated: bool,
    pub(super) config_layer: ConfigLayer,
}

impl BookConfig {
    /// Reads the book.toml in `directory`. In a build, `build_config` is the config that mdBook
    /// passes, with its overrides from the environment, and it replaces the values in the file.
    pub fn from_directory(
        system: &dyn System,
        directory: &Path,
        build_config: Option<Value>,
    ) -> Result<Self> {
        let mut layer =
            ConfigLayer::parse(system.read_source_or_empty(&directory.join("book.toml"))?)?;
        let file_language = get_book_language(&layer.values);
        if let Some(values) = build_config {
            layer.values = values;
        }
        let mut book = Self {
            config_directory: directory.to_owned(),
            source_directory: paths::join_path(
                directory,
                layer.values["book"]["src"].as_str().unwrap_or("src"),
            ),
            language: get_book_language(&layer.values),
            is_translated: false,
            config_layer: layer,
        };
        if let Some(gettext) = book.find_gettext_preprocessor() {
            let catalog_directory =
                book.preprocessors()[gettext]["po-dir"].as_str().unwrap_or("po");
            let language = book.language.as_deref().unwrap_or("en");
            if file_language.as_deref().unwrap_or("en") != language {
                book.is_translated = true;
                book.language = file_language;
            } else if system.path_exists(
                &paths::join_path(directory, catalog_directory).join(format!("{language}.po")),
            ) {
                book.is_translated = true;
                book.language = None;
            }
        }
        Ok(book)
    }

    fn preprocessors(&self) -> &Value {
        &self.config_layer.values["preprocessor"]
    }

    /// Returns the first preprocessor that has one of `keywords` in its name or in a file name in
    /// its command.
    fn find_preprocessor(&self, keywords: &[&str]) -> Option<&str> {
        for (name, table) in self.preprocessors().as_object()? {
            let command = table["command"].as_str().unwrap_or_default();
            let mut names = command
                .split_whitespace()
                .filter_map(|path| path.rsplit(['/', '\\']).next())
                .chain([name.as_str()]);
            if names.any(|candidate| keywords.iter().any(|keyword| candidate.contains(keyword))) {
                return Some(name);
            }
        }
        None
    }

    fn find_gettext_preprocessor(&self) -> Option<&str> {
        self.find_preprocessor(&["gettext"])
    }

    /// Returns whether the config has a `[preprocessor.termpin]` table.
    pub fn has_termpin_preprocessor(&self) -> bool {
        self.preprocessors().get("termpin").is_some()
    }

    /// Returns whether the default preprocessor `name`, `index` or `links`, runs in this book.
    pub fn is_default_enabled(&self, name: &str) -> bool {
        self.config_layer.values["build"]["use-default-preprocessors"] != false
            || self.preprocessors().get(name).is_some()
    }

    /// Returns the preprocessors that must run before Termpin.
    fn list_prerequisites(&self) -> Vec<&str> {
        let links = self.is_default_enabled("links").then_some("links");
        links.into_iter().chain(self.find_gettext_preprocessor()).collect()
    }

    /// Returns the prerequisites that mdBook will run after Termpin.
    pub fn find_misordered_prerequisites(&self) -> Vec<&str> {
        let mut misordered = self.list_prerequisites();
        misordered.retain(|name| self.is_ordered_after_termpin(name));
        misordered
    }

    /// Returns whether gettext will translate this build after Termpin has changed its messages.
    pub fn is_translated_later(&self) -> bool {
        self.is_translated
            && self
                .find_gettext_preprocessor()
                .is_some_and(|name| self.is_ordered_after_termpin(name))
    }

    /// Returns whether the default preprocessor `name` is enabled and runs after Termpin.
    pub fn is_preprocessor_pending(&self, name: &str) -> bool {
        self.is_default_enabled(name) && self.is_ordered_after_termpin(name)
    }

    /// Returns whether mdBook runs the preprocessor `name` after Termpin. mdBook sorts preprocessors
    /// topologically by `before` and `after`, and by name within one level.
    fn is_ordered_after_termpin(&self, name: &str) -> bool {
        let mut edges: Vec<(&str, &str)> = Vec::new();
        for (preprocessor, table) in self.preprocessors().as_object().into_iter().flatten() {
            edges.extend(
                self.iter_enabled_preprocessors(&table["before"])
                    .map(|later| (preprocessor.as_str(), later)),
            );
            edges.extend(
                self.iter_enabled_preprocessors(&table["after"])
                    .map(|earlier| (earlier, preprocessor.as_str())),
            );
        }
        let mut levels = BTreeMap::<&str, usize>::new();
        for _ in 0..edges.len() {
            for (earlier, later) in &edges {
                let min_level = levels.get(earlier).unwrap_or(&0) + 1;
                let level = levels.entry(later).or_default();
                *level = min_level.max(*level);
            }
        }
        (levels.get(name), name) > (levels.get("termpin"), "termpin")
    }

    /// Iterates over the names in the array `list`, skipping preprocessors that the book does not run.
    fn iter_enabled_preprocessors<'a>(&'a self, list: &'a Value) -> impl Iterator<Item = &'a str> {
        let names = list.as_array().into_iter().flatten().filter_map(Value::as_str);
        names.filter(|name| {
            self.preprocessors().get(name).is_some()
                || (DEFAULT_PREPROCESSORS.contains(name) && self.is_default_enabled(name))
        })
    }

    /// Returns the `after` line for `[preprocessor.termpin]`: its current value plus the prerequisites.
    pub fn format_after_setting(&self) -> String {
        let mut names: Vec<&str> =
            self.iter_enabled_preprocessors(&self.preprocessors()["termpin"]["after"]).collect();
        for name in self.list_prerequisites() {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        format!("after = {}", names.into_iter().collect::<toml_edit::Array>())
    }

    pub(super) fn title(&self) -> Option<&str> {
        self.config_layer.values["book"]["title"].as_str()
    }

    /// Returns the URL of the repository that the book links to.
    pub(crate) fn repository_url(&self) -> Option<&str> {
        self.config_layer.values["output"]["html"]["git-repository-url"].as_str()
    }

    /// Returns mdBook's output directory, or `None` if it contains the source directory.
    pub(super) fn resolve_output_directory(&self) -> Option<PathBuf> {
        let raw_path = self.config_layer.values["build"]["build-dir"].as_str().unwrap_or("book");
        let directory = paths::join_path(&self.config_directory, raw_path);
        (!self.source_directory.starts_with(&directory)).then_some(directory)
    }

    /// Returns the existing files that mdBook renders although they are not chapters.
    pub fn find_summary_and_404_pages(&self, system: &dyn System) -> Vec<PathBuf> {
        let not_found_page =
            self.config_layer.values["output"]["html"]["input-404"].as_str().unwrap_or("404.md");
        let candidates = ["SUMMARY.md", not_found_page]
            .map(|name| paths::join_path(&self.source_directory, name));
        candidates.into_iter().filter(|path| system.is_file(path)).collect()
    }

    /// Returns the files that SUMMARY.md lists. The result is empty if SUMMARY.md cannot be read;
    /// the check of that file reports the error.
    pub(super) fn read_chapter_paths(&self, system: &dyn System) -> Vec<PathBuf> {
        let Ok(summary) = system.read_source(&self.source_directory.join("SUMMARY.md")) else {
            return Vec::new();
        };
        let parsed =
            ParsedText::new(summary.text(), Format::Page(Dialect::MdBook), &self.build_syntax());
        let links =
            parsed.unwrap_or_default().links.into_iter().filter(|link| !link.target.is_empty());
        links
            .map(|link| paths::join_path(&self.source_directory, &link.target.replace("%20", " ")))
            .collect()
    }

    pub(super) fn build_syntax(&self) -> SyntaxOptions {
        let has_math_preprocessor = self.find_preprocessor(&MATH_KEYWORDS).is_some();
        let dollar_math =
            match self.config_layer.values["output"]["html"]["mathjax-support"].as_bool() {
                _ if has_math_preprocessor => DollarMathMode::Permissive,
                Some(true) => DollarMathMode::DisplayOnly,
                _ => DollarMathMode::Disabled,
            };
        SyntaxOptions {
            dollar_math,
            has_front_matter: self.find_preprocessor(&FRONT_MATTER_KEYWORDS).is_some(),
            ..SyntaxOptions::default()
        }
    }
}

fn get_book_language(config: &Value) -> Option<String> {
    config["book"]["language"].as_str().map(str::to_owned)
}

//! Reports the unknown settings that could make the command's result differ from a build's.

use std::path::Path;

use super::settings::MARKDOWN_EXTENSIONS;
use super::{ConfPy, get_line_number};
use crate::config::PathGlobs;
use crate::diagnostic::{Diagnostic, Error, WordClass};
use crate::system::System;
use crate::text::paths;
use crate::workspace::sphinx::{SphinxConfig, has_message_catalog};
use crate::workspace::{GeneratorConfig, Site};

/// A setting whose value cannot be determined without running conf.py.
#[derive(Debug)]
pub(in crate::workspace) struct UnknownSetting {
    note: String,
    relevance: Relevance,
}

/// The condition under which an unknown setting can affect the result of a check.
#[derive(Debug)]
enum Relevance {
    Always,
    /// One of the site's files matches one of these exclude patterns.
    MatchingFiles(Vec<String>),
    /// The site has Markdown files.
    MarkdownFiles,
    /// The site's spelling is checked, and `spelling.language` does not choose the dictionary.
    DefaultDictionary,
    /// The check reports a word that may be a name.
    UnknownTerms,
}

impl UnknownSetting {
    /// Creates the note for a conf.py that has the syntax `error`.
    pub(in crate::workspace) fn from_syntax_error(error: &Error) -> Self {
        let note = format!("{error}; its pages were checked with Sphinx's default settings");
        Self { note, relevance: Relevance::Always }
    }
}

impl ConfPy {
    /// Returns the unknown settings, less those for which every possible value has the same effect.
    pub(in crate::workspace) fn find_unknown_settings(
        &self,
        system: &dyn System,
    ) -> Vec<UnknownSetting> {
        let mut settings = Vec::new();
        let patterns = self.get_value("exclude_patterns");
        if !patterns.is_known() {
            let relevance = if patterns.is_incomplete {
                Relevance::Always
            } else {
                Relevance::MatchingFiles(patterns.list_uncertain_items())
            };
            settings.push(self.build_unknown_setting(
                "exclude_patterns",
                "only its certain patterns were applied",
                relevance,
            ));
        }
        if self.is_assigned_unknown("language") && self.may_have_non_english_pages(system) {
            settings.push(self.build_unknown_setting(
                "language",
                "the pages were checked as English; set spelling.language in termpin.toml",
                Relevance::DefaultDictionary,
            ));
        }
        if self.is_assigned_unknown("project") {
            settings.push(self.build_unknown_setting(
                "project",
                "the project's name was not accepted as a word; add it to a word list",
                Relevance::UnknownTerms,
            ));
        }
        if self.is_assigned_unknown("source_suffix") {
            settings.push(self.build_unknown_setting(
                "source_suffix",
                "a build may have other pages than those that were checked",
                Relevance::Always,
            ));
        }
        if self.is_assigned_unknown("source_encoding") {
            settings.push(self.build_unknown_setting(
                "source_encoding",
                "the pages were read as UTF-8",
                Relevance::Always,
            ));
        }
        let has_markdown_extension =
            self.list_extensions().iter().any(|name| MARKDOWN_EXTENSIONS.contains(&name.as_str()));
        if self.get_value("extensions").is_incomplete && !has_markdown_extension {
            settings.push(self.build_unknown_setting(
                "extensions",
                "Markdown files were checked, but not as pages of the site",
                Relevance::MarkdownFiles,
            ));
        }
        if self.is_assigned_unknown("myst_enable_extensions") && self.may_have_more_myst_syntax() {
            settings.push(self.build_unknown_setting(
                "myst_enable_extensions",
                "a build may disagree on which text is math or an inline attribute",
                Relevance::MarkdownFiles,
            ));
        }
        settings
    }

    fn is_assigned_unknown(&self, name: &str) -> bool {
        self.has_assignment(name)
            && !self.get_value(name).is_known()
            && self.get_string(name).is_none()
    }

    /// Returns whether `language` may be neither English nor the language of a translation.
    fn may_have_non_english_pages(&self, system: &dyn System) -> bool {
        let language = self.get_value("language");
        let directory = paths::get_parent_directory(self.source.path());
        let locale_directories = self.get_value("locale_dirs").list_possible_items();
        if language.is_incomplete {
            // A site with catalogs computes `language` to choose the translation to build.
            return !has_message_catalog(system, directory, &locale_directories, "");
        }
        language.items.keys().any(|tag| {
            tag.split(['-', '_']).next() != Some("en")
                && !has_message_catalog(system, directory, &locale_directories, tag)
        })
    }

    /// Returns whether a build may enable MyST syntax that the command parses as prose.
    fn may_have_more_myst_syntax(&self) -> bool {
        let value = self.get_value("myst_enable_extensions");
        let is_rocm = self.list_extensions().iter().any(|name| name == "rocm_docs");
        value.is_incomplete
            || value
                .list_uncertain_items()
                .iter()
                .any(|name| name.starts_with("attrs_i") || (name == "dollarmath" && !is_rocm))
    }

    fn build_unknown_setting(
        &self,
        name: &str,
        consequence: &str,
        relevance: Relevance,
    ) -> UnknownSetting {
        let line = get_line_number(&self.source, self.get_value(name).offset);
        let message = format!("`{name}` is unknown without running conf.py, so {consequence}");
        UnknownSetting {
            note: Error::with_line(self.source.path(), line, message).to_string(),
            relevance,
        }
    }
}

impl Site {
    /// Returns a note for each unknown conf.py setting because of which a build's result could differ
    /// from `diagnostics`.
    pub(crate) fn describe_unknown_settings(&self, diagnostics: &[Diagnostic]) -> Vec<String> {
        let Some(GeneratorConfig::Sphinx(sphinx)) = &self.generator else { return Vec::new() };
        let settings = sphinx.unknown_settings.iter();
        settings
            .filter(|setting| setting.relevance.is_met(self, sphinx, diagnostics))
            .map(|setting| setting.note.clone())
            .collect()
    }
}

impl Relevance {
    fn is_met(&self, site: &Site, sphinx: &SphinxConfig, diagnostics: &[Diagnostic]) -> bool {
        let is_source = |path: &Path| {
            path.starts_with(&sphinx.source_directory) && !site.is_excluded_by_sphinx(path)
        };
        let mut source_paths =
            site.input_files.iter().map(|file| file.path.as_path()).filter(|path| is_source(path));
        match self {
            Self::Always => true,
            Self::MatchingFiles(patterns) => {
                let globs = PathGlobs::from_anchored_patterns(&sphinx.source_directory, patterns);
                source_paths.any(|path| globs.is_match(path))
            }
            Self::MarkdownFiles => {
                source_paths.any(|path| paths::get_lowercase_extension(path) == "md")
            }
            Self::DefaultDictionary => {
                site.config().is_spelling_enabled() && site.config().spelling.language.is_none()
            }
            Self::UnknownTerms => diagnostics.iter().any(|diagnostic| {
                diagnostic.word_class == Some(WordClass::Term)
                    && is_source(diagnostic.location.path())
            }),
        }
    }
}

//! One book, one Sphinx project, or the files of a project that belong to neither.

use std::path::{Path, PathBuf};

use super::generator::GeneratorConfig;
use super::input_file::{InputFile, classify_api_source, detect_format, has_markup_extension};
use crate::config::{Config, LayeredConfig, PathGlobs};
use crate::diagnostic::Error;
use crate::markup::pragma::Features;
use crate::markup::{Dialect, Format, SyntaxOptions};

/// A set of files and their settings. It is plain data: no method performs I/O.
pub struct Site {
    /// The project root, which holds `termpin.toml` and the baseline.
    pub root: PathBuf,
    /// `None` for the files that no generator builds, such as a README.
    pub generator: Option<GeneratorConfig>,
    /// The options with which its files are parsed.
    pub syntax: SyntaxOptions,
    /// Its pages and API sources, except those that `exclude` matches.
    pub input_files: Vec<InputFile>,
    /// The files in the source directory that are not in `input_files`.
    pub(crate) other_files: Vec<PathBuf>,
    pub(crate) layered_config: LayeredConfig,
    pub(super) globs: SiteGlobs,
}

/// The compiled glob options of a site.
pub(super) struct SiteGlobs {
    pub include: PathGlobs,
    pub exclude: PathGlobs,
    pub spelling_include: PathGlobs,
    pub spelling_exclude: PathGlobs,
    /// Sphinx's `exclude_patterns`.
    pub sphinx_exclude: PathGlobs,
}

impl Site {
    /// Returns the merged settings of `termpin.toml` and `book.toml`.
    pub fn config(&self) -> &Config {
        &self.layered_config.config
    }

    /// Builds an error at the config line that sets `key`, such as `pin.rules[0].url`.
    pub(crate) fn build_config_error(&self, key: &str, message: impl std::fmt::Display) -> Error {
        self.layered_config.build_error(key, message)
    }

    /// Returns the directory that contains the pages.
    pub fn source_directory(&self) -> &Path {
        self.generator.as_ref().map_or(&self.root, GeneratorConfig::source_directory)
    }

    /// Returns whether `include` matches `path` and `exclude` does not.
    pub fn is_in_scope(&self, path: &Path) -> bool {
        is_included(&self.globs.include, path) && !self.is_excluded(path)
    }

    /// Iterates over the input files that `include` matches.
    pub fn iter_files_in_scope(&self) -> impl Iterator<Item = &InputFile> {
        self.input_files.iter().filter(|file| is_included(&self.globs.include, &file.path))
    }

    /// Returns whether `exclude` matches `path`.
    pub fn is_excluded(&self, path: &Path) -> bool {
        self.globs.exclude.is_match(path)
    }

    pub(crate) fn is_excluded_by_sphinx(&self, path: &Path) -> bool {
        self.globs.sphinx_exclude.is_match(path)
    }

    /// Returns whether `path` is in mdBook's output directory.
    pub(super) fn is_build_output(&self, path: &Path) -> bool {
        let Some(GeneratorConfig::MdBook(book)) = &self.generator else { return false };
        book.resolve_output_directory().is_some_and(|directory| path.starts_with(directory))
    }

    /// Returns whether `termpin_check_generated` is set, so that only a build sees all checked words.
    pub(crate) fn checks_generated_text(&self) -> bool {
        matches!(&self.generator, Some(GeneratorConfig::Sphinx(sphinx)) if sphinx.checks_generated_text)
    }

    /// Returns the features that the config disables for `path`. `spelling.include` applies only if `is_page`.
    pub(crate) fn get_disabled_features(&self, path: &Path, is_page: bool) -> Features {
        if self.is_excluded(path) {
            return Features::all();
        }
        let is_spelling_disabled = self.globs.spelling_exclude.is_match(path)
            || (is_page && !is_included(&self.globs.spelling_include, path));
        if is_spelling_disabled { Features::SPELLING } else { Features::empty() }
    }

    /// Returns whether `file` is a published page, and not navigation or an API source.
    pub(crate) fn is_content_page(&self, file: &InputFile) -> bool {
        let is_auxiliary = file.path.ends_with("SUMMARY.md")
            || file.path.ends_with("404.md")
            || matches!(file.format, Format::Toc | Format::DocComments(_));
        file.is_published && !is_auxiliary
    }

    /// Iterates over the files in the source directory that are not input files.
    pub(crate) fn other_files(&self) -> impl Iterator<Item = &Path> {
        self.other_files.iter().map(PathBuf::as_path)
    }

    /// Returns the dialect of the site's `.md` files.
    pub(crate) fn markdown_dialect(&self) -> Dialect {
        match self.generator {
            Some(GeneratorConfig::MdBook(_)) => Dialect::MdBook,
            _ => Dialect::Myst,
        }
    }

    /// Returns `path` as an input file, if Sphinx or its extension makes it a page.
    pub(super) fn classify_discovered_file(&self, path: &Path) -> Option<InputFile> {
        if let Some(GeneratorConfig::Sphinx(sphinx)) = &self.generator
            && let Some(dialect) = sphinx.detect_dialect(path)
            && path.starts_with(&sphinx.source_directory)
        {
            let is_published = !self.is_excluded_by_sphinx(path);
            // An excluded file with another extension, such as `.txt`, need not be markup.
            if !is_published && !has_markup_extension(path) {
                return None;
            }
            return Some(InputFile {
                path: path.to_owned(),
                format: Format::Page(dialect),
                is_published,
            });
        }
        let format = detect_format(path, self.markdown_dialect())?;
        let is_toc = format == Format::Toc;
        if !is_toc && !has_markup_extension(path) {
            return None;
        }
        let is_published = is_toc && matches!(self.generator, Some(GeneratorConfig::Sphinx(_)));
        Some(InputFile { path: path.to_owned(), format, is_published })
    }

    /// Returns a `path` that the user named as an input file, if it has any supported format.
    pub fn classify_explicit_file(&self, path: &Path) -> Option<InputFile> {
        if let Some(file) =
            self.classify_discovered_file(path).or_else(|| classify_api_source(path))
        {
            return Some(file);
        }
        let format = detect_format(path, self.markdown_dialect())?;
        Some(InputFile { path: path.to_owned(), format, is_published: false })
    }
}

/// Returns whether the include option `globs` admits `path`. Only `api.sources` selects source code.
fn is_included(globs: &PathGlobs, path: &Path) -> bool {
    globs.is_empty_or_match(path) || classify_api_source(path).is_some()
}

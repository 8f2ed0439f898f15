//! The config of the generator that builds a site: mdBook or Sphinx.

use std::path::{Path, PathBuf};

use super::book::BookConfig;
use super::conf_py::ConfPy;
use super::sphinx::SphinxConfig;
use crate::diagnostic::Result;
use crate::markup::SyntaxOptions;
use crate::system::System;
use crate::text::paths;

/// A directory that contains one of these files is a site.
pub(super) const GENERATOR_CONFIG_FILE_NAMES: [&str; 2] = ["book.toml", "conf.py"];

/// Returns whether `path` is a book.toml or a conf.py.
pub(super) fn is_generator_config(path: &Path) -> bool {
    GENERATOR_CONFIG_FILE_NAMES.iter().any(|name| path.ends_with(name))
}

/// Returns whether `config_path` is a conf.py that belongs to a Python package and not to Sphinx.
pub(super) fn is_python_module(system: &dyn System, config_path: &Path) -> bool {
    let has_sibling = |name: &str| system.path_exists(&config_path.with_file_name(name));
    config_path.ends_with("conf.py")
        && has_sibling("__init__.py")
        && !["index.rst", "index.md", "contents.rst"].into_iter().any(has_sibling)
        && ConfPy::from_file(system, config_path).ok().is_none_or(|conf_py| {
            !conf_py.has_assignment("extensions") && !conf_py.has_assignment("project")
        })
}

/// The generator that builds a site, with its settings.
#[derive(Debug)]
pub enum GeneratorConfig {
    /// The settings of an mdBook book.
    MdBook(BookConfig),
    /// The settings of a Sphinx project.
    Sphinx(SphinxConfig),
}

impl GeneratorConfig {
    /// Reads a book.toml or a conf.py.
    pub(super) fn from_config_file(system: &dyn System, config_path: &Path) -> Result<Self> {
        let directory = paths::get_parent_directory(config_path);
        if config_path.ends_with("book.toml") {
            BookConfig::from_directory(system, directory, None).map(Self::MdBook)
        } else {
            SphinxConfig::from_directory(system, directory).map(Self::Sphinx)
        }
    }

    /// Returns the directory that contains book.toml or conf.py.
    pub fn config_directory(&self) -> &Path {
        match self {
            Self::MdBook(book) => &book.config_directory,
            Self::Sphinx(sphinx) => &sphinx.config_directory,
        }
    }

    /// Returns the directory that contains the pages.
    pub fn source_directory(&self) -> &Path {
        match self {
            Self::MdBook(book) => &book.source_directory,
            Self::Sphinx(sphinx) => &sphinx.source_directory,
        }
    }

    /// Returns the path of book.toml or conf.py.
    pub fn config_path(&self) -> PathBuf {
        let file_name = match self {
            Self::MdBook(_) => "book.toml",
            Self::Sphinx(_) => "conf.py",
        };
        self.config_directory().join(file_name)
    }

    /// Returns whether the site is built with rocm-docs-core.
    pub fn is_rocm(&self) -> bool {
        matches!(self, Self::Sphinx(sphinx) if sphinx.has_extension("rocm_docs"))
    }

    pub(crate) fn title(&self) -> Option<&str> {
        match self {
            Self::MdBook(book) => book.title(),
            Self::Sphinx(sphinx) => sphinx.project_name.as_deref(),
        }
    }

    pub(crate) fn language(&self) -> Option<&str> {
        match self {
            Self::MdBook(book) => book.language.as_deref(),
            Self::Sphinx(sphinx) => sphinx.language.as_deref(),
        }
    }

    pub(super) fn build_syntax(&self) -> SyntaxOptions {
        match self {
            Self::MdBook(book) => book.build_syntax(),
            Self::Sphinx(sphinx) => sphinx.build_syntax(),
        }
    }
}

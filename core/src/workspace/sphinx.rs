//! The settings of a Sphinx project.

use std::path::{Path, PathBuf};

use super::conf_py::{ConfPy, UnknownSetting};
use crate::config::PathGlobs;
use crate::diagnostic::Result;
use crate::markup::{Dialect, DollarMathMode, SyntaxOptions};
use crate::system::System;
use crate::text::{Location, paths};

/// The names that themes give to the option that holds the repository's URL.
const REPOSITORY_URL_OPTIONS: [&str; 5] =
    ["repository_url", "source_repository", "repo_url", "github_url", "gitlab_url"];

/// The values of Sphinx's settings, from a build or from the static evaluation of conf.py.
#[derive(Debug, Default)]
pub struct SphinxValues {
    /// The directory that contains conf.py.
    pub config_directory: PathBuf,
    /// The directory that contains the pages.
    pub source_directory: PathBuf,
    /// `project`
    pub project_name: Option<String>,
    /// `language`, which may be the language of a translation.
    pub language: Option<String>,
    /// `locale_dirs`
    pub locale_directories: Vec<String>,
    /// `source_suffix`, with those that extensions add: each suffix and its file type, if it has one.
    pub source_suffixes: Vec<(String, Option<String>)>,
    /// `root_doc`
    pub root_doc: Option<String>,
    /// `source_encoding`
    pub encoding: Option<String>,
    /// `exclude_patterns`, `templates_path`, `html_static_path` and `html_extra_path`.
    pub exclude_patterns: Vec<String>,
    /// `extensions`
    pub extensions: Vec<String>,
    /// `myst_enable_extensions`
    pub myst_extensions: Vec<String>,
    /// The keys of `extlinks`.
    pub link_roles: Vec<String>,
    /// `spelling_word_list_filename`, a setting of sphinxcontrib-spelling.
    pub spelling_wordlists: Vec<String>,
    /// The entries of `html_theme_options` and `html_context` whose values are strings.
    pub theme_options: Vec<(String, String)>,
    /// `termpin_check_generated`
    pub checks_generated_text: bool,
    /// The text of `rst_prolog` and `rst_epilog`. `None` outside a build.
    pub prolog_text: Option<String>,
}

/// The settings of a Sphinx project.
#[derive(Debug)]
pub struct SphinxConfig {
    /// The directory that contains conf.py.
    pub config_directory: PathBuf,
    /// The directory that contains the pages.
    pub source_directory: PathBuf,
    /// The word lists of sphinxcontrib-spelling.
    pub spelling_wordlists: Vec<String>,
    /// Whether `extensions` is certainly a list in conf.py.
    pub has_extensions_list: bool,
    /// The language that the pages are written in.
    pub(super) language: Option<String>,
    pub(super) project_name: Option<String>,
    pub(super) encoding: Option<String>,
    pub(super) checks_generated_text: bool,
    /// Empty in a build.
    pub(super) unknown_settings: Vec<UnknownSetting>,
    /// The repository that the theme's options name.
    pub(crate) repository_url: Option<String>,
    /// The text of `rst_prolog` and `rst_epilog`, which is part of every reST page.
    pub(crate) prologs: Vec<Location>,
    extensions: Vec<String>,
    myst_extensions: Vec<String>,
    link_roles: Vec<String>,
    exclude_patterns: Vec<String>,
    /// Each source suffix with its dialect. `None` is for a format that Termpin cannot parse.
    suffixes: Vec<(String, Option<Dialect>)>,
    root_doc: String,
}

impl SphinxConfig {
    /// Evaluates the conf.py in `directory` without running it.
    pub(super) fn from_directory(system: &dyn System, directory: &Path) -> Result<Self> {
        let path = directory.join("conf.py");
        let (conf_py, unknown_settings) = match ConfPy::from_file(system, &path) {
            Ok(conf_py) => {
                let unknown_settings = conf_py.find_unknown_settings(system);
                (conf_py, unknown_settings)
            }
            // The file may be a template, or not Sphinx's at all. A build reports a real syntax error.
            Err(error) if error.line().is_some() => {
                (ConfPy::new_empty(&path), vec![UnknownSetting::from_syntax_error(&error)])
            }
            Err(error) => return Err(error),
        };
        Ok(Self {
            unknown_settings,
            ..Self::new(system, conf_py.to_values(system), Some(&conf_py))
        })
    }

    /// Takes the `values` of a running build. It succeeds even if conf.py is missing or cannot be parsed.
    pub fn from_build(system: &dyn System, values: SphinxValues) -> Self {
        let conf_py = ConfPy::from_file(system, &values.config_directory.join("conf.py")).ok();
        Self::new(system, values, conf_py.as_ref())
    }

    /// Every setting comes from `values`. `conf_py` supplies only what Sphinx does not know: where text
    /// is in the file, and the source language when `values.language` selects a translation.
    fn new(system: &dyn System, values: SphinxValues, conf_py: Option<&ConfPy>) -> Self {
        let file_language = conf_py.and_then(|conf_py| conf_py.get_string("language"));
        let language = match values.language {
            Some(build_language) => {
                [build_language].into_iter().chain(file_language).find(|language| {
                    !has_message_catalog(
                        system,
                        &values.source_directory,
                        &values.locale_directories,
                        language,
                    )
                })
            }
            None => None,
        };
        Self {
            language,
            prologs: conf_py
                .map(|conf_py| conf_py.locate_prologs(values.prolog_text.as_deref()))
                .unwrap_or_default(),
            has_extensions_list: conf_py.is_some_and(ConfPy::has_extensions_list),
            repository_url: find_repository_url(&values.theme_options),
            suffixes: values
                .source_suffixes
                .into_iter()
                .map(|(suffix, file_type)| {
                    let dialect = select_dialect(&suffix, file_type.as_deref());
                    (suffix, dialect)
                })
                .collect(),
            root_doc: values.root_doc.unwrap_or_else(|| "index".into()),
            config_directory: values.config_directory,
            source_directory: values.source_directory,
            spelling_wordlists: values.spelling_wordlists,
            project_name: values.project_name,
            encoding: values.encoding,
            checks_generated_text: values.checks_generated_text,
            extensions: values.extensions,
            myst_extensions: values.myst_extensions,
            link_roles: values.link_roles,
            exclude_patterns: values.exclude_patterns,
            unknown_settings: Vec::new(),
        }
    }

    /// Returns whether `extension` is loaded, or outside a build, whether it may be.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|name| name == extension)
    }

    /// Returns the dialect of the file at `path`, or `None` if its suffix does not make it a page.
    pub(super) fn detect_dialect(&self, path: &Path) -> Option<Dialect> {
        let name = path.file_name()?.to_string_lossy();
        self.suffixes.iter().find(|(suffix, _)| name.ends_with(suffix))?.1
    }

    /// Returns whether `path` is a page whose name is `root_doc`.
    pub(super) fn is_root_page(&self, path: &Path) -> bool {
        path.with_extension("").ends_with(&self.root_doc) && self.detect_dialect(path).is_some()
    }

    pub(super) fn build_exclude_globs(&self) -> PathGlobs {
        PathGlobs::from_anchored_patterns(&self.source_directory, &self.exclude_patterns)
    }

    pub(super) fn build_syntax(&self) -> SyntaxOptions {
        let is_enabled = |name: &str| self.myst_extensions.iter().any(|enabled| enabled == name);
        SyntaxOptions {
            is_sphinx: true,
            dollar_math: if is_enabled("dollarmath") {
                DollarMathMode::Permissive
            } else {
                DollarMathMode::Disabled
            },
            has_inline_attributes: is_enabled("attrs_inline") || is_enabled("attrs_image"),
            link_roles: self.link_roles.clone(),
            ..SyntaxOptions::default()
        }
    }
}

/// Returns whether a catalog translates the pages into `language`. For an empty `language`, returns
/// whether a catalog directory exists.
pub(super) fn has_message_catalog(
    system: &dyn System,
    source_directory: &Path,
    locale_directories: &[String],
    language: &str,
) -> bool {
    let mut directories = locale_directories.iter().map(String::as_str).chain(["locales"]);
    directories.any(|directory| {
        system.path_exists(&paths::join_path(source_directory, directory).join(language))
    })
}

/// Returns the dialect for an entry of `source_suffix`, or `None` for a format such as notebooks.
fn select_dialect(suffix: &str, file_type: Option<&str>) -> Option<Dialect> {
    match (suffix, file_type) {
        (".ipynb", _) => None,
        (_, Some("restructuredtext")) => Some(Dialect::Rst),
        (".md", _) | (_, Some("markdown" | "myst")) => Some(Dialect::Myst),
        (_, None) => Some(Dialect::Rst),
        (_, Some(_)) => None,
    }
}

fn find_repository_url(theme_options: &[(String, String)]) -> Option<String> {
    if let Some(url) =
        REPOSITORY_URL_OPTIONS.into_iter().find_map(|key| find_option(theme_options, key))
    {
        return Some(url.to_owned());
    }
    ["github", "gitlab"].into_iter().find_map(|forge| {
        let user = find_option(theme_options, &format!("{forge}_user"))?;
        let repository = find_option(theme_options, &format!("{forge}_repo"))?;
        Some(format!("https://{forge}.com/{user}/{repository}"))
    })
}

/// Returns the first value of `key` that is not empty, since themes use `""` for an unset option.
fn find_option<'a>(options: &'a [(String, String)], key: &str) -> Option<&'a str> {
    options
        .iter()
        .find(|(name, value)| name == key && !value.is_empty())
        .map(|(_, value)| value.as_str())
}

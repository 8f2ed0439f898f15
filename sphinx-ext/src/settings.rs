//! Loads a site from the values that Sphinx has resolved.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use termpin_core::build::SiteBuild;
use termpin_core::diagnostic::Result;
use termpin_core::markup::{Dialect, Format};
use termpin_core::policy::PinOptions;
use termpin_core::system::{OsSystem, SourceCache};
use termpin_core::workspace::{
    GeneratorConfig, InputFile, SphinxConfig, SphinxValues, load_build_site,
};

#[pyclass(frozen, eq, from_py_object, rename_all = "UPPERCASE")]
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PageFormat {
    Rst,
    Myst,
    Toc,
}

#[derive(FromPyObject)]
pub(crate) struct SourcePage {
    path: PathBuf,
    format: PageFormat,
}

impl From<SourcePage> for InputFile {
    fn from(page: SourcePage) -> Self {
        let format = match page.format {
            PageFormat::Rst => Format::Page(Dialect::Rst),
            PageFormat::Myst => Format::Page(Dialect::Myst),
            PageFormat::Toc => Format::Toc,
        };
        Self { path: page.path, format, is_published: true }
    }
}

/// Sphinx's config values, which replace those parsed from `conf.py`.
#[derive(FromPyObject)]
pub(crate) struct Settings {
    config_directory: PathBuf,
    source_directory: PathBuf,
    language: Option<String>,
    locale_directories: Vec<String>,
    extensions: Vec<String>,
    myst_extensions: Vec<String>,
    link_roles: Vec<String>,
    exclude_patterns: Vec<String>,
    encoding: Option<String>,
    project_name: Option<String>,
    source_suffixes: Vec<(String, Option<String>)>,
    root_doc: Option<String>,
    spelling_wordlists: Vec<String>,
    theme_options: Vec<(String, String)>,
    checks_generated_text: bool,
    prolog_text: Option<String>,
    release: Option<String>,
    rocm_projects_path: Option<PathBuf>,
}

/// Reads Termpin's config and parses the sources of `pages`.
pub(crate) fn load_site_build(settings: Settings, pages: Vec<SourcePage>) -> Result<SiteBuild> {
    let values = SphinxValues {
        config_directory: settings.config_directory,
        source_directory: settings.source_directory,
        project_name: settings.project_name,
        language: settings.language,
        locale_directories: settings.locale_directories,
        source_suffixes: settings.source_suffixes,
        root_doc: settings.root_doc,
        encoding: settings.encoding,
        exclude_patterns: settings.exclude_patterns,
        extensions: settings.extensions,
        myst_extensions: settings.myst_extensions,
        link_roles: settings.link_roles,
        spelling_wordlists: settings.spelling_wordlists,
        theme_options: settings.theme_options,
        checks_generated_text: settings.checks_generated_text,
        prolog_text: settings.prolog_text,
    };
    let system = Arc::new(SourceCache::new(OsSystem));
    let config = SphinxConfig::from_build(&*system, values);
    let pin_options = PinOptions {
        release: settings.release.map(|release| (release, "termpin_release")),
        projects_path: settings.rocm_projects_path,
        ..PinOptions::default()
    };
    let input_files = pages.into_iter().map(InputFile::from).collect();
    let site = load_build_site(&*system, GeneratorConfig::Sphinx(config), input_files)?;
    SiteBuild::new(system, site, &pin_options)
}

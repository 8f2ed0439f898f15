//! Loads a site from its config files.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::api_sources::find_api_sources;
use super::generator::{GeneratorConfig, is_generator_config};
use super::input_file::InputFile;
use super::project_root::find_project_root;
use super::site::{Site, SiteGlobs};
use super::site_files::walk_site_directory;
use crate::config::{LayeredConfig, PathGlobs};
use crate::diagnostic::Result;
use crate::markup::SyntaxOptions;
use crate::system::System;
use crate::text::paths;

/// Loads the site of a running build, whose generator supplies the list of `pages`.
pub fn load_build_site(
    system: &dyn System,
    generator: GeneratorConfig,
    pages: Vec<InputFile>,
) -> Result<Site> {
    let root = find_project_root(system, generator.config_directory()).to_owned();
    let mut site = load_site(system, root, Some(generator))?;
    let has_pages = !pages.is_empty();
    site.input_files = pages.into_iter().filter(|page| !site.is_excluded(&page.path)).collect();
    if has_pages && site.iter_files_in_scope().next().is_none() {
        let key = if site.input_files.is_empty() { "exclude" } else { "include" };
        let message = format!(
            "`{key}` leaves no page of this site to work on; correct it, or take Termpin out of this build"
        );
        return Err(site.build_config_error(key, message));
    }
    if site.config().terms.sources.is_none() && system.path_exists(site.source_directory()) {
        site.other_files = list_other_files(system, &site);
    }
    site.input_files.extend(find_api_sources(system, &site)?);
    Ok(site)
}

/// Loads the config of a site. The result has no files yet.
pub(super) fn load_site(
    system: &dyn System,
    root: PathBuf,
    generator: Option<GeneratorConfig>,
) -> Result<Site> {
    let book_toml = match &generator {
        Some(GeneratorConfig::MdBook(book)) => Some(&book.config_layer),
        _ => None,
    };
    let layered_config = LayeredConfig::load(system, &root, book_toml)?;

    let generator_syntax =
        generator.as_ref().map(GeneratorConfig::build_syntax).unwrap_or_default();
    Ok(Site {
        syntax: SyntaxOptions { markup: layered_config.config.markup.clone(), ..generator_syntax },
        globs: compile_globs(&layered_config, generator.as_ref())?,
        input_files: Vec::new(),
        other_files: Vec::new(),
        layered_config,
        root,
        generator,
    })
}

fn compile_globs(
    layered: &LayeredConfig,
    generator: Option<&GeneratorConfig>,
) -> Result<SiteGlobs> {
    let config = &layered.config;
    Ok(SiteGlobs {
        include: PathGlobs::new(layered, "include", &config.include)?,
        exclude: PathGlobs::new(layered, "exclude", &config.exclude)?,
        spelling_include: PathGlobs::new(layered, "spelling.include", &config.spelling.include)?,
        spelling_exclude: PathGlobs::new(layered, "spelling.exclude", &config.spelling.exclude)?,
        sphinx_exclude: match generator {
            Some(GeneratorConfig::Sphinx(sphinx)) => sphinx.build_exclude_globs(),
            _ => PathGlobs::default(),
        },
    })
}

/// Lists the files in the source directory that are neither pages of `site` nor part of a nested site.
fn list_other_files(system: &dyn System, site: &Site) -> Vec<PathBuf> {
    let files = walk_site_directory(system, site, site.source_directory(), false).files;
    let config_directory = site.generator.as_ref().map(GeneratorConfig::config_directory);
    let nested_sites: Vec<&Path> = files
        .iter()
        .filter(|path| is_generator_config(path))
        .map(|path| paths::get_parent_directory(path))
        .filter(|&directory| {
            directory != site.source_directory() && Some(directory) != config_directory
        })
        .collect();
    let pages: FxHashSet<&PathBuf> = site.input_files.iter().map(|page| &page.path).collect();
    files
        .iter()
        .filter(|path| {
            !pages.contains(path) && !site.is_build_output(path) && !site.is_excluded(path)
        })
        .filter(|path| !nested_sites.iter().any(|directory| path.starts_with(directory)))
        .cloned()
        .collect()
}

//! Lists and reads the files of a site.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::generator::GeneratorConfig;
use super::gitignore::is_matched_by_gitignore_files;
use super::input_file::InputFile;
use super::site::Site;
use super::walk::{DirectoryWalker, WalkResult};
use crate::config::PathGlobs;
use crate::diagnostic::{Error, Result};
use crate::system::{System, git};
use crate::text::{SourceFile, find_encoding, paths};

/// Walks `directory` with the `exclude` option of `site`.
pub(super) fn walk_site_directory(
    system: &dyn System,
    site: &Site,
    directory: &Path,
    collects_ignored_files: bool,
) -> WalkResult {
    let walker =
        DirectoryWalker { system, exclude_globs: &site.globs.exclude, collects_ignored_files };
    walker.walk_directory(directory, site.generator.is_some())
}

/// Lists the files under a `directory` that the config names, regardless of `exclude`.
pub(crate) fn list_all_files(system: &dyn System, directory: &Path) -> Vec<PathBuf> {
    let walker = DirectoryWalker {
        system,
        exclude_globs: &PathGlobs::default(),
        collects_ignored_files: false,
    };
    walker.walk_directory(directory, true).files
}

/// Finds a chapter in `SUMMARY.md` that is missing and git-ignored, which means that a build generates it.
pub(crate) fn find_missing_generated_chapter(system: &dyn System, site: &Site) -> Option<PathBuf> {
    let Some(GeneratorConfig::MdBook(book)) = &site.generator else { return None };
    let mut chapters = book.read_chapter_paths(system).into_iter();
    chapters.find(|path| !system.path_exists(path) && matches_gitignore(system, site, path))
}

/// Lists the pages that git ignores. Sphinx builds them like any other page.
pub(crate) fn list_git_ignored_pages(system: &dyn System, site: &Site) -> Vec<InputFile> {
    if !matches!(site.generator, Some(GeneratorConfig::Sphinx(_))) {
        return Vec::new();
    }
    walk_site_directory(system, site, site.source_directory(), true)
        .ignored_files
        .iter()
        .filter(|path| site.is_in_scope(path))
        .filter_map(|path| site.classify_discovered_file(path))
        .collect()
}

/// Returns whether a `.gitignore` of the project matches `path`, which need not exist.
pub(crate) fn matches_gitignore(system: &dyn System, site: &Site, path: &Path) -> bool {
    is_matched_by_gitignore_files(system, path, &site.root)
}

/// Returns whether git ignores `path` and does not track it.
pub(crate) fn is_git_ignored(system: &dyn System, site: &Site, path: &Path) -> bool {
    let relative_path = paths::format_relative_path(path, &site.root);
    matches_gitignore(system, site, path) && !git::is_tracked(system, &site.root, &relative_path)
}

/// Reads `path` in `include_encoding`, or else in Sphinx's `source_encoding`, or else in UTF-8.
pub(crate) fn read_site_source(
    system: &dyn System,
    site: &Site,
    path: &Path,
    include_encoding: Option<&str>,
) -> Result<Arc<SourceFile>> {
    let site_encoding = match &site.generator {
        Some(GeneratorConfig::Sphinx(sphinx)) => sphinx.encoding.as_deref(),
        _ => None,
    };
    let Some(name) = include_encoding.or(site_encoding) else { return system.read_source(path) };
    let Some(encoding) = find_encoding(name) else {
        let message = format!(
            "Termpin cannot read the encoding \"{name}\"; save this file as UTF-8, or exclude it"
        );
        return Err(Error::with_path(path, message));
    };
    system.read_source_with_encoding(path, encoding)
}

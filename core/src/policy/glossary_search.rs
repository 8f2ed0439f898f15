//! Finds the files that may define a site's terms.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rayon::iter::Either;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::glossary_prefilter::{may_declare_terms, may_include_terms};
use crate::cache::Cache;
use crate::diagnostic::Result;
use crate::document::{IncludeResolver, IncludeTree, may_have_includes};
use crate::glossary::{GlossaryScope, parse_entries};
use crate::markup::Format;
use crate::system::{FileType, System};
use crate::text::paths;
use crate::workspace::{
    InputFile, Site, has_markup_extension, is_git_ignored, list_all_files, read_site_source,
};

/// The paths of the glossary files directly in a project root, keyed by that root.
pub(super) type RootGlossaryCache = Cache<PathBuf, Vec<PathBuf>>;

/// A file that may define terms.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct GlossaryCandidate {
    pub path: PathBuf,
    pub scope: GlossaryScope,
    /// Whether `terms.sources` names this file rather than a directory that contains it.
    pub is_explicit: bool,
    /// The index in `terms.sources` that the file comes from, or 0 if that key is not set.
    pub source_index: usize,
}

impl GlossaryCandidate {
    fn from_discovered_file(path: PathBuf, scope: GlossaryScope) -> Self {
        Self { path, scope, is_explicit: false, source_index: 0 }
    }
}

/// Returns the files in `terms.sources`, or the discovered files if that key is not set.
pub(super) fn find_glossary_candidates(
    system: &dyn System,
    site: &Site,
    root_glossaries: &RootGlossaryCache,
) -> Result<Vec<GlossaryCandidate>> {
    let mut candidates = match &site.config().terms.sources {
        Some(raw_paths) => resolve_configured_candidates(system, site, raw_paths)?,
        None => discover_candidates(system, site, root_glossaries),
    };
    remove_unpublished_candidates(system, site, &mut candidates);
    Ok(candidates)
}

pub(super) fn has_glossary_extension(path: &Path) -> bool {
    has_markup_extension(path)
        || matches!(paths::get_lowercase_extension(path).as_str(), "txt" | "csv" | "tsv")
}

pub(super) fn has_glossary_stem(path: &Path) -> bool {
    path.file_stem().is_some_and(is_glossary_name)
}

fn is_glossary_name(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case("glossary") || name.eq_ignore_ascii_case("acronyms")
}

fn is_glossary_file(path: &Path) -> bool {
    has_glossary_stem(path) && has_glossary_extension(path)
}

fn resolve_configured_candidates(
    system: &dyn System,
    site: &Site,
    raw_paths: &[String],
) -> Result<Vec<GlossaryCandidate>> {
    let mut candidates = Vec::new();
    for (source_index, raw_path) in raw_paths.iter().enumerate() {
        let key = format!("terms.sources[{source_index}]");
        let path = site.layered_config.resolve_config_path(system, &key, raw_path)?;
        if system.is_file(&path) {
            let scope = GlossaryScope::WholeFile;
            candidates.push(GlossaryCandidate { path, scope, is_explicit: true, source_index });
            continue;
        }
        for path in list_all_files(system, &path) {
            if has_glossary_extension(&path) {
                let scope = get_scope_in_glossary_directory(&path);
                candidates.push(GlossaryCandidate {
                    path,
                    scope,
                    is_explicit: false,
                    source_index,
                });
            }
        }
    }
    Ok(candidates)
}

/// Returns the scope of a file in a glossary directory. Any file except the directory's index page
/// may define a single term.
fn get_scope_in_glossary_directory(path: &Path) -> GlossaryScope {
    let stem = path.file_stem().unwrap_or_default();
    let is_index = stem.eq_ignore_ascii_case("index") || stem.eq_ignore_ascii_case("readme");
    if is_index || is_glossary_name(stem) {
        GlossaryScope::WholeFile
    } else {
        GlossaryScope::WholeFileOrSingleTerm
    }
}

/// Returns the candidates in the source directory in path order, then those in the project root,
/// then the pages that include some other file with declared terms.
fn discover_candidates(
    system: &dyn System,
    site: &Site,
    root_glossaries: &RootGlossaryCache,
) -> Vec<GlossaryCandidate> {
    let source_paths: Vec<&PathBuf> = site
        .input_files
        .iter()
        .map(|page| &page.path)
        .filter(|path| path.starts_with(site.source_directory()))
        .chain(&site.other_files)
        .collect();
    let (mut candidates, mut includers): (Vec<GlossaryCandidate>, Vec<InputFile>) = source_paths
        .into_par_iter()
        .filter_map(|path| classify_source_file(system, site, path))
        .partition_map(|classified| classified);
    candidates.sort_by(|left, right| left.path.as_os_str().cmp(right.path.as_os_str()));

    for path in
        root_glossaries.get_or_load(site.root.clone(), || list_root_glossaries(system, site))
    {
        if !site.is_excluded(&path) && candidates.iter().all(|candidate| candidate.path != path) {
            candidates
                .push(GlossaryCandidate::from_discovered_file(path, GlossaryScope::WholeFile));
        }
    }

    includers.sort_by(|left, right| left.path.as_os_str().cmp(right.path.as_os_str()));
    let resolver = IncludeResolver::new(system, site);
    let includer_candidates: Vec<GlossaryCandidate> = includers
        .into_par_iter()
        .filter(|page| has_undiscovered_terms(site, &resolver.build_tree(page), &candidates))
        .map(|page| GlossaryCandidate::from_discovered_file(page.path, GlossaryScope::ExplicitOnly))
        .collect();
    candidates.extend(includer_candidates);
    candidates
}

/// Returns `Left` if the file at `path` may define terms, `Right` if only the files that it includes
/// may, and `None` if neither does or the file cannot be read.
fn classify_source_file(
    system: &dyn System,
    site: &Site,
    path: &Path,
) -> Option<Either<GlossaryCandidate, InputFile>> {
    let scope = match infer_scope_from_path(site, path) {
        Some(scope) => scope,
        None => {
            let page = site.classify_explicit_file(path)?;
            let Format::Page(_) = page.format else { return None };
            let source = read_site_source(system, site, path, None).ok()?;
            if !may_declare_terms(source.text()) {
                let is_includer = may_include_terms(system, site, path, source.text());
                return is_includer.then_some(Either::Right(page));
            }
            GlossaryScope::ExplicitOnly
        }
    };
    Some(Either::Left(GlossaryCandidate::from_discovered_file(path.to_owned(), scope)))
}

/// Returns whether a file in `tree` declares terms, and is neither excluded nor in `candidates`.
fn has_undiscovered_terms(
    site: &Site,
    tree: &IncludeTree,
    candidates: &[GlossaryCandidate],
) -> bool {
    tree.nodes.iter().any(|node| {
        let path = node.document.path();
        !site.is_excluded(path)
            && candidates.iter().all(|candidate| candidate.path != path)
            && !parse_entries(&node.document.parsed, GlossaryScope::ExplicitOnly).entries.is_empty()
    })
}

/// Returns the sorted paths of the glossary files directly in the project root.
fn list_root_glossaries(system: &dyn System, site: &Site) -> Vec<PathBuf> {
    let entries = system.read_directory(&site.root).unwrap_or_default();
    let mut paths: Vec<PathBuf> = entries
        .into_iter()
        .filter(|entry| entry.file_type == FileType::File)
        .map(|entry| site.root.join(entry.name))
        .filter(|path| is_glossary_file(path) && !is_git_ignored(system, site, path))
        .collect();
    paths.sort();
    paths
}

/// Returns the scope that the file name or directory name of `path` implies, or `None` if neither
/// is the name of a glossary.
fn infer_scope_from_path(site: &Site, path: &Path) -> Option<GlossaryScope> {
    if is_glossary_file(path) {
        return Some(GlossaryScope::WholeFile);
    }
    let directory = paths::get_parent_directory(path);
    let is_in_glossary_directory = directory.file_name().is_some_and(is_glossary_name)
        && has_markup_extension(path)
        && directory != site.source_directory();
    is_in_glossary_directory.then(|| get_scope_in_glossary_directory(path))
}

/// Removes the candidates that Sphinx excludes, unless `terms.sources` names them or a published
/// page includes them.
fn remove_unpublished_candidates(
    system: &dyn System,
    site: &Site,
    candidates: &mut Vec<GlossaryCandidate>,
) {
    let is_excluded = |candidate: &GlossaryCandidate| {
        !candidate.is_explicit && site.is_excluded_by_sphinx(&candidate.path)
    };
    if !candidates.iter().any(is_excluded) {
        return;
    }
    let resolver = IncludeResolver::new(system, site);
    let included_paths: FxHashSet<PathBuf> = site
        .input_files
        .par_iter()
        .filter(|page| page.is_published && may_have_includes(system, site, page, false))
        .flat_map_iter(|page| resolver.build_tree(page).nodes)
        .map(|node| node.document.path().to_owned())
        .collect();
    candidates
        .retain(|candidate| !is_excluded(candidate) || included_paths.contains(&candidate.path));
}

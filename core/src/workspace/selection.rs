//! The sites of a project, and the files in them that a command works on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::discovery::{SiteDiscovery, find_enclosing_configs};
use super::generator::GeneratorConfig;
use super::input_file::has_markup_extension;
use super::project_root::{find_declared_root, find_default_scope, find_project_root};
use super::site::Site;
use crate::diagnostic::{Error, Result};
use crate::system::{FileRewrite, FileType, System};
use crate::text::paths;

/// All sites of the projects around some paths, and the paths that the user selected.
pub struct Workspace {
    /// The system that the files are read from.
    pub system: Arc<dyn System>,
    /// `sites[0]` owns the files of the current project that belong to no other site, if there are any.
    pub sites: Vec<Arc<Site>>,
    /// The sites and directories that could not be read. The other sites remain usable.
    pub errors: Vec<Error>,
    current_directory: PathBuf,
    /// The directory that is selected if the user names no path.
    default_scope: PathBuf,
    /// The selected files and directories.
    selected_paths: FxHashSet<PathBuf>,
    is_selection_excluded: bool,
    /// The unselected pages that include a selected file, or `None` if each visit searches for them.
    pub(crate) known_includers: Option<FxHashSet<PathBuf>>,
}

impl Workspace {
    /// Selects `explicit_paths`, or the project of `current_directory` if there are none.
    /// It always discovers the whole project, since a page of any site may include a selected file.
    pub fn open(
        system: Arc<dyn System>,
        current_directory: &Path,
        explicit_paths: &[PathBuf],
    ) -> Result<Self> {
        let default_scope = find_default_scope(&*system, current_directory);
        let mut discovery =
            SiteDiscovery::new(&*system, find_project_root(&*system, current_directory))?;
        let mut selected_paths = FxHashSet::default();
        for path in explicit_paths {
            let path = current_directory.join(path);
            let path = system.resolve_path(&path).unwrap_or(path);
            if system.path_exists(&path) {
                selected_paths.insert(path);
            } else {
                discovery
                    .errors
                    .push(Error::with_path(&path, "there is no such file or directory"));
            }
        }
        let mut search_directories: Vec<&Path> = selected_paths
            .iter()
            .filter_map(|path| find_search_directory(&*system, default_scope, path))
            .collect();
        if explicit_paths.is_empty() {
            search_directories.push(default_scope);
        }
        search_directories.sort();
        search_directories.dedup_by(|inner, outer| inner.starts_with(outer));
        for directory in search_directories {
            discovery.discover_sites(directory);
        }
        discovery.add_api_sources();
        let is_selection_excluded =
            !discovery.add_explicit_paths(&selected_paths) && !selected_paths.is_empty();
        if explicit_paths.is_empty() {
            selected_paths.insert(default_scope.to_owned());
        }

        let SiteDiscovery { sites, mut errors, .. } = discovery;
        errors.retain(|error| is_relevant_to_selection(&*system, error, &selected_paths));
        Error::sort_and_dedup(&mut errors);
        Ok(Self {
            sites: sites.into_iter().map(Arc::new).collect(),
            errors,
            current_directory: current_directory.to_owned(),
            default_scope: default_scope.to_owned(),
            selected_paths,
            is_selection_excluded,
            known_includers: None,
            system,
        })
    }

    /// Selects the file at `path`. Unless it is Markdown or reST, it is checked only if a command
    /// without path arguments would check it.
    pub fn open_for_editor(system: Arc<dyn System>, path: &Path) -> Result<Self> {
        let directory = paths::get_parent_directory(path);
        let explicit_paths = [path.to_owned()];
        if has_markup_extension(path) {
            return Self::open(system, directory, &explicit_paths);
        }
        let project = Self::open(system, directory, &[])?;
        Ok(Self { selected_paths: explicit_paths.into_iter().collect(), ..project })
    }

    pub(crate) fn has_only_markup_selected(&self) -> bool {
        self.selected_paths.iter().all(|path| has_markup_extension(path))
    }

    /// Returns whether `path`, or all of its `site`, is selected.
    pub(crate) fn is_file_selected(&self, site: &Site, path: &Path) -> bool {
        self.is_site_selected(site) || self.is_path_selected(path)
    }

    pub(crate) fn is_site_selected(&self, site: &Site) -> bool {
        self.is_path_selected(
            site.generator.as_ref().map_or(&site.root, GeneratorConfig::config_directory),
        )
    }

    /// Returns whether `path` or one of its ancestors is selected.
    pub(crate) fn is_path_selected(&self, path: &Path) -> bool {
        path.ancestors().any(|ancestor| self.selected_paths.contains(ancestor))
    }

    /// Returns whether everything that a command without path arguments works on is selected.
    pub fn is_project_selected(&self) -> bool {
        self.is_path_selected(&self.default_scope)
    }

    /// Returns whether every explicit path is a file that the config excludes.
    pub fn is_selection_excluded(&self) -> bool {
        self.is_selection_excluded
    }

    /// Iterates over the sites that have a selected file in scope.
    pub fn iter_active_sites(&self) -> impl Iterator<Item = &Arc<Site>> {
        self.sites.iter().filter(|site| self.is_site_active(site))
    }

    pub(crate) fn is_site_active(&self, site: &Site) -> bool {
        let is_site_selected = self.is_site_selected(site);
        site.iter_files_in_scope().any(|file| is_site_selected || self.is_path_selected(&file.path))
    }

    /// Returns the innermost site that contains the current directory, or else `sites[0]`.
    pub fn find_current_site(&self) -> &Arc<Site> {
        let mut enclosing_sites = Vec::new();
        for site in &self.sites {
            let Some(generator) = &site.generator else { continue };
            for directory in [generator.config_directory(), generator.source_directory()] {
                if self.current_directory.starts_with(directory) {
                    enclosing_sites.push((directory, site));
                }
            }
        }
        let innermost = enclosing_sites.into_iter().max_by_key(|(directory, _)| *directory);
        innermost.map_or(&self.sites[0], |(_, site)| site)
    }

    /// Returns the current site. Outside any site, it returns the only active one that has a generator.
    pub fn find_main_site(&self) -> &Arc<Site> {
        let current_site = self.find_current_site();
        let mut generator_sites = self.iter_active_sites().filter(|site| site.generator.is_some());
        match (generator_sites.next(), generator_sites.next()) {
            (Some(only_site), None) if current_site.generator.is_none() => only_site,
            _ => current_site,
        }
    }

    /// Returns the site that has the file at `path` as a page, or else the main site.
    pub fn find_site_of_file(&self, path: &Path) -> &Arc<Site> {
        let has_page = |site: &&Arc<Site>| {
            site.input_files.iter().any(|page| page.path.as_os_str() == path.as_os_str())
        };
        self.sites.iter().find(has_page).unwrap_or_else(|| self.find_main_site())
    }

    /// Returns the site whose word list receives new words. Outside any site, that is the list in the
    /// project root, which applies to every page, unless all pages belong to one site.
    pub fn find_site_for_new_words(&self) -> &Arc<Site> {
        if self.iter_active_sites().count() == 1 {
            self.find_main_site()
        } else {
            self.find_current_site()
        }
    }

    /// Applies `rewrites`. It writes nothing if a file is outside the projects and the selected paths.
    pub fn write_project_files(&self, rewrites: &[FileRewrite]) -> Result<()> {
        let mut canonical_paths = FxHashSet::default();
        let mut distinct_rewrites = Vec::new();
        for rewrite in rewrites {
            let path = rewrite.original.path();
            let canonical_path =
                self.system.canonicalize_path(path).unwrap_or_else(|_| path.to_owned());
            if !self.is_writable(&canonical_path) {
                let message = "this file is outside the project; exclude it, or edit it in its own project; no file was changed";
                return Err(Error::with_path(path, message));
            }
            if canonical_paths.insert(canonical_path) {
                distinct_rewrites.push(rewrite.clone());
            }
        }
        self.system.write_files(&distinct_rewrites)
    }

    /// Returns whether `path` is under a project root, a selected directory or a selected file's directory.
    fn is_writable(&self, path: &Path) -> bool {
        self.sites.iter().any(|site| path.starts_with(&site.root))
            || self.selected_paths.iter().any(|selected| {
                let is_file = self.system.is_file(selected);
                path.starts_with(if is_file {
                    paths::get_parent_directory(selected)
                } else {
                    selected
                })
            })
    }
}

/// Returns the directory that contains every file that can affect the selected `path`, or `None`
/// for a file outside any project or site.
fn find_search_directory<'a>(
    system: &dyn System,
    default_scope: &'a Path,
    path: &'a Path,
) -> Option<&'a Path> {
    if path.starts_with(default_scope) {
        return Some(default_scope);
    }
    if let Some(root) = find_declared_root(system, path) {
        return Some(root);
    }
    if let Some(config_path) = find_enclosing_configs(system, path).pop() {
        return path.ancestors().find(|&directory| Some(directory) == config_path.parent());
    }
    (system.get_file_type(path)? == FileType::Directory).then_some(path)
}

/// Returns whether `error` can affect `selected_paths`. A broken site elsewhere does not fail the run.
fn is_relevant_to_selection(
    system: &dyn System,
    error: &Error,
    selected_paths: &FxHashSet<PathBuf>,
) -> bool {
    let Some(path) = error.path().filter(|path| system.path_exists(path)) else { return true };
    let directory = paths::get_parent_directory(path);
    selected_paths
        .iter()
        .any(|selected| path.starts_with(selected) || selected.starts_with(directory))
}

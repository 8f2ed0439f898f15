//! Discovers the sites under a directory, and assigns each file to the site that owns it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::api_sources::find_api_sources;
use super::generator::{
    GENERATOR_CONFIG_FILE_NAMES, GeneratorConfig, is_generator_config, is_python_module,
};
use super::input_file::InputFile;
use super::project_root::{find_declared_root, find_project_root};
use super::site::Site;
use super::site_loader::load_site;
use super::sphinx::SphinxConfig;
use super::walk::{DirectoryWalker, WalkResult};
use crate::config::{CONFIG_FILE_NAME, PathGlobs};
use crate::diagnostic::{Error, Result};
use crate::markup::{Dialect, Format};
use crate::system::System;
use crate::text::paths;

/// The sites that have been discovered so far.
pub(super) struct SiteDiscovery<'a> {
    system: &'a dyn System,
    /// `sites[0]` owns the files of the current project that belong to no other site.
    pub sites: Vec<Site>,
    pub errors: Vec<Error>,
    /// The path of each `book.toml` and `conf.py` that has been seen.
    seen_configs: FxHashSet<PathBuf>,
    /// The index of the site that owns each directory tree, or `None` if its config failed to load.
    owners: FxHashMap<PathBuf, Option<usize>>,
    /// The current project's `exclude`, which also applies to nested repositories and projects.
    exclude_globs: PathGlobs,
}

impl<'a> SiteDiscovery<'a> {
    pub(super) fn new(system: &'a dyn System, root: &Path) -> Result<Self> {
        let project_site = load_site(system, root.to_owned(), None)?;
        Ok(Self {
            system,
            exclude_globs: project_site.globs.exclude.clone(),
            sites: vec![project_site],
            errors: Vec::new(),
            seen_configs: FxHashSet::default(),
            owners: FxHashMap::default(),
        })
    }

    /// Adds the sites and files under `directory`, and the site that encloses it.
    pub(super) fn discover_sites(&mut self, directory: &Path) {
        let mut configs = find_enclosing_configs(self.system, directory);
        let mut walk = self.walk_directory(directory, !configs.is_empty());
        let inner_configs = walk
            .files
            .iter()
            .filter(|path| is_generator_config(path) && !is_python_module(self.system, path));
        configs.extend(inner_configs.cloned());
        configs.sort();
        configs.dedup();

        let first_new_index = self.sites.len();
        for config_path in &configs {
            self.add_generator_site(config_path, &walk.files);
        }
        for root in self.list_project_roots(directory, &walk) {
            self.add_project_site(root, &walk.repository_roots);
        }
        // A book's source directory can be outside the directory of its `book.toml`.
        for site in &self.sites[first_new_index..] {
            let sources = site.source_directory();
            let is_disjoint = !sources.starts_with(directory) && !directory.starts_with(sources);
            if site.generator.is_some() && is_disjoint && self.system.path_exists(sources) {
                walk.merge_from(self.walk_directory(sources, true));
            }
        }
        self.assign_files_to_sites(walk, first_new_index);
    }

    /// Adds the files of `api.sources` to each site that has a generator, or whose project has none.
    pub(super) fn add_api_sources(&mut self) {
        let generator_sites = self.sites.iter().filter(|site| site.generator.is_some());
        let roots_with_generator: FxHashSet<PathBuf> =
            generator_sites.map(|site| site.root.clone()).collect();
        for site in &mut self.sites {
            if site.generator.is_none() && roots_with_generator.contains(&site.root) {
                continue;
            }
            match find_api_sources(self.system, site) {
                Ok(sources) => site.input_files.extend(sources),
                Err(error) => self.errors.push(error),
            }
        }
    }

    /// Adds the `explicit_paths` that the walk skipped, such as git-ignored files.
    /// Returns false if the config excludes all of them.
    pub(super) fn add_explicit_paths(&mut self, explicit_paths: &FxHashSet<PathBuf>) -> bool {
        let mut unlisted: FxHashSet<&OsStr> =
            explicit_paths.iter().map(|path| path.as_os_str()).collect();
        for file in self.iter_input_files() {
            if unlisted.is_empty() {
                break;
            }
            unlisted.remove(file.path.as_os_str());
        }
        let mut excluded_count = 0;
        for path in explicit_paths {
            let Some(owner) = self.find_owner(path) else { continue };
            if !self.system.is_file(path) {
                if !self.iter_input_files().any(|file| file.path.starts_with(path)) {
                    self.discover_sites(path);
                }
            } else if self.is_excluded(path, owner) || !self.sites[owner].is_in_scope(path) {
                excluded_count += 1;
            } else if unlisted.contains(path.as_os_str()) {
                self.add_explicit_file(path, owner);
            }
        }
        excluded_count < explicit_paths.len()
    }

    fn iter_input_files(&self) -> impl Iterator<Item = &InputFile> {
        self.sites.iter().flat_map(|site| &site.input_files)
    }

    fn add_explicit_file(&mut self, path: &Path, owner: usize) {
        let site = &mut self.sites[owner];
        let Some(mut file) = site.classify_explicit_file(path) else {
            let message = "unsupported file type; expected Markdown, reST, HTML, CSV, text, C, C++, Python or Rust";
            self.errors.push(Error::with_path(path, message));
            return;
        };
        file.is_published &= site.classify_discovered_file(path).is_some();
        site.input_files.push(file);
    }

    fn walk_directory(&self, directory: &Path, is_in_site: bool) -> WalkResult {
        let walker = DirectoryWalker {
            system: self.system,
            exclude_globs: &self.exclude_globs,
            collects_ignored_files: false,
        };
        walker.walk_directory(directory, is_in_site)
    }

    /// Lists the directories in or around `directory` that have a `termpin.toml` or a repository.
    fn list_project_roots(&self, directory: &Path, walk: &WalkResult) -> Vec<PathBuf> {
        let configs = walk.files.iter().filter(|path| path.ends_with(CONFIG_FILE_NAME));
        let mut roots: Vec<PathBuf> =
            configs.map(|path| paths::get_parent_directory(path).to_owned()).collect();
        roots.extend_from_slice(&walk.repository_roots);
        roots.extend(find_declared_root(self.system, directory).map(Path::to_owned));
        roots.sort();
        roots
    }

    /// Adds the site of the `book.toml` or `conf.py` at `config_path`. `files` is the sorted walk result.
    fn add_generator_site(&mut self, config_path: &Path, files: &[PathBuf]) {
        let directory = paths::get_parent_directory(config_path);
        let is_new = self.seen_configs.insert(config_path.to_owned());
        let is_excluded_by_outer_site = self.find_owner(directory).is_some_and(|owner| {
            let outer = &self.sites[owner];
            outer.is_build_output(config_path)
                || outer.globs.exclude.matches_entire_directory(directory)
        });
        if !is_new
            || is_excluded_by_outer_site
            || self.exclude_globs.matches_entire_directory(directory)
        {
            return;
        }
        let site = self.load_generator_site(config_path, files);
        let source_directory = site.as_ref().map_or(directory, Site::source_directory).to_owned();
        let index = self.push_site(site, config_path);
        // If a book and a Sphinx project share `directory`, the book owns only its source directory.
        self.owners.insert(directory.to_owned(), index);
        self.owners.entry(source_directory).or_insert(index);
    }

    fn load_generator_site(&self, config_path: &Path, files: &[PathBuf]) -> Result<Site> {
        let directory = paths::get_parent_directory(config_path);
        let mut generator = GeneratorConfig::from_config_file(self.system, config_path)?;
        if let GeneratorConfig::Sphinx(sphinx) = &mut generator
            && let Some(source_directory) = find_separate_source_directory(sphinx, files)
        {
            sphinx.source_directory = source_directory.to_owned();
        }
        let root = find_project_root(self.system, directory);
        load_site(self.system, root.to_owned(), Some(generator))
    }

    /// Adds a site without a generator for the project at `root`. Inside another site, only a nested
    /// repository outside the source directory gets one.
    fn add_project_site(&mut self, root: PathBuf, repository_roots: &[PathBuf]) {
        if self.owners.contains_key(&root) || root == self.sites[0].root {
            return;
        }
        if let Some(owner) = self.find_owner(&root)
            && self.sites[owner].generator.is_some()
            && (!repository_roots.contains(&root)
                || root.starts_with(self.sites[owner].source_directory()))
        {
            return;
        }
        let site = load_site(self.system, root.clone(), None);
        let index = self.push_site(site, &root.join(CONFIG_FILE_NAME));
        self.owners.insert(root, index);
    }

    /// Appends `site` and returns its index. An error is recorded unless `config_path` is excluded.
    fn push_site(&mut self, site: Result<Site>, config_path: &Path) -> Option<usize> {
        match site {
            Ok(site) => {
                self.sites.push(site);
                Some(self.sites.len() - 1)
            }
            Err(_) if self.exclude_globs.is_match(config_path) => None,
            Err(error) => {
                self.errors.push(error);
                None
            }
        }
    }

    /// Returns the index of the site that owns `path`, or `None` if its config failed to load.
    fn find_owner(&self, path: &Path) -> Option<usize> {
        path.ancestors()
            .find_map(|directory| self.owners.get(directory))
            .copied()
            .unwrap_or(Some(0))
    }

    fn is_excluded(&self, path: &Path, owner: usize) -> bool {
        self.exclude_globs.is_match(path) || self.sites[owner].is_excluded(path)
    }

    /// Adds the files of `walk` to their sites. The books from `first_new_index` on claim their chapters first.
    fn assign_files_to_sites(&mut self, mut walk: WalkResult, first_new_index: usize) {
        walk.errors
            .retain(|error| !error.path().is_some_and(|path| self.exclude_globs.is_match(path)));
        self.errors.append(&mut walk.errors);
        let listed_paths: FxHashSet<&OsStr> =
            walk.files.iter().map(|path| path.as_os_str()).collect();
        let mut chapter_paths = FxHashSet::default();
        for index in first_new_index..self.sites.len() {
            for path in self.list_chapters(index, &listed_paths, &walk) {
                if !self.is_excluded(&path, index)
                    && chapter_paths.insert(path.as_os_str().to_owned())
                {
                    let format = Format::Page(Dialect::MdBook);
                    self.sites[index].input_files.push(InputFile {
                        path,
                        format,
                        is_published: true,
                    });
                }
            }
        }
        let is_same_directory = |left: &PathBuf, right: &PathBuf| {
            paths::get_parent_directory(left).as_os_str()
                == paths::get_parent_directory(right).as_os_str()
        };
        for siblings in walk.files.chunk_by(is_same_directory) {
            let Some(owner) = self.find_owner(paths::get_parent_directory(&siblings[0])) else {
                continue;
            };
            for path in siblings.iter().filter(|path| !chapter_paths.contains(path.as_os_str())) {
                self.assign_file(path, owner, &walk);
            }
        }
    }

    fn assign_file(&mut self, path: &Path, owner: usize, walk: &WalkResult) {
        if self.is_excluded(path, owner)
            || self.sites[owner].is_build_output(path)
            || self.is_symlink_duplicate(path, owner, walk)
        {
            return;
        }
        // A build generates `_toc.yml` from the template beside it.
        let is_generated =
            path.ends_with("_toc.yml") && self.system.path_exists(&path.with_added_extension("in"));
        let site = &mut self.sites[owner];
        match site.classify_discovered_file(path) {
            Some(file) if !is_generated => site.input_files.push(file),
            _ if path.starts_with(site.source_directory()) => {
                site.other_files.push(path.to_owned());
            }
            _ => {}
        }
    }

    /// Lists the files that the book at `site_index` renders, with the paths that its build uses.
    fn list_chapters(
        &self,
        site_index: usize,
        listed_paths: &FxHashSet<&OsStr>,
        walk: &WalkResult,
    ) -> Vec<PathBuf> {
        let Some(GeneratorConfig::MdBook(book)) = &self.sites[site_index].generator else {
            return Vec::new();
        };
        let mut chapters = book.find_summary_and_404_pages(self.system);
        for path in book.read_chapter_paths(self.system) {
            if listed_paths.contains(path.as_os_str()) && walk.symlinks.is_empty() {
                chapters.push(path);
            } else if self.system.is_file(&path) {
                chapters.extend(self.system.resolve_path(&path));
            }
        }
        chapters
    }

    /// Returns whether a symlink gives the file at `path` a second path, which is the one that its site uses.
    /// mdBook's chapters have canonical paths, and Sphinx's pages have the path through the symlink.
    fn is_symlink_duplicate(&self, path: &Path, owner: usize, walk: &WalkResult) -> bool {
        match &self.sites[owner].generator {
            Some(GeneratorConfig::MdBook(_)) => {
                walk.symlinks.iter().any(|symlink| path.starts_with(&symlink.path))
            }
            Some(GeneratorConfig::Sphinx(_)) => false,
            None => walk.symlinks.iter().any(|symlink| {
                path.starts_with(&symlink.target) && self.is_in_sphinx_site(&symlink.path)
            }),
        }
    }

    fn is_in_sphinx_site(&self, path: &Path) -> bool {
        self.find_owner(path).is_some_and(|owner| {
            matches!(self.sites[owner].generator, Some(GeneratorConfig::Sphinx(_)))
        })
    }
}

/// Returns the generator configs in the nearest ancestor of `start` that has any, within its repository.
pub(super) fn find_enclosing_configs(system: &dyn System, start: &Path) -> Vec<PathBuf> {
    for directory in start.ancestors() {
        let mut configs = GENERATOR_CONFIG_FILE_NAMES.map(|name| directory.join(name)).to_vec();
        configs.retain(|path| system.is_file(path) && !is_python_module(system, path));
        if !configs.is_empty() || system.path_exists(&directory.join(".git")) {
            return configs;
        }
    }
    Vec::new()
}

/// Finds the source directory of a site that is built with `sphinx-build -c`. Its config directory has
/// no page, and exactly one parent or sibling directory has a root page and no `conf.py`.
fn find_separate_source_directory<'a>(
    sphinx: &SphinxConfig,
    files: &'a [PathBuf],
) -> Option<&'a Path> {
    let parent = sphinx.config_directory.parent()?;
    let prefix = sphinx.config_directory.join("");
    let first_index = files.partition_point(|path| path.as_os_str() < prefix.as_os_str());
    let mut inner_files = files[first_index..].iter().take_while(|path| path.starts_with(&prefix));
    if inner_files.any(|path| sphinx.detect_dialect(path).is_some()) {
        return None;
    }
    let candidates: Vec<&Path> = files
        .iter()
        .filter(|path| sphinx.is_root_page(path))
        .map(|path| paths::get_parent_directory(path))
        .filter(|&directory| directory == parent || directory.parent() == Some(parent))
        .filter(|directory| !files.contains(&directory.join("conf.py")))
        .collect();
    match candidates[..] {
        [directory] => Some(directory),
        _ => None,
    }
}

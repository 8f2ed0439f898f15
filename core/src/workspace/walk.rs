//! Lists the files under a directory, and skips build output and git-ignored files.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::generator::GENERATOR_CONFIG_FILE_NAMES;
use super::gitignore::GitContext;
use crate::config::{PathGlobs, VENDOR_DIRECTORY};
use crate::diagnostic::Error;
use crate::system::{DirectoryEntry, FileType, System};
use crate::text::paths;

/// Files that identify their directory as build output, a cache or a virtual environment.
const OUTPUT_MARKER_FILES: [&str; 4] =
    [".buildinfo", "CACHEDIR.TAG", "pyvenv.cfg", "environment.pickle"];

/// Directories that are skipped unless git tracks a file in them.
const OUTPUT_DIRECTORY_NAMES: [&str; 5] =
    ["__pycache__", "_build", "_sources", "node_modules", "site-packages"];

/// Directories that are always skipped.
const INTERNAL_DIRECTORY_NAMES: [&str; 3] = [".git", ".hg", VENDOR_DIRECTORY];

#[derive(Default)]
pub(crate) struct WalkResult {
    pub files: Vec<PathBuf>,
    /// The files that git ignores and does not track. Empty without `collects_ignored_files`.
    pub ignored_files: Vec<PathBuf>,
    /// The symlinks to directories that were followed.
    pub symlinks: Vec<DirectorySymlink>,
    pub repository_roots: Vec<PathBuf>,
    pub errors: Vec<Error>,
}

pub(crate) struct DirectorySymlink {
    pub path: PathBuf,
    /// The canonical path of the directory.
    pub target: PathBuf,
}

impl WalkResult {
    pub(super) fn merge_from(&mut self, mut other: Self) {
        self.files.append(&mut other.files);
        self.ignored_files.append(&mut other.ignored_files);
        self.symlinks.append(&mut other.symlinks);
        self.repository_roots.append(&mut other.repository_roots);
        self.errors.append(&mut other.errors);
    }
}

/// The state that a directory inherits from its ancestors.
#[derive(Clone, Default)]
struct WalkContext {
    git: GitContext,
    /// Whether this is under a `book.toml` or `conf.py`, where the generator follows symlinks and ignores git.
    is_in_site: bool,
    /// The canonical parent of each symlink on the current path, for detecting cycles.
    symlink_ancestors: Vec<PathBuf>,
}

pub(crate) struct DirectoryWalker<'a> {
    pub system: &'a dyn System,
    pub exclude_globs: &'a PathGlobs,
    pub collects_ignored_files: bool,
}

impl DirectoryWalker<'_> {
    /// Lists the files under `start_directory`, sorted by path.
    pub(crate) fn walk_directory(&self, start_directory: &Path, is_in_site: bool) -> WalkResult {
        let mut context = WalkContext { is_in_site, ..WalkContext::default() };
        if let Some(repository) = self.system.find_repository_root(start_directory)
            && repository != start_directory
        {
            context.git = GitContext::from_repository(self.system, repository);
            let ancestors: Vec<&Path> = start_directory.ancestors().skip(1).collect();
            for directory in
                ancestors.into_iter().rev().filter(|directory| directory.starts_with(repository))
            {
                context.git.add_gitignore(self.system, directory);
            }
        }
        let mut result = self.walk_recursively(start_directory, context, true);
        result.files.sort_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
        result
    }

    fn walk_recursively(
        &self,
        directory: &Path,
        mut context: WalkContext,
        is_start: bool,
    ) -> WalkResult {
        let mut result = WalkResult::default();
        let entries = match self.system.read_directory(directory) {
            Ok(entries) => entries,
            Err(error) => {
                result.errors.push(Error::with_path(
                    directory,
                    format!("cannot read this directory: {error}"),
                ));
                return result;
            }
        };
        let has_entry = |name: &str| entries.iter().any(|entry| entry.name == name);
        let is_site = GENERATOR_CONFIG_FILE_NAMES.into_iter().any(has_entry);
        if !is_start && !is_site && OUTPUT_MARKER_FILES.into_iter().any(has_entry) {
            return result;
        }
        context.is_in_site |= is_site;
        if has_entry(".git") {
            context.git = GitContext::from_repository(self.system, directory);
            result.repository_roots.push(directory.to_owned());
        }
        if has_entry(".gitignore") {
            context.git.add_gitignore(self.system, directory);
        }

        let mut subdirectories = Vec::new();
        for entry in &entries {
            let path = directory.join(&entry.name);
            if entry.file_type == FileType::File {
                self.add_file(path, entry, &context, &mut result);
            } else if let Some(inner_context) =
                self.enter_subdirectory(&path, entry, &context, &mut result)
            {
                subdirectories.push((path, inner_context));
            }
        }
        let inner_results: Vec<WalkResult> = subdirectories
            .into_par_iter()
            .map(|(path, context)| self.walk_recursively(&path, context, false))
            .collect();
        for inner_result in inner_results {
            result.merge_from(inner_result);
        }
        result
    }

    fn add_file(
        &self,
        path: PathBuf,
        entry: &DirectoryEntry,
        context: &WalkContext,
        result: &mut WalkResult,
    ) {
        // `.#name` is an Emacs lock file, and `._name` is an AppleDouble file.
        if matches!(entry.name.as_encoded_bytes(), [b'.', b'#' | b'_', ..]) {
            return;
        }
        if !context.git.is_ignored(&path, false) || self.is_kept_despite_gitignore(&path, context) {
            result.files.push(path);
        } else if self.collects_ignored_files {
            result.ignored_files.push(path);
        }
    }

    /// Returns the context for the subdirectory `path`, or `None` if it is skipped.
    fn enter_subdirectory(
        &self,
        path: &Path,
        entry: &DirectoryEntry,
        parent: &WalkContext,
        result: &mut WalkResult,
    ) -> Option<WalkContext> {
        if INTERNAL_DIRECTORY_NAMES.iter().any(|name| entry.name == *name)
            || self.exclude_globs.matches_entire_directory(path)
        {
            return None;
        }
        let has_output_name = OUTPUT_DIRECTORY_NAMES.iter().any(|name| entry.name == *name);
        if has_output_name && parent.git.is_tracked(self.system, path) != Some(true) {
            return None;
        }
        let is_ignored = parent.git.is_ignored(path, true);
        let needs_ignored_files = self.collects_ignored_files && parent.is_in_site;
        if is_ignored && !self.is_kept_despite_gitignore(path, parent) && !needs_ignored_files {
            return None;
        }
        let mut context = parent.clone();
        context.git.is_directory_ignored = is_ignored;
        if entry.is_symlink {
            let target = self.system.canonicalize_path(path).ok()?;
            context
                .symlink_ancestors
                .push(self.system.canonicalize_path(paths::get_parent_directory(path)).ok()?);
            let is_cycle =
                context.symlink_ancestors.iter().any(|ancestor| ancestor.starts_with(&target));
            if is_cycle || !parent.is_in_site {
                return None;
            }
            // Git tracks the symlink itself, so its patterns do not apply to the target's content.
            context.git.clear_patterns();
            result.symlinks.push(DirectorySymlink { path: path.to_owned(), target });
        }
        Some(context)
    }

    /// Returns whether git tracks the ignored `path`. Without git, as in a source archive, every
    /// path in a site counts as tracked.
    fn is_kept_despite_gitignore(&self, path: &Path, context: &WalkContext) -> bool {
        context.git.is_tracked(self.system, path).unwrap_or(context.is_in_site)
    }
}

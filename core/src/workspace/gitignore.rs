//! Decides which files git ignores or tracks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::system::{System, git};

/// The ignore rules in effect in one directory, and the index of its repository.
#[derive(Clone, Default)]
pub(super) struct GitContext {
    /// The pattern files, from the lowest precedence to the highest.
    gitignores: Vec<Arc<Gitignore>>,
    index: Option<Arc<GitIndex>>,
    /// Whether the directory itself is ignored, and with it all of its content.
    pub is_directory_ignored: bool,
}

/// The tracked files of a repository. Git runs only when the first ignored path is looked up.
struct GitIndex {
    root: PathBuf,
    /// Relative to `root`. `None` if git failed.
    tracked_paths: OnceLock<Option<BTreeSet<PathBuf>>>,
}

impl GitContext {
    /// Creates the context of the repository at `root`, without its `.gitignore` files.
    pub(super) fn from_repository(system: &dyn System, root: &Path) -> Self {
        let pattern_files =
            system.find_global_gitignore().into_iter().chain([root.join(".git/info/exclude")]);
        Self {
            gitignores: pattern_files
                .filter_map(|path| read_gitignore(system, root, &path))
                .collect(),
            index: Some(Arc::new(GitIndex {
                root: root.to_owned(),
                tracked_paths: OnceLock::new(),
            })),
            is_directory_ignored: false,
        }
    }

    /// Adds the patterns of the `.gitignore` in `directory`.
    pub(super) fn add_gitignore(&mut self, system: &dyn System, directory: &Path) {
        self.gitignores.extend(read_gitignore(system, directory, &directory.join(".gitignore")));
    }

    /// Removes all ignore rules.
    pub(super) fn clear_patterns(&mut self) {
        self.gitignores.clear();
        self.is_directory_ignored = false;
    }

    pub(super) fn is_ignored(&self, path: &Path, is_directory: bool) -> bool {
        let mut matches =
            self.gitignores.iter().rev().map(|patterns| patterns.matched(path, is_directory));
        self.is_directory_ignored
            || matches.find(|result| !result.is_none()).is_some_and(|result| result.is_ignore())
    }

    /// Returns whether git tracks `path` or any file under it, or `None` if git cannot tell.
    pub(super) fn is_tracked(&self, system: &dyn System, path: &Path) -> Option<bool> {
        let index = self.index.as_ref()?;
        let tracked_paths = index.tracked_paths.get_or_init(|| {
            git::list_tracked_files(system, &index.root).ok().map(BTreeSet::from_iter)
        });
        let relative_path = path.strip_prefix(&index.root).ok()?;
        let next_path = tracked_paths.as_ref()?.range(relative_path.to_owned()..).next();
        Some(next_path.is_some_and(|tracked| tracked.starts_with(relative_path)))
    }
}

/// Returns whether a `.gitignore` between `root` and `path` matches `path`, which need not exist.
pub(super) fn is_matched_by_gitignore_files(system: &dyn System, path: &Path, root: &Path) -> bool {
    path.ancestors()
        .skip(1)
        .take_while(|directory| directory.starts_with(root))
        .filter_map(|directory| read_gitignore(system, directory, &directory.join(".gitignore")))
        .any(|patterns| patterns.matched_path_or_any_parents(path, false).is_ignore())
}

/// Reads the patterns in `path`, relative to `directory`. Returns `None` if there are none.
fn read_gitignore(system: &dyn System, directory: &Path, path: &Path) -> Option<Arc<Gitignore>> {
    let mut builder = GitignoreBuilder::new(directory);
    for line in system.read_source(path).ok()?.text().lines() {
        // Git also skips a malformed pattern.
        _ = builder.add_line(None, line);
    }
    builder.build().ok().filter(|patterns| !patterns.is_empty()).map(Arc::new)
}

//! Finds the root directory of a project.

use std::path::Path;

use crate::config::{BASELINE_FILE_NAME, CONFIG_FILE_NAME, WORDLIST_FILE_NAME};
use crate::system::System;

/// Returns the project root for `directory`, which is the same for the command, a build and an editor.
///
/// It is the declared root. In a source archive, which has none, it is the nearest ancestor with a
/// word list or baseline, or else `directory` itself.
pub(crate) fn find_project_root<'a>(system: &dyn System, directory: &'a Path) -> &'a Path {
    find_declared_root(system, directory)
        .or_else(|| find_ancestor_with(system, directory, [WORDLIST_FILE_NAME, BASELINE_FILE_NAME]))
        .unwrap_or(directory)
}

/// Returns the nearest ancestor of `path` that has a `termpin.toml` or is the root of a repository.
pub(super) fn find_declared_root<'a>(system: &dyn System, path: &'a Path) -> Option<&'a Path> {
    find_ancestor_with(system, path, [CONFIG_FILE_NAME, ".git"])
}

/// Returns the directory that a command without path arguments works on. A word list in an ancestor,
/// such as the home directory, is not enough evidence to check everything around it.
pub(crate) fn find_default_scope<'a>(system: &dyn System, current_directory: &'a Path) -> &'a Path {
    find_declared_root(system, current_directory).unwrap_or(current_directory)
}

fn find_ancestor_with<'a>(
    system: &dyn System,
    path: &'a Path,
    names: [&str; 2],
) -> Option<&'a Path> {
    path.ancestors()
        .find(|directory| names.iter().any(|name| system.path_exists(&directory.join(name))))
}

//! Opens the workspace that a command operates on.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use termpin_core::MAX_FILE_SIZE_BYTES;
use termpin_core::diagnostic::{Error, Result};
use termpin_core::system::{OsSystem, OverlaySystem, SourceCache, System};
use termpin_core::text::paths::{get_current_directory, join_path};
use termpin_core::workspace::Workspace;

pub(crate) const OS_SYSTEM: &dyn System = &OsSystem;

pub(crate) const ALL_EXCLUDED_NOTE: &str =
    "Nothing to do: the config excludes every file that was named.";

/// Opens the project and selects `paths`, or all of it if `paths` is empty.
pub(crate) fn open_paths(paths: &[PathBuf]) -> Result<Workspace> {
    require_pages(open_cached(OsSystem, paths)?)
}

/// Opens the workspace of the file at `raw_path`, with standard input as the file's content.
pub(crate) fn open_stdin(raw_path: &Path) -> Result<Workspace> {
    let mut content = Vec::new();
    // One byte over the limit is enough for `OverlaySystem` to reject the content.
    io::stdin()
        .take(MAX_FILE_SIZE_BYTES + 1)
        .read_to_end(&mut content)
        .map_err(|error| Error::new(format!("cannot read standard input: {error}")))?;
    let path = resolve_argument_path(raw_path);
    let system = OverlaySystem::with_base(Arc::new(OsSystem));
    system.set_file(&path, content);
    require_pages(open_cached(system, &[path])?)
}

/// Opens the current project, even if it has no pages.
pub(crate) fn open_allowing_empty() -> Result<Workspace> {
    open_cached(OsSystem, &[])
}

fn open_cached(system: impl System + 'static, paths: &[PathBuf]) -> Result<Workspace> {
    Workspace::open(Arc::new(SourceCache::new(system)), get_current_directory(), paths)
}

/// Resolves `raw_path` to an absolute path. The file need not exist.
pub(crate) fn resolve_argument_path(raw_path: &Path) -> PathBuf {
    OS_SYSTEM
        .resolve_path(raw_path)
        .unwrap_or_else(|_| join_path(get_current_directory(), &raw_path.to_string_lossy()))
}

/// Returns an error if `workspace` has no selected page, unless the config excludes all named
/// files or the workspace already has errors.
fn require_pages(workspace: Workspace) -> Result<Workspace> {
    if workspace.iter_active_sites().next().is_none()
        && !workspace.is_selection_excluded()
        && workspace.errors.is_empty()
    {
        return Err(Error::new(
            "found no Markdown or reST file; run this in the project, name the files, or check \
             whether .gitignore or `include` and `exclude` in termpin.toml exclude them",
        ));
    }
    Ok(workspace)
}

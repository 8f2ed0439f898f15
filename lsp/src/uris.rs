//! Converts between the client's URIs and the core's paths.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use termpin_core::system::{OsSystem, System};
use url::Url;

/// Returns the path of `uri`, or `None` if it is not a file URI. Only the directory is
/// canonicalized, because the file may not have been saved yet.
pub(crate) fn convert_uri_to_path(uri: &Uri) -> Option<PathBuf> {
    let path = Url::parse(uri.as_str()).ok()?.to_file_path().ok()?;
    if let Some(directory) = path.parent()
        && let Some(file_name) = path.file_name()
        && let Ok(canonical_directory) = OsSystem.canonicalize_path(directory)
    {
        return Some(canonical_directory.join(file_name));
    }
    Some(path)
}

pub(crate) fn convert_path_to_uri(path: &Path) -> Option<Uri> {
    let url = Url::from_file_path(path).ok()?;
    // `Url` leaves these characters unescaped, but RFC 3986 forbids them in a path.
    url.as_str()
        .replace('[', "%5B")
        .replace(']', "%5D")
        .replace('|', "%7C")
        .replace('^', "%5E")
        .parse()
        .ok()
}

//! Path normalization, comparison and formatting.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Returns the canonical working directory, which is cached on first use.
#[expect(clippy::disallowed_methods, reason = "every displayed path is relative to it")]
pub fn get_current_directory() -> &'static Path {
    static CURRENT_DIRECTORY: LazyLock<PathBuf> =
        LazyLock::new(|| dunce::canonicalize(".").unwrap_or_default());
    &CURRENT_DIRECTORY
}

/// Formats `path` relative to the working directory, with `/` separators on every platform.
pub fn display_path(path: &Path) -> String {
    let relative = format_relative_path(path, get_current_directory());
    if relative.is_empty() { ".".into() } else { relative }
}

/// Formats `path` relative to `directory`, with `/` separators on every platform.
pub fn format_relative_path(path: &Path, directory: &Path) -> String {
    let relative = pathdiff::diff_paths(path, directory).unwrap_or_else(|| path.to_owned());
    relative.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Percent-encodes `path` for use as the path or fragment of a URL.
pub fn encode_url_path(path: &str) -> String {
    const ENCODED_BYTES: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(path, ENCODED_BYTES).to_string()
}

/// Joins the user-supplied `raw_path` to `directory`, and resolves `.` and `..` lexically.
pub fn join_path(directory: &Path, raw_path: &str) -> PathBuf {
    let mut joined = PathBuf::with_capacity(directory.as_os_str().len() + 1 + raw_path.len());
    for component in directory.join(raw_path.replace('\\', "/")).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if joined.file_name().is_some() => _ = joined.pop(),
            other => joined.push(other),
        }
    }
    joined
}

/// Returns the lowercase extension of `path`, or an empty string if it has none.
pub(crate) fn get_lowercase_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Returns the parent directory of `file`, or `file` itself if it has no parent.
pub fn get_parent_directory(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

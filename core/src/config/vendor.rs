//! Locates the vendored copies of files that a config names by URL. Only `termpin sync` downloads
//! them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

use crate::system::System;
use crate::text::{SourceFile, paths};

/// The directory of the vendored files, relative to the project root.
pub(crate) const VENDOR_DIRECTORY: &str = ".termpin";

/// Parses `raw_url`. Returns `None` unless it is a valid HTTP or HTTPS URL.
pub(crate) fn parse_http_url(raw_url: &str) -> Option<Url> {
    Url::parse(raw_url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// Returns the path of the vendored copy of `url` in the project at `root`. It consists of the
/// URL's host, port, path and query.
pub(crate) fn get_vendored_path(root: &Path, url: &Url) -> PathBuf {
    let host = encode_path_component(url.host_str().unwrap_or_default());
    let port_suffix = url.port().map(|port| format!("_{port}")).unwrap_or_default();
    let mut path = root.join(VENDOR_DIRECTORY).join(host + &port_suffix);
    let mut segments: Vec<&str> =
        url.path().split('/').filter(|segment| !segment.is_empty()).collect();
    // The file name goes after the query, because its extension selects the parser.
    let file_name = segments.pop().unwrap_or("index");
    segments.extend(url.query());
    segments.push(file_name);
    path.extend(segments.into_iter().map(encode_path_component));
    path
}

/// Encodes `name` as one path component, in characters that every file system allows.
fn encode_path_component(name: &str) -> String {
    let encoded = paths::encode_url_path(name).replace('/', "%2F");
    // Git does not track `.git`, and many projects ignore other names with a leading dot.
    match encoded.strip_prefix('.') {
        Some(rest) => format!("_{rest}"),
        None => encoded,
    }
}

/// Returns the path of the vendored copy of `raw_url` in the project at `root`, or `None` if
/// `raw_url` is not an HTTP or HTTPS URL.
pub fn resolve_vendored_path(root: &Path, raw_url: &str) -> Option<PathBuf> {
    Some(get_vendored_path(root, &parse_http_url(raw_url)?))
}

/// Reads the vendored copy of `url`. If `is_optional`, a missing copy is returned as an empty file.
pub(super) fn read_vendored_file(
    system: &dyn System,
    root: &Path,
    url: &Url,
    is_optional: bool,
) -> Result<Arc<SourceFile>, String> {
    let path = get_vendored_path(root, url);
    if !is_optional && !system.is_file(&path) {
        return Err(format_not_vendored_message(url));
    }
    system.read_source_or_empty(&path).map_err(|error| error.to_string())
}

pub(super) fn format_not_vendored_message(url: &Url) -> String {
    format!("there is no copy of {url}; run `termpin sync`, and commit {VENDOR_DIRECTORY}/")
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;

    #[test_case("https://a.example/b/.list.txt", "a.example/b/_list.txt" ; "leading dot")]
    #[test_case(
        "http://a.example:81/../%2e%2e/c:d.md?e=../f", "a.example_81/e%3D..%2Ff/c%3Ad.md" ;
        "port, parent segments and query"
    )]
    fn keeps_path_inside_vendor_directory(url: &str, expected: &str) {
        let path = resolve_vendored_path(Path::new("root"), url).unwrap();
        assert_eq!(path, Path::new("root/.termpin").join(expected));
    }
}

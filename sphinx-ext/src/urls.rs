//! Resolves the URLs of links between the pages of a site.

/// Removes empty, `.` and `..` segments from `path`, as `posixpath.normpath` does.
pub(crate) fn normalize_url_path(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => _ = segments.pop(),
            ".." if is_absolute => {}
            _ => segments.push(segment),
        }
    }
    format!("{}{}", if is_absolute { "/" } else { "" }, segments.join("/"))
}

/// Makes `url`, a link on the page at `page_url`, relative to the site's root so that it is valid
/// on any page. LaTeX's URLs start with `%`, and each page's URL in `singlehtml` is a fragment.
pub(crate) fn resolve_from_root(url: &str, page_url: &str) -> String {
    let (address, _fragment) = url.split_once('#').unwrap_or((url, ""));
    if address.contains(':') || url.starts_with(['%', '/']) || page_url.contains('#') {
        url.to_owned()
    } else if !url.starts_with('#') {
        let directory = page_url.rsplit_once('/').map_or("", |(directory, _)| directory);
        normalize_url_path(&format!("/{directory}/{url}"))
    } else if page_url.starts_with('%') {
        format!("{page_url}{url}")
    } else {
        format!("/{page_url}{url}")
    }
}

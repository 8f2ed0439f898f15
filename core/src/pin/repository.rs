//! The preset `repository`: links into the project's own repository on GitHub or GitLab.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;

/// The branches that a project may develop on, besides its default one.
pub(crate) const DEVELOPMENT_BRANCHES: [&str; 7] =
    ["develop", "main", "master", "dev", "devel", "trunk", "HEAD"];

/// The rules' URLs for a repository's address, in any of git's forms. None if it is on another forge.
pub(crate) fn build_url_patterns(address: &str) -> Vec<String> {
    let rest = address.trim().split_once("://").map_or(address.trim(), |(_, rest)| rest);
    let Some((authority, path)) = rest.split_once(if address.contains("://") { '/' } else { ':' })
    else {
        return Vec::new();
    };
    let host =
        authority.rsplit('@').next().unwrap_or_default().split(':').next().unwrap_or_default();
    let host = host.trim_start_matches("www.").trim_start_matches("ssh.").to_ascii_lowercase();
    // A book may link to a folder of its repository.
    let path = ["/-/", "/tree/", "/blob/"]
        .iter()
        .fold(path, |path, view| path.split(view).next().unwrap_or(path));
    let path = path.trim_matches('/').trim_end_matches(".git");
    if !path.contains('/') || path.contains(['*', '{']) {
        return Vec::new();
    }
    let mut prefixes = Vec::new();
    if host.contains("github") {
        // `github.com-work` is a name for github.com in a user's SSH config.
        let host = if host.starts_with("github.com") { "github.com" } else { &host };
        prefixes.push(format!("{host}/{path}/*"));
        prefixes
            .extend((host == "github.com").then(|| format!("raw.githubusercontent.com/{path}")));
        prefixes.extend((host == "github.com").then(|| format!("codeload.github.com/{path}/*")));
    } else if host.contains("gitlab") {
        prefixes.extend(["-/*", "blob", "tree", "raw"].map(|view| format!("{host}/{path}/{view}")));
    }
    prefixes.into_iter().map(|prefix| format!("https://{prefix}/{{ref}}/")).collect()
}

/// The files of a release.
#[derive(Debug)]
pub(crate) struct GitTree(BTreeSet<String>);

impl GitTree {
    /// Reads what `git ls-tree -r -t -z --name-only` prints.
    pub(crate) fn new(names: &str) -> Self {
        Self(names.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Whether the path in what follows a URL's ref is there.
    pub(super) fn contains_url_path(&self, after_ref: &str) -> bool {
        let Some(path) = after_ref.strip_prefix('/') else { return true };
        let path = path.split(['?', '#']).next().unwrap_or_default().replace('\\', "");
        let path = percent_decode_str(path.trim_end_matches('/')).decode_utf8_lossy();
        // An archive's name is made up, and a template's path is still to come.
        let is_unknowable = path.contains(['{', '%', '|', '$'])
            || super::pattern::strip_archive_suffix(&path) != path;
        // In a CSV row, the next cell may follow.
        let first_cell = path.split([',', ';']).next().unwrap_or_default();
        path.is_empty() || is_unknowable || self.0.contains(&*path) || self.0.contains(first_cell)
    }
}

/// GitHub serves `/raw/` from another host, so a rule for all views of a repository holds there too.
pub(crate) fn derive_raw_url_pattern(url: &str) -> Option<String> {
    let repository = url.strip_prefix("https://github.com/")?.strip_suffix("/*/{ref}/")?;
    let is_one_repository = repository.matches('/').count() == 1;
    is_one_repository.then(|| format!("https://raw.githubusercontent.com/{repository}/{{ref}}/"))
}

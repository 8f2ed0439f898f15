//! Finds the source files whose doc comments belong to a site.

use std::path::{Path, PathBuf};

use super::input_file::{InputFile, classify_api_source};
use super::site::Site;
use super::site_files::{list_all_files, walk_site_directory};
use crate::config::PathGlobs;
use crate::diagnostic::Result;
use crate::system::System;
use crate::text::paths;

/// Returns the files that `api.sources` selects. A glob without a match is an error, so that a
/// mistyped one cannot disable the check.
pub(super) fn find_api_sources(system: &dyn System, site: &Site) -> Result<Vec<InputFile>> {
    let mut sources = Vec::new();
    let mut negated_globs = Vec::new();
    for (index, glob) in site.config().api.sources.iter().enumerate() {
        if let Some(negated) = glob.strip_prefix('!') {
            negated_globs.push(negated.to_owned());
            continue;
        }
        let key = format!("api.sources[{index}]");
        let matches = expand_glob(system, site.layered_config.get_base_directory(&key), glob);
        if matches.is_empty() {
            let message = format!(
                "`{key}`: \"{glob}\" matches no C, C++, Python or Rust file; correct it or remove it"
            );
            return Err(site.build_config_error(&key, message));
        }
        sources.extend(matches);
    }
    let excluded = PathGlobs::new(&site.layered_config, "api.sources", &negated_globs)?;
    sources.retain(|source| !site.is_excluded(&source.path) && !excluded.is_match(&source.path));
    sources.sort_by(|left, right| left.path.cmp(&right.path));
    sources.dedup();
    Ok(sources)
}

/// Lists every source file under the project root of `site`, whatever `api.sources` says.
pub fn list_all_api_sources(system: &dyn System, site: &Site) -> Vec<InputFile> {
    let files = walk_site_directory(system, site, &site.root, false).files;
    files.iter().filter_map(|path| classify_api_source(path)).collect()
}

fn expand_glob(system: &dyn System, base_directory: &Path, glob: &str) -> Vec<InputFile> {
    let (prefix, pattern) = split_literal_prefix(base_directory, glob);
    let matcher = PathGlobs::from_pattern(&prefix, &pattern);
    let mut files =
        if system.is_file(&prefix) { vec![prefix] } else { list_all_files(system, &prefix) };
    files.retain(|path| pattern.is_empty() || matcher.is_match(path));
    files.iter().filter_map(|path| classify_api_source(path)).collect()
}

/// Splits `glob` into the path before its first wildcard, which may be outside `base_directory`, and
/// the remaining pattern.
fn split_literal_prefix(base_directory: &Path, glob: &str) -> (PathBuf, String) {
    let glob = glob.replace('\\', "/");
    let Some(wildcard_offset) = glob.find(['*', '?', '[', '{']) else {
        return (paths::join_path(base_directory, &glob), String::new());
    };
    match glob[..wildcard_offset].rfind('/') {
        Some(end) => (paths::join_path(base_directory, &glob[..end]), glob[end..].to_owned()),
        None => (base_directory.to_owned(), glob),
    }
}

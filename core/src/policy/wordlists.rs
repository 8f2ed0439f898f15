//! Finds the word lists of a site.

use std::path::PathBuf;

use crate::config::WORDLIST_FILE_NAME;
use crate::diagnostic::Result;
use crate::system::System;
use crate::text::paths;
use crate::workspace::Site;

/// Returns the paths of the word lists that `site` may modify, whether or not they exist: the one
/// in the generator's config directory, then the one in the project root.
pub(super) fn list_local_wordlists(site: &Site) -> Vec<PathBuf> {
    let mut wordlist_paths = Vec::new();
    if let Some(generator) = &site.generator {
        wordlist_paths.push(generator.config_directory().join(WORDLIST_FILE_NAME));
    }
    wordlist_paths.push(site.root.join(WORDLIST_FILE_NAME));
    wordlist_paths.dedup();
    wordlist_paths
}

/// Returns the word list that new words are added to: the one in the generator's config directory
/// if it exists, or else the one in the project root. Any other list is assumed to be shared.
pub fn find_writable_wordlist(system: &dyn System, site: &Site) -> PathBuf {
    let existing = list_local_wordlists(site).into_iter().find(|path| system.path_exists(path));
    existing.unwrap_or_else(|| site.root.join(WORDLIST_FILE_NAME))
}

/// Returns the paths of the existing local word lists, then those in `spelling.wordlists`.
pub fn resolve_wordlist_paths(system: &dyn System, site: &Site) -> Result<Vec<PathBuf>> {
    let local_paths = list_local_wordlists(site);
    let mut wordlist_paths: Vec<PathBuf> =
        local_paths.iter().filter(|path| system.path_exists(path)).cloned().collect();
    for (index, raw_path) in site.config().spelling.wordlists.iter().enumerate() {
        let key = format!("spelling.wordlists[{index}]");
        let base_directory = site.layered_config.get_base_directory(&key);
        if !local_paths.contains(&paths::join_path(base_directory, raw_path)) {
            wordlist_paths.push(site.layered_config.resolve_config_path(system, &key, raw_path)?);
        }
    }
    Ok(wordlist_paths)
}

//! Plans the update of the vendored files: those that a project's configs name by URL.

mod fetcher;
mod response;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use fetcher::DownloadFn;
use fetcher::Fetcher;
pub use response::HttpResponse;
use url::Url;

use crate::config::{
    CONFIG_FILE_NAME, ConfigLayer, PathGlobs, VENDOR_DIRECTORY, WORDLIST_FILE_NAME,
};
use crate::diagnostic::Result;
use crate::policy::PolicyLoader;
use crate::system::{FileRewrite, System};
use crate::text::paths;
use crate::workspace::{DirectoryWalker, Workspace, find_default_scope, find_project_root};

/// The changes that a sync makes. A plan exists only if every download succeeded and the project
/// loads with the downloaded files.
pub struct SyncPlan {
    /// The number of URLs that the configs name.
    pub url_count: usize,
    /// An update for each vendored file that is missing or stale.
    pub updates: Vec<VendoredUpdate>,
    /// Messages about rejected settings and unused vendored files.
    pub notes: Vec<String>,
}

/// The new content of one vendored file.
pub struct VendoredUpdate {
    /// The URL that the content was downloaded from.
    pub url: String,
    /// The current and the downloaded content.
    pub rewrite: FileRewrite,
}

/// Downloads every URL that the project containing `current_directory` names. Writes no file.
pub fn build_sync_plan(
    system: &Arc<dyn System>,
    current_directory: &Path,
    download: DownloadFn<'_>,
) -> Result<SyncPlan> {
    let root = find_default_scope(&**system, current_directory);
    let mut fetcher = Fetcher::new(system.clone(), download);
    let root_config = fetcher.fetch_site_config(&**system, root, None)?;
    let exclude_globs = PathGlobs::new(&root_config, "exclude", &root_config.config.exclude)?;
    // Several sites can inherit the same rejected setting.
    let mut rejected_settings = BTreeSet::from_iter(root_config.rejected_settings);
    for path in list_files(&**system, root, &exclude_globs) {
        let book_toml = if path.ends_with("book.toml") {
            Some(ConfigLayer::parse(system.read_source(&path)?)?)
        } else if path.ends_with(CONFIG_FILE_NAME) {
            None
        } else {
            continue;
        };
        let directory = paths::get_parent_directory(&path);
        let site_root = find_project_root(&**system, directory);
        let site_config = fetcher.fetch_site_config(&**system, site_root, book_toml.as_ref())?;
        rejected_settings.extend(site_config.rejected_settings);
    }
    let mut notes = Vec::from_iter(rejected_settings);
    let updated_system: Arc<dyn System> = fetcher.overlay;
    validate_project(&updated_system, root)?;

    let updates = collect_updates(&**system, &*updated_system, &fetcher.urls_by_path)?;
    let vendor_directory = root.join(VENDOR_DIRECTORY);
    if system.path_exists(&vendor_directory) {
        for path in list_files(&**system, &vendor_directory, &PathGlobs::default()) {
            if !fetcher.urls_by_path.contains_key(&path) {
                let path = paths::display_path(&path);
                notes.push(format!("no config names {path} any more, so it can be deleted"));
            }
        }
    }
    Ok(SyncPlan { url_count: fetcher.urls_by_path.len(), updates, notes })
}

fn list_files(system: &dyn System, directory: &Path, exclude_globs: &PathGlobs) -> Vec<PathBuf> {
    let walker = DirectoryWalker { system, exclude_globs, collects_ignored_files: false };
    walker.walk_directory(directory, false).files
}

/// Returns the first error from loading the config, policy and shared glossaries of each site.
fn validate_project(system: &Arc<dyn System>, root: &Path) -> Result<()> {
    let workspace = Workspace::open(system.clone(), root, &[])?;
    if let Some(error) = workspace.errors.first() {
        return Err(error.clone());
    }
    let loader = PolicyLoader::new(system.clone());
    for site in &workspace.sites {
        loader.load_policy(site)?.load_shared_terms()?;
    }
    Ok(())
}

/// Returns an update for each path in `urls_by_path` whose content differs in `updated_system`.
fn collect_updates(
    system: &dyn System,
    updated_system: &dyn System,
    urls_by_path: &BTreeMap<PathBuf, Url>,
) -> Result<Vec<VendoredUpdate>> {
    let mut updates = Vec::new();
    for (path, url) in urls_by_path {
        let original = system.read_source_or_empty(path)?;
        let downloaded = updated_system.read_source(path)?;
        // Compare by line, because git may have converted the line endings of the vendored file.
        let is_stale = !original.text().lines().eq(downloaded.text().lines());
        // An empty file is vendored too, except for the optional word list.
        let is_missing = !system.path_exists(path) && !url.path().ends_with(WORDLIST_FILE_NAME);
        if is_stale || is_missing {
            let rewrite = FileRewrite { original, new_text: downloaded.text().to_owned() };
            updates.push(VendoredUpdate { url: url.to_string(), rewrite });
        }
    }
    Ok(updates)
}

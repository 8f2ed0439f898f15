//! Downloads the URLs that a config names into an in-memory overlay.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

use super::response::HttpResponse;
use crate::config::{Config, ConfigLayer, LayeredConfig, parse_http_url, vendor};
use crate::diagnostic::{Error, Result};
use crate::system::{OverlaySystem, System};
use crate::text::{SourceFile, paths};

/// Downloads a URL, following redirects. The error describes why there is no response.
pub type DownloadFn<'a> = &'a dyn Fn(&str) -> Result<HttpResponse, String>;

/// Downloads each vendored file at most once.
pub(super) struct Fetcher<'a> {
    download: DownloadFn<'a>,
    /// The project's files, overlaid with the downloads at their vendored paths.
    pub overlay: Arc<OverlaySystem>,
    /// The URL of each download, by vendored path.
    pub urls_by_path: BTreeMap<PathBuf, Url>,
}

impl<'a> Fetcher<'a> {
    pub(super) fn new(system: Arc<dyn System>, download: DownloadFn<'a>) -> Self {
        let overlay = Arc::new(OverlaySystem::with_base(system));
        Self { download, overlay, urls_by_path: BTreeMap::new() }
    }

    /// Loads the config of the site at `root`, and fetches every URL that it names or inherits.
    pub(super) fn fetch_site_config(
        &mut self,
        system: &dyn System,
        root: &Path,
        book_toml: Option<&ConfigLayer>,
    ) -> Result<LayeredConfig> {
        let layered =
            LayeredConfig::load_with_fetch(system, root, book_toml, &mut |url, is_optional| {
                self.fetch_url(root, url, is_optional)
            })?;
        for url in iter_file_urls(&layered.config) {
            self.fetch_url(root, &url, false).map_err(Error::new)?;
        }
        Ok(layered)
    }

    /// Returns the content of `url`, and stores it in the overlay for the project at `root`.
    fn fetch_url(
        &mut self,
        root: &Path,
        url: &Url,
        is_optional: bool,
    ) -> Result<Arc<SourceFile>, String> {
        let vendored_path = vendor::get_vendored_path(root, url);
        if !self.urls_by_path.contains_key(&vendored_path) {
            let content = self.download_file(url, &vendored_path, is_optional)?;
            self.overlay.set_file(&vendored_path, content);
            self.urls_by_path.insert(vendored_path.clone(), url.clone());
        }
        let system: &dyn System = &*self.overlay;
        system.read_source(&vendored_path).map_err(|error| error.to_string())
    }

    /// Returns the validated body of `url`. If `is_optional`, a missing file has an empty body,
    /// unless that would erase the existing content of `vendored_path`.
    fn download_file(
        &self,
        url: &Url,
        vendored_path: &Path,
        is_optional: bool,
    ) -> Result<Vec<u8>, String> {
        let response =
            (self.download)(url.as_str()).map_err(|reason| format_fetch_error(url, &reason))?;
        let Err(reason) = response.validate(url) else { return Ok(response.body) };
        let message = format_fetch_error(url, &reason);
        if !is_optional {
            return Err(message);
        }
        let old_content = self.overlay.read_bytes(vendored_path).unwrap_or_default();
        if !old_content.trim_ascii().is_empty() {
            let path = paths::display_path(vendored_path);
            return Err(format!("{message}; if the file was removed on purpose, delete {path}"));
        }
        if response.may_indicate_missing_file() { Ok(Vec::new()) } else { Err(message) }
    }
}

/// Returns the URLs among the word lists, glossaries and `pin.projects` of `config`.
fn iter_file_urls(config: &Config) -> impl Iterator<Item = Url> {
    let shared_glossaries = config.terms.shared.iter().map(|shared| &shared.from);
    let raw_paths = config.spelling.wordlists.iter().chain(shared_glossaries);
    raw_paths
        .chain(&config.pin.projects)
        .chain(config.terms.sources.iter().flatten())
        .filter_map(|raw_path| parse_http_url(raw_path))
}

fn format_fetch_error(url: &Url, reason: &str) -> String {
    format!("cannot fetch {url}: {reason}; no copy was changed")
}

//! Hashes that tell an incremental build when unchanged pages are out of date.

use std::hash::{DefaultHasher, Hash, Hasher};

use termpin_core::build::SiteBuild;

/// Hashes `value` with Termpin's version and the options that select the text to process.
pub(crate) fn compute_fingerprint(site_build: &SiteBuild, value: &impl Hash) -> u64 {
    let config = site_build.site().config();
    let selection = format!("{:?} {:?} {:?}", config.include, config.exclude, config.markup);
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), selection, value).hash(&mut hasher);
    hasher.finish()
}

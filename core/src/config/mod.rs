//! The options, and how they are loaded, merged, inherited and vendored.

mod error;
mod extends;
mod file_names;
mod globs;
mod layer;
mod loader;
mod merge;
pub(crate) mod options;
mod rule_levels;
#[cfg(test)]
mod tests;
pub(crate) mod vendor;

pub(crate) use file_names::BASELINE_FILE_NAME;
pub use file_names::{CONFIG_FILE_NAME, WORDLIST_FILE_NAME};
pub(crate) use globs::PathGlobs;
pub(crate) use layer::ConfigLayer;
pub(crate) use loader::LayeredConfig;
pub use options::{
    ApiConfig, Config, FailOn, Frequency, Level, PinConfig, PinRule, Preset, SharedTerms,
    SpellingConfig, TermsConfig,
};
pub use vendor::resolve_vendored_path;
pub(crate) use vendor::{VENDOR_DIRECTORY, parse_http_url};

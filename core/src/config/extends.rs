//! Follows the `extends` chain, and selects the options that a site inherits from each config.
//!
//! A fetched config is untrusted: it cannot name a local file or weaken a check.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use url::Url;

use super::file_names::WORDLIST_FILE_NAME;
use super::layer::ConfigLayer;
use super::options::{FailOn, Frequency, Level, PartialConfig, SharedTerms};
use super::rule_levels::RuleKey;
use super::vendor::parse_http_url;
use crate::diagnostic::{Error, Result};
use crate::system::System;
use crate::text::{SourceFile, paths};

/// The maximum number of configs that a site inherits from.
const MAX_CHAIN_LENGTH: usize = 8;

/// Returns the file at a URL, given `(url, is_optional)`. A missing optional file is empty.
pub(super) type FetchFn<'a> = &'a mut dyn FnMut(&Url, bool) -> Result<Arc<SourceFile>, String>;

/// The part of an extended config that a site inherits. All of its paths are resolved.
pub(super) struct InheritedLayer {
    pub layer: ConfigLayer,
    pub options: PartialConfig,
    /// The config's `terms.sources`, which are shared glossaries from the site's point of view.
    pub shared_sources: Option<Vec<SharedTerms>>,
    /// A message for each setting that was ignored because the config is fetched.
    pub rejected_settings: Vec<String>,
}

/// The location of a config, or of a file that a config names.
#[derive(Clone, PartialEq)]
enum FileLocation {
    Local(PathBuf),
    Remote(Url),
}

impl FileLocation {
    /// Resolves the path or URL `raw_path` relative to this file. A remote file can only name
    /// other remote files.
    fn join(&self, raw_path: &str) -> Result<Self, String> {
        if let Some(url) = parse_http_url(raw_path) {
            return Ok(Self::Remote(url));
        }
        match self {
            Self::Local(path) => {
                Ok(Self::Local(paths::join_path(paths::get_parent_directory(path), raw_path)))
            }
            Self::Remote(base_url) => {
                let url = base_url.join(raw_path).ok().and_then(|url| parse_http_url(url.as_str()));
                url.map(Self::Remote).ok_or_else(|| {
                    format!("a fetched config can name only http and https URLs, not {raw_path}")
                })
            }
        }
    }
}

impl fmt::Display for FileLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(path) => path.display().fmt(f),
            Self::Remote(url) => url.fmt(f),
        }
    }
}

/// Loads the chain that starts at `raw_path`, the `extends` value of `site_layer`, nearest first.
pub(super) fn load_inherited_layers(
    system: &dyn System,
    site_layer: &ConfigLayer,
    raw_path: &str,
    fetch: FetchFn<'_>,
) -> Result<Vec<InheritedLayer>> {
    let mut inherited_layers: Vec<InheritedLayer> = Vec::new();
    let mut chain = vec![FileLocation::Local(site_layer.path().to_owned())];
    let mut next_path = Some(raw_path.to_owned());
    while let Some(raw_path) = next_path {
        let extending_layer =
            inherited_layers.last().map_or(site_layer, |inherited| &inherited.layer);
        let build_error = |message| extending_layer.build_error("extends", message);
        let location = resolve_next_location(&chain, &raw_path).map_err(build_error)?;
        let source = match &location {
            FileLocation::Remote(url) => fetch(url, false).map_err(build_error)?,
            FileLocation::Local(path) if system.is_file(path) => system.read_source(path)?,
            FileLocation::Local(path) => {
                return Err(build_error(format!("{} does not exist", paths::display_path(path))));
            }
        };
        let layer = ConfigLayer::parse(source)?;
        let mut options = layer.deserialize_options()?;
        next_path = options.extends.take();
        inherited_layers.push(build_inherited_layer(system, layer, options, &location, fetch)?);
        chain.push(location);
    }
    Ok(inherited_layers)
}

/// Resolves `raw_path` relative to the last config of `chain`, which starts with the site's own.
fn resolve_next_location(chain: &[FileLocation], raw_path: &str) -> Result<FileLocation, String> {
    let location = chain[chain.len() - 1].join(raw_path)?;
    if chain.contains(&location) {
        return Err(format!("`extends` forms a loop: {raw_path} is already in the chain"));
    }
    if chain.len() > MAX_CHAIN_LENGTH {
        return Err(format!(
            "the `extends` chain exceeds the limit of {MAX_CHAIN_LENGTH} configs at {raw_path}"
        ));
    }
    Ok(location)
}

fn build_inherited_layer(
    system: &dyn System,
    layer: ConfigLayer,
    mut options: PartialConfig,
    location: &FileLocation,
    fetch: FetchFn<'_>,
) -> Result<InheritedLayer> {
    remove_page_options(&mut options);
    let rejected_settings = match location {
        FileLocation::Local(_) => Vec::new(),
        FileLocation::Remote(url) => remove_weakening_options(&mut options, url),
    };
    resolve_paths(&mut options, &layer, location)?;

    let wordlist = location.join(WORDLIST_FILE_NAME).map_err(Error::new)?;
    let has_wordlist = match &wordlist {
        FileLocation::Local(path) => system.is_file(path),
        FileLocation::Remote(url) => !fetch(url, true).map_err(Error::new)?.text().is_empty(),
    };
    if has_wordlist {
        options.spelling.wordlists.get_or_insert_default().push(wordlist.to_string());
    }
    let shared_sources =
        options.terms.sources.take().map(|sources| {
            sources.into_iter().map(|from| SharedTerms { from, url: None }).collect()
        });
    Ok(InheritedLayer { layer, options, shared_sources, rejected_settings })
}

/// Unsets the options that apply only to the pages of the config's own site.
fn remove_page_options(options: &mut PartialConfig) {
    options.include = None;
    options.exclude = None;
    options.api = Default::default();
    options.spelling.include = None;
    options.spelling.exclude = None;
    options.terms.publish = None;
}

/// Unsets the values that disable a feature or prevent it from failing a build. Returns a message
/// for each, which names `url`, the config's location.
fn remove_weakening_options(options: &mut PartialConfig, url: &Url) -> Vec<String> {
    let PartialConfig { rules, spelling, terms, .. } = options;
    let removals = [
        (r#"spelling.level = "off""#, remove_value(&mut spelling.level, Level::Off)),
        (r#"spelling.level = "warning""#, remove_value(&mut spelling.level, Level::Warning)),
        (r#"spelling.fail-on = "typos""#, remove_value(&mut spelling.fail_on, FailOn::Typos)),
        // No test of a pattern can prove that it hides only a little text.
        ("spelling.ignore-patterns", spelling.ignore_patterns.take().is_some()),
        (r#"terms.links = "never""#, remove_value(&mut terms.links, Frequency::Never)),
        (r#"terms.tooltips = "never""#, remove_value(&mut terms.tooltips, Frequency::Never)),
    ];
    let lowered_rules =
        rules.extract_if(.., |_, level| *level != Level::Error).map(|(RuleKey(rule), level)| {
            let level = if level == Level::Off { "off" } else { "warning" };
            format!("rules.{} = \"{level}\"", rule.as_str())
        });
    removals
        .into_iter()
        .filter(|(_, is_removed)| *is_removed)
        .map(|(setting, _)| setting.to_owned())
        .chain(lowered_rules)
        .map(|setting| {
            format!("ignored `{setting}` in {url}, because only a local config can set it")
        })
        .collect()
}

/// Unsets `option` if it equals `value`, and returns whether it did.
fn remove_value<Value: PartialEq>(option: &mut Option<Value>, value: Value) -> bool {
    option.take_if(|current| *current == value).is_some()
}

/// Resolves each path in `options` relative to `location`, which `layer` was read from.
fn resolve_paths(
    options: &mut PartialConfig,
    layer: &ConfigLayer,
    location: &FileLocation,
) -> Result<()> {
    let PartialConfig { spelling, terms, pin, .. } = options;
    let dictionary = spelling.language.as_mut().filter(|language| language.ends_with(".dic"));
    if let Some(raw_path) = &dictionary
        && matches!(location, FileLocation::Remote(_))
    {
        let message = format!("a fetched config cannot name a Hunspell dictionary: {raw_path}");
        return Err(layer.build_error("spelling.language", message));
    }
    let mut paths_by_key = Vec::new();
    paths_by_key.extend(dictionary.map(|path| ("spelling.language".to_owned(), path)));
    paths_by_key.extend(pin.projects.as_mut().map(|path| ("pin.projects".to_owned(), path)));
    for (index, path) in spelling.wordlists.iter_mut().flatten().enumerate() {
        paths_by_key.push((format!("spelling.wordlists[{index}]"), path));
    }
    for (index, shared) in terms.shared.iter_mut().flatten().enumerate() {
        paths_by_key.push((format!("terms.shared[{index}].from"), &mut shared.from));
    }
    for (index, path) in terms.sources.iter_mut().flatten().enumerate() {
        paths_by_key.push((format!("terms.sources[{index}]"), path));
    }
    for (key, path) in paths_by_key {
        *path =
            location.join(path).map_err(|message| layer.build_error(&key, message))?.to_string();
    }
    Ok(())
}

//! Loads the complete config of a site, and maps its keys back to files and lines.

use std::fmt;
use std::path::{Path, PathBuf};

use super::extends::{FetchFn, InheritedLayer, load_inherited_layers};
use super::file_names::CONFIG_FILE_NAME;
use super::layer::{ConfigLayer, split_key};
use super::merge::{KeyOrigin, KeyOrigins, Merge, MergeContext};
use super::options::Config;
use super::vendor;
use crate::diagnostic::{Error, Result};
use crate::system::System;
use crate::text::{Location, paths};

/// The merged config of a site, with the origin of each value.
#[derive(Debug, Default)]
pub(crate) struct LayeredConfig {
    pub config: Config,
    /// A message for each setting of a fetched config that was ignored.
    pub rejected_settings: Vec<String>,
    /// The files, in order of decreasing precedence.
    layers: Vec<ConfigLayer>,
    origins: KeyOrigins,
    root: PathBuf,
}

impl LayeredConfig {
    /// Loads, in order of decreasing precedence, the `[preprocessor.termpin]` table of `book_toml`,
    /// the termpin.toml in `root`, and the `extends` chain. URLs are read from the vendored files.
    pub(crate) fn load(
        system: &dyn System,
        root: &Path,
        book_toml: Option<&ConfigLayer>,
    ) -> Result<Self> {
        Self::load_with_fetch(system, root, book_toml, &mut |url, is_optional| {
            vendor::read_vendored_file(system, root, url, is_optional)
        })
    }

    /// Loads the same files as [`Self::load`], but reads URLs with `fetch`.
    pub(crate) fn load_with_fetch(
        system: &dyn System,
        root: &Path,
        book_toml: Option<&ConfigLayer>,
        fetch: FetchFn<'_>,
    ) -> Result<Self> {
        let mut layered = Self { root: root.to_owned(), ..Self::default() };
        if let Some(layer) = book_toml.and_then(ConfigLayer::extract_preprocessor_table) {
            layered.merge_site_layer(layer)?;
        }
        let config_path = root.join(CONFIG_FILE_NAME);
        if system.path_exists(&config_path) {
            layered.merge_site_layer(ConfigLayer::parse(system.read_source(&config_path)?)?)?;
        }
        if let Some(raw_path) = &layered.config.extends
            && let Some(origin) = layered.origins.get("extends")
        {
            let site_layer = &layered.layers[origin.layer_index];
            for inherited in load_inherited_layers(system, site_layer, raw_path, fetch)? {
                layered.merge_inherited_layer(inherited);
            }
        }
        Ok(layered)
    }

    fn merge_site_layer(&mut self, layer: ConfigLayer) -> Result<()> {
        let mut context = MergeContext::new(&mut self.origins, self.layers.len(), false);
        self.config.merge(layer.deserialize_options()?, &mut context);
        self.layers.push(layer);
        Ok(())
    }

    fn merge_inherited_layer(&mut self, inherited: InheritedLayer) {
        let mut context = MergeContext::new(&mut self.origins, self.layers.len(), true);
        self.config.merge(inherited.options, &mut context);
        self.config.terms.shared.merge(
            inherited.shared_sources,
            &mut context.enter_renamed_key("terms.sources", "terms.shared"),
        );
        self.rejected_settings.extend(inherited.rejected_settings);
        self.layers.push(inherited.layer);
    }

    /// Returns the origin of the longest prefix of `key` that has one, and the rest of `key`.
    fn find_origin<'a>(&self, key: &'a str) -> Option<(&KeyOrigin, &'a str)> {
        let mut prefix = key;
        loop {
            if let Some(origin) = self.origins.get(prefix) {
                return Some((origin, &key[prefix.len()..]));
            }
            prefix = &prefix[..prefix.rfind(['.', '['])?];
        }
    }

    /// Returns an error at the file and line that set `key`, a key of the merged config such as
    /// `pin.rules[0].url`. If no file sets it, the error is in the file of highest precedence.
    pub(crate) fn build_error(&self, key: &str, message: impl fmt::Display) -> Error {
        if let Some((origin, key_suffix)) = self.find_origin(key) {
            let key_path = origin.key_path.iter().map(String::as_str).chain(split_key(key_suffix));
            return self.layers[origin.layer_index].build_error_at_path(key_path, message);
        }
        match self.layers.first() {
            Some(layer) => layer.build_error(key, message),
            None => Error::new(message),
        }
    }

    /// Returns the location of the value of `key`, or `None` if no file sets it.
    pub(crate) fn locate_key(&self, key: &str) -> Option<Location> {
        let origin = self.origins.get(key)?;
        let key_path = origin.key_path.iter().map(String::as_str);
        Some(self.layers[origin.layer_index].locate_value(key_path))
    }

    /// Returns the directory that the paths under `key` are relative to. It is empty if `key` is
    /// unset or inherited, since inherited paths are already resolved.
    pub(crate) fn get_base_directory(&self, key: &str) -> &Path {
        match self.find_origin(key) {
            Some((origin, _)) if !origin.is_inherited => {
                paths::get_parent_directory(self.layers[origin.layer_index].path())
            }
            _ => Path::new(""),
        }
    }

    /// Resolves `raw_path`, the value of `key`, to an existing path. A URL resolves to its
    /// vendored copy.
    pub(crate) fn resolve_config_path(
        &self,
        system: &dyn System,
        key: &str,
        raw_path: &str,
    ) -> Result<PathBuf> {
        let url = vendor::parse_http_url(raw_path);
        let path = match &url {
            Some(url) => vendor::get_vendored_path(&self.root, url),
            None => paths::join_path(self.get_base_directory(key), raw_path),
        };
        if system.path_exists(&path) {
            return Ok(path);
        }
        let message = match &url {
            Some(url) => vendor::format_not_vendored_message(url),
            None => format!(
                "{} does not exist; correct the path or remove it",
                paths::display_path(&path)
            ),
        };
        Err(self.build_error(key, message))
    }
}

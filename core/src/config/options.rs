//! The config options. Their doc comments become the descriptions in the JSON schema.
//!
//! The type of an option determines how it is merged. `extends` lists the options that are paths,
//! that are not inherited, or that a fetched config cannot set.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::merge::{Merge, MergeContext, declare_table, impl_table_merge};
use super::rule_levels::generate_rules_schema;
use crate::diagnostic::Rule;
use crate::markup::MarkupConfig;

declare_table! {
    /// This file, termpin.toml, configures Termpin. Paths are relative to its directory.
    pub struct Config / PartialConfig {
        /// Inherits from the config at this path or URL. Values in this file take precedence, and lists are combined.
        pub extends: Option<String>,
        /// Only pages that match these globs are processed. By default, all pages are.
        pub include: Vec<String>,
        /// Pages that match these globs are not checked, marked or pinned.
        pub exclude: Vec<String>,
        /// Sets the severity of any rule. An entry takes precedence over `spelling.level`.
        #[schemars(schema_with = "generate_rules_schema")]
        pub rules: BTreeMap<Rule, Level>,
        /// Configures glossary links and tooltips.
        pub terms: TermsConfig,
        /// Configures the spell check.
        pub spelling: SpellingConfig,
        /// Configures the spell check of doc comments in source files.
        pub api: ApiConfig,
        /// Configures how links are pinned to a release.
        pub pin: PinConfig,
        /// Declares the project's custom directives and roles.
        pub markup: MarkupConfig,
    }
}

declare_table! {
    /// Configures the spell check of doc comments in source files.
    #[schemars(rename = "Api")]
    pub struct ApiConfig / PartialApiConfig {
        /// Doc comments are checked in the C, C++, Python and Rust files that match these globs.
        pub sources: Vec<String>,
    }
}

declare_table! {
    /// Configures glossary links and tooltips.
    #[schemars(rename = "Terms")]
    pub struct TermsConfig / PartialTermsConfig {
        /// Terms are read from these files or directories. By default, they are read from glossary directives and from files named glossary or acronyms.
        pub sources: Option<Vec<String>>,
        /// Imports the glossaries of other sites.
        pub shared: Vec<SharedTerms>,
        /// If true, Sphinx writes termpin.json, which other sites can import with `terms.shared`.
        pub publish: bool,
        /// Sets how often a term is marked. The default is once per page.
        pub links: Option<Frequency>,
        /// Sets how often an acronym gets a tooltip. The default is once per section.
        pub tooltips: Option<Frequency>,
        /// These glossary names are never marked automatically.
        pub ignore: Vec<String>,
        /// These terms keep all their marks even if most pages use them.
        pub unlimited: Vec<String>,
        /// Maps the name of a term to its additional names.
        pub aliases: BTreeMap<String, Vec<String>>,
    }
}

/// Imports the glossary of another site.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[serde(expecting = "a table")]
pub struct SharedTerms {
    /// The glossary is read from this path or URL, which names a termpin.json or any glossary file.
    pub from: String,
    /// Terms link to this URL: the site's root for a termpin.json, or the published page for any other file.
    pub url: Option<String>,
}

/// Sets how often a term or acronym is marked.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Frequency {
    /// Marks the first occurrence on each page.
    Page,
    /// Marks the first occurrence in each section.
    Section,
    /// Marks every occurrence.
    Always,
    /// Marks only the occurrences that the author references explicitly.
    Never,
}

declare_table! {
    /// Configures the spell check.
    #[schemars(rename = "Spelling")]
    pub struct SpellingConfig / PartialSpellingConfig {
        /// Sets the severity of spelling diagnostics. The default is error.
        pub level: Level,
        /// Selects which unknown words are reported.
        pub fail_on: FailOn,
        /// Only pages that match these globs are spell-checked. By default, all processed pages are.
        pub include: Vec<String>,
        /// Files that match these globs are not spell-checked. They are still marked and pinned.
        pub exclude: Vec<String>,
        /// Words in the lists at these paths or URLs are accepted. A .wordlist.txt in the site's directory or the project root is always read.
        pub wordlists: Vec<String>,
        /// These words are accepted only with exactly this capitalization.
        pub exact_case: Vec<String>,
        /// Source text that matches one of these regular expressions is not spell-checked.
        pub ignore_patterns: Vec<String>,
        /// Maps each discouraged word or phrase to its preferred replacement.
        pub prefer: BTreeMap<String, String>,
        /// Selects the dictionary: en (American and British), en-US, en-GB, or the path of a Hunspell .dic file.
        pub language: Option<String>,
    }
}

/// Selects which unknown words are reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    /// Reports every unknown word.
    #[default]
    Unknown,
    /// Reports only likely typos. This suits a project that has no word list.
    Typos,
}

/// Sets the severity of diagnostics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// A diagnostic fails the check and the build.
    #[default]
    Error,
    /// A diagnostic is reported as a warning.
    Warning,
    /// Nothing is reported.
    Off,
}

declare_table! {
    /// Configures how links are pinned to a release.
    #[schemars(rename = "Pin")]
    pub struct PinConfig / PartialPinConfig {
        /// Links are pinned to this release. By default, the release is detected from git or Read the Docs.
        pub release: Option<String>,
        /// A tag, branch or Read the Docs version that matches one of these templates is a release. The default is v{version}.
        pub releases: Option<Vec<String>>,
        /// Enables built-in rules. The value is one preset or a list of presets.
        #[schemars(schema_with = "generate_presets_schema")]
        #[serde(deserialize_with = "deserialize_presets")]
        pub preset: Vec<Preset>,
        /// The `rocm` preset reads its projects from this path or URL, a projects.yaml in the format of rocm-docs-core.
        pub projects: Option<String>,
        /// If true, links to `latest` are also pinned.
        pub latest: bool,
        /// These URLs, and all URLs below them, are never pinned. A * matches one path segment.
        pub keep: Vec<String>,
        /// Each rule locates the ref in a set of URLs and defines its replacement.
        pub rules: Vec<PinRule>,
    }
}

/// A preset is a built-in set of pinning rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Pins links to this project's own repository on GitHub or GitLab.
    Repository,
    /// Pins links to rocm.docs.amd.com.
    Rocm,
    /// Pins links to github.com/ROCm.
    RocmGithub,
}

/// Locates the ref in a set of URLs and defines its replacement.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[serde(expecting = "a table")]
pub struct PinRule {
    /// The rule applies to URLs with this prefix, in which {ref} stands for the version. A * matches one path segment.
    pub url: String,
    /// Only these refs are replaced. The default is develop, main and master.
    pub from: Option<Vec<String>>,
    /// The ref is replaced with this template, which can contain {version}, {major}, {minor} and {patch}.
    pub to: String,
}

// `MarkupConfig` is declared in `markup`, which does not depend on this module.
impl_table_merge! {
    MarkupConfig / PartialMarkupConfig {
        prose: Vec<String>,
        code: Vec<String>,
    }
}

impl Config {
    /// Returns the JSON schema of termpin.toml.
    pub fn generate_schema() -> String {
        format!("{:#}\n", schemars::schema_for!(Self).as_value())
    }
}

impl std::str::FromStr for Preset {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(name))
    }
}

fn deserialize_presets<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<Preset>>, D::Error> {
    let list = match serde_json::Value::deserialize(deserializer)? {
        list @ serde_json::Value::Array(_) => list,
        preset => vec![preset].into(),
    };
    Vec::deserialize(list).map(Some).map_err(serde::de::Error::custom)
}

fn generate_presets_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let preset = generator.subschema_for::<Preset>();
    schemars::json_schema!({ "anyOf": [preset, { "type": "array", "items": preset }] })
}

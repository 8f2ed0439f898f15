//! Builds a site's spell checker from its dictionary, word lists and terms.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, WINDOWS_1252};
use spellbook::ParseDictionaryErrorSource;

use super::wordlists::resolve_wordlist_paths;
use crate::cache::Cache;
use crate::config::ConfigLayer;
use crate::diagnostic::{Error, Result};
use crate::english::Locale;
use crate::spelling::{
    Dictionary, IgnorePatterns, Lexicon, PreferredTerms, SpellChecker, wordlist,
};
use crate::system::System;
use crate::text::paths;
use crate::workspace::{GeneratorConfig, Site};

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, PartialEq, Eq, Hash)]
enum DictionarySource {
    English(Locale),
    /// The path of a `.dic` file.
    Hunspell(PathBuf),
}

/// The inputs of a spell checker. Sites with equal keys share one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct SpellCheckerKey {
    dictionary_source: DictionarySource,
    wordlist_paths: Vec<PathBuf>,
    exact_case: Vec<String>,
    ignore_patterns: Vec<String>,
    /// Separated by spaces.
    term_names: String,
    /// Separated by spaces.
    project_names: String,
    preferred_terms: BTreeMap<String, String>,
}

#[derive(Default)]
pub(super) struct SpellCheckerCache {
    /// Keyed by word list paths.
    lexicons: Cache<Vec<PathBuf>, Result<Arc<Lexicon>>>,
    /// Keyed by the path of the `.dic` file.
    hunspell_dictionaries: Cache<PathBuf, Result<Arc<spellbook::Dictionary>>>,
    spell_checkers: Cache<SpellCheckerKey, Result<Arc<SpellChecker>>>,
}

impl SpellCheckerCache {
    /// Returns a spell checker that accepts the word lists of `site` and `term_names`, or `None`
    /// if there is no dictionary for the site's language.
    pub(super) fn load_spell_checker(
        &self,
        system: &dyn System,
        site: &Site,
        term_names: &[&str],
    ) -> Result<Option<Arc<SpellChecker>>> {
        let Some(dictionary_source) = select_dictionary(system, site)? else { return Ok(None) };
        let config = &site.config().spelling;
        let key = SpellCheckerKey {
            dictionary_source,
            wordlist_paths: resolve_wordlist_paths(system, site)?,
            exact_case: config.exact_case.clone(),
            ignore_patterns: config.ignore_patterns.clone(),
            term_names: term_names.join(" "),
            project_names: read_project_names(system, site).join(" "),
            preferred_terms: config.prefer.clone(),
        };
        self.spell_checkers
            .get_or_load(key.clone(), || self.build_spell_checker(system, site, &key).map(Arc::new))
            .map(Some)
    }

    pub(super) fn build_dictionary_only_checker(
        &self,
        system: &dyn System,
        site: &Site,
    ) -> Result<Option<SpellChecker>> {
        let Some(dictionary_source) = select_dictionary(system, site)? else { return Ok(None) };
        let dictionary = self.load_dictionary(system, &dictionary_source)?;
        Ok(Some(SpellChecker::new(dictionary, Arc::default(), &site.config().spelling.exact_case)))
    }

    /// Returns the entries of all the word lists of `site`.
    pub(super) fn load_lexicon(&self, system: &dyn System, site: &Site) -> Result<Arc<Lexicon>> {
        let wordlist_paths = resolve_wordlist_paths(system, site)?;
        self.lexicons.get_or_load(wordlist_paths.clone(), || {
            let mut lexicon = Lexicon::default();
            for path in &wordlist_paths {
                for entry in wordlist::parse_entries(system.read_source(path)?.text()) {
                    lexicon.add_entry(entry.text);
                }
            }
            Ok(Arc::new(lexicon))
        })
    }

    fn build_spell_checker(
        &self,
        system: &dyn System,
        site: &Site,
        key: &SpellCheckerKey,
    ) -> Result<SpellChecker> {
        let dictionary = self.load_dictionary(system, &key.dictionary_source)?;
        let lexicon = self.load_lexicon(system, site)?;
        let spell_checker = SpellChecker::new(dictionary, lexicon, &key.exact_case);
        let preferred_terms =
            PreferredTerms::new(&key.preferred_terms, spell_checker.english_locale())
                .map_err(|error| site.build_config_error(&error.key, error.message))?;
        let mut ignore_patterns = IgnorePatterns::default();
        for (index, pattern) in key.ignore_patterns.iter().enumerate() {
            ignore_patterns.add_pattern(pattern).map_err(|message| {
                let key = format!("spelling.ignore-patterns[{index}]");
                site.build_config_error(&key, format!("`spelling.ignore-patterns` {message}"))
            })?;
        }
        Ok(spell_checker
            .with_ignore_patterns(ignore_patterns)
            .with_project_name(&key.project_names)
            .with_terms(&key.term_names)
            .with_preferred_terms(preferred_terms))
    }

    fn load_dictionary(
        &self,
        system: &dyn System,
        source: &DictionarySource,
    ) -> Result<Dictionary> {
        match source {
            DictionarySource::English(locale) => Ok(Dictionary::English(*locale)),
            DictionarySource::Hunspell(path) => self
                .hunspell_dictionaries
                .get_or_load(path.clone(), || read_hunspell_dictionary(system, path).map(Arc::new))
                .map(Dictionary::Hunspell),
        }
    }
}

/// Returns the dictionary that `spelling.language` names. Without that key, returns English, or
/// `None` if the generator's config declares another language.
fn select_dictionary(system: &dyn System, site: &Site) -> Result<Option<DictionarySource>> {
    const KEY: &str = "spelling.language";
    let Some(language) = &site.config().spelling.language else {
        let tag = site.generator.as_ref().and_then(GeneratorConfig::language).unwrap_or("en");
        let primary_subtag = tag.split(['-', '_']).next().unwrap_or_default();
        let is_english = primary_subtag.eq_ignore_ascii_case("en") || primary_subtag.is_empty();
        return Ok(is_english.then_some(DictionarySource::English(Locale::ANY)));
    };
    if let Some(locale) = Locale::from_language_tag(language) {
        return Ok(Some(DictionarySource::English(locale)));
    }
    if language.ends_with(".dic") {
        let path = site.layered_config.resolve_config_path(system, KEY, language)?;
        return Ok(Some(DictionarySource::Hunspell(path)));
    }
    let message = format!(
        "`{KEY}` must be en, en-US, en-GB or the path of a Hunspell .dic file, found \"{language}\""
    );
    Err(site.build_config_error(KEY, message))
}

/// Returns the project's names from the generator's config and the package manifests.
fn read_project_names(system: &dyn System, site: &Site) -> Vec<String> {
    let mut names: Vec<String> =
        site.generator.iter().filter_map(GeneratorConfig::title).map(str::to_owned).collect();
    for (file_name, table) in [("pyproject.toml", "project"), ("Cargo.toml", "package")] {
        // An invalid manifest is ignored, because its package manager reports it.
        if let Ok(source) = system.read_source(&site.root.join(file_name))
            && let Ok(manifest) = ConfigLayer::parse(source)
        {
            names.extend(manifest.values[table]["name"].as_str().map(str::to_owned));
        }
    }
    names
}

/// Reads the `.dic` file at `words_path` and the `.aff` file with the same stem, whose `SET` line
/// names the encoding of both.
fn read_hunspell_dictionary(
    system: &dyn System,
    words_path: &Path,
) -> Result<spellbook::Dictionary> {
    let affixes_path = words_path.with_extension("aff");
    let affix_bytes = system.read_source_bytes(&affixes_path)?;
    let word_bytes = system.read_source_bytes(words_path)?;
    let encoding_label = affix_bytes
        .strip_prefix(UTF8_BOM)
        .unwrap_or(&affix_bytes)
        .split(|&byte| byte == b'\n')
        .find_map(|line| line.strip_prefix(b"SET"));
    // Hunspell's default is ISO 8859-1, which `encoding_rs` decodes as Windows-1252.
    let encoding = encoding_label.and_then(Encoding::for_label).unwrap_or(WINDOWS_1252);
    let (affixes, ..) = encoding.decode(&affix_bytes);
    let (words, ..) = encoding.decode(&word_bytes);
    spellbook::Dictionary::new(&affixes, &words).map_err(|error| {
        let error_path = match error.source {
            ParseDictionaryErrorSource::Aff => &affixes_path,
            ParseDictionaryErrorSource::Dic => words_path,
        };
        let message = format!(
            "cannot parse the Hunspell dictionary {}: {}",
            paths::display_path(words_path),
            error.kind
        );
        Error::with_line(error_path, error.line_number.unwrap_or(1), message)
    })
}

//! A project's own words, with the letter cases in which each is listed.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// The case variants of one word.
#[derive(Debug, Default)]
pub(super) struct LexiconEntry {
    pub has_lowercase: bool,
    pub capitalized_variants: Vec<String>,
    was_consulted: AtomicBool,
}

/// A set of words, keyed by their lowercase form.
#[derive(Debug, Default)]
pub(crate) struct Lexicon(FxHashMap<String, LexiconEntry>);

impl Lexicon {
    /// Adds each whitespace-separated word of `entry`.
    pub(crate) fn add_entry(&mut self, entry: &str) {
        for word in entry.split_whitespace().map(normalize_word) {
            let lowercase = word.to_lowercase();
            let is_lowercase = lowercase == word;
            let variants = self.0.entry(lowercase).or_default();
            if is_lowercase {
                variants.has_lowercase = true;
            } else if !variants.capitalized_variants.iter().any(|variant| *variant == word) {
                variants.capitalized_variants.push(word.into_owned());
            }
        }
    }

    /// Returns the variants of `lowercase`, and records the lookup for [`Self::is_entry_used`].
    pub(super) fn get(&self, lowercase: &str) -> Option<&LexiconEntry> {
        let variants = self.0.get(lowercase)?;
        variants.was_consulted.store(true, Ordering::Relaxed);
        Some(variants)
    }

    /// Returns whether [`Self::get`] has looked up any word of `entry`.
    pub(super) fn is_entry_used(&self, entry: &str) -> bool {
        entry
            .split_whitespace()
            .filter_map(|word| self.0.get(&normalize_word(word).to_lowercase()))
            .any(|variants| variants.was_consulted.load(Ordering::Relaxed))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn iter_words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(lowercase, variants)| {
            variants
                .has_lowercase
                .then_some(lowercase)
                .into_iter()
                .chain(&variants.capitalized_variants)
                .map(String::as_str)
        })
    }
}

impl<'a> FromIterator<&'a str> for Lexicon {
    fn from_iter<I: IntoIterator<Item = &'a str>>(entries: I) -> Self {
        let mut lexicon = Self::default();
        for entry in entries {
            lexicon.add_entry(entry);
        }
        lexicon
    }
}

/// Normalizes `word` to NFKC, with ASCII apostrophes and hyphens and without soft hyphens.
pub(crate) fn normalize_word(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return word.into();
    }
    let normalize_punctuation = |character| match character {
        '’' | 'ʼ' => Some('\''),
        '‐' | '‑' => Some('-'),
        '\u{ad}' => None,
        _ => Some(character),
    };
    word.nfkc().filter_map(normalize_punctuation).collect()
}

/// Splits the normalized `word` into its stem and its `'s` suffix, which may be empty.
pub(super) fn split_possessive(word: &str) -> (&str, &str) {
    word.split_at(word.strip_suffix("'s").unwrap_or(word).len())
}

/// Returns `word` normalized, and without its `'s` suffix.
pub(crate) fn strip_possessive(word: &str) -> String {
    split_possessive(&normalize_word(word)).0.to_owned()
}

/// The capitalization pattern of a word.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LetterCase {
    Lower,
    Title,
    Upper,
    Mixed,
}

impl LetterCase {
    pub(super) fn from_word(word: &str) -> Self {
        let mut characters = word.chars();
        let starts_uppercase = characters.next().is_some_and(char::is_uppercase);
        match characters.as_str().contains(char::is_uppercase) {
            false if starts_uppercase => Self::Title,
            false => Self::Lower,
            true if word.contains(char::is_lowercase) => Self::Mixed,
            true => Self::Upper,
        }
    }

    /// Converts `word` to this case, unless it already contains an uppercase letter.
    pub(super) fn convert_word(self, word: &str) -> String {
        match self {
            _ if word.contains(char::is_uppercase) => word.to_owned(),
            Self::Upper => word.to_uppercase(),
            Self::Title => {
                let mut characters = word.chars();
                characters
                    .next()
                    .into_iter()
                    .flat_map(char::to_uppercase)
                    .chain(characters)
                    .collect()
            }
            Self::Lower | Self::Mixed => word.to_owned(),
        }
    }
}

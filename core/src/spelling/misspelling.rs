//! The result of the spell check for one word or phrase.

use rustc_hash::FxHashSet;

use super::MisspellingKind;
use super::lexicon::{normalize_word, split_possessive};
use crate::text::Span;

/// A word or phrase that fails the spell check.
#[derive(Clone, Debug)]
pub(crate) struct Misspelling {
    /// The rendered text, with whitespace collapsed.
    pub word: String,
    /// The range in the source file.
    pub source_range: Span,
    pub kind: MisspellingKind,
    /// The range in `ParsedText::text`. Empty for a word in a comment of a code example.
    pub(super) text_range: Span,
}

impl Misspelling {
    /// Returns the word as the baseline stores it. Spaces become underscores, which no checked word
    /// contains.
    pub(crate) fn to_baseline_key(&self) -> String {
        self.word.replace(' ', "_")
    }

    /// Returns whether the word is in `identifiers`, or is the plural or possessive of one.
    pub(crate) fn matches_identifier(&self, identifiers: &FxHashSet<&str>) -> bool {
        let word = normalize_word(&self.word);
        let (word, _) = split_possessive(&word);
        self.kind.depends_on_word_lists()
            && (identifiers.contains(word)
                || word.strip_suffix('s').is_some_and(|singular| identifiers.contains(singular)))
    }
}

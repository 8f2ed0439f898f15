//! Selects the word list entries that accept a set of words.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::SpellChecker;
use super::derivation::detect_derivation;
use super::lexicon::{LetterCase, Lexicon};
use super::word_stats::WordUsage;
use crate::english::inflection::derive_singular_forms;
use crate::text::Location;

/// A kind of word, ordered by review priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WordCategory {
    /// Rare, and close to another word.
    Uncertain,
    /// Used in code too, or with digits.
    Identifiers,
    /// All uppercase.
    Acronyms,
    /// Title case or mixed case.
    Names,
    /// All lowercase.
    Jargon,
}

/// A new word list entry.
#[derive(Clone, Debug)]
pub struct LearnedWord {
    /// The text of the entry.
    pub entry: String,
    /// The group in which the entry is shown.
    pub category: WordCategory,
    /// An occurrence of the word.
    pub location: Location,
    /// The nearest correction, if the word is close to another.
    pub correction: Option<String>,
}

/// A spelling that a word list must accept.
pub(crate) struct RequiredWord {
    /// The spell checker that rejected the spelling.
    pub spell_checker: Arc<SpellChecker>,
    pub count: u32,
    pub usage: WordUsage,
    pub is_uncertain: bool,
    pub location: Location,
    pub correction: Option<String>,
}

/// The entries that are about to be added to one word list.
#[derive(Default)]
pub(crate) struct PendingEntries {
    /// Keyed by the lowercase form of their entries.
    words: FxHashMap<String, Vec<LearnedWord>>,
    /// The entries that failed verification, each with the word whose result it changed.
    rejected_entries: FxHashMap<String, String>,
    /// The spellings that have waited for one verification, and are not deferred again.
    deferred_spellings: FxHashSet<String>,
}

impl PendingEntries {
    pub(crate) fn iter_words(&self) -> impl Iterator<Item = &LearnedWord> {
        self.words.values().flatten()
    }

    /// Returns the word because of which `entry` was rejected, if it was.
    pub(crate) fn find_conflicting_word(&self, entry: &str) -> Option<&str> {
        self.rejected_entries.get(entry).map(String::as_str)
    }

    /// Adds the fewest entries that accept `required_words`, given that another list is about to
    /// get `inherited_entries`. Returns whether any entry was added.
    pub(crate) fn add_entries(
        &mut self,
        required_words: &BTreeMap<String, RequiredWord>,
        inherited_entries: &[&str],
    ) -> bool {
        let mut max_counts = FxHashMap::<String, u32>::default();
        for (spelling, word) in required_words {
            let max_count = max_counts.entry(spelling.to_lowercase()).or_default();
            *max_count = word.count.max(*max_count);
        }
        let mut sorted_words: Vec<_> = required_words.iter().collect();
        sorted_words.sort_by_cached_key(|(spelling, _)| compute_coverage_order(spelling));
        let mut lexicon: Lexicon = inherited_entries.iter().copied().collect();
        let mut has_changed = false;
        for (spelling, word) in sorted_words {
            if word.spell_checker.check_text(spelling, &lexicon).is_empty() {
                continue;
            }
            // A lowercase entry disables the case check, and is unnecessary if the spelling occurs
            // only where a listed word may have any case, such as in a package name.
            let is_minority = max_counts.get(spelling).is_some_and(|&count| count > word.count);
            if is_minority && self.deferred_spellings.insert(spelling.clone()) {
                has_changed = true;
            } else if let Some(entry) = self.select_entry(spelling, word.usage) {
                lexicon.add_entry(&entry);
                self.insert_word(LearnedWord {
                    category: categorize_entry(&entry, word),
                    entry,
                    location: word.location.clone(),
                    correction: word.correction.clone(),
                });
                has_changed = true;
            }
        }
        has_changed
    }

    /// Removes the entries that are looked up for `word` and satisfy `predicate`, and never adds
    /// them again. Returns whether any entry was removed.
    pub(crate) fn reject_entries(&mut self, word: &str, predicate: impl Fn(&str) -> bool) -> bool {
        let mut has_changed = false;
        for key in collect_lookup_keys(word) {
            let Some(words) = self.words.get_mut(&key) else { continue };
            for rejected in words.extract_if(.., |learned| predicate(&learned.entry)) {
                self.rejected_entries.insert(rejected.entry, word.to_owned());
                has_changed = true;
            }
        }
        has_changed
    }

    /// Returns the entry for `spelling`, or `None` if it is already pending or was rejected. A word
    /// that is capitalized only at the start of sentences gets a lowercase entry.
    fn select_entry(&self, spelling: &str, usage: WordUsage) -> Option<String> {
        let lowercase = spelling.to_lowercase();
        let is_common_word = LetterCase::from_word(spelling) == LetterCase::Title
            && usage.proper_noun_count == 0
            && detect_derivation(&lowercase, &|_| false).is_some();
        let pending_words = self.words.get(&lowercase).map_or(&[][..], Vec::as_slice);
        let is_available = |entry: &str| {
            !self.rejected_entries.contains_key(entry)
                && pending_words.iter().all(|learned| learned.entry != entry)
        };
        if is_common_word && is_available(&lowercase) {
            return Some(lowercase);
        }
        is_available(spelling).then(|| spelling.to_owned())
    }

    /// Inserts `word`, and removes the entries that it makes redundant.
    fn insert_word(&mut self, word: LearnedWord) {
        let lowercase = word.entry.to_lowercase();
        let is_lowercase = lowercase == word.entry;
        let words = self.words.entry(lowercase).or_default();
        if is_lowercase {
            words.retain(|learned| LetterCase::from_word(&learned.entry) == LetterCase::Mixed);
        }
        words.push(word);
    }
}

impl SpellChecker {
    /// Returns whether `word` would have no violations if a word list had `entry`.
    pub(crate) fn accepts_with_entry(&self, entry: &str, word: &str) -> bool {
        self.check_text(word, &Lexicon::from_iter([entry])).is_empty()
    }
}

/// Returns a key that sorts `entry` before the entries that it covers, which are longer or accept
/// fewer letter cases.
pub(super) fn compute_coverage_order(entry: &str) -> (usize, bool, bool) {
    let case = LetterCase::from_word(entry);
    (entry.len(), case != LetterCase::Lower, case == LetterCase::Upper)
}

/// Returns the lowercase form of each entry that can affect the check of `word`.
fn collect_lookup_keys(word: &str) -> BTreeSet<String> {
    let lowercase = word.to_lowercase();
    let letter_runs = lowercase.split(|character: char| !character.is_alphabetic());
    let mut keys = BTreeSet::new();
    for part in lowercase.split('\'').chain(letter_runs).chain([lowercase.as_str()]) {
        keys.extend(derive_singular_forms(part));
        keys.extend(part.strip_suffix('s').map(str::to_owned));
        keys.insert(part.to_owned());
    }
    keys
}

fn categorize_entry(entry: &str, word: &RequiredWord) -> WordCategory {
    let has_digits = entry.contains(|character: char| character.is_ascii_digit());
    match LetterCase::from_word(entry.trim_end_matches('s')) {
        _ if word.is_uncertain => WordCategory::Uncertain,
        LetterCase::Upper => WordCategory::Acronyms,
        LetterCase::Title => WordCategory::Names,
        _ if has_digits || word.usage.code_count * 2 > word.usage.count => {
            WordCategory::Identifiers
        }
        LetterCase::Mixed => WordCategory::Names,
        LetterCase::Lower => WordCategory::Jargon,
    }
}

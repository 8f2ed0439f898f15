//! Finds the entries that a word list does not need.

use std::collections::HashSet;
use std::sync::Arc;

use super::SpellChecker;
use super::fix::{MIN_TYPO_LENGTH, is_common_word_anagram};
use super::learn::compute_coverage_order;
use super::lexicon::{LetterCase, Lexicon};
use super::word_checker::WordChecker;
use crate::diagnostic::Rule;
use crate::english::packing::compute_letter_mask;
use crate::english::{Locale, MAX_COMMON_RANK, find_corrections, is_rare_word};
use crate::markup::ParsedText;

/// The rule that an unnecessary entry violates, and the explanation for the message.
type RemovalReason = (Rule, &'static str);

/// Separates the entries that other entries cover from the rest, and then records which entries
/// the pages use.
pub(crate) struct WordListAuditor {
    /// Its word lists hold only the entries that nothing else covers.
    spell_checker: SpellChecker,
    covered_entries: Lexicon,
    /// For each entry, the reason to remove it that does not depend on any page.
    reasons: Vec<Option<RemovalReason>>,
}

impl WordListAuditor {
    /// `base_checker` has no word lists. `external_entries` are from the lists that are not audited.
    pub(crate) fn new(
        base_checker: SpellChecker,
        external_entries: &[&str],
        entries: &[&str],
    ) -> Self {
        let mut reasons = vec![None; entries.len()];
        let external_lexicon: Lexicon = external_entries.iter().copied().collect();
        let mut needed_lexicon = Lexicon::default();
        let mut sorted_indices: Vec<usize> = (0..entries.len()).collect();
        sorted_indices.sort_by_key(|&index| compute_coverage_order(entries[index]));
        for index in sorted_indices {
            match explain_coverage(
                &base_checker,
                &external_lexicon,
                &needed_lexicon,
                entries[index],
            ) {
                Some(explanation) => reasons[index] = Some((Rule::CoveredWord, explanation)),
                None => needed_lexicon.add_entry(entries[index]),
            }
        }

        let mut seen_entries = HashSet::new();
        for (entry, reason) in entries.iter().zip(&mut reasons) {
            if !seen_entries.insert(entry) {
                *reason = Some((Rule::DuplicateWord, "it is listed twice"));
            }
        }
        // New lexicons are needed, since the lookups above have marked entries as used.
        let uncovered_entries = filter_entries_by_rule(entries, &reasons, None);
        let word_lists =
            Arc::new(external_entries.iter().copied().chain(uncovered_entries).collect());
        let covered_entries =
            filter_entries_by_rule(entries, &reasons, Some(Rule::CoveredWord)).collect();
        Self {
            spell_checker: SpellChecker { word_lists, ..base_checker },
            covered_entries,
            reasons,
        }
    }

    /// Marks each entry that the check of `parsed` looks up as used.
    pub(crate) fn record_usage(&self, source: &str, parsed: &ParsedText) {
        self.spell_checker.find_comment_typos(source, parsed, &self.covered_entries);
        self.spell_checker.check_text(&parsed.prose, &self.covered_entries);
    }

    /// Returns why `entry`, which is at `index`, can be removed without changing a result on the
    /// recorded pages, or `None` if it is needed.
    pub(crate) fn find_removal_reason(&self, index: usize, entry: &str) -> Option<RemovalReason> {
        match self.reasons[index] {
            // Only a listed word has its plural accepted automatically, and a page relies on that.
            Some((Rule::CoveredWord, _)) if self.covered_entries.is_entry_used(entry) => None,
            None if !self.spell_checker.word_lists.is_entry_used(entry) => {
                Some((Rule::UnusedWord, "no page uses it"))
            }
            reason => reason,
        }
    }
}

/// Returns the `entries` whose reason has the rule `expected`, or that have no reason for `None`.
fn filter_entries_by_rule<'a>(
    entries: &[&'a str],
    reasons: &[Option<RemovalReason>],
    expected: Option<Rule>,
) -> impl Iterator<Item = &'a str> {
    entries
        .iter()
        .zip(reasons)
        .filter(move |(_, reason)| reason.map(|(rule, _)| rule) == expected)
        .map(|(entry, _)| *entry)
}

/// Returns an explanation if `entry` passes the check without being listed. Text that is never
/// checked, such as a single letter, counts as covered by the dictionary.
fn explain_coverage(
    base_checker: &SpellChecker,
    external_lexicon: &Lexicon,
    needed_lexicon: &Lexicon,
    entry: &str,
) -> Option<&'static str> {
    let coverage_sources: [(&[&Lexicon], &str); 3] = [
        (&[], "the dictionary covers it"),
        (&[external_lexicon], "another list covers it"),
        (&[external_lexicon, needed_lexicon], "another entry covers it"),
    ];
    for (extra_lexicons, explanation) in coverage_sources {
        let checker = WordChecker { spell_checker: base_checker, extra_lexicons };
        if entry.split_whitespace().all(|word| checker.check_token(word, 0..word.len()).is_empty())
        {
            return Some(explanation);
        }
    }
    None
}

/// Returns the correction of `entry` if it is a known typo. Uppercase, mixed-case and short
/// entries are more often jargon, and yield `None`.
pub(crate) fn find_known_typo_correction(entry: &str) -> Option<&'static str> {
    let lowercase = entry.to_lowercase();
    let is_long_enough = entry.len() >= MIN_TYPO_LENGTH || is_common_word_anagram(&lowercase);
    if !is_long_enough || !may_be_typo(entry, &lowercase) {
        return None;
    }
    find_corrections(&lowercase).first().copied()
}

/// Returns the correction of `entry` if it is a known typo, or a long common word with one inner
/// letter omitted.
pub(crate) fn find_typo_correction(entry: &str) -> Option<&'static str> {
    let lowercase = entry.to_lowercase();
    if entry.len() < MIN_TYPO_LENGTH || !entry.is_ascii() || !may_be_typo(entry, &lowercase) {
        return None;
    }
    find_known_typo_correction(entry).or_else(|| restore_omitted_letter(&lowercase))
}

/// Returns the correction of `entry` if `termpin words add` refuses it, or `termpin words audit`
/// reports it as a typo.
pub(crate) fn find_listed_typo_correction(entry: &str) -> Option<&'static str> {
    find_known_typo_correction(entry).or_else(|| find_typo_correction(entry))
}

/// Returns whether `entry` is lowercase or title case, and is not in the dictionary.
fn may_be_typo(entry: &str, lowercase: &str) -> bool {
    matches!(LetterCase::from_word(entry), LetterCase::Lower | LetterCase::Title)
        && Locale::ANY.get_frequency_rank(lowercase).is_none()
        && !is_rare_word(lowercase)
}

/// Returns a common word that is the ASCII word `lowercase` with one more letter in its middle.
fn restore_omitted_letter(lowercase: &str) -> Option<&'static str> {
    const MIN_WORD_LENGTH: usize = 10;
    /// The number of letters at each end that must match, to exclude other prefixes and suffixes.
    const AFFIX_LENGTH: usize = 3;
    if lowercase.len() < MIN_WORD_LENGTH {
        return None;
    }
    let letter_mask = compute_letter_mask(lowercase);
    Locale::ANY
        .iter_candidates(lowercase.len() + 1, |candidate_mask| letter_mask & !candidate_mask == 0)
        .filter(|(_, rank)| *rank <= MAX_COMMON_RANK)
        .map(|(word, _)| word)
        .find(|word| {
            (AFFIX_LENGTH..=lowercase.len() - AFFIX_LENGTH).any(|index| {
                word[..index] == lowercase[..index] && word[index + 1..] == lowercase[index..]
            })
        })
}

//! Finds the words and phrases for which a project configures a replacement.

use std::collections::{BTreeMap, BTreeSet};

use regex::{Regex, RegexBuilder};

use super::fix_context::starts_sentence;
use super::lexicon::LetterCase;
use super::{MisspellingKind, Violation};
use crate::english::inflection::{is_false_plural, pluralize_word};
use crate::english::{Locale, MAX_COMMON_RANK};
use crate::text::collapse_whitespace;

/// The compiled `spelling.prefer` table.
#[derive(Default)]
pub(crate) struct PreferredTerms {
    /// The replacement for each phrase, keyed by the result of [`normalize_phrase`].
    replacements: BTreeMap<String, String>,
    /// The phrases as the config spells them.
    configured_phrases: BTreeSet<String>,
    /// Matches any key of `replacements`. `None` if there are no keys.
    pattern: Option<Regex>,
}

/// An invalid `spelling.prefer` table.
#[derive(Debug)]
pub(crate) struct PreferredTermsError {
    /// The config key of the invalid entry, or of the whole table.
    pub key: String,
    pub message: String,
}

impl PreferredTerms {
    /// If `locale` is set, an entry of `preferred` also applies to its plural if both sides have one.
    pub(crate) fn new(
        preferred: &BTreeMap<String, String>,
        locale: Option<Locale>,
    ) -> Result<Self, PreferredTermsError> {
        let mut replacements = BTreeMap::new();
        for (avoided, replacement) in preferred {
            if avoided.trim().is_empty() || replacement.trim().is_empty() {
                let message = format!(
                    "`spelling.prefer` needs a non-empty phrase and replacement, found {avoided:?} = {replacement:?}"
                );
                return Err(PreferredTermsError {
                    key: format!("spelling.prefer.{avoided}"),
                    message,
                });
            }
            if let Some(locale) = locale
                && has_regular_plural(locale, avoided)
                && has_regular_plural(locale, replacement)
            {
                replacements
                    .entry(pluralize_word(&normalize_phrase(avoided)))
                    .or_insert(pluralize_word(replacement));
            }
            replacements.insert(normalize_phrase(avoided), replacement.clone());
        }
        if replacements.is_empty() {
            return Ok(Self::default());
        }
        // Reverse order puts a phrase before its own prefixes, so the longest alternative matches.
        let phrases =
            replacements.keys().rev().map(|phrase| regex::escape(phrase).replace(' ', r"\s+"));
        let alternatives = phrases.collect::<Vec<_>>().join("|");
        let pattern = RegexBuilder::new(&format!(
            r"(?-u:\b{{start-half}})(?:{alternatives})(?-u:\b{{end-half}})"
        ))
        .case_insensitive(true)
        .build()
        .map_err(|error| PreferredTermsError {
            key: "spelling.prefer".into(),
            message: error.to_string(),
        })?;
        let configured_phrases = preferred.keys().cloned().collect();
        Ok(Self { replacements, configured_phrases, pattern: Some(pattern) })
    }

    pub(super) fn iter_replacements(&self) -> impl Iterator<Item = &str> {
        self.replacements.values().map(String::as_str)
    }

    pub(super) fn find_violations(&self, prose: &str) -> Vec<Violation> {
        let mut violations = Vec::new();
        for phrase_match in self.pattern.iter().flat_map(|pattern| pattern.find_iter(prose)) {
            let original = phrase_match.as_str();
            let Some(replacement) = self.replacements.get(&normalize_phrase(original)) else {
                continue;
            };
            let replacement = if normalize_phrase(original) == normalize_phrase(replacement) {
                if self.has_accepted_case(original, replacement, &prose[..phrase_match.start()]) {
                    continue;
                }
                replacement.clone()
            } else {
                match_letter_case(original, replacement)
            };
            // The replacement may start with the text that it replaces, as "Node.js" starts with "Node".
            let is_already_replaced = prose[phrase_match.start()..].starts_with(&replacement)
                && replacement.len() >= original.len();
            let is_inside_word = prose[..phrase_match.start()].ends_with(char::is_alphabetic)
                || prose[phrase_match.end()..].starts_with(char::is_alphabetic);
            if !is_already_replaced && !is_inside_word {
                violations
                    .push((phrase_match.range(), MisspellingKind::PreferredTerm(replacement)));
            }
        }
        violations
    }

    /// Returns whether `original`, which follows the text `before`, satisfies an entry that changes
    /// only its letter case. A sentence may start with a capital, and any text may be in uppercase.
    fn has_accepted_case(&self, original: &str, replacement: &str, before: &str) -> bool {
        let original = collapse_whitespace(original);
        original == replacement
            || (original == LetterCase::Title.convert_word(replacement) && starts_sentence(before))
            || (original == replacement.to_uppercase()
                && !self.configured_phrases.contains(&original))
    }
}

/// Returns whether the last word of `phrase` has a regular plural. For a common word, the dictionary
/// must list that plural. Any other word, such as `workgroup`, is assumed to be a regular noun.
fn has_regular_plural(locale: Locale, phrase: &str) -> bool {
    let last_word = phrase.trim().rsplit([' ', '-']).next().unwrap_or_default().to_lowercase();
    let plural_form = pluralize_word(&last_word);
    if last_word.len() < 2
        || !last_word.chars().all(char::is_alphanumeric)
        || is_false_plural(&plural_form)
    {
        return false;
    }
    locale.get_frequency_rank(&last_word).is_none_or(|rank| rank > MAX_COMMON_RANK)
        || locale.get_frequency_rank(&plural_form).is_some()
}

fn normalize_phrase(phrase: &str) -> String {
    collapse_whitespace(phrase).to_lowercase()
}

/// Returns `replacement` in the letter case of `original`.
fn match_letter_case(original: &str, replacement: &str) -> String {
    let cases: Vec<LetterCase> = original
        .split([' ', '\n', '-'])
        .filter(|word| !word.is_empty())
        .map(LetterCase::from_word)
        .collect();
    if cases.len() > 1 && cases.iter().all(|case| *case == cases[0]) {
        return replacement
            .split(' ')
            .map(|word| cases[0].convert_word(word))
            .collect::<Vec<_>>()
            .join(" ");
    }
    cases.first().map_or(LetterCase::Lower, |case| *case).convert_word(replacement)
}

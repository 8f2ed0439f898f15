//! Word-sense disambiguation: distinguishes a use of a term from an ordinary use of the same word,
//! as in "at this point".

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::context_keywords::ContextKeywords;
use super::matcher::TermMatch;
use crate::english::Locale;
use crate::glossary::Glossary;
use crate::glossary::names::{canonicalize_name, is_hyphen};
use crate::markup::ParsedText;

/// The SCOWL rank of the thousand most frequent words.
pub(super) const TOP_FREQUENCY_RANK: u8 = 10;

/// The highest SCOWL rank of a word that every reader knows.
const MAX_FAMILIAR_RANK: u8 = 35;

/// Maximum number of characters that are searched for slashes on each side of a match.
const MAX_SLASH_CHAIN_CHARS: usize = 40;

/// A page with fewer bytes of prose has too little context to score, so its matches are accepted.
const MIN_SCORED_PROSE_BYTES: usize = 1200;

/// A term with at least this many matches is a topic of the page, and needs a lower context score.
const MIN_TOPIC_MATCHES: usize = 5;

/// Words that are followed by a verb.
const VERB_PRECEDING_WORDS: [&str; 16] = [
    "can", "cannot", "could", "it", "may", "might", "must", "not", "should", "they", "to", "we",
    "which", "will", "would", "you",
];

/// Dictionary data for a name that is also a familiar English word.
#[derive(Debug)]
pub(super) struct CommonWord {
    rank: u8,
    singular: String,
    singular_rank: u8,
}

impl CommonWord {
    fn new(name: &str) -> Option<Self> {
        let rank =
            Locale::ANY.get_frequency_rank(name).filter(|&rank| rank <= MAX_FAMILIAR_RANK)?;
        let singular = canonicalize_name(name);
        Some(Self {
            rank,
            singular_rank: Locale::ANY.get_frequency_rank(&singular).unwrap_or(rank),
            singular,
        })
    }
}

pub(super) struct Disambiguator<'a> {
    parsed: &'a ParsedText,
    glossary: &'a Glossary,
    match_counts: FxHashMap<usize, usize>,
    /// The keywords of each term, by term index, computed on first use.
    context_keywords: &'a [OnceLock<ContextKeywords>],
}

impl<'a> Disambiguator<'a> {
    pub(super) fn new(
        parsed: &'a ParsedText,
        glossary: &'a Glossary,
        context_keywords: &'a [OnceLock<ContextKeywords>],
        term_matches: &[TermMatch],
    ) -> Self {
        let mut match_counts = FxHashMap::default();
        for term_match in term_matches {
            *match_counts.entry(term_match.variant.term_index).or_default() += 1;
        }
        Self { parsed, glossary, match_counts, context_keywords }
    }

    pub(super) fn is_used_as_term(&self, term_match: &TermMatch) -> bool {
        let prose = &self.parsed.prose;
        let before = &prose[..term_match.text_range.start];
        let raw_text = &self.parsed.text[term_match.text_range.clone()];
        let after = &prose[term_match.text_range.end..];
        if is_in_name(before, after)
            || is_in_number(before, raw_text, after)
            || is_in_title(before, raw_text, after)
        {
            return false;
        }
        let variant = &term_match.variant;
        let Some(common_word) = variant.common_word.get_or_init(|| CommonWord::new(&variant.name))
        else {
            return true;
        };
        if before.ends_with('-')
            || (common_word.rank == TOP_FREQUENCY_RANK
                && (after.starts_with('-') || is_idiom(before)))
        {
            return false;
        }
        if prose.len() < MIN_SCORED_PROSE_BYTES {
            return true;
        }
        let term_index = term_match.variant.term_index;
        let is_topic = self.match_counts[&term_index] >= MIN_TOPIC_MATCHES;
        let base_score = match common_word.singular_rank {
            TOP_FREQUENCY_RANK => 4,
            MAX_FAMILIAR_RANK => 2,
            _ => 3,
        };
        let min_score = if is_topic { base_score - 2 } else { base_score };
        let context_keywords = self.context_keywords[term_index]
            .get_or_init(|| ContextKeywords::new(&self.glossary.terms[term_index]));
        !is_verb(before, after)
            && context_keywords.score_context(&self.parsed.text, term_match, &common_word.singular)
                >= min_score
    }
}

pub(super) fn get_last_word(before: &str) -> &str {
    let before = before.strip_suffix(char::is_whitespace).map_or("", str::trim_end);
    &before[before.trim_end_matches(char::is_alphanumeric).len()..]
}

/// Returns whether `before` ends with the start of an idiom such as "at this point" or "has no
/// effect".
fn is_idiom(before: &str) -> bool {
    let determiner = get_last_word(before);
    let preposition =
        get_last_word(&before[..before.trim_end().len() - determiner.len()]).to_lowercase();
    let is_vague = ["this", "that", "some", "any", "which"].contains(&determiner);
    (is_vague && preposition == "at")
        || (determiner == "no" && ["has", "have"].contains(&&*preposition))
}

fn is_verb(before: &str, after: &str) -> bool {
    let takes_object = [" the ", " their ", " its ", " a ", " an ", " out "]
        .iter()
        .any(|word| after.starts_with(word));
    takes_object
        || VERB_PRECEDING_WORDS.iter().any(|word| word.eq_ignore_ascii_case(get_last_word(before)))
}

/// Returns whether the match is part of a longer name, such as `HIP-Clang` or `rocm-smi`, or of a
/// chain such as `Die/Core/Thread`.
fn is_in_name(before: &str, after: &str) -> bool {
    let next = after.strip_prefix(is_hyphen).map(get_first_word);
    let previous = before
        .strip_suffix(is_hyphen)
        .map(|rest| &rest[rest.trim_end_matches(char::is_alphanumeric).len()..]);
    let is_unknown = |word: &str| {
        !word.is_empty() && Locale::ANY.get_frequency_rank(&word.to_lowercase()).is_none()
    };
    let joins_next =
        next.is_some_and(|word| word.starts_with(char::is_uppercase) || is_unknown(word));
    // The prefixes in "multi-GPU" and "8-GPU" are quantifiers, and do not form a new name.
    let is_quantifier = |word: &str| {
        word.starts_with(char::is_numeric)
            || ["multi", "non", "intra", "inter", "pre"].contains(&&*word.to_lowercase())
    };
    let joins_previous = previous.is_some_and(|word| is_unknown(word) && !is_quantifier(word));
    joins_next
        || joins_previous
        || count_slashes(before.chars().rev()) + count_slashes(after.chars()) > 1
}

/// Counts the slashes in the leading run of alphanumerics and slashes in `characters`.
fn count_slashes(characters: impl Iterator<Item = char>) -> usize {
    let run = characters
        .take(MAX_SLASH_CHAIN_CHARS)
        .take_while(|&character| character == '/' || character.is_alphanumeric());
    run.filter(|&character| character == '/').count()
}

fn get_first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(char::is_alphanumeric).len()]
}

/// Returns whether `raw_text` is part of a longer number, like "404" in "1.404" or "L2" in "L2.5".
fn is_in_number(before: &str, raw_text: &str, after: &str) -> bool {
    let separators = ['.', ',', ':'];
    let follows_digits =
        before.strip_suffix(separators).is_some_and(|rest| rest.ends_with(char::is_numeric));
    let precedes_digits =
        after.strip_prefix(separators).is_some_and(|rest| rest.starts_with(char::is_numeric));
    (follows_digits && raw_text.starts_with(char::is_numeric))
        || (precedes_digits && raw_text.ends_with(char::is_numeric))
}

fn is_capitalized(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
}

/// Returns whether `raw_text` is capitalized and next to another capitalized word in mid-sentence,
/// as in "the Base Address Registers".
fn is_in_title(before: &str, raw_text: &str, after: &str) -> bool {
    let previous = get_last_word(before);
    if !is_capitalized(raw_text) || previous.is_empty() {
        return false;
    }
    let before_previous = &before[..before.trim_end().len() - previous.len()];
    let follows_capital = is_capitalized(previous) && !get_last_word(before_previous).is_empty();
    let is_dictionary_word =
        Locale::ANY.get_frequency_rank(&get_first_word(raw_text).to_lowercase()).is_some();
    is_dictionary_word
        && (follows_capital
            || after.strip_prefix(' ').is_some_and(|rest| is_capitalized(get_first_word(rest))))
}

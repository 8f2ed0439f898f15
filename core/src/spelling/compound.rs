//! Checks tokens that have several parts: `rocm-smi`, `gfx942`, `ib_core`, `64KB`.

use super::Violation;
use super::word_checker::{MisspellingKind, WordChecker, WordStatus};
use crate::markup::{MASK_BYTE, is_letter};
use crate::text::Span;

/// The maximum number of consecutive parts that are looked up as one word list entry.
const MAX_ENTRY_PARTS: usize = 6;

/// The maximum length of a unit after a number, or of an affix next to code, that is not checked.
const MAX_AFFIX_LENGTH: usize = 4;

/// The minimum length of a hexadecimal string that is treated as a hash.
const MIN_HEX_HASH_LENGTH: usize = 4;
/// Any other hash has at least this length, and [`MIN_HASH_LETTER_RUNS`] runs of letters.
const MIN_HASH_LENGTH: usize = 10;
const MIN_HASH_LETTER_RUNS: usize = 3;

/// Not words, but valid before a hyphen or in parentheses: `pre-built`, `(de)serialize`.
const PREFIXES: [&str; 14] = [
    "de", "dis", "intra", "iso", "mis", "multi", "non", "pre", "pseudo", "re", "semi", "tri", "un",
    "uni",
];
const SUFFIXES: [&str; 12] =
    ["ed", "er", "es", "esque", "ies", "ify", "ing", "ish", "ly", "nd", "ness", "th"];

/// Phrases in which one word is too similar to a typo to be in the dictionary by itself.
const PHRASES: [(&str, &str); 13] = [
    ("et", "al"),
    ("de", "facto"),
    ("ad", "hoc"),
    ("per", "se"),
    ("a", "priori"),
    ("add", "ons"),
    ("bona", "fide"),
    ("per", "capita"),
    ("de", "jure"),
    ("a", "posteriori"),
    ("in", "situ"),
    ("et", "cetera"),
    ("nitty", "gritty"),
];

pub(super) fn is_joiner(character: char) -> bool {
    matches!(character, '-' | '_' | '‐' | '‑')
}

pub(super) fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’')
}

impl WordChecker<'_> {
    /// Returns the violations in `prose[token]`, with spans relative to `prose`.
    pub(super) fn check_token(self, prose: &str, token: Span) -> Vec<Violation> {
        let parts = find_runs(prose, token, |character| !is_joiner(character));
        let parts: Vec<Span> = parts.map(|part| trim_apostrophes(prose, part)).collect();
        let mut violations = Vec::new();
        let mut remaining = parts.as_slice();
        while let Some(first) = remaining.first() {
            // The longest run of parts that matches one entry determines the status of all of them.
            let mut part_counts = (2..=remaining.len().min(MAX_ENTRY_PARTS)).rev();
            let entry = part_counts.find_map(|part_count| {
                Some((part_count, self.check_joined_parts(prose, &remaining[..part_count])?))
            });
            let (part_count, status) = entry.unwrap_or_else(|| (1, self.check_part(prose, first)));
            if let Err(kind) = status {
                violations.push((first.start..remaining[part_count - 1].end, kind));
            }
            remaining = &remaining[part_count..];
        }
        violations
    }

    /// Checks `parts` as one entry. Returns `None` if no such entry exists.
    fn check_joined_parts(self, prose: &str, parts: &[Span]) -> Option<WordStatus> {
        match self.check_word(&prose[parts[0].start..parts[parts.len() - 1].end]) {
            Err(MisspellingKind::Unknown) => None,
            Err(MisspellingKind::CaseMismatch(_))
                if parts.iter().all(|part| self.check_part(prose, part).is_ok()) =>
            {
                Some(Ok(()))
            }
            status => Some(status),
        }
    }

    fn check_part(self, prose: &str, span: &Span) -> WordStatus {
        let word = &prose[span.clone()];
        if word.chars().nth(1).is_none() || self.is_foreign_script(word) {
            return Ok(());
        }
        let before = &prose[..span.start];
        let after = &prose[span.end..];
        // A name with an underscore is code.
        if before.ends_with('_') || after.starts_with('_') {
            return Ok(());
        }
        match self.check_word(word) {
            Err(MisspellingKind::CaseMismatch(_)) if is_in_package_name(before, word, after) => {
                Ok(())
            }
            Err(MisspellingKind::Unknown | MisspellingKind::CaseMismatch(_))
                if is_affix(prose, span) || self.is_alphanumeric_name(word) =>
            {
                Ok(())
            }
            status => status,
        }
    }

    /// Returns whether the word at `span` is listed with the dot or hyphen that follows it, as
    /// `approx.` and the German `Arbeits-` are.
    pub(super) fn is_abbreviation(self, prose: &str, span: &Span) -> bool {
        let mut after = prose[span.end..].chars();
        matches!(after.next(), Some('.' | '-'))
            && !after.next().is_some_and(char::is_alphanumeric)
            && self.check_word(&prose[span.start..=span.end]).is_ok()
    }

    /// Returns whether `word` uses a script that the English dictionary does not cover, such as
    /// Greek or Cyrillic.
    fn is_foreign_script(self, word: &str) -> bool {
        self.spell_checker.is_english()
            && word.contains(|character| matches!(character, 'µ' | '\u{370}'..='\u{1dff}'))
    }

    /// Returns whether `word` is a number with a unit, a hash, or a concatenation of known words
    /// and digits, which aspell also accepts.
    fn is_alphanumeric_name(self, word: &str) -> bool {
        if !word.contains(|character: char| character.is_ascii_digit()) {
            return false;
        }
        let letter_runs: Vec<Span> = find_runs(word, 0..word.len(), |character| {
            is_letter(character) || is_apostrophe(character)
        })
        .collect();
        let is_hex = word.trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_hash = (is_hex && word.len() >= MIN_HEX_HASH_LENGTH)
            || (word.len() >= MIN_HASH_LENGTH && letter_runs.len() >= MIN_HASH_LETTER_RUNS);
        let is_quantity = word.starts_with(|character: char| character.is_ascii_digit());
        is_hash
            || letter_runs.into_iter().map(|span| &word[trim_apostrophes(word, span)]).all(|run| {
                run.chars().nth(1).is_none()
                    || (is_quantity && run.len() <= MAX_AFFIX_LENGTH)
                    || self.check_word(run).is_ok()
            })
    }
}

/// Returns whether `word` is part of a package name such as `embedded-hal`, which is exempt from
/// case checks. A compound adjective such as "gpu-based" is not.
fn is_in_package_name(before: &str, word: &str, after: &str) -> bool {
    const ADJECTIVES: [&str; 7] =
        ["aware", "compatible", "friendly", "like", "only", "side", "specific"];
    let next = after.strip_prefix('-').and_then(|remaining| remaining.split('-').next());
    let is_adjective = |next: &str| next.ends_with("ed") || ADJECTIVES.contains(&next);
    !word.contains(char::is_uppercase)
        && next.map_or(before.ends_with('-'), |next| !is_adjective(next))
}

/// Returns whether the context makes the word at `span` part of a larger unit: code, a format
/// specifier, a generic type, a code point, a fixed phrase or an affixed word.
pub(super) fn is_affix(prose: &str, span: &Span) -> bool {
    let before = &prose[..span.start];
    let word = &prose[span.clone()];
    let after = &prose[span.end..];
    let is_next_to_code =
        before.strip_suffix(is_apostrophe).unwrap_or(before).ends_with(MASK_BYTE as char)
            || after.starts_with(MASK_BYTE as char);
    let is_one_of = |affixes: &[&str]| affixes.iter().any(|affix| affix.eq_ignore_ascii_case(word));
    ((is_next_to_code || before.ends_with('%')) && word.len() <= MAX_AFFIX_LENGTH)
        || after
            .strip_prefix('<')
            .is_some_and(|remaining| remaining.starts_with(char::is_alphabetic))
        || before.ends_with("U+")
        || is_in_phrase(before, word, after)
        || (after.starts_with(['-', '‑', ')', '/']) && is_one_of(&PREFIXES))
        || (before.ends_with(['-', '(']) && is_one_of(&SUFFIXES))
}

fn is_in_phrase(before: &str, word: &str, after: &str) -> bool {
    const SEPARATORS: [char; 4] = [' ', '\n', '\r', '-'];
    let is_word_boundary = |character: char| !character.is_alphanumeric();
    for (first, second) in PHRASES {
        let (neighbor, expected) = if word.eq_ignore_ascii_case(first) {
            (after.trim_start_matches(SEPARATORS).split(is_word_boundary).next(), second)
        } else if word.eq_ignore_ascii_case(second) {
            (before.trim_end_matches(SEPARATORS).rsplit(is_word_boundary).next(), first)
        } else {
            continue;
        };
        if neighbor.is_some_and(|neighbor| neighbor.eq_ignore_ascii_case(expected)) {
            return true;
        }
    }
    false
}

/// Returns the maximal runs of characters in `text[span]` that satisfy `predicate`.
fn find_runs(
    text: &str,
    span: Span,
    predicate: impl Fn(char) -> bool,
) -> impl Iterator<Item = Span> {
    let mut next = span.start;
    std::iter::from_fn(move || {
        let start = next + text[next..span.end].find(&predicate)?;
        next = text[start..span.end]
            .find(|character| !predicate(character))
            .map_or(span.end, |offset| start + offset);
        Some(start..next)
    })
}

fn trim_apostrophes(text: &str, span: Span) -> Span {
    let word = text[span.clone()].trim_start_matches(is_apostrophe);
    let start = span.end - word.len();
    start..start + word.trim_end_matches(is_apostrophe).len()
}

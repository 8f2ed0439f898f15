//! Matches acronyms to their expansions, with a variant of the Schwartz-Hearst algorithm.

use crate::text::Span;

/// Bytes of text that are searched for each letter of an acronym.
const SEARCH_BYTES_PER_LETTER: usize = 24;

/// Maximum number of words that an expansion has beyond one for each letter.
const MAX_EXTRA_WORDS: usize = 3;

/// Bytes after an acronym that are searched for a parenthesized expansion.
const MAX_TRAILING_EXPANSION_BYTES: usize = 120;

/// Returns `word` without the plural `s` of an acronym. Any other word is unchanged.
pub(crate) fn strip_acronym_plural(word: &str) -> &str {
    match word.strip_suffix('s') {
        Some(singular) if is_acronym(singular) => singular,
        _ => word,
    }
}

/// Returns whether `name` is one word with an uppercase letter, at least two uppercase letters or
/// digits, and no more lowercase than uppercase letters.
pub(crate) fn is_acronym(name: &str) -> bool {
    let uppercase_count = name.chars().filter(|character| character.is_uppercase()).count();
    let lowercase_count = name.chars().filter(|character| character.is_lowercase()).count();
    let digit_count = name.chars().filter(|character| character.is_numeric()).count();
    !name.contains(' ')
        && uppercase_count > 0
        && uppercase_count + digit_count >= 2
        && uppercase_count >= lowercase_count
}

/// Returns the suffix of `text` that expands `acronym`: it starts with the acronym's first letter
/// and contains all of its letters in order.
fn find_expansion_suffix<'a>(text: &'a str, acronym: &str) -> Option<&'a str> {
    let acronym = strip_acronym_plural(acronym);
    let letters: Vec<char> = acronym
        .chars()
        .filter(|character| character.is_alphabetic())
        .map(|letter| letter.to_ascii_lowercase())
        .collect();
    let window = &text[text
        .ceil_char_boundary(text.len().saturating_sub(SEARCH_BYTES_PER_LETTER * letters.len()))..];
    let clause = window.rsplit(|character: char| ".;:()\0\u{1}".contains(character)).next()?;
    let first_letter = *letters.first()?;
    let word_starts = clause.char_indices().rev().filter(|&(offset, character)| {
        character.is_alphanumeric() && !clause[..offset].ends_with(char::is_alphanumeric)
    });
    let mut candidates = Vec::new();
    for (start, initial) in word_starts.take(letters.len() + letters.len().min(MAX_EXTRA_WORDS)) {
        let long_form = &clause[start..];
        let repeats_acronym = long_form.split(' ').any(|word| word == acronym);
        if long_form.len() > acronym.len() + 2
            && initial.to_ascii_lowercase() == first_letter
            && !repeats_acronym
        {
            candidates.push(long_form);
        }
    }
    // A match by initials, such as "Local Data Share", takes priority over a shorter suffix that
    // only contains the letters.
    let initials_match =
        candidates.iter().find(|long_form| is_subsequence(&letters, iter_initials(long_form)));
    let letters_match = candidates
        .iter()
        .find(|long_form| !long_form.contains(',') && is_subsequence(&letters, long_form.chars()));
    initials_match.or(letters_match).copied()
}

fn iter_initials(text: &str) -> impl Iterator<Item = char> {
    text.split(|character: char| !character.is_alphanumeric())
        .filter_map(|word| word.chars().next())
}

fn is_subsequence(letters: &[char], mut text: impl Iterator<Item = char>) -> bool {
    letters.iter().all(|letter| text.any(|character| character.to_ascii_lowercase() == *letter))
}

/// Returns whether all of `long_form` is an expansion of the acronym `short_form`.
pub fn is_expansion_of(long_form: &str, short_form: &str) -> bool {
    is_acronym(short_form)
        && !is_acronym(long_form)
        && find_expansion_suffix(long_form, short_form)
            .is_some_and(|suffix| suffix.len() == long_form.len())
}

/// Returns the expansion next to the acronym at `acronym_range`: `long form (LF)` or `LF (long
/// form)`.
pub(crate) fn find_adjacent_expansion<'a>(text: &'a str, acronym_range: &Span) -> Option<&'a str> {
    let before = &text[..acronym_range.start];
    let short_form = &text[acronym_range.clone()];
    let after = &text[acronym_range.end..];
    if let Some(before) = before.strip_suffix('(')
        && after.starts_with([')', ','])
    {
        return find_expansion_suffix(before.trim_end(), short_form);
    }
    let after = after[..after.floor_char_boundary(MAX_TRAILING_EXPANSION_BYTES)]
        .trim_start()
        .strip_prefix('(')?;
    let (long_form, _) = after.split_once(')')?;
    find_expansion_suffix(long_form, short_form).filter(|suffix| suffix.len() == long_form.len())
}

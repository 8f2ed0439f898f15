//! Normalizes the case, hyphens and grammatical number of term names.

use unicode_normalization::UnicodeNormalization;

use super::acronym::is_acronym;
use crate::english::Locale;
use crate::english::inflection::derive_singular_forms;

/// The highest SCOWL rank at which a word is assumed to have its ordinary meaning.
pub(crate) const MAX_COMMON_WORD_RANK: u8 = 20;

/// Returns whether the case of `word` is significant, as in `CU`, `ReLU` or `L2` but not `Kernel`.
fn has_significant_case(word: &str) -> bool {
    let mut rest = word.chars();
    let starts_upper = rest.next().is_some_and(char::is_uppercase);
    let rest = rest.as_str();
    rest.contains(char::is_uppercase) || (starts_upper && !rest.contains(char::is_lowercase))
}

pub(crate) fn is_hyphen(character: char) -> bool {
    matches!(character, '-' | '‐' | '‑' | '‒' | '–' | '−')
}

/// Lowercases `word` unless its case is significant.
pub(crate) fn fold_word_case(word: &str) -> String {
    if has_significant_case(word) { word.to_owned() } else { word.to_lowercase() }
}

/// Normalizes `name` to NFC, folds the case of each word, and replaces hyphens with spaces.
pub(crate) fn fold_case(name: &str) -> String {
    let name = if name.is_ascii() { name.to_owned() } else { name.nfc().collect() };
    let words = name.split(|character| character == ' ' || is_hyphen(character));
    words.map(fold_word_case).collect::<Vec<_>>().join(" ")
}

/// Returns `name` case-folded and in the singular, the key that identifies entries for the same
/// term.
pub(crate) fn canonicalize_name(name: &str) -> String {
    let folded = fold_case(name);
    let (prefix, last_word) = folded.split_at(folded.rfind(' ').map_or(0, |offset| offset + 1));
    // Words such as "news" and, below, "generics" end in `s` but are not plurals.
    if ["means", "news", "series", "species"].contains(&last_word) {
        return folded;
    }
    derive_singular_forms(last_word)
        .find(|form| is_valid_singular(form))
        .map_or(folded.clone(), |singular| format!("{prefix}{singular}"))
}

fn is_valid_singular(word: &str) -> bool {
    is_acronym(word) || (Locale::ANY.get_frequency_rank(word).is_some() && !word.ends_with("ic"))
}

/// Returns whether `name` has a plural form but is a proper noun, like "Windows".
pub(super) fn is_proper_plural(name: &str, definition: &str) -> bool {
    let singular = canonicalize_name(name);
    if name.contains(' ')
        || has_significant_case(name)
        || !name.starts_with(char::is_uppercase)
        || singular == fold_case(name)
    {
        return false;
    }
    let definition = definition.to_lowercase();
    let is_described_as_singular =
        ["a ", "an "].iter().any(|article| definition.starts_with(article))
            || definition.starts_with(&format!("{} is ", fold_case(name)));
    let is_common_word =
        Locale::ANY.get_frequency_rank(&singular).is_some_and(|rank| rank <= MAX_COMMON_WORD_RANK);
    let is_known_name = Locale::ANY
        .find_case_variants(&fold_case(name))
        .capitalized
        .iter()
        .any(|form| form == name);
    let is_described_as_plural = definition.contains(&format!("{} are ", fold_case(name)));
    (is_described_as_singular && is_common_word) || (is_known_name && !is_described_as_plural)
}

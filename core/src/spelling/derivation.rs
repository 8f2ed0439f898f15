//! Detects words that are regular derivations or compounds of English words.

use crate::english::inflection::pluralize_word;
use crate::english::{Locale, MAX_COMMON_RANK};

const PREFIXES: &str = "anti auto bi co counter cross de dis down hyper inter intra macro mega meta micro mini \
    mis mono multi non out over poly post pre pseudo re semi sub super tri ultra un under up";

/// Each suffix, and the stem endings that it may replace.
const SUFFIXES: [(&str, &[&str]); 28] = [
    ("s", &[""]),
    ("es", &[""]),
    ("ed", &["", "e"]),
    ("ied", &["y"]),
    ("ing", &["", "e"]),
    ("er", &["", "e"]),
    ("ers", &["", "e"]),
    ("ator", &["ate"]),
    ("ators", &["ate"]),
    ("able", &["", "e"]),
    ("iable", &["y"]),
    ("ability", &["", "e", "able"]),
    ("ation", &["ate"]),
    ("ization", &["", "ize"]),
    ("isation", &["", "ise"]),
    ("ification", &["", "ify"]),
    ("ize", &[""]),
    ("ized", &[""]),
    ("ify", &["", "e"]),
    ("ness", &[""]),
    ("iness", &["y"]),
    ("ly", &[""]),
    ("ically", &["ic"]),
    ("ity", &[""]),
    ("ful", &[""]),
    ("less", &[""]),
    ("like", &[""]),
    ("wise", &[""]),
];

/// The minimum length of a common word as a stem or as one part of a compound.
const MIN_COMMON_STEM_LENGTH: usize = 3;
/// The minimum length of any other dictionary word in those roles, and of the text after a prefix.
const MIN_STEM_LENGTH: usize = 4;
/// The minimum length of a stem that is not in the dictionary but is frequent in the site.
pub(super) const MIN_CORPUS_WORD_LENGTH: usize = 5;

/// How a word may have been formed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Derivation {
    /// With a prefix or a suffix: `unversioned`.
    Affixed,
    /// From two words: `dataflow`.
    Compound,
}

/// Returns how `lowercase` may have been formed. The words that satisfy `is_corpus_word` are valid
/// stems, in addition to dictionary words.
pub(super) fn detect_derivation(
    lowercase: &str,
    is_corpus_word: &dyn Fn(&str) -> bool,
) -> Option<Derivation> {
    let mut remainders =
        PREFIXES.split_whitespace().filter_map(|prefix| lowercase.strip_prefix(prefix));
    if has_known_stem(lowercase, is_corpus_word)
        || remainders
            .any(|rest| rest.len() >= MIN_STEM_LENGTH && has_known_stem(rest, is_corpus_word))
    {
        return Some(Derivation::Affixed);
    }
    (MIN_COMMON_STEM_LENGTH..=lowercase.len().saturating_sub(MIN_COMMON_STEM_LENGTH))
        .filter_map(|offset| lowercase.split_at_checked(offset))
        .any(|(left, right)| is_stem(left, &|_| false) && is_stem(right, &|_| false))
        .then_some(Derivation::Compound)
}

/// Returns whether `word` is a stem, with or without one suffix.
fn has_known_stem(word: &str, is_corpus_word: &dyn Fn(&str) -> bool) -> bool {
    is_stem(word, is_corpus_word) || derive_stems(word).any(|stem| is_stem(&stem, is_corpus_word))
}

fn is_stem(word: &str, is_corpus_word: &dyn Fn(&str) -> bool) -> bool {
    match Locale::ANY.get_frequency_rank(word) {
        Some(..=MAX_COMMON_RANK) => word.len() >= MIN_COMMON_STEM_LENGTH,
        Some(_) => word.len() >= MIN_STEM_LENGTH,
        None => word.len() >= MIN_CORPUS_WORD_LENGTH && is_corpus_word(word),
    }
}

/// Returns the strings that yield `word` when a suffix is added by the regular spelling rules.
fn derive_stems(word: &str) -> impl Iterator<Item = String> {
    SUFFIXES.iter().flat_map(move |(suffix, stem_endings)| {
        let base = word.strip_suffix(suffix).filter(|base| is_regular_suffixation(base, suffix));
        let undoubled_stem = base.and_then(|base| match base.as_bytes() {
            [.., previous, last] if previous == last && suffix.starts_with(['a', 'e', 'i']) => {
                Some(base[..base.len() - 1].to_owned())
            }
            _ => None,
        });
        base.into_iter()
            .flat_map(|base| {
                stem_endings.iter().map(move |stem_ending| format!("{base}{stem_ending}"))
            })
            .chain(undoubled_stem)
    })
}

/// Returns whether `base` followed by `suffix` obeys the spelling rules. "useing", "librarys" and
/// "basesed" do not.
fn is_regular_suffixation(base: &str, suffix: &str) -> bool {
    let keeps_silent_e = base.ends_with('e') && suffix.starts_with(['e', 'i']);
    let is_inflected = (base.ends_with('s') && !base.ends_with("ss") && !base.ends_with("us"))
        || base.ends_with("ed");
    match suffix {
        "s" | "es" => pluralize_word(base) == format!("{base}{suffix}") && !is_inflected,
        "ly" | "ness" => true,
        _ => !keeps_silent_e && !is_inflected,
    }
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;

    #[test_case("redownloading", Some(Derivation::Affixed) ; "prefix and suffix")]
    #[test_case("unzippable", Some(Derivation::Affixed) ; "doubled consonant")]
    #[test_case("tilequeue", Some(Derivation::Compound) ; "compound")]
    #[test_case("wrieteing", None ; "misspelled stem")]
    #[test_case("querys", None ; "malformed plural")]
    fn detects_only_regular_derivations(word: &str, expected: Option<Derivation>) {
        assert_eq!(detect_derivation(word, &|_| false), expected);
    }
}

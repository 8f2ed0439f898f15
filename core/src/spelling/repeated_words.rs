//! Detects a word that occurs twice in a row.

use super::compound::{is_apostrophe, is_joiner};
use super::fix::is_sentence_start;
use super::lexicon::LetterCase;
use super::people::contains_word;
use crate::english::Locale;
use crate::markup::{MASK_BYTE, ParsedText, Style};
use crate::text::Span;

/// Words whose repetition is valid in English or in C++.
const REPEATABLE_WORDS: [&str; 17] = [
    "blah", "bye", "can", "do", "far", "had", "her", "log", "long", "many", "much", "no", "really",
    "so", "template", "that", "very",
];

/// Each preposition, with the words that form a fixed phrase after it: "at least".
const PREPOSITIONAL_PHRASES: [(&str, &str); 7] = [
    (
        "at",
        "all best compile first last least most once present random run runtime startup times worst",
    ),
    ("by", "accident default design hand mistake"),
    ("for", "example free good instance now"),
    (
        "in",
        "addition advance case fact full general order parallel particular place practice time turn",
    ),
    ("of", "course"),
    ("on", "average demand purpose request startup time"),
    ("with", "care caution ease"),
];

/// Each preposition, with the verbs whose clause it can end: "the files to look at".
const PREPOSITIONAL_VERBS: [(&str, &str); 6] = [
    ("at", "aim aims arrive arrives look looks point points"),
    ("for", "ask asks look looks pay pays search wait waits"),
    ("in", "bring fill pass passes pull put take"),
    ("of", "aware consist consists"),
    ("on", "depend depends relies rely run runs work works"),
    ("with", "deal deals dealt work works"),
];

/// Each particle, with the verbs that it completes, so that any preposition can follow: "log in in
/// a browser".
const PHRASAL_VERBS: [(&str, &str); 2] = [
    ("in", "log logged logging logs opt opted opting opts sign signed signing signs"),
    ("on", "switch switched turn turned turning turns"),
];

/// Returns whether the tokens at `first` and `second` are the same English word, separated only by
/// whitespace.
pub(super) fn is_repeated_word(prose: &str, first: &Span, second: &Span) -> bool {
    prose[first.clone()].eq_ignore_ascii_case(&prose[second.clone()])
        && prose[first.end..second.start].trim_ascii().is_empty()
        && Locale::ANY.get_frequency_rank(&prose[second.clone()]).is_some()
}

/// Returns whether the context indicates that the two words at `span` are an accidental repetition.
pub(super) fn is_accidental_repetition(parsed: &ParsedText, span: &Span) -> bool {
    let before = &parsed.prose[..span.start];
    let after = &parsed.prose[span.end..];
    let mut words = parsed.prose[span.clone()].split_ascii_whitespace();
    let first = words.next().unwrap_or_default();
    let second = words.next().unwrap_or_default();
    let segments = parsed.find_overlapping_segments(span);
    let has_no_markup_boundary =
        segments.iter().skip(1).all(|segment| !segment.style.contains(Style::MARKUP_BOUNDARY));
    let is_link_start = segments[0].style - Style::MARKUP_BOUNDARY == Style::empty()
        && ["an", "the"].contains(&second);
    // In "the Build build" and "*type* type", the first word is a name.
    (first == second || is_sentence_start(before) && first.len() > 1)
        && (first.len() > 1 || first == "a")
        && LetterCase::from_word(second) == LetterCase::Lower
        && !REPEATABLE_WORDS.contains(&second)
        && (has_no_markup_boundary || is_link_start)
        && !before.ends_with(is_connector)
        && !after.starts_with(is_connector)
        && !is_phrase_boundary(before, second, after)
}

/// Returns whether the first `preposition` belongs to the verb that ends `before`, and the second
/// one starts a new phrase.
fn is_phrase_boundary(before: &str, preposition: &str, after: &str) -> bool {
    let is_separator = |character: char| !character.is_alphabetic();
    let is_listed = |table: &[(&str, &str)], word: &str| {
        table.iter().any(|(key, words)| *key == preposition && contains_word(words, word))
    };
    let mut preceding_words = before.trim_end().rsplit(is_separator);
    let mut verb = preceding_words.next().unwrap_or_default();
    if matches!(verb, "it" | "them") {
        verb = preceding_words.next().unwrap_or_default();
    }
    let next_word = after.trim_start().split(is_separator).next().unwrap_or_default();
    let is_verb =
        verb.ends_with("ed") || verb.ends_with("ing") || is_listed(&PREPOSITIONAL_VERBS, verb);
    is_listed(&PHRASAL_VERBS, verb) || (is_verb && is_listed(&PREPOSITIONAL_PHRASES, next_word))
}

/// Returns whether `character` joins the adjacent word to a compound, a path or inline code.
fn is_connector(character: char) -> bool {
    is_joiner(character)
        || is_apostrophe(character)
        || ['/', ':', MASK_BYTE as char].contains(&character)
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use crate::testing::TestProject;

    #[test_case("It points at at most one file." => 0 ; "verb and fixed phrase")]
    #[test_case("They are passed in in order." => 0 ; "participle and fixed phrase")]
    #[test_case("Sign in in a browser, and turn it on on Linux." => 0 ; "phrasal verbs")]
    #[test_case("It needs at at least one file." => 1 ; "fixed phrase only")]
    #[test_case("It looked at at the file." => 1 ; "verb only")]
    fn counts_repeated_prepositions(page: &str) -> usize {
        TestProject::new(&[("a.md", page)]).run_check(&[]).len()
    }
}

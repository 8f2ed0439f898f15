//! Decides whether a given text may replace a word, without parsing the file again.

use super::fix_context::slice_context;
use super::people::contains_word;
use crate::diagnostic::{Article, Diagnostic, Rule, SkipReason, WordContext};
use crate::text::collapse_whitespace;

const ARROWS: [&str; 5] = ["->", "=>", "→", "⇒", "<-"];

/// Words that show that a line is about a spelling.
const SPELLING_WORDS: &str = "misspelled misspelling misspellings misspelt spelled spelt \
    typo typos";

/// Words that show that a line with both a word and its replacement compares the two.
const COMPARISON_WORDS: &str = "avoid called changed corrected deprecated formerly instead \
    known prefer previously rather rename renamed replace replaced spelling";

/// The words that may stand between a word and its replacement in a comparison.
const CONNECTING_WORDS: &str = "a an as be becomes by for into is never not now or read \
    should to vs was with";

/// Pronouns that a verb agrees with.
const SUBJECT_PRONOUNS: &str = "he i it she they we you";

/// Prefixes whose first letter does not show whether the first sound is a vowel.
const AMBIGUOUS_PREFIXES: [&str; 15] = [
    "eu", "ew", "heir", "herb", "hono", "hones", "hour", "once", "one", "ub", "uni", "ur", "us",
    "ut", "x",
];

/// Returns the reason why `replacement` must not replace the text of `diagnostic`, if any.
pub(crate) fn find_skip_reason(diagnostic: &Diagnostic, replacement: &str) -> Option<SkipReason> {
    let Some(context) = &diagnostic.word_context else { return Some(SkipReason::Structure) };
    if context.skip_reason.is_some() {
        return context.skip_reason;
    }
    let word = diagnostic.text.as_str();
    let raw_text = &diagnostic.location.source.text()[diagnostic.location.span.clone()];
    let is_case_change = word.to_lowercase() == replacement.to_lowercase();
    // Lowercasing one word of a title or of a longer name is wrong, although its anchor stays.
    let removes_capital = is_case_change
        && diagnostic.rule == Rule::PreferredTerm
        && replacement.starts_with(char::is_lowercase);
    let is_name = if is_case_change {
        context.is_in_capitalized_phrase && replacement.starts_with(char::is_lowercase)
    } else {
        context.is_capitalized || context.is_in_capitalized_phrase
    };
    let keeps_width = raw_text.chars().count() == replacement.chars().count()
        && replacement.len() == raw_text.len()
        && !raw_text.contains('\n');
    if has_delimiter(replacement) || (context.is_in_code && !is_plain_text(replacement)) {
        Some(SkipReason::Structure)
    } else if context.is_anchor && (!is_case_change || removes_capital) {
        Some(SkipReason::Anchor)
    } else if is_name {
        Some(SkipReason::Name)
    } else if is_mention(diagnostic, replacement, is_case_change) {
        Some(SkipReason::Mention)
    } else if !is_case_change && breaks_grammar(diagnostic, context, replacement) {
        Some(SkipReason::Grammar)
    } else if context.is_fixed_width && !keeps_width {
        Some(SkipReason::Alignment)
    } else {
        None
    }
}

/// Returns whether `text` has only letters, digits, spaces and hyphens, so that it is not markup.
pub(crate) fn is_plain_text(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|character| character.is_alphanumeric() || " -".contains(character))
}

/// Returns whether `replacement` is blank, or has syntax that a compiler, a YAML parser or a
/// template engine would read before the markup is parsed.
fn has_delimiter(replacement: &str) -> bool {
    replacement.is_empty()
        || replacement.trim() != replacement
        || replacement.contains(char::is_control)
        || replacement.ends_with(':')
        || ["\\", "/*", "*/", ": ", " #", "{{", "{%"].iter().any(|text| replacement.contains(text))
}

fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Returns whether the line of `diagnostic` is about its word, or compares it with `replacement`.
fn is_mention(diagnostic: &Diagnostic, replacement: &str, is_case_change: bool) -> bool {
    let source = diagnostic.location.source.text();
    let (before, after) = slice_context(source, &diagnostic.location.span, '\n');
    let is_padding = |character: char| character.is_whitespace() || "*_`".contains(character);
    let has_adjacent_arrow = ARROWS.iter().any(|arrow| {
        before.trim_end_matches(is_padding).ends_with(arrow)
            || after.trim_start_matches(is_padding).trim_start_matches("-").starts_with('>')
            || after.trim_start_matches(is_padding).starts_with(arrow)
    });
    let words_before: Vec<&str> = split_words(before).collect();
    let words_after: Vec<&str> = split_words(after).collect();
    let has_any_word = |candidates: &str| {
        words_before.iter().chain(&words_after).any(|word| contains_word(candidates, word))
    };
    let is_introduced = diagnostic.rule != Rule::RepeatedWord
        && matches!(words_before[..], [.., article, "word" | "term"] if article.eq_ignore_ascii_case("the"));
    if has_adjacent_arrow || is_introduced || has_any_word(SPELLING_WORDS) {
        return true;
    }
    if diagnostic.rule == Rule::RepeatedWord {
        return false;
    }

    let expected_words: Vec<&str> = split_words(replacement).collect();
    let is_replacement = |words: &[&str]| {
        words.iter().zip(&expected_words).all(|(word, expected)| {
            word == expected || (!is_case_change && word.eq_ignore_ascii_case(expected))
        })
    };
    let word_count = expected_words.len().max(1);
    let is_comparison =
        has_any_word(COMPARISON_WORDS) || ARROWS.iter().any(|arrow| after.contains(arrow));
    let are_connecting = |words: &[&str]| {
        is_comparison
            || (is_case_change && words == ["and"])
            || words.iter().all(|word| contains_word(CONNECTING_WORDS, word))
    };
    // A comparison may continue on an adjacent line, but not in another sentence.
    let (before, after) = if is_comparison {
        (before, after)
    } else {
        let (before, after) = slice_context(source, &diagnostic.location.span, '.');
        let before = before.rsplit("\n\n").next().unwrap_or_default();
        (before, after.split("\n\n").next().unwrap_or_default())
    };
    let words_before: Vec<&str> = split_words(before).collect();
    let words_after: Vec<&str> = split_words(after).collect();
    let previous_index = words_before.windows(word_count).rposition(is_replacement);
    let next_index = words_after.windows(word_count).position(is_replacement);
    previous_index.is_some_and(|index| are_connecting(&words_before[index + word_count..]))
        || next_index.is_some_and(|index| are_connecting(&words_after[..index]))
}

/// Returns whether `replacement` may disagree with the article, the verb or the full stop around
/// the text of `diagnostic`.
fn breaks_grammar(diagnostic: &Diagnostic, context: &WordContext, replacement: &str) -> bool {
    let word = collapse_whitespace(&diagnostic.text);
    let keeps_first_sound = word.get(..3).is_some_and(|prefix| replacement.starts_with(prefix));
    let breaks_article = context.article.is_some()
        && !keeps_first_sound
        && select_article(replacement) != context.article;
    let breaks_full_stop = match (word.ends_with('.'), replacement.ends_with('.')) {
        (true, false) => !context.is_sentence_continued,
        (false, true) => context.precedes_full_stop,
        _ => false,
    };
    let breaks_agreement =
        diagnostic.rule == Rule::PreferredTerm && contains_word(SUBJECT_PRONOUNS, &word);
    breaks_article || breaks_full_stop || breaks_agreement
}

/// Returns the indefinite article for `phrase`, or `None` if its spelling does not determine one.
fn select_article(phrase: &str) -> Option<Article> {
    const VOWELS: [char; 5] = ['a', 'e', 'i', 'o', 'u'];
    let word = split_words(phrase).next()?;
    let lowercase = word.to_lowercase();
    let is_acronym = word.chars().skip(1).any(char::is_uppercase)
        || !lowercase.contains(|letter| VOWELS.contains(&letter) || letter == 'y');
    // These consonants sound like consonants both in a word and as the name of a letter.
    if lowercase.starts_with(|letter| "bcdgjkpqtvwyz".contains(letter)) {
        return Some(Article::A);
    }
    if is_acronym
        || !word.starts_with(|letter: char| letter.is_ascii_alphabetic())
        || AMBIGUOUS_PREFIXES.iter().any(|prefix| lowercase.starts_with(prefix))
    {
        return None;
    }
    Some(if lowercase.starts_with(VOWELS) { Article::An } else { Article::A })
}

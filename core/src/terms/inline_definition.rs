//! Detects sentences that define a term themselves, where an annotation would be redundant.

use super::disambiguation::get_last_word;
use crate::glossary::{Term, acronym};
use crate::markup::BLOCK_SEPARATOR;
use crate::text::Span;

/// Bytes of context on each side of a match.
const CONTEXT_BYTES: usize = 120;

/// Returns whether the surrounding sentence defines or expands the term at `span`.
pub(super) fn is_defined_inline(prose: &str, span: &Span, term: Option<&Term>) -> bool {
    let before =
        &prose[prose.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES))..span.start];
    let after = &prose[span.end..prose.floor_char_boundary(span.end + CONTEXT_BYTES)];
    if has_defining_phrase(before, after) {
        return true;
    }
    let parenthesized = after.trim_start().strip_prefix('(');
    if !before.ends_with('(') && parenthesized.is_none() {
        return false;
    }
    // Compare with the entry too, because an expansion such as that of XLA lacks some of the
    // letters.
    let has_adjacent_expansion = term.is_some_and(|term| {
        // An entry's definition may consist only of the expansion.
        let long_form = normalize_expansion(
            &term.expansion.clone().unwrap_or_else(|| term.definition.to_plain_text()),
        );
        normalize_expansion(before).ends_with(&format!("{long_form}("))
            || normalize_expansion(after).starts_with(&format!("({long_form}"))
    });
    has_adjacent_expansion || acronym::find_adjacent_expansion(prose, span).is_some()
}

fn normalize_expansion(text: &str) -> String {
    text.to_lowercase().replace(|character: char| character.is_whitespace() || character == '-', "")
}

/// Returns whether `before` and `after` form a definition: "A wavefront is a…", "HIP stands for…"
/// or "…, called a wavefront".
fn has_defining_phrase(before: &str, after: &str) -> bool {
    const DEFINING_VERBS: [&str; 12] = [
        "is a ",
        "is an ",
        "is the ",
        "are the ",
        "are a ",
        "refers to ",
        "refer to ",
        "stands for ",
        "stand for ",
        "is short for ",
        "is defined as ",
        "are defined as ",
    ];
    const NAMING_PHRASES: [&str; 9] = [
        " called",
        "-called",
        " known as",
        " referred to as",
        " termed",
        " the term",
        " call this",
        " call it",
        " call these",
    ];
    let before = before.trim_end_matches(['"', '“']);
    let prefix = before.trim_end();
    let article = get_last_word(before);
    let has_article = ["a", "an", "the"].iter().any(|known| known.eq_ignore_ascii_case(article));
    let prefix =
        if has_article { prefix[..prefix.len() - article.len()].trim_end() } else { prefix };
    if NAMING_PHRASES
        .iter()
        .any(|phrase| starts_with_phrase(prefix.bytes().rev(), phrase.bytes().rev()))
    {
        return true;
    }
    if !(prefix.is_empty() || prefix.ends_with(['.', '!', '?', BLOCK_SEPARATOR])) {
        return false;
    }
    // A parenthesized acronym may precede the verb.
    let rest = after.trim_start();
    let rest = rest
        .strip_prefix('(')
        .and_then(|inside| inside.split_once(')'))
        .map_or(rest, |(_, rest)| rest);
    DEFINING_VERBS.iter().any(|verb| starts_with_phrase(rest.trim_start().bytes(), verb.bytes()))
}

/// Returns whether `text` starts with `phrase`. A line break in `text` matches a space.
fn starts_with_phrase(
    mut text: impl Iterator<Item = u8>,
    mut phrase: impl Iterator<Item = u8>,
) -> bool {
    phrase.all(|expected| {
        text.next().is_some_and(|byte| byte == expected || (byte, expected) == (b'\n', b' '))
    })
}

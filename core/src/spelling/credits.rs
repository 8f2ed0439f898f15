//! Finds the text that credits people, where a word in any letter case may be a name or a handle.
//!
//! These ranges only prevent fixes, so they are broad. [`super::people`] suppresses diagnostics, so
//! it needs stronger evidence.

use std::path::Path;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::fix_context::split_text_blocks;
use super::people::{ATTRIBUTION_WORDS, build_searcher, contains_word};
use crate::markup::{BlockKind, ParsedText};
use crate::text::{Span, coalesce_spans, overlaps_any_span};

/// The prefixes of the words, and of the file names, that introduce people.
const CREDIT_PREFIXES: [&str; 10] = [
    "acknowledg",
    "committer",
    "contributor",
    "credit",
    "kudos",
    "maintainer",
    "people",
    "reviewer",
    "sponsor",
    "thank",
];

/// Words that introduce people, but are also the prefixes of unrelated words.
const CREDIT_WORDS: &str = "author authors contributed members team";

/// The maximum number of words in a name.
const MAX_NAME_WORD_COUNT: usize = 4;

/// Matches each block that has a credit word or an attribution. Most blocks have neither.
static CREDIT_SEARCHER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let credit_words = CREDIT_PREFIXES.into_iter().chain(CREDIT_WORDS.split(' '));
    build_searcher(credit_words.chain(["by", "copyright", "@"]))
});

/// Returns the sorted, disjoint ranges of `parsed.text` that may list people. `path` is its file.
pub(super) fn find_credit_ranges(path: &Path, parsed: &ParsedText) -> Vec<Span> {
    let is_credit_file = is_credit_word(&path.file_stem().unwrap_or_default().to_string_lossy());
    let heading_ranges = collect_block_ranges(parsed, |kind| matches!(kind, BlockKind::Heading(_)));
    let item_ranges =
        collect_block_ranges(parsed, |kind| matches!(kind, BlockKind::ListItem | BlockKind::Cell));
    let mut ranges = Vec::new();
    let mut is_credit_section = is_credit_file;
    // The preceding block that mentions people, if only names have followed it.
    let mut introduction: Option<&str> = None;
    for block in split_text_blocks(parsed) {
        let text = &parsed.text[block.clone()];
        let may_have_credit = CREDIT_SEARCHER.is_match(text);
        let has_credit_word =
            may_have_credit && text.split(|next: char| !next.is_alphabetic()).any(is_credit_word);
        if overlaps_any_span(&heading_ranges, &block) {
            is_credit_section = is_credit_file || has_credit_word;
            introduction = None;
            continue;
        }
        let is_item = overlaps_any_span(&item_ranges, &block);
        let is_credit_list =
            is_credit_section || introduction.is_some_and(|text| text.ends_with(':'));
        let may_list_names =
            is_credit_section || introduction.is_some() || (is_item && has_handle(text));
        if (is_item && is_credit_list) || (may_list_names && is_name_list(text)) {
            ranges.push(block);
        } else {
            introduction = has_credit_word.then_some(text.trim_end());
            if may_have_credit {
                push_attributions(text, block.start, &mut ranges);
            }
        }
    }
    coalesce_spans(&mut ranges);
    ranges
}

fn collect_block_ranges(parsed: &ParsedText, has_kind: impl Fn(BlockKind) -> bool) -> Vec<Span> {
    let blocks = parsed.blocks.iter().filter(|block| has_kind(block.kind));
    let mut ranges: Vec<Span> = blocks.map(|block| block.text_range.clone()).collect();
    coalesce_spans(&mut ranges);
    ranges
}

/// Returns whether `text` ends with one word in parentheses, as in `name (handle)`.
fn has_handle(text: &str) -> bool {
    let last_token = text.split_whitespace().next_back().unwrap_or_default();
    let handle = last_token.strip_prefix('(').and_then(|token| token.strip_suffix(')'));
    handle.is_some_and(|handle| handle.trim_start_matches('@').starts_with(char::is_alphabetic))
}

fn is_credit_word(word: &str) -> bool {
    let has_prefix = |prefix: &&str| {
        word.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    CREDIT_PREFIXES.iter().any(has_prefix) || contains_word(CREDIT_WORDS, word)
}

/// Returns whether `text` consists of phrases that are short enough to be names.
fn is_name_list(text: &str) -> bool {
    let mut phrases = text.split([',', ';', '|', '(', ')', '<', '\n', '·', '•']);
    phrases.all(|phrase| phrase.split_whitespace().count() <= MAX_NAME_WORD_COUNT)
}

/// Appends the ranges of the names in the running `text`, which starts at `text_start`: the rest of
/// a sentence after `thanks` or `reported by`, a short final `by` phrase, and the words before a
/// handle or an e-mail address.
fn push_attributions(text: &str, text_start: usize, ranges: &mut Vec<Span>) {
    let mut token_starts: Vec<usize> = Vec::new();
    let mut previous_word = "";
    let mut is_attribution = false;
    let mut by_index = None;
    let mut offset = text_start;
    for raw_token in text.split_inclusive(char::is_whitespace) {
        let span = offset..offset + raw_token.len();
        offset = span.end;
        let token = raw_token.trim_end();
        if token.is_empty() {
            continue;
        }
        let word = token.trim_matches(|character: char| !character.is_alphanumeric());
        let ends_sentence = token.ends_with(['.', '!', '?']) && word.len() > 1;
        let index = token_starts.len();
        token_starts.push(span.start);
        if is_attribution {
            ranges.push(span.clone());
        }
        let is_last = ends_sentence || token.ends_with(')') || span.end == text_start + text.len();
        if is_last
            && let Some(by_index) = by_index.take()
            && index - by_index <= 2
        {
            ranges.push(token_starts[by_index]..span.end);
        }
        if token.starts_with(['(', '<']) && token.contains('@') {
            ranges.push(token_starts[index.saturating_sub(MAX_NAME_WORD_COUNT - 1)]..span.end);
        }
        if word.eq_ignore_ascii_case("by") {
            by_index = Some(index);
            is_attribution |= contains_word(ATTRIBUTION_WORDS, previous_word)
                || contains_word("developed fixed found", previous_word);
        }
        is_attribution |= contains_word("copyright kudos thank thanks", word)
            || (token.ends_with(':') && (is_credit_word(word) || word.ends_with("-by")));
        is_attribution &= !ends_sentence;
        previous_word = word;
    }
}

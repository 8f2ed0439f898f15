//! Recognizes the identifiers in prose, whose letter case the author cannot choose.

use std::cell::OnceCell;

use crate::markup::{BlockKind, Link, ParsedText};
use crate::text::Span;

/// The maximum length of a commit scope on each side of a word. It keeps the search linear.
const MAX_SCOPE_LENGTH: usize = 60;

/// A page is a changelog if one of its headings has a word that starts with one of these.
const CHANGELOG_WORDS: [&str; 7] =
    ["changelog", "changes", "changed", "release", "unreleased", "history", "news"];

/// Finds the identifiers of one page. Each index is built on first use.
pub(super) struct IdentifierContext<'a> {
    parsed: &'a ParsedText,
    /// The sorted ranges of the link texts that their own URLs contain.
    name_link_ranges: OnceCell<Vec<Span>>,
    /// The sorted ranges of the scopes that start the list items of a changelog.
    scope_prefix_ranges: OnceCell<Vec<Span>>,
}

impl<'a> IdentifierContext<'a> {
    pub(super) fn new(parsed: &'a ParsedText) -> Self {
        Self { parsed, name_link_ranges: OnceCell::new(), scope_prefix_ranges: OnceCell::new() }
    }

    /// Returns whether the word at `text_range` is part of a commit scope or of a linked name.
    pub(super) fn is_identifier(&self, text_range: &Span) -> bool {
        let parsed = self.parsed;
        let is_in_ranges = |ranges: &[Span]| {
            let index = ranges.partition_point(|range| range.end <= text_range.start);
            ranges.get(index).is_some_and(|range| range.start <= text_range.start)
        };
        is_in_commit_scope(&parsed.text, text_range)
            || is_commit_type(&parsed.text, text_range)
            || is_in_ranges(self.name_link_ranges.get_or_init(|| find_name_links(parsed)))
            || is_in_ranges(self.scope_prefix_ranges.get_or_init(|| find_scope_prefixes(parsed)))
    }
}

fn is_scope_character(character: char) -> bool {
    character.is_alphanumeric() || "-_/.,@+*".contains(character)
}

/// Returns whether `span` is inside the parentheses of `type(scope):` or `type(scope)!:`.
fn is_in_commit_scope(text: &str, span: &Span) -> bool {
    let is_in_scope = |character| is_scope_character(character) || character == ' ';
    let window_start = text.floor_char_boundary(span.start.saturating_sub(MAX_SCOPE_LENGTH));
    let window_end = text.floor_char_boundary(span.end + MAX_SCOPE_LENGTH);
    let before = text[window_start..span.start].trim_end_matches(is_in_scope);
    let after = text[span.end..window_end].trim_start_matches(is_in_scope);
    before.strip_suffix('(').is_some_and(|commit_type| commit_type.ends_with(char::is_lowercase))
        && (after.starts_with("):") || after.starts_with(")!:"))
}

/// Returns whether `span` is the `type` of `type(scope):`.
fn is_commit_type(text: &str, span: &Span) -> bool {
    text[span.end..].starts_with('(') && is_in_commit_scope(text, &(span.end + 1..span.end + 1))
}

fn find_scope_prefixes(parsed: &ParsedText) -> Vec<Span> {
    if !is_changelog(parsed) {
        return Vec::new();
    }
    let mut ranges = Vec::new();
    for block in parsed.blocks.iter().filter(|block| block.kind == BlockKind::ListItem) {
        let item = parsed.text[block.text_range.clone()].trim_start();
        let start = block.text_range.end - item.len();
        let prefix = &item[..item.floor_char_boundary(MAX_SCOPE_LENGTH)];
        ranges.extend(measure_scope_prefix(prefix).map(|length| start..start + length));
    }
    ranges
}

/// Returns the length of the lowercase `scope:`, `a, b:`, `[scope]` or `(scope)` that starts `item`.
fn measure_scope_prefix(item: &str) -> Option<usize> {
    let (content, terminator) = match item.as_bytes().first()? {
        b'[' => (&item[1..], ']'),
        b'(' => (&item[1..], ')'),
        _ => (item, ':'),
    };
    let (scopes, remaining) = content.split_once(terminator)?;
    let is_scope = |scope: &str| {
        scope.chars().all(|character| is_scope_character(character) && !character.is_uppercase())
    };
    scopes.split(", ").all(is_scope).then_some(item.len() - remaining.len())
}

/// Returns whether a heading names a version or a changelog. A page without any heading may be a
/// fragment of one.
fn is_changelog(parsed: &ParsedText) -> bool {
    let mut headings = parsed
        .blocks
        .iter()
        .filter(|block| matches!(block.kind, BlockKind::Heading(_)))
        .map(|block| parsed.text[block.text_range.clone()].to_lowercase())
        .peekable();
    headings.peek().is_none()
        || headings.any(|heading| {
            let has_version = heading.as_bytes().array_windows().any(|[major, dot, minor]| {
                major.is_ascii_digit() && *dot == b'.' && minor.is_ascii_digit()
            });
            has_version
                || heading
                    .split_whitespace()
                    .any(|word| CHANGELOG_WORDS.iter().any(|prefix| word.starts_with(prefix)))
        })
}

fn find_name_links(parsed: &ParsedText) -> Vec<Span> {
    let mut ranges: Vec<Span> = parsed
        .links
        .iter()
        .filter(|link| is_named_in_target(parsed, link))
        .map(|link| link.text_range.clone())
        .collect();
    ranges.sort_by_key(|range| range.start);
    ranges
}

/// Returns whether the target of `link` contains its whole text verbatim. The host counts only for
/// a home page: `[github](https://github.com/acme)` names a service, and not a package.
fn is_named_in_target(parsed: &ParsedText, link: &Link) -> bool {
    let name = parsed.text.get(link.text_range.clone()).unwrap_or_default().trim();
    if name.is_empty() || name.contains(char::is_whitespace) {
        return false;
    }
    let mut target = link.target.as_str();
    if let Some((_, address)) = target.split_once("://")
        && let Some((_, path)) = address.split_once('/')
        && !path.is_empty()
    {
        target = path;
    }
    target.match_indices(name).any(|(start, _)| {
        !target[..start].ends_with(char::is_alphanumeric)
            && !target[start + name.len()..].starts_with(char::is_alphanumeric)
    })
}

//! Parses entries from list items, paragraphs and lines: `name: definition` and `*[NAME]:
//! definition`.

use super::acronym::is_acronym;
use super::definition_builder::find_link_target;
use super::entry::{EntryKind, GlossaryEntry};
use super::outline::Outline;
use crate::markup::{BLOCK_SEPARATOR, Style};
use crate::text::Span;

/// Maximum length of an entry's label, in characters.
pub(super) const MAX_LABEL_LENGTH: usize = 120;

/// Maximum number of words in each name of a label.
const MAX_NAME_WORDS: usize = 6;

/// Labels that start an admonition rather than an entry.
const ADMONITION_LABELS: [&str; 8] =
    ["example", "important", "note", "see", "see also", "source", "tip", "warning"];

const SEPARATORS: [&str; 13] = [
    " : ", " - ", " = ", " -- ", "–", "—", ": ", ":\n", " :\n", " -\n", "：", ":\u{a0}", "\u{a0}: ",
];

/// Parses `name: definition` at `span`. The name must be bold unless `allow_plain_name` is set.
pub(super) fn parse_item_entry(
    outline: &Outline<'_>,
    block: usize,
    span: Span,
    allow_plain_name: bool,
) -> Option<GlossaryEntry> {
    let parsed = outline.parsed;
    let start =
        span.end - parsed.text[span.clone()].trim_start_matches([BLOCK_SEPARATOR, ' ']).len();
    let text = &parsed.text[start..span.end];
    let prefix = text.char_indices().nth(MAX_LABEL_LENGTH).map_or(text, |(end, _)| &text[..end]);
    let head_range = start..start + prefix.find(BLOCK_SEPARATOR).unwrap_or(prefix.len());
    let separator = find_separator(outline, &head_range);
    let separator_range = match find_bold_name_end(outline, &head_range, span.end) {
        Some(end) if separator.as_ref().is_none_or(|separator| separator.start > end) => end..end,
        _ => separator?,
    };
    let entry = outline.build_entry(
        block,
        EntryKind::ListItem,
        start..separator_range.start,
        separator_range.end..span.end,
    );
    let is_bold = parsed.collect_styles(&(start..start + 1)).contains(Style::STRONG);
    let is_index_link =
        find_link_target(parsed, start).is_some_and(|target| target.starts_with('#'));
    let is_name = entry
        .label
        .split([',', '/', '('])
        .all(|name| name.split_whitespace().count() <= MAX_NAME_WORDS)
        && !entry.label.contains(". ")
        && !ADMONITION_LABELS.contains(&entry.label.to_lowercase().as_str());
    let has_definition = !outline.extract_plain_text(&entry.definition_range).is_empty();
    ((is_bold || allow_plain_name) && is_name && !is_index_link && has_definition).then_some(entry)
}

/// Returns the range of the first separator in `head_range` that is outside inline code.
fn find_separator(outline: &Outline<'_>, head_range: &Span) -> Option<Span> {
    let text = &outline.parsed.text[head_range.clone()];
    for (index, _) in text.char_indices() {
        // After a trailing colon, the definition may follow a `<br>` or be the next paragraph.
        let rest = &text[index..];
        let separator = match SEPARATORS.iter().find(|separator| rest.starts_with(**separator)) {
            Some(separator) => separator,
            None if rest == ":" => rest,
            None => continue,
        };
        let start = head_range.start + index;
        if !outline.parsed.collect_styles(&(start..start + 1)).contains(Style::CODE) {
            return Some(start..start + separator.len());
        }
    }
    None
}

/// Returns the end offset of a leading bold name if a new line or sentence follows it. Such a name
/// needs no separator.
fn find_bold_name_end(outline: &Outline<'_>, head_range: &Span, entry_end: usize) -> Option<usize> {
    let segments = outline.parsed.find_overlapping_segments(head_range).iter();
    let end = segments
        .take_while(|segment| segment.style.contains(Style::STRONG))
        .last()?
        .text_range
        .end
        .min(head_range.end);
    let rest = &outline.parsed.text[end..entry_end];
    let starts_line =
        rest.starts_with([BLOCK_SEPARATOR, '\n']) && !rest.trim_start().starts_with([':', '-']);
    let starts_sentence =
        rest.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_uppercase));
    (starts_line || starts_sentence).then_some(end)
}

/// Parses the lines of `paragraph` that have the form `*[CU]: compute unit`.
pub(super) fn parse_abbreviations(outline: &Outline<'_>, paragraph: usize) -> Vec<GlossaryEntry> {
    let mut entries = Vec::new();
    for line in outline.iter_line_ranges(paragraph) {
        let text = &outline.parsed.prose[line.clone()];
        let Some(length) = text.strip_prefix("*[").and_then(|rest| rest.find("]:")) else {
            continue;
        };
        if outline
            .parsed
            .collect_styles(&(line.start..line.start + 1))
            .contains(Style::ESCAPED_ASTERISK)
        {
            continue;
        }
        let name = line.start + 2..line.start + 2 + length;
        // An escaped or split delimiter is literal text. The glossary prefilter relies on this.
        let has_raw_delimiters = [line.start..name.start, name.end..name.end + 2]
            .iter()
            .all(|delimiter| outline.parsed.to_source_range(delimiter).len() == delimiter.len());
        if !has_raw_delimiters {
            continue;
        }
        let definition_range = name.end + 2..line.end;
        let mut entry =
            outline.build_entry(paragraph, EntryKind::Abbreviation, name, definition_range.clone());
        if is_acronym(&entry.label) {
            entry.expansion = Some(outline.extract_plain_text(&definition_range));
            entry.definition_range = 0..0;
        }
        entries.push(GlossaryEntry { text_range: line, is_explicit: true, ..entry });
    }
    entries
}

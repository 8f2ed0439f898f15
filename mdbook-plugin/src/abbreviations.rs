//! Rewrites abbreviation definitions such as `*[CU]: compute unit`, which mdBook does not support.

use termpin_core::build::RenderedEntry;
use termpin_core::document::Document;
use termpin_core::glossary::EntryKind;
use termpin_core::text::Edit;

/// Returns the edits that delete each hidden abbreviation among `entries`, and turn each of the
/// others, which are in a glossary, into a paragraph with a bold name.
pub(crate) fn build_abbreviation_edits(
    document: &Document,
    entries: &[RenderedEntry],
) -> Vec<Edit> {
    let mut edits = Vec::new();
    for RenderedEntry { entry, is_hidden, .. } in entries {
        if entry.kind != EntryKind::Abbreviation {
            continue;
        }
        let name_range = document.parsed.to_source_range(&entry.name_range);
        let start = document.parsed.to_source_range(&entry.text_range).start;
        let end = find_definition_end(document, name_range.end);
        if *is_hidden {
            edits.push(Edit::replace(start..end, ""));
        } else if document.source.text()[name_range.end..].starts_with("]:") {
            edits.push(Edit::replace(start..name_range.start, "**"));
            edits.push(Edit::replace(name_range.end..name_range.end + "]".len(), "**"));
            edits.push(Edit::insert(end, "\n"));
        }
    }
    edits
}

/// Returns the end of the line that contains `name_end`, or the start of a multiline comment on
/// that line, which must not be split.
fn find_definition_end(document: &Document, name_end: usize) -> usize {
    let content = document.source.text();
    let line_end = content[name_end..].find('\n').map_or(content.len(), |length| name_end + length);
    let comments = &document.parsed.comment_ranges;
    match comments.get(comments.partition_point(|comment| comment.start < name_end)) {
        Some(comment) if comment.end > line_end => line_end.min(comment.start),
        _ => line_end,
    }
}

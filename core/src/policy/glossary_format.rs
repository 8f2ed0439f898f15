//! Detects the format of a glossary file that its extension does not determine.

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::document::Document;
use crate::glossary::{GlossaryScope, ParsedEntries, parse_entries};
use crate::markup::{Dialect, Format, NameSet, SyntaxOptions};
use crate::text::{SourceFile, Span};
use crate::workspace::detect_format;

/// Parses `source` in each plausible format, and returns the result with the best entries, or
/// `None` if no format yields an entry.
///
/// `page` is `source` parsed as Markdown or reST, if its extension is one of those. The comments of
/// `page` are skipped, because they hold no entries.
pub(super) fn detect_glossary_format(
    source: &Arc<SourceFile>,
    syntax: &SyntaxOptions,
    page: Option<&Document>,
    markdown_dialect: Dialect,
) -> Result<Option<(Document, ParsedEntries)>> {
    const TSV: Format = Format::Csv(b'\t', Dialect::Plain);
    let formats = match detect_format(source.path(), markdown_dialect) {
        Some(Format::Csv(..)) => {
            b"|\t,;".map(|delimiter| Format::Csv(delimiter, Dialect::Plain)).to_vec()
        }
        Some(Format::Html) => vec![Format::Html],
        _ if page.is_some() => vec![TSV],
        _ => vec![TSV, Format::Page(Dialect::Rst), Format::Page(Dialect::Myst)],
    };
    let comment_ranges = page.map_or(&[][..], |page| &page.parsed.comment_ranges);
    let spans = invert_spans(comment_ranges, source.text().len());
    let mut results = Vec::new();
    for format in formats {
        let document =
            Document::from_spans(source.clone(), spans.clone(), format, syntax, &NameSet::new())?;
        let entries = parse_entries(&document.parsed, GlossaryScope::WholeFile);
        if !entries.entries.is_empty() {
            results.push((document, entries));
        }
    }
    Ok(results.into_iter().max_by_key(|(_, entries)| score_entries(entries)))
}

/// Returns a sort key that is highest for the correct format. With the wrong delimiter, no header
/// row is recognized, and the correct delimiter remains in the labels.
fn score_entries(ParsedEntries { entries, .. }: &ParsedEntries) -> (bool, usize) {
    let has_explicit_entry = entries.iter().any(|entry| entry.is_explicit);
    let valid_label_count =
        entries.iter().filter(|entry| !entry.label.contains(['\t', ';', '|'])).count();
    (has_explicit_entry, valid_label_count)
}

/// Returns the parts of `0..text_length` that are outside the sorted `spans`.
fn invert_spans(spans: &[Span], text_length: usize) -> Vec<Span> {
    let starts = [0].into_iter().chain(spans.iter().map(|span| span.end));
    let ends = spans.iter().map(|span| span.start).chain([text_length]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}

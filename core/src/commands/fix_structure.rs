//! Verifies that a file parses to the same structure after its words are replaced.

use std::sync::Arc;

use crate::document::Document;
use crate::markup::{BlockKind, NameSet, ParsedText, ReferenceName, Style};
use crate::spelling::is_plain_text;
use crate::text::{Edit, Span, apply_edits};
use crate::workspace::Site;

/// The maximum number of times that a file is parsed to isolate the edits that change its structure.
/// The edits that are still unverified at this limit are rejected, which keeps the time linear.
const MAX_PARSE_COUNT: usize = 64;

/// One way in which a site parses a file.
pub(super) struct SiteDocument {
    pub site: Arc<Site>,
    pub document: Arc<Document>,
}

/// Everything that the parser finds in a file, except the words.
#[derive(PartialEq)]
struct Structure {
    /// The source range and style of each maximal run of text.
    text_runs: Vec<(Span, Style)>,
    /// The kind and the subtree end of each block.
    blocks: Vec<(BlockKind, usize)>,
    /// The source ranges of code, comments, program text and pragmas.
    ranges: [Vec<Span>; 4],
    /// The link targets, anchor IDs and included paths.
    targets: Vec<String>,
    /// The number of names that the file defines, and the number that it references.
    name_counts: [usize; 2],
    substitutions: Vec<ReferenceName>,
}

/// Maps the offsets of a text to its offsets after some edits.
#[derive(Default)]
struct OffsetMap {
    /// The end offset of each edit before and after all edits, in ascending order.
    edit_ends: Vec<(usize, usize)>,
}

impl OffsetMap {
    /// `edits` must be sorted and disjoint.
    fn new(edits: &[Edit]) -> Self {
        let mut map = Self::default();
        for edit in edits {
            let new_end = map.map_offset(edit.span.start) + edit.replacement.len();
            map.edit_ends.push((edit.span.end, new_end));
        }
        map
    }

    fn map_offset(&self, offset: usize) -> usize {
        let edit_count = self.edit_ends.partition_point(|(old_end, _)| *old_end <= offset);
        let (old_end, new_end) = self.edit_ends[..edit_count].last().copied().unwrap_or_default();
        new_end + offset - old_end
    }

    fn map_span(&self, span: &Span) -> Span {
        self.map_offset(span.start)..self.map_offset(span.end)
    }
}

impl Structure {
    /// Describes `parsed`, with its source offsets converted by `offset_map`.
    fn new(parsed: &ParsedText, offset_map: &OffsetMap) -> Self {
        let mut text_runs: Vec<(Span, Style)> = Vec::new();
        let mut is_previous_literal = false;
        for segment in &parsed.segments {
            let style = segment.style - Style::MARKUP_BOUNDARY;
            let is_literal = segment.text_range.len() == segment.source_range.len();
            match text_runs.last_mut() {
                Some((run, run_style))
                    if is_literal
                        && is_previous_literal
                        && run.end == segment.source_range.start
                        && *run_style == style =>
                {
                    run.end = segment.source_range.end;
                }
                _ => text_runs.push((segment.source_range.clone(), style)),
            }
            is_previous_literal = is_literal;
        }
        for (run, _) in &mut text_runs {
            *run = offset_map.map_span(run);
        }
        let pragma_ranges = parsed.pragmas.iter().map(|(span, _)| span.clone()).collect();
        let ranges =
            [&parsed.code_ranges, &parsed.comment_ranges, &parsed.program_ranges, &pragma_ranges]
                .map(|spans| spans.iter().map(|span| offset_map.map_span(span)).collect());
        let link_targets = parsed.links.iter().map(|link| &link.target);
        let anchor_ids = parsed.anchor_ids.iter().map(|(_, id)| id);
        let include_paths = parsed.includes.iter().map(|include| &include.path);
        let names = parsed.name_definitions.iter().chain(&parsed.name_references);
        Self {
            text_runs,
            blocks: parsed.blocks.iter().map(|block| (block.kind, block.subtree_end)).collect(),
            ranges,
            targets: link_targets.chain(anchor_ids).chain(include_paths).cloned().collect(),
            name_counts: [parsed.name_definitions.len(), parsed.name_references.len()],
            substitutions: names
                .map(|occurrence| occurrence.name.clone())
                .filter(|name| matches!(name, ReferenceName::Substitution(_)))
                .collect(),
        }
    }
}

impl SiteDocument {
    /// Parses `text`, which is the document's source after the edits of `offset_map`.
    fn parse_text(&self, text: &str, offset_map: &OffsetMap) -> Option<ParsedText> {
        let Document { parsed_spans, format, .. } = &*self.document;
        let spans: Vec<Span> = parsed_spans.iter().map(|span| offset_map.map_span(span)).collect();
        let is_valid = spans.iter().all(|span| text.get(span.clone()).is_some());
        if !is_valid {
            return None;
        }
        ParsedText::from_ranges(text, &spans, *format, &self.site.syntax, &NameSet::new()).ok()
    }
}

/// Splits the disjoint `edits` of `source` into those that together keep the structure of all
/// `documents`, and the others.
pub(super) fn partition_edits(
    source: &str,
    documents: &[SiteDocument],
    edits: Vec<Edit>,
) -> (Vec<Edit>, Vec<Edit>) {
    let identity_map = OffsetMap::default();
    let originals: Vec<Option<ParsedText>> =
        documents.iter().map(|document| document.parse_text(source, &identity_map)).collect();
    let keeps_structure = |mut edits: Vec<Edit>| {
        edits.sort_by_key(|edit| edit.span.start);
        let offset_map = OffsetMap::new(&edits);
        let new_text = apply_edits(source, edits);
        documents.iter().zip(&originals).all(|(document, original)| {
            let Some(original) = original else { return false };
            document.parse_text(&new_text, &offset_map).is_some_and(|edited| {
                Structure::new(original, &offset_map) == Structure::new(&edited, &identity_map)
            })
        })
    };
    // Plain words almost never fail, so they are verified first and in one batch.
    let (plain_edits, mut other_edits): (Vec<Edit>, Vec<Edit>) =
        edits.into_iter().partition(|edit| is_plain_text(&edit.replacement));
    other_edits.sort_by(|left, right| left.replacement.cmp(&right.replacement));
    let mut pending_batches = vec![&other_edits[..], &plain_edits[..]];
    let mut accepted_edits = Vec::new();
    let mut rejected_edits = Vec::new();
    let mut parse_count = 0;
    while let Some(batch) = pending_batches.pop() {
        if batch.is_empty() {
            continue;
        }
        parse_count += 1;
        let can_parse = parse_count <= MAX_PARSE_COUNT;
        if can_parse && keeps_structure([&accepted_edits, batch].concat()) {
            accepted_edits.extend_from_slice(batch);
        } else if can_parse && batch.len() > 1 {
            let (first_half, second_half) = batch.split_at(batch.len() / 2);
            pending_batches.extend([second_half, first_half]);
        } else {
            rejected_edits.extend_from_slice(batch);
        }
    }
    (accepted_edits, rejected_edits)
}

//! Finds where an anchor can be inserted into a glossary entry without changing how it renders.

use rustc_hash::FxHashSet;
use termpin_core::build::RenderedEntry;
use termpin_core::document::Document;
use termpin_core::glossary::{EntryKind, GlossaryEntry};
use termpin_core::markup::Style;
use termpin_core::terms::tooltip::TagPair;
use termpin_core::text::Edit;

use crate::chapter::Renderer;
use crate::splice::{self, TagInsertion};

/// The characters that can open emphasis, code, a link or math before the name of an entry.
const OPENING_DELIMITERS: [char; 7] = ['*', '_', '`', '[', '~', '\\', '$'];

/// The offset in a chapter at which an anchor is inserted.
#[derive(Clone, Copy)]
pub(crate) enum AnchorPosition {
    /// mdBook copies a heading's children into the sidebar, which would duplicate an inline id.
    BeforeHeading(usize),
    Inline(usize),
}

impl AnchorPosition {
    /// Returns the edit that inserts an empty element with `id`.
    pub(crate) fn to_edit(self, id: &str) -> Edit {
        match self {
            Self::BeforeHeading(offset) => {
                Edit::insert(offset, format!("<div id=\"{id}\"></div>\n\n"))
            }
            Self::Inline(offset) => Edit::insert(offset, format!("<span id=\"{id}\"></span>")),
        }
    }
}

/// Returns the anchor position of each of `entries`, or `None` where no position is safe.
pub(crate) fn find_anchor_positions(
    document: &Document,
    entries: &[RenderedEntry],
    renderer: Renderer,
) -> Vec<Option<AnchorPosition>> {
    let mut positions: Vec<_> =
        entries.iter().map(|rendered| find_candidate_position(document, &rendered.entry)).collect();
    // A probe belongs to no term yet, so its `term_index` holds the index of its entry.
    let mut probes = Vec::new();
    for (index, position) in positions.iter().enumerate() {
        if let Some(AnchorPosition::Inline(offset)) = *position {
            probes.push(TagInsertion::from_span(index, &(offset..offset), TagPair::default()));
        }
    }
    if probes.is_empty() {
        return positions;
    }
    let safe_probes = splice::with_parsed_chapter(document.source.text(), renderer, |chapter| {
        chapter.filter_safe_insertions(probes)
    });
    let safe_indices: FxHashSet<usize> = safe_probes.iter().map(|probe| probe.term_index).collect();
    for (index, position) in positions.iter_mut().enumerate() {
        if matches!(position, Some(AnchorPosition::Inline(_))) && !safe_indices.contains(&index) {
            *position = None;
        }
    }
    positions
}

fn find_candidate_position(document: &Document, entry: &GlossaryEntry) -> Option<AnchorPosition> {
    let content = document.source.text();
    let block_start = entry.block_source_start;
    if entry.kind == EntryKind::Heading
        && (block_start == 0 || content[..block_start].ends_with('\n'))
    {
        return Some(AnchorPosition::BeforeHeading(block_start));
    }
    // Out-of-flow segments, such as alt text and titles, are inside markup and cannot hold a tag.
    let first_segment = document
        .parsed
        .find_overlapping_segments(&entry.name_range)
        .iter()
        .find(|segment| !segment.style.contains(Style::OUT_OF_FLOW))?;
    let name_range =
        first_segment.text_range.start.max(entry.name_range.start)..entry.name_range.end;
    let name_start = document.parsed.to_source_range(&name_range).start;
    Some(AnchorPosition::Inline(content[..name_start].trim_end_matches(OPENING_DELIMITERS).len()))
}

//! Selects the range of a file that an include asks for.

use std::sync::{Arc, OnceLock};

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::markup::IncludeRange;
use crate::text::{SourceFile, Span};

/// An included file. Its anchors are indexed once, so that selecting many ranges takes linear time.
pub(super) struct IncludedFile {
    pub source: Arc<SourceFile>,
    anchors: OnceLock<AnchorIndex>,
}

/// The included spans of a file. The default includes nothing.
#[derive(Default)]
pub(super) struct IncludeSelection {
    pub spans: Vec<Span>,
    /// The spans of the markers by which the generator finds `spans`.
    pub include_markers: Vec<Span>,
}

/// The lines of a file that contain mdBook's `ANCHOR: name` or `ANCHOR_END: name`.
#[derive(Default)]
struct AnchorIndex {
    marker_lines: Vec<Span>,
    start_lines: FxHashMap<String, Span>,
    end_lines: FxHashMap<String, Vec<Span>>,
}

impl AnchorIndex {
    fn new(text: &str) -> Self {
        let mut index = Self::default();
        let mut offset = 0;
        for line in text.split_inclusive('\n') {
            let span = offset..offset + line.len();
            offset = span.end;
            if let Some(name) = parse_anchor_name("ANCHOR_END:", line) {
                index.end_lines.entry(name).or_default().push(span.clone());
            } else if let Some(name) = parse_anchor_name("ANCHOR:", line) {
                index.start_lines.entry(name).or_insert(span.clone());
            } else {
                continue;
            }
            index.marker_lines.push(span);
        }
        index
    }

    /// Selects the lines of the anchor `name`. Like mdBook, it omits the marker lines of all anchors.
    fn select_anchor(&self, name: &str, text_length: usize) -> IncludeSelection {
        let Some(start_line) = self.start_lines.get(name) else {
            return IncludeSelection::default();
        };
        let mut end_lines = self.end_lines.get(name).into_iter().flatten();
        let end_line = end_lines.find(|line| line.start >= start_line.end).cloned();
        let end_line = end_line.unwrap_or(text_length..text_length);

        let mut spans = Vec::new();
        let mut offset = start_line.end;
        let first_index = self.marker_lines.partition_point(|line| line.start < offset);
        let inner_lines =
            self.marker_lines[first_index..].iter().take_while(|line| line.start < end_line.start);
        for line in inner_lines.chain([&end_line]) {
            spans.push(offset..line.start);
            offset = line.end;
        }
        IncludeSelection { spans, include_markers: vec![start_line.clone(), end_line] }
    }
}

/// Returns the name that follows `keyword` in `line`.
fn parse_anchor_name(keyword: &str, line: &str) -> Option<String> {
    let (_, rest) = line.split_once(keyword)?;
    let characters = rest.trim_start().chars();
    let name: String = characters
        .take_while(|&character| character.is_alphanumeric() || "-_".contains(character))
        .collect();
    (!name.is_empty()).then_some(name)
}

impl IncludedFile {
    pub(super) fn new(source: Arc<SourceFile>) -> Self {
        Self { source, anchors: OnceLock::new() }
    }

    /// Selects `range`. Like the generators, it selects nothing if a marker is missing.
    pub(super) fn select_range(&self, range: &IncludeRange) -> IncludeSelection {
        let text = self.source.text();
        if let Some(name) = &range.anchor {
            return self
                .anchors
                .get_or_init(|| AnchorIndex::new(text))
                .select_anchor(name, text.len());
        }
        let start = range.start_line.map_or(0, |line| self.find_line_start(line));
        let end = range.end_line.map_or(text.len(), |line| self.find_line_start(line));
        let mut span = start..end.max(start);
        let mut include_markers = Vec::new();
        if let Some(marker) = &range.start_marker {
            let Some(marker_span) = self.find_marker(marker, &span) else {
                return IncludeSelection::default();
            };
            span.start = marker_span.end;
            include_markers.push(marker_span);
        }
        if let Some(marker) = &range.end_marker {
            let Some(marker_span) = self.find_marker(marker, &span) else {
                return IncludeSelection::default();
            };
            span.end = marker_span.start;
            include_markers.push(marker_span);
        }
        IncludeSelection { spans: vec![span], include_markers }
    }

    /// Returns the offset of the 0-based `line`. A negative `line` counts from the end of the file.
    fn find_line_start(&self, line: isize) -> usize {
        let text = self.source.text();
        let line_starts = &self.source.line_index().line_starts;
        let line_count = line_starts.len() - usize::from(text.ends_with('\n'));
        let index = usize::try_from(line)
            .unwrap_or_else(|_| line_count.saturating_sub(line.unsigned_abs()));
        line_starts.get(index).copied().unwrap_or(text.len())
    }

    /// Returns the first occurrence of `marker` in `search_span`, with this file's line endings.
    fn find_marker(&self, marker: &str, search_span: &Span) -> Option<Span> {
        let text = &self.source.text().as_bytes()[search_span.clone()];
        let marker = if marker.contains('\n') {
            marker.replace('\n', self.source.detect_line_ending())
        } else {
            marker.to_owned()
        };
        let start = search_span.start + memmem::find(text, marker.as_bytes())?;
        Some(start..start + marker.len())
    }
}

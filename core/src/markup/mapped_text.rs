//! Text extracted from a source, such as a table cell or a directive body, with an offset mapping.

use std::borrow::Cow;

use super::Span;

/// Ranges of a source, concatenated so that they can be parsed as one text.
#[derive(Default)]
pub(super) struct MappedText<'a> {
    pub text: Cow<'a, str>,
    /// The ranges copied from the source, sorted by `text_range`. Padding has no mapping.
    mappings: Vec<Mapping>,
}

/// A range of [`MappedText::text`] that was copied from the source at `source_start`.
struct Mapping {
    text_range: Span,
    source_start: usize,
}

impl Mapping {
    /// Returns the source offset of `offset`, which must be within `text_range` or at its end.
    fn to_source_offset(&self, offset: usize) -> usize {
        self.source_start + offset - self.text_range.start
    }
}

impl<'a> MappedText<'a> {
    pub(super) fn from_range(source: &'a str, span: Span) -> Self {
        Self {
            mappings: vec![Mapping { text_range: 0..span.len(), source_start: span.start }],
            text: Cow::Borrowed(&source[span]),
        }
    }

    pub(super) fn from_ranges(source: &'a str, ranges: &[Span]) -> Self {
        if let [range] = ranges {
            return Self::from_range(source, range.clone());
        }
        let mut mapped_text = Self::default();
        for range in ranges {
            mapped_text.push_range(source, range.clone());
        }
        mapped_text
    }

    pub(super) fn push_range(&mut self, source: &str, span: Span) {
        let start = self.text.len();
        self.text.to_mut().push_str(&source[span.clone()]);
        match self.mappings.last_mut() {
            Some(last)
                if last.text_range.end == start && last.to_source_offset(start) == span.start =>
            {
                last.text_range.end = self.text.len();
            }
            _ => self
                .mappings
                .push(Mapping { text_range: start..self.text.len(), source_start: span.start }),
        }
    }

    /// Appends `count` copies of `whitespace` that have no source range.
    pub(super) fn push_padding(&mut self, whitespace: char, count: usize) {
        self.text.to_mut().extend(std::iter::repeat_n(whitespace, count));
    }

    /// Returns whether every offset in `text` equals its source offset.
    pub(super) fn is_identity(&self) -> bool {
        matches!(self.text, Cow::Borrowed(_)) && self.mappings[0].source_start == 0
    }

    /// Returns the source offset of `offset`. Padding maps to the end of the preceding range.
    pub(super) fn to_source_offset(&self, offset: usize) -> usize {
        let index = self.mappings.partition_point(|mapping| mapping.text_range.start <= offset);
        let Some(mapping) = self.mappings.get(index.saturating_sub(1)) else { return 0 };
        mapping.to_source_offset(offset.clamp(mapping.text_range.start, mapping.text_range.end))
    }

    /// Returns the source range from the first byte of `span` to its last.
    pub(super) fn to_source_range(&self, span: &Span) -> Span {
        let end = self.split_range(span).last().map(|(_, source_range)| source_range.end);
        let start = self.to_source_offset(span.start);
        start..end.unwrap_or(start).max(start)
    }

    /// Splits `span` into ranges that are contiguous in the source, and yields each as
    /// `(text_range, source_range)`.
    pub(super) fn split_range(&self, span: &Span) -> impl Iterator<Item = (Span, Span)> {
        let first_index =
            self.mappings.partition_point(|mapping| mapping.text_range.end <= span.start);
        self.mappings[first_index..]
            .iter()
            .take_while(|mapping| mapping.text_range.start < span.end)
            .map(|mapping| {
                let start = span.start.max(mapping.text_range.start);
                let end = span.end.min(mapping.text_range.end);
                let text_range = start..end;
                let source_start = mapping.to_source_offset(start);
                let source_range = source_start..source_start + text_range.len();
                (text_range, source_range)
            })
    }

    /// Replaces each of `spans[start_index..]` with its contiguous source ranges.
    pub(super) fn map_ranges_to_source(&self, spans: &mut Vec<Span>, start_index: usize) {
        for span in spans.split_off(start_index) {
            spans.extend(self.split_range(&span).map(|(_, source_range)| source_range));
        }
    }
}

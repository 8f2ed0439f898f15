//! Byte ranges, and helpers for scanning text.

/// A range of bytes.
pub type Span = std::ops::Range<usize>;

/// Returns whether any of `spans`, which must be sorted and disjoint, contains `offset`.
pub fn contains_offset(spans: &[Span], offset: usize) -> bool {
    overlaps_any_span(spans, &(offset..offset + 1))
}

/// Returns whether any of `spans`, which must be sorted and disjoint, overlaps `other`.
pub(crate) fn overlaps_any_span(spans: &[Span], other: &Span) -> bool {
    let index = spans.partition_point(|span| span.end <= other.start);
    spans.get(index).is_some_and(|span| span.start < other.end)
}

/// Sorts `spans` and merges adjacent or overlapping ones, as [`contains_offset`] requires.
pub fn coalesce_spans(spans: &mut Vec<Span>) {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, previous| {
        let should_merge = next.start <= previous.end;
        if should_merge {
            previous.end = previous.end.max(next.end);
        }
        should_merge
    });
}

/// Returns `span` without the leading and trailing ASCII whitespace that it has in `source`.
pub(crate) fn trim_span(source: &str, span: Span) -> Span {
    let text = &source[span.clone()];
    let start = span.end - text.trim_ascii_start().len();
    start..start + text.trim_ascii().len()
}

/// Trims `text` and replaces each run of whitespace with one space.
pub(crate) fn collapse_whitespace(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !joined.is_empty() {
            joined.push(' ');
        }
        joined.push_str(word);
    }
    joined
}

/// Builds a membership table for `bytes`: the fastest way to search for more than three values.
pub(crate) const fn build_byte_set(mut bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = bytes {
        table[*byte as usize] = true;
        bytes = rest;
    }
    table
}

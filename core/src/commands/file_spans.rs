//! A set of spans in several files.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::text::{Location, Span, coalesce_spans, overlaps_any_span};

/// The sorted, disjoint and non-empty spans of each file.
#[derive(Debug, Default)]
pub(super) struct FileSpanSet(FxHashMap<PathBuf, Vec<Span>>);

impl FileSpanSet {
    pub(super) fn new(locations: impl IntoIterator<Item = Location>) -> Self {
        let mut spans_by_path = FxHashMap::<PathBuf, Vec<Span>>::default();
        for location in locations.into_iter().filter(|location| !location.span.is_empty()) {
            spans_by_path.entry(location.path().to_owned()).or_default().push(location.span);
        }
        spans_by_path.values_mut().for_each(coalesce_spans);
        Self(spans_by_path)
    }

    pub(super) fn overlaps_span(&self, path: &Path, span: &Span) -> bool {
        self.0.get(path).is_some_and(|spans| overlaps_any_span(spans, span))
    }
}

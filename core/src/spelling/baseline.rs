//! The baseline file, which suppresses a project's existing misspellings.
//!
//! Each line holds a path, a tab and a word. It has no line number, so edits to a page do not
//! invalidate it. A path that would not round-trip verbatim is serialized as a JSON string.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Result};
use crate::text::{SourceFile, Span, trim_span};

const HEADER: &str = "# Termpin baseline, format 1: words suppressed for now, as path, tab, word.\n\
                      # Rewrite it with `termpin check --write-baseline`.\n";

#[derive(Debug)]
pub(crate) struct Baseline {
    pub source: Arc<SourceFile>,
    /// The entries of each path. Paths are relative to the project root.
    positions_by_path: FxHashMap<String, Vec<EntryPosition>>,
}

/// The position of an entry in `Baseline::source`.
#[derive(Clone, Debug)]
struct EntryPosition {
    line_start: usize,
    word_range: Span,
}

/// A word that is suppressed in the file at `path`, and the range of its line in the baseline.
pub(crate) struct BaselineEntry<'a> {
    pub path: &'a str,
    pub word: &'a str,
    pub line_range: Span,
}

impl Baseline {
    pub(crate) fn parse(source: Arc<SourceFile>) -> Result<Self> {
        let text = source.text();
        let mut entries = Vec::new();
        let mut line_start = 0;
        for line_end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            let span = trim_span(text, line_start..line_end);
            line_start = line_end + 1;
            let line = &text[span.clone()];
            if line.is_empty() || line.starts_with("# ") {
                continue;
            }
            let is_conflict_marker = line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
            // An editor may have converted the tab to spaces. A word contains neither.
            if !is_conflict_marker
                && let Some(separator) = memchr::memrchr2(b'\t', b' ', line.as_bytes())
            {
                let word_range = span.start + separator + 1..span.end;
                let position = EntryPosition { line_start: span.start, word_range };
                entries.push((line[..separator].trim_ascii_end(), position));
            } else {
                let message = format!(
                    "expected a path, a tab and a word, found {line:?}; fix the line, or delete \
                     the file and write the baseline again"
                );
                return Err(Error::with_offset(&source, span.start, message));
            }
        }
        let mut positions_by_path = FxHashMap::<String, Vec<EntryPosition>>::default();
        for group in entries.chunk_by(|(path, _), (next_path, _)| path == next_path) {
            let positions = positions_by_path.entry(unquote_path(group[0].0)).or_default();
            positions.extend(group.iter().map(|(_, position)| position.clone()));
        }
        Ok(Self { source, positions_by_path })
    }

    /// Returns the paths that have entries, in arbitrary order.
    pub(crate) fn iter_paths(&self) -> impl Iterator<Item = &str> {
        self.positions_by_path.keys().map(String::as_str)
    }

    pub(crate) fn iter_entries<'a>(
        &'a self,
        path: &'a str,
    ) -> impl Iterator<Item = BaselineEntry<'a>> {
        self.positions_by_path.get(path).into_iter().flatten().map(move |position| BaselineEntry {
            path,
            word: &self.source.text()[position.word_range.clone()],
            line_range: position.line_start..position.word_range.end,
        })
    }

    pub(crate) fn iter_words(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        let positions = self.positions_by_path.get(path).into_iter().flatten();
        positions.map(|position| &self.source.text()[position.word_range.clone()])
    }

    /// Returns the text of a baseline file for `entries`, which are pairs of a path and a word.
    pub(crate) fn serialize_entries(entries: &BTreeSet<(&str, &str)>) -> String {
        let mut text = HEADER.to_owned();
        for &(path, word) in entries {
            let is_verbatim = path.trim() == path
                && !path.starts_with(['#', '"', '<', '>'])
                && !path.contains(char::is_control);
            let path = if is_verbatim {
                path.to_owned()
            } else {
                serde_json::Value::from(path).to_string()
            };
            text += &format!("{path}\t{word}\n");
        }
        text
    }
}

fn unquote_path(path: &str) -> String {
    if path.starts_with('"')
        && let Ok(unquoted) = serde_json::from_str(path)
    {
        return unquoted;
    }
    path.to_owned()
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;

    #[test_case("a b.md" ; "inner space")]
    #[test_case(" a.md" ; "leading space")]
    #[test_case("a.md " ; "trailing space")]
    #[test_case("# a.md" ; "comment prefix")]
    #[test_case("a\nb.md" ; "line break")]
    #[test_case("a\tb.md" ; "tab")]
    #[test_case("\"a\"" ; "quotes")]
    #[test_case("<<<<<<< a.md" ; "conflict marker")]
    fn round_trips_path(path: &str) {
        let expected = BTreeSet::from([(path, "zorp"), ("other.md", "qux")]);
        let source = SourceFile::new("baseline", Baseline::serialize_entries(&expected));
        let baseline = Baseline::parse(source).unwrap();
        let entries = baseline.iter_paths().flat_map(|path| baseline.iter_entries(path));
        let actual: BTreeSet<_> = entries.map(|entry| (entry.path, entry.word)).collect();
        assert_eq!(actual, expected);
    }
}

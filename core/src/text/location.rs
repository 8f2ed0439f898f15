//! Source locations, and lazy conversion of byte offsets to lines and columns.

use std::cmp::Ordering;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::display::escape_control_chars;
use super::paths;
use super::source_file::SourceFile;
use super::span::Span;

/// A line and column in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The 1-based line number.
    pub line: usize,
    /// The 1-based column number, in characters.
    pub column: usize,
}

/// A span in a source file. Locations are compared by path, then by start offset.
#[derive(Clone)]
pub struct Location {
    /// The file's contents at the time it was read.
    pub source: Arc<SourceFile>,
    /// The byte range in `source`.
    pub span: Span,
}

impl Location {
    /// Returns the path of the source file.
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    /// Returns the position of the first character of `span`.
    pub fn start_position(&self) -> Position {
        self.source.line_index().to_position(self.span.start)
    }

    /// Returns the position immediately after `span`.
    pub fn end_position(&self) -> Position {
        self.source.line_index().to_position(self.span.end)
    }
}

impl Ord for Location {
    fn cmp(&self, other: &Self) -> Ordering {
        let path_order = self.path().as_os_str().cmp(other.path().as_os_str());
        path_order.then(self.span.start.cmp(&other.span.start))
    }
}

impl PartialOrd for Location {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Location {}

/// Formats the location as `path:line:column`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.start_position();
        write!(f, "{}:{line}:{column}", escape_control_chars(&paths::display_path(self.path())))
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:?}", self.path().display(), self.span)
    }
}

/// Converts byte offsets to positions by binary search, without scanning the line.
#[derive(Debug)]
pub(crate) struct LineIndex {
    /// The start offset of each line. A trailing newline is followed by an empty line.
    pub line_starts: Vec<usize>,
    /// The offsets of UTF-8 continuation bytes, in ascending order.
    continuation_offsets: Vec<u32>,
}

impl LineIndex {
    pub(super) fn new(text: &str) -> Self {
        let mut line_starts = vec![0];
        line_starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset + 1));
        let mut continuation_offsets = Vec::new();
        if !text.is_ascii() {
            let offsets = (0..text.len()).filter(|&offset| !text.is_char_boundary(offset));
            continuation_offsets.extend(offsets.map(|offset| offset as u32));
        }
        Self { line_starts, continuation_offsets }
    }

    pub(crate) fn to_position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column =
            self.count_chars_before(offset) - self.count_chars_before(self.line_starts[line - 1]);
        Position { line, column: column + 1 }
    }

    fn count_chars_before(&self, offset: usize) -> usize {
        offset
            - self
                .continuation_offsets
                .partition_point(|&continuation| (continuation as usize) < offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_columns_in_characters() {
        let text = "é\r\n使用 word\n";
        let start = text.find("word").unwrap();
        let location = SourceFile::new("a.md", text).locate_span(start..start + 4);
        assert_eq!(location.start_position(), Position { line: 2, column: 4 });
        assert_eq!(location.end_position(), Position { line: 2, column: 8 });
    }
}

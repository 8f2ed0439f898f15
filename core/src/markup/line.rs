//! Line splitting and indentation, for indentation-sensitive markup.

use super::{MappedText, Span, trim_span};

/// The distance between tab stops, as in docutils.
const TAB_WIDTH: usize = 8;

/// The source range of a line without leading and trailing whitespace, and its start column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub start: usize,
    pub end: usize,
    pub indent: usize,
}

impl Line {
    fn new(source: &[u8], span: Span) -> Self {
        let mut line = Self { start: span.start, end: span.end, indent: 0 };
        for &byte in source[span].iter().take_while(|byte| byte.is_ascii_whitespace()) {
            line.start += 1;
            line.indent =
                if byte == b'\t' { advance_column(line.indent, '\t') } else { line.indent + 1 };
        }
        line.end = line.start + source[line.span()].trim_ascii_end().len();
        line
    }

    pub(super) fn is_blank(&self) -> bool {
        self.start == self.end
    }

    pub(super) fn span(&self) -> Span {
        self.start..self.end
    }

    pub(super) fn slice_text<'a>(&self, source: &'a str) -> &'a str {
        &source[self.span()]
    }

    /// Advances past a marker of `marker_length` bytes, such as a bullet, and the whitespace after
    /// it.
    pub(super) fn skip_marker(&mut self, source: &str, marker_length: usize) {
        let start = trim_span(source, self.start + marker_length..self.end).start;
        self.indent = source[self.start..start].chars().fold(self.indent, advance_column);
        self.start = start;
    }
}

/// Returns the column that follows `character` at `column`.
pub(super) fn advance_column(column: usize, character: char) -> usize {
    match character {
        '\t' => (column / TAB_WIDTH + 1) * TAB_WIDTH,
        _ => column + unicode_width::UnicodeWidthChar::width(character).unwrap_or(1),
    }
}

pub(super) fn split_lines(source: &str, span: Span) -> Vec<Line> {
    let bytes = &source.as_bytes()[..span.end];
    let mut lines = Vec::new();
    let mut start = span.start;
    loop {
        let end = memchr::memchr(b'\n', &bytes[start..]).map_or(span.end, |length| start + length);
        lines.push(Line::new(bytes, start..end));
        if end == span.end {
            return lines;
        }
        start = end + 1;
    }
}

/// Sets the indentation of the first line, which follows a marker, to the minimum of the others.
pub(super) fn align_first_line(lines: &mut [Line]) {
    if let [first, rest @ ..] = lines {
        first.indent = find_min_indent(rest).unwrap_or(0);
    }
}

/// Returns the minimum indentation of the non-blank `lines`, or `None` if all are blank.
pub(super) fn find_min_indent(lines: &[Line]) -> Option<usize> {
    lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent).min()
}

/// Counts the leading `lines` that are blank or indented by more than `margin`.
pub(super) fn count_indented_lines(lines: &[Line], margin: usize) -> usize {
    lines.iter().take_while(|line| line.is_blank() || line.indent > margin).count()
}

/// Returns the source range from the first to the last of `lines`, or `0..0` if there are none.
pub(super) fn compute_source_range(lines: &[Line]) -> Span {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return 0..0 };
    first.start..last.end
}

/// Joins `lines` with their common indentation removed.
pub(super) fn dedent_lines(source: &str, lines: &[Line]) -> MappedText<'static> {
    let margin = find_min_indent(lines).unwrap_or(0);
    let mut dedented = MappedText::default();
    for line in lines {
        if !line.is_blank() {
            dedented.push_padding(' ', line.indent - margin);
            dedented.push_range(source, line.span());
        }
        dedented.push_padding('\n', 1);
    }
    dedented
}

/// Returns the length of the field or option marker, such as `:name:`, at the start of `text`.
pub(super) fn match_field_marker(text: &str) -> Option<usize> {
    let name = text.strip_prefix(':')?;
    if name.starts_with([':', ' ']) {
        return None;
    }
    for (index, _) in name.match_indices(':') {
        match name.as_bytes().get(index + 1) {
            None | Some(b' ' | b'\t') => {
                return (!name[..index].ends_with(' ')).then_some(index + 2);
            }
            Some(b'`') => return None,
            Some(_) => {}
        }
    }
    None
}

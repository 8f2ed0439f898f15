//! Converts between the core's byte offsets and the client's line and column positions.

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Position, Range};
use serde_json::Value;
use termpin_core::text::Span;

/// The encoding whose code units a column counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PositionEncoding {
    Utf8,
    Utf16,
    Utf32,
}

impl PositionEncoding {
    pub(crate) const ALL: [Self; 3] = [Self::Utf8, Self::Utf16, Self::Utf32];

    /// Returns the first known encoding in `offers`, the client's array of encoding names. Defaults
    /// to UTF-16, which every client supports.
    pub(crate) fn from_offers(offers: &Value) -> Self {
        let mut names = offers.as_array().into_iter().flatten();
        names
            .find_map(|name| Self::ALL.into_iter().find(|encoding| name == encoding.as_str()))
            .unwrap_or(Self::Utf16)
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn to_wide_encoding(self) -> Option<WideEncoding> {
        match self {
            Self::Utf8 => None,
            Self::Utf16 => Some(WideEncoding::Utf16),
            Self::Utf32 => Some(WideEncoding::Utf32),
        }
    }
}

/// Maps the byte offsets of one text to positions and back.
pub(crate) struct PositionIndex<'a> {
    text: &'a str,
    line_index: LineIndex,
    /// `None` if columns count bytes.
    wide_encoding: Option<WideEncoding>,
}

impl<'a> PositionIndex<'a> {
    pub(crate) fn new(text: &'a str, encoding: PositionEncoding) -> Self {
        // The protocol ends a line at a lone carriage return, but `LineIndex` does not.
        let has_lone_carriage_return =
            text.match_indices('\r').any(|(offset, _)| !text[offset + 1..].starts_with('\n'));
        let line_index = if has_lone_carriage_return {
            LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n"))
        } else {
            LineIndex::new(text)
        };
        Self { text, line_index, wide_encoding: encoding.to_wide_encoding() }
    }

    pub(crate) fn to_range(&self, span: &Span) -> Range {
        Range::new(self.to_position(span.start), self.to_position(span.end))
    }

    pub(crate) fn to_span(&self, range: Range) -> Span {
        self.to_offset(range.start)..self.to_offset(range.end)
    }

    /// Returns the offset of `position`, clamped to the end of its line and of the text.
    pub(crate) fn to_offset(&self, Position { line, character }: Position) -> usize {
        let Some(line_range) = self.line_index.line(line) else { return self.text.len() };
        let column = character.min(line_range.len().into());
        let byte_column = self
            .wide_encoding
            .and_then(|encoding| {
                self.line_index.to_utf8(encoding, WideLineCol { line, col: column })
            })
            .map_or(column, |position| position.col);
        let line_text = self.text[Span::from(line_range)].trim_end_matches(['\r', '\n']);
        usize::from(line_range.start()) + line_text.floor_char_boundary(byte_column as usize)
    }

    fn to_position(&self, offset: usize) -> Position {
        let offset = TextSize::new(self.text.floor_char_boundary(offset) as u32);
        let byte_position = self.line_index.line_col(offset);
        let column = self
            .wide_encoding
            .and_then(|encoding| self.line_index.to_wide(encoding, byte_position))
            .map_or(byte_position.col, |position| position.col);
        Position::new(byte_position.line, column)
    }
}

#[cfg(test)]
mod tests {
    use lsp_types::Position;
    use serde_json::{Value, json};
    use test_case::test_case;

    use super::PositionEncoding::{self, Utf8, Utf16, Utf32};
    use super::PositionIndex;

    const TEXT: &str = "a😀é\r\n使b\rc\n";

    #[test_case(Utf8 ; "utf8")]
    #[test_case(Utf16 ; "utf16")]
    #[test_case(Utf32 ; "utf32")]
    fn round_trips_every_offset(encoding: PositionEncoding) {
        let positions = PositionIndex::new(TEXT, encoding);
        // The offset between `\r` and `\n` has no position.
        let offsets: Vec<usize> = TEXT
            .char_indices()
            .map(|(offset, _)| offset)
            .filter(|&offset| !TEXT[..offset].ends_with("é\r"))
            .collect();
        let round_tripped: Vec<usize> = offsets
            .iter()
            .map(|&offset| positions.to_offset(positions.to_position(offset)))
            .collect();
        assert_eq!(round_tripped, offsets);
    }

    #[test_case(Utf8 ; "utf8")]
    #[test_case(Utf16 ; "utf16")]
    #[test_case(Utf32 ; "utf32")]
    fn clamps_position_to_end_of_line_and_text(encoding: PositionEncoding) {
        let positions = PositionIndex::new(TEXT, encoding);
        assert_eq!(positions.to_offset(Position::new(0, u32::MAX)), "a😀é".len());
        assert_eq!(positions.to_offset(Position::new(9, 0)), TEXT.len());
    }

    #[test_case(&json!(["utf-8", "utf-16"]), Utf8 ; "first offer")]
    #[test_case(&json!(["utf-7", "utf-32"]), Utf32 ; "unknown offer")]
    #[test_case(&Value::Null, Utf16 ; "no offer")]
    fn selects_first_known_encoding(offers: &Value, expected: PositionEncoding) {
        assert_eq!(PositionEncoding::from_offers(offers), expected);
    }
}

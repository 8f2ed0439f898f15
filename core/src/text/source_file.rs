//! Decoded file contents, with the metadata needed to re-encode them losslessly.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::location::{LineIndex, Location};
use super::span::Span;

/// The text of a file or of an editor's buffer.
#[derive(Debug)]
pub struct SourceFile {
    path: PathBuf,
    text: String,
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
    /// Whether lines end in a bare CR, as in Excel's Macintosh CSV. `text` has LF instead.
    has_cr_line_endings: bool,
    line_index: OnceLock<LineIndex>,
}

/// An error for bytes that are not valid text.
#[derive(Debug)]
pub(crate) struct DecodeError {
    /// The 1-based line of the first invalid byte.
    pub line: usize,
    pub message: String,
}

impl SourceFile {
    /// Creates a UTF-8 source file without a byte order mark.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            path: path.into(),
            text: text.into(),
            encoding: UTF_8,
            has_byte_order_mark: false,
            has_cr_line_endings: false,
            line_index: OnceLock::new(),
        })
    }

    /// Decodes `bytes`, rejecting NUL and malformed sequences. A byte order mark overrides
    /// `declared_encoding`.
    pub(crate) fn from_bytes(
        path: &Path,
        bytes: &[u8],
        declared_encoding: &'static Encoding,
    ) -> Result<Self, DecodeError> {
        let (text, encoding, is_malformed) = declared_encoding.decode(bytes);
        let has_cr_line_endings = !text.contains('\n') && text.contains('\r');
        let source = Self {
            path: path.to_owned(),
            text: if has_cr_line_endings { text.replace('\r', "\n") } else { text.into_owned() },
            encoding,
            has_byte_order_mark: Encoding::for_bom(bytes).is_some(),
            has_cr_line_endings,
            line_index: OnceLock::new(),
        };
        let (offset, byte_kind) = match memchr::memchr(0, source.text.as_bytes()) {
            Some(offset) => (offset, "a NUL"),
            None if is_malformed => (source.text.find('\u{fffd}').unwrap_or(0), "an invalid"),
            None => return Ok(source),
        };
        let name = encoding.name();
        let message = format!(
            "expected {name} text, found {byte_kind} byte; save the file as {name}, or exclude it"
        );
        Err(DecodeError { line: source.line_index().to_position(offset).line, message })
    }

    /// Returns the path of the file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the decoded text, without a byte order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the location of `span` in this file.
    pub fn locate_span(self: &Arc<Self>, span: Span) -> Location {
        Location { source: self.clone(), span }
    }

    pub(crate) fn line_index(&self) -> &LineIndex {
        self.line_index.get_or_init(|| LineIndex::new(&self.text))
    }

    /// Returns the line ending for inserted lines: CRLF if the text contains one, otherwise LF.
    pub fn detect_line_ending(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// Returns `text` with this file's byte order mark and bare CR line endings, if it had them.
    pub fn restore_bom_and_line_endings(&self, text: &str) -> String {
        let byte_order_mark = if self.has_byte_order_mark { "\u{feff}" } else { "" };
        let text = format!("{byte_order_mark}{text}");
        if self.has_cr_line_endings { text.replace('\n', "\r") } else { text }
    }

    /// Encodes `text` with this file's encoding, byte order mark and line endings.
    pub fn encode_text(&self, text: &str) -> Vec<u8> {
        let text = self.restore_bom_and_line_endings(text);
        // `encoding_rs` decodes UTF-16 but does not encode it.
        if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }
}

/// Returns the encoding for a Python codec `name`, such as `latin-1` or `utf-8-sig`.
pub(crate) fn find_encoding(name: &str) -> Option<&'static Encoding> {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let name = name.trim_end_matches("-sig");
    Encoding::for_label(name.as_bytes())
        .or_else(|| Encoding::for_label(name.replace('-', "").as_bytes()))
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;

    #[test_case(b"caf\xc3\xa9\n", "utf_8"; "utf8")]
    #[test_case(b"\xef\xbb\xbfcaf\xc3\xa9\r", "utf-8-sig"; "utf8 with bom and bare cr")]
    #[test_case(b"\xff\xfec\0a\0f\0\xe9\0\n\0", "utf-8"; "utf16le bom")]
    #[test_case(b"\xfe\xff\0c\0a\0f\0\xe9\0\n", "utf-8"; "utf16be bom")]
    #[test_case(b"caf\xe9\n", "Latin-1"; "latin1")]
    fn round_trips_encoding(bytes: &[u8], encoding_name: &str) {
        let encoding = find_encoding(encoding_name).unwrap();
        let source = SourceFile::from_bytes(Path::new("a"), bytes, encoding).unwrap();
        assert_eq!(source.text(), "café\n");
        assert_eq!(source.encode_text(source.text()), bytes);
    }

    #[test]
    fn reports_line_of_invalid_byte() {
        let error = SourceFile::from_bytes(Path::new("a"), b"a\nb\xff", UTF_8).unwrap_err();
        assert_eq!(error.line, 2);
    }
}

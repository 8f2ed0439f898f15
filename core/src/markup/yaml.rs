//! Parses YAML into a flat list of scalars, each with its key path and source range.

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError};

use super::{MappedText, Scanner, line};
use crate::limits::MAX_NESTING_DEPTH;
use crate::text::Span;

/// A scalar value in a YAML document.
#[derive(Debug)]
pub struct Scalar {
    /// The keys of the enclosing mappings, outermost first. Sequences add no key.
    pub key_path: Vec<String>,
    /// The text, with its escapes decoded.
    pub value: String,
    /// Includes the quotes.
    source_range: Span,
    style: ScalarStyle,
}

/// A syntax or content error in a YAML document.
#[derive(Debug)]
pub struct YamlError {
    /// The 1-based line number of the error.
    pub line: usize,
    /// The description of the error.
    pub message: String,
}

impl From<ScanError> for YamlError {
    fn from(error: ScanError) -> Self {
        Self { line: error.marker().line(), message: format!("invalid YAML: {}", error.info()) }
    }
}

impl Scalar {
    /// Returns the last key of `key_path`, or `""` if the scalar is not in a mapping.
    pub fn get_innermost_key(&self) -> &str {
        self.key_path.last().map_or("", String::as_str)
    }

    /// Returns the value without quotes, indentation and escapes, mapped to its offsets in `source`.
    pub(super) fn to_mapped_text(&self, source: &str) -> MappedText<'static> {
        let escape = match self.style {
            ScalarStyle::DoubleQuoted => Some('\\'),
            ScalarStyle::SingleQuoted => Some('\''),
            _ => None,
        };
        let mut content = self.source_range.clone();
        if escape.is_some() {
            // The parser's span includes a comment that follows the closing quote.
            content = content.start + 1..find_closing_quote(source, &content);
        }
        let mut mapped = MappedText::default();
        for line in line::split_lines(source, content) {
            let mut offset = line.start;
            while let Some(escape) = escape
                && let Some(length) = source[offset..line.end].find(escape)
            {
                let escaped_offset = offset + length + 1;
                mapped.push_range(source, offset..escaped_offset - 1);
                offset = source.ceil_char_boundary(escaped_offset + 1).min(line.end);
                match &source[escaped_offset..offset] {
                    "n" | "t" | "r" => mapped.push_padding(' ', 1),
                    // Keep the backslash, so that a hexadecimal code point is not checked as a word.
                    "u" | "U" | "x" => mapped.push_range(source, escaped_offset - 1..offset),
                    _ => mapped.push_range(source, escaped_offset..offset),
                }
            }
            mapped.push_range(source, offset..line.end);
            mapped.push_padding('\n', 1);
        }
        mapped
    }
}

/// Returns the offset of the quote that closes the scalar at `quoted`, or else `quoted.end`.
fn find_closing_quote(source: &str, quoted: &Span) -> usize {
    let bytes = source.as_bytes();
    let quote = bytes[quoted.start];
    let mut offset = quoted.start + 1;
    while offset < quoted.end {
        match bytes[offset..] {
            [b'\\', ..] if quote == b'"' => offset += 2,
            [b'\'', b'\'', ..] if quote == b'\'' => offset += 2,
            [byte, ..] if byte == quote => return offset,
            _ => offset += 1,
        }
    }
    quoted.end
}

enum Collection {
    Sequence,
    /// `key` is `None` while the next scalar is a key rather than a value.
    Mapping {
        key: Option<String>,
    },
}

/// Returns the scalar values in `source`, in document order. Mapping keys are not included.
pub fn parse_scalars(source: &str) -> Result<Vec<Scalar>, YamlError> {
    // The parser reports character indices, not byte offsets.
    let byte_offsets: Vec<usize> = source.char_indices().map(|(offset, _)| offset).collect();
    let to_byte_offset = |index: usize| byte_offsets.get(index).copied().unwrap_or(source.len());
    let mut open_collections = Vec::new();
    let mut scalars = Vec::new();
    for result in Parser::new_from_str(source) {
        let (event, span) = result?;
        if open_collections.len() > MAX_NESTING_DEPTH {
            let message = format!("collections are nested more than {MAX_NESTING_DEPTH} deep");
            return Err(ScanError::new(span.start, message).into());
        }
        match event {
            Event::MappingStart(..) => {
                open_collections.push(Collection::Mapping { key: None });
                continue;
            }
            Event::SequenceStart(..) => {
                open_collections.push(Collection::Sequence);
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => drop(open_collections.pop()),
            Event::Scalar(value, style, ..) => {
                if let Some(Collection::Mapping { key: key @ None }) = open_collections.last_mut() {
                    *key = Some(value.into_owned());
                    continue;
                }
                let start = to_byte_offset(span.start.index());
                let source_range = start..to_byte_offset(span.end.index()).max(start);
                scalars.push(Scalar {
                    key_path: build_key_path(&open_collections),
                    value: value.into_owned(),
                    source_range,
                    style,
                });
            }
            _ => {}
        }
        if let Some(Collection::Mapping { key }) = open_collections.last_mut() {
            *key = None;
        }
    }
    Ok(scalars)
}

fn build_key_path(open_collections: &[Collection]) -> Vec<String> {
    let mut keys = Vec::new();
    for collection in open_collections {
        if let Collection::Mapping { key: Some(key) } = collection {
            keys.push(key.clone());
        }
    }
    keys
}

/// Parses the comments, titles and captions of a sphinx-external-toc file.
pub(super) fn parse_toc(scanner: &mut Scanner<'_>, source: &str) {
    for line in line::split_lines(source, 0..source.len()) {
        if let Some(comment) = line.slice_text(source).strip_prefix('#') {
            scanner.push_comment(comment, line.span());
        }
    }
    // Ignore syntax errors: Sphinx reports them, and a template may be invalid until it is rendered.
    for scalar in parse_scalars(source).unwrap_or_default() {
        if matches!(scalar.get_innermost_key(), "title" | "caption") {
            scanner.with_mapped_text(&scalar.to_mapped_text(source), |scanner, text| {
                scanner.push_out_of_flow_text(text, 0..text.len());
            });
        }
    }
}

//! Parses the CSV dialect of docutils. The `csv` crate is unsuitable: it reports no field offsets
//! and does not recognize a quote that follows a space.

use super::{BlockKind, Dialect, MappedText, Scanner, Span, line, trim_span};

/// Parses each record in `span` as a table row whose cells contain `cell_dialect` markup.
pub(super) fn parse_rows(
    scanner: &mut Scanner<'_>,
    source: &str,
    span: Span,
    delimiter: u8,
    cell_dialect: Dialect,
) {
    let bytes = &source.as_bytes()[..span.end];
    let mut offset = span.start;
    while offset < span.end {
        scanner.open_block(BlockKind::Row, offset);
        loop {
            offset += bytes[offset..].iter().take_while(|&&byte| byte == b' ').count();
            let (content, end) = parse_field(bytes, offset, delimiter);
            scanner.with_block(BlockKind::Cell, offset, |scanner| {
                parse_cell(scanner, source, trim_span(source, content), cell_dialect);
            });
            offset = end + 1;
            if bytes.get(end) != Some(&delimiter) {
                break;
            }
        }
        scanner.close_block(BlockKind::Row);
    }
}

/// Returns the content range of the field at `start`, and the offset of the delimiter or line break
/// that ends it.
fn parse_field(bytes: &[u8], start: usize, delimiter: u8) -> (Span, usize) {
    if bytes.get(start) == Some(&b'"')
        && let Some(closing_quote) = find_closing_quote(bytes, start + 1)
        && let end = find_field_end(bytes, closing_quote, delimiter)
        && bytes[closing_quote + 1..end].trim_ascii().is_empty()
    {
        return (start + 1..closing_quote, end);
    }
    let end = find_field_end(bytes, start, delimiter);
    (start..end, end)
}

fn find_field_end(bytes: &[u8], start: usize, delimiter: u8) -> usize {
    memchr::memchr2(delimiter, b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length)
}

/// Returns the offset of the first quote at or after `offset` that is not part of a `""` escape.
fn find_closing_quote(bytes: &[u8], mut offset: usize) -> Option<usize> {
    loop {
        let quote_offset = offset + memchr::memchr(b'"', &bytes[offset..])?;
        if bytes.get(quote_offset + 1) != Some(&b'"') {
            return Some(quote_offset);
        }
        offset = quote_offset + 2;
    }
}

fn parse_cell(scanner: &mut Scanner<'_>, source: &str, content: Span, dialect: Dialect) {
    let text = &source[content.clone()];
    if !text.contains('\n') && !text.contains("\"\"") {
        return scanner.parse_blocks(dialect, source, content);
    }
    let mut lines = line::split_lines(source, content);
    line::align_first_line(&mut lines);
    scanner.with_mapped_text(&line::dedent_lines(source, &lines), |scanner, text| {
        let mut unescaped = MappedText::default();
        let mut start = 0;
        for (index, _) in text.match_indices("\"\"") {
            unescaped.push_range(text, start..index + 1);
            start = index + 2;
        }
        unescaped.push_range(text, start..text.len());
        scanner.parse_mapped_blocks(dialect, &unescaped);
    });
}

//! A minimal lexer for C, C++ and Rust that distinguishes comments, string literals and code.

use memchr::{memchr, memchr3, memmem};

use super::{Language, LexedSource};
use crate::markup::line;
use crate::markup::line::Line;

/// The length of `//`, `/*` and `*/`.
const COMMENT_DELIMITER_LENGTH: usize = 2;

/// The maximum length of the delimiter of a C++ raw string, as set by the standard.
const MAX_RAW_DELIMITER_LENGTH: usize = 16;

pub(super) fn lex_source(source: &str, language: Language) -> LexedSource {
    let bytes = source.as_bytes();
    let mut lexed = LexedSource::default();
    // The end offset and marker of the previous doc comment, if it was a line comment.
    let mut previous_line_comment: Option<(usize, &str)> = None;
    let mut offset = 0;
    let mut code_start = 0;
    while let Some(start) =
        memchr3(b'/', b'"', b'\'', &bytes[offset..]).map(|length| offset + length)
    {
        offset = match (bytes[start], bytes.get(start + 1)) {
            (b'/', Some(b'/')) => find_line_comment_end(bytes, start, language),
            (b'/', Some(b'*')) => find_block_comment_end(bytes, start, language),
            (b'"', _) => find_raw_string_end(source, start, language)
                .unwrap_or_else(|| find_literal_end(bytes, start, language)),
            (b'\'', _) if is_character_literal(source, start, language) => {
                find_literal_end(bytes, start, Language::C)
            }
            _ => {
                offset = start + 1;
                continue;
            }
        };
        lexed.program_ranges.push(code_start..start);
        code_start = offset;
        if bytes[start] != b'/' {
            continue;
        }
        let comment = &source[start..offset];
        let is_block = comment.starts_with("/*");
        let end = if is_block && comment.len() >= "/**/".len() && comment.ends_with("*/") {
            offset - COMMENT_DELIMITER_LENGTH
        } else {
            offset
        };
        let Some(marker) = match_doc_marker(comment, language) else {
            lexed.comment_ranges.push(start + COMMENT_DELIMITER_LENGTH..end);
            continue;
        };
        let mut lines = line::split_lines(source, start + marker.len()..end);
        if is_block {
            strip_leading_asterisks(source, &mut lines);
        }
        let is_continuation =
            previous_line_comment.is_some_and(|(previous_end, previous_marker)| {
                previous_marker == marker && is_single_line_break(&source[previous_end..start])
            });
        match lexed.doc_comments.last_mut() {
            Some(previous_lines) if is_continuation => previous_lines.append(&mut lines),
            _ => lexed.doc_comments.push(lines),
        }
        previous_line_comment = (!is_block).then_some((offset, marker));
    }
    lexed.program_ranges.push(code_start..source.len());
    lexed
}

/// Returns the marker, such as `///`, that makes `comment` a doc comment. A longer run of slashes or
/// asterisks starts a banner instead.
fn match_doc_marker(comment: &str, language: Language) -> Option<&str> {
    let length = match comment.as_bytes() {
        [b'/', b'/', b'/', b'/', ..] | [b'/', b'*', b'*', b'*' | b'/', ..] => return None,
        [b'/', b'/', b'/' | b'!', b'<', ..] | [b'/', b'*', b'*' | b'!', b'<', ..]
            if language == Language::C =>
        {
            4
        }
        [b'/', b'/', b'/' | b'!', ..] | [b'/', b'*', b'*' | b'!', ..] => 3,
        _ => return None,
    };
    Some(&comment[..length])
}

fn is_single_line_break(text: &str) -> bool {
    text.trim().is_empty() && text.matches('\n').count() == 1
}

/// Strips the leading `*` from `lines` if most of them have one, and measures indentation from it.
fn strip_leading_asterisks(source: &str, lines: &mut [Line]) {
    let has_asterisk = |line: &Line| line.slice_text(source).starts_with('*');
    let non_blank_lines = lines.iter().skip(1).filter(|line| !line.is_blank());
    if non_blank_lines.clone().filter(|line| has_asterisk(line)).count() * 2
        > non_blank_lines.count()
    {
        for line in lines.iter_mut().skip(1).filter(|line| has_asterisk(line)) {
            let is_separator = line.slice_text(source).bytes().all(|byte| byte == b'*');
            line.indent = 0;
            line.skip_marker(source, if is_separator { line.span().len() } else { 1 });
        }
    }
    line::align_first_line(lines);
}

/// Returns the end offset of the line comment at `start`. In C, a trailing backslash continues it.
fn find_line_comment_end(bytes: &[u8], start: usize, language: Language) -> usize {
    let mut line_breaks = memchr::memchr_iter(b'\n', &bytes[start..]).map(|length| start + length);
    let is_continued = |end: usize| {
        language == Language::C && matches!(bytes[..end], [.., b'\\'] | [.., b'\\', b'\r'])
    };
    line_breaks.find(|&end| !is_continued(end)).unwrap_or(bytes.len())
}

/// Returns the end offset of the block comment at `start`. Block comments nest in Rust.
fn find_block_comment_end(bytes: &[u8], start: usize, language: Language) -> usize {
    let mut offset = start + COMMENT_DELIMITER_LENGTH;
    let mut depth = 1;
    while let Some(slash_offset) = memchr(b'/', &bytes[offset..]).map(|length| offset + length) {
        let is_terminator = slash_offset > offset && bytes[slash_offset - 1] == b'*';
        offset = slash_offset + 1;
        if is_terminator {
            depth -= 1;
        } else if language == Language::Rust && bytes.get(offset) == Some(&b'*') {
            offset += 1;
            depth += 1;
        }
        if depth == 0 {
            return offset;
        }
    }
    bytes.len()
}

/// Returns the end offset of the literal whose opening quote is at `start`. In C, an unclosed quote,
/// as in `#error don't`, ends at the line break.
fn find_literal_end(bytes: &[u8], start: usize, language: Language) -> usize {
    let mut offset = start + 1;
    while let Some(&byte) = bytes.get(offset) {
        if byte == bytes[start] || (byte == b'\n' && language == Language::C) {
            return offset + 1;
        }
        offset += match bytes[offset..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    bytes.len()
}

/// Returns the end offset of the raw string, `R"x(…)x"` or `r#"…"#`, whose opening quote is at
/// `quote_offset`, or `None` if the string is not raw.
fn find_raw_string_end(source: &str, quote_offset: usize, language: Language) -> Option<usize> {
    let before = &source[..quote_offset];
    let terminator = if language == Language::Rust {
        let before_hashes = before.trim_end_matches('#');
        if !["r", "br", "cr"].contains(&get_last_word(before_hashes)) {
            return None;
        }
        format!("\"{}", &before[before_hashes.len()..])
    } else {
        if !before.ends_with('R')
            || !["R", "LR", "uR", "UR", "u8R"].contains(&get_last_word(before))
        {
            return None;
        }
        let after = &source[quote_offset + 1..];
        let delimiter_length =
            after.bytes().take(MAX_RAW_DELIMITER_LENGTH + 1).position(|byte| byte == b'(')?;
        format!("){}\"", &after[..delimiter_length])
    };
    let length = memmem::find(&source.as_bytes()[quote_offset + 1..], terminator.as_bytes());
    Some(length.map_or(source.len(), |length| quote_offset + 1 + length + terminator.len()))
}

/// Returns whether the apostrophe at `offset` starts a character literal, rather than being a digit
/// separator or part of a lifetime.
fn is_character_literal(source: &str, offset: usize, language: Language) -> bool {
    if language == Language::Rust {
        let mut rest = source[offset + 1..].chars();
        return rest.next() == Some('\\') || rest.next() == Some('\'');
    }
    ["", "L", "u", "U", "u8", "case", "return"].contains(&get_last_word(&source[..offset]))
}

fn get_last_word(text: &str) -> &str {
    let before = text
        .trim_end_matches(|character: char| character.is_ascii_alphanumeric() || character == '_');
    &text[before.len()..]
}

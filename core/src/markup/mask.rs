//! Masks text that is not prose although no markup says so: URLs, paths, identifiers and template
//! tags.

use super::{BLOCK_SEPARATOR, Span, Style, TextSegment};
use crate::text::build_byte_set;

/// Replaces each byte of `ParsedText::prose` that is not prose.
pub(crate) const MASK_BYTE: u8 = 1;

/// The opening and closing delimiters of template tags and math that the Markdown parser ignores.
const DELIMITER_PAIRS: [(&str, &str); 7] = [
    ("{{", "}}"),
    ("{%", "%}"),
    ("{#", "}"),
    ("${", "}"),
    ("\\(", "\\)"),
    ("\\[", "\\]"),
    ("\\begin{", "\\end{"),
];

/// First components that identify `a/b` as a path rather than alternatives such as `read/write`.
const PATH_ROOTS: [&str; 11] =
    ["src", "usr", "opt", "bin", "lib", "etc", "var", "tmp", "sys", "proc", "docs"];

/// First components that are also common words, and identify a path only in `a/b/c`.
const AMBIGUOUS_PATH_ROOTS: [&str; 14] = [
    "build", "compiler", "dev", "doc", "examples", "home", "include", "library", "path", "scripts",
    "share", "target", "tests", "tools",
];

/// The bytes that can indicate that the surrounding token is not prose.
const SPECIAL_BYTES: [bool; 256] = build_byte_set(b"./\\@:=$#%-{(");

/// The ASCII form of the trademark symbol, which is not a word.
const TRADEMARK: &[u8] = b"(tm)";

/// Returns whether `character` is a letter of a script that separates words with spaces.
pub(crate) fn is_letter(character: char) -> bool {
    match character {
        '\0'..='\x7f' => character.is_ascii_alphabetic(),
        // Combining accents, and ligatures such as "ﬁ".
        '\u{300}'..='\u{36f}' | '\u{fb00}'..='\u{fb06}' => true,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{11ff}' | '\u{2070}'.. | 'ª' | 'º' => false,
        _ => character.is_alphabetic(),
    }
}

fn is_token_character(character: char) -> bool {
    const NON_LETTER_TOKEN_BYTES: [bool; 256] = build_byte_set(b"0123456789._/\\@:=$#%~+-*");
    is_letter(character) || NON_LETTER_TOKEN_BYTES.get(character as usize) == Some(&true)
}

/// Returns the bytes of `text`, with everything that is not prose replaced by [`MASK_BYTE`].
pub(super) fn mask_non_prose(text: &str, segments: &[TextSegment]) -> Vec<u8> {
    let mut masked = text.as_bytes().to_vec();
    for segment in
        segments.iter().filter(|segment| segment.style.intersects(Style::CODE | Style::MATH))
    {
        masked[segment.text_range.clone()].fill(MASK_BYTE);
    }
    // For each delimiter pair, the offset at which the last failed search ended. This keeps the
    // running time linear when tags are unclosed.
    let mut unclosed_until = [0; DELIMITER_PAIRS.len()];
    let mut cursor = 0;
    while let Some(distance) =
        masked[cursor..].iter().position(|&byte| SPECIAL_BYTES[usize::from(byte)])
    {
        let offset = cursor + distance;
        let (span, should_mask) = match match_delimited_range(&masked, offset, &mut unclosed_until)
        {
            Some(span) => (span, true),
            None if starts_with_trademark(&masked[offset..]) => {
                (offset..offset + TRADEMARK.len(), true)
            }
            None if is_sentence_punctuation(&masked, offset) => (offset..offset + 1, false),
            None => classify_token(text, &masked, cursor..offset),
        };
        cursor = span.end.max(offset + 1);
        if should_mask {
            masked[span].fill(MASK_BYTE);
        }
    }
    masked
}

/// Returns whether `text` starts with [`TRADEMARK`], ignoring case.
fn starts_with_trademark(text: &[u8]) -> bool {
    text.get(..TRADEMARK.len()).is_some_and(|start| start.eq_ignore_ascii_case(TRADEMARK))
}

/// Returns whether the byte at `offset` is sentence punctuation. This is the common case.
fn is_sentence_punctuation(masked: &[u8], offset: usize) -> bool {
    let next_byte = masked.get(offset + 1).copied().unwrap_or(b' ');
    match masked[offset] {
        b'(' => next_byte != b')',
        b'{' => true,
        b'.' | b':' => next_byte <= b' ',
        _ => false,
    }
}

/// Returns the range of the [`DELIMITER_PAIRS`] construct at `offset`, if it closes in its block.
fn match_delimited_range(
    masked: &[u8],
    offset: usize,
    unclosed_until: &mut [usize],
) -> Option<Span> {
    if !matches!(masked[offset], b'{' | b'$' | b'\\') {
        return None;
    }
    let pair_index = DELIMITER_PAIRS
        .iter()
        .position(|(open, _)| masked[offset..].starts_with(open.as_bytes()))?;
    if offset < unclosed_until[pair_index] {
        return None;
    }
    let (open, close) = DELIMITER_PAIRS[pair_index];
    let stop_offset = (offset + open.len()..masked.len()).find(|&index| {
        masked[index] == BLOCK_SEPARATOR as u8 || masked[index..].starts_with(close.as_bytes())
    });
    match stop_offset {
        Some(stop_offset) if masked[stop_offset] != BLOCK_SEPARATOR as u8 => {
            return Some(offset..stop_offset + close.len());
        }
        _ => unclosed_until[pair_index] = stop_offset.unwrap_or(masked.len()),
    }
    None
}

/// Returns the range of the token around the special byte at `preceding.end`, and whether to mask
/// it. The token starts no earlier than `preceding.start`.
fn classify_token(text: &str, masked: &[u8], preceding: Span) -> (Span, bool) {
    let offset = preceding.end;
    let is_in_token =
        |index: usize, character| is_token_character(character) && masked[index] != MASK_BYTE;
    let start = text[preceding.clone()]
        .char_indices()
        .rev()
        .take_while(|&(index, character)| is_in_token(preceding.start + index, character))
        .last()
        .map_or(offset, |(index, _)| preceding.start + index);
    let end = text[offset..]
        .char_indices()
        .find(|&(index, character)| !is_in_token(offset + index, character))
        .map_or(text.len(), |(index, _)| offset + index);

    let token = &text[start..end];
    if token.contains("://") || token.starts_with("www.") {
        let rest = masked[end..]
            .iter()
            .take_while(|byte| byte.is_ascii_graphic() && !b"<>\"".contains(byte));
        return (start..end + rest.count(), true);
    }
    let is_call = masked[end..].starts_with(b"()");
    // Punctuation attached to a word or to code, as in "`a`-based", is not a prefix.
    let is_attached = start > 0 && !b" \t\r\n\0([{\"'".contains(&masked[start - 1]);
    (start..end, is_call || is_code(token, is_attached))
}

fn is_code(token: &str, is_attached: bool) -> bool {
    let is_shortcode =
        token.len() > 2 && token.starts_with(':') && token.trim_end_matches('.').ends_with(':');
    let token = token.trim_end_matches(['.', ':', '*']).trim_start_matches('*');
    let has_prefix = ["--", "-", ".", "#", "$", "%"]
        .iter()
        .any(|prefix| token.strip_prefix(prefix).is_some_and(|name| name.starts_with(is_letter)));
    (!is_attached && (has_prefix || is_shortcode))
        || token.contains(['\\', '@', '='])
        || token.contains("::")
        || is_dotted_name(token)
        || is_path(token, is_attached)
}

/// Returns whether `token` is a file name, host name or qualified name, rather than two sentences
/// with a missing space.
fn is_dotted_name(token: &str) -> bool {
    let mut segments = token.split('.').peekable();
    while let (Some(left), Some(right)) = (segments.next(), segments.peek()) {
        let is_lowercase = |part: &str| part.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_missing_space = left.len() + right.len() + 1 == token.len()
            && left.len() > 3
            && is_lowercase(left)
            && right
                .strip_prefix(|character: char| character.is_ascii_uppercase())
                .is_some_and(is_lowercase);
        let starts_name =
            right.starts_with(|character: char| is_letter(character) || character == '_');
        if !left.is_empty() && starts_name && !is_missing_space {
            return true;
        }
    }
    false
}

fn is_path(token: &str, is_attached: bool) -> bool {
    let Some((first, rest)) = token.split_once('/') else { return false };
    let is_nested = rest.contains('/');
    match first {
        "" => !is_attached || is_nested,
        "." | ".." | "~" => true,
        _ => {
            PATH_ROOTS.contains(&first)
                || token.contains(['_', '$', '*', ':'])
                || (is_nested && (token.ends_with('/') || AMBIGUOUS_PATH_ROOTS.contains(&first)))
        }
    }
}

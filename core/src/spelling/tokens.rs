//! Splits prose into tokens: words, and compounds such as `rocm-smi` or `don't`.

use super::compound::{is_apostrophe, is_joiner};
use crate::english::packing::PlainWord;
use crate::markup::is_letter;
use crate::text::Span;

const SOFT_HYPHEN: char = '\u{ad}';

pub(super) struct ProseToken {
    pub span: Span,
    /// The plain word at the start of the token, which may be empty.
    pub leading_word: PlainWord,
}

impl ProseToken {
    /// Returns whether the whole token is one plain word, as nearly all tokens are.
    pub(super) fn is_plain(&self) -> bool {
        self.leading_word.length == self.span.len()
    }
}

/// Returns the first token of `prose` at or after the offset `start`.
#[inline]
pub(super) fn find_next_token(prose: &str, mut start: usize) -> Option<ProseToken> {
    let bytes = prose.as_bytes();
    loop {
        start += bytes[start..].iter().position(|&byte| START_BYTES[usize::from(byte)])?;
        let leading_word = PlainWord::parse_prefix(&bytes[start..]);
        let mut end = start + leading_word.length;
        if bytes.get(end).is_some_and(|&byte| CONTINUATION_BYTES[usize::from(byte)]) {
            end += prose[end..]
                .find(|character| !is_token_character(character))
                .unwrap_or(prose.len() - end);
        }
        if end > start {
            return Some(ProseToken { span: start..end, leading_word });
        }
        start = prose.ceil_char_boundary(start + 1);
    }
}

fn is_token_character(character: char) -> bool {
    is_letter(character)
        || character.is_ascii_digit()
        || character == SOFT_HYPHEN
        || is_joiner(character)
        || is_apostrophe(character)
}

/// These lookup tables reject most bytes faster than [`is_token_character`].
const START_BYTES: [bool; 256] = build_token_byte_set(b"");
const CONTINUATION_BYTES: [bool; 256] = build_token_byte_set(b"-_'");

/// Builds the set of ASCII alphanumeric bytes, non-ASCII bytes and `extra_bytes`.
const fn build_token_byte_set(extra_bytes: &[u8]) -> [bool; 256] {
    let mut table = crate::text::build_byte_set(extra_bytes);
    let mut byte = 0;
    while byte < table.len() {
        table[byte] |= (byte as u8).is_ascii_alphanumeric() || !(byte as u8).is_ascii();
        byte += 1;
    }
    table
}

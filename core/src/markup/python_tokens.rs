//! A minimal Python lexer that distinguishes strings, comments and statements.

use crate::text::Span;

/// The length of the longest string prefixes, such as `rb`.
const MAX_PREFIX_LENGTH: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token {
    /// A name, keyword or number.
    Word(Span),
    /// A string literal.
    String {
        /// The range between the quotes.
        content: Span,
        /// False for a bytes literal, an f-string or a t-string.
        is_plain: bool,
    },
    Comment(Span),
    Punct(u8),
}

/// A logical line.
#[derive(Debug, Default)]
pub(crate) struct Statement {
    pub tokens: Vec<Token>,
}

/// Splits `source` into non-empty statements. A comment belongs to the statement that it ends or
/// interrupts.
pub(crate) fn tokenize_statements(source: &str) -> Vec<Statement> {
    let bytes = source.as_bytes();
    let mut statements = Vec::new();
    let mut statement = Statement::default();
    let mut bracket_depth = 0usize;
    let mut offset = 0;
    while let Some(&byte) = bytes.get(offset) {
        let start = offset;
        offset += 1;
        match byte {
            b'\n' if bracket_depth == 0 => {
                if !statement.tokens.is_empty() {
                    statements.push(std::mem::take(&mut statement));
                }
            }
            b'\\' if bytes[offset..].starts_with(b"\r\n") => offset += 2,
            b'\\' if bytes[offset..].starts_with(b"\n") => offset += 1,
            b'#' => {
                offset = memchr::memchr(b'\n', &bytes[start..])
                    .map_or(bytes.len(), |length| start + length);
                statement.tokens.push(Token::Comment(start..offset));
            }
            b'"' | b'\'' => {
                let prefix = pop_string_prefix(source, start, &mut statement.tokens);
                let (content, end) = lex_string(bytes, start);
                let is_plain = !prefix.contains(['f', 't', 'b']);
                statement.tokens.push(Token::String { content, is_plain });
                offset = end;
            }
            _ if byte.is_ascii_whitespace() => {}
            _ if is_word_byte(byte) => {
                offset += bytes[offset..].iter().take_while(|&&byte| is_word_byte(byte)).count();
                statement.tokens.push(Token::Word(start..offset));
            }
            _ => {
                bracket_depth += usize::from(b"([{".contains(&byte));
                bracket_depth = bracket_depth.saturating_sub(usize::from(b")]}".contains(&byte)));
                statement.tokens.push(Token::Punct(byte));
            }
        }
    }
    if !statement.tokens.is_empty() {
        statements.push(statement);
    }
    statements
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Pops and returns the last token if it is a string prefix, such as `r`, that ends at
/// `quote_offset`. Returns an empty string otherwise.
fn pop_string_prefix(source: &str, quote_offset: usize, tokens: &mut Vec<Token>) -> String {
    let Some(Token::Word(word)) = tokens.last() else { return String::new() };
    let prefix = source[word.clone()].to_ascii_lowercase();
    if word.end != quote_offset
        || prefix.len() > MAX_PREFIX_LENGTH
        || !prefix.chars().all(|character| "rbuft".contains(character))
    {
        return String::new();
    }
    tokens.pop();
    prefix
}

/// Returns the content range and the end offset of the string whose opening quote is at `start`.
fn lex_string(bytes: &[u8], start: usize) -> (Span, usize) {
    let quote = bytes[start];
    let quote_count = if bytes[start..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let content_start = start + quote_count;
    let mut offset = content_start;
    while let Some(&byte) = bytes.get(offset) {
        if bytes[offset..].starts_with(&[quote; 3][..quote_count]) {
            return (content_start..offset, offset + quote_count);
        }
        if byte == b'\n' && quote_count == 1 {
            return (content_start..offset, offset);
        }
        offset += match bytes[offset..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    (content_start..bytes.len(), bytes.len())
}

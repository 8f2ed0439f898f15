//! Extracts Python docstrings, and converts them to plain reST by removing the names and types in
//! Google-style and NumPy-style sections.

use super::LexedSource;
use crate::markup::line::Line;
use crate::markup::python_tokens::{Statement, Token};
use crate::markup::{MappedText, line, python_tokens};

/// The titles of the sections whose entries start with a name.
const NAMED_SECTIONS: [&str; 17] = [
    "args",
    "arguments",
    "attributes",
    "keyword args",
    "keyword arguments",
    "kwargs",
    "methods",
    "other parameters",
    "parameters",
    "params",
    "raise",
    "raises",
    "receive",
    "receives",
    "see also",
    "warn",
    "warns",
];

/// The titles of the sections whose entries may start with a type.
const TYPED_SECTIONS: [&str; 4] = ["return", "returns", "yield", "yields"];

/// The maximum number of words in an entry's name and type. Longer text is prose.
const MAX_NAME_WORD_COUNT: usize = 4;

/// The maximum number of words in the type of a Google-style entry that has no name.
const MAX_TYPE_WORD_COUNT: usize = 3;

const MIN_UNDERLINE_LENGTH: usize = 3;

pub(super) fn lex_source(source: &str) -> LexedSource {
    let mut lexed = LexedSource::default();
    // The first statement of a module may be its docstring.
    let mut may_be_docstring = true;
    for statement in python_tokens::tokenize_statements(source) {
        let mut code_tokens = Vec::new();
        for token in &statement.tokens {
            match token {
                Token::Comment(span) if source[span.clone()].starts_with("#:") => {
                    lexed.doc_comments.push(line::split_lines(source, span.start + 2..span.end));
                }
                Token::Comment(span) => lexed.comment_ranges.push(span.start + 1..span.end),
                Token::Word(span) => {
                    lexed.program_ranges.push(span.clone());
                    code_tokens.push(token);
                }
                _ => code_tokens.push(token),
            }
        }
        let opens_body = is_definition(source, &statement);
        let docstring = match code_tokens[..] {
            [] => continue,
            [string] if may_be_docstring => Some(string),
            [.., Token::Punct(b':'), string] if opens_body => Some(string),
            _ => None,
        };
        if let Some(Token::String { content, is_plain: true }) = docstring {
            let mut lines = line::split_lines(source, content.clone());
            line::align_first_line(&mut lines);
            lexed.doc_comments.push(lines);
        }
        // A string after an assignment documents that attribute.
        may_be_docstring = (opens_body && code_tokens.last() == Some(&&Token::Punct(b':')))
            || is_assignment(&code_tokens);
    }
    lexed.doc_comments.sort_by_key(|lines| line::compute_source_range(lines).start);
    lexed
}

/// Returns whether `tokens` assign to or annotate `name` or `object.name`.
fn is_assignment(tokens: &[&Token]) -> bool {
    let ([Token::Word(_), Token::Punct(b'.'), target @ ..] | target) = tokens;
    matches!(target, [Token::Word(_), Token::Punct(b'=' | b':'), _, ..])
}

/// Returns whether `statement` starts a function or class definition.
fn is_definition(source: &str, statement: &Statement) -> bool {
    let mut tokens = statement.tokens.iter().take(2);
    tokens.any(|token| matches!(token, Token::Word(span) if matches!(&source[span.clone()], "def" | "class")))
}

/// A section that lists entries, such as `Args:` or `Returns:`.
#[derive(Clone, Copy)]
struct DocstringSection {
    /// The indentation of the first line of each entry.
    indent: usize,
    is_numpy: bool,
    /// Whether the title is in [`NAMED_SECTIONS`].
    is_named: bool,
}

pub(super) fn convert_to_rst(source: &str, lines: &[Line]) -> MappedText<'static> {
    let margin = line::find_min_indent(lines).unwrap_or(0);
    let mut rst = MappedText::default();
    let mut section: Option<DocstringSection> = None;
    // Whether the current line is a title's underline or the continuation of a type.
    let mut should_skip_line = false;
    for (index, mut line) in lines.iter().copied().enumerate() {
        let following_lines = &lines[index + 1..];
        if should_skip_line || line.is_blank() {
            should_skip_line = line.slice_text(source).ends_with('\\');
            rst.push_padding('\n', 1);
            continue;
        }
        if following_lines
            .first()
            .is_some_and(|next_line| is_underline(next_line.slice_text(source)))
            || section.is_some_and(|section| line.indent < section.indent)
        {
            section = None;
        }
        if section.is_none()
            && let Some(new_section) = parse_section_title(source, line, following_lines)
        {
            section = Some(new_section);
            should_skip_line = new_section.is_numpy;
            rst.push_padding('\n', 1);
            continue;
        }
        if let Some(section) = section
            && line.indent == section.indent
        {
            let length = measure_entry_name(line.slice_text(source), section);
            if length > 0 {
                should_skip_line = section.is_numpy && line.slice_text(source).ends_with('\\');
                line.start = line.end - line.slice_text(source)[length..].trim_start().len();
                rst.push_padding('\n', 1);
            }
        }
        // reST requires a blank line before an example, but doctest does not.
        rst.push_padding('\n', usize::from(line.slice_text(source).starts_with(">>>")));
        rst.push_padding(' ', line.indent - margin);
        rst.push_range(source, line.span());
        rst.push_padding('\n', 1);
    }
    rst
}

fn is_underline(text: &str) -> bool {
    text.len() >= MIN_UNDERLINE_LENGTH && text.bytes().all(|byte| byte == b'-')
}

/// Returns the section whose title is `line`. `following_lines` are the lines after it.
fn parse_section_title(
    source: &str,
    line: Line,
    following_lines: &[Line],
) -> Option<DocstringSection> {
    let text = line.slice_text(source);
    let matches_title = |title: &&str| title.eq_ignore_ascii_case(text.trim_end_matches(':'));
    let is_named = NAMED_SECTIONS.iter().any(matches_title);
    if !is_named && !TYPED_SECTIONS.iter().any(matches_title) {
        return None;
    }
    let next_line = following_lines.iter().find(|line| !line.is_blank())?;
    let is_numpy = is_underline(next_line.slice_text(source));
    let is_google = text.ends_with(':') && next_line.indent > line.indent;
    let indent = if is_numpy { line.indent } else { next_line.indent };
    (is_numpy || is_google).then_some(DocstringSection { indent, is_numpy, is_named })
}

/// Returns the length of the name and type that start `text`, the first line of an entry, or 0 if
/// the line is all prose.
fn measure_entry_name(text: &str, section: DocstringSection) -> usize {
    let mut bracket_depth = 0usize;
    let mut word_count = 1;
    for (offset, character) in text.char_indices() {
        let before = &text[..offset];
        let after = &text[offset + character.len_utf8()..];
        match character {
            '(' | '[' | '{' => bracket_depth += 1,
            ')' | ']' | '}' => bracket_depth = bracket_depth.saturating_sub(1),
            _ if bracket_depth > 0 => {}
            ':' if after.chars().next().is_none_or(char::is_whitespace) => {
                if section.is_numpy {
                    return text.len();
                }
                let max_word_count =
                    if section.is_named { MAX_NAME_WORD_COUNT } else { MAX_TYPE_WORD_COUNT };
                return if word_count <= max_word_count { offset + 1 } else { 0 };
            }
            _ if character.is_whitespace() => {
                let is_joined = before.ends_with([',', '|']) || after.starts_with(['(', '|']);
                word_count += usize::from(!is_joined);
            }
            _ => {}
        }
    }
    // Without a colon, the line is a name or type unless it looks like a sentence.
    let is_bare_name = if section.is_numpy {
        word_count <= MAX_NAME_WORD_COUNT || !text.ends_with('.')
    } else {
        word_count == 1 && !text.ends_with('.')
    };
    if is_bare_name { text.len() } else { 0 }
}

//! Bounds the depth of a syntax tree before the parser, which has no limit of its own, builds it.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

use super::get_line_number;
use crate::diagnostic::{Error, Result};
use crate::text::SourceFile;

/// The maximum number of blocks, brackets and chained operators around a token.
pub(super) const MAX_DEPTH: usize = 500;

/// A logical line, or the contents of a pair of brackets.
#[derive(Default)]
struct Group {
    closing_bracket: Option<TokenKind>,
    /// An upper bound of the depth of the current comma-separated element.
    depth: usize,
    /// The part of `depth` that a comma does not end, as in `lambda a, b: lambda c, d: e`.
    base_depth: usize,
    max_depth: usize,
}

/// Fails at the first token that may be more than [`MAX_DEPTH`] levels deep. Each operator counts as
/// a level, because `a + b + c` and `a.b.c` are nested nodes.
pub(super) fn validate_depth(source: &SourceFile) -> Result<()> {
    let mut lexer = lexer::lex(source.text(), Mode::Module);
    let mut outer_groups: Vec<Group> = Vec::new();
    let mut group = Group::default();
    let mut indent_depth = 0usize;
    loop {
        match lexer.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            TokenKind::Indent => indent_depth += 1,
            TokenKind::Dedent => indent_depth = indent_depth.saturating_sub(1),
            TokenKind::Newline if outer_groups.is_empty() => group = Group::default(),
            TokenKind::Comma | TokenKind::Semi => group.depth = group.base_depth,
            TokenKind::Lambda | TokenKind::Yield => {
                group.depth += 1;
                group.base_depth = group.depth;
            }
            token if let closing_bracket @ Some(_) = get_closing_bracket(token) => {
                outer_groups.push(group);
                group = Group { closing_bracket, ..Group::default() };
            }
            token if group.closing_bracket == Some(token) => {
                let inner_depth = group.max_depth;
                group = outer_groups.pop().unwrap_or_default();
                group.depth = group.depth.max(inner_depth) + 1;
            }
            token if token.is_operator() || token.is_keyword() => group.depth += 1,
            _ => {}
        }
        group.max_depth = group.max_depth.max(group.depth);
        let outer_depth: usize = outer_groups.iter().map(|outer| outer.depth + 1).sum();
        if indent_depth + outer_depth + group.depth > MAX_DEPTH {
            let line = get_line_number(source, lexer.current_range().start().to_usize());
            let message = format!(
                "blocks, brackets and operators are nested more than {MAX_DEPTH} levels deep; split this statement"
            );
            return Err(Error::with_line(source.path(), line, message));
        }
    }
}

fn get_closing_bracket(token: TokenKind) -> Option<TokenKind> {
    match token {
        TokenKind::Lpar => Some(TokenKind::Rpar),
        TokenKind::Lsqb => Some(TokenKind::Rsqb),
        TokenKind::Lbrace => Some(TokenKind::Rbrace),
        _ => None,
    }
}

//! Rewrites MyST block syntax as CommonMark, in a same-length copy of the source. Colon fences
//! become tilde fences. Comments, labels and field names are overwritten.

use super::math::MAX_FORMULA_LENGTH;
use crate::markup::line::Line;
use crate::markup::pragma::Pragma;
use crate::markup::registry::FieldKind;
use crate::markup::{DollarMathMode, Scanner, line, registry};

/// Overwrites markup on a line that must still parse as a paragraph.
const FILLER: u8 = b',';

/// The relative indentation at which a fence delimiter is parsed as content.
const CODE_INDENT: usize = 4;

const MIN_FENCE_LENGTH: usize = 3;

/// The construct that contains the next line.
#[derive(Clone, Copy)]
enum State {
    /// The field list at the very top of a page, which Sphinx does not show.
    Metadata,
    Text,
    Fence(Fence),
    /// A math block, which ends at the first line that contains this closing delimiter.
    Math(&'static str),
    HtmlComment,
}

#[derive(Clone, Copy)]
struct Fence {
    delimiter: u8,
    length: usize,
    /// The number of enclosing block quotes.
    quote_depth: usize,
    /// The column at which its container's content starts.
    margin: usize,
}

struct MystLowerer<'a, 'b> {
    scanner: &'a mut Scanner<'b>,
    source: &'a str,
    lowered: &'a mut [u8],
    /// The column of the content of each open list item.
    item_columns: Vec<usize>,
    /// The offset of the last `-->` in `source`, or 0 if there is none.
    last_comment_end: usize,
}

pub(super) fn lower_myst(scanner: &mut Scanner<'_>, source: &str, lowered: &mut [u8]) {
    let is_page_start = scanner.parsed.segments.is_empty() && scanner.syntax.is_sphinx;
    let mut state = if is_page_start { State::Metadata } else { State::Text };
    let last_comment_end = memchr::memmem::rfind(source.as_bytes(), b"-->").unwrap_or(0);
    let mut lowerer =
        MystLowerer { scanner, source, lowered, item_columns: Vec::new(), last_comment_end };
    for line in line::split_lines(source, 0..source.len()) {
        state = lowerer.lower_line(line, state);
    }
}

impl MystLowerer<'_, '_> {
    fn lower_line(&mut self, mut line: Line, state: State) -> State {
        if let State::Fence(fence) = state
            && let Some(next_state) = self.lower_fenced_line(line, fence)
        {
            return next_state;
        }
        let quote_depth = self.enter_containers(&mut line);
        let text = line.slice_text(self.source);
        match state {
            _ if line.is_blank() && !matches!(state, State::Fence(_)) => state,
            State::Math(closer) => self.lower_math_line(line, closer, text.contains(closer)),
            State::HtmlComment if text.contains("-->") => State::Text,
            State::HtmlComment => state,
            State::Metadata if self.consume_comment(line) => state,
            State::Metadata if line::match_field_marker(text).is_some() => {
                self.erase_line(line);
                state
            }
            _ => self.lower_text_line(line, quote_depth),
        }
    }

    /// Advances `line` past block quote and list item markers, and returns the quote depth.
    fn enter_containers(&mut self, line: &mut Line) -> usize {
        let mut quote_depth = 0;
        while !line.is_blank() {
            while self.item_columns.pop_if(|column| line.indent < *column).is_some() {}
            let text = line.slice_text(self.source);
            if text.starts_with('>') {
                line.skip_marker(self.source, 1);
                quote_depth += 1;
            } else if let Some(length) = match_item_marker(text) {
                line.skip_marker(self.source, length);
                self.item_columns.push(line.indent);
            } else {
                break;
            }
        }
        quote_depth
    }

    /// Lowers a line inside `fence` and returns the next state. Returns `None` if the fence's
    /// container ends before `line`, which also ends the fence.
    fn lower_fenced_line(&mut self, mut line: Line, fence: Fence) -> Option<State> {
        for _ in 0..fence.quote_depth {
            line.slice_text(self.source).strip_prefix('>')?;
            line.skip_marker(self.source, 1);
        }
        if fence.quote_depth == 0 && !line.is_blank() && line.indent < fence.margin {
            return None;
        }
        let Some((delimiter, length)) = match_fence_delimiter(line.slice_text(self.source)) else {
            return Some(State::Fence(fence));
        };
        let is_closing = delimiter == fence.delimiter
            && length >= fence.length
            && length == line.span().len()
            && line.indent < fence.margin + CODE_INDENT;
        if fence.delimiter == b':' && is_closing {
            self.overwrite_prefix(line, length, b'~');
        } else if fence.delimiter == b':' && delimiter == b'~' {
            // These tildes would close the tilde fence that replaces the colon fence.
            self.overwrite_prefix(line, length, b':');
        }
        Some(if is_closing { State::Text } else { State::Fence(fence) })
    }

    fn lower_text_line(&mut self, line: Line, quote_depth: usize) -> State {
        let text = line.slice_text(self.source);
        let has_dollar_math = self.scanner.syntax.dollar_math != DollarMathMode::Disabled;
        if let Some(closer) = find_math_closer(text, &self.source[line.start..], has_dollar_math) {
            return self.lower_math_line(line, closer, text[2..].contains(closer));
        }
        let item_column = self.item_columns.last().copied().unwrap_or(0);
        // A line with more indentation is code, or is in a container that is not tracked here.
        let is_direct_child = quote_depth == 0 && line.indent < item_column + CODE_INDENT;
        if let Some((delimiter, length)) = match_fence_delimiter(text) {
            self.overwrite_prefix(line, length, if delimiter == b':' { b'~' } else { delimiter });
            let margin = if is_direct_child { item_column } else { line.indent };
            return State::Fence(Fence { delimiter, length, quote_depth, margin });
        }
        if is_direct_child
            && text.starts_with("<!--")
            && !text.contains("-->")
            && line.end < self.last_comment_end
        {
            return State::HtmlComment;
        }
        if is_hidden_markup(text) {
            self.erase_line(line);
        } else if let Some(marker_length) = line::match_field_marker(text) {
            // Always overwrite the first colon, or the line would parse as a definition.
            let hidden_length = match registry::classify_field(&text[1..marker_length - 1]) {
                FieldKind::ProseNameAndBody => 1,
                FieldKind::ProseBody => marker_length,
                FieldKind::Code => text.len(),
            };
            self.overwrite_prefix(line, hidden_length, FILLER);
        } else if !self.consume_comment(line) && has_dollar_math {
            self.erase_equation_label(line);
        }
        State::Text
    }

    /// Records and erases a `%` comment, and returns whether `line` is one. Outside Sphinx such a
    /// line is rendered, so it is a comment only if it contains a pragma.
    fn consume_comment(&mut self, line: Line) -> bool {
        let Some(comment) = line.slice_text(self.source).strip_prefix('%') else { return false };
        let is_comment = self.scanner.syntax.is_sphinx || Pragma::parse(comment).is_some();
        if is_comment {
            self.scanner.push_comment(comment, line.span());
            self.erase_line(line);
        }
        is_comment
    }

    fn lower_math_line(
        &mut self,
        mut line: Line,
        closer: &'static str,
        is_last_line: bool,
    ) -> State {
        if self.scanner.syntax.keeps_verbatim_blocks {
            self.erase_equation_label(line);
        } else {
            let text = line.slice_text(self.source);
            if is_last_line
                && closer != "$$"
                && let Some(start) = text.rfind("\\end{")
                && let Some((_, prose)) = text[start..].split_once('}')
            {
                // `FILLER` keeps trailing prose from being parsed as indented code.
                line.end -= prose.len();
                self.overwrite_prefix(
                    line,
                    line.span().len(),
                    if prose.is_empty() { b' ' } else { FILLER },
                );
                return State::Text;
            }
            self.erase_line(line);
        }
        if is_last_line { State::Text } else { State::Math(closer) }
    }

    /// Erases the `(label)` of `$$ a = b $$ (label)`.
    fn erase_equation_label(&mut self, line: Line) {
        let text = line.slice_text(self.source);
        if let Some((formula, _)) = text.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
            && formula.trim_end().ends_with("$$")
        {
            self.erase_line(Line { start: line.start + formula.len(), ..line });
        }
    }

    fn erase_line(&mut self, line: Line) {
        self.lowered[line.span()].fill(b' ');
    }

    fn overwrite_prefix(&mut self, line: Line, length: usize, byte: u8) {
        self.lowered[line.start..line.start + length].fill(byte);
    }
}

/// Returns the delimiter byte and run length at the start of `text`, if the run can open or close a
/// fence.
fn match_fence_delimiter(text: &str) -> Option<(u8, usize)> {
    let delimiter @ (b'`' | b'~' | b':') = text.bytes().next()? else { return None };
    let length = text.bytes().take_while(|&byte| byte == delimiter).count();
    let is_code_span = delimiter == b'`' && text[length..].contains('`');
    (length >= MIN_FENCE_LENGTH && !is_code_span).then_some((delimiter, length))
}

/// Returns the length of the bullet, number or colon that starts a list item or a definition.
fn match_item_marker(text: &str) -> Option<usize> {
    let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
    let delimiters: &[char] = if digit_count > 0 { &['.', ')'] } else { &['-', '*', '+', ':'] };
    text[digit_count..].strip_prefix(delimiters)?.starts_with(' ').then_some(digit_count + 1)
}

/// Returns the closing delimiter of the math block that `line` opens, if it occurs within
/// `MAX_FORMULA_LENGTH` bytes of `remaining_source`.
fn find_math_closer(
    line: &str,
    remaining_source: &str,
    has_dollar_math: bool,
) -> Option<&'static str> {
    let closer = match line.strip_prefix("$$") {
        Some(rest) if has_dollar_math && !rest.contains("$$") => "$$",
        None if line.starts_with("\\begin{") => "\\end{",
        _ => return None,
    };
    remaining_source[2..remaining_source.floor_char_boundary(MAX_FORMULA_LENGTH)]
        .contains(closer)
        .then_some(closer)
}

/// Returns whether `line` is a label, a block break or block attributes, which are not rendered.
fn is_hidden_markup(line: &str) -> bool {
    (line.starts_with('(') && line.ends_with(")="))
        || line.starts_with("+++")
        || ((line.starts_with("{.") || line.starts_with("{#")) && line.ends_with('}'))
}

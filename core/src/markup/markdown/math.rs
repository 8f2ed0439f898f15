//! Dollar-delimited math, which mdBook's Markdown parser does not support.

use crate::markup::DollarMathMode;

/// Maximum formula length in bytes. Delimiters that are further apart are treated as literal text.
pub(super) const MAX_FORMULA_LENGTH: usize = 4000;

/// Rewrites each formula in `text` as a code span of the same length, so that the parser ignores
/// its content. `EventReader` distinguishes formulas from code by the original source.
pub(super) fn lower_math_to_code_spans(text: &mut [u8], mode: DollarMathMode) {
    if mode == DollarMathMode::Disabled || !text.contains(&b'$') {
        return;
    }
    let mut cursor = 0;
    while let Some(distance) = memchr::memchr3(b'$', b'`', b'\\', &text[cursor..]) {
        let start = cursor + distance;
        let run_length = count_repeated_bytes(text, start);
        cursor = start + run_length;
        if text[start] == b'\\' {
            cursor = (start + 2).min(text.len());
        } else if let Some(close_offset) = find_closing_delimiter(text, start, run_length) {
            if text[start] == b'`' {
                cursor = close_offset + run_length;
            } else if is_formula(text, start, close_offset, mode) {
                cursor = close_offset + run_length;
                text[start..cursor].fill(b'`');
                text[start + run_length..close_offset].fill(b'0');
            }
        } else if text[start] == b'`' && run_length <= 2 {
            // An unmatched backtick is literal text, and must not pair with those of a formula.
            text[start..cursor].fill(b';');
        }
    }
}

fn count_repeated_bytes(text: &[u8], start: usize) -> usize {
    text[start..].iter().take_while(|&&byte| byte == text[start]).count()
}

/// Returns the offset of the next run of `run_length` delimiters that matches the run at `start`,
/// within the same paragraph.
fn find_closing_delimiter(text: &[u8], start: usize, run_length: usize) -> Option<usize> {
    let delimiter = text[start];
    let end = text.len().min(start + MAX_FORMULA_LENGTH);
    let mut cursor = start + run_length;
    while cursor < end {
        cursor += memchr::memchr3(delimiter, b'\n', b'`', &text[cursor..end])?;
        let next_line = &text[cursor + 1..];
        let is_blank = next_line.iter().find(|byte| !b" \t\r".contains(byte)) == Some(&b'\n');
        if text[cursor] == b'\n' && !is_blank {
            cursor += 1;
        } else if text[cursor] != delimiter {
            return None;
        } else if count_repeated_bytes(text, cursor) == run_length
            && (delimiter == b'`' || text[cursor - 1] != b'\\')
        {
            return Some(cursor);
        } else {
            cursor += count_repeated_bytes(text, cursor);
        }
    }
    None
}

fn is_formula(text: &[u8], start: usize, close_offset: usize, mode: DollarMathMode) -> bool {
    let run_length = count_repeated_bytes(text, start);
    let formula = &text[start + run_length..close_offset];
    let next_byte = text.get(close_offset + run_length);
    // "$5 a day or US$10"
    let is_currency = formula.contains(&b' ') && next_byte.is_some_and(u8::is_ascii_digit);
    // "from $HOME/a to /home/$USER"
    let starts_variable = formula.contains(&b' ') && next_byte.is_some_and(u8::is_ascii_alphabetic);
    let is_trimmed = formula.trim_ascii().len() == formula.len();
    // A formula cannot contain the end of a link or a table cell, which lowering would overwrite.
    let crosses_markup = formula.array_windows().any(|pair| pair == b"](" || pair == b"\n|")
        || (!is_trimmed && formula.array_windows().any(|triple| triple == b" | "));
    let touches_code = next_byte == Some(&b'`') || (start > 0 && text[start - 1] == b'`');
    run_length <= 2
        && !(is_currency || crosses_markup || touches_code)
        && (run_length == 2
            || mode == DollarMathMode::Permissive
            || (is_trimmed && !starts_variable && mode == DollarMathMode::Strict))
}

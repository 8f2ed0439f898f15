//! Recognizes the markers that start reST blocks. Each `match_*` function returns the marker's
//! length in bytes, or `None` if the text does not start with that marker.

use crate::markup::line::Line;

const BULLETS: [&str; 6] = ["-", "*", "+", "•", "‣", "⁃"];

/// Returns whether `text` starts with `marker`, followed by whitespace or the end of `text`.
pub(super) fn has_marker(text: &str, marker: &str) -> bool {
    text.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

pub(super) fn match_bullet(text: &str) -> Option<usize> {
    BULLETS.into_iter().find(|bullet| has_marker(text, bullet)).map(str::len)
}

/// Matches an enumerator in `lines[0]`, unless `lines[1]` shows that it only starts a paragraph.
pub(super) fn match_enumerated_item(source: &str, lines: &[Line]) -> Option<usize> {
    let length = match_enumerator(lines[0].slice_text(source))?;
    let is_list_item = lines.get(1).is_none_or(|next_line| {
        next_line.is_blank()
            || next_line.indent > lines[0].indent
            || match_enumerator(next_line.slice_text(source)).is_some()
    });
    is_list_item.then_some(length)
}

/// Matches an enumerator such as `1.`, `(a)`, `iv)` or `#.`.
fn match_enumerator(text: &str) -> Option<usize> {
    let word = text.as_bytes().split(|byte| matches!(byte, b' ' | b'\t')).next()?;
    let ([b'(', label @ .., b')'] | [label @ .., b'.' | b')']) = word else { return None };
    let is_label = matches!(label, [b'#' | b'a'..=b'z' | b'A'..=b'Z'])
        || [b"0123456789".as_slice(), b"ivxlcdm", b"IVXLCDM"]
            .into_iter()
            .any(|digits| label.iter().all(|byte| digits.contains(byte)));
    (is_label && !label.is_empty()).then_some(word.len())
}

/// Matches the options that start an option list item, such as `-o FILE, --out=FILE`. Two spaces
/// must follow them, unless `has_body` says that the description is on the following lines.
pub(super) fn match_options(text: &str, has_body: bool) -> Option<usize> {
    if !text.starts_with('-') {
        return None;
    }
    let length = text.find("  ").or(has_body.then_some(text.len()))?;
    text[..length].split(", ").all(is_option).then_some(length)
}

/// Returns whether `text` is a command-line option with at most one argument.
fn is_option(text: &str) -> bool {
    let name = text.strip_prefix("--").or(text.strip_prefix('-'));
    name.is_some_and(|name| name.starts_with(char::is_alphanumeric) && name.split(' ').count() <= 2)
}

/// Matches `opener`, any text and `closer`, such as `[1]`.
pub(super) fn match_delimited(text: &str, opener: &str, closer: &str) -> Option<usize> {
    Some(opener.len() + text.strip_prefix(opener)?.find(closer)? + closer.len())
}

/// Matches the `_name:` of a hyperlink target. The name may be in backticks.
pub(super) fn match_target_name(text: &str) -> Option<usize> {
    if text.starts_with("_`") {
        match_delimited(text, "_`", "`:")
    } else {
        match_delimited(text, "_", ":")
    }
}

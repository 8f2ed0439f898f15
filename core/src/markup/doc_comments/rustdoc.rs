//! Converts a Rust doc comment to plain Markdown by masking the item paths of intra-doc links.

use std::sync::LazyLock;

use regex::Regex;

use crate::markup::line::Line;
use crate::markup::{MASK_BYTE, MappedText, line};
use crate::text::Span;

/// Matches an item path in brackets. Group 1 matches if the next character makes it link text or
/// the label of a link definition.
static ITEM_LINK_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[[A-Za-z_][A-Za-z0-9_:@!<>&()]*\]([(\[:])?").expect("the pattern is valid")
});

pub(super) fn convert_to_markdown(source: &str, lines: &[Line]) -> MappedText<'static> {
    let margin = line::find_min_indent(lines).unwrap_or(0);
    let mut markdown = MappedText::default();
    for line in lines {
        if !line.is_blank() {
            markdown.push_padding(' ', line.indent - margin);
            let mut offset = line.start;
            for path in find_item_paths(line.slice_text(source)) {
                markdown.push_range(source, offset..line.start + path.start);
                markdown.push_padding(MASK_BYTE as char, 1);
                offset = line.start + path.end;
            }
            markdown.push_range(source, offset..line.end);
        }
        markdown.push_padding('\n', 1);
    }
    markdown
}

/// Returns the range inside the brackets of each link in `text` that consists only of an item path.
fn find_item_paths(text: &str) -> Vec<Span> {
    let mut ranges = Vec::new();
    let mut offset = 0;
    while text[offset..].contains('[')
        && let Some(captures) = ITEM_LINK_PATTERN.captures_at(text, offset)
    {
        if let Some(next_character) = captures.get(1) {
            offset = next_character.start();
        } else {
            let link = captures.get_match().range();
            ranges.push(link.start + 1..link.end - 1);
            offset = link.end;
        }
    }
    ranges
}

//! Escapes an author's text so that it is never parsed as markup.

use std::fmt::Write;

/// Escapes `text` for an HTML attribute that may be embedded in Markdown, a table or a template.
pub(super) fn escape_markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || "\"&<>|`*_[]\\$~{}".contains(character) {
            _ = write!(escaped, "&#{};", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

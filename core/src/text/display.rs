//! Escaping of untrusted text for terminal output.

use std::borrow::Cow;

/// Escapes control characters other than tab, and bidirectional formatting characters, so that
/// printing `text` cannot alter the terminal's state.
pub fn escape_control_chars(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control_or_bidi) {
        return text.into();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_control_or_bidi(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

fn is_control_or_bidi(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

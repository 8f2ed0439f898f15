//! Tokenizes HTML, with a source range for each token.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span as HtmlSpan, Tokenizer};

use crate::text::Span;

/// An attribute of a start tag.
pub struct Attribute {
    /// The name, in lowercase.
    pub name: String,
    /// The value, with entities decoded. Empty if the attribute has none.
    pub value: String,
    pub(super) value_range: Span,
}

/// An HTML token.
pub enum Token {
    /// A start tag, such as `<a href="...">`.
    StartTag {
        /// The tag name, in lowercase.
        name: String,
        /// The attributes, in source order.
        attributes: Vec<Attribute>,
        /// Whether the tag ends with `/>`.
        is_self_closing: bool,
    },
    /// An end tag, with its name in lowercase.
    EndTag(String),
    /// Character data, which the token's source range locates.
    Text,
    /// A comment, with the text between its delimiters.
    Comment(String),
}

/// Calls `visit` with each token and its byte range in `html`.
pub fn visit_tokens(html: &str, mut visit: impl FnMut(Token, Span)) {
    let mut tag_name = String::new();
    let mut attributes = Vec::new();
    let mut tag_start = 0;
    let mut emitter =
        CallbackEmitter::new(|event: CallbackEvent<'_>, span: HtmlSpan<usize>| -> Option<()> {
            let end = html.floor_char_boundary(span.end);
            let span = html.floor_char_boundary(span.start).min(end)..end;
            match event {
                CallbackEvent::OpenStartTag { name } => {
                    tag_name = decode_utf8(name);
                    attributes.clear();
                    tag_start = span.start;
                }
                CallbackEvent::AttributeName { name } => {
                    let name = decode_utf8(name);
                    attributes.push(Attribute {
                        name,
                        value: String::new(),
                        value_range: end..end,
                    });
                }
                CallbackEvent::AttributeValue { value } => {
                    let attribute = attributes.last_mut()?;
                    attribute.value = decode_utf8(value);
                    attribute.value_range = span;
                }
                CallbackEvent::CloseStartTag { self_closing } => {
                    let token = Token::StartTag {
                        name: std::mem::take(&mut tag_name),
                        attributes: std::mem::take(&mut attributes),
                        is_self_closing: self_closing,
                    };
                    visit(token, tag_start.min(end)..end);
                }
                CallbackEvent::EndTag { name } => visit(Token::EndTag(decode_utf8(name)), span),
                CallbackEvent::String { .. } => visit(Token::Text, span),
                CallbackEvent::Comment { value } => visit(Token::Comment(decode_utf8(value)), span),
                _ => {}
            }
            None
        });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
}

fn decode_utf8(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Returns every `id` and `name` value in `html`: the possible targets of a URL fragment.
pub fn collect_anchors(html: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    visit_tokens(html, |token, _| {
        let Token::StartTag { attributes, .. } = token else { return };
        for attribute in attributes {
            if matches!(attribute.name.as_str(), "id" | "name") {
                anchors.push(attribute.value);
            }
        }
    });
    anchors
}

/// Returns the value of the first attribute called `name`.
pub(super) fn find_attribute<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a str> {
    let attribute = attributes.iter().find(|attribute| attribute.name == name)?;
    Some(&attribute.value)
}

//! Parses HTML, either as a whole fragment or one tag at a time as the Markdown parser emits it.

mod elements;
mod tokens;

use tokens::find_attribute;
pub use tokens::{Attribute, Token, collect_anchors, visit_tokens};

use super::{BlockKind, Scanner, Span, Style};
use crate::limits::MAX_NESTING_DEPTH;

const PROSE_ATTRIBUTES: [&str; 4] = ["alt", "aria-label", "placeholder", "title"];

/// Deeper elements are not tracked, so that unclosed tags alone never reach the nesting limit.
const MAX_ELEMENT_DEPTH: usize = MAX_NESTING_DEPTH / 2;

/// The maximum number of bytes between the `&` and the `;` of an entity.
const MAX_ENTITY_NAME_LENGTH: usize = 33;

struct OpenElement {
    name: String,
    /// Includes the styles of the element's ancestors.
    style: Style,
    block_kind: Option<BlockKind>,
    link: Option<OpenLink>,
}

struct OpenLink {
    target: String,
    tag_range: Span,
    text_start: usize,
}

/// The open elements. The stack persists between calls to [`parse_html`], because Markdown may
/// occur between a start tag and its end tag.
#[derive(Default)]
pub(super) struct ElementStack(Vec<OpenElement>);

impl ElementStack {
    pub(super) fn get_current_style(&self) -> Style {
        self.0.last().map_or(Style::empty(), |element| element.style)
    }

    pub(super) fn depth(&self) -> usize {
        self.0.len()
    }
}

pub(super) fn parse_html(scanner: &mut Scanner<'_>, source: &str, span: Span) {
    let to_source_range = |range: &Span| span.start + range.start..span.start + range.end;
    visit_tokens(&source[span.clone()], |token, token_range| {
        let token_range = to_source_range(&token_range);
        match token {
            Token::Text => push_decoded_text(scanner, source, token_range, Style::empty()),
            Token::Comment(content) => {
                scanner.push_markup_boundary();
                scanner.push_comment(&content, token_range);
            }
            Token::StartTag { name, mut attributes, is_self_closing } => {
                for attribute in &mut attributes {
                    attribute.value_range = to_source_range(&attribute.value_range);
                }
                parse_start_tag(scanner, source, name, &attributes, token_range, is_self_closing);
            }
            Token::EndTag(name) => {
                let open_elements = &scanner.html_stack.0;
                if let Some(depth) = open_elements.iter().rposition(|element| element.name == name)
                {
                    close_elements_from(scanner, depth);
                }
                push_tag_boundary(scanner, &name);
            }
        }
    });
}

/// Closes the inline elements opened since `depth`, as the end of a paragraph does.
pub(super) fn close_inline_elements(scanner: &mut Scanner<'_>, depth: usize) {
    close_elements_while(scanner, depth, elements::is_inline_element);
}

/// Closes the elements that cannot outlive an HTML block in Markdown: a `<p>`, or a `<var>` that
/// the author meant as a placeholder.
pub(super) fn end_html_block(scanner: &mut Scanner<'_>) {
    close_elements_while(scanner, 0, |name| matches!(name, "p" | "var"));
}

/// Closes the innermost element while `should_close` accepts its name, down to `min_depth`.
fn close_elements_while(
    scanner: &mut Scanner<'_>,
    min_depth: usize,
    should_close: impl Fn(&str) -> bool,
) {
    let innermost_first = scanner.html_stack.0.iter().skip(min_depth).rev();
    let element_count = innermost_first.take_while(|element| should_close(&element.name)).count();
    close_elements_from(scanner, scanner.html_stack.depth() - element_count);
}

/// Closes elements until at most `depth` remain open.
pub(super) fn close_elements_from(scanner: &mut Scanner<'_>, depth: usize) {
    while scanner.html_stack.depth() > depth
        && let Some(element) = scanner.html_stack.0.pop()
    {
        if let Some(link) = element.link {
            scanner.push_link(link.target, link.tag_range, link.text_start);
        }
        if let Some(kind) = element.block_kind {
            scanner.close_block(kind);
        }
    }
}

fn push_tag_boundary(scanner: &mut Scanner<'_>, name: &str) {
    if elements::is_inline_element(name) {
        scanner.push_markup_boundary();
    } else {
        scanner.push_block_break();
    }
}

fn parse_start_tag(
    scanner: &mut Scanner<'_>,
    source: &str,
    name: String,
    attributes: &[Attribute],
    tag_range: Span,
    is_self_closing: bool,
) {
    let implicitly_closed = elements::get_implicitly_closed_elements(&name);
    close_elements_while(scanner, 0, |open_name| implicitly_closed.contains(&open_name));
    let name_attribute = find_attribute(attributes, "name");
    for attribute in attributes {
        let is_description = attribute.name == "content" && name_attribute == Some("description");
        if is_description || PROSE_ATTRIBUTES.contains(&attribute.name.as_str()) {
            push_attribute_text(scanner, source, attribute.value_range.clone());
        }
    }
    push_tag_boundary(scanner, &name);

    let classes = find_attribute(attributes, "class").unwrap_or_default();
    let block_kind = elements::classify_block(&name, classes);
    let opens_element = !is_self_closing
        && !elements::is_void_element(&name)
        && scanner.html_stack.depth() < MAX_ELEMENT_DEPTH;
    if opens_element && let Some(kind) = block_kind {
        scanner.open_block(kind, tag_range.start);
        if scanner.html_stack.0.last().is_some_and(|parent| parent.name == "ol") {
            scanner.set_item_numbered();
        }
    }
    let text_start = scanner.parsed.text.len();
    let anchor_name = if name == "a" { name_attribute } else { None };
    if let Some(id) = find_attribute(attributes, "id").or(anchor_name) {
        scanner.parsed.anchor_ids.push((text_start, id.to_owned()));
    }
    if opens_element {
        let style =
            elements::compute_style(&name, attributes, scanner.html_stack.get_current_style());
        let link = find_attribute(attributes, "href").map(|href| OpenLink {
            target: href.to_owned(),
            tag_range,
            text_start,
        });
        scanner.html_stack.0.push(OpenElement { name, style, block_kind, link });
    }
}

/// Appends an attribute value, such as a title, as a block of its own.
pub(super) fn push_attribute_text(scanner: &mut Scanner<'_>, source: &str, span: Span) {
    scanner.push_block_break();
    push_decoded_text(scanner, source, span, Style::LABEL);
    scanner.push_block_break();
}

/// Appends `span` with its entities decoded. Each entity is a separate segment, so that the
/// surrounding text keeps exact source offsets.
fn push_decoded_text(scanner: &mut Scanner<'_>, source: &str, span: Span, style: Style) {
    let mut offset = span.start;
    for index in memchr::memchr_iter(b'&', &source.as_bytes()[span.clone()]) {
        let entity_start = span.start + index;
        let name_length = source[entity_start + 1..span.end]
            .bytes()
            .take(MAX_ENTITY_NAME_LENGTH)
            .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#')
            .count();
        let name_end = entity_start + 1 + name_length;
        if source[name_end..span.end].starts_with(';') {
            scanner.push_text(source, offset..entity_start, style);
            offset = name_end + 1;
            let decoded = html_escape::decode_html_entities(&source[entity_start..offset]);
            scanner.push_rendered_text(&decoded, entity_start..offset, style);
        }
    }
    scanner.push_text(source, offset..span.end, style);
}

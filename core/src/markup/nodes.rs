//! Builds a [`ParsedText`] from a page that the generator has parsed, such as a Sphinx doctree.

use super::{BLOCK_SEPARATOR, BlockKind, NameSet, ParsedText, Scanner, Style, SyntaxOptions, html};
use crate::limits::MAX_NESTING_DEPTH;
use crate::text::Span;

/// Deeper elements are ignored. Raw HTML may use the other half of the limit.
const MAX_ELEMENT_DEPTH: usize = MAX_NESTING_DEPTH / 2;

/// An event in a traversal of a page's nodes.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeEvent<'a> {
    /// Text, and whether it may be annotated.
    Text(&'a str, TextMode),
    /// Inline content that is not prose and whose text is not needed, such as an image.
    Placeholder,
    /// Raw HTML, which may open an element around the events that follow.
    Html(&'a str),
    /// The text of a comment.
    Comment(&'a str),
    /// An id that a link can target.
    Anchor(&'a str),
    /// The start or end of a block whose kind is not needed.
    BlockBoundary,
    /// The start of a section whose title is not needed.
    SectionStart,
    /// The start of an element.
    Start(ElementKind),
    /// The end of the innermost open element.
    End,
}

/// Whether terms in some text may be annotated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextMode {
    /// The usual rules apply.
    Annotatable,
    /// The author requests an annotation.
    Forced,
    /// The text is only context, as the text of a link is.
    ReadOnly,
}

/// The markup that the glossary parser distinguishes.
#[derive(Clone, Debug, PartialEq)]
pub enum ElementKind {
    /// A section title, with its level from 1.
    Heading(u8),
    /// A paragraph.
    Paragraph,
    /// A `glossary` directive.
    Glossary,
    /// A term in a definition list.
    Term,
    /// A definition in a definition list.
    Definition,
    /// A list without numbers.
    BulletList,
    /// A numbered list.
    EnumeratedList,
    /// An item of either list.
    ListItem,
    /// A table.
    Table,
    /// A row in a table's header.
    HeaderRow,
    /// A row in a table's body.
    Row,
    /// A table cell.
    Cell,
    /// A block of code.
    CodeBlock,
    /// A block of LaTeX.
    MathBlock,
    /// Inline code.
    Code,
    /// Inline LaTeX.
    Math,
    /// Emphasis.
    Emphasis,
    /// Strong emphasis.
    Strong,
    /// A subscript.
    Subscript,
    /// A superscript.
    Superscript,
    /// A link, with its target.
    Link(String),
}

impl ElementKind {
    fn to_block_kind(&self) -> Option<BlockKind> {
        Some(match *self {
            Self::Heading(level) => BlockKind::Heading(level),
            Self::Paragraph => BlockKind::Paragraph,
            Self::Glossary => BlockKind::Glossary,
            Self::Term => BlockKind::Term,
            Self::Definition => BlockKind::Definition,
            Self::ListItem => BlockKind::ListItem,
            Self::Table => BlockKind::Table,
            Self::HeaderRow => BlockKind::HeaderRow,
            Self::Row => BlockKind::Row,
            Self::Cell => BlockKind::Cell,
            Self::CodeBlock | Self::MathBlock => BlockKind::Verbatim,
            _ => return None,
        })
    }

    fn to_style(&self) -> Style {
        match self {
            Self::Code | Self::CodeBlock => Style::CODE,
            Self::Math | Self::MathBlock => Style::MATH,
            Self::Emphasis => Style::EMPHASIS,
            Self::Strong => Style::STRONG,
            Self::Subscript => Style::SUB_OR_SUPER,
            Self::Superscript => Style::SUB_OR_SUPER | Style::SUPERSCRIPT,
            _ => Style::empty(),
        }
    }
}

/// The node that emitted an event, and where the event starts.
#[derive(Clone, Copy, Debug)]
pub struct EventPosition {
    /// The index that the caller passed with the event.
    pub node_index: usize,
    /// The offset in [`ParsedNodes::source`].
    pub source_start: usize,
    /// The offset in the text of [`ParsedNodes::parsed`].
    pub text_start: usize,
}

/// The result of [`parse_nodes`].
pub struct ParsedNodes {
    /// Its source ranges refer to `source`.
    pub parsed: ParsedText,
    /// The concatenated text and HTML of the events, with one space for each other event.
    pub source: String,
    /// The position of each event, in order.
    pub positions: Vec<EventPosition>,
}

impl ParsedNodes {
    /// Returns the index of the event that contains `source_offset`.
    pub fn find_event_index(&self, source_offset: usize) -> usize {
        self.positions.partition_point(|position| position.source_start <= source_offset) - 1
    }

    /// Returns the position of the event that contains `source_offset`.
    pub fn find_position(&self, source_offset: usize) -> EventPosition {
        self.positions[self.find_event_index(source_offset)]
    }
}

/// Parses `events`, each of which is paired with the index of the node that emitted it.
pub fn parse_nodes(events: &[(usize, NodeEvent<'_>)]) -> ParsedNodes {
    let syntax = SyntaxOptions::default();
    let outer_names = NameSet::new();
    let mut parser = EventParser {
        scanner: Scanner::new(&syntax, &outer_names, 0),
        open_elements: Vec::new(),
        ignored_depth: 0,
        block_html_depth: 0,
    };
    let mut source = String::new();
    let mut positions = Vec::with_capacity(events.len());
    for &(node_index, ref event) in events {
        let source_start = source.len();
        source.push_str(match event {
            NodeEvent::Text(text, _) | NodeEvent::Html(text) => text,
            _ => " ",
        });
        let text_start = parser.scanner.parsed.text.len();
        positions.push(EventPosition { node_index, source_start, text_start });
        parser.parse_event(event, &source, source_start..source.len());
    }
    // Both elements and raw HTML stop nesting before the limit, so `finish` does not fail.
    ParsedNodes { parsed: parser.scanner.finish().unwrap_or_default(), source, positions }
}

struct OpenElement<'a> {
    kind: &'a ElementKind,
    source_range: Span,
    text_start: usize,
    outer_style: Style,
    outer_html_depth: usize,
}

struct EventParser<'a> {
    scanner: Scanner<'a>,
    open_elements: Vec<OpenElement<'a>>,
    /// The number of open elements beyond `MAX_ELEMENT_DEPTH`.
    ignored_depth: usize,
    /// The number of raw HTML elements that were opened between blocks, and outlast a boundary.
    block_html_depth: usize,
}

impl<'a> EventParser<'a> {
    fn parse_event(&mut self, event: &'a NodeEvent<'_>, source: &str, span: Span) {
        let scanner = &mut self.scanner;
        scanner.push_markup_boundary();
        match event {
            NodeEvent::Text(_, mode) => {
                let style = match mode {
                    TextMode::Annotatable => Style::empty(),
                    TextMode::Forced => Style::FORCE_ANNOTATION,
                    TextMode::ReadOnly => Style::NO_ANNOTATION,
                };
                scanner.push_text(source, span, style);
            }
            NodeEvent::Placeholder => scanner.push_hidden_placeholder(span),
            NodeEvent::Html(_) => {
                let is_between_blocks = scanner.parsed.text.ends_with(BLOCK_SEPARATOR);
                scanner.with_style(Style::NO_ANNOTATION, |scanner| {
                    html::parse_html(scanner, source, span);
                });
                if is_between_blocks {
                    self.block_html_depth = scanner.html_stack.depth();
                }
            }
            NodeEvent::Comment(text) => scanner.push_comment(text, span),
            NodeEvent::Anchor(id) => {
                scanner.parsed.anchor_ids.push((scanner.parsed.text.len(), (*id).to_owned()));
            }
            NodeEvent::BlockBoundary => {
                html::close_inline_elements(scanner, self.block_html_depth);
                self.block_html_depth = scanner.html_stack.depth();
                scanner.push_block_break();
            }
            NodeEvent::SectionStart => {
                scanner.with_block(BlockKind::Heading(1), span.start, |_| ());
            }
            NodeEvent::Start(_) if self.open_elements.len() == MAX_ELEMENT_DEPTH => {
                self.ignored_depth += 1;
            }
            NodeEvent::Start(kind) => self.open_element(kind, span),
            NodeEvent::End if self.ignored_depth > 0 => self.ignored_depth -= 1,
            NodeEvent::End => self.close_element(),
        }
    }

    fn open_element(&mut self, kind: &'a ElementKind, source_range: Span) {
        let scanner = &mut self.scanner;
        if let Some(block_kind) = kind.to_block_kind() {
            scanner.open_block(block_kind, source_range.start);
            let parent = self.open_elements.last();
            if parent.is_some_and(|parent| *parent.kind == ElementKind::EnumeratedList) {
                scanner.set_item_numbered();
            }
        }
        self.open_elements.push(OpenElement {
            kind,
            source_range,
            text_start: scanner.parsed.text.len(),
            outer_style: scanner.inherited_style,
            outer_html_depth: scanner.html_stack.depth(),
        });
        scanner.inherited_style |= kind.to_style();
    }

    fn close_element(&mut self) {
        let Some(element) = self.open_elements.pop() else { return };
        let scanner = &mut self.scanner;
        html::close_elements_from(scanner, element.outer_html_depth);
        scanner.inherited_style = element.outer_style;
        if let ElementKind::Link(target) = element.kind {
            scanner.push_link(target.clone(), element.source_range, element.text_start);
        } else if let Some(block_kind) = element.kind.to_block_kind() {
            scanner.close_block(block_kind);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_events(events: Vec<NodeEvent<'_>>) -> ParsedNodes {
        parse_nodes(&events.into_iter().enumerate().collect::<Vec<_>>())
    }

    fn build_text(text: &str) -> NodeEvent<'_> {
        NodeEvent::Text(text, TextMode::Annotatable)
    }

    #[test]
    fn maps_a_block_to_the_node_that_started_it() {
        let nodes = parse_events(vec![
            build_text("é"),
            build_text(""),
            NodeEvent::Start(ElementKind::Paragraph),
            NodeEvent::End,
        ]);
        assert_eq!(nodes.find_position(nodes.parsed.blocks[0].source_start).node_index, 2);
    }

    #[test]
    fn closes_raw_html_with_the_enclosing_element() {
        let nodes = parse_events(vec![
            NodeEvent::Start(ElementKind::Emphasis),
            NodeEvent::Html("<code>"),
            build_text("inside"),
            NodeEvent::End,
            build_text("outside"),
        ]);
        let segments = nodes.parsed.segments.iter();
        let styles: Vec<_> =
            segments.map(|segment| segment.style - Style::MARKUP_BOUNDARY).collect();
        assert_eq!(styles, [Style::EMPHASIS | Style::CODE, Style::empty()]);
    }

    #[test]
    fn keeps_text_that_is_nested_beyond_the_limit() {
        let mut events = vec![NodeEvent::Start(ElementKind::ListItem); 2 * MAX_NESTING_DEPTH];
        events.push(build_text("deep"));
        events.extend(vec![NodeEvent::End; 2 * MAX_NESTING_DEPTH]);
        assert_eq!(parse_events(events).parsed.text.trim_matches(BLOCK_SEPARATOR), "deep");
    }
}

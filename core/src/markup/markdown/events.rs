//! Converts pulldown-cmark events into [`Scanner`] calls.

use mdbook_markdown::pulldown_cmark::{CodeBlockKind, Event, RefDefs, Tag, TagEnd};

use super::link::{OpenLink, get_link_style};
use super::myst;
use crate::markup::{
    BlockKind, CommentSyntax, Dialect, DollarMathMode, MappedText, ReferenceName, Scanner, Span,
    Style, html, trim_span,
};

/// A tag whose end event has not been received.
struct OpenTag {
    /// The union of the styles of this tag and its ancestors.
    style: Style,
    block: Option<BlockKind>,
    text_start: usize,
    html_depth: usize,
    link: Option<OpenLink>,
    is_numbered_list: bool,
}

/// A block whose lines are buffered and parsed together when it ends.
enum BufferedBlock {
    Code(MappedText<'static>, Option<CommentSyntax>),
    Html(MappedText<'static>),
    Directive(MappedText<'static>),
}

pub(super) struct EventReader<'a, 'b> {
    scanner: &'a mut Scanner<'b>,
    source: &'a str,
    dialect: Dialect,
    open_tags: Vec<OpenTag>,
    buffered_block: Option<BufferedBlock>,
    /// The end offset of the most recent inline attributes, which are omitted from the text.
    attributes_end: usize,
}

impl<'a, 'b> EventReader<'a, 'b> {
    pub(super) fn new(scanner: &'a mut Scanner<'b>, source: &'a str, dialect: Dialect) -> Self {
        Self {
            scanner,
            source,
            dialect,
            open_tags: Vec::new(),
            buffered_block: None,
            attributes_end: 0,
        }
    }

    fn get_current_style(&self) -> Style {
        self.open_tags.last().map_or(Style::empty(), |tag| tag.style)
    }

    pub(super) fn handle_event(&mut self, event: Event<'_>, span: Span, definitions: &RefDefs<'_>) {
        let source = self.source;
        let style = self.get_current_style();
        match (event, &mut self.buffered_block) {
            (Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock), _) => {
                self.finish_buffered_block(span);
            }
            (_, Some(BufferedBlock::Code(..))) if !self.scanner.syntax.keeps_verbatim_blocks => {}
            (
                _,
                Some(
                    BufferedBlock::Code(lines, _)
                    | BufferedBlock::Html(lines)
                    | BufferedBlock::Directive(lines),
                ),
            ) => {
                lines.push_range(source, span);
            }
            (Event::Start(tag), _) => self.handle_start_tag(tag, span, definitions),
            (Event::End(_), _) => self.handle_end_tag(span),
            (Event::Text(text), _) => self.handle_text(&text, span),
            (Event::SoftBreak | Event::HardBreak, _) => {
                self.scanner.push_rendered_text("\n", span, style);
            }
            (Event::InlineHtml(_), _) => html::parse_html(self.scanner, source, span),
            (Event::Code(_), _) => self.handle_code_span(span),
            _ => self.scanner.push_block_break(),
        }
    }

    fn handle_text(&mut self, rendered: &str, mut span: Span) {
        if rendered.len() != span.len() {
            return self.scanner.push_rendered_text(rendered, span, self.get_current_style());
        }
        let source = self.source;
        if self.scanner.syntax.has_inline_attributes && self.dialect == Dialect::Myst {
            if let Some(length) =
                myst::match_inline_attributes(&source[..span.start], &source[span.start..])
            {
                self.attributes_end = span.start + length;
            }
            span.start = self.attributes_end.clamp(span.start, span.end);
        }
        let rendered = &rendered[rendered.ceil_char_boundary(rendered.len() - span.len())..];
        // A lowered formula may have been parsed as text rather than as a code span, so use the
        // original source.
        let raw_text = &source[span.clone()];
        let may_be_lowered_math =
            self.scanner.syntax.dollar_math != DollarMathMode::Disabled && raw_text.contains('$');
        let rendered = if may_be_lowered_math { raw_text } else { rendered };
        let mut style = self.get_current_style();
        style.set(
            Style::ESCAPED_ASTERISK,
            rendered.starts_with('*') && source[..span.start].ends_with('\\'),
        );
        self.scanner.push_rendered_text(rendered, span, style);
    }

    fn handle_code_span(&mut self, span: Span) {
        let delimiter = self.source.as_bytes()[span.start];
        let delimiter_length =
            self.source[span.clone()].bytes().take_while(|&byte| byte == delimiter).count();
        let inner_range = span.start + delimiter_length
            ..(span.end - delimiter_length).max(span.start + delimiter_length);
        let content_range = trim_span(
            self.source,
            inner_range.start..self.source.floor_char_boundary(inner_range.end),
        );
        if delimiter == b'$' {
            self.scanner.push_markup_boundary();
            self.scanner.push_text(
                self.source,
                content_range,
                self.get_current_style() | Style::MATH,
            );
            return self.scanner.push_markup_boundary();
        }
        if self.dialect == Dialect::Myst
            && myst::try_parse_role(self.scanner, self.source, span.start, &content_range)
        {
            return;
        }
        self.scanner.push_markup_boundary();
        let mut cursor = content_range.start;
        if self.open_tags.iter().any(|tag| tag.block == Some(BlockKind::Cell)) {
            // In a table cell, `|` is escaped even inside a code span.
            for (index, _) in self.source[content_range.clone()].match_indices("\\|") {
                self.scanner.push_text(
                    self.source,
                    cursor..content_range.start + index,
                    self.get_current_style() | Style::CODE,
                );
                cursor = content_range.start + index + 1;
            }
        }
        self.scanner.push_text(
            self.source,
            cursor..content_range.end,
            self.get_current_style() | Style::CODE,
        );
        self.scanner.push_markup_boundary();
    }

    fn handle_start_tag(&mut self, tag: Tag<'_>, span: Span, definitions: &RefDefs<'_>) {
        let is_inline =
            matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. });
        let is_image = matches!(tag, Tag::Image { .. });
        let is_numbered_list = matches!(tag, Tag::List(Some(_)));
        let no_style = Style::empty();
        let mut link = None;
        let mut anchor_id = None;
        let (style, block) = match tag {
            Tag::HtmlBlock => {
                self.buffered_block = Some(BufferedBlock::Html(MappedText::default()));
                return;
            }
            Tag::CodeBlock(kind) => {
                self.buffered_block = Some(self.classify_code_block(&kind, span.start));
                return;
            }
            Tag::Paragraph => (no_style, Some(BlockKind::Paragraph)),
            Tag::Heading { level, id, .. } => {
                anchor_id = id;
                (Style::HEADING, Some(BlockKind::Heading(level as u8)))
            }
            Tag::Item => (no_style, Some(BlockKind::ListItem)),
            Tag::Table(_) => (no_style, Some(BlockKind::Table)),
            Tag::TableHead => (Style::NO_ANNOTATION, Some(BlockKind::HeaderRow)),
            Tag::TableRow => (no_style, Some(BlockKind::Row)),
            Tag::TableCell => (no_style, Some(BlockKind::Cell)),
            Tag::DefinitionList
                if self.source[..span.start].trim_end().ends_with("{.glossary}") =>
            {
                (no_style, Some(BlockKind::Glossary))
            }
            Tag::DefinitionListTitle => (Style::HEADING, Some(BlockKind::Term)),
            Tag::DefinitionListDefinition => (no_style, Some(BlockKind::Definition)),
            Tag::Emphasis => (Style::EMPHASIS, None),
            Tag::Strong => (Style::STRONG, None),
            Tag::Strikethrough => (Style::STRIKETHROUGH, None),
            Tag::FootnoteDefinition(label) => {
                self.scanner.define_name(
                    ReferenceName::from_label(&format!("^{label}")),
                    span.start..span.start,
                );
                (no_style, None)
            }
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id } => {
                let style = get_link_style(link_type, &dest_url);
                let definition = if id.is_empty() { None } else { definitions.get(&id) };
                link = Some(OpenLink {
                    target: dest_url.into_string(),
                    has_title: !title.is_empty(),
                    definition_range: definition.map(|definition| definition.span.clone()),
                });
                (style | if is_image { Style::LABEL } else { Style::NO_ANNOTATION }, None)
            }
            _ => (no_style, None),
        };
        match block {
            Some(kind) => self.scanner.open_block(kind, span.start),
            None if is_inline => self.scanner.push_markup_boundary(),
            None => self.scanner.push_block_break(),
        }
        if block == Some(BlockKind::ListItem)
            && self.open_tags.last().is_some_and(|list| list.is_numbered_list)
        {
            self.scanner.set_item_numbered();
        }
        let text_start = self.scanner.parsed.text.len();
        let html_depth = self.scanner.html_stack.depth();
        if let Some(id) = anchor_id {
            self.scanner.parsed.anchor_ids.push((text_start, id.into_string()));
        }
        self.open_tags.push(OpenTag {
            style: self.get_current_style() | style,
            block,
            text_start,
            html_depth,
            link,
            is_numbered_list,
        });
    }

    fn handle_end_tag(&mut self, span: Span) {
        let Some(tag) = self.open_tags.pop() else { return };
        self.scanner.push_markup_boundary();
        if let Some(link) = tag.link {
            link.finish(self.scanner, self.source, span, tag.text_start, tag.style);
        }
        if let Some(kind) = tag.block {
            // An unclosed element such as `<template>` must not hide the rest of the page.
            html::close_elements_from(self.scanner, tag.html_depth);
            self.scanner.close_block(kind);
        }
    }

    fn classify_code_block(&self, kind: &CodeBlockKind<'_>, start: usize) -> BufferedBlock {
        match kind {
            CodeBlockKind::Fenced(info)
                if self.dialect == Dialect::Myst
                    && myst::is_markup_fence(info, &self.source[start..]) =>
            {
                BufferedBlock::Directive(MappedText::default())
            }
            // The mdbook-admonish preprocessor renders these blocks as prose.
            CodeBlockKind::Fenced(info) if info.starts_with("admonish") => {
                BufferedBlock::Directive(MappedText::default())
            }
            CodeBlockKind::Fenced(info) => {
                BufferedBlock::Code(MappedText::default(), CommentSyntax::from_info(info))
            }
            CodeBlockKind::Indented => {
                BufferedBlock::Code(MappedText::default(), CommentSyntax::from_info(""))
            }
        }
    }

    fn finish_buffered_block(&mut self, span: Span) {
        let source = self.source;
        let dialect = self.dialect;
        match self.buffered_block.take() {
            Some(BufferedBlock::Html(lines)) => {
                self.scanner.with_mapped_text(&lines, |scanner, text| {
                    html::parse_html(scanner, text, 0..text.len());
                });
                html::end_html_block(self.scanner);
            }
            Some(BufferedBlock::Directive(body)) if dialect == Dialect::Myst => {
                myst::parse_directive_fence(self.scanner, source, span, &body);
            }
            Some(BufferedBlock::Directive(body)) => {
                self.scanner.with_style(Style::NO_ANNOTATION, |scanner| {
                    scanner.parse_mapped_blocks(dialect, &body);
                });
            }
            Some(BufferedBlock::Code(lines, syntax)) => {
                self.scanner.push_code_comments(source, span.clone(), syntax);
                if !lines.text.is_empty() {
                    self.scanner.push_verbatim_block(&lines, Style::CODE);
                }
                self.scanner.push_block_break();
                self.scanner.parsed.code_ranges.push(span);
            }
            None => {}
        }
    }
}

//! Builds a `Definition` or a plain label from a range of a `ParsedText`.

use super::definition::{Definition, MarkupNode, Tag};
use crate::markup::{BLOCK_SEPARATOR, BlockKind, ParsedText, Style};
use crate::text::Span;

/// The styles that map directly to a tag, outermost first.
const INLINE_TAGS: [(Style, Tag); 3] = [
    (Style::STRIKETHROUGH, Tag::Strikethrough),
    (Style::STRONG, Tag::Strong),
    (Style::EMPHASIS, Tag::Emphasis),
];

/// The delimiters of the math that mdBook leaves in the text for MathJax.
const MATHJAX_DELIMITERS: [(&str, &str); 2] = [("\\(", "\\)"), ("\\[", "\\]")];

impl Definition {
    /// Builds the definition from the text of `parsed` at `span`.
    pub(crate) fn new(parsed: &ParsedText, span: &Span, is_entry_conditional: bool) -> Self {
        // Conditional content is omitted unless the whole entry is conditional.
        let is_all_conditional = is_entry_conditional
            && parsed
                .find_overlapping_segments(span)
                .iter()
                .all(|segment| segment.style.contains(Style::CONDITIONAL));
        let excluded_styles = if is_all_conditional {
            Style::OUT_OF_FLOW
        } else {
            Style::OUT_OF_FLOW | Style::CONDITIONAL
        };
        let first = parsed.blocks.partition_point(|block| block.text_range.start < span.start);
        Self(
            DefinitionBuilder { parsed, excluded_styles }
                .build_blocks(span, first..parsed.blocks.len()),
        )
    }
}

struct DefinitionBuilder<'a> {
    parsed: &'a ParsedText,
    excluded_styles: Style,
}

impl DefinitionBuilder<'_> {
    /// Builds the blocks at `block_indices` that are within `span`. Text between them becomes
    /// paragraphs.
    fn build_blocks(&self, span: &Span, block_indices: Span) -> Vec<MarkupNode> {
        let mut nodes = Vec::new();
        let mut next_start = span.start;
        let mut index = block_indices.start;
        while index < block_indices.end && self.parsed.blocks[index].text_range.start < span.end {
            let block = &self.parsed.blocks[index];
            let is_container = matches!(
                block.kind,
                BlockKind::Definition | BlockKind::Cell | BlockKind::Row | BlockKind::Glossary
            );
            if is_container || block.text_range.end > span.end + 1 || block.subtree_end <= index {
                index += 1;
                continue;
            }
            nodes.extend(
                self.build_paragraph(&(next_start..block.text_range.start.max(next_start))),
            );
            self.add_block(index, &mut nodes);
            next_start = block.text_range.end;
            index = block.subtree_end;
        }
        nodes.extend(self.build_paragraph(&(next_start..span.end.max(next_start))));
        nodes
    }

    fn add_block(&self, index: usize, nodes: &mut Vec<MarkupNode>) {
        let block = &self.parsed.blocks[index];
        match block.kind {
            BlockKind::ListItem => {
                let children = self.build_blocks(&block.text_range, index + 1..block.subtree_end);
                if children.is_empty() {
                    return;
                }
                let list_tag =
                    if block.is_numbered { Tag::EnumeratedList } else { Tag::BulletList };
                match nodes.last_mut() {
                    Some(MarkupNode::Element(tag, items)) if *tag == list_tag => {
                        items.push(MarkupNode::Element(Tag::Item, children));
                    }
                    _ => nodes.push(MarkupNode::Element(
                        list_tag,
                        vec![MarkupNode::Element(Tag::Item, children)],
                    )),
                }
            }
            BlockKind::Table => {
                let rows: Vec<MarkupNode> = self
                    .parsed
                    .iter_child_blocks(index)
                    .filter_map(|row| self.build_row(row))
                    .collect();
                if !rows.is_empty() {
                    nodes.push(MarkupNode::Element(Tag::Table, rows));
                }
            }
            BlockKind::Verbatim => {
                let style = self.parsed.collect_styles(&block.text_range);
                let text =
                    self.parsed.text[block.text_range.clone()].replace([BLOCK_SEPARATOR, '\r'], "");
                let tag = if style.contains(Style::MATH) { Tag::MathBlock } else { Tag::CodeBlock };
                if !text.trim().is_empty() && !style.intersects(self.excluded_styles) {
                    nodes.push(MarkupNode::Element(
                        tag,
                        vec![MarkupNode::Text(text.trim_matches('\n').to_owned())],
                    ));
                }
            }
            _ => nodes.extend(self.build_blocks(&block.text_range, index + 1..block.subtree_end)),
        }
    }

    fn build_row(&self, row: usize) -> Option<MarkupNode> {
        let cells = self
            .parsed
            .iter_child_blocks(row)
            .map(|cell| self.build_inline(&self.parsed.blocks[cell].text_range));
        let row = MarkupNode::Element(
            Tag::Row,
            cells.map(|cell| MarkupNode::Element(Tag::Cell, cell)).collect(),
        );
        (!row.collect_text().is_empty()).then_some(row)
    }

    fn build_paragraph(&self, span: &Span) -> Option<MarkupNode> {
        let inline = self.build_inline(span);
        (!inline.is_empty()).then_some(MarkupNode::Element(Tag::Paragraph, inline))
    }

    /// Builds the inline nodes for `span`, with whitespace collapsed.
    fn build_inline(&self, span: &Span) -> Vec<MarkupNode> {
        let parsed = self.parsed;
        let mut nodes = Vec::new();
        let mut previous_end = span.start;
        let mut needs_space = false;
        for segment in parsed
            .find_overlapping_segments(span)
            .iter()
            .filter(|segment| !segment.style.intersects(self.excluded_styles))
        {
            let text =
                segment.text_range.start.max(span.start)..segment.text_range.end.min(span.end);
            // Line breaks in a cell or a directive body are not part of any segment.
            needs_space |=
                parsed.text[previous_end..text.start].contains([BLOCK_SEPARATOR, '\n', ' ']);
            previous_end = text.end;
            let tags = collect_tags(segment.style, find_link_target(parsed, text.start));
            for (index, word) in parsed.text[text]
                .split(|character: char| character.is_ascii_whitespace())
                .enumerate()
            {
                needs_space |= index > 0;
                if !word.is_empty() {
                    push_word(&mut nodes, &tags, std::mem::take(&mut needs_space), word);
                }
            }
        }
        nodes.into_iter().flat_map(split_mathjax).collect()
    }
}

fn collect_tags(style: Style, link: Option<&str>) -> Vec<Tag> {
    let mut tags: Vec<Tag> = link.map(|target| Tag::Link(target.to_owned())).into_iter().collect();
    tags.extend(
        INLINE_TAGS.into_iter().filter(|(flag, _)| style.contains(*flag)).map(|(_, tag)| tag),
    );
    if style.contains(Style::SUB_OR_SUPER) {
        tags.push(if style.contains(Style::SUPERSCRIPT) {
            Tag::Superscript
        } else {
            Tag::Subscript
        });
    }
    if style.contains(Style::CODE) {
        tags.push(Tag::Code);
    } else if style.contains(Style::MATH) && !style.contains(Style::PLACEHOLDER) {
        tags.push(Tag::Math);
    }
    tags
}

/// Appends `word` to `nodes`, nested in `tags`. A space between two styles goes outside both.
fn push_word(nodes: &mut Vec<MarkupNode>, tags: &[Tag], needs_space: bool, word: &str) {
    if let (Some(MarkupNode::Element(open, children)), [outer, inner @ ..]) =
        (nodes.last_mut(), tags)
        && open == outer
    {
        return push_word(children, inner, needs_space, word);
    }
    if needs_space && !nodes.is_empty() {
        push_word(nodes, &[], false, " ");
    }
    match (nodes.last_mut(), tags) {
        (Some(MarkupNode::Text(text)), []) => text.push_str(word),
        (_, []) => nodes.push(MarkupNode::Text(word.to_owned())),
        (_, [outer, inner @ ..]) => {
            let mut children = Vec::new();
            push_word(&mut children, inner, false, word);
            nodes.push(MarkupNode::Element(outer.clone(), children));
        }
    }
}

fn split_mathjax(node: MarkupNode) -> Vec<MarkupNode> {
    let MarkupNode::Text(text) = &node else { return vec![node] };
    let mut parts = Vec::new();
    let mut rest = text.as_str();
    while let Some((start, close)) =
        MATHJAX_DELIMITERS.iter().filter_map(|(open, close)| Some((rest.find(open)?, close))).min()
        && let Some((latex, after)) = rest[start + 2..].split_once(close)
    {
        parts.push(MarkupNode::Text(rest[..start].to_owned()));
        parts.push(MarkupNode::Element(Tag::Math, vec![MarkupNode::Text(latex.trim().to_owned())]));
        rest = after;
    }
    parts.push(MarkupNode::Text(rest.to_owned()));
    parts.retain(|part| !matches!(part, MarkupNode::Text(text) if text.is_empty()));
    parts
}

/// Returns the plain text of the label at `span`, without placeholders, whose rendered text is
/// unknown.
pub(super) fn extract_plain_label(parsed: &ParsedText, span: &Span) -> String {
    let builder = DefinitionBuilder {
        parsed,
        excluded_styles: Style::OUT_OF_FLOW | Style::PLACEHOLDER | Style::STRIKETHROUGH,
    };
    builder
        .build_inline(span)
        .iter()
        .map(MarkupNode::collect_text)
        .collect::<String>()
        .replace('\u{a0}', " ")
}

/// Returns the target of the link at `text_offset`. `parsed.links` is sorted by end offset.
pub(super) fn find_link_target(parsed: &ParsedText, text_offset: usize) -> Option<&str> {
    let link = parsed
        .links
        .get(parsed.links.partition_point(|link| link.text_range.end <= text_offset))?;
    (link.text_range.start <= text_offset).then_some(&link.target)
}

//! Expands `{{#termpin terms}}` to a sorted list of all terms.

use pulldown_cmark::{self as cmark, Alignment, CodeBlockKind, Event, LinkType, Options};
use rayon::prelude::*;
use termpin_core::document::Document;
use termpin_core::glossary::{Definition, MarkupNode, Tag, Term};
use termpin_core::markup::html;
use termpin_core::markup::html::Token;
use termpin_core::terms::list::DefinitionLinkTarget;
use termpin_core::terms::{list, math, tooltip};
use termpin_core::text::{Span, contains_offset};

use crate::annotate::BookAnnotator;

const HELPER_NAME: &str = "#termpin";

/// Returns the span of each `{{#termpin terms}}` that is not escaped and not in code, a comment or
/// a table cell.
pub(crate) fn find_placeholders(document: &Document) -> Vec<Span> {
    let content = document.source.text();
    let parsed = &document.parsed;
    memchr::memmem::find_iter(content.as_bytes(), HELPER_NAME)
        .filter(|&offset| {
            !contains_offset(&parsed.code_ranges, offset)
                && !contains_offset(&parsed.comment_ranges, offset)
        })
        .filter_map(|offset| parse_placeholder(content, offset))
        .filter(|span| {
            let prefix = &content[..span.start];
            !prefix.ends_with('\\') && !prefix.trim_end_matches(' ').ends_with('|')
        })
        .collect()
}

/// Returns the span of the placeholder whose [`HELPER_NAME`] is at `name_offset`.
fn parse_placeholder(content: &str, name_offset: usize) -> Option<Span> {
    let start = content[..name_offset].trim_end_matches(' ').strip_suffix("{{")?.len();
    let rest =
        content[name_offset + HELPER_NAME.len()..].trim_start_matches(' ').strip_prefix("terms")?;
    let rest = rest.trim_start_matches(' ').strip_prefix("}}")?;
    Some(start..content.len() - rest.len())
}

/// Renders the list as Markdown. `has_anchors` must be set for at most one list in a chapter, so
/// that ids are unique.
pub(crate) fn render_term_list(
    book: &BookAnnotator<'_>,
    chapter_index: usize,
    chapter_path: &str,
    has_anchors: bool,
) -> String {
    let entries = list::sort_term_indices(&book.terms.glossary).into_par_iter().map(|term_index| {
        let anchor = if has_anchors
            && book.renderer.is_html
            && book.terms.is_listed_on(chapter_path, term_index)
        {
            format!("<span id=\"{}\"></span>", book.terms.anchors[term_index])
        } else {
            String::new()
        };
        let writer =
            EntryWriter { book, chapter_index, term: &book.terms.glossary.terms[term_index] };
        format!("{anchor}{}\n\n", writer.render_entry())
    });
    format!("\n\n{}", entries.collect::<String>())
}

/// Serializes one term as Markdown, with links relative to the chapter that holds the list.
struct EntryWriter<'a> {
    book: &'a BookAnnotator<'a>,
    chapter_index: usize,
    term: &'a Term,
}

impl EntryWriter<'_> {
    /// Renders the entry, as plain text if Markdown cannot express its styles, such as emphasis
    /// that ends inside a word.
    fn render_entry(&self) -> String {
        let blocks = list::build_description(self.term);
        if let Some(markdown) = self.serialize_blocks(&blocks) {
            return markdown;
        }
        let text = MarkupNode::Text(Definition(blocks).to_plain_text());
        self.serialize_blocks(&[MarkupNode::Element(Tag::Paragraph, vec![text])])
            .unwrap_or_default()
    }

    /// Serializes `blocks`, with the term's names inserted into the first, which must be a paragraph.
    fn serialize_blocks(&self, blocks: &[MarkupNode]) -> Option<String> {
        let mut events = Vec::new();
        self.push_nodes(blocks, &mut events);
        let mut name_events = vec![
            Event::Start(cmark::Tag::Strong),
            Event::Text(self.term.names.join(", ").into()),
            Event::End(cmark::TagEnd::Strong),
        ];
        if !blocks[0].collect_text().is_empty() {
            name_events.push(Event::HardBreak);
        }
        events.splice(1..1, name_events);
        let options =
            Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
        let mut markdown = String::new();
        pulldown_cmark_to_cmark::cmark(events, &mut markdown, options).ok()?;
        Some(markdown)
    }

    fn push_nodes(&self, nodes: &[MarkupNode], events: &mut Vec<Event<'static>>) {
        for node in nodes {
            match node {
                MarkupNode::Text(text) => events.push(Event::Text(text.clone().into())),
                MarkupNode::Element(tag, children) => {
                    self.push_element(tag, children, node.collect_text(), events);
                }
            }
        }
    }

    /// Appends the events of one element. `text` is the plain text of `children`.
    fn push_element(
        &self,
        tag: &Tag,
        children: &[MarkupNode],
        text: String,
        events: &mut Vec<Event<'static>>,
    ) {
        let mathml = if self.book.renderer.is_html && matches!(tag, Tag::Math | Tag::MathBlock) {
            math::render_mathml(&text)
        } else {
            None
        };
        let container = match tag {
            Tag::Paragraph => Some(cmark::Tag::Paragraph),
            Tag::MathBlock if mathml.is_some() => Some(cmark::Tag::Paragraph),
            Tag::CodeBlock | Tag::MathBlock => {
                Some(cmark::Tag::CodeBlock(CodeBlockKind::Fenced("text".into())))
            }
            Tag::BulletList => Some(cmark::Tag::List(None)),
            Tag::EnumeratedList => Some(cmark::Tag::List(Some(1))),
            Tag::Item => Some(cmark::Tag::Item),
            Tag::Table => {
                let column_count = children.iter().map(count_cells).max().unwrap_or(1);
                Some(cmark::Tag::Table(vec![Alignment::None; column_count]))
            }
            Tag::Row if matches!(events.last(), Some(Event::Start(cmark::Tag::Table(_)))) => {
                Some(cmark::Tag::TableHead)
            }
            Tag::Row => Some(cmark::Tag::TableRow),
            Tag::Cell => Some(cmark::Tag::TableCell),
            Tag::Emphasis => Some(cmark::Tag::Emphasis),
            Tag::Strong => Some(cmark::Tag::Strong),
            Tag::Strikethrough => Some(cmark::Tag::Strikethrough),
            Tag::Link(target) => self.rebase_link(target, &text).map(|url| cmark::Tag::Link {
                link_type: LinkType::Inline,
                dest_url: url.into(),
                title: "".into(),
                id: "".into(),
            }),
            Tag::Subscript | Tag::Superscript | Tag::Code | Tag::Math => None,
        };
        events.extend(container.clone().map(Event::Start));
        match (tag, mathml) {
            (_, Some(mathml)) => push_html(&mathml, events),
            (Tag::Code | Tag::Math, _) => events.push(Event::Code(text.into())),
            (Tag::CodeBlock | Tag::MathBlock, _) => {
                events.push(Event::Text(format!("{text}\n").into()));
            }
            (Tag::Subscript | Tag::Superscript, _) => {
                let element = tooltip::to_html_element(tag).unwrap_or_default();
                events.push(Event::InlineHtml(format!("<{element}>").into()));
                self.push_nodes(children, events);
                events.push(Event::InlineHtml(format!("</{element}>").into()));
            }
            _ => self.push_nodes(children, events),
        }
        events.extend(container.map(|tag| Event::End(tag.to_end())));
    }

    /// Rewrites `target`, a link in the definition, relative to the chapter that holds the list.
    /// Returns `None` if it points to a file or term that the book does not publish.
    fn rebase_link(&self, target: &str, link_text: &str) -> Option<String> {
        let book = self.book;
        match DefinitionLinkTarget::from_link(&book.terms.glossary, self.term, target)? {
            // The links of an entry in a chapter were already pinned, or exempted, in that chapter.
            DefinitionLinkTarget::Url(url) if self.term.definition_sites[0].page.is_some() => {
                Some(url)
            }
            DefinitionLinkTarget::Url(url) => Some(book.build.pin_url(url, link_text)),
            DefinitionLinkTarget::Term(term_index) => {
                book.build_term_link(self.chapter_index, term_index)
            }
            DefinitionLinkTarget::File(path, fragment) => {
                Some(book.links.build_file_link(self.chapter_index, &path)? + &fragment)
            }
        }
    }
}

fn count_cells(row: &MarkupNode) -> usize {
    if let MarkupNode::Element(_, cells) = row { cells.len() } else { 0 }
}

/// Appends `markup` with its text as `Event::Text`, so that the serializer escapes Markdown syntax
/// in it.
fn push_html(markup: &str, events: &mut Vec<Event<'static>>) {
    html::visit_tokens(markup, |token, span| {
        events.push(match token {
            Token::Text => {
                Event::Text(html_escape::decode_html_entities(&markup[span]).into_owned().into())
            }
            _ => Event::InlineHtml(markup[span].to_owned().into()),
        });
    });
}

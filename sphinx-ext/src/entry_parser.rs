//! Parses the glossary entries of a resolved doctree.

use std::sync::Arc;

use pyo3::prelude::*;
use termpin_core::build::{RenderedEntry, SiteBuild, rendered_entries};
use termpin_core::markup::nodes::{ElementKind, NodeEvent, ParsedNodes, TextMode, parse_nodes};
use termpin_core::text::SourceFile;

use crate::doctree::Node;
use crate::node_type::NodeKind;
use crate::page::Page;
use crate::urls;

const MAX_HEADING_LEVEL: u8 = 6;

/// A page that may show entries, after its references, conditions and translations are resolved.
#[derive(FromPyObject)]
pub(crate) struct EntryPage<'py> {
    pub page: Page<'py>,
    /// The page's URL relative to the site's root, or empty if the output omits the page.
    url: String,
}

pub(crate) struct ParsedEntryPage {
    pub nodes: ParsedNodes,
    /// The source text of `nodes`, under the page's path.
    pub source: Arc<SourceFile>,
    pub entries: Vec<RenderedEntry>,
}

impl EntryPage<'_> {
    pub(crate) fn parse_entries(&self, site_build: &SiteBuild) -> ParsedEntryPage {
        let root = self.page.doctree.root();
        let mut collector = EventCollector {
            page_url: &self.url,
            events: vec![(root.index, NodeEvent::BlockBoundary)],
        };
        collector.visit_children(root, 0);
        collector.events.push((root.index, NodeEvent::BlockBoundary));
        let nodes = parse_nodes(&collector.events);
        let entries = rendered_entries::find_rendered_entries(
            &site_build.policy,
            site_build.find_page(&self.page.path),
            &nodes.parsed,
        );
        let source = SourceFile::new(&self.page.path, nodes.source.as_str());
        ParsedEntryPage { nodes, source, entries }
    }
}

/// Converts the visible content of a doctree to events that keep its structure.
struct EventCollector<'a> {
    page_url: &'a str,
    events: Vec<(usize, NodeEvent<'a>)>,
}

impl<'a> EventCollector<'a> {
    fn visit_children(&mut self, parent: Node<'a>, section_depth: u8) {
        for node in parent.iter_children().filter(|node| !node.is_hidden()) {
            match node.kind() {
                NodeKind::Text => {
                    for text in node.iter_unescaped_text() {
                        self.events.push((node.index, NodeEvent::Text(text, TextMode::ReadOnly)));
                    }
                }
                NodeKind::Raw if node.attributes().is_html() => {
                    self.events.push((node.index, NodeEvent::Html(node.raw_text())));
                }
                NodeKind::Section => {
                    self.visit_children(node, MAX_HEADING_LEVEL.min(section_depth + 1));
                }
                NodeKind::Raw
                | NodeKind::Comment
                | NodeKind::SystemMessage
                | NodeKind::SubstitutionDefinition
                | NodeKind::Classifier
                | NodeKind::Footnote
                | NodeKind::FootnoteReference
                | NodeKind::Image
                | NodeKind::Toctree
                | NodeKind::NestedPage => {}
                _ => self.visit_element(node, section_depth),
            }
        }
    }

    fn visit_element(&mut self, node: Node<'a>, section_depth: u8) {
        let element_kind = self.classify_element(node, section_depth);
        let ids = match element_kind {
            Some(ElementKind::Heading(_)) => node.parent().attributes().ids.as_slice(),
            _ if node.node_type().is_text_element => &node.attributes().ids,
            _ => &[],
        };
        let has_markup = element_kind.is_some();
        self.events.extend(element_kind.map(|kind| (node.index, NodeEvent::Start(kind))));
        self.events.extend(ids.iter().map(|id| (node.index, NodeEvent::Anchor(id))));
        self.visit_children(node, section_depth);
        if has_markup {
            self.events.push((node.index, NodeEvent::End));
        }
    }

    /// Returns `None` for a node that contributes only its children.
    fn classify_element(&self, node: Node<'_>, section_depth: u8) -> Option<ElementKind> {
        let parent_kind = node.parent().kind();
        Some(match node.kind() {
            NodeKind::Title if parent_kind == NodeKind::Section => {
                ElementKind::Heading(section_depth)
            }
            NodeKind::Paragraph | NodeKind::Title | NodeKind::Caption | NodeKind::Rubric => {
                ElementKind::Paragraph
            }
            NodeKind::Glossary => ElementKind::Glossary,
            NodeKind::Term | NodeKind::FieldName => ElementKind::Term,
            NodeKind::Definition => ElementKind::Definition,
            NodeKind::BulletList => ElementKind::BulletList,
            NodeKind::EnumeratedList => ElementKind::EnumeratedList,
            NodeKind::ListItem => ElementKind::ListItem,
            NodeKind::TableGroup => ElementKind::Table,
            NodeKind::Row if parent_kind == NodeKind::TableHead => ElementKind::HeaderRow,
            NodeKind::Row => ElementKind::Row,
            NodeKind::Cell => ElementKind::Cell,
            NodeKind::LiteralBlock => ElementKind::CodeBlock,
            NodeKind::MathBlock => ElementKind::MathBlock,
            NodeKind::Literal => ElementKind::Code,
            NodeKind::Math => ElementKind::Math,
            NodeKind::Emphasis => ElementKind::Emphasis,
            NodeKind::Strong => ElementKind::Strong,
            NodeKind::Subscript => ElementKind::Subscript,
            NodeKind::Superscript => ElementKind::Superscript,
            NodeKind::Reference => ElementKind::Link(self.resolve_target(node)),
            _ => return None,
        })
    }

    fn resolve_target(&self, link: Node<'_>) -> String {
        let attributes = link.attributes();
        match attributes.get_string("refuri") {
            "" => {
                let fragment = format!("#{}", attributes.get_string("refid"));
                urls::resolve_from_root(&fragment, self.page_url)
            }
            url => urls::resolve_from_root(url, self.page_url),
        }
    }
}

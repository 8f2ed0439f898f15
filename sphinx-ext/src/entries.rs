//! Plans the changes to the glossary entries of a page that is about to be written.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use termpin_core::build::RenderedEntry;
use termpin_core::glossary::EntryKind;
use termpin_core::markup::nodes::ParsedNodes;

use crate::doctree::Node;
use crate::entry_parser::{EntryPage, ParsedEntryPage};
use crate::node_type::NodeKind;
use crate::terms::Terms;

#[pyclass(frozen, get_all)]
#[derive(Default)]
pub(crate) struct EntryEdits {
    entry_nodes: Vec<EntryNode>,
    anchors: Vec<Anchor>,
    abbreviation_paragraphs: Vec<AbbreviationParagraph>,
}

/// The node that contains a whole entry, inside which the entry's own term is not annotated.
#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub(crate) struct EntryNode {
    node_index: usize,
    term_index: usize,
    /// The paragraph with the name, if the entry is a table row.
    name_index: Option<usize>,
}

impl EntryNode {
    fn new(block: Node<'_>, term_index: usize) -> Self {
        let mut entry = Self { node_index: block.index, term_index, name_index: None };
        match block.kind() {
            NodeKind::Title | NodeKind::Term | NodeKind::FieldName => {
                entry.node_index = block.parent().index;
            }
            NodeKind::Row => {
                let name = block.iter_subtree().find(|node| node.kind() == NodeKind::Paragraph);
                entry.name_index = name.map(|name| name.index);
            }
            _ => {}
        }
        entry
    }
}

/// An id to add to the page.
#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub(crate) struct Anchor {
    id: String,
    node_index: usize,
    /// Whether to insert a `target` child into the node, rather than to extend its `ids`. Writers
    /// drop the ids of a paragraph that they render without a tag.
    is_target: bool,
    /// The child before which to insert the target. `None` means the first child.
    next_child_index: Option<usize>,
}

impl Anchor {
    fn new(block: Node<'_>, id: &str) -> Self {
        let anchor = Self {
            id: id.to_owned(),
            node_index: block.parent().index,
            is_target: false,
            next_child_index: None,
        };
        match block.kind() {
            NodeKind::Title => anchor,
            NodeKind::Raw => {
                Self { is_target: true, next_child_index: Some(block.index), ..anchor }
            }
            _ => match find_target_parent(block) {
                Some(parent) => Self { node_index: parent.index, is_target: true, ..anchor },
                None => Self { node_index: block.index, ..anchor },
            },
        }
    }
}

/// Returns the first text element in `node` that is not inside an extension's node.
fn find_target_parent(node: Node<'_>) -> Option<Node<'_>> {
    if !node.node_type().is_standard || node.kind() == NodeKind::Raw {
        None
    } else if node.node_type().is_text_element {
        Some(node)
    } else {
        node.iter_children().find_map(find_target_parent)
    }
}

/// A paragraph with lines such as `*[CU]: compute unit`, which Sphinx would show as plain text.
#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub(crate) struct AbbreviationParagraph {
    node_index: usize,
    parent_index: usize,
    /// The children that remain without those lines. If there are none, the paragraph is removed.
    kept_indices: Vec<usize>,
    /// The term index and anchor of each item to list after the paragraph. Only a glossary has any.
    items: Vec<(usize, Option<String>)>,
}

/// The abbreviation lines of one paragraph.
#[derive(Default)]
struct AbbreviationLines {
    /// The text nodes with which the lines start.
    start_indices: Vec<usize>,
    items: Vec<(usize, Option<String>)>,
}

impl AbbreviationParagraph {
    fn new(paragraph: Node<'_>, abbreviations: AbbreviationLines) -> Self {
        let children: Vec<_> = paragraph.iter_children().collect();
        let mut kept_nodes = Vec::new();
        for line in children.split_inclusive(|node| is_line_break(*node)) {
            let first_text = line
                .iter()
                .flat_map(|node| node.iter_subtree())
                .find(|node| node.kind() == NodeKind::Text && !node.raw_text().is_empty());
            if first_text.is_none_or(|text| !abbreviations.start_indices.contains(&text.index)) {
                kept_nodes.extend_from_slice(line);
            }
        }
        kept_nodes.pop_if(|node| is_line_break(*node));
        Self {
            node_index: paragraph.index,
            parent_index: paragraph.parent().index,
            kept_indices: kept_nodes.iter().map(|node| node.index).collect(),
            items: abbreviations.items,
        }
    }
}

/// MyST creates a text node for each line break.
fn is_line_break(node: Node<'_>) -> bool {
    node.kind() == NodeKind::Text && node.raw_text() == "\n"
}

/// Returns the index of the text node that starts with `rendered`, if there is one.
fn find_start_node(nodes: &ParsedNodes, rendered: &RenderedEntry) -> Option<usize> {
    let source_start = nodes.parsed.to_source_range(&rendered.entry.text_range).start;
    let position = nodes.find_position(source_start);
    (position.source_start == source_start).then_some(position.node_index)
}

pub(crate) fn plan_entry_edits(terms: &Terms, entry_page: &EntryPage<'_>) -> EntryEdits {
    let page = &entry_page.page;
    let ParsedEntryPage { nodes, entries, .. } = entry_page.parse_entries(&terms.site_build);
    let anchors = terms.site_terms.find_missing_anchors(&page.docname, &nodes.parsed, &entries);
    let mut edits = EntryEdits::default();
    let mut lines_by_paragraph = BTreeMap::<usize, AbbreviationLines>::new();
    for (rendered, anchor) in entries.iter().zip(anchors) {
        let position = nodes.find_position(rendered.entry.block_source_start);
        let block = page.doctree.get_node(position.node_index);
        // `None` if another entry for the same name took precedence.
        let term_index = terms.site_terms.find_term_by_entry(&page.docname, &rendered.entry);
        if rendered.entry.kind != EntryKind::Abbreviation {
            edits.anchors.extend(anchor.map(|id| Anchor::new(block, id)));
            edits.entry_nodes.extend(term_index.map(|index| EntryNode::new(block, index)));
        } else if block.node_type().is_standard {
            let lines = lines_by_paragraph.entry(block.index).or_default();
            lines.start_indices.extend(find_start_node(&nodes, rendered));
            if let Some(term_index) = term_index
                && !rendered.is_hidden
            {
                lines.items.push((term_index, anchor.map(str::to_owned)));
            }
        }
    }
    for (index, lines) in lines_by_paragraph {
        let paragraph = AbbreviationParagraph::new(page.doctree.get_node(index), lines);
        edits.abbreviation_paragraphs.push(paragraph);
    }
    edits
}

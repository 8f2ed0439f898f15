//! The changes that pin a doctree, by node index.

use pyo3::prelude::*;
use termpin_core::pin::PinStats;

use crate::doctree::Node;
use crate::node_type::NodeKind;

/// Replaces the text node at `position` among the children of a node.
#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub(crate) struct TextEdit {
    parent_index: usize,
    position: usize,
    text: String,
}

#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub(crate) struct AttributeEdit {
    node_index: usize,
    name: &'static str,
    value: String,
}

/// Replaces the item at `position` in the `entries` of a toctree.
#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub(crate) struct ToctreeEdit {
    node_index: usize,
    position: usize,
    /// Empty if the entry has no explicit title.
    title: String,
    url: String,
}

#[pyclass(frozen, get_all)]
#[derive(Default)]
pub(crate) struct PinEdits {
    texts: Vec<TextEdit>,
    attributes: Vec<AttributeEdit>,
    toctree_entries: Vec<ToctreeEdit>,
    /// The links on which to set `VISITED_ATTRIBUTE`.
    visited_indices: Vec<usize>,
    pinned_count: usize,
    unmatched_count: usize,
}

impl PinEdits {
    pub(crate) fn with_stats(self, stats: PinStats) -> Self {
        Self { pinned_count: stats.pinned_count, unmatched_count: stats.unmatched_count, ..self }
    }

    pub(crate) fn mark_visited(&mut self, link: Node<'_>) {
        self.visited_indices.push(link.index);
    }

    /// Puts `text` into the first text node in `node`, and empties the others.
    pub(crate) fn set_text(&mut self, node: Node<'_>, mut text: String) {
        for text_node in node.iter_subtree().filter(|node| node.kind() == NodeKind::Text) {
            self.texts.push(TextEdit {
                parent_index: text_node.parent().index,
                position: text_node.find_child_position(),
                text: std::mem::take(&mut text),
            });
        }
    }

    pub(crate) fn set_attribute(&mut self, node: Node<'_>, name: &'static str, value: String) {
        self.attributes.push(AttributeEdit { node_index: node.index, name, value });
    }

    pub(crate) fn set_toctree_entry(
        &mut self,
        toctree: Node<'_>,
        position: usize,
        title: String,
        url: String,
    ) {
        self.toctree_entries.push(ToctreeEdit { node_index: toctree.index, position, title, url });
    }
}

//! The one encoding of a doctree, from which annotations, entries, pins and generated text are
//! derived. `walker.py` emits the events that build it.
//!
//! A node's index is its position in document order, which is also its index in the walker's list
//! of docutils nodes. The root has index 0.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use termpin_core::text::Span;
use termpin_core::text::paths::join_path;

use crate::attributes::Attributes;
use crate::node_type::{NodeKind, NodeType};

/// docutils stores a backslash escape in text as this character.
const ESCAPE_CHARACTER: char = '\0';

/// The `source` of some nodes: a path, which may have a suffix such as `:docstring of name`.
pub(crate) struct NodeSource {
    pub raw_name: String,
    /// The absolute path, without a suffix such as `:12:<translated>`. Each docstring has its own.
    pub path: PathBuf,
}

impl NodeSource {
    fn new(raw_name: String) -> Self {
        let mut name = raw_name.as_str();
        if name.ends_with('>')
            && let Some((location, _label)) = name.rsplit_once(":<")
            && let Some((file_name, _line)) = location.rsplit_once(':')
        {
            name = file_name;
        }
        // docutils stores the path of an included file relative to the working directory.
        let path = std::path::absolute(name).unwrap_or_else(|_| name.into());
        Self { path: join_path(&path, ""), raw_name }
    }
}

struct NodeData {
    node_type: NodeType,
    /// The root is its own parent.
    parent_index: usize,
    /// The index after the node's last descendant.
    subtree_end: usize,
    /// The range of `Doctree::text` that holds the text of the node and its descendants.
    text_range: Span,
    source_index: Option<usize>,
    attributes: Option<Box<Attributes>>,
    is_hidden: bool,
}

#[pyclass]
#[derive(Default)]
pub(crate) struct Doctree {
    nodes: Vec<NodeData>,
    /// The concatenated text nodes.
    text: String,
    sources: Vec<NodeSource>,
    /// The Python object of the last of `sources`, which consecutive nodes usually share.
    last_source: Option<Py<PyAny>>,
    /// The index of the innermost element that has not ended.
    open_index: usize,
}

#[pymethods]
impl Doctree {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn start_element(
        &mut self,
        node_type: &Bound<'_, NodeType>,
        attributes: &Bound<'_, PyAny>,
        source: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let node_type = *node_type.get();
        let attributes = match attributes.cast::<PyDict>() {
            Ok(dict) => Attributes::from_dict(dict, node_type.kind == NodeKind::Toctree)?,
            Err(_) => None,
        };
        let source_index = self.intern_source(source)?;
        let node = NodeData { attributes, source_index, ..self.build_leaf(node_type) };
        self.open_index = self.nodes.len();
        self.nodes.push(node);
        Ok(())
    }

    fn end_element(&mut self) {
        let subtree_end = self.nodes.len();
        let node = &mut self.nodes[self.open_index];
        node.subtree_end = subtree_end;
        node.text_range.end = self.text.len();
        self.open_index = node.parent_index;
    }

    fn add_text(&mut self, text: &Bound<'_, PyString>) {
        let mut node = self.build_leaf(NodeType::TEXT);
        self.text.push_str(&text.to_string_lossy());
        node.text_range.end = self.text.len();
        self.nodes.push(node);
    }

    /// Excludes the nodes that the output omits from glossary entries.
    fn hide_nodes(&mut self, node_indices: Vec<usize>) {
        for index in node_indices {
            self.nodes[index].is_hidden = true;
        }
    }
}

impl Doctree {
    pub(crate) fn root(&self) -> Node<'_> {
        self.get_node(0)
    }

    pub(crate) fn get_node(&self, index: usize) -> Node<'_> {
        Node { doctree: self, data: &self.nodes[index], index }
    }

    fn build_leaf(&self, node_type: NodeType) -> NodeData {
        NodeData {
            node_type,
            parent_index: self.open_index,
            subtree_end: self.nodes.len() + 1,
            text_range: self.text.len()..self.text.len(),
            source_index: None,
            attributes: None,
            is_hidden: false,
        }
    }

    /// Returns the index of `source` in `sources`, or `None` if it is `None` or empty.
    fn intern_source(&mut self, source: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
        if !self.last_source.as_ref().is_some_and(|last_source| source.is(last_source)) {
            if !source.is_truthy()? {
                return Ok(None);
            }
            let string = source.str()?;
            let raw_name = string.to_string_lossy();
            if self.sources.last().is_none_or(|last| last.raw_name != raw_name) {
                self.sources.push(NodeSource::new(raw_name.into_owned()));
            }
            self.last_source = Some(source.clone().unbind());
        }
        Ok(Some(self.sources.len() - 1))
    }
}

/// A reference to one node of a [`Doctree`].
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    doctree: &'a Doctree,
    data: &'a NodeData,
    pub index: usize,
}

impl<'a> Node<'a> {
    pub(crate) fn node_type(self) -> NodeType {
        self.data.node_type
    }

    pub(crate) fn kind(self) -> NodeKind {
        self.data.node_type.kind
    }

    pub(crate) fn attributes(self) -> &'a Attributes {
        self.data.attributes.as_deref().unwrap_or(Attributes::EMPTY)
    }

    pub(crate) fn is_hidden(self) -> bool {
        self.data.is_hidden
    }

    /// Returns the node's own source. Many nodes have none.
    pub(crate) fn source(self) -> Option<&'a NodeSource> {
        Some(&self.doctree.sources[self.data.source_index?])
    }

    /// Returns the source path of the node, or of its nearest ancestor that has one.
    pub(crate) fn find_source_path(self) -> Option<&'a Path> {
        self.iter_ancestors_and_self().find_map(Self::source).map(|source| source.path.as_path())
    }

    /// Returns the root for the root itself.
    pub(crate) fn parent(self) -> Self {
        self.doctree.get_node(self.data.parent_index)
    }

    pub(crate) fn iter_ancestors_and_self(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| (node.index > 0).then(|| node.parent()))
    }

    pub(crate) fn iter_children(self) -> impl Iterator<Item = Self> {
        self.iter_children_from(self.index + 1)
    }

    fn iter_children_from(self, mut next_index: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            if next_index >= self.data.subtree_end {
                return None;
            }
            let child = self.doctree.get_node(next_index);
            next_index = child.data.subtree_end;
            Some(child)
        })
    }

    /// Returns the node and its descendants, in document order.
    pub(crate) fn iter_subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.data.subtree_end).map(move |index| self.doctree.get_node(index))
    }

    /// Returns the node's position among the children of its parent.
    pub(crate) fn find_child_position(self) -> usize {
        self.parent().iter_children().take_while(|sibling| sibling.index < self.index).count()
    }

    /// Returns the text of the node and its descendants, with docutils' escape characters.
    pub(crate) fn raw_text(self) -> &'a str {
        &self.doctree.text[self.data.text_range.clone()]
    }

    /// Returns the raw text of the consecutive text nodes that start at this text node, and their
    /// count. MyST creates a node for each line and each line break.
    pub(crate) fn find_text_run(self) -> (&'a str, usize) {
        let siblings = self.parent().iter_children_from(self.index);
        let node_count = siblings.take_while(|sibling| sibling.kind() == NodeKind::Text).count();
        let end = self.doctree.nodes[self.index + node_count - 1].text_range.end;
        (&self.doctree.text[self.data.text_range.start..end], node_count)
    }

    /// Returns the parts of `raw_text` between escapes, which also remove one following space.
    pub(crate) fn iter_unescaped_text(self) -> impl Iterator<Item = &'a str> {
        self.raw_text().split(ESCAPE_CHARACTER).enumerate().map(|(index, part)| {
            if index == 0 { part } else { part.strip_prefix([' ', '\n']).unwrap_or(part) }
        })
    }

    /// Returns the unescaped text of the subtree, with the alternative text of its images.
    pub(crate) fn collect_text(self) -> String {
        let mut text = String::new();
        for node in self.iter_subtree() {
            match node.kind() {
                NodeKind::Text => text.extend(node.iter_unescaped_text()),
                NodeKind::Image => text.push_str(node.attributes().get_string("alt")),
                _ => {}
            }
        }
        text
    }
}

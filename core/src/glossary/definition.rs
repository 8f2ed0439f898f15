//! A definition as a tree of safe markup that is independent of the source format.

use serde::{Deserialize, Serialize};

/// Maximum number of words in the X of "See X".
const MAX_CROSS_REFERENCE_WORDS: usize = 8;

/// The markup that a definition can hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tag {
    /// A paragraph.
    Paragraph,
    /// A list of items.
    #[serde(rename = "bullets")]
    BulletList,
    /// A numbered list of items.
    #[serde(rename = "numbers")]
    EnumeratedList,
    /// A list item, whose children are blocks.
    Item,
    /// A table, whose children are rows.
    Table,
    /// A table row, whose children are cells.
    Row,
    /// A table cell, whose children are inline nodes.
    Cell,
    /// A code block.
    CodeBlock,
    /// Display math, in LaTeX.
    MathBlock,
    /// Emphasis.
    Emphasis,
    /// Strong emphasis.
    Strong,
    /// Strikethrough text.
    #[serde(rename = "struck")]
    Strikethrough,
    /// A subscript.
    Subscript,
    /// A superscript.
    Superscript,
    /// Inline code.
    Code,
    /// Inline math, in LaTeX.
    Math,
    /// A link, with its unresolved target.
    Link(String),
}

/// A node of a definition.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(untagged)]
pub enum MarkupNode {
    /// Literal text, which must be escaped when it is rendered.
    Text(String),
    /// An element and its children.
    Element(Tag, Vec<MarkupNode>),
}

impl MarkupNode {
    /// Concatenates the text of this node and its descendants.
    pub fn collect_text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Element(_, children) => children.iter().map(Self::collect_text).collect(),
        }
    }
}

/// The blocks of a definition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Definition(pub Vec<MarkupNode>);

impl Definition {
    pub(super) fn from_text(text: String) -> Self {
        Self(vec![MarkupNode::Element(Tag::Paragraph, vec![MarkupNode::Text(text)])])
    }

    /// Returns whether the definition has no blocks.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns X if the whole definition is "See X".
    pub(crate) fn parse_cross_reference(&self) -> Option<String> {
        let [block] = self.0.as_slice() else { return None };
        let text = block.collect_text();
        let text = text.trim_start_matches('(').trim_end_matches(['.', ')']);
        if text.contains(". ") {
            return None;
        }
        let (verb, target) = text.split_once(' ')?;
        let target = target
            .trim_start_matches("also ")
            .trim_start_matches("the ")
            .trim_matches(['"', '“', '”']);
        let is_cross_reference = verb.trim_end_matches(':').eq_ignore_ascii_case("see")
            && target.split(' ').count() <= MAX_CROSS_REFERENCE_WORDS;
        is_cross_reference.then(|| target.to_owned())
    }
}

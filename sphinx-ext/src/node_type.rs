//! The classification of docutils node classes. `walker.py` maps each class to a [`NodeType`].

use pyo3::prelude::*;

/// The node classes that some feature treats differently from the rest.
#[pyclass(frozen, eq, from_py_object, rename_all = "SCREAMING_SNAKE_CASE")]
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NodeKind {
    Text,
    /// Neither text nor an element, so it has no attributes.
    Opaque,
    Raw,
    Comment,
    Section,
    Literal,
    Math,
    Image,
    Problematic,
    FootnoteReference,
    /// The label of a citation or a man page.
    Citation,
    Superscript,
    Subscript,
    Emphasis,
    Strong,
    Reference,
    PendingReference,
    LiteralBlock,
    MathBlock,
    Signature,
    /// Any other text with a fixed form, such as a grammar or a list of options.
    FixedText,
    SystemMessage,
    SubstitutionDefinition,
    Toctree,
    /// Another page, in output that joins pages.
    NestedPage,
    Title,
    Rubric,
    Caption,
    Term,
    FieldName,
    /// Any other text that names something, such as a subtitle.
    Label,
    Paragraph,
    Glossary,
    Classifier,
    Definition,
    BulletList,
    EnumeratedList,
    ListItem,
    TableGroup,
    TableHead,
    Row,
    Cell,
    Footnote,
    Meta,
    Todo,
    Other,
}

/// The properties of one node class.
#[pyclass(frozen)]
#[derive(Clone, Copy)]
pub(crate) struct NodeType {
    pub kind: NodeKind,
    /// Whether docutils or Sphinx defines the class. An extension's visitor may depend on the
    /// children of its node, or not render them.
    pub is_standard: bool,
    pub is_inline: bool,
    pub is_text_element: bool,
    /// Whether the text is an identifier or a title, although it is styled as prose.
    pub is_verbatim: bool,
    /// Whether a text child may be split around an annotation.
    pub allows_annotations: bool,
}

impl NodeType {
    pub(crate) const TEXT: Self = Self {
        kind: NodeKind::Text,
        is_standard: true,
        is_inline: true,
        is_text_element: false,
        is_verbatim: false,
        allows_annotations: false,
    };
}

#[pymethods]
impl NodeType {
    #[new]
    #[pyo3(signature = (kind, *, is_standard, is_inline, is_text_element, is_verbatim, allows_annotations))]
    fn new(
        kind: NodeKind,
        is_standard: bool,
        is_inline: bool,
        is_text_element: bool,
        is_verbatim: bool,
        allows_annotations: bool,
    ) -> Self {
        Self { kind, is_standard, is_inline, is_text_element, is_verbatim, allows_annotations }
    }
}

//! Converts a doctree to the events in which terms are matched, and decides which text may hold an
//! annotation.

use std::path::Path;

use termpin_core::markup::nodes::{NodeEvent, TextMode};
use termpin_core::text::Span;

use crate::doctree::Node;
use crate::node_type::NodeKind;

/// Includes the titles and buttons of sphinx-design, and a card whose whole area is a link.
const READ_ONLY_CLASSES: [&str; 11] = [
    "guilabel",
    "menuselection",
    "sd-badge",
    "sd-card-hover",
    "sd-card-title",
    "sd-summary-title",
    "sd-tab-label",
    "sphinx-tabs-tab",
    "tab-label",
    "termpin-skip",
    "xref",
];

/// An author's link to a glossary entry.
pub(crate) struct ExplicitLink {
    pub node_index: usize,
    pub event_index: usize,
    pub term_index: usize,
}

/// The events of one page, without the pages that are nested in it.
#[derive(Default)]
pub(crate) struct Prose<'a> {
    /// Ends with a block boundary, so that every event index below is valid.
    pub events: Vec<(usize, NodeEvent<'a>)>,
    /// Each source path, with the index of the first event from it.
    pub source_changes: Vec<(usize, &'a Path)>,
    /// The term index and event range of each entry.
    pub entries: Vec<(usize, Span)>,
    pub explicit_links: Vec<ExplicitLink>,
}

pub(crate) struct ProseOptions<'a> {
    pub is_print: bool,
    pub shows_todos: bool,
    /// Returns the index of the term whose entry a `reference` node targets.
    pub find_linked_term: &'a dyn Fn(Node<'_>) -> Option<usize>,
}

pub(crate) fn collect_prose<'a>(root: Node<'a>, options: &ProseOptions<'_>) -> Prose<'a> {
    let mut collector = ProseCollector { options, prose: Prose::default() };
    let context = Context { mode: TextMode::Annotatable, is_custom: false, is_hidden: false };
    collector.push_event(root, NodeEvent::BlockBoundary);
    collector.visit_children(root, context);
    collector.push_event(root, NodeEvent::BlockBoundary);
    collector.prose
}

/// How a node takes part in the prose.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Block,
    Section,
    Inline,
    Link,
    /// Its text is context, but holds no annotation.
    Label,
    /// Inline content that is not prose.
    Placeholder,
    Html,
    Comment,
    Ignored,
}

fn classify_role(node: Node<'_>) -> Role {
    match node.kind() {
        NodeKind::Section => Role::Section,
        NodeKind::Reference => Role::Link,
        NodeKind::Comment => Role::Comment,
        NodeKind::Raw if node.attributes().is_html() => Role::Html,
        NodeKind::Emphasis | NodeKind::Strong if node.node_type().is_verbatim => Role::Placeholder,
        NodeKind::Raw
        | NodeKind::Literal
        | NodeKind::Math
        | NodeKind::Image
        | NodeKind::Problematic
        | NodeKind::FootnoteReference
        | NodeKind::Citation
        | NodeKind::Superscript
        | NodeKind::Subscript => Role::Placeholder,
        NodeKind::Opaque
        | NodeKind::LiteralBlock
        | NodeKind::MathBlock
        | NodeKind::Signature
        | NodeKind::FixedText
        | NodeKind::SystemMessage
        | NodeKind::SubstitutionDefinition
        | NodeKind::Toctree
        | NodeKind::NestedPage => Role::Ignored,
        NodeKind::Title
        | NodeKind::Rubric
        | NodeKind::Caption
        | NodeKind::Term
        | NodeKind::FieldName
        | NodeKind::TableHead
        | NodeKind::PendingReference
        | NodeKind::Label => Role::Label,
        _ if node.node_type().is_inline => Role::Inline,
        _ => Role::Block,
    }
}

/// What a node inherits from its ancestors.
#[derive(Clone, Copy)]
struct Context {
    mode: TextMode,
    /// True in an extension's node, down to the next standard block.
    is_custom: bool,
    /// True in a `todo` that the writer omits.
    is_hidden: bool,
}

impl Context {
    fn to_read_only(self) -> Self {
        Self { mode: TextMode::ReadOnly, ..self }
    }
}

struct ProseCollector<'a, 'options> {
    options: &'options ProseOptions<'options>,
    prose: Prose<'a>,
}

impl<'a> ProseCollector<'a, '_> {
    fn push_event(&mut self, node: Node<'_>, event: NodeEvent<'a>) {
        self.prose.events.push((node.index, event));
    }

    fn visit_children(&mut self, parent: Node<'a>, context: Context) {
        let allows_annotations = parent.node_type().allows_annotations && !context.is_custom;
        let text_context = if allows_annotations { context } else { context.to_read_only() };
        let mut previous_kind = None;
        for node in parent.iter_children() {
            match node.kind() {
                NodeKind::Text if previous_kind == Some(NodeKind::Text) => {}
                NodeKind::Text => {
                    let (text, _) = node.find_text_run();
                    self.push_event(node, NodeEvent::Text(text, text_context.mode));
                }
                // The expansion after a link is a new child of `parent`, as an annotation is.
                NodeKind::Reference => self.visit_element(node, text_context),
                _ => self.visit_element(node, context),
            }
            previous_kind = Some(node.kind());
        }
    }

    fn visit_element(&mut self, node: Node<'a>, parent_context: Context) {
        let role = classify_role(node);
        let context = self.derive_context(node, role, parent_context);
        let first_event_index = self.prose.events.len();
        if let Some(source) = node.source()
            && self
                .prose
                .source_changes
                .last()
                .is_none_or(|(_, path)| path.as_os_str() != source.path.as_os_str())
        {
            self.prose.source_changes.push((first_event_index, &source.path));
        }
        match role {
            Role::Block => {
                self.push_event(node, NodeEvent::BlockBoundary);
                self.visit_children(node, context);
                if node.node_type().is_text_element {
                    self.push_event(node, NodeEvent::BlockBoundary);
                }
            }
            Role::Section => {
                self.push_event(node, NodeEvent::SectionStart);
                self.visit_children(node, context);
            }
            Role::Inline => self.visit_children(node, context),
            Role::Link => self.visit_link(node, context),
            Role::Label => self.visit_children(node, context.to_read_only()),
            Role::Placeholder => self.push_event(node, NodeEvent::Placeholder),
            Role::Html => self.push_event(node, NodeEvent::Html(node.raw_text())),
            Role::Comment => self.push_event(node, NodeEvent::Comment(node.raw_text())),
            Role::Ignored => {}
        }
        if let Some(term_index) = node.attributes().entry_term_index {
            self.prose.entries.push((term_index, first_event_index..self.prose.events.len()));
        }
    }

    fn derive_context(&self, node: Node<'_>, role: Role, parent: Context) -> Context {
        let attributes = node.attributes();
        let classes = &attributes.classes;
        let is_hidden =
            parent.is_hidden || (node.kind() == NodeKind::Todo && !self.options.shows_todos);
        let is_read_only = is_hidden
            || attributes.is_entry_name
            || parent.mode == TextMode::ReadOnly
            || classes.iter().any(|class| READ_ONLY_CLASSES.contains(&class.as_str()));
        let mode = if is_read_only {
            TextMode::ReadOnly
        } else if classes.iter().any(|class| class == "termpin-mark") {
            TextMode::Forced
        } else {
            parent.mode
        };
        let is_custom = !node.node_type().is_standard || (parent.is_custom && role != Role::Block);
        Context { mode, is_custom, is_hidden }
    }

    fn visit_link(&mut self, link: Node<'a>, context: Context) {
        if !context.is_hidden
            && let Some(term_index) = (self.options.find_linked_term)(link)
        {
            self.prose.explicit_links.push(ExplicitLink {
                node_index: link.index,
                event_index: self.prose.events.len(),
                term_index,
            });
            // A printed link has no tooltip, so an acronym in it still needs its expansion.
            if self.options.is_print {
                return self.push_event(link, NodeEvent::Text(link.raw_text(), context.mode));
            }
        }
        self.visit_children(link, context.to_read_only());
    }
}

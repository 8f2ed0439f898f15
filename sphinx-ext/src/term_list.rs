//! The items of a term list, as trees from which Python creates docutils nodes.

use std::path::PathBuf;

use pyo3::prelude::*;
use termpin_core::glossary::{MarkupNode, Tag, Term};
use termpin_core::terms::list::{self, DefinitionLinkTarget};
use termpin_core::terms::tooltip;

use crate::terms::Terms;

#[pyclass(frozen, get_all)]
pub(crate) struct TermListItem {
    /// All names of the term, separated by commas.
    names: String,
    /// The id for the item, if links to the term lead to this list.
    anchor: Option<String>,
    /// The whole definition.
    blocks: Vec<DefinitionNode>,
}

impl TermListItem {
    pub(crate) fn new(terms: &Terms, term_index: usize, docname: &str) -> Self {
        let site_terms = &terms.site_terms;
        let term = &site_terms.glossary.terms[term_index];
        let is_link_target = site_terms.is_listed_on(docname, term_index);
        let blocks = list::build_description(term);
        Self {
            names: term.names.join(", "),
            anchor: is_link_target.then(|| site_terms.anchors[term_index].clone()),
            blocks: blocks.iter().map(|block| DefinitionNode::new(terms, term, block)).collect(),
        }
    }
}

/// A node of a definition. A link has at most one target, and none if it cannot be resolved.
#[pyclass(frozen, get_all)]
#[derive(Clone, Default)]
pub(crate) struct DefinitionNode {
    /// The name of an HTML element, `math`, `math-block`, or empty for text.
    tag: &'static str,
    text: String,
    children: Vec<DefinitionNode>,
    mathml: Option<String>,
    /// A URL that starts with `/` is relative to the site's root.
    target_url: Option<String>,
    target_term_index: Option<usize>,
    /// The source file of the target page.
    target_path: Option<PathBuf>,
}

impl DefinitionNode {
    fn new(terms: &Terms, term: &Term, markup: &MarkupNode) -> Self {
        let mut node = Self { text: markup.collect_text(), ..Self::default() };
        let MarkupNode::Element(tag, children) = markup else { return node };
        node.children = children.iter().map(|child| Self::new(terms, term, child)).collect();
        match tag {
            Tag::Math | Tag::MathBlock => {
                node.tag = if *tag == Tag::Math { "math" } else { "math-block" };
                node.mathml = tooltip::render_mathml(&node.text);
            }
            Tag::Link(raw_target) => {
                node.tag = "a";
                node.resolve_target(terms, term, raw_target);
            }
            _ => node.tag = tooltip::to_html_element(tag).unwrap_or_default(),
        }
        node
    }

    /// Resolves `raw_target`, from the definition of `term`, so that it is valid on any page.
    fn resolve_target(&mut self, terms: &Terms, term: &Term, raw_target: &str) {
        // Sphinx has already resolved and pinned the links of an entry that is on a page.
        let is_resolved = term.definition_sites[0].page.is_some();
        if is_resolved && raw_target.starts_with(['/', '#', '%']) {
            self.target_url = Some(raw_target.to_owned());
            return;
        }
        match DefinitionLinkTarget::from_link(&terms.site_terms.glossary, term, raw_target) {
            Some(DefinitionLinkTarget::Url(url)) if is_resolved => self.target_url = Some(url),
            Some(DefinitionLinkTarget::Url(url)) => {
                self.target_url = Some(terms.site_build.pin_url(url, &self.text));
            }
            Some(DefinitionLinkTarget::Term(index)) => self.target_term_index = Some(index),
            Some(DefinitionLinkTarget::File(path, _)) => self.target_path = Some(path),
            None => {}
        }
    }
}

//! A page with its includes resolved.

use std::path::PathBuf;
use std::sync::Arc;

use super::Document;
use crate::diagnostic::{Diagnostic, Error};
use crate::markup::pragma::Features;
use crate::text::{Location, Span};

/// A page and the documents that it includes. A document that is included twice has one node.
#[derive(Clone, Debug, Default)]
pub struct IncludeTree {
    /// The path of the page.
    pub page_path: PathBuf,
    /// Whether the page is published content, and not navigation or an API source.
    pub is_content_page: bool,
    /// The nodes, with the page first. Empty if the page could not be read.
    pub nodes: Vec<IncludeNode>,
    /// The markers that delimit included ranges, in directives and in included files.
    pub(crate) include_markers: Vec<Location>,
    /// A warning for each included file that does not exist.
    pub missing_includes: Vec<Diagnostic>,
    /// The files that could not be read or parsed.
    pub(crate) errors: Vec<Error>,
}

/// One document in the context of the page that includes it.
#[derive(Clone, Debug)]
pub struct IncludeNode {
    /// The parsed file, or the included range of it.
    pub document: Arc<Document>,
    /// The features that `exclude`, or a pragma around the include, disables for the whole document.
    pub disabled_features: Features,
    /// Whether Doxygen generated the document, or doxysphinx generated the page. It is then not
    /// spell-checked.
    pub(crate) is_doxygen_output: bool,
    /// Whether the include is inside an `only` or `ifconfig` directive.
    pub(crate) is_conditional: bool,
    /// Whether no other page of the site has included the document with the same settings.
    pub(crate) is_first_visit: bool,
    /// Whether the user selected this file, or the page.
    pub(crate) is_selected: bool,
    /// The span of each include directive in `document`, with the index of the included node.
    pub(super) children: Vec<(Span, usize)>,
    /// The number of includes between the page and this node.
    pub(super) depth: usize,
}

/// The identity of an [`IncludeNode`].
#[derive(PartialEq, Eq, Hash)]
pub(super) struct IncludeNodeKey {
    pub document_address: usize,
    pub disabled_features: Features,
    pub is_doxygen_output: bool,
    pub is_conditional: bool,
    pub is_selected: bool,
}

impl IncludeNode {
    pub(super) fn to_key(&self) -> IncludeNodeKey {
        IncludeNodeKey {
            document_address: Arc::as_ptr(&self.document).addr(),
            disabled_features: self.disabled_features,
            is_doxygen_output: self.is_doxygen_output,
            is_conditional: self.is_conditional,
            is_selected: self.is_selected,
        }
    }
}

impl IncludeTree {
    /// Iterates over the selected documents that have `feature` enabled and are visited for the first time.
    pub(crate) fn iter_enabled_documents(
        &self,
        feature: Features,
    ) -> impl Iterator<Item = &Document> {
        self.nodes
            .iter()
            .filter(|node| node.is_first_visit && node.is_selected)
            .filter(move |node| !node.disabled_features.intersects(feature))
            .map(|node| &*node.document)
    }
}

//! An encoded page, and the origin of each part of its text.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use termpin_core::document::IncludeTree;
use termpin_core::markup::pragma::TextOrigin;

use crate::doctree::Doctree;

#[derive(FromPyObject)]
pub(crate) struct Page<'py> {
    pub docname: String,
    pub path: PathBuf,
    pub doctree: PyRef<'py, Doctree>,
}

/// Classifies the text that was parsed from `source_path` into the page at `page_path`.
/// `include_tree` is `None` for a page in a format that the core does not parse.
pub(crate) fn classify_origin<'a>(
    page_path: &Path,
    include_tree: Option<&IncludeTree>,
    source_path: &'a Path,
) -> TextOrigin<'a> {
    if source_path == page_path {
        return TextOrigin::Page;
    }
    // A doctree does not show which of several includes of one file a node belongs to.
    let common_features = include_tree
        .iter()
        .flat_map(|tree| &tree.nodes)
        .filter(|node| node.document.path() == source_path)
        .map(|node| node.disabled_features)
        .reduce(|common, features| common & features);
    match common_features {
        Some(features) => TextOrigin::Include(source_path, features),
        None => TextOrigin::Generated(source_path),
    }
}

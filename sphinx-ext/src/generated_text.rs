//! Extracts the prose that is in no source page, such as docstrings, for spell checking.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use rustc_hash::FxHashMap;
use termpin_core::system::{OsSystem, System};

use crate::doctree::Node;
use crate::node_type::NodeKind;
use crate::page::Page;

/// Breathe's label for the direction of a parameter.
const BREATHE_DIRECTION_LABEL: &str = "[inout]";

/// Returns the generated prose of `page` for each file that it came from, in the format of
/// [`termpin_core::commands::GeneratedText`]. Sphinx pickles the result.
#[pyfunction]
pub(crate) fn collect_generated_texts(page: Page<'_>) -> Vec<(PathBuf, String)> {
    let mut texts: Vec<(PathBuf, String)> = Vec::new();
    let mut paths_by_source = FxHashMap::default();
    for block in page.doctree.root().iter_subtree().filter(|node| is_prose_block(*node)) {
        // Sphinx rebuilds `:param:` fields without a source, but around nodes that have one.
        let source = block.iter_subtree().find_map(Node::source);
        let source_name = source.map_or("", |source| &source.raw_name);
        let path = paths_by_source
            .entry(source_name)
            .or_insert_with(|| find_generating_file(source_name, &page.path));
        let Some(path) = path else { continue };
        if let Some((_, html)) = texts.iter_mut().find(|(text_path, _)| text_path == path) {
            html.push_str("<br>");
            push_prose(block, html);
        } else {
            let mut html = String::new();
            push_prose(block, &mut html);
            texts.push((path.clone(), html));
        }
    }
    texts
}

fn is_prose_block(node: Node<'_>) -> bool {
    use NodeKind::{Comment, Paragraph, Rubric, Signature, Term, Title};
    matches!(node.kind(), Paragraph | Title | Rubric | Term | Comment)
        && node.iter_ancestors_and_self().all(|ancestor| ancestor.kind() != Signature)
}

/// Returns the file in which to report the text from `source_name`, or `None` if that text is
/// checked elsewhere.
fn find_generating_file(source_name: &str, page_path: &Path) -> Option<PathBuf> {
    // autodoc sets the source to `module.py:docstring of name`.
    let docstring_file = source_name.split_once(":docstring of ").map(|(file_name, _)| file_name);
    let file_name = docstring_file.unwrap_or(source_name);
    // A summary table repeats the docstrings.
    if file_name.contains("<autosummary>") {
        return None;
    }
    let system: &dyn System = &OsSystem;
    if !system.is_file(Path::new(file_name)) {
        return Some(page_path.to_owned());
    }
    let path = system.canonicalize_path(Path::new(file_name)).ok()?;
    let is_notebook = path.extension().is_some_and(|extension| extension == "ipynb");
    (docstring_file.is_some() || is_notebook).then_some(path)
}

/// Appends `node` with only the markup that distinguishes prose from code and comments.
fn push_prose(node: Node<'_>, html: &mut String) {
    if node.kind() == NodeKind::Text {
        let text = node.collect_text().replace(BREATHE_DIRECTION_LABEL, "");
        html_escape::encode_text_to_string(text, html);
    } else if node.kind() == NodeKind::Comment {
        html.push_str(&format!("<!-- {} -->", html_escape::encode_text(node.raw_text())));
    } else if is_code(node) {
        html.push_str("<code>_</code>");
    } else {
        for child in node.iter_children() {
            // A nested block is collected separately.
            if child.node_type().is_inline {
                push_prose(child, html);
            } else {
                html.push_str("<br>");
            }
        }
    }
}

fn is_code(node: Node<'_>) -> bool {
    match node.kind() {
        NodeKind::Literal | NodeKind::Math | NodeKind::Raw | NodeKind::Problematic => true,
        NodeKind::PendingReference => !node.attributes().has_explicit_title,
        _ => node.node_type().is_verbatim,
    }
}

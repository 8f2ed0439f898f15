//! The content of a generated list of terms, for both mdBook and Sphinx.

use std::path::PathBuf;

use crate::glossary::{Glossary, MarkupNode, Tag, Term};
use crate::text::paths;

/// Returns the indices of the site's own terms, sorted by name without regard to case.
pub fn sort_term_indices(glossary: &Glossary) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..glossary.terms.len()).collect();
    indices.retain(|&index| !glossary.terms[index].is_shared);
    indices.sort_by_cached_key(|&index| glossary.terms[index].name().to_lowercase());
    indices
}

/// Returns the blocks of the whole definition of `term`, prefixed with its expansion unless that is
/// one of its names. The first block is always a paragraph.
pub fn build_description(term: &Term) -> Vec<MarkupNode> {
    let mut blocks = term.definition.0.clone();
    let is_name =
        |expansion: &&str| term.names.iter().any(|name| name.eq_ignore_ascii_case(expansion));
    let expansion = super::tooltip::find_expansion_prefix(term, &term.definition)
        .filter(|expansion| blocks.is_empty() || !is_name(expansion));
    let mut prefix = Vec::new();
    if let Some(expansion) = expansion {
        prefix
            .push(MarkupNode::Element(Tag::Emphasis, vec![MarkupNode::Text(expansion.to_owned())]));
        if !blocks.is_empty() {
            prefix.push(MarkupNode::Text(": ".into()));
        }
    }
    match blocks.first_mut() {
        Some(MarkupNode::Element(Tag::Paragraph, inline)) => _ = inline.splice(0..0, prefix),
        _ => blocks.insert(0, MarkupNode::Element(Tag::Paragraph, prefix)),
    }
    blocks
}

/// The resolved target of a link in a definition.
#[derive(Debug)]
pub enum DefinitionLinkTarget {
    /// An HTTP, HTTPS or `mailto:` URL.
    Url(String),
    /// The index of another term.
    Term(usize),
    /// A file path, and a fragment that is empty or starts with `#`.
    File(PathBuf, String),
}

impl DefinitionLinkTarget {
    /// Resolves `link` in the definition of `term`. Returns `None` for any other URL scheme, which
    /// could run code or be unresolvable from another page.
    pub fn from_link(glossary: &Glossary, term: &Term, link: &str) -> Option<Self> {
        if ["https://", "http://", "mailto:"].iter().any(|scheme| link.starts_with(scheme)) {
            return Some(Self::Url(link.to_owned()));
        }
        let (path, fragment) = link.split_at(link.find('#').unwrap_or(link.len()));
        let source_path = term.location().path();
        match path {
            _ if path.contains(':') => None,
            "" if let Some(term_index) =
                glossary.find_term_index(fragment.trim_start_matches('#')) =>
            {
                Some(Self::Term(term_index))
            }
            "" => Some(Self::File(source_path.to_owned(), fragment.to_owned())),
            _ => Some(Self::File(
                paths::join_path(paths::get_parent_directory(source_path), path),
                fragment.to_owned(),
            )),
        }
    }
}

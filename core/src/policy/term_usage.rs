//! Finds the terms that a page uses, for `terms audit` and for both builds.

use super::Policy;
use super::page_glossary::{normalize_label, resolve_entry_scope};
use crate::document::{Document, ExpandedText, IncludeTree};
use crate::glossary::{Glossary, GlossaryEntry, Term, parse_entries};
use crate::terms::annotation_limits::TermUsage;
use crate::terms::{Annotator, TermMatch};

/// Counts term usage. A use is a match outside the term's own entry, or a `:term:` reference.
pub struct TermUsageCounter<'a> {
    pub(crate) policy: &'a Policy,
    /// The glossary that `annotator` was created for.
    pub(crate) glossary: &'a Glossary,
    /// The annotator whose matches are counted.
    pub annotator: &'a Annotator,
}

impl TermUsageCounter<'_> {
    /// Returns the terms that the source files of a page use.
    pub fn count_sources(&self, tree: &IncludeTree) -> TermUsage {
        if tree.has_textual_includes()
            && let Ok(document) = ExpandedText::new(tree).parse_document(&self.policy.site.syntax)
        {
            return self.count_document(
                Some(tree),
                &document,
                &self.annotator.find_matches(&document.parsed),
            );
        }
        let mut usage = TermUsage::default();
        for document in tree.nodes.iter().map(|node| &*node.document) {
            self.add_document(
                &mut usage,
                Some(tree),
                document,
                &self.annotator.find_matches(&document.parsed),
            );
        }
        usage
    }

    /// Returns the terms that `document`, the entire text of a page, uses. `term_matches` are its
    /// matches, and `tree` is `None` if the page has no source file.
    pub fn count_document(
        &self,
        tree: Option<&IncludeTree>,
        document: &Document,
        term_matches: &[TermMatch],
    ) -> TermUsage {
        let mut usage = TermUsage::default();
        self.add_document(&mut usage, tree, document, term_matches);
        usage
    }

    fn add_document(
        &self,
        usage: &mut TermUsage,
        tree: Option<&IncludeTree>,
        document: &Document,
        term_matches: &[TermMatch],
    ) {
        let parsed = &document.parsed;
        let files = tree.map(|tree| self.policy.find_glossary_files(tree)).unwrap_or_default();
        let entries = if files.is_empty() {
            Vec::new()
        } else {
            parse_entries(parsed, resolve_entry_scope(&files, document.path())).entries
        };
        for term_match in term_matches {
            let term = &self.glossary.terms[term_match.term_index()];
            if !is_in_own_entry(term, &entries, term_match.text_range.start) {
                usage.add_match(parsed, term_match);
            }
        }
        usage.used_terms.extend(
            parsed.term_references.iter().filter_map(|name| self.glossary.find_term_index(name)),
        );
    }
}

/// Returns whether `text_offset` is inside one of `entries`, which are sorted, that defines `term`.
fn is_in_own_entry(term: &Term, entries: &[GlossaryEntry], text_offset: usize) -> bool {
    let preceding_entries =
        &entries[..entries.partition_point(|entry| entry.text_range.start <= text_offset)];
    let Some(entry) = preceding_entries.last() else { return false };
    if !entry.text_range.contains(&text_offset) {
        return false;
    }
    // In a Sphinx build, `term` has the rendered label and `entry` has the one in the source.
    let label = normalize_label(&entry.label);
    term.definition_sites
        .iter()
        .any(|definition_site| normalize_label(&definition_site.label) == label)
}

//! Applies the edits of diagnostics to the text of their files.

use std::sync::Arc;

use super::file_spans::FileSpanSet;
use crate::diagnostic::{Diagnostic, SkipReason};
use crate::policy::Policy;
use crate::system::FileRewrite;
use crate::text::{Edit, Location, apply_edits};

/// Rejects the replacements that would change one of `anchors`, which links or includes refer to.
pub(super) fn protect_anchors(diagnostics: &mut [Diagnostic], anchors: Vec<Location>) {
    let anchor_spans = FileSpanSet::new(anchors);
    for diagnostic in diagnostics {
        if anchor_spans.overlaps_span(diagnostic.location.path(), &diagnostic.location.span) {
            diagnostic.reject_replacements(SkipReason::Anchor);
        }
    }
}

/// Iterates over the names of the glossary entries of `policy`, from which anchors are derived.
pub(super) fn iter_entry_names(policy: &Policy) -> impl Iterator<Item = Location> {
    let terms = policy.loaded_glossary.files.iter().flat_map(|file| &file.terms);
    terms.flat_map(|term| &term.definition_sites).map(|site| site.location.clone())
}

/// Returns the new text of each file that has edits. `diagnostics` must be sorted by location.
pub fn apply_fixes(diagnostics: &[Diagnostic]) -> Vec<FileRewrite> {
    let mut rewrites = Vec::new();
    for file_diagnostics in
        diagnostics.chunk_by(|left, right| left.location.path() == right.location.path())
    {
        let original = &file_diagnostics[0].location.source;
        // If the file was saved between two reads, some edits refer to another version of its text.
        let edits: Vec<Edit> = file_diagnostics
            .iter()
            .filter(|diagnostic| {
                let source = &diagnostic.location.source;
                Arc::ptr_eq(source, original) || source.text() == original.text()
            })
            .flat_map(|diagnostic| diagnostic.edits.clone())
            .collect();
        if !edits.is_empty() {
            let new_text = apply_edits(original.text(), edits);
            rewrites.push(FileRewrite { original: original.clone(), new_text });
        }
    }
    rewrites
}

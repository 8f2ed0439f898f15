//! Replaces misspelled words, subject to the guards that every spelling fix passes.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::fix_structure::{SiteDocument, partition_edits};
use crate::diagnostic::{Applicability, Diagnostic, SkipReason};
use crate::document::{IncludeResolver, IncludeTree, visit_pages};
use crate::policy::{Policy, PolicyLoader};
use crate::spelling::find_skip_reason;
use crate::system::FileRewrite;
use crate::text::{Edit, Location, apply_edits};
use crate::workspace::{InputFile, Workspace};

/// The replacements that passed the guards, and those that did not. No file has been written.
#[derive(Debug, Default)]
pub struct ReplacementResult {
    /// The new text of each file that changes, sorted by path.
    pub rewrites: Vec<FileRewrite>,
    /// The number of replacements in `rewrites`.
    pub applied_count: usize,
    /// The replacements that a guard rejected, sorted by location.
    pub skipped: Vec<(Location, SkipReason)>,
}

type Replacement<'a> = (&'a Diagnostic, &'a str);

/// Applies the fixes of `diagnostics` that have at least `min_applicability`, in memory.
pub fn fix_words(
    workspace: &Workspace,
    diagnostics: &[Diagnostic],
    min_applicability: Applicability,
) -> ReplacementResult {
    let mut replacements = Vec::new();
    let mut skipped = Vec::new();
    for diagnostic in diagnostics {
        let Some(fix) = &diagnostic.fix else { continue };
        if let Some(reason) = fix.skip_reason {
            skipped.push((diagnostic.location.clone(), reason));
        } else if fix.applicability >= min_applicability {
            replacements.push((diagnostic, fix.replacement.as_str()));
        }
    }
    let mut result = replace_words(workspace, &replacements);
    result.skipped.append(&mut skipped);
    result.skipped.sort();
    result
}

/// Replaces the `occurrences` of a word that a person has reviewed at the first of them, in memory.
///
/// The review shows that the word is a mistake, so a capital letter no longer protects it as a name.
/// At the first occurrence, neither does a quotation or a label. All other guards apply.
pub fn replace_reviewed_word(
    workspace: &Workspace,
    occurrences: &[&Diagnostic],
    replacement: &str,
) -> ReplacementResult {
    let mut diagnostics: Vec<Diagnostic> = occurrences.iter().copied().cloned().collect();
    for (index, diagnostic) in diagnostics.iter_mut().enumerate() {
        let Some(context) = &mut diagnostic.word_context else { continue };
        context.is_capitalized = false;
        context.is_in_capitalized_phrase = false;
        context.skip_reason.take_if(|reason| {
            index == 0
                && matches!(reason, SkipReason::Name | SkipReason::Quotation | SkipReason::UiLabel)
        });
    }
    let replacements: Vec<_> =
        diagnostics.iter().map(|diagnostic| (diagnostic, replacement)).collect();
    replace_words(workspace, &replacements)
}

/// Replaces the text of each diagnostic with the string beside it, in memory, unless a guard
/// rejects that. The diagnostics must come from a check of `workspace`, and may be in any order.
pub(super) fn replace_words(
    workspace: &Workspace,
    replacements: &[(&Diagnostic, &str)],
) -> ReplacementResult {
    let mut result = ReplacementResult::default();
    let mut replacements_by_path = BTreeMap::<&Path, Vec<Replacement<'_>>>::new();
    for &(diagnostic, replacement) in replacements {
        let location = &diagnostic.location;
        match find_skip_reason(diagnostic, replacement) {
            Some(reason) => result.skipped.push((location.clone(), reason)),
            None => replacements_by_path
                .entry(location.path())
                .or_default()
                .push((diagnostic, replacement)),
        }
    }
    let documents_by_path = collect_documents(workspace, &replacements_by_path);
    let file_results: Vec<ReplacementResult> = replacements_by_path
        .into_par_iter()
        .map(|(path, replacements)| {
            replace_in_file(documents_by_path.get(path).map_or(&[], Vec::as_slice), replacements)
        })
        .collect();
    for mut file_result in file_results {
        result.rewrites.append(&mut file_result.rewrites);
        result.applied_count += file_result.applied_count;
        result.skipped.append(&mut file_result.skipped);
    }
    result.skipped.sort();
    result
}

/// Returns each distinct parse of the files that have replacements.
fn collect_documents<'a>(
    workspace: &Workspace,
    replacements_by_path: &BTreeMap<&'a Path, Vec<Replacement<'_>>>,
) -> FxHashMap<&'a Path, Vec<SiteDocument>> {
    let mut documents_by_path = FxHashMap::<&Path, Vec<SiteDocument>>::default();
    if replacements_by_path.is_empty() {
        return documents_by_path;
    }
    let select_documents = |policy: &Policy, tree: &IncludeTree| {
        let mut documents = Vec::new();
        for node in tree.nodes.iter().filter(|node| node.is_first_visit) {
            if let Some((path, _)) = replacements_by_path.get_key_value(node.document.path()) {
                let document = node.document.clone();
                documents.push((*path, SiteDocument { site: policy.site.clone(), document }));
            }
        }
        documents
    };
    let loader = PolicyLoader::new(workspace.system.clone());
    let visited = visit_pages(workspace, |site| loader.load_policy(site), select_documents);
    for site_results in visited.sites {
        let policy = &site_results.context;
        let mut page_results = site_results.page_results;
        let resolver = IncludeResolver::new(&*policy.system, &policy.site);
        for file in policy.loaded_glossary.files.iter().filter(|file| file.is_standalone) {
            let input =
                InputFile { path: file.path.clone(), format: file.format, is_published: false };
            page_results.push(select_documents(policy, &resolver.build_tree(&input)));
        }
        for (path, document) in page_results.into_iter().flatten() {
            documents_by_path.entry(path).or_default().push(document);
        }
    }
    documents_by_path
}

/// Applies the non-empty `replacements` of one file. `documents` are the parses of that file.
fn replace_in_file(
    documents: &[SiteDocument],
    mut replacements: Vec<Replacement<'_>>,
) -> ReplacementResult {
    let mut result = ReplacementResult::default();
    replacements.sort_by_key(|(diagnostic, _)| diagnostic.location.span.start);
    let source = &replacements[0].0.location.source;
    let is_current = !documents.is_empty()
        && documents.iter().all(|parse| parse.document.source.text() == source.text());
    let mut edits: Vec<Edit> = Vec::new();
    // Comparing texts once for each distinct source keeps the time linear.
    let mut is_same_text_by_source = FxHashMap::default();
    for (Diagnostic { location, .. }, replacement) in &replacements {
        let is_same_text = *is_same_text_by_source
            .entry(Arc::as_ptr(&location.source))
            .or_insert_with(|| location.source.text() == source.text());
        let overlaps = edits.last().is_some_and(|edit| location.span.start < edit.span.end);
        // An encoder writes a character that its encoding lacks as a numeric character reference.
        let is_encodable = replacement.is_ascii()
            || !source.encode_text(replacement).windows(2).any(|bytes| bytes == b"&#");
        if !is_current || !is_same_text || overlaps {
            result.skipped.push((location.clone(), SkipReason::Conflict));
        } else if is_encodable {
            edits.push(Edit::replace(location.span.clone(), *replacement));
        } else {
            result.skipped.push((location.clone(), SkipReason::Structure));
        }
    }
    if edits.is_empty() {
        return result;
    }
    let (accepted_edits, rejected_edits) = partition_edits(source.text(), documents, edits);
    for edit in rejected_edits {
        result.skipped.push((source.locate_span(edit.span), SkipReason::Structure));
    }
    result.applied_count = accepted_edits.len();
    let new_text = apply_edits(source.text(), accepted_edits);
    if new_text != source.text() {
        result.rewrites.push(FileRewrite { original: source.clone(), new_text });
    }
    result
}

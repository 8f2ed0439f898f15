//! Finds the misspellings and warnings of single files.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::baseline::BaselineMode;
use super::unchecked::UncheckedReason;
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::{Document, IncludeNode, IncludeResolver, IncludeTree, is_translation};
use crate::markup::pragma::{Features, PRAGMA_USAGE, Suppressions};
use crate::policy::Policy;
use crate::spelling::{ContextIndex, FixCandidate, Misspelling, SpellChecker};
use crate::text::{Location, paths};
use crate::workspace::InputFile;

/// The result of checking one document. A file that is included in several ways has several.
#[derive(Default)]
pub(super) struct FileCheckResult {
    pub path: PathBuf,
    pub is_spell_checked: bool,
    /// Why `is_spell_checked` is false. `None` for a result that only carries include warnings.
    pub unchecked_reason: Option<UncheckedReason>,
    /// Whether all text that could match a baseline entry for `path` was spell-checked.
    pub can_prune_baseline: bool,
    /// The baseline keys of the misspellings that the baseline suppresses.
    pub suppressed_words: BTreeSet<String>,
    pub misspellings: Vec<LocatedMisspelling>,
    pub warnings: Vec<Diagnostic>,
}

/// A misspelling that has not been classified as a typo or a term yet.
pub(super) struct LocatedMisspelling {
    pub location: Location,
    pub misspelling: Misspelling,
    pub fix_candidate: FixCandidate,
}

/// Checks each document of `tree` that no other page has already visited.
pub(super) fn check_page(
    policy: &Policy,
    tree: &IncludeTree,
    baseline_mode: BaselineMode,
) -> Vec<FileCheckResult> {
    let mut files = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate() {
        if node.is_first_visit && node.is_selected {
            files.extend(check_node(policy, node, index == 0, baseline_mode));
        }
    }
    if !tree.missing_includes.is_empty() {
        let warnings = tree.missing_includes.clone();
        files.push(FileCheckResult { warnings, ..FileCheckResult::default() });
    }
    files
}

/// Checks `node`, which is the root of its tree if `is_page`. Returns `None` if it is excluded.
fn check_node(
    policy: &Policy,
    node: &IncludeNode,
    is_page: bool,
    baseline_mode: BaselineMode,
) -> Option<FileCheckResult> {
    let document = &*node.document;
    let reason = if node.disabled_features.contains(Features::SPELLING) {
        match policy.site.get_disabled_features(document.path(), is_page) {
            features if features.is_all() => return None,
            features if features.contains(Features::SPELLING) => UncheckedReason::DisabledByConfig,
            _ => UncheckedReason::DisabledByIncluder,
        }
    } else if node.is_doxygen_output && policy.site.config().is_spelling_enabled() {
        UncheckedReason::DoxygenOutput
    } else {
        return Some(check_document(policy, document, baseline_mode));
    };
    let mut file = FileCheckResult { unchecked_reason: Some(reason), ..check_pragmas(document) };
    if node.disabled_features.is_all() {
        file.warnings.clear();
    }
    Some(file)
}

/// Checks the glossary files that are not pages, because tooltips publish their text.
pub(super) fn check_standalone_glossaries(
    policy: &Policy,
    should_check: &dyn Fn(&Path) -> bool,
    baseline_mode: BaselineMode,
) -> Vec<FileCheckResult> {
    let resolver = IncludeResolver::new(&*policy.system, &policy.site);
    let mut results = Vec::new();
    for file in &policy.loaded_glossary.files {
        if file.is_standalone
            && !file.terms.is_empty()
            && should_check(&file.path)
            && policy.site.is_in_scope(&file.path)
        {
            let input =
                InputFile { path: file.path.clone(), format: file.format, is_published: false };
            results.extend(check_page(policy, &resolver.build_tree(&input), baseline_mode));
        }
    }
    results
}

/// Checks the pragmas and the spelling of `document`.
pub(super) fn check_document(
    policy: &Policy,
    document: &Document,
    baseline_mode: BaselineMode,
) -> FileCheckResult {
    let Document { source, parsed, .. } = document;
    let mut file = check_pragmas(document);
    let spell_checker = match select_spell_checker(policy, document) {
        Ok(spell_checker) => spell_checker,
        Err(reason) => return FileCheckResult { unchecked_reason: Some(reason), ..file },
    };
    file.is_spell_checked = true;
    file.can_prune_baseline = document.is_entire_file();

    let mut misspellings = spell_checker.find_file_misspellings(source, parsed);
    if !parsed.program_ranges.is_empty() && !misspellings.is_empty() {
        let identifiers = parsed.collect_identifiers(source.text());
        misspellings.retain(|misspelling| !misspelling.matches_identifier(&identifiers));
    }
    let mut baseline_words = FxHashSet::default();
    if !misspellings.is_empty() {
        let relative_path = paths::format_relative_path(document.path(), &policy.site.root);
        baseline_words.extend(policy.baseline.iter_words(&relative_path));
    }
    let context_index = LazyCell::new(|| ContextIndex::new(source, parsed));
    for (index, misspelling) in misspellings.iter().enumerate() {
        let baseline_key = misspelling.to_baseline_key();
        let is_enabled = policy.site.config().is_rule_enabled(misspelling.kind.rule());
        // The baseline keeps its entries for a rule that is off, and gains none.
        if (baseline_mode == BaselineMode::Apply || !is_enabled)
            && baseline_words.contains(baseline_key.as_str())
        {
            file.suppressed_words.insert(baseline_key);
            continue;
        }
        if !is_enabled {
            continue;
        }
        let fix_candidate = spell_checker.find_fix_candidate(&context_index, &misspellings, index);
        file.misspellings.push(LocatedMisspelling {
            location: source.locate_span(misspelling.source_range.clone()),
            misspelling: misspelling.clone(),
            fix_candidate,
        });
    }
    file
}

/// Returns the spell checker for `document`, or the reason why none applies.
fn select_spell_checker<'a>(
    policy: &'a Policy,
    document: &Document,
) -> Result<&'a SpellChecker, UncheckedReason> {
    if !policy.site.config().is_spelling_enabled() {
        return Err(UncheckedReason::DisabledByConfig);
    }
    let spell_checker = policy.spell_checker.as_deref().ok_or(UncheckedReason::NoDictionary)?;
    if spell_checker.is_english() && is_translation(&*policy.system, document) {
        return Err(UncheckedReason::Translation);
    }
    Ok(spell_checker)
}

/// Reports the unknown pragmas of `document`. Pragmas also control terms and pinning, so this
/// applies even if the document is not spell-checked.
fn check_pragmas(document: &Document) -> FileCheckResult {
    let mut warnings = Vec::new();
    for (span, text) in Suppressions::new(&document.parsed).unknown_pragmas {
        let location = document.source.locate_span(span);
        let message = format!("\"{text}\" is not an instruction; {PRAGMA_USAGE}");
        warnings.push(Diagnostic::warning(Rule::UnknownInstruction, location, text, message));
    }
    FileCheckResult { path: document.path().to_owned(), warnings, ..FileCheckResult::default() }
}

//! Exports the features of the typo classifier, from which its weights are fitted.

use std::collections::BTreeSet;

use super::baseline::BaselineMode;
use super::check_file::check_page;
use crate::diagnostic::Result;
use crate::document::{SiteResults, visit_pages};
use crate::policy::PolicyLoader;
use crate::spelling::MisspellingKind;
use crate::workspace::Workspace;

/// Returns the features of each distinct unknown word of each site, as one JSON object.
pub fn dump_word_features(workspace: &Workspace) -> Result<Vec<serde_json::Value>> {
    let loader = PolicyLoader::new(workspace.system.clone());
    let visited = visit_pages(
        workspace,
        |site| loader.load_policy(site),
        |policy, tree| check_page(policy, tree, BaselineMode::Apply),
    );
    let mut records = Vec::new();
    for SiteResults { context: policy, page_results, .. } in visited.sites {
        let Some(spell_checker) = &policy.spell_checker else { continue };
        let misspellings = page_results.into_iter().flatten().flat_map(|file| file.misspellings);
        let words: BTreeSet<String> = misspellings
            .filter(|located| located.misspelling.kind == MisspellingKind::Unknown)
            .map(|located| located.misspelling.word)
            .collect();
        let classifier = policy.get_typo_classifier();
        records.extend(words.iter().map(|word| classifier.dump_features(spell_checker, word)));
    }
    match visited.errors.into_iter().next() {
        Some(error) if records.is_empty() => Err(error),
        _ => Ok(records),
    }
}

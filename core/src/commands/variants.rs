//! Classifies a word consistently with its other spellings in the site.

use super::check_file::FileCheckResult;
use crate::config::FailOn;
use crate::policy::Policy;
use crate::spelling::spelling_counts::SpellingCounts;
use crate::spelling::variants::{ReconciledClassification, VariantReconciler};
use crate::spelling::{Classification, MisspellingKind, SpellChecker};

/// The exact spellings of a site, and of its checked files that are outside its corpus.
pub(super) struct VariantContext<'a> {
    policy: &'a Policy,
    /// `None` if no misspelling depends on the counts.
    site_counts: Option<&'a SpellingCounts>,
    /// The counts of each checked file. They are empty for a file in the corpus.
    file_counts: Vec<SpellingCounts>,
}

impl<'a> VariantContext<'a> {
    pub(super) fn new(policy: &'a Policy, files: &[FileCheckResult]) -> Self {
        let mut misspellings = files.iter().flat_map(|file| &file.misspellings);
        if !misspellings.any(|located| has_variants(policy, &located.misspelling.kind)) {
            return Self { policy, site_counts: None, file_counts: Vec::new() };
        }
        let file_counts = files.iter().map(|file| match file.misspellings.first() {
            Some(first) if !policy.is_in_corpus(first.location.path()) => {
                SpellingCounts::from_text(first.location.source.text())
            }
            _ => SpellingCounts::default(),
        });
        let site_counts = Some(policy.get_spelling_counts());
        Self { policy, site_counts, file_counts: file_counts.collect() }
    }

    /// Classifies `word` and its variants with `classify_word`, and reconciles the results.
    /// `file_index` is set if the word's file is outside the corpus.
    pub(super) fn classify_with_variants(
        &self,
        spell_checker: &SpellChecker,
        word: &str,
        kind: &MisspellingKind,
        file_index: Option<usize>,
        classify_word: &dyn Fn(&str, &MisspellingKind) -> Classification,
    ) -> ReconciledClassification {
        let Some(site_counts) = self.site_counts.filter(|_| has_variants(self.policy, kind)) else {
            let classification = classify_word(word, kind);
            return ReconciledClassification { classification, is_rare_spelling: false };
        };
        let mut spelling_counts = vec![site_counts];
        spelling_counts.extend(file_index.map(|index| &self.file_counts[index]));
        let reconciler = VariantReconciler {
            spell_checker,
            spelling_counts: &spelling_counts,
            classify_word,
            is_case_stated: &|kind| self.policy.find_case_statement(kind).is_some(),
            // A project that keeps no word list has no way to state the usual spelling.
            reports_rare_spellings: self.policy.site.config().spelling.fail_on == FailOn::Unknown,
        };
        reconciler.classify_with_variants(word, kind)
    }
}

/// Returns whether a misspelling of `kind` can be a likely term.
fn has_variants(policy: &Policy, kind: &MisspellingKind) -> bool {
    match kind {
        MisspellingKind::Unknown => true,
        MisspellingKind::CaseMismatch(_) => policy.find_case_statement(kind).is_some(),
        _ => false,
    }
}

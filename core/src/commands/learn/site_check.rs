//! Checks the parsed pages of one site repeatedly, each time with other word lists.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::commands::baseline::BaselineMode;
use crate::commands::check_file::{FileCheckResult, check_page, check_standalone_glossaries};
use crate::commands::classify::{ClassifiedMisspelling, classify_misspellings};
use crate::config::WORDLIST_FILE_NAME;
use crate::diagnostic::{Result, WordClass};
use crate::document::IncludeTree;
use crate::policy::{Policy, PolicyLoader, find_writable_wordlist, resolve_wordlist_paths};
use crate::spelling::{SpellChecker, strip_possessive};
use crate::text::{Location, paths};
use crate::workspace::has_markup_extension;

/// In this mode the existing baseline is not applied. Nothing here writes a new one.
pub(super) const BASELINE_MODE: BaselineMode = BaselineMode::Write;

/// An occurrence of a word that fails the check, and that a word list entry can affect.
#[derive(Clone)]
pub(super) struct FailingWord {
    /// The word without its possessive suffix.
    pub spelling: String,
    pub baseline_key: String,
    pub location: Location,
    pub word_class: WordClass,
    pub is_uncertain: bool,
    pub correction: Option<String>,
}

/// The results of one site with the word lists on disk, and with the pending entries.
pub(super) struct SiteCheck {
    pub policy: Policy,
    trees: Vec<IncludeTree>,
    /// The list that the site's new words are added to.
    pub writable_wordlist: PathBuf,
    /// The lists that the site reads, including those that do not exist yet.
    pub wordlist_paths: BTreeSet<PathBuf>,
    pub initial_spell_checker: Arc<SpellChecker>,
    pub initial_failures: Vec<FailingWord>,
    /// The class of each of `initial_failures`, by path and offset.
    initial_classes: FxHashMap<(PathBuf, usize), WordClass>,
    pub failures: Vec<FailingWord>,
}

impl SiteCheck {
    /// Takes each page's tree and its results with `policy`. Returns `None` if the site's language
    /// has no dictionary.
    pub(super) fn new(
        policy: Policy,
        pages: Vec<(IncludeTree, Vec<FileCheckResult>)>,
    ) -> Option<Self> {
        let initial_spell_checker = policy.spell_checker.clone()?;
        let (trees, files): (Vec<_>, Vec<_>) = pages.into_iter().unzip();
        let failures = collect_failures(&policy, files.into_iter().flatten().collect());
        let writable_wordlist = find_writable_wordlist(&*policy.system, &policy.site);
        // Loading `policy` has already resolved these paths without an error.
        let existing_paths = resolve_wordlist_paths(&*policy.system, &policy.site);
        let mut wordlist_paths = BTreeSet::from_iter(existing_paths.unwrap_or_default());
        wordlist_paths.insert(policy.site.root.join(WORDLIST_FILE_NAME));
        let initial_classes =
            failures.iter().map(|failure| (failure.to_key(), failure.word_class)).collect();
        Some(Self {
            policy,
            trees,
            writable_wordlist,
            wordlist_paths,
            initial_spell_checker,
            initial_failures: failures.clone(),
            initial_classes,
            failures,
        })
    }

    /// Checks the pages again, without parsing them, with the word lists that `loader` reads.
    pub(super) fn recheck_pages(self, loader: &PolicyLoader) -> Result<Self> {
        let policy = loader.reload_word_lists(self.policy)?;
        let files =
            self.trees.par_iter().flat_map_iter(|tree| check_page(&policy, tree, BASELINE_MODE));
        let failures = collect_failures(&policy, files.collect());
        Ok(Self { policy, failures, ..self })
    }

    /// Returns whether `failure` passed the check with the word lists on disk.
    pub(super) fn is_regression(&self, failure: &FailingWord) -> bool {
        !self.initial_classes.contains_key(&failure.to_key())
    }

    /// Returns the failures that the word lists must accept: all but those that are likely typos
    /// both with and without the pending entries.
    pub(super) fn iter_required_failures(&self) -> impl Iterator<Item = &FailingWord> {
        self.failures.iter().filter(|failure| {
            failure.word_class == WordClass::Term
                || self.initial_classes.get(&failure.to_key()) != Some(&WordClass::Typo)
        })
    }

    /// Returns the path and word by which the baseline would suppress each of `failures`.
    pub(super) fn collect_baseline_entries(
        &self,
        failures: &[FailingWord],
    ) -> BTreeSet<(String, String)> {
        let entries = failures.iter().map(|failure| {
            let path = paths::format_relative_path(failure.location.path(), &self.policy.site.root);
            (path, failure.baseline_key.clone())
        });
        entries.collect()
    }
}

impl FailingWord {
    fn to_key(&self) -> (PathBuf, usize) {
        (self.location.path().to_owned(), self.location.span.start)
    }
}

/// Classifies the misspellings of `files` and of the site's glossary files. Advice on letter case
/// does not fail the check, and is omitted.
fn collect_failures(policy: &Policy, mut files: Vec<FileCheckResult>) -> Vec<FailingWord> {
    files.extend(check_standalone_glossaries(
        policy,
        &|path| !has_markup_extension(path),
        BASELINE_MODE,
    ));
    let mut failures = Vec::new();
    for classified in classify_misspellings(policy, &mut files) {
        let ClassifiedMisspelling { located, classification, .. } = classified;
        let kind = &located.misspelling.kind;
        let is_advice = kind.is_case_mismatch() && policy.find_case_statement(kind).is_none();
        if kind.depends_on_word_lists() && !is_advice {
            failures.push(FailingWord {
                spelling: strip_possessive(&located.misspelling.word),
                baseline_key: located.misspelling.to_baseline_key(),
                location: located.location,
                word_class: classification.word_class,
                is_uncertain: classification.is_uncertain,
                correction: classification.suggestions.first().cloned(),
            });
        }
    }
    failures
}

//! Plans what `termpin words learn` adds to the word lists, and verifies it before anything is written.

mod learner;
mod site_check;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use learner::Learner;
use site_check::{BASELINE_MODE, SiteCheck};

use super::check_file::check_page;
use super::words::insert_words;
use crate::diagnostic::{Error, Result};
use crate::document::visit_pages;
use crate::policy::PolicyLoader;
use crate::spelling::LearnedWord;
use crate::spelling::baseline::Baseline;
use crate::system::System;
use crate::text::{Edit, Location, apply_edits};
use crate::workspace::Workspace;

/// The verified changes of one run of `termpin words learn`.
#[derive(Debug, Default)]
pub struct LearnPlan {
    /// The words to add to each word list, which may not exist yet. They are sorted by category,
    /// and no list of them is empty.
    pub new_words: BTreeMap<PathBuf, Vec<LearnedWord>>,
    /// The likely terms that no entry can accept without changing the result for another word.
    pub skipped_words: Vec<SkippedWord>,
    /// For each baseline file, the path and word of each entry that the new words make unused.
    pub unused_baseline_entries: BTreeMap<PathBuf, BTreeSet<(String, String)>>,
    /// The errors of the files and sites that could not be read.
    pub errors: Vec<Error>,
}

/// A likely term that is not added.
#[derive(Debug)]
pub struct SkippedWord {
    /// The term.
    pub word: String,
    /// An occurrence of the term.
    pub location: Location,
    /// The likely typo that its entry would accept, or the word that its entry would reject.
    pub conflicting_word: Option<String>,
}

/// Plans the entries that accept the likely terms of `workspace`, including those that the baseline
/// suppresses. With them, each word that passed still passes, and each likely typo still fails.
pub fn build_learn_plan(workspace: &Workspace) -> Result<LearnPlan> {
    let loader = PolicyLoader::new(workspace.system.clone());
    let visited = visit_pages(
        workspace,
        |site| loader.load_policy(site),
        |policy, tree| (tree.clone(), check_page(policy, tree, BASELINE_MODE)),
    );
    let sites = visited
        .sites
        .into_iter()
        .filter_map(|site| SiteCheck::new(site.context, site.page_results));
    let mut learner = Learner::new(sites.collect());
    learner.learn_words(&workspace.system)?;

    let mut new_words = BTreeMap::new();
    for (path, entries) in &learner.pending_entries {
        let mut words: Vec<LearnedWord> = entries.iter_words().cloned().collect();
        words.sort_by_cached_key(|word| {
            (word.category, word.entry.to_lowercase(), word.entry.clone())
        });
        if !words.is_empty() {
            new_words.insert(path.clone(), words);
        }
    }
    Ok(LearnPlan {
        new_words,
        skipped_words: collect_skipped_words(&learner),
        unused_baseline_entries: find_unused_baseline_entries(&learner.sites),
        errors: visited.errors,
    })
}

impl LearnPlan {
    /// Adds the new words to their lists, and removes the unused entries from the baselines.
    pub fn write_files(&self, system: &dyn System) -> Result<()> {
        for (wordlist_path, words) in &self.new_words {
            let entries: Vec<String> = words.iter().map(|word| word.entry.clone()).collect();
            insert_words(system, wordlist_path, &entries, &|_| false)?;
        }
        for (baseline_path, unused_entries) in &self.unused_baseline_entries {
            system.update_file(baseline_path, |original| {
                let text = original.text();
                let baseline = Baseline::parse(original.clone())?;
                let mut edits = Vec::new();
                for entry in baseline.iter_paths().flat_map(|path| baseline.iter_entries(path)) {
                    if unused_entries.contains(&(entry.path.to_owned(), entry.word.to_owned())) {
                        let start = entry.line_range.start;
                        let line = text[start..].split_inclusive('\n').next().unwrap_or_default();
                        edits.push(Edit::replace(start..start + line.len(), ""));
                    }
                }
                Ok(apply_edits(text, edits))
            })?;
        }
        Ok(())
    }
}

fn collect_skipped_words(learner: &Learner) -> Vec<SkippedWord> {
    let mut skipped_words = BTreeMap::new();
    for site in &learner.sites {
        let entries = learner.pending_entries.get(&site.writable_wordlist);
        for failure in site.iter_required_failures() {
            let word = &failure.spelling;
            let conflicting_word = entries.and_then(|entries| entries.find_conflicting_word(word));
            skipped_words.entry(word).or_insert_with(|| SkippedWord {
                word: word.clone(),
                location: failure.location.clone(),
                conflicting_word: conflicting_word.map(str::to_owned),
            });
        }
    }
    skipped_words.into_values().collect()
}

/// Returns the baseline entries that suppress a word only with the word lists on disk.
fn find_unused_baseline_entries(
    sites: &[SiteCheck],
) -> BTreeMap<PathBuf, BTreeSet<(String, String)>> {
    let mut unused_entries = BTreeMap::<PathBuf, BTreeSet<_>>::new();
    for site in sites {
        let baseline = &site.policy.baseline;
        if baseline.iter_paths().next().is_none() {
            continue;
        }
        let used_entries = site.collect_baseline_entries(&site.initial_failures);
        let entries = baseline.iter_paths().flat_map(|path| baseline.iter_entries(path));
        let entries = entries.map(|entry| (entry.path.to_owned(), entry.word.to_owned()));
        let unused = unused_entries.entry(baseline.source.path().to_owned()).or_default();
        unused.extend(entries.filter(|entry| used_entries.contains(entry)));
    }
    // Several sites can include one file, and the entry stays if any of them needs it.
    for site in sites {
        if let Some(unused) = unused_entries.get_mut(site.policy.baseline.source.path()) {
            for entry in site.collect_baseline_entries(&site.failures) {
                unused.remove(&entry);
            }
        }
    }
    unused_entries.retain(|_, entries| !entries.is_empty());
    unused_entries
}

//! Adds entries to in-memory word lists and checks the project with them, until nothing changes.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::site_check::SiteCheck;
use crate::config::WORDLIST_FILE_NAME;
use crate::diagnostic::{Result, WordClass};
use crate::policy::PolicyLoader;
use crate::spelling::audit::find_listed_typo_correction;
use crate::spelling::learn::{PendingEntries, RequiredWord};
use crate::spelling::wordlist::build_insertion_edits;
use crate::system::{OverlaySystem, System};
use crate::text::apply_edits;

pub(super) struct Learner {
    pub sites: Vec<SiteCheck>,
    /// Keyed by the path of the word list.
    pub pending_entries: BTreeMap<PathBuf, PendingEntries>,
    /// For each word list, the exact spellings that some file needs it to accept.
    required_spellings: FxHashMap<PathBuf, FxHashSet<String>>,
}

impl Learner {
    pub(super) fn new(sites: Vec<SiteCheck>) -> Self {
        Self { sites, pending_entries: BTreeMap::new(), required_spellings: FxHashMap::default() }
    }

    /// Returns once a check with the pending entries gives no reason to add or reject one. That
    /// always happens, since an entry that was rejected is never added again.
    pub(super) fn learn_words(&mut self, system: &Arc<dyn System>) -> Result<()> {
        while self.reject_typo_entries() || self.add_entries() || self.reject_regressing_entries() {
            self.recheck_sites(system)?;
        }
        Ok(())
    }

    /// Adds entries for the words that must pass and still fail. Returns whether anything changed.
    fn add_entries(&mut self) -> bool {
        let mut words_by_list: Vec<_> = self.collect_required_words().into_iter().collect();
        // A project's root list comes first, since its other lists need not repeat its entries.
        words_by_list.sort_by_key(|(path, _)| path.components().count());
        let mut has_changed = false;
        for (path, required_words) in words_by_list {
            let mut entries = self.pending_entries.remove(&path).unwrap_or_default();
            let root_words =
                self.find_root_entries(&path).into_iter().flat_map(PendingEntries::iter_words);
            let inherited_entries: Vec<&str> = root_words.map(|word| &*word.entry).collect();
            has_changed |= entries.add_entries(&required_words, &inherited_entries);
            self.pending_entries.insert(path.clone(), entries);
            self.required_spellings.entry(path).or_default().extend(required_words.into_keys());
        }
        has_changed
    }

    /// Returns the pending entries of the root list of the project that has `wordlist_path`.
    fn find_root_entries(&self, wordlist_path: &Path) -> Option<&PendingEntries> {
        let site = self.sites.iter().find(|site| site.writable_wordlist == wordlist_path)?;
        self.pending_entries.get(&site.policy.site.root.join(WORDLIST_FILE_NAME))
    }

    fn collect_required_words(&self) -> BTreeMap<PathBuf, BTreeMap<String, RequiredWord>> {
        let mut words_by_list = BTreeMap::<PathBuf, BTreeMap<String, RequiredWord>>::new();
        for site in &self.sites {
            let Some(spell_checker) = &site.policy.spell_checker else { continue };
            let words = words_by_list.entry(site.writable_wordlist.clone()).or_default();
            for failure in site.iter_required_failures() {
                let is_regression = site.is_regression(failure);
                if is_regression && find_listed_typo_correction(&failure.spelling).is_some() {
                    continue;
                }
                let word = words.entry(failure.spelling.clone()).or_insert_with(|| RequiredWord {
                    spell_checker: spell_checker.clone(),
                    count: 0,
                    usage: site.policy.get_typo_classifier().get_word_usage(&failure.spelling),
                    is_uncertain: false,
                    location: failure.location.clone(),
                    correction: None,
                });
                word.count += 1;
                if failure.is_uncertain && !is_regression && !word.is_uncertain {
                    word.is_uncertain = true;
                    word.location = failure.location.clone();
                    word.correction = failure.correction.clone();
                }
            }
        }
        // A word that is a likely typo in another file or letter case needs a review.
        let mut typos = FxHashMap::default();
        for failure in self.sites.iter().flat_map(|site| &site.initial_failures) {
            if failure.word_class == WordClass::Typo && failure.is_uncertain {
                let correction = failure.correction.as_ref();
                let lowercase = failure.spelling.to_lowercase();
                if correction.is_some_and(|correction| correction.to_lowercase() != lowercase) {
                    typos.entry(lowercase).or_insert(correction);
                }
            }
        }
        for (spelling, word) in words_by_list.values_mut().flatten() {
            if !word.is_uncertain
                && let Some(correction) = typos.get(&spelling.to_lowercase())
            {
                word.is_uncertain = true;
                word.correction = correction.cloned();
            }
        }
        words_by_list
    }

    /// Rejects the entries that accept a likely typo as a case variant or a plural. Returns whether
    /// there were any.
    fn reject_typo_entries(&mut self) -> bool {
        let mut has_changed = false;
        for site in &self.sites {
            let Some(spell_checker) = &site.policy.spell_checker else { continue };
            let typos = site
                .initial_failures
                .iter()
                .filter(|failure| failure.word_class == WordClass::Typo);
            for typo in typos.map(|failure| &failure.spelling).collect::<BTreeSet<_>>() {
                let is_required = site.wordlist_paths.iter().any(|path| {
                    self.required_spellings.get(path).is_some_and(|words| words.contains(typo))
                });
                let initial_checker = &site.initial_spell_checker;
                // The stem of an invalid possessive is accepted without any new entry.
                if is_required
                    || !spell_checker.accepts_text(typo)
                    || initial_checker.accepts_text(typo)
                {
                    continue;
                }
                for path in &site.wordlist_paths {
                    let Some(entries) = self.pending_entries.get_mut(path) else { continue };
                    has_changed |= entries.reject_entries(typo, |entry| {
                        initial_checker.accepts_with_entry(entry, typo)
                    });
                }
            }
        }
        has_changed
    }

    /// Rejects the entries that make a word fail, where no other entry can accept that word again.
    /// Returns whether there were any.
    fn reject_regressing_entries(&mut self) -> bool {
        let mut has_changed = false;
        for site in &self.sites {
            for failure in site.failures.iter().filter(|failure| site.is_regression(failure)) {
                for path in &site.wordlist_paths {
                    let Some(entries) = self.pending_entries.get_mut(path) else { continue };
                    has_changed |= entries.reject_entries(&failure.spelling, |_| true);
                }
            }
        }
        has_changed
    }

    fn recheck_sites(&mut self, system: &Arc<dyn System>) -> Result<()> {
        let overlay = OverlaySystem::with_base(system.clone());
        for (path, entries) in &self.pending_entries {
            let words: Vec<&str> = entries.iter_words().map(|word| &*word.entry).collect();
            if words.is_empty() {
                continue;
            }
            let original = system.read_source_or_empty(path)?;
            let text = apply_edits(original.text(), build_insertion_edits(original.text(), &words));
            overlay.set_text(path, &text);
            // Another site may name the target of a symlink.
            if let Ok(target_path) = system.canonicalize_path(path) {
                overlay.set_text(target_path, &text);
            }
        }
        let loader = PolicyLoader::new(Arc::new(overlay));
        let sites = mem::take(&mut self.sites).into_par_iter();
        self.sites = sites.map(|site| site.recheck_pages(&loader)).collect::<Result<_>>()?;
        Ok(())
    }
}

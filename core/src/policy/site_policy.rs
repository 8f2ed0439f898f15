//! The immutable inputs that the pages of a site are checked against.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::corpus::{SiteCorpus, count_spellings};
use super::glossary_loader::LoadedGlossary;
use super::shared_glossary::SharedGlossary;
use super::stated_case::StatedSpellings;
use super::wordlists::{list_local_wordlists, resolve_wordlist_paths};
use crate::config::{BASELINE_FILE_NAME, CONFIG_FILE_NAME};
use crate::diagnostic::Result;
use crate::glossary::{Glossary, Term};
use crate::spelling::baseline::Baseline;
use crate::spelling::spelling_counts::SpellingCounts;
use crate::spelling::{SpellChecker, TypoClassifier};
use crate::system::System;
use crate::workspace::{GeneratorConfig, Site};

/// A site's config, glossary, spell checker and baseline.
///
/// A policy is immutable: load a new one when a file in [`Self::list_dependency_paths`] changes.
pub struct Policy {
    /// The system that the site was read from.
    pub system: Arc<dyn System>,
    /// The site, with its config and pages.
    pub site: Arc<Site>,
    pub(crate) loaded_glossary: Arc<LoadedGlossary>,
    /// `None` if there is no dictionary for the site's language.
    pub(crate) spell_checker: Option<Arc<SpellChecker>>,
    pub(crate) baseline: Arc<Baseline>,
    pub(super) shared_glossaries: Vec<SharedGlossary>,
    /// Loaded on first use, because only an unknown word needs it.
    pub(super) corpus: OnceLock<SiteCorpus>,
    /// Loaded on first use, because only a word that may be a term needs it.
    pub(super) spelling_counts: OnceLock<SpellingCounts>,
    /// Loaded on first use, because only a case mismatch needs it.
    pub(super) stated_spellings: OnceLock<StatedSpellings>,
}

impl Policy {
    /// Returns the terms that the site's own sources define.
    pub fn glossary(&self) -> &Glossary {
        &self.loaded_glossary.merged
    }

    /// Returns the site's own terms, followed by the shared terms that they do not override.
    pub fn build_combined_glossary(&self) -> Result<Glossary> {
        Ok(self.glossary().clone().with_shared_terms(self.load_shared_terms()?))
    }

    /// Parses the terms of the shared glossaries. Loading a policy parses only their names, which
    /// is all that a spell check needs.
    pub(crate) fn load_shared_terms(&self) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        for shared_glossary in &self.shared_glossaries {
            terms.extend(shared_glossary.parse_terms()?);
        }
        Ok(Glossary::new(terms, &self.site.config().terms.aliases).terms)
    }

    /// Returns the sorted paths of the files that the policy depends on, including optional files
    /// that do not exist.
    pub fn list_dependency_paths(&self) -> Vec<PathBuf> {
        let site = &self.site;
        let mut paths = vec![site.root.join(CONFIG_FILE_NAME), site.root.join(BASELINE_FILE_NAME)];
        paths.extend(site.generator.as_ref().map(GeneratorConfig::config_path));
        paths.extend(list_local_wordlists(site));
        paths.extend(resolve_wordlist_paths(&*self.system, site).unwrap_or_default());
        paths.extend(self.loaded_glossary.files.iter().map(|file| file.path.clone()));
        paths.extend(self.shared_glossaries.iter().map(|glossary| glossary.path().to_owned()));
        paths.sort();
        paths.dedup();
        paths
    }

    /// Returns the typo classifier. The first call reads every page of the site.
    pub(crate) fn get_typo_classifier(&self) -> &TypoClassifier {
        &self.get_corpus().classifier
    }

    /// Returns whether the word frequencies of the typo classifier include the file at `path`.
    pub(crate) fn is_in_corpus(&self, path: &Path) -> bool {
        self.get_corpus().paths.contains(path)
    }

    /// Returns the exact spellings in the files that the typo classifier counts.
    pub(crate) fn get_spelling_counts(&self) -> &SpellingCounts {
        if let Some(counts) = self.spelling_counts.get() {
            return counts;
        }
        // Counting uses the thread pool, so it could deadlock inside `get_or_init`.
        let counts = count_spellings(&*self.system, &self.site, self.get_corpus());
        self.spelling_counts.get_or_init(|| counts)
    }

    fn get_corpus(&self) -> &SiteCorpus {
        if let Some(corpus) = self.corpus.get() {
            return corpus;
        }
        // Loading uses the thread pool, so it could deadlock inside `get_or_init`.
        let corpus = SiteCorpus::load(&*self.system, &self.site);
        self.corpus.get_or_init(|| corpus)
    }
}

//! Loads policies, and caches the inputs that several sites share.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::glossary_loader::{GlossaryCache, LoadedGlossary};
use super::glossary_search::{RootGlossaryCache, find_glossary_candidates};
use super::pin_rules::RocmProjectsCache;
use super::pin_settings::{PinOptions, PinSettings, validate_pin_config};
use super::shared_glossary::{SharedGlossary, load_shared_glossaries};
use super::site_policy::Policy;
use super::spell_checker::SpellCheckerCache;
use crate::cache::Cache;
use crate::config::BASELINE_FILE_NAME;
use crate::diagnostic::Result;
use crate::glossary::Glossary;
use crate::spelling::SpellChecker;
use crate::spelling::baseline::Baseline;
use crate::system::System;
use crate::workspace::Site;

/// Loads the policies of one run. Sites with the same inputs share a glossary and a spell checker.
pub struct PolicyLoader {
    system: Arc<dyn System>,
    /// Keyed by project root.
    baselines: Cache<PathBuf, Result<Arc<Baseline>>>,
    glossaries: GlossaryCache,
    root_glossaries: RootGlossaryCache,
    rocm_projects: RocmProjectsCache,
    spell_checkers: SpellCheckerCache,
}

/// The local and shared glossaries of one site.
struct SiteGlossaries {
    local: Arc<LoadedGlossary>,
    shared: Vec<SharedGlossary>,
    shared_names: Vec<String>,
}

impl PolicyLoader {
    /// Creates a loader with empty caches.
    pub fn new(system: Arc<dyn System>) -> Self {
        Self {
            system,
            baselines: Cache::default(),
            glossaries: GlossaryCache::default(),
            root_glossaries: RootGlossaryCache::default(),
            rocm_projects: RocmProjectsCache::default(),
            spell_checkers: SpellCheckerCache::default(),
        }
    }

    /// Returns the system that the loader reads from.
    pub fn system(&self) -> &dyn System {
        &*self.system
    }

    /// Loads the glossaries, word lists and baseline of `site`, and validates its `[pin]` table.
    pub fn load_policy(&self, site: &Arc<Site>) -> Result<Policy> {
        let (glossaries, baseline) = rayon::join(
            || self.load_glossaries(site),
            || {
                // Fills the cache while the other thread parses the glossaries.
                self.spell_checkers.load_lexicon(self.system(), site)?;
                // A pin rule that would fail the build must fail `termpin check` too.
                validate_pin_config(self.system(), site, &self.rocm_projects)?;
                self.load_baseline(site)
            },
        );
        let baseline = baseline?;
        let SiteGlossaries { local, shared, shared_names } = glossaries?;
        Ok(Policy {
            system: self.system.clone(),
            site: site.clone(),
            spell_checker: self.build_spell_checker(site, &local.merged, &shared_names)?,
            loaded_glossary: local,
            baseline,
            shared_glossaries: shared,
            corpus: OnceLock::new(),
            spelling_counts: OnceLock::new(),
            stated_spellings: OnceLock::new(),
        })
    }

    /// Returns `policy` with the word lists that this loader reads. Its glossaries and word
    /// frequencies are kept.
    pub(crate) fn reload_word_lists(&self, policy: Policy) -> Result<Policy> {
        let mut shared_names = Vec::new();
        for glossary in &policy.shared_glossaries {
            shared_names.extend(glossary.parse_term_names()?);
        }
        Ok(Policy {
            system: self.system.clone(),
            spell_checker: self.build_spell_checker(
                &policy.site,
                policy.glossary(),
                &shared_names,
            )?,
            stated_spellings: OnceLock::new(),
            ..policy
        })
    }

    /// Resolves the pin rules of `site` for the release that `options`, the environment, the config
    /// or the current ref names.
    pub fn resolve_pin_settings(&self, site: &Site, options: &PinOptions) -> Result<PinSettings> {
        PinSettings::resolve(self.system(), site, options, &self.rocm_projects)
    }

    /// Builds a spell checker that accepts the word lists of `site`, the names in `glossary` and
    /// `shared_names`. Returns `None` if there is no dictionary for the site's language.
    pub(crate) fn build_spell_checker(
        &self,
        site: &Site,
        glossary: &Glossary,
        shared_names: &[String],
    ) -> Result<Option<Arc<SpellChecker>>> {
        let local_names = glossary.terms.iter().flat_map(|term| &term.names);
        let names: Vec<&str> = local_names.chain(shared_names).map(String::as_str).collect();
        self.spell_checkers.load_spell_checker(self.system(), site, &names)
    }

    /// Builds a spell checker without word lists or terms. Returns `None` if there is no dictionary
    /// for the site's language.
    pub(crate) fn build_dictionary_only_checker(
        &self,
        site: &Site,
    ) -> Result<Option<SpellChecker>> {
        self.spell_checkers.build_dictionary_only_checker(self.system(), site)
    }

    fn load_glossaries(&self, site: &Site) -> Result<SiteGlossaries> {
        let system = self.system();
        let shared = load_shared_glossaries(system, site)?;
        let mut shared_names = Vec::new();
        for glossary in &shared {
            shared_names.extend(glossary.parse_term_names()?);
        }
        let candidates = find_glossary_candidates(system, site, &self.root_glossaries)?;
        let local = self.glossaries.load_glossary(system, site, &candidates)?;
        Ok(SiteGlossaries { local, shared, shared_names })
    }

    fn load_baseline(&self, site: &Site) -> Result<Arc<Baseline>> {
        self.baselines.get_or_load(site.root.clone(), || {
            let source = self.system.read_source_or_empty(&site.root.join(BASELINE_FILE_NAME))?;
            Baseline::parse(source).map(Arc::new)
        })
    }
}

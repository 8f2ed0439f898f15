//! Answers queries about one open file: its diagnostics, its terms and its links.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use termpin_core::cache::Cache;
use termpin_core::commands::{self, BaselineMode, CheckResult, PageLinks, PinPlan};
use termpin_core::diagnostic::Result;
use termpin_core::document::{Document, IncludeResolver, IncludeTree, record_includers};
use termpin_core::glossary::{Glossary, Term};
use termpin_core::pin::PinAction;
use termpin_core::policy::{PinOptions, Policy, PolicyLoader};
use termpin_core::system::System;
use termpin_core::terms::Annotator;
use termpin_core::text::{Edit, Location, Span};
use termpin_core::workspace::{Site, Workspace};

/// The release that a link's hover assumes if none is configured or detected.
const EXAMPLE_RELEASE: &str = "1.2.3";

/// The workspace and policy of one file. Each query reads the current text of the file.
pub(crate) struct OpenFile {
    path: PathBuf,
    workspace: Workspace,
    loader: PolicyLoader,
    /// Keyed by the address of the `Site`.
    policies: Cache<usize, Result<Arc<Policy>>>,
    /// The dependencies of the policy, with their content when it was loaded (`None` if unreadable).
    dependencies: Vec<(PathBuf, Option<Vec<u8>>)>,
    /// Holds `None` if the glossary failed to load.
    terms: OnceLock<Option<SiteTerms>>,
}

/// A site's local and shared terms, and the annotator that matches them.
struct SiteTerms {
    glossary: Glossary,
    annotator: Annotator,
}

/// One occurrence of a term in a file.
struct TermOccurrence {
    term_index: usize,
    source_range: Span,
}

impl OpenFile {
    /// Loads the site and policy of the file at `path`, which need not be a page.
    pub(crate) fn new(system: Arc<dyn System>, path: &Path) -> Result<Self> {
        let mut workspace = Workspace::open_for_editor(system.clone(), path)?;
        record_includers(&mut workspace);
        let mut file = Self {
            path: path.to_owned(),
            workspace,
            loader: PolicyLoader::new(system),
            policies: Cache::default(),
            dependencies: Vec::new(),
            terms: OnceLock::new(),
        };
        for dependency_path in file.load_policy(file.site())?.list_dependency_paths() {
            let content = file.workspace.system.read_bytes(&dependency_path).ok();
            file.dependencies.push((dependency_path, content));
        }
        Ok(file)
    }

    /// Returns whether a config, word list, baseline or glossary has changed since [`Self::new`].
    pub(crate) fn is_stale(&self) -> bool {
        self.dependencies
            .iter()
            .any(|(path, content)| self.workspace.system.read_bytes(path).ok() != *content)
    }

    pub(crate) fn site(&self) -> &Arc<Site> {
        self.workspace.find_site_of_file(&self.path)
    }

    /// Returns the diagnostics in this file, and the errors that prevented a complete check.
    pub(crate) fn run_check(&self) -> CheckResult {
        let mut result =
            commands::check_workspace_with_loader(&self.workspace, BaselineMode::Apply, |site| {
                self.load_policy(site)
            });
        result.diagnostics.retain(|diagnostic| diagnostic.location.path() == self.path);
        result
    }

    pub(crate) fn find_term_at(&self, offset: usize) -> Option<&Term> {
        self.get_terms()?.glossary.terms.get(self.find_term_index_at(offset)?)
    }

    /// Returns the sorted locations in the site's pages of the term at `offset`.
    pub(crate) fn find_term_references(&self, offset: usize) -> Vec<Location> {
        let Some(term_index) = self.find_term_index_at(offset) else { return Vec::new() };
        let site = self.site();
        let resolver = IncludeResolver::new(self.loader.system(), site);
        let mut locations: Vec<Location> = site
            .input_files
            .par_iter()
            .flat_map_iter(|page| resolver.build_tree(page).nodes)
            .flat_map_iter(|node| {
                self.find_term_occurrences(&node.document)
                    .into_iter()
                    .filter(move |occurrence| occurrence.term_index == term_index)
                    .map(move |occurrence| {
                        node.document.source.locate_span(occurrence.source_range)
                    })
            })
            .collect();
        locations.sort();
        locations.dedup();
        locations
    }

    /// Returns a sentence that says how a release would pin the link at `offset`.
    pub(crate) fn describe_link_at(&self, offset: usize) -> Option<String> {
        let site = self.site();
        let mut settings = self.loader.resolve_pin_settings(site, &PinOptions::default()).ok()?;
        let subject = if let Some(release) = settings.release() {
            format!("The release {release}")
        } else {
            let release = Some((EXAMPLE_RELEASE.to_owned(), "an example"));
            let options = PinOptions { release, ..PinOptions::default() };
            settings = self.loader.resolve_pin_settings(site, &options).ok()?;
            format!("A release such as {EXAMPLE_RELEASE}")
        };
        let page_links = PageLinks::new(site, &settings.pinner, &self.build_include_tree()?);
        let link = PinPlan::new(vec![page_links])
            .links
            .into_iter()
            .find(|planned| {
                planned.location.path() == self.path && planned.location.span.contains(&offset)
            })?
            .link;
        Some(match &link.action {
            PinAction::Pin(change) => {
                format!("{subject} pins this link to {}", change.rewrite_url(&link.url))
            }
            PinAction::Skip(reason) => {
                format!("{subject} leaves this link unchanged: {}.", reason.to_message())
            }
            PinAction::UnmatchedMutableRef => "This is a moving link, and no rule pins it.".into(),
            PinAction::Preview => "This link points to a temporary preview.".into(),
            PinAction::UnmatchedImmutableRef => return None,
        })
    }

    /// Builds the edit that accepts `word` in this file, if a pragma can do that.
    pub(crate) fn build_accept_edit(&self, word: &str) -> Option<Edit> {
        let source = self.workspace.system.read_source(&self.path).ok()?;
        commands::build_accept_edit(&self.workspace, &source, word)
    }

    fn load_policy(&self, site: &Arc<Site>) -> Result<Arc<Policy>> {
        self.policies
            .get_or_load(Arc::as_ptr(site).addr(), || self.loader.load_policy(site).map(Arc::new))
    }

    /// Parses the file and its includes. Returns `None` if its format is unknown.
    fn build_include_tree(&self) -> Option<IncludeTree> {
        let site = self.site();
        let page = site.classify_explicit_file(&self.path)?;
        Some(IncludeResolver::new(self.loader.system(), site).build_tree(&page))
    }

    fn get_terms(&self) -> Option<&SiteTerms> {
        self.terms.get_or_init(|| self.load_terms().ok()).as_ref()
    }

    fn load_terms(&self) -> Result<SiteTerms> {
        let site = self.site();
        let glossary = self.load_policy(site)?.build_combined_glossary()?;
        let annotator = Annotator::new(&glossary, &site.config().terms);
        Ok(SiteTerms { glossary, annotator })
    }

    fn find_term_occurrences(&self, document: &Document) -> Vec<TermOccurrence> {
        let Some(terms) = self.get_terms() else { return Vec::new() };
        let term_matches = terms.annotator.find_matches(&document.parsed).into_iter();
        term_matches
            .map(|term_match| TermOccurrence {
                term_index: term_match.term_index(),
                source_range: document.parsed.to_source_range(&term_match.text_range),
            })
            .collect()
    }

    /// Returns the index of the term that contains or ends at `offset`.
    fn find_term_index_at(&self, offset: usize) -> Option<usize> {
        let tree = self.build_include_tree()?;
        self.find_term_occurrences(&tree.nodes.first()?.document)
            .into_iter()
            .find(|TermOccurrence { source_range, .. }| {
                (source_range.start..=source_range.end).contains(&offset)
            })
            .map(|occurrence| occurrence.term_index)
    }
}

//! Resolves the terms that a build publishes, and the location of each term's entry.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rendered_entries::{RenderedEntry, RenderedPage, collect_published_terms};
use crate::document::IncludeTree;
use crate::glossary;
use crate::glossary::{Glossary, GlossaryEntry, Term};
use crate::markup::ParsedText;
use crate::policy::{Policy, TermUsageCounter};
use crate::terms::annotation_limits::{AnnotationLimit, TermUsage};
use crate::terms::tooltip::Tooltip;
use crate::terms::{Annotator, annotation_limits};

/// The target of a link to a term.
#[derive(Clone, Debug, Hash)]
pub struct EntryLocation {
    /// The generator's name for the page. Empty for a shared term.
    pub page: String,
    /// The id of the entry on `page`. Empty for a shared term.
    pub anchor: String,
    /// The absolute URL of a shared term's entry, which is on another site.
    pub url: Option<String>,
}

/// The terms that a build publishes. Each `term_index` is an index into `glossary.terms`.
pub struct SiteTerms {
    /// The site's own terms, followed by the shared terms.
    pub glossary: Glossary,
    /// The annotator for `glossary`.
    pub annotator: Annotator,
    /// For each term, the id that its entry is given if it has none.
    pub anchors: Vec<String>,
    entry_locations: Vec<Option<EntryLocation>>,
    /// Term indices by `(page, label)`.
    term_by_entry: FxHashMap<(String, String), usize>,
    /// Term indices by `(page, fragment)`, or by `("", versionless_url)` for a shared term.
    term_by_link_target: FxHashMap<(String, String), usize>,
    annotation_limits: FxHashMap<usize, AnnotationLimit>,
    /// The page names that the page indices in `annotation_limits` refer to.
    reading_order: Vec<String>,
    tooltips: Vec<OnceLock<Tooltip>>,
}

impl SiteTerms {
    /// Collects the terms of `pages`. `trees` must hold all of the site's pages. `list_page` is the
    /// first page with a list of all terms. `is_single_page` is set for output that concatenates the
    /// pages, where section ids may not be unique.
    pub fn new(
        policy: &Policy,
        trees: &[IncludeTree],
        pages: &[RenderedPage<'_>],
        shared_terms: Vec<Term>,
        list_page: Option<&str>,
        is_single_page: bool,
    ) -> Self {
        let config = &policy.site.config().terms;
        let glossary =
            Glossary::new(collect_published_terms(policy, trees, pages), &config.aliases)
                .with_shared_terms(shared_terms);
        let anchors = build_unique_anchors(&glossary);
        let mut entry_locations = Vec::new();
        let mut term_by_entry = FxHashMap::default();
        let mut term_by_link_target = FxHashMap::default();
        for (term_index, (term, anchor)) in glossary.terms.iter().zip(&anchors).enumerate() {
            for definition_site in &term.definition_sites {
                let Some(page) = &definition_site.page else { continue };
                term_by_entry
                    .entry((page.clone(), definition_site.label.clone()))
                    .or_insert(term_index);
                term_by_link_target.entry((page.clone(), anchor.clone())).or_insert(term_index);
            }
            let location = resolve_entry_location(term, anchor, list_page, is_single_page);
            if let Some(EntryLocation { page, anchor, url }) = &location {
                let target = url.as_deref().map_or_else(|| anchor.clone(), strip_url_directories);
                term_by_link_target.insert((page.clone(), target), term_index);
            }
            entry_locations.push(location);
        }
        let mut terms = Self {
            annotator: Annotator::new(&glossary, config),
            tooltips: glossary.terms.iter().map(|_| OnceLock::new()).collect(),
            glossary,
            anchors,
            entry_locations,
            term_by_entry,
            term_by_link_target,
            annotation_limits: FxHashMap::default(),
            reading_order: Vec::new(),
        };
        for page in pages {
            for RenderedEntry { entry, .. } in page.entries {
                for id in entry.find_ids(page.parsed) {
                    terms.add_link_target(page.name, id.to_owned(), entry);
                }
            }
        }
        terms
    }

    /// Registers `fragment` as an additional id by which an author can link to `entry` on `page`.
    pub fn add_link_target(&mut self, page: &str, fragment: String, entry: &GlossaryEntry) {
        if let Some(term_index) = self.find_term_by_entry(page, entry) {
            self.term_by_link_target.entry((page.to_owned(), fragment)).or_insert(term_index);
        }
    }

    /// Limits the annotations of the terms that most pages use. `pages` holds, in reading order,
    /// each page's name and the value that is passed to `count_usage`.
    pub fn limit_frequent_terms<Page: Sync>(
        &mut self,
        policy: &Policy,
        pages: Vec<(String, Page)>,
        count_usage: impl Fn(&TermUsageCounter<'_>, &Page) -> TermUsage + Sync,
    ) {
        let config = &policy.site.config().terms;
        if self.glossary.terms.is_empty()
            || !annotation_limits::should_limit_terms(config, pages.len())
        {
            return;
        }
        let counter =
            TermUsageCounter { policy, glossary: &self.glossary, annotator: &self.annotator };
        let usages: Vec<TermUsage> = pages
            .par_iter()
            .map(|(name, page)| {
                let mut usage = count_usage(&counter, page);
                usage.annotatable_terms.retain(|&term_index| {
                    self.find_entry_location(term_index)
                        .is_none_or(|location| location.page != *name)
                });
                usage
            })
            .collect();
        self.annotation_limits =
            annotation_limits::compute_annotation_limits(&self.glossary, config, &usages);
        self.reading_order = pages.into_iter().map(|(name, _)| name).collect();
    }

    /// Returns the number of annotations that each limited term may have on `page`, by term index.
    pub fn compute_annotation_quotas(&self, page: &str) -> FxHashMap<usize, usize> {
        let mut quotas = FxHashMap::default();
        for (&term_index, limit) in &self.annotation_limits {
            let is_annotated = limit
                .annotated_pages
                .iter()
                .any(|&page_index| self.reading_order[page_index] == page);
            quotas.insert(term_index, usize::from(is_annotated));
        }
        quotas
    }

    /// Returns the target of links to a term, or `None` if it has no linkable entry.
    pub fn find_entry_location(&self, term_index: usize) -> Option<&EntryLocation> {
        self.entry_locations.get(term_index)?.as_ref()
    }

    /// Returns the index of the term that `entry` on `page` defines.
    pub fn find_term_by_entry(&self, page: &str, entry: &GlossaryEntry) -> Option<usize> {
        self.term_by_entry.get(&(page.to_owned(), entry.label.clone())).copied()
    }

    /// Returns the index of the term whose entry has the id `fragment` on `page`.
    pub fn find_term_by_fragment(&self, page: &str, fragment: &str) -> Option<usize> {
        self.term_by_link_target.get(&(page.to_owned(), fragment.to_owned())).copied()
    }

    /// Returns the index of the shared term whose entry is at `url`, in any version of its site.
    pub fn find_term_by_url(&self, url: &str) -> Option<usize> {
        self.find_term_by_fragment("", &strip_url_directories(url))
    }

    /// Returns the contents of `termpin.json`, which omits the shared terms.
    pub fn export_json(&self, build_url: impl Fn(&EntryLocation) -> Option<String>) -> String {
        let own_terms = self
            .glossary
            .terms
            .iter()
            .zip(&self.entry_locations)
            .filter(|(term, _)| !term.is_shared);
        glossary::exchange::serialize_terms(
            own_terms.map(|(term, location)| (term, location.as_ref().and_then(&build_url))),
        )
    }

    /// Returns, for each of the `entries` on `page`, the id to insert, or `None` if it needs none.
    pub fn find_missing_anchors(
        &self,
        page: &str,
        parsed: &ParsedText,
        entries: &[RenderedEntry],
    ) -> Vec<Option<&str>> {
        let mut seen_terms = FxHashSet::default();
        let mut anchors = vec![None; entries.len()];
        for (entry_index, RenderedEntry { entry, is_linkable, .. }) in entries.iter().enumerate() {
            let Some(term_index) = self.find_term_by_entry(page, entry) else { continue };
            if !is_linkable || !seen_terms.insert(term_index) {
                continue;
            }
            let anchor = self.anchors[term_index].as_str();
            let is_link_target = self
                .find_entry_location(term_index)
                .is_some_and(|location| location.page == page && location.anchor == anchor);
            let mut ids = entry.find_ids(parsed);
            let is_missing =
                if is_link_target { ids.all(|id| id != anchor) } else { ids.next().is_none() };
            if is_missing {
                anchors[entry_index] = Some(anchor);
            }
        }
        anchors
    }

    /// Returns whether a term's only entry is in the list of all terms on `page`.
    pub fn is_listed_on(&self, page: &str, term_index: usize) -> bool {
        let definition_sites = &self.glossary.terms[term_index].definition_sites;
        definition_sites.iter().all(|definition_site| definition_site.page.is_none())
            && self.find_entry_location(term_index).is_some_and(|location| location.page == page)
    }

    /// Returns a term's tooltip, which is rendered on first use.
    pub fn get_or_build_tooltip(&self, term_index: usize) -> &Tooltip {
        self.tooltips[term_index].get_or_init(|| {
            let has_linkable_entry = self.find_entry_location(term_index).is_some();
            Tooltip::new(term_index, &self.glossary.terms[term_index], has_linkable_entry)
        })
    }
}

/// Hashes all of the site-wide state that a page's annotations depend on.
impl Hash for SiteTerms {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for (term_index, term) in self.glossary.terms.iter().enumerate() {
            term.names.hash(hasher);
            term.expansion.hash(hasher);
            term.definition.hash(hasher);
            self.entry_locations[term_index].hash(hasher);
            let annotated_pages: Option<Vec<&String>> =
                self.annotation_limits.get(&term_index).map(|limit| {
                    limit
                        .annotated_pages
                        .iter()
                        .map(|&page_index| &self.reading_order[page_index])
                        .collect()
                });
            annotated_pages.hash(hasher);
        }
    }
}

/// Returns the location of the first linkable entry of `term`, or else of its item on `list_page`.
fn resolve_entry_location(
    term: &Term,
    default_anchor: &str,
    list_page: Option<&str>,
    is_single_page: bool,
) -> Option<EntryLocation> {
    if term.is_shared {
        return Some(EntryLocation {
            page: String::new(),
            anchor: String::new(),
            url: Some(term.url.clone()?),
        });
    }
    for definition_site in &term.definition_sites {
        let Some(page) = &definition_site.page else { continue };
        let anchor = match &definition_site.id {
            Some(id) if !is_single_page || id.starts_with("term-") => id,
            _ => default_anchor,
        };
        return Some(EntryLocation { page: page.clone(), anchor: anchor.to_owned(), url: None });
    }
    Some(EntryLocation {
        page: list_page?.to_owned(),
        anchor: default_anchor.to_owned(),
        url: None,
    })
}

/// Reduces `url` to `host/file#fragment`. The directories are dropped because they hold the version.
fn strip_url_directories(url: &str) -> String {
    let (base_url, fragment) = url.split_once('#').unwrap_or((url, ""));
    let mut segments = base_url.split('/').filter(|segment| !segment.is_empty()).skip(1);
    let host = segments.next().unwrap_or_default();
    format!("{host}/{}#{fragment}", segments.last().unwrap_or_default())
}

/// Returns an id for each term that is unique in `glossary` and stable across builds.
fn build_unique_anchors(glossary: &Glossary) -> Vec<String> {
    let mut id_counts = FxHashMap::<String, usize>::default();
    let mut anchors = Vec::new();
    for term in &glossary.terms {
        let id = term.build_anchor_id();
        let count = id_counts.entry(id.clone()).or_default();
        *count += 1;
        anchors.push(if *count == 1 { id } else { format!("{id}_{count}") });
    }
    anchors
}

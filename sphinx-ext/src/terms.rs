//! The terms of a build, collected from the resolved doctrees of the pages that show them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use termpin_core::build::{EntryLocation, RenderedPage, SiteBuild, SiteTerms};
use termpin_core::terms::{list, tooltip};

use crate::annotations::{self, AnnotationEdits, AnnotationOptions};
use crate::entries::{self, EntryEdits};
use crate::entry_parser::EntryPage;
use crate::fingerprint::compute_fingerprint;
use crate::page::Page;
use crate::term_list::TermListItem;

/// How the builder arranges the pages.
#[derive(FromPyObject)]
pub(crate) struct OutputLayout {
    /// The docname and source path of each page.
    reading_order: Vec<(String, PathBuf)>,
    /// The docname of the first page that has a list of all terms.
    list_page: Option<String>,
    is_single_page: bool,
    /// Whether the format has no tooltips, so that acronyms are expanded in the text.
    is_print: bool,
}

/// The target of a link to a term: `url` for a shared term, otherwise `anchor` on `docname`.
#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub(crate) struct LinkTarget {
    docname: String,
    anchor: String,
    url: Option<String>,
}

/// The terms that a build publishes, each identified by its index.
#[pyclass(frozen)]
pub(crate) struct Terms {
    pub site_build: Arc<SiteBuild>,
    pub site_terms: SiteTerms,
    pub is_print: bool,
}

impl Terms {
    pub(crate) fn new(
        site_build: Arc<SiteBuild>,
        entry_pages: &[EntryPage<'_>],
        layout: OutputLayout,
    ) -> Self {
        let parsed_pages: Vec<_> = entry_pages
            .iter()
            .filter(|entry_page| !site_build.site().is_excluded(&entry_page.page.path))
            .map(|entry_page| (&entry_page.page.docname, entry_page.parse_entries(&site_build)))
            .collect();
        let rendered_pages: Vec<_> = parsed_pages
            .iter()
            .map(|(docname, parsed_page)| RenderedPage {
                name: docname,
                source: &parsed_page.source,
                parsed: &parsed_page.nodes.parsed,
                entries: &parsed_page.entries,
            })
            .collect();
        let mut site_terms = SiteTerms::new(
            &site_build.policy,
            site_build.pages(),
            &rendered_pages,
            site_build.shared_terms.clone(),
            layout.list_page.as_deref(),
            layout.is_single_page,
        );
        limit_frequent_terms(&site_build, &mut site_terms, layout.reading_order);
        if layout.is_print {
            site_terms.annotator = site_terms.annotator.with_print_mode();
        }
        Self { site_build, site_terms, is_print: layout.is_print }
    }
}

#[pymethods]
impl Terms {
    fn is_empty(&self) -> bool {
        self.site_terms.glossary.terms.is_empty()
    }

    /// Returns a hash that changes when an unchanged page would be annotated differently.
    fn compute_fingerprint(&self) -> u64 {
        let options = format!("{:?}", self.site_build.site().config().terms);
        compute_fingerprint(&self.site_build, &(&self.site_terms, options))
    }

    fn find_term_index(&self, name: &str) -> Option<usize> {
        self.site_terms.glossary.find_term_index(name)
    }

    /// Returns `None` if no page shows the term's entry.
    pub(crate) fn find_link_target(&self, term_index: usize) -> Option<LinkTarget> {
        let EntryLocation { page, anchor, url } =
            self.site_terms.find_entry_location(term_index)?.clone();
        Some(LinkTarget { docname: page, anchor, url })
    }

    /// Returns the content of `termpin.json`, or `None` unless `terms.publish` is set. `page_urls`
    /// maps each docname to its URL relative to the site's root.
    fn export_json(&self, page_urls: HashMap<String, String>) -> Option<String> {
        if !self.site_build.site().config().terms.publish {
            return None;
        }
        Some(self.site_terms.export_json(|location| {
            Some(format!("{}#{}", page_urls.get(&location.page)?, location.anchor))
        }))
    }

    fn plan_entry_edits(&self, entry_page: EntryPage<'_>) -> EntryEdits {
        entries::plan_entry_edits(self, &entry_page)
    }

    fn plan_annotation_edits(&self, page: Page<'_>, options: AnnotationOptions) -> AnnotationEdits {
        annotations::plan_annotation_edits(self, &page, &options)
    }

    /// Returns the CSS class by which the script finds an element's tooltip.
    fn get_tooltip_class(&self, term_index: usize) -> &str {
        &self.site_terms.get_or_build_tooltip(term_index).css_class
    }

    /// Returns the tooltip as plain text.
    fn get_tooltip_title(&self, term_index: usize) -> &str {
        &self.site_terms.get_or_build_tooltip(term_index).title
    }

    /// Returns the JSON of the tooltips in `entry_urls`, which maps a term's index to its URL.
    fn serialize_tooltips(&self, entry_urls: BTreeMap<usize, Option<String>>) -> String {
        tooltip::serialize_tooltips(
            entry_urls
                .into_iter()
                .map(|(term_index, url)| (self.site_terms.get_or_build_tooltip(term_index), url)),
        )
    }

    /// Returns the index of every term, in alphabetical order.
    fn sort_term_indices(&self) -> Vec<usize> {
        list::sort_term_indices(&self.site_terms.glossary)
    }

    /// Returns the item for a term in a list on the page `docname`.
    fn build_list_item(&self, term_index: usize, docname: &str) -> TermListItem {
        TermListItem::new(self, term_index, docname)
    }
}

/// Caps the annotations of the terms that most pages' sources use.
fn limit_frequent_terms(
    site_build: &SiteBuild,
    site_terms: &mut SiteTerms,
    reading_order: Vec<(String, PathBuf)>,
) {
    let mut pages = Vec::new();
    for (docname, path) in reading_order {
        if site_build.site().is_in_scope(&path) {
            pages.push((docname, site_build.find_page(&path)));
        }
    }
    site_terms.limit_frequent_terms(&site_build.policy, pages, |counter, tree| {
        tree.map(|tree| counter.count_sources(tree)).unwrap_or_default()
    });
}

//! The state of one Sphinx build, and the operations that its event handlers call.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use termpin_core::build::SiteBuild;
use termpin_core::commands::GeneratedText;
use termpin_core::pin::PinStats;

use crate::entry_parser::EntryPage;
use crate::fingerprint::compute_fingerprint;
use crate::page::Page;
use crate::pin_edits::PinEdits;
use crate::pins::{self, PinPhase};
use crate::report::{self, Report};
use crate::settings::{self, Settings, SourcePage};
use crate::source_links::SourceLinks;
use crate::terms::{OutputLayout, Terms};

/// One build of a site.
#[pyclass(frozen)]
pub(crate) struct Build {
    site_build: Arc<SiteBuild>,
    source_links: SourceLinks,
}

#[pymethods]
impl Build {
    #[new]
    fn new(settings: Settings, pages: Vec<SourcePage>) -> PyResult<Self> {
        let site_build = settings::load_site_build(settings, pages)
            .map_err(|error| crate::Error::new_err(error.to_string()))?;
        Ok(Self { source_links: SourceLinks::new(&site_build), site_build: Arc::new(site_build) })
    }

    /// Checks the site. Each of `generated_texts` is the path of a file and the prose from it.
    /// `is_suppressed` takes the name of a rule. If it raises an exception, the rule is reported.
    fn check_site(
        &self,
        included_paths: Vec<PathBuf>,
        generated_texts: Vec<(PathBuf, String)>,
        is_suppressed: &Bound<'_, PyAny>,
    ) -> Report {
        let generated_texts: Vec<_> =
            generated_texts.into_iter().map(|(path, html)| GeneratedText { path, html }).collect();
        report::check_site(&self.site_build, included_paths, &generated_texts, &|rule| {
            is_suppressed
                .call1((rule.as_str(),))
                .and_then(|result| result.is_truthy())
                .unwrap_or(false)
        })
    }

    /// Returns whether the `include` and `exclude` options select `page_path`.
    fn is_in_scope(&self, page_path: PathBuf) -> bool {
        self.site_build.site().is_in_scope(&page_path)
    }

    /// Returns whether this build pins links to a release.
    fn is_pinning(&self) -> bool {
        self.site_build.pin_settings.get_active_pinner().is_some()
    }

    /// Returns a hash that changes when an unchanged page would be pinned differently.
    fn compute_pin_fingerprint(&self) -> u64 {
        let Some(pinner) = self.site_build.pin_settings.get_active_pinner() else { return 0 };
        let inputs = (format!("{pinner:?}"), self.source_links.list_exempt_links());
        compute_fingerprint(&self.site_build, &inputs)
    }

    /// Returns the log line that reports the pinned links, or `None` if there is nothing to report.
    fn format_pin_summary(&self, pinned_count: usize, unmatched_count: usize) -> Option<String> {
        self.site_build.pin_settings.format_summary(PinStats { pinned_count, unmatched_count })
    }

    fn plan_pin_edits(&self, page: Page<'_>, phase: PinPhase) -> PinEdits {
        pins::plan_pin_edits(&self.site_build, &self.source_links, &page, phase)
    }

    /// Returns the paths of the pages that are, or include, a glossary file.
    fn find_glossary_pages(&self) -> Vec<PathBuf> {
        let policy = &self.site_build.policy;
        let trees = self.site_build.pages().iter();
        trees
            .filter(|tree| policy.has_glossary_file(tree))
            .map(|tree| tree.page_path.clone())
            .collect()
    }

    /// Collects the site's terms from `entry_pages` and from the glossaries that no page shows.
    fn resolve_terms(&self, entry_pages: Vec<EntryPage<'_>>, layout: OutputLayout) -> Terms {
        Terms::new(self.site_build.clone(), &entry_pages, layout)
    }
}

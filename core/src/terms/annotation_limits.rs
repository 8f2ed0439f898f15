//! Limits the annotations of a site's most frequent terms, which its readers already know.

use rustc_hash::{FxHashMap, FxHashSet};

use super::TermMatch;
use super::inline_definition::is_defined_inline;
use crate::config;
use crate::config::Frequency;
use crate::glossary::Glossary;
use crate::markup::{ParsedText, Style};

/// Minimum number of pages for which terms are limited.
const MIN_PAGE_COUNT: usize = 20;

/// Maximum number of annotations of a limited term on the whole site.
pub(crate) const MAX_FREQUENT_TERM_ANNOTATIONS: usize = 5;

/// The terms that one page uses.
#[derive(Default)]
pub struct TermUsage {
    /// The indices of the terms that the page uses outside their own entries.
    pub(crate) used_terms: FxHashSet<usize>,
    /// The subset of `used_terms` with a match that can be annotated.
    pub(crate) annotatable_terms: FxHashSet<usize>,
}

impl TermUsage {
    /// Records `term_match`, a match in `parsed`, as a use of its term.
    pub(crate) fn add_match(&mut self, parsed: &ParsedText, term_match: &TermMatch) {
        self.used_terms.insert(term_match.term_index());
        if !self.annotatable_terms.contains(&term_match.term_index())
            && !parsed.collect_styles(&term_match.text_range).contains(Style::NO_ANNOTATION)
            && !is_defined_inline(&parsed.prose, &term_match.text_range, None)
        {
            self.annotatable_terms.insert(term_match.term_index());
        }
    }
}

/// The limit on a term that more than half of the pages use.
#[derive(Debug, Hash)]
pub(crate) struct AnnotationLimit {
    pub page_count: usize,
    /// The indices of the pages on which the term still gets one annotation.
    pub annotated_pages: Vec<usize>,
}

/// Returns whether limits apply to a site with `page_count` pages. If not, usage need not be
/// counted.
pub(crate) fn should_limit_terms(config: &config::TermsConfig, page_count: usize) -> bool {
    page_count >= MIN_PAGE_COUNT
        && ![config.links, config.tooltips].contains(&Some(Frequency::Always))
}

/// Returns the limit of each frequent term, by term index. `pages` must be in reading order.
pub(crate) fn compute_annotation_limits(
    glossary: &Glossary,
    config: &config::TermsConfig,
    pages: &[TermUsage],
) -> FxHashMap<usize, AnnotationLimit> {
    let mut limits = FxHashMap::default();
    if !should_limit_terms(config, pages.len()) {
        return limits;
    }
    let mut page_counts = FxHashMap::<usize, usize>::default();
    for term_index in pages.iter().flat_map(|page| &page.used_terms) {
        *page_counts.entry(*term_index).or_default() += 1;
    }
    for term_index in config.unlimited.iter().filter_map(|name| glossary.find_term_index(name)) {
        page_counts.remove(&term_index);
    }
    for (term_index, page_count) in
        page_counts.into_iter().filter(|(_, count)| count * 2 > pages.len())
    {
        let annotatable_pages =
            (0..pages.len()).filter(|&page| pages[page].annotatable_terms.contains(&term_index));
        limits.insert(
            term_index,
            AnnotationLimit {
                page_count,
                annotated_pages: annotatable_pages.take(MAX_FREQUENT_TERM_ANNOTATIONS).collect(),
            },
        );
    }
    limits
}

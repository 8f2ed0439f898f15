//! Selects the term matches that are annotated.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::context_keywords::ContextKeywords;
use super::disambiguation::Disambiguator;
use super::inline_definition::is_defined_inline;
use super::matcher::{TermMatch, TermMatcher};
use crate::config;
use crate::config::Frequency;
use crate::glossary::Glossary;
use crate::glossary::acronym::is_acronym;
use crate::markup::pragma::Suppressions;
use crate::markup::{BlockKind, ParsedText, Style};
use crate::text::{Span, contains_offset};

/// A term match that gets a tooltip.
#[derive(Clone, Debug)]
pub struct Annotation {
    /// The index of the term in the glossary.
    pub term_index: usize,
    /// The matched text, with any possessive ending.
    pub source_range: Span,
    /// Whether the matched name is an acronym.
    pub is_acronym: bool,
    /// Whether it also links to the term's entry.
    pub is_link: bool,
}

/// A parsed page, and the information about it that only the generator has.
pub struct PageContext<'a> {
    /// The page's text.
    pub parsed: &'a ParsedText,
    /// The result of [`Annotator::find_matches`] for `parsed`.
    pub term_matches: &'a [TermMatch],
    /// The text range of each glossary entry on this page, by term index.
    pub entry_ranges: FxHashMap<usize, Span>,
    /// Sorted text ranges in which nothing is annotated.
    pub excluded_ranges: Vec<Span>,
    /// The author's own links to entries, as `(text_offset, term_index)`.
    pub explicit_links: Vec<(usize, usize)>,
    /// The number of annotations allowed on this page, by term index. Absent terms are unlimited.
    pub annotation_quotas: FxHashMap<usize, usize>,
    /// Returns whether a pragma or the config disables annotation in a source range.
    pub is_suppressed: &'a dyn Fn(&Span) -> bool,
    /// Returns whether this page can link to the entry of the term with an index.
    pub can_link: &'a dyn Fn(usize) -> bool,
    /// Returns whether a source range can be wrapped in tags.
    pub can_wrap: &'a dyn Fn(&Span) -> bool,
}

/// Finds a glossary's terms in pages and selects the matches to annotate.
pub struct Annotator {
    matcher: TermMatcher,
    links: Frequency,
    tooltips: Frequency,
    is_print: bool,
    context_keywords: Vec<OnceLock<ContextKeywords>>,
}

/// The index of the section in which a term last had a link, and a tooltip.
#[derive(Clone, Copy, Default)]
struct LastAnnotations {
    link: Option<usize>,
    tooltip: Option<usize>,
}

impl Frequency {
    fn is_due(self, last: Option<usize>, section_index: usize) -> bool {
        match self {
            Self::Page => last.is_none(),
            Self::Section => last != Some(section_index),
            Self::Always => true,
            Self::Never => false,
        }
    }
}

impl Annotator {
    /// Creates an annotator for the terms of `glossary`.
    pub fn new(glossary: &Glossary, config: &config::TermsConfig) -> Self {
        Self {
            matcher: TermMatcher::new(glossary, &config.ignore),
            links: config.links.unwrap_or(Frequency::Page),
            tooltips: config.tooltips.unwrap_or(Frequency::Section),
            is_print: false,
            context_keywords: glossary.terms.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Configures print output, where an acronym is expanded at most once on each page.
    pub fn with_print_mode(self) -> Self {
        let tooltips =
            if self.tooltips == Frequency::Never { self.tooltips } else { Frequency::Page };
        Self { tooltips, is_print: true, ..self }
    }

    /// Returns every term match in `parsed`, in text order.
    pub fn find_matches(&self, parsed: &ParsedText) -> Vec<TermMatch> {
        self.matcher.find_matches(parsed)
    }

    /// Returns the annotations for `page`, in text order. `glossary` must be the one passed to
    /// `new`.
    pub fn select_annotations(
        &self,
        glossary: &Glossary,
        mut page: PageContext<'_>,
    ) -> Vec<Annotation> {
        let parsed = page.parsed;
        let term_matches = page.term_matches;
        let disambiguator =
            Disambiguator::new(parsed, glossary, &self.context_keywords, term_matches);
        for name in Suppressions::new(parsed).skipped_terms {
            page.annotation_quotas
                .extend(glossary.find_term_index(name).map(|term_index| (term_index, 0)));
        }
        let headings =
            parsed.blocks.iter().filter(|block| matches!(block.kind, BlockKind::Heading(_)));
        let headings: Vec<usize> = headings.map(|block| block.text_range.start).collect();
        let find_section_index = |offset: usize| headings.partition_point(|&start| start <= offset);
        let mut explicit_links = std::mem::take(&mut page.explicit_links);
        explicit_links.sort_unstable();
        let mut explicit_links = explicit_links.into_iter().peekable();

        let mut annotations = Vec::new();
        let mut can_link_cache = FxHashMap::default();
        let mut last_annotations = FxHashMap::<usize, LastAnnotations>::default();
        for term_match in term_matches {
            while let Some((offset, term_index)) =
                explicit_links.next_if(|(offset, _)| *offset <= term_match.text_range.start)
            {
                let last = last_annotations.entry(term_index).or_default();
                last.link = Some(find_section_index(offset));
                // In print, a link does not show the definition, so it does not count as a tooltip.
                if !self.is_print {
                    last.tooltip = last.link;
                }
            }
            let term_index = term_match.variant.term_index;
            let section_index = find_section_index(term_match.text_range.start);
            let style = parsed.collect_styles(&term_match.text_range);
            let last = last_annotations.entry(term_index).or_default();
            let is_forced = style.contains(Style::FORCE_ANNOTATION);
            let is_acronym = is_acronym(&term_match.variant.name);
            let can_link =
                *can_link_cache.entry(term_index).or_insert_with(|| (page.can_link)(term_index));
            let is_link_due = is_forced
                || (self.links.is_due(last.link, section_index) && (can_link || !is_acronym));
            let is_due =
                is_link_due || (is_acronym && self.tooltips.is_due(last.tooltip, section_index));
            if !is_due || style.contains(Style::NO_ANNOTATION) {
                continue;
            }
            if !is_forced
                && is_defined_inline(
                    &parsed.prose,
                    &term_match.text_range,
                    Some(&glossary.terms[term_index]),
                )
            {
                *last = LastAnnotations { link: Some(section_index), tooltip: Some(section_index) };
                continue;
            }
            let Some(source_range) = find_wrappable_range(&page, term_match) else { continue };
            if !is_forced
                && (self.should_skip(&page, term_match, &source_range)
                    || !disambiguator.is_used_as_term(term_match))
            {
                continue;
            }
            last.tooltip = Some(section_index);
            if is_link_due {
                last.link = Some(section_index);
            }
            page.annotation_quotas
                .entry(term_index)
                .and_modify(|quota| *quota = quota.saturating_sub(1));
            annotations.push(Annotation {
                term_index,
                source_range,
                is_acronym,
                is_link: can_link && is_link_due,
            });
        }
        annotations
    }

    fn should_skip(
        &self,
        page: &PageContext<'_>,
        term_match: &TermMatch,
        source_range: &Span,
    ) -> bool {
        let term_index = term_match.variant.term_index;
        let is_expanded = self.is_print && is_acronym(&term_match.variant.name);
        term_match.variant.is_manual_only
            || page.annotation_quotas.get(&term_index) == Some(&0)
            || page
                .entry_ranges
                .get(&term_index)
                .is_some_and(|entry| entry.contains(&term_match.text_range.start))
            || (is_expanded && !can_append_expansion(&page.parsed.prose, &term_match.text_range))
            || (page.is_suppressed)(source_range)
    }
}

/// Returns whether a parenthesized expansion can follow `word_range` without splitting a compound
/// or a possessive, or nesting parentheses.
fn can_append_expansion(prose: &str, word_range: &Span) -> bool {
    !prose[..word_range.start].ends_with(['(', '-', '/'])
        && !prose[word_range.end..].starts_with(['-', '/', '\'', '’'])
}

/// Returns the source range of `term_match` and its possessive suffix. Returns `None` if the match
/// crosses a markup boundary, is excluded, or cannot be wrapped.
fn find_wrappable_range(page: &PageContext<'_>, term_match: &TermMatch) -> Option<Span> {
    let parsed = page.parsed;
    // An apostrophe directly after a tag would be rendered as an opening quotation mark.
    let possessive = ["'s", "’s"]
        .into_iter()
        .find(|suffix| parsed.text[term_match.text_range.end..].starts_with(suffix));
    let possessive_range = possessive
        .map(|suffix| term_match.text_range.start..term_match.text_range.end + suffix.len());
    let text_range = possessive_range
        .into_iter()
        .chain([term_match.text_range.clone()])
        .find(|range| !crosses_markup_boundary(parsed, range))?;
    let source_range = parsed.to_source_range(&text_range);
    (!contains_offset(&page.excluded_ranges, text_range.start) && (page.can_wrap)(&source_range))
        .then_some(source_range)
}

fn crosses_markup_boundary(parsed: &ParsedText, text_range: &Span) -> bool {
    parsed
        .find_overlapping_segments(text_range)
        .iter()
        .skip(1)
        .any(|segment| segment.style.contains(Style::MARKUP_BOUNDARY))
}

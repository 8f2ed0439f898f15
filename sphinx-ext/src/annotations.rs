//! Selects the annotations of a page, and plans the nodes that replace the annotated text.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use termpin_core::english::inflection::pluralize_word;
use termpin_core::glossary::{Term, acronym};
use termpin_core::markup::nodes::{ParsedNodes, parse_nodes};
use termpin_core::markup::pragma::{Features, PragmaTracker};
use termpin_core::terms::{Annotation, PageContext};

use crate::doctree::Node;
use crate::node_type::NodeKind;
use crate::page::{Page, classify_origin};
use crate::prose::{Prose, ProseOptions, collect_prose};
use crate::terms::{LinkTarget, Terms};
use crate::urls::normalize_url_path;

/// The properties of the output file that a page is written to.
#[derive(FromPyObject)]
pub(crate) struct AnnotationOptions {
    /// The relative URL of each page in the output that has entries, by docname.
    page_urls: BTreeMap<String, String>,
    supports_links: bool,
    shows_todos: bool,
}

#[pyclass(frozen, get_all)]
pub(crate) struct AnnotationEdits {
    /// In reverse document order, so that applying one does not shift the positions of the rest.
    replacements: Vec<Replacement>,
    /// The node index and term index of each author's link that gets a tooltip.
    explicit_links: Vec<(usize, usize)>,
}

/// Replaces the children of a node from position `start` to `end` with `segments`.
#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub(crate) struct Replacement {
    parent_index: usize,
    start: usize,
    end: usize,
    segments: Vec<Segment>,
}

/// Plain text if `term_index` is `None`. Otherwise a link, or else text between two HTML tags.
#[pyclass(frozen, get_all)]
#[derive(Clone, Default)]
pub(crate) struct Segment {
    text: String,
    term_index: Option<usize>,
    link_target: Option<LinkTarget>,
    start_tag: String,
    end_tag: String,
}

impl Segment {
    fn from_text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

pub(crate) fn plan_annotation_edits(
    terms: &Terms,
    page: &Page<'_>,
    options: &AnnotationOptions,
) -> AnnotationEdits {
    let prose_options = ProseOptions {
        is_print: terms.is_print,
        shows_todos: options.shows_todos,
        find_linked_term: &|link| find_linked_term(terms, &page.docname, options, link),
    };
    let prose = collect_prose(page.doctree.root(), &prose_options);
    let nodes = parse_nodes(&prose.events);
    let annotations = select_annotations(terms, page, options, &prose, &nodes);
    let mut replacements = Vec::new();
    for group in annotations.chunk_by(|left, right| {
        nodes.find_event_index(left.source_range.start)
            == nodes.find_event_index(right.source_range.start)
    }) {
        let position = nodes.find_position(group[0].source_range.start);
        let node = page.doctree.get_node(position.node_index);
        replacements.extend(plan_replacement(terms, node, position.source_start, group));
    }
    replacements.reverse();
    let links = prose.explicit_links.iter().filter(|_| !terms.is_print);
    let explicit_links = links.map(|link| (link.node_index, link.term_index)).collect();
    AnnotationEdits { replacements, explicit_links }
}

fn select_annotations(
    terms: &Terms,
    page: &Page<'_>,
    options: &AnnotationOptions,
    prose: &Prose<'_>,
    nodes: &ParsedNodes,
) -> Vec<Annotation> {
    let site_terms = &terms.site_terms;
    let get_text_start = |event_index: usize| nodes.positions[event_index].text_start;
    let suppressed_events = find_suppressed_events(terms, page, prose, nodes);
    let context = PageContext {
        parsed: &nodes.parsed,
        term_matches: &site_terms.annotator.find_matches(&nodes.parsed),
        entry_ranges: prose
            .entries
            .iter()
            .map(|(term_index, events)| {
                (*term_index, get_text_start(events.start)..get_text_start(events.end))
            })
            .collect(),
        excluded_ranges: Vec::new(),
        explicit_links: prose
            .explicit_links
            .iter()
            .map(|link| (get_text_start(link.event_index), link.term_index))
            .collect(),
        annotation_quotas: site_terms.compute_annotation_quotas(&page.docname),
        is_suppressed: &|span| suppressed_events[nodes.find_event_index(span.start)],
        can_link: &|term_index| {
            options.supports_links
                && site_terms.find_entry_location(term_index).is_some_and(|location| {
                    location.url.is_some() || options.page_urls.contains_key(&location.page)
                })
        },
        can_wrap: &|_| true,
    };
    site_terms.annotator.select_annotations(&site_terms.glossary, context)
}

/// Returns, for each event, whether a pragma disables annotations there.
fn find_suppressed_events(
    terms: &Terms,
    page: &Page<'_>,
    prose: &Prose<'_>,
    nodes: &ParsedNodes,
) -> Vec<bool> {
    let include_tree = terms.site_build.find_page(&page.path);
    // On a page without includes, every pragma counts as the page's own, even in `rst_prolog`.
    let has_includes = include_tree.is_some_and(|tree| tree.nodes.len() > 1);
    let mut source_changes = prose.source_changes.iter().filter(|_| has_includes).peekable();
    let mut tracker = PragmaTracker::default();
    let mut pending_pragmas = nodes.parsed.pragmas.as_slice();
    let mut suppressed_events = Vec::with_capacity(nodes.positions.len());
    for (event_index, position) in nodes.positions.iter().enumerate() {
        tracker.advance_to(position.source_start, &mut pending_pragmas);
        while let Some((_, path)) = source_changes.next_if(|(index, _)| *index == event_index) {
            tracker.enter(classify_origin(&page.path, include_tree, path));
        }
        suppressed_events.push(tracker.get_disabled_features().contains(Features::TERMS));
    }
    suppressed_events
}

/// Returns the index of the term whose entry `link`, on the page `docname`, targets.
fn find_linked_term(
    terms: &Terms,
    docname: &str,
    options: &AnnotationOptions,
    link: Node<'_>,
) -> Option<usize> {
    let site_terms = &terms.site_terms;
    let local_id = link.attributes().get_string("refid");
    if !local_id.is_empty() {
        return site_terms.find_term_by_fragment(docname, local_id);
    }
    let url = link.attributes().get_string("refuri");
    let (address, fragment) = url.rsplit_once('#').unwrap_or(("", url));
    if address.contains("://") || (fragment.is_empty() && !address.is_empty()) {
        return site_terms.find_term_by_url(url);
    }
    // In output that joins all pages, a link has no address.
    let path = normalize_url_path(address);
    options.page_urls.iter().find_map(|(target_docname, page_url)| {
        let term_index = site_terms.find_term_by_fragment(target_docname, fragment)?;
        (address.is_empty() || normalize_url_path(page_url) == path).then_some(term_index)
    })
}

/// Plans `annotations`, which are all in the event of `node` that starts at `source_start`.
fn plan_replacement(
    terms: &Terms,
    node: Node<'_>,
    source_start: usize,
    annotations: &[Annotation],
) -> Option<Replacement> {
    let parent_index = node.parent().index;
    let start = node.find_child_position();
    if node.kind() == NodeKind::Reference {
        // In print, an author's link stays whole, and the expansion of its last word follows it.
        let annotation = annotations.last()?;
        if annotation.source_range.end != source_start + node.raw_text().len() {
            return None;
        }
        let word = &node.raw_text()[annotation.source_range.start - source_start..];
        let segments = vec![build_expansion_segment(terms, annotation, word)?];
        return Some(Replacement { parent_index, start: start + 1, end: start + 1, segments });
    }
    let (text, node_count) = node.find_text_run();
    let mut segments = Vec::new();
    let mut offset = 0;
    for annotation in annotations {
        let word_start = annotation.source_range.start - source_start;
        let word_end = annotation.source_range.end - source_start;
        let word = &text[word_start..word_end];
        segments.push(Segment::from_text(&text[offset..word_start]));
        segments.push(build_term_segment(terms, annotation, word));
        segments.extend(build_expansion_segment(terms, annotation, word));
        offset = word_end;
    }
    segments.push(Segment::from_text(&text[offset..]));
    segments.retain(|segment| !segment.text.is_empty());
    Some(Replacement { parent_index, start, end: start + node_count, segments })
}

fn build_term_segment(terms: &Terms, annotation: &Annotation, word: &str) -> Segment {
    let term_index = annotation.term_index;
    let mut segment = Segment::from_text(word);
    if annotation.is_link {
        segment.term_index = Some(term_index);
        segment.link_target = terms.find_link_target(term_index);
    } else if !terms.is_print {
        let tooltip = terms.site_terms.get_or_build_tooltip(term_index);
        let tags = tooltip.build_tag_pair("termpin-term", annotation.is_acronym, None);
        segment.term_index = Some(term_index);
        segment.start_tag = tags.start;
        segment.end_tag = tags.end;
    }
    segment
}

/// Returns the parenthesized expansion that follows the acronym `word` in print.
fn build_expansion_segment(terms: &Terms, annotation: &Annotation, word: &str) -> Option<Segment> {
    if !terms.is_print || !annotation.is_acronym {
        return None;
    }
    let expansion = expand_acronym(&terms.site_terms.glossary.terms[annotation.term_index], word)?;
    Some(Segment::from_text(format!(" ({expansion})")))
}

/// Returns the expansion of `word`, in the plural if `word` is a plural.
fn expand_acronym(term: &Term, word: &str) -> Option<String> {
    let expansions = term.expansion.as_deref().filter(|expansions| !expansions.is_empty())?;
    // An entry such as `SIMT / SIMD` has an expansion for each acronym.
    let expansion = expansions
        .split(" / ")
        .find(|expansion| acronym::is_expansion_of(expansion, word))
        .unwrap_or(expansions);
    let is_plural = word.ends_with('s') && term.names.iter().all(|name| name != word);
    if is_plural && !expansion.ends_with('s') {
        return Some(pluralize_word(expansion));
    }
    Some(expansion.to_owned())
}

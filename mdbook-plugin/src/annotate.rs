//! Inserts anchors, term lists, annotations and tooltip data into a chapter.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use termpin_core::build::{RenderedEntry, SiteBuild, SiteTerms};
use termpin_core::glossary::EntryKind;
use termpin_core::markup::ParsedText;
use termpin_core::markup::pragma::Features;
use termpin_core::terms::{PageContext, tooltip};
use termpin_core::text::{Edit, apply_edits, coalesce_spans};

use crate::abbreviations::build_abbreviation_edits;
use crate::chapter::{PinnedChapter, Renderer};
use crate::links::LinkResolver;
use crate::source_map::ChapterSourceMap;
use crate::splice::{self, ParsedChapter, TagInsertion};
use crate::term_list;

/// The book-wide state that is needed to annotate a chapter.
pub(crate) struct BookAnnotator<'a> {
    pub build: &'a SiteBuild,
    pub terms: SiteTerms,
    pub links: LinkResolver,
    pub renderer: Renderer,
    /// The inline `<style>` and `<script>` elements, since a preprocessor cannot add files.
    assets_html: String,
}

impl<'a> BookAnnotator<'a> {
    pub(crate) fn new(
        build: &'a SiteBuild,
        terms: SiteTerms,
        links: LinkResolver,
        renderer: Renderer,
    ) -> Self {
        let assets_html = format!(
            "<style>{}</style>\n<script>\n{}\n</script>",
            tooltip::minify_stylesheet(),
            tooltip::minify_script()
        );
        Self { build, terms, links, renderer, assets_html }
    }

    /// Returns the link from a chapter to a term's entry, or `None` if no link can reach it.
    pub(crate) fn build_term_link(
        &self,
        chapter_index: usize,
        term_index: usize,
    ) -> Option<String> {
        self.links.build_entry_link(chapter_index, self.terms.find_entry_location(term_index)?)
    }

    /// Returns the final Markdown of `chapter`.
    pub(crate) fn annotate_chapter(
        &self,
        chapter_index: usize,
        chapter: &PinnedChapter<'_>,
    ) -> String {
        let content = chapter.content();
        let mut edits = build_abbreviation_edits(&chapter.document, &chapter.entries);
        for (list_index, span) in chapter.list_placeholders.iter().enumerate() {
            let list =
                term_list::render_term_list(self, chapter_index, chapter.path, list_index == 0);
            edits.push(Edit::replace(span.clone(), list));
        }
        if !self.renderer.is_html {
            return apply_edits(content, edits);
        }
        self.push_anchor_edits(chapter, &mut edits);
        if !chapter.is_in_scope || self.terms.glossary.terms.is_empty() {
            return apply_edits(content, edits);
        }
        let explicit_links = self.find_explicit_links(chapter_index, &chapter.document.parsed);
        let has_explicit_links = !explicit_links.is_empty();
        let term_insertions = self.build_term_insertions(chapter_index, chapter, explicit_links);
        if term_insertions.is_empty() && !has_explicit_links {
            return apply_edits(content, edits);
        }
        splice::with_parsed_chapter(content, self.renderer, |parsed_chapter| {
            let mut insertions = if has_explicit_links {
                self.build_link_insertions(chapter_index, parsed_chapter)
            } else {
                Vec::new()
            };
            insertions.extend(term_insertions);
            let insertions = parsed_chapter.filter_safe_insertions(insertions);
            edits.extend(insertions.iter().flat_map(TagInsertion::to_edits));
            let content = apply_edits(content, edits);
            match self.render_tooltip_html(&insertions) {
                None => content,
                Some(html) if parsed_chapter.has_unclosed_block() => format!("{html}\n\n{content}"),
                Some(html) => format!("{content}\n\n{html}\n"),
            }
        })
    }

    fn push_anchor_edits(&self, chapter: &PinnedChapter<'_>, edits: &mut Vec<Edit>) {
        let anchors = self.terms.find_missing_anchors(
            chapter.path,
            &chapter.document.parsed,
            &chapter.entries,
        );
        for (anchor, position) in anchors.into_iter().zip(&chapter.anchor_positions) {
            if let (Some(anchor), Some(position)) = (anchor, position) {
                edits.push(position.to_edit(anchor));
            }
        }
    }

    /// Returns the tooltip data, stylesheet and script for `insertions`, or `None` if it is empty.
    fn render_tooltip_html(&self, insertions: &[TagInsertion]) -> Option<String> {
        if insertions.is_empty() {
            return None;
        }
        let term_indices: BTreeSet<usize> =
            insertions.iter().map(|insertion| insertion.term_index).collect();
        let json = tooltip::serialize_tooltips(term_indices.into_iter().map(|term_index| {
            let location = self.terms.find_entry_location(term_index);
            let url = location.and_then(|location| self.links.build_root_relative_url(location));
            (self.terms.get_or_build_tooltip(term_index), url)
        }));
        Some(format!(
            "<script type=\"application/json\" data-termpin>{json}</script>\n{}",
            self.assets_html
        ))
    }

    /// Returns the index of the term whose entry `target`, a link in a chapter, points to.
    fn find_linked_term(&self, chapter_index: usize, target: &str) -> Option<usize> {
        if !target.contains('#') {
            return None;
        }
        if target.contains("://") {
            return self.terms.find_term_by_url(target);
        }
        let (page, fragment) = self.links.resolve_target(chapter_index, target)?;
        self.terms.find_term_by_fragment(page, &fragment)
    }

    /// Returns the author's own links to entries, as `(text_offset, term_index)`.
    fn find_explicit_links(
        &self,
        chapter_index: usize,
        parsed: &ParsedText,
    ) -> Vec<(usize, usize)> {
        parsed
            .links
            .iter()
            .filter_map(|link| {
                Some((link.text_range.start, self.find_linked_term(chapter_index, &link.target)?))
            })
            .collect()
    }

    /// Returns an insertion for each term match that the annotator selects.
    fn build_term_insertions(
        &self,
        chapter_index: usize,
        chapter: &PinnedChapter<'_>,
        explicit_links: Vec<(usize, usize)>,
    ) -> Vec<TagInsertion> {
        let mut entry_ranges = FxHashMap::default();
        let mut excluded_ranges = Vec::new();
        for RenderedEntry { entry, .. } in &chapter.entries {
            if let Some(term_index) = self.terms.find_term_by_entry(chapter.path, entry) {
                entry_ranges.insert(term_index, entry.text_range.clone());
            }
            excluded_ranges.push(entry.name_range.clone());
            // The line of an abbreviation is rewritten or deleted, so it cannot take other edits.
            if entry.kind == EntryKind::Abbreviation {
                excluded_ranges.push(entry.text_range.clone());
            }
        }
        coalesce_spans(&mut excluded_ranges);
        let source_map = ChapterSourceMap::new(chapter.tree, &chapter.document);
        let page = PageContext {
            parsed: &chapter.document.parsed,
            term_matches: chapter.get_or_find_matches(&self.terms.annotator),
            entry_ranges,
            excluded_ranges,
            explicit_links,
            annotation_quotas: self.terms.compute_annotation_quotas(chapter.path),
            is_suppressed: &|span| source_map.is_disabled(Features::TERMS, span),
            can_link: &|term_index| self.build_term_link(chapter_index, term_index).is_some(),
            can_wrap: &|span| splice::can_wrap_span(chapter.content(), span),
        };
        let mut insertions = Vec::new();
        for annotation in self.terms.annotator.select_annotations(&self.terms.glossary, page) {
            let term_index = annotation.term_index;
            let href = if annotation.is_link {
                self.build_term_link(chapter_index, term_index)
            } else {
                None
            };
            let tooltip = self.terms.get_or_build_tooltip(term_index);
            let tags =
                tooltip.build_tag_pair("termpin-term", annotation.is_acronym, href.as_deref());
            insertions.push(TagInsertion::from_span(term_index, &annotation.source_range, tags));
        }
        insertions
    }

    /// Returns an insertion that adds a tooltip to each of the author's own links to an entry.
    fn build_link_insertions(
        &self,
        chapter_index: usize,
        parsed_chapter: &ParsedChapter<'_>,
    ) -> Vec<TagInsertion> {
        let mut insertions = Vec::new();
        for link in parsed_chapter.find_replaceable_links() {
            if let Some(term_index) = self.find_linked_term(chapter_index, &link.target) {
                let tooltip = self.terms.get_or_build_tooltip(term_index);
                insertions.push(TagInsertion {
                    term_index,
                    start_range: link.opening_range,
                    end_range: link.closing_range,
                    tags: tooltip.build_tag_pair("termpin-ref", false, Some(&link.target)),
                });
            }
        }
        insertions
    }
}

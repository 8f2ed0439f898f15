//! Maps each URL in a source to the rendered texts of the links that use it.

use std::collections::BTreeMap;

use crate::markup::{ParsedText, Style};
use crate::text::{Span, coalesce_spans, trim_span};

/// The rendered text of one link.
pub(super) struct LinkText<'a> {
    pub text: &'a str,
    /// The offset of `text` in [`ParsedText::text`].
    pub text_offset: usize,
    pub source_range: Span,
    /// Whether `text` displays the URL itself, and so must be rewritten with it.
    pub is_url: bool,
}

/// Link texts, keyed by the start offset of the link or definition that contains their URL.
pub(super) struct LinkTextIndex<'a>(BTreeMap<usize, UrlUses<'a>>);

struct UrlUses<'a> {
    /// The end offset of the link or definition that contains the URL.
    end: usize,
    texts: Vec<LinkText<'a>>,
}

impl<'a> LinkTextIndex<'a> {
    pub(super) fn new(source: &str, parsed: &'a ParsedText) -> Self {
        let mut uses_by_offset = BTreeMap::new();
        for link in parsed.links.iter().filter(|link| link.target.contains("://")) {
            let start =
                link.text_range.end - parsed.text[link.text_range.clone()].trim_start().len();
            let text = parsed.text[start..link.text_range.end].trim_end();
            let style = parsed.collect_styles(&link.text_range);
            // The name of a reST target is not rendered.
            if text.is_empty() || style.contains(Style::HIDDEN) {
                continue;
            }
            let is_url = text.contains('/')
                && link.target.contains(text)
                && !style.intersects(Style::REFERENCE_NAME | Style::OUT_OF_FLOW);
            let uses = uses_by_offset
                .entry(link.source_range.start)
                .or_insert(UrlUses { end: link.source_range.end, texts: Vec::new() });
            uses.texts.push(LinkText {
                text,
                text_offset: start,
                source_range: trim_span(source, parsed.to_source_range(&link.text_range)),
                is_url,
            });
        }
        Self(uses_by_offset)
    }

    /// Returns the texts of the links whose URL starts at `offset`.
    pub(super) fn find_texts(&self, offset: usize) -> &[LinkText<'a>] {
        match self.0.range(..=offset).next_back() {
            Some((_, uses)) if offset < uses.end => &uses.texts,
            _ => &[],
        }
    }

    /// Returns the sorted spans of link texts that display their own URL and are not separate links.
    pub(super) fn collect_url_text_ranges(&self) -> Vec<Span> {
        let texts = self.0.values().flat_map(|uses| &uses.texts).filter(|text| text.is_url);
        let mut spans = texts.map(|text| text.source_range.clone()).collect();
        coalesce_spans(&mut spans);
        spans
    }
}

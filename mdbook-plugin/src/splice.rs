//! Inserts HTML tags into Markdown, and verifies with mdBook's parser that nothing else changes.

use mdbook_markdown::pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd, html};
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use rustc_hash::FxHashSet;
use termpin_core::terms::tooltip::TagPair;
use termpin_core::text::{Edit, Span, apply_edits};

use crate::chapter::Renderer;

/// Replaces the real start tag during verification. The real tag's attributes are escaped, so both
/// parse alike. The quotes break any enclosing tag, as those of the real tag would.
const PROBE_START_TAG: &str = r#"<termpin-probe title="'">"#;
const PROBE_END_TAG: &str = "</termpin-probe>";

/// Appended to a chapter to test whether an HTML block can follow it.
const TRAILING_PROBE: &str = "\n\n<script></script>";

/// Maximum number of times that a chapter is parsed again to isolate unsafe insertions.
const MAX_BISECTION_STEPS: usize = 24;

/// A pair of tags that replaces two ranges: empty ranges around a word, or the markup of a link.
#[derive(Clone)]
pub(crate) struct TagInsertion {
    pub term_index: usize,
    pub start_range: Span,
    pub end_range: Span,
    pub tags: TagPair,
}

impl TagInsertion {
    /// Creates an insertion that wraps `span` and replaces no text.
    pub(crate) fn from_span(term_index: usize, span: &Span, tags: TagPair) -> Self {
        Self {
            term_index,
            start_range: span.start..span.start,
            end_range: span.end..span.end,
            tags,
        }
    }

    pub(crate) fn to_edits(&self) -> [Edit; 2] {
        self.build_edits(&self.tags.start, &self.tags.end)
    }

    fn build_edits(&self, start_tag: &str, end_tag: &str) -> [Edit; 2] {
        [
            Edit::replace(self.start_range.clone(), start_tag),
            Edit::replace(self.end_range.clone(), end_tag),
        ]
    }
}

/// A Markdown link that can be replaced by an `<a>` element with a `title`.
pub(crate) struct ReplaceableLink {
    pub target: String,
    /// The `[` before the link text.
    pub opening_range: Span,
    /// The markup after the link text, starting at `]`.
    pub closing_range: Span,
}

/// Returns `false` for the contexts in which tags around `span` are known to change the parse, so
/// that the annotator selects a later match instead.
pub(crate) fn can_wrap_span(content: &str, span: &Span) -> bool {
    const DELIMITERS: [char; 5] = ['*', '_', '~', '"', '\''];
    let prefix = &content[..span.start];
    let suffix = &content[span.end..];
    // By CommonMark's flanking rules, a delimiter between a letter and a tag is literal text.
    let breaks_opening_delimiter = prefix.ends_with(DELIMITERS)
        && prefix.trim_end_matches(DELIMITERS).ends_with(char::is_alphanumeric);
    let breaks_closing_delimiter = suffix.starts_with(DELIMITERS)
        && suffix.trim_start_matches(DELIMITERS).starts_with(char::is_alphanumeric);
    !(breaks_opening_delimiter || breaks_closing_delimiter || prefix.ends_with(['\\', '<', '&']))
}

/// The events that mdBook's parser yields for a chapter before any tag is inserted.
pub(crate) struct ParsedChapter<'a> {
    /// The chapter's content, followed by [`TRAILING_PROBE`].
    text: &'a str,
    renderer: Renderer,
    events: Vec<(Event<'a>, Span)>,
}

/// Parses `content` and passes the result to `callback`, because it borrows from a temporary string.
pub(crate) fn with_parsed_chapter<T>(
    content: &str,
    renderer: Renderer,
    callback: impl FnOnce(&ParsedChapter<'_>) -> T,
) -> T {
    let text = &format!("{content}{TRAILING_PROBE}");
    callback(&ParsedChapter {
        text,
        renderer,
        events: create_parser(text, renderer).into_offset_iter().collect(),
    })
}

impl ParsedChapter<'_> {
    /// Returns whether the chapter ends inside a code fence or comment, which would contain any
    /// appended HTML.
    pub(crate) fn has_unclosed_block(&self) -> bool {
        let probe_start = self.text.len() - TRAILING_PROBE.trim_start().len();
        !matches!(self.events.last(), Some((Event::End(TagEnd::HtmlBlock), span)) if span.start == probe_start)
    }

    /// Returns the `insertions` that do not change how the rest of the chapter renders, found by
    /// bisection. Those still unverified after [`MAX_BISECTION_STEPS`] are dropped.
    pub(crate) fn filter_safe_insertions(
        &self,
        insertions: Vec<TagInsertion>,
    ) -> Vec<TagInsertion> {
        if insertions.is_empty() {
            return insertions;
        }
        let mut accepted: Vec<&TagInsertion> = Vec::new();
        let mut pending_groups = vec![insertions.as_slice()];
        for _ in 0..MAX_BISECTION_STEPS {
            let Some(group) = pending_groups.pop() else { break };
            let verified_count = accepted.len();
            accepted.extend(group);
            if !self.is_rendering_preserved(&accepted) {
                accepted.truncate(verified_count);
                if group.len() > 1 {
                    let (first_half, second_half) = group.split_at(group.len() / 2);
                    pending_groups.extend([second_half, first_half]);
                }
            }
        }
        accepted.into_iter().cloned().collect()
    }

    fn is_rendering_preserved(&self, insertions: &[&TagInsertion]) -> bool {
        let replaced_link_starts: FxHashSet<usize> = insertions
            .iter()
            .filter(|insertion| !insertion.start_range.is_empty())
            .map(|insertion| insertion.start_range.start)
            .collect();
        let expected_events = self.events.iter().filter(|(event, span)| {
            let is_link =
                matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link));
            !(is_link && replaced_link_starts.contains(&span.start))
        });
        let probe_edits = insertions
            .iter()
            .flat_map(|insertion| insertion.build_edits(PROBE_START_TAG, PROBE_END_TAG));
        let probed_text = apply_edits(self.text, probe_edits.collect());
        let actual_html =
            strip_probe_tags(&self.render_html(create_parser(&probed_text, self.renderer)));
        actual_html == self.render_html(expected_events.map(|(event, _)| event.clone()))
    }

    fn render_html<'a>(&self, events: impl Iterator<Item = Event<'a>>) -> String {
        let mut output = String::with_capacity(2 * self.text.len());
        html::push_html(&mut output, events);
        output
    }

    /// Returns the links that have no title, are not autolinks, and are outside headings, images and
    /// definition terms. mdBook derives ids and alt text from the events inside those elements.
    pub(crate) fn find_replaceable_links(&self) -> Vec<ReplaceableLink> {
        let mut links = Vec::new();
        let mut open_link = None;
        let mut previous_end = 0;
        let mut excluded_depth = 0;
        for (event, span) in &self.events {
            match event {
                Event::Start(
                    Tag::Heading { .. } | Tag::Image { .. } | Tag::DefinitionListTitle,
                ) => excluded_depth += 1,
                Event::End(TagEnd::Heading(_) | TagEnd::Image | TagEnd::DefinitionListTitle) => {
                    excluded_depth -= 1;
                }
                Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                    let is_replaceable = title.is_empty()
                        && excluded_depth == 0
                        && !matches!(link_type, LinkType::Autolink | LinkType::Email);
                    open_link = if is_replaceable { Some((dest_url, *link_type)) } else { None };
                }
                Event::End(TagEnd::Link) => {
                    if let Some((target, link_type)) = open_link.take()
                        && self.text[previous_end..].starts_with(']')
                    {
                        // The span of a collapsed link excludes its trailing `[]`.
                        let is_collapsed = link_type == LinkType::Collapsed
                            && self.text[span.end..].starts_with("[]");
                        let end = if is_collapsed { span.end + "[]".len() } else { span.end };
                        links.push(ReplaceableLink {
                            target: target.to_string(),
                            opening_range: span.start..span.start + "[".len(),
                            closing_range: previous_end..end,
                        });
                    }
                }
                _ => {}
            }
            previous_end = span.end;
        }
        links
    }
}

fn create_parser(content: &str, renderer: Renderer) -> Parser<'_> {
    let mut options = MarkdownOptions::default();
    options.definition_lists = renderer.has_markdown_extensions;
    options.admonitions = renderer.has_markdown_extensions;
    new_cmark_parser(content, &options)
}

fn strip_probe_tags(html: &str) -> String {
    let edits = [PROBE_START_TAG, PROBE_END_TAG].into_iter().flat_map(|tag| {
        memchr::memmem::find_iter(html.as_bytes(), tag)
            .map(|offset| Edit::replace(offset..offset + tag.len(), ""))
    });
    apply_edits(html, edits.collect())
}

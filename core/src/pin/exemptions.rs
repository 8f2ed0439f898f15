//! Resolves the pragmas of one file to the URLs that they exempt from pinning.

use super::urls;
use crate::markup::pragma::PragmaTracker;
use crate::markup::{ParsedText, ReferenceName};
use crate::text::{Span, contains_offset};

#[derive(Default)]
pub(crate) struct PinExemptions {
    /// The source spans of the exempt URLs in this file.
    pub url_spans: Vec<Span>,
    /// The names of the definitions that exempt links use. These may be in any file of the page.
    pub definition_names: Vec<ReferenceName>,
}

/// The origin of a rendered link's URL.
enum UrlSource<'a> {
    Inline(Span),
    Definition(&'a ReferenceName),
    /// The generator builds the URL, as for a Sphinx role.
    Generator,
}

/// Returns the links in `ranges` of `source` that a `keep` or `off` pragma exempts.
///
/// `is_pinning_disabled` is true for a file that is included where pinning is off.
/// `has_url_definition` returns whether the page defines a name with a URL.
pub(crate) fn find_exemptions(
    source: &str,
    ranges: &[Span],
    parsed: &ParsedText,
    is_pinning_disabled: bool,
    has_url_definition: impl Fn(&ReferenceName) -> bool,
) -> PinExemptions {
    let mut uses: Vec<(usize, UrlSource<'_>)> = Vec::new();
    for link in parsed.links.iter().filter(|link| link.target.contains("://")) {
        let text_span = parsed.to_source_range(&link.text_range);
        if !text_span.is_empty() {
            uses.push((text_span.start, UrlSource::Inline(link.source_range.clone())));
        }
    }
    for span in find_visible_urls(source, ranges, parsed) {
        uses.push((span.start, UrlSource::Inline(span)));
    }
    for reference in &parsed.name_references {
        if has_url_definition(&reference.name) {
            uses.push((reference.source_range.start, UrlSource::Definition(&reference.name)));
        }
    }
    for range in &parsed.generated_link_ranges {
        uses.push((range.start, UrlSource::Generator));
    }
    // The sort is stable, so a link precedes the URL in its own text, which is not a separate link.
    uses.sort_by_key(|(offset, _)| *offset);

    let mut exemptions = PinExemptions::default();
    let mut tracker = PragmaTracker::default();
    let mut pending_pragmas = parsed.pragmas.as_slice();
    for link_uses in uses.chunk_by(|(start, _), (end, _)| is_within_one_link(&source[*start..*end]))
    {
        tracker.advance_to(link_uses[0].0, &mut pending_pragmas);
        if !tracker.visit_link() && !is_pinning_disabled {
            continue;
        }
        for (_, url_source) in link_uses {
            match url_source {
                UrlSource::Inline(span) => exemptions.url_spans.push(span.clone()),
                UrlSource::Definition(name) => exemptions.definition_names.push((*name).clone()),
                UrlSource::Generator => {}
            }
        }
    }
    exemptions
}

/// Returns whether two URL uses with the source text `between` them belong to the same link,
/// as an image and its enclosing link do in a badge.
fn is_within_one_link(between: &str) -> bool {
    let is_rst_image_target = between.trim_end().ends_with(":target:") && !between.contains("::");
    let is_markdown_image_target =
        between.ends_with(")](") && !between.contains(char::is_whitespace);
    between.is_empty() || is_rst_image_target || is_markdown_image_target
}

/// Returns the span of every URL in `ranges` outside code and comments, versioned or not.
pub fn find_visible_urls(source: &str, ranges: &[Span], parsed: &ParsedText) -> Vec<Span> {
    let urls =
        urls::find_urls(source, ranges, parsed).into_iter().map(|url| url.source_ranges[0].clone());
    urls.filter(|span| {
        !contains_offset(&parsed.code_ranges, span.start)
            && !contains_offset(&parsed.comment_ranges, span.start)
    })
    .collect()
}

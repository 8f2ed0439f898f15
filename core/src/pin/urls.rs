//! Finds the HTTP and HTTPS URLs in a source, regardless of the surrounding markup.

use crate::markup::{ParsedText, is_letter};
use crate::text::Span;

pub(super) struct UrlMatch {
    pub text: String,
    /// One range per line: more than one if the URL is wrapped.
    pub source_ranges: Vec<Span>,
}

impl UrlMatch {
    /// Maps `span` in `text` to a source range. Returns `None` if it crosses a line break.
    pub(super) fn to_source_range(&self, span: &Span) -> Option<Span> {
        let mut text_offset = 0;
        for range in &self.source_ranges {
            if let Some(offset) = span.start.checked_sub(text_offset)
                && offset + span.len() <= range.len()
            {
                let start = range.start + offset;
                return Some(start..start + span.len());
            }
            text_offset += range.len();
        }
        None
    }
}

/// Returns the URLs that start in `ranges` of `source`.
pub(super) fn find_urls(source: &str, ranges: &[Span], parsed: &ParsedText) -> Vec<UrlMatch> {
    let mut wrapped_urls: Vec<&Vec<Span>> = parsed.wrapped_urls.iter().collect();
    wrapped_urls.sort_by_key(|url| url.first().map(|range| range.start));
    let mut urls = Vec::new();
    // The range from the `?` to the end of the most recent outermost URL.
    let mut query_range = 0..0;
    let mut min_start = 0;
    for start in ranges.iter().flat_map(|range| find_scheme_offsets(source, range)) {
        // A URL in the path of another, as in a web archive's, is part of the outer one.
        if start < min_start {
            continue;
        }
        let is_in_query = query_range.contains(&start);
        let end = if is_in_query {
            start + source[start..query_range.end].find('&').unwrap_or(query_range.end - start)
        } else {
            start + measure_url(&source[start..])
        };
        let source_ranges = match wrapped_urls
            .binary_search_by_key(&Some(start), |url| url.first().map(|range| range.start))
        {
            Ok(index) => wrapped_urls[index].clone(),
            Err(_) => std::iter::once(start..end).collect(),
        };
        min_start = source_ranges[0].end;
        if !is_in_query && let Some(query_offset) = source[source_ranges[0].clone()].find('?') {
            query_range = start + query_offset..min_start;
            min_start = query_range.start;
        }
        urls.push(UrlMatch {
            text: source_ranges.iter().map(|range| &source[range.clone()]).collect(),
            source_ranges,
        });
    }
    urls
}

/// Returns the start offset of each `http://` or `https://` in `range` of `source`.
fn find_scheme_offsets<'a>(source: &'a str, range: &Span) -> impl Iterator<Item = usize> + use<'a> {
    let offset = range.start;
    let text = &source[range.clone()];
    memchr::memmem::find_iter(text.as_bytes(), "://").filter_map(move |separator| {
        let letter_count = text[..separator]
            .bytes()
            .rev()
            .take_while(u8::is_ascii_alphabetic)
            .take("https".len() + 1)
            .count();
        let scheme = &text[separator - letter_count..separator];
        let is_http = scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https");
        is_http.then_some(offset + separator - letter_count)
    })
}

/// Returns the length in bytes of the URL at the start of `text`, without trailing punctuation.
fn measure_url(text: &str) -> usize {
    let mut bracket_depth = 0;
    let mut end = text.len();
    for (index, character) in text.char_indices() {
        bracket_depth +=
            i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
        let is_end = match character {
            '<' | '>' | '"' | '\'' | '`' | '|' => true,
            ',' | ';' => text[index + 1..].starts_with("http"),
            _ => bracket_depth < 0 || !(character.is_ascii_graphic() || is_letter(character)),
        };
        if is_end {
            end = index;
            break;
        }
    }
    text[..end].trim_end_matches(['.', ',', ':', ';', '!', '?', '*', '_', '~', '\\']).len()
}

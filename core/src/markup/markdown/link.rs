//! Markdown links and images.

use mdbook_markdown::pulldown_cmark::LinkType;

use crate::markup::{Scanner, Style, html};
use crate::text::Span;

/// A link or image whose end event has not been received.
pub(super) struct OpenLink {
    pub target: String,
    pub has_title: bool,
    /// The source range of a reference link's definition.
    pub definition_range: Option<Span>,
}

impl OpenLink {
    /// Records the link at `span`, whose text starts at `text_start`, and appends its title.
    pub(super) fn finish(
        self,
        scanner: &mut Scanner<'_>,
        source: &str,
        span: Span,
        text_start: usize,
        style: Style,
    ) {
        // A definition's title is parsed at each link that uses it, because an unused definition
        // is not rendered.
        let link_range = self.definition_range.unwrap_or(span);
        scanner.push_link(self.target, link_range.clone(), text_start);
        if style.contains(Style::OUT_OF_FLOW) {
            scanner.push_block_break();
        }
        if self.has_title {
            html::push_attribute_text(scanner, source, find_title_range(source, link_range));
        }
    }
}

pub(super) fn get_link_style(link_type: LinkType, url: &str) -> Style {
    match link_type {
        // MyST replaces the text of autolinks such as `<inv:name>`.
        LinkType::Autolink if !url.contains("://") => Style::HIDDEN,
        LinkType::Inline | LinkType::Reference | LinkType::ReferenceUnknown => Style::empty(),
        _ => Style::REFERENCE_NAME,
    }
}

/// Returns the source range of the title that ends the link or definition in `link_range`.
fn find_title_range(source: &str, link_range: Span) -> Span {
    let mut text = source[link_range.clone()].trim_end();
    // An inline link has a closing parenthesis after its title, and a definition does not.
    if let Some(without_parenthesis) = text.strip_suffix(')').map(str::trim_end)
        && without_parenthesis.ends_with(['"', '\'', ')'])
    {
        text = without_parenthesis;
    }
    let Some((end, closer)) = text.char_indices().next_back() else { return 0..0 };
    let mut openers = text[..end].rmatch_indices(if closer == ')' { '(' } else { closer });
    let opener = openers.find(|(start, _)| !text[..*start].ends_with('\\'));
    link_range.start + opener.map_or(end, |(start, _)| start + 1)..link_range.start + end
}

//! Renders tooltips, and provides their script and stylesheet.

use std::collections::BTreeMap;

use super::escape::escape_markup;
pub use super::math::render_mathml;
use crate::glossary::{Definition, MarkupNode, Tag, Term};

/// The prefix of the CSS class that identifies a tooltip.
const TOOLTIP_CLASS_PREFIX: &str = "termpin-k";

/// Returns the tooltip script without comments or indentation.
pub fn minify_script() -> String {
    strip_comments_and_indentation(include_str!("../../assets/termpin.js"))
}

/// Returns the tooltip stylesheet without comments, indentation or line breaks.
pub fn minify_stylesheet() -> String {
    strip_comments_and_indentation(include_str!("../../assets/termpin.css")).replace('\n', "")
}

fn strip_comments_and_indentation(code: &str) -> String {
    let is_code =
        |line: &&str| !(line.is_empty() || line.starts_with("//") || line.starts_with("/*"));
    code.lines().map(str::trim).filter(is_code).collect::<Vec<_>>().join("\n")
}

/// The rendered tooltip of one term.
pub struct Tooltip {
    /// The CSS class that the script uses to look up the tooltip.
    pub css_class: String,
    /// The tooltip as plain text, for a `title` attribute.
    pub title: String,
    html: String,
    name: String,
}

impl Tooltip {
    /// Renders the tooltip of `term`. It holds an excerpt if `has_linkable_entry` is set, and
    /// otherwise the whole definition.
    pub(crate) fn new(term_index: usize, term: &Term, has_linkable_entry: bool) -> Self {
        let definition =
            if has_linkable_entry { term.definition.to_excerpt() } else { term.definition.clone() };
        let mut title = definition.to_plain_text();
        let mut html = String::new();
        if let Some(expansion) = find_expansion_prefix(term, &definition) {
            title = if title.is_empty() {
                expansion.to_owned()
            } else {
                format!("{expansion}: {title}")
            };
            html = format!("<b>{}</b>", html_escape::encode_text(expansion));
        }
        match definition.0.as_slice() {
            [MarkupNode::Element(Tag::Paragraph, inline)] => push_html(inline, &mut html),
            blocks => push_html(blocks, &mut html),
        }
        Self {
            css_class: format!("{TOOLTIP_CLASS_PREFIX}{term_index}"),
            title,
            html,
            name: term.name().to_owned(),
        }
    }

    /// Builds the tags that wrap an annotation. `class` is `termpin-term`, or `termpin-ref` for an
    /// author's own link.
    pub fn build_tag_pair(&self, class: &str, is_acronym: bool, href: Option<&str>) -> TagPair {
        let mut element = if is_acronym { "abbr" } else { "span" };
        let mut href_attribute = String::new();
        if let Some(href) = href {
            element = "a";
            href_attribute = format!(
                " href=\"{}\"",
                html_escape::encode_double_quoted_attribute(href).replace('|', "%7C")
            );
        }
        TagPair {
            start: format!(
                "<{element}{href_attribute} class=\"{class} {}\" title=\"{}\">",
                self.css_class,
                escape_markup(&self.title)
            ),
            end: format!("</{element}>"),
        }
    }
}

/// The HTML tags that wrap an annotated word.
#[derive(Clone, Debug, Default)]
pub struct TagPair {
    /// The start tag.
    pub start: String,
    /// The end tag.
    pub end: String,
}

/// Returns the expansion of `term`, unless `definition` already contains it.
pub(super) fn find_expansion_prefix<'a>(
    term: &'a Term,
    definition: &Definition,
) -> Option<&'a str> {
    let text = definition.to_plain_text().to_lowercase();
    term.expansion.as_deref().filter(|expansion| !text.contains(&expansion.to_lowercase()))
}

/// Serializes `tooltips` as JSON that is safe inside a `<script>` element. Each CSS class maps to
/// `[html, name, url]`, where `url` is the entry's URL or null.
pub fn serialize_tooltips<'a>(
    tooltips: impl Iterator<Item = (&'a Tooltip, Option<String>)>,
) -> String {
    let entries: BTreeMap<_, _> = tooltips
        .map(|(tooltip, url)| (&tooltip.css_class, (&tooltip.html, &tooltip.name, url)))
        .collect();
    // A later preprocessor would parse `{{` as a template tag.
    serde_json::json!(entries).to_string().replace('<', "\\u003c").replace("{{", "{\\u007b")
}

fn push_html(nodes: &[MarkupNode], html: &mut String) {
    for node in nodes {
        let (tag, children) = match node {
            MarkupNode::Text(text) => {
                html_escape::encode_text_to_string(text, html);
                continue;
            }
            MarkupNode::Element(tag, children) => (tag, children),
        };
        if matches!(tag, Tag::Math | Tag::MathBlock)
            && let Some(math) = render_mathml(&node.collect_text())
        {
            html.push_str(&if *tag == Tag::Math { math } else { format!("<p>{math}</p>") });
        } else if let Some(element) = to_html_element(tag) {
            html.push_str(&format!("<{element}>"));
            push_html(children, html);
            html.push_str(&format!("</{element}>"));
        } else {
            push_html(children, html);
        }
    }
}

/// Returns the HTML element for `tag`. A link has none, because its target is relative to another
/// page.
pub fn to_html_element(tag: &Tag) -> Option<&'static str> {
    Some(match tag {
        Tag::Paragraph => "p",
        Tag::BulletList => "ul",
        Tag::EnumeratedList => "ol",
        Tag::Item => "li",
        Tag::Table => "table",
        Tag::Row => "tr",
        Tag::Cell => "td",
        Tag::CodeBlock | Tag::MathBlock => "pre",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "s",
        Tag::Subscript => "sub",
        Tag::Superscript => "sup",
        Tag::Code | Tag::Math => "code",
        Tag::Link(_) => return None,
    })
}

//! Classifies HTML elements by tag name and attributes.

use super::tokens::{Attribute, find_attribute};
use crate::markup::{BlockKind, Style};

/// Elements whose tags do not end a word.
const INLINE_ELEMENTS: [&str; 25] = [
    "a", "abbr", "b", "bdi", "cite", "code", "del", "dfn", "em", "font", "i", "ins", "kbd", "mark",
    "s", "samp", "small", "span", "strong", "sub", "sup", "tt", "u", "var", "wbr",
];

/// The classes that hide an element in mdBook, Bootstrap and sphinx-design.
const HIDDEN_CLASSES: [&str; 3] = ["hidden", "d-none", "sd-d-none"];

const VOID_ELEMENTS: [&str; 11] =
    ["area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"];

pub(super) fn is_inline_element(name: &str) -> bool {
    INLINE_ELEMENTS.contains(&name)
}

pub(super) fn is_void_element(name: &str) -> bool {
    VOID_ELEMENTS.contains(&name)
}

/// Returns the elements whose end tag may be omitted before a start tag called `name`.
pub(super) fn get_implicitly_closed_elements(name: &str) -> &'static [&'static str] {
    match name {
        "a" => &["a"],
        "p" => &["p"],
        "li" => &["li", "p"],
        "dt" | "dd" => &["dt", "dd", "p"],
        "td" | "th" => &["td", "th", "p"],
        "tr" => &["tr", "td", "th", "p"],
        _ => &[],
    }
}

pub(super) fn classify_block(name: &str, classes: &str) -> Option<BlockKind> {
    Some(match name.as_bytes() {
        [b'h', level @ b'1'..=b'6'] => BlockKind::Heading(level - b'0'),
        b"table" => BlockKind::Table,
        b"p" => BlockKind::Paragraph,
        b"pre" => BlockKind::Verbatim,
        b"div" if classes == "glossary" => BlockKind::Glossary,
        b"tr" if classes == "header" => BlockKind::HeaderRow,
        b"tr" => BlockKind::Row,
        b"td" | b"th" => BlockKind::Cell,
        b"li" => BlockKind::ListItem,
        b"dt" => BlockKind::Term,
        b"dd" => BlockKind::Definition,
        _ => return None,
    })
}

/// Returns the style of the text in an element whose parent has `parent_style`.
pub(super) fn compute_style(name: &str, attributes: &[Attribute], parent_style: Style) -> Style {
    let classes = find_attribute(attributes, "class").unwrap_or_default();
    let mut style = parent_style | compute_own_style(name, classes);
    let css = find_attribute(attributes, "style").unwrap_or_default().replace(' ', "");
    if find_attribute(attributes, "hidden").is_some()
        || css.contains("display:none")
        || classes.split_ascii_whitespace().any(|class| HIDDEN_CLASSES.contains(&class))
    {
        style |= Style::CONDITIONAL;
    }
    if let Some(language) = find_attribute(attributes, "lang")
        && !language.is_empty()
    {
        style.set(Style::NON_ENGLISH, !language.to_ascii_lowercase().starts_with("en"));
    }
    // KaTeX stores the source of a formula in `<annotation>`, next to its rendering.
    if name == "annotation" {
        style -= Style::OUT_OF_FLOW;
    }
    style
}

fn compute_own_style(name: &str, classes: &str) -> Style {
    let tag_style = match name {
        "code" | "kbd" | "pre" | "samp" | "tt" | "var" | "textarea" | "xmp" => Style::CODE,
        "script" | "style" | "template" => Style::CODE | Style::OUT_OF_FLOW,
        "math" => Style::HIDDEN,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Style::HEADING,
        "button" | "label" | "select" => Style::NO_ANNOTATION | Style::UI_LABEL,
        "a" | "abbr" | "dt" | "iframe" | "noscript" | "summary" | "svg" | "th" | "title" => {
            Style::NO_ANNOTATION
        }
        "blockquote" | "cite" | "q" => Style::QUOTATION,
        "em" | "i" => Style::EMPHASIS,
        "b" | "strong" => Style::STRONG,
        "sub" => Style::SUB_OR_SUPER,
        "sup" => Style::SUB_OR_SUPER | Style::SUPERSCRIPT,
        "del" | "s" | "strike" => Style::STRIKETHROUGH,
        _ => Style::empty(),
    };
    classes.split_ascii_whitespace().fold(tag_style, |style, class| match class {
        "katex" | "math" | "mermaid" => style | Style::HIDDEN,
        "termpin-skip" | "termpin-term" => style | Style::NO_ANNOTATION,
        "termpin-latex" => (style - Style::CODE) | Style::MATH,
        "termpin-mark" => style | Style::FORCE_ANNOTATION,
        _ => style,
    })
}

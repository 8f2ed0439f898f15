//! Renders a definition as one line of plain text that preserves its meaning.

use super::definition::{Definition, MarkupNode, Tag};

/// Characters with Unicode superscript and subscript forms. The three strings are parallel.
const BASELINE_CHARACTERS: &str = "0123456789+-−";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋";

impl Definition {
    /// Returns the text on one line, with math between dollar signs and without strikethrough text.
    pub fn to_plain_text(&self) -> String {
        let text = join_nodes(&self.0, " ");
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }
}

fn join_nodes(nodes: &[MarkupNode], separator: &str) -> String {
    nodes.iter().map(render_node).collect::<Vec<_>>().join(separator)
}

fn render_node(node: &MarkupNode) -> String {
    let (tag, children) = match node {
        MarkupNode::Text(text) => return text.clone(),
        MarkupNode::Element(tag, children) => (tag, children),
    };
    match tag {
        Tag::Strikethrough => String::new(),
        Tag::Math | Tag::MathBlock => format!("${}$", node.collect_text().trim()),
        Tag::Superscript => render_script(&join_nodes(children, ""), SUPERSCRIPTS, '^'),
        Tag::Subscript => render_script(&join_nodes(children, ""), SUBSCRIPTS, '_'),
        Tag::BulletList => format!("• {}", join_nodes(children, " • ")),
        Tag::EnumeratedList => {
            let items = children
                .iter()
                .zip(1..)
                .map(|(item, number)| format!("({number}) {}", render_node(item)));
            items.collect::<Vec<_>>().join(" ")
        }
        Tag::Table => format!("[{}]", join_nodes(children, "] [")),
        Tag::Row => join_nodes(children, " | "),
        Tag::Item => join_nodes(children, " "),
        _ => join_nodes(children, ""),
    }
}

/// Maps `text` to the Unicode characters in `forms`. If a character has none, falls back to
/// notation with `operator`, such as `^n`.
fn render_script(text: &str, forms: &str, operator: char) -> String {
    let mapped = text.chars().map(|character| {
        forms.chars().nth(BASELINE_CHARACTERS.chars().position(|known| known == character)?)
    });
    match mapped.collect() {
        Some(mapped) => mapped,
        None if text.chars().all(char::is_alphanumeric) => format!("{operator}{text}"),
        None if text.chars().count() == 1 => text.to_owned(),
        None => format!("{operator}({text})"),
    }
}

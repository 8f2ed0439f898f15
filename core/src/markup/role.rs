//! Parses the contents of roles. reST and MyST differ in role syntax but share semantics.

use super::registry::RoleKind;
use super::{Scanner, Span, Style, trim_span};

/// Parses the role `name`. `content` is the range between its backticks.
pub(super) fn parse_role(scanner: &mut Scanner<'_>, source: &str, name: &str, content: Span) {
    let title = split_title_and_target(source, content.clone()).map(|(title, _)| title);
    let mut kind = scanner.syntax.markup.classify_role(name);
    if kind == RoleKind::Reference && scanner.is_code_role(name, content.clone()) {
        kind = RoleKind::Code;
    }
    if name.starts_with("external") || scanner.syntax.link_roles.iter().any(|role| role == name) {
        scanner.parsed.generated_link_ranges.push(content.clone());
    }
    if name == "spelling:word" {
        scanner.accept_words(source, content.clone());
    }
    if kind == RoleKind::Term {
        let target = split_title_and_target(source, content.clone())
            .map_or(content.clone(), |(_, target)| target);
        scanner.parsed.term_references.push(source[target].to_owned());
    }
    let (visible_range, mut style) = match (kind, title) {
        (RoleKind::Code, _) => (content, Style::CODE),
        (RoleKind::ObjectReference, title) => {
            (find_object_label(source, content, title), Style::CODE)
        }
        (RoleKind::Math, _) => (content, Style::MATH),
        (RoleKind::IconOrCitation, None) => return scanner.push_hidden_placeholder(content),
        // Only the generator knows the link text. In a rendered definition, the target is a
        // clearer placeholder than an omission.
        (RoleKind::Reference, None) => {
            let prefix = if matches!(name, "pep" | "rfc" | "cve" | "cwe") { name } else { "" };
            let placeholder = format!("{} {}", prefix.to_uppercase(), &source[content.clone()]);
            return scanner.push_placeholder(
                placeholder.trim_start_matches([' ', '~']),
                content,
                Style::GENERATED_TEXT,
            );
        }
        (RoleKind::PageReference, None) => {
            let page_name = source[content.clone()]
                .trim_end_matches("/index")
                .rsplit(['/', ':'])
                .next()
                .unwrap_or_default();
            return scanner.push_placeholder(
                &page_name.replace(['-', '_'], " "),
                content,
                Style::GENERATED_TEXT,
            );
        }
        (
            RoleKind::Reference
            | RoleKind::IconOrCitation
            | RoleKind::PageReference
            | RoleKind::Term
            | RoleKind::NoAnnotation,
            Some(title),
        ) => (title, Style::NO_ANNOTATION),
        (RoleKind::Term, None) => (content, Style::NO_ANNOTATION | Style::REFERENCE_NAME),
        (RoleKind::NoAnnotation, None) => (content, Style::NO_ANNOTATION),
        (RoleKind::Prose, title) => (title.unwrap_or(content), Style::empty()),
        (RoleKind::Emphasis, _) => (content, Style::EMPHASIS),
        (RoleKind::Strong, _) => (content, Style::STRONG),
        (RoleKind::Subscript, _) => (content, Style::SUB_OR_SUPER),
        (RoleKind::Superscript, _) => (content, Style::SUB_OR_SUPER | Style::SUPERSCRIPT),
    };
    scanner.push_markup_boundary();
    // In a GUI label, `&` precedes the accelerator key and is not rendered.
    let mut start = visible_range.start;
    if matches!(name, "guilabel" | "menuselection") {
        style |= Style::UI_LABEL;
        for (index, _) in source[visible_range.clone()].match_indices('&') {
            scanner.push_text(source, start..visible_range.start + index, style);
            start = visible_range.start + index + 1;
        }
    }
    scanner.push_text(source, start..visible_range.end, style);
    scanner.push_markup_boundary();
}

/// Returns the range that Sphinx renders for an object reference: `title`, the last path component
/// if `content` starts with `~`, or else the whole path.
fn find_object_label(source: &str, content: Span, title: Option<Span>) -> Span {
    let text = &source[content.clone()];
    // A title must be followed by whitespace: `vector<int>` has none.
    if let Some(title) = title
        && !text.contains("://")
        && source[title.end..].starts_with(char::is_whitespace)
    {
        return title;
    }
    let label = match text.strip_prefix('~') {
        Some(path) => path.rsplit(['.', ':']).next().unwrap_or(path),
        None => text.trim_start_matches('!'),
    };
    content.end - label.len()..content.end
}

/// Splits `title <target>` into the ranges of the title, which may be empty, and the target.
pub(super) fn split_title_and_target(source: &str, content: Span) -> Option<(Span, Span)> {
    let bracket_offset = content.start + source[content.clone()].strip_suffix('>')?.rfind('<')?;
    Some((trim_span(source, content.start..bracket_offset), bracket_offset + 1..content.end - 1))
}

//! Records hyperlink targets and resolves the references to them.

use std::collections::HashMap;

use crate::markup::line::Line;
use crate::markup::{Link, NameOccurrence, ParsedText, ReferenceName, Scanner, Span, Style, line};
use crate::text::{coalesce_spans, trim_span};

const ANONYMOUS_NAME_PREFIX: &str = "anonymous #";

/// Records a hyperlink target. The target is anonymous if `name` is empty or `_`.
pub(super) fn push_target(scanner: &mut Scanner<'_>, source: &str, name: Span, url: Span) {
    let url = trim_span(source, url);
    let is_anonymous = matches!(&source[name.clone()], "" | "_");
    let label = if is_anonymous {
        generate_anonymous_name(&mut scanner.anonymous_target_count)
    } else {
        source[name.clone()].to_owned()
    };
    if url.is_empty() {
        return;
    }
    scanner.define_name(ReferenceName::from_label(&label), url.clone());
    scanner.push_block_break();
    // Store the name as hidden link text, which `resolve_names` uses as the lookup key.
    let text_start = scanner.parsed.text.len();
    if is_anonymous {
        scanner.push_placeholder(&label, url.start..url.start, Style::HIDDEN);
    } else {
        scanner.push_text(source, name, Style::HIDDEN);
    }
    push_url_link(scanner, source, url, text_start);
    scanner.push_block_break();
}

/// Increments `count` and returns a name that contains it. Anonymous references and targets are
/// paired in document order, so the members of a pair get the same name.
pub(super) fn generate_anonymous_name(count: &mut usize) -> String {
    *count += 1;
    format!("{ANONYMOUS_NAME_PREFIX}{count}")
}

/// Records a link to `url`. A URL that spans several lines is joined, as in docutils.
pub(super) fn push_url_link(scanner: &mut Scanner<'_>, source: &str, url: Span, text_start: usize) {
    let parts: Vec<Span> = line::split_lines(source, url.clone()).iter().map(Line::span).collect();
    scanner.push_link(parts.iter().map(|part| &source[part.clone()]).collect(), url, text_start);
    if parts.len() > 1 {
        scanner.parsed.wrapped_urls.push(parts);
    }
}

/// Resolves each `name_` reference to the URL of the target with that name.
///
/// Anonymous references are dropped unless `should_pair_anonymous` is true. It must be false if the
/// numbers of anonymous references and targets differ, because some may be in unparsed text.
pub(in crate::markup) fn resolve_names(parsed: &mut ParsedText, should_pair_anonymous: bool) {
    parsed
        .links
        .retain(|link| should_pair_anonymous || !link.target.starts_with(ANONYMOUS_NAME_PREFIX));
    if !parsed.links.iter().any(is_named_reference) {
        return;
    }
    let targets: HashMap<ReferenceName, Link> = parsed
        .links
        .iter()
        .filter(|link| link.target.contains("://"))
        .map(|link| {
            (ReferenceName::from_label(&parsed.text[link.text_range.clone()]), link.clone())
        })
        .collect();
    for link in parsed.links.iter_mut().filter(|link| is_named_reference(link)) {
        let name = ReferenceName::from_label(&link.target);
        if let Some(target) = targets.get(&name) {
            parsed.referenced_text_ranges.push(target.text_range.clone());
            *link = Link { text_range: link.text_range.clone(), ..target.clone() };
        } else {
            parsed
                .name_references
                .push(NameOccurrence { name, source_range: link.source_range.clone() });
        }
    }
    coalesce_spans(&mut parsed.referenced_text_ranges);
}

fn is_named_reference(link: &Link) -> bool {
    link.target.ends_with('_') && !link.target.contains("://")
}

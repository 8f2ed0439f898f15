//! MyST's directives, roles and attributes.

use crate::markup::directive::Directive;
use crate::markup::{Dialect, MappedText, Scanner, Span, directive, line, role, trim_span};

/// Returns the length of the `{…}` at the start of `text`, if it contains the attributes of the
/// inline element that ends `preceding_text`.
pub(super) fn match_inline_attributes(preceding_text: &str, text: &str) -> Option<usize> {
    let attributes = text.strip_prefix('{')?;
    if !preceding_text.ends_with([']', ')', '`', '>']) {
        return None;
    }
    let end = attributes.find(['{', '}', '\n'])?;
    let is_attribute =
        attributes.trim_start().starts_with(['.', '#']) || attributes[..end].contains('=');
    (is_attribute && attributes[end..].starts_with('}')).then_some(end + 2)
}

/// Returns whether a fence may be a directive. A colon fence always contains markup. It was lowered
/// to a tilde fence, so only `raw_text` identifies it.
pub(super) fn is_markup_fence(info: &str, raw_text: &str) -> bool {
    info.starts_with('{') || raw_text.starts_with(':')
}

pub(super) fn parse_directive_fence(
    scanner: &mut Scanner<'_>,
    source: &str,
    span: Span,
    body: &MappedText<'_>,
) {
    let first_line =
        span.start..source[span.clone()].find('\n').map_or(span.end, |offset| span.start + offset);
    let mut fence_text = MappedText::default();
    fence_text.push_range(source, first_line);
    fence_text.push_padding('\n', 1);
    for (_, source_range) in body.split_range(&(0..body.text.len())) {
        fence_text.push_range(source, source_range);
    }

    scanner.with_mapped_text(&fence_text, |scanner, source| {
        let body_start = source.find('\n').map_or(source.len(), |offset| offset + 1);
        let info = source[..body_start].trim_start_matches(['`', '~', ':', ' ']);
        let (name, rest) =
            info.strip_prefix('{').and_then(|rest| rest.split_once('}')).unwrap_or(("div", ""));
        let (options, options_end) = parse_options(source, body_start);
        Directive {
            source,
            dialect: Dialect::Myst,
            name: name.trim(),
            source_start: 0,
            argument_range: trim_span(source, body_start - rest.len()..body_start),
            options,
            body_range: options_end..source.len(),
        }
        .parse_contents(scanner);
    });
}

/// Parses the directive options at `start`, either `:name: value` lines or a YAML block. Returns
/// each name with its value range, and the end offset of the options.
fn parse_options(source: &str, start: usize) -> (Vec<(&str, Span)>, usize) {
    if let Some((content_range, end)) = super::find_yaml_block(&source[start..]) {
        let mut options: Vec<(&str, Span)> = Vec::new();
        for line in
            line::split_lines(source, start + content_range.start..start + content_range.end)
        {
            match (line.slice_text(source).split_once(':'), options.last_mut()) {
                (Some((name, value)), _) if line.indent == 0 => {
                    options.push((name, line.end - value.len()..line.end));
                }
                (_, Some((_, value))) => value.end = line.end,
                _ => {}
            }
        }
        return (
            options.into_iter().map(|(name, value)| (name, trim_span(source, value))).collect(),
            start + end,
        );
    }
    let is_option =
        |line: &&str| line.trim_start().starts_with(':') && !line.trim_start().starts_with("::");
    let options_start = source.len() - source[start..].trim_start().len();
    let length: usize =
        source[options_start..].split_inclusive('\n').take_while(is_option).map(str::len).sum();
    let end = if length > 0 { options_start + length } else { start };
    let lines = line::split_lines(source, start..end);
    (directive::parse_options(source, &lines), end)
}

/// Parses the code span at `start` as a role if `{name}` immediately precedes it. Returns whether
/// it did.
pub(super) fn try_parse_role(
    scanner: &mut Scanner<'_>,
    source: &str,
    start: usize,
    content_range: &Span,
) -> bool {
    let Some(before_brace) = source[..start].strip_suffix('}') else { return false };
    let before_name = before_brace.trim_end_matches(|character: char| {
        character.is_ascii_alphanumeric() || "-_+:".contains(character)
    });
    let is_role = before_name.ends_with('{') && before_name.len() < before_brace.len();
    if is_role {
        scanner.pop_text(&source[before_name.len() - 1..start]);
        role::parse_role(
            scanner,
            source,
            &before_brace[before_name.len()..],
            content_range.clone(),
        );
    }
    is_role
}

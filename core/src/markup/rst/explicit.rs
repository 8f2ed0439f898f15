//! Parses explicit markup blocks: directives, targets, footnotes, substitutions and comments.

use super::markers::{has_marker, match_delimited, match_target_name};
use super::{links, parse_blocks, parse_hanging_block, take_until_blank_line};
use crate::markup::directive::Directive;
use crate::markup::line::Line;
use crate::markup::registry::{DirectiveArgumentKind, DirectiveBodyKind};
use crate::markup::{Dialect, ReferenceName, Scanner, Span, directive, line};
use crate::text::trim_span;

/// The length of the `..` or `__` that starts an explicit markup block.
const BLOCK_MARKER_LENGTH: usize = 2;

/// Parses `lines`, which are a marker line and the lines indented below it. Returns the number of
/// lines consumed.
pub(super) fn parse_explicit_markup(
    scanner: &mut Scanner<'_>,
    source: &str,
    lines: &mut [Line],
) -> usize {
    let block_range = line::compute_source_range(lines);
    let is_anonymous_target = lines[0].slice_text(source).starts_with('_');
    lines[0].skip_marker(source, BLOCK_MARKER_LENGTH);
    let text = lines[0].slice_text(source);
    if text.is_empty() && lines.get(1).is_none_or(Line::is_blank) {
        // An empty comment only terminates the previous block; it consumes no indented lines.
        return 1;
    }
    let start = lines[0].start;
    let header_end = line::compute_source_range(take_until_blank_line(lines)).end;
    if is_anonymous_target {
        links::push_target(scanner, source, start..start, start..header_end);
    } else if let Some(length) = match_target_name(text) {
        links::push_target(
            scanner,
            source,
            start + 1..start + length - 1,
            start + length..header_end,
        );
    } else if let Some(length) = match_delimited(text, "[", "]")
        && !text[..length].contains(' ')
    {
        parse_hanging_block(scanner, source, lines, length);
    } else {
        parse_directive_or_comment(scanner, source, lines, block_range);
    }
    lines.len()
}

/// Parses a directive or a comment, either of which may follow a substitution's `|name|`.
fn parse_directive_or_comment(
    scanner: &mut Scanner<'_>,
    source: &str,
    mut lines: &mut [Line],
    block_range: Span,
) {
    let text = lines[0].slice_text(source);
    let mut substitution_name = None;
    if let Some(length) = match_delimited(text, "|", "|") {
        let name = &text[1..length - 1];
        substitution_name = Some(name);
        scanner.define_name(ReferenceName::Substitution(name.to_lowercase()), block_range.clone());
        lines[0].skip_marker(source, length);
        // The directive of a substitution may start on the next line.
        if lines[0].is_blank() && lines.len() > 1 {
            lines = &mut lines[1..];
        }
    }
    if let Some((name, marker_length)) = parse_directive_name(lines[0].slice_text(source)) {
        parse_directive(scanner, source, lines, name, marker_length, substitution_name);
    } else {
        let content = &source[block_range.start + BLOCK_MARKER_LENGTH..block_range.end];
        scanner.push_comment(content, block_range);
    }
}

/// Parses a leading `name::`, and returns the name and the offset after the `::`.
fn parse_directive_name(text: &str) -> Option<(&str, usize)> {
    let name_end = text.find("::")?;
    let name = text[..name_end].strip_suffix(' ').unwrap_or(&text[..name_end]);
    let is_valid_name = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|character| character.is_alphanumeric() || "-_+:.".contains(character));
    (is_valid_name && has_marker(&text[name_end..], "::")).then_some((name, name_end + "::".len()))
}

fn parse_directive(
    scanner: &mut Scanner<'_>,
    source: &str,
    lines: &mut [Line],
    name: &str,
    marker_length: usize,
    substitution_name: Option<&str>,
) {
    let source_start = lines[0].start;
    lines[0].skip_marker(source, marker_length);
    // The header consists of the argument and the options, and ends at the first blank line.
    let header = take_until_blank_line(lines);
    let is_option = |line: &Line| line::match_field_marker(line.slice_text(source)).is_some();
    let option_indices = header.iter().position(is_option).unwrap_or(header.len())..header.len();
    let header_end = line::compute_source_range(header).end;
    let body_end = line::compute_source_range(lines).end;
    let body_start =
        source[header_end..body_end].find('\n').map_or(body_end, |length| header_end + length + 1);
    let mut directive = Directive {
        source,
        dialect: Dialect::Rst,
        name,
        source_start,
        argument_range: trim_span(
            source,
            line::compute_source_range(&lines[..option_indices.start]),
        ),
        options: directive::parse_options(source, &lines[option_indices.clone()]),
        body_range: body_start..body_end,
    };
    if let Some(substitution_name) = substitution_name {
        scanner.trimmed_substitutions.record_definition(substitution_name, &directive);
    }
    let (argument_kind, body_kind) = scanner.syntax.markup.classify_directive(name);
    // These directives take no argument, so the body may start on the line after the name.
    if matches!(body_kind, DirectiveBodyKind::Glossary | DirectiveBodyKind::Toctree)
        && option_indices.is_empty()
    {
        directive.body_range.start = lines[0].end;
    }
    if argument_kind == DirectiveArgumentKind::Content {
        // Parse the argument and the body as one sequence of blocks, with the options blanked.
        directive.argument_range = 0..0;
        directive.body_range = 0..0;
        for line in &mut lines[option_indices] {
            line.start = line.end;
        }
        line::align_first_line(lines);
        scanner.with_style(body_kind.to_style(), |scanner| parse_blocks(scanner, source, lines));
    }
    directive.parse_contents(scanner);
}

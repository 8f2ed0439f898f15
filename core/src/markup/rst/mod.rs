//! Parses the block structure of reStructuredText, following docutils.

mod explicit;
mod inline;
mod links;
mod markers;
mod substitution;
mod table;
#[cfg(test)]
mod tests;

pub(super) use inline::parse_inline_markup;
pub(super) use links::resolve_names;
use markers::has_marker;
pub(super) use substitution::TrimmedSubstitutions;

use super::line::Line;
use super::registry::FieldKind;
use super::{BlockKind, CommentSyntax, Scanner, Span, Style, line, registry};

/// The minimum length of a transition, and of an underline that is shorter than its title.
const MIN_ADORNMENT_LENGTH: usize = 4;

pub(super) fn parse_page(scanner: &mut Scanner<'_>, source: &str) {
    let mut lines = line::split_lines(source, 0..source.len());
    // Sphinx treats a field list at the start of a page as metadata and does not render it.
    let mut index = lines.iter().take_while(|line| line.is_blank()).count();
    while let Some(line) = lines.get(index)
        && line.indent == 0
        && line::match_field_marker(line.slice_text(source)).is_some()
    {
        index += 1 + line::count_indented_lines(&lines[index + 1..], 0);
    }
    parse_blocks(scanner, source, &mut lines[index..]);
}

pub(super) fn parse_body(scanner: &mut Scanner<'_>, source: &str, span: Span) {
    parse_blocks(scanner, source, &mut line::split_lines(source, span));
}

fn parse_blocks(scanner: &mut Scanner<'_>, source: &str, lines: &mut [Line]) {
    let Some(margin) = line::find_min_indent(lines) else { return };
    scanner.with_depth_limit(lines[0].start, |scanner| {
        let mut index = 0;
        while index < lines.len() {
            index += if lines[index].is_blank() {
                1
            } else {
                parse_block(scanner, source, &mut lines[index..], margin)
            };
        }
    });
}

/// Parses the block that starts at `lines[0]`, and returns the number of lines consumed.
fn parse_block(
    scanner: &mut Scanner<'_>,
    source: &str,
    lines: &mut [Line],
    margin: usize,
) -> usize {
    let first_line = lines[0];
    let text = first_line.slice_text(source);
    let line_count = 1 + line::count_indented_lines(&lines[1..], margin);
    if first_line.indent > margin {
        // Authors often indent a list without meaning to quote it.
        let is_list = markers::match_bullet(text).is_some()
            || markers::match_enumerated_item(source, lines).is_some();
        scanner.with_style(if is_list { Style::empty() } else { Style::QUOTATION }, |scanner| {
            parse_blocks(scanner, source, &mut lines[..line_count]);
        });
    } else if has_marker(text, "..") || has_marker(text, "__") {
        return explicit::parse_explicit_markup(scanner, source, &mut lines[..line_count]);
    } else if let Some(marker_length) =
        markers::match_bullet(text).or_else(|| markers::match_enumerated_item(source, lines))
    {
        lines[0].skip_marker(source, marker_length);
        scanner.with_block(BlockKind::ListItem, first_line.start, |scanner| {
            if markers::match_bullet(text).is_none() {
                scanner.set_item_numbered();
            }
            parse_blocks(scanner, source, &mut lines[..line_count]);
        });
    } else if let Some(marker_length) = line::match_field_marker(text) {
        parse_field(scanner, source, &mut lines[..line_count], marker_length);
    } else if let Some(marker_length) = markers::match_options(text, line_count > 1) {
        parse_hanging_block(scanner, source, &mut lines[..line_count], marker_length);
    } else if has_marker(text, ">>>") {
        let doctest_lines = take_until_blank_line(lines);
        scanner.push_verbatim_lines(source, doctest_lines, Style::CODE);
        let span = line::compute_source_range(doctest_lines);
        scanner.push_code_comments(source, span, CommentSyntax::from_info("pycon"));
        return doctest_lines.len();
    } else if has_marker(text, "|") {
        let line_block = take_until_blank_line(&lines[..line_count]);
        parse_paragraph(
            scanner,
            source,
            first_line.start + 1..line::compute_source_range(line_block).end,
        );
        return line_block.len();
    } else if let Some(consumed_count) =
        table::parse_table(scanner, source, lines).or_else(|| parse_title(scanner, source, lines))
    {
        return consumed_count;
    } else if line_count > 1 && !lines[1].is_blank() {
        parse_definition_item(scanner, source, &mut lines[..line_count]);
    } else {
        return parse_text_block(scanner, source, lines);
    }
    line_count
}

/// Returns `lines[0]`, even if it is blank, and the lines after it up to the next blank line.
fn take_until_blank_line(lines: &[Line]) -> &[Line] {
    &lines[..1 + lines[1..].iter().take_while(|line| !line.is_blank()).count()]
}

/// Parses a body that starts after a marker in `lines[0]` and continues at any deeper indentation.
fn parse_hanging_block(
    scanner: &mut Scanner<'_>,
    source: &str,
    lines: &mut [Line],
    marker_length: usize,
) {
    lines[0].skip_marker(source, marker_length);
    lines[0].indent = line::find_min_indent(&lines[1..]).unwrap_or(lines[0].indent);
    parse_blocks(scanner, source, lines);
}

fn parse_field(scanner: &mut Scanner<'_>, source: &str, lines: &mut [Line], marker_length: usize) {
    let name = lines[0].start + 1..lines[0].start + marker_length - 1;
    match registry::classify_field(&source[name.clone()]) {
        FieldKind::ProseNameAndBody => {
            scanner.with_block(BlockKind::Term, lines[0].start, |scanner| {
                parse_inline_markup(scanner, source, name.clone());
            });
            scanner.with_block(BlockKind::Definition, name.end, |scanner| {
                parse_hanging_block(scanner, source, lines, marker_length);
            });
        }
        FieldKind::ProseBody => parse_hanging_block(scanner, source, lines, marker_length),
        FieldKind::Code => {}
    }
}

/// Returns the punctuation character that `text` repeats, if `text` contains nothing else.
fn parse_adornment(text: &str) -> Option<u8> {
    let first_byte = text.bytes().next()?;
    let is_adornment =
        first_byte.is_ascii_punctuation() && text.bytes().all(|byte| byte == first_byte);
    is_adornment.then_some(first_byte)
}

/// Parses a section title or a transition at `lines[0]`, and returns the number of lines consumed.
fn parse_title(scanner: &mut Scanner<'_>, source: &str, lines: &[Line]) -> Option<usize> {
    let get_text = |index: usize| lines.get(index).map_or("", |line| line.slice_text(source));
    let first_text = get_text(0);
    let starts_with_adornment = parse_adornment(first_text).is_some();
    let has_overline =
        starts_with_adornment && first_text == get_text(2) && !get_text(1).is_empty();
    if starts_with_adornment && !has_overline && first_text.len() >= MIN_ADORNMENT_LENGTH {
        return Some(1);
    }
    let title_index = usize::from(has_overline);
    let underline = get_text(title_index + 1);
    let adornment = (parse_adornment(underline)?, has_overline);
    let is_too_short = underline.len() < MIN_ADORNMENT_LENGTH
        && underline.len() < get_text(title_index).chars().count();
    if is_too_short || lines[title_index + 1].indent != lines[0].indent {
        return None;
    }
    let adornments = &mut scanner.title_adornments;
    let level = adornments.iter().position(|&known| known == adornment).unwrap_or_else(|| {
        adornments.push(adornment);
        adornments.len() - 1
    });
    let title = lines[title_index];
    scanner.parsed.fixed_width_ranges.push(title.span());
    scanner.with_block(BlockKind::Heading(level as u8 + 1), title.start, |scanner| {
        scanner.with_style(Style::HEADING, |scanner| {
            parse_inline_markup(scanner, source, title.span());
        });
    });
    Some(title_index + 2)
}

/// Parses `lines[0]` as a term and the remaining lines as its definition.
fn parse_definition_item(scanner: &mut Scanner<'_>, source: &str, lines: &mut [Line]) {
    scanner.with_block(BlockKind::Term, lines[0].start, |scanner| {
        parse_inline_markup(scanner, source, lines[0].span());
    });
    scanner.with_block(BlockKind::Definition, lines[1].start, |scanner| {
        parse_blocks(scanner, source, &mut lines[1..]);
    });
}

/// Parses a paragraph and, if it ends with `::`, the literal block after it. Returns the number of
/// lines consumed.
fn parse_text_block(scanner: &mut Scanner<'_>, source: &str, lines: &[Line]) -> usize {
    let margin = lines[0].indent;
    let line_count =
        lines.iter().take_while(|line| !line.is_blank() && line.indent == margin).count();
    let span = line::compute_source_range(&lines[..line_count]);
    let text = &source[span.clone()];
    if !text.ends_with("::") || text.ends_with("\\::") {
        parse_paragraph(scanner, source, span);
        return line_count;
    }
    parse_paragraph(scanner, source, span.start..span.end - 1);
    let literal_lines = take_literal_block(source, &lines[line_count..], margin);
    scanner.push_verbatim_lines(source, literal_lines, Style::CODE);
    let span = line::compute_source_range(literal_lines);
    scanner.push_code_comments(source, span, CommentSyntax::from_info(""));
    line_count + literal_lines.len()
}

/// Returns the leading `lines` that are indented beyond `margin`. If there are none, returns the
/// quoted literal block: the lines that all start with the same punctuation character.
fn take_literal_block<'a>(source: &str, lines: &'a [Line], margin: usize) -> &'a [Line] {
    let mut line_count = line::count_indented_lines(lines, margin);
    if lines[..line_count].iter().all(Line::is_blank)
        && let Some(next_line) = lines.get(line_count)
        && let quote = source.as_bytes()[next_line.start]
        && quote.is_ascii_punctuation()
    {
        let is_quoted = |line: &&Line| line.slice_text(source).bytes().next() == Some(quote);
        line_count += lines[line_count..].iter().take_while(is_quoted).count();
    }
    &lines[..line_count]
}

fn parse_paragraph(scanner: &mut Scanner<'_>, source: &str, span: Span) {
    scanner.with_block(BlockKind::Paragraph, span.start, |scanner| {
        parse_inline_markup(scanner, source, span);
    });
}

//! Parses mdBook's `{{#include}}`, `{{#rustdoc_include}}` and `{{#title}}` helpers.

use crate::markup::{Dialect, Format, Include, IncludeRange, Scanner};
use crate::text::{Span, coalesce_spans, contains_offset, trim_span};

/// A `{{#name argument}}` expression.
struct Helper<'a> {
    name: &'a str,
    argument_range: Span,
    /// The offset after the closing `}}`.
    end: usize,
}

/// Parses the helpers in a chapter. mdBook expands them before parsing Markdown, so they also apply
/// inside code.
pub(super) fn parse_helpers(scanner: &mut Scanner<'_>, source: &str) {
    let mut non_prose_ranges = None;
    for start in memchr::memmem::find_iter(source.as_bytes(), "{{") {
        let Some(Helper { name, argument_range, end }) = parse_helper(source, start) else {
            continue;
        };
        let non_prose_ranges = non_prose_ranges.get_or_insert_with(|| {
            let mut spans =
                [scanner.parsed.code_ranges.as_slice(), &scanner.parsed.comment_ranges].concat();
            coalesce_spans(&mut spans);
            spans
        });
        match name {
            "title" => scanner.push_out_of_flow_text(source, argument_range),
            "include" | "rustdoc_include" => {
                let is_prose = name == "include" && !contains_offset(non_prose_ranges, start);
                let target =
                    source[argument_range.clone()].split_whitespace().next().unwrap_or_default();
                let mut fields = target.splitn(3, ':');
                let path = fields.next().unwrap_or_default();
                scanner.parsed.includes.push(Include {
                    source_range: start..end,
                    path_range: argument_range.start..argument_range.start + path.len(),
                    path: path.to_owned(),
                    format: is_prose.then_some(Format::Page(Dialect::MdBook)),
                    range: parse_include_range(fields.next(), fields.next()),
                    is_relative_to_includer: true,
                    ..Include::default()
                });
            }
            _ => {}
        }
    }
}

/// Parses the helper whose `{{` is at `start`. Returns `None` if it is escaped or malformed.
fn parse_helper(source: &str, start: usize) -> Option<Helper<'_>> {
    let rest = source[start + "{{".len()..].trim_start().strip_prefix('#')?;
    let content = &rest[..rest.find(['{', '}', '\n'])?];
    let (name, _) = content.split_once(char::is_whitespace)?;
    let name_start = source.len() - rest.len();
    let end = name_start + content.len();
    let is_helper = source[end..].starts_with("}}") && !source[..start].ends_with('\\');
    if !is_helper {
        return None;
    }
    let argument_range = trim_span(source, name_start + name.len()..end);
    Some(Helper { name, argument_range, end: end + "}}".len() })
}

/// Parses the fields after an include's path: `:anchor`, `:line`, or `:first:last` where either
/// bound is optional.
fn parse_include_range(first: Option<&str>, last: Option<&str>) -> IncludeRange {
    let first_number = first.and_then(|text| text.parse::<isize>().ok());
    if let Some(name) = first
        && !name.is_empty()
        && first_number.is_none()
    {
        return IncludeRange { anchor: Some(name.to_owned()), ..IncludeRange::default() };
    }
    let end_line = match last {
        Some(last) => last.parse().ok(),
        None => first_number,
    };
    IncludeRange {
        start_line: first_number.map(|line| (line - 1).max(0)),
        end_line,
        ..IncludeRange::default()
    }
}

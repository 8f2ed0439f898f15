//! Parses the mdBook and MyST dialects of Markdown.

mod events;
mod link;
mod math;
mod mdbook;
mod myst;
mod myst_lowering;

use std::borrow::Cow;

use mdbook_markdown::{MarkdownOptions, new_cmark_parser};

use super::{Dialect, DollarMathMode, MappedText, ReferenceName, Scanner, Span, Style, yaml};

pub(super) fn parse_page(scanner: &mut Scanner<'_>, source: &str, dialect: Dialect) {
    let mut start = 0;
    if dialect == Dialect::Myst || scanner.syntax.has_front_matter {
        start = parse_front_matter(scanner, source, dialect).unwrap_or(0);
    }
    scanner.parse_blocks(dialect, source, start..source.len());
    if dialect == Dialect::MdBook {
        mdbook::parse_helpers(scanner, source);
    }
}

pub(super) fn parse_body(scanner: &mut Scanner<'_>, source: &str, dialect: Dialect) {
    scanner.has_markdown = true;
    let text = lower_to_commonmark(scanner, source, dialect);
    // MyST enables the same extensions as mdBook. Smart punctuation does not affect words.
    let mut options = MarkdownOptions::default();
    options.smart_punctuation = false;
    let mut parser = new_cmark_parser(&text, &options).into_offset_iter();
    for (label, definition) in parser.reference_definitions().iter() {
        scanner.define_name(ReferenceName::from_label(label), definition.span.clone());
    }
    let mut reader = events::EventReader::new(scanner, source, dialect);
    while let Some((event, span)) = parser.next() {
        reader.handle_event(event, span, parser.reference_definitions());
    }
}

/// Returns `source` with MyST blocks and dollar math rewritten as CommonMark. Every byte keeps its
/// offset.
fn lower_to_commonmark<'a>(
    scanner: &mut Scanner<'_>,
    source: &'a str,
    dialect: Dialect,
) -> Cow<'a, str> {
    let math_mode = scanner.syntax.dollar_math;
    if dialect == Dialect::MdBook && math_mode == DollarMathMode::Disabled {
        return source.into();
    }
    let mut lowered = source.as_bytes().to_vec();
    if dialect == Dialect::Myst {
        myst_lowering::lower_myst(scanner, source, &mut lowered);
    }
    math::lower_math_to_code_spans(&mut lowered, math_mode);
    String::from_utf8(lowered).expect("only whole characters are overwritten").into()
}

/// Parses the rendered values of the YAML front matter and returns its end offset, or `None` if
/// `source` has no valid front matter.
fn parse_front_matter(scanner: &mut Scanner<'_>, source: &str, dialect: Dialect) -> Option<usize> {
    let (content_range, end) = find_yaml_block(source)?;
    let scalars = yaml::parse_scalars(&source[content_range.clone()]).ok()?;
    if scalars.iter().any(|scalar| scalar.key_path.is_empty()) {
        return None;
    }
    scanner.with_mapped_text(&MappedText::from_range(source, content_range), |scanner, text| {
        for scalar in &scalars {
            let is_substitution = scalar.key_path.iter().any(|key| key == "substitutions");
            if is_substitution
                || scalar.get_innermost_key() == "title"
                || scalar.get_innermost_key().starts_with("description")
            {
                scanner.with_style(Style::LABEL, |scanner| {
                    scanner.parse_mapped_blocks(dialect, &scalar.to_mapped_text(text));
                });
            }
        }
    });
    Some(end)
}

/// Returns the range between the two `---` lines that start `source`, and the end offset of the
/// closing line.
fn find_yaml_block(source: &str) -> Option<(Span, usize)> {
    let mut lines = source.split_inclusive('\n');
    let first_line = lines.next()?;
    if first_line.trim_end() != "---" {
        return None;
    }
    let start = first_line.len();
    let mut end = start;
    for line in lines {
        if line.trim_end() == "---" {
            return Some((start..end, end + line.len()));
        }
        end += line.len();
    }
    None
}

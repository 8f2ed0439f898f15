//! Extracts the doc comments of a source file, and converts each to Markdown or reST for parsing.

mod c_tokens;
mod docstring;
mod doxygen;
mod rustdoc;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::line::Line;
use super::{Dialect, ParsedText, Scanner, Span, line};

/// The line prefixes that start a license notice.
const LICENSE_PREFIXES: [&str; 5] =
    ["Copyright ", "SPDX-", "MIT License", "Licensed under", "Licensed to"];

/// A programming language whose doc comments are supported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// C, C++, HIP or CUDA, with Doxygen's comments.
    C,
    /// Docstrings in reST, with Google's or NumPy's sections.
    Python,
    /// Markdown with intra-doc links.
    Rust,
}

impl Language {
    /// Returns the language of files with `extension`, which must be lowercase.
    pub(crate) fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "c" | "c++" | "cc" | "cpp" | "cu" | "cuh" | "cxx" | "dox" | "h" | "h++" | "hh"
            | "hip" | "hpp" | "hxx" | "inl" | "ipp" | "tpp" => Some(Self::C),
            "py" | "pyi" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// A source file split into doc comments, ordinary comments and code.
#[derive(Default)]
struct LexedSource {
    /// The lines of each doc comment, without its markers.
    doc_comments: Vec<Vec<Line>>,
    /// The text of each ordinary comment.
    comment_ranges: Vec<Span>,
    /// The code outside comments and string literals.
    program_ranges: Vec<Span>,
}

pub(super) fn parse_doc_comments(scanner: &mut Scanner<'_>, source: &str, language: Language) {
    let LexedSource { doc_comments, comment_ranges, program_ranges } = match language {
        Language::Python => docstring::lex_source(source),
        Language::C | Language::Rust => c_tokens::lex_source(source, language),
    };
    for comment in comment_ranges {
        scanner.push_comment(source[comment.clone()].trim(), comment);
    }
    let mut previous_end = 0;
    for lines in &doc_comments {
        let lines = strip_license_notice(source, lines);
        let extent = line::compute_source_range(lines);
        if extent.is_empty() {
            continue;
        }
        // Record the text between doc comments as a comment, so that even `--code` pins no URL in it.
        scanner.parsed.comment_ranges.push(previous_end..extent.start);
        previous_end = extent.end;
        let (dialect, markup) = match language {
            Language::C => (
                Dialect::MdBook,
                doxygen::convert_to_markdown(source, lines, &mut scanner.parsed.code_ranges),
            ),
            Language::Python => (Dialect::Rst, docstring::convert_to_rst(source, lines)),
            Language::Rust => (Dialect::MdBook, rustdoc::convert_to_markdown(source, lines)),
        };
        scanner.parse_mapped_blocks(dialect, &markup);
        super::html::close_elements_from(scanner, 0);
    }
    scanner.parsed.comment_ranges.push(previous_end..source.len());
    scanner.parsed.program_ranges = program_ranges;
    // Include paths are relative to the page that renders the comment, which is unknown here.
    scanner.parsed.includes.clear();
}

/// Returns `lines` without a license notice. If no prose precedes the notice, returns the lines from
/// the next Doxygen command on, if any; otherwise returns the lines before the notice.
fn strip_license_notice<'a>(source: &str, lines: &'a [Line]) -> &'a [Line] {
    let is_notice = |line: &Line| {
        LICENSE_PREFIXES.iter().any(|prefix| line.slice_text(source).starts_with(prefix))
    };
    let Some(notice_index) = lines.iter().position(is_notice) else { return lines };
    let (preceding_lines, notice) = lines.split_at(notice_index);
    let is_command = |line: &Line| line.slice_text(source).starts_with(['\\', '@']);
    if let Some(command_index) = notice.iter().position(is_command)
        && !preceding_lines.iter().any(|line| line.slice_text(source).contains(' '))
    {
        return &notice[command_index..];
    }
    preceding_lines
}

impl ParsedText {
    /// Returns the identifiers in the code of `source`, without leading and trailing underscores.
    pub(crate) fn collect_identifiers<'a>(&self, source: &'a str) -> FxHashSet<&'a str> {
        let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
        let names =
            self.program_ranges.iter().flat_map(|span| source[span.clone()].split(is_separator));
        // Markdown parses the underscores of `__name` as emphasis, so the prose lacks them.
        names.map(|name| name.trim_matches('_')).filter(|name| name.len() > 1).collect()
    }
}

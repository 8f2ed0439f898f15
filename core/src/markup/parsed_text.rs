//! The format-independent result of parsing a file.

use super::{
    Dialect, DollarMathMode, Format, Include, Language, MappedText, NameOccurrence, NameSet,
    Scanner, Style, SyntaxOptions, csv, doc_comments, html, markdown, pragma, rst, yaml,
};
use crate::limits::MAX_NESTING_DEPTH;
use crate::text::Span;

/// A range of `ParsedText::text` with a single style, and its source range.
#[derive(Clone, Debug)]
pub struct TextSegment {
    /// The byte range in `ParsedText::text`.
    pub text_range: Span,
    /// The byte range in the source. It has the same length as `text_range`, except for an entity,
    /// a line break or a placeholder.
    pub source_range: Span,
    /// The flags that apply to the whole segment.
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockKind {
    Heading(u8),
    Paragraph,
    ListItem,
    Table,
    /// A row that the markup declares to be the header.
    HeaderRow,
    Row,
    Cell,
    Term,
    Definition,
    Glossary,
    /// A code or math block. Present only if [`SyntaxOptions::keeps_verbatim_blocks`] is set.
    Verbatim,
}

/// A node of the page's block tree. Nodes are stored in preorder.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub kind: BlockKind,
    pub source_start: usize,
    pub text_range: Span,
    /// The index after this block's last descendant.
    pub subtree_end: usize,
    /// Whether it is an item of a numbered list.
    pub is_numbered: bool,
}

/// A hyperlink or an image reference.
#[derive(Clone, Debug)]
pub struct Link {
    /// The destination URL or path.
    pub target: String,
    /// The source range that contains `target`: the whole link, or its reference definition.
    pub source_range: Span,
    /// The range of the link text in `ParsedText::text`.
    pub text_range: Span,
}

/// The visible text of a page, with its structure and a mapping to source offsets.
#[derive(Debug, Default)]
pub struct ParsedText {
    /// Prose and inline code, without markup.
    pub(crate) text: String,
    /// `text`, with code, math, URLs, paths and other non-prose overwritten by `MASK_BYTE`.
    pub(crate) prose: String,
    pub(crate) segments: Vec<TextSegment>,
    pub(crate) blocks: Vec<Block>,
    /// The links, in the order in which they were parsed.
    pub links: Vec<Link>,
    /// Explicit anchor IDs, each with its offset in `text`.
    pub(crate) anchor_ids: Vec<(usize, String)>,
    /// The `text` ranges of links that other links refer to by name.
    pub(crate) referenced_text_ranges: Vec<Span>,
    pub(crate) includes: Vec<Include>,
    /// The source ranges of include options that quote the included file, such as `start-after`.
    pub(crate) include_markers: Vec<Span>,
    pub(crate) name_definitions: Vec<NameOccurrence>,
    /// References that the scanner could not resolve within the parsed text.
    pub(crate) name_references: Vec<NameOccurrence>,
    /// The source ranges of roles whose link URL is produced by the generator.
    pub(crate) generated_link_ranges: Vec<Span>,
    /// The targets of `:term:`.
    pub(crate) term_references: Vec<String>,
    /// The source range and content of each pragma comment, sorted by offset.
    pub pragmas: Vec<(Span, String)>,
    /// The source ranges of lines on which a pragma suppresses spell checking.
    pub(crate) suppressed_lines: Vec<Span>,
    /// In a source code file, the ranges outside comments and string literals.
    pub(crate) program_ranges: Vec<Span>,
    /// The source ranges of inline code and code blocks, sorted and coalesced.
    pub code_ranges: Vec<Span>,
    /// The source ranges of the text of the comments in code blocks, sorted and coalesced.
    pub(crate) code_comment_ranges: Vec<Span>,
    /// The source ranges of comments, sorted and coalesced.
    pub comment_ranges: Vec<Span>,
    /// The source ranges of reST tables and titles, which break if their width changes.
    pub(crate) fixed_width_ranges: Vec<Span>,
    /// For each URL that spans several lines, its source range on each line.
    pub(crate) wrapped_urls: Vec<Vec<Span>>,
}

/// Markup exceeds the maximum nesting depth at this byte offset.
#[derive(Debug, PartialEq, Eq)]
pub struct NestingLimitError(pub usize);

impl std::fmt::Display for NestingLimitError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "markup nests more than {MAX_NESTING_DEPTH} deep; flatten it, or exclude this file"
        )
    }
}

impl std::error::Error for NestingLimitError {}

impl ParsedText {
    /// Parses all of `source`.
    pub fn new(
        source: &str,
        format: Format,
        syntax: &SyntaxOptions,
    ) -> Result<Self, NestingLimitError> {
        let full_range = 0..source.len();
        Self::from_ranges(source, &[full_range], format, syntax, &NameSet::new())
    }

    /// Parses the concatenation of `ranges` of `source`. `external_names` contains the names that
    /// the page's other files define.
    pub(crate) fn from_ranges(
        source: &str,
        ranges: &[Span],
        format: Format,
        syntax: &SyntaxOptions,
        external_names: &NameSet,
    ) -> Result<Self, NestingLimitError> {
        let mapped_text = MappedText::from_ranges(source, ranges);
        // A site's Markdown extensions do not apply to C and Rust doc comments.
        let doc_comment_syntax =
            SyntaxOptions { dollar_math: DollarMathMode::Disabled, ..SyntaxOptions::default() };
        let syntax = if matches!(format, Format::DocComments(Language::C | Language::Rust)) {
            &doc_comment_syntax
        } else {
            syntax
        };
        let mut scanner = Scanner::new(syntax, external_names, mapped_text.text.len());
        let parse = |scanner: &mut Scanner<'_>, text: &str| parse_format(scanner, text, format);
        scanner.with_mapped_text(&mapped_text, parse);
        // A substitution may be defined after its references, so expanding them takes a second pass.
        if !scanner.trimmed_substitutions.is_empty() {
            let trimmed_substitutions = scanner.trimmed_substitutions;
            scanner = Scanner::new(syntax, external_names, mapped_text.text.len());
            scanner.trimmed_substitutions = trimmed_substitutions;
            scanner.with_mapped_text(&mapped_text, parse);
        }
        let mut parsed = scanner.finish()?;
        parsed.suppressed_lines = pragma::find_suppressed_lines(source, &parsed);
        Ok(parsed)
    }

    /// Returns the segments that overlap `text_range`.
    pub fn find_overlapping_segments(&self, text_range: &Span) -> &[TextSegment] {
        let candidates = &self.segments
            [self.segments.partition_point(|segment| segment.text_range.end <= text_range.start)..];
        &candidates
            [..candidates.partition_point(|segment| segment.text_range.start < text_range.end)]
    }

    /// Returns the union of the styles of the segments that overlap `text_range`.
    pub(crate) fn collect_styles(&self, text_range: &Span) -> Style {
        self.find_overlapping_segments(text_range).iter().map(|segment| segment.style).collect()
    }

    /// Returns the source range from the first to the last character of `text_range`, or `0..0` if
    /// it overlaps no segment.
    pub fn to_source_range(&self, text_range: &Span) -> Span {
        let segments = self.find_overlapping_segments(text_range);
        let (Some(first), Some(last)) = (segments.first(), segments.last()) else { return 0..0 };
        let mut start = first.source_range.start;
        if first.is_verbatim() {
            start += text_range.start.saturating_sub(first.text_range.start);
        }
        let mut end = last.source_range.end;
        if last.is_verbatim() {
            end -= last.text_range.end.saturating_sub(text_range.end);
        }
        start..end.max(start)
    }

    /// Iterates over the indices in `blocks`, skipping the descendants of each yielded block.
    pub(crate) fn iter_outermost_blocks(&self, blocks: Span) -> impl Iterator<Item = usize> {
        let check_index = move |index: usize| (index < blocks.end).then_some(index);
        std::iter::successors(check_index(blocks.start), move |&block| {
            check_index(self.blocks[block].subtree_end)
        })
    }

    pub(crate) fn iter_child_blocks(&self, parent: usize) -> impl Iterator<Item = usize> {
        self.iter_outermost_blocks(parent + 1..self.blocks[parent].subtree_end)
    }
}

fn parse_format(scanner: &mut Scanner<'_>, source: &str, format: Format) {
    let full_range = 0..source.len();
    match format {
        Format::Page(Dialect::Rst) => rst::parse_page(scanner, source),
        Format::Page(Dialect::Plain) => {
            scanner.push_text(source, full_range, Style::empty());
        }
        Format::Page(dialect) => markdown::parse_page(scanner, source, dialect),
        Format::Html => html::parse_html(scanner, source, full_range),
        Format::Csv(delimiter, cell_dialect) => {
            scanner.with_block(BlockKind::Table, 0, |scanner| {
                csv::parse_rows(scanner, source, full_range, delimiter, cell_dialect);
            });
        }
        Format::Toc => yaml::parse_toc(scanner, source),
        Format::DocComments(language) => {
            doc_comments::parse_doc_comments(scanner, source, language);
        }
    }
}

impl TextSegment {
    /// Returns whether offsets in `text_range` map one-to-one to offsets in `source_range`.
    pub(super) fn is_verbatim(&self) -> bool {
        self.text_range.len() == self.source_range.len() && !self.style.contains(Style::PLACEHOLDER)
    }
}

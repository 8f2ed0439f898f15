//! Extracts prose from markup. Every format is parsed into a [`ParsedText`], so no rule depends on
//! markup syntax.

mod checkpoint;
mod code_comments;
mod csv;
mod directive;
mod doc_comments;
pub mod html;
mod include;
mod line;
mod mapped_text;
mod markdown;
mod mask;
mod names;
pub mod nodes;
mod parsed_text;
pub mod pragma;
pub(crate) mod python_tokens;
mod registry;
mod role;
mod rst;
mod scanner;
mod style;
mod syntax;
#[cfg(test)]
mod tests;
pub mod yaml;

use code_comments::CommentSyntax;
pub use doc_comments::Language;
pub use html::collect_anchors;
pub(crate) use include::{Include, IncludeRange};
use mapped_text::MappedText;
pub(crate) use mask::{MASK_BYTE, is_letter};
pub(crate) use names::{NameOccurrence, NameSet, ReferenceName};
pub(crate) use parsed_text::{Block, BlockKind};
pub use parsed_text::{Link, NestingLimitError, ParsedText, TextSegment};
pub use registry::MarkupConfig;
use scanner::Scanner;
pub use style::Style;
pub use syntax::{DollarMathMode, SyntaxOptions};

use crate::text::{Span, coalesce_spans, trim_span};

/// Separates blocks in [`ParsedText::text`], so that no word or phrase spans two of them.
pub(crate) const BLOCK_SEPARATOR: char = '\0';

/// The markup language of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// Markdown as parsed by mdBook.
    MdBook,
    /// Markdown with Sphinx's directives and roles.
    Myst,
    /// reStructuredText.
    Rst,
    /// Text without markup, as in a spreadsheet's cells.
    Plain,
}

/// The file format, which selects the parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// A page, or text that a page includes.
    Page(Dialect),
    /// An HTML fragment.
    Html,
    /// A table with this delimiter, whose cells hold this dialect.
    Csv(u8, Dialect),
    /// The `_toc.yml` of sphinx-external-toc.
    Toc,
    /// The doc comments of a source file.
    DocComments(Language),
}

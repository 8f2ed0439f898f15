//! Directives that include all or part of another file in a page.

use super::Format;
use crate::text::Span;

/// The part of a file that an include selects. The default is the whole file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct IncludeRange {
    /// Zero-based, or relative to the end if negative, as in a Python slice.
    pub start_line: Option<isize>,
    pub end_line: Option<isize>,
    /// The name after mdBook's `ANCHOR:`.
    pub anchor: Option<String>,
    /// The strings that delimit the selected part.
    pub start_marker: Option<String>,
    pub end_marker: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Include {
    /// The source range of the directive, which the included text replaces.
    pub source_range: Span,
    pub path: String,
    pub path_range: Span,
    /// The format of the included file. `None` for code, where only the range markers are checked.
    pub format: Option<Format>,
    pub range: IncludeRange,
    pub encoding: Option<String>,
    /// Whether `path` is relative to the including file rather than to the page.
    pub is_relative_to_includer: bool,
    /// Whether the directive is nested in `only` or `ifconfig`.
    pub is_conditional: bool,
}

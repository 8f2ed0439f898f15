//! Source text, spans, edits and paths. This module performs no I/O.

mod display;
mod edit;
mod location;
pub mod paths;
mod source_file;
mod span;

pub use display::escape_control_chars;
pub use edit::{Edit, apply_edits};
pub use location::{Location, Position};
pub use source_file::SourceFile;
pub(crate) use source_file::find_encoding;
pub use span::{Span, coalesce_spans, contains_offset};
pub(crate) use span::{build_byte_set, collapse_whitespace, overlaps_any_span, trim_span};

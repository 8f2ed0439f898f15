//! Span replacements that leave all other bytes of a source unchanged.

use super::span::Span;

/// Replaces a span of a source with new text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The byte range to replace.
    pub span: Span,
    /// The text to insert at `span`.
    pub replacement: String,
}

impl Edit {
    /// Creates an edit that replaces `span` with `text`.
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, replacement: text.into() }
    }

    /// Creates an edit that inserts `text` at `offset`.
    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(offset..offset, text)
    }
}

/// Applies `edits` to `source` in offset order, skipping any that overlaps an applied edit.
pub fn apply_edits(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let mut result = String::with_capacity(source.len());
    let mut copied_end = 0;
    for edit in &edits {
        if edit.span.start >= copied_end {
            result.push_str(&source[copied_end..edit.span.start]);
            result.push_str(&edit.replacement);
            copied_end = edit.span.end;
        }
    }
    result + &source[copied_end..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skips_edit_that_overlaps_earlier_edit() {
        let edits = vec![Edit::replace(3..6, "x"), Edit::replace(1..4, "y"), Edit::insert(6, "z")];
        assert_eq!(apply_edits("abcdefg", edits), "ayefzg");
    }
}

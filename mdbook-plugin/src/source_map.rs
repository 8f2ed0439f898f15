//! Maps offsets in a chapter to its source files. mdBook expands includes but keeps no such map.

use std::cell::OnceCell;

use similar::{Algorithm, DiffOp, DiffTag};
use termpin_core::commands::PinPlan;
use termpin_core::document::{Document, ExpandedText, IncludeTree, NodeOffset};
use termpin_core::markup::pragma::{Features, Suppressions};
use termpin_core::text::Span;

/// Answers queries about the source of a span in a chapter.
pub(crate) struct ChapterSourceMap<'a> {
    /// `None` for a chapter that has no source file.
    tree: Option<&'a IncludeTree>,
    chapter: &'a Document,
    /// The suppressions of each node of `tree`, or of `chapter` alone if `tree` is `None`.
    suppressions: Vec<Suppressions<'a>>,
    has_suppressions: bool,
    /// Computed on first use, because most chapters never need it.
    alignment: OnceCell<Alignment<'a>>,
}

/// The sources expanded as mdBook expands them, and a line diff between that text and the chapter.
/// The two differ where code is included, or where another preprocessor changed the chapter.
struct Alignment<'a> {
    expanded: ExpandedText<'a>,
    hunks: Vec<Hunk>,
}

/// Lines of the chapter, and the corresponding lines of the expanded text.
struct Hunk {
    chapter_range: Span,
    expanded_range: Span,
    is_equal: bool,
}

impl<'a> ChapterSourceMap<'a> {
    pub(crate) fn new(tree: Option<&'a IncludeTree>, chapter: &'a Document) -> Self {
        let tree = tree.filter(|tree| !tree.nodes.is_empty());
        let suppressions = match tree {
            Some(tree) => {
                tree.nodes.iter().map(|node| Suppressions::new(&node.document.parsed)).collect()
            }
            None => vec![Suppressions::new(&chapter.parsed)],
        };
        let has_suppressions = !chapter.parsed.pragmas.is_empty()
            || tree.is_some_and(|tree| {
                tree.nodes.iter().any(|node| !node.disabled_features.is_empty())
            });
        Self { tree, chapter, suppressions, has_suppressions, alignment: OnceCell::new() }
    }

    /// Returns whether a pragma or `exclude` disables `feature` at `span`.
    pub(crate) fn is_disabled(&self, feature: Features, span: &Span) -> bool {
        if !self.has_suppressions {
            return false;
        }
        let Some(tree) = self.tree else {
            return self.suppressions[0].find_disabled_features(span.start).contains(feature);
        };
        self.find_source_offset(tree, span).is_some_and(|NodeOffset { node_index, offset }| {
            let disabled_features = tree.nodes[node_index].disabled_features
                | self.suppressions[node_index].find_disabled_features(offset);
            disabled_features.contains(feature)
        })
    }

    /// Returns whether `plan` exempts the URL at `url_span` in the file that contains it.
    pub(crate) fn is_url_exempt(&self, plan: &PinPlan, url_span: &Span) -> bool {
        let Some(tree) = self.tree else { return false };
        let has_exemptions =
            tree.nodes.iter().any(|node| plan.is_exempt(node.document.path(), &(0..usize::MAX)));
        has_exemptions
            && self.find_source_offset(tree, url_span).is_some_and(
                |NodeOffset { node_index, offset }| {
                    plan.is_exempt(tree.nodes[node_index].document.path(), &(offset..offset + 1))
                },
            )
    }

    /// Returns whether the helper at `helper_span` follows a backslash in its source file. mdBook's
    /// `links` preprocessor removes that backslash from the chapter.
    pub(crate) fn is_escaped_in_source(&self, helper_span: &Span) -> bool {
        let Some(tree) = self.tree else { return false };
        self.find_source_offset(tree, helper_span).is_some_and(
            |NodeOffset { node_index, offset }| {
                let source_text = tree.nodes[node_index].document.source.text();
                source_text.get(..offset).is_some_and(|prefix| prefix.ends_with('\\'))
            },
        )
    }

    fn find_source_offset(&self, tree: &'a IncludeTree, span: &Span) -> Option<NodeOffset> {
        let content = self.chapter.source.text();
        let alignment = self.alignment.get_or_init(|| Alignment::new(tree, content));
        alignment.expanded.find_source_offset(alignment.to_expanded_offset(content, span)?)
    }
}

impl<'a> Alignment<'a> {
    fn new(tree: &'a IncludeTree, content: &str) -> Self {
        let expanded = ExpandedText::new(tree);
        Self { hunks: diff_lines(expanded.text(), content), expanded }
    }

    /// Maps `span` of the chapter `content` to an offset in the expanded text. In a changed hunk,
    /// the nth occurrence of the span's text maps to the nth occurrence in the expanded lines, or
    /// to their start if there is none.
    fn to_expanded_offset(&self, content: &str, span: &Span) -> Option<usize> {
        let hunk = self
            .hunks
            .get(self.hunks.partition_point(|hunk| hunk.chapter_range.end <= span.start))?;
        if hunk.is_equal {
            return Some(hunk.expanded_range.start + span.start - hunk.chapter_range.start);
        }
        let text = &content[span.clone()];
        let occurrence_index = content[hunk.chapter_range.start..span.start].matches(text).count();
        let occurrence = self.expanded.text()[hunk.expanded_range.clone()]
            .match_indices(text)
            .nth(occurrence_index);
        Some(hunk.expanded_range.start + occurrence.map_or(0, |(offset, _)| offset))
    }
}

/// Returns hunks that cover `chapter_text`, in order. Each equal line is a hunk of its own, because
/// its trailing whitespace may differ.
fn diff_lines(expanded_text: &str, chapter_text: &str) -> Vec<Hunk> {
    let expanded_starts = find_line_boundaries(expanded_text);
    let chapter_starts = find_line_boundaries(chapter_text);
    let operations = similar::capture_diff_slices(
        Algorithm::Myers,
        &split_trimmed_lines(expanded_text),
        &split_trimmed_lines(chapter_text),
    );
    let mut hunks = Vec::new();
    for (tag, expanded_lines, chapter_lines) in operations.iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            hunks.extend(expanded_lines.zip(chapter_lines).map(|(expanded_line, chapter_line)| {
                Hunk {
                    chapter_range: chapter_starts[chapter_line]..chapter_starts[chapter_line + 1],
                    expanded_range: expanded_starts[expanded_line]
                        ..expanded_starts[expanded_line + 1],
                    is_equal: true,
                }
            }));
        } else if !chapter_lines.is_empty() {
            hunks.push(Hunk {
                chapter_range: chapter_starts[chapter_lines.start]
                    ..chapter_starts[chapter_lines.end],
                expanded_range: expanded_starts[expanded_lines.start]
                    ..expanded_starts[expanded_lines.end],
                is_equal: false,
            });
        }
    }
    hunks
}

/// Splits `text` into lines without trailing whitespace, because mdBook converts CRLF to LF in
/// included text.
fn split_trimmed_lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').map(str::trim_end).collect()
}

/// Returns the start offset of each line of `text`, followed by the length of `text`.
fn find_line_boundaries(text: &str) -> Vec<usize> {
    let mut boundaries = vec![0];
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        offset += line.len();
        boundaries.push(offset);
    }
    boundaries
}

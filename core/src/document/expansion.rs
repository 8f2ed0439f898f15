//! Expands the includes of an mdBook page, with a map from the result to the source files.

use super::include_resolver::MAX_MDBOOK_INCLUDE_DEPTH;
use super::{Document, IncludeTree};
use crate::diagnostic::Result;
use crate::markup::{Dialect, Format, SyntaxOptions};
use crate::text::{Location, SourceFile, Span};

/// Maximum number of source bytes that are expanded more than once in a page. Without a limit,
/// files that include each other several times would expand to an exponential size.
const MAX_REPEATED_BYTES: usize = 1 << 20;

/// The text that mdBook's `links` preprocessor produces for a page.
///
/// Includes of code are not expanded, because they are not in the [`IncludeTree`]. Line endings and
/// the backslash of an escaped helper are kept.
pub struct ExpandedText<'a> {
    tree: &'a IncludeTree,
    text: String,
    /// Sorted by `expanded_start`, and never empty ranges.
    segments: Vec<Segment>,
}

/// A range of the expanded text that is contiguous in one file.
struct Segment {
    expanded_start: usize,
    node_index: usize,
    source_range: Span,
}

/// A byte offset in the source file of a node of an [`IncludeTree`].
#[derive(Clone, Copy, Debug)]
pub struct NodeOffset {
    /// The index in [`IncludeTree::nodes`].
    pub node_index: usize,
    /// The offset in the node's source file.
    pub offset: usize,
}

/// Enforces [`MAX_REPEATED_BYTES`].
struct RepetitionBudget {
    is_node_expanded: Vec<bool>,
    repeated_bytes: usize,
}

impl RepetitionBudget {
    /// Records an expansion of a node, and returns whether it is allowed. The first always is.
    fn try_expand(&mut self, node_index: usize, document: &Document) -> bool {
        if !std::mem::replace(&mut self.is_node_expanded[node_index], true) {
            return true;
        }
        self.repeated_bytes += document.parsed_spans.iter().map(Span::len).sum::<usize>();
        self.repeated_bytes <= MAX_REPEATED_BYTES
    }
}

impl IncludeTree {
    /// Returns whether this is an mdBook page with includes. mdBook substitutes them as text, so one
    /// table or list can span several nodes, and only the [`ExpandedText`] has the page's structure.
    pub(crate) fn has_textual_includes(&self) -> bool {
        self.nodes.len() > 1 && self.nodes[0].document.format == Format::Page(Dialect::MdBook)
    }
}

impl<'a> ExpandedText<'a> {
    /// Expands `tree`. The text is empty if the page could not be read.
    pub fn new(tree: &'a IncludeTree) -> Self {
        let mut expanded = Self { tree, text: String::new(), segments: Vec::new() };
        if !tree.nodes.is_empty() {
            let mut budget = RepetitionBudget {
                is_node_expanded: vec![false; tree.nodes.len()],
                repeated_bytes: 0,
            };
            expanded.expand_node(0, 0, &mut budget);
        }
        expanded
    }

    /// Returns the expanded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses the expanded text as a document that has the path of the page.
    pub(crate) fn parse_document(&self, syntax: &SyntaxOptions) -> Result<Document> {
        let source = SourceFile::new(&self.tree.page_path, self.text.as_str());
        Document::new(source, Format::Page(Dialect::MdBook), syntax)
    }

    /// Maps `offset` in the expanded text to its source. Returns `None` if the text is empty.
    pub fn find_source_offset(&self, offset: usize) -> Option<NodeOffset> {
        let segment = self.find_segment(offset)?;
        Some(NodeOffset {
            node_index: segment.node_index,
            offset: segment.to_source_offset(offset),
        })
    }

    /// Returns the location of `span` in the file that holds its start, truncated at the next
    /// include boundary. Returns `None` if the text is empty.
    pub(crate) fn locate_span(&self, span: &Span) -> Option<Location> {
        let segment = self.find_segment(span.start)?;
        let source = &self.tree.nodes[segment.node_index].document.source;
        Some(
            source.locate_span(
                segment.to_source_offset(span.start)..segment.to_source_offset(span.end),
            ),
        )
    }

    fn find_segment(&self, offset: usize) -> Option<&Segment> {
        self.segments[..self.segments.partition_point(|segment| segment.expanded_start <= offset)]
            .last()
    }

    fn expand_node(&mut self, node_index: usize, depth: usize, budget: &mut RepetitionBudget) {
        let node = &self.tree.nodes[node_index];
        if !budget.try_expand(node_index, &node.document) {
            return;
        }
        let children =
            if depth < MAX_MDBOOK_INCLUDE_DEPTH { node.children.as_slice() } else { &[] };
        let text_end = if depth == 0 { usize::MAX } else { find_included_end(&node.document) };
        for span in &node.document.parsed_spans {
            let mut offset = span.start;
            for (helper_span, child_index) in
                children.iter().filter(|(helper_span, _)| span.contains(&helper_span.start))
            {
                self.push_segment(node_index, offset..helper_span.start);
                self.expand_node(*child_index, depth + 1, budget);
                offset = helper_span.end;
            }
            self.push_segment(node_index, offset..span.end.min(text_end));
        }
    }

    fn push_segment(&mut self, node_index: usize, source_range: Span) {
        if source_range.is_empty() {
            return;
        }
        let expanded_start = self.text.len();
        self.text
            .push_str(&self.tree.nodes[node_index].document.source.text()[source_range.clone()]);
        self.segments.push(Segment { expanded_start, node_index, source_range });
    }
}

impl Segment {
    /// Converts `expanded_offset`, which is clamped to the end of the segment.
    fn to_source_offset(&self, expanded_offset: usize) -> usize {
        (self.source_range.start + expanded_offset - self.expanded_start).min(self.source_range.end)
    }
}

/// Returns the source offset at which mdBook ends an included `document`: before its last line break.
fn find_included_end(document: &Document) -> usize {
    let Some(span) = document.parsed_spans.iter().rfind(|span| !span.is_empty()) else { return 0 };
    let text = &document.source.text()[span.clone()];
    span.start + text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text).len()
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;
    use crate::document::IncludeResolver;
    use crate::testing::TestProject;
    use crate::workspace::InputFile;

    fn build_tree(page: &str, included: &str) -> IncludeTree {
        let project = TestProject::new_book(&[
            ("src/a.md", page),
            ("src/b.txt", included),
            ("src/c.txt", "nested\n"),
        ]);
        let workspace = project.open_workspace();
        let path = project.resolve_path("src/a.md");
        let file = InputFile { path, format: Format::Page(Dialect::MdBook), is_published: true };
        IncludeResolver::new(&*project.system, workspace.find_main_site()).build_tree(&file)
    }

    #[test_case("a\n{{#include b.txt}}\nz\n", "b\n", "a\nb\nz\n" ; "final line break")]
    #[test_case("a\r\n{{#include b.txt}}\r\nz", "b\r\n", "a\r\nb\r\nz" ; "crlf")]
    #[test_case("a\n{{#include b.txt}}\nz", "", "a\n\nz" ; "empty file")]
    #[test_case("{{#include b.txt:2}}.", "one\ntwo\nthree\n", "two." ; "line range")]
    #[test_case("{{#include b.txt:x}}.", "ANCHOR: x\nb\nANCHOR: y\nANCHOR_END: x\n", "b." ; "anchor")]
    #[test_case("{{#include b.txt}}.", "b {{#include c.txt}}\n", "b nested." ; "nested include")]
    #[test_case("{{#include b.txt}} {{#include b.txt}}", "b\n", "b b" ; "repeated include")]
    fn expands_includes_like_mdbook(page: &str, included: &str, expected: &str) {
        assert_eq!(ExpandedText::new(&build_tree(page, included)).text(), expected);
    }

    #[test_case(0..3, "a.md", "one" ; "before include")]
    #[test_case(4..7, "b.txt", "two" ; "inside include")]
    #[test_case(4..13, "b.txt", "two" ; "across boundary")]
    #[test_case(8..13, "a.md", "three" ; "after include")]
    fn locates_span_in_source_file(span: Span, expected_file: &str, expected_text: &str) {
        let tree = build_tree("one {{#include b.txt:2}} three", "skipped\ntwo\n");
        let location = ExpandedText::new(&tree).locate_span(&span).unwrap();
        assert!(location.path().ends_with(expected_file));
        assert_eq!(&location.source.text()[location.span.clone()], expected_text);
    }

    #[test]
    fn limits_size_of_recursive_includes() {
        let tree = build_tree("{{#include b.txt}} end", &"b {{#include b.txt}}\n".repeat(20));
        let expanded = ExpandedText::new(&tree);
        assert!(expanded.text().starts_with("b b b") && expanded.text().ends_with(" end"));
        assert!(expanded.text().len() < 2 * MAX_REPEATED_BYTES);
    }
}

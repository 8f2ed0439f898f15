//! Parses a chapter, pins its links and finds its glossary entries.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use termpin_core::build::{RenderedEntry, RenderedPage, SiteBuild, rendered_entries};
use termpin_core::diagnostic::Result;
use termpin_core::document::{Document, IncludeTree};
use termpin_core::markup::pragma::Features;
use termpin_core::markup::{Dialect, Format, SyntaxOptions};
use termpin_core::pin::{PinStats, SkipReason};
use termpin_core::policy::Policy;
use termpin_core::terms::{Annotator, TermMatch};
use termpin_core::text::{SourceFile, Span, apply_edits};

use crate::anchors::{self, AnchorPosition};
use crate::source_map::ChapterSourceMap;
use crate::term_list;

pub(crate) const CHAPTER_FORMAT: Format = Format::Page(Dialect::MdBook);

/// A chapter as mdBook passes it to a preprocessor.
#[derive(Debug)]
pub(crate) struct Chapter {
    /// `None` if another preprocessor generated the chapter.
    pub source_path: Option<PathBuf>,
    /// The path relative to the book's source directory, with `/` separators.
    pub path: String,
    /// The Markdown, with its includes expanded.
    pub content: String,
}

impl Chapter {
    fn is_in_scope(&self, policy: &Policy) -> bool {
        self.source_path.as_ref().is_none_or(|path| policy.site.is_in_scope(path))
    }
}

/// The properties of the renderer that the book is preprocessed for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Renderer {
    /// Only HTML output is annotated.
    pub is_html: bool,
    /// Whether definition lists and alerts are parsed, as in mdBook 0.5 but not in 0.4.
    pub has_markdown_extensions: bool,
}

/// A parsed chapter whose links are pinned and whose terms are not yet annotated.
pub(crate) struct PinnedChapter<'a> {
    pub path: &'a str,
    /// `None` if the chapter has no source file, or if `exclude` matches it.
    pub tree: Option<&'a IncludeTree>,
    pub document: Arc<Document>,
    /// Whether the `include` and `exclude` settings select the chapter.
    pub is_in_scope: bool,
    pub entries: Vec<RenderedEntry>,
    /// For each of `entries`, the position at which an anchor can be inserted.
    pub anchor_positions: Vec<Option<AnchorPosition>>,
    /// The span of each `{{#termpin terms}}`.
    pub list_placeholders: Vec<Span>,
    pub pin_stats: PinStats,
    term_matches: OnceLock<Vec<TermMatch>>,
}

impl<'a> PinnedChapter<'a> {
    /// Parses `chapter` and pins its links.
    pub(crate) fn new(
        build: &'a SiteBuild,
        chapter: &'a Chapter,
        renderer: Renderer,
    ) -> Result<Self> {
        let policy = &build.policy;
        let tree = chapter.source_path.as_deref().and_then(|path| build.find_page(path));
        let mut document = parse_chapter(policy, tree, chapter, &chapter.content)?;
        let mut pin_stats = PinStats::default();
        if chapter.is_in_scope(policy)
            && let Some(content) = pin_links(build, tree, &document, &mut pin_stats)
        {
            document = parse_chapter(policy, tree, chapter, &content)?;
        }
        Ok(Self { pin_stats, ..Self::from_document(policy, tree, chapter, document, renderer) })
    }

    /// Parses `chapter` as a build without a release does.
    pub(crate) fn new_unpinned(
        policy: &Policy,
        tree: &'a IncludeTree,
        chapter: &'a Chapter,
        renderer: Renderer,
    ) -> Result<Self> {
        let document = parse_chapter(policy, Some(tree), chapter, &chapter.content)?;
        Ok(Self::from_document(policy, Some(tree), chapter, document, renderer))
    }

    fn from_document(
        policy: &Policy,
        tree: Option<&'a IncludeTree>,
        chapter: &'a Chapter,
        document: Arc<Document>,
        renderer: Renderer,
    ) -> Self {
        let mut entries = if tree.is_some_and(|tree| policy.has_glossary_file(tree)) {
            rendered_entries::find_rendered_entries(policy, tree, &document.parsed)
        } else {
            Vec::new()
        };
        let anchor_positions = anchors::find_anchor_positions(&document, &entries, renderer);
        for (rendered, position) in entries.iter_mut().zip(&anchor_positions) {
            rendered.is_linkable &=
                position.is_some() || rendered.entry.find_ids(&document.parsed).next().is_some();
        }
        let mut list_placeholders = term_list::find_placeholders(&document);
        if !list_placeholders.is_empty() {
            let source_map = ChapterSourceMap::new(tree, &document);
            list_placeholders.retain(|span| !source_map.is_escaped_in_source(span));
        }
        Self {
            path: &chapter.path,
            tree,
            document,
            is_in_scope: chapter.is_in_scope(policy),
            entries,
            anchor_positions,
            list_placeholders,
            pin_stats: PinStats::default(),
            term_matches: OnceLock::new(),
        }
    }

    pub(crate) fn content(&self) -> &str {
        self.document.source.text()
    }

    /// Returns the chapter's term matches. They are cached, because both the usage count and the
    /// annotation pass need them.
    pub(crate) fn get_or_find_matches(&self, annotator: &Annotator) -> &[TermMatch] {
        self.term_matches.get_or_init(|| annotator.find_matches(&self.document.parsed))
    }

    pub(crate) fn as_rendered_page(&self) -> RenderedPage<'_> {
        RenderedPage {
            name: self.path,
            source: &self.document.source,
            parsed: &self.document.parsed,
            entries: &self.entries,
        }
    }
}

/// Parses `content` as the text of `chapter`. Reuses the root of `tree` if it has the same text.
fn parse_chapter(
    policy: &Policy,
    tree: Option<&IncludeTree>,
    chapter: &Chapter,
    content: &str,
) -> Result<Arc<Document>> {
    let site = &policy.site;
    // Definitions contain code blocks, which the documents of `tree` omit.
    let keeps_verbatim_blocks = tree.is_some_and(|tree| policy.has_glossary_file(tree));
    if let Some(root) = tree.and_then(|tree| tree.nodes.first())
        && !keeps_verbatim_blocks
        && root.document.source.text() == content
    {
        return Ok(root.document.clone());
    }
    let path =
        chapter.source_path.clone().unwrap_or_else(|| site.source_directory().join(&chapter.path));
    let source = SourceFile::new(path, content);
    let syntax = SyntaxOptions { keeps_verbatim_blocks, ..site.syntax.clone() };
    match Document::new(source.clone(), CHAPTER_FORMAT, &syntax) {
        // A parse error in an excluded chapter must not fail the build.
        Err(_) if !chapter.is_in_scope(policy) => Ok(Arc::new(Document::new_unparsed(source))),
        result => result.map(Arc::new),
    }
}

/// Returns the text of `document` with its links pinned, or `None` if no link changes. Records each
/// link in `pin_stats`.
fn pin_links(
    build: &SiteBuild,
    tree: Option<&IncludeTree>,
    document: &Document,
    pin_stats: &mut PinStats,
) -> Option<String> {
    let content = document.source.text();
    let pinner = build.pin_settings.get_active_pinner()?;
    let mut links = pinner.find_versioned_links(
        document.path(),
        content,
        &document.parsed_spans,
        &document.parsed,
    );
    let source_map = ChapterSourceMap::new(tree, document);
    let mut edits = Vec::new();
    for link in links.iter_mut().filter(|link| !link.is_in_code_or_comment()) {
        if source_map.is_url_exempt(&build.pin_plan, &link.span)
            || source_map.is_disabled(Features::PIN, &link.span)
        {
            link.mark_skipped(SkipReason::Suppressed);
        }
        pin_stats.record_action(&link.action);
        edits.append(&mut link.edits);
    }
    if edits.is_empty() { None } else { Some(apply_edits(content, edits)) }
}

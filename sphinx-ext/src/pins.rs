//! Plans the changes that pin the URLs in a doctree.
//!
//! The doctree is pinned rather than the source, since translations are looked up by source text.
//! A link that is in a source file is exempt if it is exempt there. For a link that Sphinx
//! generated, the pragmas around it in the doctree decide.

use std::path::Path;

use pyo3::prelude::*;
use termpin_core::build::SiteBuild;
use termpin_core::document::IncludeTree;
use termpin_core::markup::pragma::PragmaTracker;
use termpin_core::markup::{Dialect, Format, ParsedText, SyntaxOptions};
use termpin_core::pin::exemptions::find_visible_urls;
use termpin_core::pin::{PinAction, PinStats, Pinner};
use termpin_core::text::apply_edits;

use crate::doctree::Node;
use crate::node_type::NodeKind;
use crate::page::{Page, classify_origin};
use crate::pin_edits::PinEdits;
use crate::source_links::SourceLinks;

const PLAIN_TEXT: Format = Format::Page(Dialect::Plain);

#[pyclass(frozen, eq, from_py_object, rename_all = "UPPERCASE")]
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PinPhase {
    /// After a page is parsed: pins every URL.
    Parsed,
    /// After references are resolved: pins the links that were created since.
    Resolved,
}

pub(crate) fn plan_pin_edits(
    site_build: &SiteBuild,
    source_links: &SourceLinks,
    page: &Page<'_>,
    phase: PinPhase,
) -> PinEdits {
    let Some(pinner) = site_build.pin_settings.get_active_pinner() else {
        return PinEdits::default();
    };
    let mut visitor = PinVisitor {
        pinner,
        source_links,
        page_path: &page.path,
        include_tree: site_build.find_page(&page.path),
        source_path: None,
        tracker: PragmaTracker::default(),
        stats: PinStats::default(),
        edits: PinEdits::default(),
    };
    match phase {
        PinPhase::Parsed => visitor.visit_children(page.doctree.root(), true),
        PinPhase::Resolved => visitor.visit_new_links(page.doctree.root()),
    }
    visitor.edits.with_stats(visitor.stats)
}

#[derive(Clone, Copy, PartialEq)]
enum UrlRole {
    Link,
    /// The URL of a `target` node. It is not counted and consumes no `keep`, since each link to the
    /// target has its own copy.
    Target,
}

struct PinnedLink {
    url: String,
    text: String,
}

struct PinVisitor<'a> {
    pinner: &'a Pinner,
    source_links: &'a SourceLinks,
    page_path: &'a Path,
    include_tree: Option<&'a IncludeTree>,
    /// The source of the node that is being visited.
    source_path: Option<&'a Path>,
    tracker: PragmaTracker<'a>,
    stats: PinStats,
    edits: PinEdits,
}

impl<'a> PinVisitor<'a> {
    /// `is_prose` is false in code, and in the text of a link that shows its own URL.
    fn visit_children(&mut self, parent: Node<'a>, is_prose: bool) {
        for node in parent.iter_children() {
            match node.kind() {
                // MyST leaves a bare URL as text.
                NodeKind::Text if is_prose && contains_url(node.raw_text()) => {
                    self.pin_content(node, PLAIN_TEXT);
                }
                NodeKind::Text | NodeKind::SubstitutionDefinition => {}
                NodeKind::Comment => self.visit_comment(node),
                NodeKind::Literal | NodeKind::LiteralBlock | NodeKind::MathBlock => {
                    self.visit_children(node, false);
                }
                NodeKind::Reference => {
                    let is_text_pinned = self.pin_reference(node);
                    self.visit_children(node, is_prose && !is_text_pinned);
                    self.pin_text_attributes(node);
                }
                NodeKind::Raw if node.attributes().is_html() => {
                    self.pin_content(node, Format::Html);
                }
                NodeKind::Raw => self.pin_content(node, PLAIN_TEXT),
                NodeKind::Toctree => self.pin_toctree(node),
                kind => {
                    self.pin_url_attribute(node, "uri", UrlRole::Link);
                    self.pin_url_attribute(node, "refuri", UrlRole::Target);
                    self.pin_url_attribute(node, "reftarget", UrlRole::Link);
                    self.visit_children(node, is_prose);
                    if matches!(kind, NodeKind::Image | NodeKind::Meta) {
                        self.pin_text_attributes(node);
                    }
                }
            }
        }
    }

    fn visit_new_links(&mut self, root: Node<'a>) {
        for node in root.iter_subtree() {
            match node.kind() {
                NodeKind::Reference if node.attributes().is_visited => {
                    self.tracker.visit_link();
                }
                NodeKind::Reference => _ = self.pin_reference(node),
                NodeKind::Comment => self.visit_comment(node),
                NodeKind::Raw if node.raw_text().trim_start().starts_with("<!--") => {
                    self.visit_comment(node);
                }
                _ => {}
            }
        }
    }

    fn enter_source(&mut self, node: Node<'a>) {
        self.source_path = node.find_source_path();
        if let Some(path) = self.source_path {
            self.tracker.enter(classify_origin(self.page_path, self.include_tree, path));
        }
    }

    fn visit_comment(&mut self, node: Node<'a>) {
        if may_contain_pragma(node.raw_text()) {
            self.enter_source(node);
            self.tracker.apply_comment(node.raw_text());
        }
    }

    /// Returns whether the link's text shows its URL, and so must not be pinned separately.
    fn pin_reference(&mut self, link: Node<'a>) -> bool {
        let url = link.attributes().get_string("refuri");
        if !contains_url(url) {
            return false;
        }
        self.edits.mark_visited(link);
        self.pin_url_attribute(link, "refuri", UrlRole::Link) || url.contains(&link.collect_text())
    }

    /// Returns whether the node's text changed with the URL in its attribute `name`.
    fn pin_url_attribute(&mut self, node: Node<'a>, name: &'static str, role: UrlRole) -> bool {
        let url = node.attributes().get_string(name);
        if !contains_url(url) {
            return false;
        }
        self.enter_source(node);
        let text = node.collect_text();
        let Some(pinned) = self.pin_link(url, &text, role) else { return false };
        self.edits.set_attribute(node, name, pinned.url);
        let is_text_changed = pinned.text != text;
        if is_text_changed {
            self.edits.set_text(node, pinned.text);
        }
        is_text_changed
    }

    fn pin_text_attributes(&mut self, node: Node<'a>) {
        for name in ["alt", "content", "reftitle", "title"] {
            let value = node.attributes().get_string(name);
            if contains_url(value) {
                self.enter_source(node);
                if let Some(pinned) = self.pin_text(value, PLAIN_TEXT, "", UrlRole::Link) {
                    self.edits.set_attribute(node, name, pinned);
                }
            }
        }
    }

    fn pin_content(&mut self, node: Node<'a>, format: Format) {
        let text = node.raw_text();
        if contains_url(text) || may_contain_pragma(text) {
            self.enter_source(node);
            if let Some(pinned) = self.pin_text(text, format, "", UrlRole::Link) {
                self.edits.set_text(node, pinned);
            }
        }
    }

    fn pin_toctree(&mut self, node: Node<'a>) {
        for (position, entry) in node.attributes().toctree_entries.iter().enumerate() {
            if contains_url(&entry.target) {
                self.enter_source(node);
                if let Some(pinned) = self.pin_link(&entry.target, &entry.title, UrlRole::Link) {
                    self.edits.set_toctree_entry(node, position, pinned.text, pinned.url);
                }
            }
        }
    }

    fn is_exempt(&mut self, url: &str, text: &str, role: UrlRole) -> bool {
        let is_exempt_in_doctree = role == UrlRole::Link && self.tracker.visit_link();
        self.source_links
            .is_exempt(self.include_tree, url, text, self.source_path)
            .unwrap_or(is_exempt_in_doctree)
    }

    /// Returns `None` if the link does not change.
    fn pin_link(&mut self, url: &str, text: &str, role: UrlRole) -> Option<PinnedLink> {
        // The URL contains another, as in the query of a redirect.
        if url.matches("://").count() > 1 {
            let pinned_url = self.pin_text(url, PLAIN_TEXT, text, role)?;
            let text = if text == url { pinned_url.clone() } else { text.to_owned() };
            return Some(PinnedLink { url: pinned_url, text });
        }
        if self.is_exempt(url, text, role) {
            return None;
        }
        let action = self.pinner.classify_url(url, text)?;
        if role == UrlRole::Link {
            self.stats.record_action(&action);
        }
        let PinAction::Pin(change) = action else { return None };
        let text = match change.map_to_link_text(url, text) {
            Some(text_change) => text_change.rewrite_url(text),
            None => text.to_owned(),
        };
        Some(PinnedLink { url: change.rewrite_url(url), text })
    }

    /// Pins the URLs in `source` and applies its pragmas. `link_text` is the text of a URL that has
    /// none in `source`. Returns `None` if nothing changes.
    fn pin_text(
        &mut self,
        source: &str,
        format: Format,
        link_text: &str,
        role: UrlRole,
    ) -> Option<String> {
        let parsed = ParsedText::new(source, format, &SyntaxOptions::default()).ok()?;
        let whole_range = 0..source.len();
        let ranges = std::slice::from_ref(&whole_range);
        let links = self.pinner.find_versioned_links(Path::new(""), source, ranges, &parsed);
        let mut links = links.into_iter().peekable();
        let mut pending_pragmas = parsed.pragmas.as_slice();
        let mut edits = Vec::new();
        for url_span in find_visible_urls(source, ranges, &parsed) {
            self.tracker.advance_to(url_span.start, &mut pending_pragmas);
            while links.next_if(|link| link.span.start < url_span.start).is_some() {}
            let Some(link) = links.next_if(|link| link.span.start == url_span.start) else {
                // A link without a version also consumes a `keep`.
                self.tracker.visit_link();
                continue;
            };
            let text = link.link_texts.first().map_or(link_text, String::as_str);
            if !self.is_exempt(&link.url, text, role) {
                self.stats.record_action(&link.action);
                edits.extend(link.edits);
            }
        }
        self.tracker.advance_to(source.len(), &mut pending_pragmas);
        (!edits.is_empty()).then(|| apply_edits(source, edits))
    }
}

fn contains_url(text: &str) -> bool {
    text.contains("://")
}

fn may_contain_pragma(text: &str) -> bool {
    text.contains("termpin:")
}

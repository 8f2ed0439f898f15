"""Pins the URLs in a doctree, so that generated pages are pinned too."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from termpin import state
from termpin._core import VISITED_ATTRIBUTE, PinPhase
from termpin.walker import encode_page

logger = logging.getLogger(__name__)


class PinParsedLinks(SphinxTransform):
    """Runs before the toctrees are copied into the environment."""

    default_priority = 800

    def apply(self, **_: Any) -> None:
        build = state.builds[self.env]
        if build.core.is_pinning():
            stats = state.get_current_page_data(self.env).pin_stats
            pin_doctree(build, self.env.docname, self.document, PinPhase.PARSED, stats)


class PinResolvedLinks(SphinxPostTransform):
    """Pins the links that were created after the page was read, such as intersphinx's."""

    default_priority = 60

    def run(self, **_: Any) -> None:
        build = state.builds.get(self.env)
        if build and build.core.is_pinning():
            # A page with entries is resolved twice, and counted only when it is written.
            stats = build.resolved_pin_stats if build.terms else state.PinStats()
            pin_doctree(build, self.env.docname, self.document, PinPhase.RESOLVED, stats)


def pin_doctree(
    build: state.BuildState,
    docname: str,
    root: nodes.Element,
    phase: PinPhase,
    stats: state.PinStats,
) -> None:
    """Pins the URLs in `root`, and adds their counts to `stats`."""
    if not build.core.is_in_scope(build.get_page_path(docname)):
        return
    page = encode_page(build, docname, root, with_nested_pages=True)
    edits = build.core.plan_pin_edits(page, phase)
    for index in edits.visited_indices:
        page.nodes[index][VISITED_ATTRIBUTE] = True
    for text_edit in edits.texts:
        page.nodes[text_edit.parent_index][text_edit.position] = nodes.Text(text_edit.text)
    for edit in edits.attributes:
        replace_attribute(page.nodes[edit.node_index], edit.name, edit.value)
    for entry in edits.toctree_entries:
        page.nodes[entry.node_index]["entries"][entry.position] = (entry.title or None, entry.url)
    stats.pinned_count += edits.pinned_count
    stats.unmatched_count += edits.unmatched_count


def replace_attribute(node: nodes.Element, name: str, value: str) -> None:
    """Also updates `candidates`, in which an image has copies of its URL."""
    old_value = node[name]
    node[name] = value
    if isinstance(candidates := node.get("candidates"), dict):
        node["candidates"] = {
            media_type: value if url == old_value else url for media_type, url in candidates.items()
        }


def log_summary(app: Sphinx, error: Exception | None) -> None:
    if error or not (build := state.builds.get(app.env)):
        return
    pages = state.get_environment_data(app.env).pages.values()
    all_stats = [*(page.pin_stats for page in pages), build.resolved_pin_stats]
    pinned_count = sum(stats.pinned_count for stats in all_stats)
    unmatched_count = sum(stats.unmatched_count for stats in all_stats)
    if summary := build.core.format_pin_summary(pinned_count, unmatched_count):
        logger.info("termpin: %s", summary)

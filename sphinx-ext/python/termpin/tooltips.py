"""Writes annotations as HTML, and adds the tooltips' script, stylesheet and data to their pages.

The HTML translator records the term of each annotation that it writes. A page therefore gets the
data of its tooltips even if an extension copied or rendered them from another page's doctree.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from termpin import _core, entries, state
from termpin.node_access import get_strings

#: The term index on a `TermpinTooltip` or `TermpinLink`.
TERM_ATTRIBUTE = "termpin_term"


class TermpinTooltip(nodes.inline):
    """An annotation without a link. Its tags are attributes, so that `astext()` omits them."""


class TermpinLink(nodes.reference):
    """A link with a tooltip, which is written like any other link."""


def visit_tooltip(translator: HTML5Translator, node: TermpinTooltip) -> None:
    record_term(translator, node)
    translator.body.append(node["start_tag"])


def depart_tooltip(translator: HTML5Translator, node: TermpinTooltip) -> None:
    translator.body.append(node["end_tag"])


def visit_link(translator: HTML5Translator, node: TermpinLink) -> None:
    record_term(translator, node)
    translator.visit_reference(node)


def depart_link(translator: HTML5Translator, node: TermpinLink) -> None:
    translator.depart_reference(node)


def record_term(translator: HTML5Translator, node: nodes.Element) -> None:
    if build := state.builds.get(translator.builder.env):
        build.written_terms.setdefault(translator.document, set()).add(node[TERM_ATTRIBUTE])


def register_nodes(app: Sphinx) -> None:
    """Sphinx ignores the visitors for a format if any are registered for the builder's name."""
    if app.builder.format == "html":
        key = app.builder.name if app.builder.name in app.registry.translation_handlers else "html"
        tooltip_visitors: dict[str, Any] = {key: (visit_tooltip, depart_tooltip)}
        link_visitors: dict[str, Any] = {key: (visit_link, depart_link)}
        app.add_node(TermpinTooltip, override=True, **tooltip_visitors)
        app.add_node(TermpinLink, override=True, **link_visitors)


def add_tooltip(
    build: state.BuildState,
    terms: _core.Terms,
    link: nodes.reference,
    css_class: str,
    term_index: int,
) -> None:
    link["reftitle"] = terms.get_tooltip_title(term_index)
    link["classes"] = [
        *get_strings(link, "classes"),
        css_class,
        terms.get_tooltip_class(term_index),
    ]
    if type(link) in (nodes.reference, TermpinLink):
        # The node keeps its identity, since the document and other extensions may refer to it.
        link.__class__ = TermpinLink
        link[TERM_ATTRIBUTE] = term_index
    else:
        # A subclass has its own visitor, which does not record the term.
        build.unattributed_terms.add(term_index)


def supports_scripts(app: Sphinx) -> bool:
    """Returns False for an e-book, whose only tooltips are the `title` attributes."""
    return app.builder.format == "html" and not getattr(app.builder, "embedded", False)


def write_assets(app: Sphinx) -> None:
    """Runs before any page is written, since Sphinx adds each file's checksum to its URL."""
    if supports_scripts(app):
        static_directory = Path(app.outdir, "_static")
        static_directory.mkdir(parents=True, exist_ok=True)
        (static_directory / "termpin.js").write_text(_core.TOOLTIP_SCRIPT, encoding="utf-8")
        (static_directory / "termpin.css").write_text(_core.TOOLTIP_STYLESHEET, encoding="utf-8")


def attach_tooltips(
    app: Sphinx,
    page_name: str,
    _template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    build = state.builds.get(app.env)
    if not build or not build.terms:
        return
    term_indices = take_written_terms(build, doctree)
    if not term_indices or not context.get("body") or not supports_scripts(app):
        return
    entry_urls: dict[int, str | None] = dict.fromkeys(term_indices)
    for term_index in term_indices:
        if target := build.terms.find_link_target(term_index):
            link = entries.create_link(app.builder, page_name, target, nodes.Text(""))
            entry_urls[term_index] = link.get("refuri") or f"#{link['refid']}"
    attributes: dict[str, Any] = {"type": "application/json", "data-termpin": ""}
    app.add_js_file(None, body=build.terms.serialize_tooltips(entry_urls), **attributes)
    app.add_js_file("termpin.js", loading_method="defer")
    app.add_css_file("termpin.css")


def take_written_terms(build: state.BuildState, doctree: nodes.document | None) -> set[int]:
    """Returns the indices of the terms that may have a tooltip on the page of `doctree`."""
    page_terms = set() if doctree is None else build.written_terms.pop(doctree, set())
    # An extension rendered any other document, and may put its HTML on any page from now on.
    build.unattributed_terms.update(*build.written_terms.values())
    build.written_terms.clear()
    return page_terms | build.unattributed_terms

"""Adds anchors to the glossary entries of a page, and creates links to them."""

from __future__ import annotations

from dataclasses import dataclass

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment
from sphinx.errors import NoUri
from sphinx.util.nodes import make_refnode

from termpin import _core, state
from termpin.node_access import get_string, get_strings
from termpin.visibility import Visibility
from termpin.walker import Page, encode_page


@dataclass
class EntryPage:
    page: Page
    #: Relative to the site's root, or empty if the output omits the page.
    url: str


def encode_entry_page(build: state.BuildState, docname: str, root: nodes.Element) -> EntryPage:
    visibility = Visibility(build, docname, root)
    page = encode_page(build, docname, root)
    page.doctree.hide_nodes(
        [index for index, node in enumerate(page.nodes) if visibility.is_hidden(node)]
    )
    try:
        return EntryPage(page, build.builder.get_target_uri(docname))
    except NoUri:
        return EntryPage(page, "")


def apply_entry_edits(page: Page, edits: _core.EntryEdits) -> None:
    """Adds the anchors, and the attributes by which the annotation phase recognizes entries."""
    for entry in edits.entry_nodes:
        page.nodes[entry.node_index][_core.ENTRY_ATTRIBUTE] = entry.term_index
        if entry.name_index is not None:
            page.nodes[entry.name_index][_core.ENTRY_NAME_ATTRIBUTE] = True
    for anchor in edits.anchors:
        node = page.nodes[anchor.node_index]
        if anchor.is_target:
            child_index = anchor.next_child_index
            position = 0 if child_index is None else node.index(page.nodes[child_index])
            node.insert(position, nodes.target(ids=[anchor.id]))
        else:
            node["ids"] = [*get_strings(node, "ids"), anchor.id]


def create_link(
    builder: Builder, from_docname: str, target: _core.LinkTarget, text: nodes.Node
) -> nodes.reference:
    if target.url:
        return nodes.reference("", "", text, internal=False, refuri=target.url)
    if builder.name == "singlehtml":
        # `make_refnode` would write two fragments in some versions of Sphinx.
        return nodes.reference("", "", text, internal=True, refuri=f"#{target.anchor}")
    return make_refnode(builder, from_docname, target.docname, target.anchor, text)


def resolve_term_reference(
    _app: Sphinx, env: BuildEnvironment, node: addnodes.pending_xref, text: nodes.Element
) -> nodes.Element | None:
    """Resolves a `:term:` role that has any name of any entry on a page."""
    build = state.builds.get(env)
    if not build or not build.terms or node.get("reftype") != "term" or node.get("intersphinx"):
        return None
    term_index = build.terms.find_term_index(get_string(node, "reftarget"))
    if term_index is None or not (target := build.terms.find_link_target(term_index)):
        return None
    return create_link(build.builder, node.get("refdoc", env.docname), target, text)

"""Adds anchors, term lists and annotations to each doctree that is about to be written."""

from __future__ import annotations

from contextlib import suppress

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.errors import NoUri
from sphinx.util.docutils import SphinxRole

from termpin import _core, entries, state, tooltips
from termpin.node_access import extend_recursion_limit
from termpin.term_list import TermListRenderer
from termpin.walker import encode_page

#: The formats without tooltips, in which an acronym is expanded at its first use.
PRINT_FORMATS = ("latex", "man", "text", "texinfo")
#: Man pages and plain text would print the target of each link.
LINK_FORMATS = ("html", "latex")


class ClassRole(SphinxRole):
    """`termpin-mark` and `termpin-skip`, which wrap their text in a class of the same name."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.inline(self.rawtext, self.text, classes=[self.name])], []


@extend_recursion_limit()
def process_doctree(app: Sphinx, doctree: nodes.document, output_docname: str) -> None:
    build = state.builds.get(app.env)
    # Directives such as `todolist` resolve their content in a document that has no source.
    if not build or not build.terms or not doctree.get("source"):
        return
    pages: list[tuple[str, nodes.Element]] = [(output_docname, doctree)]
    if app.builder.name == "singlehtml" or app.builder.format != "html":
        pages += [(node["docname"], node) for node in doctree.findall(addnodes.start_of_file)]
    docnames = {docname for docname, _ in pages}
    build.stale_pages -= docnames
    if build.terms.is_empty():
        return
    renderer = TermListRenderer(app.builder, build.terms, output_docname)
    page_data = state.get_environment_data(app.env).pages
    for docname, root in reversed(pages):
        if docname in build.entry_pages:
            entry_page = entries.encode_entry_page(build, docname, root)
            edits = build.terms.plan_entry_edits(entry_page)
            entries.apply_entry_edits(entry_page.page, edits)
            for paragraph in edits.abbreviation_paragraphs:
                renderer.replace_abbreviations(entry_page.page, paragraph)
        if docname in page_data and page_data[docname].has_term_list:
            renderer.fill_placeholders(root, docname)
    if app.builder.format in ("html", *PRINT_FORMATS):
        annotator = Annotator(build, build.terms, doctree, output_docname, docnames)
        for docname, root in pages:
            annotator.annotate_page(docname, root)


class AnnotationOptions:
    """The properties of the output file `output_docname`, which contains the pages `docnames`."""

    def __init__(self, build: state.BuildState, output_docname: str, docnames: set[str]):
        builder = build.builder
        self.supports_links = builder.format in LINK_FORMATS
        self.shows_todos = bool(getattr(builder.config, "todo_include_todos", True))
        self.page_urls: dict[str, str] = {}
        for docname in build.target_pages:
            if builder.name != "singlehtml" or docname in docnames:
                # The builder raises `NoUri` for a page that the output omits.
                with suppress(NoUri):
                    self.page_urls[docname] = builder.get_relative_uri(output_docname, docname)


class Annotator:
    """Annotates the pages of one doctree, which has several if the output joins them."""

    def __init__(
        self,
        build: state.BuildState,
        terms: _core.Terms,
        document: nodes.document,
        output_docname: str,
        docnames: set[str],
    ):
        self.build = build
        self.terms = terms
        self.document = document
        self.output_docname = output_docname
        self.options = AnnotationOptions(build, output_docname, docnames)

    def annotate_page(self, docname: str, root: nodes.Element) -> None:
        if not self.build.core.is_in_scope(self.build.get_page_path(docname)):
            return
        page = encode_page(self.build, docname, root)
        edits = self.terms.plan_annotation_edits(page, self.options)
        for replacement in edits.replacements:
            parent = page.nodes[replacement.parent_index]
            # Otherwise docutils searches the ancestors for the document, for each new child.
            parent.document = self.document
            children = [self.render_segment(segment) for segment in replacement.segments]
            parent[replacement.start : replacement.end] = children
        for node_index, term_index in edits.explicit_links:
            link = page.nodes[node_index]
            tooltips.add_tooltip(self.build, self.terms, link, "termpin-ref", term_index)

    def render_segment(self, segment: _core.Segment) -> nodes.Node:
        text = nodes.Text(segment.text)
        if (term_index := segment.term_index) is None:
            return text
        if not (target := segment.link_target):
            tooltip = tooltips.TermpinTooltip(
                "", "", text, start_tag=segment.start_tag, end_tag=segment.end_tag
            )
            tooltip[tooltips.TERM_ATTRIBUTE] = term_index
            return tooltip
        link = entries.create_link(self.build.builder, self.output_docname, target, text)
        if self.build.builder.format == "html":
            tooltips.add_tooltip(self.build, self.terms, link, "termpin-term", term_index)
        return link

"""The `termpin-terms` directive, which lists all entries in alphabetical order."""

from __future__ import annotations

from docutils import nodes
from sphinx.builders import Builder
from sphinx.errors import NoUri
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from termpin import _core, entries, state
from termpin.node_access import get_strings
from termpin.walker import Page

PLACEHOLDER_CLASS = "termpin-terms"

#: The node class for each `DefinitionNode.tag` that needs no special handling.
NODE_CLASSES: dict[str, type[nodes.Element]] = {
    "p": nodes.paragraph,
    "ul": nodes.bullet_list,
    "ol": nodes.enumerated_list,
    "li": nodes.list_item,
    "tr": nodes.row,
    "em": nodes.emphasis,
    "strong": nodes.strong,
    "sub": nodes.subscript,
    "sup": nodes.superscript,
}
NODE_ATTRIBUTES = {"ul": {"bullet": "*"}, "ol": {"enumtype": "arabic"}}


class TermListDirective(SphinxDirective):
    """Creates a placeholder, since the definitions are known only after all pages are read."""

    def run(self) -> list[nodes.Node]:
        state.get_current_page_data(self.env).has_term_list = True
        return [nodes.container(classes=[PLACEHOLDER_CLASS])]


def find_placeholders(root: nodes.Element) -> list[nodes.container]:
    return [
        node
        for node in root.findall(nodes.container)
        if get_strings(node, "classes")[:1] == [PLACEHOLDER_CLASS]
    ]


class TermListRenderer:
    """Creates definition lists whose links are relative to the output page `output_docname`."""

    def __init__(self, builder: Builder, terms: _core.Terms, output_docname: str):
        self.builder = builder
        self.terms = terms
        self.output_docname = output_docname
        self.is_html = builder.format == "html"

    def fill_placeholders(self, root: nodes.Element, docname: str) -> None:
        for index, placeholder in enumerate(find_placeholders(root)):
            if not placeholder.children:
                # Only the first list on a page gets anchors, which keeps them unique.
                anchor_docname = docname if index == 0 else ""
                term_indices = self.terms.sort_term_indices()
                placeholder += create_definition_list(
                    [self.render_item(term_index, anchor_docname) for term_index in term_indices]
                )

    def replace_abbreviations(self, page: Page, edit: _core.AbbreviationParagraph) -> None:
        """Replaces lines such as `*[CU]: compute unit`, which Sphinx would show as plain text."""
        parent = page.nodes[edit.parent_index]
        paragraph = page.nodes[edit.node_index]
        items = [self.render_item(term_index, "", anchor) for term_index, anchor in edit.items]
        position = parent.index(paragraph)
        parent[position + 1 : position + 1] = create_definition_list(items)
        if edit.kept_indices:
            paragraph[:] = [page.nodes[index] for index in edit.kept_indices]
        else:
            del parent[position]

    def render_item(
        self, term_index: int, docname: str, anchor: str | None = None
    ) -> nodes.Element:
        """Without `anchor`, the item gets an id only if links to the term target `docname`."""
        item = self.terms.build_list_item(term_index, docname)
        name = nodes.term("", item.names)
        if anchor := anchor or item.anchor:
            name.insert(0, nodes.target(ids=[anchor]))
        definition = self.render_into(nodes.definition(), item.blocks)
        return nodes.definition_list_item("", name, definition)

    def render_into(
        self, parent: nodes.Element, children: list[_core.DefinitionNode]
    ) -> nodes.Element:
        for child in children:
            parent += self.render_node(child)
        return parent

    def render_node(self, node: _core.DefinitionNode) -> nodes.Node:
        match node.tag:
            case "":
                return nodes.Text(node.text)
            case "math" | "math-block":
                return self.render_math(node)
            case "code":
                return nodes.literal(node.text, node.text)
            case "pre":
                return nodes.literal_block(node.text, node.text, language="text")
            case "table":
                return self.render_table(node)
            case "td":
                return nodes.entry("", self.render_into(nodes.paragraph(), node.children))
            case "s":
                return self.render_strikethrough(node)
            case "a":
                return self.render_link(node)
            case tag:
                element = NODE_CLASSES[tag](**NODE_ATTRIBUTES.get(tag, {}))
                return self.render_into(element, node.children)

    def render_math(self, node: _core.DefinitionNode) -> nodes.Node:
        """Uses MathML in HTML, since Sphinx has already decided which pages load MathJax."""
        formula: nodes.Node = nodes.math(node.text, node.text)
        if self.is_html and node.mathml:
            formula = nodes.raw("", node.mathml, format="html")
        elif self.is_html:
            formula = nodes.literal(node.text, node.text)
        return formula if node.tag == "math" else nodes.paragraph("", "", formula)

    def render_strikethrough(self, node: _core.DefinitionNode) -> nodes.Node:
        """docutils has no strikethrough node, so formats other than HTML omit the text."""
        if not self.is_html:
            return nodes.Text("")
        inline = nodes.inline("", "", nodes.raw("", "<s>", format="html"))
        self.render_into(inline, node.children)
        inline += nodes.raw("", "</s>", format="html")
        return inline

    def render_table(self, node: _core.DefinitionNode) -> nodes.Node:
        rows = [self.render_into(nodes.row(), row.children) for row in node.children]
        column_count = max(len(row) for row in rows)
        for row in rows:
            row += [nodes.entry() for _ in range(column_count - len(row))]
        columns = [nodes.colspec(colwidth=1) for _ in range(column_count)]
        group = nodes.tgroup("", *columns, nodes.tbody("", *rows), cols=column_count)
        return nodes.table("", group, classes=["colwidths-auto"])

    def render_link(self, node: _core.DefinitionNode) -> nodes.Node:
        """Returns only the link's text if the output does not contain its target."""
        text = self.render_into(nodes.inline(), node.children)
        term_index = node.target_term_index
        try:
            if term_index is not None and (target := self.terms.find_link_target(term_index)):
                return entries.create_link(self.builder, self.output_docname, target, text)
            url = self.resolve_url(node)
        except NoUri:
            return text
        return nodes.reference("", "", text, refuri=url, internal=":" not in url) if url else text

    def resolve_url(self, link: _core.DefinitionNode) -> str | None:
        env = self.builder.env
        docname = env.path2doc(str(link.target_path)) if link.target_path else None
        if docname and docname in env.found_docs:
            return self.builder.get_relative_uri(self.output_docname, docname)
        url = link.target_url
        if url and url.startswith("/"):
            return relative_uri(self.builder.get_target_uri(self.output_docname), url[1:])
        return url


def create_definition_list(items: list[nodes.Element]) -> list[nodes.Element]:

    return [nodes.definition_list("", *items, classes=["termpin-skip"])] if items else []

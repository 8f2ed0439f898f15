"""Finds the text that the output omits, by running extensions' visitors on a copy of the page."""

from __future__ import annotations

import copy
import re
from html.parser import HTMLParser
from typing import Any

from docutils import frontend, nodes
from docutils.utils import new_document
from docutils.writers import html4css1, manpage
from sphinx import addnodes
from sphinx.util import logging

from termpin import state
from termpin.node_access import get_strings, is_standard

logger = logging.getLogger(__name__)

#: The formats whose translators omit nodes. The others write all of a doctree, or none of it.
RENDERED_FORMATS = ("html", "latex", "man", "texinfo", "text")
STANDARD_WRITERS = ("docutils.writers.", "sphinx.writers.")
#: The same classes as in the core's HTML scanner.
HIDING_CLASSES = frozenset(("hidden", "d-none", "sd-d-none"))
VOID_TAGS = frozenset(("area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"))
#: What a probe writes in place of a text node, with the node's `id()`.
TOKEN = re.compile(r"termpin(\d+)x")


class Visibility:
    """The nodes of one page that the builder's output omits or hides."""

    def __init__(self, build: state.BuildState, docname: str, root: nodes.Element):
        builder = build.builder
        self.builder = builder
        self.docname = docname
        self.root = root
        self.hidden_ids: set[int] = set()
        #: The copy of each node, by the original's `id()`. Empty until the first probe.
        self.copies: dict[int, Any] = {}
        handlers = build.registry.translation_handlers
        self.handlers = handlers.get(builder.name, handlers.get(builder.format, {}))
        if builder.format in RENDERED_FORMATS:
            self.translator_class = build.registry.get_translator_class(builder)
            self.probe_children(root)

    def is_hidden(self, node: nodes.Node) -> bool:
        return id(node) in self.hidden_ids or (
            self.builder.format == "html"
            and isinstance(node, nodes.Element)
            and not HIDING_CLASSES.isdisjoint(get_strings(node, "classes"))
        )

    def has_custom_visitor(self, node: nodes.Node) -> bool:
        """Resolves the visitor as `SphinxTranslator.dispatch_visit` does."""
        for node_class in type(node).__mro__:
            if node_class.__name__ in self.handlers:
                return True
            if visitor := getattr(self.translator_class, f"visit_{node_class.__name__}", None):
                return not visitor.__module__.startswith(STANDARD_WRITERS)
        return False

    def probe_children(self, parent: nodes.Node) -> None:
        for node in parent.children:
            if not node.children or isinstance(node, addnodes.start_of_file):
                continue
            if not self.has_custom_visitor(node):
                self.probe_children(node)
                continue
            try:
                output = self.render_copy(node)
            except Exception as error:
                # A visitor may depend on state that only a real write sets.
                if is_standard(node):
                    self.probe_children(node)
                else:
                    self.hidden_ids.add(id(node))
                    message = "termpin: %s: definitions omit a %s node, whose visitor raised %r"
                    logger.info(message, self.docname, type(node).__name__, error)
            else:
                visited_ids = set(map(int, TOKEN.findall(output)))
                if self.builder.format == "html":
                    output = extract_visible_text(output)
                visible_ids = set(map(int, TOKEN.findall(output)))
                self.hide_omitted(
                    node, visited_ids, visible_ids, normalize_text(TOKEN.sub("", output))
                )

    def hide_omitted(
        self, node: nodes.Node, visited_ids: set[int], visible_ids: set[int], written_text: str
    ) -> bool:
        """Returns whether `node` has visible text. Visitors wrote `written_text` themselves."""
        if isinstance(node, nodes.Text):
            copy_id = id(self.copies[id(node)])
            is_visible = copy_id in visible_ids or (
                copy_id not in visited_ids and is_written(node, written_text)
            )
        else:
            results = [
                self.hide_omitted(child, visited_ids, visible_ids, written_text)
                for child in node.children
            ]
            is_visible = any(results)
        # An empty table cell or a target has no text, but is part of the structure.
        if not is_visible and next(node.findall(nodes.Text), None) is not None:
            self.hidden_ids.add(id(node))
        return is_visible

    def copy_tree(self, node: nodes.Node, parent: Any) -> Any:
        """Unlike `deepcopy`, calls no `__init__`, which an extension may have overridden."""
        duplicate: Any
        if isinstance(node, nodes.Text):
            duplicate = nodes.Text(str(node))
        else:
            duplicate = object.__new__(type(node))
            vars(duplicate).update(vars(node))
        if isinstance(node, nodes.Element):
            duplicate.attributes = {
                name: copy.copy(value) if isinstance(value, (list, dict, set)) else value
                for name, value in node.attributes.items()
            }
            duplicate.children = [self.copy_tree(child, duplicate) for child in node.children]
        duplicate.parent = parent
        self.copies[id(node)] = duplicate
        return duplicate

    def render_copy(self, node: nodes.Node) -> str:
        """Returns what custom visitors write for `node`, with a `TOKEN` for each visited text."""
        if not self.copies:
            self.copy_tree(self.root, self.root.parent)
        with logging.suppress_logging():
            translator = self.create_translator()
            self.walk_copy(self.copies[id(node)], translator)
        if self.builder.format == "text":
            return " ".join(flatten_strings(translator.states))
        return "".join(translator.body)

    def walk_copy(self, root: nodes.Node, translator: Any) -> None:
        """Calls only custom visitors, and none for a node without text, such as a diagram."""
        visit, depart = translator.dispatch_visit, translator.dispatch_departure
        copy_ids = set(map(id, root.findall(nodes.Text)))
        write = translator.add_text if self.builder.format == "text" else None

        def dispatch_visit(node: nodes.Node) -> None:
            if isinstance(node, nodes.Text):
                # A visitor may create text nodes of its own from `astext()`.
                text = f" termpin{id(node)}x " if id(node) in copy_ids else normalize_text(node)
                (write or translator.body.append)(text)
            elif next(node.findall(nodes.Text), None) is None:
                raise nodes.SkipNode
            elif self.has_custom_visitor(node):
                visit(node)

        def dispatch_departure(node: nodes.Node) -> None:
            if not isinstance(node, nodes.Text) and self.has_custom_visitor(node):
                depart(node)

        translator.dispatch_visit = dispatch_visit
        translator.dispatch_departure = dispatch_departure
        root.walkabout(translator)

    def create_translator(self) -> Any:
        """Sphinx sets up the builder and the settings only once it starts to write."""
        builder: Any = copy.copy(self.builder)
        builder.current_docname, builder.secnumbers, builder.fignumbers = self.docname, {}, {}
        settings = frontend.get_default_settings(html4css1.Writer, manpage.Writer)
        manual_settings = ("title", "subtitle", "authors", "author", "section", "texinfo_filename")
        vars(settings).update(
            dict.fromkeys(manual_settings, ""), texinfo_elements={}, texinfo_dir_entry=""
        )
        vars(settings).update(builder.env.settings)
        document = new_document(self.docname, settings)
        if builder.format != "latex":
            return builder.create_translator(document, builder)
        theme = builder.themes.get(builder.config.latex_theme)
        translator = builder.create_translator(document, builder, theme)
        translator.curfilestack.append(self.docname)
        return translator


def flatten_strings(value: object) -> list[str]:
    if isinstance(value, (list, tuple)):
        return [text for item in value for text in flatten_strings(item)]
    return [value] if isinstance(value, str) else []


def normalize_text(text: str) -> str:
    """Keeps only letters and digits, which no writer escapes."""
    return "".join(filter(str.isalnum, text))


def is_written(node: nodes.Text, written_text: str) -> bool:
    """Compares all the text of the enclosing block, since one word could match by accident."""
    block: nodes.Node = node
    while isinstance(block, (nodes.Text, nodes.Inline)) and is_standard(block) and block.parent:
        block = block.parent
    text = normalize_text("".join(block.findall(nodes.Text)))
    return bool(text) and text in written_text


def extract_visible_text(html: str) -> str:
    parser = VisibleTextParser()
    parser.feed(html)
    parser.close()
    return "".join(parser.parts)


class VisibleTextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        #: Each open tag, and whether it hides its content.
        self.open_tags: list[tuple[str, bool]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        is_hidden = (
            tag in ("script", "style", "template")
            or "hidden" in attributes
            or "display:none" in attributes.get("style", "").replace(" ", "")
            or not HIDING_CLASSES.isdisjoint(attributes.get("class", "").split())
        )
        if tag not in VOID_TAGS:
            # A reader can open an inactive tab.
            self.open_tags.append((tag, is_hidden and attributes.get("role") != "tabpanel"))

    def handle_endtag(self, tag: str) -> None:
        for index in reversed(range(len(self.open_tags))):
            if self.open_tags[index][0] == tag:
                del self.open_tags[index:]
                return

    def handle_data(self, data: str) -> None:
        if not any(is_hidden for _, is_hidden in self.open_tags):
            self.parts.append(data)

"""Encodes a doctree for `_core`, which returns its results by node index."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.ext.todo import todo_node

from termpin import state
from termpin._core import Doctree, NodeKind, NodeType
from termpin.node_access import STANDARD_MODULES, extend_recursion_limit

#: A class has the kind of the first row that lists one of its base classes.
NODE_KINDS: list[tuple[NodeKind, type | tuple[type, ...]]] = [
    (NodeKind.RAW, nodes.raw),
    (NodeKind.COMMENT, nodes.comment),
    (NodeKind.SECTION, nodes.section),
    (NodeKind.LITERAL, nodes.literal),
    (NodeKind.MATH, nodes.math),
    (NodeKind.IMAGE, nodes.image),
    (NodeKind.PROBLEMATIC, nodes.problematic),
    (NodeKind.FOOTNOTE_REFERENCE, nodes.footnote_reference),
    (NodeKind.CITATION, (nodes.citation_reference, addnodes.manpage)),
    (NodeKind.SUPERSCRIPT, nodes.superscript),
    (NodeKind.SUBSCRIPT, nodes.subscript),
    (NodeKind.EMPHASIS, (nodes.emphasis, nodes.title_reference)),
    (NodeKind.STRONG, nodes.strong),
    (NodeKind.REFERENCE, nodes.reference),
    (NodeKind.PENDING_REFERENCE, addnodes.pending_xref),
    (NodeKind.LITERAL_BLOCK, (nodes.literal_block, nodes.doctest_block)),
    (NodeKind.MATH_BLOCK, nodes.math_block),
    (NodeKind.SIGNATURE, addnodes.desc_signature),
    (NodeKind.FIXED_TEXT, (nodes.FixedTextElement, nodes.option_group, nodes.label, nodes.docinfo)),
    (NodeKind.FIXED_TEXT, (addnodes.index, addnodes.productionlist)),
    (NodeKind.SYSTEM_MESSAGE, nodes.system_message),
    (NodeKind.SUBSTITUTION_DEFINITION, nodes.substitution_definition),
    (NodeKind.TOCTREE, addnodes.toctree),
    (NodeKind.NESTED_PAGE, addnodes.start_of_file),
    (NodeKind.TITLE, nodes.title),
    (NodeKind.RUBRIC, nodes.rubric),
    (NodeKind.CAPTION, nodes.caption),
    (NodeKind.TERM, nodes.term),
    (NodeKind.FIELD_NAME, nodes.field_name),
    (NodeKind.LABEL, (nodes.subtitle, nodes.abbreviation)),
    (NodeKind.PARAGRAPH, (nodes.paragraph, nodes.line)),
    (NodeKind.GLOSSARY, addnodes.glossary),
    (NodeKind.CLASSIFIER, nodes.classifier),
    (NodeKind.DEFINITION, (nodes.definition, nodes.field_body)),
    (NodeKind.BULLET_LIST, nodes.bullet_list),
    (NodeKind.ENUMERATED_LIST, nodes.enumerated_list),
    (NodeKind.LIST_ITEM, nodes.list_item),
    (NodeKind.TABLE_GROUP, nodes.tgroup),
    (NodeKind.TABLE_HEAD, nodes.thead),
    (NodeKind.ROW, nodes.row),
    (NodeKind.CELL, nodes.entry),
    (NodeKind.FOOTNOTE, (nodes.footnote, nodes.citation)),
    (NodeKind.META, nodes.meta),
    (NodeKind.TODO, todo_node),
    (NodeKind.OTHER, nodes.Element),
]

#: The exact classes whose text may be split around an annotation. The HTML writer requires the
#: parent of a link to be a `TextElement`, and an extension's visitor may depend on its children.
ANNOTATION_PARENTS = frozenset(
    (
        *(nodes.paragraph, nodes.line, nodes.attribution, nodes.classifier, nodes.target),
        *(nodes.emphasis, nodes.strong, nodes.inline),
        *(addnodes.compact_paragraph, addnodes.centered, addnodes.versionmodified),
    )
)


def create_node_type(node_class: type) -> NodeType:
    kinds = (kind for kind, base_classes in NODE_KINDS if issubclass(node_class, base_classes))
    return NodeType(
        next(kinds, NodeKind.OPAQUE),
        is_standard=node_class.__module__ in STANDARD_MODULES,
        is_inline=issubclass(node_class, nodes.Inline),
        is_text_element=issubclass(node_class, nodes.TextElement),
        is_verbatim=issubclass(node_class, (addnodes.not_smartquotable, nodes.title_reference)),
        allows_annotations=node_class in ANNOTATION_PARENTS,
    )


OPAQUE_TYPE = create_node_type(object)


class NodeTypeCache(dict[type, NodeType | None]):
    """Maps a node class to its type, or to None if it is a text node."""

    def __missing__(self, node_class: type) -> NodeType | None:
        if issubclass(node_class, nodes.Element):
            self[node_class] = create_node_type(node_class)
        else:
            self[node_class] = None if issubclass(node_class, nodes.Text) else OPAQUE_TYPE
        return self[node_class]


NODE_TYPES = NodeTypeCache()


@dataclass
class Page:
    docname: str
    path: Path
    doctree: Doctree
    #: The docutils node for each node index.
    nodes: list[Any]


@extend_recursion_limit()
def encode_page(
    build: state.BuildState, docname: str, root: nodes.Element, *, with_nested_pages: bool = False
) -> Page:
    """Encodes `root`. In output that joins pages, it has the other pages as descendants."""
    page = Page(docname, build.get_page_path(docname), Doctree(), [root])
    skipped_type = None if with_nested_pages else NODE_TYPES[addnodes.start_of_file]
    page.doctree.start_element(NODE_TYPES[type(root)] or OPAQUE_TYPE, root.attributes, root.source)
    encode_children(root, page.doctree, page.nodes, skipped_type)
    page.doctree.end_element()
    return page


def encode_children(
    parent: Any, doctree: Doctree, indexed_nodes: list[Any], skipped_type: NodeType | None
) -> None:
    """This loop runs for every node in up to four phases, so all other logic is in `_core`."""
    for node in parent.children:
        indexed_nodes.append(node)
        node_type = NODE_TYPES[type(node)]
        if node_type is None:
            doctree.add_text(node)
            continue
        if node_type is OPAQUE_TYPE:
            doctree.start_element(node_type, None, None)
        else:
            doctree.start_element(node_type, node.attributes, node.source)
            if node_type is not skipped_type:
                encode_children(node, doctree, indexed_nodes, skipped_type)
        doctree.end_element()

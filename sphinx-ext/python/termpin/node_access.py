"""Reads doctree nodes without assuming that an extension's nodes behave like the standard ones."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from docutils import nodes

STANDARD_MODULES = ("docutils.nodes", "sphinx.addnodes")
#: The most stack frames that a Termpin traversal uses for each frame of `Node.walkabout`.
FRAMES_PER_LEVEL = 3


def is_standard(node: nodes.Node) -> bool:
    """False for every class from an extension, since even a subclass can have its own visitor."""
    return type(node).__module__ in STANDARD_MODULES


def get_string(node: nodes.Element, name: str) -> str:
    """Returns the attribute `name`, or "" if it is missing or has another type."""
    value = node.attributes.get(name)
    return value if isinstance(value, str) else ""


def get_strings(node: nodes.Element, name: str) -> list[str]:
    """Returns the strings in the list attribute `name`, which may also be one string of words."""
    value = node.attributes.get(name)
    if isinstance(value, (list, tuple, set)):
        return [item for item in value if isinstance(item, str)]
    return value.split() if isinstance(value, str) else []


@contextmanager
def extend_recursion_limit() -> Iterator[None]:
    """Lets a recursive traversal handle any doctree depth that Sphinx's writers handle."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit * FRAMES_PER_LEVEL)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)

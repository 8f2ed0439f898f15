"""Defines the directive and roles of sphinxcontrib-spelling when that extension is not loaded."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.domains import Domain
from sphinx.util.docutils import SphinxDirective, SphinxRole


class WordListDirective(SphinxDirective):
    """Creates no nodes, since the core reads the words from the source file."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        return []


class WordRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return [nodes.Text(self.text)], []


class SpellingDomain(Domain):
    name = label = "spelling"
    directives = {"word-list": WordListDirective}  # noqa: RUF012
    roles = {"word": WordRole(), "ignore": WordRole()}  # noqa: RUF012

    def merge_domaindata(self, *_: Any, **__: Any) -> None:
        """Does nothing, since the domain stores no data."""

    def resolve_any_xref(self, *_: Any, **__: Any) -> list[Any]:
        return []


def add_domain_if_missing(app: Sphinx, _: Config) -> None:
    if not app.registry.has_domain(SpellingDomain.name):
        app.add_domain(SpellingDomain)
        app.add_directive("spelling", WordListDirective)

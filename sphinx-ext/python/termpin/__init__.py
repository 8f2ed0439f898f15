"""Glossary links, acronym tooltips, release pinning and spell checking for Sphinx."""

# Importing `typing` would slow down every start of the command line.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: "Sphinx") -> "ExtensionMetadata":
    # The import is local because the command line works without Sphinx.
    from termpin.extension import setup

    return setup(app)

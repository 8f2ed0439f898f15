"""The data that Termpin keeps during a build, and from one build to the next."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn
from weakref import WeakKeyDictionary

from docutils import nodes
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment
from sphinx.registry import SphinxComponentRegistry
from sphinx.util import logging

from termpin import _core

logger = logging.getLogger(__name__)

#: Increase this after changing a pickled class, or an attribute that is stored in doctrees.
ENV_VERSION = 4


@dataclass
class PinStats:
    pinned_count: int = 0
    #: The number of links to a moving version that match no rule.
    unmatched_count: int = 0


@dataclass
class PageData:
    """The results of reading one page."""

    pin_stats: PinStats = field(default_factory=PinStats)
    has_term_list: bool = False
    included_paths: list[Path] = field(default_factory=list)
    #: Prose that is in no source page, each with the path of the file that it was generated from.
    generated_texts: list[tuple[Path, str]] = field(default_factory=list)


@dataclass
class EnvironmentData:
    """Pickled with the environment, so it must not hold an object from `_core`."""

    pages: dict[str, PageData] = field(default_factory=dict)
    #: The pin fingerprint of the build that read `pages`.
    pin_fingerprint: int = 0


@dataclass
class BuildState:
    """The state of one build. Parallel workers are forks, so they inherit it."""

    core: _core.Build
    builder: Builder
    registry: SphinxComponentRegistry
    #: Caches `env.doc2path`, which is slow and which every hook needs.
    page_paths: dict[str, Path]
    #: None until all pages are read and `entry_pages` are resolved.
    terms: _core.Terms | None = None
    #: The docnames of the pages that may show entries.
    entry_pages: set[str] = field(default_factory=set)
    #: The docnames of the pages that a link to a term may target.
    target_pages: set[str] = field(default_factory=set)
    #: The docnames of the pages whose annotations are out of date and not yet written.
    stale_pages: set[str] = field(default_factory=set)
    #: Counts the links that exist only after references are resolved.
    resolved_pin_stats: PinStats = field(default_factory=PinStats)
    #: The indices of the terms whose annotations the HTML translator wrote, by document, since the
    #: last page was completed.
    written_terms: dict[nodes.document, set[int]] = field(default_factory=dict)
    #: The indices of the terms whose annotations may be on any page.
    unattributed_terms: set[int] = field(default_factory=set)
    #: Why the diagnostics fail the build, if they do.
    failure_hint: str | None = None

    def get_page_path(self, docname: str) -> Path:
        return self.page_paths.get(docname) or Path(self.builder.env.doc2path(docname))


builds: WeakKeyDictionary[BuildEnvironment, BuildState] = WeakKeyDictionary()


def get_environment_data(env: BuildEnvironment) -> EnvironmentData:
    data: EnvironmentData = vars(env).setdefault("termpin", EnvironmentData())
    return data


def get_current_page_data(env: BuildEnvironment) -> PageData:
    """Returns the data of the page that Sphinx is reading."""
    return get_environment_data(env).pages.setdefault(env.docname, PageData())


def abort_build(errors: Iterable[object]) -> NoReturn:
    """Logs `errors` and exits. Any other exception would print a traceback and delete the cache."""
    logger.info("")
    for error in errors:
        logger.error("termpin: %s", error)
    raise SystemExit(2)

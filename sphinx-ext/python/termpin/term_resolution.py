"""Collects the terms from the resolved doctrees of the pages that show entries."""

from __future__ import annotations

import gc
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from termpin import _core, entries, state, term_list, tooltips
from termpin.node_access import extend_recursion_limit


@dataclass
class OutputLayout:
    reading_order: list[tuple[str, Path]]
    list_page: str | None
    is_single_page: bool
    is_print: bool


@extend_recursion_limit()
def resolve_terms(app: Sphinx, env: BuildEnvironment) -> Iterable[str]:
    """Sets `BuildState.terms` after all pages are read, and returns the docnames to write again."""
    build = state.builds[env]
    build.terms = None
    build.entry_pages = find_entry_pages(build, env)
    reading_order = compute_reading_order(env)
    list_page = find_list_page(app, reading_order)
    with pause_garbage_collector():
        entry_pages = [
            entries.encode_entry_page(build, docname, load_resolved_doctree(app, docname))
            for docname in sorted(build.entry_pages)
        ]
    layout = OutputLayout(
        reading_order=[(docname, build.get_page_path(docname)) for docname in reading_order],
        list_page=list_page,
        is_single_page=app.builder.name == "singlehtml",
        is_print=app.builder.format != "html",
    )
    build.terms = build.core.resolve_terms(entry_pages, layout)
    build.target_pages = build.entry_pages | ({list_page} if list_page else set())

    stamp_path = get_stamp_path(app)
    if stamp_path.exists() and stamp_path.read_text() == format_stamp(build.core, build.terms):
        return ()
    stamp_path.unlink(missing_ok=True)
    build.stale_pages = set(env.found_docs)
    return env.found_docs


def find_entry_pages(build: state.BuildState, env: BuildEnvironment) -> set[str]:
    glossary_paths = set(build.core.find_glossary_pages())
    docnames = {docname for docname, path in build.page_paths.items() if path in glossary_paths}
    # Only Sphinx knows of a `glossary` directive in generated text.
    objects = env.domaindata["std"]["objects"]
    docnames |= {docname for (kind, _), (docname, _) in objects.items() if kind == "term"}
    return docnames & env.all_docs.keys()


def find_list_page(app: Sphinx, reading_order: list[str]) -> str | None:
    """Returns the first page that still has a term list after `only` and `ifconfig` are applied."""
    pages = state.get_environment_data(app.env).pages
    for docname in reading_order:
        has_directive = docname in pages and pages[docname].has_term_list
        if has_directive and term_list.find_placeholders(load_resolved_doctree(app, docname)):
            return docname
    return None


def write_stamp(app: Sphinx, error: Exception | None) -> None:
    """Records the fingerprints of the output, unless the build left a stale page unwritten."""
    build = state.builds.get(app.env)
    if build and build.terms and not error and not build.stale_pages:
        get_stamp_path(app).write_text(format_stamp(build.core, build.terms))


def export_terms(app: Sphinx, error: Exception | None) -> None:
    """Writes termpin.json to the output directory, if `terms.publish` is set."""
    build = state.builds.get(app.env)
    if error or not build or not build.terms or not tooltips.supports_scripts(app):
        return
    page_urls = {
        docname: app.builder.get_target_uri(docname).partition("#")[0] or "./"
        for docname in build.target_pages
    }
    if content := build.terms.export_json(page_urls):
        Path(app.outdir, "termpin.json").write_text(content, encoding="utf-8")


def format_stamp(core: _core.Build, terms: _core.Terms) -> str:
    return f"{terms.compute_fingerprint()} {core.compute_pin_fingerprint()}"


def get_stamp_path(app: Sphinx) -> Path:
    """Returns a path that is unique to the output, since builders can share `doctreedir`."""
    checksum = zlib.crc32(f"{app.builder.name} {app.outdir}".encode(errors="replace"))
    return Path(app.doctreedir, f"termpin-{checksum:08x}.stamp")


def compute_reading_order(env: BuildEnvironment) -> list[str]:
    """Returns the docnames in toctree order, followed by those that are in no toctree."""
    visited: dict[str, None] = {}
    pending = [env.config.root_doc]
    while pending:
        if (docname := pending.pop()) not in visited and docname in env.all_docs:
            visited[docname] = None
            pending += reversed(env.toctree_includes.get(docname, ()))
    return [*visited, *sorted(env.all_docs.keys() - visited.keys())]


def load_resolved_doctree(app: Sphinx, docname: str) -> nodes.document:
    """Returns a resolved copy of a page. Sphinx logs its warnings when it writes the page."""
    doctree = app.env.get_doctree(docname)
    with logging.suppress_logging(), allow_links_to_all_pages(app.builder):
        app.env.apply_post_transforms(doctree, docname)
    return doctree


@contextmanager
def allow_links_to_all_pages(builder: Builder) -> Iterator[None]:
    """A builder that joins pages, such as LaTeX's, has empty `docnames` until it writes."""
    attributes = vars(builder)
    original_docnames = attributes.get("docnames")
    if original_docnames is not None:
        attributes["docnames"] = builder.env.found_docs
    try:
        yield
    finally:
        if original_docnames is not None:
            attributes["docnames"] = original_docnames


@contextmanager
def pause_garbage_collector() -> Iterator[None]:
    """Loading a doctree creates no garbage, but enough objects to trigger a full collection."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()

"""Connects Termpin to the events of a Sphinx build."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.typing import ExtensionMetadata

from termpin import (
    _core,
    annotator,
    entries,
    pins,
    spelling,
    spelling_domain,
    state,
    term_list,
    term_resolution,
    tooltips,
)
from termpin.settings import Settings, list_source_pages

#: Before intersphinx, so that the site's own entry takes precedence.
EARLY_PRIORITY = 400
#: After the handlers that evaluate `ifconfig`, fill in `todolist` and number the figures.
LATE_PRIORITY = 900


def setup(app: Sphinx) -> ExtensionMetadata:
    app.require_sphinx("7.4")
    # No rebuild condition: the pin fingerprint covers this value and the release's other sources.
    app.add_config_value("termpin_release", None, "", (str, type(None)))
    app.add_config_value("termpin_check_generated", False, "env", bool)
    # sphinx-autobuild runs a plain `python -m sphinx`, so a preview cannot be detected.
    app.add_config_value("termpin_preview", False, "", bool)
    app.add_directive("termpin-terms", term_list.TermListDirective)
    app.add_role("termpin-mark", annotator.ClassRole())
    app.add_role("termpin-skip", annotator.ClassRole())

    app.add_transform(spelling.CollectGeneratedText)
    app.add_transform(pins.PinParsedLinks)
    app.add_post_transform(pins.PinResolvedLinks)

    app.connect("config-inited", spelling_domain.add_domain_if_missing)
    app.connect("builder-inited", tooltips.write_assets)
    app.connect("builder-inited", tooltips.register_nodes, priority=LATE_PRIORITY)
    app.connect("env-get-outdated", start_build)
    app.connect("env-purge-doc", purge_page_data)
    app.connect("include-read", spelling.record_include)
    app.connect("env-merge-info", merge_page_data)
    app.connect("env-updated", spelling.check_site)
    app.connect("env-get-updated", term_resolution.resolve_terms, priority=LATE_PRIORITY)
    app.connect("missing-reference", entries.resolve_term_reference, priority=EARLY_PRIORITY)
    app.connect("doctree-resolved", annotator.process_doctree, priority=LATE_PRIORITY)
    app.connect("html-page-context", tooltips.attach_tooltips)
    app.connect("build-finished", term_resolution.write_stamp)
    app.connect("build-finished", term_resolution.export_terms)
    app.connect("build-finished", pins.log_summary)
    app.connect("build-finished", spelling.log_failure_hint, priority=LATE_PRIORITY)
    return {
        "version": _core.VERSION,
        "env_version": state.ENV_VERSION,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def start_build(app: Sphinx, *_: object) -> Iterable[str]:
    """Parses the site's sources, and returns the docnames that Sphinx must read again."""
    env = app.env
    page_paths = {docname: Path(env.doc2path(docname)) for docname in sorted(env.found_docs)}
    try:
        core = _core.Build(Settings(app), list_source_pages(app, page_paths.values()))
    except _core.Error as error:
        state.abort_build([error])
    state.builds[env] = state.BuildState(core, app.builder, app.registry, page_paths)

    data = state.get_environment_data(env)
    previous_fingerprint = data.pin_fingerprint
    data.pin_fingerprint = core.compute_pin_fingerprint()
    return () if data.pin_fingerprint == previous_fingerprint else env.found_docs


def purge_page_data(_app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    state.get_environment_data(env).pages.pop(docname, None)


def merge_page_data(
    _app: Sphinx, env: BuildEnvironment, docnames: Iterable[str], worker_env: BuildEnvironment
) -> None:
    worker_pages = state.get_environment_data(worker_env).pages
    state.get_environment_data(env).pages.update(
        {docname: worker_pages[docname] for docname in docnames if docname in worker_pages}
    )

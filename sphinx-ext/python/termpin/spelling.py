"""Reports diagnostics through Sphinx's logger, and fails the build if any is an error."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.util import logging

from termpin import _core, state
from termpin.walker import encode_page

logger = logging.getLogger(__name__)


def record_include(app: Sphinx, relative_path: Path, *_: object) -> None:
    path = Path(app.srcdir, relative_path).resolve()
    state.get_current_page_data(app.env).included_paths.append(path)


def check_site(app: Sphinx, env: BuildEnvironment) -> None:
    """Runs in the main process on every build, so that no cache or worker loses a diagnostic."""
    pages = [page for _, page in sorted(state.get_environment_data(env).pages.items())]
    report = state.builds[env].core.check_site(
        sorted({path for page in pages for path in page.included_paths}),
        [text for page in pages for text in page.generated_texts],
        lambda rule: is_suppressed(app, rule),
    )
    for diagnostic in report.diagnostics:
        if diagnostic.rule == "unused-baseline" and not diagnostic.is_error:
            # Correcting a typo must not fail a build that runs with -W.
            logger.info("%s: %s", diagnostic.location, diagnostic.message)
        else:
            log_warning(diagnostic)
    if report.pin_warning:
        logger.warning("termpin: %s", report.pin_warning, type="termpin", subtype="no-rules")
    for note in report.notes:
        logger.info("termpin: %s", note)
    if report.errors:
        state.abort_build(report.errors)
    if report.failure_hint and not app.config.termpin_preview:
        state.builds[env].failure_hint = report.failure_hint
        app.statuscode = 1


def log_failure_hint(app: Sphinx, _exception: Exception | None) -> None:
    """Logs why the build fails at the end of the log, and as an error, which -q does not hide."""
    build = state.builds.get(app.env)
    if build and build.failure_hint:
        # Under -W, Sphinx 7 would otherwise raise this in place of the diagnostic.
        logger.error("termpin: %s", build.failure_hint, extra={"skip_warningsiserror": True})


def is_suppressed(app: Sphinx, rule: str) -> bool:
    """Returns whether `suppress_warnings` names `rule`, with hyphens or with underscores."""
    return any(
        logging.is_suppressed_warning("termpin", subtype, app.config.suppress_warnings)
        for subtype in (rule, rule.replace("-", "_"))
    )


def log_warning(diagnostic: _core.FormattedDiagnostic) -> None:
    logger.warning(
        "%s",
        diagnostic.message,
        type="termpin",
        subtype=diagnostic.rule,
        location=diagnostic.location,
    )


class CollectGeneratedText(SphinxTransform):
    """Stores the prose that is in no source page, such as docstrings, for `check_site`."""

    default_priority = 500

    def apply(self, **_: Any) -> None:
        if self.config.termpin_check_generated:
            page = encode_page(state.builds[self.env], self.env.docname, self.document)
            texts = _core.collect_generated_texts(page)
            state.get_current_page_data(self.env).generated_texts = texts

"""Collects the config values and the source pages that `_core.Build` needs."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sphinx.application import Sphinx

from termpin._core import Error, PageFormat

# Sphinx leaves out the items of these settings when it looks for pages.
EXCLUSION_SETTINGS = ("exclude_patterns", "html_extra_path", "html_static_path", "templates_path")


class Settings:
    def __init__(self, app: Sphinx):
        config = app.config
        self.config_directory = Path(app.confdir or app.srcdir)
        self.source_directory = Path(app.srcdir)
        self.language: str | None = config.language
        self.locale_directories = [str(directory) for directory in config.locale_dirs]
        self.extensions = list(app.extensions)
        self.myst_extensions: list[str] = list(getattr(config, "myst_enable_extensions", ()))
        self.link_roles: list[str] = list(getattr(config, "extlinks", ()))
        self.exclude_patterns = [
            str(pattern) for name in EXCLUSION_SETTINGS for pattern in getattr(config, name, ())
        ]
        self.project_name: str | None = str(config.project)
        self.source_suffixes: list[tuple[str, str | None]] = list(config.source_suffix.items())
        self.root_doc: str | None = config.root_doc
        wordlists = getattr(config, "spelling_word_list_filename", None) or []
        self.spelling_wordlists = [
            str(path) for path in (wordlists if isinstance(wordlists, list) else [wordlists])
        ]
        self.theme_options = [
            (str(key), value)
            for options in (config.html_theme_options, config.html_context)
            for key, value in (options or {}).items()
            if isinstance(value, str)
        ]
        self.checks_generated_text = bool(config.termpin_check_generated)
        self.prolog_text: str | None = f"{config.rst_prolog or ''}\n{config.rst_epilog or ''}"
        self.encoding: str | None = getattr(config, "source_encoding", None)
        self.release: str | None = config.termpin_release
        self.rocm_projects_path = find_rocm_projects(app)
        if not isinstance(self.release, str | None):
            raise Error(f"termpin_release must be a string in quotes, not {self.release!r}")


def find_rocm_projects(app: Sphinx) -> Path | None:
    """Returns the path of rocm-docs-core's projects.yaml, if that extension is loaded."""
    if "rocm_docs" not in app.extensions:
        return None
    path = Path(sys.modules["rocm_docs"].__file__ or "").parent / "data" / "projects.yaml"
    return path if path.is_file() else None


@dataclass
class SourcePage:
    path: Path
    format: PageFormat


def list_source_pages(app: Sphinx, paths: Iterable[Path]) -> list[SourcePage]:
    """Returns the `paths` in a format that the core parses, and the external table of contents."""
    pages = []
    suffixes = app.config.source_suffix.items()
    for path in paths:
        parser = next((name for suffix, name in suffixes if path.name.endswith(suffix)), None)
        if parser in (None, "restructuredtext"):
            pages.append(SourcePage(path, PageFormat.RST))
        elif parser in ("markdown", "myst") or path.suffix == ".md":
            pages.append(SourcePage(path, PageFormat.MYST))
    if toc_path := find_external_toc(app):
        pages.append(SourcePage(toc_path, PageFormat.TOC))
    return pages


def find_external_toc(app: Sphinx) -> Path | None:
    """Prefers the `.in` template, from which rocm-docs-core generates the table of contents."""
    if not (raw_path := getattr(app.config, "external_toc_path", None)):
        return None
    paths = (Path(app.srcdir, f"{raw_path}{suffix}").resolve() for suffix in (".in", ""))
    return next((path for path in paths if path.is_file()), None)

#!/usr/bin/env python3
"""Times Termpin's hooks in a Sphinx build: `time_hooks.py SOURCES OUTPUT`.

Prints the milliseconds spent importing Termpin and in its hooks, then those of the whole build.
Then creates each missing image as an empty file, because Sphinx would always reread its page.
"""

import functools
import importlib
import json
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sphinx import application
from sphinx.cmd.build import build_main

HOOKS = {
    "annotator": ["process_doctree"],
    "entries": ["resolve_term_reference"],
    "extension": ["start_build", "purge_page_data"],
    "pins": ["PinParsedLinks.apply", "PinResolvedLinks.run", "log_summary"],
    "spelling": ["CollectGeneratedText.apply", "check_site", "record_include"],
    "term_resolution": ["resolve_terms", "write_stamp"],
    "tooltips": ["write_assets", "attach_tooltips"],
}

#: The duration of each outermost hook call, in seconds. Hook calls can nest.
durations: list[float] = []


def wrap_with_timer(hook: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(hook)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        start, first_nested_index = time.perf_counter(), len(durations)
        result = hook(*arguments, **options)
        durations[first_nested_index:] = [time.perf_counter() - start]
        return result

    return wrapper


def create_missing_files(sources: Path, output: Path) -> None:
    environment = pickle.loads((output / ".doctrees/environment.pickle").read_bytes())
    for names in environment.dependencies.values():
        for path in (Path(sources, name).resolve() for name in names):
            if path.is_relative_to(sources) and not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()


def main() -> None:
    start = time.perf_counter()
    for name in application.builtin_extensions:
        importlib.import_module(name)
    for module, names in HOOKS.items():
        loaded = wrap_with_timer(importlib.import_module)(f"termpin.{module}")
        for name in names:
            *path, attribute = name.split(".")
            owner = functools.reduce(getattr, path, loaded)
            setattr(owner, attribute, wrap_with_timer(getattr(owner, attribute)))
    application.builtin_extensions += ("termpin",)
    status = build_main(["-Q", "-D", "termpin_release=7.0", *sys.argv[1:]])
    print(json.dumps([1000 * sum(durations), 1000 * (time.perf_counter() - start)]))
    create_missing_files(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
    sys.exit(status)


if __name__ == "__main__":
    main()

"""Builds a site for fit_weights.py: a checkout's pages, plus the typos in its history."""

import json
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

PAGE_SUFFIXES = (".md", ".rst")
SOURCE_SUFFIXES = (".c", ".cpp", ".h", ".hpp", ".py", ".rs")
COMMIT_PATTERN = "typo|spell|grammar"
HUNK = re.compile(r"^@@ .*\n((?:-.*\n)+)((?:\+.*\n)+)", re.MULTILINE)
#: A word with two words of prose on one side, which excludes nearly all identifiers.
PROSE_WORD = (
    r"(?:\b[A-Za-z]+,? ){{2}}{0}(?:[.,:]?$|[.,:]? (?:[A-Za-z]+\b)?)"
    r"|(?<!\S){0}(?: [A-Za-z]+\b){{2}}"
)
INFLECTION = re.compile(r"(?:'?s|ed|ing)$")
#: The minimum `SequenceMatcher.ratio` of a typo and its correction.
MIN_SIMILARITY = 0.7
#: A replaced word that the pages still use this often was renamed, not corrected.
MIN_TERM_COUNT = 3
MAX_HUNK_WORD_COUNT = 300


class Correction(NamedTuple):
    path: str
    typo: str
    replacement: str
    context: str


class Site(NamedTuple):
    name: str
    pages_directory: Path
    word_count: int
    planted_typos: set[str]


def compare_hunk_words(path: str, before: str, after: str) -> Iterator[Correction]:
    """Yields each word of prose in `before` that `after` replaces with a similar word."""
    old_words, new_words = (re.findall(r"\w+(?:'\w+)?", text) for text in (before, after))
    if max(len(old_words), len(new_words)) > MAX_HUNK_WORD_COUNT:
        return
    opcodes = SequenceMatcher(None, old_words, new_words, autojunk=False).get_opcodes()
    for tag, old_start, old_end, new_start, new_end in opcodes:
        if tag != "replace" or old_end - old_start != 1 or new_end - new_start != 1:
            continue
        typo, replacement = old_words[old_start], new_words[new_start]
        similarity = SequenceMatcher(None, typo.lower(), replacement.lower()).ratio()
        is_inflection = INFLECTION.sub("", typo) == INFLECTION.sub("", replacement)
        if typo.isalpha() and not is_inflection and MIN_SIMILARITY <= similarity < 1:
            context = re.search(PROSE_WORD.format(typo), before, re.MULTILINE)
            if context:
                yield Correction(path, typo, replacement, context[0])


def find_corrections(checkout: Path) -> Iterator[Correction]:
    """Yields the corrections in the history of the pages of `checkout`, and those in its source
    files whose commit message matches `COMMIT_PATTERN`."""
    if not (checkout / ".git").exists():
        return
    command = ["git", "-C", str(checkout), "log", "--no-merges", "--no-renames", "--format="]
    command += ["-p", "-U0", "--diff-filter=M", "-i", "-E"]
    for options, suffixes in ([], PAGE_SUFFIXES), ([f"--grep={COMMIT_PATTERN}"], SOURCE_SUFFIXES):
        patterns = [f"*{suffix}" for suffix in suffixes]
        log = subprocess.check_output([*command, *options, "--", *patterns])
        for diff in re.split(r"(?m)^diff --git ", log.decode(errors="replace")):
            path = diff.partition("\n")[0].rpartition(" b/")[2]
            for hunk in HUNK.finditer(diff):
                before, after = (re.sub(r"(?m)^.", "", lines) for lines in hunk.groups())
                yield from compare_hunk_words(path, before, after)


def copy_pages(checkout: Path, pages_directory: Path) -> str:
    """Copies the pages of `checkout`, without its config and word lists. Returns their text."""
    texts = []
    for path in sorted(checkout.rglob("*")):
        if path.suffix in PAGE_SUFFIXES and path.is_file() and not path.is_symlink():
            destination = pages_directory / path.relative_to(checkout)
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, destination)
            texts.append(path.read_text(encoding="utf-8", errors="replace"))
    return "\n".join(texts)


def plant_typos(corrections: list[Correction], text: str, pages_directory: Path) -> set[str]:
    """Writes the context of each typo to a new page, and returns the typos.

    A typo from a page keeps its number of occurrences and of files. Any other is planted once, and
    only if `text` uses its correction.
    """
    word_counts = Counter(re.findall(r"\w+(?:'\w+)?", text.lower()))
    contexts_by_path: dict[str, set[str]] = defaultdict(set)
    typos: set[str] = set()
    for path, typo, replacement, context in sorted(
        corrections, key=lambda correction: not correction.path.endswith(PAGE_SUFFIXES)
    ):
        is_plantable = typo not in typos and replacement.lower() in word_counts
        if word_counts[typo.lower()] < MIN_TERM_COUNT and (
            path.endswith(PAGE_SUFFIXES) or is_plantable
        ):
            typos.add(typo)
            contexts_by_path[path].add(context)
    for index, contexts in enumerate(contexts_by_path.values()):
        page = "".join(f"{context}\n\n" for context in sorted(contexts))
        (pages_directory / f"planted-{index}.md").write_text(page, encoding="utf-8")
    return typos


def prepare_site(checkout: Path, cache_directory: Path, extra: list[Correction]) -> Site:
    """Returns the site of `checkout`, which is built in `cache_directory` unless it is there.

    `extra` is planted in addition to the corrections in its history.
    """
    pages_directory = cache_directory / checkout.name
    manifest_path = cache_directory / f"{checkout.name}.json"
    if not manifest_path.exists():
        text = copy_pages(checkout, pages_directory)
        (pages_directory / "termpin.toml").touch()
        typos = plant_typos([*find_corrections(checkout), *extra], text, pages_directory)
        manifest = {"word_count": len(text.split()), "typos": sorted(typos)}
        manifest_path.write_text(json.dumps(manifest), encoding="utf-8")
    saved = json.loads(manifest_path.read_text(encoding="utf-8"))
    return Site(checkout.name, pages_directory, saved["word_count"], set(saved["typos"]))

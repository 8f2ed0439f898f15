#!/usr/bin/env python3
"""Regenerates core/data/english.txt from Debian's `aspell-en` and `scowl` packages.

The words are those of aspell's `en` dictionary, so that a word list written for aspell remains
sufficient. SCOWL's lists give the frequency rank of each word; a lower rank is more common. The
file has one section for each rank and dialect, with a header such as `[35 us]`.
"""

import subprocess
from collections import defaultdict
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
OUTPUT = Path(__file__).parent.parent / "core/data/english.txt"
MAX_RANK = 60


def dump_aspell_words(dictionary: str) -> set[str]:
    command = ["aspell", "--encoding=utf-8", "--master", dictionary, "dump", "master"]
    return set(subprocess.check_output(command, encoding="utf-8").split())


def read_scowl_ranks() -> dict[str, int]:
    ranks: dict[str, int] = {}
    for path in SCOWL.glob("*.[0-9][0-9]"):
        if "variant" not in path.name:
            for word in path.read_text(encoding="utf-8").split():
                ranks[word] = min(int(path.suffix[1:]), ranks.get(word, MAX_RANK))
    return ranks


def is_regular_possessive(word: str, words: set[str]) -> bool:
    """Returns whether `word` needs no entry: `'s` is accepted after any word not ending in `s`."""
    stem = word.removesuffix("'s")
    return stem != word and stem in words and not stem.endswith("s")


def main() -> None:
    american = dump_aspell_words("en_US-w_accents") | dump_aspell_words("en_US")
    british = (
        dump_aspell_words("en_GB-w_accents")
        | dump_aspell_words("en_GB")
        | dump_aspell_words("en_GB-ize")
    )
    words = dump_aspell_words("en") | american | british
    ranks = read_scowl_ranks()
    sections: dict[tuple[int, str], list[str]] = defaultdict(list)
    for word in sorted(words):
        if not is_regular_possessive(word, words):
            dialects = {(True, False): "us", (False, True): "gb"}
            dialect = dialects.get((word in american, word in british), "all")
            sections[ranks.get(word, MAX_RANK), dialect].append(word)
    lines = [line for key in sorted(sections) for line in (f"[{key[0]} {key[1]}]", *sections[key])]
    OUTPUT.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

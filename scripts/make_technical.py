#!/usr/bin/env python3
"""Regenerates core/data/technical.txt from cspell and SCOWL: `make_technical.py DIRECTORY`.

DIRECTORY contains the unpacked cspell packages that THIRD-PARTY.md lists. SCOWL is Debian's
package. A word is omitted if the dictionary already has it in any letter case, or if it is one
edit away from a long or common word, whose typos it would hide.
"""

import gzip
import re
import sys
from pathlib import Path

DATA = Path(__file__).parent.parent / "core/data"
SCOWL = Path("/usr/share/dict/scowl")
SCOWL_LISTS = [
    "english-words.70",
    "american-words.70",
    "british-words.70",
    "english-proper-names.*",
]
#: Lists of word fragments, alternative spellings, and identifiers extracted from libraries.
EXCLUDED_LISTS = re.compile(r"compound|alternative|python-lib|python-common|shell-all|crates")
LETTERS = "abcdefghijklmnopqrstuvwxyz"
#: No entry may be one edit away from a dictionary word that is long or common by these limits.
MIN_LONG_WORD_LENGTH = 6
MAX_COMMON_RANK = 35


def read_dictionary_ranks() -> dict[str, int]:
    ranks: dict[str, int] = {}
    rank = 0
    for name in ("english.txt", "computing.txt"):
        for line in (DATA / name).read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                rank = int(line[1:3])
            else:
                ranks[line.lower()] = min(rank, ranks.get(line.lower(), rank))
    return ranks


def generate_single_edits(word: str) -> set[str]:
    """Returns the strings one insertion, deletion, substitution or transposition from `word`."""
    neighbors = set()
    for index in range(len(word) + 1):
        head, tail = word[:index], word[index:]
        neighbors |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        neighbors |= {head + letter + rest for letter in LETTERS for rest in (tail, tail[1:])}
    return neighbors


def is_safe(word: str, ranks: dict[str, int]) -> bool:
    lower = word.lower()
    if lower in ranks:
        return False
    if word.isupper() and len(word) < MIN_LONG_WORD_LENGTH:
        return True
    neighbors = (
        generate_single_edits(lower) - {lower.removesuffix("s"), f"{lower}s"}
    ) & ranks.keys()
    return not any(
        len(neighbor) >= MIN_LONG_WORD_LENGTH or ranks[neighbor] <= MAX_COMMON_RANK
        for neighbor in neighbors
    )


def read_entries(path: Path) -> list[str]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return re.findall(r"^[A-Za-z]{3,}$", data.decode(), re.MULTILINE)


def main() -> None:
    ranks = read_dictionary_ranks()
    paths = [
        path
        for path in Path(sys.argv[1]).glob("**/dict/*.txt*")
        if not EXCLUDED_LISTS.search(path.name)
    ]
    paths += [path for name in SCOWL_LISTS for path in SCOWL.glob(name)]
    words = {word for path in paths for word in read_entries(path) if is_safe(word, ranks)}
    (DATA / "technical.txt").write_text("\n".join(["[60 all]", *sorted(words), ""]), "utf-8")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Regenerates core/data/uncommon.txt and core/data/rare.txt from Debian's `scowl` package.

Run it after make_english.py and make_technical.py, since it omits the words that they wrote.

uncommon.txt has words that are accepted but never suggested: SCOWL's accepted variant spellings,
and its rare words that are a common word with affixes. rare.txt has the rare words that are one
edit away from a long or common word. Accepting those would hide typos, so they are reported, but
only as likely terms.
"""

import re
from collections import defaultdict

from make_technical import DATA, MAX_COMMON_RANK, SCOWL, is_safe, read_dictionary_ranks

RARE_LISTS = [
    f"{name}-words.{size}"
    for name in ("english", "american", "british", "british_z")
    for size in (70, 80)
]
PREFIXES = "anti de dis in inter mis multi non out over post pre re semi sub un under"
SUFFIXES = """s es ed ing ings er ers or ors able ible ably ability ibility ly ness al ally less
    ion ions ation ations ive ively ity ize izes ized izing ization ise ises ised ising isation"""
MIN_STEM_LENGTH = 4


def read_words(*patterns: str) -> set[str]:
    """Returns the lowercase words of the SCOWL lists that match `patterns`."""
    paths = [path for pattern in patterns for path in SCOWL.glob(pattern)]
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    return set(re.findall(r"^[a-z]{4,}$", text, re.MULTILINE))


def has_common_stem(word: str, ranks: dict[str, int]) -> bool:
    """Returns whether `word` is a common word with at most one prefix and one suffix."""
    bases = {
        word.removeprefix(prefix).removesuffix(suffix)
        for prefix in ("", *PREFIXES.split())
        if word.startswith(prefix)
        for suffix in ("", *SUFFIXES.split())
        if word.endswith(suffix)
    }
    return any(
        len(stem) >= MIN_STEM_LENGTH and stem in ranks and ranks[stem] <= MAX_COMMON_RANK
        for base in bases
        for stem in (base, f"{base}e")
    )


def main() -> None:
    ranks = read_dictionary_ranks()
    known = ranks.keys() | set((DATA / "technical.txt").read_text(encoding="utf-8").split())
    american = read_words("variant_1-words.[1-6]?", "american-words.[78]0") - known
    british = read_words("british_variant_1-words.[1-6]?", "british*-words.[78]0") - known
    variants = read_words("variant_1-words.[1-6]?", "british_variant_1-words.[1-6]?") - known
    rare_words = read_words(*RARE_LISTS) - known - variants
    safe_words = {word for word in rare_words if is_safe(word, ranks)}
    # `is_safe` allows a plural of any word, but "informations" is nearly always a mistake.
    safe_words -= {word for word in safe_words if word.removesuffix("s") in ranks}

    sections: dict[str, list[str]] = defaultdict(list)
    dialects = {(True, False): "us", (False, True): "gb"}
    for word in sorted(variants | {word for word in safe_words if has_common_stem(word, ranks)}):
        sections[dialects.get((word in american, word in british), "all")].append(word)
    lines = [line for key in sorted(sections) for line in (f"[60 {key}]", *sections[key])]
    (DATA / "uncommon.txt").write_text("\n".join([*lines, ""]), "utf-8")
    (DATA / "rare.txt").write_text("\n".join([*sorted(rare_words - safe_words), ""]), "utf-8")


if __name__ == "__main__":
    main()

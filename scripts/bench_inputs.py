"""Generates the sites, glossaries and word lists of the benchmark."""

import random
import re
import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from bench_timing import ROOT, run_command


def read_english_words() -> list[str]:
    words = (ROOT / "core/data/english.txt").read_text(encoding="utf-8").split("\n")
    return [word for word in words if word.isalpha() and word.islower()]


def generate_glossary(count: int) -> str:
    rng, words = random.Random(count), read_english_words()[:30_000]
    names = {" ".join(rng.sample(words, rng.choice((1, 2, 2)))) for _ in range(count)}
    return "".join(f"- {name}: {' '.join(rng.sample(words, 12))}.\n" for name in sorted(names))


def generate_site(site: Path, suffix: str) -> Path:
    rng, words = random.Random(1), read_english_words()[:10_000]
    code_delimiter = "`" if suffix == "md" else "``"

    def generate_paragraph() -> str:
        start, end = (" ".join(rng.choices(words, k=25)) for _ in range(2))
        typo = rng.choice(words) + rng.choice(["", "", "", "q"])
        link = "https://github.com/a/b/blob/main/c" if rng.random() < 0.1 else "*so*"
        return (
            f"The {start} {code_delimiter}run(){code_delimiter} {typo}\n{link} {end} on the CU.\n\n"
        )

    pages = {
        f"page{index}": "".join(generate_paragraph() for _ in range(30)) for index in range(80)
    }
    files = {f"src/{name}.{suffix}": f"Title\n=====\n\n{text}" for name, text in pages.items()}
    files["ACRONYMS.md"] = f"- CU: compute unit\n{generate_glossary(50)}"
    if suffix == "md":
        files["book.toml"] = ""
        files["src/SUMMARY.md"] = "".join(f"- [Page]({name}.md)\n" for name in pages)
    else:
        files["src/conf.py"] = ""
        files["src/index.rst"] = "Home\n====\n\n.. toctree::\n   :glob:\n\n   *\n"
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text, encoding="utf-8")
    return site


def copy_site(source: Path, target: Path) -> Path:
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(".git"))
    run_command("chmod -R u+w .", target)
    return target


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def generate_common_term_glossary(directory: Path) -> str:
    """Returns a glossary of 100 words of the book, each of which is on under 40% of its pages."""
    pages = [page.read_text(encoding="utf-8") for page in sorted(directory.rglob("*.md"))]
    counts = Counter(
        word for text in pages for word in sorted(set(re.findall(r"\b[a-z]{7,}\b", text)))
    )
    words = [word for word, count in counts.most_common() if count * 5 < len(pages) * 2][:200:2]
    return "".join(f"- {word}: A definition of the word in some detail.\n" for word in words)

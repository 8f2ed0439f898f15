"""Compares Termpin's scanners with Sphinx's parsers on generated pages.

Each `W` in a template is replaced with a unique misspelling.
"""

import itertools
import pickle
import random
import re
import string
from textwrap import indent

import pytest
from docutils import nodes

MISSPELLING = re.compile(r"zq[a-z]{4}")
NON_PROSE_NODES = (nodes.literal, nodes.FixedTextElement, nodes.math, nodes.title_reference)

RST_INLINE = ["W", "W,", "*W W*", "**W**", "``W W``", "`W`", ":math:`W`", ":strong:`W`", "(W)",
    "`W <https://a.example/W>`__", "``W``\\ s", "2 * W", "W|", '"``W``"', "\\*W"]  # fmt: skip
MYST_INLINE = ["W", "W,", "*W W*", "**W**", "`W W`", "$W$", "{math}`W`", "{sub}`W`", "(W)",
    "[W](https://a.example/W)", "`` W`W ``", "2 * W", "\\*W", "<https://a.example/W>"]  # fmt: skip


class PageGenerator:
    def __init__(self, seed, inline):
        self.rng, self.inline = random.Random(seed), inline

    def generate_line(self):
        return " ".join(["W", *self.rng.choices(self.inline, k=self.rng.randint(0, 4))])

    def generate_body(self, depth):
        forms = self.list_leaf_forms() + (self.list_container_forms(depth - 1) if depth else [])
        blocks = (form() for form in self.rng.choices(forms, k=self.rng.randint(1, 3)))
        return "\n\nW\n\n".join(blocks)

    def generate_item(self, marker, depth):
        return marker + indent(f"W\n\n{self.generate_body(depth)}", " " * len(marker)).lstrip()


class RstGenerator(PageGenerator):
    def list_leaf_forms(self):
        return [
            lambda: f"{self.generate_line()}\n{self.generate_line()}",
            lambda: f"{self.generate_line()} W::\n\n   W\n\n     W",
            lambda: ".. code-block:: text\n   :caption: W\n\n   W",
            lambda: ".. W\n   W",
            lambda: ">>> W\nW",
            lambda: f"| {self.generate_line()}\n|   W",
            lambda: ".. math::\n\n   W",
            lambda: '.. csv-table:: W\n   :header: W, W\n\n   W, "W, ``W``"',
            lambda: "==========  =====\nW      W W\n\n            ``W``\n==========  =====",
        ]

    def list_container_forms(self, depth):
        def generate_indented_body():
            return indent(self.generate_body(depth), "   ")

        return [
            lambda: self.generate_item("- ", depth),
            lambda: self.generate_item("#. ", depth),
            lambda: self.generate_item(":field: ", depth),
            lambda: f"W\n   W\n\n{generate_indented_body()}",
            lambda: f".. note:: W\n\n{generate_indented_body()}",
            lambda: f".. admonition:: W\n   :class: W\n\n{generate_indented_body()}",
            lambda: ".. list-table::\n\n" + indent(self.generate_item("* - ", depth), "   "),
            lambda: self.format_grid_table(self.generate_body(0), self.generate_body(depth)),
        ]

    @staticmethod
    def format_grid_table(*cells):
        # Pads each `W` to the six characters of the misspelling that replaces it.
        cells = [cell.replace("W", "W#####").split("\n") for cell in cells]
        widths = [max(map(len, lines)) + 2 for lines in cells]
        border = "+" + "+".join("-" * width for width in widths) + "+"
        rows = (
            "|"
            + "|".join(f" {text}".ljust(width) for text, width in zip(row, widths, strict=True))
            + "|"
            for row in itertools.zip_longest(*cells, fillvalue="")
        )
        return "\n".join([border, *rows, border]).replace("W#####", "W")


class MystGenerator(PageGenerator):
    def list_leaf_forms(self):
        return [
            lambda: f"{self.generate_line()}\n{self.generate_line()}",
            lambda: "```text\nW\n:::\n```",
            lambda: "~~~text\nW\n~~~",
            lambda: "```{code-block} text\n:caption: W\n\nW\n```",
            lambda: "% W",
            lambda: "(W)=\nW",
            lambda: "$$\nW\n$$",
            lambda: f"| W | W |\n|---|---|\n| {self.generate_line()} | `W` |",
            lambda: "```{eval-rst}\n.. note:: W ``W``\n```",
            lambda: f"W\n: {self.generate_line()}",
        ]

    def list_container_forms(self, depth):
        colons, ticks = ":" * (4 + depth), "`" * (4 + depth)
        return [
            lambda: self.generate_item("- ", depth),
            lambda: self.generate_item("1. ", depth),
            lambda: indent(self.generate_body(depth), "> ", lambda _: True),
            lambda: f"{colons}{{note}}\nW\n\n{self.generate_body(depth)}\n{colons}",
            lambda: (
                f"{ticks}{{admonition}} W\n:class: W\n\nW\n\n{self.generate_body(depth)}\n{ticks}"
            ),
            lambda: f"{colons}{{list-table}}\n\n{self.generate_item('* - ', depth)}\n{colons}",
        ]


def extract_prose(node):
    if isinstance(node, nodes.Text):
        return "" if "://" in node else node.astext()
    return "" if isinstance(node, NON_PROSE_NODES) else " ".join(map(extract_prose, node.children))


@pytest.mark.parametrize(
    ("suffix", "generator_class", "inline"),
    [("rst", RstGenerator, RST_INLINE), ("md", MystGenerator, MYST_INLINE)],
    ids=["rst", "myst"],
)
def test_scanner_extracts_same_prose_as_parser(project, suffix, generator_class, inline):
    words = (
        "zq" + "".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=4)
    )
    title = "Title\n=====\n\n"
    pages = {
        f"page{seed}.{suffix}": re.sub(
            "W", lambda _: next(words), title + generator_class(seed, inline).generate_body(3)
        )
        for seed in range(80)
    }
    project.write_sphinx_site(pages).write_files({"termpin.toml": "spelling.level = 'off'"})
    assert "ERROR" not in project.run_sphinx(builder="dummy").stderr

    (project.root / "termpin.toml").unlink()
    diagnostics = project.run_termpin_json("check")
    assert len(diagnostics) > 500
    for name, text in pages.items():
        doctree = (project.root / "_build/doctrees" / name).with_suffix(".doctree")
        expected = set(MISSPELLING.findall(extract_prose(pickle.loads(doctree.read_bytes()))))
        page_diagnostics = [
            diagnostic for diagnostic in diagnostics if diagnostic["path"] == f"docs/{name}"
        ]
        assert {diagnostic["text"] for diagnostic in page_diagnostics} == expected, text
        lines = text.split("\n")
        assert all(
            lines[diagnostic["line"] - 1].startswith(diagnostic["text"], diagnostic["column"] - 1)
            for diagnostic in page_diagnostics
        )

"""Tooltips contain the definitions that the generator publishes, and no other text."""

import json
import re

import pytest
from babel.messages import Catalog, pofile
from bs4 import BeautifulSoup

ENTRY = ".. glossary::\n\n   gizmo\n      A secret part."
USAGE_PAGE = "Use\n===\n\nStart the gizmo."
LONG_DEFINITION = " ".join(f"Sentence number {number} says some more." for number in range(30))
DEFINITIONS = [
    "Holds 2<sup>16</sup> *rows* of `Vec<T>`.",
    "It has:\n\n- a head\n- a tail",
    "First this.\n\n```\nrun --it\n```\n\nThen that.",
    'Needs [a link](https://a.example) & a "quote".',
    LONG_DEFINITION,
]


def indent_block(text):
    return "\n".join(f"   {line}" for line in text.split("\n"))


@pytest.mark.parametrize(
    ("page", "conf"),
    [
        (f".. only:: staff\n\n{indent_block(ENTRY)}", ""),
        (
            f".. ifconfig:: release == '0'\n\n{indent_block(ENTRY)}",
            "extensions += ['sphinx.ext.ifconfig']",
        ),
        (ENTRY, "exclude_patterns = ['glossary.rst']"),
    ],
    ids=["only", "ifconfig", "exclude-patterns"],
)
def test_omits_definitions_excluded_from_output(project, page, conf):
    project.write_sphinx_site(
        {"use.rst": USAGE_PAGE, "glossary.rst": f"Terms\n=====\n\n{page}"}, conf
    ).run_sphinx()
    assert "secret" not in project.read_file("_build/html/use.html")
    assert project.find_marks("_build/html/use.html") == []


@pytest.mark.parametrize(
    ("options", "expected_title"),
    [(["-t", "staff"], "For staff."), ([], "For not staff.")],
    ids=["tag-set", "tag-unset"],
)
def test_tag_selects_definition(project, options, expected_title):
    entries = [f".. only:: {tag}\n\n   gizmo\n      For {tag}." for tag in ("staff", "not staff")]
    glossary = "Terms\n=====\n\n" + "\n\n".join(entries)
    project.write_sphinx_site({"use.rst": USAGE_PAGE, "glossary.rst": glossary})
    # The first build has the opposite tag, so the second must replace a cached definition.
    project.run_sphinx("-W", *([] if options else ["-t", "staff"]))
    project.run_sphinx("-W", *options)
    mark = project.read_html("_build/html/use.html").select_one(".termpin-term")
    assert mark["title"] == expected_title


def test_resolves_substitutions_and_references(project):
    entry = "Terms\n=====\n\n.. glossary::\n\n   gizmo\n      Part of |name|, as in :doc:`use`."
    conf = "rst_epilog = '.. |name| replace:: Falcon'"
    project.write_sphinx_site({"use.rst": USAGE_PAGE, "glossary.rst": entry}, conf).run_sphinx("-W")
    mark = project.read_html("_build/html/use.html").select_one(".termpin-term")
    assert mark["title"] == "Part of Falcon, as in Use."


def test_translates_names_and_definitions(project):
    project.write_sphinx_site({"use.rst": USAGE_PAGE, "glossary.rst": f"Terms\n=====\n\n{ENTRY}"})
    catalog = Catalog(locale="de")
    for english, german in {
        "gizmo": "Dings",
        "A secret part.": "Ein Teil.",
        "Start the gizmo.": "Starte das Dings.",
    }.items():
        catalog.add(english, german)
    project.write_files({"docs/locales/de/LC_MESSAGES/all.po": ""})
    with (project.root / "docs/locales/de/LC_MESSAGES/all.po").open("wb") as file:
        pofile.write_po(file, catalog)
    project.run_sphinx("-W", "-D", "language=de", "-D", "gettext_compact=all")
    assert project.find_marks("_build/html/use.html") == ["Dings"]
    assert (
        project.read_html("_build/html/use.html").select_one(".termpin-term")["title"]
        == "Ein Teil."
    )


@pytest.mark.parametrize("output_directory", ["book", "_build/html"], ids=["mdbook", "sphinx"])
def test_tooltip_is_prefix_of_rendered_entry(project, output_directory):
    entries = "".join(f"## gizmo{index}x\n\n{text}\n\n" for index, text in enumerate(DEFINITIONS))
    uses = ", ".join(f"gizmo{index}x" for index in range(len(DEFINITIONS)))
    pages = {"glossary.md": f"# Terms\n\n{entries}", "use.md": f"# Use\n\nTake {uses}."}
    project.write_files({"termpin.toml": "spelling.level = 'off'"})
    if output_directory == "book":
        project.write_book(pages).run_mdbook()
    else:
        project.write_sphinx_site(pages).run_sphinx()

    def strip_non_word_characters(text):
        return re.sub(r"\W", "", text)

    glossary_text = strip_non_word_characters(
        project.read_html(f"{output_directory}/glossary.html").get_text()
    )
    page = BeautifulSoup(project.read_file(f"{output_directory}/use.html"), "html.parser")
    tooltips = json.loads(page.select_one("script[data-termpin]").string).values()
    assert len(tooltips) == len(DEFINITIONS)
    for html, name, *_ in tooltips:
        text = BeautifulSoup(html, "html.parser").get_text()
        assert name + strip_non_word_characters(text) in glossary_text
        assert text.rstrip().endswith(". …") == (text[:20] in LONG_DEFINITION)


def test_incremental_and_parallel_builds_mark_same_pages(project):
    pages = {f"p{number:02}.rst": USAGE_PAGE for number in range(22)}
    pages_without_term = dict.fromkeys(list(pages)[5:], "Other\n=====\n\nText.")
    project.write_sphinx_site(
        pages | pages_without_term | {"glossary.rst": f"Terms\n=====\n\n{ENTRY}"}
    ).run_sphinx()
    project.write_files(
        {f"docs/{name}": USAGE_PAGE for name in pages_without_term}
        | {"docs/p01.rst": "No\n==\n\nText."}
    )
    for options in ([], ["-E", "-j", "2"]):
        project.run_sphinx(*options)
        marked = [name[:3] for name in pages if project.find_marks(f"_build/html/{name[:3]}.html")]
        assert marked == ["p00", "p02", "p03", "p04", "p05"]


def test_singlehtml_mark_links_to_entry_despite_duplicate_heading(project):
    glossary = "Terms\n=====\n\ngizmo\n-----\n\nA tool.\n\nwidget\n------\n\nA part."
    project.write_sphinx_site(
        {"a.rst": f"gizmo\n=====\n\nOther.\n\n{USAGE_PAGE}", "glossary.rst": glossary}
    )
    project.run_sphinx(builder="singlehtml")
    page = project.read_html("_build/singlehtml/index.html")
    [target] = page.find_all(id=page.select_one(".termpin-term")["href"].partition("#")[2])
    assert "A tool." in target.find_next("p").get_text()

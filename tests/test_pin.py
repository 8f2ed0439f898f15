"""Pinning in builds.

In a template, `@` is a ref that must be pinned, and `develop` is one that must not change.
"""

import random
import re

import pytest
from conftest import PIN_RULE, ROOT

SITE = "https://docs.example.org"

FIXTURE_DIRECTORY = ROOT / "cli/tests/cli/fixtures"
MARKDOWN = (FIXTURE_DIRECTORY / "links.md.in").read_text()
RST = (FIXTURE_DIRECTORY / "links.rst.in").read_text()

CONFIG = f"[pin]\nkeep = ['{SITE}/*/LICENSE']\n{PIN_RULE}"


def fill_ref(text, version="develop"):
    return text.replace("@", version)


def test_build_output_matches_pinned_sources(project):
    project.write_files({"termpin.toml": f"spelling.level = 'off'\n{CONFIG}"})
    results = []
    for version, env in (("develop", {"TERMPIN_RELEASE": "1.2.3"}), ("v1.2.3", {})):
        markdown, rst = fill_ref(MARKDOWN, version), fill_ref(RST, version)
        project.write_sphinx_site({"a.md": markdown, "b.rst": rst}).write_book({"a.md": markdown})
        project.run_sphinx("-E", env=env)
        project.run_mdbook(env=env)
        pages = ("_build/html/a.html", "_build/html/b.html", "book/a.html")
        results.append(
            [
                (project.find_external_links(page), project.read_html(page).get_text())
                for page in pages
            ]
        )
    assert results[0] == results[1]
    assert all(
        f"{SITE}/v1.2.3/c.png" in links or f"{SITE}/v1.2.3/e.png" in links
        for links, _ in results[0]
    )


def test_build_pins_table_link_that_write_skips(project):
    link, rule = f"{SITE}/develop/a", "=" * 34
    table = f"Title\n=====\n\n{rule} ===\n{link} {SITE}/@/b\n{rule} ===\n"
    project.write_sphinx_site({"a.rst": fill_ref(table)}).write_files({"termpin.toml": PIN_RULE})
    assert "reST table" in project.run_termpin("pin", "--release", "1.2.3", "--write").stderr
    assert project.read_file("docs/a.rst") == fill_ref(table, "v1.2.3")
    project.run_sphinx("-W", "-D", "termpin_release=1.2.3")
    assert project.find_external_links("_build/html/a.html") == [
        f"{SITE}/v1.2.3/a",
        f"{SITE}/v1.2.3/b",
    ]


def test_build_pins_each_occurrence_of_url_independently(project):
    url, pinned_url = f"{SITE}/develop/p", f"{SITE}/v1.2.3/p"
    markdown = f"# T\n\n[a][r] [a][r]\n\n<!-- termpin: keep -->\n\n[b]({url})\n\n[r]: {url}"
    rst = f"T\n=\n\n.. _r: {url}\n\n.. termpin: keep\n\n`b <{url}>`__ and r_"
    project.write_sphinx_site(
        {
            "a.md": markdown,
            "b.rst": rst,
            "c.md": f"# T\n\n```{{include}} ../old.md\n```\n\n[b]({url})",
        }
    ).write_book({"a.md": markdown, "c.md": f"{{{{#include ../old.md}}}}\n\n[b]({url})"})
    project.write_files(
        {"old.md": f"[a]({url})", "termpin.toml": f"exclude = ['old.md']\n{PIN_RULE}"}
    )
    project.run_sphinx(env={"TERMPIN_RELEASE": "1.2.3"})
    project.run_mdbook(env={"TERMPIN_RELEASE": "1.2.3"})
    assert project.find_external_links("_build/html/b.html") == [url, pinned_url]
    for output in ("_build/html", "book"):
        assert project.find_external_links(f"{output}/a.html") == [pinned_url, pinned_url, url]
        assert project.find_external_links(f"{output}/c.html") == [url, pinned_url]


@pytest.mark.parametrize(
    ("before", "included"),
    [
        ("", f"<!-- termpin: off -->\n\n<{SITE}/develop/a>"),
        ("", f"<{SITE}/@/a>\n\n<!-- termpin: keep -->"),
        (
            "<!-- termpin: off -->",
            f"<!-- termpin: off -->\n<!-- termpin: on -->\n\n<{SITE}/develop/a>",
        ),
    ],
    ids=["unclosed-off", "trailing-keep", "nested-on"],
)
def test_pragma_scope_ends_with_included_file(project, before, included):
    after = f"<{SITE}/{'develop' if before else '@'}/b>"
    page = fill_ref(f"# T\n\n{before}\n\nINCLUDE\n\n{after}")
    project.write_sphinx_site({"a.md": page.replace("INCLUDE", "```{include} part.inc\n```")})
    project.write_book({"a.md": page.replace("INCLUDE", "{{#include part.inc}}")})
    project.write_files({"docs/part.inc": fill_ref(included), "src/part.inc": fill_ref(included)})
    project.write_files({"termpin.toml": PIN_RULE})
    expected = re.findall(r"<(https.*)>", fill_ref(f"{included}\n{after}", "v1.2.3"))
    project.run_sphinx(env={"TERMPIN_RELEASE": "1.2.3"})
    project.run_mdbook(env={"TERMPIN_RELEASE": "1.2.3"})
    assert (
        project.find_external_links("_build/html/a.html")
        == project.find_external_links("book/a.html")
        == expected
    )
    project.run_termpin("pin", "--release", "1.2.3", "--write")
    project.run_mdbook()
    assert project.find_external_links("book/a.html") == expected


def test_keep_pragma_applies_to_each_inclusion(project):
    url = f"{SITE}/develop/p"
    page, included = f"# T\n\nINCLUDE\n\nINCLUDE\n\n<{url}>", f"<!-- termpin: keep -->\n\n<{url}>"
    project.write_sphinx_site({"a.md": page.replace("INCLUDE", "```{include} ../part.inc\n```")})
    project.write_book({"a.md": page.replace("INCLUDE", "{{#include ../part.inc}}")})
    project.write_files({"part.inc": included, "termpin.toml": PIN_RULE})
    project.run_sphinx(env={"TERMPIN_RELEASE": "1.2.3"})
    project.run_mdbook(env={"TERMPIN_RELEASE": "1.2.3"})
    for output in ("_build/html", "book"):
        assert project.find_external_links(f"{output}/a.html") == [url, url, f"{SITE}/v1.2.3/p"]


#: Link syntaxes by file suffix. `{}` is the URL, and `NAME` is unique on the page.
LINK_FORMS = {
    "md": [
        "[NAME]({})",
        "[NAME][NAME-label]\n\n[NAME-label]: {}",
        "A note.[^NAME]\n\n[^NAME]: [NAME]({})",
        "> - [NAME]({})",
        '<a href="{}">NAME</a>',
    ],
    "rst": [
        "`NAME <{}>`__",
        "NAME_\n\n.. _NAME: {}",
        "A note. [#NAME]_\n\n.. [#NAME] `NAME <{}>`__",
        "|NAME|\n\n.. |NAME| replace:: `NAME <{}>`__",
        ".. note:: `NAME <{}>`__",
    ],
}


def generate_page(rng, suffix):
    """Returns a page of links to one URL, some suppressed, and the expected URL by link text."""
    comment = "<!-- termpin: {} -->" if suffix == "md" else ".. termpin: {}"
    blocks, expected = ["Title\n====="], {}
    for number in range(12):
        name = f"link{number}"
        link = rng.choice(LINK_FORMS[suffix]).replace("NAME", name).format(f"{SITE}/develop/a")
        before, after = rng.choice([("", ""), ("", ""), ("keep", ""), ("pin off", "pin on")])
        blocks += [before and comment.format(before), link, after and comment.format(after)]
        expected[name] = f"{SITE}/{'develop' if before else 'v1.2.3'}/a"
    return "\n\n".join(blocks), expected


def test_cli_and_builds_pin_same_links(project):
    rng = random.Random(1)
    generated = {
        f"p{index}{suffix}.{suffix}": generate_page(rng, suffix)
        for index in range(6)
        for suffix in LINK_FORMS
    }
    pages = {name: text for name, (text, _) in generated.items()}
    chapters = {name: text for name, text in pages.items() if name.endswith(".md")}
    project.write_sphinx_site(pages).write_book(chapters).write_files(
        {"termpin.toml": f"spelling.level = 'off'\n{PIN_RULE}"}
    )
    for env in ({"TERMPIN_RELEASE": "1.2.3"}, {}):
        project.run_sphinx("-E", env=env)
        project.run_mdbook(env=env)
        for output_directory, names in (("_build/html", pages), ("book", chapters)):
            for name in names:
                links = project.read_html(f"{output_directory}/{name.split('.')[0]}.html").select(
                    "a[href^=http]"
                )
                assert {link.get_text(): link["href"] for link in links} == generated[name][1], (
                    output_directory,
                    name,
                )
        project.run_termpin("pin", "--release", "1.2.3", "--write")


@pytest.mark.parametrize("tag", ["v2.1", "2.1.0"])
def test_init_enables_pinning_of_repository_links(project, tag):
    blob_url = "https://github.com/acme/tool/blob"
    page = f"# Title\n\n[Code]({blob_url}/main/a.c) and [more]({blob_url}/main/later.c)"
    project.write_book({"a.md": page}).write_files({"book.toml": "", "a.c": ""})
    for command in ("init", "add .", "commit -m first", f"tag {tag}"):
        project.run_git(*command.split())
    project.run_git("remote", "add", "origin", "git@github.com:acme/tool.git")
    project.run_termpin("init")
    assert "missing-path" in project.run_mdbook().stderr
    assert project.find_external_links("book/a.html") == [
        f"{blob_url}/{tag}/a.c",
        f"{blob_url}/main/later.c",
    ]

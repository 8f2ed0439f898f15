"""The preprocessor, in real mdBook builds."""

import json
import socket
import subprocess
import sys

import pytest
from conftest import ENVIRONMENT, GLOSSARY, MDBOOK_EXECUTABLES, PIN_RULE, parse_locations

parametrize_mdbook_version = pytest.mark.parametrize("version", MDBOOK_EXECUTABLES)


@parametrize_mdbook_version
def test_checks_pins_and_marks_book_with_drafts_includes_and_readme(project, version):
    project.write_book(
        {
            "README.md": "# Home\n\nA CU.",
            "terms/README.md": GLOSSARY,
            "a/p.md": "{{#include ../../part.txt}}",
        }
    )
    project.write_files(
        {
            "src/SUMMARY.md": "- [A](README.md)\n- [Draft]()\n  - [B](a/p.md)\n- [C](terms/README.md)",
            "part.txt": "A [link](https://docs.example.org/develop/a) to the\nwavefront kernell.",
            "termpin.toml": f"terms.sources = ['src/terms/README.md']\n{PIN_RULE}",
        }
    )
    assert parse_locations(project.run_mdbook(version=version, status=101).stderr) == [
        "part.txt:2:11"
    ]

    project.write_files({".wordlist.txt": "kernell"})
    result = project.run_mdbook(version=version, env={"TERMPIN_RELEASE": "1.2"})
    assert "pinned 1 link to 1.2 (from TERMPIN_RELEASE); found 0 " in result.stderr
    assert project.find_external_links("book/a/p.html") == ["https://docs.example.org/v1.2/a"]
    assert project.find_marks("book/a/p.html") == ["wavefront"]
    assert project.find_marks("book/print.html") == ["CU", "wavefront"]
    project.run_mdbook("test", version=version)


@parametrize_mdbook_version
@pytest.mark.parametrize(
    "glossary",
    [
        "# G\n\n## C++\n\nOne.\n\n## C\n\nTwo.\n",
        "# G\n\n- **`C++`**: One.\n",
        "# G\n\nC++\n: One.\n",
        '# G\n\n| Term | Meaning |\n|-|-|\n| <a id="mine"></a>C++ | One. |\n',
        '# G\n\n| Term | Meaning |\n|-|-|\n| <abbr title="See">C++</abbr> | One. |\n',
        "# G\n\n{{#include ../ACRONYMS.md}}",
        "# G\n\n{{#termpin terms}}",
    ],
    ids=[
        "heading",
        "list",
        "definition-list",
        "table-with-anchor",
        "table-with-abbr",
        "include",
        "term-list",
    ],
)
def test_links_to_each_entry_format(project, version, glossary):
    project.write_book({"page.md": "Write C++.", "glossary.md": glossary})
    project.write_files({"ACRONYMS.md": "- C++: One."} if "{{" in glossary else {}).run_mdbook(
        version=version
    )
    assert project.find_marks("book/page.html") == ["C++"]
    assert project.read_html("book/page.html").select_one("a.termpin-term")


def test_term_list_rebases_links_and_escapes_text(project):
    acronyms = "- ZZ: See [it](src/a/p.md#x), [no](javascript:alert(1)) and $x<y$.\n- AA: `<b>` \\<i> 2\\*3\\*4"
    project.write_book(
        {"p.md": "`{{#termpin terms}}`", "a/p.md": "# X", "b/list.md": "{{#termpin terms}}"}
    )
    project.write_files({"ACRONYMS.md": acronyms}).run_mdbook()
    listing = project.read_html("book/b/list.html")
    assert [paragraph.get_text() for paragraph in listing.select("p")] == [
        "AA<b> <i> 2*3*4",
        "ZZSee it, no and $x<y$.",
    ]
    assert [link["href"] for link in listing.select("a")] == ["../a/p.html#x"]
    assert "{{#termpin terms}}" in project.read_html("book/p.html").get_text()


@parametrize_mdbook_version
def test_existing_link_gets_tooltip_and_counts_as_first_use(project, version):
    page = "[*A* unit](glossary.md#term-cu), [wave][w], CU, wavefront\n\n[w]: glossary.md#term-wavefront"
    project.write_book({"page.md": page, "glossary.md": GLOSSARY}).run_mdbook(version=version)
    links = project.read_html("book/page.html").select("a.termpin-ref")
    assert [(link.get_text(), link["href"]) for link in links] == [
        ("A unit", "glossary.html#term-cu"),
        ("wave", "glossary.html#term-wavefront"),
    ]
    assert project.find_marks("book/page.html") == []


def test_index_copy_of_nested_chapter_has_valid_links(project):
    project.write_book({"a/p.md": "A CU.", "glossary.md": GLOSSARY}).run_mdbook()
    assert project.find_marks("book/index.html") == ["CU"]


def test_script_stays_outside_unclosed_fence(project):
    project.write_book({"page.md": "A CU.\n\n```\ncode", "glossary.md": GLOSSARY}).run_mdbook()
    assert project.read_html("book/page.html").select_one("pre").get_text().strip() == "code"


def test_non_html_renderer_gets_pins_without_marks(project):
    page = "A CU, \\*a\\*\r\n<https://docs.example.org/develop/>\n"
    project.write_book({"page.md": page, "glossary.md": GLOSSARY}, "[output.markdown]")
    project.write_files({"termpin.toml": PIN_RULE}).run_mdbook(
        env={"MDBOOK_PREPROCESSOR__TERMPIN__PIN__RELEASE": "6.10"}
    )
    assert project.read_file("book/page.md") == page.replace("develop", "v6.10")
    assert project.read_file("book/glossary.md") == GLOSSARY


def test_preserves_unknown_json_fields(project):
    project.write_book({})
    chapter = {"name": "A", "content": "Text", "path": "a.md", "sub_items": [], "new": 1}
    book = {"sections": [{"Chapter": chapter}, "Separator"], "__non_exhaustive": None}
    context = {"root": str(project.root), "config": {}, "renderer": "html"}
    assert (
        json.loads(
            project.run_command("mdbook-termpin", input=json.dumps([context, book]).encode()).stdout
        )
        == book
    )
    assert "mdbook build" in project.run_command("mdbook-termpin", input=b"{", status=2).stderr


@parametrize_mdbook_version
def test_serve_reports_typo_as_warning(project, version):
    project.write_book({"page.md": "A kernell."})
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    command = [MDBOOK_EXECUTABLES[version], "serve", "--hostname", "127.0.0.1", "--port", port]
    with subprocess.Popen(
        command, cwd=project.root, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True
    ) as server:
        log_lines = []
        for line in server.stderr:
            log_lines.append(line)
            if "Serving on" in line:
                break
        server.kill()
    assert "Serving on" in log_lines[-1]
    assert any(line.startswith("src/page.md:1:3: warning") for line in log_lines)


def test_anchor_preserves_image_in_entry(project):
    glossary = "| Term | Meaning |\n|-|-|\n| ![icon](a.png) warp | One. |"
    project.write_book({"page.md": "A warp.", "glossary.md": glossary}).run_mdbook()
    assert project.find_marks("book/page.html") == ["warp"]
    assert project.read_html("book/glossary.html").select_one("td img")["alt"] == "icon"


#: A stub of mdbook-gettext. Like the real one, it translates only a paragraph that matches exactly.
GETTEXT_STUB = """
import json, sys

if len(sys.argv) == 1:
    context, book = json.load(sys.stdin)
    text = json.dumps(book)
    if context["config"]["book"]["language"] == "de":
        text = text.replace('"Start the CU."', '"Starte die CU."')
    print(text)
"""
GERMAN = {"MDBOOK_BOOK__LANGUAGE": "de"}


def write_translated_book(project, termpin_order):
    """Writes an English book. `termpin_order` is the `before` or `after` setting of Termpin."""
    gettext = f"[preprocessor.gettext]\ncommand = '\"{sys.executable}\" gettext_stub.py'\n"
    config = f"{termpin_order}\n{gettext}after = ['links']\n[book]\nlanguage = 'en'\n"
    project.write_book({"page.md": "Start the CU.", "glossary.md": GLOSSARY}, config)
    project.write_files({"gettext_stub.py": GETTEXT_STUB})


@parametrize_mdbook_version
def test_rejects_running_before_gettext_only_in_translated_build(project, version):
    write_translated_book(project, "before = ['gettext']")
    project.run_mdbook(version=version)
    assert project.find_marks("book/page.html") == ["CU"]
    result = project.run_mdbook(version=version, env=GERMAN, status=101)
    assert 'after = ["links", "gettext"]' in result.stderr


@parametrize_mdbook_version
def test_marks_translation_and_checks_source_language(project, version):
    write_translated_book(project, "after = ['links', 'gettext']")
    project.run_mdbook(version=version, env=GERMAN)
    assert project.read_html("book/page.html").p.get_text() == "Starte die CU."
    assert project.find_marks("book/page.html") == ["CU"]

    project.write_files({"src/page.md": "Start the CU.\n\nA kernell."})
    result = project.run_mdbook(version=version, env=GERMAN, status=101)
    assert parse_locations(result.stderr) == ["src/page.md:3:3"]


def test_logs_note_for_unchecked_translation(project):
    project.write_book({"page.md": "Text.", "page.de.md": "Das ist nicht auf Englisch."})
    assert "1 file, since translations are skipped: src/page.de.md" in project.run_mdbook().stderr

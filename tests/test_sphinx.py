"""The extension, in real Sphinx builds."""

import zipfile
import zlib

import pytest
from conftest import GLOSSARY, PIN_RULE, SPHINX_ENVIRONMENTS, parse_locations

parametrize_sphinx_version = pytest.mark.parametrize("version", SPHINX_ENVIRONMENTS)

RST_GLOSSARY = """
Glossary
========

.. glossary::

   wavefront
   warp
      Threads that run together.
"""
ACRONYMS = "| Acronym | Expansion |\n|-|-|\n| CU | compute unit |\n"


def format_page(text):
    return f"Title\n=====\n\n{text}\n"


@parametrize_sphinx_version
def test_typo_fails_cold_and_incremental_builds(project, version):
    pages = {f"p{index}.rst": format_page("Fine.") for index in range(8)}
    project.write_sphinx_site(
        pages | {"a.rst": format_page(".. include:: part.txt"), "b.md": "# Title\n\nThe kernell."}
    )
    project.write_files({"docs/part.txt": "Fine.\nA kernell."})
    for arguments in (["-j2"], ["-j2"], []):
        result = project.run_sphinx(*arguments, version=version, status=1)
        assert parse_locations(result.stderr) == ["docs/b.md:3:5", "docs/part.txt:2:3"]
    assert not project.run_sphinx(
        "-D", "suppress_warnings=termpin.unknown-word", version=version
    ).stderr


def test_cli_and_builds_report_same_locations(project):
    text = "# Kernell\n\n| a | b |\n|-|-|\n| é mallok | `x` Pytorch excused1x zorp |\n\n<p>kernell</p>\n"
    project.write_sphinx_site({"page.md": text}).write_book({"page.md": text})
    baseline = "docs/page.md\tzorp\nsrc/page.md\tzorp\n"
    project.write_files({".wordlist.txt": "PyTorch", ".termpin-baseline": baseline})
    build_output = project.run_sphinx(status=1).stderr + project.run_mdbook(status=101).stderr
    (project.root / "book.toml").rename(project.root / "src/book.toml")
    cli_output = project.run_termpin("check", "--format", "short", status=1).stdout
    assert parse_locations(build_output) == parse_locations(cli_output)
    assert len(parse_locations(cli_output)) == 8


@parametrize_sphinx_version
def test_incremental_build_applies_glossary_and_config_changes(project, version):
    pages = {
        f"p{index}.rst": format_page("A CU, a warp, a tile: https://docs.example.org/develop/")
        for index in range(7)
    }
    project.write_sphinx_site(pages | {"glossary.rst": RST_GLOSSARY}).write_files(
        {".wordlist.txt": "CU", "termpin.toml": PIN_RULE}
    )

    def build_and_find_marks(*arguments, builder="html", path="p0.html"):
        project.run_sphinx("-j2", *arguments, version=version, builder=builder)
        return project.find_marks(f"_build/{builder}/{path}")

    assert (
        build_and_find_marks()
        == build_and_find_marks(builder="dirhtml", path="p0/index.html")
        == ["warp"]
    )
    project.write_files(
        {"ACRONYMS.md": ACRONYMS, "docs/glossary.rst": RST_GLOSSARY + "\n   tile\n      A part.\n"}
    )
    assert (
        build_and_find_marks()
        == build_and_find_marks(builder="dirhtml", path="p0/index.html")
        == ["CU", "warp", "tile"]
    )
    project.write_files({"termpin.toml": f"terms.ignore = ['CU']\n{PIN_RULE}"})
    assert build_and_find_marks("-D", "termpin_release=1.0") == ["warp", "tile"]
    assert project.find_external_links("_build/html/p0.html") == ["https://docs.example.org/v1.0/"]
    build_and_find_marks()
    assert project.find_external_links("_build/html/p0.html") == [
        "https://docs.example.org/develop/"
    ]
    assert "no targets are out of date" in project.run_sphinx(version=version).stdout


@parametrize_sphinx_version
def test_annotates_output_of_each_builder(project, version):
    text = format_page("A CU and a warp.\n\nMore\n----\n\nA CU.")
    project.write_sphinx_site(
        {"a.rst": text, "b.rst": text, "glossary.rst": RST_GLOSSARY}
    ).write_files({"ACRONYMS.md": ACRONYMS})
    for builder in ("singlehtml", "epub", "latex", "man", "text"):
        assert "termpin" not in project.run_sphinx(builder=builder, version=version).stderr

    assert project.find_marks("_build/singlehtml/index.html") == ["CU", "warp", "CU"] * 2
    with zipfile.ZipFile(project.root / "_build/epub/Test.epub") as epub:
        chapter = epub.read("a.xhtml").decode()
    assert 'title="compute unit"' in chapter
    assert "termpin.js" not in chapter
    assert project.read_file("_build/text/a.txt").count("CU (compute unit)") == 1
    assert project.read_file("_build/man/test.1").count("A CU (compute unit) and a warp") == 2
    latex = project.read_file("_build/latex/test.tex")
    assert latex.count("CU (compute unit)") == 2
    assert latex.count("hyperref[\\detokenize{glossary:term-wavefront}]") == 2
    assert "label{\\detokenize{glossary:term-wavefront}}" in latex


@pytest.mark.parametrize(
    ("name", "glossary"),
    [
        ("glossary.md", GLOSSARY),
        ("glossary.md", "# G\n\n- **wavefront**: Threads.\n"),
        ("glossary.md", "# G\n\n## Wavefront\n\nThreads.\n"),
        ("glossary.rst", format_page("wavefront\n   Threads.")),
        (
            "glossary.rst",
            format_page(
                ".. list-table::\n\n   * - Term\n     - Meaning\n   * - wavefront\n     - Threads."
            ),
        ),
        ("list.rst", format_page(".. termpin-terms::")),
        ("list.md", "# G\n\n```{include} ../ACRONYMS.md\n```"),
    ],
    ids=[
        "md-table",
        "md-list",
        "md-heading",
        "rst-definition-list",
        "rst-list-table",
        "term-list",
        "include",
    ],
)
def test_marks_and_term_role_link_to_each_entry_format(project, name, glossary):
    project.write_sphinx_site(
        {
            "a.rst": format_page("A wavefront."),
            "b.rst": format_page(":term:`wavefronts`, wavefront"),
            name: glossary,
        }
    )
    project.write_files(
        {"ACRONYMS.md": "- wavefront: Threads."} if "list" in name else {}
    ).run_sphinx("-W")
    assert project.find_marks("_build/html/a.html") == ["wavefront"]
    assert project.find_marks("_build/html/b.html") == []
    mark, reference = (
        project.read_html("_build/html/a.html").a.find_next("a"),
        project.read_html("_build/html/b.html").select_one(".termpin-ref"),
    )
    assert (reference["href"], reference["title"]) == (mark["href"], mark["title"])


def test_checks_generated_text_if_enabled(project):
    conf = (
        "import os, sys; sys.path.insert(0, os.getcwd()); extensions.append('sphinx.ext.autodoc')"
    )
    project.write_sphinx_site({"a.rst": format_page(".. autofunction:: module.run")}, conf)
    project.write_files(
        {
            "docs/module.py": 'def run(mallok):\n    """Runs a kernell, not ``mallok``.\n\n    :param mallok: A zorp.\n    """\n'
        }
    )
    project.run_sphinx()
    result = project.run_sphinx("-D", "termpin_check_generated=1", status=1)
    assert parse_locations(result.stderr) == ["docs/module.py:2:15", "docs/module.py:4:22"]


def test_build_writes_baseline_for_generated_pages(project):
    project.write_sphinx_site({"made.rst": format_page("A kernell.")}).write_files(
        {".gitignore": "made.rst"}
    )
    project.run_sphinx(env={"TERMPIN_WRITE_BASELINE": "1"})
    project.run_sphinx("-W")
    (project.root / "docs/made.rst").unlink()
    assert project.find_misspellings() == []
    project.run_termpin("check", "--write-baseline")
    assert "docs/made.rst\tkernell" in project.read_file(".termpin-baseline")


def test_pins_intersphinx_and_external_toc_links(project):
    conf = """
        extensions += ["sphinx.ext.intersphinx", "sphinx_external_toc"]
        intersphinx_mapping = {"other": ("https://docs.example.org/develop/", "objects.inv")}
        termpin_release = "2.0"
        """
    header = b"# Sphinx inventory version 2\n# Project: a\n# Version: 1\n# zlib\n"
    project.write_sphinx_site({"index.rst": format_page(":ref:`other:it`")}, conf).write_files(
        {
            "docs/objects.inv": header + zlib.compress(b"it std:label -1 it.html It\n"),
            "docs/_toc.yml": "root: index\nentries:\n- url: https://docs.example.org/develop/a\n  title: Away\n",
            "termpin.toml": PIN_RULE,
        }
    )
    assert "pinned 2 links" in project.run_sphinx().stdout
    assert "develop" not in project.read_file("_build/html/index.html")


def test_rocm_docs_extension_enables_preset_and_projects(project):
    projects = "projects:\n  a:\n    target: https://rocm.docs.amd.com/projects/a/en/${version}\n    valid_versions: [docs-6.1.0]\n"
    conf = "import os, sys; sys.path.insert(0, os.getcwd()); extensions.append('rocm_docs')"
    project.write_sphinx_site(
        {"a.rst": format_page("https://rocm.docs.amd.com/projects/a/en/develop/")}, conf
    )
    project.write_files(
        {
            "docs/rocm_docs/__init__.py": "def setup(app): return {}",
            "docs/rocm_docs/data/projects.yaml": projects,
        }
    )
    project.run_sphinx(env={"READTHEDOCS_VERSION": "docs-7.0.0"})
    assert project.find_external_links("_build/html/a.html") == [
        "https://rocm.docs.amd.com/projects/a/en/docs-6.1.0/"
    ]


def test_warns_about_release_without_rules(project):
    assert (
        "[termpin.no-rules]"
        in project.write_sphinx_site({}).run_sphinx("-D", "termpin_release=1.0").stderr
    )


def test_text_builder_expands_acronym_outside_compounds_and_possessives(project):
    pages = {
        "a.rst": format_page("A CU-local cache, the CU's own, for CUs."),
        "b.rst": format_page("A :term:`CU`, a CU."),
    }
    project.write_sphinx_site(pages | {"acronyms.md": f"# Terms\n\n{ACRONYMS}"}).run_sphinx(
        builder="text"
    )
    assert "the CU's own, for CUs (compute units)." in project.read_file("_build/text/a.txt")
    assert "A *CU* (compute unit), a CU." in project.read_file("_build/text/b.txt")


def test_logs_note_for_unchecked_translation_without_warning(project):
    project.write_sphinx_site(
        {"page.rst": format_page("Text."), "page.de.rst": format_page("Das ist nicht Englisch.")}
    )
    output = project.run_sphinx("-W").stdout
    assert "1 file, since translations are skipped: docs/page.de.rst" in output

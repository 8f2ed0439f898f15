"""Which words are marked, in mdBook and in Sphinx."""

import pytest
from conftest import GLOSSARY, Project

FILLER = "Nothing of note happens in this sentence. " * 40

MARKDOWN = {
    "code": ("`CU`, <https://example.com/CU/a>, src/CU/a.c", []),
    "links": ('[the CU guide](https://a.example), <a href="x">CU</a>, <kbd>CU</kbd>', []),
    "reference": ("[wavefront size]\n\n[wavefront size]: https://a.example", []),
    "heading": ("## CU masking", []),
    "image": ('![CU layout](https://a.example/cu.png "One CU")', []),
    "overlap": ("The MCU starts the HIP runtime.", ["HIP runtime"]),
    "wrapped": ("> the HIP\n> runtime", ["HIP runtime"]),
    "plurals": ("Wavefronts share CUs in a hip design.", ["Wavefronts", "CUs"]),
    "symbols": ("Write C++ here. 使用CU。", ["C++", "CU"]),
    "escapes": ("\\*plain\\* 7\\. no list \\\\( CU \\\\)\n\n> [!TIP]\n> A CU.", ["CU"]),
    "emphasis": ("**HIP**s, a*HIP* and Wow!CU, *the* wavefront's \"lanes\" don't", ["CU", "wavefront’s"]),
    "table": ("| a | CU |\n|-|-|\n| wavefront | CU |", ["wavefront", "CU"]),
    "once": ("CU CU wavefront\n\n## Next\n\nCU wavefront", ["CU", "wavefront", "CU"]),
    "explained": ("A compute unit (CU) is a CU.\n\n## Next\n\nA CU.", ["CU"]),
    "skip": ('<span class="termpin-skip">CU</span> HIP\n\n<!-- termpin: skip HIP -->\n\nCUs', ["CUs"]),
    "off": ("CU\n\n<!-- termpin: terms off -->\n\nHIP", ["CU"]),
    "letter": ('M and <span class="termpin-mark">M</span>', ["M"]),
    "everyday": (f"At this point we stop. {FILLER}\n\nThe control graph has a point at each node or location.", ["point"]),
}  # fmt: skip

RST = {
    "code": ("``CU``, :math:`CU`, https://example.com/CU/a, `CU <https://a.example>`_", []),
    "wrapped": ("The HIP\nruntime and \\*a\\* 使用CU。", ["HIP runtime", "CU"]),
    "roles": (":termpin-skip:`CU` :termpin-mark:`M` :term:`warps <wavefronts>` wavefront", ["M"]),
    "only": (".. only:: latex\n\n   CU\n\nA CU.", ["CU"]),
    "card": (".. card:: CU\n   :link: https://a.example\n\n   CU\n\n.. dropdown:: CU\n\n   CUs", ["CUs"]),
    "off": (".. termpin: off\n\nCU", []),
}  # fmt: skip

FILES = {
    "termpin.toml": "spelling.level = 'off'\nterms.unlimited = ['CU']",
}
TERMS = GLOSSARY + "| M | | Rows. |\n| point | | A node of the control graph, or its location. |\n"
PAGES = {f"a/b/{name}.md": f"# Title\n\n{text}\n" for name, (text, _) in MARKDOWN.items()}


@pytest.fixture(
    scope="module", params=["mdBook 0.5", "mdBook 0.4", "Sphinx newest", "Sphinx 8.1", "Sphinx 7.4"]
)
def built_site(request, tmp_path_factory):
    """Builds a site with Termpin, and without it into `plain`.

    Returns the project and the output directory of the first build.
    """
    generator, version = request.param.split()
    project = Project(tmp_path_factory.mktemp("site").resolve()).write_files(FILES)
    if generator == "mdBook":
        project.write_book({"glossary.md": TERMS} | PAGES).run_mdbook(version=version)
        project.write_files({"book.toml": ""}).run_mdbook("build", "-d", "plain", version=version)
        return project, "book"
    rst = {f"{name}.rst": f"Title\n=====\n\n{text}\n" for name, (text, _) in RST.items()}
    project.write_sphinx_site({"glossary.md": TERMS} | PAGES | rst).run_sphinx(version=version)
    program = project.run_sphinx("--version", version=version).args[0]
    project.run_command(program, "-D", "extensions=myst_parser,sphinx_design", "docs", "plain")
    return project, "_build/html"


def test_marks_expected_words(built_site):
    project, output_directory = built_site
    actual = {name: project.find_marks(f"{output_directory}/a/b/{name}.html") for name in MARKDOWN}
    actual = {name: [text.replace("'", "’") for text in marks] for name, marks in actual.items()}
    assert actual == {name: marks for name, (_, marks) in MARKDOWN.items()}
    if output_directory != "book":
        assert {name: project.find_marks(f"{output_directory}/{name}.html") for name in RST} == {
            name: marks for name, (_, marks) in RST.items()
        }


def test_preserves_html_outside_marks(built_site):
    project, output_directory = built_site
    for name in MARKDOWN:
        marked = project.read_html(f"{output_directory}/a/b/{name}.html")
        for asset in marked.select("script, style"):
            asset.decompose()
        for mark in marked.select(".termpin-term"):
            mark.unwrap()
        plain = project.read_html(f"plain/a/b/{name}.html")
        assert "".join(str(marked).split()) == "".join(str(plain).split()), name


def test_links_only_first_mark_of_each_term(built_site):
    project, output_directory = built_site
    marks = project.read_html(f"{output_directory}/a/b/once.html").select(".termpin-term")
    assert [mark.name for mark in marks] == ["a", "a", "abbr"]
    assert marks[2]["title"] == "compute unit: A processor with registers."


def test_skips_term_in_own_entry(built_site):
    project, output_directory = built_site
    assert project.find_marks(f"{output_directory}/glossary.html") == []


def test_excludes_definitions_from_search_index(built_site):
    project, output_directory = built_site
    [index] = [
        path.read_text() for path in (project.root / output_directory).glob("searchindex*.js")
    ]
    [plain] = [path.read_text() for path in (project.root / "plain").glob("searchindex*.js")]
    assert index.count("processor") == plain.count("processor") > 0
    assert "termpin-k" not in index


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("links = 'always'", "CU CU wavefront CU wavefront"),
        ("links = 'section'", "CU wavefront CU wavefront"),
        ("links = 'never'", "CU CU"),
        ("tooltips = 'never'", "CU wavefront"),
        ("ignore = ['cu']\naliases = { wavefront = ['Next up'] }", "wavefront"),
    ],
    ids=["links-always", "links-section", "links-never", "tooltips-never", "ignore-and-aliases"],
)
def test_applies_terms_config(project, config, expected):
    project.write_book(
        {"glossary.md": GLOSSARY, "page.md": MARKDOWN["once"][0]},
        f"[preprocessor.termpin.terms]\n{config}",
    )
    project.run_mdbook()
    assert project.find_marks("book/page.html") == expected.split()


@pytest.mark.parametrize("quote", ['"', "'"], ids=["double", "single"])
def test_dollar_signs_do_not_expose_attribute_text(project, quote):
    page = f"Pay $<img alt={quote}$, CU{quote}> now."
    project.write_book({"glossary.md": GLOSSARY, "page.md": page}).run_mdbook()
    assert project.read_html("book/page.html").img["alt"] == "$, CU"

"""Builds that share a config, word list and glossary through a loopback server."""

import json
import shutil

import pytest
from conftest import ROOT, serve_directory
from playwright.sync_api import expect
from test_tooltip import headless_browser  # noqa: F401


@pytest.fixture
def hub_server(project):
    """Serves the directory `hub`, and makes the directory `site` extend its config."""
    project.write_files({"hub/termpin.toml": ""})
    with serve_directory(project.root / "hub") as url:
        project.write_files({"site/termpin.toml": f"extends = '{url}/termpin.toml'"})
        yield


def test_shared_example_links_to_versioned_hub(project, headless_browser):  # noqa: F811
    shutil.copytree(ROOT / "examples/shared", project.root, dirs_exist_ok=True)
    with serve_directory(project.root / "www") as url:
        for config in project.root.rglob("*.toml"):
            config.write_text(config.read_text().replace("https://hub.example.org", url))
        for version in ("develop", "v2.0"):
            project.run_command("sphinx-build", "-W", "hub/docs", f"www/{version}")
        assert "termpin sync" in project.run_termpin("check", cwd="book", status=2).stderr
        for site in ("guide", "book"):
            project.run_termpin("sync", "--check", cwd=site, status=1)
            project.run_termpin("sync", cwd=site)
            project.run_termpin("sync", "--check", cwd=site)
    project.run_command("sphinx-build", "-W", "guide", "guide/out", env={"TERMPIN_RELEASE": "2.0"})
    project.run_mdbook("build", "book", env={"TERMPIN_RELEASE": "2.0"})
    assert (
        project.read_html("guide/out/index.html")
        .select_one(".termpin-ref")["title"]
        .startswith("A new")
    )

    for path in ("guide/out/index.html", "book/book/drawing.html"):
        page = headless_browser.new_page()
        page.route(
            f"{url}/**", lambda route: route.fulfill(path=f"{project.root}/www/v2.0/index.html")
        )
        page.goto((project.root / path).as_uri())
        page.locator(".termpin-term").hover()
        page.get_by_role("tooltip").get_by_role("link").click()
        expect(page).to_have_url(f"{url}/v2.0/index.html#term-Tile-cache")
        expect(page.locator(":target")).to_contain_text("Tile cache")
        page.close()


def test_local_entry_overrides_shared_entry(project):
    shared = ".. glossary::\n\n   gizmo\n      Theirs.\n\n   big widget\n      Theirs too.\n\n   spare\n      Unused."
    config = "[[terms.shared]]\nfrom = 'far/terms.rst'\nurl = 'https://far.example/terms.html'"
    project.write_book({"glossary.md": "- gizmo: Ours.", "a.md": "A gizmo and a big widget."})
    project.write_files({"far/terms.rst": shared, "termpin.toml": f"exclude = ['far']\n{config}"})
    assert "duplicate" not in project.run_mdbook().stderr
    assert [
        (mark["title"], mark["href"])
        for mark in project.read_html("book/a.html").select(".termpin-term")
    ] == [
        ("Ours.", "glossary.html#term-gizmo"),
        ("Theirs too.", "https://far.example/terms.html#term-big-widget"),
    ]
    project.run_termpin("terms", "audit")
    [entry] = json.loads(project.run_termpin("terms", "export").stdout)["terms"]
    assert (entry["names"], entry["url"]) == (["gizmo"], "glossary.html#term-gizmo")


def test_fetched_files_cannot_disable_checks_include_files_or_inject_html(project, hub_server):
    entry = {"names": ["gizmo"], "definition": [["paragraph", ["<b>Hi"]]], "url": "javascript:x()"}
    config = "spelling.level = 'off'\nterms.sources = ['t.json', 'g.rst']"
    glossary_with_include = f".. include:: {project.root}/secret.rst\n\nwidget\n   A part."
    project.write_files(
        {
            "hub/t.json": json.dumps({"format": 1, "terms": [entry]}),
            "hub/g.rst": glossary_with_include,
        }
    )
    project.write_files(
        {"hub/termpin.toml": config, "secret.rst": "hidden\n   Word.", "site/a.md": "kernell"}
    )
    assert "spelling.level" in project.run_termpin("sync", cwd="site").stderr
    assert [diagnostic["text"] for diagnostic in project.run_termpin_json("check", cwd="site")] == [
        "kernell"
    ]
    assert [term["name"] for term in project.run_termpin_json("terms", "list", cwd="site")] == [
        "gizmo",
        "widget",
    ]
    project.write_files(
        {"site/book.toml": "[preprocessor.termpin]", "site/src/SUMMARY.md": "[A](b.md)"}
    )
    project.write_files({"site/src/b.md": "A gizmo."}).run_mdbook("build", "site")
    assert "javascript:x" not in project.read_file("site/book/b.html")
    assert project.read_html("site/book/b.html").select_one(".termpin-term")["title"] == "<b>Hi"

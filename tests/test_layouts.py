"""The CLI checks and pins every source file that a build publishes, in any directory layout."""

import random
import re

import pytest
from conftest import CONF_PY, PIN_RULE, Project

DIRECTORIES = ["book", "build", "target", "out", "docs", "site/en", ".hidden", "vendor"]
TYPO = re.compile(r"qzx[a-z]+")


class Layout:
    """A random site in which each file has a unique misspelling, and a link that ends with it."""

    def __init__(self, project, seed):
        self.project, self.rng, self.file_count = project, random.Random(seed), 0

    def generate_text(self):
        self.file_count += 1
        word = f"qzx{'abcdefghij'[self.file_count // 10]}{'abcdefghij'[self.file_count % 10]}"
        return f"A {word} at https://docs.example.org/develop/{word} here.\n\n"

    def add_page(self, source_directory, suffix, format_include):
        """Adds a page that includes a file from outside the site, and returns its relative path.

        The directory of the page is random, and may be a symlink.
        """
        directory = self.rng.choice(DIRECTORIES[:-2]) + str(self.rng.choice(["", "/deep"]))
        name, included_path = (
            f"{directory}/p{self.file_count}{suffix}",
            f"parts/{self.file_count}.inc",
        )
        self.project.write_files({included_path: self.generate_text()})
        if self.rng.random() < 0.3:
            directory, name = f"linked{self.file_count}", f"linked{self.file_count}/p{suffix}"
            (self.project.root / f"elsewhere/{directory}").mkdir(parents=True)
            (source_directory / directory).symlink_to(self.project.root / f"elsewhere/{directory}")
        body = f"Title\n=====\n\n{self.generate_text()}{format_include(self.project.root / included_path)}"
        self.project.write_files({source_directory / name: body})
        return name

    def create_book(self):
        site_root = self.project.root / self.rng.choice(DIRECTORIES)
        src = self.rng.choice(["src", "../text", "pages/en"])
        self.project.write_files(
            {site_root / "book.toml": f"book.src = '{src}'\n[preprocessor.termpin]"}
        )
        source_directory = (site_root / src).resolve()
        source_directory.mkdir(parents=True)
        names = [
            self.add_page(source_directory, ".md", "{{{{#include {}}}}}".format) for _ in range(5)
        ]
        self.project.write_files(
            {source_directory / "SUMMARY.md": "".join(f"- [A]({name})\n" for name in names)}
        )
        return lambda: self.project.run_mdbook(
            "build", site_root, "-d", self.project.root.parent / "html"
        )

    def create_sphinx_site(self):
        site_root = self.project.root / self.rng.choice(DIRECTORIES)
        self.project.write_files(
            {site_root / "conf.py": CONF_PY, site_root / "index.rst": "Home\n===="}
        )
        path_to_root = "../" * len(site_root.relative_to(self.project.root).parts)

        def format_include(included_path):
            return f".. include:: /{path_to_root}{included_path.relative_to(self.project.root)}"

        for _ in range(5):
            self.add_page(site_root, ".rst", format_include)
        return lambda: self.project.run_command(
            "sphinx-build", site_root, self.project.root.parent / "html"
        )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "create_site", [Layout.create_book, Layout.create_sphinx_site], ids=["mdbook", "sphinx"]
)
def test_cli_checks_every_published_file(project, create_site, seed):
    project = Project(project.write_files({"project/a.txt": ""}).root / "project")
    build = create_site(Layout(project, seed))
    project.write_files({"termpin.toml": f"spelling.level = 'warning'\n{PIN_RULE}"})
    project.run_git("init")
    project.run_git("add", ".")
    project.write_files({".gitignore": "build\nout\nbook\ntarget"})
    reported = set(TYPO.findall(build().stderr))
    pages = (project.root.parent / "html").rglob("*.html")
    published = {word for page in pages for word in TYPO.findall(page.read_text())}
    assert len(published) == 10
    assert reported == set(project.find_misspellings()) == published
    unpinned = project.run_termpin_json("pin", "--check", "--release", "1.0")
    assert {TYPO.search(diagnostic["text"]).group() for diagnostic in unpinned} == published


def test_build_fails_if_include_matches_no_page(project):
    project.write_sphinx_site({}).write_book({"a.md": "Text."}).write_files(
        {"termpin.toml": "include = ['dosc']"}
    )
    assert "`include`" in project.run_sphinx(status=2).stderr
    assert "`include`" in project.run_mdbook(status=101).stderr


def test_rejects_running_before_links_preprocessor(project):
    order_setting = "before = ['links']\n"
    project.write_book({"a.md": "{{#include b.txt}}"}, order_setting).write_files(
        {"src/b.txt": "Text."}
    )
    assert 'after = ["links"]' in project.run_mdbook(status=101).stderr

"""The `project` fixture: a temporary directory, and helpers that run real programs in it."""

import functools
import json
import os
import re
import subprocess
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import dedent

import pytest
from bs4 import BeautifulSoup

ROOT = Path(__file__).parent.parent
TOOLS_DIRECTORY = ROOT / ".tools"
BINARY_DIRECTORY = ROOT / "target/debug"
MDBOOK_EXECUTABLES = {
    "0.5": TOOLS_DIRECTORY / "mdbook-0.5.4/bin/mdbook",
    "0.4": TOOLS_DIRECTORY / "mdbook-0.4.52/bin/mdbook",
}
SPHINX_ENVIRONMENTS = {
    "newest": TOOLS_DIRECTORY / "venv",
    "8.1": TOOLS_DIRECTORY / "sphinx-8",
    "7.4": TOOLS_DIRECTORY / "sphinx-7",
}

#: The environment variables that subprocesses inherit. Others would change the results: they can
#: set a release or a proxy, and `CI` makes Sphinx color its output.
INHERITED_VARIABLES = re.compile(r"HOME|TMPDIR|LD_LIBRARY_PATH|CARGO_HOME|RUSTUP_\w+")
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if INHERITED_VARIABLES.fullmatch(name)
} | {
    "GIT_ALLOW_PROTOCOL": "file",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "PATH": f"{BINARY_DIRECTORY}{os.pathsep}{os.environ['PATH']}",
    "PYTHONPATH": str(ROOT / "sphinx-ext/python"),
    "PYTHONUTF8": "1",
}

CONF_PY = """
project = "Test"
version = release = "9.9"
copyright = author = "Test"
extensions = ["myst_parser", "sphinx_design", "termpin"]
myst_enable_extensions = ["colon_fence", "deflist", "dollarmath", "fieldlist", "substitution"]
"""

GLOSSARY = """\
# Glossary

| Term | Expansion | Definition |
|---|---|---|
| wavefront | | Threads that run *together*. |
| CU | compute unit | A processor with `registers`. |
| HIP | | A programming interface. |
| HIP runtime | | The library that launches kernels. |
| C++ | | A language. |
"""

PIN_RULE = """
[[pin.rules]]
url = "https://docs.example.org/{ref}/"
to = "v{version}"
"""


class Project:
    def __init__(self, root):
        self.root = root
        (root / ".git").mkdir(exist_ok=True)

    def write_files(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return self

    def read_file(self, name):
        return (self.root / name).read_bytes().decode()

    def run_command(self, *command, status=0, cwd=".", env=None, **options):
        result = subprocess.run(
            command,
            cwd=self.root / cwd,
            env=ENVIRONMENT | (env or {}),
            capture_output=True,
            check=False,
            **options,
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        assert "panicked" not in result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        assert status is None or result.returncode == status, result.stdout + result.stderr
        return result

    def run_termpin(self, *arguments, **options):
        return self.run_command("termpin", *arguments, **options)

    def run_termpin_json(self, *arguments, **options):
        result = self.run_termpin(*arguments, "--format", "json", status=None, **options)
        assert result.returncode in (0, 1), result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    def find_misspellings(self, *paths):
        return [diagnostic["text"] for diagnostic in self.run_termpin_json("check", *paths)]

    def run_git(self, *arguments):
        return self.run_command(
            "git", "-c", "user.name=Test", "-c", "user.email=t@example.org", *arguments
        )

    def write_book(self, chapters, config=""):
        summary = "".join(f"- [Page]({name})\n" for name in chapters)
        self.write_files(
            {"book.toml": f"[preprocessor.termpin]\n{config}", "src/SUMMARY.md": summary}
        )
        return self.write_files({f"src/{name}": text for name, text in chapters.items()})

    def run_mdbook(self, *arguments, version="0.5", **options):
        return self.run_command(MDBOOK_EXECUTABLES[version], *(arguments or ["build"]), **options)

    def write_sphinx_site(self, pages, conf=""):
        names = "".join(
            f"   {Path(name).with_suffix('')}\n" for name in pages if name != "index.rst"
        )
        index = f"Home\n====\n\n.. toctree::\n\n{names}"
        self.write_files({"docs/conf.py": CONF_PY + dedent(conf), "docs/index.rst": index})
        return self.write_files({f"docs/{name}": text for name, text in pages.items()})

    def run_sphinx(self, *arguments, version="newest", builder="html", **options):
        program = SPHINX_ENVIRONMENTS[version] / "bin/sphinx-build"
        directories = ["-d", "_build/doctrees", "docs", f"_build/{builder}"]
        return self.run_command(program, "-b", builder, *arguments, *directories, **options)

    def read_html(self, path):
        return BeautifulSoup(self.read_file(path), "html.parser").select_one("main, [role=main]")

    def find_marks(self, path):
        """Returns the text of each mark in `path`, and asserts that its link target exists."""
        marks = self.read_html(path).select(".termpin-term")
        for mark in marks:
            assert mark["title"]
            assert not mark.find_parent(["a", "code", "h1", "h2"])
            if href := mark.get("href"):
                page, anchor = href.split("#")
                target = Path(path).parent / page if page else Path(path)
                target = target / "index.html" if page.endswith("/") else target
                assert self.read_html(target).find(id=anchor), href
        return [" ".join(mark.get_text().split()) for mark in marks]

    def find_external_links(self, path):
        elements = self.read_html(path).select("a[href], img")
        urls = (element.get("href") or element["src"] for element in elements)
        return [url for url in urls if "://" in url]


def parse_locations(output):
    """Returns the `path:line:column` of each diagnostic in `output`."""
    return re.findall(r"^(\S+:\d+:\d+): (?:error|warning|WARNING)", output, re.M)


class SilentRequestHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve_directory(directory):
    """Serves `directory` on a loopback port, and yields its URL."""
    handler = functools.partial(SilentRequestHandler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path.resolve())

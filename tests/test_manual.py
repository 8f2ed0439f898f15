"""Runs the commands, configs and examples of the manual."""

import fnmatch
import json
import re
import shlex
import shutil
from dataclasses import dataclass, field

import jsonschema
import pytest
import tomllib
from conftest import GLOSSARY, PIN_RULE, ROOT, serve_directory

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs/src").glob("*.md"))]
MANUAL_TEXT = "\n".join(page.read_text() for page in PAGES)


def find_code_blocks(language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", MANUAL_TEXT, re.M | re.S)


COMMANDS = sorted(
    {
        command
        for block in find_code_blocks("sh")
        for command in re.findall(r"^ *(termpin .*?) *(?:#.*)?$", block, re.M)
    }
)
CONFIGS = [block for block in find_code_blocks("toml") if "[preprocessor" not in block]


@pytest.fixture
def sample_site(project):
    return project.write_files(
        {
            "docs/glossary.md": GLOSSARY,
            "docs/a.rst": "Title\n=====\nThe kernell runs on one compute unit.\n",
            "ACRONYMS.md": "*[LDS]: local data share",
            ".wordlist.txt": "",
            "shared-wordlist.txt": "",
            "include/a.h": "",
            "projects.yaml": "projects:\n  a: https://a.example/",
            "termpin.toml": PIN_RULE,
        }
    )


@dataclass
class Expectation:
    """The result of a command in `command_site`."""

    status: int = 0
    #: A substring of stdout or stderr.
    output: str = ""
    #: A substring of each file that the command writes, by glob. No other file may change.
    writes: dict[str, str] = field(default_factory=dict)


PINNED_URL = "https://docs.example.org/v7.0.0"
EXPECTATIONS = {
    "check": Expectation(1, "docs/b.md:1:4"),
    "check --diff": Expectation(1, "+We receive"),
    "check --diff --unsafe-fixes": Expectation(1, "+We receive"),
    "check --fix --unsafe-fixes": Expectation(1, writes={"docs/b.md": "We receive"}),
    "check --fix": Expectation(1, writes={"docs/b.md": "We receive"}),
    "check --format github": Expectation(1, "::error file=docs/b.md,line=1,col=4,"),
    "check --format json docs": Expectation(1, '"text":"recieve"'),
    "check --write-baseline": Expectation(writes={".termpin-baseline": "docs/b.md\trecieve"}),
    "init": Expectation(writes={"termpin.toml": "[spelling]"}),
    "pin --release 7.0.0": Expectation(output=f"+<{PINNED_URL}/a>"),
    "pin --release 7.0.0 --check": Expectation(1, "unpinned-link"),
    "pin --release 7.0.0 --from 6.4.3 --report": Expectation(output="docs/b.md:5:2: pinned"),
    "pin --release 7.0.0 --from 6.4.3 --write": Expectation(
        writes={"docs/b.md": f"{PINNED_URL}/b"}
    ),
    "sync": Expectation(writes={".termpin/*termpin.toml*": "# Shared"}),
    "sync --check": Expectation(1, "termpin.toml"),
    "terms audit": Expectation(1, "unused-term"),
    "terms list": Expectation(output="wavefront"),
    "terms suggest": Expectation(output="frame transfer unit"),
    "words add rocBLAS gfx942": Expectation(writes={".wordlist.txt": "gfx942\nrocBLAS\n"}),
    "words audit": Expectation(1, "unused-word"),
    "words audit --prune": Expectation(writes={".wordlist.txt": "FTU\n"}),
    "words learn": Expectation(writes={".wordlist.txt": "QZXT"}),
    "words learn --dry-run": Expectation(output="QZXT"),
}


@pytest.fixture
def command_site(sample_site):
    """Returns a site in which each command of the manual has something to report or write."""
    page = """\
        We recieve a QZXT from the frame transfer unit (FTU). The FTU is fast.

        <https://docs.example.org/develop/a>

        <https://docs.example.org/v6.4.3/b>
        """
    return sample_site.write_files({"docs/b.md": page, ".wordlist.txt": "FTU\nunusedd\n"})


def read_all_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_text() for path in paths}


@pytest.mark.parametrize("command", COMMANDS)
def test_command_has_documented_effect(command_site, tmp_path_factory, command):
    arguments = command.removeprefix("termpin ")
    assert arguments in EXPECTATIONS, f"add `{arguments}` to EXPECTATIONS"
    expected = EXPECTATIONS[arguments]
    hub_directory = tmp_path_factory.mktemp("hub")
    (hub_directory / "termpin.toml").write_text("# Shared")
    with serve_directory(hub_directory) as hub_url:
        if arguments.startswith("sync"):
            command_site.write_files({"termpin.toml": f"extends = '{hub_url}/termpin.toml'"})
        elif arguments == "init":
            (command_site.root / "termpin.toml").unlink()
        before = read_all_files(command_site.root)
        result = command_site.run_termpin(*shlex.split(arguments), status=expected.status)

    assert expected.output in result.stdout + result.stderr
    changed = dict(read_all_files(command_site.root).items() - before.items())
    assert len(changed) == len(expected.writes), changed
    for pattern, content in expected.writes.items():
        [path] = fnmatch.filter(changed, pattern)
        assert content in changed[path]


@pytest.mark.parametrize("config", CONFIGS, ids=lambda config: config.split("\n")[0])
def test_config_loads_and_matches_schema(sample_site, config):
    sample_site.write_files({"termpin.toml": config}).run_termpin("check", status=1)
    jsonschema.validate(tomllib.loads(config), json.loads(sample_site.run_termpin("schema").stdout))


def test_recipes_pin_links(sample_site):
    [recipes] = [config for config in CONFIGS if "# Read the Docs" in config]
    pins = {
        "https://widget.readthedocs.io/en/@/a.html": ("latest", "v1.2.3"),
        "https://github.com/acme/widget/blob/@/a.rs": ("main", "v1.2.3"),
        "https://gitlab.com/acme/widget/-/tree/@/src": ("master", "release/1.2"),
        "https://docs.rs/widget/@/widget/": ("latest", "1.2.3"),
    }
    before, after = (
        "\n".join(url.replace("@", refs[index]) for url, refs in pins.items()) for index in (0, 1)
    )
    sample_site.write_files({"termpin.toml": recipes, "a.md": before}).run_termpin(
        "pin", "--release", "1.2.3", "--write"
    )
    assert sample_site.read_file("a.md") == after


def test_sample_output_matches_actual_output(sample_site):
    assert sample_site.run_termpin_json("check") == [
        json.loads(block) for block in find_code_blocks("json")
    ]
    diagnostic = find_code_blocks("text")[0].replace("tuning.rst", "a.rst")
    assert sample_site.run_termpin("check", status=1).stdout.startswith(diagnostic)


def test_documents_every_config_key(sample_site):
    schema = json.loads(sample_site.run_termpin("schema").stdout)
    assert schema["properties"]
    for name, table in schema["properties"].items():
        definition = schema["$defs"].get(table.get("$ref", "").rpartition("/")[2], {})
        for key in [f"{name}.{key}" for key in definition.get("properties", [])] or [name]:
            assert f"`{key}`" in MANUAL_TEXT


def test_examples_build_with_marks(project):
    shutil.copytree(ROOT / "examples/sphinx", project.root / "docs")
    shutil.copytree(ROOT / "examples/mdbook", project.root / "guide")
    project.run_sphinx("-W")
    project.run_mdbook("build", "guide")
    assert "LDS" in project.find_marks("_build/html/index.html")
    assert project.read_html("guide/book/index.html").select(".termpin-term")

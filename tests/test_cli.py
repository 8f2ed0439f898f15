"""SARIF validation, config errors in each entry point, and the Python entry point."""

import json
import re
import sys
from pathlib import Path

import jsonschema
import pytest
from conftest import ROOT


def test_sarif_matches_schema_and_contains_fixes(project):
    metadata = project.run_command(
        "cargo", "metadata", "--locked", "--format-version=1", cwd=ROOT
    ).stdout
    [crate] = [
        package for package in json.loads(metadata)["packages"] if package["name"] == "serde-sarif"
    ]
    schema = json.loads((Path(crate["manifest_path"]).parent / "src/schema.json").read_text())
    project.write_files({"docs/a.md": "We recieve it. A QZXT."})
    report = json.loads(
        project.run_termpin("check", "--format", "sarif", cwd="docs", status=1).stdout
    )
    jsonschema.validate(report, schema)
    [change] = report["runs"][0]["results"][0]["fixes"][0]["artifactChanges"]
    assert change["artifactLocation"]["uri"] == "docs/a.md"
    assert change["replacements"][0]["insertedContent"]["text"] == "receive"


@pytest.mark.parametrize(
    ("files", "pattern"),
    [
        pytest.param({"termpin.toml": "\n[spelling]\nwordlist = []"}, r"termpin.toml:3: .*`wordlists`", id="unknown-key"),
        pytest.param({"termpin.toml": "\n[terms\n"}, "termpin.toml:2: .*TOML", id="invalid-toml"),
        pytest.param({"termpin.toml": "[terms]\nlinks = 'pages'"}, "termpin.toml:2: .*`page`", id="unknown-value"),
        pytest.param({"termpin.toml": "[pin]\nrelease = 7.0"}, "termpin.toml:2: .*quot", id="number-for-string"),
        pytest.param({"termpin.toml": "[spelling]\nwordlists = [\n'gone.txt']"}, "termpin.toml:3: .*gone.txt", id="missing-word-list"),
        pytest.param({"termpin.toml": "[terms]\nsources = ['gone.md']"}, "termpin.toml:2: .*gone.md", id="missing-glossary"),
        pytest.param({"termpin.toml": "[[pin.rules]]\nto = '{version}'\nurl = 'https://a/'"}, "termpin.toml:3: .*{ref}", id="rule-without-ref"),
        pytest.param({".wordlist.txt": b"a\nSchr\xf6dinger"}, ".wordlist.txt:2: .*UTF-8", id="invalid-utf8"),
        pytest.param({".termpin-baseline": "a.md\tb\n<<<<<<< HEAD\n"}, ".termpin-baseline:2: ", id="malformed-baseline"),
    ],
)  # fmt: skip
def test_reports_config_error_once_in_cli_and_builds(project, files, pattern):
    project.write_book({"a.md": "Text"}).write_sphinx_site({}).write_files(files)
    for result in (
        project.run_termpin("check", status=2),
        project.run_mdbook(status=101),
        project.run_sphinx(status=2),
    ):
        assert len(re.findall(pattern, result.stderr)) == 1, result.stderr


def test_python_entry_point_matches_binary_without_sphinx(project):
    project.write_files({"a.md": "kernell"})
    python_result = project.run_command(sys.executable, "-S", "-m", "termpin", "check", status=1)
    assert python_result.stdout == project.run_termpin("check", status=1).stdout


@pytest.mark.parametrize(
    ("conf", "other_extensions"),
    [
        ("myst_enable_extensions = []", []),
        ("extensions = ['a']", ["a"]),
        ("globals().update(extensions=['a'])", ["a"]),
    ],
    ids=["undefined", "defined", "defined-dynamically"],
)
def test_init_prints_statement_that_appends_extension(project, conf, other_extensions):
    project.write_files({"conf.py": conf, "index.rst": "Text"})
    [line] = [
        line for line in project.run_termpin("init").stdout.splitlines() if '"termpin"' in line
    ]
    exec(f"{conf}\n{line.strip()}", namespace := {})
    assert namespace["extensions"] == [*other_extensions, "termpin"]

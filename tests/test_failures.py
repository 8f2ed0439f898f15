"""When a build fails on a diagnostic, and what it then says."""

import pytest
from conftest import SPHINX_ENVIRONMENTS


def write_sphinx_page(project, text, config=""):
    project.write_sphinx_site({"a.rst": f"Title\n=====\n\n{text}\n"})
    return project.write_files({"termpin.toml": config})


@pytest.mark.parametrize("version", SPHINX_ENVIRONMENTS)
@pytest.mark.parametrize("arguments", [["-q"], ["-q", "-W"]])
def test_quiet_sphinx_build_names_remedy(project, version, arguments):
    write_sphinx_page(project, "Start the zorpQux.")
    result = project.run_sphinx(*arguments, version=version, status=None)
    assert result.returncode != 0
    assert 'unknown word "zorpQux"' in result.stderr
    assert "fails on 1 likely term. Accept the terms with `termpin words learn`" in result.stderr


def test_case_advice_fails_no_build(project):
    write_sphinx_page(project, "Use Github.").write_book({"a.md": "Use Github."})
    assert "Github -> GitHub" in project.run_sphinx("-W").stdout
    assert "Github -> GitHub" in project.run_mdbook().stderr


def test_raised_rule_fails_both_builds(project):
    write_sphinx_page(project, "Fine.", "rules.unused-baseline = 'error'")
    project.write_book({"a.md": "Fine."})
    project.write_files({".termpin-baseline": "docs/a.rst\tzorp\nsrc/a.md\tzorp\n"})
    expected = "this build fails on 1 `unused-baseline` error."
    assert expected in project.run_sphinx("-q", status=1).stderr
    assert expected in project.run_mdbook(status=101).stderr


def test_failure_counts_only_reported_errors(project):
    config = "rules.repeated-word = 'warning'\nspelling.prefer.blacklist = 'denylist'"
    write_sphinx_page(project, "A kernell on on a blacklist.", config)
    result = project.run_sphinx("-D", "suppress_warnings=termpin.unknown-word", status=1)
    assert "fails on 1 spelling mistake. Correct each, or" in result.stderr


def test_preview_reports_typo_and_passes(project):
    write_sphinx_page(project, "A kernell.")
    result = project.run_sphinx("-D", "termpin_preview=1")
    assert "kernell" in result.stderr
    assert "fails on" not in result.stderr

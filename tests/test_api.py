"""Doc comments, in the CLI and in builds with autodoc, Doxygen and Breathe."""

import pytest
from conftest import parse_locations

HEADER = """\
// An ordinary mallok.
/** Starts the kernell on a zorblet.
 *  @param[in,out] zorblet one of:
 *    - left side
 *    - right side
 */
void start(int* zorblet);
"""
MODULE = 'def start():  # kernell\n    """Starts.\n\n    It runs the kernell.\n    """\n'
AUTODOC_CONF = """
import os, sys
sys.path.insert(0, os.path.abspath(".."))
extensions += ["sphinx.ext.autodoc", "breathe"]
breathe_projects, breathe_default_project = {"a": "xml"}, "a"
"""


@pytest.fixture
def api_site(project):
    page = "API\n===\n\n.. doxygenfunction:: start\n\n.. autofunction:: tool.start"
    doxyfile = "INPUT = ../include\nGENERATE_XML = YES\nGENERATE_LATEX = NO\nEXTRACT_ALL = YES"
    project.write_sphinx_site({"api.rst": page}, AUTODOC_CONF).write_files(
        {"docs/Doxyfile": doxyfile}
    )
    project.write_files({"include/a.h": HEADER, "tool.py": MODULE}).run_command(
        "doxygen", cwd="docs"
    )
    return project


@pytest.mark.parametrize(
    "modes",
    [["sources"], ["generated"], ["sources", "generated"]],
    ids=["sources", "generated", "both"],
)
def test_reports_each_typo_once_at_source_location(api_site, modes):
    expected = ["include/a.h:2:16", "tool.py:4:17"]
    if "sources" in modes:
        api_site.run_termpin("init")
        assert (
            parse_locations(api_site.run_termpin("check", "--format", "short", status=1).stdout)
            == expected
        )
    options = ["-D", "termpin_check_generated=1"] if "generated" in modes else []
    assert parse_locations(api_site.run_sphinx(*options, status=1).stderr) == expected


def test_checks_docstring_assigned_at_run_time(api_site):
    api_site.write_files({"tool.py": 'def start(): pass\nstart.__doc__ = "We recieve it."'})
    result = api_site.run_sphinx("-D", "termpin_check_generated=1", status=1)
    assert "tool.py:2:21" in parse_locations(result.stderr)


def test_skips_pages_generated_by_doxygen(api_site):
    wrapper = ":orphan:\n\na_8h zorp\n=========\n\n.. raw:: html\n   :file: a_8h.html"
    api_site.write_files({"docs/html/a_8h.rst": wrapper}).run_sphinx()
    assert api_site.find_misspellings() == []

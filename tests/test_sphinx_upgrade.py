"""Incremental builds over the environment that another version of Termpin pickled."""

import pytest
from conftest import GLOSSARY, SPHINX_ENVIRONMENTS

#: Has the `env_version` and the pickled class of an earlier release.
OLD_PACKAGE = {
    "old/termpin/state.py": "class Stored: pass",
    "old/termpin/__init__.py": """
        from termpin.state import Stored

        def store_data(app, env):
            env.termpin = Stored()

        def setup(app):
            app.connect("env-updated", store_data)
            return {"env_version": 2}
        """,
}


@pytest.mark.parametrize("version", SPHINX_ENVIRONMENTS)
def test_rebuilds_without_warnings_when_a_pickled_class_no_longer_exists(project, version):
    project.write_sphinx_site({"glossary.md": GLOSSARY, "use.md": "# Use\n\nStart one CU."})
    project.write_files(OLD_PACKAGE)
    project.run_sphinx(version=version, env={"PYTHONPATH": str(project.root / "old")})
    assert b"Stored" in (project.root / "_build/doctrees/environment.pickle").read_bytes()
    assert project.find_marks("_build/html/use.html") == []

    assert project.run_sphinx("-W", version=version).stderr == ""
    assert project.find_marks("_build/html/use.html") == ["CU"]

"""Exponential includes and thread counts in an mdBook build."""

from conftest import GLOSSARY, PIN_RULE

LINK_AND_TYPO = "https://docs.example.org/develop/ recieved"


def test_limits_exponential_includes_to_mdbook_depth(project):
    parts = {f"src/{index}.inc": f"{{{{#include {index + 1}.inc}}}}\n" * 2 for index in range(30)}
    kept_link = "<!-- termpin: keep -->\n\n<https://docs.example.org/develop/>\n\n"
    parts |= {
        "src/0.inc": kept_link + parts["src/0.inc"],
        "src/30.inc": "",
        "termpin.toml": PIN_RULE,
    }
    project.write_book({"a.md": "{{#include 0.inc}}"}).write_files(parts)
    project.run_mdbook(env={"TERMPIN_RELEASE": "1.0"}, timeout=120)
    assert project.find_external_links("book/a.html") == ["https://docs.example.org/develop/"]


def test_output_is_independent_of_thread_count(project):
    pages = {
        f"p{index}.md": f"kernell mallok{'x' * index} CU wavefront {LINK_AND_TYPO}"
        for index in range(30)
    }
    project.write_book(pages | {"glossary.md": GLOSSARY}).write_files(
        {"termpin.toml": f"spelling.level = 'warning'\n{PIN_RULE}"}
    )

    def collect_outputs(thread_count):
        env = {"RAYON_NUM_THREADS": thread_count, "TERMPIN_RELEASE": "1.0"}
        project.run_mdbook(env=env)
        return [
            project.run_termpin(command, env=env).stdout for command in ("check", "pin")
        ], project.read_file("book/print.html")

    assert collect_outputs("1") == collect_outputs("8")

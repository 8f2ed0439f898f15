//! The output of `check`, `words` and `init`, and the files that they write.

use test_case::test_case;

use crate::support::{BOOK_TOML, Project, assert_snapshot};

const PAGE: &str = "\
# Guide

You recieve the the result from github.

Add the zorblax queue to the whitelist.

<!-- termpin: of -->

{{#include missing.md}}
";

fn create_book() -> Project {
    Project::new()
        .with_file("book.toml", BOOK_TOML)
        .with_file("src/SUMMARY.md", "- [Guide](index.md)\n")
        .with_file("src/index.md", PAGE)
}

fn create_book_with_config() -> Project {
    create_book()
        .with_config("[spelling]\nexact-case = ['GitHub']\nprefer = { whitelist = 'allowlist' }\n")
}

#[test_case("human"; "human")]
#[test_case("short"; "short")]
#[test_case("json"; "json")]
#[test_case("github"; "github")]
#[test_case("sarif"; "sarif")]
fn check_prints_findings(format: &str) {
    let project = create_book_with_config().with_file(".termpin-baseline", "src/index.md\tteh\n");
    assert_snapshot(project.run_termpin(&format!("check --format {format}")));
}

#[test]
fn check_reports_missing_dictionary() {
    let project = create_book().with_file("book.toml", "[book]\nlanguage = 'de'\n");
    assert_snapshot(project.run_termpin("check --format json"));
}

#[test]
fn check_writes_baseline() {
    let project = create_book_with_config();
    let output = project.run_termpin("check --write-baseline --format short");
    let baseline = project.read_file(".termpin-baseline");
    assert_snapshot(format!("{output}--- .termpin-baseline\n{baseline}"));
}

#[test]
fn words_learn_shows_uncertain_word_with_its_line() {
    let project = Project::new()
        .with_file("docs/conf.py", "")
        .with_file("docs/index.rst", "Set ``kernelz`` to the kernelz.\n\n".repeat(9))
        .with_file("README.md", "# Title\n\nIt has one kernelz.\n");
    assert_snapshot(project.run_termpin("words learn --dry-run"));
}

#[test]
fn words_learn_prints_groups() {
    let page = "# Guide\n\nThe zorblax uses QXZV, gfx9zz and fooBarQux. Ask Vrandolik.\n\n\
                We recieve a zorblax and a kernell.\n\nA flarp, a schedulo, a tokenizor and a threadlet.\n";
    let project = Project::new().with_file("index.md", page);
    assert_snapshot(project.run_termpin("words learn --dry-run"));
}

#[test_case("human"; "human")]
#[test_case("json"; "json")]
fn words_audit_prints_findings(format: &str) {
    let project = Project::new()
        .with_file("index.md", "# Guide\n\nWe recieve a zorblax in the house.\n")
        .with_file(".wordlist.txt", "house\nquuxify\nrecieve\nzorblax\nzorblax\n");
    assert_snapshot(project.run_termpin(&format!("words audit --format {format}")));
}

#[test]
fn init_configures_book() {
    let project = create_book();
    let output = project.run_termpin("init");
    let [config, book_config] = ["termpin.toml", "book.toml"].map(|path| project.read_file(path));
    assert_snapshot(format!("{output}--- termpin.toml\n{config}--- book.toml\n{book_config}"));
}

#[test]
fn init_configures_sphinx_site() {
    let project = Project::new()
        .with_file("docs/conf.py", "project = 'Guide'\nextensions = []\n")
        .with_file("docs/index.rst", "Guide\n=====\n\nA zorblax.\n")
        .with_file("docs/glossary.rst", ".. glossary::\n\n   queue\n      A list.\n");
    let output = project.run_termpin("init");
    assert_snapshot(format!("{output}--- termpin.toml\n{}", project.read_file("termpin.toml")));
}

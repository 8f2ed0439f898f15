//! Which files `check` reads, and which site's settings apply to each.

use std::fs::File;

use test_case::test_case;

use crate::support::{Project, TERMPIN};

#[test]
fn skips_ignored_excluded_and_generated_files() {
    let project = Project::from_files(&[(".gitignore", "ignored.md"), ("book.toml", "")])
        .with_config("exclude = ['docs/old']");
    for path in
        ["a.md", ".github/b.md", "docs/c.rst", "docs/old/d.md", "ignored.md", "book/e.md", "f.txt"]
    {
        project.write_file(path, "kernell");
    }
    project.run_git("init");
    let output = project.run_termpin_in("docs", "check --format json");
    assert_eq!(output.select_field("path"), ["../.github/b.md", "../a.md", "c.rst"]);
    project.run_termpin("check docs/old/d.md").assert_exit_code(0);

    let output = project.with_config("include = ['docs/**']").run_termpin("check --format json");
    assert_eq!(output.select_field("path"), ["docs/c.rst", "docs/old/d.md"]);
}

#[test]
fn applies_book_config_from_parent_directory() {
    let config = "[preprocessor.termpin]\nafter = ['links']\nspelling.wordlists = ['words.txt']";
    let project = Project::from_files(&[
        ("b/book.toml", config),
        ("b/words.txt", "kernell"),
        ("b/src/a.md", "kernell"),
        ("c.md", "kernell"),
    ]);
    assert_eq!(project.run_termpin("check --format json").select_field("path"), ["c.md"]);
}

#[cfg(unix)]
#[test]
fn skips_editor_lock_and_resource_fork_files() {
    let project = Project::from_files(&[("a.md", "kernell"), ("._a.md", "\0")]);
    std::os::unix::fs::symlink("nowhere", project.resolve_path(".#a.md")).unwrap();
    assert_eq!(project.find_misspellings(), ["kernell"]);
}

#[test_case("source_suffix = {\n  '.txt': 'restructuredtext',\n}", &["kernell"]; "listed")]
#[test_case("source_suffix = '.rst'  # not .txt", &[]; "only in comment")]
fn checks_txt_files_according_to_source_suffix(conf_py: &str, expected: &[&str]) {
    let project = Project::from_files(&[
        ("docs/conf.py", conf_py),
        ("docs/a.txt", "kernell"),
        ("docs/b.rst", "Text"),
        ("c.txt", "mallok"),
    ]);
    assert_eq!(project.find_misspellings(), expected);
}

#[test]
fn checks_toc_template_instead_of_generated_toc() {
    let toc = "root: index\nentries:\n- file: a\n  title: A kernell";
    let project = Project::from_files(&[("_toc.yml", toc), ("_toc.yml.in", toc)]);
    assert_eq!(project.run_termpin("check --format json").select_field("path"), ["_toc.yml.in"]);
}

#[test]
fn applies_site_word_list_to_stdin() {
    let project = Project::from_files(&[
        ("docs/conf.py", "project = 'Test'"),
        ("docs/index.rst", "Home\n====\n"),
        ("docs/.wordlist.txt", "zorp"),
        ("stdin.txt", "``a`` zorp kernell"),
    ]);
    let stdin = File::open(project.resolve_path("stdin.txt")).unwrap();
    let output = project.run_command(
        project.build_command(TERMPIN).stdin(stdin),
        "check --stdin-filename docs/new.rst --format json",
    );
    assert_eq!(output.select_fields(["path", "text"]), [["docs/new.rst", "kernell"]]);
}

#[test_case(""; "whole project")]
#[test_case("README.rst"; "explicit path")]
fn applies_words_of_including_site_to_readme(path: &str) {
    let project = Project::from_files(&[
        ("docs/conf.py", "extensions = ['myst_parser']"),
        ("docs/a.rst", ".. include:: ../README.rst"),
        ("docs/glossary.md", "- mallok: A thing."),
        ("docs/.wordlist.txt", "zorp"),
        ("README.rst", "zorp mallok kernell"),
    ]);
    let output = project.run_termpin(&format!("check --format json {path}"));
    assert_eq!(output.select_field("text"), ["kernell"]);
}

#[test]
fn accepts_config_and_baseline_of_first_release() {
    let config = r#"
        include = ["docs/**"]
        exclude = ["docs/old/**"]
        [terms]
        sources = ["docs/words.md"]
        links = "section"
        tooltips = "page"
        ignore = ["grid"]
        aliases = { warp = ["wave"] }
        [spelling]
        level = "error"
        wordlists = ["team.txt"]
        exact-case = ["ROCm"]
        language = "en"
        [markup]
        code = ["listing"]
        prose = ["hw"]
        [pin]
        release = "1.2.3"
        releases = ["v{version}"]
        preset = "rocm"
        latest = false
        keep = ["https://docs.example.org/*/keep"]
        [[pin.rules]]
        url = "https://docs.example.org/{ref}/"
        from = ["next"]
        to = "v{major}.{minor}.{patch}"
        "#;
    let baseline = "# Termpin baseline, format 1: words excused for now, as path, tab, word.\n\
                    # Rewrite it with `termpin check --write-baseline`.\n\
                    docs/my page.md\tkernell\n";
    let page = "A kernell, a zorbit, a wave and Rocm: https://docs.example.org/next/a";
    let project = Project::from_files(&[
        ("termpin.toml", config),
        (".termpin-baseline", baseline),
        ("team.txt", "zorbit"),
        ("docs/words.md", "- warp: A\n- grid: B"),
        ("docs/my page.md", page),
        ("docs/old/a.md", "mallok"),
        ("a.md", "mallok"),
    ]);
    assert_eq!(project.find_misspellings(), ["Rocm"]);
    let output = project.run_termpin("pin").assert_exit_code(0);
    assert!(output.stdout.contains(&format!("+{}", page.replace("next", "v1.2.3"))), "{output}");
}

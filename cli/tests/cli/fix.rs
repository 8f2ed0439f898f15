//! `check --fix`.

use test_case::test_case;

use crate::support::{PIN_RULE, Project};

#[test]
fn applies_only_unambiguous_fixes_that_preserve_layout() {
    let page = "\
It was recieved, adn so on
==========================

Teh data was recieved by NVCC, PyPI, Mr Recieved. A mallok. See `recieved`_.

=========  =========
seperate   arguement
arguement  a
=========  =========
"
    .replace('\n', "\r\n");
    let project = Project::from_files(&[(".wordlist.txt", "PyPi"), ("page.rst", &page)])
        .with_config("spelling.exact-case = ['nvcc']");
    project.run_termpin("check --fix").assert_exit_code(1);
    let expected = page
        .replace("Teh data was recieved by NVCC", "The data was received by nvcc")
        .replace("seperate   arguement", "separate   argument");
    assert_eq!(project.read_file("page.rst"), expected);
}

#[test]
fn preserves_identifiers_and_quoted_words() {
    let page = r#"NVCC_FLAGS, recieve_data and "verifys""#;
    let project =
        Project::from_files(&[("a.md", page)]).with_config("spelling.exact-case = ['nvcc']");
    project.run_termpin("check --fix").assert_exit_code(1);
    assert_eq!(project.read_file("a.md"), page);
    assert_eq!(project.find_misspellings(), ["verifys"]);
}

#[test_case("a.rst", "`recieve it <https://a.example/>`_, again `recieve it`_"; "referenced rst target")]
#[test_case("a.md", "[recieve], whose definition is in another file"; "markdown shortcut reference")]
fn preserves_link_names(path: &str, page: &str) {
    let unreferenced_link = "`recieve it <https://a.example/>`_";
    let project = Project::from_files(&[(path, page), ("b.rst", unreferenced_link)]);
    project.run_termpin("check --fix").assert_exit_code(1);
    assert_eq!(project.read_file(path), page);
    assert_eq!(project.read_file("b.rst"), "`receive it <https://a.example/>`_");
}

#[test]
fn edits_only_doc_comments_of_source_file() {
    let code = "auto recieve_it = \"recieve https://docs.example.org/develop/a\"; // recieve\n";
    let source = format!("/// We recieve <https://docs.example.org/develop/a>.\n{code}");
    let project = Project::from_files(&[("a.cpp", &source)]).with_config(PIN_RULE);
    project.run_termpin("check --fix a.cpp").assert_exit_code(0);
    project.run_termpin("pin --release 1.0 --code --write a.cpp").assert_exit_code(0);
    let expected = format!("/// We receive <https://docs.example.org/v1.0/a>.\n{code}");
    assert_eq!(project.read_file("a.cpp"), expected);
}

const MIXED_PAGE: &str = "# We recieve\n\nWe recieve it.\r\nA good scheduuler says \"seperate\".";

#[test_case("--diff", "scheduuler"; "safe fixes")]
#[test_case("--fix --unsafe-fixes --diff", "scheduler"; "unsafe fixes")]
fn prints_patch_that_git_applies(flags: &str, expected_word: &str) {
    let project = Project::from_files(&[("a b.md", MIXED_PAGE)]);
    project.run_git("init");
    let output = project.run_termpin(&format!("check {flags}")).assert_exit_code(1);
    assert_eq!(project.read_file("a b.md"), MIXED_PAGE);
    project.write_file("fix.diff", &output.stdout);
    project.run_git("apply fix.diff");
    let expected =
        MIXED_PAGE.replace("recieve it", "receive it").replace("scheduuler", expected_word);
    assert_eq!(project.read_file("a b.md"), expected);
    assert_eq!(project.run_termpin(&format!("check {flags}")).assert_exit_code(0).stdout, "");
}

#[test_case(
    "check",
    "`termpin check --fix` corrects 1 of the mistakes.\n\
     `termpin check --fix --unsafe-fixes` corrects 1 more;";
    "hints"
)]
#[test_case(
    "check --fix",
    "Corrected 1 word in 1 file.\nLeft 3 words unchanged:\n  \
     1 in a heading, glossary name or label that links may refer to\n  \
     1 in a quotation\n  \
     1 with an unsafe fix, which `--unsafe-fixes` applies\n";
    "reasons"
)]
fn counts_applied_and_remaining_fixes(command: &str, expected: &str) {
    let project = Project::from_files(&[("a.md", MIXED_PAGE)]);
    let stderr = project.run_termpin(command).assert_exit_code(1).stderr;
    assert!(stderr.contains(expected), "{stderr}");
}

#[test]
fn rejects_unsafe_fixes_without_fix_or_diff() {
    Project::new().run_termpin("check --unsafe-fixes").assert_exit_code(2);
}

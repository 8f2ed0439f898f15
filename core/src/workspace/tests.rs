//! Tests of which files are checked. `kernell` must be reported, and `mallok` must not.

use test_case::test_case;

use crate::commands::{BaselineMode, check_workspace};
use crate::document::record_includers;
use crate::testing::TestProject;

const BOOK: &str = "[preprocessor.termpin]";

fn check_files(files: &[(&str, &str)]) -> Vec<String> {
    TestProject::new(files).run_check(&[])
}

#[test]
fn skips_only_directories_marked_as_output() {
    let files = [
        ("book/book.toml", BOOK),
        ("book/src/SUMMARY.md", "[A](a.md)"),
        ("book/src/a.md", "kernell"),
        ("book/book/a.md", "mallok"),
        ("build/b.rst", "kernell"),
        ("out/.buildinfo", ""),
        ("out/c.rst", "mallok"),
        ("env/pyvenv.cfg", ""),
        ("env/d.md", "mallok"),
    ];
    assert_eq!(check_files(&files), ["book/src/a.md kernell", "build/b.rst kernell"]);
}

#[test]
fn finds_chapters_outside_the_book_directory() {
    let project = TestProject::new(&[
        ("site/book.toml", "book.src = '../text'"),
        ("text/SUMMARY.md", "[A](a.md)"),
        ("text/a.md", "$1 kernell 2$"),
    ]);
    assert_eq!(project.run_check(&["site"]), ["text/a.md kernell"]);
}

#[test]
fn reports_included_text_once_in_its_own_file() {
    let other = ".. include:: part.txt\n\n.. include:: code.txt\n   :literal:\n\n\
        .. include:: marked.txt\n   :start-after: START\n   :end-before: END\n\n\
        .. csv-table::\n   :file: table.csv\n";
    let files = [
        ("index.rst", ".. include:: part.txt\n\n.. include:: gone.txt\n"),
        ("other.rst", other),
        ("part.txt", "Fine.\nA kernell.\n"),
        ("code.txt", "mallok"),
        ("marked.txt", "mallok START\nkernell\nEND mallok"),
        ("table.csv", "a,kernell\n"),
    ];
    let expected =
        ["index.rst gone.txt", "marked.txt kernell", "part.txt kernell", "table.csv kernell"];
    assert_eq!(check_files(&files), expected);
}

#[test]
fn checks_included_lines_and_anchors_but_not_code() {
    let project = TestProject::new_book(&[
        (
            "src/page.md",
            "{{#include a.txt:2}}\n\n{{#include b.txt:it}}\n\n```\n{{#include c.txt}}\n```",
        ),
        ("src/a.txt", "mallok\nkernell\nmallok\n"),
        ("src/b.txt", "mallok\nANCHOR: it\nANCHOR: mallok\nkernell\nANCHOR_END: it\nmallok\n"),
        ("src/c.txt", "mallok"),
    ]);
    assert_eq!(project.run_check(&[]), ["src/a.txt kernell", "src/b.txt kernell"]);
}

#[test]
fn resolves_nested_sphinx_include_from_each_page() {
    let files = [
        ("conf.py", ""),
        ("common.inc", ".. include:: own.inc"),
        ("x/page.rst", ".. include:: /common.inc"),
        ("x/own.inc", "kernell"),
        ("y/page.rst", ".. include:: /common.inc"),
        ("y/own.inc", "kernell"),
    ];
    assert_eq!(check_files(&files), ["x/own.inc kernell", "y/own.inc kernell"]);
}

#[test]
fn shares_reference_names_between_files_of_a_page() {
    let project = TestProject::new_book(&[
        ("src/page.md", "{{#include part.txt}}\n\n[mallok]: a.md\n\n[^mallok]: Text."),
        ("src/part.txt", "[a][mallok] b[^mallok] kernell"),
    ]);
    assert_eq!(project.run_check(&[]), ["src/part.txt kernell"]);
}

#[test]
fn continues_after_an_undecodable_file() {
    let project = TestProject::new(&[
        ("termpin.toml", "exclude = ['vendor']"),
        ("vendor/book.toml", "[broken"),
        ("b.md", "kernell"),
    ]);
    project.system.set_file(project.resolve_path("a.md"), b"caf\xe9".as_slice());
    let results = project.run_check(&[]);
    assert_eq!((results.len(), results[0].as_str()), (2, "b.md kernell"));
    assert!(results[1].starts_with("a.md: "), "{results:?}");
}

#[test]
fn ignores_word_lists_of_other_sites() {
    let files = [
        ("termpin.toml", "spelling.wordlists = ['shared.txt']"),
        ("shared.txt", "zorbit"),
        ("a/conf.py", ""),
        ("a/.wordlist.txt", "kernell"),
        ("a/index.rst", "kernell zorbit"),
        ("b/conf.py", ""),
        ("b/index.rst", "kernell zorbit"),
    ];
    assert_eq!(check_files(&files), ["b/index.rst kernell"]);
}

#[test]
fn uses_only_literal_conf_py_values() {
    let glossary = ("glossary.rst", "zorbit\n   A thing.");
    let page = ("index.rst", "A zorbit |d|.");
    let computed = "exclude_patterns = [os.path.join('a', '*'), 'b' + '*', 'c.rst']";
    assert_eq!(check_files(&[("conf.py", computed), glossary, page]), [""; 0]);
    let plain = "exclude_patterns.extend(list(set(['glossary.rst'])))";
    assert_eq!(
        check_files(&[("conf.py", plain), glossary, page]),
        ["glossary.rst zorbit", "index.rst zorbit"]
    );
    let escapes = "rst_epilog = '.. |d| replace:: kernell\\n'";
    assert_eq!(check_files(&[("conf.py", escapes), glossary, page]), ["conf.py kernell"]);
    let module = [("a/conf.py", "language = 'de'"), ("a/__init__.py", ""), ("a/b.md", "kernell")];
    assert_eq!(check_files(&module), ["a/b.md kernell"]);
}

#[test]
fn checks_text_that_only_resembles_math_or_doxygen_output() {
    let files = [
        ("a/book.toml", "preprocessor.termpin.command = '/opt/mathlab/mdbook-termpin'"),
        ("a/src/SUMMARY.md", "$1 kernell 2$"),
        ("b.rst", ".. raw:: html\n   :file: b.html"),
        ("b.html", "<div class=\"fragment\">kernell</div>"),
    ];
    assert_eq!(check_files(&files), ["a/src/SUMMARY.md kernell", "b.html kernell"]);
}

#[test]
fn reports_same_diagnostics_for_explicit_page() {
    let project = TestProject::new_book(&[
        ("src/a.md", "*[ZQX]: a unit\n"),
        ("src/b.md", "A ZQX."),
        ("src/c.md", "A ZQX and a kernell.\n\n{{#include ../README.md}}"),
        ("README.md", "A ZQX, $1 kernell$"),
    ]);
    assert_eq!(project.run_check(&[]), ["README.md kernell", "src/c.md kernell"]);
    assert_eq!(project.run_check(&["src/b.md"]), [""; 0]);
    assert_eq!(project.run_check(&["README.md"]), ["README.md kernell"]);
}

#[test]
fn reports_glossary_warnings_for_explicit_included_file() {
    let entry = |meaning: &str| format!(".. glossary::\n\n   cat\n      {meaning}\n");
    let project = TestProject::new(&[
        ("docs/conf.py", ""),
        ("docs/a.rst", &entry("One.")),
        ("docs/b.rst", ".. glossary::\n\n.. include:: ../more.rst"),
        ("more.rst", &entry("Another.")),
    ]);
    assert_eq!(project.run_check(&["more.rst"]), ["more.rst cat"]);
}

#[test_case("source_encoding = 'latin-1'", "" ; "source encoding")]
#[test_case("", "   :encoding: latin-1" ; "include option")]
fn does_not_decode_editor_text_again(conf_py: &str, include_option: &str) {
    let page = format!(".. include:: part.inc\n{include_option}\n");
    let project = TestProject::new(&[("conf.py", conf_py), ("index.rst", &page)]);
    project.system.set_file(project.resolve_path("part.inc"), b"A caf\xe9 kernell.".as_slice());
    assert_eq!(project.run_check(&[]), ["part.inc kernell"]);
    project.system.set_text(project.resolve_path("part.inc"), "A café kernell.");
    assert_eq!(project.run_check(&[]), ["part.inc kernell"]);
}

#[test]
fn checks_explicit_page_with_each_site_that_includes_it() {
    let project = TestProject::new(&[
        ("a/conf.py", ""),
        ("a/.wordlist.txt", "kernell"),
        ("a/index.rst", "kernell"),
        ("b/conf.py", ""),
        ("b/index.rst", ".. include:: ../a/index.rst"),
    ]);
    assert_eq!(project.run_check(&["a/index.rst"]), ["a/index.rst kernell"]);
    let mut workspace = project.open_workspace_at("", &["a/index.rst"]).unwrap();
    record_includers(&mut workspace);
    assert_eq!(check_workspace(&workspace, BaselineMode::Apply).diagnostics.len(), 1);
}

#[test_case(&[], "docs" ; "site directory")]
#[test_case(&[(".wordlist.txt", "")], "" ; "word list")]
#[test_case(&[("termpin.toml", ""), ("docs/.wordlist.txt", "")], "" ; "config")]
fn finds_same_root_from_any_directory_outside_git(
    extra_files: &[(&str, &str)],
    expected_root: &str,
) {
    let project =
        TestProject::new(&[&[("docs/conf.py", ""), ("docs/a.rst", "")], extra_files].concat());
    project.system.remove_file(&project.resolve_path(".git/HEAD"));
    let roots = ["", "docs"].map(|directory| {
        project.open_workspace_at(directory, &[]).unwrap().find_main_site().root.clone()
    });
    assert_eq!(roots, [expected_root; 2].map(|root| project.resolve_path(root)));
}

//! Tests of fixes, the baseline, word lists and pragma warnings.

use test_case::test_case;

use super::{BaselineMode, add_words, apply_fixes, audit_words, check_workspace};
use crate::policy::find_writable_wordlist;
use crate::testing::TestProject;

#[test]
fn fix_preserves_include_markers() {
    let project = TestProject::new(&[
        ("a.rst", ".. include:: b.inc\n   :start-after: We recieve\n"),
        ("b.inc", "We recieve\n\nThey recieve it."),
        ("c.rst", ".. include:: b.inc\n"),
    ]);
    let workspace = project.open_workspace();
    let diagnostics = check_workspace(&workspace, BaselineMode::Apply).diagnostics;
    workspace.write_project_files(&apply_fixes(&diagnostics)).unwrap();
    assert_eq!(project.read_text("b.inc"), "We recieve\n\nThey receive it.");
}

#[test]
fn fix_rejects_file_modified_after_the_check() {
    let project = TestProject::new(&[("a.md", "We recieve it.")]);
    let workspace = project.open_workspace();
    let rewrites = apply_fixes(&check_workspace(&workspace, BaselineMode::Apply).diagnostics);
    let project = project.with_file("a.md", "We recieve it. And more.");
    assert!(workspace.write_project_files(&rewrites).is_err());
    assert_eq!(project.read_text("a.md"), "We recieve it. And more.");
}

#[test_case("#a.md" ; "comment character")]
#[test_case(" b: c.md" ; "spaces and colon")]
fn baseline_supports_special_file_name(file_name: &str) {
    let project = TestProject::new(&[(file_name, "kernell")]);
    check_workspace(&project.open_workspace(), BaselineMode::Write);
    assert_eq!(project.run_check(&[]), [""; 0]);
    assert_eq!(project.with_file("d.md", "kernell").run_check(&[]), ["d.md kernell"]);
}

#[test]
fn reports_baseline_entry_that_another_page_has_since_defined() {
    let project = TestProject::new(&[("conf.py", ""), ("index.rst", "A zorbit.")]);
    check_workspace(&project.open_workspace(), BaselineMode::Write);
    assert_eq!(project.run_check(&["index.rst"]), [""; 0]);

    let project = project.with_file("concepts.rst", ".. glossary::\n\n   zorbit\n      A thing.\n");
    assert_eq!(project.run_check(&["index.rst"]), [".termpin-baseline zorbit"]);
}

#[test]
fn adds_unknown_words_to_the_local_wordlist() {
    let project = TestProject::new(&[
        ("termpin.toml", "spelling.wordlists = ['shared.txt']"),
        ("shared.txt", "zorbit\n"),
        ("a.md", "Text."),
    ]);
    let workspace = project.open_workspace();
    let site = workspace.find_site_for_new_words();
    let wordlist_path = find_writable_wordlist(&*workspace.system, site);
    let words = ["frobnix".into(), "zorbit".into()];
    let result = add_words(&workspace.system, site, &wordlist_path, &words).unwrap();
    assert_eq!(result.known_words, ["zorbit"]);
    assert_eq!(project.read_text(".wordlist.txt"), "frobnix\n");
    assert_eq!(project.read_text("shared.txt"), "zorbit\n");
}

#[test_case("", 1 ; "without generated text")]
#[test_case("termpin_check_generated = True", 0 ; "with generated text")]
fn reports_unused_word_only_if_the_audit_is_complete(conf_py: &str, expected_count: usize) {
    let files = [("conf.py", conf_py), ("index.rst", "Text."), (".wordlist.txt", "frobnix")];
    let project = TestProject::new(&files);
    let wordlist_paths = [project.resolve_path(".wordlist.txt")];
    let result = audit_words(&project.open_workspace(), &wordlist_paths).unwrap();
    assert_eq!(result.diagnostics.len(), expected_count);
    assert_eq!(result.incomplete_reason.is_some(), expected_count == 0);
}

#[test_case("spelling.exclude = ['a.md', 'part.txt']" ; "spelling exclude")]
#[test_case("spelling.include = ['other.md']" ; "spelling include")]
#[test_case("spelling.level = 'off'" ; "spelling level")]
fn reports_unknown_pragma_without_spell_check(config: &str) {
    let project = TestProject::new(&[
        ("termpin.toml", config),
        ("a.md", "<!-- termpin: kep -->\n\nA kernell.\n\n```{include} part.txt\n```\n"),
        ("part.txt", "<!-- termpin: of -->\n\nA kernell.\n"),
    ]);
    let expected = ["a.md termpin: kep", "part.txt termpin: of"];
    assert_eq!(project.run_check(&[]), expected);
    assert_eq!(project.run_check(&["a.md"]), expected);
}

#[test_case("", "spelling off", 1 ; "spelling disabled by pragma")]
#[test_case("", "off", 0 ; "all features disabled by pragma")]
#[test_case("exclude = ['part.txt']", "on", 0 ; "all features disabled by config")]
fn reports_unknown_pragma_in_include_if_any_feature_is_enabled(
    config: &str,
    pragma: &str,
    expected_count: usize,
) {
    let page = format!("<!-- termpin: {pragma} -->\n\n```{{include}} part.txt\n```\n");
    let files = [("termpin.toml", config), ("a.md", &page), ("part.txt", "<!-- termpin: kep -->")];
    assert_eq!(TestProject::new(&files).run_check(&[]).len(), expected_count);
}

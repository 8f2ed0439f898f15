//! Tests of safe and unsafe fixes, and of the guards that every replacement passes.

use proptest::prelude::*;
use test_case::test_case;

use super::replace::replace_words;
use super::{BaselineMode, ReplacementResult, check_workspace, fix_words};
use crate::diagnostic::{Applicability, SkipReason};
use crate::markup::{Dialect, Format, ParsedText, SyntaxOptions};
use crate::testing::fragments::{MARKDOWN, SPHINX, generate_page};
use crate::testing::{TestProject, build_proptest_config};

const CONFIG: &str = r#"
[spelling]
exact-case = ["nvcc"]
[spelling.prefer]
slave = "replica"
hostname = "address"
Web = "web"
"approx." = "roughly"
incorporated = "inc."
she = "they"
"#;

fn create_project(path: &str, text: &str) -> TestProject {
    let is_source_file = [".h", ".py", ".rs"].iter().any(|extension| path.ends_with(extension));
    let sources = if is_source_file { vec![path] } else { Vec::new() };
    let config = format!("api.sources = {sources:?}{CONFIG}");
    TestProject::new(&[
        ("termpin.toml", &config),
        (".wordlist.txt", "ZorpJax"),
        ("index.md", "Text."),
        (path, text),
    ])
}

fn fix_file(path: &str, text: &str, applicability: Applicability) -> ReplacementResult {
    let project = create_project(path, text);
    let workspace = project.open_workspace();
    let diagnostics = check_workspace(&workspace, BaselineMode::Apply).diagnostics;
    fix_words(&workspace, &diagnostics, applicability)
}

/// Replaces each occurrence of "recieve" in `text` with `replacement`.
fn replace_typo(path: &str, text: &str, replacement: &str) -> ReplacementResult {
    let project = create_project(path, text);
    let workspace = project.open_workspace();
    let diagnostics = check_workspace(&workspace, BaselineMode::Apply).diagnostics;
    let typos = diagnostics.iter().filter(|diagnostic| diagnostic.text == "recieve");
    let replacements: Vec<_> = typos.map(|diagnostic| (diagnostic, replacement)).collect();
    replace_words(&workspace, &replacements)
}

fn collect_reasons(result: &ReplacementResult) -> Vec<SkipReason> {
    result.skipped.iter().map(|(_, reason)| *reason).collect()
}

#[test_case("a.md", "Start a slave.", "Start a replica." ; "article agrees")]
#[test_case("a.md", "It takes approx. ten days.", "It takes roughly ten days." ; "abbreviation in mid-sentence")]
#[test_case("a.md", "Web pages are on the Web.", "Web pages are on the web." ; "case-only entry")]
#[test_case("a.md", "# Run NVCC", "# Run nvcc" ; "case change keeps anchor")]
#[test_case("a.md", "Say \"go\", and it's a slave.", "Say \"go\", and it's a replica." ; "after quotation")]
#[test_case("a.md", "A 3\" disk can recieve it.", "A 3\" disk can receive it." ; "inch mark")]
#[test_case("a.md", "Read teh size of the file.", "Read the size of the file." ; "correction elsewhere on line")]
#[test_case("CONTRIBUTING.md", "- Use seperate commits", "- Use separate commits" ; "contribution guide")]
#[test_case("a.rst", "Text:\n\n  - We recieve it.", "Text:\n\n  - We receive it." ; "indented list")]
#[test_case("a.py", "def f():\n    'We recieve it.'", "def f():\n    'We receive it.'" ; "docstring")]
#[test_case("glossary.csv", "Term,Definition\nnode,One slave", "Term,Definition\nnode,One replica" ; "glossary definition")]
fn applies_safe_fix(path: &str, text: &str, expected: &str) {
    let result = fix_file(path, text, Applicability::Safe);
    assert_eq!(collect_reasons(&result), []);
    assert_eq!(result.rewrites[0].new_text, expected);
}

#[test_case("Use Zorpjax here.", "Use ZorpJax here." ; "letter case")]
#[test_case("A good scheduuler.", "A good scheduler." ; "likely typo")]
#[test_case("It is on Github now.", "It is on GitHub now." ; "built-in letter case")]
#[test_case("Go to the the end.", "Go to the end." ; "repeated word")]
#[test_case("We recieve a quxlet.", "We receive a quxlet." ; "beside unknown word")]
fn applies_unsafe_fix_only_on_request(text: &str, expected: &str) {
    assert_eq!(fix_file("a.md", text, Applicability::Safe).applied_count, 0);
    assert_eq!(fix_file("a.md", text, Applicability::Unsafe).rewrites[0].new_text, expected);
}

#[test_case("a.md", "# The slave", SkipReason::Anchor ; "heading")]
#[test_case("glossary.csv", "Term,Definition\nslave node,A copy", SkipReason::Anchor ; "glossary name")]
#[test_case("a.md", "See [the slave].", SkipReason::Anchor ; "label defined in another file")]
#[test_case("a.md", "It plays Slave well.", SkipReason::Name ; "capitalized word")]
#[test_case("a.md", "Use the Web Services layer.", SkipReason::Name ; "name of several words")]
#[test_case("a.md", "Install my-slave now.", SkipReason::Name ; "identifier")]
#[test_case("a.md", "See [slave](https://a.example/slave).", SkipReason::Name ; "handle in link")]
#[test_case("a.md", "## Credits\n\n- jo slave: wrote all of the first version", SkipReason::Name ; "credits section")]
#[test_case("AUTHORS.md", "Ann Lee, jo slave, Max Roe", SkipReason::Name ; "authors file")]
#[test_case("a.md", "The crash is gone. Thanks to jo slave.", SkipReason::Name ; "thanks")]
#[test_case("a.md", "- jo slave (jo)", SkipReason::Name ; "name before handle")]
#[test_case("a.md", "It prints 'the slave isn't up' and stops.", SkipReason::Quotation ; "single quotes")]
#[test_case("a.md", "> It is\nthe slave now.", SkipReason::Quotation ; "lazy block quote")]
#[test_case("a.md", "It prints <q>no slave found</q>.", SkipReason::Quotation ; "html quotation")]
#[test_case("a.rst", "It says:\n\n    No slave is up.", SkipReason::Quotation ; "rst block quote")]
#[test_case("a.rst", ".. epigraph::\n\n   No slave is up.", SkipReason::Quotation ; "epigraph")]
#[test_case("a.rst", "Open :menuselection:`Add a slave`.", SkipReason::UiLabel ; "role")]
#[test_case("a.md", "Click **Add slave**.", SkipReason::UiLabel ; "bold label")]
#[test_case("a.md", "Write replica, not slave.", SkipReason::Mention ; "comparison")]
#[test_case("a.md", "Old: slave → copy", SkipReason::Mention ; "arrow")]
#[test_case("a.md", "| Old | New |\n|-|-|\n| slave | replica |", SkipReason::Mention ; "table row")]
#[test_case("a.md", "Enter a [hostname](b.md).", SkipReason::Grammar ; "article before link")]
#[test_case("a.md", "It takes ten days approx. Wait.", SkipReason::Grammar ; "lost full stop")]
#[test_case("a.md", "It is incorporated.", SkipReason::Grammar ; "doubled full stop")]
#[test_case("a.md", "Then she runs it.", SkipReason::Grammar ; "verb agreement")]
#[test_case("a.rst", "+-------+\n| slave |\n+-------+", SkipReason::Alignment ; "grid table")]
fn skips_fix(path: &str, text: &str, expected: SkipReason) {
    let result = fix_file(path, text, Applicability::Unsafe);
    assert_eq!((result.applied_count, collect_reasons(&result)), (0, vec![expected]));
}

#[test]
fn applies_no_fix_to_typo_with_several_corrections() {
    assert_eq!(fix_file("a.md", "Go wich way?", Applicability::Unsafe).applied_count, 0);
}

#[test]
fn skips_fix_in_long_quotation() {
    let text = format!("It says \"{}the slave stops\".", "one and two and ".repeat(100));
    let result = fix_file("a.md", &text, Applicability::Safe);
    assert_eq!(collect_reasons(&result), [SkipReason::Quotation]);
}

#[test_case("a.md", "We recieve it.", "*get*" ; "emphasis")]
#[test_case("a.md", "We recieve it.", "get\nall" ; "line break")]
#[test_case("a.md", "We recieve it.", "" ; "empty")]
#[test_case("a.md", "| A | B |\n|-|-|\n| We recieve it | b |", "get|take" ; "cell separator")]
#[test_case("a.py", "def f():\n    \"We recieve it.\"", "\"get\"" ; "python quote")]
#[test_case("a.h", "/** We recieve it. */\nint x;", "get*/put" ; "c comment delimiter")]
#[test_case("glossary.csv", "Term,Definition\nnode,We recieve it", "get, then" ; "csv delimiter")]
fn skips_replacement_that_changes_structure(path: &str, text: &str, replacement: &str) {
    let result = replace_typo(path, text, replacement);
    assert_eq!((result.applied_count, collect_reasons(&result)), (0, vec![SkipReason::Structure]));
}

#[test]
fn skips_only_the_replacement_that_changes_structure() {
    let text = "def f():\n    'We recieve it.'\ndef g():\n    \"We recieve it.\"\n";
    let result = replace_typo("a.py", text, "don't get");
    assert_eq!(collect_reasons(&result), [SkipReason::Structure]);
    assert_eq!(result.rewrites[0].new_text, text.replace("\"We recieve", "\"We don't get"));
}

#[test]
fn skips_replacement_in_file_modified_after_the_check() {
    let project = create_project("a.md", "We recieve it.");
    let diagnostics = check_workspace(&project.open_workspace(), BaselineMode::Apply).diagnostics;
    let project = project.with_file("a.md", "Now we recieve it.");
    let result = replace_words(&project.open_workspace(), &[(&diagnostics[0], "receive")]);
    assert_eq!(collect_reasons(&result), [SkipReason::Conflict]);
}

proptest! {
    #![proptest_config(build_proptest_config())]

    #[test]
    fn renders_each_applied_replacement_literally(
        page in generate_page(&[MARKDOWN, SPHINX, &[" we recieve it "; 20]]),
        replacement in prop::sample::select(vec!["zq", "zq*zq", "zq`", "zq|zq", "zq]", "<zq>", "zq_"]),
    ) {
        let page = format!("We recieve it.\n\n{page}");
        let render_text = |source: &str| {
            let format = Format::Page(Dialect::Rst);
            let text = ParsedText::new(source, format, &SyntaxOptions::default()).unwrap().text;
            text.replace("recieve", replacement)
        };
        let result = replace_typo("a.rst", &page, replacement);
        for rewrite in result.rewrites {
            prop_assert_eq!(render_text(&rewrite.new_text), render_text(&page));
        }
    }
}

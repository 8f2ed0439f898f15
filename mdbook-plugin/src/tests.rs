//! Tests for the text that a build must not publish, and the text that it must not change.

use termpin_core::testing::TestProject;
use test_case::test_case;

use crate::testing::{BuildBook, extract_annotations};

#[test_case(
    &[("src/glossary.md", "# Terms\n\n- **wavefront**: threads\n\n<!--\nwavefront\tsecret\ngrid\tsecret\n-->")]
    ; "comment"
)]
#[test_case(
    &[("src/glossary.md", "- **wavefront**: threads <span class=\"hidden\">secret</span>")]
    ; "hidden element"
)]
#[test_case(
    &[
        ("GLOSSARY.md", "- wavefront: secret\n- grid: secret"),
        (".gitignore", "/GLOSSARY.md"),
        ("src/glossary.md", "- **wavefront**: threads"),
    ]
    ; "git-ignored glossary"
)]
fn omits_hidden_text_from_tooltips(files: &[(&str, &str)]) {
    let project = TestProject::new_book(files).with_file("src/a.md", "A wavefront runs in a grid.");
    let content = &project.build_book()["a.md"];
    assert_eq!(extract_annotations(content), [("threads", "wavefront")]);
    assert!(!content.contains("secret"), "{content}");
}

#[test]
fn removes_abbreviation_but_keeps_comment_and_escaped_line() {
    let page = "*[CU]: compute unit <!-- a\nsecret -->\n\n\\*[AB]: is how.";
    let chapters = TestProject::new_book(&[("src/a.md", page)]).build_book();
    assert_eq!(chapters["a.md"], "<!-- a\nsecret -->\n\n\\*[AB]: is how.");
}

#[test]
fn expands_term_list_only_outside_tables() {
    let table = "| a |\n|-|\n| {{#termpin terms}} |";
    let files =
        [("src/a.md", table), ("src/b.md", "{{#termpin terms}}"), ("GLOSSARY.md", "- grid: All.")];
    let chapters = TestProject::new_book(&files).build_book();
    assert_eq!(chapters["a.md"], table);
    assert!(chapters["b.md"].contains("**grid**"), "{}", chapters["b.md"]);
}

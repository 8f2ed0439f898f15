//! Tests that `terms export`, `terms list`, the spell check and the build agree on a book's terms.

use serde_json::Value;
use termpin_core::commands::list_terms;
use termpin_core::testing::TestProject;
use test_case::test_case;

use crate::export_terms;
use crate::testing::{BuildBook, extract_annotations};

const TABLE: &str = "| Term | Definition |\n|-|-|\n| wavefront | Threads. |\n";

fn export_term(project: &TestProject, name: &str) -> Value {
    let json: Value = serde_json::from_str(&export_terms(&project.load_policy()).unwrap()).unwrap();
    let term = json["terms"].as_array().unwrap().iter().find(|term| term["names"][0] == name);
    term.unwrap_or_else(|| panic!("expected the term {name} in {json}")).clone()
}

#[test_case(TABLE, "| zorblax | A tool. |\n", "src/part.txt", 1 ; "table row")]
#[test_case(TABLE, "| grid | All. |\r\n| zorblax | A tool. |\r\n", "src/part.txt", 2 ; "crlf table rows")]
#[test_case("- **wavefront**: Threads.\n", "- **zorblax**: A tool.\n", "src/part.txt", 1 ; "list item")]
#[test_case("- **wavefront**: Threads.\n- **zorblax**: ", "A tool.\n", "src/glossary.md", 2 ; "item definition")]
#[test_case("## wavefront\n\nThreads.\n\n## zorblax\n\n", "A tool.\n", "src/glossary.md", 5 ; "heading definition")]
fn defines_term_through_include(
    prefix: &str,
    included: &str,
    expected_path: &str,
    expected_line: usize,
) {
    let project = TestProject::new_book(&[
        ("src/page.md", "The zorblax is here."),
        ("src/glossary.md", &format!("{prefix}{{{{#include part.txt}}}}\n")),
        ("src/part.txt", included),
    ]);
    assert_eq!(project.run_check(&[]), [""; 0]);
    assert_eq!(extract_annotations(&project.build_book()["page.md"]), [("A tool.", "zorblax")]);

    let exported = export_term(&project, "zorblax");
    assert_eq!(exported["url"], "glossary.html#term-zorblax");
    assert!(exported["definition"].to_string().contains("A tool."), "{exported}");

    let (terms, warnings) = list_terms(&project.open_workspace()).unwrap();
    let term = terms.iter().find(|term| term.name() == "zorblax").unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    assert_eq!(term.definition.to_plain_text(), "A tool.");
    assert_eq!(project.to_relative_path(term.location().path()), expected_path);
    assert_eq!(term.location().start_position().line, expected_line);
}

#[test_case("", "index" ; "default preprocessors")]
#[test_case("[build]\nuse-default-preprocessors = false", "README" ; "no default preprocessors")]
#[test_case("[build]\nuse-default-preprocessors = false\n[preprocessor.index]", "index" ; "explicit index")]
fn exports_url_of_rendered_readme(config: &str, expected_stem: &str) {
    let project = TestProject::new_book(&[
        ("book.toml", &format!("{config}\n[preprocessor.termpin]")),
        ("src/glossary/README.md", "- **gizmo**: A tool."),
    ]);
    assert_eq!(
        export_term(&project, "gizmo")["url"],
        format!("glossary/{expected_stem}.html#term-gizmo")
    );
}

#[test]
fn exports_url_of_first_term_list_in_summary_order() {
    let project = TestProject::new_book(&[
        ("src/z.md", "{{#termpin terms}}"),
        ("src/a.md", "{{#termpin terms}}"),
        ("GLOSSARY.md", "- **gizmo**: A tool."),
    ]);
    assert!(project.build_book()["z.md"].contains("id=\"term-gizmo\""));
    assert_eq!(export_term(&project, "gizmo")["url"], "z.html#term-gizmo");
}

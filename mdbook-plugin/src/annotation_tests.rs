//! Tests for which words are annotated, and for the text of their tooltips.

use termpin_core::commands::audit_terms;
use termpin_core::testing::TestProject;
use test_case::test_case;

use crate::testing::{BuildBook, extract_annotations};

fn create_book(terms_config: &str, glossary: &str) -> TestProject {
    let config = format!("spelling.level = 'off'\n[terms]\n{terms_config}");
    TestProject::new_book(&[("termpin.toml", &config), ("src/glossary.md", glossary)])
}

fn annotate_page(glossary: &str, page: &str) -> String {
    create_book("", glossary).with_file("src/page.md", page).build_book().remove("page.md").unwrap()
}

#[test_case("Vue.js", "We use Vue.js.", Some("Vue.js") ; "dot inside name")]
#[test_case(".NET", "On .NET too.", Some(".NET") ; "leading dot")]
#[test_case(".NET", "On ASP.NET too.", None ; "leading dot inside word")]
#[test_case("work-item", "Each workitem runs.", Some("workitem") ; "omitted hyphen")]
#[test_case("work-item", "Each work\u{2011}item runs.", Some("work\u{2011}item") ; "non-breaking hyphen")]
#[test_case("backoff", "Clients back off.", None ; "added space")]
#[test_case("B\u{e9}zier", "A Be\u{301}zier curve.", Some("Be\u{301}zier") ; "combining accent")]
#[test_case("Rails", "Mount it on a rail.", None ; "singular of proper noun")]
#[test_case("FP8", "Not FP80 or 1.FP8x.", None ; "prefix of longer token")]
#[test_case("CU", "Two CUs.", Some("CUs") ; "plural acronym")]
#[test_case("CU", "An MCU.", None ; "suffix of longer acronym")]
fn matches_variants_of_term_name(name: &str, page: &str, expected: Option<&str>) {
    let content = annotate_page(&format!("- **{name}**: A thing.\n- **zzz**: Other."), page);
    assert_eq!(extract_annotations(&content).first().map(|(_, text)| *text), expected);
}

#[test_case("2<sup>30</sup> bytes.", "2³⁰ bytes." ; "superscript")]
#[test_case("Is ~~not~~ `fast`.", "Is fast." ; "strikethrough")]
#[test_case("See **other**.", "Something else." ; "cross-reference")]
fn preserves_meaning_in_plain_text_title(definition: &str, expected_title: &str) {
    let glossary = format!("- **gizmo**: {definition}\n- **other**: Something else.");
    let content = annotate_page(&glossary, "A gizmo runs.");
    assert_eq!(extract_annotations(&content), [(expected_title, "gizmo")]);
}

#[test]
fn truncates_long_definition_at_sentence_end() {
    let definition = "This is one of many sentences. ".repeat(40);
    let content = annotate_page(&format!("- **gizmo**: {definition}"), "A gizmo runs.");
    let (title, _) = extract_annotations(&content)[0];
    assert!(title.ends_with("sentences. …") && title.len() < 600, "{title}");
}

#[test_case("A *gizmo* is a tool that we ship." ; "emphasized subject")]
#[test_case("Such a tool is called gizmo." ; "is called")]
#[test_case("We use the term \"gizmo\" for it." ; "quoted term")]
#[test_case("Take Any Processor (XPU) at this point." ; "expanded acronym")]
fn skips_sentence_that_defines_term(sentence: &str) {
    let glossary = "- **gizmo**: A tool.\n- **XPU**: Any Processor\n- **point**: A position.\n- **CU**: compute unit";
    let content = annotate_page(glossary, &format!("{sentence}\n\nA CU runs."));
    assert_eq!(extract_annotations(&content), [("compute unit", "CU")]);
}

#[test_case("", 24, 5 ; "large site")]
#[test_case("", 12, 12 ; "small site")]
#[test_case("unlimited = ['gizmo']", 24, 24 ; "unlimited term")]
#[test_case("links = 'always'", 24, 24 ; "links always")]
fn limits_frequent_term_to_first_pages(
    terms_config: &str,
    page_count: usize,
    expected_count: usize,
) {
    let mut project = create_book(terms_config, "- **gizmo**: A tool.");
    for page_index in 0..page_count {
        project = project.with_file(&format!("src/{page_index}.md"), "Start the gizmo.");
    }
    let chapters = project.build_book();
    let annotated_pages: Vec<usize> = (0..page_count)
        .filter(|page_index| {
            !extract_annotations(&chapters[&format!("{page_index}.md")]).is_empty()
        })
        .collect();
    assert_eq!(annotated_pages, Vec::from_iter(0..expected_count));
}

const OWN_ENTRY: &str = "- **gizmo**: A tool. Every gizmo has a handle.";
const INCLUDED_ROW: &str = "| Term | Definition |\n|-|-|\n{{#include row.txt}}";
const OTHER_ENTRY: &str = "- **gizmo**: A tool.\n- **handle**: Part of a gizmo.";
const SHARED_CONFIG: &str = "[[terms.shared]]\nfrom = 'shared.md'\nurl = 'https://x.example/'";

#[test_case("", OWN_ENTRY, 10, false ; "own entry and half of the pages")]
#[test_case("", OWN_ENTRY, 11, true ; "over half of the pages")]
#[test_case("", INCLUDED_ROW, 10, false ; "own entry in included row")]
#[test_case("", OTHER_ENTRY, 10, true ; "use in another entry")]
#[test_case(SHARED_CONFIG, "- **grid**: All.", 11, true ; "shared term")]
fn audits_same_limit_as_build(
    terms_config: &str,
    glossary: &str,
    use_count: usize,
    is_limited: bool,
) {
    let mut project = create_book(terms_config, glossary)
        .with_file("src/row.txt", "| gizmo | A tool. |")
        .with_file("shared.md", OWN_ENTRY);
    // The glossary is the twentieth page.
    for page_index in 0..19 {
        let page = if page_index < use_count { "Start the gizmo." } else { "Nothing here." };
        project = project.with_file(&format!("src/{page_index}.md"), page);
    }
    let mut chapters = project.build_book();
    chapters.remove("glossary.md");
    let annotation_count: usize =
        chapters.values().map(|content| extract_annotations(content).len()).sum();
    assert_eq!(annotation_count, if is_limited { 5 } else { use_count });

    let notes = audit_terms(&project.open_workspace()).annotation_limit_notes;
    assert_eq!(notes.iter().any(|note| note.starts_with("\"gizmo\" is on 11 of 20")), is_limited);
    assert_eq!(notes.len(), usize::from(is_limited));
}

#[test]
fn reports_unused_term_in_included_row() {
    let project = create_book("", INCLUDED_ROW).with_file("src/row.txt", "| gizmo | A tool. |");
    let diagnostics = audit_terms(&project.open_workspace()).diagnostics;
    let [diagnostic] = diagnostics.as_slice() else {
        panic!("expected one diagnostic, found {diagnostics:?}")
    };
    assert_eq!(diagnostic.text, "gizmo");
    assert_eq!(project.to_relative_path(diagnostic.location.path()), "src/row.txt");
}

#[test_case("Threads of one group share scratchpad memory in a launch." => 1 ; "context of the definition")]
#[test_case("We met a large group after lunch." => 0 ; "unrelated context")]
fn annotates_common_word_only_in_matching_context(page: &str) -> usize {
    let glossary =
        "- **group**: Threads that share scratchpad memory in a launch.\n- **zzz**: Other.";
    // The context of a term counts only on a page of some length.
    let padding = "Nothing else is said here. ".repeat(100);
    extract_annotations(&annotate_page(glossary, &format!("{page}\n\n{padding}"))).len()
}

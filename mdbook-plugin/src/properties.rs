//! Property tests on pages that are generated from markup fragments in random order.
//!
//! The seed is fixed. `make fuzz` runs many more cases with a random seed.

use std::sync::LazyLock;

use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use proptest::prelude::*;
use regex::Regex;
use termpin_core::glossary::exchange;
use termpin_core::policy::PolicyLoader;
use termpin_core::testing::fragments::{MARKDOWN, SPHINX, URLS, WORDS, generate_page};
use termpin_core::testing::{TestProject, build_proptest_config};
use termpin_core::text::SourceFile;

use crate::export_terms;
use crate::testing::BuildBook;

/// Returns the preprocessed content of `page`, as a chapter of a book that also has `files`.
fn preprocess_page(files: &[(&str, &str)], page: &str) -> String {
    let book = TestProject::new_book(files).with_file("src/page.md", page);
    book.build_book().remove("page.md").unwrap()
}

fn render_html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        new_cmark_parser(markdown, &MarkdownOptions::default()),
    );
    html
}

const PIN_CONFIG: &str = "spelling.level = 'off'\n[pin]\nrelease = '1.2.3'\n[[pin.rules]]\nurl = 'https://x.example/{ref}/'\nto = 'v{version}'";
const GLOSSARY: &str = "- CU: a `unit` | of *work* $x$ <b>\n- HIP runtime: \"a\" [b](c)\n- wavefront: \\ _\n- C++: a\n";

const PIN_FILES: &[(&str, &str)] = &[("termpin.toml", PIN_CONFIG)];
const ANNOTATION_FILES: &[(&str, &str)] = &[
    ("termpin.toml", "spelling.level = 'off'\nterms.links = 'always'"),
    ("src/glossary.md", GLOSSARY),
];

proptest! {
    #![proptest_config(build_proptest_config())]

    #[test]
    fn preserves_rendering_around_annotations(page in generate_page(&[WORDS, WORDS, MARKDOWN])) {
        static ASSETS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?s)^<script type="application/json".*?</style>.*?</script>\n\n|\n\n<script type="application/json".*"#).unwrap()
        });
        static ANNOTATION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"<\w+( href="[^"]*")? class="termpin-term [^>]*>((?:[^<]|<br />)*)</\w+>"#).unwrap());
        static LINK_ATTRIBUTES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#" class="termpin-ref [^>]*"#).unwrap());
        let page = page.replace("*[", "* [");
        let annotated = render_html(&ASSETS.replace(&preprocess_page(ANNOTATION_FILES, &page), ""));
        prop_assert_eq!(LINK_ATTRIBUTES.replace_all(&ANNOTATION.replace_all(&annotated, "$2"), "").into_owned(), render_html(&page));
    }

    #[test]
    fn pins_only_versions_and_is_idempotent(page in generate_page(&[WORDS, MARKDOWN, URLS, URLS, URLS])) {
        // The preprocessor removes abbreviation definitions such as `*[CU]: compute unit`.
        let page = page.replace("*[", "* [");
        let pinned = preprocess_page(PIN_FILES, &page);
        prop_assert_eq!(pinned.replace("x.example/v1.2.3", "x.example/develop"), page);
        prop_assert_eq!(preprocess_page(PIN_FILES, &pinned), pinned);
    }

    #[test]
    fn round_trips_glossary_through_termpin_json(text in generate_page(&[WORDS, MARKDOWN])) {
        let policy = TestProject::new_book(&[("src/glossary.md", &format!("- gizmo: A {text}"))]).load_policy();
        let json = export_terms(&policy).unwrap();
        let terms = exchange::parse_terms(&SourceFile::new("termpin.json", json.as_str())).unwrap();
        prop_assert_eq!(exchange::serialize_terms(terms.iter().map(|term| (term, term.url.clone()))), json);
    }

    #[test]
    fn parses_or_rejects_corrupt_termpin_json(start: prop::sample::Index, length in 0..9usize, text in r#"[\[\]{}",:a1]{0,3}|null"#) {
        let policy = TestProject::new_book(&[("src/glossary.md", GLOSSARY)]).load_policy();
        let mut json = export_terms(&policy).unwrap();
        let start = json.floor_char_boundary(start.index(json.len()));
        json.replace_range(start..json.floor_char_boundary(start + length), &text);
        let config = "[[terms.shared]]\nfrom = 'a.json'\nurl = 'https://x.example/'";
        let project = TestProject::new_book(&[("termpin.toml", config), ("a.json", &json), ("src/a.md", "A CU.")]);
        let policy = PolicyLoader::new(project.system.clone()).load_policy(project.open_workspace().find_main_site());
        match policy.and_then(|policy| policy.build_combined_glossary()) {
            Ok(glossary) => prop_assert!(glossary.terms.iter().all(|term| !term.name().is_empty())),
            Err(error) => prop_assert_eq!(error.path(), Some(&*project.resolve_path("a.json"))),
        }
    }

    #[test]
    fn lists_named_terms_for_any_glossary(text in generate_page(&[WORDS, MARKDOWN, SPHINX]), name in "glossary\\.(md|rst|txt|csv)") {
        let path = format!("src/{name}");
        // The generated glossary may define no term, so a second file defines a known one.
        let files = [ANNOTATION_FILES[0], (path.as_str(), text.as_str()), ("GLOSSARY.md", "- sentinel: A known term.")];
        let policy = TestProject::new_book(&files).load_policy();
        let terms = &policy.glossary().terms;
        prop_assert!(terms.iter().any(|term| term.name() == "sentinel"));
        for term in terms {
            prop_assert!(term.names.iter().all(|name| name.contains(char::is_alphanumeric)));
            let location = term.location();
            prop_assert!(location.source.text().is_char_boundary(location.span.start));
        }
        let list = preprocess_page(&files, "{{#termpin terms}}");
        prop_assert!(list.contains("**sentinel**") && list.contains("A known term."), "{}", list);
    }
}

/// Guards the first two properties, which would hold trivially if their fixtures had no effect.
#[test]
fn annotates_and_pins_with_property_fixtures() {
    assert!(preprocess_page(ANNOTATION_FILES, "A *CU*.").contains("class=\"termpin-term "));
    assert_eq!(
        preprocess_page(PIN_FILES, "<https://x.example/develop/>"),
        "<https://x.example/v1.2.3/>"
    );
}

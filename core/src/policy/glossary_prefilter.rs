//! A text search for declared glossary entries, which is much faster than parsing a page.
//!
//! It accepts a superset of the pages in which the parser finds an entry with the scope
//! `ExplicitOnly`.

use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem;
use regex::Regex;

use crate::document::{iter_include_candidates, resolve_page_include};
use crate::system::System;
use crate::workspace::{Site, read_site_source};

/// Matches the end of `.. glossary::`, `{glossary}` or `{.glossary}`, or `class="glossary"`, whose
/// letters may be character references.
static GLOSSARY_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"(?i-u:glossary)[^\S\n]*(?:::|\})|(?i-u:class)[\s>|]*=[\s>|"']*(?:glossary|[a-z]*&#)"#,
    )
    .expect("the pattern is valid")
});

/// Returns false only if `text` has no glossary block, and no abbreviation such as
/// `*[CU]: compute unit`.
pub(super) fn may_declare_terms(text: &str) -> bool {
    // Markup may precede an abbreviation on its line, and its name may contain a line break.
    let has_abbreviation = memmem::find(text.as_bytes(), b"*[")
        .is_some_and(|start| memmem::find(&text.as_bytes()[start..], b"]:").is_some());
    has_abbreviation || GLOSSARY_PATTERN.is_match(text)
}

/// Returns false only if no file that the page at `page_path` includes, directly or indirectly,
/// declares terms. `text` is the content of that page.
pub(super) fn may_include_terms(
    system: &dyn System,
    site: &Site,
    page_path: &Path,
    text: &str,
) -> bool {
    iter_include_candidates(text).filter(|include| !include.is_literal).any(|include| {
        let Some(raw_path) = include.raw_path else { return true };
        let path = resolve_page_include(system, site, page_path, raw_path);
        // The include may have an `encoding` option with which the file can be read.
        let Ok(source) = read_site_source(system, site, &path, None) else {
            return system.is_file(&path);
        };
        may_declare_terms(source.text())
            || iter_include_candidates(source.text()).any(|nested| !nested.is_literal)
    })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use test_case::test_case;

    use super::{may_declare_terms, may_include_terms};
    use crate::commands;
    use crate::document::Document;
    use crate::glossary::{GlossaryScope, parse_entries};
    use crate::markup::{Dialect, Format, SyntaxOptions};
    use crate::testing::{TestProject, build_proptest_config, fragments};
    use crate::text::SourceFile;

    const DIALECTS: [Dialect; 3] = [Dialect::Rst, Dialect::Myst, Dialect::MdBook];
    const RST_GLOSSARY: &str = ".. glossary::\n\n   zorbit\n      A tool.\n";

    fn has_declared_entry(text: &str, dialect: Dialect) -> bool {
        let source = SourceFile::new(Path::new("page"), text);
        let syntax = SyntaxOptions { keeps_verbatim_blocks: true, ..SyntaxOptions::default() };
        Document::new(source, Format::Page(dialect), &syntax).is_ok_and(|document| {
            let entries = parse_entries(&document.parsed, GlossaryScope::ExplicitOnly);
            !entries.entries.is_empty() || !entries.skipped.is_empty()
        })
    }

    fn build_sphinx_project(files: &[(&str, &str)]) -> TestProject {
        TestProject::new(&[&[("docs/conf.py", "extensions = ['termpin']")], files].concat())
    }

    /// Returns the names of the terms of `project`, which must have no glossary warnings.
    fn list_term_names(project: &TestProject) -> Vec<String> {
        let (terms, warnings) = commands::list_terms(&project.open_workspace()).unwrap();
        assert!(warnings.is_empty(), "{warnings:?}");
        terms.iter().map(|term| term.name().to_owned()).collect()
    }

    #[test_case("a.rst", ".. glossary ::\n\n   zorbit\n      A tool." ; "space before colons")]
    #[test_case("a.rst", ".. GLOSSARY::\n\n   zorbit\n      A tool." ; "upper case")]
    #[test_case("a.rst", ".. std:glossary::\n\n   zorbit\n      A tool." ; "domain prefix")]
    #[test_case("a.rst", "\\*[zorbit]: A tool." ; "escaped rst abbreviation")]
    #[test_case("a.md", "```{ Glossary }\nzorbit\n  A tool.\n```" ; "padded myst name")]
    #[test_case("a.md", "{.glossary}\n\nzorbit\n: A tool." ; "myst attribute")]
    #[test_case("a.md", "<div class='glossary'><dl><dt>zorbit<dd>A tool.</dl></div>" ; "html class")]
    #[test_case("a.md", "Text.\n\n  *[zorbit]: A tool." ; "indented abbreviation")]
    #[test_case("a.md", "> *[zorbit]: A tool." ; "quoted abbreviation")]
    fn finds_declared_term(file_name: &str, text: &str) {
        let project = build_sphinx_project(&[(&format!("docs/{file_name}"), text)]);
        assert_eq!(list_term_names(&project), ["zorbit"]);
    }

    #[test_case("terms.inc", "docs/terms.inc" ; "file that is not a page")]
    #[test_case("../shared/terms.rst", "shared/terms.rst" ; "outside source directory")]
    #[test_case("/terms.inc", "docs/terms.inc" ; "absolute path")]
    #[test_case("my terms.inc", "docs/my terms.inc" ; "space in path")]
    #[test_case("outer.inc", "docs/terms.inc" ; "nested include")]
    #[test_case("terms.rst", "docs/terms.rst" ; "another page")]
    fn finds_term_in_included_file_once(raw_path: &str, glossary_path: &str) {
        let page = format!(".. include:: {raw_path}\n");
        let project = build_sphinx_project(&[
            ("docs/a.rst", &page),
            ("docs/b.rst", &page),
            ("docs/outer.inc", ".. include:: terms.inc\n"),
            (glossary_path, RST_GLOSSARY),
        ]);
        assert_eq!(list_term_names(&project), ["zorbit"]);
    }

    #[test]
    fn finds_abbreviation_in_file_included_by_chapter() {
        let project = TestProject::new_book(&[
            ("src/a.md", "{{#include ../shared/terms.txt}}"),
            ("shared/terms.txt", "*[zorbit]: A tool."),
        ]);
        assert_eq!(list_term_names(&project), ["zorbit"]);
    }

    #[test_case("*\\[CU]: compute unit" ; "escaped opening bracket")]
    #[test_case("*[CU\\]\\: compute unit" ; "escaped colon")]
    #[test_case("&#42;[CU]: compute unit" ; "character reference")]
    fn ignores_abbreviation_with_escaped_delimiter(text: &str) {
        assert!(!has_declared_entry(text, Dialect::Myst));
    }

    #[test_case("See the glossary: it has a Glossary of terms." ; "prose")]
    #[test_case("See :doc:`glossary`, {doc}`glossary` and [it](glossary.md)." ; "links")]
    #[test_case(".. _glossary:\n\n.. toctree::\n\n   glossary\n" ; "label and toctree")]
    #[test_case("[a]: b\n\n*[An emphasized link](a.md)*" ; "emphasized link")]
    fn rejects_page_without_declaration(text: &str) {
        assert!(!may_declare_terms(text));
    }

    #[test_case(".. include:: terms.inc", true ; "glossary")]
    #[test_case(".. include:: prose.inc", false ; "prose")]
    #[test_case(".. include:: missing.inc", false ; "missing file")]
    #[test_case(".. literalinclude:: terms.inc", false ; "literal include")]
    fn searches_included_file_without_parsing(text: &str, expected: bool) {
        let project = build_sphinx_project(&[
            ("docs/terms.inc", RST_GLOSSARY),
            ("docs/prose.inc", "Pages include a glossary."),
        ]);
        let workspace = project.open_workspace();
        let site = workspace.find_main_site();
        let page_path = project.resolve_path("docs/a.rst");
        assert_eq!(may_include_terms(&*project.system, site, &page_path, text), expected);
    }

    proptest! {
        #![proptest_config(build_proptest_config())]

        #[test]
        fn accepts_every_page_in_which_parser_finds_entry(
            text in fragments::generate_pages_with(fragments::DECLARATIONS),
        ) {
            let has_entry = DIALECTS.iter().any(|&dialect| has_declared_entry(&text, dialect));
            prop_assert!(may_declare_terms(&text) || !has_entry);
        }
    }

    #[test]
    fn generates_pages_with_entries_in_every_dialect() {
        let pages = fragments::sample_pages_with(fragments::DECLARATIONS);
        for dialect in DIALECTS {
            let match_count = pages.iter().filter(|text| has_declared_entry(text, dialect)).count();
            assert!(match_count >= fragments::MIN_SAMPLE_MATCHES, "{dialect:?}: {match_count}");
        }
    }
}

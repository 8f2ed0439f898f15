//! Invariants of the spell check, on generated pages.

use std::sync::LazyLock;

use proptest::prelude::*;

use super::word_stats::{CorpusStats, WordUsage};
use super::{Misspelling, MisspellingKind, SpellChecker, TypoClassifier};
use crate::markup::{Dialect, Format, Language, ParsedText, SyntaxOptions};
use crate::testing::fragments::{MARKDOWN, PROGRAM, SPHINX, URLS, WORDS, generate_page};
use crate::testing::{TestProject, build_proptest_config};

/// Each format, with a valid prefix that contains the misspelling `zorpqux`.
const FORMATS: [(Format, &str); 11] = [
    (Format::DocComments(Language::C), "/** zorpqux */\nint x;\n\n"),
    (Format::DocComments(Language::Python), "\"\"\"zorpqux\"\"\"\nx = 1\n\n"),
    (Format::DocComments(Language::Rust), "/// zorpqux\nfn f() {}\n\n"),
    (Format::Page(Dialect::MdBook), PROSE_PREFIX),
    (Format::Page(Dialect::Myst), PROSE_PREFIX),
    (Format::Page(Dialect::Rst), PROSE_PREFIX),
    (Format::Html, "<p>zorpqux</p>\n<p>Text.</p>\n"),
    (Format::Csv(b',', Dialect::Rst), PROSE_PREFIX),
    (Format::Csv(b'\t', Dialect::Myst), PROSE_PREFIX),
    (Format::Toc, "title: zorpqux\nroot: index\n"),
    (Format::Page(Dialect::Plain), PROSE_PREFIX),
];

/// The second paragraph keeps generated markup from changing how the first one is parsed.
const PROSE_PREFIX: &str = "zorpqux\n\nText.\n\n";

static SPELL_CHECKER: LazyLock<SpellChecker> = LazyLock::new(SpellChecker::default);

fn find_misspellings(source: &str, format: Format) -> Vec<Misspelling> {
    let parsed = ParsedText::new(source, format, &SyntaxOptions::default()).unwrap();
    SPELL_CHECKER.find_misspellings(&parsed)
}

fn suggest_corrections(word: &str) -> Vec<String> {
    let classifier = TypoClassifier::new(CorpusStats::default());
    let kind = MisspellingKind::Unknown;
    classifier.classify_word(&SPELL_CHECKER, word, &kind, WordUsage::default()).suggestions.to_vec()
}

/// Generates a long dictionary word, and a typo of it that has one letter doubled.
fn generate_word_and_typo() -> impl Strategy<Value = (&'static str, String)> {
    let words = vec!["language", "document", "question", "important", "different", "character"];
    (prop::sample::select(words), any::<prop::sample::Index>()).prop_map(|(word, index)| {
        let offset = index.index(word.len());
        (word, format!("{}{}", &word[..=offset], &word[offset..]))
    })
}

proptest! {
    #![proptest_config(build_proptest_config())]

    #[test]
    fn reports_sorted_misspellings_at_their_source_ranges(
        page in generate_page(&[WORDS, MARKDOWN, SPHINX, URLS, PROGRAM, PROGRAM]),
    ) {
        for (format, prefix) in FORMATS {
            // Invalid YAML has no text to check, so a table of contents gets only the prefix.
            let prefixed_page = if format == Format::Toc { prefix.to_owned() } else { format!("{prefix}{page}") };
            let misspellings = find_misspellings(&prefixed_page, format);
            let first_range = misspellings.first().map(|misspelling| misspelling.source_range.clone());
            prop_assert_eq!(first_range.map(|range| &prefixed_page[range]), Some("zorpqux"), "{:?}", format);

            // `page` alone covers the markup that is valid only at the start of a file.
            for (source, misspellings) in [(&prefixed_page, misspellings), (&page, find_misspellings(&page, format))] {
                prop_assert!(misspellings.is_sorted_by_key(|misspelling| misspelling.source_range.start));
                for misspelling in misspellings {
                    let raw_text = source.get(misspelling.source_range.clone()).expect("a range on character boundaries");
                    let first_character = misspelling.word.chars().next().unwrap();
                    prop_assert!(raw_text.starts_with([first_character, '&']), "{format:?}: {raw_text:?} for {misspelling:?}");
                }
            }
        }
    }

    #[test]
    fn suggests_only_correctly_spelled_words(
        (expected, typo) in generate_word_and_typo(),
        random_word in "[a-zA-Zé']{2,32}",
    ) {
        let mut suggestions = suggest_corrections(&typo);
        prop_assert!(suggestions.iter().any(|suggestion| suggestion == expected), "{typo}: {suggestions:?}");
        suggestions.extend(suggest_corrections(&random_word));
        for suggestion in suggestions {
            prop_assert!(find_misspellings(&suggestion, Format::Page(Dialect::Plain)).is_empty(), "{suggestion}");
        }
    }

    #[test]
    fn reports_same_diagnostics_for_explicit_page_as_for_whole_site(
        page in generate_page(&[WORDS, WORDS, MARKDOWN]),
        term in "(kernell|CU|Wavefront|HIP|KERNELL)",
    ) {
        let page = format!("{PROSE_PREFIX}{page}");
        let project = TestProject::new_book(&[("src/a.md", &page), ("src/b.md", &format!("*[{term}]: a thing"))]);
        let mut expected = project.run_check(&[]);
        expected.retain(|diagnostic| diagnostic.starts_with("src/a.md"));
        prop_assert!(!expected.is_empty());
        prop_assert_eq!(project.run_check(&["src/a.md"]), expected);
    }
}

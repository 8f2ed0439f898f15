//! A text search for includes, which is much faster than parsing a page.
//!
//! It finds a superset of the includes that the parsers find.

use std::sync::LazyLock;

use memchr::memmem;
use regex::Regex;

use crate::markup::Language;
use crate::system::System;
use crate::workspace::{InputFile, Site, read_site_source};

/// Matches an mdBook helper up to its path, or the end of a directive's name with its terminator:
/// `::` in reST and `}` in MyST.
static INCLUDE_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{\s*#(?:rustdoc_)?include\s|(?i-u:include|csv-table|raw)[^\S\n]*(?:::|\})")
        .expect("the pattern is valid")
});

/// The search for the end of a path stops here, so that a page of one long line takes linear time.
const MAX_PATH_LENGTH: usize = 500;

/// Text that may be an include.
pub(crate) struct IncludeCandidate<'a> {
    /// The included path, or `None` if only the parser can determine it.
    pub raw_path: Option<&'a str>,
    /// Whether the file is certainly included as code, and so is not parsed.
    pub is_literal: bool,
}

impl IncludeCandidate<'_> {
    fn has_source_code_path(&self) -> bool {
        self.raw_path
            .and_then(|path| path.rsplit_once('.'))
            .is_some_and(|(_, extension)| Language::from_extension(extension).is_some())
    }
}

/// Returns false only if `page` has no include, or cannot be read.
/// With `is_markup_only`, includes of source code may be ignored.
pub(crate) fn may_have_includes(
    system: &dyn System,
    site: &Site,
    page: &InputFile,
    is_markup_only: bool,
) -> bool {
    read_site_source(system, site, &page.path, None)
        .is_ok_and(|source| has_include_syntax(source.text(), is_markup_only))
}

fn has_include_syntax(text: &str, is_markup_only: bool) -> bool {
    iter_include_candidates(text)
        .any(|candidate| !(is_markup_only && candidate.has_source_code_path()))
}

/// Iterates over a superset of the includes in `text`, in any dialect.
pub(crate) fn iter_include_candidates(text: &str) -> impl Iterator<Item = IncludeCandidate<'_>> {
    let mut cached_has_file_option = None;
    INCLUDE_PATTERN.find_iter(text).filter_map(move |marker| {
        let rest = &text[marker.end()..];
        if marker.as_str().starts_with("{{") {
            let is_literal = marker.as_str().contains("rustdoc_");
            return Some(IncludeCandidate { raw_path: parse_helper_path(rest), is_literal });
        }
        let is_literal = text[..marker.start()].ends_with("literal");
        // The `file` option is the path of `csv-table` and `raw`, and overrides that of an include.
        if *cached_has_file_option.get_or_insert_with(|| has_file_option(text)) {
            return Some(IncludeCandidate { raw_path: None, is_literal });
        }
        if !marker.as_str().starts_with(['i', 'I']) {
            return None;
        }
        let is_rst = marker.as_str().ends_with("::");
        Some(IncludeCandidate { raw_path: parse_directive_path(rest, is_rst), is_literal })
    })
}

/// Returns whether `text` may have the option `:file:`, or the key `file:` in a YAML option block.
fn has_file_option(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "file").any(|start| {
        let rest = &text[start + "file".len()..];
        match text[..start].chars().next_back() {
            // With a backquote after it, `:file:` is a role.
            Some(':') => rest.starts_with([':', ' ']) && !rest.starts_with(":`"),
            _ => rest.starts_with(':'),
        }
    })
}

/// Splits `text` after its leading spaces and path. The path is empty if it starts with a character
/// that may be markup.
fn split_path(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(' ');
    let prefix = &text[..text.floor_char_boundary(MAX_PATH_LENGTH)];
    let length =
        prefix.find(|character: char| !character.is_alphanumeric() && !"/._-".contains(character));
    text.split_at(length.unwrap_or(prefix.len()))
}

/// Returns the path at the start of `argument`, the text after the name of an mdBook helper.
fn parse_helper_path(argument: &str) -> Option<&str> {
    let (path, rest) = split_path(argument);
    (!path.is_empty() && rest.starts_with([':', ' ', '}'])).then_some(path)
}

/// Returns the path at the start of `argument`, the text after the name of a directive, if the
/// path is the entire argument.
fn parse_directive_path(argument: &str, is_rst: bool) -> Option<&str> {
    let (path, rest) = split_path(argument);
    let mut lines = rest.lines().map(|line| line.trim_matches([' ', '\t']));
    if path.is_empty() || lines.next().is_some_and(|line| !line.is_empty()) {
        return None;
    }
    // In reST, the argument continues until a blank line or an option.
    let is_continued = is_rst && lines.next().is_some_and(|line| !is_blank_or_option(line));
    (!is_continued).then_some(path)
}

fn is_blank_or_option(line: &str) -> bool {
    let Some(option) = line.strip_prefix(':') else { return line.is_empty() };
    let name_length = option.find(|character: char| !character.is_alphabetic() && character != '-');
    name_length.is_some_and(|length| {
        length > 0 && (&option[length..] == ":" || option[length..].starts_with(": "))
    })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use proptest::prelude::*;
    use test_case::test_case;

    use super::{has_include_syntax, iter_include_candidates};
    use crate::document::Document;
    use crate::markup::{Dialect, Format, Include, SyntaxOptions};
    use crate::testing::{build_proptest_config, fragments};
    use crate::text::SourceFile;
    use crate::workspace::has_markup_extension;

    fn parse_includes(text: &str, dialect: Dialect) -> Vec<Include> {
        let source = SourceFile::new(Path::new("page"), text);
        Document::new(source, Format::Page(dialect), &SyntaxOptions::default())
            .map_or(Vec::new(), |document| document.parsed.includes)
    }

    #[test_case(Dialect::Rst, ".. include:: a.rst" ; "rst directive")]
    #[test_case(Dialect::Rst, ".. Include :: a.rst" ; "capital letter and space")]
    #[test_case(Dialect::Rst, ".. mdinclude:: a.md" ; "mdinclude")]
    #[test_case(Dialect::Rst, ".. include:: a.py\n   .rst" ; "continued path")]
    #[test_case(Dialect::Rst, ".. include:: a.py\n   :b:\u{a0}.rst" ; "continuation that resembles an option")]
    #[test_case(Dialect::Rst, ".. include:: a.py:b.rst" ; "colon in path")]
    #[test_case(Dialect::Rst, ".. include:: a.py\n   :file: b.rst" ; "file option")]
    #[test_case(Dialect::Rst, ".. CSV-TABLE::\n   :file: a.md" ; "csv table")]
    #[test_case(Dialect::Myst, "```{ INCLUDE } a.md\n```" ; "padded myst name")]
    #[test_case(Dialect::Myst, "```{raw} html\n---\nfile: a.md\n---\n```" ; "yaml option")]
    #[test_case(Dialect::MdBook, "{{ #include a.md:b }}" ; "padded helper")]
    #[test_case(Dialect::MdBook, "{{#include a.md b.rs}}" ; "helper with second argument")]
    fn accepts_include_of_markup(dialect: Dialect, text: &str) {
        assert_eq!(parse_includes(text, dialect).len(), 1);
        assert!(has_include_syntax(text, true));
    }

    #[test_case(".. literalinclude:: a.py\n   :lines: 1-2" ; "rst")]
    #[test_case("```{literalinclude} ../a.cpp\n```" ; "myst")]
    #[test_case("{{#rustdoc_include src/main.rs:here}}" ; "mdbook")]
    fn ignores_source_code_only_if_markup_only(text: &str) {
        assert!(has_include_syntax(text, false));
        assert!(!has_include_syntax(text, true));
    }

    #[test_case("Options include: a, b. Include them." ; "prose")]
    #[test_case("Edit this file: :file:`a.py`." ; "file in prose")]
    #[test_case("#include <hip/hip_runtime.h>" ; "c preprocessor")]
    #[test_case(".. raw:: html\n\n   <br>" ; "raw without file option")]
    fn rejects_page_without_include(text: &str) {
        assert!(!has_include_syntax(text, false));
    }

    proptest! {
        #![proptest_config(build_proptest_config())]

        #[test]
        fn accepts_every_include_that_parser_finds(
            text in fragments::generate_pages_with(fragments::INCLUDES),
        ) {
            for dialect in [Dialect::Rst, Dialect::Myst, Dialect::MdBook] {
                for include in parse_includes(&text, dialect) {
                    let has_candidate = iter_include_candidates(&text).any(|candidate| {
                        candidate.raw_path.is_none_or(|path| path == include.path)
                            && !(candidate.is_literal && include.format.is_some())
                    });
                    prop_assert!(has_candidate, "{dialect:?}: {include:?}");
                    let is_markup = has_markup_extension(Path::new(&include.path));
                    prop_assert!(has_include_syntax(&text, is_markup), "{dialect:?}: {include:?}");
                }
            }
        }
    }

    #[test]
    fn generates_pages_with_includes_in_every_dialect() {
        let pages = fragments::sample_pages_with(fragments::INCLUDES);
        for dialect in [Dialect::Rst, Dialect::Myst, Dialect::MdBook] {
            let match_count =
                pages.iter().filter(|text| !parse_includes(text, dialect).is_empty()).count();
            assert!(match_count >= fragments::MIN_SAMPLE_MATCHES, "{dialect:?}: {match_count}");
        }
    }
}

//! Finds well-known typos in the comments of code examples. Comments are full of jargon, so no
//! other unknown word is reported there.

use rustc_hash::FxHashSet;

use super::fix::has_same_letters;
use super::lexicon::{LetterCase, Lexicon};
use super::people::{contains_word, is_common_word};
use super::{Misspelling, MisspellingKind, SpellChecker};
use crate::english::packing::PlainWord;
use crate::english::{Locale, find_corrections};
use crate::markup::ParsedText;
use crate::text::{Span, contains_offset};

/// A shorter entry of the typo table is often an abbreviation, unless it is in [`SHORT_TYPOS`].
const MIN_TYPO_LENGTH: usize = 5;
const SHORT_TYPOS: &str = "adn ahve hte htis taht teh tehn thsi tihs waht wich wiht wtih";

/// An entry of this length must be a typo of a common word. A shorter one must also have the same
/// letters as that word.
const MEDIUM_TYPO_LENGTH: usize = 6;

/// A comment that starts with one of these quotes program output.
const OUTPUT_PREFIXES: [&str; 6] = ["=>", "->", "error:", "output:", "outputs:", "prints"];

impl SpellChecker {
    /// Returns the well-known typos in the code comments of `parsed` that are in neither the word
    /// lists nor `extra_lexicon`. Pragmas that disable the check are not applied.
    pub(super) fn find_comment_typos(
        &self,
        source: &str,
        parsed: &ParsedText,
        extra_lexicon: &Lexicon,
    ) -> Vec<Misspelling> {
        let mut typos = Vec::new();
        if !self.is_english() {
            return typos;
        }
        for comment in &parsed.code_comment_ranges {
            let mut line_start = comment.start;
            for line in source[comment.clone()].split_inclusive('\n') {
                for span in find_typos_in_line(line) {
                    let word = &line[span.clone()];
                    let violations = self.check_text(word, extra_lexicon);
                    if matches!(violations[..], [(_, MisspellingKind::Unknown)]) {
                        typos.push(Misspelling {
                            word: word.to_owned(),
                            source_range: line_start + span.start..line_start + span.end,
                            kind: MisspellingKind::Unknown,
                            text_range: 0..0,
                        });
                    }
                }
                line_start += line.len();
            }
        }
        if !typos.is_empty() {
            let identifiers = collect_code_words(source, parsed);
            typos.retain(|typo| !identifiers.contains(typo.word.as_str()));
        }
        typos
    }
}

/// Returns the ranges of the well-known typos that are words of a sentence in the comment `line`.
fn find_typos_in_line(line: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut open_quote = None;
    let mut next_start = 0;
    for chunk in line.split([' ', '\t']) {
        let unopened = chunk.trim_start_matches('(');
        let start = next_start + chunk.len() - unopened.len();
        next_start += chunk.len() + 1;
        let word = unopened.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '\r', '\n']);
        if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            if open_quote.is_none() && is_well_known_typo(word) {
                spans.push(start..start + word.len());
            }
            continue;
        }
        for (index, byte) in word.bytes().enumerate() {
            if open_quote == Some(byte) {
                open_quote = None;
            } else if matches!(byte, b'"' | b'`') || (byte == b'\'' && index == 0) {
                open_quote.get_or_insert(byte);
            }
        }
    }
    if !spans.is_empty() && is_code_or_output(line.trim()) {
        spans.clear();
    }
    spans
}

fn is_code_or_output(line: &str) -> bool {
    let lowercase = line.to_ascii_lowercase();
    line.ends_with([';', '{'])
        || line.split(' ').take(4).any(|word| word == "=")
        || OUTPUT_PREFIXES.iter().any(|prefix| lowercase.starts_with(prefix))
}

fn is_well_known_typo(word: &str) -> bool {
    if word.len() < 3 || PlainWord::new(word).is_some_and(|plain| Locale::ANY.has_plain_word(plain))
    {
        return false;
    }
    if word.len() < MIN_TYPO_LENGTH {
        return word.ends_with(char::is_lowercase) && contains_word(SHORT_TYPOS, word);
    }
    if !matches!(LetterCase::from_word(word), LetterCase::Lower | LetterCase::Title) {
        return false;
    }
    let lowercase = word.to_ascii_lowercase();
    let corrections = find_corrections(&lowercase);
    corrections.into_iter().any(|correction| match word.len() {
        ..MEDIUM_TYPO_LENGTH => {
            is_common_word(correction) && has_same_letters(&lowercase, correction)
        }
        // A prefix of the correction is an abbreviation.
        MEDIUM_TYPO_LENGTH => is_common_word(correction) && !correction.starts_with(&lowercase),
        _ => true,
    })
}

/// Returns the words in the page's code, outside its comments. A comment may refer to them.
fn collect_code_words<'a>(source: &'a str, parsed: &ParsedText) -> FxHashSet<&'a str> {
    let mut words = FxHashSet::default();
    for range in &parsed.code_ranges {
        let mut start = range.start;
        for word in source[range.clone()].split_inclusive(|next: char| !next.is_ascii_alphabetic())
        {
            if !contains_offset(&parsed.code_comment_ranges, start) {
                words.insert(word.trim_end_matches(|next: char| !next.is_ascii_alphabetic()));
            }
            start += word.len();
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use test_case::test_case;

    use super::*;
    use crate::commands::{self, BaselineMode};
    use crate::markup::{Dialect, Format, SyntaxOptions};
    use crate::testing::{TestProject, build_proptest_config};
    use crate::text::SourceFile;

    fn check_page(path: &str, page: &str) -> Vec<String> {
        TestProject::new(&[("conf.py", "extensions = ['myst_parser']"), (path, page)])
            .run_check(&[])
    }

    #[test_case("a.md", "```rust,ignore\nfn f<'a>(c: char) { '\"'; } // We recieve zorp.\n```" ; "line comment")]
    #[test_case("a.md", "```c\n/* First,\n * recieve it. */\n```" ; "block comment")]
    #[test_case("a.md", "> ```sh\n> ls # recieve\n> ```" ; "fence in block quote")]
    #[test_case("a.md", "Run:\n\n    ls  # to recieve a list" ; "indented block")]
    #[test_case("a.md", "```{code-block} yaml\n:linenos:\n\na: it's\n# recieve\n```" ; "myst directive")]
    #[test_case("a.md", "```console\n$ ls # recieve\n# seperate output\n```" ; "session")]
    #[test_case("a.rst", ".. code-block:: python\n\n   f('#')  # recieve" ; "rst directive")]
    #[test_case("a.rst", "Run::\n\n   # to recieve a list\n   ls" ; "literal block")]
    #[test_case("a.rst", ">>> f()  # recieve\n# a seperate output line" ; "doctest")]
    fn reports_typo_in_comment(path: &str, page: &str) {
        assert_eq!(check_page(path, page), [format!("{path} recieve")]);
    }

    #[test_case("python", "x = 'a # recieve it'" ; "string")]
    #[test_case("python", "x = \"\"\"\n# recieve it\n\"\"\"" ; "multiline string")]
    #[test_case("rust", "r#\"a \" // recieve it\"#" ; "raw string")]
    #[test_case("python", "x = a // recieve" ; "marker of another language")]
    #[test_case("python", "# See https://example.org/recieve and do_recieve or recieve()" ; "url and identifiers")]
    #[test_case("python", "# Never write `to recieve it` or \"to recieve it\"" ; "quotations")]
    #[test_case("python", "recieve()  # Call recieve first" ; "identifier in code")]
    #[test_case("rust", "// let recieve = 1;" ; "disabled code")]
    #[test_case("python", "f()  # => recieve it" ; "result")]
    #[test_case("python", "# Use ser, fo and github github" ; "jargon")]
    #[test_case("text", "# We recieve it here" ; "plain text")]
    #[test_case("", "$ run\n# We recieve it here" ; "program output")]
    fn skips_code(language: &str, code: &str) {
        let page = format!("```{language}\n{code}\n```\n\n```sh\n# seperate\n```");
        assert_eq!(check_page("a.md", &page), ["a.md seperate"]);
    }

    #[test_case("<!-- termpin: accept recieve -->", "" ; "accept pragma")]
    #[test_case("<!-- termpin: spelling off -->", "" ; "off pragma")]
    #[test_case("", "recieve" ; "word list")]
    fn suppresses_typo(pragma: &str, word_list: &str) {
        let page = format!("```sh\n# seperate\n```\n\n{pragma}\n\n```sh\n# recieve\n```");
        let project = TestProject::new(&[("a.md", &page), (".wordlist.txt", word_list)]);
        assert_eq!(project.run_check(&[]), ["a.md seperate"]);
    }

    #[test]
    fn offers_no_safe_fix() {
        let project = TestProject::new(&[("a.md", "```sh\n# We recieve it.\n```")]);
        let result = commands::check_workspace(&project.open_workspace(), BaselineMode::Apply);
        assert_eq!(result.diagnostics[0].suggestions[0], "receive");
        assert!(result.diagnostics[0].edits.is_empty());
    }

    proptest! {
        #![proptest_config(build_proptest_config())]

        #[test]
        fn reports_each_word_at_its_source_range(fragments in prop::collection::vec(prop::sample::select(vec![
            "\n", "\n\n", "\r\n", "\t", "    ", "> ", "- ", "```", "```rust\n", "```sh\n", "::\n\n  ", ">>> ", "$ ",
            " # ", " // ", " /* ", "*/", "\"", "'", "\\", "r#\"", "é", " we recieve it ", "Thanks ", "Authors", ":",
            "Ann Brelko", ", ", "[", "]", "(", ")", "@", " 2020",
        ]), 0..40)) {
            let source = SourceFile::new("a", fragments.concat());
            for dialect in [Dialect::MdBook, Dialect::Myst, Dialect::Rst] {
                let parsed = ParsedText::new(source.text(), Format::Page(dialect), &SyntaxOptions::default()).unwrap();
                for typo in SpellChecker::default().find_file_misspellings(&source, &parsed) {
                    if typo.text_range.is_empty() {
                        prop_assert_eq!(&source.text()[typo.source_range.clone()], "recieve");
                        prop_assert!(contains_offset(&parsed.code_ranges, typo.source_range.start));
                    }
                }
            }
        }
    }
}

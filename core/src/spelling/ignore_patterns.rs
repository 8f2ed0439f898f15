//! Applies `spelling.ignore-patterns`.

use regex::{Regex, RegexBuilder};

use super::Misspelling;
use super::lexicon::split_possessive;
use crate::text::{Span, coalesce_spans};

/// A pattern that covers every word of this sentence would disable the check.
const SAMPLE_SENTENCE: &str = "then we check every ordinary word";

/// Regular expressions that match the source text that is not checked.
#[derive(Default)]
pub(crate) struct IgnorePatterns(Vec<Regex>);

impl IgnorePatterns {
    /// Compiles and adds `pattern`. The error completes a sentence that starts with the config key.
    pub(crate) fn add_pattern(&mut self, pattern: &str) -> Result<(), String> {
        let regex =
            RegexBuilder::new(pattern).multi_line(true).crlf(true).build().map_err(|error| {
                // The last line of a syntax error has the reason, and the others quote the pattern.
                let message = error.to_string();
                let reason =
                    message.lines().last().unwrap_or_default().trim_start_matches("error: ");
                format!("must be a regular expression, found '{pattern}': {reason}")
            })?;
        if regex.replace_all(SAMPLE_SENTENCE, "").trim().is_empty() {
            return Err(format!(
                "matches all ordinary text, found '{pattern}'; to disable the check, set \
                 `spelling.level` to \"off\""
            ));
        }
        self.0.push(regex);
        Ok(())
    }

    /// Removes the misspellings that lie within the matches in `source`, apart from a possessive
    /// suffix.
    pub(super) fn remove_matches(&self, misspellings: &mut Vec<Misspelling>, source: &str) {
        if misspellings.is_empty() {
            return;
        }
        let matches = self.0.iter().flat_map(|regex| regex.find_iter(source));
        let mut spans: Vec<Span> = matches.map(|found| found.range()).collect();
        coalesce_spans(&mut spans);
        misspellings.retain(|misspelling| {
            let Span { start, end } = misspelling.source_range;
            let stem_end = start + split_possessive(&source[start..end]).0.len();
            let index = spans.partition_point(|span| span.end <= start);
            !spans.get(index).is_some_and(|span| span.start <= start && stem_end <= span.end)
        });
    }
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;
    use crate::commands::{self, BaselineMode};
    use crate::testing::TestProject;

    #[test_case(r"ZQ(-\w{4})+", "See ZQ-xvqk-wwpz." ; "compound")]
    #[test_case(r"zorp\d+", "Read zorp12's log." ; "possessive")]
    #[test_case(r"\*\*\w+\*\*", "A **zorp** is here." ; "source markup")]
    #[test_case(r"^Sample: .*$", "Text.\r\nSample: zorp the the qux\r\nText." ; "line anchors")]
    #[test_case(r"(?s)BEGIN.*?END", "BEGIN\n\nzorp\n\nEND" ; "several lines")]
    #[test_case(r"# sic: .*", "```sh\nls # sic: seperate\n```" ; "code comment")]
    #[test_case(r"rec|eve", "Text." ; "partial match is checked")]
    fn skips_matching_text(pattern: &str, page: &str) {
        let config = format!("spelling.ignore-patterns = ['{pattern}']");
        let page = format!("{page}\n\nWe recieve it.");
        let project = TestProject::new(&[("termpin.toml", &config), ("a.md", &page)]);
        assert_eq!(project.run_check(&[]), ["a.md recieve"]);
    }

    #[test]
    fn combines_inherited_patterns() {
        let project = TestProject::new(&[
            ("base.toml", "spelling.ignore-patterns = ['zorp']"),
            ("termpin.toml", "extends = 'base.toml'\nspelling.ignore-patterns = ['quxx']"),
            ("a.md", "A zorp, a quxx and a kernell."),
        ]);
        assert_eq!(project.run_check(&[]), ["a.md kernell"]);
    }

    #[test]
    fn reports_invalid_pattern_at_its_line() {
        let config = "[spelling]\nignore-patterns = [\n  'a',\n  '(b',\n]";
        let project = TestProject::new(&[("termpin.toml", config), ("a.md", "Text.")]);
        let result = commands::check_workspace(&project.open_workspace(), BaselineMode::Apply);
        let message = result.errors[0].to_string();
        assert!(message.contains("termpin.toml:4"), "{message}");
    }

    #[test_case("(a", "unclosed group" ; "syntax error")]
    #[test_case("a{9999}{9999}", "size limit" ; "too large")]
    #[test_case(".*", "matches all ordinary text" ; "any line")]
    #[test_case("[a-z]", "matches all ordinary text" ; "any letter")]
    fn rejects_pattern(pattern: &str, expected: &str) {
        let message = IgnorePatterns::default().add_pattern(pattern).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

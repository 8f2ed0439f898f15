//! Counts the exact spellings of uncommon words in raw sources.

use rustc_hash::FxHashMap;

use super::lexicon::{normalize_word, split_possessive};
use super::{MAX_TOKEN_LENGTH, tokens};
use crate::english::Locale;

/// The occurrences of one spelling, in exactly that letter case.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SpellingCount {
    pub prose_count: u32,
    /// The number of code spans that hold only this spelling.
    pub code_span_count: u32,
    /// Whether it occurs in a code span, in a code block or in a package name.
    pub is_identifier: bool,
}

impl SpellingCount {
    pub(super) fn add_counts(&mut self, other: Self) {
        self.prose_count += other.prose_count;
        self.code_span_count += other.code_span_count;
        self.is_identifier |= other.is_identifier;
    }
}

/// The spellings in a set of files, keyed by their lowercase form. Parts of paths, URLs and longer
/// identifiers add to no count, since their case follows other conventions.
#[derive(Debug, Default)]
pub(crate) struct SpellingCounts(FxHashMap<String, FxHashMap<String, SpellingCount>>);

impl SpellingCounts {
    /// Counts the spellings in `text`, the source of one file.
    pub(crate) fn from_text(text: &str) -> Self {
        let mut counts = Self::default();
        counts.add_text(text);
        counts
    }

    pub(crate) fn add_text(&mut self, text: &str) {
        let mut fence_depth = 0_usize;
        let mut is_code_block = false;
        for line in text.lines() {
            let content = line.trim_ascii();
            if !content.starts_with("```") && !content.starts_with("~~~") {
                self.add_line(line, is_code_block);
                continue;
            }
            let info = content.trim_start_matches(['`', '~']);
            if info.is_empty() && fence_depth > 0 {
                fence_depth -= 1;
                is_code_block = false;
            } else {
                fence_depth += 1;
                // The body of a MyST directive such as `{note}` is prose.
                is_code_block = !info.starts_with('{') || info.contains("code");
            }
        }
    }

    pub(crate) fn merge_counts(mut self, other: Self) -> Self {
        if self.0.is_empty() {
            return other;
        }
        for (lowercase, spellings) in other.0 {
            let totals = self.0.entry(lowercase).or_default();
            for (spelling, count) in spellings {
                totals.entry(spelling).or_default().add_counts(count);
            }
        }
        self
    }

    /// Returns the spellings of the word `lowercase`, in arbitrary order.
    pub(super) fn iter_spellings(
        &self,
        lowercase: &str,
    ) -> impl Iterator<Item = (&String, &SpellingCount)> + use<'_> {
        self.0.get(lowercase).into_iter().flatten()
    }

    fn add_line(&mut self, line: &str, is_code_block: bool) {
        let mut offset = 0;
        let mut is_in_code_span = false;
        while let Some(token) = tokens::find_next_token(line, offset) {
            let gap = &line.as_bytes()[offset..token.span.start];
            for run in gap.chunk_by(|byte, next_byte| byte == next_byte) {
                is_in_code_span ^= run[0] == b'`';
            }
            offset = token.span.end;
            if token.is_plain() && Locale::ANY.has_plain_word(token.leading_word) {
                continue;
            }
            let before = &line.as_bytes()[..token.span.start];
            let after = &line.as_bytes()[offset..];
            let text = line[token.span].trim_end_matches(['_', '\'', '’']);
            if text.len() > MAX_TOKEN_LENGTH || text.contains('_') {
                continue;
            }
            let is_code_span = before.ends_with(b"`") && after.starts_with(b"`");
            let is_in_path = is_in_path(before, after);
            // Several words in backticks may also be the text of a reST link.
            let is_code = is_code_block || is_code_span || (is_in_code_span && is_in_path);
            if is_in_path && !is_code {
                continue;
            }
            let text = normalize_word(text);
            let is_compound = text.contains('-');
            for part in text.split('-') {
                let (spelling, _) = split_possessive(part);
                let is_package_name = is_compound && !spelling.contains(char::is_uppercase);
                let count = SpellingCount {
                    prose_count: u32::from(!is_code),
                    code_span_count: u32::from(is_code_span && !is_compound),
                    is_identifier: is_code || is_package_name,
                };
                self.add_spelling(spelling, count);
            }
        }
    }

    fn add_spelling(&mut self, spelling: &str, count: SpellingCount) {
        if spelling.len() < 2 || !spelling.contains(char::is_alphabetic) {
            return;
        }
        let spellings = self.0.entry(spelling.to_lowercase()).or_default();
        match spellings.get_mut(spelling) {
            Some(total) => total.add_counts(count),
            None => _ = spellings.insert(spelling.to_owned(), count),
        }
    }
}

/// Returns whether the token between `before` and `after` is part of a path, a URL, a label, an
/// option or an expression.
fn is_in_path(before: &[u8], after: &[u8]) -> bool {
    matches!(
        before,
        [.., b'/' | b'\\' | b'_' | b'.' | b':' | b'#' | b'$' | b'@' | b'=' | b'<' | b'{' | b'-']
    ) || matches!(
        after,
        [b'/' | b'(' | b'=' | b'>' | b'}', ..] | [b':', b':', ..] | [b'.', b'a'..=b'z', ..]
    )
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;

    #[test_case("The zorb's zorb, not Zorb.", 2, 0, false ; "prose")]
    #[test_case("Run `zorb` or ``zorb``.", 0, 2, true ; "code span")]
    #[test_case("```sh\nzorb run\n```\nA zorb.", 1, 0, true ; "code block")]
    #[test_case("```{note}\nA zorb.\n```\nA zorb.", 2, 0, false ; "directive")]
    #[test_case("See /opt/zorb, zorb.org and zorb_init.", 0, 0, false ; "paths")]
    #[test_case("Link `lib::zorb` now.", 0, 0, true ; "path in a code span")]
    #[test_case("Install zorb-dev.", 1, 0, true ; "package name")]
    fn counts_exact_spelling(text: &str, prose_count: u32, span_count: u32, is_identifier: bool) {
        let counts = SpellingCounts::from_text(text);
        let found = counts.iter_spellings("zorb").find(|(spelling, _)| *spelling == "zorb");
        let count = found.map(|(_, count)| *count).unwrap_or_default();
        assert_eq!(count.prose_count, prose_count);
        assert_eq!(count.code_span_count, span_count);
        assert_eq!(count.is_identifier, is_identifier);
    }
}

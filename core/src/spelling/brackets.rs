//! Checks words with brackets inside them, which mark a key or a choice: `[q]uit`, `entr(y/ies)`.

use super::word_checker::WordChecker;
use crate::markup::is_letter;
use crate::text::Span;

/// The maximum number of characters on each side of a fragment that can belong to its word.
const MAX_CONTEXT_LENGTH: usize = 40;

impl WordChecker<'_> {
    /// Returns whether `prose[span]` is a fragment of a word with brackets that is spelled
    /// correctly with each of the alternatives in its brackets.
    pub(super) fn is_bracketed_fragment(self, prose: &str, span: &Span) -> bool {
        let is_part = |character: &char| is_letter(*character) || "[]()/|".contains(*character);
        let preceding = prose[..span.start].chars().rev().take(MAX_CONTEXT_LENGTH);
        let following = prose[span.end..].chars().take(MAX_CONTEXT_LENGTH);
        let start = span.start - preceding.take_while(is_part).map(char::len_utf8).sum::<usize>();
        let end = span.end + following.take_while(is_part).map(char::len_utf8).sum::<usize>();
        if end - start == span.len() {
            return false;
        }
        // The whole word may be in parentheses, and may be one of several alternatives.
        for (offset, bracket) in prose[start..end].match_indices(['[', '(']) {
            let open = start + offset;
            let closing_bracket = if bracket == "[" { ']' } else { ')' };
            let Some((content, after)) = prose[open + 1..end].split_once(closing_bracket) else {
                continue;
            };
            let prefix =
                prose[start..open].rsplit(|next| !is_letter(next)).next().unwrap_or_default();
            let suffix = after.split(|next| !is_letter(next)).next().unwrap_or_default();
            let word_range = open - prefix.len()..end - after.len() + suffix.len();
            if (prefix.is_empty() && suffix.is_empty()) || !word_range.contains(&span.start) {
                continue;
            }
            let is_word =
                |infix: &str| self.check_word(&format!("{prefix}{infix}{suffix}")).is_ok();
            let is_character_class = bracket == "["
                && !content.is_empty()
                && content.split_inclusive(|_| true).all(is_word);
            if is_character_class || content.split(['/', '|']).all(is_word) {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use crate::spelling::SpellChecker;

    #[test_case("[r]eplace or ov[e]rwrite" => true ; "key")]
    #[test_case("([q]uery)" => true ; "key in parentheses")]
    #[test_case("[Ww]indow and gr[ae]y" => true ; "character class")]
    #[test_case("director(y|ies) and ind(ex/ices)" => true ; "alternatives")]
    #[test_case("[r]eplce" => false ; "typo after key")]
    #[test_case("entr(y/eis)" => false ; "typo in alternative")]
    #[test_case("kernell(s)" => false ; "typo before suffix")]
    #[test_case("file(s)/kernell" => false ; "typo in adjacent word")]
    fn accepts_word_with_brackets(text: &str) -> bool {
        SpellChecker::default().accepts_text(text)
    }
}

//! The keywords of a definition. Near a common word, they indicate that it is used as the term.

use rustc_hash::FxHashMap;

use super::disambiguation::TOP_FREQUENCY_RANK;
use super::matcher::TermMatch;
use crate::english::Locale;
use crate::glossary::Term;
use crate::markup::BLOCK_SEPARATOR;

/// Bytes of context on each side of a match.
const CONTEXT_BYTES: usize = 160;

/// Words that occur in any definition, and do not indicate its subject.
const STOP_WORDS: &str = "about also and any are been between both but called can chapter could each for from \
    has have how however info into its known like many may more most not one only other particular refer \
    refers right same see short should some such than that the their them then there these they this those \
    through typically use used uses using usually very was what when where which while who will with \
    within would you your";

const STEM_BYTES: usize = 6;
const FREQUENT_WORD_WEIGHT: usize = 1;
const RARE_WORD_WEIGHT: usize = 2;

/// The first `STEM_BYTES` lowercase bytes of a word, so that "compiler" matches "compilation".
type Stem = u64;

/// The weight of each keyword, by stem.
pub(super) struct ContextKeywords(FxHashMap<Stem, usize>);

impl ContextKeywords {
    pub(super) fn new(term: &Term) -> Self {
        let text =
            format!("{} {}", term.names.join(" "), term.definition.to_plain_text()).to_lowercase();
        let mut weights = FxHashMap::default();
        for word in split_words(&text).flat_map(str::from_utf8) {
            if !STOP_WORDS.split(' ').any(|stop_word| stop_word == word) {
                let is_frequent = Locale::ANY.get_frequency_rank(word) == Some(TOP_FREQUENCY_RANK);
                weights.insert(
                    compute_stem(word.as_bytes()),
                    if is_frequent { FREQUENT_WORD_WEIGHT } else { RARE_WORD_WEIGHT },
                );
            }
        }
        Self(weights)
    }

    /// Sums the weights of the distinct keywords in the same block as `term_match` and within
    /// `CONTEXT_BYTES` of it. The words of the match and of `singular` are excluded.
    pub(super) fn score_context(
        &self,
        text: &str,
        term_match: &TermMatch,
        singular: &str,
    ) -> usize {
        let span = &term_match.text_range;
        let before =
            &text[text.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES))..span.start];
        let after = &text[span.end..text.floor_char_boundary(span.end + CONTEXT_BYTES)];
        let start = memchr::memrchr(BLOCK_SEPARATOR as u8, before.as_bytes()).unwrap_or(0);
        let end = memchr::memchr(BLOCK_SEPARATOR as u8, after.as_bytes()).unwrap_or(after.len());
        let context = [&before[start..], &after[..end]].into_iter();
        let matched_names = [term_match.variant.name.as_str(), singular];
        let mut seen_stems: Vec<Stem> =
            matched_names.into_iter().flat_map(split_words).map(compute_stem).collect();
        let mut score = 0;
        for stem in context.flat_map(split_words).map(compute_stem) {
            if let Some(weight) = self.0.get(&stem)
                && !seen_stems.contains(&stem)
            {
                score += weight;
                seen_stems.push(stem);
            }
        }
        score
    }
}

/// Splits `text` into ASCII words of at least three bytes. Only common English words are
/// disambiguated, so other characters are irrelevant.
fn split_words(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| word.len() > 2)
}

fn compute_stem(word: &[u8]) -> Stem {
    let length =
        word.iter().rposition(|byte| !byte.eq_ignore_ascii_case(&b's')).map_or(0, |last| last + 1);
    word[..length.min(STEM_BYTES)]
        .iter()
        .fold(0, |stem, byte| stem << 8 | u64::from(byte.to_ascii_lowercase()))
}

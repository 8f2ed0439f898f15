//! Finds and ranks the candidate corrections of an unknown word, by edit cost and word frequency.

use super::edit_distance::{
    DOUBLING_COST, MISSING_SPACE_COST, OMISSION_COST, SUBSTITUTION_COST, compute_edit_cost,
};
use super::lexicon::{LetterCase, split_possessive};
use super::{Dictionary, SpellChecker};
use crate::english::packing::{MAX_CANDIDATE_LENGTH, compute_letter_mask};
use crate::english::{Locale, MAX_VERY_COMMON_RANK, MIN_RANK, find_corrections, is_offensive};

const MAX_SUGGESTIONS: usize = 3;

/// Words that start no compound, so "atleast" can only be missing a space.
const FUNCTION_WORDS: [&str; 10] =
    ["and", "as", "at", "each", "every", "of", "that", "the", "this", "which"];

/// Words indexed by their length in bytes, each with its letter mask.
pub(super) type CandidateIndex = Vec<Vec<(u64, String)>>;

/// The frequency rank assigned to a word from the project's word lists or terms.
const PROJECT_RANK: u8 = MAX_VERY_COMMON_RANK;
/// The frequency rank assigned to a word that is frequent in the site but is not listed.
const CORPUS_RANK: u8 = 40;

/// The minimum lengths of a word for which candidates two and three edits away are searched.
const MIN_TWO_EDIT_LENGTH: usize = 5;
const MIN_THREE_EDIT_LENGTH: usize = 8;
/// The minimum budgets for those searches, which are slow. Each exceeds the cost of the edits, since
/// a smaller budget would rarely find more than a candidate that makes a term uncertain.
const MIN_TWO_EDIT_BUDGET: u32 = 18;
const MIN_THREE_EDIT_BUDGET: u32 = 28;
/// A shorter word that differs from a candidate in letter case is probably an unrelated word.
const MIN_CASE_CHANGE_LENGTH: usize = 6;
/// A shorter mixed-case word is not compared with the frequent words of the site.
const MIN_CORPUS_NAME_LENGTH: usize = 8;

/// A possible correction of an unknown word.
pub(super) struct Candidate {
    pub word: String,
    /// The cost of the edits from `word` to the unknown word.
    pub edit_cost: u32,
    /// The frequency rank. A lower rank means a more frequent word.
    pub rank: u8,
    /// The additional cost of a different letter case, or of differing only in the suffix.
    pub penalty: u32,
    pub source: CandidateSource,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CandidateSource {
    Dictionary,
    /// The project's word lists, terms or name.
    WordList,
    /// The frequent words of the site.
    Corpus,
}

impl Candidate {
    pub(super) fn from_dictionary(word: String, edit_cost: u32, rank: u8) -> Self {
        Self { word, edit_cost, rank, penalty: 0, source: CandidateSource::Dictionary }
    }

    /// Returns the sum of all costs. A lower value means a more likely correction.
    fn compute_score(&self) -> u32 {
        self.edit_cost + compute_rarity_cost(self.rank) + self.penalty
    }
}

pub(super) fn build_candidate_index<'a>(words: impl Iterator<Item = &'a str>) -> CandidateIndex {
    let mut words_by_length = vec![Vec::new(); MAX_CANDIDATE_LENGTH + 1];
    for word in words {
        if let Some(bucket) = words_by_length.get_mut(word.len()) {
            bucket.push((compute_letter_mask(word), word.to_owned()));
        }
    }
    words_by_length
}

impl SpellChecker {
    /// Returns up to [`MAX_SUGGESTIONS`] corrections of `word`, the most likely first.
    pub(super) fn rank_suggestions(
        &self,
        word: &str,
        mut candidates: Vec<Candidate>,
    ) -> Vec<String> {
        let (stem, possessive_suffix) = split_possessive(word);
        let lowercase = stem.to_lowercase();
        let case = LetterCase::from_word(stem);
        candidates.sort_by(|left, right| {
            (left.compute_score(), &left.word).cmp(&(right.compute_score(), &right.word))
        });
        // Omit the candidates that are much less likely than the best one.
        let score_limit =
            candidates.first().map_or(0, |best| best.compute_score() + SUBSTITUTION_COST);
        let likely_candidates =
            candidates.into_iter().take_while(|candidate| candidate.compute_score() < score_limit);
        let mut ranked_words: Vec<String> = likely_candidates
            .map(|candidate| match (case, candidate.source) {
                (LetterCase::Mixed, CandidateSource::Corpus) => copy_case(stem, &candidate.word),
                _ => candidate.word,
            })
            .collect();
        if self.is_english() {
            // A known typo's corrections come first, in the order of their scores.
            let mut known_corrections = find_corrections(&lowercase);
            known_corrections
                .retain(|correction| self.accepts_text(correction) && !is_offensive(correction));
            known_corrections.sort_by_key(|correction| {
                ranked_words.iter().position(|word| word == correction).unwrap_or(usize::MAX)
            });
            ranked_words.splice(0..0, known_corrections.into_iter().map(str::to_owned));
        }
        let mut suggestions: Vec<String> = Vec::new();
        for candidate in
            ranked_words.iter().map(|correction| case.convert_word(correction) + possessive_suffix)
        {
            let is_new = candidate != word
                && !suggestions
                    .iter()
                    .any(|suggestion| suggestion.eq_ignore_ascii_case(&candidate));
            if is_new && (possessive_suffix.is_empty() || self.accepts_text(&candidate)) {
                suggestions.push(candidate);
            }
            if suggestions.len() == MAX_SUGGESTIONS {
                break;
            }
        }
        suggestions
    }

    /// Returns the words within a few edits of `lowercase` from the dictionary, the project's word
    /// lists and `corpus_index`. Searches whose results would cost more than `budget` are skipped.
    pub(super) fn find_candidates(
        &self,
        lowercase: &str,
        case: LetterCase,
        corpus_index: &CandidateIndex,
        budget: u32,
    ) -> Vec<Candidate> {
        if lowercase.len() > MAX_CANDIDATE_LENGTH {
            return Vec::new();
        }
        let allows_two_edits =
            lowercase.len() >= MIN_TWO_EDIT_LENGTH && budget >= MIN_TWO_EDIT_BUDGET;
        let max_edits = if allows_two_edits { 2 } else { 1 };
        let mut candidates = self.find_similar_words(lowercase, case, max_edits, corpus_index);
        if candidates.is_empty()
            && lowercase.len() >= MIN_THREE_EDIT_LENGTH
            && budget >= MIN_THREE_EDIT_BUDGET
        {
            candidates = self.find_similar_words(lowercase, case, max_edits + 1, corpus_index);
        }
        match &self.dictionary {
            Dictionary::English(locale) => {
                candidates.extend(find_word_splits(lowercase, *locale));
                candidates.extend(find_contractions(lowercase, *locale));
            }
            Dictionary::Hunspell(dictionary) => {
                let mut words = Vec::new();
                dictionary.suggest(&case.convert_word(lowercase), &mut words);
                for word in words {
                    // The edit weights are specific to English, so here all edits cost the same.
                    let edit_count = strsim::osa_distance(lowercase, &word.to_lowercase()) as u32;
                    candidates.push(Candidate::from_dictionary(
                        word,
                        edit_count * OMISSION_COST,
                        PROJECT_RANK,
                    ));
                }
            }
        }
        candidates.retain(|candidate| !is_offensive(&candidate.word));
        candidates
    }

    /// Returns the plausible candidates within `max_edits` of `lowercase`, which is at most 3.
    fn find_similar_words(
        &self,
        lowercase: &str,
        case: LetterCase,
        max_edits: usize,
        corpus_index: &CandidateIndex,
    ) -> Vec<Candidate> {
        let letter_mask = compute_letter_mask(lowercase);
        let is_similar = |mask: u64| {
            clear_lowest_bits(mask & !letter_mask, max_edits)
                | clear_lowest_bits(letter_mask & !mask, max_edits)
                == 0
        };
        let project_index = self.candidate_index.get_or_init(|| self.build_project_index());
        let min_length = lowercase.len().saturating_sub(max_edits).max(2);
        let max_length = (lowercase.len() + max_edits).min(MAX_CANDIDATE_LENGTH);
        let query = CandidateQuery { lowercase, case, max_edits };
        let mut candidates = Vec::new();
        for length in min_length..=max_length {
            for (index, rank, source) in [
                (project_index, PROJECT_RANK, CandidateSource::WordList),
                (corpus_index, CORPUS_RANK, CandidateSource::Corpus),
            ] {
                for (mask, word) in index.get(length).into_iter().flatten() {
                    if is_similar(*mask) {
                        candidates.extend(query.evaluate_word(word, rank, source));
                    }
                }
            }
            if let Some(locale) = self.english_locale() {
                for (word, rank) in locale.iter_candidates(length, is_similar) {
                    candidates.extend(query.evaluate_word(word, rank, CandidateSource::Dictionary));
                }
            }
        }
        candidates
    }

    fn build_project_index(&self) -> CandidateIndex {
        let words = self.word_lists.iter_words().chain(self.term_words.iter_words());
        let words = words.filter(|word| !self.exact_case_words.contains_key(&word.to_lowercase()));
        build_candidate_index(words.chain(self.exact_case_words.values().map(String::as_str)))
    }
}

/// An unknown word, and the number of edits within which its corrections are searched.
struct CandidateQuery<'a> {
    lowercase: &'a str,
    case: LetterCase,
    max_edits: usize,
}

impl CandidateQuery<'_> {
    /// Returns `word` as a candidate, or `None` if it is too distant or implausible.
    fn evaluate_word(&self, word: &str, rank: u8, source: CandidateSource) -> Option<Candidate> {
        let is_from_corpus = source == CandidateSource::Corpus;
        let edit_cost =
            compute_edit_cost(self.lowercase.as_bytes(), word.as_bytes(), self.max_edits)?;
        // The case of a corpus word is unknown, so a long one may be a mixed-case name.
        let may_be_name = is_from_corpus && self.lowercase.len() >= MIN_CORPUS_NAME_LENGTH;
        let is_plausible = may_be_name || self.is_plausible(word, rank, edit_cost);
        if !is_plausible || (is_from_corpus && edit_cost == 0) {
            return None;
        }
        let case_penalty = if is_from_corpus { 0 } else { compute_case_penalty(self.case, word) };
        let penalty = case_penalty + compute_suffix_penalty(self.lowercase, word, edit_cost);
        Some(Candidate { word: word.to_owned(), edit_cost, rank, penalty, source })
    }

    fn is_plausible(&self, word: &str, rank: u8, edit_cost: u32) -> bool {
        let allows_case_change = self.lowercase.len() >= MIN_CASE_CHANGE_LENGTH;
        match (self.case, LetterCase::from_word(word)) {
            // A name such as `ROCm` is not a typo for "room".
            (LetterCase::Mixed, LetterCase::Lower) => {
                edit_cost == 0 || (allows_case_change && rank <= PROJECT_RANK)
            }
            // "len" is not a typo for "Len".
            (_, LetterCase::Title | LetterCase::Upper) if edit_cost == 0 => {
                allows_case_change && rank <= CORPUS_RANK
            }
            _ => true,
        }
    }
}

/// Returns `lowercase` with the letter case of `typed` in their common prefix and common suffix.
fn copy_case(typed: &str, lowercase: &str) -> String {
    let mut letters: Vec<char> = lowercase.chars().collect();
    let copy_letter = |(letter, typed_letter): (&mut char, char)| {
        letter.eq_ignore_ascii_case(&typed_letter).then(|| *letter = typed_letter)
    };
    letters.iter_mut().rev().zip(typed.chars().rev()).try_for_each(copy_letter);
    letters.iter_mut().zip(typed.chars()).try_for_each(copy_letter);
    letters.into_iter().collect()
}

/// Clears the lowest `bit_count` set bits of `mask`, where `bit_count` is from 1 to 3. Without
/// POPCNT, this is much faster than counting the bits.
#[inline]
fn clear_lowest_bits(mask: u64, bit_count: usize) -> u64 {
    let clear_bit = |bits: u64| bits & bits.wrapping_sub(1);
    match bit_count {
        1 => clear_bit(mask),
        2 => clear_bit(clear_bit(mask)),
        _ => clear_bit(clear_bit(clear_bit(mask))),
    }
}

/// Returns a penalty if `lowercase` is a truncation or a plural of `word`, since both are usually
/// intentional.
fn compute_suffix_penalty(lowercase: &str, word: &str, edit_cost: u32) -> u32 {
    const SUFFIX_PENALTY: u32 = 3;
    let is_truncation = word.len() > lowercase.len() + 1 && word.starts_with(lowercase);
    let is_plural = lowercase.strip_suffix('s') == Some(word) && edit_cost > DOUBLING_COST;
    if is_truncation || is_plural { SUFFIX_PENALTY } else { 0 }
}

/// Converts the frequency `rank` to the scale of edit costs.
fn compute_rarity_cost(rank: u8) -> u32 {
    const RANKS_PER_COST_UNIT: u32 = 7;
    u32::from(rank - MIN_RANK) / RANKS_PER_COST_UNIT
}

/// Returns a penalty if `candidate` does not have `typed_case`. A lowercase word is rarely a typo
/// for a name, and mixed case strongly indicates a brand name.
fn compute_case_penalty(typed_case: LetterCase, candidate: &str) -> u32 {
    match (typed_case, LetterCase::from_word(candidate)) {
        (_, candidate_case) if typed_case == candidate_case => 0,
        (LetterCase::Title, LetterCase::Lower) => 0,
        (LetterCase::Upper, LetterCase::Lower) => 1,
        _ => 5,
    }
}

/// Returns the contractions that equal `lowercase` without their apostrophe.
fn find_contractions(lowercase: &str, locale: Locale) -> impl Iterator<Item = Candidate> {
    ["t", "d", "re", "ve", "ll"]
        .into_iter()
        .filter_map(|suffix| Some(format!("{}'{suffix}", lowercase.strip_suffix(suffix)?)))
        .filter(move |contraction| locale.get_frequency_rank(contraction).is_some())
        .map(|contraction| Candidate::from_dictionary(contraction, DOUBLING_COST, MIN_RANK))
}

/// Returns the pairs of very common words whose concatenation is `lowercase`.
fn find_word_splits(lowercase: &str, locale: Locale) -> impl Iterator<Item = Candidate> {
    (2..lowercase.len().saturating_sub(1)).filter_map(move |offset| {
        let (left, right) = lowercase.split_at_checked(offset)?;
        let left_rank = get_split_part_rank(left, locale)?;
        let right_rank = get_split_part_rank(right, locale)?;
        let space_cost =
            if FUNCTION_WORDS.contains(&left) { OMISSION_COST } else { MISSING_SPACE_COST };
        Some(Candidate::from_dictionary(
            format!("{left} {right}"),
            space_cost + compute_rarity_cost(left_rank),
            right_rank,
        ))
    })
}

/// Returns the frequency rank of `word`, or `None` if it is too rare to be one part of a split.
fn get_split_part_rank(word: &str, locale: Locale) -> Option<u8> {
    const MAX_SHORT_WORD_LENGTH: usize = 3;
    let max_rank =
        if word.len() <= MAX_SHORT_WORD_LENGTH { MIN_RANK } else { MAX_VERY_COMMON_RANK };
    locale.get_frequency_rank(word).filter(|&rank| rank <= max_rank)
}

//! The features that the typo classifier weighs. `weights` holds the weight of each.

use serde::Serialize;

use super::derivation::Derivation;
use super::edit_distance::{MISSING_SPACE_COST, OMISSION_COST};
use super::lexicon::LetterCase;
use super::suggest::{Candidate, CandidateSource};
use super::word_stats::{CorpusStats, MIN_FREQUENT_COUNT, WordUsage};
use crate::english::{Locale, MAX_COMMON_RANK, MAX_RANK, MAX_VERY_COMMON_RANK};

/// In a site with fewer distinct words, the absence of a word is no evidence.
const MIN_REPRESENTATIVE_WORD_COUNT: usize = 1000;

const MIN_VERY_FREQUENT_COUNT: u32 = 20;

/// An unknown word without its possessive suffix, and what is known about it before any search.
pub(super) struct UnknownWord {
    pub lowercase: String,
    pub case: LetterCase,
    pub usage: WordUsage,
    pub derivation: Option<Derivation>,
    /// Whether the table of known typos has it, although it is not certain to be a typo.
    pub is_ambiguous_known_typo: bool,
}

/// A property of an unknown word. The features of one kind are cumulative: a word that has
/// `AtMost4Letters` also has `AtMost5Letters`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) enum WordFeature {
    /// Every word has it.
    Bias,
    AtMost2Letters,
    AtMost3Letters,
    AtMost4Letters,
    AtMost5Letters,
    AtMost7Letters,
    AtMost9Letters,
    Digit,
    NonAscii,
    TitleCase,
    /// In title case, in the middle of a sentence.
    ProperNoun,
    ShortProperNoun,
    Uppercase,
    ShortUppercase,
    MixedCase,
    AtLeast2Uses,
    AtLeast4Uses,
    AtLeast2Files,
    AtLeast3Files,
    /// Also occurs in code, a path or a URL.
    UsedInCode,
    Affixed,
    Compound,
    /// The site also uses the word with another ending: `cgroup` and `cgroups`.
    OtherInflectionUsed,
    /// A dictionary word whose `y` is kept before a suffix: `strategys`.
    MisspelledSuffix,
    /// A known typo that is short, or is in uppercase or mixed case.
    AmbiguousKnownTypo,
}

/// A reason to doubt that an unknown word is a typo for one candidate. No weight is positive, which
/// bounds the score before the search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) enum CandidateFeature {
    /// The letters differ, and not just their order.
    NotAnagram,
    /// A letter is replaced by another.
    Substitution,
    /// The word is the candidate after one more letter: `xdist`.
    ExtraFirstLetter,
    /// The word is the candidate before one more letter: `systemd`.
    ExtraLastLetter,
    DifferentFirstLetter,
    DifferentLastLetter,
    /// The candidate's letter case is not the word's, or the word is its plural or abbreviation.
    CaseOrSuffixPenalty,
    /// Only the letter case differs.
    SameLetters,
    /// The candidate is a personal or place name, of which many spellings exist.
    Name,
    /// The word is a proper noun, and the site does not use the candidate often.
    ProperNounAndInfrequent,
    /// The candidate is two words that may form a compound, unlike `at least`.
    MissingSpace,
    NotVeryCommon,
    NotCommon,
    /// The candidate is frequent in the site, but is in no dictionary or word list.
    FromCorpus,
    /// The site does not use the candidate.
    Unused,
    /// The site uses the candidate fewer than [`MIN_VERY_FREQUENT_COUNT`] times.
    NotVeryFrequent,
    /// The site uses the candidate mostly in code.
    Identifier,
    /// The word is regularly derived, and has the same stem as the candidate.
    DerivedFromSameStem,
    /// The word is regularly derived, and is more than one cheap edit from the candidate.
    DerivedAndDistant,
}

fn select_features<T, const N: usize>(features: [(T, bool); N]) -> impl Iterator<Item = T> {
    features.into_iter().filter(|(_, is_present)| *is_present).map(|(feature, _)| feature)
}

impl UnknownWord {
    fn is_proper_noun(&self) -> bool {
        self.case == LetterCase::Title && self.usage.proper_noun_count > 0
    }

    pub(super) fn extract_features(
        &self,
        corpus_stats: &CorpusStats,
    ) -> impl Iterator<Item = WordFeature> {
        use WordFeature::*;
        let Self { lowercase, case, usage, derivation, is_ambiguous_known_typo } = self;
        let length = lowercase.chars().count();
        let is_proper_noun = self.is_proper_noun();
        select_features([
            (Bias, true),
            (AtMost2Letters, length <= 2),
            (AtMost3Letters, length <= 3),
            (AtMost4Letters, length <= 4),
            (AtMost5Letters, length <= 5),
            (AtMost7Letters, length <= 7),
            (AtMost9Letters, length <= 9),
            (Digit, lowercase.bytes().any(|byte| byte.is_ascii_digit())),
            (NonAscii, !lowercase.is_ascii()),
            (TitleCase, *case == LetterCase::Title),
            (ProperNoun, is_proper_noun),
            (ShortProperNoun, is_proper_noun && length <= 7),
            (Uppercase, *case == LetterCase::Upper),
            (ShortUppercase, *case == LetterCase::Upper && length <= 6),
            (MixedCase, *case == LetterCase::Mixed),
            (AtLeast2Uses, usage.count >= 2),
            (AtLeast4Uses, usage.count >= 4),
            (AtLeast2Files, usage.file_count >= 2),
            (AtLeast3Files, usage.file_count >= 3),
            (UsedInCode, usage.count > 1 && usage.code_count > 0),
            (Affixed, *derivation == Some(Derivation::Affixed)),
            (Compound, *derivation == Some(Derivation::Compound)),
            (OtherInflectionUsed, self.has_other_inflection(corpus_stats)),
            (MisspelledSuffix, has_misspelled_suffix(lowercase)),
            (AmbiguousKnownTypo, *is_ambiguous_known_typo),
        ])
    }

    /// Returns whether the site uses another inflection of the word, which is not in the dictionary.
    fn has_other_inflection(&self, corpus_stats: &CorpusStats) -> bool {
        const ENDINGS: [&str; 4] = ["s", "ed", "ing", ""];
        let stem = ENDINGS.iter().find_map(|ending| self.lowercase.strip_suffix(ending));
        ENDINGS.iter().any(|ending| {
            let inflection = format!("{}{ending}", stem.unwrap_or_default());
            inflection != self.lowercase
                && corpus_stats.get_word_usage(&inflection).count > 0
                && Locale::ANY.get_frequency_rank(&inflection).is_none_or(|rank| rank == MAX_RANK)
        })
    }

    pub(super) fn extract_candidate_features(
        &self,
        candidate: &Candidate,
        corpus_stats: &CorpusStats,
    ) -> impl Iterator<Item = CandidateFeature> {
        use CandidateFeature::*;
        let candidate_lowercase = candidate.word.to_lowercase();
        let typed = self.lowercase.as_bytes();
        let intended = candidate_lowercase.as_bytes();
        let is_anagram = is_anagram(typed, intended);
        let usage = corpus_stats.get_word_usage(&candidate.word);
        // Contractions, pairs of words and very short words are not counted.
        let is_counted = CorpusStats::is_countable(&candidate_lowercase);
        let is_absence_significant =
            is_counted && corpus_stats.count_distinct_words() >= MIN_REPRESENTATIVE_WORD_COUNT;
        let is_derived = self.derivation.is_some();
        select_features([
            (NotAnagram, !is_anagram),
            (Substitution, typed.len() == intended.len() && !is_anagram),
            (ExtraFirstLetter, typed.get(1..) == Some(intended)),
            (ExtraLastLetter, typed.split_last().is_some_and(|(_, start)| start == intended)),
            (DifferentFirstLetter, typed.first() != intended.first()),
            (DifferentLastLetter, typed.last() != intended.last()),
            (CaseOrSuffixPenalty, candidate.penalty > 1),
            (SameLetters, typed == intended),
            (
                Name,
                candidate.source == CandidateSource::Dictionary
                    && LetterCase::from_word(&candidate.word) == LetterCase::Title,
            ),
            (ProperNounAndInfrequent, self.is_proper_noun() && usage.count < MIN_FREQUENT_COUNT),
            (
                MissingSpace,
                candidate.word.contains(' ') && candidate.edit_cost >= MISSING_SPACE_COST,
            ),
            (NotVeryCommon, candidate.rank > MAX_VERY_COMMON_RANK),
            (NotCommon, candidate.rank > MAX_COMMON_RANK),
            (FromCorpus, candidate.source == CandidateSource::Corpus),
            (Unused, is_absence_significant && usage.count == 0),
            (NotVeryFrequent, is_counted && usage.count < MIN_VERY_FREQUENT_COUNT),
            (Identifier, usage.code_count * 2 > usage.count),
            (DerivedFromSameStem, is_derived && has_same_stem(typed, intended)),
            (DerivedAndDistant, is_derived && candidate.edit_cost > OMISSION_COST),
        ])
    }
}

fn has_misspelled_suffix(lowercase: &str) -> bool {
    ["s", "ed", "ness"].iter().filter_map(|suffix| lowercase.strip_suffix(suffix)).any(|stem| {
        stem.strip_suffix('y').is_some_and(|start| !start.ends_with(['a', 'e', 'o', 'u']))
            && Locale::ANY.get_frequency_rank(stem).is_some()
    })
}

fn is_anagram(left: &[u8], right: &[u8]) -> bool {
    let count_letter = |word: &[u8], letter: u8| memchr::memchr_iter(letter, word).count();
    left.len() == right.len()
        && left.iter().all(|&letter| count_letter(left, letter) == count_letter(right, letter))
}

/// Returns whether `typed` and `intended` differ only in their last letters, or in a prefix.
fn has_same_stem(typed: &[u8], intended: &[u8]) -> bool {
    let common_prefix_length =
        typed.iter().zip(intended).take_while(|(left, right)| left == right).count();
    common_prefix_length + 1 >= typed.len().min(intended.len()) || typed.ends_with(intended)
}

//! Classifies an unknown word as a typo or a term.
//!
//! A word's score is the sum of the weights of its features, plus the score of its best candidate
//! correction. It is a typo if that is not negative. A few rules take precedence over the score.

use std::sync::Arc;

use serde_json::json;

use super::audit::{find_known_typo_correction, find_typo_correction};
use super::derivation::{Derivation, MIN_CORPUS_WORD_LENGTH, detect_derivation};
use super::edit_distance::OMISSION_COST;
use super::features::{CandidateFeature, UnknownWord, WordFeature};
use super::lexicon::{LetterCase, normalize_word, split_possessive};
use super::suggest::{Candidate, CandidateIndex, CandidateSource, build_candidate_index};
use super::weights::EDIT_COST_WEIGHT;
use super::word_stats::{CorpusStats, MIN_FREQUENT_COUNT, WordUsage};
use super::{MisspellingKind, SpellChecker};
pub(crate) use crate::diagnostic::WordClass;
use crate::english::{Locale, MAX_RANK, MIN_RANK, find_corrections, is_rare_word};

/// The part of a word's diagnostic that does not depend on its location.
#[derive(Clone)]
pub(crate) struct Classification {
    pub word_class: WordClass,
    /// For a term, whether its score is within [`UNCERTAINTY_MARGIN`] of a typo's.
    pub is_uncertain: bool,
    pub message: Arc<str>,
    pub suggestions: Arc<[String]>,
}

/// A term is uncertain if its score is less than this below zero.
const UNCERTAINTY_MARGIN: i32 = 5 * EDIT_COST_WEIGHT;

/// Too many words are one edit away from a shorter project name.
const MIN_PROJECT_NAME_LENGTH: usize = 6;

/// Classifies unknown words as typos or terms from site-wide word frequencies.
pub(crate) struct TypoClassifier {
    corpus_stats: CorpusStats,
    /// The site's frequent words that the dictionary lacks, or may not suggest.
    corpus_index: CandidateIndex,
}

impl TypoClassifier {
    pub(crate) fn new(corpus_stats: CorpusStats) -> Self {
        let corpus_words = corpus_stats.iter_frequent_words(MIN_FREQUENT_COUNT).filter(|word| {
            word.len() >= MIN_CORPUS_WORD_LENGTH
                && Locale::ANY.get_frequency_rank(word).is_none_or(|rank| rank == MAX_RANK)
                && find_corrections(word).is_empty()
        });
        Self { corpus_index: build_candidate_index(corpus_words), corpus_stats }
    }

    pub(crate) fn get_word_usage(&self, word: &str) -> WordUsage {
        self.corpus_stats.get_word_usage(word)
    }

    /// Classifies `word`, which failed the check with `kind`. `extra_usage` is its usage in a file
    /// that is not part of the site's corpus.
    pub(crate) fn classify_word(
        &self,
        spell_checker: &SpellChecker,
        word: &str,
        kind: &MisspellingKind,
        extra_usage: WordUsage,
    ) -> Classification {
        let (message, expected) = match kind {
            MisspellingKind::Unknown => {
                return self.classify_unknown_word(spell_checker, word, extra_usage);
            }
            MisspellingKind::ExactCaseMismatch(expected)
            | MisspellingKind::CaseMismatch(expected) => {
                (format!("\"{word}\" is usually written \"{expected}\""), expected)
            }
            MisspellingKind::Repeated(first_word) => {
                (format!("\"{first_word}\" is repeated"), first_word)
            }
            MisspellingKind::PreferredTerm(expected) => {
                (format!("write \"{expected}\" for \"{word}\""), expected)
            }
        };
        let suggestions = [expected.clone()].into();
        Classification {
            word_class: WordClass::Typo,
            is_uncertain: false,
            message: message.into(),
            suggestions,
        }
    }

    fn classify_unknown_word(
        &self,
        spell_checker: &SpellChecker,
        word: &str,
        extra_usage: WordUsage,
    ) -> Classification {
        let normalized = normalize_word(word);
        let (stem, _) = split_possessive(&normalized);
        let (unknown, rule) = self.analyze_word(spell_checker, stem, extra_usage);
        let word_score: i32 =
            unknown.extract_features(&self.corpus_stats).map(WordFeature::weight).sum();
        // A candidate only lowers the score, so a word's score limits the edit cost to search for.
        // Nearly every candidate that is more than one edit away has `NotAnagram`.
        let score_limit = word_score + CandidateFeature::NotAnagram.weight() + UNCERTAINTY_MARGIN;
        let budget = match rule {
            Some(OverridingRule::Typo(_)) => u32::MAX,
            _ => u32::try_from(score_limit / EDIT_COST_WEIGHT).unwrap_or(0),
        };
        let mut candidates = self.find_candidates(spell_checker, &unknown, budget);
        let candidate_scores =
            candidates.iter().map(|candidate| self.compute_candidate_score(&unknown, candidate));
        let mut score = candidate_scores.max().map_or(i32::MIN, |best| word_score + best);
        match rule {
            Some(OverridingRule::Typo(correction)) => {
                score = 0;
                candidates.extend(correction);
            }
            Some(OverridingRule::RareWord) => score = score.min(-1),
            None => {}
        }
        let is_uncertain = score > -UNCERTAINTY_MARGIN;
        let suggestions = if is_uncertain {
            spell_checker.rank_suggestions(&normalized, candidates)
        } else {
            Vec::new()
        };
        let word_class = if score >= 0 { WordClass::Typo } else { WordClass::Term };
        let message = match suggestions.first() {
            Some(suggestion) if word_class == WordClass::Typo => {
                format!("unknown word \"{word}\"; did you mean \"{suggestion}\"?")
            }
            _ => format!("unknown word \"{word}\""),
        };
        Classification {
            word_class,
            is_uncertain,
            message: message.into(),
            suggestions: suggestions.into(),
        }
    }

    /// Returns the inputs of the score of `word` as JSON, for `scripts/fit_weights.py`. The search
    /// is not pruned, so the result does not depend on the weights.
    pub(crate) fn dump_features(
        &self,
        spell_checker: &SpellChecker,
        word: &str,
    ) -> serde_json::Value {
        let normalized = normalize_word(word);
        let (stem, _) = split_possessive(&normalized);
        let (unknown, rule) = self.analyze_word(spell_checker, stem, WordUsage::default());
        let mut candidates = Vec::new();
        for candidate in self.find_candidates(spell_checker, &unknown, u32::MAX) {
            let features = unknown.extract_candidate_features(&candidate, &self.corpus_stats);
            candidates.push(json!({
                "word": candidate.word,
                "edit_cost": candidate.edit_cost,
                "features": Vec::from_iter(features),
            }));
        }
        json!({
            "word": word,
            "forced_typo": rule.map(|rule| matches!(rule, OverridingRule::Typo(_))),
            "features": Vec::from_iter(unknown.extract_features(&self.corpus_stats)),
            "candidates": candidates,
        })
    }

    /// Returns what is known about `stem` before a search, and the rule that classifies it, if any.
    fn analyze_word(
        &self,
        spell_checker: &SpellChecker,
        stem: &str,
        extra_usage: WordUsage,
    ) -> (UnknownWord, Option<OverridingRule>) {
        let mut unknown = UnknownWord {
            lowercase: stem.to_lowercase(),
            case: LetterCase::from_word(stem),
            usage: self.get_word_usage(stem).merge_counts(extra_usage),
            derivation: None,
            is_ambiguous_known_typo: false,
        };
        let rule = self.find_overriding_rule(spell_checker, stem, &unknown);
        if spell_checker.is_english() {
            let is_corpus_word = |word: &str| self.get_word_usage(word).count >= MIN_FREQUENT_COUNT;
            unknown.derivation = detect_derivation(&unknown.lowercase, &is_corpus_word);
            unknown.is_ambiguous_known_typo =
                rule.is_none() && !find_corrections(&unknown.lowercase).is_empty();
        } else {
            // In German, every noun is capitalized.
            unknown.usage.proper_noun_count = 0;
        }
        (unknown, rule)
    }

    fn find_overriding_rule(
        &self,
        spell_checker: &SpellChecker,
        stem: &str,
        unknown: &UnknownWord,
    ) -> Option<OverridingRule> {
        let is_english = spell_checker.is_english();
        // A valid stem with an invalid possessive, such as "users's", is always a typo.
        if spell_checker.accepts_text(stem) || (is_english && is_certain_typo(stem)) {
            return Some(OverridingRule::Typo(None));
        }
        if is_english && is_rare_word(&unknown.lowercase) {
            return Some(OverridingRule::RareWord);
        }
        let mut name_words = spell_checker.project_name_words.iter();
        let name = name_words.find(|name| self.is_misspelled_name(unknown, name))?;
        Some(OverridingRule::Typo(Some(Candidate::from_dictionary(name.clone(), 0, MIN_RANK))))
    }

    /// Returns whether `unknown` is one edit away from the project's `name`, and is rare compared
    /// with it. A different first or last letter usually makes a related name: `IPython`, `rocFFTW`.
    fn is_misspelled_name(&self, unknown: &UnknownWord, name: &str) -> bool {
        if name.len() < MIN_PROJECT_NAME_LENGTH || name.len().abs_diff(unknown.lowercase.len()) > 1
        {
            return false;
        }
        let typed = &unknown.lowercase;
        let name = name.to_lowercase();
        let has_same_ends = typed.chars().next() == name.chars().next()
            && typed.chars().last() == name.chars().last();
        let is_rare = unknown.usage.count < MIN_FREQUENT_COUNT
            || unknown.usage.count * MIN_FREQUENT_COUNT <= self.get_word_usage(&name).count;
        has_same_ends
            && is_rare
            && typed.chars().all(char::is_alphabetic)
            && Locale::ANY.get_frequency_rank(&name).is_none_or(|rank| rank == MAX_RANK)
            && strsim::osa_distance(typed, &name) == 1
    }

    /// Returns the candidates that may be the correction of `unknown`. Searches for candidates whose
    /// edit cost would exceed `budget` are skipped.
    fn find_candidates(
        &self,
        spell_checker: &SpellChecker,
        unknown: &UnknownWord,
        budget: u32,
    ) -> Vec<Candidate> {
        if budget == 0 {
            return Vec::new();
        }
        let UnknownWord { lowercase, case, usage, .. } = unknown;
        let mut candidates =
            spell_checker.find_candidates(lowercase, *case, &self.corpus_index, budget);
        candidates.retain(|candidate| {
            let is_too_rare = candidate.source == CandidateSource::Corpus
                && self.get_word_usage(&candidate.word).count
                    < MIN_FREQUENT_COUNT * usage.count.max(1);
            // Digits split a word when it is counted, so `gfxv2` itself makes `gfxv` frequent.
            let is_fragment = candidate.source == CandidateSource::Corpus
                && lowercase
                    .split(|character: char| character.is_ascii_digit())
                    .any(|part| part == candidate.word);
            !(is_too_rare
                || is_fragment
                || (spell_checker.is_english() && is_suspect(candidate, unknown)))
        });
        if candidates.is_empty() && unknown.is_ambiguous_known_typo {
            candidates.extend(find_corrections(lowercase).into_iter().map(|correction| {
                Candidate::from_dictionary(correction.to_owned(), 2 * OMISSION_COST, MIN_RANK)
            }));
        }
        candidates
    }

    /// Returns the score of `candidate` as the correction of `unknown`, which is never positive.
    fn compute_candidate_score(&self, unknown: &UnknownWord, candidate: &Candidate) -> i32 {
        let features = unknown.extract_candidate_features(candidate, &self.corpus_stats);
        let feature_score: i32 = features.map(CandidateFeature::weight).sum();
        feature_score - EDIT_COST_WEIGHT * candidate.edit_cost as i32
    }
}

/// A rule that classifies a word, whatever its score.
enum OverridingRule {
    /// The word is a typo. Holds a correction that the search may not rank first.
    Typo(Option<Candidate>),
    /// The word is rare but real, so it is at worst an uncertain term.
    RareWord,
}

/// Returns whether `words add` or `words audit` calls `word` a typo, or it is a negative
/// contraction without its apostrophe: `doesnt`.
fn is_certain_typo(word: &str) -> bool {
    let is_negatable = |verb: &str| {
        Locale::ANY.get_frequency_rank(&format!("{}n't", verb.to_lowercase())).is_some()
    };
    find_known_typo_correction(word).is_some()
        || find_typo_correction(word).is_some()
        || word.strip_suffix("nt").is_some_and(is_negatable)
}

/// Returns whether `candidate`, one of the project's words, is more likely to be misspelled than
/// `unknown`: it is a known typo, or only `unknown` is regularly derived from a dictionary word.
fn is_suspect(candidate: &Candidate, unknown: &UnknownWord) -> bool {
    if candidate.source == CandidateSource::Dictionary
        || matches!(LetterCase::from_word(&candidate.word), LetterCase::Upper | LetterCase::Mixed)
    {
        return false;
    }
    let lowercase = candidate.word.to_lowercase();
    let detect_dictionary_derivation = |word: &str| detect_derivation(word, &|_| false);
    !find_corrections(&lowercase).is_empty()
        || (unknown.derivation == Some(Derivation::Affixed)
            && detect_dictionary_derivation(&unknown.lowercase) == Some(Derivation::Affixed)
            && detect_dictionary_derivation(&lowercase).is_none())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use test_case::test_case;

    use super::*;
    use crate::english::is_offensive;
    use crate::spelling::{Dictionary, Lexicon};
    use crate::testing::build_proptest_config;

    fn classify_in_page(spell_checker: &SpellChecker, page: &str, word: &str) -> Classification {
        let mut stats = CorpusStats::default();
        stats.add_file("a.md", page);
        let kind = MisspellingKind::Unknown;
        TypoClassifier::new(stats).classify_word(spell_checker, word, &kind, WordUsage::default())
    }

    #[test_case("interruptible" ; "computing word")]
    #[test_case("focussed" ; "British variant")]
    #[test_case("noncanonical" ; "rare derivation")]
    fn accepts_uncommon_word(word: &str) {
        assert!(SpellChecker::default().accepts_text(word));
    }

    #[test]
    fn reports_rare_word_near_common_word_as_uncertain_term() {
        let spell_checker = SpellChecker::default();
        assert!(!spell_checker.accepts_text("inherence"));
        let result = classify_in_page(&spell_checker, "The inference inherence.", "inherence");
        assert_eq!((result.word_class, result.is_uncertain), (WordClass::Term, true));
    }

    #[test_case("lenght", "length" ; "known typo")]
    #[test_case("teh", "the" ; "anagram of common word")]
    #[test_case("refrigrators", "refrigerators" ; "omitted inner letter")]
    #[test_case("hasnt", "hasn't" ; "missing apostrophe")]
    fn reports_certain_typo_that_code_uses_often(word: &str, expected: &str) {
        let page = format!("Set `{word}` to the {word}. ").repeat(20);
        let result = classify_in_page(&SpellChecker::default(), &page, word);
        assert_eq!((result.word_class, &*result.suggestions[0]), (WordClass::Typo, expected));
    }

    #[test_case("TileFoge", Some("TileForge") ; "omitted letter")]
    #[test_case("TielForge", Some("TileForge") ; "transposed letters")]
    #[test_case("TileForgeX", None ; "related name")]
    fn reports_near_miss_of_project_name(word: &str, expected: Option<&str>) {
        let spell_checker = SpellChecker::default().with_project_name("TileForge");
        let page = format!("TileForge runs {word} from `{}.toml`.", word.to_lowercase());
        let result = classify_in_page(&spell_checker, &page, word);
        let is_typo = result.word_class == WordClass::Typo;
        assert_eq!(is_typo.then(|| &*result.suggestions[0]), expected);
    }

    #[test]
    fn keeps_mixed_case_in_suggestion_from_corpus() {
        let page = format!("{} One ZorpBlittre.", "A ZorpBlitter. ".repeat(30));
        let result = classify_in_page(&SpellChecker::default(), &page, "ZorpBlittre");
        assert_eq!(*result.suggestions, ["ZorpBlitter"]);
    }

    #[test_case(&[] ; "frequent typo")]
    #[test_case(&["unzomable"] ; "listed typo")]
    fn never_corrects_derived_word_to_typo(entries: &[&str]) {
        let word_lists: Lexicon = entries.iter().copied().collect();
        let spell_checker = SpellChecker::new(Dictionary::default(), word_lists.into(), &[]);
        let page = format!("{} One unzoomable.", "It is unzomable. ".repeat(30));
        let result = classify_in_page(&spell_checker, &page, "unzoomable");
        assert_eq!(result.word_class, WordClass::Term);
        assert!(!result.suggestions.contains(&"unzomable".to_owned()));
    }

    proptest! {
        #![proptest_config(build_proptest_config())]

        #[test]
        fn never_suggests_offensive_word(
            word in prop::sample::select(Vec::from_iter(include_str!("../../data/offensive.txt").lines())),
            index: prop::sample::Index,
        ) {
            let offset = index.index(word.len());
            let typo = format!("{}{}", &word[..=offset], &word[offset..]);
            let page = format!("{word} ").repeat(10);
            let result = classify_in_page(&SpellChecker::default(), &page, &typo);
            prop_assert!(!result.suggestions.iter().any(|suggestion| is_offensive(suggestion)));
        }
    }
}

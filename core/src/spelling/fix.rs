//! Selects the fix for a misspelling, and decides whether it is safe.

use super::fix_context::{CONTEXT_BYTES, ContextIndex, slice_attached_text};
use super::fix_guards::{find_skip_reason, is_plain_text};
use super::lexicon::LetterCase;
use super::{Misspelling, MisspellingKind, SpellChecker};
use crate::diagnostic::{Applicability, Diagnostic, Fix, SkipReason, WordClass, WordContext};
use crate::english::find_corrections;
use crate::markup::{BLOCK_SEPARATOR, ParsedText};
use crate::text::Edit;

/// A short unknown word is as likely to be jargon as a typo, unless it is an anagram of one of
/// these.
const COMMON_WORDS: [&str; 8] = ["and", "from", "have", "that", "the", "this", "what", "with"];

/// A shorter typo is corrected only if it has the same letters as its correction.
const MIN_LONG_TYPO_LENGTH: usize = 7;

/// A shorter word is treated as a typo only if it is an anagram of one of [`COMMON_WORDS`].
pub(super) const MIN_TYPO_LENGTH: usize = 5;

/// The number of misspellings on each side of a typo that are searched for non-English words.
const NEIGHBOR_COUNT: usize = 4;

/// A sentence with this many other unknown words that have no correction may not be English.
const MIN_FOREIGN_WORD_COUNT: usize = 2;

/// What is known about the fix for a misspelling before the misspelling is classified.
pub(crate) struct FixCandidate {
    context: WordContext,
    /// The replacement that is safe if the classifier suggests it too.
    safe_replacement: Option<String>,
    /// Why no flag applies a fix, although a user may still choose a replacement.
    skip_reason: Option<SkipReason>,
}

impl FixCandidate {
    /// Rejects every replacement, because the misspelling's location is only an estimate.
    pub(crate) fn reject_replacements(&mut self) {
        self.context.skip_reason = Some(SkipReason::Structure);
    }

    /// Sets the `word_context`, `fix` and `edits` of the classified `diagnostic`.
    pub(crate) fn attach_fix(self, diagnostic: &mut Diagnostic) {
        diagnostic.word_context = Some(self.context);
        let Some(replacement) = diagnostic.suggestions.first().cloned() else { return };
        let is_certain = self.safe_replacement.as_ref() == Some(&replacement);
        if diagnostic.word_class == Some(WordClass::Term)
            || !(is_certain || has_clear_correction(diagnostic))
        {
            return;
        }
        let is_safe = is_certain && !self.context.is_in_code;
        let skip_reason = find_skip_reason(diagnostic, &replacement).or(self.skip_reason);
        // Other tools apply `edits` without the structure check, which plain text does not need.
        if is_safe && skip_reason.is_none() && is_plain_text(&replacement) {
            diagnostic.edits = vec![Edit::replace(diagnostic.location.span.clone(), &replacement)];
        }
        let applicability = if is_safe { Applicability::Safe } else { Applicability::Unsafe };
        diagnostic.fix = Some(Fix { replacement, applicability, skip_reason });
    }
}

/// Returns whether the first suggestion is the only correction of a known typo, or needs fewer edits
/// than every other suggestion.
fn has_clear_correction(diagnostic: &Diagnostic) -> bool {
    let [best, others @ ..] = &*diagnostic.suggestions else { return false };
    if others.is_empty() {
        return true;
    }
    let word = diagnostic.text.to_lowercase();
    let count_edits = |suggestion: &String| strsim::osa_distance(&word, &suggestion.to_lowercase());
    match find_corrections(&word)[..] {
        [] => others.iter().all(|other| count_edits(other) > count_edits(best)),
        [correction] => correction.eq_ignore_ascii_case(best),
        _ => false,
    }
}

impl SpellChecker {
    /// Describes the possible fix for `misspellings[index]`, in the document of `context_index`.
    pub(crate) fn find_fix_candidate(
        &self,
        context_index: &ContextIndex<'_>,
        misspellings: &[Misspelling],
        index: usize,
    ) -> FixCandidate {
        let misspelling = &misspellings[index];
        let context = context_index.describe_word(misspelling);
        let mut candidate = FixCandidate { context, safe_replacement: None, skip_reason: None };
        match &misspelling.kind {
            MisspellingKind::ExactCaseMismatch(expected)
            | MisspellingKind::PreferredTerm(expected) => {
                candidate.safe_replacement = Some(expected.clone());
            }
            MisspellingKind::Unknown if !context.is_in_code => {
                let foreign_word_count =
                    count_foreign_neighbors(context_index.parsed, misspellings, index);
                let (before, after) = context_index.slice_prose_context(misspelling);
                let is_subject = LetterCase::from_word(&misspelling.word) == LetterCase::Title
                    && [",", " is ", " was ", " has "].iter().any(|next| after.starts_with(next));
                if is_subject || slice_attached_text(before, after) != ("", "") {
                    candidate.skip_reason = Some(SkipReason::Name);
                } else if foreign_word_count >= MIN_FOREIGN_WORD_COUNT {
                    candidate.skip_reason = Some(SkipReason::OtherLanguage);
                }
                if foreign_word_count == 0 {
                    candidate.safe_replacement =
                        self.find_unambiguous_correction(&misspelling.word);
                }
            }
            _ => {}
        }
        candidate
    }

    /// Returns the correction of `word` if it is a known typo with exactly one correction, and is
    /// unlikely to be jargon.
    fn find_unambiguous_correction(&self, word: &str) -> Option<String> {
        let lowercase = word.to_lowercase();
        let case = LetterCase::from_word(word);
        let [correction] = find_corrections(&lowercase)[..] else { return None };
        let omits_no_letter =
            has_same_letters(&lowercase, correction) && lowercase.len() >= correction.len();
        // Many adjectives have two accepted endings, such as `-ible` and `-able`.
        let may_be_variant = ["eable", "ible"].iter().any(|suffix| {
            lowercase.strip_suffix(suffix).is_some_and(|stem| correction == format!("{stem}able"))
        });
        let is_certain = self.is_english()
            && !may_be_variant
            && matches!(case, LetterCase::Lower | LetterCase::Title)
            && (case == LetterCase::Lower || lowercase.get(..1) == correction.get(..1))
            && (lowercase.len() >= MIN_LONG_TYPO_LENGTH
                || (lowercase.len() >= MIN_TYPO_LENGTH && omits_no_letter)
                || is_common_word_anagram(&lowercase))
            && self.accepts_text(correction);
        is_certain.then(|| case.convert_word(correction))
    }
}

/// Returns whether `left` and `right` use the same letters, ignoring order and repetition.
pub(super) fn has_same_letters(left: &str, right: &str) -> bool {
    left.chars().all(|letter| right.contains(letter))
        && right.chars().all(|letter| left.contains(letter))
}

/// Returns whether `lowercase` has the length and the letters of one of [`COMMON_WORDS`].
pub(super) fn is_common_word_anagram(lowercase: &str) -> bool {
    COMMON_WORDS
        .iter()
        .any(|word| word.len() == lowercase.len() && has_same_letters(word, lowercase))
}

/// Returns whether a word that follows the text `before` starts a sentence.
pub(super) fn is_sentence_start(before: &str) -> bool {
    !before.trim_end().ends_with(|last: char| last.is_alphanumeric() || last == ',')
}

/// Counts the unknown lowercase words near `misspellings[index]` that are in its sentence and are
/// not known typos.
fn count_foreign_neighbors(
    parsed: &ParsedText,
    misspellings: &[Misspelling],
    index: usize,
) -> usize {
    let misspelling = &misspellings[index];
    let end = misspellings.len().min(index + NEIGHBOR_COUNT + 1);
    let neighbors = misspellings[index.saturating_sub(NEIGHBOR_COUNT)..end].iter();
    let foreign_neighbors = neighbors.filter(|neighbor| {
        neighbor.kind == MisspellingKind::Unknown
            && neighbor.word != misspelling.word
            && LetterCase::from_word(&neighbor.word) == LetterCase::Lower
            && is_same_sentence(parsed, misspelling, neighbor)
            && !(find_corrections(&neighbor.word).len() == 1
                && (neighbor.word.len() >= MIN_TYPO_LENGTH
                    || is_common_word_anagram(&neighbor.word)))
    });
    foreign_neighbors.count()
}

fn is_same_sentence(parsed: &ParsedText, first: &Misspelling, second: &Misspelling) -> bool {
    let between = first.text_range.start.min(second.text_range.start)
        ..first.text_range.start.max(second.text_range.start);
    between.len() < CONTEXT_BYTES
        && !parsed.prose[between].contains(['.', '!', '?', BLOCK_SEPARATOR])
}

//! Checks a single word against the dictionary and the word lists.

use super::lexicon::{LetterCase, Lexicon, normalize_word};
use super::{Dictionary, SpellChecker};
use crate::diagnostic::Rule;
use crate::english::inflection::{derive_singular_forms, pluralize_word};
use crate::english::packing::PlainWord;
use crate::english::{Locale, find_corrections};

/// A shorter word matches some acronym by chance, so the dictionary gives no advice on its case.
const MIN_ADVICE_LENGTH: usize = 3;

/// The reason that a word fails the check.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MisspellingKind {
    /// No dictionary or list has it.
    Unknown,
    /// The word is listed only in another letter case. Holds the expected spelling.
    CaseMismatch(String),
    /// Like `CaseMismatch`, for a word in `spelling.exact-case`.
    ExactCaseMismatch(String),
    /// The word occurs twice in a row. Holds its first occurrence.
    Repeated(String),
    /// `spelling.prefer` has an entry for the word. Holds the replacement.
    PreferredTerm(String),
}

impl MisspellingKind {
    /// Returns the rule that reports this kind of misspelling.
    pub(crate) fn rule(&self) -> Rule {
        match self {
            Self::Unknown => Rule::UnknownWord,
            Self::CaseMismatch(_) | Self::ExactCaseMismatch(_) => Rule::WrongCase,
            Self::Repeated(_) => Rule::RepeatedWord,
            Self::PreferredTerm(_) => Rule::PreferredTerm,
        }
    }

    /// Returns whether the word is known, but in another letter case.
    pub(crate) fn is_case_mismatch(&self) -> bool {
        self.rule() == Rule::WrongCase
    }

    /// Returns whether `word` is a case mismatch, or is too short to be reported as one: "ci".
    pub(super) fn may_be_case_mismatch(&self, word: &str) -> bool {
        self.is_case_mismatch() || (*self == Self::Unknown && word.len() < MIN_ADVICE_LENGTH)
    }

    /// Returns whether a word list entry can affect this kind of misspelling.
    pub(crate) fn depends_on_word_lists(&self) -> bool {
        !matches!(self, Self::Repeated(_) | Self::PreferredTerm(_))
    }
}

pub(super) type WordStatus = Result<(), MisspellingKind>;

/// Checks words against the dictionary and word lists of `spell_checker`, and `extra_lexicons`.
#[derive(Clone, Copy)]
pub(super) struct WordChecker<'a> {
    pub spell_checker: &'a SpellChecker,
    pub extra_lexicons: &'a [&'a Lexicon],
}

/// Suffixes that any word may take after an apostrophe.
const CLITICS: [&str; 6] = ["s", "S", "d", "ed", "ing", "ll"];

impl WordChecker<'_> {
    pub(super) fn check_word(self, word: &str) -> WordStatus {
        let word = &*normalize_word(word);
        let (stem, clitic) = match word.rsplit_once('\'') {
            Some((stem, clitic)) if CLITICS.contains(&clitic) => (stem, &word[stem.len()..]),
            _ => (word, ""),
        };
        if let Some(status) = self.check_exact_case(stem) {
            return status.map_err(|kind| append_clitic(kind, clitic));
        }
        let status = self.check_inflected_word(word);
        if clitic.is_empty() || status.is_ok() {
            return status;
        }
        // "users's" is a typo. The dictionary lists valid forms such as "class's".
        if let Some(locale) = self.spell_checker.english_locale()
            && locale.get_frequency_rank(stem).is_some()
            && derive_singular_forms(stem)
                .any(|singular| locale.get_frequency_rank(&singular).is_some())
            && !self.is_name(stem)
        {
            return Err(MisspellingKind::Unknown);
        }
        self.check_inflected_word(stem).map_err(|kind| append_clitic(kind, clitic))
    }

    /// Returns whether `word`, which looks like a plural, is a project's word or a technical name.
    fn is_name(self, word: &str) -> bool {
        self.look_up_word(word, false).is_ok()
            || Locale::ANY.find_case_variants(word).is_overridable
            || derive_singular_forms(word)
                .any(|singular| Locale::ANY.find_case_variants(&singular).is_overridable)
    }

    /// Returns `None` unless `word` or its singular is in `spelling.exact-case`.
    fn check_exact_case(self, word: &str) -> Option<WordStatus> {
        let exact_case_words = &self.spell_checker.exact_case_words;
        if exact_case_words.is_empty() {
            return None;
        }
        let expected = std::iter::once(word).chain(word.strip_suffix('s')).find_map(|stem| {
            Some(exact_case_words.get(&stem.to_lowercase())?.to_owned() + &word[stem.len()..])
        })?;
        Some(if expected == word {
            Ok(())
        } else {
            Err(MisspellingKind::ExactCaseMismatch(expected))
        })
    }

    /// Checks `word` verbatim, and then as the plural of a project's word or of an acronym.
    fn check_inflected_word(self, word: &str) -> WordStatus {
        let Err(mut kind) = self.look_up_word(word, true) else { return Ok(()) };
        let is_uppercase = LetterCase::from_word(word) == LetterCase::Upper;
        let plural = if is_uppercase { word.to_lowercase() } else { word.to_owned() };
        for stem in derive_singular_forms(&plural)
            .map(|stem| if is_uppercase { stem.to_uppercase() } else { stem })
        {
            // The dictionary lists English plurals, but not those of acronyms and technical names.
            let use_dictionary = !is_uppercase
                && (matches!(LetterCase::from_word(&stem), LetterCase::Upper | LetterCase::Mixed)
                    || is_technical_name(&stem));
            match self.look_up_word(&stem, use_dictionary) {
                Ok(()) => return Ok(()),
                Err(MisspellingKind::CaseMismatch(expected))
                    if kind == MisspellingKind::Unknown =>
                {
                    kind = MisspellingKind::CaseMismatch(pluralize_word(&expected));
                }
                Err(_) => {}
            }
        }
        Err(kind)
    }

    /// Looks up `word` in the dictionary if `use_dictionary` is set, and then in the lexicons.
    fn look_up_word(self, word: &str, use_dictionary: bool) -> WordStatus {
        let lowercase = word.to_lowercase();
        let mut expected = None;
        if use_dictionary {
            match self.look_up_in_dictionary(word, &lowercase) {
                Ok(()) => return Ok(()),
                Err(technical_name) => expected = technical_name,
            }
        }
        let mut is_listed = false;
        let mut listed_variant = None;
        let word_lists = &*self.spell_checker.word_lists;
        for (index, lexicon) in [word_lists].iter().chain(self.extra_lexicons).enumerate() {
            if let Some(variants) = lexicon.get(&lowercase) {
                if is_case_allowed(word, variants.has_lowercase, &variants.capitalized_variants) {
                    return Ok(());
                }
                is_listed = true;
                // A stated spelling takes precedence over an inferred one. The word lists come
                // first, and glossary words are added after the project's name.
                let capitalized = &variants.capitalized_variants;
                let variant = if index == 0 { capitalized.first() } else { capitalized.last() };
                listed_variant = listed_variant.or(variant);
            }
        }
        match listed_variant.cloned().or(expected) {
            // A known typo such as "adn" is not a case mismatch, even if it is also an acronym.
            Some(expected)
                if is_listed
                    || (lowercase.len() >= MIN_ADVICE_LENGTH
                        && find_corrections(&lowercase).is_empty()) =>
            {
                Err(MisspellingKind::CaseMismatch(expected))
            }
            _ => Err(MisspellingKind::Unknown),
        }
    }

    /// Looks up `word` in the dictionary. The error holds the expected spelling only for a
    /// technical name: the personal name "Nan" implies nothing about the case of "nan".
    fn look_up_in_dictionary(self, word: &str, lowercase: &str) -> Result<(), Option<String>> {
        let locale = match &self.spell_checker.dictionary {
            Dictionary::English(locale) => locale,
            Dictionary::Hunspell(dictionary) if dictionary.check(word) => return Ok(()),
            Dictionary::Hunspell(_) => return Err(None),
        };
        if PlainWord::new(word).is_some_and(|plain_word| locale.has_plain_word(plain_word)) {
            return Ok(());
        }
        // Dictionary words contain only letters and apostrophes.
        if word.bytes().any(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'_')) {
            return Err(None);
        }
        let variants = locale.find_case_variants(lowercase);
        let is_overridden = variants.is_overridable && self.is_listed_as_brand(lowercase);
        if is_case_allowed(word, variants.has_lowercase && !is_overridden, &variants.capitalized) {
            return Ok(());
        }
        Err(variants.technical_name)
    }

    /// Returns whether the word lists have a mixed-case variant of `lowercase`, such as `PyTorch`,
    /// and no lowercase variant.
    fn is_listed_as_brand(self, lowercase: &str) -> bool {
        let Some(variants) = self.spell_checker.word_lists.get(lowercase) else { return false };
        !variants.has_lowercase
            && variants
                .capitalized_variants
                .iter()
                .any(|variant| LetterCase::from_word(variant) == LetterCase::Mixed)
    }
}

/// Appends `clitic` to the expected spelling of a case mismatch.
fn append_clitic(mut kind: MisspellingKind, clitic: &str) -> MisspellingKind {
    if let MisspellingKind::CaseMismatch(expected) | MisspellingKind::ExactCaseMismatch(expected) =
        &mut kind
    {
        expected.push_str(clitic);
    }
    kind
}

/// Returns whether the listed variants allow the letter case of `word`. Any listed word may be all
/// uppercase.
fn is_case_allowed(word: &str, has_lowercase: bool, capitalized: &[String]) -> bool {
    let case = LetterCase::from_word(word);
    (has_lowercase && case != LetterCase::Mixed)
        || capitalized.iter().any(|variant| variant == word || case == LetterCase::Upper)
}

/// Returns whether `word`, in any letter case, is a technical name with no lowercase variant.
fn is_technical_name(word: &str) -> bool {
    let variants = Locale::ANY.find_case_variants(&word.to_lowercase());
    !variants.has_lowercase && variants.technical_name.is_some()
}

//! Reconciles the classes of a word's variants: its spellings in other letter cases, and its plural.
//!
//! One word list entry accepts several variants and rejects the others. A likely term must therefore
//! be a spelling that `termpin words learn` can accept without accepting a likely typo.

use std::collections::BTreeMap;

use super::audit::find_listed_typo_correction;
use super::classifier::{Classification, WordClass};
use super::lexicon::{LetterCase, strip_possessive};
use super::spelling_counts::{SpellingCount, SpellingCounts};
use super::word_checker::WordChecker;
use super::{MisspellingKind, SpellChecker};
use crate::english::inflection::{derive_singular_forms, pluralize_word};

/// A spelling is rare if a mixed-case spelling is this many times as frequent.
const MIXED_CASE_DOMINANCE_RATIO: u32 = 4;
/// The ratio for title case and uppercase, which headings and labels also give to ordinary words.
const CAPITALIZED_DOMINANCE_RATIO: u32 = 10;

/// A spelling with fewer uses never outweighs a listed one.
const MIN_USUAL_SPELLING_COUNT: u32 = 2;

/// The variants of a word with more are not compared, since the comparison is quadratic.
const MAX_VARIANT_COUNT: usize = 24;

/// A classification that is consistent with those of the word's variants.
#[derive(Clone)]
pub(crate) struct ReconciledClassification {
    pub classification: Classification,
    /// Whether the word is unknown, and the site nearly always writes it in another letter case.
    pub is_rare_spelling: bool,
}

/// The inputs that the variants of a word are classified from.
pub(crate) struct VariantReconciler<'a> {
    pub spell_checker: &'a SpellChecker,
    /// The counts of the site, and of the word's file if that is not one of the site's pages.
    pub spelling_counts: &'a [&'a SpellingCounts],
    /// Classifies a word regardless of its variants.
    pub classify_word: &'a dyn Fn(&str, &MisspellingKind) -> Classification,
    /// Returns whether the project states the case that a case mismatch expects.
    pub is_case_stated: &'a dyn Fn(&MisspellingKind) -> bool,
    pub reports_rare_spellings: bool,
}

#[derive(Clone, PartialEq)]
enum VariantStatus {
    Accepted,
    /// No word list entry is added for it, and none is withheld because of it.
    Ignored,
    Term,
    Typo,
    /// A typo that no word list may hold. Holds its correction.
    KnownTypo(&'static str),
    /// Holds the usual spelling.
    Rare(String),
    /// A term whose entry would also accept a typo, which this holds.
    HidesTypo(String),
}

struct Variant {
    spelling: String,
    /// `spelling` without its plural suffix.
    stem: String,
    /// The counts of all variants that have the same `stem`.
    count: SpellingCount,
    is_unknown: bool,
    status: VariantStatus,
}

impl Variant {
    fn use_count(&self) -> u32 {
        self.count.prose_count + self.count.code_span_count
    }
}

impl VariantReconciler<'_> {
    /// Classifies `word`, which failed the check with `kind`.
    pub(crate) fn classify_with_variants(
        &self,
        word: &str,
        kind: &MisspellingKind,
    ) -> ReconciledClassification {
        let mut classification = (self.classify_word)(word, kind);
        let spelling = strip_possessive(word);
        let mut variants = self.collect_variants(&spelling, classification.word_class);
        promote_usual_spellings(&mut variants);
        if self.reports_rare_spellings {
            self.mark_rare_spellings(&mut variants);
        }
        self.resolve_conflicts(&mut variants);

        let status = variants.iter().find(|variant| variant.spelling == spelling);
        let status = status.map_or(&VariantStatus::Ignored, |variant| &variant.status);
        match (status, classification.word_class) {
            (VariantStatus::Term, WordClass::Typo) => {
                classification.word_class = WordClass::Term;
                if *kind == MisspellingKind::Unknown {
                    classification.message = format!("unknown word \"{word}\"").into();
                }
            }
            (VariantStatus::KnownTypo(correction), WordClass::Term) => {
                let correction = LetterCase::from_word(&spelling).convert_word(correction);
                let correction = replace_spelling(word, &spelling, &correction);
                classification.word_class = WordClass::Typo;
                classification.message =
                    format!("unknown word \"{word}\"; did you mean \"{correction}\"?").into();
                classification.suggestions = [correction].into();
            }
            (VariantStatus::Rare(usual), _) => {
                let expected = replace_spelling(word, &spelling, usual);
                classification.word_class = WordClass::Typo;
                classification.message =
                    format!("expected \"{expected}\" (the usual spelling here), found \"{word}\"")
                        .into();
                classification.suggestions = [expected].into();
            }
            (VariantStatus::HidesTypo(typo), WordClass::Term) => {
                classification.word_class = WordClass::Typo;
                classification.message =
                    format!("unknown word \"{word}\", a form of the likely typo \"{typo}\"").into();
            }
            _ => {}
        }
        let is_rare_spelling = matches!(status, VariantStatus::Rare(_));
        ReconciledClassification { classification, is_rare_spelling }
    }

    /// Returns the variants of `spelling`, including itself, whose own class is `word_class`.
    fn collect_variants(&self, spelling: &str, word_class: WordClass) -> Vec<Variant> {
        let lowercase = spelling.to_lowercase();
        let singular = derive_singular_forms(&lowercase)
            .find(|singular| self.iter_spellings(singular).next().is_some())
            .unwrap_or_else(|| lowercase.clone());
        let plural = pluralize_word(&singular);
        let mut counts = BTreeMap::<&str, SpellingCount>::new();
        let spellings = self.iter_spellings(&singular).chain(self.iter_spellings(&plural));
        for (variant, count) in spellings.take(MAX_VARIANT_COUNT + 1) {
            counts.entry(variant).or_default().add_counts(*count);
        }
        if counts.len() >= MAX_VARIANT_COUNT {
            counts.clear();
        }
        // Markup inside a word hides it from the counts.
        let own_count = counts.entry(spelling).or_default();
        own_count.prose_count = own_count.prose_count.max(1);

        let mut variants = Vec::new();
        let mut counts_by_stem = BTreeMap::<String, SpellingCount>::new();
        for (variant, count) in counts {
            let stem = derive_singular_forms(variant)
                .find(|stem| stem.to_lowercase() == singular)
                .unwrap_or_else(|| variant.to_owned());
            counts_by_stem.entry(stem.clone()).or_default().add_counts(count);
            let (status, is_unknown) =
                self.check_variant(variant, count, (variant == spelling).then_some(word_class));
            variants.push(Variant { spelling: variant.into(), stem, count, is_unknown, status });
        }
        for variant in &mut variants {
            variant.count = counts_by_stem[&variant.stem];
        }
        variants
    }

    fn iter_spellings(&self, lowercase: &str) -> impl Iterator<Item = (&String, &SpellingCount)> {
        self.spelling_counts.iter().flat_map(move |counts| counts.iter_spellings(lowercase))
    }

    /// Returns the status of `spelling` regardless of its variants, and whether it is unknown.
    /// `known_class` avoids a second classification.
    fn check_variant(
        &self,
        spelling: &str,
        count: SpellingCount,
        known_class: Option<WordClass>,
    ) -> (VariantStatus, bool) {
        let spell_checker = self.spell_checker;
        let checker = WordChecker { spell_checker, extra_lexicons: &[&spell_checker.term_words] };
        let Some((_, kind)) = checker.check_token(spelling, 0..spelling.len()).pop() else {
            return (VariantStatus::Accepted, false);
        };
        let is_unknown = kind == MisspellingKind::Unknown;
        let is_stated_mismatch =
            matches!(kind, MisspellingKind::CaseMismatch(_)) && (self.is_case_stated)(&kind);
        if count.prose_count == 0 || !(is_unknown || is_stated_mismatch) {
            return (VariantStatus::Ignored, is_unknown);
        }
        if spell_checker.is_english()
            && let Some(correction) = find_listed_typo_correction(spelling)
        {
            return (VariantStatus::KnownTypo(correction), is_unknown);
        }
        match known_class.unwrap_or_else(|| (self.classify_word)(spelling, &kind).word_class) {
            WordClass::Term => (VariantStatus::Term, is_unknown),
            WordClass::Typo => (VariantStatus::Typo, is_unknown),
        }
    }

    /// Marks each unknown term that is in no code, and that a capitalized term clearly outnumbers.
    fn mark_rare_spellings(&self, variants: &mut [Variant]) {
        let terms = variants.iter().filter(|variant| variant.status == VariantStatus::Term);
        let Some(usual) = terms.max_by_key(|variant| variant.use_count()) else { return };
        let ratio = match LetterCase::from_word(&usual.stem) {
            // Capitals in a lowercase word are deliberate, as in the name of a type.
            LetterCase::Lower => return,
            LetterCase::Mixed => MIXED_CASE_DOMINANCE_RATIO,
            LetterCase::Title | LetterCase::Upper => CAPITALIZED_DOMINANCE_RATIO,
        };
        let max_rare_count = usual.use_count() / ratio;
        let usual_stem = usual.stem.clone();
        for variant in variants {
            if variant.status == VariantStatus::Term
                && variant.is_unknown
                && !variant.count.is_identifier
                && variant.use_count() <= max_rare_count
                && !self.spell_checker.accepts_with_entry(&usual_stem, &variant.spelling)
            {
                let is_plural = variant.spelling != variant.stem;
                let usual =
                    if is_plural { pluralize_word(&usual_stem) } else { usual_stem.clone() };
                variant.status = VariantStatus::Rare(usual);
            }
        }
    }

    /// Where the entry of a term would accept a typo, gives both the class of the more frequent one.
    /// The plural of a term is a term, unless it is a known typo.
    fn resolve_conflicts(&self, variants: &mut [Variant]) {
        for index in 0..variants.len() {
            let variant = &variants[index];
            let outweighs_variant = |term: &Variant| match variant.status {
                VariantStatus::Rare(_) => true,
                VariantStatus::Typo => {
                    term.stem == variant.stem || term.use_count() > variant.use_count()
                }
                _ => false,
            };
            if variants.iter().any(|term| outweighs_variant(term) && self.accepts(term, variant)) {
                variants[index].status = VariantStatus::Term;
            }
        }
        for index in 0..variants.len() {
            let hidden_typo = variants.iter().find(|variant| {
                matches!(variant.status, VariantStatus::Typo | VariantStatus::KnownTypo(_))
                    && self.accepts(&variants[index], variant)
            });
            if let Some(typo) = hidden_typo {
                variants[index].status = VariantStatus::HidesTypo(typo.spelling.clone());
            }
        }
    }

    /// Returns whether `term` is a term whose entry would accept `variant`.
    fn accepts(&self, term: &Variant, variant: &Variant) -> bool {
        term.status == VariantStatus::Term
            && self.spell_checker.accepts_with_entry(&term.spelling, &variant.spelling)
    }
}

/// Reclassifies each typo as a term if the site uses it more than any variant that is listed, or
/// that `termpin words learn` would list.
fn promote_usual_spellings(variants: &mut [Variant]) {
    let has_term = variants.iter().any(|variant| variant.status == VariantStatus::Term);
    let listed_variants = variants
        .iter()
        .filter(|variant| matches!(variant.status, VariantStatus::Accepted | VariantStatus::Term));
    let listed_count = listed_variants.map(Variant::use_count).max().unwrap_or(0);
    for variant in variants {
        if variant.status == VariantStatus::Typo
            && (has_term || !variant.is_unknown)
            && variant.use_count() > listed_count
            && variant.use_count() >= MIN_USUAL_SPELLING_COUNT
        {
            variant.status = VariantStatus::Term;
        }
    }
}

/// Returns `replacement`, followed by the possessive suffix that `word` has after `spelling`.
fn replace_spelling(word: &str, spelling: &str, replacement: &str) -> String {
    format!("{replacement}{}", word.strip_prefix(spelling).unwrap_or_default())
}

//! The weight of each feature of the typo classifier. A positive weight is evidence of a typo.
//!
//! `scripts/fit_weights.py --write` replaces the numbers. Fit them again after a change to a
//! feature, an edit cost or the candidate search.

use super::features::{CandidateFeature, WordFeature};

/// The score that one unit of edit cost subtracts, which sets the scale of all weights.
pub(super) const EDIT_COST_WEIGHT: i32 = 10;

impl WordFeature {
    pub(super) fn weight(self) -> i32 {
        match self {
            Self::Bias => 344,
            Self::AtMost2Letters => -50,
            Self::AtMost3Letters => -103,
            Self::AtMost4Letters => -41,
            Self::AtMost5Letters => -45,
            Self::AtMost7Letters => -30,
            Self::AtMost9Letters => -34,
            Self::Digit => -70,
            Self::NonAscii => -27,
            Self::TitleCase => -16,
            Self::ProperNoun => -6,
            Self::ShortProperNoun => -32,
            Self::Uppercase => -43,
            Self::ShortUppercase => -37,
            Self::MixedCase => -68,
            Self::AtLeast2Uses => -61,
            Self::AtLeast4Uses => -32,
            Self::AtLeast2Files => 47,
            Self::AtLeast3Files => -14,
            Self::UsedInCode => -81,
            Self::Affixed => -40,
            Self::OtherInflectionUsed => -46,
            Self::MisspelledSuffix => 75,
            Self::Compound => -28,
            Self::AmbiguousKnownTypo => 105,
        }
    }
}

impl CandidateFeature {
    pub(super) fn weight(self) -> i32 {
        match self {
            Self::NotAnagram => -48,
            Self::Substitution => -30,
            Self::ExtraFirstLetter => -64,
            Self::ExtraLastLetter => -12,
            Self::DifferentFirstLetter => -31,
            Self::DifferentLastLetter => -53,
            Self::CaseOrSuffixPenalty => -114,
            Self::SameLetters => -10,
            Self::Name => -21,
            Self::ProperNounAndInfrequent => -25,
            Self::MissingSpace => -169,
            Self::NotVeryCommon => -24,
            Self::NotCommon => -4,
            Self::FromCorpus => -6,
            Self::Unused => -75,
            Self::NotVeryFrequent => -28,
            Self::Identifier => -4,
            Self::DerivedFromSameStem => -64,
            Self::DerivedAndDistant => -12,
        }
    }
}

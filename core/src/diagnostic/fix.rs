//! The replacement that a spelling diagnostic proposes, and the reasons not to apply one.

use std::fmt;

/// Whether a fix may be applied without review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Applicability {
    /// `--unsafe-fixes` applies it.
    Unsafe,
    /// `--fix` applies it.
    Safe,
}

/// The single clear replacement for the text of a diagnostic.
#[derive(Clone, Debug)]
pub struct Fix {
    /// The text that replaces the diagnostic's span.
    pub replacement: String,
    /// Which flag applies the fix.
    pub applicability: Applicability,
    /// Why no flag applies the fix. `None` if only the structure check can still reject it.
    pub skip_reason: Option<SkipReason>,
}

/// Why a replacement is not applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipReason {
    /// The word is in a heading, a glossary entry's name, a link label or an include marker.
    Anchor,
    /// The word may be the name of a person or a product, or part of an identifier.
    Name,
    /// The word is in quotation marks or in a block quote.
    Quotation,
    /// The word is in a GUI role or in a short emphasized phrase.
    UiLabel,
    /// The text is about the word, as in `typo -> correction`.
    Mention,
    /// The sentence has several unknown words that have no correction.
    OtherLanguage,
    /// The replacement may not agree with the article or the punctuation around it.
    Grammar,
    /// The replacement would change the width of a reST table cell or title.
    Alignment,
    /// The word contains markup, or the file would parse differently with the replacement.
    Structure,
    /// The file changed after the check, or another replacement overlaps this one.
    Conflict,
}

/// Formats the reason as a phrase that can follow a count or a location.
impl fmt::Display for SkipReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Anchor => "in a heading, glossary name or label that links may refer to",
            Self::Name => "in what may be a name or an identifier",
            Self::Quotation => "in a quotation",
            Self::UiLabel => "in a UI label or an emphasized phrase",
            Self::Mention => "in text that is about the word itself",
            Self::OtherLanguage => "in a sentence that may not be English",
            Self::Grammar => "where the rest of the sentence may need to change too",
            Self::Alignment => "where a reST table or title would lose its alignment",
            Self::Structure => "where the markup or the code would parse differently",
            Self::Conflict => "in text that another edit has changed",
        })
    }
}

/// The facts about a word's surroundings that decide which replacements are allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WordContext {
    /// The reason that rejects every replacement.
    pub(crate) skip_reason: Option<SkipReason>,
    /// Whether a case-insensitive anchor or label is derived from the word.
    pub(crate) is_anchor: bool,
    /// Whether the word is in title case, but does not start a sentence.
    pub(crate) is_capitalized: bool,
    /// Whether the word and an adjacent word are both capitalized, as in a name of several words.
    pub(crate) is_in_capitalized_phrase: bool,
    pub(crate) is_fixed_width: bool,
    pub(crate) is_in_code: bool,
    /// The indefinite article that precedes the word.
    pub(crate) article: Option<Article>,
    /// Whether a lowercase word or a comma follows, so that a final dot does not end the sentence.
    pub(crate) is_sentence_continued: bool,
    pub(crate) precedes_full_stop: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Article {
    A,
    An,
}

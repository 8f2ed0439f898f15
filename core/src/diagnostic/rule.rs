//! The rules that diagnostics are reported under.

use schemars::JsonSchema;
use serde::Deserialize;

/// The check that produced a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// A word is in neither the dictionary nor the project's word lists.
    UnknownWord,
    /// A word is known only with different capitalization.
    WrongCase,
    /// A word occurs twice in a row.
    RepeatedWord,
    /// The project's style configuration prefers another term.
    PreferredTerm,
    /// A link targets a mutable ref, such as a branch.
    UnpinnedLink,
    /// A link targets the preview deployment of a pull request.
    PreviewLink,
    /// A link into the repository targets a path that does not exist in the release.
    MissingPath,
    /// A link's pinned target does not exist.
    DeadLink,
    /// A link's pinned target could not be verified.
    UnverifiedLink,
    /// A name has two different definitions.
    DuplicateTerm,
    /// A glossary or one of its entries could not be parsed into a term.
    UnreadEntry,
    /// No page uses a term.
    UnusedTerm,
    /// An included file does not exist.
    MissingInclude,
    /// A `termpin:` pragma is not recognized.
    UnknownInstruction,
    /// The site's language has no dictionary.
    NoDictionary,
    /// A baseline entry is no longer needed.
    UnusedBaseline,
    /// A word is listed twice.
    DuplicateWord,
    /// A listed word would be accepted without its word list entry.
    CoveredWord,
    /// No page uses a listed word.
    UnusedWord,
    /// A listed word is classified as a typo.
    ListedTypo,
}

impl Rule {
    /// The rules that `spelling.level` applies to.
    pub(crate) const SPELLING: [Self; 4] =
        [Self::UnknownWord, Self::WrongCase, Self::RepeatedWord, Self::PreferredTerm];

    /// Returns the rule name used in reports, in `[rules]` and in `suppress_warnings`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::UnknownWord => "unknown-word",
            Self::WrongCase => "wrong-case",
            Self::RepeatedWord => "repeated-word",
            Self::PreferredTerm => "preferred-term",
            Self::UnpinnedLink => "unpinned-link",
            Self::PreviewLink => "preview-link",
            Self::MissingPath => "missing-path",
            Self::DeadLink => "dead-link",
            Self::UnverifiedLink => "unverified-link",
            Self::DuplicateTerm => "duplicate-term",
            Self::UnreadEntry => "unread-entry",
            Self::UnusedTerm => "unused-term",
            Self::MissingInclude => "missing-include",
            Self::UnknownInstruction => "unknown-instruction",
            Self::NoDictionary => "no-dictionary",
            Self::UnusedBaseline => "unused-baseline",
            Self::DuplicateWord => "duplicate-word",
            Self::CoveredWord => "covered-word",
            Self::UnusedWord => "unused-word",
            Self::ListedTypo => "listed-typo",
        }
    }
}

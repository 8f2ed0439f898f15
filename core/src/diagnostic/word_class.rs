//! Classification of misspellings as typos or terms.

/// The probable cause of a misspelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WordClass {
    /// A mistyped word.
    Typo,
    /// A site-specific term that is not yet in a word list.
    Term,
}

impl WordClass {
    /// Returns the class name used in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Typo => "typo",
            Self::Term => "term",
        }
    }
}

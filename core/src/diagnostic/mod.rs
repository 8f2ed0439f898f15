//! Problems in the documentation, and errors that prevent a run.

mod error;
mod fix;
mod rule;
mod severity;
mod word_class;

use std::fmt;
use std::sync::Arc;

pub use error::{Error, Result};
pub(crate) use fix::Article;
pub use fix::{Applicability, Fix, SkipReason, WordContext};
pub use rule::Rule;
pub use severity::Severity;
pub use word_class::WordClass;

use crate::text::{Edit, Location, escape_control_chars};

/// A problem in the documentation, with its location and the edits that fix it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The rule that was violated.
    pub rule: Rule,
    /// Whether the diagnostic fails the check.
    pub severity: Severity,
    /// The offending source span, including any markup inside it.
    pub location: Location,
    /// The offending word, URL or name, as rendered.
    pub text: String,
    /// The typo-or-term classification. Only diagnostics about a page's words have one.
    pub word_class: Option<WordClass>,
    /// A human-readable description, one sentence long.
    pub message: Arc<str>,
    /// Candidate replacements for `text`, most probable first.
    pub suggestions: Arc<[String]>,
    /// The edits that fix the problem. Empty unless the fix is both certain and safe.
    pub edits: Vec<Edit>,
    /// The single clear replacement for a misspelling, whether or not it may be applied.
    pub fix: Option<Fix>,
    /// The surroundings of a misspelling, against which any replacement is checked.
    pub word_context: Option<WordContext>,
}

impl Diagnostic {
    /// Creates a diagnostic with [`Severity::Error`].
    pub fn error(rule: Rule, location: Location, text: &str, message: impl Into<Arc<str>>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            location,
            text: text.to_owned(),
            word_class: None,
            message: message.into(),
            suggestions: Arc::default(),
            edits: Vec::new(),
            fix: None,
            word_context: None,
        }
    }

    /// Creates a diagnostic with [`Severity::Warning`].
    pub fn warning(
        rule: Rule,
        location: Location,
        text: &str,
        message: impl Into<Arc<str>>,
    ) -> Self {
        Self { severity: Severity::Warning, ..Self::error(rule, location, text, message) }
    }

    /// Returns whether the diagnostic fails the check.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Returns whether the diagnostic advises a letter case that the project does not state. Such
    /// advice is a warning, and is not a spelling mistake.
    pub fn is_case_advice(&self) -> bool {
        self.rule == Rule::WrongCase && self.word_class.is_none()
    }

    /// Returns `text` without a possessive suffix.
    pub fn strip_possessive(&self) -> &str {
        self.text.trim_end_matches("'s").trim_end_matches("’s")
    }

    /// Returns the applicability of the fix, or `None` if there is none or a guard rejects it.
    pub fn fix_applicability(&self) -> Option<Applicability> {
        self.fix.as_ref().filter(|fix| fix.skip_reason.is_none()).map(|fix| fix.applicability)
    }

    /// Rejects the fix, and every other replacement of the text, for `reason`.
    pub(crate) fn reject_replacements(&mut self, reason: SkipReason) {
        self.edits.clear();
        if let Some(fix) = &mut self.fix {
            fix.skip_reason = Some(reason);
        }
        if let Some(context) = &mut self.word_context {
            context.skip_reason = Some(reason);
        }
    }

    /// Sorts `diagnostics` by location and removes duplicates.
    ///
    /// The duplicate that allows the least is kept, so an edit that was unsafe in one parse of a
    /// file is never applied. It becomes an error if another site reports it as one.
    pub fn sort_and_dedup(diagnostics: &mut Vec<Self>) {
        let compute_rank = |diagnostic: &Self| {
            let is_replaceable =
                diagnostic.word_context.is_none_or(|context| context.skip_reason.is_none());
            (diagnostic.edits.len(), diagnostic.fix_applicability(), is_replaceable)
        };
        diagnostics.sort_by(|left, right| {
            (&left.location, left.rule)
                .cmp(&(&right.location, right.rule))
                .then_with(|| compute_rank(left).cmp(&compute_rank(right)))
        });
        diagnostics.dedup_by(|duplicate, kept| {
            let is_duplicate = duplicate.rule == kept.rule
                && duplicate.location == kept.location
                && duplicate.text == kept.text;
            if is_duplicate && duplicate.is_error() && !kept.is_error() {
                kept.severity = Severity::Error;
                kept.word_class = duplicate.word_class;
                kept.message = duplicate.message.clone();
                kept.suggestions = duplicate.suggestions.clone();
            }
            is_duplicate
        });
    }
}

/// Formats the diagnostic on one line, as builds and the `short` format print it.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = self.severity.as_str();
        let rule = self.rule.as_str();
        write!(f, "{}: {severity}: {} [{rule}]", self.location, escape_control_chars(&self.message))
    }
}

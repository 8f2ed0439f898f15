//! Severity levels of diagnostics.

/// Whether a diagnostic causes a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Fails a check or a build.
    Error,
    /// Is reported without failing a check or a build.
    Warning,
}

impl Severity {
    /// Returns the severity name used in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

//! Errors that prevent an operation. A problem in the documentation is a
//! [`Diagnostic`](super::Diagnostic) instead.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::text::{SourceFile, escape_control_chars, paths};

/// A result whose error type defaults to [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error message with an optional file path and line number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error {
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

impl Error {
    /// Creates an error that is not associated with a file.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { path: None, line: None, message: message.to_string() }
    }

    /// Creates an error about the whole file at `path`.
    pub fn with_path(path: &Path, message: impl fmt::Display) -> Self {
        Self { path: Some(path.to_owned()), ..Self::new(message) }
    }

    /// Creates an error at the 1-based `line` of the file at `path`.
    pub fn with_line(path: &Path, line: usize, message: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::with_path(path, message) }
    }

    /// Creates an error at the line of `source` that contains the byte `offset`.
    pub(crate) fn with_offset(
        source: &SourceFile,
        offset: usize,
        message: impl fmt::Display,
    ) -> Self {
        let offset = source.text().floor_char_boundary(offset);
        Self::with_line(source.path(), source.line_index().to_position(offset).line, message)
    }

    /// Returns the path of the file that caused the error, if any.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Returns the 1-based line number, if any.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Returns the message without the path and line number.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Sorts `errors` by path and line, and removes duplicates.
    pub fn sort_and_dedup(errors: &mut Vec<Self>) {
        errors.sort();
        errors.dedup();
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            let line_suffix = self.line.map(|line| format!(":{line}")).unwrap_or_default();
            write!(f, "{}{line_suffix}: ", escape_control_chars(&paths::display_path(path)))?;
        }
        f.write_str(&self.message.lines().map(escape_control_chars).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Error {}

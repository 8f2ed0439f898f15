//! The state of a document that is open in the editor.

use lsp_types::{Diagnostic, TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use termpin_core::commands::CheckResult;
use termpin_core::diagnostic::{Error, Result};

use crate::diagnostics::convert_diagnostic;
use crate::open_file::OpenFile;
use crate::positions::{PositionEncoding, PositionIndex};

/// The unsaved text of a document, and the result of its last check.
pub(crate) struct Buffer {
    pub uri: Uri,
    /// The text as the client sent it, which may start with a byte order mark.
    pub raw_text: String,
    pub version: i32,
    /// `None` if the file's site must be loaded again.
    pub file: Option<Result<OpenFile>>,
    /// `None` if the text must be checked again.
    pub diagnostics: Option<Vec<Diagnostic>>,
    /// The errors of the last check, which may be located in other files.
    pub errors: Vec<Error>,
}

impl Buffer {
    pub(crate) fn new(document: TextDocumentItem) -> Self {
        Self {
            uri: document.uri,
            raw_text: document.text,
            version: document.version,
            file: None,
            diagnostics: None,
            errors: Vec::new(),
        }
    }

    /// Returns the text without a byte order mark, which is what the core's offsets refer to.
    pub(crate) fn text(&self) -> &str {
        self.raw_text.trim_start_matches('\u{feff}')
    }

    /// Applies `changes` in order, and invalidates the diagnostics.
    pub(crate) fn apply_changes(
        &mut self,
        changes: &[TextDocumentContentChangeEvent],
        version: i32,
        encoding: PositionEncoding,
    ) {
        for change in changes {
            let span = match change.range {
                Some(range) => PositionIndex::new(&self.raw_text, encoding).to_span(range),
                None => 0..self.raw_text.len(),
            };
            // A reversed range is treated as an insertion at its start.
            self.raw_text.replace_range(span.start..span.end.max(span.start), &change.text);
        }
        self.version = version;
        self.diagnostics = None;
    }

    /// Checks the text, and updates `diagnostics` and `errors`. Does nothing if `file` is `None`.
    pub(crate) fn run_check(&mut self, encoding: PositionEncoding) {
        let result = match &self.file {
            Some(Ok(file)) => file.run_check(),
            Some(Err(error)) => {
                CheckResult { errors: vec![error.clone()], ..CheckResult::default() }
            }
            None => return,
        };
        let positions = PositionIndex::new(self.text(), encoding);
        let diagnostics =
            result.diagnostics.iter().map(|diagnostic| convert_diagnostic(diagnostic, &positions));
        self.diagnostics = Some(diagnostics.collect());
        self.errors = result.errors;
    }
}

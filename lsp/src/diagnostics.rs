//! Converts the core's diagnostics and errors to LSP diagnostics.

use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Position, Range};
use serde_json::json;
use termpin_core::diagnostic::{Diagnostic as CoreDiagnostic, Error, WordClass};

use crate::positions::PositionIndex;

/// Converts `diagnostic`. A likely term gets a lower severity than a likely typo, although both
/// fail a build.
pub(crate) fn convert_diagnostic(
    diagnostic: &CoreDiagnostic,
    positions: &PositionIndex<'_>,
) -> Diagnostic {
    let severity = match diagnostic.word_class {
        Some(WordClass::Term) => DiagnosticSeverity::INFORMATION,
        _ if diagnostic.is_error() => DiagnosticSeverity::ERROR,
        _ => DiagnosticSeverity::WARNING,
    };
    let range = positions.to_range(&diagnostic.location.span);
    Diagnostic {
        code: Some(NumberOrString::String(diagnostic.rule.as_str().into())),
        data: diagnostic.word_class.map(|word_class| json!({ "likely": word_class.as_str() })),
        ..build_diagnostic(range, severity, &diagnostic.message)
    }
}

/// Converts `error` to a diagnostic on its entire line, or on the first line if it has none.
pub(crate) fn convert_error(error: &Error) -> Diagnostic {
    let line_index = error.line().map_or(0, |line_number| line_number as u32 - 1);
    let range = Range::new(Position::new(line_index, 0), Position::new(line_index + 1, 0));
    build_diagnostic(range, DiagnosticSeverity::ERROR, error.message())
}

fn build_diagnostic(range: Range, severity: DiagnosticSeverity, message: &str) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        source: Some("termpin".into()),
        message: message.into(),
        ..Diagnostic::default()
    }
}

//! Formats a diagnostic as one machine-readable line.

use serde_json::json;
use termpin_core::diagnostic::Diagnostic;
use termpin_core::text::escape_control_chars;
use termpin_core::text::paths::display_path;

pub(super) fn format_json_line(diagnostic: &Diagnostic) -> String {
    let start = diagnostic.location.start_position();
    let mut object = json!({
        "rule": diagnostic.rule.as_str(),
        "severity": diagnostic.severity.as_str(),
        "path": display_path(diagnostic.location.path()),
        "line": start.line,
        "column": start.column,
        "text": diagnostic.text,
        "message": &*diagnostic.message,
        "suggestions": &*diagnostic.suggestions,
    });
    if let Some(word_class) = diagnostic.word_class {
        object["likely"] = word_class.as_str().into();
    }
    format!("{object}\n")
}

/// Formats `diagnostic` as a GitHub Actions workflow command.
pub(super) fn format_github_annotation(diagnostic: &Diagnostic, repository_path: &str) -> String {
    let start = diagnostic.location.start_position();
    let end = diagnostic.location.end_position();
    // GitHub accepts columns only for a range within one line.
    let range = if end.line == start.line {
        format!("col={},endColumn={}", start.column, end.column)
    } else {
        format!("endLine={}", end.line)
    };
    format!(
        "::{} file={},line={},{range},title={}::{}\n",
        diagnostic.severity.as_str(),
        escape_workflow_data(repository_path).replace(':', "%3A").replace(',', "%2C"),
        start.line,
        diagnostic.rule.as_str(),
        escape_workflow_data(&diagnostic.message)
    )
}

fn escape_workflow_data(text: &str) -> String {
    let encoded = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    escape_control_chars(&encoded).into_owned()
}

//! Prints diagnostics as a SARIF 2.1.0 log.

use std::collections::BTreeSet;
use std::mem;

use serde_json::{Value, json};
use termpin_core::diagnostic::{Diagnostic, Result};
use termpin_core::text::Location;
use termpin_core::text::paths::encode_url_path;

use super::print_with_paths;
use crate::output;

/// The serialized text after the last result. It closes `results`, the run, `runs` and the log.
const LOG_SUFFIX: &str = "]}]}";

/// Serializes a log with no results, and streams the results into its `results` array.
pub(super) fn print_log(diagnostics: &[Diagnostic]) -> Result<()> {
    let rule_ids: BTreeSet<&str> =
        diagnostics.iter().map(|diagnostic| diagnostic.rule.as_str()).collect();
    let rules: Vec<Value> = rule_ids.into_iter().map(|id| json!({ "id": id })).collect();
    let driver = json!({ "name": "termpin", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let empty_log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": [] }],
    })
    .to_string();
    output::print_text(&empty_log[..empty_log.len() - LOG_SUFFIX.len()])?;
    let mut separator = "";
    print_with_paths(diagnostics, |diagnostic, path| {
        format!("{}{}", mem::replace(&mut separator, ","), build_result(diagnostic, path))
    })?;
    output::print_text(&format!("{LOG_SUFFIX}\n"))
}

fn build_result(diagnostic: &Diagnostic, repository_path: &str) -> Value {
    let artifact = json!({ "uri": encode_url_path(repository_path) });
    let region = build_region(&diagnostic.location);
    let mut result = json!({
        "ruleId": diagnostic.rule.as_str(),
        "level": diagnostic.severity.as_str(),
        "message": { "text": escape_message(&diagnostic.message) },
        "locations": [{ "physicalLocation": { "artifactLocation": artifact, "region": region } }],
    });
    let mut replacements = Vec::new();
    for edit in &diagnostic.edits {
        let location = diagnostic.location.source.locate_span(edit.span.clone());
        replacements.push(json!({
            "deletedRegion": build_region(&location),
            "insertedContent": { "text": edit.replacement },
        }));
    }
    if !replacements.is_empty() {
        let change = json!({ "artifactLocation": artifact, "replacements": replacements });
        result["fixes"] = json!([{ "artifactChanges": [change] }]);
    }
    result
}

/// Escapes brackets, which delimit a link in a SARIF message, and braces, which delimit a placeholder.
fn escape_message(message: &str) -> String {
    message.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")
}

fn build_region(location: &Location) -> Value {
    let start = location.start_position();
    let end = location.end_position();
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    })
}

//! Escaping, columns and colors in the output formats.

use serde_json::json;
use test_case::test_case;

use crate::support::{Output, Project};

#[cfg(unix)]
const CONTROL_PATH: &str = "a\x1b[31m\n::error x::<b>%0A.md";
#[cfg(unix)]
const CONTROL_TEXT: &str = "\x1b]0;title\x07 \u{9b} kernell";

/// Checks a page with a comma in its path, and a multibyte character before its second typo.
fn run_check(format: &str) -> Output {
    let page = "First line\nsecond line\nthe kernell stops, é kernell\n";
    Project::from_files(&[("docs/a,b.md", page)])
        .run_termpin(&format!("check --format {format}"))
        .assert_exit_code(1)
}

#[test]
fn json_contains_every_field() {
    let mut diagnostic = run_check("json").parse_json_lines().remove(0);
    let message = diagnostic["message"].take().to_string();
    assert!(message.contains(r#"\"kernell\""#) && message.contains(r#"\"kernel\""#), "{message}");
    let expected = json!({
        "rule": "unknown-word",
        "severity": "error",
        "path": "docs/a,b.md",
        "line": 3,
        "column": 5,
        "text": "kernell",
        "message": null,
        "suggestions": ["kernel", "kernels"],
        "likely": "typo",
    });
    assert_eq!(diagnostic, expected);
}

#[test]
fn short_counts_columns_in_characters() {
    let output = run_check("short");
    let locations: Vec<_> =
        output.stdout.lines().filter_map(|line| line.split(": ").next()).collect();
    assert_eq!(locations, ["docs/a,b.md:3:5", "docs/a,b.md:3:22"]);
}

#[test]
fn github_escapes_comma_in_path() {
    let output = run_check("github");
    let expected = "::error file=docs/a%2Cb.md,line=3,col=5,endColumn=12,";
    assert!(output.stdout.starts_with(expected), "{output}");
}

#[test]
fn sarif_escapes_uri_and_counts_columns_in_characters() {
    let report = run_check("sarif").parse_json_lines().remove(0);
    let expected = json!({
        "artifactLocation": {"uri": "docs/a%2Cb.md"},
        "region": {"startLine": 3, "startColumn": 22, "endLine": 3, "endColumn": 29},
    });
    assert_eq!(report["runs"][0]["results"][1]["locations"][0]["physicalLocation"], expected);
}

#[test]
fn human_groups_occurrences_of_one_word() {
    let output = run_check("human");
    assert_eq!(output.stdout.matches("error[").count(), 1, "{output}");
    for fragment in ["docs/a,b.md:3:5", "|     ^^^^^^^", "docs/a,b.md:3:22", "words add kernell"] {
        assert!(output.stdout.contains(fragment), "expected {fragment:?} in {output}");
    }
}

#[test]
fn no_color_overrides_clicolor_force() {
    let project = Project::from_files(&[("a.md", "kernell")]).with_variable("CLICOLOR_FORCE", "1");
    assert!(project.run_termpin("check").assert_exit_code(1).stdout.contains("\x1b["));
    let project = project.with_variable("NO_COLOR", "1");
    assert!(!project.run_termpin("check").assert_exit_code(1).stdout.contains("\x1b["));
}

#[cfg(unix)]
#[test_case("human"; "human")]
#[test_case("short"; "short")]
#[test_case("github"; "github")]
fn escapes_control_characters(format: &str) {
    let project = Project::from_files(&[(CONTROL_PATH, CONTROL_TEXT)]);
    let output = project.run_termpin(&format!("check --format {format}")).assert_exit_code(1);
    assert!(output.stdout.contains("kernell"), "{output}");
    assert!(!output.stdout.contains(['\x1b', '\x07', '\u{9b}']), "{output}");
    assert!(!output.stdout.contains("\n::error x"), "{output}");
}

#[cfg(unix)]
#[test]
fn serializes_control_characters_as_valid_json() {
    let project = Project::from_files(&[(CONTROL_PATH, CONTROL_TEXT)]);
    assert_eq!(project.run_termpin("check --format json").select_field("path")[0], CONTROL_PATH);
    let output = project.run_termpin("check --format sarif").assert_exit_code(1);
    assert_eq!(output.select_field("runs/0/results/0/ruleId"), ["unknown-word"]);
}

#[test_case("bash"; "bash")]
#[test_case("zsh"; "zsh")]
fn completions_include_flags(shell: &str) {
    let output = Project::new().run_termpin(&format!("completions {shell}")).assert_exit_code(0);
    assert!(output.stdout.contains("--write-baseline"));
}

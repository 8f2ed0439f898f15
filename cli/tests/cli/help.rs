//! The help of each command, and the JSON schema of termpin.toml.

use test_case::test_case;

use crate::support::{Project, assert_snapshot};

#[test_case("--help"; "program")]
#[test_case("init --help"; "init")]
#[test_case("check --help"; "check")]
#[test_case("pin --help"; "pin")]
#[test_case("words --help"; "words")]
#[test_case("words add --help"; "words add")]
#[test_case("words learn --help"; "words learn")]
#[test_case("words audit --help"; "words audit")]
#[test_case("terms --help"; "terms")]
#[test_case("terms list --help"; "terms list")]
#[test_case("terms audit --help"; "terms audit")]
#[test_case("terms suggest --help"; "terms suggest")]
#[test_case("terms export --help"; "terms export")]
#[test_case("sync --help"; "sync")]
#[test_case("lsp --help"; "lsp")]
#[test_case("schema --help"; "schema")]
#[test_case("completions --help"; "completions")]
fn prints_help(arguments: &str) {
    assert_snapshot(Project::new().run_termpin(arguments));
}

#[test]
fn prints_version() {
    assert_snapshot(Project::new().run_termpin("--version"));
}

#[test]
fn prints_schema() {
    assert_snapshot(Project::new().run_termpin("schema"));
}

#[test]
fn accepts_hidden_stdio_flag() {
    assert_eq!(Project::new().run_termpin("lsp --stdio --help").exit_code, 0);
}

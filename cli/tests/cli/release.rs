//! Detection of the release from git and from environment variables.

use test_case::test_case;

use crate::support::{Output, PIN_RULE, Project};

/// Runs `pin` in a repository with one commit, after `git_commands`.
fn run_pin(git_commands: &[&str], variables: &[(&str, &str)]) -> Output {
    let mut project =
        Project::from_files(&[("a.md", "https://docs.example.org/develop/")]).with_config(PIN_RULE);
    for arguments in ["init", "commit --allow-empty -m first"].iter().chain(git_commands) {
        project.run_git(arguments);
    }
    for (name, value) in variables {
        project = project.with_variable(name, value);
    }
    project.run_termpin("pin")
}

#[test_case(&["tag v1.9.0", "tag v1.10.0", "tag other"], &[], "1.10.0"; "highest tag")]
#[test_case(&["tag v2.0.0-rc.1", "checkout --detach"], &[], "2.0.0-rc.1"; "semver prerelease tag")]
#[test_case(&["tag v2.1.0rc1"], &[], "2.1.0rc1"; "python prerelease tag")]
#[test_case(&["checkout -b v3.0"], &[], "3.0"; "branch")]
#[test_case(&["update-ref refs/remotes/origin/v4.0 HEAD", "checkout --detach"], &[], "4.0"; "remote branch")]
#[test_case(&["checkout -b v1.1.0", "tag v1.2.0"], &[], "1.1.0"; "branch overrides tag")]
#[test_case(&["checkout --detach"], &[("GITHUB_REF_NAME", "v5.0.0")], "5.0.0"; "github ref")]
#[test_case(&["tag v1.0.0"], &[("READTHEDOCS_VERSION", "v6.0.0")], "6.0.0"; "readthedocs overrides tag")]
#[test_case(&[], &[("READTHEDOCS_VERSION", "stable"), ("READTHEDOCS_GIT_IDENTIFIER", "v6.1.0")], "6.1.0"; "readthedocs stable")]
#[test_case(&["tag v1.0.0"], &[("READTHEDOCS_VERSION", "v6.0.0"), ("TERMPIN_RELEASE", "7.0")], "7.0"; "termpin release overrides all")]
fn detects_release(git_commands: &[&str], variables: &[(&str, &str)], expected: &str) {
    let output = run_pin(git_commands, variables).assert_exit_code(0);
    assert!(output.stdout.contains(&format!("+https://docs.example.org/v{expected}/")), "{output}");
}

#[test_case(&[], &[]; "no tag")]
#[test_case(&["checkout -b v3.0.0-fix-typo"], &[]; "feature branch")]
#[test_case(&["tag v1.0.0"], &[("GITHUB_REF_NAME", "main")]; "github main branch")]
#[test_case(&["tag v1.0.0"], &[("READTHEDOCS_VERSION", "latest")]; "readthedocs latest")]
#[test_case(&["tag 1.0.0"], &[]; "tag without prefix")]
#[test_case(&["tag v1.0.0", "commit --allow-empty -m later"], &[]; "tag on earlier commit")]
fn detects_no_release(git_commands: &[&str], variables: &[(&str, &str)]) {
    run_pin(git_commands, variables).assert_error("--release");
}

#[test_case("7"; "one component")]
#[test_case("seven"; "word")]
#[test_case("7.0.0.1"; "four components")]
#[test_case("7.0.0/../x"; "path segments")]
fn rejects_invalid_release(release: &str) {
    Project::from_files(&[("a.md", "Text")])
        .with_config(PIN_RULE)
        .run_termpin(&format!("pin --release {release}"))
        .assert_error(&format!("\"{release}\""));
}

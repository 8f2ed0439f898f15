//! Behavior under limits on memory, CPU time, file size and permissions.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use test_case::test_case;

use crate::support::{Output, PIN_RULE, Project, TERMPIN};

/// Large enough that an algorithm with quadratic complexity exceeds the CPU time limit.
const REPETITION_COUNT: usize = 50_000;
const PIN_ARGUMENTS: &str = "pin --release 1.0 --write";
const FIX_ARGUMENTS: &str = "check --fix";
const SMALL_PAGE: &str = "https://docs.example.org/develop/ recieved";

/// Runs the binary from a shell, after the shell has run `setup_script`.
fn run_with_limits(project: &Project, setup_script: &str, arguments: &str) -> Output {
    let script = format!(r#"{setup_script} && exec "$0" "$@""#);
    project.run_command(project.build_command("sh").args(["-c", &script, TERMPIN]), arguments)
}

#[test_case("*a "; "emphasis")]
#[test_case("**a "; "strong")]
#[test_case("`a "; "code span")]
#[test_case("``a "; "literal")]
#[test_case("[a"; "open bracket")]
#[test_case("[a]("; "link destination")]
#[test_case("<a "; "open tag")]
#[test_case("<b>"; "html element")]
#[test_case("<!-- "; "html comment")]
#[test_case("|a "; "substitution")]
#[test_case("a_"; "reference")]
#[test_case("{{ "; "template")]
#[test_case("$$ a\n"; "display math")]
#[test_case("\\("; "inline math")]
#[test_case(":a:`b "; "role")]
#[test_case("> "; "block quote")]
#[test_case("- "; "list item")]
#[test_case(".. note:: "; "rst directive")]
#[test_case(":::{note}\n"; "colon fence")]
#[test_case("+-"; "grid table border")]
#[test_case("= "; "equals sign")]
#[test_case("=== ===\n"; "simple table border")]
#[test_case("\"a,"; "csv quote")]
#[test_case("a-"; "hyphenated word")]
#[test_case("a."; "dotted word")]
#[test_case("https://a/"; "url")]
#[test_case("&"; "ampersand")]
#[test_case("CU "; "acronym")]
#[test_case("<table><tr><td>"; "html table")]
#[test_case("{{#include "; "include")]
#[test_case("a\n: b\n\n"; "definition list")]
#[test_case("- CU: a\n"; "glossary entry")]
#[test_case("(CU) "; "parenthesized acronym")]
#[test_case("<!-- termpin: keep -->"; "pragma")]
fn checks_repeated_markup_within_limits(markup: &str) {
    let page = markup.repeat(REPETITION_COUNT);
    let project = Project::from_files(&[("glossary.md", &page), ("glossary.rst", &page)])
        .with_config(PIN_RULE);
    // 2 GiB of address space, and 120 seconds of CPU time.
    let limits = "ulimit -v 2097152 && ulimit -t 120";
    let output = run_with_limits(&project, limits, "check --format short");
    if !matches!(output.exit_code, 0 | 1) {
        // The only acceptable error is the nesting limit.
        output.assert_error(" 100");
    }
}

fn format_large_page() -> String {
    format!("{SMALL_PAGE}{}", " ".repeat(2000))
}

/// Creates a project in which both `pin --write` and `check --fix` edit a.md and b.md.
fn create_project() -> Project {
    Project::from_files(&[("a.md", SMALL_PAGE), ("b.md", &format_large_page())])
        .with_config(PIN_RULE)
}

/// Asserts that writing b.md failed, that no page changed, and that no temporary file remains.
#[track_caller]
fn assert_rolled_back(project: &Project, output: &Output) {
    output.assert_error("b.md");
    assert_eq!(project.read_file("a.md"), SMALL_PAGE);
    assert_eq!(project.read_file("b.md"), format_large_page());
    let entries = fs::read_dir(project.resolve_path("")).expect("the root should be readable");
    let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    names.sort();
    assert_eq!(names, [".git", "a.md", "b.md", "termpin.toml"]);
}

#[test_case(PIN_ARGUMENTS; "pin")]
#[test_case(FIX_ARGUMENTS; "fix")]
fn writes_nothing_if_one_file_exceeds_size_limit(arguments: &str) {
    let project = create_project();
    // One block is 512 or 1,024 bytes, depending on the shell.
    let output = run_with_limits(&project, "trap '' XFSZ && ulimit -f 1", arguments);
    assert_rolled_back(&project, &output);
}

#[test_case(PIN_ARGUMENTS; "pin")]
#[test_case(FIX_ARGUMENTS; "fix")]
fn writes_nothing_if_one_file_is_read_only(arguments: &str) {
    let project = create_project();
    let path = project.resolve_path("b.md");
    fs::set_permissions(&path, Permissions::from_mode(0o444)).expect("chmod should succeed");
    // Root can write to a read-only file unless it drops `CAP_DAC_OVERRIDE`.
    let output = if File::options().write(true).open(&path).is_ok() {
        let mut command = project.build_command("setpriv");
        project.run_command(command.args(["--bounding-set=-dac_override", TERMPIN]), arguments)
    } else {
        project.run_termpin(arguments)
    };
    assert_rolled_back(&project, &output);
}

#[test_case(PIN_ARGUMENTS; "pin")]
#[test_case(FIX_ARGUMENTS; "fix")]
fn writes_nothing_if_one_file_links_outside_project(arguments: &str) {
    let project = create_project();
    let link = project.resolve_path("b.md");
    let target = project.resolve_path("../b.md");
    fs::rename(&link, &target).expect("the page should be movable");
    symlink(target, link).expect("the symlink should be creatable");
    assert_rolled_back(&project, &project.run_termpin(arguments));
}

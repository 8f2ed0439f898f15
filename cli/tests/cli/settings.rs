//! Flags, config keys and environment variables, each compared with the behavior without it.

use test_case::test_case;

use crate::support::{Project, assert_snapshot};

const PIN_RULE: &str =
    "[pin]\nrules = [{ url = 'https://example.com/{ref}/', to = 'v{version}' }]\n";
const BRANCH_LINK: &str = "<https://example.com/main/a>\n";
const PINNED_LINK: &str = "<https://example.com/v2.0.0/a>\n";

fn create_pin_project() -> Project {
    Project::new().with_config(PIN_RULE).with_file("index.md", BRANCH_LINK)
}

#[test]
fn if_release_succeeds_without_release() {
    let project = create_pin_project();
    assert_eq!(project.run_termpin("pin --write").exit_code, 2);
    assert_snapshot(project.run_termpin("pin --write --if-release"));
    assert_eq!(project.read_file("index.md"), BRANCH_LINK);
}

#[test]
fn if_release_pins_with_release() {
    let project = create_pin_project().with_variable("TERMPIN_RELEASE", "2.0.0");
    assert_eq!(project.run_termpin("pin --write --if-release").exit_code, 0);
    assert_eq!(project.read_file("index.md"), PINNED_LINK);
}

#[test]
fn force_adds_common_typo() {
    let project = Project::new().with_file("index.md", "We recieve it.\n");
    assert_eq!(project.run_termpin("words add recieve").exit_code, 2);
    assert_eq!(project.run_termpin("words add --force recieve").exit_code, 0);
    assert_eq!(project.read_file(".wordlist.txt"), "recieve\n");
}

#[test_case("", &["a.md", "b.md"]; "default")]
#[test_case("spelling.include = ['a.md']", &["a.md"]; "include")]
#[test_case("spelling.exclude = ['a.md']", &["b.md"]; "exclude")]
fn spelling_globs_filter_only_spell_check(config: &str, expected_paths: &[&str]) {
    let page = format!("We recieve {BRANCH_LINK}");
    let project = Project::new()
        .with_config(&format!("{config}\n{PIN_RULE}"))
        .with_file("a.md", &page)
        .with_file("b.md", &page);
    let output = project.run_termpin("check --format short");
    let paths: Vec<_> = output.stdout.lines().filter_map(|line| line.split(':').next()).collect();
    assert_eq!(paths, expected_paths);

    project.run_termpin("pin --write --release 2.0.0");
    for path in ["a.md", "b.md"] {
        assert_eq!(project.read_file(path), format!("We recieve {PINNED_LINK}"));
    }
}

#[test_case("", "<https://example.com/latest/a>\n"; "default")]
#[test_case("latest = true", PINNED_LINK; "enabled")]
fn pin_latest_controls_latest_links(setting: &str, expected_page: &str) {
    let project = Project::new()
        .with_config(&format!("{PIN_RULE}{setting}"))
        .with_file("index.md", "<https://example.com/latest/a>\n");
    assert_eq!(project.run_termpin("pin --write --release 2.0.0").exit_code, 0);
    assert_eq!(project.read_file("index.md"), expected_page);
}

#[test]
fn source_encoding_decodes_pages() {
    let project = Project::new()
        .with_file("conf.py", "project = 'Guide'\n")
        .with_file("index.rst", b"A zorbl\xe9x.\n");
    assert_eq!(project.run_termpin("check").exit_code, 2);

    let project = project.with_file("conf.py", "project = 'Guide'\nsource_encoding = 'latin-1'\n");
    let output = project.run_termpin("check --format short");
    assert!(output.stdout.contains("zorbléx"), "{output}");
}

#[test_case("CI_COMMIT_TAG"; "tag")]
#[test_case("CI_COMMIT_BRANCH"; "branch")]
#[test_case("CI_COMMIT_REF_NAME"; "ref name")]
fn gitlab_variable_sets_release(name: &str) {
    let project = create_pin_project().with_variable(name, "v2.0.0");
    assert_eq!(project.run_termpin("pin --write").exit_code, 0);
    assert_eq!(project.read_file("index.md"), PINNED_LINK);
}

#[test]
fn gitlab_tag_without_release_is_reported() {
    let project = create_pin_project().with_variable("CI_COMMIT_TAG", "nightly");
    assert_snapshot(project.run_termpin("pin"));
}

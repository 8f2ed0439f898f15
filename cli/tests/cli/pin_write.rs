//! The edits that `pin` makes. In a template, `@` is a ref that must be pinned, and `develop` is
//! one that must not change.

use std::fs;

use test_case::test_case;

use crate::support::{PIN_RULE, Project};

const SITE: &str = "https://docs.example.org";
const ROCM: &str = "https://rocm.docs.amd.com";

#[test_case("a.md", include_str!("fixtures/links.md.in"); "markdown")]
#[test_case("a.rst", include_str!("fixtures/links.rst.in"); "rst")]
fn changes_only_refs_and_is_idempotent(path: &str, template: &str) {
    let project = Project::from_files(&[(path, &template.replace('@', "develop"))])
        .with_config(&format!("[pin]\nkeep = ['{SITE}/*/LICENSE']\n{PIN_RULE}"));
    let mut rules =
        project.run_termpin("pin --check --release 1.2.3 --format json").select_field("rule");
    rules.dedup();
    assert_eq!(rules, ["unpinned-link"]);
    for _ in 0..2 {
        project.run_termpin("pin --release 1.2.3 --write").assert_exit_code(0);
        assert_eq!(project.read_file(path), template.replace('@', "v1.2.3"));
    }
    project.run_termpin("pin --release 1.2.3 --check").assert_exit_code(0);
}

#[test]
fn prints_diff_that_git_applies() {
    let template =
        format!("\u{feff}{SITE}/@/a\r\n{}{SITE}/@/b\r\n{SITE}/@/c", "Text.\r\n".repeat(9));
    let project = Project::from_files(&[("docs/é a.md", &template.replace('@', "develop"))])
        .with_config(PIN_RULE);
    project.run_git("init");
    let output = project.run_termpin_in("docs", "pin --release v1.2").assert_exit_code(0);
    project.write_file("pin.diff", output.stdout);
    project.run_git("apply pin.diff");
    assert_eq!(project.read_file("docs/é a.md"), template.replace('@', "v1.2"));
}

#[cfg(unix)]
#[test_case("\r\n"; "crlf")]
#[test_case("\r"; "cr")]
fn preserves_bom_line_endings_permissions_and_symlinks(line_ending: &str) {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let template =
        format!("\u{feff}{SITE}/@/a\n```\n{SITE}/develop/b\n```\n").replace('\n', line_ending);
    let project = Project::from_files(&[("target.txt", &template.replace('@', "develop"))])
        .with_config(PIN_RULE);
    let target = project.resolve_path("target.txt");
    fs::set_permissions(&target, fs::Permissions::from_mode(0o750)).expect("chmod should succeed");
    symlink("target.txt", project.resolve_path("a.md")).expect("the symlink should be creatable");

    project.run_termpin("pin --release 6.10 --write").assert_exit_code(0);
    assert_eq!(project.read_file("target.txt"), template.replace('@', "v6.10"));
    assert!(project.resolve_path("a.md").is_symlink());
    let metadata = target.metadata().expect("the target should exist");
    assert_eq!(metadata.permissions().mode() & 0o7777, 0o750);
}

#[test]
fn pins_ref_with_slash_in_code() {
    let rule = "[[pin.rules]]\nurl = 'https://git.example/*/blob/{ref}/'\n\
                from = ['release/next']\nto = 'docs/{major}.{minor}'";
    let project = Project::from_files(&[("a.md", "`https://git.example/a/blob/release/next/b`")])
        .with_config(rule);
    project.run_termpin("pin --release 7.1.2 --write --code").assert_exit_code(0);
    assert_eq!(project.read_file("a.md"), "`https://git.example/a/blob/docs/7.1/b`");
}

#[test]
fn from_bumps_one_release_and_keeps_history_links() {
    let template = format!(
        r#"[a]({SITE}/@/a) [b]({SITE}/v6.3.1/b) [{SITE}/@/c]({SITE}/@/c)
[The 6.3.2 notes]({SITE}/v6.3.2/d) [6.3.2][e] <a href="{SITE}/v6.3.2/f">v6.3.2</a>

## Previous versions

### Older

[g]({SITE}/v6.3.2/g)

## Next

[16.3.2]({SITE}/@/h)

[e]: {SITE}/v6.3.2/e
"#
    );
    let project =
        Project::from_files(&[("a.md", &template.replace('@', "v6.3.2"))]).with_config(PIN_RULE);
    project.run_termpin("pin --release 7.0 --from 6.3.2 --write").assert_exit_code(0);
    assert_eq!(project.read_file("a.md"), template.replace('@', "v7.0"));
}

#[test]
fn from_reports_other_mentions_of_old_release() {
    let project = Project::from_files(&[
        ("a.md", "Install 1.9.\nNot 11.9."),
        ("conf.py", "version = '1.9'"),
        ("old/1.9.md", "1.9"),
        ("termpin.toml", PIN_RULE),
    ]);
    let output = project.run_termpin("pin --release 2.0 --from 1.9 --report --format json");
    assert_eq!(
        output.select_fields(["verdict", "path", "line"]),
        [["mention", "a.md", "1"], ["mention", "conf.py", "1"]]
    );
}

/// Returns `field` of the report's only record, for a page that contains only `url`.
fn report_rocm_link(url: &str, arguments: &str, field: &str) -> Vec<String> {
    let projects = "\
projects:
  other: https://rocm.docs.amd.com/projects/other/en/${version}
  some:
    target: https://rocm.docs.amd.com/projects/some/en/${version}
    development_branch: trunk
    valid_versions: [docs-6.4.0, docs-6.3.2, docs-6.1.0]
";
    Project::from_files(&[("a.md", &url.replace("ROCM", ROCM)), ("projects.yaml", projects)])
        .with_config("[pin]\npreset = 'rocm'\nprojects = 'projects.yaml'")
        .run_termpin(&format!("pin --report --format json {arguments}"))
        .select_field(field)
}

#[test_case("ROCM/en/@/a", "develop", "6.3.3", "docs-6.3.3"; "main site")]
#[test_case("ROCM/projects/HIP/en/@", "amd-staging", "6.3.3", "docs-6.3.3"; "staging branch")]
#[test_case("ROCM/projects/some/en/@/", "trunk", "6.3.3", "docs-6.3.2"; "nearest older version")]
#[test_case("ROCM/projects/some/en/@/", "trunk", "5.0", "docs-6.1.0"; "oldest version")]
#[test_case("ROCM/en/@/", "latest", "5.0 --latest", "docs-5.0.0"; "latest")]
#[test_case("ROCM/en/@/a", "develop", "7.13.0-preview", "7.13.0-preview"; "preview")]
#[test_case("https://github.com/ROCm/HIP/blob/@/a", "develop", "5.0 --preset rocm-github", "rocm-5.0.0"; "github")]
fn rocm_preset_pins(template: &str, old_ref: &str, release_arguments: &str, expected_ref: &str) {
    let arguments = format!("--release {release_arguments}");
    let new_urls = report_rocm_link(&template.replace('@', old_ref), &arguments, "new_url");
    assert_eq!(new_urls, [template.replace("ROCM", ROCM).replace('@', expected_ref)]);
}

#[test_case("ROCM/projects/radeon/en/main/", "the project is versioned independently"; "independent project")]
#[test_case("ROCM/en/latest/", "`latest` is pinned only with --latest or pin.latest"; "latest")]
#[test_case("ROCM/en/${branch}/", "its version is filled in by the build"; "template variable")]
#[test_case("https://github.com/ROCm/HIP/blob/develop/a", "its version moves, and no rule covers it"; "github")]
fn rocm_preset_skips(url: &str, expected_reason: &str) {
    assert_eq!(report_rocm_link(url, "--release 6.3.3", "reason"), [expected_reason]);
}

#[test]
fn ignores_conf_py_in_parent_directory_outside_repository() {
    let link = format!("{ROCM}/en/develop/");
    let project =
        Project::from_files(&[("conf.py", ""), ("mine/a.md", &link), ("other/a.md", &link)]);
    fs::remove_dir(project.resolve_path(".git")).unwrap();
    project.run_termpin_in("mine", "pin --release 7.0 --preset rocm --write").assert_exit_code(0);
    assert_eq!(project.read_file("mine/a.md"), format!("{ROCM}/en/docs-7.0.0/"));
    assert_eq!(project.read_file("other/a.md"), link);
}

#[test]
fn report_without_config_suggests_working_rule() {
    let project = Project::from_files(&[("a.md", &format!("{SITE}/develop/a"))]);
    let report = project.run_termpin("pin --report").assert_exit_code(0).stdout;
    let rule = report[report.find("[[pin.rules]]").unwrap()..].split("\n\n").next().unwrap();
    let output = project.with_config(rule).run_termpin("pin --release 1.0").assert_exit_code(0);
    assert!(output.stdout.contains(&format!("+{SITE}/v1.0/a")), "{output}");
}

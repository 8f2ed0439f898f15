//! Tests of link pinning. In a case, `@` marks a version that must be pinned; any other version
//! must remain unchanged.

use test_case::test_case;

use super::{PinAction, SkipReason};
use crate::commands::{self, PinPlan};
use crate::policy::PinOptions;
use crate::testing::TestProject;

const SITE_PATTERN: &str = "https://d.example/{ref}/";
const FORGE_PATTERN: &str = "https://github.com/o/r/*/{ref}/";

fn build_plan(project: &TestProject, old_version: Option<&str>) -> PinPlan {
    let options = PinOptions {
        release: Some(("2.1".into(), "--release")),
        old_release: old_version.map(|version| version.parse().unwrap()),
        ..PinOptions::default()
    };
    let plan = commands::build_pin_plan(&project.open_workspace(), &options, true);
    assert_eq!(plan.errors, []);
    plan
}

fn create_project(pattern: &str, path: &str, text: &str) -> TestProject {
    let config = format!("[[pin.rules]]\nurl = '{pattern}'\nto = 'v{{version}}'");
    TestProject::new(&[("termpin.toml", &config), (path, text)])
}

fn assert_pinned(pattern: &str, path: &str, text: &str, old_version: Option<&str>) {
    let initial_ref = old_version.map_or("main".into(), |version| format!("v{version}"));
    let project = create_project(pattern, path, &text.replace('@', &initial_ref));
    let diagnostics = build_plan(&project, old_version).report_unpinned_links();
    project.open_workspace().write_project_files(&commands::apply_fixes(&diagnostics)).unwrap();
    assert_eq!(project.read_text(path), text.replace('@', "v2.1"));
}

/// Returns the action for each versioned link in the Markdown `text`.
fn classify_links(text: &str, old_version: Option<&str>) -> Vec<PinAction> {
    let plan = build_plan(&create_project(SITE_PATTERN, "a.md", text), old_version);
    plan.links.iter().map(|planned| planned.link.action.clone()).collect()
}

#[test_case(
    SITE_PATTERN, "https://d.example/@ https://d.example/@/main/a#main https://d.example/mainly/";
    "whole segment only"
)]
#[test_case(
    SITE_PATTERN, "https://d.example.org/main/ https://web.example/https://d.example/main/";
    "other host and nested url"
)]
#[test_case(
    "https://d.example/**/{ref}/", "https://d.example/a/b/@/c https://d.example/a/@/";
    "recursive wildcard"
)]
#[test_case(
    FORGE_PATTERN, "https://github.com/o/r/archive/@.zip https://github.com/o/r/tree/@";
    "archive and tree"
)]
#[test_case(
    FORGE_PATTERN, "https://github.com/o/r/edit/main/a https://github.com/o/r/new/main";
    "edit urls"
)]
#[test_case(FORGE_PATTERN, "https://raw.githubusercontent.com/o/r/@/a.png"; "raw host")]
#[test_case(SITE_PATTERN, "https://view.example/?url=https://d.example/@/a.ipynb"; "url in query")]
fn pins_ref_that_matches_pattern(pattern: &str, text: &str) {
    assert_pinned(pattern, "a.md", text, None);
}

#[test_case(
    "a.md", "<!-- termpin: keep -->\n\n[a][r] [b](https://d.example/@/b)\n\n[r]: https://d.example/main/r";
    "keep on reference link"
)]
#[test_case(
    "a.md", "<!-- termpin: pin off -->\n\n[r]\n\n<!-- termpin: pin on -->\n\n[r]: https://d.example/main/r";
    "pin off on reference link"
)]
#[test_case(
    "a.md", "[the `main` branch](https://d.example/main/) [the main loop](https://d.example/@/)";
    "explicit branch text"
)]
#[test_case(
    "a.md", "[https://d.example/@/a](https://d.example/@/a) `https://d.example/main/`";
    "url as text and url in code"
)]
#[test_case(
    "a.rst", ".. termpin: keep\n\n`R r`_ https://d.example/@/b\n\n.. _r r: https://d.example/main/r";
    "keep on rst reference"
)]
#[test_case(
    "a.md", "<!-- termpin: keep -->\n\n[![b](https://i.example/b)](https://d.example/main/a) <https://d.example/@/>";
    "keep on badge"
)]
#[test_case(
    "a.md", "<!-- termpin: keep -->\n\n[![](https://i.example/b)](https://d.example/main/a) <https://d.example/@/>";
    "keep on badge without alt text"
)]
#[test_case(
    "a.rst", ".. termpin: keep\n\n.. image:: https://i.example/b\n   :target: https://d.example/main/a\n\nhttps://d.example/@/";
    "keep on rst image target"
)]
#[test_case("a.md", "[https://d.example/@/a\\_b](https://d.example/@/a_b)"; "escaped url as text")]
#[test_case(
    "a.rst", "`a`__ and `the main branch`__\n\n__ https://d.example/@/\n.. __: https://d.example/main/";
    "anonymous targets"
)]
#[test_case(
    "a.rst", ".. termpin: keep\n\n`a`__ b__\n\n__ https://d.example/main/\n__ https://d.example/@/";
    "keep on anonymous reference"
)]
#[test_case(
    "a.rst", "|a|__\n\n.. termpin: keep\n\n`b`__\n\n__ https://d.example/@/\n__ https://d.example/main/";
    "anonymous substitution reference"
)]
#[test_case(
    "a.md", "<!-- termpin: keep -->\n\n<https://d.example/main/> and [![](a.png)](https://d.example/@/)";
    "keep on autolink"
)]
#[test_case("a.rst", ":download:`a <https://d.example/@/a>`"; "download role")]
#[test_case(
    "_toc.yml.in", "# termpin: keep\n- url: https://d.example/main/a\n- url: https://d.example/@/b";
    "keep in yaml"
)]
fn pins_link_according_to_context(path: &str, text: &str) {
    assert_pinned(SITE_PATTERN, path, text, None);
}

#[test_case(
    "a.md", "[a](https://d.example/@/) [b](https://d.example/v1.8/) [The 1.9 notes](https://d.example/v1.9/)";
    "old release in link text"
)]
#[test_case(
    "a.md", "## Previous versions\n\n<https://d.example/v1.9/>\n\n## Next\n\n<https://d.example/@/>";
    "previous versions section"
)]
#[test_case(
    "a.md", "## Previous HIP SDK releases\n\n<https://d.example/v1.9/>";
    "separated keywords"
)]
#[test_case("exchanges.md", "# A\n\n<https://d.example/@/>"; "file name containing changes")]
#[test_case("a.md", "## Release history\n\n<https://d.example/v1.9/>"; "release history section")]
#[test_case("notes.md", "# Version 1.9 notes\n\n<https://d.example/@/>"; "current release notes")]
#[test_case("old/1.9.md", "# Notes\n\n<https://d.example/v1.9/>"; "file named for release")]
#[test_case(
    "CHANGELOG.md", "# Changes\n\n<https://d.example/@/>\n\n## 1.9\n\n### Added\n\n<https://d.example/v1.9/>";
    "changelog"
)]
fn skips_release_history_in_bump(path: &str, text: &str) {
    assert_pinned(SITE_PATTERN, path, text, Some("1.9"));
}

#[test_case("Docs for legacy GPUs"; "past keyword qualifies another noun")]
#[test_case("Prior to release"; "prior to")]
fn reports_ambiguous_heading_as_possible_history(heading: &str) {
    let text = format!("## {heading}\n\n<https://d.example/v1.9/>");
    assert_eq!(
        classify_links(&text, Some("1.9")),
        [PinAction::Skip(SkipReason::PossibleReleaseHistory)]
    );
}

#[test_case(
    "https://d.example/v2.1/", PinAction::Skip(SkipReason::AlreadyPinned);
    "already pinned"
)]
#[test_case("https://d.example/v1.4/", PinAction::Skip(SkipReason::OlderRelease); "older release")]
#[test_case("https://d.example/v3.0/", PinAction::Skip(SkipReason::OtherVersion); "newer release")]
#[test_case(
    "https://d.example/2.1/", PinAction::Skip(SkipReason::MalformedVersion);
    "malformed version"
)]
#[test_case("https://d.example/latest/", PinAction::Skip(SkipReason::LatestAlias); "latest alias")]
#[test_case("https://d.example/nightly/", PinAction::UnmatchedMutableRef; "unlisted branch")]
#[test_case(
    "https://other.example/trunk/a", PinAction::UnmatchedMutableRef;
    "mutable ref without rule"
)]
#[test_case(
    "https://other.example/1.2.3/a", PinAction::UnmatchedImmutableRef;
    "version without rule"
)]
#[test_case("https://a--7.org.readthedocs.build/en/7/", PinAction::Preview; "preview")]
fn classifies_unchanged_link(url: &str, expected: PinAction) {
    assert_eq!(classify_links(url, None), [expected]);
}

#[test]
fn ignores_pull_request_url() {
    assert_eq!(classify_links("https://f.example/o/r/pull/1234abc", None), []);
}

#[test_case(".. termpin: pin off\n\n", 0; "pinning off")]
#[test_case("", 1; "pinning on")]
fn applies_pragma_to_included_file(pragma: &str, expected_count: usize) {
    let page = format!("{pragma}.. include:: b.inc");
    let project =
        create_project(SITE_PATTERN, "a.rst", &page).with_file("b.inc", "https://d.example/main/");
    assert_eq!(build_plan(&project, None).report_unpinned_links().len(), expected_count);
}

//! The reports, findings and diff of `pin`.

use test_case::test_case;

use crate::support::{Project, assert_snapshot};

const CONFIG: &str = r#"
[pin]
preset = ["rocm", "rocm-github"]
keep = ["https://example.com/main/kept"]
rules = [
  { url = "https://example.com/{ref}/", to = "v{version}" },
  { url = "https://github.com/acme/tool/*/{ref}/", to = "v{version}" },
]
"#;

/// One link for each verdict, and for each reason that needs neither git nor a server.
const PAGE: &str = "\
# Links

- [Branch](https://example.com/main/a)
- [Bumped](https://example.com/v1.0.0/a)
- [Current](https://example.com/v2.0.0/a)
- [Older](https://rocm.docs.amd.com/en/docs-0.5.0/a)
- [Newer](https://example.com/v3.0.0/a)
- [Malformed](https://rocm.docs.amd.com/en/1.5.0/a)
- [Unversioned](https://rocm.docs.amd.com/en/)
- [Template](https://example.com/{{version}}/a)
- [Latest](https://example.com/latest/a)
- [Independent](https://github.com/ROCm/pytorch/blob/main/a)
- [License](https://github.com/ROCm/tool/blob/main/LICENSE)
- [Edit](https://github.com/acme/tool/edit/main/a)
- [The main branch](https://example.com/main/b)
- [Pattern](https://example.com/main/kept)
- <!-- termpin: keep --> [Exempt](https://example.com/main/c)
- `https://example.com/main/code`
- <!-- https://example.com/main/comment -->
- [Notes for 1.0.0](https://example.com/v1.0.0/notes)
- [Moving](https://github.com/other/tool/blob/main/a)
- [Fixed](https://github.com/other/tool/blob/v4.0.0/a)
- [Preview](https://tool--12.org.readthedocs.build/en/12/a)

Install version 1.0.0 first.

## Previous versions

[History](https://example.com/v1.0.0/history)

## Docs for legacy hardware

[Possible history](https://example.com/v1.0.0/legacy)
";

const RST_PAGE: &str = "\
+----------------------------+
| https://example.com/main/a |
+----------------------------+

`Wrapped <https://example.com/ma
in/a>`_
";

#[test_case("--release 2.0.0 --from 1.0.0 --report"; "report human")]
#[test_case("--release 2.0.0 --from 1.0.0 --report --format short"; "report short")]
#[test_case("--release 2.0.0 --from 1.0.0 --report --format json"; "report json")]
#[test_case("--release 2.0.0 --check"; "check human")]
#[test_case("--release 2.0.0 --check --format json"; "check json")]
#[test_case("--release 2.0.0"; "diff")]
fn prints_output(arguments: &str) {
    let project = Project::new()
        .with_config(CONFIG)
        .with_file("index.md", PAGE)
        .with_file("layout.rst", RST_PAGE);
    assert_snapshot(project.run_termpin(&format!("pin {arguments}")));
}

#[test_case("pin --report"; "no release")]
#[test_case("pin --report --release 2.0.0rc1"; "prerelease without tag")]
fn reports_unavailable_ref(arguments: &str) {
    let project = Project::new()
        .with_config(CONFIG)
        .with_file("index.md", "<https://github.com/ROCm/tool/blob/main/a>\n");
    assert_snapshot(project.run_termpin(arguments));
}

//! Letter case that a project states, advice on it, and identifiers.

use test_case::test_case;

use crate::support::{Project, assert_snapshot};

#[test_case(".wordlist.txt", "zorp\nQLink", "qLink", r#""QLink" (.wordlist.txt:2)"#; "word list")]
#[test_case(".wordlist.txt", "QLink", "qlinks", r#""QLinks" (.wordlist.txt:1)"#; "plural")]
#[test_case(".wordlist.txt", "QLink", "qlink’s", r#""QLink's" (.wordlist.txt:1)"#; "possessive")]
#[test_case(".wordlist.txt", "GitHub", "Github", r#""GitHub" (.wordlist.txt:1)"#; "listed built in name")]
#[test_case("termpin.toml", "spelling.exact-case = [\n'a',\n'qcc']", "QCC", r#""qcc" (termpin.toml:3)"#; "exact case")]
#[test_case("glossary.md", "# Terms\n\n- QLink bus: a bus\n", "qlink", r#""QLink" (glossary.md:3)"#; "glossary")]
fn names_line_that_states_case(path: &str, content: &str, word: &str, expected: &str) {
    let project = Project::from_files(&[(path, content), ("page.md", word)]);
    let output = project.run_termpin("check page.md --format json").assert_exit_code(1);
    assert_eq!(output.select_field("message"), [format!("expected {expected}, found \"{word}\"")]);
}

#[test_case("", "Github", "warning"; "built in name")]
#[test_case("", "zorpkit", "warning"; "inferred project name")]
#[test_case("- ZORPkit: a kit", "zorpkit", "error"; "project name in glossary")]
fn advises_unless_case_is_stated(glossary: &str, page: &str, expected: &str) {
    let project = Project::from_files(&[("glossary.md", glossary), ("page.md", page)])
        .with_file("pyproject.toml", "project.name = 'ZorpKit'");
    let output = project.run_termpin("check page.md --format json");
    assert_eq!(output.select_fields(["rule", "severity"]), [["wrong-case", expected]]);
}

#[test]
fn summarizes_advice_and_passes() {
    let page = "The url, a url, Github, json, html, linux, gpu, cpu, api, xml and http.";
    assert_snapshot(Project::from_files(&[("page.md", page)]).run_termpin("check"));
}

#[test]
fn suppresses_advice_with_baseline_entry() {
    let project =
        Project::from_files(&[("page.md", "Github"), (".termpin-baseline", "page.md\tGithub\n")]);
    assert!(project.find_misspellings().is_empty());
}

#[test_case("feat(qlink): go faster", &[]; "commit scope")]
#[test_case("1a2b3c4 fix(json, qlink)!: stop", &[]; "breaking change with two scopes")]
#[test_case("ci(ui): retry", &[]; "two letter type and scope")]
#[test_case("fix(qlink): parse json", &["json"]; "text after scope")]
#[test_case("fix(kernell): stop", &["kernell"]; "typo in scope")]
#[test_case("The bus (qlink): fast", &["qlink"]; "parenthesis in prose")]
#[test_case("# 1.2.0\n\n- qlink/json: stop\n- **qlink:** go\n- [qlink] wait", &[]; "changelog prefixes")]
#[test_case("# 1.2.0\n\n- Use qlink: it works\n- Qlink: fast", &["qlink", "Qlink"]; "changelog prose")]
#[test_case("# Buses\n\n- qlink: fast", &["qlink"]; "list outside changelog")]
#[test_case("[qlink](https://example.org/project/qlink/)", &[]; "name in path")]
#[test_case("[qlink][a]\n\n[a]: https://qlink.example", &[]; "name in home page")]
#[test_case("[qlink](https://qlink.example/issues)", &["qlink"]; "name in host only")]
#[test_case("[Qlink](https://example.org/qlink)", &["Qlink"]; "other case in path")]
#[test_case("[qlink](https://example.org/qlinker)", &["qlink"]; "part of path word")]
#[test_case("[the qlink guide](https://example.org/qlink)", &["qlink"]; "prose link text")]
fn skips_case_of_identifier(page: &str, expected: &[&str]) {
    let project = Project::from_files(&[(".wordlist.txt", "QLink"), ("page.md", page)]);
    assert_eq!(project.find_misspellings(), expected);
}

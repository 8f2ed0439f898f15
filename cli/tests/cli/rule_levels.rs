//! The `[rules]` table in each command.

use test_case::test_case;

use crate::support::{BOOK_TOML, PIN_RULE, Project};

fn create_project(config: &str) -> Project {
    Project::from_files(&[
        (".wordlist.txt", "zorp\nrecieve\n"),
        (".termpin-baseline", "page.md\tqux\n"),
        ("glossary.md", "- Widget: a part\n- Widget: a tool\n"),
        ("page.md", "A kernell on Github, in in <https://docs.example.org/main/a>.\n"),
    ])
    .with_config(&format!("{config}\n{PIN_RULE}"))
}

#[test_case("check", "unknown-word"; "spelling")]
#[test_case("check", "wrong-case"; "case advice")]
#[test_case("check", "duplicate-term"; "glossary warning")]
#[test_case("check", "unused-baseline"; "baseline")]
#[test_case("pin --check --release 1.0.0", "unpinned-link"; "pin")]
#[test_case("terms audit", "unused-term"; "terms audit")]
#[test_case("terms audit", "duplicate-term"; "warning in terms audit")]
#[test_case("words audit", "listed-typo"; "words audit")]
fn sets_severity_and_exit_code(command: &str, rule: &str) {
    let arguments = format!("{command} --format json");
    let mut other_rules = create_project("").run_termpin(&arguments).select_field("rule");
    other_rules.retain(|other_rule| other_rule != rule);
    other_rules.sort();
    other_rules.dedup();
    let base_config: String =
        other_rules.iter().map(|other_rule| format!("rules.{other_rule} = 'off'\n")).collect();
    for (level, exit_code) in [("error", 1), ("warning", 0), ("off", 0)] {
        let project = create_project(&format!("{base_config}rules.{rule} = '{level}'"));
        let output = project.run_termpin(&arguments).assert_exit_code(exit_code);
        let mut actual = output.select_fields(["rule", "severity"]);
        actual.dedup();
        assert_eq!(actual, Vec::from_iter((level != "off").then_some([rule, level])));
    }
}

#[test]
fn enables_one_rule_while_spelling_is_off() {
    let project = Project::from_files(&[("page.md", "A kernell on on Github.")])
        .with_config("spelling.level = 'off'\nrules.repeated-word = 'error'");
    assert_eq!(project.find_misspellings(), ["on on"]);
}

#[test]
fn changes_no_file_for_disabled_rule() {
    let page = "We recieve a zorpqux and a kernell.";
    let project = Project::from_files(&[("page.md", page), (".wordlist.txt", "mallok\n")])
        .with_file(".termpin-baseline", "page.md\tkernell\n")
        .with_config("rules = { unknown-word = 'off', unused-word = 'off' }");
    assert!(project.find_misspellings().is_empty());
    for command in ["check --fix", "words learn", "words audit --prune", "check --write-baseline"] {
        project.run_termpin(command).assert_exit_code(0);
    }
    assert_eq!(project.read_file("page.md"), page);
    assert_eq!(project.read_file(".wordlist.txt"), "mallok\n");
    assert!(project.read_file(".termpin-baseline").ends_with("`.\npage.md\tkernell\n"));
}

#[test]
fn pins_links_while_rule_is_off() {
    let project = create_project("rules.unpinned-link = 'off'");
    project.run_termpin("pin --write --release 1.0.0").assert_exit_code(0);
    assert!(project.read_file("page.md").contains("/v1.0.0/a"));
}

#[test]
fn merges_rules_of_book_and_inherited_config() {
    let book_toml = format!("{BOOK_TOML}[preprocessor.termpin.rules]\nunknown-word = 'warning'");
    let project = Project::from_files(&[
        ("base.toml", "rules = { unknown-word = 'off', repeated-word = 'warning' }"),
        ("termpin.toml", "extends = 'base.toml'\nrules.unknown-word = 'error'"),
        ("README.md", "kernell"),
        ("book/book.toml", &book_toml),
        ("book/src/SUMMARY.md", "- [Page](a.md)"),
        ("book/src/a.md", "kernell on on"),
    ]);
    assert_eq!(
        project.run_termpin("check --format json").select_fields(["path", "severity"]),
        [["README.md", "error"], ["book/src/a.md", "warning"], ["book/src/a.md", "warning"]]
    );
}

#[test_case("wrong_case = 'off'", "termpin.toml:2: unknown rule `wrong_case` under [rules]; did you mean `wrong-case`?"; "rule")]
#[test_case("wrong-case = 'warn'", "termpin.toml:2: unknown value `warn` for `rules.wrong-case`; did you mean `warning`?"; "level")]
fn rejects_unknown_name(entry: &str, expected: &str) {
    let project = Project::from_files(&[]).with_config(&format!("[rules]\n{entry}"));
    project.run_termpin("check").assert_error(expected);
}

//! Tests of loading, merging and inheriting configs.

use std::collections::BTreeMap;

use test_case::test_case;

use super::*;
use crate::diagnostic::{Error, Result};
use crate::system::System;
use crate::testing::TestProject;

const EXTENDS_LOCAL: &str = "extends = 'base/termpin.toml'";
const EXTENDS_REMOTE: &str = "extends = 'https://hub.example/termpin.toml'";
const VENDORED_CONFIG: &str = ".termpin/hub.example/termpin.toml";

/// Loads the config of `project`, including `book/book.toml` if it exists.
fn load_config(project: &TestProject) -> Result<LayeredConfig> {
    let system: &dyn System = &*project.system;
    let source = system.read_source_or_empty(&project.resolve_path("book/book.toml"))?;
    LayeredConfig::load(system, &project.root, Some(&ConfigLayer::parse(source)?))
}

fn create_extending_project(site_toml: &str, base_toml: &str) -> TestProject {
    let site_toml = format!("{EXTENDS_LOCAL}\n{site_toml}");
    TestProject::new(&[("termpin.toml", &site_toml), ("base/termpin.toml", base_toml)])
}

fn merge_with_base(site_toml: &str, base_toml: &str) -> Config {
    load_config(&create_extending_project(site_toml, base_toml)).unwrap().config
}

fn create_fetching_project(remote_toml: &str) -> TestProject {
    TestProject::new(&[("termpin.toml", EXTENDS_REMOTE), (VENDORED_CONFIG, remote_toml)])
}

fn format_location(project: &TestProject, error: &Error) -> String {
    format!("{}:{}", project.to_relative_path(error.path().unwrap()), error.line().unwrap())
}

#[test]
fn replaces_only_keys_that_book_table_sets() {
    let project = TestProject::new(&[
        ("termpin.toml", "include = ['a']\nexclude = ['b']\n[pin]\nlatest = true\nkeep = ['c']"),
        ("book/book.toml", "[preprocessor.termpin]\nexclude = []\npin.keep = ['d']\nafter = []"),
    ]);
    let layered = load_config(&project).unwrap();
    assert_eq!(layered.config.include, ["a"]);
    assert!(layered.config.exclude.is_empty());
    assert!(layered.config.pin.latest);
    assert_eq!(layered.config.pin.keep, ["d"]);
    assert_eq!(layered.get_base_directory("include[0]"), project.root);
    assert_eq!(layered.get_base_directory("pin.keep[0]"), project.resolve_path("book"));
}

#[test]
fn follows_only_extends_of_book_table() {
    let project = create_extending_project("", "terms.ignore = ['a']")
        .with_file("book/book.toml", "[preprocessor.termpin]\nextends = 'other.toml'")
        .with_file("book/other.toml", "terms.ignore = ['b']");
    assert_eq!(load_config(&project).unwrap().config.terms.ignore, ["b"]);
}

#[test]
fn rejects_invalid_value_that_book_table_replaces() {
    let project = TestProject::new(&[
        ("termpin.toml", "\nspelling.level = 'loud'"),
        ("book/book.toml", "[preprocessor.termpin]\nspelling.level = 'off'"),
    ]);
    assert_eq!(format_location(&project, &load_config(&project).unwrap_err()), "termpin.toml:2");
}

#[test]
fn prefers_site_value_even_if_it_equals_default() {
    let config = merge_with_base(
        "spelling.level = 'error'\npin.latest = false",
        "spelling = { level = 'off', fail-on = 'typos' }\npin.latest = true",
    );
    assert_eq!(config.spelling.level, Level::Error);
    assert!(!config.pin.latest);
    assert_eq!(config.spelling.fail_on, FailOn::Typos);
}

#[test]
fn appends_inherited_items_nearest_first_without_duplicates() {
    let project = create_extending_project(
        "markup.prose = ['a', 'b']",
        "extends = 'far.toml'\nmarkup.prose = ['b', 'c', 'c']\npin.release = '1.0'",
    )
    .with_file("base/far.toml", "markup.prose = ['d', 'a']\npin.release = '2.0'");
    let config = load_config(&project).unwrap().config;
    assert_eq!(config.markup.prose, ["a", "b", "c", "d"]);
    assert_eq!(config.pin.release.as_deref(), Some("1.0"));
}

#[test]
fn keeps_repeated_site_globs() {
    assert_eq!(merge_with_base("exclude = ['a', '!a', 'a']", "").exclude, ["a", "!a", "a"]);
}

#[test_case("'rocm'", "'repository'" ; "two strings")]
#[test_case("'rocm'", "['repository', 'rocm']" ; "string and list")]
#[test_case("['rocm']", "'repository'" ; "list and string")]
fn combines_presets(site_value: &str, base_value: &str) {
    let config = merge_with_base(
        &format!("pin.preset = {site_value}"),
        &format!("pin.preset = {base_value}"),
    );
    assert_eq!(config.pin.preset, [Preset::Rocm, Preset::Repository]);
}

#[test]
fn merges_maps_by_entry() {
    let config = merge_with_base(
        "spelling.prefer.preset = 'template'\nterms.aliases.GPU = ['a']",
        "spelling.prefer = { preset = 'profile', big = 'large' }\nterms.aliases.GPU = ['b']",
    );
    let expected = [("big".into(), "large".into()), ("preset".into(), "template".into())];
    assert_eq!(config.spelling.prefer, BTreeMap::from(expected));
    assert_eq!(config.terms.aliases["GPU"], ["a", "b"]);
}

#[test]
fn does_not_inherit_page_options() {
    let config = merge_with_base(
        "",
        "include = ['a']\nexclude = ['a']\napi.sources = ['a']\nterms.publish = true\n\
         spelling = { include = ['a'], exclude = ['a'], exact-case = ['GPU'] }",
    );
    assert!(config.include.is_empty() && config.exclude.is_empty());
    assert!(config.spelling.include.is_empty() && config.spelling.exclude.is_empty());
    assert!(config.api.sources.is_empty() && !config.terms.publish);
    assert_eq!(config.spelling.exact_case, ["GPU"]);
}

#[test]
fn resolves_inherited_paths_and_shares_glossary_sources() {
    let project = create_fetching_project(
        "terms.sources = ['a.md']\nterms.shared = [{ from = 'b.json' }]\n\
         spelling.wordlists = ['/etc/words']\npin.projects = '../projects.yaml'",
    )
    .with_file(".termpin/hub.example/_wordlist.txt", "zorp");
    let config = load_config(&project).unwrap().config;
    let shared: Vec<&str> = config.terms.shared.iter().map(|shared| shared.from.as_str()).collect();
    assert_eq!(shared, ["https://hub.example/b.json", "https://hub.example/a.md"]);
    assert_eq!(config.terms.sources, None);
    assert_eq!(
        config.spelling.wordlists,
        ["https://hub.example/etc/words", "https://hub.example/.wordlist.txt"]
    );
    assert_eq!(config.pin.projects.as_deref(), Some("https://hub.example/projects.yaml"));
}

#[test_case(r#"spelling.level = "off""# ; "spelling off")]
#[test_case(r#"spelling.level = "warning""# ; "spelling warning")]
#[test_case(r#"spelling.fail-on = "typos""# ; "typos only")]
#[test_case(r#"rules.dead-link = "off""# ; "rule off")]
#[test_case(r#"rules.wrong-case = "warning""# ; "rule warning")]
#[test_case(r#"terms.links = "never""# ; "no links")]
#[test_case(r#"terms.tooltips = "never""# ; "no tooltips")]
fn ignores_weakening_setting_of_fetched_config(setting: &str) {
    let layered = load_config(&create_fetching_project(setting)).unwrap();
    let Config { rules, spelling, terms, .. } = layered.config;
    assert!(rules.is_empty());
    assert_eq!((spelling.level, spelling.fail_on), (Level::Error, FailOn::Unknown));
    assert_eq!((terms.links, terms.tooltips), (None, None));
    assert_eq!(layered.rejected_settings.len(), 1);
    assert!(layered.rejected_settings[0].contains(setting));
}

#[test]
fn ignores_patterns_of_fetched_config() {
    let layered =
        load_config(&create_fetching_project("spelling.ignore-patterns = ['a']")).unwrap();
    assert_eq!(layered.config.spelling.ignore_patterns, [""; 0]);
    assert!(layered.rejected_settings[0].contains("spelling.ignore-patterns"));
}

#[test_case("extends = 'file:///a.toml'" ; "extended config")]
#[test_case("spelling.wordlists = ['file:///a.txt']" ; "word list")]
#[test_case("spelling.language = 'a.dic'" ; "dictionary")]
#[test_case("terms.sources = ['file:///a.md']" ; "glossary source")]
#[test_case("terms.shared = [{ from = 'file:///a.md' }]" ; "shared glossary")]
#[test_case("pin.projects = 'file:///a.yaml'" ; "projects file")]
fn rejects_local_file_in_fetched_config(setting: &str) {
    let project = create_fetching_project(&format!("# Line 1\n{setting}"));
    let error = load_config(&project).unwrap_err();
    assert!(error.message().starts_with("a fetched config can"), "{error}");
    assert_eq!(format_location(&project, &error), format!("{VENDORED_CONFIG}:2"));
}

#[test_case("pin.keep[0]" => "termpin.toml:2" ; "site list item")]
#[test_case("pin.latest" => "book/book.toml:2" ; "book value")]
#[test_case("pin.release" => "base/termpin.toml:1" ; "inherited value")]
#[test_case("pin.keep[1]" => "base/termpin.toml:4" ; "inherited item after duplicate")]
#[test_case("terms.shared[1].from" => "base/termpin.toml:6" ; "source that became shared")]
#[test_case("terms.aliases.Node.js" => "base/termpin.toml:8" ; "map key with a dot")]
#[test_case("pin.rules[1].to" => "base/termpin.toml:11" ; "field of inherited item")]
#[test_case("exclude" => "book/book.toml:1" ; "unset key")]
fn locates_error_at_line_that_sets_key(key: &str) -> String {
    let project = create_extending_project(
        "pin.keep = ['a']\npin.rules = [{ url = 'a', to = 'a' }]\nterms.shared = [{ from = 'a' }]",
        "pin.release = '1.0'\npin.keep = [\n'a',\n'b',\n]\nterms.sources = ['b.md']\n\
         terms.aliases.GPU = []\nterms.aliases.'Node.js' = []\n[[pin.rules]]\nurl = 'b'\nto = 'b'",
    )
    .with_file("book/book.toml", "[preprocessor.termpin]\npin.latest = true");
    format_location(&project, &load_config(&project).unwrap().build_error(key, "message"))
}

#[test]
fn reports_invalid_inherited_entry_in_file_that_sets_it() {
    let project = create_extending_project("spelling.prefer.a = 'b'", "spelling.prefer.c = ''")
        .with_file("page.md", "Text.");
    let lines = project.run_check(&["page.md"]);
    assert_eq!(lines.len(), 1, "{lines:?}");
    assert!(lines[0].starts_with("base/termpin.toml: `spelling.prefer`"), "{lines:?}");
}

#[test_case("level = 'off'", "`level` belongs under [spelling]" ; "one table")]
#[test_case("sources = []", "`sources` belongs under [api] or under [terms]" ; "two tables")]
#[test_case("pin.extends = 'a'", "`extends` belongs at the top level" ; "top level")]
#[test_case(
    "pin.include = []", "`include` belongs at the top level or under [spelling]" ;
    "top level and table"
)]
#[test_case("terms.from = 'a'", "unlimited, aliases" ; "key of list item")]
fn names_every_table_that_accepts_misplaced_key(site_toml: &str, expected_suffix: &str) {
    let error = load_config(&TestProject::new(&[("termpin.toml", site_toml)])).unwrap_err();
    assert!(error.message().ends_with(expected_suffix), "{error}");
}

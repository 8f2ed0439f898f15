//! The message of each error that makes a command exit with code 2.

use test_case::test_case;

use crate::support::{Project, assert_snapshot};

fn create_project() -> Project {
    Project::new().with_file("index.md", "# Guide\n\nSee <https://example.com/main/a>.\n")
}

fn assert_error(project: &Project, arguments: &str) {
    let output = project.run_termpin(arguments);
    assert_eq!(output.exit_code, 2, "{output}");
    assert_snapshot(output);
}

#[test_case("level = \"off\""; "spelling")]
#[test_case("links = \"page\""; "terms")]
#[test_case("latest = true"; "pin")]
#[test_case("sources = []"; "key shared by api and terms")]
#[test_case("prose = []"; "markup")]
fn names_table_of_misplaced_key(config: &str) {
    assert_error(&create_project().with_config(config), "check");
}

#[test_case("[spelling"; "syntax error")]
#[test_case("extends = \"a\\qb\""; "invalid escape")]
#[test_case("exclud = []"; "unknown top level key")]
#[test_case("terms.tooltip = 1"; "unknown terms key")]
#[test_case("spelling.wordlist = []"; "unknown spelling key")]
#[test_case("pin.rule = []"; "unknown pin key")]
#[test_case("api.source = []"; "unknown api key")]
#[test_case("markup.pros = []"; "unknown markup key")]
#[test_case("pin.rules = [{ too = \"a\" }]"; "unknown rule key")]
#[test_case("terms.shared = [{ form = \"a\" }]"; "unknown shared key")]
#[test_case("spelling.level = \"warn\""; "unknown level")]
#[test_case("spelling.fail-on = \"typo\""; "unknown fail on value")]
#[test_case("terms.links = \"pages\""; "unknown frequency")]
#[test_case("pin.preset = \"repo\""; "unknown preset")]
#[test_case("pin.release = 7.0"; "number for string")]
#[test_case("include = \"docs\""; "string for list")]
#[test_case("spelling.level = false"; "boolean for enum")]
#[test_case("spelling = \"off\""; "string for spelling table")]
#[test_case("terms = \"off\""; "string for terms table")]
#[test_case("pin = \"off\""; "string for pin table")]
#[test_case("api = \"off\""; "string for api table")]
#[test_case("markup = \"off\""; "string for markup table")]
#[test_case("pin.rules = [\"a\"]"; "string for rule table")]
#[test_case("terms.shared = [\"a\"]"; "string for shared table")]
#[test_case("pin.rules = [{ url = \"a\" }]"; "missing rule key")]
#[test_case("include = [\"[a\"]"; "invalid glob")]
#[test_case("exclude = [\"*.md\"]"; "all pages excluded")]
#[test_case("api.sources = [\"src/*.h\"]"; "unmatched api glob")]
#[test_case("extends = \"base.toml\""; "missing extended config")]
#[test_case("extends = \"termpin.toml\""; "extends cycle")]
#[test_case("extends = \"https://example.com/termpin.toml\""; "unsynced extended config")]
#[test_case("spelling.wordlists = [\"words.txt\"]"; "missing word list")]
#[test_case("spelling.language = \"fr\""; "unknown language")]
#[test_case("spelling.language = \"fr.dic\""; "missing dictionary")]
#[test_case("spelling.prefer = { \"\" = \"a\" }"; "empty preferred term")]
fn rejects_config(config: &str) {
    assert_error(&create_project().with_config(config), "check");
}

#[test_case(""; "no rules")]
#[test_case("pin.rules = [{ url = \"https://example.com/\", to = \"v{version}\" }]"; "url without placeholder")]
#[test_case("pin.rules = [{ url = \"example.com/{ref}/\", to = \"v{version}\" }]"; "url without scheme")]
#[test_case("pin.rules = [{ url = \"https://example.com/{ref}/\", to = \"{tag}\" }]"; "unknown placeholder")]
#[test_case("pin.releases = [\"stable\"]"; "release template without placeholder")]
#[test_case("pin.preset = \"repository\""; "unknown repository")]
#[test_case("pin = { preset = \"rocm\", projects = \"index.md\" }"; "projects file without projects")]
fn rejects_pin_config(config: &str) {
    assert_error(&create_project().with_config(config), "pin --release 2.0.0");
}

#[test_case("terms.sources = [\"terms.md\"]", &[]; "missing source")]
#[test_case("terms.sources = [\"terms.md\"]", &[("terms.md", "Text.\n")]; "source without terms")]
#[test_case("terms.sources = [\"glossary.md\"]\nterms.aliases = { queue = [\"line\"] }", &[("glossary.md", "- stack: a list\n- heap: a tree\n")]; "alias of undefined term")]
#[test_case("terms.shared = [{ from = \"terms.json\" }]", &[("terms.json", "{\"format\":2}")]; "newer shared format")]
#[test_case("terms.shared = [{ from = \"terms.json\" }]", &[("terms.json", "{\"format\":1}")]; "malformed shared file")]
#[test_case("terms.shared = [{ from = \"terms.json\", url = \"site\" }]", &[("terms.json", "{\"format\":1,\"terms\":[]}")]; "invalid shared url")]
fn rejects_glossary(config: &str, files: &[(&str, &str)]) {
    let project = files
        .iter()
        .fold(create_project(), |project, (path, content)| project.with_file(path, content));
    assert_error(&project.with_config(config), "terms list");
}

#[test_case("chek"; "unknown command")]
#[test_case("check --format xml"; "unknown format")]
#[test_case("pin --write --check"; "conflicting flags")]
#[test_case("words add"; "missing word")]
#[test_case("check missing.md"; "missing path")]
#[test_case("pin --preset rocm"; "no release")]
#[test_case("pin --preset rocm --release next"; "invalid release")]
#[test_case("pin --from next"; "invalid old release")]
#[test_case("pin --preset rocm --release 2.0.0 --from 2.0.0"; "old release equal to release")]
#[test_case("pin --preset repo"; "unknown preset")]
#[test_case("pin --report --format sarif"; "report as sarif")]
#[test_case("pin --report --format github"; "report as github")]
#[test_case("words add recieve"; "common typo")]
#[test_case("words add 'two words'"; "phrase as word")]
#[test_case("words audit"; "audit without word list")]
#[test_case("terms export"; "export outside book")]
fn rejects_arguments(arguments: &str) {
    assert_error(&create_project(), arguments);
}

#[test_case("page.md", b"caf\xe9\n", "check"; "invalid utf8")]
#[test_case("page.md", b"a\0b\0\n", "check"; "null byte")]
#[test_case("image.png", b"a", "check image.png"; "unsupported extension")]
#[test_case(".termpin-baseline", b"index.md\n", "check"; "malformed baseline")]
#[test_case("book.toml", b"[book", "check"; "malformed book config")]
fn rejects_file(path: &str, content: &[u8], arguments: &str) {
    assert_error(&create_project().with_file(path, content), arguments);
}

#[test]
fn rejects_empty_project() {
    assert_error(&Project::new(), "check");
}

#[test]
fn rejects_long_extends_chain() {
    let project = (0..10).fold(create_project(), |project, index| {
        project.with_file(&format!("{index}.toml"), format!("extends = '{}.toml'", index + 1))
    });
    assert_error(&project.with_config("extends = '0.toml'"), "check");
}

#[test]
fn rejects_unsupported_source_encoding() {
    let project = Project::new()
        .with_file("conf.py", "project = 'Guide'\nsource_encoding = 'cp437'\n")
        .with_file("index.rst", b"A caf\x82.\n");
    assert_error(&project, "check");
}

use test_case::test_case;

use super::*;
use crate::commands::{BaselineMode, check_workspace};
use crate::testing::TestProject;
use crate::workspace::{SphinxConfig, SphinxValues};

/// Formats the variable `x`: `?` follows an uncertain item, and `...` stands for unknown items.
fn describe_variable(code: &str) -> String {
    let namespace = evaluate_source(&SourceFile::new("conf.py", code)).unwrap();
    let value = namespace.get_value("x");
    let mut words: Vec<String> = value
        .items
        .iter()
        .map(|(text, item)| format!("{text}{}", if item.is_certain { "" } else { "?" }))
        .collect();
    if value.is_incomplete {
        words.push("...".into());
    }
    words.join(" ")
}

#[test_case("x = 'a' \"b\" '\\x63'", "abc" ; "adjacent literals and escapes")]
#[test_case("x: str = 'a'", "a" ; "annotated assignment")]
#[test_case("y = x = 'a'", "a" ; "chained assignment")]
#[test_case("x = 'a'\nx = 'b'", "b" ; "reassignment")]
#[test_case("y = 'a'\nx = y + f'/{y}'", "a/a" ; "string concatenation")]
#[test_case("y = ['b']\nx = ['a'] + y", "a b" ; "list concatenation")]
#[test_case("x = ('a',)\nx += ('b',)", "a b" ; "augmented assignment")]
#[test_case("x = {'a'}\nx |= {'b'}", "a b" ; "set union")]
#[test_case("x = []\nx.append('a')\nx.extend(['b'])\nx.insert(0, 'c')", "a b c" ; "list methods")]
#[test_case("x = ['a', 'b']\nx.remove('a')", "b" ; "removal")]
#[test_case("x = sorted(set(list(('a', *['b']))))", "a b" ; "conversions")]
#[test_case("x = dict({'a': 1}, b=2)\nx['c'] = 3\nx.update(d=4)", "a b c d" ; "dictionary keys")]
#[test_case("x = ['a']\nx = [*globals().get('x', []), 'b']", "a b" ; "line that init suggests")]
#[test_case("globals()['x'] = 'a'", "a" ; "known key of globals")]
#[test_case("with f() as y:\n x = 'a'", "a" ; "with block")]
#[test_case("if c:\n x = 'a'\nelse:\n x = 'a'", "a" ; "branches that agree")]
#[test_case("from y import *\nx = 'a'", "a" ; "assignment after wildcard import")]
#[test_case("x = 'a'\nexec(code, {})", "a" ; "exec in another namespace")]
#[test_case("x = ['a']\nprint(x, ','.join(x), f(**globals()))", "a" ; "read-only calls")]
#[test_case("x = 'a'\nf(x)", "a" ; "immutable argument")]
#[test_case("x = 'a'\n[x for x in y]", "a" ; "comprehension target")]
#[test_case("x = ['a']\ndef f(x):\n x.clear()\ndef g():\n x = []\n x.append('b')", "a" ; "local variables")]
#[test_case("x = ['a']\ny = list(x)\ny.clear()", "a" ; "mutated copy")]
fn evaluates_known_value(code: &str, expected: &str) {
    assert_eq!(describe_variable(code), expected);
}

#[test_case("x = 'a'\nif c:\n x = 'b'", "a? b?" ; "if statement")]
#[test_case("x = 'a' if c else 'b'", "a? b?" ; "conditional expression")]
#[test_case("if c:\n x = ['a', 'b']\nelse:\n x = ['a']", "a b?" ; "item in both branches")]
#[test_case("x = ['a']\ntry:\n x.append('b')\nexcept E:\n pass", "a b?" ; "try block")]
#[test_case("x = ['a']\nfor y in z:\n x.append(y)", "a ..." ; "loop")]
#[test_case("x = ['a']\nc and x.append('b')", "a b?" ; "short circuit")]
#[test_case("x = ['a', f('b'), 'c' + y]", "a ..." ; "computed elements")]
#[test_case("x = ['a']\nx.pop()", "a? ..." ; "mutating method")]
#[test_case("x = ['a']\ndel x[0]", "a? ..." ; "deleted element")]
#[test_case("x = ['a']\nf(patterns=x)", "a? ..." ; "mutable argument")]
#[test_case("x = ['a']\ny = x\ny.clear()", "a? ..." ; "mutated alias")]
#[test_case("x = 'a'\nfrom y import *", "a ..." ; "wildcard import")]
#[test_case("x = 'a'\nfrom y import x", "..." ; "named import")]
#[test_case("x = 'a'\nexec(code)", "a ..." ; "exec call")]
#[test_case("x = 'a'\nglobals().update(y)", "a ..." ; "updated globals")]
#[test_case("x = 'a'\ng = globals()\ng[y] = 1", "a ..." ; "unknown key of globals")]
#[test_case("x = 'a'\nsetattr(sys.modules[__name__], y, 1)", "a ..." ; "module attribute")]
#[test_case("x = 'a'\nx, y = f()", "..." ; "unpacking")]
#[test_case("def f():\n global x\n x = 'b'\nx = 'a'", "a? b?" ; "global statement")]
#[test_case("x = ['a']\ndef setup(app):\n app.config.x += ['b']", "a b?" ; "event handler")]
fn evaluates_unknown_value(code: &str, expected: &str) {
    assert_eq!(describe_variable(code), expected);
}

#[test]
fn bounds_the_length_of_a_doubled_string() {
    assert_eq!(describe_variable(&format!("x = 'a'\n{}", "x += x\n".repeat(100))), "...");
}

fn evaluate_file(code: &str) -> Result<ConfPy> {
    let project = TestProject::new(&[("conf.py", code)]);
    ConfPy::from_file(&*project.system, &project.resolve_path("conf.py"))
}

#[test]
fn reports_the_line_of_a_syntax_error() {
    let error = evaluate_file("a = 1\nb = = 2\n").err().unwrap();
    assert_eq!(error.line(), Some(2));
    assert!(error.message().starts_with("invalid Python syntax: "), "{error}");
}

#[test_case("[", "]" ; "lists")]
#[test_case("f(", ")" ; "calls")]
#[test_case("-", "" ; "unary operators")]
#[test_case("", "+a" ; "binary operators")]
#[test_case("", ".a" ; "attributes")]
#[test_case("", "[a]" ; "subscripts")]
#[test_case("", "()" ; "chained calls")]
#[test_case("lambda a, b: ", "" ; "lambdas")]
#[test_case("f'{", "}'" ; "f-strings")]
fn limits_nesting(prefix: &str, suffix: &str) {
    let build_code = |depth| format!("\nx = {}a{}\n", prefix.repeat(depth), suffix.repeat(depth));
    // A lambda counts as two levels: its keyword and its colon.
    let level_count = if prefix.starts_with("lambda") { 2 } else { 1 };
    assert!(evaluate_file(&build_code(nesting::MAX_DEPTH / level_count - 10)).is_ok());
    let error = evaluate_file(&build_code(100_000)).err().unwrap();
    assert_eq!(error.line(), Some(2));
    assert!(error.message().contains("nested more than 500 levels"), "{error}");
}

#[test]
fn accepts_a_long_flat_list() {
    assert!(evaluate_file(&format!("x = [{}]", "a.b + 'c', ".repeat(5000))).is_ok());
}

const ROCM_CONF_PY: &str = "from rocm_docs import ROCmDocs
exclude_patterns = ['drafts']
docs_core = ROCmDocs('Guide')
docs_core.setup()
for sphinx_var in ROCmDocs.SPHINX_VARS:
    globals()[sphinx_var] = getattr(docs_core, sphinx_var)
";

#[test_case("exclude_patterns = find_drafts()", &["1: `exclude_patterns`"] ; "computed patterns")]
#[test_case("if c:\n exclude_patterns = ['drafts']", &["2: `exclude_patterns`"] ; "conditional pattern with a match")]
#[test_case("if c:\n exclude_patterns = ['other']", &[] ; "conditional pattern without a match")]
#[test_case("from base import *", &["1: `exclude_patterns`"] ; "wildcard import")]
#[test_case("exec(code)\nexclude_patterns = []", &[] ; "patterns assigned after exec")]
#[test_case("if c:\n language = 'de'", &["2: `language`"] ; "conditional language")]
#[test_case("language = 'en' if c else 'en_GB'", &[] ; "conditional English")]
#[test_case("source_suffix = f()", &["1: `source_suffix`"] ; "computed suffix")]
#[test_case("project = f()\nversion = g()\nextensions = h()", &[] ; "irrelevant values")]
#[test_case(ROCM_CONF_PY, &[] ; "older ROCm site")]
fn checks_pages_and_notes_relevant_unknown_settings(code: &str, expected: &[&str]) {
    let project = TestProject::new(&[
        ("conf.py", code),
        ("index.rst", "The kernell."),
        ("drafts/a.rst", "Text."),
    ]);
    assert_eq!(project.run_check(&[]), ["index.rst kernell"]);
    let notes = check_workspace(&project.open_workspace(), BaselineMode::Apply).notes;
    let subjects: Vec<&str> = notes
        .iter()
        .map(|note| note.split_once("conf.py:").unwrap().1.split_once(" is unknown").unwrap().0)
        .collect();
    assert_eq!(subjects, expected);
}

#[test_case("source_suffix = '.txt'", &["robots.txt kernell", "system-requirements.txt kernell"] ; "any name")]
#[test_case("source_suffix = f()", &["robots.txt kernell", "system-requirements.txt kernell"] ; "suffix of the root page")]
#[test_case("source_suffix = '.txt'\nhtml_extra_path = ['robots.txt']", &["system-requirements.txt kernell"] ; "asset")]
fn selects_the_text_files_that_sphinx_reads(code: &str, expected: &[&str]) {
    let project = TestProject::new(&[
        ("conf.py", code),
        ("index.txt", "Text."),
        ("robots.txt", "kernell"),
        ("system-requirements.txt", "kernell"),
    ]);
    assert_eq!(project.run_check(&[]), expected);
}

#[test_case("extensions = []", true ; "list")]
#[test_case("extensions = ('a',)", false ; "tuple")]
#[test_case("if c:\n extensions = []", false ; "conditional list")]
#[test_case("from base import extensions", false ; "imported value")]
fn detects_an_appendable_extensions_list(code: &str, expected: bool) {
    assert_eq!(evaluate_file(code).unwrap().has_extensions_list(), expected);
}

fn build_config(code: &str, values: SphinxValues) -> SphinxConfig {
    let project = TestProject::new(&[("conf.py", code), ("locales/fr/index.po", "")]);
    let directory = project.resolve_path("");
    let values =
        SphinxValues { config_directory: directory.clone(), source_directory: directory, ..values };
    SphinxConfig::from_build(&*project.system, values)
}

#[test_case("project = 'File'\nlanguage = 'de'\ntermpin_check_generated = True" ; "other values")]
#[test_case("project = = 'File'" ; "syntax error")]
fn uses_the_values_of_a_build(code: &str) {
    let values = SphinxValues {
        project_name: Some("Build".into()),
        language: Some("en".into()),
        ..SphinxValues::default()
    };
    let config = build_config(code, values);
    assert_eq!(config.project_name.as_deref(), Some("Build"));
    assert_eq!(config.language.as_deref(), Some("en"));
    assert!(!config.checks_generated_text);
}

#[test]
fn uses_the_file_language_in_the_build_of_a_translation() {
    let values = SphinxValues { language: Some("fr".into()), ..SphinxValues::default() };
    assert_eq!(build_config("language = 'de'", values).language.as_deref(), Some("de"));
}

#[test]
fn locates_only_the_prolog_that_a_build_has() {
    let values = SphinxValues { prolog_text: Some("Taken".into()), ..SphinxValues::default() };
    let config = build_config("rst_prolog = 'Taken' if c else 'Skipped'", values);
    let texts: Vec<&str> = config
        .prologs
        .iter()
        .map(|location| &location.source.text()[location.span.clone()])
        .collect();
    assert_eq!(texts, ["Taken"]);
}

#[test_case("myst_enable_extensions = ['dollarmath']\nexec(code)", &[] ; "math before exec")]
#[test_case("if c:\n myst_enable_extensions = ['dollarmath']", &[] ; "conditional math")]
#[test_case("myst_enable_extensions = []", &["a.md teh"] ; "no math")]
fn does_not_check_text_that_may_be_math(code: &str, expected: &[&str]) {
    let project = TestProject::new(&[("conf.py", code), ("a.md", "Add $a + teh + b$ to it.")]);
    assert_eq!(project.run_check(&[]), expected);
}

#[test]
fn keeps_literal_settings_that_precede_opaque_code() {
    let code = "project = 'Zorvane'\nexclude_patterns = ['private']\nexec(version_file)";
    let project = TestProject::new(&[
        ("conf.py", code),
        ("index.rst", "Zorvane has a frobnix."),
        ("private/glossary.rst", "frobnix\n   A tool."),
    ]);
    assert_eq!(project.run_check(&["index.rst"]), ["index.rst frobnix"]);
}

#[test]
fn checks_pages_beside_an_unparsable_file() {
    let project = TestProject::new(&[("conf.py", "import {{ name }}"), ("a.rst", "The kernell.")]);
    assert_eq!(project.run_check(&[]), ["a.rst kernell"]);
    let notes = check_workspace(&project.open_workspace(), BaselineMode::Apply).notes;
    assert!(notes[0].contains("conf.py:1: invalid Python syntax"), "{notes:?}");
}

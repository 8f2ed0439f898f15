//! Tests of classification, suggestions and `--fix`.

use test_case::test_case;

use crate::commands;
use crate::commands::BaselineMode;
use crate::diagnostic::{Applicability, Diagnostic};
use crate::testing::TestProject;

/// Returns each diagnostic of `page` as its word, its class and its first suggestion, if any.
fn check_page(config: &str, page: &str) -> Vec<String> {
    let project = TestProject::new(&[("termpin.toml", config), ("a.md", page)]);
    let result = commands::check_workspace(&project.open_workspace(), BaselineMode::Apply);
    result.diagnostics.iter().map(format_diagnostic).collect()
}

fn format_diagnostic(diagnostic: &Diagnostic) -> String {
    let word_class = diagnostic.word_class.map_or("advice", |word_class| word_class.as_str());
    let suggestion = diagnostic.suggestions.first().map_or("", String::as_str);
    format!("{} {word_class} {suggestion}", diagnostic.text).trim().to_owned()
}

/// Returns `page` after `--fix`.
fn fix_page(config: &str, page: &str) -> String {
    let project = TestProject::new(&[("termpin.toml", config), ("a.md", page)]);
    let workspace = project.open_workspace();
    let diagnostics = commands::check_workspace(&workspace, BaselineMode::Apply).diagnostics;
    let fixes = commands::fix_words(&workspace, &diagnostics, Applicability::Safe);
    workspace.write_project_files(&fixes.rewrites).unwrap();
    project.read_text("a.md")
}

#[test_case("We recieve it.", "recieve typo receive" ; "known typo")]
#[test_case("A good scheduuler.", "scheduuler typo scheduler" ; "doubled letter")]
#[test_case("Fragmantation is bad.", "Fragmantation typo Fragmentation" ; "title case")]
#[test_case("Wait atleast a day.", "atleast typo at least" ; "missing space")]
#[test_case("It is unzoomable.", "unzoomable term" ; "derivation")]
#[test_case("Use the QZXT unit.", "QZXT term" ; "acronym")]
#[test_case("Set `strider` to the strider.", "strider term" ; "identifier")]
#[test_case("The len field.", "len term" ; "short word")]
#[test_case("All gpus work.", "gpus advice GPUs" ; "case mismatch")]
fn classifies_word_as_typo_or_term(page: &str, expected_prefix: &str) {
    let diagnostics = check_page("", page);
    assert!(diagnostics[0].starts_with(expected_prefix), "{diagnostics:?}");
}

#[test]
fn suggests_frequent_corpus_word() {
    let page = format!("{} One zorbliter.", "A zorblitter. ".repeat(6));
    assert_eq!(check_page("spelling.fail-on = 'typos'", &page), ["zorbliter typo zorblitter"]);
}

#[test_case("NaNs on an SoC, per capita, in OCaml, as U+FFFD." ; "technical names")]
#[test_case("Read setuptools's guide." ; "possessive of technical name")]
#[test_case("<!-- termpin: accept widgets -->\n\nRead widgets's guide." ; "possessive of listed plural")]
#[test_case("De facto, Bona fide and Add-Ons." ; "fixed phrases")]
#[test_case("Use zorp_qux, Qux\\<T> or fast-json." ; "identifiers")]
#[test_case("<i lang=\"fr\">une adresse</i>" ; "other language")]
#[test_case("We know that that is a long long time, and sign-in in time.\n\n| it | it |\n|-|-|" ; "intentional repetition")]
#[test_case("A kernell. <!-- termpin: accept-line -->" ; "pragma on same line")]
#[test_case("<!-- termpin: accept-line -->\n\nA kernell." ; "pragma before line")]
#[test_case("{spelling:word}`zorp` and zorp.\n\n```{spelling:word-list}\nqux\n```\n\nA qux." ; "spelling directives")]
fn accepts_valid_text(page: &str) {
    // The control typo proves that the page is checked.
    assert_eq!(check_page("", &format!("{page}\n\nWe recieve it.")), ["recieve typo receive"]);
}

#[test]
fn limits_trailing_accept_line_pragma_to_its_line() {
    assert_eq!(check_page("", "Fine. <!-- termpin: accept-line -->\nkernell").len(), 1);
}

#[test]
fn accepts_project_name_and_skips_translated_pages() {
    let project = TestProject::new(&[
        ("conf.py", "project = 'Quxly'"),
        ("a.rst", "Quxly"),
        ("a.de.rst", "Hallo"),
        ("user.id.rst", "kernell"),
    ]);
    assert_eq!(project.run_check(&[]), ["user.id.rst kernell"]);
}

#[test]
fn reports_repeated_words() {
    assert_eq!(check_page("", "The\nthe end, of of it."), ["The the typo The", "of of typo of"]);
    assert_eq!(check_page("", "An internationalization internationalization, 1 1.").len(), 1);
}

#[test]
fn suppresses_repeated_word_in_baseline() {
    let project = TestProject::new(&[("a.md", "To the the end.")]);
    assert_eq!(project.run_check(&[]).len(), 1);
    commands::check_workspace(&project.open_workspace(), BaselineMode::Write);
    assert_eq!(project.run_check(&[]), [""; 0]);
}

#[test]
fn preserves_letter_case_in_preferred_terms() {
    let config = "spelling.prefer = { blacklist = 'denylist', 'work group' = 'workgroup', node = 'node.js' }";
    let page = "Blacklists, a BLACKLIST, `blacklist`, a work\ngroup, node.js and blacklisted.";
    assert_eq!(
        fix_page(config, page),
        "Denylists, a DENYLIST, `blacklist`, a workgroup, node.js and blacklisted."
    );
}

#[test_case("a = 'one'", "Use it as shown." ; "single letter")]
#[test_case("new = 'novel'", "Read the news." ; "false plural")]
#[test_case("it = 'device'", "Read its state." ; "pronoun")]
#[test_case("slave = 'child'", "Start two slaves." ; "irregular replacement")]
#[test_case("while = 'although'", "Two whiles nest." ; "replacement is not a noun")]
#[test_case("node = 'Node.js'", "Start two nodes." ; "replacement is a file name")]
fn skips_invalid_plural_of_preferred_term(entry: &str, page: &str) {
    let config = format!("spelling.prefer.{entry}\nspelling.prefer.blacklist = 'denylist'");
    // The control entry proves that plurals are replaced.
    assert_eq!(
        fix_page(&config, &format!("{page} Use blacklists.")),
        format!("{page} Use denylists.")
    );
}

#[test]
fn corrects_typos_in_plain_prose() {
    assert_eq!(
        fix_page("", "Recieve teh data, and seperate it."),
        "Receive the data, and separate it."
    );
}

#[test_case("Il faut une adresse ici." ; "other language")]
#[test_case("They said \"we recieve it\"." ; "quotation")]
#[test_case("> We recieve it." ; "block quote")]
#[test_case("They wrote recieve [sic]." ; "sic")]
#[test_case("Never write *recieve*." ; "emphasis")]
#[test_case("Ask Recieve about it." ; "proper noun")]
#[test_case("Install my-recieve-tool." ; "compound")]
#[test_case("Call arange now." ; "short word")]
fn skips_unsafe_correction(page: &str) {
    // The control typo proves that fixes are applied.
    let actual = fix_page("", &format!("{page}\n\nWe seperate it."));
    assert_eq!(actual, format!("{page}\n\nWe separate it."));
}

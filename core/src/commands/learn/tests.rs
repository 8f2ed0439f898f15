//! Tests of `termpin words learn`, and of the classes that it promises to follow.

use std::collections::BTreeSet;

use proptest::prelude::*;
use test_case::test_case;

use super::{LearnPlan, build_learn_plan};
use crate::commands::{BaselineMode, check_workspace};
use crate::diagnostic::{Diagnostic, Rule, WordClass};
use crate::spelling::audit::find_listed_typo_correction;
use crate::testing::{TestProject, build_proptest_config};

fn learn_words(project: &TestProject) -> LearnPlan {
    let plan = build_learn_plan(&project.open_workspace()).unwrap();
    plan.write_files(&*project.system).unwrap();
    plan
}

fn collect_entries(plan: &LearnPlan) -> Vec<&str> {
    let entries = plan.new_words.values().flatten().map(|word| word.entry.as_str());
    BTreeSet::from_iter(entries).into_iter().collect()
}

fn collect_errors(project: &TestProject) -> Vec<Diagnostic> {
    let mut diagnostics =
        check_workspace(&project.open_workspace(), BaselineMode::Apply).diagnostics;
    diagnostics.retain(Diagnostic::is_error);
    diagnostics
}

/// Builds a page that uses each word as often as its count says.
fn build_page(word_counts: &[(&str, usize)]) -> String {
    word_counts
        .iter()
        .map(|(word, count)| format!("We use {word} here.\n\n").repeat(*count))
        .collect()
}

#[test_case(&[("quxlet's", 1), ("Quxlets", 1), ("QUXLET", 1)], &["quxlet"], &[] ; "forms share an entry")]
#[test_case(&[("QuxJax", 8), ("Quxjax", 1)], &["QuxJax"], &["Quxjax"] ; "rare spelling")]
#[test_case(&[("QuxJax", 3), ("QuxJAX", 2)], &["QuxJAX", "QuxJax"], &[] ; "two usual spellings")]
#[test_case(&[("QuxJax", 8), ("quxjax", 1), ("`quxjax`", 1)], &["QuxJax", "quxjax"], &[] ; "identifier")]
#[test_case(&[("QuxJax", 8), ("quxjax-tools", 1)], &["QuxJax"], &[] ; "package name")]
#[test_case(&[("Quxlet", 6), ("quxlet", 1)], &["quxlet"], &[] ; "ordinary word in titles")]
#[test_case(&[("quxlet", 4), ("QuxLets", 1)], &["QuxLets", "quxlet"], &[] ; "plural in another case")]
#[test_case(&[("utf9", 1), ("UTF9", 1)], &["utf9"], &[] ; "variant that passes as a name with digits")]
#[test_case(&[("widht", 3), ("`widht`", 9)], &[], &["widht"] ; "known typo in code")]
fn learns_entries(
    word_counts: &[(&str, usize)],
    expected_entries: &[&str],
    expected_errors: &[&str],
) {
    let project = TestProject::new(&[("a.md", &build_page(word_counts))]);
    assert_eq!(collect_entries(&learn_words(&project)), expected_entries);
    let errors = BTreeSet::from_iter(collect_errors(&project).into_iter().map(|error| error.text));
    assert_eq!(Vec::from_iter(errors), expected_errors);
}

#[test_case("", 8, 1, Rule::WrongCase, WordClass::Typo ; "rare spelling of an unknown word")]
#[test_case("", 3, 1, Rule::UnknownWord, WordClass::Term ; "usual spelling of an unknown word")]
#[test_case("QuxJax", 2, 3, Rule::WrongCase, WordClass::Term ; "more frequent than the listed form")]
#[test_case("QuxJax", 3, 3, Rule::WrongCase, WordClass::Typo ; "as frequent as the listed form")]
#[test_case("QuxJax", 0, 1, Rule::WrongCase, WordClass::Typo ; "single use")]
fn classifies_spelling_by_frequency(
    wordlist: &str,
    other_count: usize,
    own_count: usize,
    expected_rule: Rule,
    expected_class: WordClass,
) {
    let page = build_page(&[("QuxJAX", own_count), ("QuxJax", other_count)]);
    let errors = collect_errors(&TestProject::new(&[("a.md", &page), (".wordlist.txt", wordlist)]));
    assert_eq!((errors[0].rule, errors[0].word_class), (expected_rule, Some(expected_class)));
}

#[test]
fn keeps_project_name_accepted_when_another_site_has_another_spelling() {
    let project = TestProject::new(&[
        ("README.md", "We use QUXJAX here."),
        ("docs/conf.py", "project = 'QuxJax'"),
        ("docs/index.rst", "We use QuxJax here."),
    ]);
    learn_words(&project);
    assert_eq!(project.run_check(&[]), [""; 0]);
}

#[test]
fn does_not_repeat_root_entry_in_site_list() {
    let project = TestProject::new(&[
        ("README.md", "We use QZXT here."),
        ("docs/conf.py", ""),
        ("docs/.wordlist.txt", ""),
        ("docs/index.rst", "We use QZXT and QZXV here."),
    ]);
    learn_words(&project);
    assert_eq!(project.read_text(".wordlist.txt"), "QZXT\n");
    assert_eq!(project.read_text("docs/.wordlist.txt"), "QZXV\n");
}

#[test]
fn removes_learned_words_from_baseline() {
    let project = TestProject::new(&[("a.md", "We recieve QZXT.")]);
    check_workspace(&project.open_workspace(), BaselineMode::Write);
    learn_words(&project);
    assert_eq!(project.run_check(&[]), [""; 0]);
    assert!(project.read_text(".termpin-baseline").ends_with("\na.md\trecieve\n"));
}

const WORDS: [&str; 26] = [
    "quxjax",
    "Quxjax",
    "QuxJax",
    "QuxJAX",
    "QUXJAX",
    "QuxJaxes",
    "quxjax-tools",
    "`quxjax`",
    "kernell",
    "Kernell",
    "KERNELL",
    "kernells",
    "KernelL",
    "`kernell`",
    "widht",
    "Widht's",
    "WIDHT",
    "`widht`",
    "numpy",
    "NumPY",
    "systemd",
    "SystemD",
    "qzx",
    "QZX",
    "QZXs",
    "qzx9",
];

fn generate_page() -> impl Strategy<Value = String> {
    let word_count = (prop::sample::select(&WORDS[..]), prop::sample::select(&[1, 1, 2, 11][..]));
    prop::collection::vec(word_count, 0..7).prop_map(|word_counts| build_page(&word_counts))
}

proptest! {
    #![proptest_config(build_proptest_config())]

    #[test]
    fn accepts_exactly_the_likely_terms(
        page in generate_page(),
        readme in prop::option::of(generate_page()),
        project_name in "(|QuxJax|qzx)",
        wordlist in "(|QuxJax|Kernell|QZX)",
        wordlist_path in "(docs/)?\\.wordlist\\.txt",
    ) {
        let project = TestProject::new(&[
            ("README.md", readme.as_deref().unwrap_or_default()),
            ("docs/conf.py", &format!("project = '{project_name}'\nextensions = ['myst_parser']")),
            ("docs/index.md", &page),
            (&wordlist_path, &wordlist),
        ]);
        let errors_before = collect_errors(&project);
        let plan = learn_words(&project);
        let errors_after = collect_errors(&project);

        let is_skipped = |word: &str| plan.skipped_words.iter().any(|skipped| skipped.word == word);
        // Only sites that share a list can disagree about the variants of a word.
        prop_assert!(readme.is_some() || plan.skipped_words.is_empty(), "{:?}", plan.skipped_words);
        for error in &errors_after {
            let previous = errors_before.iter().find(|previous| previous.location == error.location);
            prop_assert!(previous.is_some(), "new error: {error}");
            let was_typo = previous.unwrap().word_class == Some(WordClass::Typo);
            prop_assert!(was_typo || is_skipped(&error.text), "term still fails: {error}");
        }
        let entries = collect_entries(&plan);
        for typo in errors_before.iter().filter(|error| error.word_class == Some(WordClass::Typo)) {
            let is_term_elsewhere = errors_before
                .iter()
                .any(|error| error.text == typo.text && error.word_class == Some(WordClass::Term));
            let is_exempt = typo.location.source.text()[typo.location.span.end..].starts_with('-');
            let is_own_entry = readme.is_some() && entries.contains(&typo.text.as_str());
            let still_fails = errors_after.iter().any(|error| error.location == typo.location);
            prop_assert!(still_fails || is_term_elsewhere || is_exempt || is_own_entry, "typo passes: {typo}");
        }
        prop_assert!(entries.iter().all(|entry| find_listed_typo_correction(entry).is_none()));
        let second_plan = learn_words(&project);
        prop_assert_eq!(collect_entries(&second_plan), [""; 0]);
    }
}

//! Accepted words, letter case, suggestions and languages.

use test_case::test_case;

use crate::support::Project;

#[test_case("ROCm", "ROCm's and ROCm’s driver doesn’t stop. ROCM too.", &[]; "possessives and upper case")]
#[test_case("gfx942\nrocm-smi\nib_core", "gfx942, rocm-smi-based, ib_core", &[]; "compound entries")]
#[test_case("gfx\nrocm\nsmi", "gfx942 and rocm-smi", &[]; "compounds of entries")]
#[test_case("gfx942\nrocm-smi", "gfx90 and smi", &["gfx90", "smi"]; "parts of entries")]
#[test_case("workgroup\nXCD\nsubquery", "Workgroups, XCDs, subqueries, subquerys", &["subquerys"]; "plurals")]
#[test_case("# a kernell\n\nmallok # why\nC#", "kernell, mallok and why", &["kernell"]; "comments")]
#[test_case("", "colour, color, naïve, Linux's, CPUs, Кернел, the users's", &["users's"]; "empty list")]
#[test_case("Schrödinger", "Schro\u{308}dinger, Schr&ouml;dinger", &[]; "combining mark and entity")]
fn matches_word_list_entries(word_list: &str, page: &str, expected: &[&str]) {
    let project = Project::from_files(&[(".wordlist.txt", word_list), ("page.md", page)]);
    assert_eq!(project.find_misspellings(), expected);
}

fn encode_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test_case(|text| text.into(); "utf8")]
#[test_case(|text| format!("\u{feff}{text}").into(); "utf8 with bom")]
#[test_case(|text| encode_utf16(text, u16::to_le_bytes); "utf16 little endian")]
#[test_case(|text| encode_utf16(text, u16::to_be_bytes); "utf16 big endian")]
fn decodes_word_list(encode: fn(&str) -> Vec<u8>) {
    let project = Project::from_files(&[("a.md", "mallok Schrödinger kernell zorp")])
        .with_file(".wordlist.txt", encode("mallok\r\n\r\nSchrödinger \r\nkernell"));
    assert_eq!(project.find_misspellings(), ["zorp"]);
}

#[test]
fn accepts_words_of_all_lists_and_glossary() {
    let project = Project::from_files(&[
        ("termpin.toml", "spelling.wordlists = ['a.txt', 'b.txt']"),
        ("a.txt", "mallok"),
        ("b.txt", "kernell"),
        ("glossary.md", "- Wavefront: threads\n"),
        ("page.md", "mallok kernell wavefronts zorp"),
    ]);
    assert_eq!(project.run_termpin("check page.md --format json").select_field("text"), ["zorp"]);
}

#[test]
fn suggests_expected_case() {
    let project = Project::from_files(&[
        (".wordlist.txt", "rocBLAS\nPyTorch\nNVCC"),
        ("termpin.toml", "spelling.exact-case = ['nvcc']"),
        ("page.md", "RocBLAS and Pytorch's NVCC, nvcc on linux"),
    ]);
    let output = project.run_termpin("check --format json");
    assert_eq!(output.select_field("rule"), ["wrong-case"; 4]);
    let expected = ["rocBLAS", "PyTorch's", "nvcc", "Linux"].map(|word| format!("[\"{word}\"]"));
    assert_eq!(output.select_field("suggestions"), expected);
}

#[test_case("hipBLSA", "hipBLAS"; "listed word")]
#[test_case("Kerenl", "Kernel"; "capitalized word")]
#[test_case("recieved", "received"; "transposition")]
#[test_case("schedulerr", "scheduler"; "doubled letter")]
#[test_case("throuhgptu", "throughput"; "two transpositions")]
#[test_case("eachother", "each other"; "missing space")]
fn ranks_intended_word_first(typo: &str, expected: &str) {
    let project = Project::from_files(&[(".wordlist.txt", "hipBLAS"), ("a.md", typo)]);
    let output = project.run_termpin("check --format json");
    assert_eq!(output.select_fields(["text", "suggestions/0"]), [[typo, expected]]);
}

#[test_case("en-US", "colour"; "american")]
#[test_case("en-GB", "color"; "british")]
fn reports_spelling_of_other_dialect(language: &str, expected: &str) {
    let project = Project::from_files(&[("page.md", "colour color")])
        .with_config(&format!("spelling.language = '{language}'"));
    assert_eq!(project.find_misspellings(), [expected]);
}

#[test]
fn requires_dictionary_for_other_language() {
    let project = Project::from_files(&[
        ("book.toml", "[book]\nlanguage = 'de'\n"),
        ("src/SUMMARY.md", "- [Die](page.md)"),
        ("src/page.md", "Die Bäume und Boume"),
    ]);
    let output = project.run_termpin("check --format json");
    assert_eq!(output.select_fields(["rule", "line"]), [["no-dictionary", "2"]]);

    let output = project
        .with_config("spelling.language = 'de.dic'")
        .with_file("de.aff", b"SET ISO8859-1\nTRY \xe4u\nSFX E Y 1\nSFX E 0 e .\n")
        .with_file("de.dic", b"3\ndie\nund\nB\xe4um/E\n")
        .run_termpin("check --format json");
    assert_eq!(output.select_fields(["text", "suggestions/0"]), [["Boume", "Bäume"]]);
}

#[test]
fn uses_last_language_assignment_in_conf_py() {
    let project =
        Project::from_files(&[("conf.py", "language = None\nlanguage = 'de'"), ("a.rst", "Bäume")]);
    assert_eq!(project.run_termpin("check --format json").select_field("rule"), ["no-dictionary"]);
}

#[test]
fn accepts_abbreviation_only_with_its_suffix() {
    let page = "An eqn. B, eqn C, Lee et al. de facto Add-ons IPv6 et all";
    let project = Project::from_files(&[(".wordlist.txt", "eqn."), ("a.md", page)]);
    assert_eq!(project.find_misspellings(), ["eqn", "et"]);
}

#[test]
fn accepts_hunspell_entry_only_with_its_punctuation() {
    let project = Project::from_files(&[
        ("termpin.toml", "spelling.language = 'de.dic'"),
        ("de.aff", "WORDCHARS .-\n"),
        ("de.dic", "3\nusw.\nund\nArbeits-\n"),
        ("a.md", "Arbeits- und usw. 100%ig und Arbeits und usw"),
    ]);
    assert_eq!(project.find_misspellings(), ["Arbeits", "usw"]);
}

#[test_case("warning", &["warning"]; "warning")]
#[test_case("off", &[]; "off")]
fn level_sets_severity(level: &str, expected_severities: &[&str]) {
    let output = Project::from_files(&[("page.md", "kernell")])
        .with_config(&format!("spelling.level = '{level}'"))
        .run_termpin("check --format json")
        .assert_exit_code(0);
    assert_eq!(output.select_field("severity"), expected_severities);
}

#[test_case("It costs $5 for the kernell or US$10."; "dollar signs")]
#[test_case("Set <var> or <template> to it.\n\nA kernell."; "unclosed tags")]
#[test_case("{{#include\t../part.txt}}"; "include with tab")]
fn checks_words_near_ambiguous_markup(page: &str) {
    let project = Project::from_files(&[
        ("book.toml", "[preprocessor.termpin]"),
        ("src/SUMMARY.md", "- [Page](a.md)\n"),
        ("src/a.md", page),
        ("part.txt", "kernell"),
    ]);
    assert_eq!(project.find_misspellings(), ["kernell"]);
}

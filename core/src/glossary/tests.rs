//! Tests of glossary parsing and merging.

use test_case::test_case;

use super::Term;
use crate::commands;
use crate::diagnostic::Rule;
use crate::testing::TestProject;

fn load_terms(file_name: &str, text: &str) -> Vec<Term> {
    let config = format!("terms.sources = ['{file_name}']");
    let project = TestProject::new(&[("termpin.toml", &config), (file_name, text)]);
    project.load_policy().glossary().terms.clone()
}

fn join_names(terms: &[Term]) -> Vec<String> {
    terms.iter().map(|term| term.names.join("|")).collect()
}

#[test_case("table.md", "# Terms\n\nIntro: here.\n\n| Term | Meaning |\n|-|-|\n| warp | Some threads |\n| grid | All |" ; "markdown table")]
#[test_case("columns.md", "| No | Definition | Name |\n|-|-|-|\n| 1 | Some threads | warp |\n| 2 | All | grid |" ; "reordered columns")]
#[test_case("numbered.md", "| | | |\n|-|-|-|\n| 1 | warp | Some threads |\n| 2 | grid | All |" ; "numbered rows")]
#[test_case("html.md", "<dl><dt>warp<dd>Some threads<dt>grid<dd>All</dl>" ; "html definition list")]
#[test_case("definitions.md", "warp\n: Some threads\n\ngrid\n: All\n" ; "markdown definition list")]
#[test_case("bullets.md", "- [Index](#a) - b\n- **warp** : Some\nthreads\n- \"grid\" = All\n\n## See also\n\nMore." ; "bullets")]
#[test_case("dashes.md", "* warp - Some threads\n* `grid`: All\n" ; "dash separators")]
#[test_case("breaks.md", "- **warp**\\\n  Some threads\n- **grid**<br>All\n" ; "line breaks")]
#[test_case("bold.md", "**warp:** Some threads\n\n**grid** — All\n\n**Note**: no term." ; "bold names")]
#[test_case("headings.md", "# G\n\n- [warp](#warp)\n\n## Parts\n\n### warp\nSome threads\n\n### grid\nAll\n\n## Sources\nA." ; "markdown headings")]
#[test_case("abbreviations.md", "*[warp]: Some threads\n*[grid]: All\n" ; "abbreviation lines")]
#[test_case("directive.md", "```{glossary}\nwarp\n  Some\n  threads\n\ngrid\n  All\n```" ; "myst directive")]
#[test_case("directive.rst", ".. glossary::\n   :sorted:\n\n   warp : w\n      Some\n      threads\n\n   grid\n      All" ; "rst directive")]
#[test_case("definitions.rst", "warp\n   Some\n   threads\n\ngrid\n   All\n" ; "rst definition list")]
#[test_case("headings.rst", "G\n===\n\nwarp\n----\n\nSome threads\n\ngrid\n----\n\nAll\n" ; "rst headings")]
#[test_case("list.rst", ".. list-table::\n\n   * - Name\n     - Description\n   * - warp\n     - Some threads\n   * - grid\n     - All" ; "rst list table")]
#[test_case("simple.rst", "====  =======\nTerm  Meaning\n====  =======\nwarp  Some threads\ngrid  All\n====  =======" ; "rst simple table")]
#[test_case("grid.rst", "+------+---------+\n| warp | Some    |\n|      | threads |\n+------+---------+\n| grid | All     |\n+------+---------+" ; "rst grid table")]
#[test_case("wrapped.csv", "warp,\"Some\nthreads\"\ngrid,All\n" ; "multiline csv field")]
#[test_case("pasted.txt", "Our terms\n\nTerm\tDefinition\nwarp\tSome threads\n\ngrid\tAll\n\nThanks!" ; "tab separated text")]
#[test_case("lines.txt", "warp: Some threads\ngrid: All\n" ; "plain lines")]
#[test_case("old-mac.csv", "Term,Definition\rwarp,Some threads\rgrid,All" ; "carriage return line endings")]
#[test_case("sorted.csv", "Category,Term,Definition\nThreads,warp,Some threads\nThreads,grid,All\n" ; "category column")]
#[test_case("saved.csv", "\u{feff}Terms, 2nd edition;\r\n;\r\nTERM;DEFINITION\r\nwarp;Some threads\r\n;\r\ngrid;All\r\n" ; "spreadsheet export")]
fn parses_each_format(file_name: &str, text: &str) {
    let terms = load_terms(file_name, text);
    let definitions: Vec<_> = terms.iter().map(|term| term.definition.to_plain_text()).collect();
    assert_eq!(join_names(&terms), ["warp", "grid"]);
    assert_eq!(definitions, ["Some threads", "All"]);
}

#[test_case("host, host cpu", "host|host cpu", None ; "comma")]
#[test_case("Warp / Wavefront", "Warp|Wavefront", None ; "spaced slash")]
#[test_case("Compute Unit (CU)", "Compute Unit|CU", Some("Compute Unit") ; "parenthesized acronym")]
#[test_case("LDS (Local Data Share)", "LDS|Local Data Share", Some("Local Data Share") ; "parenthesized expansion")]
#[test_case("One Step, Many Lanes (OSML)", "One Step, Many Lanes|OSML", Some("One Step, Many Lanes") ; "comma in expansion")]
#[test_case("L2/L1", "L2|L1", None ; "unspaced slash")]
#[test_case("I/O", "I/O", None ; "single letters")]
#[test_case("TCP/IP", "TCP/IP", None ; "two letter part")]
#[test_case("SHA-224/384", "SHA-224/384|SHA-224|SHA-384", None ; "numbered variants")]
#[test_case("Load/store unit", "Load/store unit", None ; "slash in phrase")]
#[test_case("tile (deprecated) 👎", "tile", None ; "qualifier and emoji")]
fn splits_label_into_names(label: &str, expected_names: &str, expected_expansion: Option<&str>) {
    let terms = load_terms("g.md", &format!("- **{label}**: A thing."));
    assert_eq!(join_names(&terms), [expected_names]);
    assert_eq!(terms[0].expansion.as_deref(), expected_expansion);
}

#[test]
fn adds_leading_acronym_as_alias() {
    let terms =
        load_terms("g.md", "## Ring buffer\n\nA ring buffer (RB) wraps.\n\n## grid\n\nAll.");
    assert_eq!(join_names(&terms), ["Ring buffer|RB", "grid"]);
}

#[test_case("g.md", "## warp\n\nA.\n\n- Old: 64\n- New: 32\n\n## grid\n\nB." ; "bullets in definition")]
#[test_case("g.md", "# G\n\n## warp\n\nA.\n\n### Example\n\nC.\n\n## grid\n\nB." ; "example subheading")]
#[test_case("g.md", "## Terms\n\nThese:\n\n- warp: A\n- grid: B\n\n## Notes\n\nC." ; "section headings")]
#[test_case("g.md", "**warp**  \nA.\n\n- **grid** The whole." ; "bold names without separator")]
#[test_case("g.md", "| | |\n|-|-|\n| warp | A |\n| grid | B |" ; "empty header")]
#[test_case("g.md", "| Begriff | Bedeutung |\n|-|-|\n| warp | A |\n| grid (GPU) | B |" ; "unrecognized header")]
#[test_case("g.rst", ".. list-table::\n\n   * - warp\n     - A\n   * - grid\n     - B" ; "no header")]
fn ignores_text_that_resembles_an_entry(file_name: &str, text: &str) {
    assert_eq!(join_names(&load_terms(file_name, text)), ["warp", "grid"]);
}

#[test_case("See :doc:`/topics/memory-pools`.", "See memory pools." ; "doc role")]
#[test_case("See :ref:`a\n      b`.", "See a b." ; "multiline role")]
#[test_case("A :class:`~gpu.Stream` or :attr:`its flag <gpu.flag>`.", "A Stream or its flag." ; "python roles")]
#[test_case("A :cpp:class:`vector<int>`.", "A vector<int>." ; "cpp template")]
#[test_case("Up to :setting:`max_size`, as in :pep:`8`.", "Up to max_size, as in PEP 8." ; "custom and pep roles")]
#[test_case("2\\ :sup:`20` of H\\ :sub:`2`\\ O.", "2²⁰ of H₂O." ; "superscript and subscript")]
fn renders_rst_definition_as_plain_text(raw_definition: &str, expected: &str) {
    let terms = load_terms("g.rst", &format!(".. glossary::\n\n   warp\n      {raw_definition}\n"));
    assert_eq!(terms[0].definition.to_plain_text(), expected);
}

#[test_case(120, 1 ; "at limit")]
#[test_case(121, 0 ; "over limit")]
fn limits_name_length_in_characters(character_count: usize, expected_term_count: usize) {
    let text = format!(".. glossary::\n\n   {}\n      A name.\n", "é".repeat(character_count));
    let project = TestProject::new(&[("terms.rst", &text)]);
    assert_eq!(project.load_policy().glossary().terms.len(), expected_term_count);
}

#[test]
fn parses_list_item_with_long_multibyte_name() {
    let name = "語".repeat(50);
    assert_eq!(join_names(&load_terms("g.md", &format!("- {name}: A name."))), [name]);
}

#[test]
fn treats_csv_field_as_literal_text() {
    let terms = load_terms("g.csv", "a1,# of *x* in <y>");
    assert_eq!(terms[0].definition.to_plain_text(), "# of *x* in <y>");
}

#[test]
fn parses_one_term_per_file_in_glossary_directory() {
    let project = TestProject::new(&[
        ("glossary/grid.md", "# grid\n\nAll threads."),
        ("glossary/warp.md", "# warp\n\nSome threads."),
    ]);
    assert_eq!(join_names(&project.load_policy().glossary().terms), ["grid", "warp"]);
}

#[test]
fn merges_acronym_rows_and_warns_on_conflicts() {
    let project = TestProject::new(&[
        ("termpin.toml", "terms.sources = ['a.md', 'b.md']"),
        ("a.md", "| Acronym | Expansion |\n|-|-|\n| CU | Compute Unit |\n\n- grid: One.\n"),
        ("b.md", "- Compute units: Processors.\n- Grid: Another.\n"),
    ]);
    let (terms, warnings) = commands::list_terms(&project.open_workspace()).unwrap();
    assert_eq!(join_names(&terms), ["CU|Compute units", "grid"]);
    assert_eq!(terms[0].expansion.as_deref(), Some("Compute Unit"));
    assert_eq!(terms[0].definition.to_plain_text(), "Processors.");
    assert_eq!(terms[1].definition.to_plain_text(), "One.");
    assert_eq!(
        warnings.iter().map(|warning| warning.rule).collect::<Vec<_>>(),
        [Rule::DuplicateTerm]
    );
}

#[test]
fn warns_on_glossary_without_terms() {
    let project = TestProject::new(&[("glossary.md", "# Glossary\n\nA warp is some threads.")]);
    let (terms, warnings) = commands::list_terms(&project.open_workspace()).unwrap();
    assert!(terms.is_empty());
    assert_eq!(warnings[0].rule, Rule::UnreadEntry);
}

#[test]
fn reports_unreadable_include_as_error() {
    let glossary = ("GLOSSARY.md", "- grid: All.\n\n{{#include more.txt}}");
    let project = TestProject::new_book(&[glossary, ("src/a.md", "A grid.")]);
    project.system.set_file(project.resolve_path("more.txt"), b"- caf\xe9: A shop.".as_slice());
    let policy = project.load_policy();
    let error_paths: Vec<_> =
        policy.loaded_glossary.errors.iter().filter_map(|error| error.path()).collect();
    assert_eq!(error_paths, [project.resolve_path("more.txt")]);
    assert_eq!(join_names(&policy.glossary().terms), ["grid"]);
}

#[test_case("todo:: Secret." ; "todo")]
#[test_case("only:: staff" ; "only")]
#[test_case("ifconfig:: staff" ; "ifconfig")]
fn omits_conditional_directive_from_definition(directive: &str) {
    let hidden = format!("   .. {directive}\n\n      Secret too.\n");
    let source = format!("warp\n   Some threads.\n\n{hidden}\ngrid\n{hidden}");
    let terms = load_terms("terms.rst", &source);
    assert_eq!(join_names(&terms), ["warp"]);
    assert_eq!(terms[0].definition.to_plain_text(), "Some threads.");
}

#[test]
fn omits_hidden_html_from_definition() {
    let terms =
        load_terms("terms.md", "## warp\n\nSome threads.\n\n## grid\n\n<p hidden>Secret.</p>");
    assert_eq!(join_names(&terms), ["warp"]);
}

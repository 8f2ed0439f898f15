use test_case::test_case;

use crate::markup::tests::assert_prose;
use crate::markup::{BLOCK_SEPARATOR, Dialect, Format, ParsedText, Style, SyntaxOptions};

const RST: Format = Format::Page(Dialect::Rst);

fn parse_rst(source: &str) -> ParsedText {
    ParsedText::new(source, RST, &SyntaxOptions::default()).unwrap()
}

fn is_conditional(parsed: &ParsedText, word: &str) -> bool {
    let start = parsed.text.find(word).unwrap();
    parsed.collect_styles(&(start..start + word.len())).contains(Style::CONDITIONAL)
}

#[test_case(".. todo:: Secret" ; "on the directive line")]
#[test_case(".. todo::\n   Secret" ; "on the next line")]
#[test_case(".. todo:: Secret\n   :class: urgent" ; "before an option")]
#[test_case(".. todo::\n\n   Secret" ; "after a blank line")]
fn styles_todo_text_as_conditional(directive: &str) {
    let parsed = parse_rst(&format!("{directive}\n\nPublic"));
    assert!(is_conditional(&parsed, "Secret"));
    assert!(!is_conditional(&parsed, "Public"));
}

#[test_case(".. todo:: Run the kernell::\n\n      mallok\n\n   kernell" ; "literal block")]
#[test_case(".. todo::\n   >>> mallok\n\n   kernell" ; "doctest block")]
fn parses_text_after_todo_as_blocks(source: &str) {
    assert_prose(&[source], RST, &SyntaxOptions::default());
}

/// Returns the parsed text of `paragraph`, followed by a definition of `|sub|`.
fn expand_substitution(paragraph: &str, codes: &str, options: &str) -> String {
    let parsed = parse_rst(&format!("{paragraph}\n\n.. |sub| unicode:: {codes}\n   {options}\n"));
    parsed.text.trim_matches(BLOCK_SEPARATOR).to_owned()
}

#[test_case("a |sub| b", ":trim:" => "a—b" ; "both sides")]
#[test_case("a |sub| b", ":ltrim:" => "a— b" ; "left side")]
#[test_case("a |sub| b", ":rtrim:" => "a —b" ; "right side")]
#[test_case("a |sub| b", ":ltrim:\n   :rtrim:" => "a—b" ; "two options")]
#[test_case("a\n|sub|\nb", ":trim:" => "a—b" ; "line breaks")]
#[test_case("*a* |sub| |sub| *b*", ":trim:" => "a——b" ; "adjacent markup")]
#[test_case("a |SUB| b", ":trim:" => "a—b" ; "name in another case")]
#[test_case("a |sub| b", "" => "a … b" ; "no option")]
#[test_case("a |other| b", ":trim:" => "a … b" ; "other substitution")]
#[test_case("a |sub|_ b", ":trim:" => "a … b" ; "hyperlink reference")]
fn trims_whitespace_around_substitution(paragraph: &str, options: &str) -> String {
    expand_substitution(paragraph, "U+2014", options)
}

#[test_case("233" => "aéb" ; "decimal")]
#[test_case("0xE9 xe9 \\xE9 U+00E9 uE9 \\u00e9 &#xE9;" => "aéééééééb" ; "hexadecimal")]
#[test_case("0xE9 .. e with acute" => "aéb" ; "comment")]
#[test_case("Up 0xE9" => "aUpéb" ; "verbatim word")]
#[test_case("0x110000" => "a … b" ; "invalid code")]
#[test_case("0" => "a … b" ; "control character")]
fn decodes_character_codes(codes: &str) -> String {
    expand_substitution("a |sub| b", codes, ":trim:")
}

#[test_case("{definition}\n\nThe docu |shy| mentation has a kernell." ; "definition first")]
#[test_case("The docu |shy| mentation has a kernell.\n\n{definition}" ; "reference first")]
#[test_case(".. csv-table::\n\n   docu |shy| mentation, kernell\n\n{definition}" ; "table cell")]
fn checks_word_joined_by_soft_hyphen_as_one_word(template: &str) {
    let source = template.replace("{definition}", ".. |shy| unicode:: 0xAD\n   :trim:");
    assert_prose(&[&source], RST, &SyntaxOptions::default());
}

#[test]
fn maps_replacement_of_equal_length_to_whole_reference() {
    let parsed = parse_rst("|é|\n\n.. |é| unicode:: 0xE0 0xE8\n   :trim:\n");
    let start = parsed.text.find('è').unwrap();
    assert_eq!(parsed.to_source_range(&(start..start + 'è'.len_utf8())), 0.."|é|".len());
}

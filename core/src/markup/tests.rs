//! Tests of prose extraction. In each page, every `kernell` is prose and must be reported at its
//! exact source offset. `mallok` is never prose and must not be reported.

use test_case::test_case;

use super::{Dialect, DollarMathMode, Format, ParsedText, SyntaxOptions};
use crate::spelling::SpellChecker;

/// Asserts that the misspellings in each of `pages` are exactly its occurrences of `kernell`.
pub(super) fn assert_prose(pages: &[&str], format: Format, syntax: &SyntaxOptions) {
    assert!(!pages.is_empty(), "`pages` must contain at least one page");
    let spell_checker = SpellChecker::default();
    for page in pages {
        let parsed = ParsedText::new(page, format, syntax).unwrap();
        let misspellings = spell_checker.find_misspellings(&parsed);
        let actual: Vec<_> = misspellings
            .iter()
            .map(|misspelling| (misspelling.source_range.start, misspelling.word.as_str()))
            .collect();
        let expected: Vec<_> = page.match_indices("kernell").collect();
        assert_eq!(actual, expected, "{format:?}: {page}");
    }
}

fn assert_sphinx_myst_prose(page: &str) {
    let syntax = SyntaxOptions {
        is_sphinx: true,
        dollar_math: DollarMathMode::Permissive,
        has_inline_attributes: true,
        ..SyntaxOptions::default()
    };
    assert_prose(&[page], Format::Page(Dialect::Myst), &syntax);
}

fn assert_mdbook_prose(page: &str) {
    let syntax =
        SyntaxOptions { dollar_math: DollarMathMode::Disabled, ..SyntaxOptions::default() };
    assert_prose(&[page], Format::Page(Dialect::MdBook), &syntax);
}

#[test_case("The kernell\n===========\n" ; "underlined title")]
#[test_case("=========\n kernell\n=========\n" ; "overlined title")]
#[test_case("A *kernell*, **kernell**, ``mallok``, `mallok` and |mallok|." ; "inline markup")]
#[test_case("Run ``mallok`` on the kernell then ``mallok``." ; "text between literals")]
#[test_case(":ref:`kernell <mallok>` :doc:`mallok` :math:`mallok` :py:func:`mallok <mallok>`" ; "prefix roles")]
#[test_case("`mallok`:code: and `kernell`:strong:" ; "suffix roles")]
#[test_case("`kernell <https://a.example/mallok>`_ and https://a.example/mallok_(mallok)" ; "links")]
#[test_case("`the\nkernell <https://a.example/\nmallok>`_" ; "wrapped link")]
#[test_case(".. _mallok:\n\n.. _mallok mallok: https://a.example/mallok\n\nkernell" ; "targets")]
#[test_case(".. mallok\n   mallok\n\nkernell\n\n..\n\n   kernell" ; "comments")]
#[test_case("kernell::\n\n   mallok\n\nkernell\n\n::\n\n> mallok" ; "literal blocks")]
#[test_case(">>> mallok\nmallok\n\nkernell" ; "doctest")]
#[test_case("- kernell\n\n  1. kernell\n\n     ::\n\n        mallok\n\n     kernell" ; "nested lists")]
#[test_case("kernell\n   kernell\n\n:param mallok: kernell\n\n-o mallok  kernell" ; "definition field and option lists")]
#[test_case(":mallok: mallok\n\nkernell" ; "page metadata")]
#[test_case("A.\n\n:A kernell: kernell\n:rtype: mallok" ; "field list")]
#[test_case("See [#mallok]_.\n\n.. [#mallok] A kernell." ; "footnote")]
#[test_case("| kernell\n|    kernell" ; "line block")]
#[test_case(".. note:: kernell\n   :class: mallok\n\n   kernell" ; "admonition")]
#[test_case(".. code-block:: mallok\n   :caption: kernell\n\n   mallok" ; "code block")]
#[test_case(".. figure:: mallok.png\n   :alt: kernell\n   :name: mallok\n\n   kernell" ; "figure")]
#[test_case(".. tab-set::\n\n   .. tab-item:: kernell\n      :sync: mallok\n\n      kernell" ; "tabs")]
#[test_case(".. versionadded:: mallok kernell" ; "version directive")]
#[test_case(".. toctree::\n   :caption: kernell\n\n   mallok\n   kernell <mallok>" ; "toctree")]
#[test_case(".. |mallok| replace:: kernell" ; "substitution")]
#[test_case(".. meta::\n   :description: kernell\n   :keywords: mallok" ; "meta directive")]
#[test_case(".. raw:: html\n\n   <p class=\"mallok\" title=\"kernell\">kernell <code>mallok</code></p>" ; "raw html")]
#[test_case(".. doxygenfunction:: mallok\n   :project: mallok\n\nkernell" ; "doxygen directive")]
#[test_case(".. cpp:function:: void mallok(int mallok)\n\n   kernell" ; "domain directive")]
#[test_case(".. list-table:: kernell\n\n   * - kernell\n     - ``mallok``" ; "list table")]
#[test_case(".. csv-table::\n   :header: \"kernell\", b\n\n   a, \"``mallok, mallok`` \"\"kernell\"\"\"" ; "csv table")]
#[test_case("\n+-----------+-------------+\n| 使用 é    | ``mallok    |\n| kernell   | mallok``    |\n+===========+=============+\n| A kernell that spans    |\n+-----------+-------------+\n| ::        | kernell     |\n|           +-------------+\n|   mallok  | kernell     |\n+-----------+-------------+\n" ; "grid table")]
#[test_case("\n==========  =======\nkernell     ``mallok\n            mallok`` and a kernell\n==========  =======\n``mallok``  kernell\n==========  =======\n" ; "simple table")]
#[test_case(".. <!-- spellcheck-disable -->\n\nmallok\n\n.. <!-- spellcheck-enable -->\n\nkernell" ; "suppression comments")]
#[test_case(".. resources::\n\n   kernell\n\n.. run-shell::\n\n   mallok\n\n:Emphasis:`kernell`" ; "unknown directives and role case")]
#[test_case(".. role:: sh(code)\n\n.. role:: zsh(sh)\n\n:zsh:`mallok <a>` :other:`kernell <a>`" ; "derived code roles")]
fn extracts_prose_from_rst(page: &str) {
    assert_prose(&[page], Format::Page(Dialect::Rst), &SyntaxOptions::default());
}

#[test_case("# kernell {#mallok}\n\n*kernell* `mallok` kernell `mallok` ~~kernell~~" ; "heading and inline markup")]
#[test_case("If x < 3 the kernell runs.\n\nA > there." ; "comparison operators")]
#[test_case("[kernell](mallok.md \"kernell\") <https://a.example/mallok> ![kernell](mallok.png)" ; "links and images")]
#[test_case("[kernell][mallok]\n\n[mallok]: mallok.md \"kernell\"" ; "reference link")]
#[test_case("```mallok\nmallok\n```\n\n    mallok\n\n> kernell\n> kernell" ; "code blocks and block quote")]
#[test_case("| kernell | b |\n|---|---|\n| `mallok` | é kernell |" ; "table")]
#[test_case("A[^mallok]\n\n[^mallok]: kernell" ; "footnote")]
#[test_case("<div id=\"mallok\">\n&amp; kernell <img alt=\"kernell\" src=\"mallok\">\n</div>" ; "html block")]
#[test_case("<code>mallok</code> kernell <!-- mallok -->\n\n<script>\nmallok\n</script>" ; "html code comment and script")]
#[test_case("src/mallok ./mallok mallok.cpp a@mallok.org --mallok mallok() 9fceb02d0a kernell" ; "paths and identifiers")]
#[test_case("read/kernell, kernell-based, kernell.Then, (kernell), 'kernell', a--kernell" ; "adjacent punctuation")]
#[test_case("{{ mallok }} {% mallok %} ${mallok} \\\\( mallok \\\\) kernell" ; "template tags")]
#[test_case("`a`ing, `a`'d, (de)serialize, pre-built, 64KiB, 1<sup>st</sup>, 使用kernell。" ; "affixes and mixed scripts")]
#[test_case("<!--  spellcheck-disable  -->\nmallok\n<!-- spellcheck-enable -->\n\nkernell" ; "suppression comments")]
#[test_case("mallok kernell\n\n<!-- termpin: accept mallok -->" ; "accept pragma")]
#[test_case("kernell\r\n\r\n- a\r\n  kernell\r\n" ; "crlf line endings")]
#[test_case("[//]: # (mallok)\n\nkernell" ; "link definition as comment")]
#[test_case("ker&shy;nel ker\u{ad}nel ker<wbr>nel kernell" ; "soft hyphens")]
#[test_case("[a](b \"Q&amp;A \\\"a\\\" kernell\") [a](b (kernell)) [c]\n\n[c]: d (kernell)" ; "link titles")]
#[test_case("<var>\n\nkernell\n\n<p lang=\"de\">mallok\n\nkernell" ; "unclosed html elements")]
#[test_case("[a][kernell] and[^kernell]" ; "undefined labels")]
fn extracts_prose_from_both_markdown_dialects(page: &str) {
    assert_sphinx_myst_prose(page);
    assert_mdbook_prose(page);
}

#[test_case("{ref}`kernell <mallok>` {doc}`mallok` {math}`mallok` {abbr}`A (kernell)`" ; "roles")]
#[test_case("% mallok\n\n(mallok)=\n# kernell\n\n+++ mallok" ; "comment label and block break")]
#[test_case(":mallok:\n\n# kernell" ; "page metadata")]
#[test_case("```{note} kernell\n:class: mallok\n\nkernell\n```\n\n```{code-block} c\nmallok\n```" ; "backtick directives")]
#[test_case("```{figure} mallok.png\n---\nname: mallok\nalt: kernell\n---\nkernell\n```" ; "yaml options")]
#[test_case("::::{grid} mallok\n:::{card} kernell\n:link: mallok\n~~~\nmallok\n~~~\n:::\n::::" ; "nested colon fences")]
#[test_case("- a\n\n  :::{tip}\n  kernell [a][mallok]\n  :::\n\n[mallok]: a" ; "directive in list item")]
#[test_case("```\n:::{note}\nmallok\n:::\n```\n\nkernell" ; "colon fence in code block")]
#[test_case("A <inv:mallok>\n\n:A kernell: kernell\n:rtype: mallok" ; "autolink and field list")]
#[test_case("```{eval-rst}\n.. note:: kernell ``mallok``\n```" ; "eval rst")]
#[test_case("$$\nmallok\n\n- mallok\n$$\n\nkernell" ; "display math")]
#[test_case("---\nmyst:\n  substitutions:\n    mallok: A kernell\n---\n{{ mallok }}" ; "substitutions")]
#[test_case("---\nmallok: mallok\ntitle: A kernell\n---\n\nkernell" ; "front matter title")]
#[test_case("```{note}\nA[^mallok] [b][mallok]\n\n[mallok b]: c\n```\n\n[d][mallok b] kernell\n\n[^mallok]: e\n\n[mallok]: f" ; "labels across directives")]
#[test_case("$mallok$ $ mallok + 1 $ kernell, `$` kernell `$`, $5 kernell US$6\n\n$$mallok$$ (mallok)" ; "dollar math")]
#[test_case("```\n    ```\n> ```\n```\n\n:::{code-block} c\n\nmallok\n:::\n\nkernell" ; "fence delimiters as content")]
#[test_case("- ```\n  mallok\n\n% mallok\n\n> ```\n\n% mallok\n\n<!--\n```\n-->\n\n% mallok\n\nkernell" ; "fences closed by containers")]
#[test_case("\\begin{mallok} mallok \\end{mallok} kernell" ; "math environment")]
#[test_case("A\n\n    <!-- a\n\n% mallok\n\n> <!-- b\n\n% mallok\n\nkernell <!-- c -->" ; "html comments in containers")]
#[test_case("term\n: ```c\n  mallok\n  ```\n\n% mallok\n\nkernell" ; "fence in definition")]
#[test_case("A ` kernell $mallok &amp; b$ kernell" ; "unmatched backtick before math")]
#[test_case("[kernell]{title=\"mallok_a mallok\"} `a`{l=mallok} {kernell} Widget(tm)" ; "inline attributes")]
#[test_case("---\ntitle: \"é \\\"kernell\\\"\\nkernell\" # mallok\ndescription: >\n  a\n  kernell\n---\n" ; "multiline front matter values")]
fn extracts_prose_from_myst(page: &str) {
    assert_sphinx_myst_prose(page);
}

#[test_case(":warning: kernell\n\n- %s is kernell" ; "leading field and percent sign")]
#[test_case("From $HOME/a, a kernell, to /b/$USER: $mallok$" ; "shell variables and math")]
fn extracts_prose_from_markdown_outside_a_site(page: &str) {
    assert_prose(&[page], Format::Page(Dialect::Myst), &SyntaxOptions::default());
}

#[test_case("---\na: kernell\n---" ; "front matter is text")]
#[test_case("$A, kernell ($B) $$ kernell $$" ; "dollar signs are text")]
#[test_case("{{#title A kernell}}" ; "title helper")]
fn extracts_prose_from_mdbook_without_preprocessors(page: &str) {
    assert_mdbook_prose(page);
}

#[test_case("---\na: mallok\n---\nkernell" ; "front matter")]
#[test_case("$a mallok$ kernell\n\n$$\n* mallok\n$$" ; "math")]
fn skips_markup_consumed_by_mdbook_preprocessors(page: &str) {
    let syntax = SyntaxOptions {
        dollar_math: DollarMathMode::Permissive,
        has_front_matter: true,
        ..SyntaxOptions::default()
    };
    assert_prose(&[page], Format::Page(Dialect::MdBook), &syntax);
}

#[test_case("kernell,\"``mallok``, kernell\"\n", Format::Csv(b',', Dialect::Rst) ; "csv")]
#[test_case("root: mallok\nentries:\n- file: é\n  title: The kernell\n", Format::Toc ; "toc")]
fn extracts_prose_from_data_files(page: &str, format: Format) {
    assert_prose(&[page], format, &SyntaxOptions::default());
}

#[test]
fn applies_configured_directives_and_roles() {
    let mut syntax = SyntaxOptions::default();
    syntax.markup.code = vec!["listing".into()];
    syntax.markup.prose = vec!["shell-tip".into(), "hw".into()];
    let page = ".. listing::\n\n   mallok\n\n.. shell-tip:: kernell\n\n:hw:`kernell`\n";
    assert_prose(&[page], Format::Page(Dialect::Rst), &syntax);
}

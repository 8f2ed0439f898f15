//! Markup fragments from which property tests generate pages.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

#[rustfmt::skip]
pub const WORDS: &[&str] = &[
    " ", " ", " ", "\n", "\n", "\n\n", "\n\n", "\n   ", "\r\n", "\t", "  ", "the", "kernell", "CU", "CUs", "HIP",
    "runtime", "wavefront", "C++", "é", "e\u{301}", "使用", "’", "'s", "'", "\"", "s", "a", "7", ".", ",", "!", "-",
    "_", "/", ":", "(", ")", "\\", "&amp;", "&", "=", "—", "\u{ad}", "\u{a0}", "İ",
];

#[rustfmt::skip]
pub const MARKDOWN: &[&str] = &[
    "*", "**", "~~", "`", "```", "[", "]", "](a.md)", "](glossary.md#term-cu)", "![", "[^1]", "[x]: a \"t\"", "# ", "> ",
    "- ", "1. ", "|", "\n|a|b|\n|-|-|\n|", "\n: ", "<", ">", "<b>", "</b>", "<a href=\"x\">", "</a>", "<div>", "</div>",
    "<img alt=\"", "<code>", "<!--", "-->", "$", "$$", "{{", "}}", "\n===\n", "\n---\n", "<table><tr><td>", "<li>", "<sub>",
    "](a \"", "\")", "<var>",
];

#[rustfmt::skip]
pub const SPHINX: &[&str] = &[
    "``", "`_", "::", "\n.. ", "\n.. note:: ", "\n.. list-table::\n\n   * - ", "\n     - ", "\n.. csv-table::\n\n   ",
    "\n.. glossary::\n\n   ", "\n      ", "\n.. raw:: html\n\n   ", "\n.. toctree::\n", "\n   :alt: ", ":ref:`", ":term:`",
    ":guilabel:`", "\n.. _", "\n.. |x| replace:: ", "\n+---+---+\n| ", " |\n+---+---+\n", "\n=== ===\n", "\n--- ---\n", "\n>>> ",
    "\n:::{note}\n", "\n:::\n", "\n```{list-table}\n", "\n```{glossary}\n", "\n```{eval-rst}\n", "{ref}`", "\n% ", "\ntitle: ",
    "\n.. termpin: off\n", "\n*[", "]: ", "\"\"", ";", "`__", "\n__ ", "\n.. __: ", "\\begin{é}", "\\end{é}", "\n    ```", "\n> :::", "(a)",
];

#[rustfmt::skip]
pub const URLS: &[&str] = &[
    "https://x.example/develop/", "https://x.example/develop", "https://x.example/develop/develop/a", "develop/",
    "https://x.example/developer/", "https://x.example.org/develop/", "<!-- termpin: keep -->",
    "[https://x.example/develop/a](https://x.example/develop/a)",
];

#[rustfmt::skip]
pub const PROGRAM: &[&str] = &[
    "/**", "/*!", "/*", "*/", "///", "//!<", "//", "\n * ", "R\"x(", ")x\"", "r#\"", "\\param[in] ", "@p ", "\\code", "@endcode",
    "\\f$", "\\see ", "~~~", "\"\"\"", "\ndef f():\n  ", "\nArgs:\n  ", "\nReturns\n---\n", "#:", "Copyright ", "termpin: accept-line",
];

pub fn generate_page(fragments: &[&[&'static str]]) -> impl Strategy<Value = String> + use<> {
    prop::collection::vec(prop::sample::select(fragments.concat()), 0..60)
        .prop_map(|parts| parts.concat())
}

/// A construct as a sequence of slots, each with its valid and nearly valid alternatives.
pub type Template = &'static [&'static [&'static str]];

/// The constructs that declare a glossary entry on an ordinary page.
#[rustfmt::skip]
pub const DECLARATIONS: &[Template] = &[
    &[&[".. ", "..   ", ".. |x| "], GLOSSARY_NAMES, &["::", " ::", "\t::"], &["\n", "\n\n", "\n   :sorted:\n\n"], &["   CU\n      A unit."]],
    &[&["```{", "~~~ { ", ":::{"], GLOSSARY_NAMES, &["}", " }", "\u{a0}}"], &["\nCU\n  A unit.\n"], &["```", ""]],
    &[&["{.glossary}", "{ .glossary }"], &["\n", "\n\n"], &["CU\n: A unit."]],
    &[&["<div class", "<DIV CLASS", ".. raw:: html\n\n   <div class"], &["=", " = ", "=\n"], &["glossary", "\"glossary\"", "'glo&#115;sary'"], &["><dl><dt>CU<dd>A unit.</dl></div>"]],
    &[&["", "  ", "> ", "<p>", ".. note:: "], &["*[", "*[", "*[", "\\*[", "*\\[", "&ast;[", "*<b>["], &["CU", "R&amp;D", "C<!--\n-->U"], &["]:", "]:", "]:", "]\\:", "&#93;:"], &[" compute unit"]],
];

const GLOSSARY_NAMES: &[&str] = &["glossary", "Glossary", "GLOSSARY", "std:glossary"];

/// The constructs that include a file.
#[rustfmt::skip]
pub const INCLUDES: &[Template] = &[
    &[&[".. ", "..   ", ".. |x| "], INCLUDE_NAMES, &["::", " ::"], &[" ", "\t", "\n   "], INCLUDE_PATHS, &["", "\n", "\n   .md", "\n   :a.md", "\n   :code:", "\n   :file: b.md", "\n   :file x: b.md"]],
    &[&["```{", "~~~ { ", ":::{"], INCLUDE_NAMES, &["}", "} ", " } "], INCLUDE_PATHS, &["\n", "\n:literal:\n", "\n:file: b.md\n", "\n---\nfile: b.md\n---\n"], &["```", ""]],
    &[&["{{#", "{{ #", "{{\n#"], &["include", "rustdoc_include"], &[" ", "  ", "\t"], INCLUDE_PATHS, &["}}", " }}", ":1:2}}"]],
];

const INCLUDE_NAMES: &[&str] =
    &["include", "Include", "INCLUDE", "mdinclude", "literalinclude", "csv-table", "raw"];
const INCLUDE_PATHS: &[&str] = &["a.md", "../a.rs", "a.rs:b.md", "a.md b.rs", "é.rst", "html"];

/// Generates pages with one instance of one of `templates` between random fragments. With a single
/// instance, a prefilter cannot accept a page because of another one.
pub fn generate_pages_with(templates: &'static [Template]) -> impl Strategy<Value = String> {
    let instance = prop::sample::select(templates).prop_flat_map(|slots| {
        slots.iter().map(|&alternatives| prop::sample::select(alternatives)).collect::<Vec<_>>()
    });
    let context = || {
        let fragment = prop::sample::select([WORDS, MARKDOWN, SPHINX].concat());
        prop::collection::vec(fragment, 0..4).prop_map(|fragments| fragments.concat())
    };
    let separator = || prop::sample::select(&["\n\n", "\n\n", "\n", ""][..]);
    let line_break = prop::sample::select(&["\n", "\n", "\n", "\r\n", "\n   ", "\n> "][..]);
    ((context(), separator()), instance, (separator(), context()), line_break).prop_map(
        |((before, opening), instance, (closing, after), line_break)| {
            let body = format!("{opening}{}{closing}", instance.concat()).replace('\n', line_break);
            format!("{before}{body}{after}")
        },
    )
}

/// A property is considered vacuous if its premise holds for fewer pages of a sample than this.
pub const MIN_SAMPLE_MATCHES: usize = 10;

/// Returns a fixed sample of [`generate_pages_with`], to check that a property is not vacuous.
pub fn sample_pages_with(templates: &'static [Template]) -> Vec<String> {
    const SAMPLE_SIZE: usize = 200;
    let strategy = generate_pages_with(templates);
    let mut runner = TestRunner::deterministic();
    (0..SAMPLE_SIZE).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

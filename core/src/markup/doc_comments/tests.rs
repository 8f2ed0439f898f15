//! In each case, every `kernell` must be reported at its exact offset, and no `mallok` may be.

use test_case::test_case;

use super::Language;
use crate::markup::tests::assert_prose;
use crate::markup::{Format, SyntaxOptions};

#[test_case("/** A kernell. */ /*! kernell */ /// kernell\n//! kernell\nint a; ///< kernell\nint b; /**< kernell */" ; "doc comment markers")]
#[test_case("/* mallok */ // mallok\n//// mallok\n/*** mallok */ /**/ mallok; /// kernell" ; "ordinary comments and banners")]
#[test_case("a = \"/** mallok */ \\\" /// mallok\"; b = '\"'; c = 1'000; /// kernell\nd = u8'\\''; /// kernell" ; "string and character literals")]
#[test_case("a = R\"x(\" /// mallok\n)\" /** mallok */ )x\"; /// kernell\n#error don't\n/// kernell" ; "raw strings and unclosed quotes")]
#[test_case("// mallok \\\n/// mallok\n/// kernell" ; "line continuation")]
#[test_case("/** @brief kernell\n * @param[in,out] mallok kernell\n * \\tparam\n * mallok\n *         kernell \\p mallok, \\b kernell\n */" ; "parameter commands")]
#[test_case("/** \\defgroup mallok kernell\n \\ingroup mallok mallok\n \\ref mallok \"kernell\" \\author Mallok\n*/" ; "group and reference commands")]
#[test_case("/// \\code{.c}\n/// mallok\n/// \\endcode kernell \\f$ mallok \\f$ kernell \\f[\n/// mallok \\f]\n/// ~~~\n/// mallok\n/// ~~~\n/// kernell" ; "verbatim blocks and formulas")]
#[test_case("/**\n    kernell\n      kernell\n\n          mallok\n\n    - `mallok` <b>kernell</b> <tt>mallok</tt> [kernell](mallok) #mallok\n*/" ; "indented code and inline markup")]
#[test_case("/** Copyright 2020 Mallok\n * mallok\n * @file mallok.h\n * kernell\n */" ; "license notice")]
#[test_case("/** <code> */ /** kernell \\see mallok, mallok */\n// termpin: off\n/// mallok" ; "unclosed element and pragma")]
#[test_case("/// kernell\r\n/// \\c mallok\r\n///\r\n///     mallok\r\n" ; "crlf line endings")]
fn checks_only_prose_in_c_doc_comments(source: &str) {
    assert_prose(&[source], Format::DocComments(Language::C), &SyntaxOptions::default());
}

#[test_case("#!/usr/bin/env python\n# mallok\n\"\"\"kernell\"\"\"\nprint(\"mallok\")\n'mallok'" ; "module docstring")]
#[test_case("class A:\n    r'''kernell'''\n    a = 'mallok'\n    'kernell'\n    #: kernell\n    async def f(\n    b): \"kernell\"" ; "class attribute and function docstrings")]
#[test_case("def f():\n    f\"mallok\"\ndef g():\n    \"\"\"A.\n\n    :param mallok: kernell\n    :rtype: mallok\n\n    A kernell:\n    >>> mallok\n    mallok\n    \"\"\"" ; "fields and doctests")]
#[test_case("\"\"\"A.\n\nArgs:\n    mallok (list[mallok, a: b]): kernell\n        kernell: kernell\n    *mallok:\u{a0}kernell\n\nReturns:\n    mallok | None: kernell\n\nRaises:\n    Mallok: kernell\n\nA kernell: kernell\n\"\"\"" ; "google sections")]
#[test_case("\"\"\"\nParameters\n----------\nmallok, mallok : mallok of \\\n    mallok, optional\n    kernell\n\nReturns\n-------\nmallok\n    kernell\n\nNotes\n-----\nkernell\n\"\"\"" ; "numpy sections")]
fn checks_only_prose_in_python_doc_comments(source: &str) {
    assert_prose(&[source], Format::DocComments(Language::Python), &SyntaxOptions::default());
}

#[test_case("//! kernell\n/* /* */ /// mallok\n */ fn a<'b>(c: &'b u8) {} /** kernell */" ; "nested comments and lifetimes")]
#[test_case("let a = r#\"\" /// mallok \"#; let b = '\"'; let c = \"\n/// mallok\"; /// kernell" ; "string and character literals")]
#[test_case("/// [Mallok], [`mallok`], [kernell][Mallok], [kernell](crate::mallok) and [a::mallok()].\n///\n/// ```\n/// mallok\n/// ```\n/// # kernell" ; "intra doc links and code blocks")]
fn checks_only_prose_in_rust_doc_comments(source: &str) {
    assert_prose(&[source], Format::DocComments(Language::Rust), &SyntaxOptions::default());
}

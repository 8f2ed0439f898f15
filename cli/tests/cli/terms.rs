//! The output of `terms`, including the termpin.json format.

use test_case::test_case;

use crate::support::{BOOK_TOML, Project, assert_snapshot};

const GLOSSARY: &str = "\
# Glossary

- queue: A list of pending jobs.
- heap: A tree that no page mentions.
- queue: A different definition.
- This item has no separator
- stack: A list of frames.
";

const ACRONYMS: &str = "\
| Acronym | Expansion | Definition |
|---|---|---|
| JQ | job queue | Holds jobs. |
";

const PAGE: &str = "\
# Guide

The JQ is a queue and not a stack. A frame transfer unit (FTU) reads it.
The FTU writes to the QXZ, and the QXZ to the FTU.
";

/// Contains every tag of termpin.json except `math-block`, which needs a `math` directive.
const FORMATTED_GLOSSARY: &str = r"# Glossary

## queue

*Emphasis*, **strong**, ~~struck~~, H<sub>2</sub>O, x<sup>2</sup>, `code`, \\(n + 1\\) and a
[link](https://example.com/queue).

- Unordered

1. Ordered

| Operation | Cost |
|---|---|
| push | constant |

```text
push(job)
```

## stack

A list of frames.
";

#[test_case("list"; "list human")]
#[test_case("list --format json"; "list json")]
#[test_case("audit"; "audit human")]
#[test_case("audit --format short"; "audit short")]
#[test_case("audit --format json"; "audit json")]
#[test_case("audit --format github"; "audit github")]
#[test_case("audit --format sarif"; "audit sarif")]
#[test_case("suggest"; "suggest human")]
#[test_case("suggest --format json"; "suggest json")]
fn prints_report(arguments: &str) {
    let project = Project::new()
        .with_config("terms.aliases = { stack = ['call stack'] }")
        .with_file("glossary.md", GLOSSARY)
        .with_file("acronyms.md", ACRONYMS)
        .with_file("index.md", PAGE);
    assert_snapshot(project.run_termpin(&format!("terms {arguments}")));
}

#[test]
fn exports_every_tag() {
    let project = Project::new()
        .with_file("book.toml", format!("{BOOK_TOML}\n[output.html]\nmathjax-support = true\n"))
        .with_file("src/SUMMARY.md", "- [Glossary](glossary.md)\n- [Acronyms](acronyms.md)\n")
        .with_config("terms.sources = ['src/glossary.md', 'src/acronyms.md', 'src/math.rst']")
        .with_file("src/math.rst", ".. glossary::\n\n   square\n      .. math::\n\n         n^2\n")
        .with_file("src/glossary.md", FORMATTED_GLOSSARY)
        .with_file("src/acronyms.md", ACRONYMS);
    let output = project.run_termpin("terms export");
    let tags = "paragraph bullets numbers item table row cell code-block math-block emphasis \
                strong struck subscript superscript code math";
    for tag in tags.split(' ') {
        assert!(output.stdout.contains(&format!("[\"{tag}\",[")), "no {tag} tag in {output}");
    }
    assert!(output.stdout.contains("{\"link\":"), "no link tag in {output}");
    assert_snapshot(output);
}

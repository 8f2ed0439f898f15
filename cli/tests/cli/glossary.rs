//! Glossary discovery, `terms audit` and `terms suggest`.

use crate::support::Project;

#[test]
fn reports_config_line_of_source_without_entries() {
    Project::from_files(&[("g.md", "Nothing here.")])
        .with_config("\n[terms]\nsources = ['g.md']")
        .run_termpin("terms list")
        .assert_error("termpin.toml:3: ");
}

#[test]
fn discovery_skips_build_output_and_other_sites() {
    let page = "Title\n=====\n\n.. glossary::\n\n   mallok\n      Mine.\n\nkernell zorp";
    let project = Project::from_files(&[
        ("docs/conf.py", "extensions = ['myst_parser']"),
        ("docs/page.rst", page),
        ("Acronyms.CSV", "ZORP,zero overhead runtime path\n"),
        ("docs/_build/glossary.md", "- stale: Old."),
        ("other/book.toml", ""),
        ("other/src/glossary.md", "- kernell: Theirs."),
    ]);
    let mut names = project.run_termpin("terms list --format json").select_field("name");
    names.sort();
    names.dedup();
    assert_eq!(names, ["ZORP", "kernell", "mallok"]);
    assert_eq!(project.find_misspellings(), ["kernell", "zorp"]);
}

fn create_project() -> Project {
    Project::from_files(&[
        ("glossary.md", "- warp: A warp.\n- grid: All.\n"),
        ("page.md", "Grids use the Local Data Share (LDS), the LDS and `XYZ`, NOT the XCDs."),
    ])
}

#[test]
fn audit_counts_plurals_but_not_own_entry_as_uses() {
    let output = create_project().run_termpin("terms audit --format json");
    assert_eq!(output.select_fields(["rule", "text"]), [["unused-term", "warp"]]);
}

#[test]
fn suggest_prints_table_that_parses_as_glossary() {
    let project = create_project();
    let table = project.run_termpin("terms suggest").assert_exit_code(0).stdout;
    let acronyms: Vec<_> =
        table.lines().skip(2).filter_map(|row| row.split('|').nth(1)).map(str::trim).collect();
    assert_eq!(acronyms, ["LDS", "XCD"]);

    let project = project.with_file("table.md", table).with_config("terms.sources = ['table.md']");
    let output = project.run_termpin("terms list --format json");
    assert_eq!(output.select_field("expansion")[0], "Local Data Share");
}

//! Holds the table of imports between the core's top-level modules.

#![expect(clippy::disallowed_methods, reason = "the test reads the crate's own source files")]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Each module, with the modules that it imports. A module imports only from the rows above it.
const IMPORTS: &[(&str, &str)] = &[
    ("cache", ""),
    ("limits", ""),
    ("text", ""),
    ("english", ""),
    ("diagnostic", "text"),
    ("markup", "limits text"),
    ("system", "diagnostic limits text"),
    ("config", "diagnostic markup system text"),
    ("glossary", "diagnostic english markup text"),
    ("spelling", "diagnostic english glossary markup text"),
    ("terms", "config english glossary markup text"),
    ("pin", "markup text"),
    ("workspace", "config diagnostic markup system text"),
    ("document", "cache diagnostic english limits markup system text workspace"),
    (
        "policy",
        "cache config diagnostic document english glossary markup pin spelling system terms text workspace",
    ),
    (
        "commands",
        "cache config diagnostic document english glossary markup pin policy spelling system terms text workspace",
    ),
    (
        "build",
        "commands diagnostic document glossary markup pin policy system terms text workspace",
    ),
];

fn get_source_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).expect("the source directory is readable");
    entries.map(|entry| entry.expect("the entry is readable").path()).collect()
}

/// Returns the code in the file or directory at `path`, without its tests and comments.
fn read_production_code(path: &Path) -> String {
    if path.is_dir() {
        return list_directory(path).iter().map(|child| read_production_code(child)).collect();
    }
    let name = path.to_string_lossy();
    if name.ends_with("tests.rs") || name.ends_with("properties.rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).expect("the source file is UTF-8");
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines
        .filter(|line| !line.trim_start().starts_with("//"))
        .map(|line| format!("{line}\n"))
        .collect()
}

fn find_imports(module: &str) -> BTreeSet<String> {
    let directory = get_source_directory().join(module);
    let path = if directory.is_dir() { directory } else { directory.with_extension("rs") };
    let code = read_production_code(&path);
    let pattern = Regex::new(r"\bcrate::(\w+|\{)").expect("the pattern is valid");
    let imports = pattern.captures_iter(&code).map(|captures| captures[1].to_owned());
    imports.filter(|import| import != module).collect()
}

#[test]
fn imports_match_the_table() {
    let actual: Vec<(&str, String)> = IMPORTS
        .iter()
        .map(|&(module, _)| (module, Vec::from_iter(find_imports(module)).join(" ")))
        .collect();
    let expected: Vec<(&str, String)> =
        IMPORTS.iter().map(|&(module, imports)| (module, imports.to_owned())).collect();
    assert_eq!(actual, expected);
}

#[test]
fn table_has_no_upward_import() {
    let mut lower_modules = BTreeSet::new();
    let mut upward_imports = Vec::new();
    for (module, imports) in IMPORTS {
        let upward = imports.split_whitespace().filter(|import| !lower_modules.contains(import));
        upward_imports.extend(upward.map(|import| format!("{module} imports {import}")));
        lower_modules.insert(*module);
    }
    assert_eq!(upward_imports, [""; 0]);
}

#[test]
fn table_lists_every_module() {
    let paths = list_directory(&get_source_directory());
    let modules: BTreeSet<&str> =
        paths.iter().filter_map(|path| path.file_stem()?.to_str()).collect();
    let expected = IMPORTS.iter().map(|&(module, _)| module).chain(["lib", "testing"]).collect();
    assert_eq!(modules, expected);
}

//! Writing and applying .termpin-baseline.

use std::fs;

use crate::support::Project;

#[test]
fn tracks_misspellings_by_path_and_word() {
    let project = Project::from_files(&[("b.md", "mallok kernell kernell"), ("a b.md", "kernell")]);
    project.run_termpin("check --write-baseline").assert_exit_code(0);
    let baseline = project.read_file(".termpin-baseline");
    let entries: Vec<_> = baseline.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(entries, ["a b.md\tkernell", "b.md\tkernell", "b.md\tmallok"]);

    project.write_file("b.md", "Moved.\n\nkernell");
    project.write_file("c.md", "kernell");
    assert_eq!(
        project.run_termpin("check --format json").select_fields(["rule", "path", "text"]),
        [["unused-baseline", ".termpin-baseline", "mallok"], ["unknown-word", "c.md", "kernell"]]
    );
    project.run_termpin("check --write-baseline c.md").assert_exit_code(0);
    assert_eq!(project.find_misspellings(), ["mallok"]);

    fs::remove_file(project.resolve_path("a b.md")).unwrap();
    project.run_termpin("check --write-baseline").assert_exit_code(0);
    assert_eq!(project.find_misspellings(), [""; 0]);
    assert!(!project.read_file(".termpin-baseline").contains("a b.md"));
}

#[test]
fn reads_format_1_with_crlf() {
    let baseline = "# Termpin baseline, format 1\r\ndocs/a b.md\tkernell\r\n";
    let project =
        Project::from_files(&[(".termpin-baseline", baseline), ("docs/a b.md", "kernell mallok")]);
    assert_eq!(project.find_misspellings(), ["mallok"]);
}

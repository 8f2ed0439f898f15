//! Oversized, deeply nested and cyclic input.

use std::io::Seek;

use termpin_core::MAX_FILE_SIZE_BYTES;

use crate::support::{Project, TERMPIN};

#[cfg(unix)]
#[test]
fn handles_long_word_and_include_and_symlink_cycles() {
    let page = format!("{}\n\n.. include:: b.txt\n", "x".repeat(5_000_000));
    let project =
        Project::from_files(&[("a.rst", &page), ("b.txt", "kernell\n\n.. include:: a.rst")]);
    std::os::unix::fs::symlink(".", project.resolve_path("loop")).unwrap();
    assert_eq!(project.find_misspellings(), ["kernell"]);
}

#[test]
fn reports_line_of_invalid_utf8() {
    let project = Project::from_files(&[]).with_file("a.md", b"Text\n\xff");
    project.run_termpin("check").assert_error("a.md:2: ");
}

#[test]
fn rejects_file_over_size_limit() {
    let project = Project::from_files(&[("a.md", &" ".repeat(33 << 20))]);
    let output = project.run_termpin("check");
    output.assert_error("a.md: ");
    output.assert_error("32 MiB");
}

#[test]
fn rejects_markup_over_nesting_limit() {
    let page: String = (0..200).map(|depth| " ".repeat(depth) + "a\n\n").collect();
    let output = Project::from_files(&[("a.rst", &page)]).run_termpin("check");
    output.assert_error("a.rst");
    output.assert_error("100");
}

#[test]
fn rejects_includes_over_depth_limit() {
    let project = Project::from_files(&[("a.rst", ".. include:: 0.txt")]);
    for index in 0..40 {
        project.write_file(&format!("{index}.txt"), format!(".. include:: {}.txt", index + 1));
    }
    project.run_termpin("check").assert_error(" 32");
}

#[cfg(unix)]
#[test]
fn rejects_unresolvable_symlink() {
    let project = Project::from_files(&[]);
    std::os::unix::fs::symlink("a.md", project.resolve_path("a.md")).unwrap();
    project.run_termpin("check").assert_error("a.md: ");
}

#[test]
fn stops_reading_stdin_at_size_limit() {
    /// The standard library fills its input buffer, which is smaller than this, on the last read.
    const MAX_READ_AHEAD_BYTES: u64 = 64 << 10;

    let mut stdin = tempfile::tempfile().unwrap();
    stdin.set_len(2 * MAX_FILE_SIZE_BYTES).unwrap();
    let project = Project::from_files(&[]);
    let mut command = project.build_command(TERMPIN);
    // The cloned handle shares its file offset with `stdin`.
    command.stdin(stdin.try_clone().unwrap());
    project.run_command(&mut command, "check --stdin-filename a.md").assert_error("over 32 MiB");
    assert!(stdin.stream_position().unwrap() <= MAX_FILE_SIZE_BYTES + MAX_READ_AHEAD_BYTES);
}

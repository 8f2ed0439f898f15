//! Formats a file rewrite as a unified diff that `git apply` accepts.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};

use similar::TextDiff;
use termpin_core::diagnostic::Result;
use termpin_core::system::FileRewrite;
use termpin_core::text::escape_control_chars;
use termpin_core::text::paths::display_path;

use crate::output;
use crate::report::format_repository_path;

const ANSI_RED: &str = "\x1b[31m";
const ANSI_GREEN: &str = "\x1b[32m";
const ANSI_RESET: &str = "\x1b[0m";

/// Prints the diff of each of `rewrites` to standard output.
pub(crate) fn print_patch(rewrites: &[FileRewrite]) -> Result<()> {
    // Several symlinks may resolve to one file, which must appear in the diff only once.
    let mut printed_paths = BTreeSet::new();
    for rewrite in rewrites {
        if printed_paths.insert(format_repository_path(rewrite.original.path())) {
            output::print_text(&format_unified_diff(rewrite))?;
        }
    }
    if rewrites.iter().any(|rewrite| display_path(rewrite.original.path()).starts_with("../")) {
        output::print_note(
            "Run `git apply` from the repository's root: \
             it skips files outside the current directory.",
        );
    }
    Ok(())
}

/// Returns the diff with the exact bytes of each line. If standard output is a terminal, control
/// characters are escaped instead.
fn format_unified_diff(rewrite: &FileRewrite) -> String {
    let original = &rewrite.original;
    let old_text = original.restore_bom_and_line_endings(original.text());
    let new_text = original.restore_bom_and_line_endings(&rewrite.new_text);
    // git treats only LF as a line terminator.
    let old_lines: Vec<&str> = old_text.split_inclusive('\n').collect();
    let new_lines: Vec<&str> = new_text.split_inclusive('\n').collect();
    let path = format_repository_path(original.path());
    let old_path = quote_git_path(&format!("a/{path}"));
    let new_path = quote_git_path(&format!("b/{path}"));
    let hunks = TextDiff::configure()
        .newline_terminated(true)
        .diff_slices(&old_lines, &new_lines)
        .unified_diff()
        .header(&old_path, &new_path)
        .to_string();
    let diff = format!("diff --git {old_path} {new_path}\n{hunks}");
    if io::stdout().is_terminal() { diff.lines().map(format_terminal_line).collect() } else { diff }
}

fn format_terminal_line(line: &str) -> String {
    let escaped_line = escape_control_chars(line);
    let color = match line.bytes().next() {
        Some(b'-') if output::is_color_enabled() => ANSI_RED,
        Some(b'+') if output::is_color_enabled() => ANSI_GREEN,
        _ => return format!("{escaped_line}\n"),
    };
    format!("{color}{escaped_line}{ANSI_RESET}\n")
}

/// Quotes `path` with octal escapes, as git does, if it contains a space or a special byte.
fn quote_git_path(path: &str) -> String {
    if path.bytes().all(is_plain_path_byte) {
        return path.to_owned();
    }
    let mut escaped_path = String::new();
    for byte in path.bytes() {
        if is_plain_path_byte(byte) || byte == b' ' {
            escaped_path.push(byte.into());
        } else {
            escaped_path += &format!("\\{byte:03o}");
        }
    }
    format!("\"{escaped_path}\"")
}

fn is_plain_path_byte(byte: u8) -> bool {
    byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\')
}

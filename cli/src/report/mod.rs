//! Prints diagnostics in each output format.

mod human;
mod machine;
mod sarif;

use std::path::Path;

use termpin_core::diagnostic::{Diagnostic, Result};
use termpin_core::text::paths;

pub(crate) use self::human::format_word_snippet;
use crate::args::OutputFormat;
use crate::workspace::OS_SYSTEM;
use crate::{ExitStatus, output};

/// The number of diagnostics to format for each write, which bounds the size of the buffer.
const BATCH_SIZE: usize = 1000;

/// Prints `diagnostics` to standard output, and returns the exit status that they imply.
pub(crate) fn print_diagnostics(
    diagnostics: &[Diagnostic],
    format: OutputFormat,
) -> Result<ExitStatus> {
    match format {
        OutputFormat::Human => output::print_text(&human::format_diagnostics(diagnostics)),
        OutputFormat::Short => print_batches(diagnostics, |diagnostic| format!("{diagnostic}\n")),
        OutputFormat::Json => print_batches(diagnostics, machine::format_json_line),
        OutputFormat::Github => print_with_paths(diagnostics, machine::format_github_annotation),
        OutputFormat::Sarif => sarif::print_log(diagnostics),
    }?;
    Ok(ExitStatus::from_diagnostics(diagnostics))
}

/// Counts the diagnostics that have edits.
pub(crate) fn count_fixable(diagnostics: &[Diagnostic]) -> usize {
    diagnostics.iter().filter(|diagnostic| !diagnostic.edits.is_empty()).count()
}

/// Returns the canonical `path` relative to its repository's root, which is how git and forges
/// identify a file. Outside a repository, returns its display path.
pub(crate) fn format_repository_path(path: &Path) -> String {
    let path = OS_SYSTEM.canonicalize_path(path).unwrap_or_else(|_| path.to_owned());
    match OS_SYSTEM.find_repository_root(&path) {
        Some(root) => paths::format_relative_path(&path, root),
        None => paths::display_path(&path),
    }
}

fn print_batches(
    diagnostics: &[Diagnostic],
    mut format_diagnostic: impl FnMut(&Diagnostic) -> String,
) -> Result<()> {
    for batch in diagnostics.chunks(BATCH_SIZE) {
        output::print_text(&batch.iter().map(&mut format_diagnostic).collect::<String>())?;
    }
    Ok(())
}

/// Like [`print_batches`], but also passes each diagnostic's [`format_repository_path`].
fn print_with_paths(
    diagnostics: &[Diagnostic],
    mut format_diagnostic: impl FnMut(&Diagnostic, &str) -> String,
) -> Result<()> {
    for file_diagnostics in
        diagnostics.chunk_by(|left, right| left.location.path() == right.location.path())
    {
        let path = format_repository_path(file_diagnostics[0].location.path());
        print_batches(file_diagnostics, |diagnostic| format_diagnostic(diagnostic, &path))?;
    }
    Ok(())
}

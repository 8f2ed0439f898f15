//! The mdBook preprocessor.
//!
//! It accepts the JSON of both mdBook 0.4 and 0.5, which no single version of mdBook's own types
//! can deserialize, and returns the book in the shape that it received.

mod abbreviations;
mod anchors;
mod annotate;
#[cfg(test)]
mod annotation_tests;
mod chapter;
mod export;
#[cfg(test)]
mod export_tests;
mod links;
mod process;
#[cfg(test)]
mod properties;
mod protocol;
mod source_map;
mod splice;
mod term_list;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io::{IsTerminal, Read, Write};
use std::sync::Arc;

pub use export::export_terms;
use protocol::PreprocessorInput;
use termpin_core::build::BuildReport;
use termpin_core::diagnostic::{Error, Result, Severity};
use termpin_core::system::{OsSystem, SourceCache};

const EXIT_SUCCESS: u8 = 0;
/// A diagnostic has the severity `error`.
const EXIT_FAILURE: u8 = 1;
/// The input, the config or a source file could not be read.
const EXIT_ERROR: u8 = 2;

const HELP: &str = "\
mdbook-termpin links glossary terms, adds tooltips, pins release links and checks spelling.
mdBook runs it once book.toml has these lines:

  [preprocessor.termpin]
  after = [\"links\"]

The `termpin` command does the same jobs outside a build.";

/// Runs the preprocessor with the first command-line `argument`, and returns the exit code.
pub fn run(argument: Option<OsString>) -> u8 {
    match argument.as_ref().map(|argument| argument.to_string_lossy()).as_deref() {
        // If `supports` fails, mdBook silently skips the preprocessor, so it validates nothing.
        Some("supports") => {}
        Some("--version" | "-V") => {
            print_line(concat!("mdbook-termpin ", env!("CARGO_PKG_VERSION")));
        }
        None if !std::io::stdin().is_terminal() => {
            return preprocess_stdin().unwrap_or_else(|error| {
                eprintln!("termpin: error: {error}");
                EXIT_ERROR
            });
        }
        _ => print_line(HELP),
    }
    EXIT_SUCCESS
}

/// Prints `text` to stdout. Unlike `println!`, it does not panic if the pipe is closed.
fn print_line(text: &str) {
    _ = writeln!(std::io::stdout(), "{text}");
}

/// Reads a book from stdin, writes the processed book to stdout, and returns the exit code.
fn preprocess_stdin() -> Result<u8> {
    termpin_core::init_thread_pool();
    let mut json = Vec::new();
    std::io::stdin().read_to_end(&mut json).map_err(Error::new)?;
    let mut input = PreprocessorInput::parse(&json)?;
    let config = input.load_config()?;
    let mut chapters = input.take_chapters(&config.source_directory);
    let mut report = process::process_book(
        Arc::new(SourceCache::new(OsSystem)),
        config,
        &mut chapters,
        input.renderer(),
    )?;

    // `mdbook serve` exits if its first build fails.
    if input.is_serving() {
        report.failure_hint = None;
        for diagnostic in &mut report.diagnostics {
            diagnostic.severity = Severity::Warning;
        }
    }
    eprint!("{}", format_report(&report));
    if !report.errors.is_empty() {
        return Ok(EXIT_ERROR);
    }
    if let Some(failure_hint) = &report.failure_hint {
        eprintln!("termpin: {failure_hint}");
        return Ok(EXIT_FAILURE);
    }
    input.write_book(chapters, std::io::stdout().lock()).map_err(Error::new)?;
    Ok(EXIT_SUCCESS)
}

fn format_report(report: &BuildReport) -> String {
    let mut output = String::new();
    output.extend(report.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")));
    output.extend(report.errors.iter().map(|error| format!("termpin: error: {error}\n")));
    output
        .extend(report.pin_warning.iter().map(|warning| format!("termpin: warning: {warning}\n")));
    output.extend(report.notes.iter().map(|note| format!("termpin: {note}\n")));
    output
}

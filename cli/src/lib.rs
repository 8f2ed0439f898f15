//! The `termpin` command. The native binary and the Python package's script both call [`run`].

mod args;
mod check;
mod diff;
mod http;
mod init;
mod interactive;
mod output;
mod pin;
mod report;
mod sync;
mod terms;
mod verify;
mod words;
mod workspace;

use std::ffi::OsString;

use args::{Args, Command};
use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use termpin_core::config::Config;
use termpin_core::diagnostic::{Diagnostic, Error, Result};
use termpin_core::init_thread_pool;

/// The exit status of the process. The discriminants are the documented exit codes.
#[derive(Clone, Copy, PartialEq)]
enum ExitStatus {
    Success = 0,
    /// The command completed and found problems.
    Failure = 1,
    /// The command could not complete, and its errors have been printed.
    Error = 2,
}

impl ExitStatus {
    /// Returns `Failure` if any of `diagnostics` has error severity.
    fn from_diagnostics(diagnostics: &[Diagnostic]) -> Self {
        if diagnostics.iter().any(Diagnostic::is_error) { Self::Failure } else { Self::Success }
    }

    /// Prints `errors`. Returns `Error` if there are any, and `self` otherwise.
    fn report_errors(self, errors: &[Error]) -> Self {
        for error in errors {
            output::print_note(format!("error: {error}"));
        }
        if errors.is_empty() { self } else { Self::Error }
    }
}

/// Runs a command line and returns the exit code. The first of `arguments` is the program name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let status = match Args::try_parse_from(arguments) {
        Ok(args) => {
            init_thread_pool();
            run_command(args.command)
                .unwrap_or_else(|error| ExitStatus::Error.report_errors(&[error]))
        }
        // clap also returns `--help` and `--version` as errors, and prints those to stdout.
        Err(error) => {
            _ = error.print();
            if error.use_stderr() { ExitStatus::Error } else { ExitStatus::Success }
        }
    };
    status as u8
}

fn run_command(command: Command) -> Result<ExitStatus> {
    match command {
        Command::Init => init::run(),
        Command::Check(args) => check::run(&args),
        Command::Pin(args) => pin::run(&args),
        Command::Words(command) => words::run(command),
        Command::Terms(command) => terms::run(&command),
        Command::Sync { check } => sync::run(check),
        Command::Lsp { .. } => termpin_lsp::run_server().map(|()| ExitStatus::Success),
        Command::Schema => {
            output::print_text(&Config::generate_schema()).map(|()| ExitStatus::Success)
        }
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: Shell) -> Result<ExitStatus> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "termpin", &mut script);
    output::print_text(&String::from_utf8_lossy(&script))?;
    Ok(ExitStatus::Success)
}

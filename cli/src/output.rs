//! Writes results to standard output, and status messages to standard error.

use std::io::{self, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use termpin_core::diagnostic::{Error, Result};

/// The column at which human-readable output is wrapped or truncated.
pub(crate) const LINE_WIDTH: usize = 100;

/// Returns whether to use ANSI colors, which is the default on a terminal unless `NO_COLOR` is set.
pub(crate) fn is_color_enabled() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Writes `text` to standard output. A broken pipe, as in `termpin check | head`, is not an error.
pub(crate) fn print_text(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes `text` and a newline to standard error.
pub(crate) fn print_note(text: impl AsRef<str>) {
    _ = writeln!(io::stderr(), "{}", text.as_ref());
}

//! Reads the values in a conf.py without running it.

mod evaluator;
mod expressions;
mod namespace;
mod nesting;
mod settings;
#[cfg(test)]
mod tests;
mod unknown_settings;
mod value;

use std::path::Path;
use std::sync::Arc;
use std::{panic, thread};

use encoding_rs::UTF_8;
use evaluator::Evaluator;
use namespace::Namespace;
pub(super) use unknown_settings::UnknownSetting;
use value::Value;

use crate::diagnostic::{Error, Result};
use crate::system::System;
use crate::text::SourceFile;

/// Parsing, evaluating and dropping a syntax tree are recursive. This size is enough for
/// [`nesting::MAX_DEPTH`] in a debug build, whatever the stack size of the calling thread is.
const STACK_SIZE: usize = 64 << 20;

/// The statically evaluated variables of a conf.py.
pub(super) struct ConfPy {
    source: Arc<SourceFile>,
    /// Whether invalid bytes were replaced in `source`, which then must not be written back.
    is_lossy: bool,
    namespace: Namespace,
}

impl ConfPy {
    /// Evaluates the file at `path`. Fails if it has a syntax error or is nested too deeply.
    pub(super) fn from_file(system: &dyn System, path: &Path) -> Result<Self> {
        let (source, is_lossy) = match system.read_source(path) {
            Ok(source) => (source, false),
            // Python allows other encodings, in which the ASCII values are still readable.
            Err(_) => {
                (SourceFile::new(path, UTF_8.decode(&system.read_source_bytes(path)?).0), true)
            }
        };
        let namespace = thread::scope(|scope| {
            thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, || evaluate_source(&source))
                .map_err(|error| {
                    Error::with_path(path, format!("cannot start the parser thread: {error}"))
                })?
                .join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload))
        })?;
        Ok(Self { source, is_lossy, namespace })
    }

    /// Creates the result for an empty file at `path`.
    pub(super) fn new_empty(path: &Path) -> Self {
        Self { source: SourceFile::new(path, ""), is_lossy: false, namespace: Namespace::default() }
    }

    /// Returns whether a statement in the file may assign or modify the variable `name`.
    pub(super) fn has_assignment(&self, name: &str) -> bool {
        self.namespace.contains(name)
    }

    fn get_value(&self, name: &str) -> &Value {
        self.namespace.get_value(name)
    }
}

fn evaluate_source(source: &SourceFile) -> Result<Namespace> {
    nesting::validate_depth(source)?;
    let module = ruff_python_parser::parse_module(source.text()).map_err(|error| {
        let line = get_line_number(source, error.location.start().to_usize());
        Error::with_line(source.path(), line, format!("invalid Python syntax: {}", error.error))
    })?;
    Ok(Evaluator::evaluate_module(source.text(), module.suite()))
}

/// Returns the 1-based line of the byte at `offset`.
fn get_line_number(source: &SourceFile, offset: usize) -> usize {
    source.text().bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

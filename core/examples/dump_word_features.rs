//! Prints the classifier's features of each unknown word in a project, one JSON object per line:
//! `dump_word_features DIRECTORY`. `scripts/fit_weights.py` reads them.

#![expect(clippy::disallowed_macros, reason = "the example is a program, which prints its result")]

use std::error::Error;
use std::sync::Arc;
use std::{env, path};

use termpin_core::commands::dump_word_features;
use termpin_core::system::OsSystem;
use termpin_core::workspace::Workspace;

fn main() -> Result<(), Box<dyn Error>> {
    let directory = env::args_os().nth(1).ok_or("usage: dump_word_features DIRECTORY")?;
    let workspace = Workspace::open(Arc::new(OsSystem), &path::absolute(directory)?, &[])?;
    for record in dump_word_features(&workspace)? {
        println!("{record}");
    }
    Ok(())
}

//! The core library of Termpin, which links glossary terms, adds tooltips to acronyms, pins
//! `develop` links to a release and reports unknown words.
//!
//! Data flows one way. [`system`] reads files into [`text`], and [`markup`] extracts their prose.
//! The rules in [`spelling`], [`glossary`], [`terms`] and [`pin`] perform no I/O. [`workspace`]
//! discovers the sites, [`document`] resolves includes, and [`policy`] configures the rules for each
//! site. [`commands`] produces diagnostics and edits, and [`build`] holds what both builds share.
//!
//! ```
//! use std::path::Path;
//! use std::sync::Arc;
//!
//! use termpin_core::commands::{self, BaselineMode};
//! use termpin_core::system::OverlaySystem;
//! use termpin_core::workspace::Workspace;
//!
//! let system = OverlaySystem::default();
//! system.set_file("/docs/.wordlist.txt", "rocBLAS");
//! system.set_file("/docs/page.md", "Call `hipMallok`, and the rocBLAS *kernell* starts.");
//! let workspace = Workspace::open(Arc::new(system), Path::new("/docs"), &[])?;
//!
//! let diagnostics = commands::check_workspace(&workspace, BaselineMode::Apply).diagnostics;
//! assert_eq!(diagnostics.len(), 1);
//! assert_eq!(diagnostics[0].suggestions[0], "kernel");
//! # Ok::<(), termpin_core::diagnostic::Error>(())
//! ```

#![warn(missing_docs)]

pub mod build;
pub mod cache;
pub mod commands;
pub mod config;
pub mod diagnostic;
pub mod document;
pub mod english;
pub mod glossary;
mod limits;
pub mod markup;
pub mod pin;
pub mod policy;
pub mod spelling;
pub mod system;
pub mod terms;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod text;
pub mod workspace;

pub use limits::MAX_FILE_SIZE_BYTES;

/// Initializes the global thread pool with the calling thread as one of its workers, so that a short
/// run spawns one thread fewer and never waits for it. Call this from the main thread at startup.
pub fn init_thread_pool() {
    // This fails only if the pool is already initialized.
    _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
}

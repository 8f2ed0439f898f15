//! End-to-end tests of the `termpin` binary that need neither mdBook nor Sphinx.
//!
//! Snapshots cover the public interface: clap, serde and schemars derive public names from Rust
//! identifiers, so a rename can change that interface and still compile.
//!
//! To regenerate: `INSTA_UPDATE=always cargo test -p termpin --test cli`, then review the diff.

mod baseline;
mod discovery;
mod errors;
mod fix;
mod formats;
mod glossary;
mod help;
mod http_server;
mod init;
#[cfg(unix)]
mod interactive;
mod letter_case;
mod pin;
mod pin_write;
mod release;
mod reports;
#[cfg(target_os = "linux")]
mod resource_limits;
mod robustness;
mod rule_levels;
mod settings;
mod sharing;
mod spelling;
mod support;
mod terms;
mod unchecked_files;
mod verify;
mod word_lists;

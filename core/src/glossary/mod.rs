//! Parses glossaries in any supported format into terms, and merges them for a site.

pub mod acronym;
mod definition;
mod definition_builder;
mod entry;
mod excerpt;
pub mod exchange;
mod headings;
mod items;
mod label;
mod merge;
pub(crate) mod names;
mod outline;
mod parser;
mod plain_text;
mod table;
mod term;
#[cfg(test)]
mod tests;

pub use definition::{Definition, MarkupNode, Tag};
pub use entry::{EntryKind, GlossaryEntry, ParsedEntries};
pub use merge::Glossary;
pub use parser::SUPPORTED_FORMATS_HELP;
pub(crate) use parser::{GlossaryScope, parse_entries};
pub use term::Term;

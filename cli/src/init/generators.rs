//! Enables Termpin in a book.toml, or tells the user how to enable it in a conf.py.

use std::path::Path;

use termpin_core::diagnostic::{Error, Result};
use termpin_core::system::FileRewrite;
use termpin_core::text::paths::display_path;
use termpin_core::workspace::{BookConfig, GeneratorConfig};

use super::InitPlan;
use crate::workspace::OS_SYSTEM;

/// Adds to `plan` the rewrite or the instruction that enables Termpin in the builds of `generator`.
pub(super) fn enable_termpin(generator: &GeneratorConfig, plan: &mut InitPlan) -> Result<()> {
    let config_path = generator.config_path();
    let config_name = display_path(&config_path);
    match generator {
        GeneratorConfig::MdBook(book) if !book.has_termpin_preprocessor() => {
            plan.rewrites.push(append_preprocessor_table(&config_path, book)?);
            plan.messages.push(format!(
                "Added [preprocessor.termpin] to {config_name}. It runs mdbook-termpin, which must be on your PATH."
            ));
        }
        GeneratorConfig::MdBook(book) if !book.find_misordered_prerequisites().is_empty() => {
            plan.next_steps.push(format!(
                "Termpin runs too early. Under [preprocessor.termpin] in {config_name}, write:\n    {}",
                book.format_after_setting()
            ));
        }
        GeneratorConfig::Sphinx(sphinx) if !sphinx.has_extension("termpin") => {
            let statement = if sphinx.has_extensions_list {
                r#"extensions.append("termpin")"#
            } else {
                // This statement also works if `extensions` is a tuple, or is not defined.
                r#"extensions = [*globals().get("extensions", []), "termpin"]"#
            };
            plan.next_steps
                .push(format!("Add this line at the end of {config_name}:\n    {statement}"));
        }
        _ => plan.messages.push(format!("{config_name} already enables Termpin.")),
    }
    Ok(())
}

/// Returns the rewrite that appends `[preprocessor.termpin]` to the book.toml at `config_path`.
/// Fails if the result is not valid TOML, as when `preprocessor` is an inline table.
fn append_preprocessor_table(config_path: &Path, book: &BookConfig) -> Result<FileRewrite> {
    let original = OS_SYSTEM.read_source(config_path)?;
    let separator = match original.text() {
        "" => "",
        text if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let table = format!("{separator}[preprocessor.termpin]\n{}\n", book.format_after_setting());
    let new_text = original.text().to_owned() + &table.replace('\n', original.detect_line_ending());
    if let Err(error) = new_text.parse::<toml_edit::DocumentMut>() {
        let message = format!("add [preprocessor.termpin] by hand: {}", error.message());
        return Err(Error::with_path(config_path, message));
    }
    Ok(FileRewrite { original, new_text })
}

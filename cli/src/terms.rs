//! Implements `termpin terms`.

use mdbook_termpin::export_terms;
use serde_json::json;
use termpin_core::commands::{self, UndefinedAcronym};
use termpin_core::diagnostic::{Error, Result};
use termpin_core::english::inflection::format_count;
use termpin_core::glossary::{SUPPORTED_FORMATS_HELP, Term};
use termpin_core::policy::PolicyLoader;
use termpin_core::text::escape_control_chars;
use termpin_core::text::paths::display_path;
use termpin_core::workspace::GeneratorConfig;

use crate::args::{ListFormat, OutputFormat, TermsCommand};
use crate::{ExitStatus, output, report, workspace};

pub(crate) fn run(command: &TermsCommand) -> Result<ExitStatus> {
    match command {
        TermsCommand::List(args) => run_list(args.format),
        TermsCommand::Audit { format } => run_audit(*format),
        TermsCommand::Suggest(args) => run_suggest(args.format),
        TermsCommand::Export => run_export(),
    }
}

fn run_list(format: ListFormat) -> Result<ExitStatus> {
    let (terms, warnings) = commands::list_terms(&workspace::open_allowing_empty()?)?;
    let format_term = match format {
        ListFormat::Human => format_term_as_text,
        ListFormat::Json => format_term_as_json,
    };
    output::print_text(&terms.iter().map(format_term).collect::<String>())?;
    for warning in warnings {
        output::print_note(warning.to_string());
    }
    if terms.is_empty() {
        output::print_note(format!(
            "Found no terms. They come from glossary directives, from files named glossary or \
             acronyms, or from terms.sources in termpin.toml. Termpin understands:\n  \
             {SUPPORTED_FORMATS_HELP}"
        ));
    } else if format == ListFormat::Human {
        output::print_note(format!("{}.", format_count(terms.len(), "term")));
    }
    Ok(ExitStatus::Success)
}

fn format_term_as_text(term: &Term) -> String {
    let names = term.names.join(", ");
    let mut text = format!("{}  ({})\n", escape_control_chars(&names), term.location());
    let definition = term.definition.to_plain_text();
    for detail in term.expansion.iter().chain([&definition]) {
        if !detail.is_empty() {
            text += &format!("    {}\n", escape_control_chars(detail));
        }
    }
    text
}

fn format_term_as_json(term: &Term) -> String {
    let location = term.location();
    let plain_text = term.definition.to_plain_text();
    let definition =
        if plain_text.is_empty() { term.expansion.as_ref() } else { Some(&plain_text) };
    let object = json!({
        "name": term.name(),
        "aliases": &term.names[1..],
        "expansion": term.expansion,
        "definition": definition,
        "path": display_path(location.path()),
        "line": location.start_position().line,
    });
    format!("{object}\n")
}

fn run_audit(format: OutputFormat) -> Result<ExitStatus> {
    let result = commands::audit_terms(&workspace::open_paths(&[])?);
    report::print_diagnostics(&result.diagnostics, format)?;
    for note in &result.annotation_limit_notes {
        output::print_note(escape_control_chars(note));
    }
    if result.is_clean && result.errors.is_empty() && format == OutputFormat::Human {
        output::print_note("No entry is unused, and none conflicts with another.");
    }
    let status = if result.is_failure { ExitStatus::Failure } else { ExitStatus::Success };
    Ok(status.report_errors(&result.errors))
}

fn run_suggest(format: ListFormat) -> Result<ExitStatus> {
    let (acronyms, errors) = commands::collect_undefined_acronyms(&workspace::open_paths(&[])?);
    if acronyms.is_empty() && errors.is_empty() {
        output::print_note("Every acronym in use is defined.");
    } else if format == ListFormat::Human {
        output::print_text("| Acronym | Expansion | Definition |\n|---|---|---|\n")?;
    }
    let rows = acronyms.iter().map(|(name, acronym)| format_acronym(name, acronym, format));
    output::print_text(&rows.collect::<String>())?;
    Ok(ExitStatus::Success.report_errors(&errors))
}

/// Formats `acronym` as a line of JSON, or as a row of a Markdown table.
fn format_acronym(name: &str, acronym: &UndefinedAcronym, format: ListFormat) -> String {
    let expansion = acronym.find_most_common_expansion();
    match format {
        ListFormat::Json => {
            let object = json!({ "name": name, "expansion": expansion, "uses": acronym.use_count });
            format!("{object}\n")
        }
        ListFormat::Human => {
            let expansion = escape_control_chars(expansion.unwrap_or_default())
                .replace('|', "\\|")
                .replace('<', "\\<");
            let uses = format_count(acronym.use_count, "use");
            format!("| {name} | {expansion} | <!-- {uses} --> |\n")
        }
    }
}

fn run_export() -> Result<ExitStatus> {
    let workspace = workspace::open_paths(&[])?;
    let site = workspace.find_main_site();
    if !matches!(site.generator, Some(GeneratorConfig::MdBook(_))) {
        return Err(Error::new(
            "run this in one book; Sphinx writes termpin.json itself if terms.publish is true",
        ));
    }
    let policy = PolicyLoader::new(workspace.system.clone()).load_policy(site)?;
    output::print_text(&export_terms(&policy)?)?;
    Ok(ExitStatus::Success.report_errors(&workspace.errors))
}

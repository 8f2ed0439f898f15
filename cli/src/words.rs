//! Implements `termpin words`.

use std::path::{Path, PathBuf};

use termpin_core::commands::{self, SkippedWord};
use termpin_core::diagnostic::{Error, Result};
use termpin_core::english::inflection::format_count;
use termpin_core::policy::find_writable_wordlist;
use termpin_core::spelling::{LearnedWord, WordCategory};
use termpin_core::text::paths::display_path;
use termpin_core::text::{Location, escape_control_chars};
use termpin_core::workspace::Workspace;

use crate::args::{OutputFormat, WordsCommand};
use crate::workspace::OS_SYSTEM;
use crate::{ExitStatus, output, report, workspace};

/// The maximum length in bytes of the source text on each side of an uncertain word.
const EXCERPT_MARGIN: usize = 40;

pub(crate) fn run(command: WordsCommand) -> Result<ExitStatus> {
    match command {
        WordsCommand::Add { words, list, force } => {
            if !force {
                commands::reject_known_typos(&words)?;
            }
            run_add(&words, list.as_deref())
        }
        WordsCommand::Learn { dry_run } => run_learn(dry_run),
        WordsCommand::Audit { lists, prune, format } => run_audit(&lists, prune, format),
    }
}

fn run_add(words: &[String], raw_path: Option<&Path>) -> Result<ExitStatus> {
    let workspace = workspace::open_allowing_empty()?;
    let site = workspace.find_site_for_new_words();
    let wordlist_path = match raw_path {
        Some(raw_path) => workspace::resolve_argument_path(raw_path),
        None => find_writable_wordlist(&*workspace.system, site),
    };
    let result = commands::add_words(&workspace.system, site, &wordlist_path, words)?;
    if !result.added_words.is_empty() {
        let count = format_count(result.added_words.len(), "word");
        output::print_note(format!("Added {count} to {}.", display_path(&wordlist_path)));
    }
    if !result.known_words.is_empty() {
        let note = format!("Already accepted, so not added: {}", result.known_words.join(", "));
        output::print_note(escape_control_chars(&note));
    }
    Ok(ExitStatus::Success)
}

fn run_learn(is_dry_run: bool) -> Result<ExitStatus> {
    let workspace = workspace::open_paths(&[])?;
    let plan = commands::build_learn_plan(&workspace)?;
    if !is_dry_run {
        plan.write_files(OS_SYSTEM)?;
    }
    for (wordlist_path, words) in &plan.new_words {
        for group in words.chunk_by(|word, next_word| word.category == next_word.category) {
            output::print_text(&format_word_group(group))?;
        }
        let verb = if is_dry_run { "Would add" } else { "Added" };
        let count = format_count(words.len(), "word");
        output::print_note(format!("{verb} {count} to {}.", display_path(wordlist_path)));
    }
    for (baseline_path, entries) in &plan.unused_baseline_entries {
        let verb = if is_dry_run { "Would remove" } else { "Removed" };
        let count = format_count(entries.len(), "unused entry");
        output::print_note(format!("{verb} {count} from {}.", display_path(baseline_path)));
    }
    for skipped in &plan.skipped_words {
        output::print_note(escape_control_chars(&format_skipped_word(skipped)));
    }
    if plan.new_words.is_empty() && plan.skipped_words.is_empty() {
        output::print_note("There is no likely term to learn.");
    }
    Ok(ExitStatus::Success.report_errors(&plan.errors))
}

/// Formats `words`, which all have the same category.
fn format_word_group(words: &[LearnedWord]) -> String {
    let category = words[0].category;
    let title = match category {
        WordCategory::Uncertain => "Uncertain, so review these first",
        WordCategory::Identifiers => "Identifiers",
        WordCategory::Acronyms => "Acronyms",
        WordCategory::Names => "Names",
        WordCategory::Jargon => "Jargon",
    };
    let body = if category == WordCategory::Uncertain {
        words.iter().map(format_uncertain_word).collect()
    } else {
        let entries: Vec<&str> = words.iter().map(|word| word.entry.as_str()).collect();
        let options =
            textwrap::Options::new(output::LINE_WIDTH).initial_indent("  ").subsequent_indent("  ");
        textwrap::fill(&escape_control_chars(&entries.join(" ")), options) + "\n"
    };
    format!("{title} ({}):\n{body}\n", words.len())
}

/// Formats `word` with its nearest correction and location, and its source line below that.
fn format_uncertain_word(word: &LearnedWord) -> String {
    let mut heading = word.entry.clone();
    if let Some(correction) = &word.correction {
        heading += &format!(" (close to \"{correction}\")");
    }
    let heading = escape_control_chars(&heading);
    let excerpt = extract_excerpt(&word.location);
    format!("  {heading} at {}\n      {}\n", word.location, escape_control_chars(&excerpt))
}

/// Returns the source line of `location`, with at most [`EXCERPT_MARGIN`] bytes on each side.
fn extract_excerpt(location: &Location) -> String {
    let text = location.source.text();
    let start = text.ceil_char_boundary(location.span.start.saturating_sub(EXCERPT_MARGIN));
    let end = text.floor_char_boundary(location.span.end + EXCERPT_MARGIN);
    let before = &text[start..location.span.start];
    let after = &text[location.span.start..end];
    let before = match before.rsplit_once(['\n', '\r']) {
        Some((_, line_head)) => line_head.to_owned(),
        None if start > 0 => format!("...{before}"),
        None => before.to_owned(),
    };
    let after = match after.split_once(['\n', '\r']) {
        Some((line_tail, _)) => line_tail.to_owned(),
        None if end < text.len() => format!("{after}..."),
        None => after.to_owned(),
    };
    (before + &after).trim().replace('\t', " ")
}

fn format_skipped_word(SkippedWord { word, location, conflicting_word }: &SkippedWord) -> String {
    let reason = match conflicting_word {
        Some(other) => format!("its entry would also change the result for \"{other}\""),
        None => "no word list entry accepts it".to_owned(),
    };
    format!(
        "{location}: \"{word}\" was not added, since {reason}; \
         accept it on that page with a `termpin: accept-line` comment"
    )
}

fn run_audit(
    raw_paths: &[PathBuf],
    should_prune: bool,
    format: OutputFormat,
) -> Result<ExitStatus> {
    let workspace = workspace::open_paths(&[])?;
    let wordlist_paths = resolve_audited_paths(&workspace, raw_paths)?;
    let mut result = commands::audit_words(&workspace, &wordlist_paths)?;
    let redundant_count = report::count_fixable(&result.diagnostics);
    let incomplete_reason = result.incomplete_reason.take();
    if should_prune && let Some(reason) = &incomplete_reason {
        result.errors.push(Error::new(format!(
            "no entry was removed, since a build may need any of them: {reason}"
        )));
    } else if should_prune {
        let rewrites = commands::apply_fixes(&result.diagnostics);
        // The default list may be a symlink to a shared list outside the project, which must not
        // be pruned. An explicitly named list may be anywhere.
        if raw_paths.is_empty() {
            workspace.write_project_files(&rewrites)?;
        } else {
            OS_SYSTEM.write_files(&rewrites)?;
        }
        result = commands::audit_words(&workspace, &wordlist_paths)?;
    }
    let status = report::print_diagnostics(&result.diagnostics, format)?;
    let entries = format_count(redundant_count, "redundant entry");
    match incomplete_reason {
        Some(_) if should_prune => {}
        Some(reason) => {
            let note = format!("Unused and covered entries are not reported: {reason}.");
            output::print_note(escape_control_chars(&note));
        }
        None if format != OutputFormat::Human => {}
        None if redundant_count == 0 && result.has_redundant_entries => {}
        None if redundant_count == 0 => output::print_note("Every entry is needed."),
        None if should_prune => output::print_note(format!("Removed {entries}.")),
        None => output::print_note(format!("`termpin words audit --prune` removes {entries}.")),
    }
    Ok(status.report_errors(&result.errors))
}

/// Resolves `raw_paths`, or returns the path of the project's word list if `raw_paths` is empty.
fn resolve_audited_paths(workspace: &Workspace, raw_paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    if !raw_paths.is_empty() {
        return raw_paths.iter().map(|path| OS_SYSTEM.resolve_path(path)).collect();
    }
    let default_path = find_writable_wordlist(&*workspace.system, workspace.find_main_site());
    if !OS_SYSTEM.path_exists(&default_path) {
        return Err(Error::new(
            "this project has no .wordlist.txt to audit; \
             name a list, or create one with `termpin words add WORD`",
        ));
    }
    Ok(vec![default_path])
}

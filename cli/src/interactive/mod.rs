//! Implements `termpin check --interactive`.
//!
//! Each decision is written at once, so no way of quitting loses one. The project is then checked
//! again, because a decision moves other diagnostics and can resolve them: adding "shader" to the
//! word list also accepts "shaders".

mod prompt;

use std::collections::HashSet;
use std::path::PathBuf;

use termpin_core::commands::{self, BaselineMode};
use termpin_core::diagnostic::{Diagnostic, Result};
use termpin_core::english::inflection::format_count;
use termpin_core::policy::find_writable_wordlist;
use termpin_core::system::FileRewrite;
use termpin_core::text::paths::display_path;
use termpin_core::text::{Edit, apply_edits, escape_control_chars};
use termpin_core::workspace::Workspace;

use self::prompt::{Decision, Prompt, Question};
use crate::args::OutputFormat;
use crate::{ExitStatus, output, report, workspace};

/// Asks about each distinct misspelled word in `paths`, until none is left or the user quits.
pub(crate) fn review_words(paths: &[PathBuf]) -> Result<()> {
    let mut review = Review { prompt: Prompt::new()?, decided_words: HashSet::new() };
    while review.check_and_ask(&workspace::open_paths(paths)?)? == Progress::FilesChanged {}
    Ok(())
}

/// Prints the `diagnostics` that a review does not ask about, and returns the exit status of all.
pub(crate) fn print_other_diagnostics(diagnostics: &[Diagnostic]) -> Result<ExitStatus> {
    let mut other_diagnostics = diagnostics.to_vec();
    other_diagnostics.retain(|diagnostic| diagnostic.word_class.is_none());
    report::print_diagnostics(&other_diagnostics, OutputFormat::Human)?;
    Ok(ExitStatus::from_diagnostics(diagnostics))
}

#[derive(PartialEq)]
enum Progress {
    /// The diagnostics are stale, so the project must be checked again.
    FilesChanged,
    Finished,
}

struct Review {
    prompt: Prompt,
    /// The words that are not asked about again, even if they are still reported.
    decided_words: HashSet<String>,
}

impl Review {
    /// Checks `workspace`, and asks about its undecided words until a decision changes a file.
    fn check_and_ask(&mut self, workspace: &Workspace) -> Result<Progress> {
        let mut diagnostics = commands::check_workspace(workspace, BaselineMode::Apply).diagnostics;
        diagnostics.retain(|diagnostic| {
            diagnostic.word_class.is_some() && !self.decided_words.contains(&diagnostic.text)
        });
        let groups = commands::group_by_priority(&diagnostics);
        for (index, occurrences) in groups.iter().enumerate() {
            let first = occurrences[0];
            let wordlist_entry = commands::suggest_wordlist_entry(first);
            let source = &first.location.source;
            let accept_edit =
                commands::build_accept_edit(workspace, source, first.strip_possessive());
            let decision = self.prompt.read_decision(&Question {
                occurrences,
                remaining_count: groups.len() - index,
                can_add_to_wordlist: wordlist_entry.is_some(),
                can_accept_on_page: accept_edit.is_some(),
            })?;
            // A word that is accepted on one page is asked about again for the next page.
            let is_final = !matches!(decision, Decision::AcceptOnPage);
            let outcome = match (decision, wordlist_entry, accept_edit) {
                (Decision::Quit, ..) => return Ok(Progress::Finished),
                (Decision::ReplaceEverywhere(replacement), ..) => {
                    replace_everywhere(workspace, occurrences, &replacement)
                }
                (Decision::AddToWordlist, Some(entry), _) => add_to_wordlist(workspace, entry),
                (Decision::AcceptOnPage, _, Some(edit)) => accept_on_page(workspace, first, edit),
                _ => {
                    self.decided_words.insert(first.text.clone());
                    continue;
                }
            };
            // After an error, such as a file that was saved meanwhile, the word is asked about again.
            match outcome {
                Ok(()) if is_final => _ = self.decided_words.insert(first.text.clone()),
                Ok(()) => {}
                Err(error) => output::print_note(format!("error: {error}")),
            }
            return Ok(Progress::FilesChanged);
        }
        Ok(Progress::Finished)
    }
}

fn replace_everywhere(
    workspace: &Workspace,
    occurrences: &[&Diagnostic],
    replacement: &str,
) -> Result<()> {
    let result = commands::replace_reviewed_word(workspace, occurrences, replacement);
    workspace.write_project_files(&result.rewrites)?;
    let uses = format_count(result.applied_count, "use");
    let files = format_count(result.rewrites.len(), "file");
    let replacement = escape_control_chars(replacement);
    output::print_note(format!("Replaced {uses} in {files} with \"{replacement}\"."));
    for (location, reason) in &result.skipped {
        output::print_note(format!("Left {location} unchanged, {reason}."));
    }
    Ok(())
}

fn add_to_wordlist(workspace: &Workspace, entry: &str) -> Result<()> {
    let site = workspace.find_site_for_new_words();
    let wordlist_path = find_writable_wordlist(&*workspace.system, site);
    commands::insert_words(&*workspace.system, &wordlist_path, &[entry.to_owned()], &|_| false)?;
    let entry = escape_control_chars(entry);
    output::print_note(format!("Added \"{entry}\" to {}.", display_path(&wordlist_path)));
    Ok(())
}

fn accept_on_page(workspace: &Workspace, diagnostic: &Diagnostic, edit: Edit) -> Result<()> {
    let original = diagnostic.location.source.clone();
    let new_text = apply_edits(original.text(), vec![edit]);
    workspace.write_project_files(&[FileRewrite { original, new_text }])?;
    let word = diagnostic.strip_possessive();
    let note = format!("Accepted \"{word}\" in {}.", display_path(diagnostic.location.path()));
    output::print_note(escape_control_chars(&note));
    Ok(())
}

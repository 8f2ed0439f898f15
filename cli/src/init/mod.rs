//! `termpin init`

mod api_sources;
mod config_draft;
mod generators;
mod imported_words;
mod pyspelling;

use std::path::Path;

use config_draft::ConfigDraft;
use imported_words::ImportedWords;
use termpin_core::commands::{self, BaselineMode, CheckResult};
use termpin_core::config::{CONFIG_FILE_NAME, WORDLIST_FILE_NAME, resolve_vendored_path};
use termpin_core::diagnostic::{Result, Rule, WordClass};
use termpin_core::english::inflection::format_count;
use termpin_core::system::FileRewrite;
use termpin_core::text::paths::display_path;
use termpin_core::text::{SourceFile, escape_control_chars};
use termpin_core::workspace::Workspace;

use crate::workspace::OS_SYSTEM;
use crate::{ExitStatus, check, output, workspace};

/// The files that `init` writes and the report that it prints.
#[derive(Default)]
struct InitPlan {
    /// What `init` found and changed, one line each.
    messages: Vec<String>,
    /// Instructions for the user, one paragraph each.
    next_steps: Vec<String>,
    rewrites: Vec<FileRewrite>,
}

impl InitPlan {
    /// Adds a new termpin.toml in `root`, and a placeholder for each remote word list that it names.
    fn add_config(&mut self, workspace: &Workspace, root: &Path) -> Result<()> {
        let draft = ConfigDraft::from_workspace(workspace)?;
        self.messages.extend(draft.describe_settings());
        for wordlist in &draft.wordlists {
            if let Some(vendored_path) = resolve_vendored_path(root, wordlist)
                && !OS_SYSTEM.path_exists(&vendored_path)
            {
                // With an empty list every command works, only more strictly, until `sync` runs.
                self.rewrites.push(FileRewrite {
                    original: SourceFile::new(vendored_path, ""),
                    new_text: "# Run `termpin sync` to fetch this list.\n".into(),
                });
                self.next_steps.push("First fetch the words that all sites share, and commit .termpin/:\n    termpin sync".into());
            }
        }
        let config_path = root.join(CONFIG_FILE_NAME);
        self.messages.push(format!("Wrote {}.", display_path(&config_path)));
        self.rewrites.push(FileRewrite {
            original: SourceFile::new(config_path, ""),
            new_text: draft.to_toml(),
        });
        Ok(())
    }

    /// Writes `imported` to the word list in `directory` at once, and records what was copied.
    fn import_words(&mut self, imported: ImportedWords, directory: &Path) -> Result<()> {
        if !imported.words.is_empty() {
            let wordlist_path = directory.join(WORDLIST_FILE_NAME);
            let words = Vec::from_iter(imported.words);
            let insertion = commands::insert_words(OS_SYSTEM, &wordlist_path, &words, &|_| false)?;
            let source_names: Vec<String> =
                imported.source_paths.iter().map(|path| display_path(path)).collect();
            self.messages.push(format!(
                "Copied {} from {} to {}.",
                format_count(insertion.added_words.len(), "word"),
                source_names.join(", "),
                display_path(&wordlist_path)
            ));
        }
        if !imported.skipped_entries.is_empty() {
            self.messages.push(format!(
                "These entries are not plain words, so they were not copied: {}",
                Vec::from_iter(imported.skipped_entries).join(" ")
            ));
        }
        Ok(())
    }

    /// Adds the summary of the first check, and the commands that resolve its diagnostics.
    fn add_check_result(&mut self, result: &CheckResult, term_count: usize) {
        self.messages.push(format!(
            "Read {}. {}",
            format_count(term_count, "term"),
            check::format_summary(result).lines().next().unwrap_or_default()
        ));
        if has_word_class(result, WordClass::Term) {
            self.next_steps.push("Accept the site's own vocabulary, and read what is added:\n    termpin words learn".into());
        }
        if has_word_class(result, WordClass::Typo) {
            self.next_steps.push(
                "Correct the typos that are certain, and see the others:\n    termpin check --fix"
                    .into(),
            );
            self.next_steps.push("Record the rest in a baseline, so that only new mistakes fail:\n    termpin check --write-baseline".into());
        }
        for diagnostic in &result.diagnostics {
            if diagnostic.rule == Rule::NoDictionary {
                self.next_steps.push(diagnostic.to_string());
            }
        }
        if term_count == 0 {
            self.next_steps.push("For tooltips, start an ACRONYMS.md from the acronyms that your pages use:\n    termpin terms suggest".into());
        }
    }

    fn format_report(&self) -> String {
        let messages = self.messages.iter().map(|line| format!("{}\n", escape_control_chars(line)));
        let next_steps = self.next_steps.iter().map(|step| format!("\n{step}\n"));
        messages.chain(next_steps).collect()
    }
}

/// Configures the project in the current directory, checks it, and prints the next steps.
pub(crate) fn run() -> Result<ExitStatus> {
    let workspace = workspace::open_allowing_empty()?;
    if !workspace.errors.is_empty() {
        return Ok(ExitStatus::Success.report_errors(&workspace.errors));
    }
    let mut plan = configure_project(&workspace)?;
    workspace.write_project_files(&plan.rewrites)?;

    // The check must use the files that were just written.
    let workspace = workspace::open_allowing_empty()?;
    let result = commands::check_workspace(&workspace, BaselineMode::Apply);
    let term_count = commands::list_terms(&workspace).map_or(0, |(terms, _)| terms.len());
    plan.add_check_result(&result, term_count);
    output::print_text(&plan.format_report())?;
    Ok(ExitStatus::Success.report_errors(&result.errors))
}

/// Plans the config changes. In a project with no termpin.toml, also imports other tools' words.
fn configure_project(workspace: &Workspace) -> Result<InitPlan> {
    let mut plan = InitPlan::default();
    let root = &workspace.find_current_site().root;
    let config_path = root.join(CONFIG_FILE_NAME);
    let has_config = OS_SYSTEM.path_exists(&config_path);
    if has_config {
        plan.messages.push(format!("Kept {} as it is.", display_path(&config_path)));
    } else {
        plan.add_config(workspace, root)?;
    }
    let generators: Vec<_> =
        workspace.sites.iter().filter_map(|site| site.generator.as_ref()).collect();
    for generator in &generators {
        generators::enable_termpin(generator, &mut plan)?;
    }
    if generators.is_empty() {
        plan.messages
            .push("Found no book.toml or conf.py. The command line works without one.".into());
    }
    if !has_config {
        plan.import_words(ImportedWords::from_project_root(root)?, root)?;
        for generator in &generators {
            plan.import_words(
                ImportedWords::from_generator(generator)?,
                generator.config_directory(),
            )?;
        }
    }
    Ok(plan)
}

fn has_word_class(result: &CheckResult, word_class: WordClass) -> bool {
    result.diagnostics.iter().any(|diagnostic| diagnostic.word_class == Some(word_class))
}

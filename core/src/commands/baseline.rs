//! Compares the results of a check with the baseline, to report unused entries or to rewrite it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::check::CheckResult;
use super::check_file::FileCheckResult;
use crate::config::BASELINE_FILE_NAME;
use crate::diagnostic::{Diagnostic, Error, Result, Rule};
use crate::english::inflection::format_count;
use crate::policy::Policy;
use crate::spelling::baseline::{Baseline, BaselineEntry};
use crate::system::System;
use crate::text::paths;
use crate::workspace::{Site, matches_gitignore};

/// Whether a check reads or writes the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BaselineMode {
    /// Suppresses the misspellings that the baseline lists.
    Apply,
    /// Suppresses every misspelling, and writes it to the baseline.
    Write,
}

impl BaselineMode {
    /// Returns the mode that `TERMPIN_WRITE_BASELINE` selects for a build.
    pub(super) fn from_environment(system: &dyn System) -> Self {
        match system.get_env_var("TERMPIN_WRITE_BASELINE") {
            Some(value) if value != "0" && value != "false" => Self::Write,
            _ => Self::Apply,
        }
    }
}

/// The suppressed words of each checked file, keyed by project root.
#[derive(Default)]
pub(super) struct BaselineUsage(BTreeMap<PathBuf, ProjectUsage>);

struct ProjectUsage {
    /// Any site of the project, since they all share one root and one baseline. The site without a
    /// generator is preferred, because no book.toml overrides its `[rules]`.
    site: Arc<Site>,
    system: Arc<dyn System>,
    baseline: Arc<Baseline>,
    /// Keyed by the path relative to the project root, as the baseline stores it.
    files: FxHashMap<String, FileUsage>,
}

#[derive(Default)]
struct FileUsage {
    /// The first site that checked the file. Its `[rules]` apply to the file's unused entries.
    site: Option<Arc<Site>>,
    suppressed_words: BTreeSet<String>,
    /// Whether the entire file was checked, which is required to prove that an entry is unused.
    can_prune_baseline: bool,
}

impl BaselineUsage {
    pub(super) fn record_files(&mut self, policy: &Policy, files: Vec<FileCheckResult>) {
        let root = &policy.site.root;
        let project = self.0.entry(root.clone()).or_insert_with(|| ProjectUsage {
            site: policy.site.clone(),
            system: policy.system.clone(),
            baseline: policy.baseline.clone(),
            files: FxHashMap::default(),
        });
        if policy.site.generator.is_none() {
            project.site = policy.site.clone();
        }
        for mut file in files.into_iter().filter(|file| file.is_spell_checked) {
            let relative_path = paths::format_relative_path(&file.path, root);
            let usage = project.files.entry(relative_path).or_default();
            usage.site.get_or_insert_with(|| policy.site.clone());
            usage.can_prune_baseline |= file.can_prune_baseline;
            usage.suppressed_words.append(&mut file.suppressed_words);
        }
    }

    /// Reports the unused entries or writes the baseline, then counts the files and sorts `result`.
    /// The entries of deleted files count as unused only if `is_project_selected` is true.
    pub(super) fn reconcile_baseline(
        self,
        baseline_mode: BaselineMode,
        is_project_selected: bool,
        result: &mut CheckResult,
    ) {
        for project in self.0.values() {
            result.file_count += project.files.len();
            match baseline_mode {
                BaselineMode::Apply => {
                    result.diagnostics.extend(project.report_unused_entries(is_project_selected));
                }
                BaselineMode::Write => match project.write_baseline(is_project_selected) {
                    Ok(note) => result.notes.push(note),
                    Err(error) => result.errors.push(error),
                },
            }
        }
        Diagnostic::sort_and_dedup(&mut result.diagnostics);
        Error::sort_and_dedup(&mut result.errors);
    }
}

impl ProjectUsage {
    /// Returns the entries of `baseline` that the check proved to be unused.
    fn find_unused_entries<'a>(
        &self,
        baseline: &'a Baseline,
        is_project_selected: bool,
    ) -> Vec<BaselineEntry<'a>> {
        let mut unused = Vec::new();
        for path in baseline.iter_paths() {
            let entries = baseline.iter_entries(path);
            match self.files.get(path) {
                Some(file) if file.can_prune_baseline => {
                    unused.extend(
                        entries.filter(|entry| !file.suppressed_words.contains(entry.word)),
                    );
                }
                None if is_project_selected && self.is_deleted(path) => unused.extend(entries),
                _ => {}
            }
        }
        unused
    }

    /// Returns whether the file is missing and not git-ignored. A build may recreate an ignored one.
    fn is_deleted(&self, relative_path: &str) -> bool {
        let path = paths::join_path(&self.site.root, relative_path);
        !self.system.path_exists(&path)
            && path.starts_with(&self.site.root)
            && !matches_gitignore(&*self.system, &self.site, &path)
    }

    fn report_unused_entries(&self, is_project_selected: bool) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for entry in self.find_unused_entries(&self.baseline, is_project_selected) {
            let BaselineEntry { path, word, line_range } = entry;
            let message = format!(
                "\"{word}\" in {path} no longer needs the baseline; \
                 run `termpin check --write-baseline`"
            );
            let location = self.baseline.source.locate_span(line_range);
            let warning = Diagnostic::warning(Rule::UnusedBaseline, location, word, message);
            let site = self.files.get(path).and_then(|file| file.site.as_ref());
            warnings.extend(site.unwrap_or(&self.site).config().apply_rule_level(warning));
        }
        warnings
    }

    /// Writes the suppressed words to the baseline, and keeps the entries of unchecked files.
    /// Returns a note with the new entry count.
    fn write_baseline(&self, is_project_selected: bool) -> Result<String> {
        let baseline_path = self.site.root.join(BASELINE_FILE_NAME);
        let mut entry_count = 0;
        self.system.update_file(&baseline_path, |original| {
            let baseline = Baseline::parse(original.clone())?;
            let mut entries: BTreeSet<(&str, &str)> = baseline
                .iter_paths()
                .flat_map(|path| baseline.iter_entries(path))
                .map(|entry| (entry.path, entry.word))
                .collect();
            for unused in self.find_unused_entries(&baseline, is_project_selected) {
                entries.remove(&(unused.path, unused.word));
            }
            for (path, file) in &self.files {
                let words = file.suppressed_words.iter();
                entries.extend(words.map(|word| (path.as_str(), word.as_str())));
            }
            entry_count = entries.len();
            Ok(Baseline::serialize_entries(&entries).replace('\n', original.detect_line_ending()))
        })?;
        let words = format_count(entry_count, "word");
        Ok(format!("{} now suppresses {words}", paths::display_path(&baseline_path)))
    }
}

//! The check that the CLI, the language server and both builds run.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::baseline::{BaselineMode, BaselineUsage};
use super::check_file::{FileCheckResult, check_page, check_standalone_glossaries};
use super::classify::collect_spelling_diagnostics;
use super::fix::{iter_entry_names, protect_anchors};
use super::generated::{GeneratedText, check_generated_text};
use super::unchecked::{UncheckedFiles, UncheckedReason};
use crate::diagnostic::{Diagnostic, Error, Result, Rule};
use crate::document::{IncludeTree, SiteResults, visit_pages};
use crate::policy::{Policy, PolicyLoader};
use crate::text::SourceFile;
use crate::workspace::{Site, Workspace, has_markup_extension};

/// The diagnostics and errors of one check.
#[derive(Debug, Default)]
pub struct CheckResult {
    /// The diagnostics, sorted by location.
    pub diagnostics: Vec<Diagnostic>,
    /// The errors that prevented a file or a site from being checked.
    pub errors: Vec<Error>,
    /// One message for each baseline file that was written.
    pub notes: Vec<String>,
    /// The number of files that were spell-checked.
    pub file_count: usize,
    /// The files that were not spell-checked, although `exclude` does not match them.
    pub unchecked_files: UncheckedFiles,
}

/// Checks the selected pages of `workspace`, each with the policy that its site's build uses.
pub fn check_workspace(workspace: &Workspace, baseline_mode: BaselineMode) -> CheckResult {
    let loader = PolicyLoader::new(workspace.system.clone());
    check_workspace_with_loader(workspace, baseline_mode, |site| {
        loader.load_policy(site).map(Arc::new)
    })
}

/// Runs [`check_workspace`] with policies from `load_policy`, so that the caller can cache them.
pub fn check_workspace_with_loader(
    workspace: &Workspace,
    baseline_mode: BaselineMode,
    load_policy: impl Fn(&Arc<Site>) -> Result<Arc<Policy>> + Sync,
) -> CheckResult {
    let visited =
        visit_pages(workspace, load_policy, |policy, tree| check_page(policy, tree, baseline_mode));
    let is_project_selected = workspace.is_project_selected();
    let mut result = CheckResult { errors: visited.errors, ..CheckResult::default() };
    let mut baseline_usage = BaselineUsage::default();
    let mut anchors = visited.include_markers;
    for SiteResults { site, context: policy, page_results } in visited.sites {
        let mut files: Vec<FileCheckResult> = page_results.into_iter().flatten().collect();
        if files.is_empty() {
            continue;
        }
        let is_selected =
            |path: &Path| is_project_selected || workspace.is_file_selected(&site, path);
        // A Markdown or reST glossary has already been checked as a page.
        let should_check = |path: &Path| is_selected(path) && !has_markup_extension(path);
        files.extend(check_standalone_glossaries(&policy, &should_check, baseline_mode));
        for file in &mut files {
            file.can_prune_baseline &= !site.checks_generated_text();
        }
        result.add_site_results(&policy, &mut files, &is_selected, baseline_mode);
        result.notes.extend(site.describe_unknown_settings(&result.diagnostics));
        baseline_usage.record_files(&policy, files);
        if !result.diagnostics.is_empty() {
            anchors.extend(iter_entry_names(&policy));
        }
    }
    protect_anchors(&mut result.diagnostics, anchors);
    baseline_usage.reconcile_baseline(baseline_mode, is_project_selected, &mut result);
    result
}

/// Checks the pages of a build and the text that the build generated.
pub(crate) fn check_build(
    policy: &Policy,
    trees: &[&IncludeTree],
    generated_texts: &[GeneratedText],
) -> CheckResult {
    let baseline_mode = BaselineMode::from_environment(&*policy.system);
    let mut files: Vec<FileCheckResult> =
        trees.par_iter().flat_map_iter(|tree| check_page(policy, tree, baseline_mode)).collect();
    let visited_glossary_paths: BTreeSet<&Path> = trees
        .iter()
        .flat_map(|tree| &tree.nodes)
        .map(|node| node.document.path())
        .filter(|path| policy.loaded_glossary.files.iter().any(|file| file.path == *path))
        .collect();
    let should_check = |path: &Path| !visited_glossary_paths.contains(path);
    files.extend(check_standalone_glossaries(policy, &should_check, baseline_mode));
    files.extend(check_generated_text(policy, generated_texts, baseline_mode));

    let mut result = CheckResult::default();
    result.errors.extend(trees.iter().flat_map(|tree| tree.errors.iter().cloned()));
    result.add_site_results(policy, &mut files, &|_| true, baseline_mode);
    let mut baseline_usage = BaselineUsage::default();
    baseline_usage.record_files(policy, files);
    baseline_usage.reconcile_baseline(baseline_mode, false, &mut result);
    result
}

impl CheckResult {
    /// Adds the diagnostics of `files`, and those of the site's glossary and dictionary.
    fn add_site_results(
        &mut self,
        policy: &Policy,
        files: &mut [FileCheckResult],
        is_selected: &dyn Fn(&Path) -> bool,
        baseline_mode: BaselineMode,
    ) {
        let mut diagnostics = collect_spelling_diagnostics(policy, files, baseline_mode);
        let glossary = &policy.loaded_glossary;
        let warnings =
            glossary.warnings.iter().filter(|warning| is_selected(warning.location.path()));
        diagnostics.extend(warnings.cloned());
        self.errors.extend(glossary.errors.iter().cloned());
        if files.iter().any(|file| file.unchecked_reason == Some(UncheckedReason::NoDictionary)) {
            diagnostics.extend(report_missing_dictionary(policy));
        }
        let config = policy.site.config();
        self.diagnostics.extend(
            diagnostics.into_iter().filter_map(|diagnostic| config.apply_rule_level(diagnostic)),
        );
        self.record_unchecked_files(files);
    }

    /// Records the unchecked `files`, except those that were spell-checked as part of another page.
    fn record_unchecked_files(&mut self, files: &[FileCheckResult]) {
        if files.iter().all(|file| file.unchecked_reason.is_none()) {
            return;
        }
        let checked_paths: FxHashSet<&Path> =
            files.iter().filter(|file| file.is_spell_checked).map(|file| &*file.path).collect();
        for file in files {
            if let Some(reason) = file.unchecked_reason
                && !checked_paths.contains(&*file.path)
            {
                self.unchecked_files.record_file(reason, file.path.clone());
            }
        }
    }
}

/// Returns a `no-dictionary` warning at the `language` setting of the generator's config.
fn report_missing_dictionary(policy: &Policy) -> Option<Diagnostic> {
    let generator = policy.site.generator.as_ref()?;
    let language = generator.language()?;
    let path = generator.config_path();
    let source = policy.system.read_source(&path).unwrap_or_else(|_| SourceFile::new(path, ""));
    let line_start = source.text().rfind("\nlanguage").map_or(0, |newline| newline + 1);
    let location = source.locate_span(line_start..line_start);
    let message = format!(
        "spelling was not checked, since the site's language is \"{language}\"; in termpin.toml, \
         set spelling.language to a Hunspell .dic file, or spelling.level to \"off\""
    );
    Some(Diagnostic::warning(Rule::NoDictionary, location, language, message))
}

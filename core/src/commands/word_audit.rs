//! Finds the entries of word lists that no page needs, and the entries that are known typos.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::file_sites::FileSites;
use crate::cache::Cache;
use crate::config::VENDOR_DIRECTORY;
use crate::diagnostic::{Diagnostic, Error, Result, Rule};
use crate::document::{Document, IncludeResolver, IncludeTree, SiteResults, visit_pages};
use crate::markup::pragma::Features;
use crate::policy::{PolicyLoader, resolve_wordlist_paths};
use crate::spelling::audit::{WordListAuditor, find_typo_correction};
use crate::spelling::wordlist::parse_entries;
use crate::system::System;
use crate::text::paths::display_path;
use crate::text::{Edit, SourceFile};
use crate::workspace::{
    Site, Workspace, find_missing_generated_chapter, list_git_ignored_pages, read_site_source,
};

/// The result of auditing word lists.
#[derive(Debug, Default)]
pub struct WordAuditResult {
    /// The redundant entries, each with the edit that removes it, and the known typos.
    pub diagnostics: Vec<Diagnostic>,
    /// The errors of the files and sites that could not be read.
    pub errors: Vec<Error>,
    /// The reason why the audit may have missed text that a build checks. If this is set, no entry
    /// is reported as unused or covered.
    pub incomplete_reason: Option<String>,
    /// Whether an entry is redundant, even if the rule that would report it is off.
    pub has_redundant_entries: bool,
}

/// The settings that affect an audit. Sites with equal keys share one auditor.
#[derive(PartialEq, Eq, Hash)]
struct AuditorKey {
    wordlist_paths: Vec<PathBuf>,
    language: Option<String>,
    exact_case: Vec<String>,
}

/// Audits the word lists at `wordlist_paths` against every page of `workspace`.
pub fn audit_words(workspace: &Workspace, wordlist_paths: &[PathBuf]) -> Result<WordAuditResult> {
    let system = &*workspace.system;
    let audited_lists: Vec<Arc<SourceFile>> =
        wordlist_paths.iter().map(|path| system.read_source(path)).collect::<Result<_>>()?;
    let mut result = WordAuditResult::default();
    let auditors = record_workspace_usage(workspace, &audited_lists, &mut result)?;
    if auditors.is_empty() && result.errors.is_empty() {
        return Err(Error::new(
            "the site's language has no dictionary; set spelling.language to a Hunspell .dic file",
        ));
    }
    result.diagnostics = report_redundant_entries(&audited_lists, &auditors);
    if result.incomplete_reason.is_some() {
        result.diagnostics.retain(|diagnostic| diagnostic.rule == Rule::DuplicateWord);
    }
    result.has_redundant_entries = !result.diagnostics.is_empty();
    let main_site = workspace.find_main_site();
    result.diagnostics.append(&mut report_listed_typos(system, main_site, wordlist_paths)?);
    collect_wordlist_sites(workspace, wordlist_paths).apply_rule_levels(&mut result.diagnostics);
    Diagnostic::sort_and_dedup(&mut result.diagnostics);
    Ok(result)
}

/// Returns the sites that use each word list. Each of `audited_paths` that no site uses belongs to
/// all sites, since it is compared with all of them.
fn collect_wordlist_sites(workspace: &Workspace, audited_paths: &[PathBuf]) -> FileSites {
    let mut file_sites = FileSites::default();
    let mut unused_paths = audited_paths.to_vec();
    for site in &workspace.sites {
        for path in resolve_wordlist_paths(&*workspace.system, site).unwrap_or_default() {
            unused_paths.retain(|unused_path| *unused_path != path);
            if !site.input_files.is_empty() || workspace.sites.len() == 1 {
                file_sites.record_file(&path, site);
            }
        }
    }
    for site in &workspace.sites {
        for path in &unused_paths {
            file_sites.record_file(path, site);
        }
    }
    file_sites
}

/// Records the words of each site that uses one of `audited_lists`, and returns the auditors.
/// Sets the `errors` and `incomplete_reason` of `result`.
fn record_workspace_usage(
    workspace: &Workspace,
    audited_lists: &[Arc<SourceFile>],
    result: &mut WordAuditResult,
) -> Result<Vec<Arc<WordListAuditor>>> {
    let loader = PolicyLoader::new(workspace.system.clone());
    let system = loader.system();
    // Lists that no site uses belong to another project, and are compared with every site.
    let are_lists_external =
        !workspace.sites.iter().any(|site| uses_any_wordlist(system, site, audited_lists));
    let auditor_cache = Cache::default();
    let visited = visit_pages(
        workspace,
        |site| {
            if are_lists_external || uses_any_wordlist(system, site, audited_lists) {
                load_auditor(&loader, site, audited_lists, &auditor_cache)
            } else {
                Ok(None)
            }
        },
        |auditor, tree| record_page_usage(auditor.as_ref()?, tree),
    );
    let mut auditors = Vec::new();
    for SiteResults { site, context, page_results } in visited.sites {
        let Some(auditor) = context else { continue };
        let page_reason = page_results.into_iter().flatten().next();
        let build_reason = record_build_only_usage(&loader, &auditor, &site)?;
        result.incomplete_reason = result.incomplete_reason.take().or(page_reason).or(build_reason);
        auditors.push(auditor);
    }
    if !visited.errors.is_empty() {
        result.incomplete_reason = Some("a file could not be read".into());
    }
    result.errors = visited.errors;
    auditors.dedup_by(|left, right| Arc::ptr_eq(left, right));
    Ok(auditors)
}

fn uses_any_wordlist(system: &dyn System, site: &Site, lists: &[Arc<SourceFile>]) -> bool {
    let used_paths = resolve_wordlist_paths(system, site).unwrap_or_default();
    lists.iter().any(|list| used_paths.iter().any(|path| path == list.path()))
}

/// Returns the auditor for `site`, or `None` if the site's language has no dictionary.
fn load_auditor(
    loader: &PolicyLoader,
    site: &Site,
    audited_lists: &[Arc<SourceFile>],
    auditor_cache: &Cache<AuditorKey, Arc<WordListAuditor>>,
) -> Result<Option<Arc<WordListAuditor>>> {
    let Some(spell_checker) = loader.build_dictionary_only_checker(site)? else { return Ok(None) };
    let wordlist_paths = resolve_wordlist_paths(loader.system(), site)?;
    let mut other_lists = Vec::new();
    for path in &wordlist_paths {
        if audited_lists.iter().all(|list| list.path() != path) {
            other_lists.push(loader.system().read_source(path)?);
        }
    }
    let config = &site.config().spelling;
    let key = AuditorKey {
        wordlist_paths,
        language: config.language.clone(),
        exact_case: config.exact_case.clone(),
    };
    Ok(Some(auditor_cache.get_or_load(key, || {
        let other_entries = collect_entries(&other_lists);
        let audited_entries = collect_entries(audited_lists);
        Arc::new(WordListAuditor::new(spell_checker, &other_entries, &audited_entries))
    })))
}

fn collect_entries(lists: &[Arc<SourceFile>]) -> Vec<&str> {
    lists.iter().flat_map(|list| parse_entries(list.text())).map(|entry| entry.text).collect()
}

/// Records the words of `tree`. Returns the reason why the record is incomplete, if it is.
fn record_page_usage(auditor: &WordListAuditor, tree: &IncludeTree) -> Option<String> {
    for document in tree.iter_enabled_documents(Features::empty()) {
        auditor.record_usage(document.source.text(), &document.parsed);
    }
    let missing_include = tree.missing_includes.first()?;
    Some(format!("{} includes a file that does not exist", missing_include.location))
}

/// Records the words of git-ignored pages and of glossary files, which a build also checks.
/// Returns the reason why the record is incomplete, if it is.
fn record_build_only_usage(
    loader: &PolicyLoader,
    auditor: &WordListAuditor,
    site: &Arc<Site>,
) -> Result<Option<String>> {
    let system = loader.system();
    let resolver = IncludeResolver::new(system, site);
    let missing_include_reason = list_git_ignored_pages(system, site)
        .par_iter()
        .filter_map(|page| record_page_usage(auditor, &resolver.build_tree(page)))
        .min();
    for file in &loader.load_policy(site)?.loaded_glossary.files {
        let source = read_site_source(system, site, &file.path, None)?;
        let document = Document::new(source, file.format, &site.syntax)?;
        auditor.record_usage(document.source.text(), &document.parsed);
    }
    if let Some(generator) = &site.generator
        && site.checks_generated_text()
    {
        let config_path = display_path(&generator.config_path());
        return Ok(Some(format!(
            "{config_path} sets termpin_check_generated, and only a build has that text"
        )));
    }
    let missing_chapter_reason = find_missing_generated_chapter(system, site)
        .map(|path| format!("{} does not exist until a build generates it", display_path(&path)));
    Ok(missing_include_reason.or(missing_chapter_reason))
}

/// Reports the entries that all `auditors` consider redundant, each with the edit that removes it.
fn report_redundant_entries(
    audited_lists: &[Arc<SourceFile>],
    auditors: &[Arc<WordListAuditor>],
) -> Vec<Diagnostic> {
    let entries = audited_lists
        .iter()
        .flat_map(|list| parse_entries(list.text()).map(move |entry| (list, entry)));
    let mut diagnostics = Vec::new();
    for (index, (list, entry)) in entries.enumerate() {
        let reasons: Option<Vec<_>> =
            auditors.iter().map(|auditor| auditor.find_removal_reason(index, entry.text)).collect();
        let Some((rule, reason)) = reasons.into_iter().flatten().min() else { continue };
        let location = list.locate_span(entry.span());
        let message = format!("\"{}\" is not needed: {reason}", entry.text);
        diagnostics.push(Diagnostic {
            edits: vec![Edit::replace(entry.line_range, "")],
            ..Diagnostic::error(rule, location, entry.text, message)
        });
    }
    diagnostics
}

/// Reports the known typos in the lists at `audited_paths`, and in the other lists of `site` that
/// are inside its project and not vendored.
fn report_listed_typos(
    system: &dyn System,
    site: &Site,
    audited_paths: &[PathBuf],
) -> Result<Vec<Diagnostic>> {
    let vendor_directory = site.root.join(VENDOR_DIRECTORY);
    let mut local_paths = resolve_wordlist_paths(system, site)?;
    local_paths.retain(|path| path.starts_with(&site.root) && !path.starts_with(&vendor_directory));
    let mut diagnostics = Vec::new();
    for path in local_paths.iter().chain(audited_paths) {
        let list = system.read_source(path)?;
        for entry in parse_entries(list.text()) {
            let word = entry.text;
            let Some(correction) = find_typo_correction(word) else { continue };
            let location = list.locate_span(entry.span());
            let message = format!(
                "\"{word}\" looks like a typo for \"{correction}\"; correct the pages, then remove it"
            );
            diagnostics.push(Diagnostic {
                suggestions: [correction.to_owned()].into(),
                ..Diagnostic::error(Rule::ListedTypo, location, word, message)
            });
        }
    }
    Ok(diagnostics)
}

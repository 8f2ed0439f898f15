//! Implements `terms list`, `terms audit` and `terms suggest`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::file_sites::FileSites;
use crate::commands::UndefinedAcronym;
use crate::diagnostic::{Diagnostic, Error, Result, Rule, Severity};
use crate::document::{IncludeTree, SiteResults, visit_pages};
use crate::glossary::{Glossary, Term};
use crate::markup::pragma::Features;
use crate::policy::{Policy, PolicyLoader, TermUsageCounter};
use crate::terms::annotation_limits::{MAX_FREQUENT_TERM_ANNOTATIONS, TermUsage};
use crate::terms::{Annotator, annotation_limits};
use crate::text::Location;
use crate::workspace::{Site, Workspace};

/// The result of [`audit_terms`].
#[derive(Debug, Default)]
pub struct TermAuditResult {
    /// Whether the audit fails. A warning fails it too, unless `[rules]` makes it a warning.
    pub is_failure: bool,
    /// Whether the audit found nothing, not even for a rule that is off.
    pub is_clean: bool,
    /// The diagnostics for conflicting, skipped and unused entries.
    pub diagnostics: Vec<Diagnostic>,
    /// One message for each term whose annotations are limited.
    pub annotation_limit_notes: Vec<String>,
    /// The errors for files that could not be read.
    pub errors: Vec<Error>,
}

/// A site's policy, and an annotator for the terms that its build would annotate.
struct TermContext {
    policy: Policy,
    /// The site's own terms and the shared terms.
    glossary: Glossary,
    annotator: Annotator,
}

impl TermContext {
    fn load(loader: &PolicyLoader, site: &Arc<Site>) -> Result<Self> {
        let policy = loader.load_policy(site)?;
        let glossary = policy.build_combined_glossary()?;
        Ok(Self { annotator: Annotator::new(&glossary, &site.config().terms), glossary, policy })
    }

    fn count_usage(&self, tree: &IncludeTree) -> TermUsage {
        let Self { policy, glossary, annotator } = self;
        TermUsageCounter { policy, glossary, annotator }.count_sources(tree)
    }
}

/// Returns the terms of `policies` without duplicates. A term that several sites share is taken from
/// the largest glossary.
fn collect_distinct_terms(policies: &[Policy]) -> Vec<Term> {
    let mut policies: Vec<&Policy> = policies.iter().collect();
    policies.sort_by_key(|policy| Reverse(policy.glossary().terms.len()));
    policies.dedup_by(|policy, previous| {
        Arc::ptr_eq(&policy.loaded_glossary, &previous.loaded_glossary)
    });
    let mut seen_locations = BTreeSet::<(&Path, usize)>::new();
    let mut terms = Vec::new();
    for term in policies.iter().flat_map(|policy| &policy.glossary().terms) {
        let mut has_new_location = false;
        for location in
            term.definition_sites.iter().map(|definition_site| &definition_site.location)
        {
            has_new_location |= seen_locations.insert((location.path(), location.span.start));
        }
        if has_new_location {
            terms.push(term.clone());
        }
    }
    terms
}

/// Returns the terms of all sites in source order, and the warnings about their glossary files.
pub fn list_terms(workspace: &Workspace) -> Result<(Vec<Term>, Vec<Diagnostic>)> {
    let loader = PolicyLoader::new(workspace.system.clone());
    let main_site = workspace.find_main_site();
    let mut sites = vec![main_site];
    sites.extend(workspace.sites.iter().filter(|site| {
        !Arc::ptr_eq(site, main_site)
            && (workspace.is_site_active(site) || Arc::ptr_eq(site, workspace.find_current_site()))
    }));
    // Collecting in two steps makes the returned error deterministic.
    let results: Vec<Result<Policy>> =
        sites.into_par_iter().map(|site| loader.load_policy(site)).collect();
    let policies = results.into_iter().collect::<Result<Vec<_>>>()?;
    let glossary_errors = policies.iter().flat_map(|policy| &policy.loaded_glossary.errors);
    if let Some(error) = workspace.errors.iter().chain(glossary_errors).next() {
        return Err(error.clone());
    }
    let mut warnings =
        policies.iter().flat_map(|policy| policy.loaded_glossary.warnings.clone()).collect();
    collect_glossary_sites(&policies).apply_rule_levels(&mut warnings);
    Diagnostic::sort_and_dedup(&mut warnings);
    let mut terms = collect_distinct_terms(&policies);
    terms.extend(
        policies[0].build_combined_glossary()?.terms.into_iter().filter(|term| term.is_shared),
    );
    Ok((terms, warnings))
}

/// Reports the conflicting, skipped, unused and limited terms of all sites.
pub fn audit_terms(workspace: &Workspace) -> TermAuditResult {
    let loader = PolicyLoader::new(workspace.system.clone());
    let results = visit_pages(
        workspace,
        |site| TermContext::load(&loader, site),
        |context, tree| (context.count_usage(tree), tree.is_content_page),
    );
    let mut audit = TermAuditResult { errors: results.errors, ..TermAuditResult::default() };
    let mut used_locations = BTreeSet::new();
    let mut policies = Vec::new();
    for SiteResults { context: TermContext { policy, glossary, .. }, page_results, .. } in
        results.sites
    {
        let mut content_page_usages = Vec::new();
        for (usage, is_content_page) in page_results {
            for term in usage.used_terms.iter().map(|&term_index| &glossary.terms[term_index]) {
                if !term.is_shared {
                    used_locations.insert(to_location_key(term.location()));
                }
            }
            if is_content_page {
                content_page_usages.push(usage);
            }
        }
        audit.diagnostics.extend(policy.loaded_glossary.warnings.iter().cloned());
        audit.errors.extend(policy.loaded_glossary.errors.iter().cloned());
        audit.annotation_limit_notes.extend(format_limit_notes(
            &policy,
            &glossary,
            &content_page_usages,
        ));
        policies.push(policy);
    }
    // A file that could not be read may use any term.
    if audit.errors.is_empty() {
        for term in collect_distinct_terms(&policies) {
            let is_used = term.definition_sites.iter().any(|definition_site| {
                used_locations.contains(&to_location_key(&definition_site.location))
            });
            if !is_used {
                let message = format!("no page's prose uses \"{}\"", term.name());
                audit.diagnostics.push(Diagnostic::error(
                    Rule::UnusedTerm,
                    term.location().clone(),
                    term.name(),
                    message,
                ));
            }
        }
    }
    audit.is_clean = audit.diagnostics.is_empty();
    let glossary_sites = collect_glossary_sites(&policies);
    let mut failures = audit.diagnostics.clone();
    for failure in &mut failures {
        failure.severity = Severity::Error;
    }
    glossary_sites.apply_rule_levels(&mut failures);
    audit.is_failure = failures.iter().any(Diagnostic::is_error);
    glossary_sites.apply_rule_levels(&mut audit.diagnostics);
    audit.annotation_limit_notes.sort();
    audit.annotation_limit_notes.dedup();
    Diagnostic::sort_and_dedup(&mut audit.diagnostics);
    Error::sort_and_dedup(&mut audit.errors);
    audit
}

fn collect_glossary_sites(policies: &[Policy]) -> FileSites {
    let mut file_sites = FileSites::default();
    for policy in policies {
        let term_locations = policy.glossary().terms.iter().map(Term::location);
        let warnings = &policy.loaded_glossary.warnings;
        for location in term_locations.chain(warnings.iter().map(|warning| &warning.location)) {
            file_sites.record_file(location.path(), &policy.site);
        }
    }
    file_sites
}

fn to_location_key(location: &Location) -> (PathBuf, usize) {
    (location.path().to_owned(), location.span.start)
}

fn format_limit_notes(policy: &Policy, glossary: &Glossary, usages: &[TermUsage]) -> Vec<String> {
    annotation_limits::compute_annotation_limits(glossary, &policy.site.config().terms, usages)
        .into_iter()
        .map(|(term_index, limit)| {
            format!(
                "\"{}\" is on {} of {} pages, so it gets {MAX_FREQUENT_TERM_ANNOTATIONS} marks at most; terms.unlimited lifts that",
                glossary.terms[term_index].name(),
                limit.page_count,
                usages.len()
            )
        })
        .collect()
}

/// Returns the acronyms that pages use and that neither an entry nor a shared term defines, most
/// frequent first, and the errors for files that could not be read.
pub fn collect_undefined_acronyms(
    workspace: &Workspace,
) -> (Vec<(String, UndefinedAcronym)>, Vec<Error>) {
    let loader = PolicyLoader::new(workspace.system.clone());
    let mut results = visit_pages(
        workspace,
        |site| TermContext::load(&loader, site),
        |TermContext { annotator, .. }, tree| {
            tree.iter_enabled_documents(Features::TERMS)
                .flat_map(|document| annotator.find_undefined_acronyms(&document.parsed))
                .collect::<Vec<_>>()
        },
    );
    let mut acronyms_by_name = BTreeMap::<String, UndefinedAcronym>::new();
    for (name, acronym) in results.take_page_results().flatten() {
        acronyms_by_name.entry(name).or_default().merge_from(acronym);
    }
    let mut acronyms = Vec::from_iter(acronyms_by_name);
    acronyms.sort_by_key(|(_, acronym)| Reverse(acronym.use_count));
    (acronyms, results.errors)
}

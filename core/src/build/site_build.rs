//! Parses a site's sources once, checks them and plans the pins, for either generator.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::failure_hint::format_failure_hint;
use crate::commands;
use crate::commands::{GeneratedText, GroupedDiagnostics, PageLinks, PinPlan};
use crate::diagnostic::{Diagnostic, Error, Result, Rule};
use crate::document::{IncludeResolver, IncludeTree};
use crate::glossary::Term;
use crate::pin::PinAction;
use crate::policy::{PinOptions, PinSettings, Policy, PolicyLoader};
use crate::system::System;
use crate::workspace::{InputFile, Site};

/// The messages that a build logs.
#[derive(Debug, Default)]
pub struct BuildReport {
    /// The likely typos, followed by one diagnostic for each of the most frequent likely terms.
    pub diagnostics: Vec<Diagnostic>,
    /// Why `diagnostics` fail the build, and what to do. `None` if none of them is an error.
    pub failure_hint: Option<String>,
    /// The errors that prevented a check. Any error fails the build.
    pub errors: Vec<Error>,
    /// The reason why the links of a release build are not pinned.
    pub pin_warning: Option<String>,
    /// Informational messages.
    pub notes: Vec<String>,
}

/// A site's policy, parsed pages and pin plan, for the duration of one build.
pub struct SiteBuild {
    /// The site's spell checker and glossary.
    pub policy: Policy,
    /// The site's pin rules and release.
    pub pin_settings: PinSettings,
    /// Empty unless a release is pinned.
    pub pin_plan: PinPlan,
    /// The terms of other sites, with their URLs pinned.
    pub shared_terms: Vec<Term>,
    trees: Vec<IncludeTree>,
    tree_index_by_path: FxHashMap<PathBuf, usize>,
}

impl SiteBuild {
    /// Loads the policy of `site` and parses its pages, in parallel.
    pub fn new(system: Arc<dyn System>, site: Site, options: &PinOptions) -> Result<Self> {
        let site = Arc::new(site);
        let loader = PolicyLoader::new(system);
        let ((policy, pin_settings), trees) = rayon::join(
            || {
                rayon::join(
                    || loader.load_policy(&site),
                    || loader.resolve_pin_settings(&site, options),
                )
            },
            || build_include_trees(loader.system(), &site),
        );
        let mut build = Self {
            policy: policy?,
            pin_settings: pin_settings?,
            pin_plan: PinPlan::default(),
            shared_terms: Vec::new(),
            tree_index_by_path: trees
                .iter()
                .enumerate()
                .map(|(index, tree)| (tree.page_path.clone(), index))
                .collect(),
            trees,
        };
        if let Some(pinner) = build.pin_settings.get_active_pinner() {
            let trees = build.collect_trees_in_scope().into_par_iter();
            build.pin_plan =
                PinPlan::new(trees.map(|tree| PageLinks::new(&site, pinner, tree)).collect());
        }
        let mut shared_terms = build.policy.load_shared_terms()?;
        for term in &mut shared_terms {
            term.url = term.url.take().map(|url| build.pin_url(url, ""));
        }
        Ok(Self { shared_terms, ..build })
    }

    /// Returns the site that is built.
    pub fn site(&self) -> &Site {
        &self.policy.site
    }

    /// Returns every page that `exclude` does not match. This includes the pages outside `include`,
    /// because they may hold a glossary.
    pub fn pages(&self) -> &[IncludeTree] {
        &self.trees
    }

    /// Returns the page whose source file is `path`.
    pub fn find_page(&self, path: &Path) -> Option<&IncludeTree> {
        Some(&self.trees[*self.tree_index_by_path.get(path)?])
    }

    fn collect_trees_in_scope(&self) -> Vec<&IncludeTree> {
        self.trees.iter().filter(|tree| self.site().is_in_scope(&tree.page_path)).collect()
    }

    /// Checks the pages in scope and `generated_texts`. `extra_files` are included files that only
    /// the generator could resolve. `is_suppressed` tells whether the generator's own config hides a
    /// rule, and is called once for each rule that has diagnostics.
    pub fn check_pages(
        &self,
        extra_files: &[InputFile],
        generated_texts: &[GeneratedText],
        is_suppressed: &dyn Fn(Rule) -> bool,
    ) -> BuildReport {
        let resolver = IncludeResolver::new(&*self.policy.system, self.site());
        let extra_trees: Vec<IncludeTree> =
            extra_files.iter().map(|file| resolver.build_tree(file)).collect();
        let mut trees = self.collect_trees_in_scope();
        trees.extend(&extra_trees);
        let mut result = commands::check_build(&self.policy, &trees, generated_texts);
        for diagnostic in self.pin_plan.report_missing_paths() {
            result.diagnostics.extend(self.site().config().apply_rule_level(diagnostic));
        }
        let mut suppression_by_rule = FxHashMap::default();
        result.diagnostics.retain(|Diagnostic { rule, .. }| {
            !*suppression_by_rule.entry(*rule).or_insert_with(|| is_suppressed(*rule))
        });
        Diagnostic::sort_and_dedup(&mut result.diagnostics);
        let grouped = GroupedDiagnostics::new(&result.diagnostics);
        result.notes.extend(result.unchecked_files.format_notes());
        result.notes.extend(grouped.format_omitted_terms_hint());
        result.notes.extend(grouped.format_case_advice());
        BuildReport {
            diagnostics: grouped.to_log_diagnostics(),
            failure_hint: format_failure_hint(
                &result.diagnostics,
                self.site().checks_generated_text(),
            ),
            errors: result.errors,
            pin_warning: self.pin_settings.format_warning(),
            notes: result.notes,
        }
    }

    /// Pins a `url` that is not in a page's source. Returns it unchanged if no rule applies.
    pub fn pin_url(&self, url: String, link_text: &str) -> String {
        if let Some(pinner) = self.pin_settings.get_active_pinner()
            && let Some(PinAction::Pin(change)) = pinner.classify_url(&url, link_text)
        {
            return change.rewrite_url(&url);
        }
        url
    }
}

fn build_include_trees(system: &dyn System, site: &Site) -> Vec<IncludeTree> {
    // An included file is checked only on its first visit. Pages out of scope are never checked, so
    // they need a separate resolver, or they could consume that visit.
    let in_scope_resolver = IncludeResolver::new(system, site);
    let out_of_scope_resolver = IncludeResolver::new(system, site);
    site.input_files
        .par_iter()
        .map(|file| {
            let resolver = if site.is_in_scope(&file.path) {
                &in_scope_resolver
            } else {
                &out_of_scope_resolver
            };
            resolver.build_tree(file)
        })
        .collect()
}

//! Loads the glossary files of a site and merges their terms.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::glossary_file::GlossaryFile;
use super::glossary_search::GlossaryCandidate;
use crate::cache::Cache;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::glossary::{Glossary, SUPPORTED_FORMATS_HELP};
use crate::markup::{Dialect, DollarMathMode, SyntaxOptions};
use crate::system::System;
use crate::workspace::Site;

/// The glossary files of a site, their merged terms, and the problems found in them.
#[derive(Default)]
pub(crate) struct LoadedGlossary {
    pub files: Vec<GlossaryFile>,
    pub merged: Glossary,
    /// The diagnostics for skipped and conflicting entries.
    pub warnings: Vec<Diagnostic>,
    /// The errors for files that could not be read.
    pub errors: Vec<Error>,
}

/// The inputs of a glossary. Sites with equal keys share one.
#[derive(PartialEq, Eq, Hash)]
struct GlossaryKey {
    candidates: Vec<GlossaryCandidate>,
    aliases: BTreeMap<String, Vec<String>>,
    markdown_dialect: Dialect,
    has_dollar_math: bool,
}

#[derive(Default)]
pub(super) struct GlossaryCache(Cache<GlossaryKey, Result<Arc<LoadedGlossary>>>);

impl GlossaryCache {
    /// Returns the glossary that `candidates` define, parsing them on a cache miss.
    pub(super) fn load_glossary(
        &self,
        system: &dyn System,
        site: &Site,
        candidates: &[GlossaryCandidate],
    ) -> Result<Arc<LoadedGlossary>> {
        let key = GlossaryKey {
            candidates: candidates.to_vec(),
            aliases: site.config().terms.aliases.clone(),
            markdown_dialect: site.markdown_dialect(),
            has_dollar_math: site.syntax.dollar_math != DollarMathMode::Disabled,
        };
        self.0.get_or_load(key, || parse_glossary(system, site, candidates).map(Arc::new))
    }
}

fn parse_glossary(
    system: &dyn System,
    site: &Site,
    candidates: &[GlossaryCandidate],
) -> Result<LoadedGlossary> {
    let syntax = SyntaxOptions { keeps_verbatim_blocks: true, ..site.syntax.clone() };
    let results: Vec<Result<GlossaryFile>> = candidates
        .par_iter()
        .map(|candidate| GlossaryFile::load(system, site, &syntax, candidate))
        .collect();
    validate_sources(site, candidates, &results)?;

    let mut glossary = LoadedGlossary::default();
    for result in results {
        match result {
            Ok(mut file) => {
                glossary.warnings.append(&mut file.warnings);
                glossary.errors.append(&mut file.errors);
                glossary.files.push(file);
            }
            Err(error) => glossary.errors.push(error),
        }
    }
    let terms = glossary.files.iter().flat_map(|file| file.terms.clone());
    glossary.merged = Glossary::new(terms, &site.config().terms.aliases);
    glossary.warnings.extend(glossary.merged.duplicate_diagnostics.iter().cloned());
    validate_aliases(site, &glossary)?;
    Ok(glossary)
}

/// Fails if an element of `terms.sources` defines no terms. `results` holds the result of loading
/// each of `candidates`.
fn validate_sources(
    site: &Site,
    candidates: &[GlossaryCandidate],
    results: &[Result<GlossaryFile>],
) -> Result<()> {
    let mut valid_indexes = FxHashSet::default();
    for (candidate, result) in candidates.iter().zip(results) {
        // A file that could not be read has its own error.
        if !result.as_ref().is_ok_and(|file| file.terms.is_empty()) {
            valid_indexes.insert(candidate.source_index);
        }
    }
    for (index, raw_path) in site.config().terms.sources.iter().flatten().enumerate() {
        if !valid_indexes.contains(&index) {
            let key = format!("terms.sources[{index}]");
            let message = format!(
                "found no terms in {raw_path}, which `{key}` names. The supported formats are:\n  {SUPPORTED_FORMATS_HELP}"
            );
            return Err(site.build_config_error(&key, message));
        }
    }
    Ok(())
}

/// Fails if a key of `terms.aliases` is not the name of a term.
fn validate_aliases(site: &Site, glossary: &LoadedGlossary) -> Result<()> {
    let config = &site.config().terms;
    // The term may be in a shared or unreadable glossary. Without `terms.sources`, it may also be
    // in the glossary of another site that uses the same config.
    if config.sources.is_none() || !config.shared.is_empty() || !glossary.errors.is_empty() {
        return Ok(());
    }
    for name in config.aliases.keys() {
        if glossary.merged.find_term_index(name).is_none() {
            let message = format!(
                "a key of `terms.aliases` must be the name of a term, found \"{name}\"; `termpin terms list` prints the defined terms"
            );
            return Err(site.build_config_error(&format!("terms.aliases.{name}"), message));
        }
    }
    Ok(())
}

//! Loads the glossaries in `terms.shared`, which belong to other sites.
//!
//! Their includes are never followed, because a shared glossary is untrusted input.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use url::Url;

use super::glossary_format::detect_glossary_format;
use super::glossary_search::has_glossary_extension;
use crate::config::parse_http_url;
use crate::diagnostic::{Error, Result};
use crate::document::Document;
use crate::glossary::{
    EntryKind, GlossaryEntry, GlossaryScope, ParsedEntries, SUPPORTED_FORMATS_HELP, Term, exchange,
    parse_entries,
};
use crate::markup::{Dialect, SyntaxOptions};
use crate::system::System;
use crate::text::{SourceFile, paths};
use crate::workspace::{Site, detect_format, has_markup_extension, list_all_files};

/// One file of a shared glossary.
pub(super) struct SharedGlossary {
    source: Arc<SourceFile>,
    /// The URL that the relative URLs of its terms are resolved against.
    base_url: Option<Url>,
    /// Whether `terms.shared` names a directory that contains the file.
    is_in_directory: bool,
    /// The terms of a file other than `termpin.json`. They are cached because reading the names of
    /// such a file requires a full parse.
    markup_terms: OnceLock<Result<Vec<Term>>>,
}

/// Reads every file that `terms.shared` names, without parsing it.
pub(super) fn load_shared_glossaries(
    system: &dyn System,
    site: &Site,
) -> Result<Vec<SharedGlossary>> {
    let mut glossaries = Vec::new();
    for (index, config) in site.config().terms.shared.iter().enumerate() {
        let key = format!("terms.shared[{index}].from");
        let path = site.layered_config.resolve_config_path(system, &key, &config.from)?;
        let base_url = resolve_base_url(site, index, has_json_extension(&path))?;
        let is_in_directory = !system.is_file(&path);
        let mut file_paths =
            if is_in_directory { list_all_files(system, &path) } else { vec![path] };
        file_paths.retain(|path| !is_in_directory || has_glossary_extension(path));
        for path in file_paths {
            glossaries.push(SharedGlossary {
                source: system.read_source(&path)?,
                base_url: base_url.clone(),
                is_in_directory,
                markup_terms: OnceLock::new(),
            });
        }
    }
    Ok(glossaries)
}

/// Returns the base URL of `terms.shared[index]`. For a JSON file, `url` defaults to `from`, and
/// is a directory unless it ends in `.json`.
fn resolve_base_url(site: &Site, index: usize, is_json: bool) -> Result<Option<Url>> {
    let config = &site.config().terms.shared[index];
    let Some(raw_url) = &config.url else {
        return Ok(if is_json { parse_http_url(&config.from) } else { None });
    };
    let Some(mut url) = parse_http_url(raw_url) else {
        let key = format!("terms.shared[{index}].url");
        let message = format!("`{key}` must be an HTTP or HTTPS URL, found \"{raw_url}\"");
        return Err(site.build_config_error(&key, message));
    };
    if is_json && !url.path().ends_with(".json") {
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    }
    Ok(Some(url))
}

fn has_json_extension(path: &Path) -> bool {
    paths::get_lowercase_extension(path) == "json"
}

impl SharedGlossary {
    pub(super) fn path(&self) -> &Path {
        self.source.path()
    }

    pub(super) fn parse_term_names(&self) -> Result<Vec<String>> {
        if has_json_extension(self.path()) {
            return exchange::parse_term_names(&self.source);
        }
        Ok(self.get_markup_terms()?.iter().flat_map(|term| term.names.clone()).collect())
    }

    /// Parses the terms. The `url` of each is an absolute HTTP or HTTPS URL, or `None`.
    pub(super) fn parse_terms(&self) -> Result<Vec<Term>> {
        let mut terms = if has_json_extension(self.path()) {
            exchange::parse_terms(&self.source)?
        } else {
            self.get_markup_terms()?.to_vec()
        };
        for term in &mut terms {
            term.url = term.url.as_deref().and_then(|raw_url| self.resolve_term_url(raw_url));
        }
        Ok(terms)
    }

    fn resolve_term_url(&self, raw_url: &str) -> Option<String> {
        let url = Url::options().base_url(self.base_url.as_ref()).parse(raw_url).ok()?;
        parse_http_url(url.as_str()).map(String::from)
    }

    fn get_markup_terms(&self) -> Result<&[Term]> {
        self.markup_terms.get_or_init(|| self.parse_markup_terms()).as_deref().map_err(Error::clone)
    }

    fn parse_markup_terms(&self) -> Result<Vec<Term>> {
        let Some((document, entries)) = self.parse_markup_entries()? else {
            if self.is_in_directory {
                return Ok(Vec::new());
            }
            let message = format!(
                "found no terms in this shared glossary. The supported formats are:\n  {SUPPORTED_FORMATS_HELP}"
            );
            return Err(Error::with_path(self.path(), message));
        };
        let mut terms = Vec::new();
        for entry in entries.entries {
            if let Some(term) = entry.to_term(&document.parsed, &self.source)
                && !term.is_conditional
            {
                let anchor_id = match entry.find_ids(&document.parsed).next() {
                    Some(explicit_id) => explicit_id.to_owned(),
                    None => build_default_anchor_id(&entry, &term),
                };
                terms.push(Term { is_shared: true, url: Some(format!("#{anchor_id}")), ..term });
            }
        }
        Ok(terms)
    }

    /// Parses the file as a page or, if that yields no entries, in its detected format. Returns
    /// `None` if it has no entries in any format.
    fn parse_markup_entries(&self) -> Result<Option<(Document, ParsedEntries)>> {
        let syntax = SyntaxOptions {
            keeps_verbatim_blocks: true,
            is_sphinx: true,
            ..SyntaxOptions::default()
        };
        let mut page = None;
        if has_markup_extension(self.path())
            && let Some(format) = detect_format(self.path(), Dialect::Myst)
        {
            let document = Document::new(self.source.clone(), format, &syntax)?;
            let scope = if self.is_in_directory {
                GlossaryScope::WholeFileOrSingleTerm
            } else {
                GlossaryScope::WholeFile
            };
            let entries = parse_entries(&document.parsed, scope);
            if !entries.entries.is_empty() {
                return Ok(Some((document, entries)));
            }
            page = Some(document);
        }
        detect_glossary_format(&self.source, &syntax, page.as_ref(), Dialect::Myst)
    }
}

/// Returns the anchor ID of an entry without an explicit one. Sphinx generates the ID of an entry
/// in a `glossary` directive, either generator that of a heading, and Termpin any other.
fn build_default_anchor_id(entry: &GlossaryEntry, term: &Term) -> String {
    let words: Vec<&str> = entry
        .label
        .split(|character: char| !character.is_alphanumeric() && !"._".contains(character))
        .filter(|word| !word.is_empty())
        .collect();
    let slug = words.join("-");
    match entry.kind {
        EntryKind::DefinitionList if entry.is_explicit => format!("term-{slug}"),
        EntryKind::Heading => slug.to_lowercase(),
        _ => term.build_anchor_id(),
    }
}

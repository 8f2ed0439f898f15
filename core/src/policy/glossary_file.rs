//! Loads the terms of one glossary file.

use std::path::PathBuf;
use std::sync::Arc;

use super::glossary_format::detect_glossary_format;
use super::glossary_search::{GlossaryCandidate, has_glossary_stem};
use crate::diagnostic::{Diagnostic, Error, Result, Rule};
use crate::document::{Document, ExpandedText, IncludeResolver};
use crate::glossary::{GlossaryScope, ParsedEntries, Term, parse_entries};
use crate::markup::{Format, SyntaxOptions};
use crate::system::System;
use crate::text::Location;
use crate::workspace::{InputFile, Site, has_markup_extension, read_site_source};

/// A file that defines terms.
pub(crate) struct GlossaryFile {
    pub path: PathBuf,
    pub scope: GlossaryScope,
    /// The detected format, which may differ from the one that the extension implies.
    pub format: Format,
    /// Whether its terms may be shown to readers even if no page of the site contains the file.
    pub is_standalone: bool,
    pub terms: Vec<Term>,
    /// The diagnostics for skipped entries.
    pub(super) warnings: Vec<Diagnostic>,
    /// The errors for included files that could not be read.
    pub(super) errors: Vec<Error>,
}

impl GlossaryFile {
    /// Parses `candidate` as a page or, if that yields no terms, in its detected format.
    pub(super) fn load(
        system: &dyn System,
        site: &Site,
        syntax: &SyntaxOptions,
        candidate: &GlossaryCandidate,
    ) -> Result<Self> {
        let path = &candidate.path;
        let mut file = Self::new(site, candidate);
        if candidate.scope == GlossaryScope::ExplicitOnly {
            file.parse_page(system, site, syntax)?;
            if file.terms.is_empty() {
                // The prefilter accepted an ordinary page, whose own check reports these errors.
                file.errors.clear();
            }
            return Ok(file);
        }
        let page = if has_markup_extension(path) {
            Some(file.parse_page(system, site, syntax)?)
        } else {
            None
        };
        if !file.terms.is_empty() {
            return Ok(file);
        }

        let source = read_site_source(system, site, path, None)?;
        if let Some((document, entries)) =
            detect_glossary_format(&source, syntax, page.as_deref(), site.markdown_dialect())?
        {
            file.format = document.format;
            file.add_entries(&document, entries, false, Some);
        }
        let is_directory_index = candidate.scope == GlossaryScope::WholeFile
            && !candidate.is_explicit
            && !has_glossary_stem(path);
        if file.terms.is_empty()
            && !is_directory_index
            && !page.is_some_and(|page| has_external_entries(&page))
        {
            let message =
                "this glossary gave no terms; `termpin terms list` prints the supported formats";
            let location = source.locate_span(0..0);
            file.warnings = vec![Diagnostic::warning(Rule::UnreadEntry, location, "", message)];
        }
        Ok(file)
    }

    fn new(site: &Site, candidate: &GlossaryCandidate) -> Self {
        let GlossaryCandidate { path, scope, is_explicit, .. } = candidate;
        Self {
            path: path.clone(),
            scope: *scope,
            format: site
                .classify_explicit_file(path)
                .map_or(Format::Page(site.markdown_dialect()), |page| page.format),
            is_standalone: *is_explicit
                || (*scope != GlossaryScope::ExplicitOnly && !site.is_excluded_by_sphinx(path)),
            terms: Vec::new(),
            warnings: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// Adds the entries of this file and of every file that it includes, and returns its document.
    fn parse_page(
        &mut self,
        system: &dyn System,
        site: &Site,
        syntax: &SyntaxOptions,
    ) -> Result<Arc<Document>> {
        let page = InputFile { path: self.path.clone(), format: self.format, is_published: false };
        let mut tree = IncludeResolver::with_syntax(system, site, syntax.clone()).build_tree(&page);
        let Some(root) = tree.nodes.first() else {
            return Err(tree.errors.swap_remove(0));
        };
        let is_accepted = |location: &Location| {
            location.path() == page.path || !site.is_excluded(location.path())
        };
        if tree.has_textual_includes() {
            let expanded = ExpandedText::new(&tree);
            let document = expanded.parse_document(syntax)?;
            let entries = parse_entries(&document.parsed, self.scope);
            self.add_entries(&document, entries, false, |location| {
                expanded.locate_span(&location.span).filter(is_accepted)
            });
        } else {
            for node in &tree.nodes {
                let entries = parse_entries(&node.document.parsed, self.scope);
                self.add_entries(&node.document, entries, node.is_conditional, |location| {
                    Some(location).filter(is_accepted)
                });
            }
        }
        self.errors = tree.errors;
        Ok(root.document.clone())
    }

    /// Adds the `entries` of `document`. `resolve_location` maps a location in `document` to the
    /// file that holds the text, or returns `None` to drop the entry.
    fn add_entries(
        &mut self,
        document: &Document,
        entries: ParsedEntries,
        is_conditional: bool,
        resolve_location: impl Fn(Location) -> Option<Location>,
    ) {
        let Document { source, parsed, .. } = document;
        for skipped in entries.skipped {
            let location = source.locate_span(parsed.to_source_range(&skipped.text_range));
            let Some(location) = resolve_location(location) else { continue };
            let message = format!("\"{}\" gave no term, since {}", skipped.text, skipped.reason);
            let warning = Diagnostic::warning(Rule::UnreadEntry, location, &skipped.text, message);
            self.warnings.push(warning);
        }
        for entry in entries.entries {
            if let Some(mut term) = entry.to_term(parsed, source)
                && let Some(location) = resolve_location(term.location().clone())
            {
                term.definition_sites[0].location = location;
                term.is_conditional |= is_conditional;
                self.terms.push(term);
            }
        }
    }
}

/// Returns whether `page` gets its entries from an include, a toctree or the generated term list.
fn has_external_entries(page: &Document) -> bool {
    const MARKERS: [&str; 4] = ["toctree::", "{toctree}", "termpin-terms", "#termpin"];
    !page.parsed.includes.is_empty()
        || MARKERS.iter().any(|marker| page.source.text().contains(marker))
}

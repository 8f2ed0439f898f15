//! Finds the glossary entries that a site's pages render.
//!
//! A definition is taken from the page that renders it, after the generator has resolved and
//! translated that page. Only a glossary that no page renders is taken from its source file.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::document::IncludeTree;
use crate::glossary;
use crate::glossary::{EntryKind, GlossaryEntry, GlossaryScope, Term};
use crate::markup::{Format, ParsedText};
use crate::policy::{Policy, normalize_label, resolve_entry_scope};
use crate::text::SourceFile;

/// A glossary entry on a rendered page.
pub struct RenderedEntry {
    /// The entry, with ranges in the page's parsed text.
    pub entry: GlossaryEntry,
    /// The index of the glossary file that defines it, or `None` if the generator created it.
    file_index: Option<usize>,
    /// Whether it is an abbreviation definition on an ordinary page, which is not displayed.
    pub is_hidden: bool,
    /// Whether a link can point to it.
    pub is_linkable: bool,
}

/// A rendered page that has glossary entries.
pub struct RenderedPage<'a> {
    /// The generator's name for the page: a chapter path or a Sphinx docname.
    pub name: &'a str,
    /// The page's text after the generator has processed it, with the path of its source file.
    pub source: &'a Arc<SourceFile>,
    /// The result of parsing `source`.
    pub parsed: &'a ParsedText,
    /// The result of [`find_rendered_entries`] for `parsed`.
    pub entries: &'a [RenderedEntry],
}

/// Returns the entries in `parsed`, the text of a page after the generator has processed it. `tree`
/// is `None` if the page has no source file.
pub fn find_rendered_entries(
    policy: &Policy,
    tree: Option<&IncludeTree>,
    parsed: &ParsedText,
) -> Vec<RenderedEntry> {
    let files = tree.map(|tree| policy.find_glossary_files(tree)).unwrap_or_default();
    let page_file =
        files.iter().find(|(_, file)| tree.is_some_and(|tree| tree.page_path == file.path));
    let is_glossary_page =
        page_file.is_some_and(|(_, file)| file.scope != GlossaryScope::ExplicitOnly);
    let scope = tree
        .map_or(GlossaryScope::ExplicitOnly, |tree| resolve_entry_scope(&files, &tree.page_path));
    // The iteration is reversed so that the first file that defines a label takes precedence.
    let mut file_index_by_label = FxHashMap::default();
    for (file_index, file) in files.iter().rev() {
        for term in &file.terms {
            file_index_by_label
                .insert(normalize_label(&term.definition_sites[0].label), *file_index);
        }
    }

    let mut entries = Vec::new();
    for entry in glossary::parse_entries(parsed, scope).entries {
        let is_directive = entry.is_explicit && entry.kind == EntryKind::DefinitionList;
        let is_abbreviation = entry.kind == EntryKind::Abbreviation;
        // An entry whose label is in no source file, as after translation, belongs to the page.
        let mut file_index = file_index_by_label.get(&normalize_label(&entry.label)).copied();
        if file_index.is_none() && (is_glossary_page || is_directive || is_abbreviation) {
            file_index = page_file.map(|(file_index, _)| *file_index);
        }
        // A `glossary` directive that Sphinx generated counts unless `terms.sources` is set.
        if file_index.is_some() || (is_directive && policy.site.config().terms.sources.is_none()) {
            let is_hidden = is_abbreviation
                && file_index.is_some_and(|index| {
                    policy.loaded_glossary.files[index].scope == GlossaryScope::ExplicitOnly
                });
            entries.push(RenderedEntry { entry, file_index, is_hidden, is_linkable: !is_hidden });
        }
    }
    entries
}

/// Returns the terms of `pages` and of the standalone glossary files, in the order of the policy's
/// files. `trees` must hold all of the site's pages.
pub(super) fn collect_published_terms(
    policy: &Policy,
    trees: &[IncludeTree],
    pages: &[RenderedPage<'_>],
) -> Vec<Term> {
    let files = &policy.loaded_glossary.files;
    // The last element holds the terms that are in no file.
    let mut terms_by_file: Vec<Vec<Term>> = vec![Vec::new(); files.len() + 1];
    for page in pages {
        for RenderedEntry { entry, file_index, is_linkable, .. } in page.entries {
            if let Some(mut term) = entry.to_term(page.parsed, page.source)
                && !term.is_conditional
            {
                let definition_site = &mut term.definition_sites[0];
                definition_site.page = if *is_linkable { Some(page.name.to_owned()) } else { None };
                definition_site.id = entry.find_ids(page.parsed).next().map(str::to_owned);
                terms_by_file[file_index.unwrap_or(files.len())].push(term);
            }
        }
    }
    // A file is absent from this map if no page includes any part of it.
    let mut is_entirely_included = FxHashMap::<&Path, bool>::default();
    for node in trees.iter().flat_map(|tree| &tree.nodes) {
        *is_entirely_included.entry(node.document.path()).or_default() |=
            node.document.is_entire_file();
    }
    for (file, terms) in files.iter().zip(&mut terms_by_file) {
        // A generator renders tab-separated lines as plain text, in which no entry is found.
        let is_rendered_as_text = matches!(file.format, Format::Csv(b'\t', _)) && terms.is_empty();
        let should_use_source = is_entirely_included
            .get(file.path.as_path())
            .is_none_or(|&is_entire| is_rendered_as_text && is_entire);
        if file.is_standalone && should_use_source {
            terms.extend(file.terms.iter().filter(|term| !term.is_conditional).cloned());
        }
    }
    terms_by_file.into_iter().flatten().collect()
}

//! Merges the terms of several glossary files into one `Glossary`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::acronym::{is_acronym, strip_acronym_plural};
use super::entry::find_inline_expansion;
use super::names::{canonicalize_name, fold_case};
use super::{Definition, Term};
use crate::diagnostic::{Diagnostic, Rule};
use crate::text::collapse_whitespace;

/// Maximum number of "See X" references that are followed from one entry, which bounds cycles.
const MAX_CROSS_REFERENCE_DEPTH: usize = 4;

/// All terms of a site. A term is identified by its index in `terms`.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    /// The terms, in the order of their source files.
    pub terms: Vec<Term>,
    /// One warning for each entry that conflicts with an earlier one.
    pub(crate) duplicate_diagnostics: Vec<Diagnostic>,
    by_canonical_name: FxHashMap<String, usize>,
    /// An acronym row merges with the entry whose name is its expansion, in either order.
    rows_by_long_form: FxHashMap<String, usize>,
    entries_by_long_form: FxHashMap<String, usize>,
    by_name: OnceLock<NameIndex>,
}

#[derive(Clone, Debug, Default)]
struct NameIndex {
    exact_names: FxHashMap<String, usize>,
    normalized_names: FxHashMap<String, usize>,
}

impl NameIndex {
    fn new(terms: &[Term]) -> Self {
        let mut index = Self::default();
        for (term_index, term) in terms.iter().enumerate() {
            for name in &term.names {
                index.exact_names.entry(name.clone()).or_insert(term_index);
                index
                    .normalized_names
                    .entry(canonicalize_name(name).to_lowercase())
                    .or_insert(term_index);
            }
        }
        index
    }
}

impl Glossary {
    /// Merges `terms` and adds the configured `aliases`. If two entries conflict, the earlier one
    /// takes precedence.
    pub(crate) fn new(
        terms: impl IntoIterator<Item = Term>,
        aliases: &BTreeMap<String, Vec<String>>,
    ) -> Self {
        let mut glossary = Self::default();
        for term in terms {
            glossary.add_term(term);
        }
        glossary.add_leading_acronyms();
        for (name, aliases) in aliases {
            if let Some(index) = glossary.find_term_index(name) {
                let aliases = aliases.iter().map(|alias| alias.trim().to_owned());
                glossary.terms[index].add_names(aliases.filter(|alias| !alias.is_empty()));
            }
        }
        glossary.by_name.take();
        glossary.resolve_cross_references();
        glossary
    }

    /// Adds `shared_terms` from another site, without the names that this glossary already defines.
    pub(crate) fn with_shared_terms(mut self, shared_terms: Vec<Term>) -> Self {
        let local_names = self.terms.iter().flat_map(|term| &term.names);
        let local_names: FxHashSet<String> =
            local_names.map(|name| canonicalize_name(name)).collect();
        for mut term in shared_terms {
            if local_names.is_empty() || !local_names.contains(&canonicalize_name(term.name())) {
                term.names.retain(|name| {
                    local_names.is_empty() || !local_names.contains(&canonicalize_name(name))
                });
                self.terms.push(term);
            }
        }
        self.by_name.take();
        self
    }

    fn add_term(&mut self, mut term: Term) {
        let is_row = term.is_acronym_row;
        let long_form = if is_row { term.expansion.as_deref() } else { Some(term.name()) };
        let long_form = long_form.map(|long_form| canonicalize_name(long_form).to_lowercase());
        let opposite_kind_index =
            if is_row { &self.entries_by_long_form } else { &self.rows_by_long_form };
        let long_form_match =
            long_form.as_ref().and_then(|long_form| opposite_kind_index.get(long_form)).copied();
        let mut canonical_names = term.collect_canonical_names();
        let name_match =
            canonical_names.iter().find_map(|name| self.by_canonical_name.get(name)).copied();

        let merge_target = name_match
            .or(long_form_match)
            .filter(|&earlier| self.terms[earlier].is_compatible_with(&term));
        let index = merge_target.unwrap_or(self.terms.len());
        if let (None, Some(earlier)) = (merge_target, name_match) {
            if self.disambiguate_by_case(earlier, &mut term) {
                canonical_names = term.collect_canonical_names();
            } else if self.report_conflict(earlier, &term) {
                return;
            }
        }
        match merge_target {
            Some(earlier) => self.terms[earlier].merge_from(term),
            None => self.terms.push(term),
        }
        for canonical_name in canonical_names {
            self.by_canonical_name.entry(canonical_name).or_insert(index);
        }
        if let Some(long_form) = long_form {
            let same_kind_index =
                if is_row { &mut self.rows_by_long_form } else { &mut self.entries_by_long_form };
            same_kind_index.entry(long_form).or_insert(index);
        }
    }

    /// Flags the capitalized term as a proper noun if one file defines both `Redix` and `redix`, or
    /// `Windows` and `window`. Returns whether it did.
    fn disambiguate_by_case(&mut self, index: usize, later: &mut Term) -> bool {
        let earlier = &mut self.terms[index];
        let [is_earlier_capitalized, is_later_capitalized] =
            [&*earlier, &*later].map(|term| term.name().starts_with(char::is_uppercase));
        let is_same_word = !later.name().contains(' ')
            && canonicalize_name(later.name()) == canonicalize_name(earlier.name());
        if earlier.location().path() != later.location().path()
            || is_earlier_capitalized == is_later_capitalized
            || earlier.is_conditional
            || !is_same_word
        {
            return false;
        }
        if is_later_capitalized {
            later.is_proper_noun = true;
        } else {
            earlier.is_proper_noun = true;
            self.by_canonical_name.remove(&canonicalize_name(earlier.name()));
            self.by_canonical_name.insert(earlier.name().to_owned(), index);
        }
        true
    }

    /// Reports a name conflict. Returns whether it is on the primary name of `later`, which must
    /// then be dropped.
    fn report_conflict(&mut self, earlier: usize, later: &Term) -> bool {
        let earlier = &self.terms[earlier];
        let earlier_names = earlier.collect_canonical_names();
        let name = later
            .names
            .iter()
            .find(|name| earlier_names.contains(&canonicalize_name(name)))
            .map_or(later.name(), String::as_str);
        // Conditional entries may never be rendered in the same build.
        if !earlier.is_conditional && !later.is_conditional {
            let message = format!(
                "\"{name}\" is defined differently at {}, which wins; remove or rename one of them",
                earlier.location()
            );
            self.duplicate_diagnostics.push(Diagnostic::warning(
                Rule::DuplicateTerm,
                later.location().clone(),
                name,
                message,
            ));
        }
        name == later.name()
    }

    /// Adds an acronym that opens a definition, as in "Local data share (LDS) is…", as an alias
    /// unless it has its own entry.
    fn add_leading_acronyms(&mut self) {
        for index in 0..self.terms.len() {
            let term = &mut self.terms[index];
            let Some((short_form, long_form)) = find_leading_acronym(term) else { continue };
            if *self.by_canonical_name.entry(short_form.clone()).or_insert(index) == index {
                term.expansion.get_or_insert(long_form);
                term.add_names([short_form]);
            }
        }
    }

    /// Replaces each definition of the form "See X" with the definition of X.
    fn resolve_cross_references(&mut self) {
        for index in 0..self.terms.len() {
            for _ in 0..MAX_CROSS_REFERENCE_DEPTH {
                let Some(target) = self.terms[index]
                    .definition
                    .parse_cross_reference()
                    .and_then(|name| self.find_term_index(&name))
                else {
                    break;
                };
                let Term { definition, expansion, .. } = self.terms[target].clone();
                self.terms[index].definition = match expansion {
                    Some(expansion) if definition.is_empty() => Definition::from_text(expansion),
                    _ => definition,
                };
            }
        }
    }

    /// Returns the index of the term called `name`. Without an exact match, case and grammatical
    /// number are ignored.
    pub fn find_term_index(&self, name: &str) -> Option<usize> {
        let index = self.by_name.get_or_init(|| NameIndex::new(&self.terms));
        let name = collapse_whitespace(name);
        let canonical_name = canonicalize_name(&name);
        let exact = index.exact_names.get(&name).or(self.by_canonical_name.get(&canonical_name));
        exact.or(index.normalized_names.get(&canonical_name.to_lowercase())).copied()
    }
}

/// Returns the acronym and its expansion if the definition starts with a name of `term` and
/// `(ACRONYM)`.
fn find_leading_acronym(term: &Term) -> Option<(String, String)> {
    let text = term.definition.0.first()?.collect_text();
    let (before, rest) = text.split_once(" (")?;
    let (short_form, _) = rest.split_once(')')?;
    let short_form = strip_acronym_plural(short_form);
    let subject = fold_case(before);
    let subject = ["a ", "A ", "an ", "the "]
        .iter()
        .find_map(|article| subject.strip_prefix(article))
        .unwrap_or(&subject);
    let subject = canonicalize_name(subject).to_lowercase();
    if !is_acronym(short_form)
        || !term.names.iter().any(|name| canonicalize_name(name).to_lowercase() == subject)
    {
        return None;
    }
    Some((short_form.to_owned(), find_inline_expansion(&text, short_form)?))
}

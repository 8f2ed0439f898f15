//! A glossary term: its names, its definition and the locations of its entries.

use rustc_hash::FxHashSet;

use super::Definition;
use super::acronym::is_acronym;
use super::names::{canonicalize_name, fold_case};
use crate::text::Location;

/// The location and label of one glossary entry for a term.
#[derive(Clone, Debug)]
pub struct DefinitionSite {
    /// The location of the entry's name.
    pub location: Location,
    /// The entry's unsplit label, such as "Compute Unit (CU)".
    pub label: String,
    /// The page that renders the entry. `None` outside a build, or if the entry is not linkable.
    pub page: Option<String>,
    /// The entry's existing anchor id on `page`.
    pub id: Option<String>,
}

/// A concept that a glossary defines.
#[derive(Clone, Debug)]
pub struct Term {
    /// The primary name, followed by the aliases. Never empty.
    pub names: Vec<String>,
    /// The long form of the term's acronym.
    pub expansion: Option<String>,
    /// Empty for an acronym that has only an expansion.
    pub definition: Definition,
    /// The term's entries. The first one supplies `definition`. Never empty.
    pub definition_sites: Vec<DefinitionSite>,
    /// Whether the term is imported from another site's glossary.
    pub is_shared: bool,
    /// The URL of a shared term's entry.
    pub url: Option<String>,
    /// Whether the entry is rendered only in some builds.
    pub(crate) is_conditional: bool,
    /// Whether the primary name has no singular, plural or case variants, like "Windows".
    pub(crate) is_proper_noun: bool,
    /// Whether the term comes from an acronym table, so that a glossary entry may be merged into
    /// it.
    pub(crate) is_acronym_row: bool,
}

impl Term {
    /// Returns the primary name.
    pub fn name(&self) -> &str {
        &self.names[0]
    }

    /// Returns the location of the entry that supplies the definition.
    pub fn location(&self) -> &Location {
        &self.definition_sites[0].location
    }

    /// Builds the anchor id for an entry that has none.
    pub(crate) fn build_anchor_id(&self) -> String {
        let name = self.name().to_lowercase().replace('+', "p").replace('#', "sharp");
        let words = name
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty());
        format!("term-{}", words.collect::<Vec<_>>().join("-"))
    }

    /// Returns the canonical primary name and acronyms. Two entries that share one of them define
    /// the same term.
    pub(super) fn collect_canonical_names(&self) -> Vec<String> {
        let primary_name = if self.is_proper_noun {
            self.name().to_owned()
        } else {
            canonicalize_name(self.name())
        };
        let acronyms = self.names[1..].iter().filter(|name| is_acronym(name));
        [primary_name].into_iter().chain(acronyms.map(|name| canonicalize_name(name))).collect()
    }

    /// Returns whether `other` can be merged into `self`: the two agree, or one supplies what the
    /// other lacks.
    pub(super) fn is_compatible_with(&self, other: &Self) -> bool {
        if let (Some(own_expansion), Some(other_expansion)) = (&self.expansion, &other.expansion)
            && !canonicalize_name(own_expansion)
                .eq_ignore_ascii_case(&canonicalize_name(other_expansion))
        {
            return false;
        }
        let [own_text, other_text] = [self, other]
            .map(|term| term.definition.to_plain_text().trim_end_matches('.').to_lowercase());
        own_text == other_text
            || own_text.is_empty()
            || other_text.is_empty()
            || self.is_acronym_row != other.is_acronym_row
    }

    /// Merges `other` into `self`. The definition of `other` replaces an empty one or that of an
    /// acronym row.
    pub(super) fn merge_from(&mut self, mut other: Self) {
        let prefers_other =
            self.definition.is_empty() || (self.is_acronym_row && !other.is_acronym_row);
        if prefers_other && !other.definition.is_empty() {
            std::mem::swap(&mut self.definition, &mut other.definition);
            std::mem::swap(&mut self.definition_sites, &mut other.definition_sites);
        }
        self.is_acronym_row &= other.is_acronym_row;
        self.expansion = self.expansion.take().or(other.expansion);
        self.url = self.url.take().or(other.url);
        self.definition_sites.append(&mut other.definition_sites);
        self.add_names(other.names);
    }

    /// Appends each of `names` that differs from the existing names after case folding.
    pub(super) fn add_names(&mut self, names: impl IntoIterator<Item = String>) {
        let mut folded_names: FxHashSet<String> =
            self.names.iter().map(|name| fold_case(name)).collect();
        self.names.extend(names.into_iter().filter(|name| folded_names.insert(fold_case(name))));
    }
}

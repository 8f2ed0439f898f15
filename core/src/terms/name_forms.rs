//! Generates the spellings under which a term's name is matched.

use unicode_normalization::UnicodeNormalization;

use crate::english::Locale;
use crate::english::inflection::pluralize_word;
use crate::glossary::Term;
use crate::glossary::acronym::is_acronym;
use crate::glossary::names::{canonicalize_name, fold_case, is_hyphen};

const IRREGULAR_PLURALS: [(&str, &str); 5] = [
    ("index", "indices"),
    ("matrix", "matrices"),
    ("vertex", "vertices"),
    ("axis", "axes"),
    ("ysis", "yses"),
];

/// Returns the spellings of `name`: the original first, then its singular and plural, unhyphenated
/// and NFD forms.
pub(super) fn generate_name_forms(term: &Term, name: &str) -> Vec<String> {
    if term.is_proper_noun && name == term.name() {
        return vec![name.replace(is_hyphen, " ")];
    }
    let mut forms = generate_inflections(name);
    let joined = name.replace(is_hyphen, "");
    // Removing the hyphen after a short prefix can produce another word: "re-sign" is not "resign".
    let is_other_word = name.find(is_hyphen).is_some_and(|offset| offset <= 2)
        && Locale::ANY.get_frequency_rank(&joined.to_lowercase()).is_some();
    if joined.len() < name.len() && !is_other_word {
        let words = name.split(' ').map(|word| fold_case(word).replace(' ', ""));
        forms.extend(generate_inflections(&words.collect::<Vec<_>>().join(" ")));
    }
    if !name.is_ascii() {
        let decomposed: Vec<String> = forms.iter().map(|form| form.nfd().collect()).collect();
        forms.extend(decomposed);
    }
    forms.dedup();
    forms
}

fn generate_inflections(name: &str) -> Vec<String> {
    let singular = canonicalize_name(name);
    let mut forms = vec![fold_case(name)];
    if singular.ends_with(char::is_alphanumeric) && singular.chars().count() > 1 {
        forms.extend([singular.clone(), pluralize_word(&singular)]);
        if is_acronym(&singular) && singular.ends_with(['S', 'X']) {
            forms.push(format!("{singular}es"));
        }
        for (singular_suffix, plural_suffix) in IRREGULAR_PLURALS {
            forms.extend(
                singular.strip_suffix(singular_suffix).map(|stem| format!("{stem}{plural_suffix}")),
            );
        }
    }
    forms
}

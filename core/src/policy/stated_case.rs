//! Finds the line on which a project states the letter case of a word.

use rustc_hash::FxHashMap;

use super::site_policy::Policy;
use super::wordlists::resolve_wordlist_paths;
use crate::english::inflection::derive_singular_forms;
use crate::spelling::{MisspellingKind, normalize_word, split_term_words, wordlist};
use crate::text::Location;

/// The location of each spelling that has a capital letter in a site's word lists and glossaries.
pub(super) type StatedSpellings = FxHashMap<String, Location>;

impl Policy {
    /// Returns the entry of `spelling.exact-case`, a word list or a glossary that a case mismatch
    /// violates. Returns `None` for any other `kind`, and if the expected case comes only from the
    /// dictionary or from an inferred project name.
    pub(crate) fn find_case_statement(&self, kind: &MisspellingKind) -> Option<Location> {
        match kind {
            MisspellingKind::ExactCaseMismatch(expected) => {
                let words = &self.site.config().spelling.exact_case;
                let index = iter_stems(expected)
                    .find_map(|stem| words.iter().rposition(|word| *word == stem))?;
                self.site.layered_config.locate_key(&format!("spelling.exact-case[{index}]"))
            }
            MisspellingKind::CaseMismatch(expected) => {
                let spellings = self.get_stated_spellings();
                iter_stems(expected).find_map(|stem| spellings.get(&stem)).cloned()
            }
            _ => None,
        }
    }

    fn get_stated_spellings(&self) -> &StatedSpellings {
        if let Some(spellings) = self.stated_spellings.get() {
            return spellings;
        }
        // Parsing a glossary may use the thread pool, so it could deadlock inside `get_or_init`.
        let spellings = self.collect_stated_spellings();
        self.stated_spellings.get_or_init(|| spellings)
    }

    /// Errors are ignored, because loading the policy has already read the same files.
    fn collect_stated_spellings(&self) -> StatedSpellings {
        let mut spellings = StatedSpellings::default();
        let mut add_spelling = |word: &str, location: &Location| {
            if word.contains(char::is_uppercase) {
                spellings.entry(normalize_word(word).into()).or_insert_with(|| location.clone());
            }
        };
        for path in resolve_wordlist_paths(&*self.system, &self.site).unwrap_or_default() {
            let Ok(source) = self.system.read_source(&path) else { continue };
            for entry in wordlist::parse_entries(source.text()) {
                let location = source.locate_span(entry.span());
                for word in entry.text.split_whitespace() {
                    add_spelling(word, &location);
                }
            }
        }
        let shared_terms = self.load_shared_terms().unwrap_or_default();
        for term in self.glossary().terms.iter().chain(&shared_terms) {
            for word in term.names.iter().flat_map(|name| split_term_words(name)) {
                add_spelling(&word, term.location());
            }
        }
        spellings
    }
}

/// Iterates over `word`, `word` without a clitic such as `'s`, and the singular forms of that.
fn iter_stems(word: &str) -> impl Iterator<Item = String> {
    let stem = word.rsplit_once('\'').map_or(word, |(stem, _)| stem);
    let verbatim_stems = [word, stem].into_iter().chain(stem.strip_suffix('s'));
    verbatim_stems.map(str::to_owned).chain(derive_singular_forms(stem))
}

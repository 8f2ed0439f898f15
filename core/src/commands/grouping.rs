//! Groups diagnostics by word for display: likely typos first, and likely terms last.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::case_advice::format_case_advice;
use crate::diagnostic::{Diagnostic, Rule, WordClass};
use crate::english::inflection::format_count;

/// The maximum number of likely terms to list, so that the typos stay visible.
const MAX_TERM_GROUPS: usize = 40;

/// Diagnostics in non-empty groups. A group holds either all occurrences of one word, or a single
/// diagnostic that is not about spelling.
#[derive(Debug, Default)]
pub struct GroupedDiagnostics<'a> {
    /// The likely typos, followed by the diagnostics that have no word class.
    pub primary_groups: Vec<Vec<&'a Diagnostic>>,
    /// The most frequent likely terms, in descending order of frequency.
    pub term_groups: Vec<Vec<&'a Diagnostic>>,
    /// The number of likely terms that are not in `term_groups`.
    pub omitted_term_count: usize,
    /// The advice on letter case, which is in no other group.
    advice_groups: Vec<Vec<&'a Diagnostic>>,
}

impl<'a> GroupedDiagnostics<'a> {
    /// Groups `diagnostics`, which must be sorted by location.
    pub fn new(diagnostics: &'a [Diagnostic]) -> Self {
        let mut primary_groups = group_by_priority(diagnostics);
        let advice_groups =
            primary_groups.extract_if(.., |group| group[0].is_case_advice()).collect();
        let mut term_groups: Vec<_> = primary_groups
            .extract_if(.., |group| group[0].word_class == Some(WordClass::Term))
            .collect();
        let omitted_term_count = term_groups.len().saturating_sub(MAX_TERM_GROUPS);
        term_groups.truncate(MAX_TERM_GROUPS);
        Self { primary_groups, term_groups, omitted_term_count, advice_groups }
    }

    /// Returns the diagnostics for a build log: all of `primary_groups`, then one for each term.
    pub(crate) fn to_log_diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics: Vec<Diagnostic> =
            self.primary_groups.iter().flatten().copied().cloned().collect();
        diagnostics.sort_by(|left, right| {
            (left.word_class.is_none(), &left.location)
                .cmp(&(right.word_class.is_none(), &right.location))
        });
        for group in &self.term_groups {
            let uses = format_count(group.len(), "use");
            let message = format!("{}, likely a term ({uses})", group[0].message);
            diagnostics.push(Diagnostic { message: message.into(), ..group[0].clone() });
        }
        diagnostics
    }

    /// Returns a short table of the advice on letter case, or `None` if there is no advice.
    pub fn format_case_advice(&self) -> Option<String> {
        format_case_advice(&self.advice_groups)
    }

    /// Returns a hint on how to list the omitted terms, or `None` if no term was omitted.
    pub fn format_omitted_terms_hint(&self) -> Option<String> {
        if self.omitted_term_count == 0 {
            return None;
        }
        let terms = format_count(self.omitted_term_count, "more likely term");
        Some(format!("{terms}; `termpin words learn --dry-run` lists them all"))
    }
}

/// Groups `diagnostics` by word, in this order: likely typos, errors of letter case, diagnostics
/// that are not about a word, likely terms by descending frequency, and advice on letter case.
pub fn group_by_priority(diagnostics: &[Diagnostic]) -> Vec<Vec<&Diagnostic>> {
    let mut groups = group_by_word(diagnostics);
    groups.sort_by_key(|group| {
        let first = group[0];
        let is_term = first.word_class == Some(WordClass::Term);
        let term_order = is_term.then_some(Reverse((first.is_error(), group.len())));
        let is_wrong_case = !is_term && first.rule == Rule::WrongCase;
        (first.is_case_advice(), term_order, first.word_class.is_none(), is_wrong_case)
    });
    groups
}

/// Returns the groups in the order of their first diagnostics.
fn group_by_word(diagnostics: &[Diagnostic]) -> Vec<Vec<&Diagnostic>> {
    let mut groups: Vec<Vec<&Diagnostic>> = Vec::new();
    let mut index_by_word = FxHashMap::default();
    for diagnostic in diagnostics {
        let mut index = groups.len();
        if diagnostic.word_class.is_some() || diagnostic.is_case_advice() {
            let key =
                (diagnostic.rule, diagnostic.is_error(), diagnostic.word_class, &diagnostic.text);
            index = *index_by_word.entry(key).or_insert(index);
        }
        match groups.get_mut(index) {
            Some(group) => group.push(diagnostic),
            None => groups.push(vec![diagnostic]),
        }
    }
    groups
}

/// Returns a phrase such as "2 spelling mistakes and 1 likely term", or `None` if both counts are
/// zero. Each occurrence of a typo counts, and each distinct term counts once.
pub fn format_spelling_summary(diagnostics: &[Diagnostic]) -> Option<String> {
    let mut typo_count = 0;
    let mut distinct_terms = FxHashSet::default();
    for diagnostic in diagnostics {
        match diagnostic.word_class {
            Some(WordClass::Typo) => typo_count += 1,
            Some(WordClass::Term) => _ = distinct_terms.insert(&diagnostic.text),
            None => {}
        }
    }
    let typos = format_count(typo_count, "spelling mistake");
    let terms = format_count(distinct_terms.len(), "likely term");
    match (typo_count, distinct_terms.len()) {
        (0, 0) => None,
        (_, 0) => Some(typos),
        (0, _) => Some(terms),
        _ => Some(format!("{typos} and {terms}")),
    }
}

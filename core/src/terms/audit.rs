//! Finds the acronyms in a site's prose that its glossary does not define.

use std::collections::BTreeMap;

use super::annotator::Annotator;
use crate::english::Locale;
use crate::glossary::acronym;
use crate::glossary::acronym::{is_acronym, strip_acronym_plural};
use crate::glossary::names::MAX_COMMON_WORD_RANK;
use crate::markup::ParsedText;
use crate::text::{collapse_whitespace, contains_offset};

const NON_ACRONYMS: [&str; 4] = ["FIXME", "OK", "README", "TODO"];
const ACRONYM_LENGTHS: std::ops::RangeInclusive<usize> = 2..=8;

/// An acronym that no entry defines.
#[derive(Clone, Debug, Default)]
pub struct UndefinedAcronym {
    /// The number of occurrences in the pages.
    pub use_count: usize,
    /// The number of occurrences of each expansion.
    expansions: BTreeMap<String, usize>,
}

impl UndefinedAcronym {
    /// Returns the most frequent expansion, or the first in sort order if several are tied.
    pub fn find_most_common_expansion(&self) -> Option<&str> {
        self.expansions
            .iter()
            .rev()
            .max_by_key(|(_, count)| **count)
            .map(|(expansion, _)| expansion.as_str())
    }

    pub(crate) fn merge_from(&mut self, other: Self) {
        self.use_count += other.use_count;
        for (long_form, count) in other.expansions {
            *self.expansions.entry(long_form).or_default() += count;
        }
    }
}

impl Annotator {
    pub(crate) fn find_undefined_acronyms(
        &self,
        parsed: &ParsedText,
    ) -> BTreeMap<String, UndefinedAcronym> {
        let prose = &parsed.prose;
        let defined_ranges: Vec<_> =
            self.find_matches(parsed).into_iter().map(|term_match| term_match.text_range).collect();
        let mut acronyms = BTreeMap::<String, UndefinedAcronym>::new();
        for word in
            prose.split(|character: char| !character.is_ascii_alphanumeric() && character != '_')
        {
            let start = word.as_ptr().addr() - prose.as_ptr().addr();
            let short_form = strip_acronym_plural(word);
            let has_acronym_shape = ACRONYM_LENGTHS.contains(&short_form.len())
                && short_form.bytes().all(|byte| byte.is_ascii_alphabetic());
            if !has_acronym_shape
                || !is_acronym(short_form)
                || contains_offset(&defined_ranges, start)
            {
                continue;
            }
            let long_form = acronym::find_adjacent_expansion(prose, &(start..start + word.len()));
            // A common word in uppercase, such as "NOT", is emphasis.
            let is_common_word = Locale::ANY
                .get_frequency_rank(&short_form.to_lowercase())
                .is_some_and(|rank| rank <= MAX_COMMON_WORD_RANK);
            let is_ordinary_word = is_common_word
                || NON_ACRONYMS.contains(&short_form)
                || short_form.chars().all(|character| "IVX".contains(character));
            if long_form.is_some() || !is_ordinary_word {
                let entry = acronyms.entry(short_form.to_owned()).or_default();
                entry.use_count += 1;
                if let Some(mut long_form) = long_form {
                    if short_form != word {
                        long_form = long_form.strip_suffix('s').unwrap_or(long_form);
                    }
                    *entry.expansions.entry(collapse_whitespace(long_form)).or_default() += 1;
                }
            }
        }
        acronyms
    }
}

//! Finds the words that are in neither the dictionary nor the project's word lists.

pub(crate) mod audit;
pub(crate) mod baseline;
mod brackets;
mod classifier;
mod comment_typos;
mod compound;
mod credits;
mod derivation;
mod edit_distance;
mod features;
mod fix;
mod fix_context;
mod fix_guards;
mod identifier_context;
mod ignore_patterns;
pub(crate) mod learn;
mod lexicon;
mod misspelling;
mod name_lists;
mod people;
mod preferred_terms;
#[cfg(test)]
mod properties;
mod repeated_words;
pub(crate) mod spelling_counts;
mod suggest;
#[cfg(test)]
mod tests;
mod token_cache;
mod tokens;
pub(crate) mod variants;
mod weights;
mod word_checker;
pub(crate) mod word_stats;
pub(crate) mod wordlist;

use std::sync::{Arc, OnceLock};

pub(crate) use classifier::{Classification, TypoClassifier};
pub(crate) use fix::FixCandidate;
pub(crate) use fix_context::ContextIndex;
pub(crate) use fix_guards::{find_skip_reason, is_plain_text};
use identifier_context::IdentifierContext;
pub(crate) use ignore_patterns::IgnorePatterns;
pub use learn::{LearnedWord, WordCategory};
pub(crate) use lexicon::{Lexicon, normalize_word, strip_possessive};
pub(crate) use misspelling::Misspelling;
pub(crate) use preferred_terms::PreferredTerms;
use rustc_hash::{FxHashMap, FxHashSet};
use token_cache::{TokenCache, TokenResults};
pub(crate) use word_checker::MisspellingKind;
use word_checker::WordChecker;

use crate::english::packing::PlainWord;
use crate::english::{Locale, find_corrections};
use crate::glossary;
use crate::markup::pragma::{Features, Suppressions};
use crate::markup::{ParsedText, Style};
use crate::text::{SourceFile, Span, collapse_whitespace, contains_offset};

/// A longer token is data, such as a gene sequence or an encoded file, and is not checked.
const MAX_TOKEN_LENGTH: usize = 200;

/// The maximum length of a subscript or superscript that is treated as a symbol: `st`, `max`, `TM`.
const MAX_SCRIPT_SYMBOL_LENGTH: usize = 3;

/// The span of a misspelling in the checked text, and its kind.
type Violation = (Span, MisspellingKind);

#[derive(Clone)]
pub(crate) enum Dictionary {
    English(Locale),
    Hunspell(Arc<spellbook::Dictionary>),
}

impl Default for Dictionary {
    fn default() -> Self {
        Self::English(Locale::ANY)
    }
}

/// A dictionary and a project's words. The default accepts American and British English.
#[derive(Default)]
pub(crate) struct SpellChecker {
    dictionary: Dictionary,
    word_lists: Arc<Lexicon>,
    term_words: Lexicon,
    /// The words of the project's name.
    project_name_words: Vec<String>,
    /// The words of `spelling.exact-case`, keyed by their lowercase form.
    exact_case_words: FxHashMap<String, String>,
    /// `exact_case_words` and their plurals, which must bypass the fast path for dictionary words.
    exact_case_plain_words: FxHashSet<PlainWord>,
    preferred_terms: PreferredTerms,
    ignore_patterns: IgnorePatterns,
    token_cache: TokenCache,
    candidate_index: OnceLock<suggest::CandidateIndex>,
}

/// Splits the `names` of glossary terms into words. A word without significant case is lowercased.
pub(crate) fn split_term_words(names: &str) -> impl Iterator<Item = String> {
    names
        .split(|character: char| {
            !character.is_alphanumeric() && !compound::is_apostrophe(character)
        })
        .map(glossary::names::fold_word_case)
}

impl SpellChecker {
    pub(crate) fn new(
        dictionary: Dictionary,
        word_lists: Arc<Lexicon>,
        exact_case: &[String],
    ) -> Self {
        let mut spell_checker = Self { dictionary, word_lists, ..Self::default() };
        for word in exact_case {
            let lowercase = word.to_lowercase();
            spell_checker.exact_case_plain_words.extend(PlainWord::new(&lowercase));
            spell_checker.exact_case_plain_words.extend(PlainWord::new(&format!("{lowercase}s")));
            spell_checker.exact_case_words.insert(lowercase, word.clone());
        }
        spell_checker
    }

    /// Also accepts each word in `names`, the space-separated names of glossary terms.
    pub(crate) fn with_terms(mut self, names: &str) -> Self {
        for word in split_term_words(names) {
            self.term_words.add_entry(&word);
        }
        self
    }

    /// Also accepts each word in the project's `name`, unless it is a known typo or is already
    /// listed in another letter case.
    pub(crate) fn with_project_name(mut self, name: &str) -> Self {
        for word in name.split(|character: char| !character.is_alphanumeric()) {
            let checker = WordChecker { spell_checker: &self, extra_lexicons: &[&self.term_words] };
            // A name that is also a plural needs an entry for its possessive.
            let is_unknown = checker.check_word(word) == Err(MisspellingKind::Unknown)
                || (word.ends_with('s')
                    && checker.check_word(&format!("{word}'s")) == Err(MisspellingKind::Unknown));
            if is_unknown && find_corrections(&word.to_lowercase()).is_empty() {
                self.term_words.add_entry(word);
            }
            self.project_name_words.push(word.to_owned());
        }
        self
    }

    /// Reports the phrases that `preferred_terms` replaces, and accepts their replacements.
    pub(crate) fn with_preferred_terms(mut self, preferred_terms: PreferredTerms) -> Self {
        for replacement in preferred_terms.iter_replacements() {
            self.term_words.add_entry(replacement);
        }
        Self { preferred_terms, ..self }
    }

    pub(crate) fn with_ignore_patterns(self, ignore_patterns: IgnorePatterns) -> Self {
        Self { ignore_patterns, ..self }
    }

    pub(crate) fn is_english(&self) -> bool {
        self.english_locale().is_some()
    }

    pub(crate) fn english_locale(&self) -> Option<Locale> {
        match self.dictionary {
            Dictionary::English(locale) => Some(locale),
            Dictionary::Hunspell(_) => None,
        }
    }

    /// Returns the misspellings in the prose and the code comments of `source`, in source order.
    /// People's names and the matches of `spelling.ignore-patterns` are not checked.
    pub(crate) fn find_file_misspellings(
        &self,
        source: &SourceFile,
        parsed: &ParsedText,
    ) -> Vec<Misspelling> {
        let mut misspellings = self.find_misspellings(parsed);
        let file_stem = source.path().file_stem().unwrap_or_default().to_string_lossy();
        people::remove_names(&mut misspellings, parsed, &file_stem);
        if !parsed.code_comment_ranges.is_empty() {
            let suppressions = Suppressions::new(parsed);
            let accepted_words: Lexicon = suppressions.accepted_words.iter().copied().collect();
            let mut typos = self.find_comment_typos(source.text(), parsed, &accepted_words);
            typos.retain(|typo| !is_suppressed(parsed, &suppressions, typo.source_range.start));
            misspellings.extend(typos);
            misspellings.sort_by_key(|misspelling| misspelling.source_range.start);
        }
        self.ignore_patterns.remove_matches(&mut misspellings, source.text());
        misspellings
    }

    /// Returns the misspellings in `parsed.prose` that no pragma suppresses, in source order.
    pub(crate) fn find_misspellings(&self, parsed: &ParsedText) -> Vec<Misspelling> {
        let suppressions = Suppressions::new(parsed);
        let accepted_words: Lexicon = suppressions.accepted_words.iter().copied().collect();
        let identifiers = IdentifierContext::new(parsed);
        let mut misspellings = Vec::new();
        for (text_range, kind) in self.collect_violations(parsed, &accepted_words) {
            let style = parsed.collect_styles(&text_range);
            let source_range = parsed.to_source_range(&text_range);
            let word = collapse_whitespace(&parsed.text[text_range.clone()]);
            let is_symbol =
                text_range.len() <= MAX_SCRIPT_SYMBOL_LENGTH && style.contains(Style::SUB_OR_SUPER);
            let is_ignored = is_symbol
                || (kind.may_be_case_mismatch(&word) && identifiers.is_identifier(&text_range))
                || (style.contains(Style::NON_ENGLISH) && self.is_english())
                || is_suppressed(parsed, &suppressions, source_range.start)
                || (!kind.depends_on_word_lists()
                    && word
                        .split(' ')
                        .all(|part| accepted_words.get(&part.to_lowercase()).is_some()));
            if !is_ignored {
                misspellings.push(Misspelling { word, source_range, kind, text_range });
            }
        }
        misspellings.sort_by_key(|misspelling| misspelling.source_range.start);
        misspellings
    }

    /// Returns the violations in `parsed`. A preferred-term violation hides any other that starts
    /// inside it.
    fn collect_violations(&self, parsed: &ParsedText, accepted_words: &Lexicon) -> Vec<Violation> {
        let mut violations = self.preferred_terms.find_violations(&parsed.prose);
        let replaced_spans: Vec<Span> = violations.iter().map(|(span, _)| span.clone()).collect();
        for (span, kind) in self.check_text(&parsed.prose, accepted_words) {
            if contains_offset(&replaced_spans, span.start) {
                continue;
            }
            if kind.depends_on_word_lists() {
                violations.extend(self.recheck_script_segments(
                    parsed,
                    (span, kind),
                    accepted_words,
                ));
            } else if repeated_words::is_accidental_repetition(parsed, &span) {
                violations.push((span, kind));
            }
        }
        violations
    }

    /// Checks each segment of `span` separately if it contains a subscript or superscript, since a
    /// footnote reference or an index is not part of the adjacent word.
    fn recheck_script_segments(
        &self,
        parsed: &ParsedText,
        (span, kind): Violation,
        extra_lexicon: &Lexicon,
    ) -> Vec<Violation> {
        if !parsed.collect_styles(&span).contains(Style::SUB_OR_SUPER) {
            return vec![(span, kind)];
        }
        let checker =
            WordChecker { spell_checker: self, extra_lexicons: &[&self.term_words, extra_lexicon] };
        let parts = parsed.find_overlapping_segments(&span).iter().map(|segment| {
            segment.text_range.start.max(span.start)..segment.text_range.end.min(span.end)
        });
        parts.flat_map(|part| checker.check_token(&parsed.prose, part)).collect()
    }

    /// Returns the violations in `prose`. `extra_lexicon` is consulted only for the tokens that fail
    /// without it, which the word list audit relies on.
    fn check_text(&self, prose: &str, extra_lexicon: &Lexicon) -> Vec<Violation> {
        let locale = self.english_locale();
        let mut violations = Vec::new();
        let mut cache = self.token_cache.lock_thread_shard();
        let mut previous = tokens::ProseToken { span: 0..0, leading_word: PlainWord::default() };
        while let Some(token) = tokens::find_next_token(prose, previous.span.end) {
            let is_common = token.is_plain()
                && locale.is_some_and(|locale| locale.has_plain_word(token.leading_word))
                && !self.exact_case_plain_words.contains(&token.leading_word);
            if !is_common {
                self.check_uncommon_token(
                    prose,
                    &token.span,
                    extra_lexicon,
                    &mut cache,
                    &mut violations,
                );
            }
            if token.leading_word == previous.leading_word
                && locale.is_some()
                && repeated_words::is_repeated_word(prose, &previous.span, &token.span)
            {
                let first_word = prose[previous.span.clone()].to_owned();
                violations.push((
                    previous.span.start..token.span.end,
                    MisspellingKind::Repeated(first_word),
                ));
            }
            previous = token;
        }
        violations
    }

    /// Checks the token at `span`, which the fast path did not accept, and appends to `violations`.
    /// `cache` holds results that do not depend on `extra_lexicon` or on the surrounding prose.
    #[inline(never)]
    fn check_uncommon_token(
        &self,
        prose: &str,
        span: &Span,
        extra_lexicon: &Lexicon,
        cache: &mut TokenResults,
        violations: &mut Vec<Violation>,
    ) {
        let token = &prose[span.clone()];
        if token.len() > MAX_TOKEN_LENGTH {
            return;
        }
        let mut token_violations = match cache.get(token) {
            Some(token_violations) if token_violations.is_empty() => return,
            Some(token_violations) => token_violations.clone(),
            None => {
                let checker =
                    WordChecker { spell_checker: self, extra_lexicons: &[&self.term_words] };
                cache
                    .entry(token.into())
                    .or_insert(checker.check_token(token, 0..token.len()))
                    .clone()
            }
        };
        let checker =
            WordChecker { spell_checker: self, extra_lexicons: &[&self.term_words, extra_lexicon] };
        if !token_violations.is_empty() && !extra_lexicon.is_empty() {
            token_violations = checker.check_token(token, 0..token.len());
        }
        for (relative_span, kind) in token_violations {
            let word_span = span.start + relative_span.start..span.start + relative_span.end;
            let is_abbreviation =
                kind == MisspellingKind::Unknown && checker.is_abbreviation(prose, &word_span);
            if !is_abbreviation
                && !compound::is_affix(prose, &word_span)
                && !checker.is_bracketed_fragment(prose, &word_span)
            {
                violations.push((word_span, kind));
            }
        }
    }

    /// Returns whether `text` has no violations.
    pub(crate) fn accepts_text(&self, text: &str) -> bool {
        self.check_text(text, &Lexicon::default()).is_empty()
    }
}

/// Returns whether a pragma disables the spell check at the source offset `offset`.
fn is_suppressed(parsed: &ParsedText, suppressions: &Suppressions<'_>, offset: usize) -> bool {
    suppressions.find_disabled_features(offset).contains(Features::SPELLING)
        || contains_offset(&parsed.suppressed_lines, offset)
}

//! Finds term names in prose. Matches are whole words, and the longest match takes priority.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use fst::raw::{Fst, Output};
use rustc_hash::FxHashSet;

use super::disambiguation::CommonWord;
use super::name_forms::generate_name_forms;
use crate::english::packing::PlainWord;
use crate::glossary::Glossary;
use crate::glossary::names::{canonicalize_name, is_hyphen};
use crate::markup::{MASK_BYTE, ParsedText, Style, is_letter};
use crate::text::Span;

/// Particles that form a verb after a space ("set up") and a noun after a hyphen ("set-up").
const PARTICLES: [&str; 9] = ["back", "down", "in", "off", "on", "out", "over", "through", "up"];

/// One spelling of a term's name.
#[derive(Debug)]
pub(super) struct NameVariant {
    pub term_index: usize,
    /// The spelling, with its case folded by `fold_case`.
    pub name: String,
    /// Whether the variant is annotated only where the author forces it.
    pub is_manual_only: bool,
    /// The dictionary data, computed on first use. `None` if `name` is not a common word.
    pub common_word: OnceLock<Option<CommonWord>>,
    needs_hyphen: bool,
    rank: VariantRank,
}

/// Orders the variants that are equal in lowercase. The lowest rank takes priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct VariantRank {
    is_lowercase: bool,
    is_derived_form: bool,
    is_alias: bool,
}

/// An occurrence of a term's name.
pub struct TermMatch {
    /// The range of the name in `ParsedText::text`.
    pub text_range: Span,
    pub(super) variant: Arc<NameVariant>,
}

/// A trie of lowercase names. It is traversed manually, so that a line break or a hyphen can match
/// a space without a normalized copy of the page.
pub(super) struct TermMatcher {
    trie: Fst<Vec<u8>>,
    variants: Vec<Vec<Arc<NameVariant>>>,
    /// The leading letters of each name, a prefilter that rejects most words without a trie
    /// traversal.
    name_prefixes: FxHashSet<u128>,
    /// The words in names that the parser masks as file names, such as `node.js`.
    dotted_words: FxHashSet<String>,
}

impl TermMatcher {
    pub(super) fn new(glossary: &Glossary, ignored_names: &[String]) -> Self {
        let ignored_names: Vec<String> =
            ignored_names.iter().map(|name| canonicalize_name(name).to_lowercase()).collect();
        let is_ignored = |name: &str| {
            !ignored_names.is_empty()
                && ignored_names.contains(&canonicalize_name(name).to_lowercase())
        };
        let mut variants_by_key: BTreeMap<String, Vec<Arc<NameVariant>>> = BTreeMap::new();
        for (term_index, term) in glossary.terms.iter().enumerate() {
            // Ignoring a term's primary name also ignores its aliases.
            let is_manual_only = is_ignored(term.name())
                || (term.expansion.is_none() && term.definition.parse_cross_reference().is_some());
            for (name_index, raw_name) in term.names.iter().enumerate() {
                let is_manual_only =
                    is_manual_only || raw_name.chars().count() < 2 || is_ignored(raw_name);
                let needs_hyphen = raw_name
                    .rsplit_once(is_hyphen)
                    .is_some_and(|(_, last)| PARTICLES.contains(&last));
                for (form_index, name) in
                    generate_name_forms(term, raw_name).into_iter().enumerate()
                {
                    let key = name.to_lowercase();
                    let rank = VariantRank {
                        is_lowercase: key == name,
                        is_derived_form: form_index > 0,
                        is_alias: name_index > 0,
                    };
                    variants_by_key.entry(key).or_default().push(Arc::new(NameVariant {
                        term_index,
                        name,
                        is_manual_only,
                        common_word: OnceLock::new(),
                        needs_hyphen,
                        rank,
                    }));
                }
            }
        }
        for variants in variants_by_key.values_mut() {
            variants.sort_by_key(|variant| variant.rank);
        }
        let words = variants_by_key.keys().flat_map(|key| key.split(' '));
        Self {
            trie: Fst::from_iter_map(variants_by_key.keys().zip(0..))
                .expect("a BTreeMap's keys are sorted and distinct"),
            name_prefixes: variants_by_key
                .keys()
                .map(|key| PlainWord::parse_prefix(key.as_bytes()).letters)
                .collect(),
            dotted_words: words
                .filter(|word| word.contains('.'))
                .map(|word| word.trim_end_matches('.').to_owned())
                .collect(),
            variants: variants_by_key.into_values().collect(),
        }
    }

    pub(super) fn find_matches(&self, parsed: &ParsedText) -> Vec<TermMatch> {
        let prose = &*self.unmask_dotted_words(parsed);
        let lowercase_prose = prose.as_bytes().to_ascii_lowercase();
        let mut term_matches = Vec::new();
        let mut next = 0;
        while let Some(distance) = lowercase_prose[next..].iter().position(|&byte| byte > b' ') {
            let start = next + distance;
            let prefix = PlainWord::parse_prefix(&lowercase_prose[start..]);
            if self.name_prefixes.contains(&prefix.letters)
                && !prose[..start].ends_with(MASK_BYTE as char)
                && let Some(term_match) = self.find_longest_match(prose, start)
            {
                next = term_match.text_range.end;
                term_matches.push(term_match);
                continue;
            }
            next = start + prefix.length;
            if lowercase_prose.get(next) != Some(&b' ') {
                next = prose.len() - prose[next..].trim_start_matches(continues_word).len();
            }
            // Skip one character: punctuation that starts no name, or the delimiter after a word.
            next = prose.ceil_char_boundary(next + 1);
        }
        term_matches
    }

    /// Returns `parsed.prose` with the words in `dotted_words` unmasked.
    fn unmask_dotted_words<'a>(&self, parsed: &'a ParsedText) -> Cow<'a, str> {
        let mut prose = Cow::Borrowed(parsed.prose.as_str());
        if self.dotted_words.is_empty() {
            return prose;
        }
        let bytes = parsed.prose.as_bytes();
        let mut next = 0;
        while let Some(distance) = memchr::memchr(MASK_BYTE, &bytes[next..]) {
            let start = next + distance;
            next = start + bytes[start..].iter().take_while(|&&byte| byte == MASK_BYTE).count();
            let text = &parsed.text[start..next];
            let word = text.split('-').next().unwrap_or_default().trim_end_matches(['.', ':']);
            if self.dotted_words.contains(&word.to_lowercase())
                && !parsed.collect_styles(&(start..next)).intersects(Style::CODE | Style::MATH)
            {
                prose.to_mut().replace_range(start..next, text);
            }
        }
        prose
    }

    fn find_longest_match(&self, prose: &str, start: usize) -> Option<TermMatch> {
        let mut node = self.trie.root();
        let mut output = Output::zero();
        let mut longest_match = None;
        let mut characters = prose[start..].char_indices().peekable();
        while let Some((_, mut character)) = characters.next() {
            if is_word_separator(character) {
                character = ' ';
                while characters.next_if(|(_, next)| next.is_whitespace()).is_some() {}
            }
            for lowercase in character.to_lowercase() {
                for &byte in lowercase.encode_utf8(&mut [0; 4]).as_bytes() {
                    let Some(index) = node.find_input(byte) else { return longest_match };
                    let transition = node.transition(index);
                    node = self.trie.node(transition.addr);
                    output = output.cat(transition.out);
                }
            }
            let next = characters.peek();
            if node.is_final()
                && !next.is_some_and(|&(_, next)| continues_word(next) || "+#".contains(next))
            {
                let text_range = start..next.map_or(prose.len(), |(offset, _)| start + offset);
                let variants = &self.variants[output.cat(node.final_output()).value() as usize];
                if let Some(variant) =
                    variants.iter().find(|variant| variant.matches_text(&prose[text_range.clone()]))
                {
                    longest_match = Some(TermMatch { text_range, variant: variant.clone() });
                }
            }
        }
        longest_match
    }
}

impl TermMatch {
    /// Returns the index of the matched term in the glossary.
    pub fn term_index(&self) -> usize {
        self.variant.term_index
    }
}

impl NameVariant {
    /// Returns whether `raw_text` has the exact case of each case-sensitive word, and the hyphen if
    /// one is required.
    fn matches_text(&self, raw_text: &str) -> bool {
        let words = raw_text.split(is_word_separator).filter(|word| !word.is_empty());
        let mut pairs = words.zip(self.name.split(' '));
        let lacks_hyphen = self.needs_hyphen
            && raw_text.trim_end_matches(char::is_alphabetic).ends_with(char::is_whitespace);
        !lacks_hyphen
            && pairs.all(|(raw_word, word)| raw_word == word || !word.contains(char::is_uppercase))
    }
}

fn is_word_separator(character: char) -> bool {
    character.is_whitespace() || is_hyphen(character)
}

fn continues_word(character: char) -> bool {
    is_letter(character)
        || character.is_ascii_digit()
        || character == '_'
        || character == MASK_BYTE as char
}

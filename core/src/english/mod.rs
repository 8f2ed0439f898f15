//! The built-in English dictionary and the table of known typos.

pub mod inflection;
pub(crate) mod packing;
mod typos;
mod word_sets;

use std::sync::LazyLock;

use fst::raw::{Fst, Node, Output};
use packing::{
    AMERICAN, BRITISH, CASE_SENSITIVE, MAX_CANDIDATE_LENGTH, OVERRIDABLE, PLAIN_DIALECTS_SHIFT,
    PLAIN_SLOT_COUNT, PlainWord, SEPARATOR,
};
pub(crate) use typos::find_corrections;
pub(crate) use word_sets::{is_offensive, is_rare_word};

static WORDS: LazyLock<Fst<&[u8]>> = LazyLock::new(|| {
    let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/english.fst"));
    Fst::new(bytes.as_slice()).expect("the build script writes a valid map")
});
static PLAIN_WORD_TABLE: &[u8; 16 * PLAIN_SLOT_COUNT] =
    include_bytes!(concat!(env!("OUT_DIR"), "/plain.bin"));
static CANDIDATE_RECORDS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/candidates.bin"));
static CANDIDATE_SIZES: [usize; MAX_CANDIDATE_LENGTH + 1] =
    include!(concat!(env!("OUT_DIR"), "/candidate_sizes.rs"));

/// The frequency rank of the most frequent words.
pub(crate) const MIN_RANK: u8 = 10;
/// The frequency rank of the rarest words, and of technical words.
pub(crate) const MAX_RANK: u8 = 60;
/// The highest frequency rank of a very common word.
pub(crate) const MAX_VERY_COMMON_RANK: u8 = 20;
/// The highest frequency rank of a common word.
pub(crate) const MAX_COMMON_RANK: u8 = 35;

/// The set of accepted English dialects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Locale(u8);

/// The letter cases in which the dictionary lists one word.
#[derive(Default)]
pub(crate) struct CaseVariants {
    pub has_lowercase: bool,
    /// Whether the lowercase variant is a technical name, which a project's word list can override.
    pub is_overridable: bool,
    /// The variants with uppercase letters: `Linux`, `NASA`, `iPhone`
    pub capitalized: Vec<String>,
    /// The first of `capitalized` that is a case-sensitive technical name.
    pub technical_name: Option<String>,
}

impl Locale {
    pub(crate) const ANY: Self = Self(AMERICAN | BRITISH);

    /// Returns `None` if no built-in dictionary exists for `language`.
    pub(crate) fn from_language_tag(language: &str) -> Option<Self> {
        match language.to_ascii_lowercase().replace('_', "-").as_str() {
            "en" => Some(Self::ANY),
            "en-us" => Some(Self(AMERICAN)),
            "en-gb" => Some(Self(BRITISH)),
            _ => None,
        }
    }

    /// Returns the SCOWL rank of `lowercase`, from 10 (frequent) to 60 (rare), or `None` if this
    /// locale does not have the word.
    pub(crate) fn get_frequency_rank(self, lowercase: &str) -> Option<u8> {
        self.decode_rank(WORDS.get(lowercase)?.value() as u8)
    }

    /// Returns the rank in `attributes`, or `None` if they name no dialect of this locale.
    fn decode_rank(self, attributes: u8) -> Option<u8> {
        (attributes & self.0 != 0).then_some(attributes & !Self::ANY.0)
    }

    /// Returns whether `word` has a lowercase entry that no project word list can override.
    #[inline]
    pub(crate) fn has_plain_word(self, word: PlainWord) -> bool {
        for slot in word.iter_probe_slots() {
            let entry = u128::from_le_bytes(PLAIN_WORD_TABLE.as_chunks().0[slot]);
            let letters = entry & ((1 << PLAIN_DIALECTS_SHIFT) - 1);
            if letters == word.letters || letters == 0 {
                return (entry >> PLAIN_DIALECTS_SHIFT) as u8 & self.0 != 0;
            }
        }
        false
    }

    /// Returns every case variant of `lowercase`, in one traversal of the dictionary.
    pub(crate) fn find_case_variants(self, lowercase: &str) -> CaseVariants {
        let mut variants = CaseVariants::default();
        let Some(end) = lowercase.bytes().try_fold(Cursor::root(), Cursor::follow_byte) else {
            return variants;
        };
        if let Some(attributes) = self.get_attributes(end) {
            variants.has_lowercase = true;
            variants.is_overridable = attributes & OVERRIDABLE != 0;
        }
        if let Some(separator) = end.follow_byte(SEPARATOR as u8) {
            self.collect_capitalized_variants(separator, &mut Vec::new(), &mut variants);
        }
        variants
    }

    /// Adds each word at or below `cursor` to `variants`. `prefix` holds the input bytes from the
    /// separator to `cursor`.
    fn collect_capitalized_variants(
        self,
        cursor: Cursor,
        prefix: &mut Vec<u8>,
        variants: &mut CaseVariants,
    ) {
        if let Some(attributes) = self.get_attributes(cursor) {
            let word = String::from_utf8_lossy(prefix).into_owned();
            if attributes & CASE_SENSITIVE != 0 && variants.technical_name.is_none() {
                variants.technical_name = Some(word.clone());
            }
            variants.capitalized.push(word);
        }
        for index in 0..cursor.node.len() {
            prefix.push(cursor.node.transition(index).inp);
            self.collect_capitalized_variants(cursor.follow_transition(index), prefix, variants);
            prefix.pop();
        }
    }

    /// Returns the attributes and flags of the word that ends at `cursor`, if this locale has one.
    fn get_attributes(self, cursor: Cursor) -> Option<u64> {
        let attributes = cursor.output.cat(cursor.node.final_output()).value();
        (cursor.node.is_final() && attributes as u8 & self.0 != 0).then_some(attributes)
    }

    /// Returns the words of `length` bytes whose letter mask satisfies `accepts_mask`, each with its
    /// frequency rank.
    pub(crate) fn iter_candidates<'a>(
        self,
        length: usize,
        accepts_mask: impl Fn(u64) -> bool,
    ) -> impl Iterator<Item = (&'a str, u8)> {
        let start = CANDIDATE_SIZES.iter().take(length).sum();
        let records = &CANDIDATE_RECORDS[start..start + CANDIDATE_SIZES.get(length).unwrap_or(&0)];
        records.chunks_exact(size_of::<u64>() + 1 + length).filter_map(move |record| {
            let (mask, rest) = record.split_first_chunk()?;
            if !accepts_mask(u64::from_le_bytes(*mask)) {
                return None;
            }
            Some((str::from_utf8(&rest[1..]).ok()?, self.decode_rank(rest[0])?))
        })
    }
}

/// A node of the dictionary's transducer, and the output accumulated on the path to it.
#[derive(Clone, Copy)]
struct Cursor {
    node: Node<'static>,
    output: Output,
}

impl Cursor {
    fn root() -> Self {
        Self { node: WORDS.root(), output: Output::zero() }
    }

    fn follow_byte(self, byte: u8) -> Option<Self> {
        Some(self.follow_transition(self.node.find_input(byte)?))
    }

    fn follow_transition(self, index: usize) -> Self {
        let transition = self.node.transition(index);
        Self { node: WORDS.node(transition.addr), output: self.output.cat(transition.out) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::build_proptest_config())]

        #[test]
        fn parses_same_prefix_as_bytewise_loop(text in "[a-zA-Z@-{é\u{1} ]?[a-z]{0,18}[@-{é1 ]{0,3}") {
            let mut bytes = text.as_bytes().to_vec();
            bytes.iter_mut().take(1).for_each(u8::make_ascii_lowercase);
            let letters: Vec<u8> = bytes.into_iter().take_while(u8::is_ascii_lowercase).take(15).collect();
            let word = PlainWord::parse_prefix(text.as_bytes());
            prop_assert_eq!(&word.letters.to_le_bytes()[..word.length], letters);
        }

        #[test]
        fn matches_dictionary_in_plain_word_table(word in "[aeinorst]{1,5}") {
            let variants = Locale::ANY.find_case_variants(&word);
            let is_plain = Locale::ANY.has_plain_word(PlainWord::new(&word).unwrap());
            prop_assert!(is_plain == variants.has_lowercase || variants.is_overridable);
        }
    }
}

//! The layout of the built-in word lists, shared with the build script that writes them.

/// A word's attribute byte holds the dialect flags in its two high bits, and the frequency rank in
/// the others. A lower rank means a more frequent word.
pub(crate) const AMERICAN: u8 = 0x40;
pub(crate) const BRITISH: u8 = 0x80;

/// Flags a technical name, which is correct only in the listed letter case.
pub(crate) const CASE_SENSITIVE: u64 = 0x100;

/// Flags a lowercase technical name, which a mixed-case entry in a project's word list, such as
/// `PyTorch`, overrides.
pub(crate) const OVERRIDABLE: u64 = 0x200;

/// Separates a lowercase key from the word's own spelling, or a typo from its corrections.
pub(crate) const SEPARATOR: char = '\t';

/// The maximum length, in bytes, of a word that is suggested.
pub(crate) const MAX_CANDIDATE_LENGTH: usize = 30;

/// Returns a mask with one bit for each letter in `word`, and a second bit, 32 positions higher,
/// for each letter that occurs more than once. One edit sets at most one bit and clears at most
/// one.
pub(crate) fn compute_letter_mask(word: &str) -> u64 {
    let mut mask = 0;
    for letter in word.bytes() {
        let bit = 1 << (letter & 31);
        mask |= bit | (mask & bit) << 32;
    }
    mask
}

/// The size of the hash table of plain words. A slot is a `u128` that holds the letters, and the
/// dialect flags in its last byte.
pub(crate) const PLAIN_SLOT_COUNT: usize = 1 << 17;
pub(crate) const PLAIN_DIALECTS_SHIFT: u32 = 8 * PlainWord::MAX_LENGTH as u32;

/// Up to fifteen ASCII letters, of which at most the first is uppercase, stored in lowercase.
/// Nearly every word of a page is one, so it is found and looked up without a loop over its bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlainWord {
    pub letters: u128,
    pub length: usize,
}

impl PlainWord {
    const MAX_LENGTH: usize = 15;

    /// Parses the longest plain word at the start of `text`. The result is empty if `text` does not
    /// start with an ASCII letter.
    #[inline]
    pub(crate) fn parse_prefix(text: &[u8]) -> Self {
        const FIRST_BYTE_LOWERCASE_BIT: u128 = 0x20;
        let window = text.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..text.len()].copy_from_slice(text);
            padded
        });
        let window = u128::from_le_bytes(window) | FIRST_BYTE_LOWERCASE_BIT;
        let length = Self::MAX_LENGTH.min(count_leading_lowercase(window));
        Self { letters: window & ((1 << (8 * length)) - 1), length }
    }

    /// Returns `None` unless all of `text` is one plain word.
    pub(crate) fn new(text: &str) -> Option<Self> {
        let word = Self::parse_prefix(text.as_bytes());
        (word.length == text.len()).then_some(word)
    }

    /// Returns the word's linear probe sequence in the hash table. The iterator never ends.
    pub(crate) fn iter_probe_slots(self) -> impl Iterator<Item = usize> {
        const FIBONACCI_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let folded = self.letters as u64 ^ ((self.letters >> 64) as u64).rotate_left(3);
        let first_slot =
            folded.wrapping_mul(FIBONACCI_MULTIPLIER) >> (64 - PLAIN_SLOT_COUNT.ilog2());
        (first_slot as usize..).map(|slot| slot % PLAIN_SLOT_COUNT)
    }
}

/// Counts the leading bytes of `bytes` that are in `a..=z`. All sixteen are tested at once: adding
/// `0x80 - limit` to a 7-bit value sets its high bit if the value is at least `limit`.
fn count_leading_lowercase(bytes: u128) -> usize {
    let splat = |byte: u8| u128::from_le_bytes([byte; 16]);
    let low_bits = bytes & splat(0x7f);
    let at_least_a = low_bits + splat(0x80 - b'a');
    let above_z = low_bits + splat(0x80 - b'z' - 1);
    let non_lowercase = (bytes | !at_least_a | above_z) & splat(0x80);
    non_lowercase.trailing_zeros() as usize / 8
}

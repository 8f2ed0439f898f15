//! The sets of rare words and of offensive words.

use std::sync::LazyLock;

use fst::Set;

static RARE_WORDS: LazyLock<Set<&[u8]>> =
    LazyLock::new(|| load_set(include_bytes!(concat!(env!("OUT_DIR"), "/rare.fst"))));
static OFFENSIVE_WORDS: LazyLock<Set<&[u8]>> =
    LazyLock::new(|| load_set(include_bytes!(concat!(env!("OUT_DIR"), "/offensive.fst"))));

/// Roots that make any word that contains them offensive, such as a site's own compound.
const OFFENSIVE_ROOTS: [&str; 6] = ["bitch", "fuck", "nigg", "porn", "shit", "whore"];

fn load_set(bytes: &'static [u8]) -> Set<&'static [u8]> {
    Set::new(bytes).expect("the build script writes a valid set")
}

/// Returns whether `lowercase` is a real word that the dictionary omits, because it is rare and one
/// edit away from a common word. No known typo is one.
pub(crate) fn is_rare_word(lowercase: &str) -> bool {
    RARE_WORDS.contains(lowercase)
}

/// Returns whether any word of `phrase`, in any letter case, is an obscenity, a slur, a sexual word
/// or an insult. Such a word is accepted if the dictionary has it, but is never suggested.
pub(crate) fn is_offensive(phrase: &str) -> bool {
    phrase.to_lowercase().split(|character: char| !character.is_alphabetic()).any(|word| {
        OFFENSIVE_WORDS.contains(word) || OFFENSIVE_ROOTS.iter().any(|root| word.contains(root))
    })
}

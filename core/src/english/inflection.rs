//! Regular English plurals.

/// Words that look like the regular plural of a shorter word, and are unrelated to it.
const FALSE_PLURALS: &str = "as besides bus canvas does gas goods has hers his is its lens less \
    means news ours plus series species summons theirs this thus towards us was yes yours";

/// Returns whether `word` only looks like a plural: `news` is not the plural of `new`.
pub(crate) fn is_false_plural(word: &str) -> bool {
    FALSE_PLURALS.split_whitespace().any(|entry| entry.eq_ignore_ascii_case(word))
}

/// Returns the regular plural of `word`. Irregular nouns are not recognized.
pub fn pluralize_word(word: &str) -> String {
    let is_consonant =
        |character: char| character.is_ascii_lowercase() && !"aeiou".contains(character);
    match word.strip_suffix('y') {
        Some(stem) if stem.ends_with(is_consonant) => format!("{stem}ies"),
        _ if ["s", "x", "z", "ch", "sh"].iter().any(|suffix| word.ends_with(suffix)) => {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}

/// Returns the words whose regular plural is `word`. An acronym such as `OS` takes `s` or `es`.
pub(crate) fn derive_singular_forms(word: &str) -> impl Iterator<Item = String> {
    const SUFFIX_REPLACEMENTS: [(&str, &str); 3] = [("s", ""), ("es", ""), ("ies", "y")];
    SUFFIX_REPLACEMENTS.into_iter().filter_map(move |(suffix, replacement)| {
        let singular = word.strip_suffix(suffix)?.to_owned() + replacement;
        let is_acronym_plural = singular.ends_with(['S', 'X']) && word.len() == singular.len() + 2;
        (is_acronym_plural || pluralize_word(&singular) == word).then_some(singular)
    })
}

/// Formats `count` followed by `noun` in the matching number: "1 link", "2 links".
pub fn format_count(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {}", pluralize_word(noun)) }
}

//! Recognizes people's names and handles from their context. No dictionary can list them.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;

use super::compound::is_apostrophe;
use super::fix_context::split_text_blocks;
use super::lexicon::{LetterCase, split_possessive};
use super::tokens::find_next_token;
use super::{Misspelling, name_lists};
use crate::english::{Locale, MAX_COMMON_RANK, find_corrections};
use crate::markup::{ParsedText, is_letter};
use crate::text::{Span, coalesce_spans, contains_offset};

/// The maximum number of words in a name, including initials and particles.
pub(super) const MAX_NAME_WORDS: usize = 6;

/// A shorter entry of the typo table may also be a name, such as "Teh".
const MIN_CERTAIN_TYPO_LENGTH: usize = 8;

/// The maximum distance, in bytes, from a name to the end of the address that follows it.
const MAX_ADDRESS_LENGTH: usize = 80;

/// The lowercase words that can be part of a name.
const PARTICLES: &str =
    "al bin da das de del della den der di do dos du el la le te ten ter van von y zu";
const THANKS_WORDS: &str = "courtesy credit credits kudos thank thanks thx";
/// The words between a word of [`THANKS_WORDS`] and a name, or between two names.
const CONNECTORS: &str = "also and by from of to you";
/// The words that make a following "by" an attribution.
pub(super) const ATTRIBUTION_WORDS: &str = "article authored book contributed contribution \
    created discovered donated edited maintained paper patch post pr proposed reported requested \
    reviewed spotted submitted suggested talk translated written";
/// The hosts on which a path with this prefix and one more segment is a profile.
const PROFILE_PREFIXES: &str = "bitbucket.org/ bsky.app/profile/ codeberg.org/ github.com/ \
    github.com/sponsors/ gitlab.com/ linkedin.com/in/ orcid.org/ twitter.com/ x.com/";

/// Matches each block that has a cue. Most blocks have none, and need not be tokenized.
static CUE_SEARCHER: LazyLock<AhoCorasick> =
    LazyLock::new(|| build_searcher(THANKS_WORDS.split(' ').chain(["by", "@", " al.", " al,"])));

/// Builds a search for any of `substrings` that ignores ASCII case.
pub(super) fn build_searcher<'a>(substrings: impl Iterator<Item = &'a str>) -> AhoCorasick {
    let searcher = AhoCorasick::builder().ascii_case_insensitive(true).build(substrings);
    searcher.expect("a few short patterns are within the size limit")
}

/// Removes the misspellings that are part of a name or a handle. `file_stem` is the name of the
/// file without its extension.
pub(super) fn remove_names(
    misspellings: &mut Vec<Misspelling>,
    parsed: &ParsedText,
    file_stem: &str,
) {
    if misspellings.is_empty() {
        return;
    }
    let mut name_spans = name_lists::find_listed_names(parsed, file_stem);
    name_spans.extend(find_profile_links(parsed));
    for block in split_text_blocks(parsed) {
        find_names_in_block(parsed, &block, &mut name_spans);
    }
    // A full name that is recognized once is also a name elsewhere on the page.
    let mut name_words = FxHashSet::default();
    for name in name_spans.iter().map(|span| &parsed.prose[span.clone()]) {
        if name.trim().contains(char::is_whitespace) {
            let words = name.split(|character| !is_letter(character));
            name_words.extend(words.filter(|word| {
                LetterCase::from_word(word) == LetterCase::Title
                    && find_corrections(&word.to_lowercase()).is_empty()
            }));
        }
    }
    coalesce_spans(&mut name_spans);
    misspellings.retain(|misspelling| {
        let is_name = contains_offset(&name_spans, misspelling.text_range.start)
            || name_words.contains(split_possessive(&misspelling.word).0);
        !is_name || !misspelling.kind.depends_on_word_lists()
    });
}

/// Returns whether the space-separated `words` contain `word`, ignoring case.
pub(super) fn contains_word(words: &str, word: &str) -> bool {
    words
        .as_bytes()
        .split(|&byte| byte == b' ')
        .any(|entry| entry.eq_ignore_ascii_case(word.as_bytes()))
}

pub(super) fn is_particle(word: &str) -> bool {
    word.starts_with(char::is_lowercase) && contains_word(PARTICLES, word)
}

/// Returns whether `word` is a typo even where a name is expected.
pub(super) fn is_certain_typo(word: &str) -> bool {
    word.len() >= MIN_CERTAIN_TYPO_LENGTH
        && find_corrections(&word.to_lowercase()).into_iter().any(is_common_word)
}

pub(super) fn is_common_word(lowercase: &str) -> bool {
    Locale::ANY.get_frequency_rank(lowercase).is_some_and(|rank| rank <= MAX_COMMON_RANK)
}

/// Returns the text ranges of the links to a profile whose text is a name or the profile's handle.
fn find_profile_links(parsed: &ParsedText) -> impl Iterator<Item = Span> {
    parsed.links.iter().filter_map(|link| {
        let handle = parse_profile_handle(&link.target)?;
        let text = parsed.prose.get(link.text_range.clone())?;
        let is_name = text.eq_ignore_ascii_case(handle)
            || Name::parse(text).is_some_and(|name| name.length == text.len() && name.is_full());
        is_name.then(|| link.text_range.clone())
    })
}

fn parse_profile_handle(url: &str) -> Option<&str> {
    if let Some(address) = url.strip_prefix("mailto:") {
        return address.split('@').next();
    }
    let path = url.split_once("://")?.1.trim_start_matches("www.").trim_end_matches('/');
    let (directory, handle) = path.rsplit_once('/')?;
    let is_profile = handle.starts_with(['@', '~'])
        || ["/people", "/u", "/user", "/users"].iter().any(|suffix| directory.ends_with(suffix))
        || contains_word(PROFILE_PREFIXES, &path[..=directory.len()]);
    is_profile.then(|| handle.trim_start_matches(['@', '~']))
}

/// A sequence of capitalized words, initials and particles.
struct Name {
    /// The length in bytes.
    length: usize,
    /// The number of words, including initials and excluding particles.
    word_count: usize,
}

impl Name {
    /// Parses the name at the start of `text`. Returns `None` for a phrase in title case.
    fn parse(text: &str) -> Option<Self> {
        let mut name = Self { length: 0, word_count: 0 };
        let mut ordinary_word_count = 0;
        let mut start = 0;
        for _ in 0..MAX_NAME_WORDS {
            let rest = &text[start..];
            let word = &rest[..rest.find(|next| !is_name_character(next)).unwrap_or(rest.len())];
            let mut end = start + word.len();
            if word.starts_with(char::is_uppercase) {
                if word.chars().nth(1).is_none() {
                    end += usize::from(text[end..].starts_with('.'));
                } else {
                    match classify_capitalized_word(word) {
                        CapitalizedWord::Name => {}
                        CapitalizedWord::Ordinary if name.word_count > 0 => {
                            ordinary_word_count += 1;
                        }
                        CapitalizedWord::Ordinary | CapitalizedWord::Technical => break,
                    }
                }
                name = Self { length: end, word_count: name.word_count + 1 };
            } else if name.word_count == 0 || !is_particle(word) {
                break;
            }
            start = text.len() - text[end..].trim_start().len();
            if start == end {
                break;
            }
        }
        (name.word_count > 0 && ordinary_word_count <= 1).then_some(name)
    }

    fn is_full(&self) -> bool {
        self.word_count > 1
    }
}

enum CapitalizedWord {
    /// An unknown word, or a proper noun.
    Name,
    /// A common word, which can be a surname: "Hunt".
    Ordinary,
    /// An acronym, a product name or a typo.
    Technical,
}

fn classify_capitalized_word(word: &str) -> CapitalizedWord {
    let lowercase = word.to_lowercase();
    let variants = Locale::ANY.find_case_variants(&lowercase);
    let is_product = variants
        .technical_name
        .is_some_and(|name| LetterCase::from_word(&name) == LetterCase::Mixed);
    if is_product || LetterCase::from_word(word) == LetterCase::Upper || is_certain_typo(word) {
        CapitalizedWord::Technical
    } else if variants.capitalized.is_empty() && is_common_word(&lowercase) {
        CapitalizedWord::Ordinary
    } else {
        CapitalizedWord::Name
    }
}

fn is_name_character(character: char) -> bool {
    is_letter(character) || character == '-' || is_apostrophe(character)
}

/// What the preceding words of a sentence imply about a capitalized word.
#[derive(Clone, Copy, PartialEq)]
enum Cue {
    None,
    /// A full name is a person, and so is one word before "for": "thanks to Ann for".
    FullName,
    /// One word is enough: "thanks Ann".
    AnyName,
}

/// Appends the names that the sentences of `block` thank, credit, cite or give an address for.
fn find_names_in_block(parsed: &ParsedText, block: &Span, name_spans: &mut Vec<Span>) {
    let prose = &parsed.prose[..block.end];
    let text = &parsed.text[block.clone()];
    name_spans.extend(find_citation_authors(prose, block.start));
    if !CUE_SEARCHER.is_match(text) {
        return;
    }
    let has_trailing_cue = text.contains('@') || text.contains(" al.") || text.contains(" al,");
    let mut is_credit_sentence = false;
    let mut previous = block.start..block.start;
    let mut previous_cue = Cue::None;
    while let Some(token) = find_next_token(prose, previous.end) {
        let mut span = token.span;
        let word = &prose[span.clone()];
        let gap = &prose[previous.end..span.start];
        if is_credit_sentence && gap.contains(['.', '!', '?']) {
            is_credit_sentence = false;
            previous_cue = Cue::None;
        }
        let is_listed = is_credit_sentence && gap.contains([',', '&', '/']);
        let cue = if is_listed && previous_cue == Cue::None { Cue::FullName } else { previous_cue };
        previous_cue = detect_cue(word, &prose[previous.clone()], gap);
        if previous_cue != Cue::None {
            is_credit_sentence = true;
        } else if is_credit_sentence && contains_word(CONNECTORS, word) {
            previous_cue = Cue::FullName;
        } else if (cue != Cue::None || has_trailing_cue)
            && word.starts_with(char::is_uppercase)
            && let Some(name) = Name::parse(&prose[span.start..])
        {
            let end = span.start + name.length;
            let after = parsed.text[end..block.end].trim_start();
            let is_person = cue == Cue::AnyName
                || after.starts_with("et al")
                || (cue == Cue::FullName && (name.is_full() || after.starts_with("for ")))
                || (name.is_full() && starts_with_address(after));
            if is_person {
                span.end = span.end.max(end);
                name_spans.push(span.clone());
            }
        }
        previous = span;
    }
}

/// Returns the cue that `word` is for the next word. `gap` separates it from `previous_word`.
fn detect_cue(word: &str, previous_word: &str, gap: &str) -> Cue {
    match word.as_bytes() {
        [b'T' | b't', b'h', b'a' | b'x', ..]
        | [b'C' | b'c', b'o' | b'r', b'u' | b'e', ..]
        | [b'K' | b'k', b'u', ..]
            if contains_word(THANKS_WORDS, word) =>
        {
            if word.ends_with("anks") {
                Cue::AnyName
            } else {
                Cue::FullName
            }
        }
        [b'B' | b'b', b'y']
            if previous_word.is_empty()
                || gap.ends_with('(')
                || contains_word(ATTRIBUTION_WORDS, previous_word) =>
        {
            Cue::FullName
        }
        // A git trailer, such as `Co-authored-by`.
        [b'A'..=b'Z', .., b'-', b'B' | b'b', b'y'] => Cue::AnyName,
        _ => Cue::None,
    }
}

/// Returns whether `text` starts with an email address, or with a handle in parentheses.
fn starts_with_address(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(MAX_ADDRESS_LENGTH)];
    let word = text.split_whitespace().next().unwrap_or_default();
    word.find('@').is_some_and(|offset| offset > 0)
}

/// Returns the range of the author list at `start`, if `prose[start..]` is a bibliography entry:
/// several names, then a period or a parenthesis, and later a year.
fn find_citation_authors(prose: &str, start: usize) -> Option<Span> {
    let mut rest = prose[start..].trim_start_matches(|character| !is_letter(character));
    let mut after = rest;
    let mut name_count = 0;
    let mut has_full_name = false;
    while let Some(name) = Name::parse(rest) {
        name_count += 1;
        has_full_name |= name.is_full() || rest[..name.length].ends_with('.');
        after = &rest[name.length..];
        rest = after.trim_start_matches([',', ';', '&', ' ', '\n']);
        rest = rest.strip_prefix("and").unwrap_or(rest).trim_start();
        if after[..after.len() - rest.len()].trim().is_empty() {
            break;
        }
    }
    let end = prose.len() - after.len();
    let is_terminated = prose[..end].ends_with('.')
        || after.starts_with('.')
        || rest.starts_with(['(', '"', '“'])
        || rest.starts_with("et al");
    let has_title = after.trim_start_matches(['.', ',', ' ', '\n']).starts_with(['"', '“']);
    let is_author_list = is_terminated && (has_title || (has_full_name && name_count > 1));
    (is_author_list && has_year(&prose[start..])).then_some(start..end)
}

fn has_year(text: &str) -> bool {
    let mut numbers = text.as_bytes().split(|byte| !byte.is_ascii_digit());
    numbers.any(|digits| matches!(digits, [b'1', b'9', _, _] | [b'2', b'0', _, _]))
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use crate::testing::TestProject;

    #[test_case("a.md", "Thanks Zorvath for it." ; "thanks with one word")]
    #[test_case("a.md", "Thanks to Quillon van Zorvath for it and Ann\nBrelko for the test." ; "thanks with two names")]
    #[test_case("a.md", "Reported by Quillon Zorvath, Ann B. Brelko and Oleg Marvik." ; "attribution")]
    #[test_case("a.md", "Co-authored-by: Quillon Zorvath" ; "git trailer")]
    #[test_case("a.md", "Write to Quillon Zorvath <q@example.org>." ; "email address")]
    #[test_case("a.md", "Ask Quillon Zorvath (@qz)." ; "handle after name")]
    #[test_case("a.md", "Ask [qzorv](https://github.com/qzorv) or [Ann Brelko](https://example.org/@ab)." ; "profile links")]
    #[test_case("a.md", "See Zorvath et al. for a proof." ; "short citation")]
    #[test_case("a.md", "- Zorvath, Q., and Ann Brelko. Fast tests. 2019." ; "bibliography entry")]
    #[test_case("a.md", "Thanks Ann Brelko. Later, Brelko's patch was reverted." ; "name repeated on page")]
    #[test_case("a.md", "## New contributors\n\n- qzorv\n- Ann Brelko (abrel)\n\n## Next" ; "list under heading")]
    #[test_case("a.rst", "Thanks to all who contributed:\n\n    Ann Brelko\n    qzorv" ; "lines after introduction")]
    #[test_case("a.md", "Contributors: Ann Brelko, qzorv, Ode\nMarvik." ; "names after label")]
    #[test_case("a.rst", "Text.\n\n:Author: Ann Brelko" ; "field")]
    #[test_case("AUTHORS.md", "- qzorv\n- Ann Brelko" ; "file name")]
    fn skips_name(path: &str, page: &str) {
        let project = TestProject::new(&[(path, &format!("{page}\n\nWe recieve it."))]);
        assert_eq!(project.run_check(&[]), [format!("{path} recieve")]);
    }

    #[test_case("Thanks Ann Brelko for the kernell.", "kernell" ; "rest of sentence")]
    #[test_case("Thanks to Zorvath, it is fast.", "Zorvath" ; "thanks to a product")]
    #[test_case("It is sorted by Zorvath Index.", "Zorvath" ; "by without attribution")]
    #[test_case("Written by Technical Documantation Staff.", "Documantation" ; "title case phrase")]
    #[test_case("See [our kernell](https://github.com/example).", "kernell" ; "prose in profile link")]
    #[test_case("See [Ann Brelko](https://github.com/example/repository).", "Brelko" ; "link to repository")]
    #[test_case("# Authors\n\n- Ann Brelko: the kernell", "kernell" ; "description in list item")]
    #[test_case("# Authors\n\n- Ann Brelko (wrote the kernell)", "kernell" ; "description in parentheses")]
    #[test_case("# Thanks\n\nWe thank users, kernell authors, and friends.", "kernell" ; "prose under heading")]
    #[test_case("# Authors\n\n# Parts\n\n- kernell", "kernell" ; "list in next section")]
    #[test_case("# Notes for plugin authors\n\n- kernell", "kernell" ; "heading about authors")]
    #[test_case("Thanks to:\n\n- Ann\n\nIt has these parts.\n\n- kernell", "kernell" ; "later list")]
    fn reports_word_near_name(page: &str, expected: &str) {
        assert_eq!(
            TestProject::new(&[("a.md", page)]).run_check(&[]),
            [format!("a.md {expected}")]
        );
    }
}

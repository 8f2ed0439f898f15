//! Finds the names in lists of contributors.

use super::fix_context::split_text_blocks;
use super::people::{MAX_NAME_WORDS, contains_word, is_certain_typo, is_common_word, is_particle};
use crate::markup::{BlockKind, ParsedText};
use crate::text::{Span, coalesce_spans, contains_offset};

/// The title of a list of people has one of these words, and otherwise only [`TITLE_MODIFIERS`].
const TITLE_WORDS: &str = "acknowledgement acknowledgements acknowledgment acknowledgments alumni \
    author authors committers contributor contributors credits maintainer maintainers reviewers \
    thank thanks translators";
const TITLE_MODIFIERS: &str = "a active all also and big code community core current emeritus \
    external first for former go goes in list many new of original other our past previous project \
    release special team the this time to version you";

/// A longer text is not a title.
const MAX_TITLE_LENGTH: usize = 60;

/// Returns the text ranges of the names under a title or an introduction that announces people. A
/// `file_stem` such as `AUTHORS` is the title of the whole page.
pub(super) fn find_listed_names(parsed: &ParsedText, file_stem: &str) -> Vec<Span> {
    let mut item_ranges = Vec::new();
    let mut headings = Vec::new();
    for block in &parsed.blocks {
        match block.kind {
            BlockKind::ListItem => item_ranges.push(block.text_range.clone()),
            BlockKind::Heading(level) => headings.push((block.text_range.clone(), level)),
            _ => {}
        }
    }
    coalesce_spans(&mut item_ranges);

    let mut name_spans = Vec::new();
    // The heading level of the enclosing section of credits. Level 0 is the file.
    let mut section_level = is_credits_title(file_stem).then_some(0);
    let mut follows_introduction = false;
    for block in split_text_blocks(parsed) {
        let text = &parsed.prose[block.clone()];
        if text.trim_ascii().is_empty() {
            continue;
        }
        let heading_index = headings.partition_point(|(range, _)| range.end <= block.start);
        if let Some((range, level)) = headings.get(heading_index)
            && range.contains(&block.start)
        {
            follows_introduction = false;
            if section_level.is_none_or(|section_level| *level <= section_level) {
                section_level = is_credits_title(text).then_some(*level);
            }
            continue;
        }
        let is_item = contains_offset(&item_ranges, block.start);
        if section_level.is_some() || follows_introduction {
            let names = parse_name_list(&parsed.prose, block.clone());
            follows_introduction &= is_item || !names.is_empty();
            name_spans.extend(names);
        }
        let (label, names) = text.split_once(':').unwrap_or((text, ""));
        if is_credits_title(label) || (label.len() < text.len() && is_credits_introduction(label)) {
            // The sibling items of an item that has a label are not part of its list.
            follows_introduction |= !is_item && names.trim().is_empty();
            name_spans.extend(parse_name_list(&parsed.prose, block.end - names.len()..block.end));
        }
    }
    name_spans
}

fn iter_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_credits_title(text: &str) -> bool {
    text.len() <= MAX_TITLE_LENGTH
        && iter_words(text)
            .all(|word| contains_word(TITLE_WORDS, word) || contains_word(TITLE_MODIFIERS, word))
        && iter_words(text).any(|word| contains_word(TITLE_WORDS, word))
}

/// Returns whether the last sentence of `text`, which precedes a colon, announces a list of people.
fn is_credits_introduction(text: &str) -> bool {
    let sentence = text.rsplit(". ").next().unwrap_or_default();
    let has_any = |words| iter_words(sentence).any(|word| contains_word(words, word));
    (sentence.contains("hank") || sentence.contains("ontribut") || sentence.contains("grateful"))
        && has_any("contributed grateful thank thanks")
        && has_any(
            "authors contributors everybody everyone folks individuals people volunteers who",
        )
}

/// Returns the ranges of the names in `prose[block]`, which commas or line breaks separate. The
/// result is empty if the block is prose. A description after a name is not part of the result.
fn parse_name_list(prose: &str, block: Span) -> Vec<Span> {
    let text = &prose[block.clone()];
    let description_start = [": ", " - ", " -- ", " – ", "—", " for ", " made "]
        .iter()
        .filter_map(|separator| text.find(separator))
        .min();
    let mut name_spans = Vec::new();
    let mut other_count = 0;
    let mut start = block.start;
    let fields =
        text[..description_start.unwrap_or(text.len())].split([',', ';', '\n', '|', '(', ')']);
    for field in fields {
        if is_name_or_handle(field) {
            name_spans.push(start..start + field.len());
        } else if iter_words(field).next().is_some() && !prose[..start].ends_with('(') {
            other_count += 1;
        }
        start += field.len() + 1;
    }
    // "Ann Lee, maintainer of the parser" starts with a name, and "users, tester, and me" does not.
    if other_count * 3 > name_spans.len() {
        name_spans.truncate(1);
        name_spans.retain(|span| {
            let field = &prose[span.clone()];
            span.start == block.start && iter_words(field).nth(1).is_some()
        });
    }
    name_spans
}

/// Returns whether `field` is a few words that are neither typos nor common lowercase words. The
/// parts of a handle such as `red-fox` can be any words.
fn is_name_or_handle(field: &str) -> bool {
    let mut word_count = 0;
    for word in field.split_whitespace().filter(|word| !matches!(*word, "and" | "&")) {
        let word = word.trim_end_matches(['.', '!']);
        if is_certain_typo(word) || (word.len() > 1 && is_common_word(word) && !is_particle(word)) {
            return false;
        }
        word_count += usize::from(word.contains(char::is_alphabetic));
    }
    (1..=MAX_NAME_WORDS).contains(&word_count)
}

//! Describes the surroundings of a misspelling, in time that does not depend on the line's length.

use super::credits::find_credit_ranges;
use super::lexicon::LetterCase;
use super::{Misspelling, MisspellingKind};
use crate::diagnostic::{Article, SkipReason, WordContext};
use crate::markup::{BLOCK_SEPARATOR, Link, ParsedText, Style};
use crate::text::{SourceFile, Span, coalesce_spans, contains_offset, overlaps_any_span};

/// The maximum number of bytes that are read on each side of a word.
pub(super) const CONTEXT_BYTES: usize = 200;

/// A longer emphasized phrase is a stressed sentence rather than a label.
const MAX_LABEL_BYTES: usize = 40;

/// Nouns that follow the label of a control.
const CONTROL_NOUNS: [&str; 5] = ["button", "checkbox", "dialog", "menu", "tab"];

/// Abbreviations whose dot precedes a name rather than a new sentence.
const HONORIFICS: [&str; 5] = ["Dr", "Mr", "Mrs", "Ms", "Prof"];

/// The ranges of one document in which words must not change.
pub(crate) struct ContextIndex<'a> {
    source: &'a SourceFile,
    pub(super) parsed: &'a ParsedText,
    /// Ranges of `parsed.text`, sorted and disjoint.
    quotation_ranges: Vec<Span>,
    /// Ranges of `parsed.text`, sorted and disjoint.
    credit_ranges: Vec<Span>,
    /// The links that have text, sorted by its offset.
    links: Vec<&'a Link>,
}

impl<'a> ContextIndex<'a> {
    /// Indexes `parsed`, which was parsed from `source`.
    pub(crate) fn new(source: &'a SourceFile, parsed: &'a ParsedText) -> Self {
        let mut links: Vec<&Link> =
            parsed.links.iter().filter(|link| !link.text_range.is_empty()).collect();
        links.sort_by_key(|link| link.text_range.start);
        Self {
            source,
            parsed,
            quotation_ranges: find_quotation_ranges(source, parsed),
            credit_ranges: find_credit_ranges(source.path(), parsed),
            links,
        }
    }

    pub(super) fn describe_word(&self, misspelling: &Misspelling) -> WordContext {
        let Misspelling { word, source_range, text_range, .. } = misspelling;
        let parsed = self.parsed;
        let is_fixed_width = overlaps_any_span(&parsed.fixed_width_ranges, source_range);
        if contains_offset(&parsed.code_ranges, source_range.start) {
            let (before, _) = slice_context(self.source.text(), source_range, '\n');
            let is_quoted = ['"', '`'].iter().any(|mark| before.matches(*mark).count() % 2 == 1);
            let skip_reason = if self.source.text()[source_range.clone()] == *word {
                is_quoted.then_some(SkipReason::Quotation)
            } else {
                Some(SkipReason::Structure)
            };
            let context = WordContext::default();
            return WordContext { skip_reason, is_fixed_width, is_in_code: true, ..context };
        }
        let (before, after) = self.slice_prose_context(misspelling);
        let previous_word = before.split_whitespace().next_back().unwrap_or_default();
        let next_word = after.split_whitespace().next().unwrap_or_default();
        let is_title_case = is_title_case(word);
        let precedes_capitalized =
            after.starts_with(char::is_whitespace) && self::is_title_case(next_word);
        let follows_capitalized = self::is_title_case(previous_word)
            && previous_word.ends_with(char::is_alphabetic)
            && !starts_sentence(&before[..before.trim_end().len() - previous_word.len()]);
        WordContext {
            skip_reason: self.find_skip_reason(misspelling, before, after),
            is_anchor: parsed.collect_styles(text_range).contains(Style::REFERENCE_NAME)
                || overlaps_any_span(&parsed.referenced_text_ranges, text_range),
            is_capitalized: is_title_case && !starts_sentence(before),
            is_in_capitalized_phrase: is_title_case
                && (precedes_capitalized || follows_capitalized),
            is_fixed_width,
            is_in_code: false,
            article: match previous_word.trim_start_matches('(') {
                "a" | "A" => Some(Article::A),
                "an" | "An" | "AN" => Some(Article::An),
                _ => None,
            },
            is_sentence_continued: next_word
                .trim_start_matches(')')
                .starts_with(|next: char| next.is_lowercase() || ",;:.".contains(next))
                && !next_word.contains(char::is_uppercase),
            precedes_full_stop: after.starts_with('.'),
        }
    }

    /// Returns the prose before and after `misspelling` in its block.
    pub(super) fn slice_prose_context(&self, misspelling: &Misspelling) -> (&'a str, &'a str) {
        slice_context(&self.parsed.prose, &misspelling.text_range, BLOCK_SEPARATOR)
    }

    /// Returns the reason that rejects every replacement for `misspelling`, if any.
    fn find_skip_reason(
        &self,
        misspelling: &Misspelling,
        before: &str,
        after: &str,
    ) -> Option<SkipReason> {
        let Misspelling { source_range, text_range, .. } = misspelling;
        let parsed = self.parsed;
        let style = parsed.collect_styles(text_range);
        // The definition of a bracketed label may be in another file. In a doc comment, a label may
        // be a case-sensitive item name.
        let is_label = before.rfind('[') > before.rfind(']')
            || (style.contains(Style::REFERENCE_NAME) && !parsed.program_ranges.is_empty());
        if self.source.text()[source_range.clone()] != parsed.text[text_range.clone()] {
            Some(SkipReason::Structure)
        } else if is_label {
            Some(SkipReason::Anchor)
        } else if style.contains(Style::QUOTATION)
            || overlaps_any_span(&self.quotation_ranges, text_range)
            || after.contains("[sic")
            || after.contains("(sic")
        {
            Some(SkipReason::Quotation)
        } else if style.contains(Style::UI_LABEL) || self.is_label_phrase(text_range, after) {
            Some(SkipReason::UiLabel)
        } else if overlaps_any_span(&self.credit_ranges, text_range)
            || self.is_spelled_in_link_target(misspelling)
            || is_identifier_part(misspelling, before, after)
        {
            Some(SkipReason::Name)
        } else {
            None
        }
    }

    /// Returns whether `text_range` is in a short emphasized phrase, or names a control.
    fn is_label_phrase(&self, text_range: &Span, after: &str) -> bool {
        let is_emphasized =
            self.parsed.find_overlapping_segments(text_range).iter().any(|segment| {
                segment.style.intersects(Style::EMPHASIS | Style::STRONG | Style::STRIKETHROUGH)
                    && segment.text_range.len() <= MAX_LABEL_BYTES
            });
        let next_word = after.split_whitespace().next().unwrap_or_default();
        is_emphasized || CONTROL_NOUNS.contains(&next_word.trim_end_matches(['.', ',']))
    }

    /// Returns whether the word is link text that the URL repeats, as for a handle or a package.
    fn is_spelled_in_link_target(&self, misspelling: &Misspelling) -> bool {
        let offset = misspelling.text_range.start;
        let link_count = self.links.partition_point(|link| link.text_range.start <= offset);
        let Some(link) = self.links[..link_count].last() else { return false };
        let target = &link.target[..link.target.floor_char_boundary(CONTEXT_BYTES)];
        link.text_range.contains(&offset)
            && target.split(|character: char| !character.is_alphanumeric()).any(|part| {
                part == misspelling.word
                    || (misspelling.kind == MisspellingKind::Unknown
                        && part.eq_ignore_ascii_case(&misspelling.word))
            })
    }
}

/// Returns at most [`CONTEXT_BYTES`] of `text` on each side of `span`, up to the nearest `separator`.
pub(super) fn slice_context<'a>(text: &'a str, span: &Span, separator: char) -> (&'a str, &'a str) {
    let start = text.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES));
    let end = text.floor_char_boundary(span.end + CONTEXT_BYTES);
    let before = text[start..span.start].rsplit(separator).next().unwrap_or_default();
    (before, text[span.end..end].split(separator).next().unwrap_or_default())
}

fn is_title_case(text: &str) -> bool {
    LetterCase::from_word(text.split_whitespace().next().unwrap_or_default()) == LetterCase::Title
}

/// Returns whether `before` is empty or ends with a complete sentence or a colon.
pub(super) fn starts_sentence(before: &str) -> bool {
    let before =
        before.trim_end_matches(|last: char| last.is_whitespace() || "(\"“".contains(last));
    let Some(sentence) = before.strip_suffix(['.', '!', '?', ':', BLOCK_SEPARATOR]) else {
        return before.is_empty();
    };
    let last_word =
        sentence.rsplit(|last: char| !last.is_alphanumeric()).next().unwrap_or_default();
    let is_initial = last_word.len() == 1 && last_word.starts_with(char::is_uppercase);
    !(before.ends_with('.') && (is_initial || HONORIFICS.contains(&last_word)))
}

/// Returns the characters other than sentence punctuation that are attached to each side of a word.
pub(super) fn slice_attached_text<'a>(before: &'a str, after: &'a str) -> (&'a str, &'a str) {
    let is_separator = |character: char| character.is_whitespace() || character == '—';
    let prefix = before.rsplit(is_separator).next().unwrap_or_default();
    let suffix = after.split(is_separator).next().unwrap_or_default();
    let suffix = suffix.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '…']);
    (prefix.trim_start_matches('('), if matches!(suffix, "'s" | "’s") { "" } else { suffix })
}

/// Returns whether the word is part of a longer token. A typo in a pair of words, such as a
/// hyphenated adjective, does not count.
fn is_identifier_part(misspelling: &Misspelling, before: &str, after: &str) -> bool {
    let (prefix, suffix) = slice_attached_text(before, after);
    let other_word = match (prefix, suffix) {
        ("", "") => return false,
        ("", _) => suffix.strip_prefix(['-', '/']),
        (_, "") => prefix.strip_suffix(['-', '/']),
        _ => None,
    };
    let is_word_pair = other_word.is_some_and(|word| word.chars().all(char::is_alphabetic));
    !is_word_pair || misspelling.kind != MisspellingKind::Unknown
}

/// Returns the ranges of `parsed.text` that are in quotation marks or in a Markdown block quote. An
/// unclosed quotation extends to the end of its block.
fn find_quotation_ranges(source: &SourceFile, parsed: &ParsedText) -> Vec<Span> {
    let mut ranges = Vec::new();
    for block in split_text_blocks(parsed) {
        if is_in_block_quote(source, parsed.to_source_range(&block).start) {
            ranges.push(block);
            continue;
        }
        let text = &parsed.text[block.clone()];
        // The start offset and the closing marks of the open quotation.
        let mut open_quotation: Option<(usize, &str)> = None;
        for (index, mark) in text.match_indices(['"', '\'', '“', '”', '„', '‘', '’', '«', '»'])
        {
            let offset = block.start + index;
            if parsed.collect_styles(&(offset..offset + 1)).intersects(Style::CODE | Style::MATH) {
                continue;
            }
            let follows_word = text[..index].ends_with(char::is_alphanumeric);
            let precedes_word = text[index + mark.len()..].starts_with(char::is_alphanumeric);
            if let Some((start, closing_marks)) = open_quotation {
                if closing_marks.contains(mark) && !precedes_word {
                    ranges.push(start..offset);
                    open_quotation = None;
                }
                continue;
            }
            let follows_code = parsed
                .collect_styles(&(offset.saturating_sub(1)..offset))
                .intersects(Style::CODE | Style::MATH);
            let closing_marks = match mark {
                "'" if !follows_word && !follows_code => "'’",
                "\"" if !text[..index].ends_with(|last: char| last.is_ascii_digit()) => "\"”",
                "“" | "„" => "\"”“",
                "‘" => "'’",
                "«" => "»",
                _ => continue,
            };
            open_quotation = Some((offset, closing_marks));
        }
        ranges.extend(open_quotation.map(|(start, _)| start..block.end));
    }
    coalesce_spans(&mut ranges);
    ranges
}

/// Returns whether the line at `offset` starts with `>`, after any list or comment markers.
fn is_in_block_quote(source: &SourceFile, offset: usize) -> bool {
    let line_starts = &source.line_index().line_starts;
    let line_start = line_starts[line_starts.partition_point(|&start| start <= offset) - 1];
    let mut prefix = source.text().as_bytes()[line_start..offset].iter().take(CONTEXT_BYTES);
    prefix.find(|byte| !b" \t-+*/!.)0123456789".contains(byte)) == Some(&b'>')
}

/// Iterates over the non-empty ranges of `parsed.text` between block separators.
pub(super) fn split_text_blocks(parsed: &ParsedText) -> impl Iterator<Item = Span> {
    let mut next_start = 0;
    parsed.text.split(BLOCK_SEPARATOR).filter_map(move |text| {
        let block = next_start..next_start + text.len();
        next_start = block.end + BLOCK_SEPARATOR.len_utf8();
        (!text.is_empty()).then_some(block)
    })
}

//! Parses reST inline markup, following the recognition rules of docutils.

use super::links;
use super::substitution::TrimmedSubstitution;
use crate::markup::{ReferenceName, Scanner, Span, Style, role};
use crate::text::build_byte_set;

/// The bytes at which inline markup can be recognized.
const SPECIAL_BYTES: [bool; 256] = build_byte_set(b"`*|\\_[");

/// A start-string between one of these pairs, as in `"*"`, is plain text.
const QUOTE_PAIRS: [(char, char); 6] =
    [('"', '"'), ('\'', '\''), ('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];

pub(in crate::markup) fn parse_inline_markup(scanner: &mut Scanner<'_>, source: &str, span: Span) {
    let mut parser = InlineParser {
        scanner,
        source: &source[..span.end],
        start: span.start,
        pending_start: span.start,
        unclosed_delimiters: Vec::new(),
    };
    let mut offset = span.start;
    while let Some(length) = source.as_bytes()[offset..span.end]
        .iter()
        .position(|&byte| SPECIAL_BYTES[usize::from(byte)])
    {
        offset += length;
        offset = parser.parse_markup(offset).unwrap_or(offset + 1);
    }
    parser.flush_text(span.end..span.end);
}

/// Each `parse_*` method returns the end offset of the markup, or `None` if `offset` has no markup.
struct InlineParser<'a, 'b> {
    scanner: &'a mut Scanner<'b>,
    /// The source, truncated at the end of the text to parse.
    source: &'a str,
    start: usize,
    /// The start of the plain text that has not been pushed to `scanner` yet.
    pending_start: usize,
    /// Delimiters with no end-string in the remaining text. Caching them keeps parsing linear.
    unclosed_delimiters: Vec<&'static str>,
}

impl InlineParser<'_, '_> {
    /// Pushes the pending plain text before `markup`, and resumes after `markup`.
    fn flush_text(&mut self, markup: Span) {
        self.scanner.push_text(self.source, self.pending_start..markup.start, Style::empty());
        self.scanner.push_markup_boundary();
        self.pending_start = markup.end;
    }

    fn parse_markup(&mut self, offset: usize) -> Option<usize> {
        match self.source.as_bytes()[offset..] {
            [b'\\', ..] => Some(self.parse_escape(offset)),
            [b'`', b'`', ..] => self.parse_delimited(offset, "``", Style::CODE),
            [b'`', ..] => self.parse_interpreted_text(offset),
            [b'*', b'*', ..] => self.parse_delimited(offset, "**", Style::STRONG),
            [b'*', ..] => self.parse_delimited(offset, "*", Style::EMPHASIS),
            [b'|', ..] => self.parse_substitution_reference(offset),
            [b'[', ..] => self.parse_footnote_reference(offset),
            _ => self.parse_named_reference(offset),
        }
    }

    fn parse_escape(&mut self, offset: usize) -> usize {
        let escaped = self.source[offset + 1..].chars().next();
        let end = offset + 1 + escaped.map_or(0, char::len_utf8);
        match escaped {
            Some(character) if character.is_whitespace() => self.flush_text(offset..end),
            // Keep the backslashes of a Windows path, so that it is masked as a path.
            Some(character) if character.is_alphanumeric() && offset > self.pending_start => {}
            _ => self.flush_text(offset..offset + 1),
        }
        end
    }

    fn parse_delimited(
        &mut self,
        offset: usize,
        delimiter: &'static str,
        style: Style,
    ) -> Option<usize> {
        let (content, end) = self.match_markup(offset, offset + delimiter.len(), delimiter)?;
        self.push_styled_text(offset..end, content, style);
        Some(end)
    }

    fn parse_substitution_reference(&mut self, offset: usize) -> Option<usize> {
        let (name, end) = self.match_markup(offset, offset + 1, "|")?;
        let name = &self.source[name];
        self.scanner
            .record_reference(ReferenceName::Substitution(name.to_lowercase()), offset..end);
        // docutils does not trim around a substitution that is also a link, such as `|name|_`.
        if self.source[..end].ends_with('|')
            && let Some(substitution) = self.scanner.trimmed_substitutions.find_definition(name)
        {
            return Some(self.push_trimmed_substitution(offset..end, &substitution.clone()));
        }
        self.flush_text(offset..end);
        // Only the generator knows the replacement, but a rendered definition must show the omission.
        let text_start = self.scanner.parsed.text.len();
        self.scanner.push_placeholder("…", offset..end, Style::GENERATED_TEXT);
        if self.source[..end].ends_with("__") {
            let target = links::generate_anonymous_name(&mut self.scanner.anonymous_link_count);
            self.scanner.push_link(format!("{target}_"), offset..end, text_start);
        }
        Some(end)
    }

    /// Parses a footnote or citation reference, such as `[#note]_`.
    fn parse_footnote_reference(&mut self, offset: usize) -> Option<usize> {
        let label_length = self.source[offset + 1..]
            .bytes()
            .take_while(|&byte| is_name_byte(byte) || b"#*".contains(&byte))
            .count();
        let rest = self.source[offset + 1 + label_length..].strip_prefix("]_")?;
        let end = self.source.len() - rest.len();
        self.flush_text(offset..end);
        self.scanner.push_hidden_placeholder(offset..end);
        Some(end)
    }

    /// Parses `name_` or `name__`. `offset` is that of the underscore after the name.
    fn parse_named_reference(&mut self, offset: usize) -> Option<usize> {
        let end = offset + if self.source[offset..].starts_with("__") { 2 } else { 1 };
        let pending_text = &self.source[self.pending_start..offset];
        if !pending_text.ends_with(char::is_alphanumeric) || !self.can_end_markup(end) {
            return None;
        }
        let start = offset - count_trailing_name_bytes(pending_text);
        self.push_reference(start..end, start..offset);
        Some(end)
    }

    /// Parses text in single backticks: a role, a link or an inline target.
    fn parse_interpreted_text(&mut self, offset: usize) -> Option<usize> {
        let source = self.source;
        let (start, prefix_role) = match self.find_role_start(offset) {
            Some(start) => (start, Some(&source[start + 1..offset - 1])),
            None => (offset - usize::from(source[self.pending_start..offset].ends_with('_')), None),
        };
        let (content, end) = self.match_markup(start, offset + 1, "`")?;
        let suffix = &source[content.end + 1..end];
        if let Some(name) = prefix_role.or(suffix.strip_circumfix(':', ':')) {
            self.flush_text(start..end);
            role::parse_role(self.scanner, source, name, content);
        } else if suffix.is_empty() && start == offset {
            self.flush_text(start..end);
            // Authors use the default role for code, and many sites configure it that way.
            role::parse_role(self.scanner, source, "code", content);
        } else if let Some((title, url)) = role::split_title_and_target(source, content.clone()) {
            self.flush_text(start..end);
            let text_start = self.scanner.parsed.text.len();
            self.scanner.push_text(source, title, Style::NO_ANNOTATION);
            links::push_url_link(self.scanner, source, url, text_start);
            self.scanner.push_markup_boundary();
        } else {
            self.push_reference(start..end, content);
        }
        Some(end)
    }

    /// Pushes the replacement for `reference`, and returns the offset after the trimmed whitespace.
    fn push_trimmed_substitution(
        &mut self,
        reference: Span,
        substitution: &TrimmedSubstitution,
    ) -> usize {
        let mut markup = reference.clone();
        if substitution.trims_left {
            markup.start =
                self.pending_start + self.source[self.pending_start..markup.start].trim_end().len();
        }
        if substitution.trims_right {
            markup.end = self.source.len() - self.source[markup.end..].trim_start().len();
        }
        self.flush_text(markup);
        // Without `PLACEHOLDER`, a segment as long as its source is mapped to it byte by byte.
        let mut style = Style::empty();
        style.set(Style::PLACEHOLDER, substitution.replacement.len() == reference.len());
        self.scanner.push_rendered_text(&substitution.replacement, reference, style);
        self.scanner.push_markup_boundary();
        self.pending_start
    }

    fn push_styled_text(&mut self, markup: Span, content: Span, style: Style) {
        self.flush_text(markup);
        self.scanner.push_text(self.source, content, style);
        self.scanner.push_markup_boundary();
    }

    /// Pushes a link whose text, `name`, is also the name of its target unless it is anonymous.
    fn push_reference(&mut self, markup: Span, name: Span) {
        self.push_styled_text(
            markup.clone(),
            name.clone(),
            Style::NO_ANNOTATION | Style::REFERENCE_NAME,
        );
        let text_start = self.scanner.parsed.text.len() - name.len();
        let target = if self.source[markup.clone()].ends_with("__") {
            links::generate_anonymous_name(&mut self.scanner.anonymous_link_count)
        } else {
            self.source[name].to_owned()
        };
        self.scanner.push_link(format!("{target}_"), markup, text_start);
    }

    /// Returns the start offset of the `:name:` that ends at `end`.
    fn find_role_start(&self, end: usize) -> Option<usize> {
        let pending_text = self.source[self.pending_start..end].strip_suffix(':')?;
        let search_start = end - 1 - count_trailing_name_bytes(pending_text);
        self.source[search_start..end - 1]
            .match_indices(':')
            .map(|(index, _)| search_start + index)
            .find(|&offset| {
                self.can_start_markup(offset)
                    && self.source.as_bytes()[offset + 1].is_ascii_alphanumeric()
            })
    }

    /// Returns the content range and the end offset of the markup at `start`, or `None` if markup
    /// cannot start there or `delimiter` never closes it.
    fn match_markup(
        &mut self,
        start: usize,
        content_start: usize,
        delimiter: &'static str,
    ) -> Option<(Span, usize)> {
        let first_character = self.source[content_start..].chars().next()?;
        let previous_character = self.source[self.start..start].chars().next_back();
        if first_character.is_whitespace()
            || previous_character
                .is_some_and(|quote| QUOTE_PAIRS.contains(&(quote, first_character)))
            || !self.can_start_markup(start)
            || self.unclosed_delimiters.contains(&delimiter)
        {
            return None;
        }
        let search_start = content_start + first_character.len_utf8();
        let remaining_bytes = &self.source.as_bytes()[search_start..];
        for index in memchr::memchr_iter(delimiter.as_bytes()[0], remaining_bytes) {
            let content_end = search_start + index;
            if let Some(end) = self.match_end_string(content_end, delimiter) {
                return Some((content_start..content_end, end));
            }
        }
        self.unclosed_delimiters.push(delimiter);
        None
    }

    /// Returns the end offset of the markup if `delimiter` is a valid end-string at `offset`.
    fn match_end_string(&self, offset: usize, delimiter: &str) -> Option<usize> {
        let (before, after) = self.source.split_at(offset);
        let backslash_count = before.len() - before.trim_end_matches('\\').len();
        let is_escaped = delimiter != "``" && backslash_count % 2 == 1;
        if is_escaped || !after.starts_with(delimiter) || before.ends_with(char::is_whitespace) {
            return None;
        }
        let end = offset + delimiter.len() + measure_suffix(&after[delimiter.len()..], delimiter);
        self.can_end_markup(end).then_some(end)
    }

    fn can_start_markup(&self, offset: usize) -> bool {
        let previous_character = self.source[self.start..offset].chars().next_back();
        previous_character.is_none_or(|character| is_markup_boundary(character, "-:/'\"<([{"))
    }

    fn can_end_markup(&self, offset: usize) -> bool {
        let next_character = self.source[offset..].chars().next();
        next_character.is_none_or(|character| is_markup_boundary(character, "-.,:;!?\\/'\")]}>"))
    }
}

/// Returns the length of the `_`, `__` or `:role:` that starts `text`, which follows the end-string
/// `delimiter`, or 0 if there is none.
fn measure_suffix(text: &str, delimiter: &str) -> usize {
    let name = &text[..text.bytes().take_while(|&byte| is_name_byte(byte)).count()];
    match (delimiter, name.as_bytes()) {
        ("`" | "|", [b'_', b'_', ..]) => 2,
        ("`" | "|", [b'_', ..]) => 1,
        ("`", [b':', ..]) if let Some(last_colon @ 2..) = name.rfind(':') => last_colon + 1,
        _ => 0,
    }
}

fn count_trailing_name_bytes(text: &str) -> usize {
    text.bytes().rev().take_while(|&byte| is_name_byte(byte)).count()
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_+:.".contains(&byte)
}

/// Returns whether `character` is whitespace, in `ascii_punctuation`, or non-ASCII punctuation.
fn is_markup_boundary(character: char, ascii_punctuation: &str) -> bool {
    character.is_whitespace()
        || ascii_punctuation.contains(character)
        || !(character.is_ascii() || character.is_alphanumeric())
}

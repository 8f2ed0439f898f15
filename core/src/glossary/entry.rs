//! A glossary entry in a `ParsedText`, and its conversion to a `Term`.

use std::sync::Arc;

use super::acronym::is_acronym;
use super::definition::{Definition, MarkupNode, Tag};
use super::outline::Outline;
use super::term::{DefinitionSite, Term};
use super::{acronym, label, names};
use crate::markup::{ParsedText, Style};
use crate::text::{SourceFile, Span};

const MAX_SKIPPED_TEXT_CHARS: usize = 40;

/// The syntax of a glossary entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// A row of a table or of a CSV file.
    TableRow,
    /// A list item or a paragraph that starts with the name.
    ListItem,
    /// A heading, followed by the definition.
    Heading,
    /// An item of a definition list or of a glossary directive.
    DefinitionList,
    /// A line such as `*[CU]: compute unit`.
    Abbreviation,
}

/// A glossary entry. Ranges are in `ParsedText::text` unless stated otherwise.
#[derive(Clone, Debug)]
pub struct GlossaryEntry {
    /// The plain text of the name, before it is split into aliases.
    pub label: String,
    /// The entry's syntax.
    pub kind: EntryKind,
    /// The range of `label`.
    pub name_range: Span,
    /// The end offset of the entry's last name.
    pub(super) names_end: usize,
    /// The range of the whole entry.
    pub text_range: Span,
    /// The source offset at which the entry's block starts.
    pub block_source_start: usize,
    pub(super) alias_labels: Vec<String>,
    pub(super) expansion: Option<String>,
    pub(super) definition_range: Span,
    /// Whether the markup declares an entry, which is then never treated as part of another
    /// definition.
    pub is_explicit: bool,
}

/// Text that resembles an entry but yields no term.
pub struct SkippedEntry {
    /// At most `MAX_SKIPPED_TEXT_CHARS` characters of the text, for a diagnostic.
    pub text: String,
    pub text_range: Span,
    pub reason: &'static str,
}

/// The result of parsing one glossary.
#[derive(Default)]
pub struct ParsedEntries {
    /// The entries, in document order.
    pub entries: Vec<GlossaryEntry>,
    /// The entries that could not be parsed.
    pub skipped: Vec<SkippedEntry>,
}

impl ParsedEntries {
    pub(super) fn skip_entry(&mut self, outline: &Outline<'_>, span: Span, reason: &'static str) {
        let text = outline.extract_plain_text(&span).chars().take(MAX_SKIPPED_TEXT_CHARS).collect();
        self.skipped.push(SkippedEntry { text, text_range: span, reason });
    }
}

impl GlossaryEntry {
    /// Returns the anchor ids that the author or the generator assigned to the entry's names.
    pub fn find_ids<'a>(&self, parsed: &'a ParsedText) -> impl Iterator<Item = &'a str> + use<'a> {
        let first = parsed.anchor_ids.partition_point(|(offset, _)| {
            offset + 1 < self.text_range.start.min(self.name_range.start)
        });
        let end = self.names_end;
        parsed.anchor_ids[first..]
            .iter()
            .take_while(move |(offset, _)| *offset < end)
            .map(|(_, id)| id.as_str())
    }

    /// Converts the entry to a term. Returns `None` if it has no name, or neither a definition nor
    /// an expansion.
    pub(crate) fn to_term(&self, parsed: &ParsedText, source: &Arc<SourceFile>) -> Option<Term> {
        let (names, expansion) = label::split_label(&self.label);
        let name = names.first()?.clone();
        let is_conditional = parsed.collect_styles(&self.name_range).contains(Style::CONDITIONAL);
        let definition = Definition::new(parsed, &self.definition_range, is_conditional);
        let location = source.locate_span(parsed.to_source_range(&self.name_range));
        let mut term = Term {
            is_proper_noun: names::is_proper_plural(&name, &definition.to_plain_text()),
            names: vec![name],
            is_shared: false,
            url: None,
            is_acronym_row: self.expansion.is_some(),
            expansion: self.expansion.clone().or(expansion),
            definition,
            definition_sites: vec![DefinitionSite {
                location,
                label: self.label.clone(),
                page: None,
                id: None,
            }],
            is_conditional,
        };
        let alias_names = self.alias_labels.iter().flat_map(|label| label::split_label(label).0);
        term.add_names(names.into_iter().chain(alias_names));
        if term.expansion.is_none() {
            infer_expansion(&mut term);
        }
        (term.expansion.is_some() || !term.definition.is_empty()).then_some(term)
    }
}

/// Sets `term.expansion` from the term's names or definition. A definition that is only the
/// expansion is cleared, and the term becomes an acronym row.
fn infer_expansion(term: &mut Term) {
    let Some(short_form) = term.names.iter().find(|name| is_acronym(name)) else { return };
    let text = term.definition.to_plain_text();
    let sentence = text.trim_end_matches('.');
    if acronym::is_expansion_of(sentence, short_form)
        && text.split(' ').count() <= short_form.len() + 2
    {
        term.expansion = Some(sentence.to_owned());
        term.definition = Definition::default();
        term.is_acronym_row = true;
        return;
    }
    let mut candidates = term.names.iter().cloned().chain(find_leading_emphasis(&term.definition));
    term.expansion = candidates
        .find(|long_form| acronym::is_expansion_of(long_form, short_form))
        .or_else(|| find_inline_expansion(&text, short_form));
}

/// Returns the emphasized text in the first two nodes of `definition`.
fn find_leading_emphasis(definition: &Definition) -> Option<String> {
    let MarkupNode::Element(Tag::Paragraph, inline) = definition.0.first()? else { return None };
    let index = inline
        .iter()
        .take(2)
        .position(|node| matches!(node, MarkupNode::Element(Tag::Emphasis | Tag::Strong, _)))?;
    // Emphasis that is followed by code is only a prefix of the expansion.
    let precedes_code = matches!(&inline[index + 1..], [MarkupNode::Text(separator), MarkupNode::Element(Tag::Code, _), ..] if separator == " ");
    if precedes_code { None } else { Some(inline[index].collect_text()) }
}

/// Returns the words before `(SHORT)` or `(SHORTs)` in `text`, in the singular, if they are the
/// expansion of `short_form`.
pub(super) fn find_inline_expansion(text: &str, short_form: &str) -> Option<String> {
    let start = text.find(&format!("({short_form}"))? + 1;
    let is_plural = text[start + short_form.len()..].starts_with('s');
    let long_form = acronym::find_adjacent_expansion(
        text,
        &(start..start + short_form.len() + usize::from(is_plural)),
    )?;
    let singular = if is_plural { long_form.strip_suffix('s') } else { None };
    Some(singular.unwrap_or(long_form).to_owned())
}

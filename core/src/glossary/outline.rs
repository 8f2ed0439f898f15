//! Block-level accessors on a `ParsedText`, shared by the entry parsers.

use super::definition_builder::extract_plain_label;
use super::entry::{EntryKind, GlossaryEntry};
use crate::markup::{BlockKind, ParsedText};
use crate::text::Span;

pub(super) struct Outline<'a> {
    pub parsed: &'a ParsedText,
}

impl Outline<'_> {
    pub(super) fn get_block_kind(&self, block_index: usize) -> BlockKind {
        self.parsed.blocks[block_index].kind
    }

    pub(super) fn block_range(&self, block_index: usize) -> Span {
        self.parsed.blocks[block_index].text_range.clone()
    }

    pub(super) fn extract_plain_text(&self, span: &Span) -> String {
        extract_plain_label(self.parsed, span)
    }

    pub(super) fn iter_line_ranges(&self, block_index: usize) -> impl Iterator<Item = Span> {
        let mut next_start = self.block_range(block_index).start;
        self.parsed.text[self.block_range(block_index)].split('\n').map(move |line| {
            let start = next_start;
            next_start = start + line.len() + 1;
            start..start + line.len()
        })
    }

    pub(super) fn build_entry(
        &self,
        block_index: usize,
        kind: EntryKind,
        name_range: Span,
        definition_range: Span,
    ) -> GlossaryEntry {
        GlossaryEntry {
            label: self.extract_plain_text(&name_range),
            kind,
            text_range: name_range.start..definition_range.end.max(name_range.end),
            names_end: name_range.end,
            block_source_start: self.parsed.blocks[block_index].source_start,
            name_range,
            alias_labels: Vec::new(),
            expansion: None,
            definition_range,
            is_explicit: false,
        }
    }
}

//! The [`Scanner`] methods that build the block tree.

use super::Scanner;
use crate::limits::MAX_NESTING_DEPTH;
use crate::markup::line::{self, Line};
use crate::markup::{Block, BlockKind, CommentSyntax, MappedText, Style};
use crate::text::Span;

impl Scanner<'_> {
    /// Appends `lines` as a code or math block.
    pub(in crate::markup) fn push_verbatim_block(&mut self, lines: &MappedText<'_>, style: Style) {
        self.with_mapped_text(lines, |scanner, text| {
            scanner.with_block(BlockKind::Verbatim, 0, |scanner| {
                scanner.push_text(text, 0..text.len(), style);
            });
        });
    }

    /// Records indented `lines` of code or math, and appends them if `keeps_verbatim_blocks` is
    /// set.
    pub(in crate::markup) fn push_verbatim_lines(
        &mut self,
        source: &str,
        lines: &[Line],
        style: Style,
    ) {
        if self.syntax.keeps_verbatim_blocks {
            self.push_verbatim_block(&line::dedent_lines(source, lines), style);
        }
        self.parsed.code_ranges.push(line::compute_source_range(lines));
    }

    /// Calls [`Self::push_verbatim_lines`], but splits `span` into lines only if they are kept.
    pub(in crate::markup) fn push_indented_verbatim(
        &mut self,
        source: &str,
        span: Span,
        style: Style,
    ) {
        if self.syntax.keeps_verbatim_blocks {
            return self.push_verbatim_lines(source, &line::split_lines(source, span), style);
        }
        self.parsed.code_ranges.push(span);
    }

    /// Records the comments of the code block at `span`, unless its `syntax` is unknown.
    pub(in crate::markup) fn push_code_comments(
        &mut self,
        source: &str,
        span: Span,
        syntax: Option<CommentSyntax>,
    ) {
        if let Some(syntax) = syntax {
            syntax.find_comments(source, span, &mut self.parsed.code_comment_ranges);
        }
    }

    /// Flags the most recently opened block as an item of a numbered list.
    pub(in crate::markup) fn set_item_numbered(&mut self) {
        if let Some(item) = self.parsed.blocks.last_mut() {
            item.is_numbered = true;
        }
    }

    pub(in crate::markup) fn open_block(&mut self, kind: BlockKind, source_start: usize) {
        if self.open_blocks.len() >= MAX_NESTING_DEPTH {
            self.nesting_error_offset.get_or_insert(source_start);
            return;
        }
        self.push_block_break();
        self.open_blocks.push(self.parsed.blocks.len());
        let start = self.parsed.text.len();
        self.parsed.blocks.push(Block {
            kind,
            source_start,
            text_range: start..start,
            subtree_end: 0,
            is_numbered: false,
        });
    }

    /// Closes the innermost open block of `kind`, and its open descendants.
    pub(in crate::markup) fn close_block(&mut self, kind: BlockKind) {
        if let Some(depth) =
            self.open_blocks.iter().rposition(|&block| self.parsed.blocks[block].kind == kind)
        {
            self.close_blocks_from(depth);
        }
        self.push_block_break();
    }

    pub(super) fn close_blocks_from(&mut self, depth: usize) {
        let text_end = self.parsed.text.len();
        let subtree_end = self.parsed.blocks.len();
        for index in self.open_blocks.drain(depth..) {
            let block = &mut self.parsed.blocks[index];
            block.text_range.end = text_end;
            block.subtree_end = subtree_end;
        }
    }

    /// Runs `parse` in a table block. If `has_header` is set, the first row becomes a header row.
    pub(in crate::markup) fn with_table(
        &mut self,
        source_start: usize,
        has_header: bool,
        parse: impl FnOnce(&mut Self),
    ) {
        let first_row = self.parsed.blocks.len() + 1;
        self.with_block(BlockKind::Table, source_start, parse);
        if has_header
            && let Some(row) = self.parsed.blocks.get_mut(first_row)
            && row.kind == BlockKind::Row
        {
            row.kind = BlockKind::HeaderRow;
        }
    }

    pub(in crate::markup) fn with_block(
        &mut self,
        kind: BlockKind,
        source_start: usize,
        parse: impl FnOnce(&mut Self),
    ) {
        let depth = self.open_blocks.len();
        self.open_block(kind, source_start);
        self.with_depth_limit(source_start, parse);
        self.close_blocks_from(depth.min(self.open_blocks.len()));
        self.push_block_break();
    }
}

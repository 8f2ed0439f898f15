//! Builds a [`ParsedText`]. The parser of every format writes its output to a [`Scanner`], and
//! invokes other formats' parsers through it.

mod blocks;

use super::checkpoint::Checkpoint;
use super::{
    BLOCK_SEPARATOR, Dialect, Link, MappedText, NameOccurrence, NameSet, NestingLimitError,
    ParsedText, ReferenceName, Span, Style, SyntaxOptions, TextSegment, coalesce_spans, html,
    markdown, mask, names, rst,
};
use crate::limits::MAX_NESTING_DEPTH;

pub(super) struct Scanner<'a> {
    pub parsed: ParsedText,
    pub syntax: &'a SyntaxOptions,
    /// The names that the page's other files define.
    external_names: &'a NameSet,
    /// The code roles defined so far.
    code_roles: NameSet,
    /// Added to the style of every segment.
    pub inherited_style: Style,
    pub html_stack: html::ElementStack,
    /// Whether any of the text is Markdown.
    pub has_markdown: bool,
    /// The reST title adornments in order of first occurrence, which determines their level.
    pub title_adornments: Vec<(u8, bool)>,
    /// The numbers of anonymous reST links and targets parsed so far.
    pub anonymous_link_count: usize,
    pub anonymous_target_count: usize,
    pub trimmed_substitutions: rst::TrimmedSubstitutions,
    /// The indices in `parsed.blocks` of the unclosed blocks, outermost first.
    open_blocks: Vec<usize>,
    depth: usize,
    has_pending_boundary: bool,
    /// The source offset at which `MAX_NESTING_DEPTH` was first exceeded.
    nesting_error_offset: Option<usize>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(
        syntax: &'a SyntaxOptions,
        external_names: &'a NameSet,
        capacity: usize,
    ) -> Self {
        Self {
            parsed: ParsedText { text: String::with_capacity(capacity), ..ParsedText::default() },
            syntax,
            external_names,
            code_roles: NameSet::new(),
            inherited_style: Style::empty(),
            html_stack: html::ElementStack::default(),
            has_markdown: false,
            title_adornments: Vec::new(),
            anonymous_link_count: 0,
            anonymous_target_count: 0,
            trimmed_substitutions: rst::TrimmedSubstitutions::default(),
            open_blocks: Vec::new(),
            depth: 0,
            has_pending_boundary: true,
            nesting_error_offset: None,
        }
    }

    pub(super) fn finish(mut self) -> Result<ParsedText, NestingLimitError> {
        self.close_blocks_from(0);
        let mut parsed = self.parsed;
        for spans in [
            &mut parsed.code_ranges,
            &mut parsed.code_comment_ranges,
            &mut parsed.comment_ranges,
            &mut parsed.fixed_width_ranges,
        ] {
            coalesce_spans(spans);
        }
        parsed.pragmas.sort_by_key(|(span, _)| span.start);
        rst::resolve_names(&mut parsed, self.anonymous_link_count == self.anonymous_target_count);
        let mut prose = mask::mask_non_prose(&parsed.text, &parsed.segments);
        if self.has_markdown {
            names::resolve_labels(&mut parsed, &mut prose, self.external_names);
        }
        parsed.prose = String::from_utf8(prose).expect("only whole characters are masked");
        self.nesting_error_offset.map_or(Ok(parsed), |offset| Err(NestingLimitError(offset)))
    }

    pub(super) fn push_text(&mut self, source: &str, span: Span, style: Style) {
        self.push_rendered_text(&source[span.clone()], span, style);
    }

    /// Appends `rendered`, which may differ from the text in `source_range`, as an entity does.
    pub(super) fn push_rendered_text(&mut self, rendered: &str, source_range: Span, style: Style) {
        if rendered.is_empty() {
            return;
        }
        let start = self.parsed.text.len();
        self.parsed.text.push_str(rendered);
        let style = style | self.inherited_style | self.html_stack.get_current_style();
        if style.contains(Style::CODE) {
            self.parsed.code_ranges.push(source_range.clone());
        }
        let mut segment =
            TextSegment { text_range: start..self.parsed.text.len(), source_range, style };
        if std::mem::take(&mut self.has_pending_boundary) {
            segment.style |= Style::MARKUP_BOUNDARY;
        } else if let Some(last) = self.parsed.segments.last_mut()
            && last.source_range.end == segment.source_range.start
            && last.style - Style::MARKUP_BOUNDARY == style
            && last.is_verbatim()
            && segment.is_verbatim()
        {
            last.text_range.end = segment.text_range.end;
            last.source_range.end = segment.source_range.end;
            return;
        }
        self.parsed.segments.push(segment);
    }

    /// Removes `markup` from the end of the text. Does nothing unless the last segment is verbatim
    /// and ends with `markup`.
    pub(super) fn pop_text(&mut self, markup: &str) {
        if let Some(last) = self.parsed.segments.last_mut()
            && last.is_verbatim()
            && last.text_range.end == self.parsed.text.len()
            && self.parsed.text[last.text_range.clone()].ends_with(markup)
        {
            last.text_range.end -= markup.len();
            last.source_range.end -= markup.len();
            self.parsed.text.truncate(last.text_range.end);
            self.parsed.segments.pop_if(|segment| segment.text_range.is_empty());
        }
    }

    /// Appends text that is not part of the surrounding sentence, such as alt text.
    pub(super) fn push_out_of_flow_text(&mut self, source: &str, span: Span) {
        self.push_block_break();
        self.push_text(source, span, Style::LABEL);
        self.push_block_break();
    }

    /// Appends a placeholder for visible non-prose content, such as a footnote number.
    pub(super) fn push_hidden_placeholder(&mut self, source_range: Span) {
        self.push_placeholder("…", source_range, Style::HIDDEN);
    }

    pub(super) fn push_placeholder(&mut self, rendered: &str, source_range: Span, style: Style) {
        self.push_markup_boundary();
        self.push_rendered_text(rendered, source_range, style | Style::PLACEHOLDER);
        self.push_markup_boundary();
    }

    /// Records the start or end of inline markup. A word may span it, but an annotation may not.
    pub(super) fn push_markup_boundary(&mut self) {
        self.has_pending_boundary = true;
    }

    /// Appends a block separator, which no word or phrase can span.
    pub(super) fn push_block_break(&mut self) {
        self.push_markup_boundary();
        if !self.parsed.text.ends_with(BLOCK_SEPARATOR) {
            self.parsed.text.push(BLOCK_SEPARATOR);
        }
    }

    pub(super) fn push_comment(&mut self, content: &str, source_range: Span) {
        if super::pragma::Pragma::parse(content).is_some() {
            self.parsed.pragmas.push((source_range.clone(), content.to_owned()));
        }
        self.parsed.comment_ranges.push(source_range);
    }

    /// Accepts the words in `span` on this page, as a `termpin: accept` pragma does.
    pub(super) fn accept_words(&mut self, source: &str, span: Span) {
        self.parsed.pragmas.push((span.clone(), format!("termpin: accept {}", &source[span])));
    }

    pub(super) fn define_name(&mut self, name: ReferenceName, source_range: Span) {
        if matches!(name, ReferenceName::CodeRole(_)) {
            self.code_roles.insert(name.clone());
        }
        self.parsed.name_definitions.push(NameOccurrence { name, source_range });
    }

    /// Records a reference to `name`.
    pub(super) fn record_reference(&mut self, name: ReferenceName, source_range: Span) {
        self.parsed.name_references.push(NameOccurrence { name, source_range });
    }

    /// Returns whether the page derives `role` from a code role. Also records a reference to it,
    /// because a file that is parsed later may define it.
    pub(super) fn is_code_role(&mut self, role: &str, source_range: Span) -> bool {
        let name = ReferenceName::CodeRole(role.to_lowercase());
        let is_defined = self.code_roles.contains(&name) || self.external_names.contains(&name);
        self.record_reference(name, source_range);
        is_defined
    }

    /// Records that the text since `text_start` is a link.
    pub(super) fn push_link(&mut self, target: String, source_range: Span, text_start: usize) {
        let end = self.parsed.text.len();
        self.parsed.links.push(Link { target, source_range, text_range: text_start.min(end)..end });
    }

    /// Runs `parse` unless `MAX_NESTING_DEPTH` is exceeded. Every recursive parser must call this,
    /// so that no input can overflow the stack.
    pub(super) fn with_depth_limit(&mut self, source_start: usize, parse: impl FnOnce(&mut Self)) {
        if self.depth >= MAX_NESTING_DEPTH {
            self.nesting_error_offset.get_or_insert(source_start);
        } else if self.nesting_error_offset.is_none() {
            self.depth += 1;
            parse(self);
            self.depth -= 1;
        }
    }

    pub(super) fn with_style(&mut self, style: Style, parse: impl FnOnce(&mut Self)) {
        let previous_style = self.inherited_style;
        self.inherited_style |= style;
        parse(self);
        self.inherited_style = previous_style;
    }

    /// Parses `span` as block-level markup of `dialect`.
    pub(super) fn parse_blocks(&mut self, dialect: Dialect, source: &str, span: Span) {
        match dialect {
            _ if span.is_empty() => {}
            Dialect::Rst => rst::parse_body(self, source, span),
            Dialect::Plain => self.push_text(source, span, Style::empty()),
            _ => self.with_mapped_text(&MappedText::from_range(source, span), |scanner, text| {
                markdown::parse_body(scanner, text, dialect);
            }),
        }
    }

    pub(super) fn parse_mapped_blocks(&mut self, dialect: Dialect, mapped_text: &MappedText<'_>) {
        self.with_mapped_text(mapped_text, |scanner, text| {
            scanner.parse_blocks(dialect, text, 0..text.len());
        });
    }

    /// Parses `span` as inline markup of `dialect`, with a block break on each side.
    pub(super) fn parse_inline_markup(&mut self, dialect: Dialect, source: &str, span: Span) {
        self.push_block_break();
        match dialect {
            Dialect::Rst => rst::parse_inline_markup(self, source, span),
            _ => self.parse_blocks(dialect, source, span),
        }
        self.push_block_break();
    }

    /// Runs `parse` on the text of `mapped_text`, then maps the offsets it recorded to the source.
    pub(super) fn with_mapped_text(
        &mut self,
        mapped_text: &MappedText<'_>,
        parse: impl FnOnce(&mut Self, &str),
    ) {
        let checkpoint = Checkpoint::new(&self.parsed);
        let had_nesting_error = self.nesting_error_offset.is_some();
        self.push_block_break();
        self.with_depth_limit(0, |scanner| parse(scanner, &mapped_text.text));
        self.push_block_break();
        if mapped_text.is_identity() {
            return;
        }
        checkpoint.map_to_source(&mut self.parsed, mapped_text);
        if !had_nesting_error && let Some(offset) = &mut self.nesting_error_offset {
            *offset = mapped_text.to_source_offset(*offset);
        }
    }
}

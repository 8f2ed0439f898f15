//! Parses the contents of directives. reST and MyST differ in directive syntax but share semantics.

use super::line::Line;
use super::registry::{DirectiveArgumentKind, DirectiveBodyKind, PROSE_OPTIONS, RoleKind};
use super::{
    BlockKind, CommentSyntax, Dialect, Format, Include, IncludeRange, ReferenceName, Scanner, Span,
    Style, csv, html, line, role, trim_span, yaml,
};

/// The include options whose value is text to search for in the included file.
const INCLUDE_MARKER_OPTIONS: [&str; 4] = ["start-after", "start-at", "end-before", "end-at"];

/// A directive that the reST or MyST parser has split into argument, options and body.
pub(super) struct Directive<'a> {
    pub source: &'a str,
    pub dialect: Dialect,
    pub name: &'a str,
    pub source_start: usize,
    pub argument_range: Span,
    pub options: Vec<(&'a str, Span)>,
    /// Starts at the beginning of a line.
    pub body_range: Span,
}

/// Parses `:name: value` lines. A line without a field marker continues the previous value.
pub(super) fn parse_options<'a>(source: &'a str, lines: &[Line]) -> Vec<(&'a str, Span)> {
    let mut options: Vec<(&str, Span)> = Vec::new();
    for line in lines {
        let text = line.slice_text(source);
        if let Some(marker_length) = line::match_field_marker(text) {
            let name = text[1..marker_length - 1].split(' ').next().unwrap_or_default();
            options.push((name, line.start + marker_length..line.end));
        } else if let Some((_, value)) = options.last_mut() {
            value.end = line.end;
        }
    }
    options.into_iter().map(|(name, value)| (name, trim_span(source, value))).collect()
}

impl Directive<'_> {
    /// Parses the argument, the prose options and the body, as the registry classifies them.
    pub(super) fn parse_contents(&self, scanner: &mut Scanner<'_>) {
        let source = self.source;
        let dialect = self.dialect;
        let body = self.body_range.clone();
        let (argument_kind, body_kind) = scanner.syntax.markup.classify_directive(self.name);
        let mut argument = self.argument_range.clone();
        if argument_kind == DirectiveArgumentKind::Versioned {
            argument.start += source[argument.clone()].find([' ', '\n']).unwrap_or(argument.len());
        }
        if argument_kind != DirectiveArgumentKind::Other {
            scanner.with_style(body_kind.to_style(), |scanner| {
                scanner.parse_inline_markup(dialect, source, argument);
            });
        }
        for (_, value) in self.options.iter().filter(|(name, _)| PROSE_OPTIONS.contains(name)) {
            scanner.with_style(Style::LABEL, |scanner| {
                scanner.parse_inline_markup(dialect, source, value.clone());
            });
        }
        match body_kind {
            DirectiveBodyKind::Prose => scanner.parse_blocks(dialect, source, body),
            DirectiveBodyKind::Rst => scanner.parse_blocks(Dialect::Rst, source, body),
            DirectiveBodyKind::Conditional | DirectiveBodyKind::Quotation => {
                scanner.with_style(body_kind.to_style(), |scanner| {
                    scanner.parse_blocks(dialect, source, body);
                });
            }
            DirectiveBodyKind::Code => {
                let syntax =
                    CommentSyntax::from_directive(self.name, &source[self.argument_range.clone()]);
                scanner.push_code_comments(source, body.clone(), syntax);
                scanner.push_indented_verbatim(source, body, Style::CODE);
            }
            DirectiveBodyKind::Math => {
                let formula = if trim_span(source, body.clone()).is_empty() {
                    self.argument_range.clone()
                } else {
                    body
                };
                scanner.push_indented_verbatim(source, formula, Style::MATH);
            }
            DirectiveBodyKind::LiteralInclude => {
                self.push_include(scanner, self.argument_range.clone(), None);
            }
            DirectiveBodyKind::RoleDefinition => self.define_role(scanner),
            DirectiveBodyKind::Other => {}
            DirectiveBodyKind::WordList => {
                scanner.accept_words(source, self.argument_range.clone());
                scanner.accept_words(source, body);
            }
            DirectiveBodyKind::CsvTable => {
                scanner.with_table(self.source_start, self.has_header(), |scanner| {
                    self.parse_csv_table(scanner);
                });
            }
            DirectiveBodyKind::ListTable => {
                scanner.with_table(self.source_start, self.has_header(), |scanner| {
                    self.parse_list_table(scanner);
                });
            }
            DirectiveBodyKind::Glossary => {
                scanner.with_block(BlockKind::Glossary, self.source_start, |scanner| {
                    self.parse_glossary(scanner);
                });
            }
            DirectiveBodyKind::Include => self.parse_include(scanner),
            DirectiveBodyKind::Raw => self.parse_raw(scanner),
            DirectiveBodyKind::Toctree => self.parse_toctree(scanner),
        }
    }

    fn find_option_range(&self, name: &str) -> Option<Span> {
        self.options
            .iter()
            .find(|(option_name, _)| *option_name == name)
            .map(|(_, value)| value.clone())
    }

    /// Returns the value of the option `name` without quotes and indentation.
    fn decode_option(&self, name: &str) -> Option<String> {
        let raw_value = &self.source[self.find_option_range(name)?];
        // MyST options are YAML, so a value may be quoted or a block scalar.
        if self.dialect == Dialect::Myst
            && raw_value.starts_with(['"', '\'', '|', '>'])
            && let Ok(mut scalars) = yaml::parse_scalars(&format!("option: {raw_value}\n"))
        {
            return scalars.pop().map(|scalar| scalar.value);
        }
        Some(raw_value.lines().map(str::trim).collect::<Vec<_>>().join("\n"))
    }

    fn has_header(&self) -> bool {
        self.find_option_range("header").is_some()
            || self.decode_option("header-rows").is_some_and(|rows| rows != "0")
    }

    /// Records the role in a `name(base)` argument if `base` is a code, math or raw role.
    fn define_role(&self, scanner: &mut Scanner<'_>) {
        let Some((name, base)) = self.source[self.argument_range.clone()].split_once('(') else {
            return;
        };
        let base = base.trim_end_matches(')').trim();
        let is_code = base == "raw"
            || matches!(scanner.syntax.markup.classify_role(base), RoleKind::Code | RoleKind::Math)
            || scanner.is_code_role(base, self.argument_range.clone());
        if is_code {
            scanner.define_name(
                ReferenceName::CodeRole(name.trim().to_lowercase()),
                self.argument_range.clone(),
            );
        }
    }

    /// Records an include of the `file` option, or else of the path at `path_range`. `format` is
    /// `None` if the file is included as code.
    fn push_include(&self, scanner: &mut Scanner<'_>, path_range: Span, format: Option<Format>) {
        let raw_path: String = self.source[path_range.clone()].lines().map(str::trim).collect();
        let path = self.decode_option("file").unwrap_or(raw_path);
        // A path such as `<isonum.txt>` names a standard include file of docutils.
        if path.is_empty() || path.starts_with('<') {
            return;
        }
        scanner
            .parsed
            .include_markers
            .extend(INCLUDE_MARKER_OPTIONS.iter().filter_map(|name| self.find_option_range(name)));
        let range = IncludeRange {
            start_line: self.decode_option("start-line").and_then(|line| line.parse().ok()),
            end_line: self.decode_option("end-line").and_then(|line| line.parse().ok()),
            anchor: None,
            start_marker: self
                .decode_option("start-after")
                .or_else(|| self.decode_option("start-at")),
            end_marker: self.decode_option("end-before").or_else(|| self.decode_option("end-at")),
        };
        scanner.parsed.includes.push(Include {
            source_range: path_range.clone(),
            path,
            path_range,
            format,
            range,
            encoding: self.decode_option("encoding"),
            is_relative_to_includer: self.find_option_range("file").is_some(),
            is_conditional: scanner.inherited_style.contains(Style::CONDITIONAL),
        });
    }

    fn parse_include(&self, scanner: &mut Scanner<'_>) {
        let dialect = match self.decode_option("parser") {
            Some(parser) if parser.contains("myst") || parser.contains("mark") => Dialect::Myst,
            Some(_) => Dialect::Rst,
            None if self.name == "mdinclude" => Dialect::Myst,
            None => self.dialect,
        };
        let is_prose =
            self.find_option_range("literal").or(self.find_option_range("code")).is_none();
        self.push_include(
            scanner,
            self.argument_range.clone(),
            is_prose.then_some(Format::Page(dialect)),
        );
    }

    fn parse_raw(&self, scanner: &mut Scanner<'_>) {
        if self.source[self.argument_range.clone()].to_ascii_lowercase().contains("html") {
            // A substitution such as `|br|` may open an element that is never closed.
            let initial_depth = scanner.html_stack.depth();
            html::parse_html(scanner, self.source, self.body_range.clone());
            html::close_inline_elements(scanner, initial_depth);
            if let Some(file) = self.find_option_range("file") {
                self.push_include(scanner, file, Some(Format::Html));
            }
        }
    }

    fn parse_csv_table(&self, scanner: &mut Scanner<'_>) {
        let delimiter = match self.decode_option("delim").as_deref() {
            Some("tab") => b'\t',
            Some("space") => b' ',
            Some(value) if let &[byte] = value.as_bytes() => byte,
            _ => b',',
        };
        if let Some(header) = self.find_option_range("header") {
            let has_delimiter = self.source.as_bytes()[header.clone()].contains(&delimiter);
            let delimiter = if has_delimiter { delimiter } else { b',' };
            csv::parse_rows(scanner, self.source, header, delimiter, self.dialect);
        }
        csv::parse_rows(scanner, self.source, self.body_range.clone(), delimiter, self.dialect);
        if let Some(file) = self.find_option_range("file") {
            self.push_include(scanner, file, Some(Format::Csv(delimiter, self.dialect)));
        }
    }

    /// Parses a two-level list, then converts its outer items to rows and its inner items to cells.
    fn parse_list_table(&self, scanner: &mut Scanner<'_>) {
        let first_block = scanner.parsed.blocks.len();
        scanner.parse_blocks(self.dialect, self.source, self.body_range.clone());
        let parsed = &mut scanner.parsed;
        let is_item = |&index: &usize| parsed.blocks[index].kind == BlockKind::ListItem;
        // Raw HTML may have left a block open, in which case its `subtree_end` is still 0.
        let closed_count =
            parsed.blocks[first_block..].iter().take_while(|block| block.subtree_end > 0).count();
        let rows: Vec<_> = parsed
            .iter_outermost_blocks(first_block..first_block + closed_count)
            .filter(is_item)
            .collect();
        let cells: Vec<_> =
            rows.iter().flat_map(|&row| parsed.iter_child_blocks(row)).filter(is_item).collect();
        for row in rows {
            parsed.blocks[row].kind = BlockKind::Row;
        }
        for cell in cells {
            parsed.blocks[cell].kind = BlockKind::Cell;
        }
    }

    /// Parses a glossary body: one term per unindented line, followed by its indented definition.
    fn parse_glossary(&self, scanner: &mut Scanner<'_>) {
        let source = self.source;
        let dialect = self.dialect;
        let lines = line::split_lines(source, self.body_range.clone());
        let margin = line::find_min_indent(&lines).unwrap_or(0);
        let mut remaining_lines = lines.as_slice();
        while let [term, tail @ ..] = remaining_lines {
            let definition;
            (definition, remaining_lines) = tail.split_at(line::count_indented_lines(tail, margin));
            let text = term.slice_text(source);
            if let Some(comment) = text.strip_prefix(".. ") {
                scanner.push_comment(comment, term.span());
                continue;
            }
            if !term.is_blank() {
                let name = term.start..term.start + text.find(" : ").unwrap_or(text.len());
                scanner.with_block(BlockKind::Term, term.start, |scanner| {
                    scanner.with_style(Style::HEADING, |scanner| {
                        scanner.parse_inline_markup(dialect, source, name);
                    });
                });
            }
            if let Some(first_line) = definition.iter().find(|line| !line.is_blank()) {
                let dedented = line::dedent_lines(source, definition);
                scanner.with_block(BlockKind::Definition, first_line.start, |scanner| {
                    scanner.parse_mapped_blocks(dialect, &dedented);
                });
            }
        }
    }

    fn parse_toctree(&self, scanner: &mut Scanner<'_>) {
        for entry in line::split_lines(self.source, self.body_range.clone()) {
            if let Some((title, target)) = role::split_title_and_target(self.source, entry.span()) {
                let text_start = scanner.parsed.text.len();
                scanner.push_out_of_flow_text(self.source, title);
                scanner.push_link(self.source[target].to_owned(), entry.span(), text_start);
            }
        }
    }
}

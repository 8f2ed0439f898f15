//! Converts a Doxygen comment to plain Markdown by removing commands and their non-prose arguments.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::markup::line::Line;
use crate::markup::{MASK_BYTE, MappedText};
use crate::text::Span;

/// The kind of argument that a Doxygen command takes.
#[derive(Clone, Copy, PartialEq)]
enum ArgumentKind {
    /// Prose, which starts a paragraph.
    Paragraph,
    /// A name, then prose that starts a paragraph.
    NameAndParagraph,
    /// A name, within a sentence.
    Name,
    /// The rest of the line, which is not prose.
    Line,
    /// Verbatim text, such as code or math, up to the matching `end` command.
    Block,
    /// Prose that continues the sentence.
    InlineProse,
}

/// Each row ends with a space-separated list of command names.
const COMMANDS: [(ArgumentKind, &str); 6] = [
    (
        ArgumentKind::Paragraph,
        "arg attention brief bug deprecated details important invariant li mainpage n note par parblock \
         endparblock post pre remark remarks result return returns short since test todo warning name",
    ),
    (
        ArgumentKind::NameAndParagraph,
        "addtogroup defgroup exception page paragraph param retval section subparagraph subsection \
         subsubsection throw throws tparam weakgroup xrefitem",
    ),
    (
        ArgumentKind::Name,
        "a anchor c cite copybrief copydetails copydoc emoji link p ref refitem subpage",
    ),
    (
        ArgumentKind::Line,
        "addindex author authors category class concept cond copyright date def diafile dir dontinclude dotfile \
         elseif enum example extends file fn headerfile htmlinclude if ifnot image implements include \
         includedoc includelineno ingroup interface line memberof module mscfile namespace overload package \
         property protocol related relatedalso relates relatesalso sa see skip skipline snippet snippetdoc struct \
         tableofcontents typedef union until var verbinclude version",
    ),
    (
        ArgumentKind::Block,
        "code docbookonly dot htmlonly latexonly manonly msc rst rtfonly startuml verbatim xmlonly",
    ),
    (ArgumentKind::InlineProse, "b e em"),
];

/// After a blank line, a line indented this much more than the preceding prose is code.
const CODE_INDENT: usize = 4;

struct Command<'a> {
    /// The source offset of the `\` or `@`.
    start: usize,
    name: &'a str,
    argument_kind: ArgumentKind,
}

struct Converter<'a> {
    source: &'a str,
    markdown: MappedText<'static>,
    code_ranges: &'a mut Vec<Span>,
    /// The command name or fence that ends the open verbatim block, if there is one.
    block_terminator: Option<String>,
    /// Whether the previous line ended with a command whose name argument is still missing.
    is_name_pending: bool,
}

/// Converts `lines` to Markdown, and appends the ranges of omitted code blocks to `code_ranges`.
pub(super) fn convert_to_markdown(
    source: &str,
    lines: &[Line],
    code_ranges: &mut Vec<Span>,
) -> MappedText<'static> {
    let mut converter = Converter {
        source,
        markdown: MappedText::default(),
        code_ranges,
        block_terminator: None,
        is_name_pending: false,
    };
    let mut prose_indent = lines.iter().find(|line| !line.is_blank()).map_or(0, |line| line.indent);
    let mut can_start_code = false;
    for line in lines {
        let text = line.slice_text(source);
        if line.is_blank() {
            can_start_code = true;
        } else if converter.block_terminator.is_none()
            && can_start_code
            && line.indent >= prose_indent + CODE_INDENT
            && parse_command(text).is_none()
        {
            converter.code_ranges.push(line.span());
        } else {
            // The text of a list item sets the indentation of the lines that follow it.
            let bullet =
                ["- ", "* ", "+ ", "-# "].into_iter().find(|bullet| text.starts_with(bullet));
            prose_indent = line.indent + bullet.map_or(0, str::len);
            can_start_code = false;
            converter.convert_line(line.span());
        }
        converter.markdown.push_padding('\n', 1);
    }
    converter.markdown
}

/// Returns the name and argument kind of the known command that starts `text`.
fn parse_command(text: &str) -> Option<(&str, ArgumentKind)> {
    static COMMANDS_BY_NAME: LazyLock<FxHashMap<&str, ArgumentKind>> = LazyLock::new(|| {
        COMMANDS
            .iter()
            .flat_map(|&(argument_kind, names)| {
                names.split(' ').map(move |name| (name, argument_kind))
            })
            .collect()
    });
    let rest = text.strip_prefix(['\\', '@'])?;
    if let [b'f', b'$' | b'[' | b'{' | b'(', ..] = rest.as_bytes() {
        return Some((&rest[..2], ArgumentKind::Block));
    }
    let name = &rest
        [..rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()];
    Some((name, *COMMANDS_BY_NAME.get(name)?))
}

/// Returns the name of the command that ends the block started by `opener`.
fn get_block_terminator(opener: &str) -> String {
    match opener {
        "f$" => "f$".into(),
        "f[" => "f]".into(),
        "f{" => "f}".into(),
        "f(" => "f)".into(),
        _ => format!("end{}", opener.trim_start_matches("start")),
    }
}

impl<'a> Converter<'a> {
    fn convert_line(&mut self, mut rest: Span) {
        let text = &self.source[rest.clone()];
        if let Some(fence) = match_code_fence(text)
            && self
                .block_terminator
                .as_deref()
                .is_none_or(|block_terminator| block_terminator == fence)
        {
            self.block_terminator =
                if self.block_terminator.is_some() { None } else { Some(fence.to_owned()) };
            return;
        }
        if std::mem::take(&mut self.is_name_pending) && parse_command(text).is_none() {
            rest.start = rest.end
                - self.source[self.skip_name_argument(rest.clone())..rest.end].trim_start().len();
        }
        while !rest.is_empty() {
            rest.start = if self.block_terminator.is_some() {
                self.skip_verbatim_text(rest.clone())
            } else {
                self.convert_prose(rest.clone())
            };
        }
    }

    /// Records `rest` as code up to the block terminator, and returns the offset at which it stopped.
    fn skip_verbatim_text(&mut self, rest: Span) -> usize {
        let block_terminator = self.block_terminator.as_deref().unwrap_or_default();
        let text = &self.source[rest.clone()];
        let terminator_match = text
            .match_indices(block_terminator)
            .find(|(index, _)| text[..*index].ends_with(['\\', '@']));
        let end = terminator_match
            .map_or(rest.end, |(index, _)| rest.start + index + block_terminator.len());
        if terminator_match.is_some() {
            self.block_terminator = None;
        }
        self.code_ranges.push(rest.start..end);
        end
    }

    /// Copies `rest` up to the next command, converts that command, and returns the offset after it.
    fn convert_prose(&mut self, rest: Span) -> usize {
        let Some(Command { start, name, argument_kind }) = self.find_next_command(&rest) else {
            self.markdown.push_range(self.source, rest.clone());
            return rest.end;
        };
        self.markdown.push_range(self.source, rest.start..start);
        let mut end = start + 1 + name.len();
        match argument_kind {
            ArgumentKind::Paragraph | ArgumentKind::NameAndParagraph => {
                self.markdown.push_padding('\n', 2);
            }
            ArgumentKind::Name | ArgumentKind::Line | ArgumentKind::Block => {
                self.markdown.push_padding(MASK_BYTE as char, 1);
            }
            ArgumentKind::InlineProse => {}
        }
        match argument_kind {
            ArgumentKind::Block => self.block_terminator = Some(get_block_terminator(name)),
            ArgumentKind::Name | ArgumentKind::NameAndParagraph => {
                end = self.skip_name_argument(end..rest.end);
            }
            // The argument of `\see` is prose as often as it is a list of names.
            ArgumentKind::Line
                if matches!(name, "see" | "sa") && is_sentence(&self.source[end..rest.end]) => {}
            ArgumentKind::Line => return rest.end,
            ArgumentKind::Paragraph | ArgumentKind::InlineProse => {}
        }
        if argument_kind == ArgumentKind::Name {
            return end;
        }
        // Skip leading whitespace, which Markdown could parse as an indented code block.
        rest.end - self.source[end..rest.end].trim_start().len()
    }

    /// Returns the end offset of the name argument that starts `rest`, such as `[in,out] a,b`. Sets
    /// `is_name_pending` if the line ends before the name.
    fn skip_name_argument(&mut self, rest: Span) -> usize {
        let mut text = self.source[rest.clone()].trim_start();
        if let Some((_, after)) = text.strip_prefix('[').and_then(|inside| inside.split_once(']')) {
            text = after.trim_start();
        }
        self.is_name_pending = text.is_empty();
        rest.end - text.trim_start_matches(|character: char| !character.is_whitespace()).len()
    }

    /// Returns the first command in `rest` that is not escaped, in backticks or in an email address.
    fn find_next_command(&self, rest: &Span) -> Option<Command<'a>> {
        let text = &self.source[rest.clone()];
        let mut is_in_backticks = false;
        for index in memchr::memchr3_iter(b'\\', b'@', b'`', text.as_bytes()) {
            let before = &text[..index];
            if text.as_bytes()[index] == b'`' {
                is_in_backticks = !is_in_backticks && text[index + 1..].contains('`');
                continue;
            }
            let is_email_address =
                text.as_bytes()[index] == b'@' && before.ends_with(char::is_alphanumeric);
            if !is_in_backticks
                && !is_email_address
                && !before.ends_with('\\')
                && let Some((name, argument_kind)) = parse_command(&text[index..])
            {
                return Some(Command { start: rest.start + index, name, argument_kind });
            }
        }
        None
    }
}

/// Returns whether `text` has at least three words and is not a comma-separated list.
fn is_sentence(text: &str) -> bool {
    !text.contains(',') && text.split_whitespace().nth(2).is_some()
}

/// Returns the fence that starts `text`, unless it also ends on this line as inline code does.
fn match_code_fence(text: &str) -> Option<&'static str> {
    ["```", "~~~"].into_iter().find(|fence| {
        text.starts_with(fence) && !text.trim_start_matches(['`', '~']).contains(fence)
    })
}

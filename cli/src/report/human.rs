//! Formats diagnostics with source snippets for a terminal.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rayon::prelude::*;
use termpin_core::commands::{GroupedDiagnostics, suggest_wordlist_entry};
use termpin_core::diagnostic::{Diagnostic, Rule};
use termpin_core::english::inflection::format_count;
use termpin_core::text::paths::display_path;
use termpin_core::text::{Location, Span, escape_control_chars};

use crate::output;

/// The maximum number of additional locations to list for one word.
const MAX_OTHER_LOCATIONS: usize = 3;

/// The maximum length of a snippet on each side of a diagnostic's start.
const MAX_SNIPPET_LENGTH: usize = 4000;

/// The maximum number of misspelled words to show with a snippet. The others get one line each.
const MAX_SNIPPETS: usize = 10;

pub(super) fn format_diagnostics(diagnostics: &[Diagnostic]) -> String {
    let grouped = GroupedDiagnostics::new(diagnostics);
    let renderer = create_renderer();
    let primary_text: String = grouped
        .primary_groups
        .par_iter()
        .enumerate()
        .map(|(index, group)| match group[..] {
            [first, ref others @ ..] if should_render_snippet(first, index) => {
                let snippet = add_remedies(build_snippet(first, others), first);
                renderer.render(&[snippet]) + "\n\n"
            }
            [only] => format!("{only}\n"),
            _ => format!("{} ({})\n", group[0], format_count(group.len(), "use")),
        })
        .collect();
    let mut text = primary_text + &format_term_table(&grouped);
    if let Some(advice) = grouped.format_case_advice() {
        let separator = if text.is_empty() || text.ends_with("\n\n") { "" } else { "\n" };
        text += &format!("{separator}{advice}\n\n");
    }
    text
}

/// Renders the first of `occurrences`, which must not be empty, and lists the other locations.
pub(crate) fn format_word_snippet(occurrences: &[&Diagnostic]) -> String {
    create_renderer().render(&[build_snippet(occurrences[0], &occurrences[1..])])
}

fn create_renderer() -> Renderer {
    let renderer = if output::is_color_enabled() { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(output::LINE_WIDTH)
}

fn should_render_snippet(diagnostic: &Diagnostic, group_index: usize) -> bool {
    // There can be hundreds of these, and their messages already quote the entry.
    let is_list_entry = matches!(
        diagnostic.rule,
        Rule::DuplicateWord
            | Rule::CoveredWord
            | Rule::UnusedWord
            | Rule::UnusedTerm
            | Rule::UnusedBaseline
    );
    !is_list_entry && (group_index < MAX_SNIPPETS || diagnostic.word_class.is_none())
}

/// Lists each likely term with its count and first location. Returns "" if there are none.
fn format_term_table(grouped: &GroupedDiagnostics<'_>) -> String {
    let word_widths = grouped.term_groups.iter().map(|group| group[0].text.chars().count());
    let Some(width) = word_widths.max() else { return String::new() };
    // A snippet ends with a blank line, but a one-line diagnostic does not.
    let separator = if grouped.primary_groups.len() > MAX_SNIPPETS { "\n" } else { "" };
    let mut table = format!(
        "{separator}These unknown words are likely terms. `termpin words learn` accepts them:\n"
    );
    for group in &grouped.term_groups {
        let word = escape_control_chars(&group[0].text);
        table += &format!("{:>6}  {word:width$}  {}\n", group.len(), group[0].location);
    }
    if let Some(hint) = grouped.format_omitted_terms_hint() {
        table += &format!("   and {hint}\n");
    }
    table + "\n"
}

/// Shows `diagnostic` with its source line, and lists the other occurrences of the same word.
fn build_snippet<'a>(diagnostic: &'a Diagnostic, other_occurrences: &[&Diagnostic]) -> Group<'a> {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let location = &diagnostic.location;
    let path = escape_control_chars(&display_path(location.path())).into_owned();
    let start = location.start_position();
    let message = escape_control_chars(&diagnostic.message);
    let header = Group::with_title(level.primary_title(message).id(diagnostic.rule.as_str()));
    let mut group = match extract_source_line(location) {
        Some((line, span)) => header.element(
            Snippet::source(line)
                .path(path)
                .line_start(start.line)
                .annotation(AnnotationKind::Primary.span(span)),
        ),
        None => header.element(Origin::path(path).line(start.line).char_column(start.column)),
    };
    if !other_occurrences.is_empty() {
        group = group.element(Level::NOTE.message(format_other_locations(other_occurrences)));
    }
    group
}

/// Adds the alternative suggestions of `diagnostic`, and the command that would accept its word.
fn add_remedies<'a>(mut group: Group<'a>, diagnostic: &Diagnostic) -> Group<'a> {
    if let [_, alternatives @ ..] = &*diagnostic.suggestions
        && !alternatives.is_empty()
    {
        let help = format!("or perhaps \"{}\"", alternatives.join("\" or \""));
        group = group.element(Level::HELP.message(help));
    }
    if let Some(word) = suggest_wordlist_entry(diagnostic) {
        let quote = if word.contains('\'') { "\"" } else { "" };
        let help = format!("if it is right, run `termpin words add {quote}{word}{quote}`");
        group = group.element(Level::HELP.message(help));
    }
    group
}

fn format_other_locations(occurrences: &[&Diagnostic]) -> String {
    let locations: Vec<String> = occurrences
        .iter()
        .take(MAX_OTHER_LOCATIONS)
        .map(|diagnostic| diagnostic.location.to_string())
        .collect();
    let mut note = format!("also at {}", locations.join(", "));
    let omitted_count = occurrences.len() - locations.len();
    if omitted_count > 0 {
        note += &format!(" and {}", format_count(omitted_count, "more location"));
    }
    note
}

/// Returns the first line of `location`, and the span of `location` in that line. Returns `None` at
/// the end of the file, or if the column is [`MAX_SNIPPET_LENGTH`] or more.
fn extract_source_line(location: &Location) -> Option<(String, Span)> {
    if location.start_position().column >= MAX_SNIPPET_LENGTH {
        return None;
    }
    let (before, after) = location.source.text().split_at_checked(location.span.start)?;
    let line_tail = after[..after.floor_char_boundary(MAX_SNIPPET_LENGTH)].lines().next()?;
    let (highlight, suffix) =
        line_tail.split_at(line_tail.floor_char_boundary(location.span.len()));
    let prefix = replace_control_chars(before.rsplit('\n').next()?);
    let highlight = replace_control_chars(highlight);
    let suffix = replace_control_chars(suffix);
    Some((format!("{prefix}{highlight}{suffix}"), prefix.len()..prefix.len() + highlight.len()))
}

/// Replaces each control character with U+FFFD. Unlike an escape sequence, this preserves columns.
fn replace_control_chars(text: &str) -> String {
    text.replace(needs_escaping, "\u{fffd}")
}

fn needs_escaping(character: char) -> bool {
    let mut buffer = [0; char::MAX_LEN_UTF8];
    escape_control_chars(character.encode_utf8(&mut buffer)).len() > character.len_utf8()
}

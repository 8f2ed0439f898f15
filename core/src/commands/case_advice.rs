//! Summarizes the advice on letter case, which fails nothing and so gets only a few lines.

use std::cmp::Reverse;

use crate::diagnostic::Diagnostic;
use crate::english::inflection::format_count;
use crate::text::escape_control_chars;

/// The maximum number of distinct words to list.
const MAX_ADVICE_ROWS: usize = 8;

/// Returns a heading and one row for each of the most frequent words, without a final line break.
/// Each of `groups` holds all occurrences of one word. Returns `None` if there are no groups.
pub(super) fn format_case_advice(groups: &[Vec<&Diagnostic>]) -> Option<String> {
    let mut groups: Vec<&Vec<&Diagnostic>> = groups.iter().collect();
    groups.sort_by_key(|group| Reverse(group.len()));
    let (listed_groups, omitted_groups) = groups.split_at(groups.len().min(MAX_ADVICE_ROWS));
    let changes: Vec<String> = listed_groups.iter().map(|group| format_change(group[0])).collect();
    let width = changes.iter().map(|change| change.chars().count()).max()?;
    let mut table =
        "These words usually have another letter case. This advice fails nothing [wrong-case]:"
            .to_owned();
    for (group, change) in listed_groups.iter().zip(&changes) {
        table += &format!("\n{:>6}  {change:width$}  {}", group.len(), group[0].location);
    }
    if !omitted_groups.is_empty() {
        let words = format_count(omitted_groups.len(), "more word");
        table += &format!("\n   and {words}; `termpin check --format short` lists them all");
    }
    Some(table)
}

fn format_change(diagnostic: &Diagnostic) -> String {
    let change = format!("{} -> {}", diagnostic.text, diagnostic.suggestions.join(", "));
    escape_control_chars(&change).into_owned()
}

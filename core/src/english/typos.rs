//! The common misspellings of English.

use std::cmp::Ordering;

use super::packing::SEPARATOR;

/// Sorted lines, each with a typo, `SEPARATOR` and its comma-separated corrections.
static TYPOS: &str = include_str!(concat!(env!("OUT_DIR"), "/typos.txt"));

/// Returns the corrections of the known typo `lowercase`, by binary search. The result is empty for
/// any other word.
pub(crate) fn find_corrections(lowercase: &str) -> Vec<&'static str> {
    let mut lines = TYPOS;
    while !lines.is_empty() {
        let first_half = &lines.as_bytes()[..lines.len() / 2];
        let line_start = memchr::memrchr(b'\n', first_half).map_or(0, |end| end + 1);
        let (line, following_lines) =
            lines[line_start..].split_once('\n').unwrap_or((&lines[line_start..], ""));
        let (typo, corrections) = line.split_once(SEPARATOR).unwrap_or_default();
        lines = match lowercase.cmp(typo) {
            Ordering::Less => &lines[..line_start.saturating_sub(1)],
            Ordering::Greater => following_lines,
            Ordering::Equal => {
                return corrections
                    .split(',')
                    .filter(|correction| !correction.is_empty())
                    .collect();
            }
        };
    }
    Vec::new()
}

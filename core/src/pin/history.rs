//! Finds the sections about earlier releases, whose links a version bump must not change.

use std::path::Path;

use super::action::SkipReason;
use super::release::Release;
use crate::markup::{BlockKind, ParsedText};
use crate::text::Span;

const CHANGELOG_KEYWORDS: [&str; 5] = ["changelog", "changelogs", "changes", "history", "news"];

const PAST_KEYWORDS: [&str; 10] = [
    "previous", "prior", "older", "old", "earlier", "past", "archived", "archive", "history",
    "legacy",
];

const VERSION_KEYWORDS: [&str; 6] =
    ["version", "versions", "release", "releases", "documentation", "docs"];

/// Maximum distance in words from a past keyword to the version keyword that it qualifies.
const MAX_KEYWORD_DISTANCE: usize = 4;

struct Heading<'a> {
    level: u8,
    start: usize,
    text: &'a str,
}

/// Returns whether the file name or parent directory name of `path` mentions `release`.
pub(crate) fn is_path_named_for_release(path: &Path, release: &Release) -> bool {
    let mut names = path.iter().rev().take(2);
    names.any(|name| {
        release.is_named_in(&name.to_string_lossy())
            || release.is_named_in(&name.to_string_lossy().replace(['-', '_'], "."))
    })
}

/// Returns the sorted source ranges that are, or may be, release history. `path` is relative to
/// the project root.
pub(crate) fn find_history_ranges(
    path: &Path,
    parsed: &ParsedText,
    old_release: &Release,
    new_release: Option<&Release>,
) -> Vec<(Span, SkipReason)> {
    if is_path_named_for_release(path, old_release) {
        return vec![(0..usize::MAX, SkipReason::ReleaseHistory)];
    }
    let mut headings = Vec::new();
    for block in &parsed.blocks {
        if let BlockKind::Heading(level) = block.kind {
            headings.push(Heading {
                level,
                start: block.source_start,
                text: &parsed.text[block.text_range.clone()],
            });
        }
    }
    let title = match headings.split_first() {
        Some((first, rest)) if rest.iter().all(|other| other.level > first.level) => first.text,
        _ => "",
    };
    let mentions_new_release =
        |text: &str| new_release.is_some_and(|release| release.is_named_in(text));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_changelog = has_changelog_keyword(&stem) || has_changelog_keyword(title);
    let is_current_release_notes =
        !is_changelog && (old_release.is_named_in(title) || mentions_new_release(title));
    let has_many_releases = headings
        .iter()
        .filter(|heading| Release::find_versions(heading.text).next().is_some())
        .count()
        > 1;

    let mut ranges = Vec::new();
    let mut open_section: Option<(&Heading<'_>, SkipReason)> = None;
    for heading in &headings {
        if let Some((outer, reason)) =
            open_section.take_if(|(outer, _)| heading.level <= outer.level)
        {
            ranges.push((outer.start..heading.start, reason));
        }
        let mentions_old_release = old_release.is_named_in(heading.text)
            && !mentions_new_release(heading.text)
            && !is_current_release_notes;
        if open_section.is_some() {
            continue;
        }
        let reason = match classify_heading(heading.text) {
            _ if mentions_old_release && (is_changelog || has_many_releases) => {
                Some(SkipReason::ReleaseHistory)
            }
            None if mentions_old_release => Some(SkipReason::PossibleReleaseHistory),
            reason => reason,
        };
        open_section = reason.map(|reason| (heading, reason));
    }
    ranges.extend(open_section.map(|(outer, reason)| (outer.start..usize::MAX, reason)));
    ranges
}

fn split_lowercase_words(text: &str) -> Vec<String> {
    let words = text.split(|character: char| !character.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn has_changelog_keyword(text: &str) -> bool {
    let words = split_lowercase_words(text);
    words.iter().any(|word| CHANGELOG_KEYWORDS.contains(&word.as_str()))
        || words.array_windows().any(|pair| pair == &["change", "log"])
}

/// Returns whether `heading` introduces release history: certainly for "Previous ROCm versions"
/// and "Release history", possibly for "Docs for legacy GPUs", and `None` without both keywords.
fn classify_heading(heading: &str) -> Option<SkipReason> {
    let words = split_lowercase_words(heading);
    let past_index = words.iter().position(|word| PAST_KEYWORDS.contains(&word.as_str()))?;
    let version_index = words.iter().rposition(|word| VERSION_KEYWORDS.contains(&word.as_str()))?;
    let is_certain = if past_index < version_index {
        version_index - past_index <= MAX_KEYWORD_DISTANCE && words[past_index + 1] != "to"
    } else {
        past_index == version_index + 1
    };
    Some(if is_certain { SkipReason::ReleaseHistory } else { SkipReason::PossibleReleaseHistory })
}

//! Finds the occurrences of an old release's version that pinning does not update.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::file_spans::FileSpanSet;
use super::pin::{PinPlan, PlannedLink};
use crate::document::{Document, visit_pages};
use crate::markup::pragma::Features;
use crate::pin::{PinAction, Release, SkipReason, history};
use crate::text::{Location, SourceFile, Span, contains_offset, paths};
use crate::workspace::{GeneratorConfig, Site, Workspace};

/// The suffixes of files whose version numbers are unrelated to the project's releases.
const IGNORED_FILE_SUFFIXES: [&str; 4] = [".lock", "-lock.json", ".svg", ".termpin-baseline"];

struct PageMentions {
    mentions: Vec<Location>,
    /// The paths of the page and of the files that it includes.
    visited_paths: Vec<PathBuf>,
}

/// Returns the first mention of `old_release` on each line of the selected files. Omits release
/// history, and the links that `plan` pins or that a pragma exempts.
pub fn find_version_mentions(
    workspace: &Workspace,
    plan: &PinPlan,
    old_release: &Release,
    new_release: Option<&Release>,
) -> Vec<Location> {
    let mut visited = visit_pages(
        workspace,
        |site| Ok(site.root.clone()),
        |root, tree| PageMentions {
            mentions: tree
                .iter_enabled_documents(Features::PIN)
                .flat_map(|document| search_document(root, document, old_release, new_release))
                .collect(),
            visited_paths: tree.nodes.iter().map(|node| node.document.path().to_owned()).collect(),
        },
    );
    let mut mentions = Vec::new();
    let mut searched_paths = FxHashSet::default();
    for page in visited.take_page_results() {
        mentions.extend(page.mentions);
        // A page includes only the prolog and epilog of conf.py, so the rest is still unsearched.
        searched_paths
            .extend(page.visited_paths.into_iter().filter(|path| !path.ends_with("conf.py")));
    }
    for site in &workspace.sites {
        mentions.extend(search_other_files(workspace, site, &searched_paths, old_release));
    }
    let handled_spans = collect_handled_spans(plan);
    mentions.retain(|mention| !handled_spans.overlaps_span(mention.path(), &mention.span));
    mentions.sort();
    mentions.dedup_by(|left, right| {
        left.path() == right.path() && left.start_position().line == right.start_position().line
    });
    mentions
}

/// Returns the spans of the links that `plan` pins or deliberately keeps, and of their edits.
fn collect_handled_spans(plan: &PinPlan) -> FileSpanSet {
    let mut locations = Vec::new();
    for PlannedLink { location, link } in &plan.links {
        if matches!(
            link.action,
            PinAction::Pin(_)
                | PinAction::Skip(SkipReason::ReleaseHistory | SkipReason::Suppressed)
        ) {
            let edit_spans = link.edits.iter().map(|edit| edit.span.clone());
            locations.extend(edit_spans.map(|span| location.source.locate_span(span)));
            locations.push(location.clone());
        }
    }
    FileSpanSet::new(locations)
}

/// Searches the selected files of `site` that are not pages and are not in `searched_paths`.
fn search_other_files(
    workspace: &Workspace,
    site: &Site,
    searched_paths: &FxHashSet<PathBuf>,
    old_release: &Release,
) -> Vec<Location> {
    let config_path = site.generator.as_ref().map(GeneratorConfig::config_path);
    let other_paths: Vec<&Path> = site.other_files().chain(config_path.as_deref()).collect();
    other_paths
        .into_par_iter()
        .filter(|&path| {
            let relative_path = paths::format_relative_path(path, &site.root);
            workspace.is_file_selected(site, path)
                && !searched_paths.contains(path)
                && !IGNORED_FILE_SUFFIXES.iter().any(|suffix| relative_path.ends_with(suffix))
                && !history::is_path_named_for_release(Path::new(&relative_path), old_release)
        })
        // A file that cannot be read as text has no mentions.
        .filter_map(|path| workspace.system.read_source(path).ok())
        .flat_map_iter(|source| search_range(&source, 0..source.text().len(), old_release))
        .collect()
}

/// Returns the mentions of `old_release` in `document` that are outside release history.
fn search_document(
    root: &Path,
    document: &Document,
    old_release: &Release,
    new_release: Option<&Release>,
) -> Vec<Location> {
    let Document { source, parsed_spans, parsed, .. } = document;
    let relative_path = paths::format_relative_path(source.path(), root);
    let history_ranges: Vec<Span> =
        history::find_history_ranges(Path::new(&relative_path), parsed, old_release, new_release)
            .into_iter()
            .filter(|(_, reason)| *reason == SkipReason::ReleaseHistory)
            .map(|(span, _)| span)
            .collect();
    parsed_spans
        .iter()
        .flat_map(|span| search_range(source, span.clone(), old_release))
        .filter(|mention| !contains_offset(&history_ranges, mention.span.start))
        .collect()
}

/// Returns the occurrences of `release` in `range` that are not part of a longer version number:
/// `6.3.1` matches neither `16.3.1` nor `6.3.10`.
fn search_range(source: &Arc<SourceFile>, range: Span, release: &Release) -> Vec<Location> {
    let text = source.text();
    let mut mentions = Vec::new();
    for (offset, version) in text[range.clone()].match_indices(&release.to_string()) {
        let start = range.start + offset;
        let end = start + version.len();
        let before = text[..start].strip_suffix('.').unwrap_or(&text[..start]);
        let is_partial_match = before.ends_with(|character: char| character.is_ascii_digit())
            || text[end..].starts_with(|character: char| character.is_ascii_digit());
        if !is_partial_match {
            mentions.push(source.locate_span(start..end));
        }
    }
    mentions
}

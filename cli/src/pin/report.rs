//! Implements `termpin pin --report`, which prints the action of each link, suggested rules for the
//! unmatched links, and the other mentions of the old release.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use termpin_core::commands::{self, PinPlan, PlannedLink};
use termpin_core::diagnostic::Result;
use termpin_core::english::inflection::format_count;
use termpin_core::pin::{PinAction, Release, VersionedLink, suggest_rule};
use termpin_core::text::paths::display_path;
use termpin_core::text::{Location, escape_control_chars};
use termpin_core::workspace::Workspace;

use crate::args::{OutputFormat, PinArgs};
use crate::output;

pub(super) const PREVIEW_REASON: &str = "it leads to a pull request's preview, which will not last";

/// The maximum number of bytes to show on each side of a mention.
const MAX_CONTEXT_BYTES: usize = 50;

pub(super) fn print_report(workspace: &Workspace, plan: &PinPlan, args: &PinArgs) -> Result<()> {
    let mentions = match &args.from {
        Some(old_release) => {
            commands::find_version_mentions(workspace, plan, old_release, plan.release.as_ref())
        }
        None => Vec::new(),
    };
    if args.format == OutputFormat::Json {
        let mut lines: String = plan.links.iter().map(format_link_as_json).collect();
        lines.extend(mentions.iter().map(format_mention_as_json));
        return output::print_text(&lines);
    }
    let mut text = format_links(plan, args.format);
    if let Some(old_release) = &args.from
        && !mentions.is_empty()
    {
        text += &format_mentions(&mentions, old_release);
    }
    output::print_text(text.trim_start())
}

/// Lists the links of `plan`. The human format groups the unmatched mutable refs by host name.
fn format_links(plan: &PinPlan, format: OutputFormat) -> String {
    let mut text = String::new();
    let mut unmatched_by_host = BTreeMap::<&str, Vec<&PlannedLink>>::new();
    for planned in &plan.links {
        match planned.link.action {
            PinAction::UnmatchedMutableRef if format == OutputFormat::Human => {
                let host = planned.link.url.split('/').nth(2).unwrap_or_default();
                unmatched_by_host.entry(host).or_default().push(planned);
            }
            PinAction::UnmatchedImmutableRef if plan.release_descriptions.is_empty() => {}
            _ => text += &format_link_as_text(planned),
        }
    }
    for (host, links) in unmatched_by_host {
        let count = format_count(links.len(), "moving link");
        text += &format!("\n{count} to {} that no rule covers:\n", escape_control_chars(host));
        text.extend(links.iter().copied().map(format_link_as_text));
        text += &format_suggested_rules(&links);
    }
    text
}

/// Returns a `[[pin.rules]]` table for each repository or site that `links` point to.
fn format_suggested_rules(links: &[&PlannedLink]) -> String {
    let mut refs_by_pattern = BTreeMap::<String, BTreeSet<&str>>::new();
    for (pattern, ref_name) in links.iter().filter_map(|planned| suggest_rule(&planned.link.url)) {
        refs_by_pattern.entry(pattern).or_default().insert(ref_name);
    }
    if refs_by_pattern.is_empty() {
        return String::new();
    }
    let mut text = String::from("\nFor those that follow your releases, add to termpin.toml:\n");
    for (pattern, ref_names) in refs_by_pattern {
        let url = toml_edit::Value::from(&*escape_control_chars(&pattern));
        let from: toml_edit::Array = ref_names.into_iter().collect();
        text += &format!(
            "\n  [[pin.rules]]\n  url = {url}\n  from = {from}\n  to = \"v{{version}}\"\n"
        );
    }
    text
}

/// Returns the `verdict` and `reason` fields of the report. Scripts depend on their values.
fn describe_action(link: &VersionedLink) -> (&'static str, String) {
    match &link.action {
        PinAction::Pin(change) => ("pinned", change.format_message(&link.url)),
        PinAction::Skip(reason) => ("kept", reason.to_message().into()),
        PinAction::UnmatchedMutableRef => {
            ("no rule", "its version moves, and no rule covers it".into())
        }
        PinAction::UnmatchedImmutableRef => {
            ("no rule", "it names a fixed version, and no rule covers it".into())
        }
        PinAction::Preview => ("preview", PREVIEW_REASON.into()),
    }
}

fn format_link_as_text(PlannedLink { location, link }: &PlannedLink) -> String {
    let (verdict, reason) = describe_action(link);
    let url = escape_control_chars(&link.url);
    format!("{location}: {verdict}: {url} ({})\n", escape_control_chars(&reason))
}

fn format_link_as_json(PlannedLink { location, link }: &PlannedLink) -> String {
    let (verdict, reason) = describe_action(link);
    let start = location.start_position();
    let object = json!({
        "verdict": verdict,
        "path": display_path(location.path()),
        "line": start.line,
        "column": start.column,
        "url": link.url,
        "new_url": link.build_pinned_url(),
        "reason": reason,
    });
    format!("{object}\n")
}

fn format_mentions(mentions: &[Location], old_release: &Release) -> String {
    let mut text = format!("\nOther mentions of {old_release}, to change by hand:\n");
    for mention in mentions {
        text += &format!(
            "{}:{}: {}\n",
            escape_control_chars(&display_path(mention.path())),
            mention.start_position().line,
            escape_control_chars(&extract_context(mention))
        );
    }
    text
}

fn format_mention_as_json(mention: &Location) -> String {
    let start = mention.start_position();
    let object = json!({
        "verdict": "mention",
        "path": display_path(mention.path()),
        "line": start.line,
        "column": start.column,
        "text": extract_context(mention),
    });
    format!("{object}\n")
}

/// Returns the part of a mention's line that is within [`MAX_CONTEXT_BYTES`] of it.
fn extract_context(Location { source, span }: &Location) -> String {
    let text = source.text();
    let start = text.ceil_char_boundary(span.start.saturating_sub(MAX_CONTEXT_BYTES));
    let end = text.floor_char_boundary(span.end + MAX_CONTEXT_BYTES);
    let prefix = text[start..span.start].rsplit('\n').next().unwrap_or_default();
    let remainder = text[span.start..end].lines().next().unwrap_or_default();
    format!("{prefix}{remainder}").trim().to_owned()
}

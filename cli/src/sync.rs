//! The `termpin sync` command, which updates the vendored files in `.termpin/`.

use std::sync::Arc;

use similar::{ChangeTag, TextDiff};
use termpin_core::commands::{HttpResponse, VendoredUpdate, build_sync_plan};
use termpin_core::diagnostic::Result;
use termpin_core::english::inflection::format_count;
use termpin_core::system::{FileRewrite, OsSystem, System};
use termpin_core::text::escape_control_chars;
use termpin_core::text::paths::{display_path, get_current_directory};

use crate::http::{HttpClient, read_body};
use crate::{ExitStatus, output};

/// Updates the vendored files. If `is_check_only`, writes nothing and fails if any is stale.
pub(crate) fn run(is_check_only: bool) -> Result<ExitStatus> {
    let system: Arc<dyn System> = Arc::new(OsSystem);
    let client = HttpClient::new();
    let plan =
        build_sync_plan(&system, get_current_directory(), &|url| download_url(&client, url))?;
    let report: String = plan.updates.iter().map(format_update).collect();
    let rewrites: Vec<FileRewrite> =
        plan.updates.into_iter().map(|update| update.rewrite).collect();
    if !is_check_only {
        system.write_files(&rewrites)?;
    }
    output::print_text(&report)?;
    for note in &plan.notes {
        output::print_note(escape_control_chars(&format!("note: {note}")));
    }
    output::print_note(format_summary(plan.url_count, rewrites.len(), is_check_only));
    Ok(if is_check_only && !rewrites.is_empty() {
        ExitStatus::Failure
    } else {
        ExitStatus::Success
    })
}

fn download_url(client: &HttpClient, url: &str) -> Result<HttpResponse, String> {
    let mut response = client.get(url)?;
    let media_type = response.body().mime_type().unwrap_or_default().to_ascii_lowercase();
    let body = read_body(&mut response)?;
    Ok(HttpResponse { status: response.status().as_u16(), media_type, body })
}

fn format_update(VendoredUpdate { url, rewrite }: &VendoredUpdate) -> String {
    let diff = TextDiff::from_lines(rewrite.original.text(), rewrite.new_text.as_str());
    let [added, removed] = [ChangeTag::Insert, ChangeTag::Delete].map(|tag| {
        format_count(diff.iter_all_changes().filter(|change| change.tag() == tag).count(), "line")
    });
    let path = display_path(rewrite.original.path());
    format!("{path}: {added} added, {removed} removed, from {url}\n")
}

fn format_summary(url_count: usize, update_count: usize, is_check_only: bool) -> String {
    let copies = format_count(update_count, "copy");
    match (url_count, update_count) {
        (0, _) => "The config names no URL, so there is nothing to fetch.".into(),
        (_, 0) => "Every copy is up to date.".into(),
        _ if is_check_only => format!("`termpin sync` would change {copies}."),
        _ => format!("Changed {copies}. Review and commit .termpin/."),
    }
}

//! Implements `termpin pin`.

mod report;

use std::collections::BTreeSet;

use termpin_core::commands::{self, PinPlan, PlannedLink};
use termpin_core::diagnostic::{Diagnostic, Error, Result, Rule};
use termpin_core::english::inflection::format_count;
use termpin_core::pin::{PinAction, SkipReason};
use termpin_core::policy::PinOptions;
use termpin_core::text::escape_control_chars;
use termpin_core::workspace::Workspace;

use crate::args::{OutputFormat, PinArgs};
use crate::report::print_diagnostics;
use crate::verify::Failure;
use crate::{ExitStatus, diff, output, verify, workspace};

pub(crate) fn run(args: &PinArgs) -> Result<ExitStatus> {
    if args.report && matches!(args.format, OutputFormat::Github | OutputFormat::Sarif) {
        return Err(Error::new("--report prints text or JSON; for annotations, use --check"));
    }
    let workspace = workspace::open_paths(&args.paths)?;
    if workspace.is_selection_excluded() {
        output::print_note(workspace::ALL_EXCLUDED_NOTE);
        return print_diagnostics(&[], args.format);
    }
    let mut plan = build_plan(&workspace, args)?;
    if plan.release_descriptions.is_empty() && (!args.report || args.write) {
        return report_pinning_disabled(&plan, args);
    }
    let mut diagnostics = if args.verify { verify_links(&mut plan) } else { Vec::new() };
    diagnostics.extend(plan.report_missing_paths());
    if args.check {
        diagnostics.extend(plan.report_unpinned_links());
        diagnostics.extend(plan.report_preview_links());
    } else if args.write {
        workspace.write_project_files(&commands::apply_fixes(&plan.report_unpinned_links()))?;
    } else if !args.report {
        diff::print_patch(&commands::apply_fixes(&plan.report_unpinned_links()))?;
    }
    if args.report {
        report::print_report(&workspace, &plan, args)?;
    } else {
        print_skipped_links(&plan, args.check);
    }

    plan.apply_rule_levels(&mut diagnostics);
    Diagnostic::sort_and_dedup(&mut diagnostics);
    if args.check || (args.write && !args.report) {
        print_diagnostics(&diagnostics, args.format)?;
    } else {
        // Standard output is reserved for the diff or the report.
        diagnostics.iter().map(Diagnostic::to_string).for_each(output::print_note);
    }
    if args.format == OutputFormat::Human {
        output::print_note(escape_control_chars(&format_summary(&plan, args)));
    }
    Ok(ExitStatus::from_diagnostics(&diagnostics).report_errors(&plan.errors))
}

fn build_plan(workspace: &Workspace, args: &PinArgs) -> Result<PinPlan> {
    let options = PinOptions {
        release: args.release.clone().map(|release| (release, "--release")),
        old_release: args.from.clone(),
        presets: args.preset.clone(),
        pins_latest: args.latest,
        pins_code: args.code,
        projects_path: None,
    };
    let plan = commands::build_pin_plan(workspace, &options, args.report);
    if let Some(old_release) = &args.from
        && let Some(new_release) = &plan.release
        && old_release.is_same_version(new_release)
    {
        return Err(Error::new(format!(
            "--from {old_release} is the release itself; name the older one"
        )));
    }
    Ok(plan)
}

/// Handles a `plan` in which no site has both a release and rules. A single such site is not an
/// error, because another site's book.toml may contain the only rules of the repository.
fn report_pinning_disabled(plan: &PinPlan, args: &PinArgs) -> Result<ExitStatus> {
    if !plan.errors.is_empty() {
        return Ok(ExitStatus::Error.report_errors(&plan.errors));
    }
    let reason = plan.disabled_reason.as_deref().unwrap_or_default();
    if plan.release.is_some() {
        return Err(Error::new(format!("{reason}, or pass --preset")));
    }
    if args.if_release {
        output::print_note(escape_control_chars(&format!("Nothing to do: {reason}.")));
        return print_diagnostics(&[], args.format);
    }
    Err(Error::new(format!(
        "{reason}; pass one, as in `termpin pin --release 7.0.0`, set TERMPIN_RELEASE, \
         or run this on a release's tag or branch"
    )))
}

/// Requests each pinned URL of `plan`. Skips the links that fail, and returns an error for each.
fn verify_links(plan: &mut PinPlan) -> Vec<Diagnostic> {
    let urls: BTreeSet<String> =
        plan.links.iter().filter_map(|planned| planned.link.build_pinned_url()).collect();
    let failures = verify::verify_urls(&urls);
    let mut diagnostics = Vec::new();
    for PlannedLink { location, link } in &mut plan.links {
        let Some(pinned_url) = link.build_pinned_url() else { continue };
        let (rule, detail) = match failures.get(pinned_url.as_str()) {
            None => continue,
            Some(Failure::Missing(cause)) => {
                link.mark_skipped(SkipReason::TargetNotFound);
                (Rule::DeadLink, cause.clone())
            }
            Some(Failure::Unreachable(cause)) => {
                link.mark_skipped(SkipReason::TargetUnverified);
                let detail =
                    format!("could not be verified: {cause}; try again, or pin without --verify");
                (Rule::UnverifiedLink, detail)
            }
        };
        let message = format!("not pinned, since {pinned_url} {detail}");
        diagnostics.push(Diagnostic::error(rule, location.clone(), &link.url, message));
    }
    diagnostics
}

/// Prints the reason for each skipped link that a maintainer would expect to be pinned. If
/// `is_check` is true, omits preview links, which are then reported as diagnostics.
fn print_skipped_links(plan: &PinPlan, is_check: bool) {
    for PlannedLink { location, link } in &plan.links {
        let reason = match link.action {
            PinAction::Skip(
                reason @ (SkipReason::FixedWidth
                | SkipReason::LineWrapped
                | SkipReason::IndependentlyVersioned
                | SkipReason::IncludeMarker
                | SkipReason::PossibleReleaseHistory
                | SkipReason::NoTag),
            ) => reason.to_message(),
            PinAction::Preview if !is_check => report::PREVIEW_REASON,
            _ => continue,
        };
        let url = escape_control_chars(&link.url);
        output::print_note(format!("{location}: left {url}: {reason}"));
    }
}

fn format_summary(plan: &PinPlan, args: &PinArgs) -> String {
    let stats = plan.compute_stats();
    let links = format_count(stats.pinned_count, "link");
    let releases = plan.release_descriptions.iter().cloned().collect::<Vec<_>>().join(" and ");
    let mut summary = if releases.is_empty() {
        let reason = plan.disabled_reason.as_deref().unwrap_or("there is none");
        format!("No link would change: {reason}.")
    } else if stats.pinned_count == 0 {
        format!("No link needs pinning to {releases}.")
    } else if args.write {
        format!("Pinned {links} to {releases}.")
    } else {
        format!("`termpin pin --write` would pin {links} to {releases}.")
    };
    if stats.unmatched_count > 0 {
        let unmatched_links = format_count(stats.unmatched_count, "moving link");
        let hint = if args.report { "" } else { "; --report lists them" };
        summary += &format!(" No rule covers {unmatched_links}{hint}.");
    }
    summary
}

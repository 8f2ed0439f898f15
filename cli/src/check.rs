//! Implements `termpin check`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use termpin_core::commands::{self, BaselineMode, CheckResult, ReplacementResult};
use termpin_core::diagnostic::{Applicability, Diagnostic, Result, SkipReason, WordClass};
use termpin_core::english::inflection::format_count;

use crate::args::{CheckArgs, OutputFormat};
use crate::{ExitStatus, diff, interactive, output, report, workspace};

/// The number of typos above which the summary suggests `--write-baseline`.
const BASELINE_HINT_THRESHOLD: usize = 10;

pub(crate) fn run(args: &CheckArgs) -> Result<ExitStatus> {
    if args.interactive {
        interactive::review_words(&args.paths)?;
    }
    let workspace = match &args.stdin_filename {
        Some(path) => workspace::open_stdin(path)?,
        None => workspace::open_paths(&args.paths)?,
    };
    let baseline_mode = if args.write_baseline { BaselineMode::Write } else { BaselineMode::Apply };
    let mut result = commands::check_workspace(&workspace, baseline_mode);
    result.notes.iter().for_each(output::print_note);
    if args.fix || args.diff {
        let applicability =
            if args.unsafe_fixes { Applicability::Unsafe } else { Applicability::Safe };
        let fixes = commands::fix_words(&workspace, &result.diagnostics, applicability);
        if args.diff {
            diff::print_patch(&fixes.rewrites)?;
            output::print_note(format_fix_summary(args, &result, &fixes));
            result.unchecked_files.format_notes().iter().for_each(output::print_note);
            if workspace.is_selection_excluded() {
                output::print_note(workspace::ALL_EXCLUDED_NOTE);
            }
            let status =
                if fixes.rewrites.is_empty() { ExitStatus::Success } else { ExitStatus::Failure };
            return Ok(status.report_errors(&result.errors));
        }
        workspace.write_project_files(&fixes.rewrites)?;
        output::print_note(format_fix_summary(args, &result, &fixes));
        if !fixes.rewrites.is_empty() {
            // The fixes invalidated the locations of the remaining diagnostics.
            let workspace = workspace::open_paths(&args.paths)?;
            result = commands::check_workspace(&workspace, baseline_mode);
        }
        // The safe fixes that remain failed the structure check, so no hint may offer them again.
        for diagnostic in &mut result.diagnostics {
            diagnostic.fix.take_if(|fix| fix.applicability >= applicability);
        }
    }
    let status = if args.interactive {
        interactive::print_other_diagnostics(&result.diagnostics)?
    } else {
        report::print_diagnostics(&result.diagnostics, args.format)?
    };
    let unchecked_notes = result.unchecked_files.format_notes();
    unchecked_notes.iter().for_each(output::print_note);
    if workspace.is_selection_excluded() {
        output::print_note(workspace::ALL_EXCLUDED_NOTE);
    } else if args.format == OutputFormat::Human
        && !args.write_baseline
        && (result.file_count > 0 || (result.errors.is_empty() && unchecked_notes.is_empty()))
    {
        output::print_note(format_summary(&result));
    }
    Ok(status.report_errors(&result.errors))
}

/// Returns a line with the number of applied `fixes`, and the number left for each reason.
fn format_fix_summary(args: &CheckArgs, result: &CheckResult, fixes: &ReplacementResult) -> String {
    let verb = if args.diff { "Would correct" } else { "Corrected" };
    let words = format_count(fixes.applied_count, "word");
    let files = format_count(fixes.rewrites.len(), "file");
    let mut summary = format!("{verb} {words} in {files}.");

    let mut count_by_reason = BTreeMap::<SkipReason, usize>::new();
    for (_, reason) in &fixes.skipped {
        *count_by_reason.entry(*reason).or_default() += 1;
    }
    let mut rows: Vec<(usize, String)> =
        count_by_reason.into_iter().map(|(reason, count)| (count, reason.to_string())).collect();
    if !args.unsafe_fixes {
        let unsafe_count = count_fixes(&result.diagnostics, Applicability::Unsafe);
        rows.push((unsafe_count, "with an unsafe fix, which `--unsafe-fixes` applies".into()));
    }
    let typos_without_fix = result.diagnostics.iter().filter(|diagnostic| {
        diagnostic.word_class == Some(WordClass::Typo) && diagnostic.fix.is_none()
    });
    rows.push((typos_without_fix.count(), "without one clear correction".into()));
    rows.retain(|(count, _)| *count > 0);
    rows.sort_by_key(|(count, _)| Reverse(*count));
    let left_count: usize = rows.iter().map(|(count, _)| count).sum();
    if left_count > 0 {
        let verb = if args.diff { "Would leave" } else { "Left" };
        summary += &format!("\n{verb} {} unchanged:", format_count(left_count, "word"));
    }
    for (count, reason) in rows {
        summary += &format!("\n  {count} {reason}");
    }
    summary
}

/// Counts the fixes of `diagnostics` that have `applicability` and that no guard has rejected.
fn count_fixes(diagnostics: &[Diagnostic], applicability: Applicability) -> usize {
    let applicabilities = diagnostics.iter().filter_map(Diagnostic::fix_applicability);
    applicabilities.filter(|actual| *actual == applicability).count()
}

/// Returns one line with the totals of `result`, followed by a line for each hint that applies.
pub(crate) fn format_summary(result: &CheckResult) -> String {
    let diagnostics = &result.diagnostics;
    if result.file_count == 0 {
        let reason = result.unchecked_files.describe_main_reason().unwrap_or("no file was read");
        return format!("Spelling was not checked: {reason}.");
    }
    let files = format_count(result.file_count, "file");
    let Some(totals) = commands::format_spelling_summary(diagnostics) else {
        return format!("No spelling mistakes in {files}.");
    };
    let mut summary = format!("{totals} in {files}.");
    let safe_count = count_fixes(diagnostics, Applicability::Safe);
    if safe_count > 0 {
        summary += &format!("\n`termpin check --fix` corrects {safe_count} of the mistakes.");
    }
    let unsafe_count = count_fixes(diagnostics, Applicability::Unsafe);
    if unsafe_count > 0 {
        let quantifier = if safe_count > 0 { "more" } else { "of the mistakes" };
        summary += &format!(
            "\n`termpin check --fix --unsafe-fixes` corrects {unsafe_count} {quantifier}; \
             add `--diff` to review the changes first."
        );
    }
    let typos =
        diagnostics.iter().filter(|diagnostic| diagnostic.word_class == Some(WordClass::Typo));
    if typos.count() > BASELINE_HINT_THRESHOLD {
        summary += "\n`termpin check --write-baseline` suppresses the remaining mistakes, \
                    so that only new ones fail.";
    }
    summary
}

//! Checks a site's sources, and formats the diagnostics for Sphinx's logger.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use rustc_hash::FxHashSet;
use termpin_core::build::SiteBuild;
use termpin_core::commands::GeneratedText;
use termpin_core::diagnostic::{Diagnostic, Rule};
use termpin_core::markup::{Dialect, Format};
use termpin_core::text::escape_control_chars;
use termpin_core::workspace::InputFile;

#[pyclass(frozen, get_all)]
#[derive(Clone)]
pub(crate) struct FormattedDiagnostic {
    rule: &'static str,
    is_error: bool,
    location: String,
    message: String,
}

impl From<&Diagnostic> for FormattedDiagnostic {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self {
            rule: diagnostic.rule.as_str(),
            is_error: diagnostic.is_error(),
            location: diagnostic.location.to_string(),
            message: escape_control_chars(&diagnostic.message).into_owned(),
        }
    }
}

/// A [`termpin_core::build::BuildReport`] as text.
#[pyclass(frozen, get_all)]
pub(crate) struct Report {
    diagnostics: Vec<FormattedDiagnostic>,
    failure_hint: Option<String>,
    errors: Vec<String>,
    pin_warning: Option<String>,
    notes: Vec<String>,
}

/// Checks the pages and `generated_texts`. `included_paths` are the files that Sphinx included.
pub(crate) fn check_site(
    site_build: &SiteBuild,
    included_paths: Vec<PathBuf>,
    generated_texts: &[GeneratedText],
    is_suppressed: &dyn Fn(Rule) -> bool,
) -> Report {
    let extra_files = find_unresolved_includes(site_build, included_paths);
    let mut report = site_build.check_pages(&extra_files, generated_texts, is_suppressed);
    // Sphinx itself reports an included file that does not exist, but does not fail on it.
    report
        .diagnostics
        .retain(|diagnostic| diagnostic.rule != Rule::MissingInclude || diagnostic.is_error());
    Report {
        diagnostics: report.diagnostics.iter().map(FormattedDiagnostic::from).collect(),
        failure_hint: report.failure_hint,
        errors: report.errors.iter().map(ToString::to_string).collect(),
        pin_warning: report.pin_warning,
        notes: report.notes,
    }
}

/// Returns the files of `included_paths` that are in no include tree, which happens when an event
/// handler rewrites the path of an include.
fn find_unresolved_includes(
    site_build: &SiteBuild,
    included_paths: Vec<PathBuf>,
) -> Vec<InputFile> {
    let trees = site_build.pages();
    if trees.iter().all(|tree| tree.missing_includes.is_empty()) {
        return Vec::new();
    }
    let resolved_paths: FxHashSet<&Path> =
        trees.iter().flat_map(|tree| &tree.nodes).map(|node| node.document.path()).collect();
    included_paths
        .into_iter()
        .filter(|path| {
            !resolved_paths.contains(path.as_path())
                && site_build.policy.system.is_file(path)
                && path.starts_with(&site_build.site().root)
        })
        .map(|path| InputFile { path, format: Format::Page(Dialect::Rst), is_published: false })
        .collect()
}

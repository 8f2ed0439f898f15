//! Implements each command: applies policies to documents, and returns diagnostics and edits.

mod accept;
mod baseline;
mod case_advice;
mod check;
mod check_file;
mod classify;
mod file_sites;
mod file_spans;
mod fix;
mod fix_structure;
mod generated;
mod grouping;
mod learn;
mod pin;
mod replace;
#[cfg(test)]
mod replace_tests;
mod sync;
mod terms;
#[cfg(test)]
mod tests;
mod unchecked;
mod variants;
mod version_mentions;
mod word_audit;
mod word_features;
mod words;

pub use accept::build_accept_edit;
pub use baseline::BaselineMode;
pub(crate) use check::check_build;
pub use check::{CheckResult, check_workspace, check_workspace_with_loader};
pub use fix::apply_fixes;
pub use generated::GeneratedText;
pub use grouping::{GroupedDiagnostics, format_spelling_summary, group_by_priority};
pub use learn::{LearnPlan, SkippedWord, build_learn_plan};
pub use pin::{PageLinks, PinPlan, PlannedLink, build_pin_plan};
pub use replace::{ReplacementResult, fix_words, replace_reviewed_word};
pub use sync::{DownloadFn, HttpResponse, SyncPlan, VendoredUpdate, build_sync_plan};
pub use terms::{TermAuditResult, audit_terms, collect_undefined_acronyms, list_terms};
pub use unchecked::UncheckedFiles;
pub use version_mentions::find_version_mentions;
pub use word_audit::{WordAuditResult, audit_words};
#[doc(hidden)]
pub use word_features::dump_word_features;
pub use words::{
    AddWordsResult, add_words, insert_words, reject_known_typos, suggest_wordlist_entry,
};

pub use crate::spelling::wordlist::build_insertion_edits;
pub use crate::terms::audit::UndefinedAcronym;

//! Records the files that were not spell-checked, so that the summary can say why.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::english::inflection::format_count;
use crate::text::escape_control_chars;
use crate::text::paths::display_path;

/// The maximum number of paths to list in one note.
const MAX_LISTED_PATHS: usize = 3;

/// The reason why a file was not spell-checked, in descending order of relevance to the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum UncheckedReason {
    NoDictionary,
    Translation,
    DoxygenOutput,
    /// `spelling.level`, `spelling.include` or `spelling.exclude` disables the check for the file.
    DisabledByConfig,
    /// The check is disabled at the directive that includes the file.
    DisabledByIncluder,
}

impl UncheckedReason {
    /// Returns whether the user turned the check off, in which case a note is unnecessary.
    fn is_explicit(self) -> bool {
        matches!(self, Self::DisabledByConfig | Self::DisabledByIncluder)
    }

    fn to_message(self) -> &'static str {
        match self {
            Self::NoDictionary => "the site's language has no dictionary",
            Self::Translation => "translations are skipped",
            Self::DoxygenOutput => "the output of Doxygen and doxysphinx is skipped",
            Self::DisabledByConfig => "the config turns it off",
            Self::DisabledByIncluder => "it is turned off where the file is included",
        }
    }
}

/// The files that were parsed but not spell-checked, by reason. Excluded files are not recorded.
#[derive(Debug, Default)]
pub struct UncheckedFiles(BTreeMap<UncheckedReason, BTreeSet<PathBuf>>);

impl UncheckedFiles {
    pub(super) fn record_file(&mut self, reason: UncheckedReason, path: PathBuf) {
        self.0.entry(reason).or_default().insert(path);
    }

    /// Returns the most relevant reason, or `None` if there is no unchecked file.
    pub fn describe_main_reason(&self) -> Option<&'static str> {
        self.0.keys().next().map(|reason| reason.to_message())
    }

    /// Returns one note for each reason that the user did not configure, with the number of files
    /// and their first paths.
    pub fn format_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (reason, paths) in self.0.iter().filter(|(reason, _)| !reason.is_explicit()) {
            let listed_paths: Vec<String> =
                paths.iter().take(MAX_LISTED_PATHS).map(|path| display_path(path)).collect();
            let mut note = format!(
                "Spelling was not checked in {}, since {}: {}",
                format_count(paths.len(), "file"),
                reason.to_message(),
                escape_control_chars(&listed_paths.join(", ")),
            );
            if paths.len() > listed_paths.len() {
                note += &format!(" and {} more", paths.len() - listed_paths.len());
            }
            notes.push(note);
        }
        notes
    }
}

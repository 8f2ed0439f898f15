//! The result of classifying a link.

use crate::text::{Edit, Span, apply_edits};

/// The reason that a link is not pinned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "`to_message` describes each variant")]
pub enum SkipReason {
    AlreadyPinned,
    OlderRelease,
    OtherVersion,
    MalformedVersion,
    NoVersion,
    NoRelease,
    TemplatedVersion,
    LatestAlias,
    IndependentlyVersioned,
    LicenseFile,
    NoTag,
    NotInRelease,
    EditUrl,
    ExplicitBranch,
    KeepPattern,
    Suppressed,
    IncludeMarker,
    InCode,
    InComment,
    OldReleaseInText,
    ReleaseHistory,
    PossibleReleaseHistory,
    FixedWidth,
    LineWrapped,
    TargetNotFound,
    TargetUnverified,
}

impl SkipReason {
    /// Returns the `reason` text of the pin report.
    pub fn to_message(self) -> &'static str {
        match self {
            Self::AlreadyPinned => "it is already pinned to this release",
            Self::OlderRelease => "it names an older release",
            Self::OtherVersion => "it names another version",
            Self::MalformedVersion => {
                "its version is malformed, since this site writes them otherwise"
            }
            Self::NoVersion => "it names no version",
            Self::NoRelease => "a release will pin it",
            Self::TemplatedVersion => "its version is filled in by the build",
            Self::LatestAlias => "`latest` is pinned only with --latest or pin.latest",
            Self::IndependentlyVersioned => "the project is versioned independently",
            Self::LicenseFile => "it leads to a licence",
            Self::NoTag => "this release has no such tag",
            Self::NotInRelease => "the release does not have this path",
            Self::EditUrl => "it edits or creates a file, which needs a branch",
            Self::ExplicitBranch => "it says that it means the branch",
            Self::KeepPattern => "it matches pin.keep",
            Self::Suppressed => "a termpin comment exempts it",
            Self::IncludeMarker => "an include finds its part by this text",
            Self::InCode => "it is in code, which is pinned only with --code",
            Self::InComment => "it is in a comment",
            Self::OldReleaseInText => "its text names the old release",
            Self::ReleaseHistory => "it is part of the history of earlier releases",
            Self::PossibleReleaseHistory => {
                "its heading names the old release or speaks of the past, so it may be history"
            }
            Self::FixedWidth => {
                "a URL of another length would break the reST table or title; the build still pins it"
            }
            Self::LineWrapped => "a line break divides its version; the build still pins it",
            Self::TargetNotFound => "its new target does not exist",
            Self::TargetUnverified => "its server did not confirm its new target",
        }
    }
}

/// A replacement of the version in a URL.
#[derive(Clone, Debug, PartialEq)]
pub struct VersionChange {
    /// The byte range of the version in the URL.
    pub(super) version_range: Span,
    pub(super) new_version: String,
    /// Whether the replaced version is an older release rather than a branch.
    pub(super) is_bump: bool,
}

impl VersionChange {
    /// Returns `url` with its version replaced.
    pub fn rewrite_url(&self, url: &str) -> String {
        apply_edits(url, vec![Edit::replace(self.version_range.clone(), &self.new_version)])
    }

    /// Describes the change to `url`, such as "develop becomes v7.0.0".
    pub fn format_message(&self, url: &str) -> String {
        format!("{} becomes {}", &url[self.version_range.clone()], self.new_version)
    }

    /// Returns the equivalent change to `link_text`, or `None` unless `link_text` is a prefix of
    /// `url`, with or without the scheme, that includes the version.
    pub fn map_to_link_text(&self, url: &str, link_text: &str) -> Option<Self> {
        let start =
            url.find(link_text).filter(|&start| start == 0 || url[..start].ends_with("://"))?;
        let version_range =
            self.version_range.start.checked_sub(start)?..self.version_range.end - start;
        if version_range.end > link_text.len() {
            return None;
        }
        Some(Self { version_range, ..self.clone() })
    }
}

/// The action for a versioned link.
#[derive(Clone, Debug, PartialEq)]
pub enum PinAction {
    /// The version is replaced with that of the release.
    Pin(VersionChange),
    /// The link is left unchanged.
    Skip(SkipReason),
    /// The link targets a mutable ref, and no rule matches it.
    UnmatchedMutableRef,
    /// The link targets a fixed version, and no rule matches it.
    UnmatchedImmutableRef,
    /// The link targets the temporary preview deployment of a pull request.
    Preview,
}

/// Counts of pinned and unmatched links.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PinStats {
    /// The number of pinned links.
    pub pinned_count: usize,
    /// The number of links to mutable refs or previews that no rule matches.
    pub unmatched_count: usize,
}

impl PinStats {
    /// Increments the counter that corresponds to `action`, if any.
    pub fn record_action(&mut self, action: &PinAction) {
        self.pinned_count += usize::from(matches!(action, PinAction::Pin(_)));
        self.unmatched_count +=
            usize::from(matches!(action, PinAction::UnmatchedMutableRef | PinAction::Preview));
    }
}

impl std::iter::Sum for PinStats {
    fn sum<I: Iterator<Item = Self>>(all_stats: I) -> Self {
        all_stats.fold(Self::default(), |total, stats| Self {
            pinned_count: total.pinned_count + stats.pinned_count,
            unmatched_count: total.unmatched_count + stats.unmatched_count,
        })
    }
}

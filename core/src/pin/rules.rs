//! Classifies a URL independently of its context. Presets are expanded to the same rules.

use std::sync::Arc;

use super::action::{PinAction, SkipReason, VersionChange};
use super::pattern::{UrlPattern, strip_archive_suffix};
use super::refs::{
    BRANCH_ONLY_ROUTES, NON_REF_ROUTES, classify_unmatched_url, get_previous_segment,
    is_commit_hash, is_mutable_ref, is_version,
};
use super::release::Release;
use super::repository::GitTree;

pub(crate) const DEFAULT_BRANCHES: [&str; 3] = ["develop", "main", "master"];

/// Maps the refs of the URLs that match a pattern to the ref of one release.
#[derive(Clone, Debug)]
pub(crate) struct UrlRule {
    pattern: UrlPattern,
    /// The refs to replace.
    from: Vec<String>,
    /// The new ref, or the reason that there is none.
    to: Result<String, SkipReason>,
    /// The ref of the older release that is also bumped.
    pub old_ref: Option<String>,
    /// Templates for the version names that the target site uses.
    pub version_templates: Vec<String>,
    /// The paths that exist at the new ref, if known.
    pub tree: Option<Arc<GitTree>>,
}

impl UrlRule {
    pub(crate) fn new(
        url: &str,
        from: &[impl AsRef<str>],
        to: Result<String, SkipReason>,
    ) -> Result<Self, String> {
        let from = from.iter().map(|name| name.as_ref().to_owned()).collect();
        Ok(Self {
            pattern: UrlPattern::parse_ref_template(url)?,
            from,
            to,
            old_ref: None,
            version_templates: Vec::new(),
            tree: None,
        })
    }

    /// Returns the offsets in `url` at which this rule's ref could start.
    fn find_ref_offsets(&self, url: &str) -> Vec<usize> {
        let mut offsets = self.pattern.find_ref_offsets(url);
        offsets.retain(|&start| {
            let previous = get_previous_segment(url, start);
            !NON_REF_ROUTES.contains(&previous) || self.pattern.has_segment_before_ref(previous)
        });
        offsets
    }

    /// Returns the action for `url`, or `None` unless this rule lists the ref at `start`.
    fn classify_listed_ref(
        &self,
        url: &str,
        start: usize,
        should_pin_latest: bool,
    ) -> Option<PinAction> {
        // A tag replaces the fully qualified branch name, including `refs/heads/`.
        let rest = url[start..].strip_prefix("refs/heads/").unwrap_or(&url[start..]);
        let matches_ref = |name: &&str| {
            rest.strip_prefix(name).is_some_and(|suffix| self.pattern.matches_suffix(suffix))
        };
        if self.to.as_deref().is_ok_and(|new_ref| matches_ref(&new_ref)) {
            return Some(PinAction::Skip(SkipReason::AlreadyPinned));
        }
        let branches =
            self.from.iter().map(String::as_str).chain(should_pin_latest.then_some("latest"));
        let branch = branches.filter(matches_ref).max_by_key(|name| name.len());
        let Some(matched_ref) = branch.or(self.old_ref.as_deref().filter(matches_ref)) else {
            if !matches_ref(&"latest") {
                return None;
            }
            return Some(PinAction::Skip(match self.to {
                Ok(_) | Err(SkipReason::NoRelease) => SkipReason::LatestAlias,
                Err(reason) => reason,
            }));
        };
        let end = url.len() - rest.len() + matched_ref.len();
        Some(match &self.to {
            _ if BRANCH_ONLY_ROUTES.contains(&get_previous_segment(url, start)) => {
                PinAction::Skip(SkipReason::EditUrl)
            }
            // GitLab would look for a branch with the tag's name.
            _ if url.contains("ref_type=heads") => PinAction::Skip(SkipReason::ExplicitBranch),
            Err(reason) => PinAction::Skip(*reason),
            Ok(_)
                if self.tree.as_ref().is_some_and(|tree| !tree.contains_url_path(&url[end..])) =>
            {
                PinAction::Skip(SkipReason::NotInRelease)
            }
            Ok(to) => PinAction::Pin(VersionChange {
                version_range: start..end,
                new_version: to.clone(),
                is_bump: branch.is_none(),
            }),
        })
    }

    /// Returns the action for a ref at `start` that no rule lists. If `is_unambiguous` is false,
    /// as with `**`, only a segment that is recognizable as a version or mutable ref has one.
    fn classify_unlisted_ref(
        &self,
        url: &str,
        start: usize,
        release: Option<&Release>,
        is_unambiguous: bool,
    ) -> Option<PinAction> {
        let rest = url[start..].trim_start_matches("refs/tags/").trim_start_matches("refs/heads/");
        let name =
            strip_archive_suffix(rest.split(['/', '?', '#', ',']).next().unwrap_or_default());
        if !name.is_empty() && !self.pattern.matches_suffix(&rest[name.len()..]) {
            return None;
        }
        let two_segments = rest.split(['/', '?', '#']).take(2).collect::<Vec<_>>().join("/");
        let linked_release = self.version_templates.iter().find_map(|template| {
            Release::from_ref_name(
                if template.contains('/') { &two_segments } else { name },
                template,
            )
        });
        Some(PinAction::Skip(match linked_release {
            Some(linked_release)
                if release.is_some_and(|release| linked_release.is_before(release)) =>
            {
                SkipReason::OlderRelease
            }
            Some(_) => SkipReason::OtherVersion,
            None if name.contains(['{', '|', '%']) => SkipReason::TemplatedVersion,
            None if is_commit_hash(name)
                || (is_version(name) && self.version_templates.is_empty()) =>
            {
                SkipReason::OtherVersion
            }
            None if is_version(name) => SkipReason::MalformedVersion,
            None if !is_unambiguous && !is_mutable_ref(name) => return None,
            None if name.is_empty() => SkipReason::NoVersion,
            None if Release::find_versions(&two_segments).next().is_some()
                && !is_mutable_ref(name) =>
            {
                SkipReason::OtherVersion
            }
            None => return Some(PinAction::UnmatchedMutableRef),
        }))
    }
}

/// The pin rules of one site for one release.
#[derive(Debug, Default)]
pub(crate) struct PinRules {
    /// The rules in priority order: the first that lists a URL's ref applies.
    pub url_rules: Vec<UrlRule>,
    keep_patterns: Vec<UrlPattern>,
    pub should_pin_latest: bool,
}

impl PinRules {
    /// Exempts `url` and every URL below it from pinning.
    pub(crate) fn add_keep_pattern(&mut self, url: &str) -> Result<(), String> {
        self.keep_patterns.push(UrlPattern::parse_prefix(url)?);
        Ok(())
    }

    /// Returns the action for `url`, or `None` if it is unversioned.
    pub(super) fn classify_url(&self, url: &str, release: Option<&Release>) -> Option<PinAction> {
        let mut candidates = Vec::new();
        for rule in &self.url_rules {
            let offsets = rule.find_ref_offsets(url);
            candidates.extend(offsets.iter().map(|&start| RefCandidate {
                rule,
                start,
                is_unambiguous: offsets.len() == 1,
            }));
        }
        let action = self
            .classify_listed_ref(url, &candidates)
            .or_else(|| {
                candidates.iter().find_map(|candidate| {
                    candidate.rule.classify_unlisted_ref(
                        url,
                        candidate.start,
                        release,
                        candidate.is_unambiguous,
                    )
                })
            })
            .or_else(|| classify_unmatched_url(url))?;
        let is_kept = self.keep_patterns.iter().any(|pattern| pattern.is_prefix_of(url));
        Some(if is_kept { PinAction::Skip(SkipReason::KeepPattern) } else { action })
    }

    /// Returns the action of the first of `candidates` whose rule lists the ref.
    fn classify_listed_ref(&self, url: &str, candidates: &[RefCandidate<'_>]) -> Option<PinAction> {
        let mut actions = candidates.iter().filter_map(|candidate| {
            candidate.rule.classify_listed_ref(url, candidate.start, self.should_pin_latest)
        });
        let first = actions.next()?;
        if first != PinAction::Skip(SkipReason::LatestAlias) {
            return Some(first);
        }
        // A later rule that lists `latest` overrides an earlier rule that skips it.
        actions.find(|action| matches!(action, PinAction::Pin(_))).or(Some(first))
    }
}

/// An offset in a URL at which a rule's ref could start.
struct RefCandidate<'a> {
    rule: &'a UrlRule,
    start: usize,
    /// Whether `start` is the only candidate offset for `rule`.
    is_unambiguous: bool,
}

//! Heuristics that recognize refs and versions in a URL without a rule.

use std::ops::RangeInclusive;

use super::action::PinAction;
use super::pattern::strip_archive_suffix;

/// Index of the first path segment in a URL split at `/`, after the scheme, `""` and the host.
const FIRST_PATH_SEGMENT_INDEX: usize = 3;

const COMMIT_HASH_LENGTHS: RangeInclusive<usize> = 7..=40;

const MAX_VERSION_COMPONENT_DIGITS: usize = 3;

/// Path segments that name a mutable ref.
const MUTABLE_REFS: [&str; 15] = [
    "HEAD",
    "amd-integration",
    "amd-mainline",
    "amd-master",
    "amd-staging",
    "dev",
    "devel",
    "develop",
    "latest",
    "main",
    "master",
    "nightly",
    "stable",
    "trunk",
    "unstable",
];

/// Forge routes whose next path segment is not a ref.
pub(super) const NON_REF_ROUTES: [&str; 22] = [
    "actions",
    "activity",
    "assets",
    "branches",
    "commit",
    "compare",
    "discussions",
    "graphs",
    "issues",
    "labels",
    "merge_requests",
    "milestone",
    "milestones",
    "network",
    "pipelines",
    "pkgs",
    "pull",
    "pulls",
    "releases",
    "security",
    "wiki",
    "wikis",
];

/// Forge routes whose next path segment must be a branch.
pub(super) const BRANCH_ONLY_ROUTES: [&str; 4] = ["delete", "edit", "new", "upload"];

/// Returns the path segment of `url` that precedes the offset `start`.
pub(super) fn get_previous_segment(url: &str, start: usize) -> &str {
    url[..start].trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// Returns the action for a `url` that no rule matches, or `None` if it is unversioned.
pub(super) fn classify_unmatched_url(url: &str) -> Option<PinAction> {
    let host = url.split(['/', '?', '#']).nth(2)?;
    if host.ends_with(".readthedocs.build") || host.starts_with("deploy-preview-") {
        return Some(PinAction::Preview);
    }
    let (_, name) = find_ref_segment(url)?;
    Some(if is_mutable_ref(name) {
        PinAction::UnmatchedMutableRef
    } else {
        PinAction::UnmatchedImmutableRef
    })
}

/// Returns the offset and name of the first path segment of `url` that could be a ref. A later
/// segment such as `main` is a directory.
fn find_ref_segment(url: &str) -> Option<(usize, &str)> {
    let path = url.split(['?', '#']).next()?;
    let mut start = 0;
    for (index, segment) in path.split('/').enumerate() {
        let name = strip_archive_suffix(segment);
        if ["issues", "pull", "merge_requests", "discussions"].contains(&name) {
            return None;
        }
        if index >= FIRST_PATH_SEGMENT_INDEX
            && (is_mutable_ref(name) || is_version(name) || is_commit_hash(name))
        {
            return Some((start, name));
        }
        start += segment.len() + 1;
    }
    None
}

/// Returns the `url` pattern and the `from` ref of a rule that would match `url`, or `None`
/// unless `url` targets a mutable ref.
pub fn suggest_rule(url: &str) -> Option<(String, &str)> {
    let (start, name) = find_ref_segment(url).filter(|(_, name)| is_mutable_ref(name))?;
    let prefix = url[..start].trim_end_matches("refs/heads/");
    let route = get_previous_segment(prefix, prefix.len());
    let is_view = ["archive", "blame", "blob", "commits", "raw", "tree"].contains(&route)
        || BRANCH_ONLY_ROUTES.contains(&route);
    let prefix = if is_view {
        format!("{}*/", &prefix[..prefix.len() - route.len() - 1])
    } else {
        prefix.to_owned()
    };
    Some((format!("{prefix}{{ref}}/"), name))
}

pub(super) fn is_mutable_ref(segment: &str) -> bool {
    MUTABLE_REFS.contains(&segment)
}

pub(super) fn is_commit_hash(segment: &str) -> bool {
    COMMIT_HASH_LENGTHS.contains(&segment.len())
        && segment.bytes().all(|byte| byte.is_ascii_hexdigit())
        && !segment.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns whether `segment` is a version such as `v1.2` or `docs-6.3.3`, and not an arXiv
/// identifier such as `2305.14314`.
pub(super) fn is_version(segment: &str) -> bool {
    let number = segment
        .trim_start_matches(|character: char| character.is_ascii_alphabetic() || character == '-');
    let numbers = number.split('-').next().unwrap_or_default();
    let is_version_component = |part: &str| {
        (1..=MAX_VERSION_COMPONENT_DIGITS).contains(&part.len())
            && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    numbers.contains('.') && numbers.split('.').all(is_version_component)
}

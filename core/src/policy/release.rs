//! Detects the release that is being built, from the ref that Read the Docs, CI or git reports.

use std::path::Path;

use crate::pin::Release;
use crate::system::{System, git};

/// The environment variables in which GitHub Actions and GitLab CI name the ref, by priority.
const CI_REF_VARIABLES: [&str; 4] =
    ["GITHUB_REF_NAME", "CI_COMMIT_TAG", "CI_COMMIT_BRANCH", "CI_COMMIT_REF_NAME"];

const READ_THE_DOCS_ORIGIN: &str = "Read the Docs version";

/// A release and its origin.
#[derive(Clone, Debug)]
pub(super) struct DetectedRelease {
    pub release: Release,
    /// A description for messages, such as "git tag v7.0.0".
    pub origin: String,
    /// The tag or branch that is being built, if the release was parsed from one.
    pub git_ref: Option<String>,
}

/// The reason why no release is being built.
#[derive(Clone, Debug)]
pub(super) enum NoReleaseReason {
    /// This is an ordinary development build.
    Development,
    /// `HEAD` has this tag, which matches no release template.
    UnmatchedTag(String),
    /// Git failed with this message.
    GitFailed(String),
}

pub(super) type DetectionResult = Result<DetectedRelease, NoReleaseReason>;

pub(super) struct ReleaseDetector<'a> {
    pub system: &'a dyn System,
    pub root: &'a Path,
    /// The templates of release ref names. For equal versions, the earlier template has priority.
    pub templates: &'a [String],
}

impl ReleaseDetector<'_> {
    /// Detects the release. A ref that Read the Docs or CI names overrides the refs in git.
    pub(super) fn detect_release(&self) -> DetectionResult {
        self.detect_from_read_the_docs()
            .or_else(|| self.detect_from_ci())
            .unwrap_or_else(|| self.detect_from_git())
    }

    /// Returns the tag of `release`. If no such tag exists yet, returns the name that the template
    /// of the newest release tag gives it, or else the first template. Returns `None` if there are
    /// no templates.
    pub(super) fn resolve_release_tag(&self, release: &Release) -> Option<String> {
        let default_template = self.templates.first()?.as_str();
        let tags = git::list_tags(self.system, self.root).unwrap_or_default();
        let release_tags = self.match_release_tags(&tags);
        if let Some(tag) = release_tags.iter().rfind(|tag| tag.release.is_same_version(release)) {
            return Some(tag.name.to_owned());
        }
        let template = find_newest_tag(&release_tags).map_or(default_template, |tag| tag.template);
        Some(release.expand_template(template))
    }

    /// Parses `ref_name` with the first template that matches it. `ref_kind` starts the `origin`.
    fn parse_ref(&self, ref_kind: &str, ref_name: &str) -> Option<DetectedRelease> {
        let release = self
            .templates
            .iter()
            .find_map(|template| Release::from_ref_name(ref_name, template))?;
        Some(DetectedRelease {
            release,
            origin: format!("{ref_kind} {ref_name}"),
            git_ref: Some(ref_name.to_owned()),
        })
    }

    /// Detects the release from the version slug, or else from the branch or tag of that version.
    /// Returns `None` outside a Read the Docs build.
    fn detect_from_read_the_docs(&self) -> Option<DetectionResult> {
        let slug = self.system.get_env_var("READTHEDOCS_VERSION");
        let ref_names = ["READTHEDOCS_GIT_IDENTIFIER", "READTHEDOCS_VERSION_NAME"]
            .map(|variable| self.system.get_env_var(variable));
        if slug.is_none() && ref_names.iter().all(Option::is_none) {
            return None;
        }
        let version_type = self.system.get_env_var("READTHEDOCS_VERSION_TYPE").unwrap_or_default();
        // The version of a pull request preview is the number of the pull request.
        if version_type == "external" {
            return Some(Err(NoReleaseReason::Development));
        }
        let ref_release =
            ref_names.iter().flatten().find_map(|name| self.parse_ref(READ_THE_DOCS_ORIGIN, name));
        if let Some(slug) = slug
            && let Some(release) = self.parse_slug(&slug)
        {
            let origin = format!("{READ_THE_DOCS_ORIGIN} {slug}");
            let git_ref = ref_release.and_then(|detected| detected.git_ref).or(Some(slug));
            return Some(Ok(DetectedRelease { release, origin, git_ref }));
        }
        Some(match ref_release {
            Some(detected) => Ok(detected),
            // For `stable`, the identifier may be the commit hash rather than the tag.
            None if version_type == "tag" => self.detect_from_git(),
            None => Err(NoReleaseReason::Development),
        })
    }

    /// Parses a Read the Docs `slug`, which has a hyphen for each slash in the branch name.
    fn parse_slug(&self, slug: &str) -> Option<Release> {
        self.templates
            .iter()
            .find_map(|template| Release::from_ref_name(slug, &template.replace('/', "-")))
    }

    /// Returns `None` if none of [`CI_REF_VARIABLES`] is set.
    fn detect_from_ci(&self) -> Option<DetectionResult> {
        let ref_name =
            CI_REF_VARIABLES.into_iter().find_map(|variable| self.system.get_env_var(variable))?;
        let is_tag = self.system.get_env_var("CI_COMMIT_TAG").is_some()
            || self.system.get_env_var("GITHUB_REF_TYPE").is_some_and(|ref_type| ref_type == "tag");
        Some(match self.parse_ref("the CI ref", &ref_name) {
            Some(detected) => Ok(detected),
            None if is_tag => Err(NoReleaseReason::UnmatchedTag(ref_name)),
            None => Err(NoReleaseReason::Development),
        })
    }

    /// Tries the checked-out branch, the newest tag at `HEAD`, and then the remote branch of a
    /// detached `HEAD`.
    fn detect_from_git(&self) -> DetectionResult {
        let head =
            git::read_head_refs(self.system, self.root).map_err(NoReleaseReason::GitFailed)?;
        if let Some(branch) = &head.branch
            && let Some(detected) = self.parse_ref("git branch", branch)
        {
            return Ok(detected);
        }
        if let Some(tag) = find_newest_tag(&self.match_release_tags(&head.tags))
            && let Some(detected) = self.parse_ref("git tag", tag.name)
        {
            return Ok(detected);
        }
        // Several remote branches are ambiguous: a new release branch has the commit of `develop`.
        if head.branch.is_none()
            && let [branch] = &head.remote_branches[..]
            && let Some(detected) = self.parse_ref("git branch", branch)
        {
            return Ok(detected);
        }
        let first_tag = head.tags.into_iter().next();
        Err(first_tag.map_or(NoReleaseReason::Development, NoReleaseReason::UnmatchedTag))
    }

    /// Returns every match of one of `tags` with a template, in ascending order of priority.
    fn match_release_tags<'a>(&'a self, tags: &'a [String]) -> Vec<ReleaseTag<'a>> {
        let mut release_tags = Vec::new();
        for template in self.templates.iter().rev() {
            for name in tags {
                if let Some(release) = Release::from_ref_name(name, template) {
                    release_tags.push(ReleaseTag { name, template, release });
                }
            }
        }
        release_tags
    }
}

/// A tag whose name matches a release template.
struct ReleaseTag<'a> {
    name: &'a str,
    template: &'a str,
    release: Release,
}

/// Returns the tag with the highest version, or the last such tag if there are several.
fn find_newest_tag<'a>(tags: &'a [ReleaseTag<'a>]) -> Option<&'a ReleaseTag<'a>> {
    tags.iter().max_by_key(|tag| &tag.release)
}

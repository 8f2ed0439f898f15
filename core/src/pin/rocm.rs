//! The `rocm` and `rocm-github` presets: rules for ROCm's documentation and repositories.

use std::collections::BTreeMap;

use super::action::SkipReason;
use super::release::Release;
use super::rules::UrlRule;
use crate::markup::yaml;
use crate::markup::yaml::YamlError;

const DOCS_URL: &str = "https://rocm.docs.amd.com";

const GITHUB_URL_PATTERNS: [&str; 6] = [
    "https://github.com/ROCm/NAME/blob/{ref}/",
    "https://github.com/ROCm/NAME/tree/{ref}/",
    "https://github.com/ROCm/NAME/raw/{ref}/",
    "https://github.com/ROCm/NAME/commits/{ref}/",
    "https://github.com/ROCm/NAME/archive/{ref}/",
    "https://raw.githubusercontent.com/ROCm/NAME/{ref}/",
];

const DEVELOPMENT_BRANCHES: [&str; 7] =
    ["develop", "main", "master", "amd-staging", "amd-master", "amd-mainline", "amd-integration"];

/// Templates for the documentation version, the branch, the tag and a preview release.
pub(crate) const RELEASE_TEMPLATES: [&str; 4] =
    [DOCS_TEMPLATE, BRANCH_TEMPLATE, TAG_TEMPLATE, PREVIEW_TEMPLATE];
const DOCS_TEMPLATE: &str = "docs-{version}";
const BRANCH_TEMPLATE: &str = "docs/{version}";
const TAG_TEMPLATE: &str = "rocm-{version}";
const PREVIEW_TEMPLATE: &str = "{major}.{minor}.{patch}-preview";

/// Projects that are versioned independently of ROCm.
const INDEPENDENT_PROJECTS: [&str; 5] =
    ["ai-developer-hub", "install-on-windows", "radeon", "radeon-ryzen", "rocm-docs-core"];

/// Repositories without ROCm tags, which follow upstream releases or their own.
const UNTAGGED_REPOSITORIES: [&str; 16] = [
    "apex",
    "bitsandbytes",
    "deepspeed",
    "flash-attention",
    "gpuaidev",
    "jax",
    "mad",
    "megatron-lm",
    "pytorch",
    "rocm-docs-core",
    "tensorflow-upstream",
    "transformerengine",
    "triton",
    "vllm",
    "xformers",
    "xla",
];

const LICENSE_FILE_STEMS: [&str; 4] = ["license", "licence", "copying", "copyright"];

#[derive(Clone, Debug, Default)]
struct Project {
    development_branch: Option<String>,
    valid_versions: Vec<Release>,
    /// Whether the project's `target` URL has no `${version}` placeholder.
    is_unversioned: bool,
}

/// The entries of `projects.yaml`, keyed by project name in URLs. ROCm's main site has the key `""`.
#[derive(Clone, Debug, Default)]
pub(crate) struct RocmProjects(BTreeMap<String, Project>);

impl RocmProjects {
    pub(crate) fn parse(source: &str) -> Result<Self, YamlError> {
        let scalars = yaml::parse_scalars(source)?;
        let mut projects_by_key: BTreeMap<&str, (Option<String>, Project)> = BTreeMap::new();
        for scalar in &scalars {
            let [section, key, field @ ..] = scalar.key_path.as_slice() else { continue };
            if section != "projects" {
                continue;
            }
            let (name, project) = projects_by_key.entry(key).or_default();
            let value = &scalar.value;
            match field.first().map(String::as_str) {
                None | Some("target") if value.starts_with(DOCS_URL) => {
                    let project_path =
                        value.split_once("/projects/").map_or("", |(_, project_path)| project_path);
                    *name = project_path.split('/').next().map(str::to_ascii_lowercase);
                    project.is_unversioned = !value.contains("${version}");
                }
                Some("development_branch") => project.development_branch = Some(value.clone()),
                Some("valid_versions") => {
                    project.valid_versions.extend(Release::from_ref_name(value, DOCS_TEMPLATE));
                }
                _ => {}
            }
        }
        if projects_by_key.is_empty() {
            let message =
                "expected a `projects:` mapping, as in rocm-docs-core's projects.yaml".into();
            return Err(YamlError { line: 1, message });
        }
        Ok(Self(
            projects_by_key
                .into_values()
                .filter_map(|(name, project)| Some((name?, project)))
                .collect(),
        ))
    }
}

impl Project {
    /// Returns the version of this project's documentation that corresponds to `release`.
    fn resolve_docs_version(&self, release: Option<&Release>) -> Result<String, SkipReason> {
        if self.is_unversioned && self.valid_versions.is_empty() {
            return Err(SkipReason::IndependentlyVersioned);
        }
        let release = release.ok_or(SkipReason::NoRelease)?;
        let latest_compatible =
            self.valid_versions.iter().filter(|version| !release.is_before(version)).max();
        match latest_compatible.or(self.valid_versions.iter().min()) {
            Some(_) if release.is_preview() => Err(SkipReason::IndependentlyVersioned),
            Some(version) => Ok(format!("docs-{version}")),
            None if release.is_preview() => Ok(release.to_string()),
            None => Ok(format!("docs-{release}")),
        }
    }
}

/// Builds the rules of the `rocm` preset. Project-specific rules precede the general ones.
pub(crate) fn build_docs_rules(
    projects: &RocmProjects,
    release: Option<&Release>,
    old_release: Option<&Release>,
) -> Result<Vec<UrlRule>, String> {
    let mut projects = projects.0.clone();
    for name in INDEPENDENT_PROJECTS {
        projects.entry(name.into()).or_default().is_unversioned = true;
    }
    let is_standard_branch = |branch: &String| DEVELOPMENT_BRANCHES.contains(&branch.as_str());
    projects.retain(|_, project| {
        project.is_unversioned
            || !project.valid_versions.is_empty()
            || !project.development_branch.iter().all(is_standard_branch)
    });
    let default_projects = ["*", ""].map(|name| (name.to_owned(), Project::default()));
    let mut rules = Vec::new();
    for (name, project) in projects.into_iter().chain(default_projects) {
        let project_path =
            if name.is_empty() { String::new() } else { format!("/projects/{name}") };
        let branches: Vec<&str> =
            DEVELOPMENT_BRANCHES.into_iter().chain(project.development_branch.as_deref()).collect();
        let mut rule = UrlRule::new(
            &format!("{DOCS_URL}{project_path}/en/{{ref}}/"),
            &branches,
            project.resolve_docs_version(release),
        )?;
        rule.old_ref = project.resolve_docs_version(old_release).ok();
        rule.version_templates = [DOCS_TEMPLATE, PREVIEW_TEMPLATE].map(str::to_owned).into();
        rules.push(rule);
    }
    Ok(rules)
}

/// Builds the rules of the `rocm-github` preset. Exceptions precede the general rule.
pub(crate) fn build_github_rules(
    release: Option<&Release>,
    old_release: Option<&Release>,
) -> Result<Vec<UrlRule>, String> {
    let mut rules = Vec::new();
    for url in GITHUB_URL_PATTERNS {
        let any_repository_pattern = url.replace("NAME", "*");
        let mut exceptions: Vec<(String, SkipReason)> = Vec::new();
        for file_stem in LICENSE_FILE_STEMS {
            exceptions
                .push((format!("{any_repository_pattern}**/{file_stem}"), SkipReason::LicenseFile));
            exceptions.push((
                format!("{any_repository_pattern}**/{file_stem}*"),
                SkipReason::LicenseFile,
            ));
        }
        exceptions.extend(
            UNTAGGED_REPOSITORIES
                .map(|name| (url.replace("NAME", name), SkipReason::IndependentlyVersioned)),
        );
        for (url, reason) in exceptions {
            let mut rule = UrlRule::new(&url, &DEVELOPMENT_BRANCHES, Err(reason))?;
            rule.old_ref = format_tag(old_release).ok();
            rules.push(rule);
        }
        let mut rule =
            UrlRule::new(&any_repository_pattern, &DEVELOPMENT_BRANCHES, format_tag(release))?;
        rule.old_ref = format_tag(old_release).ok();
        rules.push(rule);
    }
    for rule in &mut rules {
        rule.version_templates = [TAG_TEMPLATE, BRANCH_TEMPLATE].map(str::to_owned).into();
    }
    Ok(rules)
}

/// Returns the git tag of `release`. Only final releases are tagged.
fn format_tag(release: Option<&Release>) -> Result<String, SkipReason> {
    let release = release.ok_or(SkipReason::NoRelease)?;
    if release.is_final() {
        Ok(format!("rocm-{}", release.to_three_components()))
    } else {
        Err(SkipReason::NoTag)
    }
}

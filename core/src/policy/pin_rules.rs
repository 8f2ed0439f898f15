//! Builds URL rules from `pin.rules` and from the presets.

use std::iter;
use std::path::PathBuf;
use std::sync::Arc;

use super::pin_settings::PinOptions;
use super::release::{DetectedRelease, ReleaseDetector};
use crate::cache::Cache;
use crate::diagnostic::{Error, Result};
use crate::pin::repository::{self, GitTree};
use crate::pin::rocm::{self, RocmProjects};
use crate::pin::rules::{DEFAULT_BRANCHES, PinRules, UrlRule};
use crate::pin::{Release, SkipReason};
use crate::system::{System, git};
use crate::workspace::{GeneratorConfig, Site};

/// The parsed `projects.yaml` files, keyed by path.
pub(super) type RocmProjectsCache = Cache<PathBuf, Result<Arc<RocmProjects>>>;

/// Builds the rules that `pin.rules`, `pin.keep` and `pin.latest` define.
pub(super) fn build_configured_rules(
    site: &Site,
    detected: Option<&DetectedRelease>,
    options: &PinOptions,
) -> Result<PinRules> {
    let config = &site.config().pin;
    let mut rules = PinRules::default();
    rules.should_pin_latest = config.latest || options.pins_latest;
    for (index, rule_config) in config.rules.iter().enumerate() {
        let template = &rule_config.to;
        Release::validate_template(template).map_err(|message| {
            site.build_config_error(&format!("pin.rules[{index}].to"), message)
        })?;
        let target_ref = resolve_target_ref(site, template, detected);
        let source_refs =
            rule_config.from.clone().unwrap_or_else(|| DEFAULT_BRANCHES.map(str::to_owned).into());
        let raw_content_pattern = repository::derive_raw_url_pattern(&rule_config.url);
        for pattern in iter::once(&rule_config.url).chain(&raw_content_pattern) {
            let mut rule =
                UrlRule::new(pattern, &source_refs, target_ref.clone()).map_err(|message| {
                    site.build_config_error(&format!("pin.rules[{index}].url"), message)
                })?;
            rule.old_ref =
                options.old_release.as_ref().map(|release| release.expand_template(template));
            rule.version_templates = vec![template.clone()];
            rules.url_rules.push(rule);
        }
    }
    for (index, pattern) in config.keep.iter().enumerate() {
        rules
            .add_keep_pattern(pattern)
            .map_err(|message| site.build_config_error(&format!("pin.keep[{index}]"), message))?;
    }
    Ok(rules)
}

/// Expands `template`, the `to` of a rule, or returns the reason why the rule cannot apply.
fn resolve_target_ref(
    site: &Site,
    template: &str,
    detected: Option<&DetectedRelease>,
) -> Result<String, SkipReason> {
    let detected = detected.ok_or(SkipReason::NoRelease)?;
    // Building the tag `3.0.0` does not imply that a tag `v3.0.0` exists.
    if template == "v{version}"
        && site.config().pin.releases.is_none()
        && detected.git_ref == Some(detected.release.to_string())
    {
        return Err(SkipReason::NoTag);
    }
    Ok(detected.release.expand_template(template))
}

/// Builds the rules of the `repository` preset, which pin links into the project's own repository.
pub(super) fn build_repository_rules(
    site: &Site,
    detector: &ReleaseDetector<'_>,
    detected: Option<&DetectedRelease>,
    old_release: Option<&Release>,
) -> Result<Vec<UrlRule>, String> {
    let system = detector.system;
    let patterns = build_repository_patterns(system, site);
    if patterns.is_empty() {
        return Ok(Vec::new());
    }
    let mut branches = repository::DEVELOPMENT_BRANCHES.map(str::to_owned).to_vec();
    let mut target_ref = Err(SkipReason::NoRelease);
    let mut old_ref = None;
    let mut tree = None;
    if let Some(DetectedRelease { release, git_ref, .. }) = detected
        && let Some(ref_name) = git_ref.clone().or_else(|| detector.resolve_release_tag(release))
    {
        branches.extend(git::find_default_branch(system, &site.root));
        // A shallow checkout may have the commit of `git_ref` without the ref itself.
        let revision =
            if git_ref.is_some() { "HEAD".to_owned() } else { format!("refs/tags/{ref_name}") };
        let tree_paths = git::list_tree_paths(system, &site.root, &revision).ok();
        tree = tree_paths.map(|paths| Arc::new(GitTree::new(paths)));
        old_ref = old_release.and_then(|release| detector.resolve_release_tag(release));
        target_ref = Ok(ref_name);
    }
    let mut rules = Vec::new();
    for pattern in patterns {
        let mut rule = UrlRule::new(&pattern, &branches, target_ref.clone())?;
        rule.old_ref = old_ref.clone();
        rule.version_templates = detector.templates.to_vec();
        rule.tree = tree.clone();
        rules.push(rule);
    }
    Ok(rules)
}

/// Returns the URL patterns of the repositories that the git remotes and the generator's config name.
fn build_repository_patterns(system: &dyn System, site: &Site) -> Vec<String> {
    let remote_urls = git::list_remote_urls(system, &site.root).unwrap_or_default();
    let configured_url = match &site.generator {
        Some(GeneratorConfig::MdBook(book)) => book.repository_url(),
        Some(GeneratorConfig::Sphinx(sphinx)) => sphinx.repository_url.as_deref(),
        None => None,
    };
    let urls = remote_urls.iter().map(String::as_str).chain(configured_url);
    urls.flat_map(repository::build_url_patterns).collect()
}

/// Builds the rules of the `rocm` preset.
pub(super) fn build_rocm_docs_rules(
    projects: &RocmProjects,
    detected: Option<&DetectedRelease>,
    old_release: Option<&Release>,
) -> Result<Vec<UrlRule>, String> {
    // ROCm versions have three components, so 7.0 means 7.0.0. A version from a ref is unchanged.
    let release = detected.map(|detected| match detected.git_ref {
        Some(_) => detected.release.clone(),
        None => detected.release.to_three_components(),
    });
    let old_release = old_release.map(Release::to_three_components);
    rocm::build_docs_rules(projects, release.as_ref(), old_release.as_ref())
}

/// Loads the `projects.yaml` that `pin.projects` or `options` names, or else returns the default.
pub(super) fn load_rocm_projects(
    system: &dyn System,
    site: &Site,
    options: &PinOptions,
    cache: &RocmProjectsCache,
) -> Result<Arc<RocmProjects>> {
    let path = match (&site.config().pin.projects, &options.projects_path) {
        (Some(raw_path), _) => {
            site.layered_config.resolve_config_path(system, "pin.projects", raw_path)?
        }
        (None, Some(path)) => path.clone(),
        (None, None) => return Ok(Arc::default()),
    };
    cache.get_or_load(path.clone(), || {
        RocmProjects::parse(system.read_source(&path)?.text())
            .map(Arc::new)
            .map_err(|error| Error::with_line(&path, error.line, error.message))
    })
}

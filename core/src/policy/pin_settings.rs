//! Resolves the release and the pin rules of a site.

use std::path::PathBuf;

use super::pin_rules::{
    RocmProjectsCache, build_configured_rules, build_repository_rules, build_rocm_docs_rules,
    load_rocm_projects,
};
use super::release::{DetectedRelease, DetectionResult, NoReleaseReason, ReleaseDetector};
use crate::config::Preset;
use crate::diagnostic::{Error, Result};
use crate::english::inflection::format_count;
use crate::pin::{PinStats, Pinner, Release, rocm};
use crate::system::System;
use crate::workspace::{GeneratorConfig, Site};

const RELEASE_VARIABLE: &str = "TERMPIN_RELEASE";

/// The options that the command line or a generator adds to the `[pin]` table.
#[derive(Clone, Debug, Default)]
pub struct PinOptions {
    /// A release, and the name of the option that set it.
    pub release: Option<(String, &'static str)>,
    /// An older release whose links are updated too.
    pub old_release: Option<Release>,
    /// The presets to apply in addition to `pin.preset`.
    pub presets: Vec<Preset>,
    /// Whether links to `latest` are pinned.
    pub pins_latest: bool,
    /// Whether URLs in code are pinned.
    pub pins_code: bool,
    /// The path of `projects.yaml` to use if `pin.projects` is not set.
    pub projects_path: Option<PathBuf>,
}

/// The pin rules of a site, and the release that is being built, if any.
#[derive(Debug)]
pub struct PinSettings {
    /// Without a release, the pinner classifies links but rewrites none.
    pub pinner: Pinner,
    detection: DetectionResult,
    /// Whether there is a preset or an element of `pin.rules`.
    is_configured: bool,
    release_templates: Vec<String>,
}

impl PinSettings {
    pub(super) fn resolve(
        system: &dyn System,
        site: &Site,
        options: &PinOptions,
        projects_cache: &RocmProjectsCache,
    ) -> Result<Self> {
        let presets = collect_presets(site, options);
        let release_templates = resolve_release_templates(site, &presets)?;
        let is_configured = !presets.is_empty() || !site.config().pin.rules.is_empty();
        let detector = ReleaseDetector { system, root: &site.root, templates: &release_templates };
        let detection = match parse_explicit_release(system, site, options)? {
            Some(explicit_release) => Ok(explicit_release),
            None if is_configured => detector.detect_release(),
            None => Err(NoReleaseReason::Development),
        };
        let detected = detection.as_ref().ok();
        let release = detected.map(|detected| &detected.release);
        let old_release = options.old_release.as_ref();

        let mut rules = build_configured_rules(site, detected, options)?;
        for preset in presets {
            let preset_rules = match preset {
                Preset::Repository => {
                    build_repository_rules(site, &detector, detected, old_release)
                }
                Preset::Rocm => {
                    let projects = load_rocm_projects(system, site, options, projects_cache)?;
                    build_rocm_docs_rules(&projects, detected, old_release)
                }
                Preset::RocmGithub => rocm::build_github_rules(release, old_release),
            };
            rules.url_rules.extend(
                preset_rules.map_err(|message| site.build_config_error("pin.preset", message))?,
            );
        }
        let pinner = Pinner {
            rules,
            release: release.cloned(),
            old_release: old_release.cloned(),
            should_pin_code: options.pins_code,
        };
        Ok(Self { pinner, detection, is_configured, release_templates })
    }

    /// Returns the pinner if there is a release and at least one rule.
    pub fn get_active_pinner(&self) -> Option<&Pinner> {
        (self.detection.is_ok() && !self.pinner.rules.url_rules.is_empty()).then_some(&self.pinner)
    }

    /// Returns the release that was detected or set explicitly.
    pub fn release(&self) -> Option<&Release> {
        self.pinner.release.as_ref()
    }

    /// Returns the release and its origin, or an `Err` with the reason why no link will be pinned.
    pub fn describe_status(&self) -> Result<String, String> {
        match &self.detection {
            Ok(DetectedRelease { release, origin, .. }) if self.get_active_pinner().is_some() => {
                Ok(format!("{release} (from {origin})"))
            }
            Ok(DetectedRelease { release, origin, .. }) => {
                let reason = if self.is_configured {
                    "neither a git remote nor the site's config names a repository on GitHub or GitLab; add [[pin.rules]] to termpin.toml"
                } else {
                    "no rule says which links to pin; in termpin.toml, set pin.preset or add [[pin.rules]]"
                };
                Err(format!("{origin} names the release {release}, but {reason}"))
            }
            Err(NoReleaseReason::Development) => Err("no release is named".into()),
            Err(NoReleaseReason::UnmatchedTag(tag)) => Err(format!(
                "no release is named, since the tag {tag} matches none of pin.releases ({})",
                self.release_templates.join(", ")
            )),
            Err(NoReleaseReason::GitFailed(message)) => {
                Err(format!("no release is named, since git failed: {message}"))
            }
        }
    }

    /// Returns the warning that a build emits if there is a release but no rule, or if git failed.
    pub(crate) fn format_warning(&self) -> Option<String> {
        match self.detection {
            Ok(_) | Err(NoReleaseReason::GitFailed(_)) => self.describe_status().err(),
            Err(NoReleaseReason::Development | NoReleaseReason::UnmatchedTag(_)) => None,
        }
    }

    /// Returns the line that a build logs about pinning, or `None` if pinning is not configured or
    /// [`Self::format_warning`] already reports the status.
    pub fn format_summary(&self, stats: PinStats) -> Option<String> {
        match self.describe_status() {
            Ok(release) => Some(format!(
                "pinned {} to {release}; found {} that no rule covers",
                format_count(stats.pinned_count, "link"),
                format_count(stats.unmatched_count, "moving link")
            )),
            Err(reason) if self.is_configured && self.format_warning().is_none() => {
                Some(format!("{reason}, so no link was pinned"))
            }
            Err(_) => None,
        }
    }
}

/// Fails if the `[pin]` table of `site` is invalid. Does not run git.
pub(super) fn validate_pin_config(
    system: &dyn System,
    site: &Site,
    projects_cache: &RocmProjectsCache,
) -> Result<()> {
    let options = PinOptions::default();
    resolve_release_templates(site, &[])?;
    load_rocm_projects(system, site, &options, projects_cache)?;
    build_configured_rules(site, None, &options)?;
    Ok(())
}

/// Returns the distinct presets of the config and `options`, followed by `rocm` for a ROCm site.
fn collect_presets(site: &Site, options: &PinOptions) -> Vec<Preset> {
    let is_rocm = site.generator.as_ref().is_some_and(GeneratorConfig::is_rocm);
    let implied_presets: &[Preset] = if is_rocm { &[Preset::Rocm] } else { &[] };
    let mut presets = Vec::new();
    for preset in site.config().pin.preset.iter().chain(&options.presets).chain(implied_presets) {
        if !presets.contains(preset) {
            presets.push(*preset);
        }
    }
    presets
}

/// Returns the validated `pin.releases`, or the default templates for `presets`.
fn resolve_release_templates(site: &Site, presets: &[Preset]) -> Result<Vec<String>> {
    let config = &site.config().pin;
    if let Some(templates) = &config.releases {
        for (index, template) in templates.iter().enumerate() {
            Release::validate_template(template).map_err(|message| {
                site.build_config_error(&format!("pin.releases[{index}]"), message)
            })?;
        }
        return Ok(templates.clone());
    }
    let has_rocm_preset = presets.iter().any(|preset| *preset != Preset::Repository);
    let accepts_bare_version = presets.contains(&Preset::Repository)
        || config.rules.iter().any(|rule| rule.to == "{version}");
    let templates: &[&str] = if has_rocm_preset {
        &rocm::RELEASE_TEMPLATES
    } else if accepts_bare_version {
        &["v{version}", "{version}"]
    } else {
        &["v{version}"]
    };
    Ok(templates.iter().copied().map(str::to_owned).collect())
}

/// Parses the first release that is set in `options`, `TERMPIN_RELEASE` or `pin.release`.
fn parse_explicit_release(
    system: &dyn System,
    site: &Site,
    options: &PinOptions,
) -> Result<Option<DetectedRelease>> {
    const CONFIG_KEY: &str = "pin.release";
    let (release, origin) = if let Some((raw_release, option_name)) = &options.release
        && !raw_release.is_empty()
    {
        (parse_release_option(option_name, raw_release)?, *option_name)
    } else if let Some(raw_release) = system.get_env_var(RELEASE_VARIABLE) {
        (parse_release_option(RELEASE_VARIABLE, &raw_release)?, RELEASE_VARIABLE)
    } else if let Some(raw_release) = &site.config().pin.release {
        let release =
            raw_release.parse().map_err(|message| site.build_config_error(CONFIG_KEY, message))?;
        (release, CONFIG_KEY)
    } else {
        return Ok(None);
    };
    Ok(Some(DetectedRelease { release, origin: origin.into(), git_ref: None }))
}

fn parse_release_option(option_name: &str, raw_release: &str) -> Result<Release> {
    raw_release.parse().map_err(|message| Error::new(format!("{option_name}: {message}")))
}

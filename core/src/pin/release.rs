//! Release versions, and their conversion to and from ref names.

use std::fmt;
use std::str::FromStr;

use regex::Regex;
use semver::{Prerelease, Version};

/// Pre-release and post-release labels. A label precedes any other that is a prefix of it.
const SUFFIX_LABELS: [&str; 9] = ["alpha", "beta", "preview", "pre", "post", "dev", "rc", "a", "b"];

const PLACEHOLDERS: [&str; 4] = ["{version}", "{major}", "{minor}", "{patch}"];

/// A release, ordered by semantic version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    version: Version,
    /// The version as spelled in the tag or branch name, such as `2.1` or `24.04`.
    raw_version: String,
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text.trim().trim_start_matches(['v', 'V']), false).ok_or_else(|| {
            format!("\"{text}\" is not a release; expected a version such as 7.0.0, v7.0.0, 7.0 or 7.1.0rc1")
        })
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.raw_version)
    }
}

impl Release {
    /// Parses `raw_version`. If `is_ref` is true, only a conventional suffix is accepted, so that
    /// the branch `v7.0.0-fix-typo` is not a release.
    fn parse(raw_version: &str, is_ref: bool) -> Option<Self> {
        let suffix_offset =
            raw_version.find(|character: char| !character.is_ascii_digit() && character != '.');
        let numbers =
            raw_version[..suffix_offset.unwrap_or(raw_version.len())].trim_end_matches('.');
        let suffix = &raw_version[numbers.len()..];
        let numbers: Vec<u64> =
            numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let mut version = match numbers[..] {
            [major, minor] => Version::new(major, minor, 0),
            [major, minor, patch] => Version::new(major, minor, patch),
            _ => return None,
        };
        let is_free_form = !is_ref && suffix.starts_with(['-', '+']);
        if !is_conventional_suffix(suffix) && !is_free_form {
            return None;
        }
        let prerelease = suffix.trim_start_matches(['-', '.', '+']).replace('+', ".");
        version.pre = Prerelease::new(&prerelease).ok()?;
        Some(Self { version, raw_version: raw_version.to_owned() })
    }

    /// Returns `template` with each of [`PLACEHOLDERS`] replaced by its value.
    pub(crate) fn expand_template(&self, template: &str) -> String {
        let Version { major, minor, patch, .. } = self.version;
        let mut numbers = self.raw_version.split(|character: char| !character.is_ascii_digit());
        let mut expanded = template.replace("{version}", &self.raw_version);
        // Use the raw components, so that `24.04` keeps its leading zero.
        expanded = expanded.replace("{major}", numbers.next().unwrap_or(&major.to_string()));
        expanded = expanded.replace("{minor}", numbers.next().unwrap_or(&minor.to_string()));
        expanded.replace("{patch}", &patch.to_string())
    }

    /// Parses a tag, branch or version `name`. Returns `None` unless it matches `template`.
    pub(crate) fn from_ref_name(name: &str, template: &str) -> Option<Self> {
        let (template_prefix, template_suffix) =
            template.split_once("{version}").unwrap_or(("{", ""));
        if !template_prefix.contains('{') && !template_suffix.contains('{') {
            return Self::parse(
                name.strip_prefix(template_prefix)?.strip_suffix(template_suffix)?,
                true,
            );
        }
        let (literal, _) = template.split_once('{')?;
        if !name.strip_prefix(literal)?.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let mut pattern = regex::escape(template);
        for component in ["major", "minor", "patch"] {
            pattern = pattern.replacen(
                &format!(r"\{{{component}\}}"),
                &format!("(?<{component}>[0-9]+)"),
                1,
            );
        }
        let captures = Regex::new(&format!("^{pattern}$")).ok()?.captures(name)?;
        let number = |component| captures.name(component).map(|number| number.as_str());
        let patch = number("patch").map(|patch| format!(".{patch}")).unwrap_or_default();
        let preview = if template.ends_with("-preview") { "-preview" } else { "" };
        Self::parse(
            &format!("{}.{}{patch}{preview}", number("major")?, number("minor").unwrap_or("0")),
            true,
        )
    }

    /// Rejects a `template` with no placeholder, an unknown one, or a character unsafe in a link.
    pub(crate) fn validate_template(template: &str) -> Result<(), String> {
        let expanded =
            PLACEHOLDERS.iter().fold(template.to_owned(), |text, name| text.replace(name, "0"));
        if expanded != template
            && !expanded.contains(|character: char| {
                character.is_whitespace() || "{}\"'<>`".contains(character)
            })
        {
            return Ok(());
        }
        Err(format!(
            "\"{template}\" must be a ref name template that uses {{version}}, {{major}}, {{minor}} or {{patch}}"
        ))
    }

    /// Returns this release spelled as `major.minor.patch`. A pre-release is returned unchanged.
    pub(crate) fn to_three_components(&self) -> Self {
        let raw_version =
            if self.is_final() { self.version.to_string() } else { self.raw_version.clone() };
        Self { raw_version, version: self.version.clone() }
    }

    pub(super) fn is_preview(&self) -> bool {
        self.version.pre.as_str() == "preview"
    }

    pub(super) fn is_final(&self) -> bool {
        self.version.pre.is_empty()
    }

    /// Returns whether `other` has the same semantic version, regardless of spelling.
    pub fn is_same_version(&self, other: &Self) -> bool {
        self.version == other.version
    }

    pub(super) fn is_before(&self, other: &Self) -> bool {
        self.version < other.version
    }

    /// Returns whether `text` mentions this release, as "ROCm 6.3.3" does, or "6.3" for 6.3.0.
    pub(super) fn is_named_in(&self, text: &str) -> bool {
        Self::find_versions(text).any(|mentioned| {
            mentioned.version.major == self.version.major
                && mentioned.version.minor == self.version.minor
                && mentioned.version.patch == self.version.patch
        })
    }

    /// Returns the versions that `text` mentions.
    pub(super) fn find_versions(text: &str) -> impl Iterator<Item = Self> {
        let numbers = text.split(|character: char| !character.is_ascii_digit() && character != '.');
        numbers.filter_map(|number| Self::parse(number.trim_matches('.'), true))
    }
}

/// Returns whether `suffix` is empty or consists of labels such as `-rc.1`, `rc1` and `.post2`.
fn is_conventional_suffix(mut suffix: &str) -> bool {
    while !suffix.is_empty() {
        let rest = suffix.strip_prefix(['-', '.']).unwrap_or(suffix);
        let Some(rest) = SUFFIX_LABELS.iter().find_map(|label| rest.strip_prefix(label)) else {
            return false;
        };
        let number = rest
            .strip_prefix(['-', '.'])
            .filter(|number| number.starts_with(|first: char| first.is_ascii_digit()));
        suffix = number.unwrap_or(rest).trim_start_matches(|digit: char| digit.is_ascii_digit());
    }
    true
}

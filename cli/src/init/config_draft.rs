//! Drafts a termpin.toml from the files of a project that has none.

use std::collections::BTreeSet;
use std::path::Path;

use termpin_core::commands;
use termpin_core::config::WORDLIST_FILE_NAME;
use termpin_core::diagnostic::{Error, Result};
use termpin_core::text::paths::format_relative_path;
use termpin_core::workspace::{GeneratorConfig, Workspace};

use super::api_sources::detect_api_sources;
use super::pyspelling::PyspellingConfig;
use crate::workspace::OS_SYSTEM;

/// The word list that all ROCm sites share. The rocm-docs-core package does not include it.
const ROCM_WORDLIST_URL: &str =
    "https://raw.githubusercontent.com/ROCm/rocm-docs-core/develop/.wordlist.txt";

/// The settings detected in a project. Paths are relative to the project root.
pub(super) struct ConfigDraft {
    pyspelling: PyspellingConfig,
    glossaries: BTreeSet<String>,
    /// The project-wide word lists that Termpin reads only if `spelling.wordlists` names them.
    pub wordlists: BTreeSet<String>,
    api_sources: BTreeSet<String>,
    is_rocm: bool,
    has_projects_file: bool,
}

impl ConfigDraft {
    pub(super) fn from_workspace(workspace: &Workspace) -> Result<Self> {
        let root = &workspace.find_current_site().root;
        let generators: Vec<&GeneratorConfig> =
            workspace.sites.iter().filter_map(|site| site.generator.as_ref()).collect();
        let mut pyspelling = PyspellingConfig::from_project_root(root)?;
        let mut wordlists = find_wordlists(root)?;
        wordlists.extend(pyspelling.wordlists.iter().cloned());
        wordlists.remove(WORDLIST_FILE_NAME);
        for generator in &generators {
            let default_wordlist = generator.config_directory().join(WORDLIST_FILE_NAME);
            wordlists.remove(&format_relative_path(&default_wordlist, root));
            pyspelling.include_directory(&format_relative_path(generator.source_directory(), root));
        }
        let is_rocm = generators.iter().any(|generator| generator.is_rocm());
        if is_rocm && !wordlists.contains("shared-wordlist.txt") {
            wordlists.insert(ROCM_WORDLIST_URL.into());
        }
        let (terms, _) = commands::list_terms(workspace)?;
        Ok(Self {
            pyspelling,
            glossaries: terms
                .iter()
                .filter(|term| !term.is_shared)
                .map(|term| format_relative_path(term.location().path(), root))
                .collect(),
            wordlists,
            api_sources: workspace.sites.iter().flat_map(|site| detect_api_sources(site)).collect(),
            is_rocm,
            has_projects_file: OS_SYSTEM.is_file(&root.join("projects.yaml")),
        })
    }

    /// Returns one sentence for each kind of setting that was detected.
    pub(super) fn describe_settings(&self) -> Vec<String> {
        let file_lists = [
            ("Imported the sources and word lists of", self.pyspelling.file_names.clone()),
            ("Found terms in", self.glossaries.iter().cloned().collect()),
            ("Found the API's doc comments in", self.api_sources.iter().cloned().collect()),
            ("Found words in", self.wordlists.iter().cloned().collect()),
        ];
        let mut sentences: Vec<String> = file_lists
            .into_iter()
            .filter(|(_, files)| !files.is_empty())
            .map(|(prefix, files)| format!("{prefix} {}.", files.join(", ")))
            .collect();
        sentences.push(if self.is_rocm {
            "Found rocm_docs, so links follow ROCm's conventions.".into()
        } else {
            "A build of a release will pin the links into this repository to its tag.".into()
        });
        sentences
    }

    /// Returns the text of a termpin.toml that sets only the values that differ from the defaults.
    pub(super) fn to_toml(&self) -> String {
        let mut text = String::from(
            "# Every key is optional. `termpin schema` describes them all.\n\n[terms]\n",
        );
        if self.glossaries.is_empty() {
            text += "# sources = [\"docs/terms.md\"]\n";
        } else {
            text += "# These files are detected automatically.\n# ";
            text += &format_array_entry("sources", &self.glossaries);
        }
        text += &format!("\n[spelling]\n# {WORDLIST_FILE_NAME} is read automatically.\n");
        text += &format_array_entry("wordlists", &self.wordlists);
        text += &format_array_entry("include", &self.pyspelling.include);
        text += &format_array_entry("exclude", &self.pyspelling.exclude);
        if !self.api_sources.is_empty() {
            text += "\n[api]\n";
            text += &format_array_entry("sources", &self.api_sources);
        }
        let preset = if self.is_rocm { "rocm" } else { "repository" };
        text += &format!("\n[pin]\npreset = \"{preset}\"\n");
        if self.is_rocm && self.has_projects_file {
            text += "projects = \"projects.yaml\"\n";
        }
        text
    }
}

/// Returns the names of the files in `root` that are named like word lists.
fn find_wordlists(root: &Path) -> Result<BTreeSet<String>> {
    let entries = OS_SYSTEM.read_directory(root).map_err(|error| Error::with_path(root, error))?;
    Ok(entries
        .iter()
        .map(|entry| entry.name.to_string_lossy().into_owned())
        .filter(|name| name.to_lowercase().contains("wordlist") || name == "dictionary.txt")
        .filter(|name| name.ends_with(".txt"))
        .collect())
}

/// Returns the TOML line that assigns `items` to `key`, or an empty string if there are no items.
fn format_array_entry<'a>(key: &str, items: impl IntoIterator<Item = &'a String>) -> String {
    let array: toml_edit::Array = items.into_iter().collect();
    if array.is_empty() { String::new() } else { format!("{key} = {array}\n") }
}

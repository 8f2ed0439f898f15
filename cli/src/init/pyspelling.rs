//! Reads the source globs and word lists of pyspelling's config files.

use std::path::Path;

use termpin_core::diagnostic::{Error, Result};
use termpin_core::markup::yaml;

use crate::workspace::OS_SYSTEM;

const CONFIG_FILE_NAMES: [&str; 5] = [
    ".spellcheck.yaml",
    ".spellcheck.yml",
    ".pyspelling.yml",
    ".pyspelling.yaml",
    ".spellcheck.local.yaml",
];

/// A glob whose last component has an extension can match pages only if it contains one of these.
const PAGE_EXTENSION_PATTERNS: [&str; 5] = ["md", "markdown", "rst", "txt", ".*"];

/// The merged pyspelling configs of a project. Paths and globs are relative to the project root.
#[derive(Default)]
pub(super) struct PyspellingConfig {
    /// The config files that were read.
    pub file_names: Vec<String>,
    pub wordlists: Vec<String>,
    /// Empty if every page is to be checked.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

impl PyspellingConfig {
    pub(super) fn from_project_root(root: &Path) -> Result<Self> {
        let mut config = Self::default();
        for name in CONFIG_FILE_NAMES.into_iter().filter(|name| OS_SYSTEM.is_file(&root.join(name)))
        {
            let source = OS_SYSTEM.read_source(&root.join(name))?;
            let scalars = yaml::parse_scalars(source.text())
                .map_err(|error| Error::with_line(source.path(), error.line, error.message))?;
            for scalar in &scalars {
                match scalar.get_innermost_key() {
                    "wordlists" if OS_SYSTEM.is_file(&root.join(&scalar.value)) => {
                        push_unique(&mut config.wordlists, scalar.value.clone());
                    }
                    "sources" => {
                        for raw_glob in scalar.value.split('|') {
                            config.add_source_glob(root, raw_glob);
                        }
                    }
                    _ => {}
                }
            }
            config.file_names.push(name.to_owned());
        }
        Ok(config)
    }

    /// Widens `include` to all of a site's `source_directory`, because Termpin parses formats that
    /// pyspelling had to leave out. An empty `source_directory` is the project root.
    pub(super) fn include_directory(&mut self, source_directory: &str) {
        if source_directory.is_empty() {
            self.include.clear();
        } else if !self.include.is_empty() {
            self.include.retain(|glob| !glob.starts_with(&format!("{source_directory}/")));
            self.include.insert(0, format!("{source_directory}/**"));
        }
    }

    /// Adds `raw_glob` to `include`, or to `exclude` if it starts with `!`. Ignores a glob whose base
    /// directory does not exist.
    fn add_source_glob(&mut self, root: &Path, raw_glob: &str) {
        let glob = raw_glob.trim_start_matches('!');
        let literal_prefix = glob.split(['*', '{', '[']).next().unwrap_or_default();
        let base_directory = literal_prefix.rsplit_once('/').map_or("", |(directory, _)| directory);
        if !OS_SYSTEM.path_exists(&root.join(base_directory)) {
            return;
        }
        let name_pattern = glob.rsplit('/').next().unwrap_or_default();
        let matches_pages = !name_pattern.contains('.')
            || PAGE_EXTENSION_PATTERNS.iter().any(|extension| name_pattern.contains(extension));
        // In pyspelling, `*.md` matches only in the root directory.
        let anchored_glob = if glob.starts_with('*') && !glob.starts_with("**") {
            format!("./{glob}")
        } else {
            glob.to_owned()
        };
        if raw_glob.starts_with('!') {
            push_unique(&mut self.exclude, anchored_glob);
        } else if matches_pages {
            push_unique(&mut self.include, anchored_glob);
        }
    }
}

fn push_unique(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        list.push(item);
    }
}

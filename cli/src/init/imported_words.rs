//! Reads the accepted words from the configs of other spell checkers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use configparser::ini::Ini;
use serde_json::Value;
use termpin_core::diagnostic::{Error, Result};
use termpin_core::markup::yaml;
use termpin_core::system::FileType;
use termpin_core::text::paths;
use termpin_core::workspace::GeneratorConfig;

use crate::workspace::OS_SYSTEM;

const CSPELL_CONFIG_NAMES: [&str; 10] = [
    "cspell.json",
    ".cspell.json",
    "cSpell.json",
    "cspell.jsonc",
    "cspell.config.json",
    ".vscode/cspell.json",
    "cspell.yaml",
    "cspell.yml",
    "cspell.config.yaml",
    "cspell.config.yml",
];

/// Each file that can configure typos, with the JSON pointer to the table that does.
const TYPOS_CONFIG_TABLES: [(&str, &str); 6] = [
    ("_typos.toml", ""),
    ("typos.toml", ""),
    (".typos.toml", ""),
    ("pyproject.toml", "/tool/typos"),
    ("Cargo.toml", "/package/metadata/typos"),
    ("Cargo.toml", "/workspace/metadata/typos"),
];

const CODESPELL_CONFIG_NAMES: [&str; 3] = [".codespellrc", "setup.cfg", "pyproject.toml"];
const VALE_CONFIG_NAMES: [&str; 3] = [".vale.ini", "_vale.ini", "vale.ini"];

/// The words that other spell checkers are configured to accept.
#[derive(Default)]
pub(super) struct ImportedWords {
    pub words: BTreeSet<String>,
    /// The files that contributed to `words`.
    pub source_paths: BTreeSet<PathBuf>,
    /// The entries that a word list cannot represent, such as regular expressions.
    pub skipped_entries: BTreeSet<String>,
}

impl ImportedWords {
    /// Reads the configs of cspell, typos, codespell and Vale in `root`.
    pub(super) fn from_project_root(root: &Path) -> Result<Self> {
        let mut imported = Self::default();
        for path in find_existing_files(root, &CSPELL_CONFIG_NAMES) {
            imported.read_cspell_config(&path)?;
        }
        for (name, table_pointer) in TYPOS_CONFIG_TABLES {
            let path = root.join(name);
            if OS_SYSTEM.is_file(&path) {
                imported.read_typos_config(&path, table_pointer)?;
            }
        }
        for path in find_existing_files(root, &CODESPELL_CONFIG_NAMES) {
            imported.read_codespell_config(&path)?;
        }
        for path in find_existing_files(root, &VALE_CONFIG_NAMES) {
            imported.read_vale_config(&path)?;
        }
        Ok(imported)
    }

    /// Reads the word lists of sphinxcontrib-spelling. A book has none.
    pub(super) fn from_generator(generator: &GeneratorConfig) -> Result<Self> {
        let mut imported = Self::default();
        if let GeneratorConfig::Sphinx(sphinx) = generator {
            let configured_names =
                sphinx.spelling_wordlists.iter().flat_map(|names| names.split(','));
            for name in configured_names.chain(["spelling_wordlist.txt"]) {
                imported.read_wordlist(&paths::join_path(&sphinx.source_directory, name))?;
            }
        }
        Ok(imported)
    }

    /// Adds a word, or each word of a phrase. Ignores comments (`#`) and forbidden words (`!`).
    fn add_entry(&mut self, source_path: &Path, entry: &str) {
        let entry = entry.trim();
        if entry.is_empty() {
            return;
        }
        if entry.chars().all(|character| character.is_alphanumeric() || "-_'’".contains(character))
        {
            self.words.insert(entry.to_owned());
            self.source_paths.insert(source_path.to_owned());
        } else if entry.contains(' ') && !entry.contains(['(', '[', '#']) {
            for word in entry.split(' ') {
                self.add_entry(source_path, word);
            }
        } else if !entry.starts_with(['#', '!']) {
            self.skipped_entries.insert(entry.to_owned());
        }
    }

    /// Reads a file with one entry on each line, if it exists.
    fn read_wordlist(&mut self, path: &Path) -> Result<()> {
        if OS_SYSTEM.is_file(path) {
            for line in OS_SYSTEM.read_source(path)?.text().lines() {
                self.add_entry(path, line.split_once(" #").map_or(line, |(entry, _)| entry));
            }
        }
        Ok(())
    }

    fn read_cspell_config(&mut self, path: &Path) -> Result<()> {
        let mut text = OS_SYSTEM.read_source(path)?.text().to_owned();
        if path.extension().is_some_and(|extension| extension == "json" || extension == "jsonc") {
            // JSON is valid YAML once its comments are removed.
            text = json5::from_str::<Value>(&text)
                .map_err(|error| Error::with_path(path, error))?
                .to_string();
        }
        let scalars = yaml::parse_scalars(&text)
            .map_err(|error| Error::with_line(path, error.line, error.message))?;
        for scalar in scalars {
            match scalar.get_innermost_key() {
                "words" | "ignoreWords" | "userWords" => self.add_entry(path, &scalar.value),
                "path" => self.read_wordlist(&resolve_sibling_path(path, &scalar.value))?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds each word that is mapped to itself, which is how typos marks a word as correct.
    fn read_typos_config(&mut self, path: &Path, table_pointer: &str) -> Result<()> {
        let config = read_toml(path)?;
        for key in ["extend-words", "extend-identifiers"] {
            let corrections = config
                .pointer(&format!("{table_pointer}/default/{key}"))
                .and_then(Value::as_object);
            for (word, correction) in corrections.into_iter().flatten() {
                if correction == word {
                    self.add_entry(path, word);
                }
            }
        }
        Ok(())
    }

    fn read_codespell_config(&mut self, path: &Path) -> Result<()> {
        for word in read_codespell_setting(path, "ignore-words-list")?.split([',', '\n']) {
            self.add_entry(path, word);
        }
        for name in read_codespell_setting(path, "ignore-words")?.split([',', '\n']) {
            self.read_wordlist(&resolve_sibling_path(path, name.trim()))?;
        }
        Ok(())
    }

    fn read_vale_config(&mut self, path: &Path) -> Result<()> {
        let Some(raw_styles_path) = read_ini(path)?.get("default", "StylesPath") else {
            return Ok(());
        };
        let styles_directory = resolve_sibling_path(path, &raw_styles_path);
        for directory in ["config/vocabularies", "Vocab"].map(|name| styles_directory.join(name)) {
            let entries = OS_SYSTEM.read_directory(&directory).unwrap_or_default();
            for vocabulary in entries.iter().filter(|entry| entry.file_type == FileType::Directory)
            {
                let accept_path = directory.join(&vocabulary.name).join("accept.txt");
                for pattern in OS_SYSTEM.read_source_or_empty(&accept_path)?.text().lines() {
                    self.add_entry(&accept_path, &simplify_vale_pattern(pattern));
                }
            }
        }
        Ok(())
    }
}

fn find_existing_files(root: &Path, names: &[&str]) -> impl Iterator<Item = PathBuf> {
    names.iter().map(|name| root.join(name)).filter(|path| OS_SYSTEM.is_file(path))
}

/// Resolves `raw_path` against the directory of `config_path`.
fn resolve_sibling_path(config_path: &Path, raw_path: &str) -> PathBuf {
    paths::join_path(paths::get_parent_directory(config_path), raw_path)
}

/// Returns the value of `key`, with the items of an array joined by commas. Empty if it is unset.
fn read_codespell_setting(path: &Path, key: &str) -> Result<String> {
    if !path.ends_with("pyproject.toml") {
        return Ok(read_ini(path)?.get("codespell", key).unwrap_or_default());
    }
    Ok(match &read_toml(path)?["tool"]["codespell"][key] {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(","),
        value => value.as_str().unwrap_or_default().to_owned(),
    })
}

/// Removes the regular expression syntax that only allows for capitalization, a plural or a
/// possessive, since every word list entry allows for those. Other syntax is left in the result.
fn simplify_vale_pattern(pattern: &str) -> String {
    let mut word = pattern.trim().replace(r"\b", "");
    for suffix in ["s?", "(s)?", "(?:s)?", "('s)?"] {
        word = word.trim_end_matches(suffix).to_owned();
    }
    if let Some(rest) = word.strip_prefix("(?i)") {
        return rest.to_lowercase();
    }
    match word.as_bytes() {
        [b'[', first, second, b']', ..] if first.eq_ignore_ascii_case(second) => {
            format!("{}{}", char::from(first.to_ascii_lowercase()), &word["[Aa]".len()..])
        }
        _ => word,
    }
}

fn read_toml(path: &Path) -> Result<Value> {
    toml_edit::de::from_str(OS_SYSTEM.read_source(path)?.text())
        .map_err(|error| Error::with_path(path, error.message()))
}

fn read_ini(path: &Path) -> Result<Ini> {
    let mut ini = Ini::new();
    ini.set_multiline(true);
    ini.read(OS_SYSTEM.read_source(path)?.text().to_owned())
        .map_err(|error| Error::with_path(path, error))?;
    Ok(ini)
}

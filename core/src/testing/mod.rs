//! An in-memory project for tests.

#![allow(missing_docs, clippy::unwrap_used)]

pub mod fragments;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::commands;
use crate::commands::BaselineMode;
use crate::diagnostic::Result;
use crate::policy::{Policy, PolicyLoader};
use crate::system::{OverlaySystem, System};
use crate::text::paths;
use crate::workspace::Workspace;

/// Returns a property test config with a fixed seed, unless `PROPTEST_RNG_SEED` sets one.
pub fn build_proptest_config() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    let is_random = config.rng_seed == RngSeed::Random;
    Config { rng_seed: if is_random { RngSeed::Fixed(1) } else { config.rng_seed }, ..config }
}

/// An in-memory git repository. All paths that its methods take are relative to `root`.
pub struct TestProject {
    pub system: Arc<OverlaySystem>,
    pub root: PathBuf,
    /// The Markdown files in `src`, in the order in which they were given.
    pub chapters: Vec<String>,
}

impl TestProject {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let root = PathBuf::from(if cfg!(windows) { r"C:\project" } else { "/project" });
        let mut project = Self { system: Arc::default(), root, chapters: Vec::new() };
        project = project.with_file(".git/HEAD", "");
        for (path, content) in files {
            project = project.with_file(path, content);
        }
        project
    }

    /// Creates a book whose summary lists each Markdown file in `src`.
    pub fn new_book(files: &[(&str, &str)]) -> Self {
        let config = ("book.toml", "[preprocessor.termpin]\nafter = ['links']");
        Self::new(&[&[config], files].concat())
    }

    pub fn with_file(mut self, path: &str, content: &str) -> Self {
        self.system.set_file(self.resolve_path(path), content);
        if let Some(chapter) = path.strip_prefix("src/").filter(|name| name.ends_with(".md")) {
            self.chapters.push(chapter.to_owned());
        }
        if self.system.get_file_type(&self.resolve_path("book.toml")).is_some() {
            let lines = self.chapters.iter().map(|chapter| format!("- [A]({chapter})\n"));
            self.system.set_file(self.resolve_path("src/SUMMARY.md"), lines.collect::<String>());
        }
        self
    }

    pub fn resolve_path(&self, name: &str) -> PathBuf {
        paths::join_path(&self.root, name)
    }

    pub fn to_relative_path(&self, path: &Path) -> String {
        paths::format_relative_path(path, &self.root)
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.system.read_bytes(&self.resolve_path(name)).unwrap()).unwrap()
    }

    /// Opens the workspace of a command that runs in `directory` with the path `arguments`.
    pub fn open_workspace_at(&self, directory: &str, arguments: &[&str]) -> Result<Workspace> {
        let paths: Vec<PathBuf> = arguments.iter().map(|name| self.resolve_path(name)).collect();
        Workspace::open(self.system.clone(), &self.resolve_path(directory), &paths)
    }

    pub fn open_workspace(&self) -> Workspace {
        self.open_workspace_at("", &[]).unwrap()
    }

    pub fn load_policy(&self) -> Policy {
        PolicyLoader::new(self.system.clone())
            .load_policy(self.open_workspace().find_main_site())
            .unwrap()
    }

    /// Checks `arguments`. Returns each diagnostic as `path word`, then each error as `path: message`.
    pub fn run_check(&self, arguments: &[&str]) -> Vec<String> {
        let result = commands::check_workspace(
            &self.open_workspace_at("", arguments).unwrap(),
            BaselineMode::Apply,
        );
        let mut lines = Vec::new();
        for diagnostic in &result.diagnostics {
            lines.push(format!(
                "{} {}",
                self.to_relative_path(diagnostic.location.path()),
                diagnostic.text
            ));
        }
        for error in &result.errors {
            let path = error.path().map(|path| self.to_relative_path(path)).unwrap_or_default();
            lines.push(format!("{path}: {}", error.message()));
        }
        lines
    }
}

//! Runs the preprocessor on an in-memory project.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use termpin_core::document::{ExpandedText, IncludeResolver};
use termpin_core::testing::TestProject;
use termpin_core::workspace::{BookConfig, InputFile};

use crate::chapter::{CHAPTER_FORMAT, Chapter, Renderer};
use crate::process::process_book;

pub(crate) trait BuildBook {
    /// Returns the preprocessed content of each chapter, by chapter path.
    fn build_book(&self) -> BTreeMap<String, String>;
}

impl BuildBook for TestProject {
    fn build_book(&self) -> BTreeMap<String, String> {
        let workspace = self.open_workspace();
        let resolver = IncludeResolver::new(&*self.system, workspace.find_main_site());
        let mut chapters = Vec::new();
        for path in &self.chapters {
            let source_path = self.resolve_path(&format!("src/{path}"));
            let file = InputFile { path: source_path, format: CHAPTER_FORMAT, is_published: true };
            let content = ExpandedText::new(&resolver.build_tree(&file)).text().to_owned();
            chapters.push(Chapter { source_path: Some(file.path), path: path.clone(), content });
        }
        let config = BookConfig::from_directory(&*self.system, &self.root, None).unwrap();
        let renderer = Renderer { is_html: true, has_markdown_extensions: true };
        let report = process_book(self.system.clone(), config, &mut chapters, renderer).unwrap();
        assert!(report.errors.is_empty(), "{:?}", report.errors);
        chapters.into_iter().map(|chapter| (chapter.path, chapter.content)).collect()
    }
}

/// Returns `(title, text)` for each annotation in the preprocessed `content`.
pub(crate) fn extract_annotations(content: &str) -> Vec<(&str, &str)> {
    static ANNOTATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"class="termpin-term [^"]*" title="([^"]*)"[^>]*>([^<]*)<"#).unwrap()
    });
    ANNOTATION.captures_iter(content).map(|captures| captures.extract::<2>().1.into()).collect()
}

//! Reads and writes the JSON of mdBook's preprocessor protocol.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::Value;
use termpin_core::diagnostic::{Error, Result};
use termpin_core::system::{OsSystem, System};
use termpin_core::workspace::BookConfig;

use crate::chapter::{Chapter, Renderer};

const SYSTEM: &dyn System = &OsSystem;

/// The default capacity of a pipe on Linux, in bytes.
const PIPE_CAPACITY: usize = 1 << 16;

const RELEASE_ENV_VAR: &str = "MDBOOK_PREPROCESSOR__TERMPIN__PIN__RELEASE";

/// The `[context, book]` array that mdBook writes to a preprocessor's stdin.
pub(crate) struct PreprocessorInput {
    context: Value,
    book: Value,
}

impl PreprocessorInput {
    pub(crate) fn parse(json: &[u8]) -> Result<Self> {
        let (context, book) = serde_json::from_slice(json).map_err(|error| {
            Error::new(format!(
                "expected mdBook's `[context, book]` JSON on stdin ({error}); run `mdbook build`, which calls this program"
            ))
        })?;
        Ok(Self { context, book })
    }

    pub(crate) fn load_config(&self) -> Result<BookConfig> {
        let mut config = self.context["config"].clone();
        // mdBook parses the variable as JSON, which turns the release `6.10` into the number 6.1.
        if let Some(release) = config.pointer_mut("/preprocessor/termpin/pin/release")
            && release.is_number()
            && let Some(raw_release) = SYSTEM.get_env_var(RELEASE_ENV_VAR)
        {
            *release = raw_release.into();
        }
        let root = SYSTEM.resolve_path(Path::new(self.context["root"].as_str().unwrap_or(".")))?;
        BookConfig::from_directory(SYSTEM, &root, Some(config))
    }

    pub(crate) fn renderer(&self) -> Renderer {
        let version = self.context["mdbook_version"].as_str().unwrap_or_default();
        Renderer {
            is_html: self.context["renderer"] == "html",
            has_markdown_extensions: !version.starts_with("0.4."),
        }
    }

    /// Returns whether the build was started by `mdbook serve`.
    pub(crate) fn is_serving(&self) -> bool {
        self.context["config"]["output"]["html"]["live-reload-endpoint"].is_string()
    }

    /// Moves the content of each chapter out of the book. [`Self::write_book`] moves it back.
    pub(crate) fn take_chapters(&mut self, source_directory: &Path) -> Vec<Chapter> {
        let mut chapters = Vec::new();
        visit_chapters(&mut self.book, &mut |chapter| {
            // A chapter that another preprocessor generated has no source file.
            let source_path = get_path_field(chapter, "source_path")
                .and_then(|path| SYSTEM.resolve_path(&source_directory.join(path)).ok());
            let path = get_path_field(chapter, "path")
                .unwrap_or_default()
                .trim_start_matches("./")
                .to_owned();
            if let Value::String(content) = &mut chapter["content"] {
                chapters.push(Chapter { source_path, path, content: std::mem::take(content) });
            }
        });
        chapters
    }

    /// Writes the book to `output`. `chapters` must be in the order of [`Self::take_chapters`].
    pub(crate) fn write_book(
        mut self,
        chapters: Vec<Chapter>,
        output: impl Write,
    ) -> io::Result<()> {
        let mut contents = chapters.into_iter().map(|chapter| chapter.content);
        visit_chapters(&mut self.book, &mut |chapter| chapter["content"] = contents.next().into());
        let mut output = BufWriter::with_capacity(PIPE_CAPACITY, output);
        serde_json::to_writer(&mut output, &self.book)?;
        // When Python is the entry point, the process exits without flushing Rust's stdout.
        output.flush()
    }
}

/// Returns the path in the field `key` of `chapter`, with `/` separators.
fn get_path_field(chapter: &Value, key: &str) -> Option<String> {
    Some(chapter[key].as_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Calls `visit` on each chapter under `parent`, in summary order. A draft chapter has no path and
/// is skipped, but its children are visited.
fn visit_chapters(parent: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    let key = ["items", "sections", "sub_items"].into_iter().find(|key| parent[key].is_array());
    let Some(items) = key.and_then(|key| parent[key].as_array_mut()) else { return };
    for chapter in items.iter_mut().filter_map(|item| item.get_mut("Chapter")) {
        if chapter["path"].is_string() && chapter["content"].is_string() {
            visit(chapter);
        }
        visit_chapters(chapter, visit);
    }
}

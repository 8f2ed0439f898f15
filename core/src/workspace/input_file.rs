//! An input file, and how its name determines its format.

use std::path::{Path, PathBuf};

use crate::markup::{Dialect, Format, Language};
use crate::text::paths;

/// A file that is checked by itself, and not because another file includes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputFile {
    /// The absolute path.
    pub path: PathBuf,
    /// The format to parse it in.
    pub format: Format,
    /// Whether the site's generator publishes it.
    pub is_published: bool,
}

/// Detects the format of `path` from its name. `markdown` is the Markdown dialect of its site.
pub(crate) fn detect_format(path: &Path, markdown: Dialect) -> Option<Format> {
    let default_dialect = if markdown == Dialect::MdBook { markdown } else { Dialect::Rst };
    if path.ends_with("_toc.yml") || path.ends_with("_toc.yml.in") {
        return Some(Format::Toc);
    }
    Some(match paths::get_lowercase_extension(path).as_str() {
        "md" | "markdown" | "myst" => Format::Page(markdown),
        "rst" | "rest" => Format::Page(Dialect::Rst),
        "txt" | "inc" => Format::Page(default_dialect),
        "html" | "htm" => Format::Html,
        "csv" => Format::Csv(b',', default_dialect),
        "tsv" => Format::Csv(b'\t', default_dialect),
        _ => return None,
    })
}

/// The file extensions of Markdown and reST.
pub(crate) const MARKUP_EXTENSIONS: [&str; 5] = ["md", "markdown", "myst", "rst", "rest"];

/// Returns whether `path` has the extension of Markdown or reST.
pub fn has_markup_extension(path: &Path) -> bool {
    MARKUP_EXTENSIONS.contains(&paths::get_lowercase_extension(path).as_str())
}

/// Returns `path` as an input file, if it is source code in a language with supported doc comments.
pub(super) fn classify_api_source(path: &Path) -> Option<InputFile> {
    let language = Language::from_extension(&paths::get_lowercase_extension(path))?;
    Some(InputFile {
        path: path.to_owned(),
        format: Format::DocComments(language),
        is_published: true,
    })
}

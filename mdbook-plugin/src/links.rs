//! Builds and resolves links between chapters.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use termpin_core::build::EntryLocation;
use termpin_core::text::paths;

use crate::chapter::Chapter;

struct ChapterPaths {
    /// The value of [`Chapter::path`].
    path: String,
    /// The path of the rendered page, without its extension.
    output_stem: String,
    source_path: Option<PathBuf>,
}

/// Converts between chapters and URLs. A chapter index is its position in the summary.
pub(crate) struct LinkResolver {
    chapters: Vec<ChapterPaths>,
    index_by_path: FxHashMap<String, usize>,
    index_by_output_stem: FxHashMap<String, usize>,
}

impl LinkResolver {
    /// Creates a resolver for `chapters`. `is_index_pending` means that mdBook's `index`
    /// preprocessor has yet to rename `README.md` to `index.md`.
    pub(crate) fn new(chapters: &[Chapter], is_index_pending: bool) -> Self {
        let mut resolver = Self {
            chapters: Vec::new(),
            index_by_path: FxHashMap::default(),
            index_by_output_stem: FxHashMap::default(),
        };
        for (index, chapter) in chapters.iter().enumerate() {
            let mut output_stem = strip_extension(&chapter.path).to_owned();
            let name_start = output_stem.rfind('/').map_or(0, |slash| slash + 1);
            if is_index_pending && output_stem[name_start..].eq_ignore_ascii_case("readme") {
                output_stem.replace_range(name_start.., "index");
            }
            resolver.index_by_path.entry(chapter.path.clone()).or_insert(index);
            resolver.index_by_output_stem.entry(output_stem.clone()).or_insert(index);
            resolver.chapters.push(ChapterPaths {
                path: chapter.path.clone(),
                output_stem,
                source_path: chapter.source_path.clone(),
            });
        }
        resolver
    }

    /// Returns the link from the chapter `from_index` to the entry at `location`.
    pub(crate) fn build_entry_link(
        &self,
        from_index: usize,
        location: &EntryLocation,
    ) -> Option<String> {
        if location.url.is_some() {
            return location.url.clone();
        }
        let page = self.build_chapter_link(from_index, *self.index_by_path.get(&location.page)?)?;
        Some(format!("{page}#{}", paths::encode_url_path(&location.anchor)))
    }

    /// Returns the link from the chapter `from_index` to the chapter whose source is `path`,
    /// ignoring the extension.
    pub(crate) fn build_file_link(&self, from_index: usize, path: &Path) -> Option<String> {
        let stem = path.with_extension("");
        let to_index = self.chapters.iter().position(|chapter| {
            chapter
                .source_path
                .as_ref()
                .is_some_and(|source_path| source_path.with_extension("") == stem)
        })?;
        self.build_chapter_link(from_index, to_index)
    }

    /// Returns a relative link that ends in `.md`, the only kind that mdBook rewrites to a page URL.
    fn build_chapter_link(&self, from_index: usize, to_index: usize) -> Option<String> {
        let directory = Path::new(&self.chapters[from_index].output_stem).parent()?;
        // mdBook copies the first chapter to `/index.html` with its links unchanged, so a link
        // relative to a subdirectory would be broken there.
        if from_index == 0 && directory != Path::new("") {
            return None;
        }
        let root = Path::new("/");
        let target = root.join(format!("{}.md", self.chapters[to_index].output_stem));
        Some(paths::encode_url_path(&paths::format_relative_path(&target, &root.join(directory))))
    }

    /// Returns the URL of the entry at `location`, relative to the root of the rendered book. The
    /// URL of a shared term is absolute.
    pub(crate) fn build_root_relative_url(&self, location: &EntryLocation) -> Option<String> {
        if location.url.is_some() {
            return location.url.clone();
        }
        let stem = &self.chapters[*self.index_by_path.get(&location.page)?].output_stem;
        Some(format!(
            "{}.html#{}",
            paths::encode_url_path(stem),
            paths::encode_url_path(&location.anchor)
        ))
    }

    /// Resolves `target`, a link in the chapter `from_index`, to `(chapter_path, fragment)`. Returns
    /// `None` if it has no fragment or does not point to a chapter.
    pub(crate) fn resolve_target(&self, from_index: usize, target: &str) -> Option<(&str, String)> {
        let (raw_path, raw_fragment) = target.split_once('#')?;
        if raw_path.contains(':') {
            return None;
        }
        let mut to_index = from_index;
        if !raw_path.is_empty() {
            let directory = Path::new(&self.chapters[from_index].output_stem).parent()?;
            let path = paths::join_path(directory, &decode_url_component(raw_path));
            to_index = *self
                .index_by_output_stem
                .get(strip_extension(&path.to_string_lossy().replace('\\', "/")))?;
        }
        Some((&self.chapters[to_index].path, decode_url_component(raw_fragment)))
    }
}

fn decode_url_component(component: &str) -> String {
    percent_decode_str(component).decode_utf8_lossy().into_owned()
}

fn strip_extension(path: &str) -> &str {
    path.trim_start_matches('/').rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// Approximates the id that mdBook generates for `heading`, to recognize an author's link to it.
pub(crate) fn slugify_heading(heading: &str) -> String {
    let id_chars = heading
        .chars()
        .filter(|&character| character.is_alphanumeric() || "_- ".contains(character));
    id_chars.collect::<String>().replace(' ', "-").to_lowercase()
}

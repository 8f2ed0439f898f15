//! Generates a book's `termpin.json` without mdBook, because a preprocessor cannot add an output
//! file.

use rayon::prelude::*;
use termpin_core::diagnostic::Result;
use termpin_core::document::{ExpandedText, IncludeResolver, IncludeTree};
use termpin_core::policy::Policy;
use termpin_core::text::paths;
use termpin_core::workspace::GeneratorConfig;

use crate::chapter::{Chapter, PinnedChapter, Renderer};
use crate::links::LinkResolver;
use crate::process::collect_published_terms;

/// The exported URLs point into the HTML output of the latest mdBook.
const RENDERER: Renderer = Renderer { is_html: true, has_markdown_extensions: true };

/// Returns the contents of `termpin.json` for the book of `policy`: the terms that a build publishes.
pub fn export_terms(policy: &Policy) -> Result<String> {
    let site = &policy.site;
    let resolver = IncludeResolver::new(&*policy.system, site);
    let trees: Vec<IncludeTree> = site
        .input_files
        .par_iter()
        .filter(|file| file.is_published)
        .map(|file| resolver.build_tree(file))
        .collect();
    let chapter_trees: Vec<&IncludeTree> =
        trees.iter().filter(|tree| tree.is_content_page).collect();
    let chapters: Vec<Chapter> = chapter_trees
        .iter()
        .map(|tree| Chapter {
            source_path: Some(tree.page_path.clone()),
            path: paths::format_relative_path(&tree.page_path, site.source_directory()),
            content: ExpandedText::new(tree).text().to_owned(),
        })
        .collect();
    let parsed_chapters: Vec<PinnedChapter<'_>> = chapters
        .iter()
        .zip(chapter_trees)
        .map(|(chapter, tree)| PinnedChapter::new_unpinned(policy, tree, chapter, RENDERER))
        .collect::<Result<_>>()?;

    let terms = collect_published_terms(policy, &trees, &parsed_chapters, Vec::new());
    let is_index_enabled = matches!(&site.generator, Some(GeneratorConfig::MdBook(config)) if config.is_default_enabled("index"));
    let links = LinkResolver::new(&chapters, is_index_enabled);
    Ok(terms.export_json(|location| links.build_root_relative_url(location)))
}

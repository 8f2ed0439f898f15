//! Runs the stages of a build: checks the sources, pins the chapters, and annotates their terms.

use std::sync::Arc;

use rayon::prelude::*;
use termpin_core::build::{BuildReport, RenderedEntry, RenderedPage, SiteBuild, SiteTerms};
use termpin_core::diagnostic::{Error, Result};
use termpin_core::document::IncludeTree;
use termpin_core::glossary::{EntryKind, Term};
use termpin_core::policy::{PinOptions, Policy};
use termpin_core::system::System;
use termpin_core::workspace::{BookConfig, GeneratorConfig, InputFile, load_build_site};

use crate::annotate::BookAnnotator;
use crate::chapter::{CHAPTER_FORMAT, Chapter, PinnedChapter, Renderer};
use crate::links::{self, LinkResolver};

/// Checks a book's sources, and rewrites the content of `chapters`, which must be in summary order.
/// If the report has errors, `chapters` is unchanged.
pub(crate) fn process_book(
    system: Arc<dyn System>,
    config: BookConfig,
    chapters: &mut [Chapter],
    renderer: Renderer,
) -> Result<BuildReport> {
    let input_files = config
        .find_summary_and_404_pages(&*system)
        .into_iter()
        .chain(chapters.iter().filter_map(|chapter| chapter.source_path.clone()))
        .map(|path| InputFile { path, format: CHAPTER_FORMAT, is_published: true })
        .collect();
    let site = load_build_site(&*system, GeneratorConfig::MdBook(config), input_files)?;
    let build = SiteBuild::new(system, site, &PinOptions::default())?;
    let Some(GeneratorConfig::MdBook(config)) = &build.site().generator else {
        unreachable!("the site was loaded from a `BookConfig`")
    };
    validate_preprocessor_order(config, &build)?;
    let mut report = build.check_pages(&[], &[], &|_| false);
    if !report.errors.is_empty() {
        return Ok(report);
    }

    let pinned_chapters: Vec<PinnedChapter<'_>> = chapters
        .par_iter()
        .map(|chapter| PinnedChapter::new(&build, chapter, renderer))
        .collect::<Result<_>>()?;
    let pin_stats = pinned_chapters.iter().map(|chapter| chapter.pin_stats).sum();
    report.notes.extend(build.pin_settings.format_summary(pin_stats));

    let links = LinkResolver::new(chapters, config.is_preprocessor_pending("index"));
    let mut terms = collect_published_terms(
        &build.policy,
        build.pages(),
        &pinned_chapters,
        build.shared_terms.clone(),
    );
    limit_frequent_terms(&build.policy, &mut terms, &pinned_chapters);
    let annotator = BookAnnotator::new(&build, terms, links, renderer);
    let contents: Vec<String> = pinned_chapters
        .into_par_iter()
        .enumerate()
        .map(|(chapter_index, chapter)| annotator.annotate_chapter(chapter_index, &chapter))
        .collect();
    for (chapter, content) in chapters.iter_mut().zip(contents) {
        chapter.content = content;
    }
    // Dropping the parsed documents takes as long as serializing the book, so they run in parallel.
    rayon::spawn(move || drop(build));
    Ok(report)
}

/// Returns an error if Termpin runs before `links`, where it would miss included text, or before
/// gettext, where it would change the message ids that gettext looks up.
fn validate_preprocessor_order(config: &BookConfig, build: &SiteBuild) -> Result<()> {
    let has_includes = build.pages().iter().any(|tree| tree.nodes.len() > 1);
    let problem = if config.is_preprocessor_pending("links") && has_includes {
        "before `links`, so it would miss included text"
    } else if config.is_translated_later() {
        "before gettext, so marked and pinned paragraphs would not be translated"
    } else {
        return Ok(());
    };
    let message = format!(
        "Termpin runs {problem}; under [preprocessor.termpin], write\n  {}",
        config.format_after_setting()
    );
    Err(Error::with_path(&config.config_directory.join("book.toml"), message))
}

/// Returns the terms that a book publishes, for both the build and `terms export`. `trees` must hold
/// all of the book's pages.
pub(crate) fn collect_published_terms(
    policy: &Policy,
    trees: &[IncludeTree],
    chapters: &[PinnedChapter<'_>],
    shared_terms: Vec<Term>,
) -> SiteTerms {
    let glossary_pages: Vec<RenderedPage<'_>> = chapters
        .iter()
        .filter(|chapter| !chapter.entries.is_empty())
        .map(PinnedChapter::as_rendered_page)
        .collect();
    let list_page = chapters
        .iter()
        .find(|chapter| !chapter.list_placeholders.is_empty())
        .map(|chapter| chapter.path);
    let mut terms = SiteTerms::new(policy, trees, &glossary_pages, shared_terms, list_page, false);
    // An author can also link to the id that mdBook generates for a heading or a definition term.
    for page in &glossary_pages {
        for RenderedEntry { entry, .. } in page.entries {
            if matches!(entry.kind, EntryKind::Heading | EntryKind::DefinitionList) {
                terms.add_link_target(page.name, links::slugify_heading(&entry.label), entry);
            }
        }
    }
    terms
}

fn limit_frequent_terms(policy: &Policy, terms: &mut SiteTerms, chapters: &[PinnedChapter<'_>]) {
    let pages = chapters
        .iter()
        .filter(|chapter| chapter.is_in_scope)
        .map(|chapter| (chapter.path.to_owned(), chapter))
        .collect();
    terms.limit_frequent_terms(policy, pages, |counter, chapter| {
        counter.count_document(
            chapter.tree,
            &chapter.document,
            chapter.get_or_find_matches(counter.annotator),
        )
    });
}

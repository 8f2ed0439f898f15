//! Collects the word frequencies of a site for the typo classifier.

use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::spelling::TypoClassifier;
use crate::spelling::spelling_counts::SpellingCounts;
use crate::spelling::word_stats::CorpusStats;
use crate::system::System;
use crate::text::paths;
use crate::workspace::{Site, read_site_source};

/// A typo classifier, and the files that its word frequencies come from.
pub(super) struct SiteCorpus {
    pub classifier: TypoClassifier,
    pub paths: FxHashSet<PathBuf>,
}

impl SiteCorpus {
    /// Reads the pages of `site`. If the site has a generator, only published pages are read, so
    /// that a build and the command line classify a word in the same way.
    pub(super) fn load(system: &dyn System, site: &Site) -> Self {
        let paths: Vec<PathBuf> = site
            .iter_files_in_scope()
            .filter(|page| page.is_published || site.generator.is_none())
            .map(|page| page.path.clone())
            .collect();
        let chunk_size = paths.len().div_ceil(rayon::current_num_threads()).max(1);
        let stats = paths
            .par_chunks(chunk_size)
            .map(|chunk| collect_word_stats(system, site, chunk))
            .reduce(CorpusStats::default, CorpusStats::merge_stats);
        Self { classifier: TypoClassifier::new(stats), paths: paths.into_iter().collect() }
    }
}

fn collect_word_stats(system: &dyn System, site: &Site, page_paths: &[PathBuf]) -> CorpusStats {
    let mut stats = CorpusStats::default();
    for path in page_paths {
        // A read error is reported when the file itself is checked.
        if let Ok(source) = read_site_source(system, site, path, None) {
            stats.add_file(&paths::format_relative_path(source.path(), &site.root), source.text());
        }
    }
    stats
}

/// Counts the exact spellings in the files of `corpus`.
pub(super) fn count_spellings(
    system: &dyn System,
    site: &Site,
    corpus: &SiteCorpus,
) -> SpellingCounts {
    let paths = Vec::from_iter(&corpus.paths);
    let chunk_size = paths.len().div_ceil(rayon::current_num_threads()).max(1);
    let chunk_counts = paths.par_chunks(chunk_size).map(|chunk| {
        let mut counts = SpellingCounts::default();
        for source in chunk.iter().flat_map(|path| read_site_source(system, site, path, None)) {
            counts.add_text(source.text());
        }
        counts
    });
    chunk_counts.reduce(SpellingCounts::default, SpellingCounts::merge_counts)
}

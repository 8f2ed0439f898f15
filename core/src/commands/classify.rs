//! Classifies the misspellings of a site as typos or terms, and converts them to diagnostics.

use std::mem;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::BaselineMode;
use super::check_file::{FileCheckResult, LocatedMisspelling};
use super::variants::VariantContext;
use crate::config::{Config, FailOn};
use crate::diagnostic::{Diagnostic, Rule, Severity, WordClass};
use crate::policy::Policy;
use crate::spelling::variants::ReconciledClassification;
use crate::spelling::word_stats::CorpusStats;
use crate::spelling::{Classification, Misspelling, MisspellingKind};
use crate::text::{Location, paths};

pub(super) struct ClassifiedMisspelling {
    file_index: usize,
    pub located: LocatedMisspelling,
    pub classification: Classification,
    is_rare_spelling: bool,
}

/// All inputs that the classification of a misspelling depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ClassificationKey<'a> {
    word: &'a str,
    kind: &'a MisspellingKind,
    /// The index of the file, if the file has word statistics in addition to the site's.
    file_index: Option<usize>,
}

impl<'a> ClassificationKey<'a> {
    fn new(located: &'a LocatedMisspelling, file_index: Option<usize>) -> Self {
        let Misspelling { word, kind, .. } = &located.misspelling;
        Self { word, kind, file_index }
    }
}

/// Drains the warnings and misspellings of `files` into diagnostics. With [`BaselineMode::Write`],
/// each misspelling that would be reported moves to its file's `suppressed_words` instead.
pub(super) fn collect_spelling_diagnostics(
    policy: &Policy,
    files: &mut [FileCheckResult],
    baseline_mode: BaselineMode,
) -> Vec<Diagnostic> {
    let config = &policy.site.config().spelling;
    let mut diagnostics: Vec<Diagnostic> =
        files.iter_mut().flat_map(|file| mem::take(&mut file.warnings)).collect();
    if baseline_mode == BaselineMode::Write && config.fail_on == FailOn::Unknown {
        // Typos and terms are both written, so classification is unnecessary.
        for file in files {
            let misspellings = file.misspellings.drain(..);
            file.suppressed_words
                .extend(misspellings.map(|located| located.misspelling.to_baseline_key()));
        }
        return diagnostics;
    }
    let mut case_statements = FxHashMap::default();
    for classified in classify_misspellings(policy, files) {
        let ClassifiedMisspelling { file_index, located, classification, is_rare_spelling } =
            classified;
        if config.fail_on == FailOn::Typos && classification.word_class == WordClass::Term {
            continue;
        }
        if baseline_mode == BaselineMode::Write {
            files[file_index].suppressed_words.insert(located.misspelling.to_baseline_key());
        } else {
            let statement = case_statements
                .entry(located.misspelling.kind.clone())
                .or_insert_with_key(|kind| policy.find_case_statement(kind));
            let mut diagnostic = build_diagnostic(located, classification);
            if diagnostic.rule == Rule::WrongCase {
                attribute_case_mismatch(&mut diagnostic, statement.as_ref(), policy.site.config());
            } else if is_rare_spelling {
                diagnostic.rule = Rule::WrongCase;
            }
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

/// Names `statement`, the line that states the expected case, in the message of `diagnostic`.
/// Without one, `diagnostic` becomes advice, unless `config` raises the rule to an error.
fn attribute_case_mismatch(
    diagnostic: &mut Diagnostic,
    statement: Option<&Location>,
    config: &Config,
) {
    if let Some(statement) = statement {
        let path = paths::display_path(statement.path());
        let line = statement.start_position().line;
        let expected = diagnostic.suggestions.join(", ");
        let found = &diagnostic.text;
        diagnostic.message =
            format!("expected \"{expected}\" ({path}:{line}), found \"{found}\"").into();
    } else if config.resolve_severity(Rule::WrongCase, Severity::Warning) != Some(Severity::Error) {
        diagnostic.severity = Severity::Warning;
        diagnostic.word_class = None;
    }
}

/// Drains and classifies the misspellings of `files`. Each distinct key is classified once.
pub(super) fn classify_misspellings(
    policy: &Policy,
    files: &mut [FileCheckResult],
) -> Vec<ClassifiedMisspelling> {
    let classifications = compute_classifications(policy, files);
    let misspellings = files.iter_mut().enumerate().flat_map(|(file_index, file)| {
        file.misspellings.drain(..).map(move |located| (file_index, located))
    });
    misspellings
        .zip(classifications)
        .map(|((file_index, located), reconciled)| ClassifiedMisspelling {
            file_index,
            located,
            classification: reconciled.classification,
            is_rare_spelling: reconciled.is_rare_spelling,
        })
        .collect()
}

/// Returns one classification for each misspelling of `files`, in the same order.
fn compute_classifications(
    policy: &Policy,
    files: &[FileCheckResult],
) -> Vec<ReconciledClassification> {
    let Some(spell_checker) = &policy.spell_checker else { return Vec::new() };
    if files.iter().all(|file| file.misspellings.is_empty()) {
        return Vec::new();
    }
    let classifier = policy.get_typo_classifier();
    let file_stats: Vec<Option<CorpusStats>> =
        files.par_iter().map(|file| compute_file_stats(policy, file)).collect();
    let mut keys = Vec::new();
    for (file_index, (file, stats)) in files.iter().zip(&file_stats).enumerate() {
        for located in &file.misspellings {
            keys.push(ClassificationKey::new(located, stats.is_some().then_some(file_index)));
        }
    }
    let variants = VariantContext::new(policy, files);
    let classification_by_key: FxHashMap<ClassificationKey<'_>, ReconciledClassification> =
        Vec::from_iter(FxHashSet::from_iter(keys.iter().copied()))
            .into_par_iter()
            .map(|key| {
                let ClassificationKey { word, kind, file_index } = key;
                let stats = file_index.and_then(|index| file_stats[index].as_ref());
                let classify_word = |word: &str, kind: &MisspellingKind| {
                    let usage = stats.map(|stats| stats.get_word_usage(word)).unwrap_or_default();
                    classifier.classify_word(spell_checker, word, kind, usage)
                };
                (
                    key,
                    variants.classify_with_variants(
                        spell_checker,
                        word,
                        kind,
                        file_index,
                        &classify_word,
                    ),
                )
            })
            .collect();
    keys.iter().map(|key| classification_by_key[key].clone()).collect()
}

/// Counts the words of a file that has misspellings and is outside the site's corpus, such as an
/// included file. The counts apply to that file only, so that the selection of files never changes
/// a classification.
fn compute_file_stats(policy: &Policy, file: &FileCheckResult) -> Option<CorpusStats> {
    let source = &file.misspellings.first()?.location.source;
    if policy.is_in_corpus(source.path()) {
        return None;
    }
    let mut stats = CorpusStats::default();
    stats.add_file("", source.text());
    Some(stats)
}

fn build_diagnostic(located: LocatedMisspelling, classification: Classification) -> Diagnostic {
    let LocatedMisspelling { location, misspelling, fix_candidate } = located;
    let Classification { word_class, message, suggestions, .. } = classification;
    let mut diagnostic = Diagnostic {
        rule: misspelling.kind.rule(),
        severity: Severity::Error,
        edits: Vec::new(),
        fix: None,
        word_context: None,
        location,
        text: misspelling.word,
        word_class: Some(word_class),
        message,
        suggestions,
    };
    fix_candidate.attach_fix(&mut diagnostic);
    diagnostic
}

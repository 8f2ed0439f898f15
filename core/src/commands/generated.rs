//! Checks the text that a build generates, such as the output of autodoc and Breathe, and traces
//! each misspelling back to its source file.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::baseline::BaselineMode;
use super::check_file::{FileCheckResult, check_document};
use crate::document::Document;
use crate::markup::Format;
use crate::policy::Policy;
use crate::text::{SourceFile, contains_offset};
use crate::workspace::{InputFile, list_all_api_sources};

/// Prose that a build generated.
pub struct GeneratedText {
    /// The source file of the text if the generator knows it, or else the page that shows it.
    pub path: PathBuf,
    /// The text, as HTML.
    pub html: String,
}

/// The result of searching one source file for the words that are misspelled in generated text.
struct SourceTrace {
    /// The words that occur in its doc comments or code. They are no longer reported in the
    /// generated text, because `file` reports those that are misspellings in the source.
    matched_words: Vec<String>,
    file: FileCheckResult,
}

/// Checks `generated_texts`, and reports each misspelling in its source file if one is found.
pub(super) fn check_generated_text(
    policy: &Policy,
    generated_texts: &[GeneratedText],
    baseline_mode: BaselineMode,
) -> Vec<FileCheckResult> {
    let mut files: Vec<FileCheckResult> =
        generated_texts.iter().filter_map(|text| check_html(policy, text, baseline_mode)).collect();
    let misspelled_words: BTreeSet<String> = files
        .iter()
        .flat_map(|file| &file.misspellings)
        .map(|located| located.misspelling.word.clone())
        .collect();
    if misspelled_words.is_empty() {
        return files;
    }
    let traces: Vec<SourceTrace> = list_candidate_sources(policy, &files)
        .par_iter()
        .filter_map(|input| trace_words(policy, input, &misspelled_words, baseline_mode))
        .collect();
    let matched_words: BTreeSet<&String> =
        traces.iter().flat_map(|trace| &trace.matched_words).collect();
    for file in &mut files {
        file.misspellings.retain(|located| !matched_words.contains(&located.misspelling.word));
        relocate_to_first_occurrence(policy, file);
    }
    files.extend(traces.into_iter().map(|trace| trace.file));
    files
}

fn check_html(
    policy: &Policy,
    generated: &GeneratedText,
    baseline_mode: BaselineMode,
) -> Option<FileCheckResult> {
    let source = SourceFile::new(&generated.path, generated.html.as_str());
    let document = Document::new(source, Format::Html, &policy.site.syntax).ok()?;
    let file = check_document(policy, &document, baseline_mode);
    Some(FileCheckResult { can_prune_baseline: false, ..file })
}

/// Returns the source files that the misspellings of `files` may come from. A docstring has the
/// path of its file, but Breathe's text may come from any API source.
fn list_candidate_sources(policy: &Policy, files: &[FileCheckResult]) -> Vec<InputFile> {
    let mut sources = Vec::new();
    let mut has_unknown_origin = false;
    for file in files.iter().filter(|file| !file.misspellings.is_empty()) {
        if let Some(input) = policy.site.classify_explicit_file(&file.path)
            && matches!(input.format, Format::DocComments(_))
        {
            sources.push(input);
        } else if file.path.extension().is_none_or(|extension| extension != "ipynb") {
            has_unknown_origin = true;
        }
    }
    if has_unknown_origin {
        sources.extend(list_all_api_sources(&*policy.system, &policy.site));
    }
    sources.sort_by(|left, right| left.path.cmp(&right.path));
    sources.dedup();
    sources
}

/// Searches `input` for `words`. Returns `None` if it cannot be read or contains none of them.
fn trace_words(
    policy: &Policy,
    input: &InputFile,
    words: &BTreeSet<String>,
    baseline_mode: BaselineMode,
) -> Option<SourceTrace> {
    let source = policy.system.read_source(&input.path).ok()?;
    // A phrase may contain a line break in the source, so a substring search cannot rule it out.
    let may_contain_word = words
        .iter()
        .any(|word| word.contains(' ') || source.text().contains(truncate_at_apostrophe(word)));
    if !may_contain_word {
        return None;
    }
    let document = Document::new(source, input.format, &policy.site.syntax).ok()?;
    let mut matched_words: Vec<String> = words
        .iter()
        .filter(|word| has_word_in_docs_or_code(&document, truncate_at_apostrophe(word)))
        .cloned()
        .collect();
    let mut file = check_document(policy, &document, baseline_mode);
    file.can_prune_baseline = false;
    file.misspellings.retain(|located| words.contains(&located.misspelling.word));
    matched_words.extend(file.misspellings.iter().map(|located| located.misspelling.word.clone()));
    if policy.site.is_excluded(&input.path) {
        file.misspellings.clear();
    }
    Some(SourceTrace { matched_words, file })
}

/// Returns `word` without a possessive suffix, whose apostrophe a build may have made typographic.
fn truncate_at_apostrophe(word: &str) -> &str {
    word.split(['\'', '’']).next().unwrap_or(word)
}

/// Returns whether `word` occurs in a doc comment or in code. Strings and ordinary comments are
/// never checked, so an occurrence there must not hide the misspelling in the generated text.
fn has_word_in_docs_or_code(document: &Document, word: &str) -> bool {
    let text = document.source.text();
    text.match_indices(word).any(|(start, _)| {
        let is_whole_word = !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + word.len()..].starts_with(char::is_alphanumeric);
        is_whole_word
            && (contains_offset(&document.parsed.program_ranges, start)
                || !contains_offset(&document.parsed.comment_ranges, start))
    })
}

/// Moves each misspelling to the first occurrence of its word in the file at `file.path`, or to
/// offset 0 if there is none. This is the fallback for text from a notebook or an unknown source.
fn relocate_to_first_occurrence(policy: &Policy, file: &mut FileCheckResult) {
    let source =
        policy.system.read_source(&file.path).unwrap_or_else(|_| SourceFile::new(&file.path, ""));
    let text = source.text();
    for located in &mut file.misspellings {
        let span = text
            .match_indices(&located.misspelling.word)
            .map(|(start, word)| start..start + word.len())
            .find(|span| {
                !text[..span.start].ends_with(is_identifier_char_or_backtick)
                    && !text[span.end..].starts_with(is_identifier_char_or_backtick)
            });
        located.location = source.locate_span(span.unwrap_or(0..0));
        located.fix_candidate.reject_replacements();
    }
}

fn is_identifier_char_or_backtick(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '`')
}

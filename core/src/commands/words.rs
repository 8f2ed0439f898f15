//! Adds words to a word list.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Applicability, Diagnostic, Error, Result, Rule};
use crate::glossary::Glossary;
use crate::policy::{PolicyLoader, find_writable_wordlist, resolve_wordlist_paths};
use crate::spelling::audit::find_known_typo_correction;
use crate::spelling::wordlist::{build_insertion_edits, parse_entries};
use crate::system::System;
use crate::text::apply_edits;
use crate::workspace::Site;

/// The result of adding words to a word list.
#[derive(Debug, Default)]
pub struct AddWordsResult {
    /// The words that were inserted.
    pub added_words: Vec<String>,
    /// The words that were skipped because they are already listed or accepted.
    pub known_words: Vec<String>,
}

/// Returns an error if one of `words` is a known typo, since listing it would hide it permanently.
pub fn reject_known_typos(words: &[String]) -> Result<()> {
    for word in words {
        if let Some(correction) = find_known_typo_correction(word) {
            return Err(Error::new(format!(
                "\"{word}\" is a common typo for \"{correction}\", so no word was added; \
                 if it is right here, add --force"
            )));
        }
    }
    Ok(())
}

/// Validates `words`, and inserts those that `site` does not already accept into a word list.
pub fn add_words(
    system: &Arc<dyn System>,
    site: &Arc<Site>,
    wordlist_path: &Path,
    words: &[String],
) -> Result<AddWordsResult> {
    for word in words {
        validate_word(site, word)?;
    }
    // If `site` does not use the list, the words that it accepts are irrelevant to the list.
    let is_used_by_site = wordlist_path == find_writable_wordlist(&**system, site)
        || resolve_wordlist_paths(&**system, site)?.iter().any(|path| path == wordlist_path);
    let spell_checker = if is_used_by_site {
        PolicyLoader::new(system.clone()).build_spell_checker(site, &Glossary::default(), &[])?
    } else {
        None
    };
    insert_words(&**system, wordlist_path, words, &|word| {
        spell_checker.as_ref().is_some_and(|checker| checker.accepts_text(word))
    })
}

/// Inserts `words` into a word list in the list's sort order, without validation. Skips the words
/// that are already listed or that satisfy `is_known`. Concurrent updates of the list are safe.
pub fn insert_words(
    system: &dyn System,
    wordlist_path: &Path,
    words: &[String],
    is_known: &dyn Fn(&str) -> bool,
) -> Result<AddWordsResult> {
    let mut result = AddWordsResult::default();
    system.update_file(wordlist_path, |original| {
        let mut listed_words: HashSet<&str> =
            parse_entries(original.text()).map(|entry| entry.text).collect();
        let (new_words, known_words): (Vec<&str>, Vec<&str>) = words
            .iter()
            .map(String::as_str)
            .partition(|word| listed_words.insert(word) && !is_known(word));
        let edits = build_insertion_edits(original.text(), &new_words);
        result = AddWordsResult {
            added_words: new_words.into_iter().map(str::to_owned).collect(),
            known_words: known_words.into_iter().map(str::to_owned).collect(),
        };
        Ok(apply_edits(original.text(), edits))
    })?;
    Ok(result)
}

/// Returns an error if `word` is not exactly one entry, or conflicts with `spelling.exact-case`.
fn validate_word(site: &Site, word: &str) -> Result<()> {
    if !parse_entries(word).map(|entry| entry.text).eq([word]) || word.contains(char::is_whitespace)
    {
        return Err(Error::new(format!(
            "\"{word}\" is not one word; pass each word as a separate argument"
        )));
    }
    let exact_case = &site.config().spelling.exact_case;
    if exact_case.iter().any(|expected| expected != word && expected.eq_ignore_ascii_case(word)) {
        let message = format!("this forbids \"{word}\" even if a word list has it; change it here");
        return Err(site.build_config_error("spelling.exact-case", message));
    }
    Ok(())
}

/// Returns the word list entry that would resolve `diagnostic`. Returns `None` if no entry would,
/// or if the word is a known typo.
pub fn suggest_wordlist_entry(diagnostic: &Diagnostic) -> Option<&str> {
    let word = diagnostic.strip_possessive();
    // A `wrong-case` diagnostic has a safe fix only if it comes from `spelling.exact-case`, which takes
    // precedence over word lists.
    let depends_on_wordlists = diagnostic.rule == Rule::UnknownWord
        || (diagnostic.rule == Rule::WrongCase
            && diagnostic.fix.as_ref().is_none_or(|fix| fix.applicability != Applicability::Safe));
    (depends_on_wordlists && find_known_typo_correction(word).is_none()).then_some(word)
}

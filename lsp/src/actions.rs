//! Builds the quick fixes for a misspelling, and runs the command that adds a word.

use lsp_types::{Range, Uri};
use serde_json::{Value, json};
use termpin_core::commands::{build_insertion_edits, insert_words, suggest_wordlist_entry};
use termpin_core::diagnostic::{Diagnostic, Error, Result};
use termpin_core::policy::find_writable_wordlist;
use termpin_core::system::OsSystem;
use termpin_core::text::Edit;

use crate::diagnostics::convert_diagnostic;
use crate::open_file::OpenFile;
use crate::positions::PositionIndex;
use crate::server::Server;

/// The command that adds a word to the word list. Its arguments are the page's URI and the word.
pub(crate) const ADD_WORD_COMMAND: &str = "termpin.addWord";

impl Server {
    /// Returns the quick fixes for each misspelling that overlaps or touches `range`.
    pub(crate) fn list_code_actions(&self, uri: &Uri, range: Range) -> Option<Vec<Value>> {
        let (file, text) = self.find_open_file(uri)?;
        let positions = PositionIndex::new(text, self.encoding);
        let selection = positions.to_span(range);
        let mut actions = Vec::new();
        for diagnostic in file.run_check().diagnostics {
            let span = &diagnostic.location.span;
            let is_selected = span.start <= selection.end && selection.start <= span.end;
            let is_about_word = diagnostic.word_class.is_some() || diagnostic.is_case_advice();
            if !is_about_word || !is_selected {
                continue;
            }
            for mut action in self.build_quick_fixes(file, uri, &diagnostic, &positions) {
                action["kind"] = "quickfix".into();
                action["diagnostics"] = json!([convert_diagnostic(&diagnostic, &positions)]);
                actions.push(action);
            }
        }
        Some(actions)
    }

    /// Writes `word` to the word list of the page at `page_uri`.
    pub(crate) fn add_word(&self, page_uri: &Uri, word: String) -> Result<()> {
        let Some((file, _)) = self.find_open_file(page_uri) else {
            let page_uri = page_uri.as_str();
            return Err(Error::new(format!("cannot add \"{word}\": {page_uri} is no longer open")));
        };
        let wordlist_path = find_writable_wordlist(&OsSystem, file.site());
        insert_words(&OsSystem, &wordlist_path, &[word], &|_| false)?;
        Ok(())
    }

    fn build_quick_fixes(
        &self,
        file: &OpenFile,
        uri: &Uri,
        diagnostic: &Diagnostic,
        positions: &PositionIndex<'_>,
    ) -> Vec<Value> {
        let mut actions = build_replace_actions(uri, diagnostic, positions);
        if let Some(entry) = suggest_wordlist_entry(diagnostic) {
            actions.push(self.build_add_word_action(file, uri, entry));
        }
        let word = diagnostic.strip_possessive();
        if let Some(edit) = file.build_accept_edit(word) {
            actions.push(json!({
                "title": format!("Accept \"{word}\" on this page"),
                "edit": build_workspace_edit(uri, positions, &[edit]),
            }));
        }
        actions
    }

    /// Builds the action that adds `word` to the word list. If the list is open, the action edits
    /// its buffer rather than the file, so that its unsaved changes are kept.
    fn build_add_word_action(&self, file: &OpenFile, page_uri: &Uri, word: &str) -> Value {
        let title = format!("Add \"{word}\" to the word list");
        let wordlist_path = find_writable_wordlist(&OsSystem, file.site());
        let Some(wordlist) = self.buffers.get(&wordlist_path) else {
            return json!({ "title": title, "command": ADD_WORD_COMMAND, "arguments": [page_uri, word] });
        };
        let positions = PositionIndex::new(wordlist.text(), self.encoding);
        let edits = build_insertion_edits(wordlist.text(), &[word]);
        json!({ "title": title, "edit": build_workspace_edit(&wordlist.uri, &positions, &edits) })
    }
}

/// Builds an action for each suggestion, or none if the misspelled word contains markup, which a
/// replacement would delete.
fn build_replace_actions(
    uri: &Uri,
    diagnostic: &Diagnostic,
    positions: &PositionIndex<'_>,
) -> Vec<Value> {
    let span = &diagnostic.location.span;
    let raw_text = &diagnostic.location.source.text()[span.clone()];
    if !raw_text.split_whitespace().eq(diagnostic.text.split(' ')) {
        return Vec::new();
    }
    let mut actions = Vec::new();
    for (index, suggestion) in diagnostic.suggestions.iter().enumerate() {
        let edit = Edit::replace(span.clone(), suggestion);
        actions.push(json!({
            "title": format!("Replace with \"{suggestion}\""),
            "edit": build_workspace_edit(uri, positions, &[edit]),
            "isPreferred": index == 0,
        }));
    }
    actions
}

fn build_workspace_edit(uri: &Uri, positions: &PositionIndex<'_>, edits: &[Edit]) -> Value {
    let text_edits: Vec<Value> = edits
        .iter()
        .map(|edit| json!({ "range": positions.to_range(&edit.span), "newText": edit.replacement }))
        .collect();
    json!({ "changes": { uri.as_str(): text_edits } })
}

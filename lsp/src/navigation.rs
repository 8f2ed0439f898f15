//! Handles the hover, definition and references requests.

use lsp_types::TextDocumentPositionParams;
use serde_json::{Value, json};
use termpin_core::glossary::Term;
use termpin_core::text::Location;

use crate::open_file::OpenFile;
use crate::positions::PositionIndex;
use crate::server::Server;
use crate::uris::convert_path_to_uri;

impl Server {
    /// Describes the term at the cursor, or else the link there.
    pub(crate) fn build_hover(&self, cursor: &TextDocumentPositionParams) -> Option<Value> {
        let (file, offset) = self.resolve_cursor(cursor)?;
        let text = match file.find_term_at(offset) {
            Some(term) => describe_term(term),
            None => file.describe_link_at(offset)?,
        };
        Some(json!({ "contents": { "kind": "plaintext", "value": text } }))
    }

    pub(crate) fn find_definition(&self, cursor: &TextDocumentPositionParams) -> Option<Value> {
        let (file, offset) = self.resolve_cursor(cursor)?;
        Some(self.convert_location(file.find_term_at(offset)?.location()))
    }

    pub(crate) fn find_references(
        &self,
        cursor: &TextDocumentPositionParams,
    ) -> Option<Vec<Value>> {
        let (file, offset) = self.resolve_cursor(cursor)?;
        let locations = file.find_term_references(offset);
        Some(locations.iter().map(|location| self.convert_location(location)).collect())
    }

    /// Returns the open file and the byte offset of `cursor`.
    fn resolve_cursor(&self, cursor: &TextDocumentPositionParams) -> Option<(&OpenFile, usize)> {
        let (file, text) = self.find_open_file(&cursor.text_document.uri)?;
        Some((file, PositionIndex::new(text, self.encoding).to_offset(cursor.position)))
    }

    fn convert_location(&self, location: &Location) -> Value {
        let range =
            PositionIndex::new(location.source.text(), self.encoding).to_range(&location.span);
        json!({ "uri": convert_path_to_uri(location.path()), "range": range })
    }
}

/// Formats the names, expansion, definition and URL of `term` as paragraphs of plain text.
fn describe_term(term: &Term) -> String {
    let mut paragraphs = vec![term.names.join(", ")];
    paragraphs.extend(term.expansion.clone());
    paragraphs.push(term.definition.to_plain_text());
    paragraphs.extend(term.url.clone());
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n")
}

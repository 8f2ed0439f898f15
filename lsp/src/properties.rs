//! Property tests of document synchronization and quick fixes, in every position encoding.
//! The seed is fixed. `make fuzz` runs many more cases with a new seed.

use lsp_server::Notification;
use lsp_types::{Position, Range, TextEdit, Uri};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, from_value, json};
use termpin_core::testing::build_proptest_config;
use test_case::test_case;

use crate::positions::PositionEncoding;
use crate::server::Server;
use crate::uris::convert_path_to_uri;

const FRAGMENTS: &[&str] =
    &[" kernell ", " the ", "`", "*", "\n", "\n\n", "\r\n", "😀", "é", "使", "&amp;", "- ", ""];

/// A client with one open document. It computes positions independently of the server.
struct Client {
    server: Server,
    uri: Uri,
    text: String,
}

impl Client {
    fn new(encoding: PositionEncoding, text: String) -> Self {
        let uri = convert_path_to_uri(&std::env::temp_dir().join("termpin-unsaved/a.md")).unwrap();
        let document = json!({ "uri": uri, "languageId": "", "version": 0, "text": text });
        let mut client = Self { server: Server::new(encoding), uri, text };
        client.send_notification("textDocument/didOpen", json!({ "textDocument": document }));
        client
    }

    fn send_notification(&mut self, method: &str, params: Value) {
        self.server.handle_notification(Notification::new(method.into(), params));
    }

    /// Returns the position of `offset`, which must be after the first line.
    fn to_position(&self, offset: usize) -> Position {
        let (previous_lines, line_prefix) = self.text[..offset].rsplit_once('\n').unwrap();
        let column = match self.server.encoding {
            PositionEncoding::Utf8 => line_prefix.len(),
            PositionEncoding::Utf16 => line_prefix.encode_utf16().count(),
            PositionEncoding::Utf32 => line_prefix.chars().count(),
        };
        Position::new(previous_lines.matches('\n').count() as u32 + 1, column as u32)
    }

    fn to_offset(&self, position: Position) -> usize {
        let mut offsets = self.list_editable_offsets().into_iter();
        offsets.find(|&offset| self.to_position(offset) == position).unwrap()
    }

    /// Returns the offsets after the first line at which an edit may start or end.
    fn list_editable_offsets(&self) -> Vec<usize> {
        let second_line_start = self.text.find('\n').unwrap() + 1;
        (second_line_start..=self.text.len())
            .filter(|&offset| self.text.is_char_boundary(offset))
            .filter(|&offset| !self.text[..offset].ends_with('\r'))
            .collect()
    }

    /// Replaces up to `character_count` characters at `start`, and notifies the server.
    fn replace_text(&mut self, start: &Index, character_count: usize, new_text: &str) {
        let offsets = self.list_editable_offsets();
        let start_index = start.index(offsets.len());
        let end_index = (start_index + character_count).min(offsets.len() - 1);
        let span = offsets[start_index]..offsets[end_index];
        let range = Range::new(self.to_position(span.start), self.to_position(span.end));
        self.text.replace_range(span, new_text);
        let params = json!({
            "textDocument": { "uri": self.uri, "version": 1 },
            "contentChanges": [{ "range": range, "text": new_text }],
        });
        self.send_notification("textDocument/didChange", params);
    }

    /// Returns the text that the preferred quick fix replaces, for each occurrence of "kernell".
    fn list_replaced_texts(&self) -> Vec<&str> {
        let entire_range = Range::new(Position::new(0, 0), Position::new(u32::MAX, 0));
        let mut replaced_texts = Vec::new();
        for action in self.server.list_code_actions(&self.uri, entire_range).unwrap() {
            let message = action["diagnostics"][0]["message"].as_str().unwrap();
            if message.starts_with("unknown word \"kernell\"") && action["isPreferred"] == true {
                let raw_edit = action["edit"]["changes"][self.uri.as_str()][0].clone();
                let TextEdit { range, .. } = from_value(raw_edit).unwrap();
                replaced_texts
                    .push(&self.text[self.to_offset(range.start)..self.to_offset(range.end)]);
            }
        }
        replaced_texts
    }
}

#[test_case(PositionEncoding::Utf8 ; "utf8")]
#[test_case(PositionEncoding::Utf16 ; "utf16")]
#[test_case(PositionEncoding::Utf32 ; "utf32")]
fn replaces_misspelling_after_multibyte_characters(encoding: PositionEncoding) {
    let mut client = Client::new(encoding, "#\n😀 使 the kernell\n".into());
    client.server.update_diagnostics();
    assert_eq!(client.list_replaced_texts(), ["kernell"]);
}

proptest! {
    #![proptest_config(build_proptest_config())]

    #[test]
    fn synchronizes_text_and_replaces_only_misspelled_word(
        encoding in select(PositionEncoding::ALL.as_slice()),
        byte_order_mark in select(["", "\u{feff}"].as_slice()),
        edits in prop::collection::vec((any::<Index>(), 0..3usize, select(FRAGMENTS)), 0..12),
    ) {
        let mut client = Client::new(encoding, format!("{byte_order_mark}#\n"));
        for (start, character_count, new_text) in &edits {
            client.replace_text(start, *character_count, new_text);
        }
        client.server.update_diagnostics();
        let (_, server_text) = client.server.find_open_file(&client.uri).unwrap();
        prop_assert_eq!(server_text, &client.text[byte_order_mark.len()..]);

        let replaced_texts = client.list_replaced_texts();
        prop_assert_eq!(&replaced_texts, &vec!["kernell"; replaced_texts.len()]);
    }
}

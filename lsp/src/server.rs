//! Tracks the open documents, dispatches messages and publishes diagnostics.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use lsp_server::{ErrorCode, Notification, Request, Response};
use lsp_types::{
    CodeActionParams, Diagnostic, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, Uri,
};
use serde_json::{Value, from_value, json};
use termpin_core::system::{OsSystem, OverlaySystem, System};

use crate::buffer::Buffer;
use crate::diagnostics::convert_error;
use crate::open_file::OpenFile;
use crate::positions::PositionEncoding;
use crate::uris::{convert_path_to_uri, convert_uri_to_path};

pub(crate) struct Server {
    pub encoding: PositionEncoding,
    pub buffers: BTreeMap<PathBuf, Buffer>,
    /// The file system, overlaid with the text of `buffers`.
    overlay: Arc<OverlaySystem>,
    /// The diagnostics that the client currently displays.
    published: BTreeMap<PathBuf, FileDiagnostics>,
}

#[derive(PartialEq)]
struct FileDiagnostics {
    uri: Uri,
    diagnostics: Vec<Diagnostic>,
}

/// The error response to a request.
struct RequestError {
    code: ErrorCode,
    message: String,
}

impl From<serde_json::Error> for RequestError {
    fn from(error: serde_json::Error) -> Self {
        Self { code: ErrorCode::InvalidParams, message: error.to_string() }
    }
}

impl Server {
    pub(crate) fn new(encoding: PositionEncoding) -> Self {
        let overlay = Arc::new(OverlaySystem::with_base(Arc::new(OsSystem)));
        Self { encoding, buffers: BTreeMap::new(), overlay, published: BTreeMap::new() }
    }

    /// Returns the open file at `uri` and its text, or `None` if it is not open or its site failed
    /// to load.
    pub(crate) fn find_open_file(&self, uri: &Uri) -> Option<(&OpenFile, &str)> {
        let buffer = self.buffers.get(&convert_uri_to_path(uri)?)?;
        let Some(Ok(file)) = &buffer.file else { return None };
        Some((file, buffer.text()))
    }

    /// Handles a notification, or ignores it if its `params` are invalid or its URI is not a file.
    pub(crate) fn handle_notification(&mut self, Notification { method, params }: Notification) {
        match method.as_str() {
            "textDocument/didOpen" => {
                if let Ok(params) = from_value(params) {
                    self.open_document(params);
                }
            }
            "textDocument/didChange" => {
                if let Ok(params) = from_value(params) {
                    self.change_document(&params);
                }
            }
            "textDocument/didClose" => {
                if let Ok(params) = from_value(params) {
                    self.close_document(&params);
                }
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.invalidate_sites(),
            _ => {}
        }
    }

    pub(crate) fn handle_request(&mut self, Request { id, method, params }: Request) -> Response {
        self.reload_stale_sites();
        match self.dispatch_request(&method, params) {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, error.code as i32, error.message),
        }
    }

    /// Checks the documents that need it. Returns a notification for each of those, and for each
    /// other file whose diagnostics changed.
    pub(crate) fn update_diagnostics(&mut self) -> Vec<Notification> {
        self.reload_stale_sites();
        let mut checked_paths = Vec::new();
        for (path, buffer) in &mut self.buffers {
            if buffer.diagnostics.is_none() {
                buffer.run_check(self.encoding);
                checked_paths.push(path.clone());
            }
        }
        let current = self.collect_diagnostics();
        let mut notifications = Vec::new();
        for (path, file) in &self.published {
            if !current.contains_key(path) {
                notifications.push(build_publish_notification(&file.uri, &[], None));
            }
        }
        for (path, file) in &current {
            if checked_paths.contains(path) || self.published.get(path) != Some(file) {
                let version = self.buffers.get(path).map(|buffer| buffer.version);
                notifications.push(build_publish_notification(
                    &file.uri,
                    &file.diagnostics,
                    version,
                ));
            }
        }
        self.published = current;
        notifications
    }

    fn dispatch_request(&self, method: &str, params: Value) -> Result<Value, RequestError> {
        match method {
            "textDocument/codeAction" => {
                let params: CodeActionParams = from_value(params)?;
                Ok(json!(self.list_code_actions(&params.text_document.uri, params.range)))
            }
            "textDocument/hover" => Ok(json!(self.build_hover(&from_value(params)?))),
            "textDocument/definition" => Ok(json!(self.find_definition(&from_value(params)?))),
            "textDocument/references" => Ok(json!(self.find_references(&from_value(params)?))),
            "workspace/executeCommand" => {
                let (page_uri, word) = from_value(params["arguments"].clone())?;
                self.add_word(&page_uri, word).map_err(|error| RequestError {
                    code: ErrorCode::RequestFailed,
                    message: error.to_string(),
                })?;
                Ok(Value::Null)
            }
            _ => Err(RequestError {
                code: ErrorCode::MethodNotFound,
                message: format!("Termpin does not support the method {method}"),
            }),
        }
    }

    fn open_document(&mut self, params: DidOpenTextDocumentParams) {
        let document = params.text_document;
        let Some(path) = convert_uri_to_path(&document.uri) else { return };
        let is_saved =
            OsSystem.read_bytes(&path).is_ok_and(|bytes| bytes == document.text.as_bytes());
        if !is_saved {
            self.invalidate_sites();
        }
        self.overlay.set_text(&path, &document.text);
        self.buffers.insert(path, Buffer::new(document));
    }

    fn change_document(&mut self, params: &DidChangeTextDocumentParams) {
        let Some(path) = convert_uri_to_path(&params.text_document.uri) else { return };
        let Some(buffer) = self.buffers.get_mut(&path) else { return };
        buffer.apply_changes(&params.content_changes, params.text_document.version, self.encoding);
        self.overlay.set_text(&path, &buffer.raw_text);
        // A config may extend any TOML file, and a policy does not list those as dependencies.
        if path.extension().is_some_and(|extension| extension == "toml") {
            self.invalidate_sites();
        }
    }

    fn close_document(&mut self, params: &DidCloseTextDocumentParams) {
        let Some(path) = convert_uri_to_path(&params.text_document.uri) else { return };
        self.overlay.remove_file(&path);
        if self.buffers.remove(&path).is_some() {
            self.invalidate_sites();
        }
    }

    fn invalidate_sites(&mut self) {
        for buffer in self.buffers.values_mut() {
            buffer.file = None;
        }
    }

    /// Reloads the site of each document whose policy may have changed.
    fn reload_stale_sites(&mut self) {
        let has_unchecked_edit = self.buffers.values().any(|buffer| buffer.diagnostics.is_none());
        for (path, buffer) in &mut self.buffers {
            let is_stale = match &buffer.file {
                Some(Ok(file)) => file.is_stale(),
                // An edit of any document may have fixed the error.
                Some(Err(_)) => has_unchecked_edit,
                None => true,
            };
            if is_stale {
                buffer.file = Some(OpenFile::new(self.overlay.clone(), path));
                buffer.diagnostics = None;
            }
        }
    }

    /// Returns the diagnostics of every open document, and of every other file that has an error.
    fn collect_diagnostics(&self) -> BTreeMap<PathBuf, FileDiagnostics> {
        let mut files = BTreeMap::new();
        for (path, buffer) in &self.buffers {
            let diagnostics = buffer.diagnostics.clone().unwrap_or_default();
            files.insert(path.clone(), FileDiagnostics { uri: buffer.uri.clone(), diagnostics });
        }
        // An invalid config is reported once, in its own file, however many open pages use it.
        for (buffer_path, buffer) in &self.buffers {
            for error in &buffer.errors {
                let path = error.path().unwrap_or(buffer_path);
                let Some(uri) = convert_path_to_uri(path) else { continue };
                let file = files
                    .entry(path.to_owned())
                    .or_insert(FileDiagnostics { uri, diagnostics: Vec::new() });
                let diagnostic = convert_error(error);
                if !file.diagnostics.contains(&diagnostic) {
                    file.diagnostics.push(diagnostic);
                }
            }
        }
        files
    }
}

fn build_publish_notification(
    uri: &Uri,
    diagnostics: &[Diagnostic],
    version: Option<i32>,
) -> Notification {
    Notification::new(
        "textDocument/publishDiagnostics".into(),
        json!({ "uri": uri, "diagnostics": diagnostics, "version": version }),
    )
}

//! The language server. It implements the protocol, and `termpin_core` computes every result.

mod actions;
mod buffer;
mod diagnostics;
mod navigation;
mod open_file;
mod positions;
#[cfg(test)]
mod properties;
mod server;
mod uris;

use lsp_server::{Connection, Message, Request};
use lsp_types::TextDocumentSyncKind;
use serde_json::{Value, json};
use termpin_core::diagnostic::{Error, Result};

use crate::actions::ADD_WORD_COMMAND;
use crate::positions::PositionEncoding;
use crate::server::Server;

/// The files whose changes on disk may affect a policy.
const WATCHED_GLOBS: [&str; 4] =
    ["**/*.{toml,txt,csv,tsv,md,rst}", "**/conf.py", "**/.termpin-baseline", "**/.termpin/**"];

/// Serves one client on standard input and output, until it sends `shutdown` or `exit`.
pub fn run_server() -> Result<()> {
    let (connection, io_threads) = Connection::stdio();
    let encoding = initialize_connection(&connection)?;
    run_message_loop(&connection, Server::new(encoding))?;
    drop(connection);
    io_threads.join().map_err(Error::new)
}

/// Performs the `initialize` handshake, and returns the negotiated position encoding.
fn initialize_connection(connection: &Connection) -> Result<PositionEncoding> {
    let (id, params) = connection.initialize_start().map_err(Error::new)?;
    let capabilities = &params["capabilities"];
    let encoding = PositionEncoding::from_offers(&capabilities["general"]["positionEncodings"]);
    connection.initialize_finish(id, build_initialize_result(encoding)).map_err(Error::new)?;
    if capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        send_message(connection, build_watch_request())?;
    }
    Ok(encoding)
}

fn run_message_loop(connection: &Connection, mut server: Server) -> Result<()> {
    for message in &connection.receiver {
        match message {
            Message::Request(request) => {
                if connection.handle_shutdown(&request).map_err(Error::new)? {
                    break;
                }
                send_message(connection, server.handle_request(request))?;
            }
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => server.handle_notification(notification),
            Message::Response(_) => {}
        }
        // A queued message may be an edit, which would make these diagnostics obsolete.
        if connection.receiver.is_empty() {
            for notification in server.update_diagnostics() {
                send_message(connection, notification)?;
            }
        }
    }
    Ok(())
}

fn send_message(connection: &Connection, message: impl Into<Message>) -> Result<()> {
    connection.sender.send(message.into()).map_err(Error::new)
}

fn build_initialize_result(encoding: PositionEncoding) -> Value {
    json!({
        "serverInfo": { "name": "termpin", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": encoding.as_str(),
            "textDocumentSync": {
                "openClose": true,
                "change": TextDocumentSyncKind::INCREMENTAL,
                "save": true,
            },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "executeCommandProvider": { "commands": [ADD_WORD_COMMAND] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "workspace": { "workspaceFolders": { "supported": true } },
        },
    })
}

/// Builds the request that registers file watchers for [`WATCHED_GLOBS`].
fn build_watch_request() -> Request {
    let watchers = WATCHED_GLOBS.map(|glob| json!({ "globPattern": glob }));
    let registration = json!({
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": watchers },
    });
    Request::new(
        "watch".to_owned().into(),
        "client/registerCapability".into(),
        json!({ "registrations": [registration] }),
    )
}

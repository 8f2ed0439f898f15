//! A minimal HTTP server on the loopback interface.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub(crate) struct Response {
    pub(crate) status: u16,
    /// Additional header lines, each terminated by CRLF.
    pub(crate) headers: &'static str,
    pub(crate) body: String,
}

/// A server that runs until the test process exits.
pub(crate) struct HttpServer {
    pub(crate) url: String,
    request_targets: Arc<Mutex<Vec<String>>>,
}

impl HttpServer {
    /// Starts a server that passes the target of each GET request to `handler`.
    pub(crate) fn start(handler: impl Fn(&str) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a loopback port should be free");
        let address = listener.local_addr().expect("the listener should have an address");
        let server = Self { url: format!("http://{address}"), request_targets: Arc::default() };
        let request_targets = Arc::clone(&server.request_targets);
        thread::spawn(move || {
            thread::scope(|scope| {
                for stream in listener.incoming().flatten() {
                    scope.spawn(|| handle_connection(stream, &handler, &request_targets));
                }
            });
        });
        server
    }

    pub(crate) fn get_request_targets(&self) -> Vec<String> {
        self.request_targets.lock().expect("the lock should not be poisoned").clone()
    }
}

/// Responds to one GET request. After a CONNECT request, the server also responds to the tunneled
/// request itself, and opens no connection to the target.
fn handle_connection(
    stream: TcpStream,
    handler: &impl Fn(&str) -> Response,
    request_targets: &Mutex<Vec<String>>,
) -> io::Result<()> {
    let mut writer = &stream;
    let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
    while let Some(request_line) = lines.next() {
        lines.find(String::is_empty);
        let target = request_line.split(' ').nth(1).expect("the request should have a target");
        request_targets.lock().expect("the lock should not be poisoned").push(target.to_owned());
        if request_line.starts_with("CONNECT ") {
            writer.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            continue;
        }
        let Response { status, headers, body } = handler(target);
        let response = format!(
            "HTTP/1.1 {status} Status\r\nConnection: close\r\nContent-Type: text/html\r\n\
             Content-Length: {}\r\n{headers}\r\n{body}",
            body.len()
        );
        return writer.write_all(response.as_bytes());
    }
    Ok(())
}

/// A loopback port that refuses connections. It is the local port of an open connection, so no
/// other test can bind it.
pub(crate) struct ClosedPort {
    pub(crate) number: u16,
    _sockets: (TcpListener, TcpStream),
}

impl ClosedPort {
    pub(crate) fn reserve() -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let stream = TcpStream::connect(listener.local_addr()?)?;
        Ok(Self { number: stream.local_addr()?.port(), _sockets: (listener, stream) })
    }
}

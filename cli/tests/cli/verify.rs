//! `pin --verify`, against a loopback server.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::http_server::{ClosedPort, HttpServer, Response};
use crate::support::Project;

const LOOPBACK_RULE: &str = "[[pin.rules]]\nurl = 'http://127.0.0.1:*/{ref}/'\nto = 'v{version}'";

fn start_server() -> HttpServer {
    let is_rate_limited = AtomicBool::new(true);
    HttpServer::start(move |target| {
        let (status, headers) = match target.rsplit('/').next() {
            Some("moved") => (301, "Location: page\r\n"),
            Some("busy") if is_rate_limited.swap(false, Ordering::Relaxed) => {
                (429, "Retry-After: 0\r\n")
            }
            Some("busy" | "page") => (200, ""),
            Some("broken") => (500, ""),
            _ => (404, ""),
        };
        Response { status, headers, body: r#"<h1 id="there">Title</h1>"#.to_owned() }
    })
}

#[test]
fn pins_only_reachable_links() {
    let server = start_server();
    let closed_port = ClosedPort::reserve().unwrap();
    let reachable = ["page", "page#there", "moved#there", "busy", "page#Top", "page#:~:text=a"]
        .map(|path| format!("{}/@/{path}\n", server.url))
        .concat();
    let unreachable = ["gone", "page#gone", "broken"]
        .map(|path| format!("{}/develop/{path}\n", server.url))
        .concat();
    let page =
        format!("{reachable}{unreachable}http://127.0.0.1:{}/develop/\n", closed_port.number);
    let project =
        Project::from_files(&[("a.md", &page.replace('@', "develop"))]).with_config(LOOPBACK_RULE);

    project.run_termpin("pin --release 1.0").assert_exit_code(0);
    assert_eq!(server.get_request_targets(), [""; 0]);

    let output = project.run_termpin("pin --release 1.0 --verify --write --format json");
    let expected_rules = ["dead-link", "dead-link", "unverified-link", "unverified-link"];
    assert_eq!(output.select_field("rule"), expected_rules);
    assert_eq!(project.read_file("a.md"), page.replace('@', "v1.0"));
    let targets = server.get_request_targets();
    assert_eq!(targets.iter().filter(|target| *target == "/v1.0/busy").count(), 2);
    project.run_termpin("pin --release 1.0 --verify").assert_exit_code(1);
}

#[test]
fn sends_requests_through_http_proxy() {
    let proxy = start_server();
    let closed_port = ClosedPort::reserve().unwrap();
    let authority = format!("127.0.0.1:{}", closed_port.number);
    let project = Project::from_files(&[("a.md", &format!("http://{authority}/develop/page"))])
        .with_config(LOOPBACK_RULE)
        .with_variable("http_proxy", &proxy.url);
    project.run_termpin("pin --release 1.0 --verify").assert_exit_code(0);
    assert!(proxy.get_request_targets()[0].contains(&authority));
}

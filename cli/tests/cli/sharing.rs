//! `extends`, and `sync` against a loopback server.

use std::fs;
use std::path::Path;

use test_case::test_case;
use url::Url;

use crate::http_server::{HttpServer, Response};
use crate::support::Project;

fn create_site_with_base_config() -> Project {
    let base_config = "exclude = ['site']\n[spelling]\nwordlists = ['more.txt']\n\
                       prefer = { dog = 'cat', big = 'large' }";
    let site_config =
        "extends = '../base/termpin.toml'\n[spelling]\nwordlists = ['own.txt']\nprefer.dog = 'fox'";
    Project::from_files(&[
        ("base/termpin.toml", base_config),
        ("base/more.txt", "zorp"),
        ("base/.wordlist.txt", "qux"),
        ("site/termpin.toml", site_config),
        ("site/own.txt", "quux"),
        ("site/a.md", "A big dog, zorp, qux, quux."),
    ])
}

#[test]
fn extends_overrides_keys_and_concatenates_lists() {
    let output = create_site_with_base_config().run_termpin_in("site", "check --format json");
    assert_eq!(output.select_field("suggestions"), [r#"["large"]"#, r#"["fox"]"#]);
}

#[test]
fn rejects_extends_cycle_of_two_files() {
    create_site_with_base_config()
        .with_file("base/termpin.toml", "extends = '../site/termpin.toml'")
        .run_termpin_in("site", "check")
        .assert_error("base/termpin.toml:1");
}

/// Returns the content of each file under `directory`.
fn read_files_recursively(directory: &Path) -> Vec<String> {
    let mut contents = Vec::new();
    for entry in fs::read_dir(directory).expect("the directory should exist") {
        let path = entry.expect("the entry should be readable").path();
        if path.is_dir() {
            contents.extend(read_files_recursively(&path));
        } else {
            contents.push(fs::read_to_string(path).expect("the file should be UTF-8"));
        }
    }
    contents
}

#[test_case("spelling.wordlists = ['gone.txt']", "gone.txt"; "missing word list")]
#[test_case("spelling.wordlists = ['FILE_URL']", "local.txt"; "file url")]
#[test_case("terms.sources = ['terms.json']", "terms.json"; "newer glossary format")]
#[test_case("[broken", "termpin.toml:1"; "invalid toml")]
fn failed_sync_keeps_vendored_files(remote_config: &str, expected_fragment: &str) {
    let project = Project::from_files(&[
        ("hub/termpin.toml", "# First"),
        ("hub/terms.json", r#"{"format": 2}"#),
        ("local.txt", "zorp"),
    ]);
    let hub_directory = project.resolve_path("hub");
    let server = HttpServer::start(move |target| {
        match fs::read_to_string(hub_directory.join(target.trim_start_matches('/'))) {
            Ok(body) => Response { status: 200, headers: "", body },
            Err(_) => Response { status: 404, headers: "", body: String::new() },
        }
    });
    project.write_file("site/termpin.toml", format!("extends = '{}/termpin.toml'", server.url));
    project.run_termpin_in("site", "sync").assert_exit_code(0);

    let file_url = Url::from_file_path(project.resolve_path("local.txt"))
        .expect("the path should be absolute");
    project.write_file("hub/termpin.toml", remote_config.replace("FILE_URL", file_url.as_str()));
    project.run_termpin_in("site", "sync").assert_error(expected_fragment);
    assert_eq!(read_files_recursively(&project.resolve_path("site/.termpin")), ["# First"]);
}

use test_case::test_case;

use super::*;
use crate::testing::TestProject;

/// Plans a sync in which the server responds to the optional word list with `status` and `body`.
fn plan_wordlist_sync(vendored_text: &str, status: u16, body: &str) -> Result<SyncPlan> {
    let project = TestProject::new(&[
        ("termpin.toml", "extends = 'https://hub.example/termpin.toml'"),
        (".termpin/hub.example/_wordlist.txt", vendored_text),
    ]);
    let system: Arc<dyn System> = project.system.clone();
    build_sync_plan(&system, &project.root, &|url| {
        let (status, body) = if url.ends_with(".toml") { (200, "") } else { (status, body) };
        Ok(HttpResponse { status, media_type: String::new(), body: body.into() })
    })
}

#[test_case(403, "slow down" ; "forbidden")]
#[test_case(404, "" ; "not found")]
#[test_case(200, "<html>Log in" ; "login page")]
fn rejects_failed_optional_download_only_if_file_is_vendored(status: u16, body: &str) {
    let error = plan_wordlist_sync("frobnix\n", status, body).err().unwrap();
    assert!(error.message().contains("https://hub.example/.wordlist.txt"), "{error}");

    let updates = plan_wordlist_sync("", status, body).unwrap().updates;
    let urls: Vec<&str> = updates.iter().map(|update| update.url.as_str()).collect();
    assert_eq!(urls, ["https://hub.example/termpin.toml"]);
}

#[test]
fn replaces_vendored_file_after_successful_download() {
    let updates = plan_wordlist_sync("frobnix\n", 200, "quuxle\n").unwrap().updates;
    assert!(updates.iter().any(|update| update.rewrite.new_text == "quuxle\n"));
}

#[test]
fn fetches_urls_of_book_and_project_and_reports_rejected_setting_once() {
    let project = TestProject::new(&[
        ("termpin.toml", "extends = 'https://hub.example/a.toml'"),
        ("book/book.toml", "preprocessor.termpin.spelling.wordlists = ['https://hub.example/b']"),
        ("book/src/SUMMARY.md", ""),
    ]);
    let system: Arc<dyn System> = project.system.clone();
    let plan = build_sync_plan(&system, &project.root, &|url| {
        let body = if url.ends_with(".toml") { "spelling.level = 'off'" } else { "" };
        Ok(HttpResponse { status: 200, media_type: String::new(), body: body.into() })
    })
    .unwrap();
    let urls: Vec<&str> = plan.updates.iter().map(|update| update.url.as_str()).collect();
    assert_eq!(urls, ["https://hub.example/a.toml", "https://hub.example/b"]);
    assert_eq!(plan.notes.len(), 1, "{:?}", plan.notes);
}

//! `words add` and `words audit`.

use std::thread;

use test_case::test_case;

use crate::support::Project;

#[test_case("ABI\r\nZeRO\r\nalloc\r\nzypper", "ABI\r\nMIOpen\r\nZeRO\r\nalloc\r\nmallok\r\nzypper"; "byte order")]
#[test_case("# a\nalloc\nFMA\nnvcc\nXCD\n", "# a\nalloc\nFMA\nmallok\nMIOpen\nnvcc\nXCD\n"; "case insensitive order")]
#[test_case("zz\naa\nyy\nbb", "zz\naa\nyy\nbb\nmallok\nMIOpen"; "unsorted")]
fn add_preserves_sort_order(word_list: &str, expected: &str) {
    let project = Project::from_files(&[(".wordlist.txt", word_list)]);
    project.run_termpin("words add mallok MIOpen kernel").assert_exit_code(0);
    assert_eq!(project.read_file(".wordlist.txt"), expected);
}

#[test]
fn added_word_applies_to_every_site() {
    let project = Project::from_files(&[
        ("docs/conf.py", "extensions = ['myst_parser']"),
        ("docs/a.md", "mallok"),
        ("docs/.wordlist.txt", "zorp"),
        ("README.md", "mallok"),
    ]);
    assert_eq!(project.find_misspellings(), ["mallok"; 2]);
    project.run_termpin("words add mallok").assert_exit_code(0);
    assert_eq!(project.find_misspellings(), [""; 0]);
}

#[test]
fn concurrent_writers_lose_no_update() {
    let words: Vec<_> = ('a'..='h').map(|letter| format!("qzx{letter}")).collect();
    let project = Project::from_files(&[]);
    let mut commands = Vec::new();
    for word in &words {
        project.write_file(&format!("{word}.md"), format!("{word}x"));
        commands.extend([format!("words add {word}"), format!("check {word}.md --write-baseline")]);
    }
    thread::scope(|scope| {
        for arguments in &commands {
            scope.spawn(|| project.run_termpin(arguments).assert_exit_code(0));
        }
    });
    assert_eq!(project.read_file(".wordlist.txt").lines().collect::<Vec<_>>(), words);
    assert_eq!(project.find_misspellings(), [""; 0]);
}

#[test]
fn prune_removes_redundant_entries_from_selected_list() {
    let own_list = "kernel\nmallok\nmallok\nMallok\nXCD\nXCDs\nshared1\nunusedd\nheterogenous\n\
                    inductee\ngfx\ngfx942\n";
    let shared_list = "shared1\nspare1x\nsparee\n";
    let project = Project::from_files(&[
        ("termpin.toml", "spelling.wordlists = ['shared.txt', '.wordlist.txt']"),
        ("shared.txt", shared_list),
        (".wordlist.txt", own_list),
        ("page.md", "Mallok XCDs heterogenous gfx942 kernell"),
    ]);
    let actual = project.run_termpin("words audit --format json").select_fields(["rule", "text"]);
    for expected in [
        ["covered-word", "kernel"],
        ["duplicate-word", "mallok"],
        ["covered-word", "Mallok"],
        ["covered-word", "XCDs"],
        ["unused-word", "unusedd"],
        ["listed-typo", "heterogenous"],
    ] {
        assert!(actual.contains(&expected.map(String::from)), "no {expected:?} in {actual:?}");
    }

    project.run_termpin("words audit --prune").assert_exit_code(1);
    assert_eq!(project.read_file(".wordlist.txt"), "mallok\nXCD\nheterogenous\ngfx\n");
    assert_eq!(project.read_file("shared.txt"), shared_list);
    assert_eq!(project.find_misspellings(), ["kernell"]);

    project.run_termpin("words audit --prune shared.txt").assert_exit_code(1);
    assert_eq!(project.read_file("shared.txt"), "");
}

#[test]
fn prune_keeps_words_of_git_ignored_pages() {
    let project = Project::from_files(&[
        ("book.toml", "[preprocessor.termpin]"),
        ("src/SUMMARY.md", "- [Page](generated.md)\n"),
        ("src/generated.md", "mallok"),
        (".gitignore", "generated.md"),
        (".wordlist.txt", "mallok\nunusedd\n"),
    ]);
    project.run_termpin("words audit --prune").assert_exit_code(0);
    assert_eq!(project.read_file(".wordlist.txt"), "mallok\n");
}

#[test]
fn prune_keeps_words_that_any_site_requires() {
    let project = Project::from_files(&[
        (".wordlist.txt", "colour\nmallok\n"),
        ("us/book.toml", "[preprocessor.termpin]\nspelling.language = 'en-US'"),
        ("us/src/a.md", "colour"),
        ("any/book.toml", ""),
        ("any/src/a.md", "colour"),
    ]);
    project.run_termpin("words audit --prune").assert_exit_code(0);
    assert_eq!(project.read_file(".wordlist.txt"), "colour\n");
}

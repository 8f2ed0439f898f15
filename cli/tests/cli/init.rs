//! `init`: edits to book.toml, and imports from other spell checkers.

use test_case::test_case;

use crate::support::Project;

#[test]
fn appends_to_book_toml_once_and_preserves_formatting() {
    let book_toml = "# Mine\r\n[book]\r\ntitle  =  'A'";
    let project = Project::from_files(&[
        ("book.toml", book_toml),
        ("src/SUMMARY.md", "- [Page](a.md)\n"),
        ("src/a.md", "kernell"),
    ]);
    assert!(project.run_termpin("init").assert_exit_code(0).stdout.contains("--write-baseline"));
    let expected = format!("{book_toml}\r\n\r\n[preprocessor.termpin]\r\nafter = [\"links\"]\r\n");
    assert_eq!(project.read_file("book.toml"), expected);

    project.write_file("termpin.toml", "spelling.level = 'off'");
    project.run_termpin("init").assert_exit_code(0);
    assert_eq!(project.read_file("termpin.toml"), "spelling.level = 'off'");
    assert_eq!(project.read_file("book.toml"), expected);
}

#[test]
fn imports_pyspelling_config() {
    let pyspelling_config = "\
matrix:
- name: Markdown
  sources:
  - ['docs/**/*.md', 'RELEASE.md', '!docs/old/*.md']
  dictionary:
    wordlists: [words/mine.txt]
";
    let project = Project::from_files(&[
        (".spellcheck.yaml", pyspelling_config),
        ("words/mine.txt", "mallok"),
        ("docs/conf.py", "extensions = ['rocm_docs']"),
        ("docs/a.rst", "mallok https://rocm.docs.amd.com/en/develop/"),
        ("docs/old/b.md", "kernell"),
        ("RELEASE.md", "zorp"),
        ("notes.md", "kernell"),
    ]);
    let output = project.run_termpin("init").assert_exit_code(0);
    let (_, later_steps) = output.stdout.split_once("termpin sync").unwrap();
    assert!(later_steps.contains(r#"extensions.append("termpin")"#), "{output}");
    assert!(project.read_file("termpin.toml").contains("rocm-docs-core/develop/.wordlist.txt"));
    assert_eq!(project.find_misspellings(), ["zorp"]);
    let output = project.run_termpin("pin --release 7.0").assert_exit_code(0);
    assert!(output.stdout.contains("docs-7.0.0"), "{output}");
}

#[test_case(&[
    ("cspell.json", "{ // ours\n \"words\": [\"zorp\",], \"dictionaryDefinitions\": [{\"path\": \"w.dic\"}]}"),
    ("w.dic", "qux"),
]; "cspell json")]
#[test_case(&[("cspell.config.yaml", "words:\n  - zorp\nignoreWords: [qux]\nflagWords: [bad]")]; "cspell yaml")]
#[test_case(&[("_typos.toml", "[default.extend-words]\nzorp = 'zorp'\nqux = 'qux'\nteh = 'the'")]; "typos")]
#[test_case(&[("setup.cfg", "[codespell]\nignore-words-list = zorp,\n  qux")]; "codespell ini")]
#[test_case(&[("pyproject.toml", "[tool.codespell]\nignore-words-list = ['zorp', 'qux']")]; "codespell toml")]
#[test_case(&[
    (".vale.ini", "StylesPath = s\n[*.md]"),
    ("s/config/vocabularies/A/accept.txt", "[Zz]orps?\n(?i)Qux\na.*b"),
]; "vale")]
fn imports_words(files: &[(&str, &str)]) {
    let project = Project::from_files(files).with_file("a.md", "Text.");
    project.run_termpin("init").assert_exit_code(0);
    assert_eq!(project.read_file(".wordlist.txt"), "qux\nzorp\n");
}

//! Tests `termpin check --interactive` through a pseudo-terminal.

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use crate::support::{Project, TERMPIN};

const TIMEOUT_MILLISECONDS: u64 = 60_000;

struct Session(PtySession);

impl Session {
    fn start(project: &Project) -> Self {
        let mut command = project.build_command(TERMPIN);
        command.args(["check", "--interactive"]).env("NO_COLOR", "1");
        Self(spawn_command(command, Some(TIMEOUT_MILLISECONDS)).expect("the program should start"))
    }

    /// Returns the output up to the end of the next menu, and asserts that it is about `word`.
    #[track_caller]
    fn expect_question(&mut self, word: &str) -> String {
        let text = self.0.exp_string(" left)").expect("a menu should be printed");
        assert!(text.contains(&format!("\"{word}\"")), "expected {word:?} in {text}");
        text
    }

    fn send_keys(&mut self, keys: &str) {
        self.0.send(keys).expect("the terminal should be writable");
        self.0.flush().expect("the terminal should be writable");
    }

    #[track_caller]
    fn answer_question(&mut self, word: &str, keys: &str) -> String {
        let text = self.expect_question(word);
        self.send_keys(keys);
        text
    }

    /// Waits for the process to exit with `expected_code`, and returns its remaining output.
    #[track_caller]
    fn wait_for_exit(mut self, expected_code: i32) -> String {
        let text = self.0.exp_eof().expect("the process should exit");
        let status = self.0.process().wait().expect("the exit status should be available");
        assert!(matches!(status, WaitStatus::Exited(_, code) if code == expected_code), "{text}");
        text
    }
}

#[test]
fn asks_about_typos_first_and_applies_each_decision() {
    let project = Project::from_files(&[
        ("a.md", "Zorbix and Quuxly run here. We recieve data.\r\n"),
        ("b.md", "Zorbix nodes recieve it.\n"),
    ]);
    let mut session = Session::start(&project);
    let question = session.answer_question("recieve", "1");
    assert!(question.contains("We recieve data.") && question.contains("[1] receive"));
    assert!(!question.contains("add to the word list"), "a known typo cannot be added");
    session.answer_question("Zorbix", "a");
    session.answer_question("Quuxly", "p");
    assert!(session.wait_for_exit(0).contains("No spelling mistakes in 2 files."));

    let expected =
        "Zorbix and Quuxly run here. We receive data.\r\n\r\n<!-- termpin: accept Quuxly -->\r\n";
    assert_eq!(project.read_file("a.md"), expected);
    assert_eq!(project.read_file("b.md"), "Zorbix nodes receive it.\n");
    assert_eq!(project.read_file(".wordlist.txt"), "Zorbix\n");
}

#[test]
fn keeps_decisions_after_quitting() {
    let project = Project::from_files(&[("a.md", "We recieve it from Zorbix.\n")]);
    let mut session = Session::start(&project);
    session.answer_question("recieve", "1");
    session.expect_question("Zorbix");
    assert_eq!(project.read_file("a.md"), "We receive it from Zorbix.\n");
    session.send_keys("q");
    session.wait_for_exit(1);
    assert_eq!(project.find_misspellings(), ["Zorbix"]);
}

#[test]
fn asks_about_a_skipped_word_once_and_ignores_unassigned_keys() {
    let project = Project::from_files(&[("a.md", "We recieve it from Zorbix.\n")]);
    let mut session = Session::start(&project);
    session.answer_question("recieve", "9axs");
    session.answer_question("Zorbix", "a");
    session.wait_for_exit(1);
    assert_eq!(project.find_misspellings(), ["recieve"]);
}

#[test]
fn asks_again_for_each_page_after_accepting_on_one() {
    let project =
        Project::from_files(&[("a.rst", "Zorbix runs.\n"), ("b.md", "Run Zorbix:\n\n```\nrun\n")]);
    let mut session = Session::start(&project);
    session.answer_question("Zorbix", "p");
    let question = session.answer_question("Zorbix", "s");
    assert!(question.contains("b.md:1:5"));
    assert!(!question.contains("accept on this page"), "the comment would be in the code block");
    session.wait_for_exit(1);
    assert_eq!(project.read_file("a.rst"), "Zorbix runs.\n\n.. termpin: accept Zorbix\n");
}

#[test]
fn replaces_with_typed_text_except_in_a_heading() {
    let project = Project::from_files(&[("a.md", "# We recieve\n\nWe recieve it.\n")]);
    let mut session = Session::start(&project);
    session.answer_question("recieve", "r");
    session.0.exp_string("Replace with").expect("a prompt should be printed");
    session.send_keys("accept\n");
    assert!(session.wait_for_exit(1).contains("Left a.md:1:6 unchanged"));
    assert_eq!(project.read_file("a.md"), "# We recieve\n\nWe accept it.\n");
}

#[test]
fn replaces_a_reviewed_name_but_not_an_unseen_quotation() {
    let text = "Ask \"the Zorbx team\".\n\nWe run Zorbx Server daily.\n\n> Zorbx is slow.\n";
    let project = Project::from_files(&[("a.md", text)]);
    let mut session = Session::start(&project);
    session.answer_question("Zorbx", "r");
    session.0.exp_string("Replace with").expect("a prompt should be printed");
    session.send_keys("Linux\n");
    session.wait_for_exit(1);
    assert_eq!(project.read_file("a.md"), text.replacen("Zorbx", "Linux", 2));
}

#[test]
fn keeps_an_edit_that_is_saved_while_a_question_is_open() {
    let project = Project::from_files(&[("a.md", "We recieve it.\n")]);
    let mut session = Session::start(&project);
    session.expect_question("recieve");
    project.write_file("a.md", "A new line.\n\nWe recieve it.\n");
    session.send_keys("1");
    assert!(session.answer_question("recieve", "1").contains("a.md:3:4"));
    session.wait_for_exit(0);
    assert_eq!(project.read_file("a.md"), "A new line.\n\nWe receive it.\n");
}

#[test]
fn fails_without_a_terminal() {
    let project = Project::from_files(&[("a.md", "We recieve it.\n")]);
    project.run_termpin("check --interactive").assert_error("--interactive needs a terminal");
}

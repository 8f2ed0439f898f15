//! Shows one word on the terminal, and reads the user's decision about it.

use std::io::{self, IsTerminal};

use console::{Key, Term, style};
use termpin_core::diagnostic::{Diagnostic, Error, Result};
use termpin_core::english::inflection::format_count;
use termpin_core::text::escape_control_chars;

use crate::{output, report};

/// The number of digit keys that can select a suggestion.
const MAX_SUGGESTIONS: usize = 9;

/// What to do with one word.
pub(super) enum Decision {
    ReplaceEverywhere(String),
    AddToWordlist,
    AcceptOnPage,
    Skip,
    Quit,
}

/// One word, and the optional decisions that apply to it.
pub(super) struct Question<'a> {
    /// The occurrences of the word, sorted by location. Never empty.
    pub occurrences: &'a [&'a Diagnostic],
    /// The number of undecided words, including this one.
    pub remaining_count: usize,
    pub can_add_to_wordlist: bool,
    pub can_accept_on_page: bool,
}

pub(super) struct Prompt {
    terminal: Term,
}

impl Prompt {
    /// Returns an error unless standard input and standard output are both terminals.
    pub(super) fn new() -> Result<Self> {
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Err(Error::new(
                "--interactive needs a terminal on standard input and standard output; in a \
                 script, run `termpin words learn` and `termpin check --fix` instead",
            ));
        }
        Ok(Self { terminal: Term::stdout() })
    }

    /// Prints `question`, and reads keys until one of them selects a decision.
    pub(super) fn read_decision(&self, question: &Question<'_>) -> Result<Decision> {
        let snippet = report::format_word_snippet(question.occurrences);
        output::print_text(&format!("\n{snippet}\n{}", format_menu(question)))?;
        let suggestions = &question.occurrences[0].suggestions;
        loop {
            let character = match self.terminal.read_key_raw().map_err(convert_read_error)? {
                Key::Char(character) => character.to_ascii_lowercase(),
                Key::Enter => 's',
                Key::Escape | Key::CtrlC => 'q',
                _ => continue,
            };
            let decision = match character {
                '1'..='9' => {
                    let suggestion = suggestions.get(usize::from(character as u8 - b'1'));
                    suggestion.cloned().map(Decision::ReplaceEverywhere)
                }
                'r' => self.read_replacement(question)?.map(Decision::ReplaceEverywhere),
                'a' if question.can_add_to_wordlist => Some(Decision::AddToWordlist),
                'p' if question.can_accept_on_page => Some(Decision::AcceptOnPage),
                's' => Some(Decision::Skip),
                // U+0004 is Ctrl+D.
                'q' | '\u{4}' => Some(Decision::Quit),
                _ => None,
            };
            if let Some(decision) = decision {
                return Ok(decision);
            }
        }
    }

    /// Reads one line. If it is empty, prints the menu again and returns `None`.
    fn read_replacement(&self, question: &Question<'_>) -> Result<Option<String>> {
        output::print_text("Replace with (or nothing, to go back): ")?;
        let mut line = String::new();
        io::stdin().read_line(&mut line).map_err(convert_read_error)?;
        if line.trim().is_empty() {
            output::print_text(&format_menu(question))?;
            return Ok(None);
        }
        Ok(Some(line.trim().to_owned()))
    }
}

fn format_menu(question: &Question<'_>) -> String {
    let format_option = |key: &str, label: &str| format!("[{}] {label}", style(key).bold());
    let suggestions = question.occurrences[0].suggestions.iter().take(MAX_SUGGESTIONS);
    let mut replacements: Vec<String> = (1..)
        .zip(suggestions)
        .map(|(number, word)| format_option(&format!("{number}"), &escape_control_chars(word)))
        .collect();
    replacements.push(format_option("r", "type a replacement"));

    let mut other_options = Vec::new();
    if question.can_add_to_wordlist {
        other_options.push(format_option("a", "add to the word list"));
    }
    if question.can_accept_on_page {
        other_options.push(format_option("p", "accept on this page"));
    }
    other_options.push(format_option("s", "skip"));
    other_options.push(format_option("q", "quit"));
    format!(
        "Replace {}:  {}\n{}  ({} left)\n",
        format_count(question.occurrences.len(), "use"),
        replacements.join("  "),
        other_options.join("  "),
        format_count(question.remaining_count, "word"),
    )
}

#[expect(clippy::needless_pass_by_value, reason = "this is an argument of `map_err`")]
fn convert_read_error(error: io::Error) -> Error {
    Error::new(format!("cannot read from the terminal: {error}"))
}

//! Explains why a build fails, and what resolves the failure.

use std::collections::BTreeMap;

use crate::commands::{format_spelling_summary, suggest_wordlist_entry};
use crate::diagnostic::{Diagnostic, Rule, WordClass};

/// Returns the causes and remedies of the errors in `diagnostics`, or `None` if there are none.
/// `has_generated_text` is whether the build checks text that the `termpin` command cannot read.
pub(super) fn format_failure_hint(
    diagnostics: &[Diagnostic],
    has_generated_text: bool,
) -> Option<String> {
    let errors: Vec<Diagnostic> =
        diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).cloned().collect();
    if errors.is_empty() {
        return None;
    }
    let mut causes = Vec::new();
    let mut remedies = Vec::new();
    if let Some(summary) = format_spelling_summary(&errors) {
        causes.push(summary);
        remedies.push(format_spelling_remedy(&errors, has_generated_text));
    }
    let mut count_by_rule = BTreeMap::<Rule, usize>::new();
    for error in errors.iter().filter(|error| error.word_class.is_none()) {
        *count_by_rule.entry(error.rule).or_default() += 1;
    }
    for (rule, count) in count_by_rule {
        let name = rule.as_str();
        causes.push(format!("{count} `{name}` {}", if count == 1 { "error" } else { "errors" }));
        remedies.push(format!("Correct each `{name}`, or set it to \"warning\" under [rules]."));
    }
    Some(format!("this build fails on {}. {}", causes.join(", and on "), remedies.join(" ")))
}

fn format_spelling_remedy(errors: &[Diagnostic], has_generated_text: bool) -> String {
    let has_class = |word_class| errors.iter().any(|error| error.word_class == Some(word_class));
    let remedy = match (has_class(WordClass::Term), has_class(WordClass::Typo)) {
        (true, true) => "Accept the terms with `termpin words learn` and correct the rest",
        (true, false) => "Accept the terms with `termpin words learn`",
        _ if errors.iter().any(|error| suggest_wordlist_entry(error).is_some()) => {
            "Correct each, accept it with `termpin words add WORD`"
        }
        _ => "Correct each",
    };
    let mut text = format!(
        "{remedy}, or add them all to the baseline by building once with TERMPIN_WRITE_BASELINE=1."
    );
    if has_generated_text && has_class(WordClass::Term) {
        text += " A term that occurs only in generated text needs `termpin words add WORD`.";
    }
    text
}

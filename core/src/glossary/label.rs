//! Splits a label such as `Warp / Wavefront` or `Compute Unit (CU)` into names.

use super::acronym;
use super::acronym::is_acronym;

/// Parenthesized qualifiers that are not aliases.
const QUALIFIERS: [&str; 10] = [
    "adj",
    "adjective",
    "deprecated",
    "experimental",
    "legacy",
    "noun",
    "obsolete",
    "optional",
    "pl",
    "verb",
];

/// Returns the names in `label`, and the expansion if one name expands another.
pub(super) fn split_label(label: &str) -> (Vec<String>, Option<String>) {
    let mut names = Vec::new();
    let mut expansions = Vec::new();
    for segment in split_outside_parentheses(label, &[" / ", " or ", ";"]) {
        let Some((outer, inner)) = extract_parenthesized(segment) else {
            names.extend(split_name_list(segment));
            continue;
        };
        let outer = normalize_name(&outer);
        let inner = normalize_name(inner.trim_start_matches("or ").trim_start_matches("also "));
        let long_form = [(&outer, &inner), (&inner, &outer)]
            .into_iter()
            .find(|(long_form, short_form)| acronym::is_expansion_of(long_form, short_form));
        match long_form.map(|(long_form, _)| long_form.clone()) {
            // The commas in an expansion such as "Single Instruction, Multiple Data" are not
            // separators.
            Some(long_form) => {
                expansions.push(long_form);
                names.extend([outer, inner]);
            }
            None if is_qualifier(&outer, &inner) => names.extend(split_name_list(&outer)),
            None => names.extend(split_name_list(&outer).chain(split_name_list(&inner))),
        }
    }
    names.retain(|name| name.contains(char::is_alphanumeric));
    // A number next to an alphabetic name is a version or a size, not an alias.
    if names.iter().any(|name| name.contains(char::is_alphabetic)) {
        names.retain(|name| name.contains(char::is_alphabetic));
    }
    let expansion = if expansions.is_empty() {
        names
            .iter()
            .find(|long_form| {
                names.iter().any(|short_form| acronym::is_expansion_of(long_form, short_form))
            })
            .cloned()
    } else {
        Some(expansions.join(" / "))
    };
    (names, expansion)
}

/// Returns whether `parenthesized` qualifies `name`, as in `Kernel (GPU)`, rather than being an
/// alias, as in `GPU RAM (VRAM)`. An acronym is an alias if at least two thirds of its letters
/// occur in `name`.
fn is_qualifier(name: &str, parenthesized: &str) -> bool {
    let name = name.to_lowercase();
    let lowercase = parenthesized.to_lowercase();
    let letters = lowercase.trim_end_matches('s');
    let shared_count = letters.chars().filter(|&letter| name.contains(letter)).count();
    QUALIFIERS.contains(&lowercase.as_str())
        || (is_acronym(parenthesized) && shared_count * 3 < letters.chars().count() * 2)
}

/// Splits `text` into names at commas and slashes.
fn split_name_list(text: &str) -> impl Iterator<Item = String> {
    split_outside_parentheses(text, &[","])
        .into_iter()
        .map(normalize_name)
        .flat_map(split_at_slashes)
}

/// `L2/L1` is two names. `I/O`, `TCP/IP` and `Load/store unit` are each one name.
fn split_at_slashes(name: String) -> Vec<String> {
    let parts: Vec<&str> = name.split('/').collect();
    if parts[1..].iter().any(|part| part.starts_with(|first: char| first.is_ascii_digit())) {
        return expand_numbered_variants(&name);
    }
    let is_single_name = name.contains(' ')
        || parts.iter().any(|part| {
            part.len() < 2
                || (part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_uppercase()))
        });
    if is_single_name { vec![name] } else { parts.into_iter().map(str::to_owned).collect() }
}

/// Returns `name` and its numbered variants: `AES-128/256` adds `AES-128` and `AES-256`, and
/// `HTTP/2` adds none.
fn expand_numbered_variants(name: &str) -> Vec<String> {
    let mut names = vec![name.to_owned()];
    let mut parts = name.split('/');
    let first = parts.next().unwrap_or_default();
    let stem = first.trim_end_matches(|character: char| character.is_ascii_digit());
    if stem.len() < first.len() && stem.contains(char::is_alphabetic) {
        names.push(first.to_owned());
        names.extend(parts.map(|number| format!("{stem}{number}")));
    }
    names
}

fn split_outside_parentheses<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (index, character) in text.char_indices() {
        depth =
            (depth + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
        if depth == 0
            && index >= start
            && let Some(separator) =
                separators.iter().find(|separator| text[index..].starts_with(**separator))
        {
            parts.push(&text[start..index]);
            start = index + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Returns the text outside and the text inside the first parentheses that follow a space.
fn extract_parenthesized(text: &str) -> Option<(String, &str)> {
    let (before, rest) = text.split_once(" (")?;
    let (inner, after) = rest.split_once(')')?;
    Some((format!("{before}{after}"), inner))
}

/// Removes quotation marks from `name`, and trims colons, emoji and trademark symbols.
fn normalize_name(name: &str) -> String {
    let is_trimmed = |character: char| {
        character.is_whitespace()
            || character == ':'
            || !(character.is_ascii() || character.is_alphanumeric())
    };
    let name = name.replace(['"', '“', '”'], "");
    let name = name.trim_matches(is_trimmed);
    name.strip_circumfix('\'', '\'').unwrap_or(name).to_owned()
}

//! Records substitutions that remove the whitespace around their references.
//!
//! Only the `unicode` directive has the `trim`, `ltrim` and `rtrim` options. Its character can join
//! two parts of a word, so a reference must be expanded before the word is checked.

use rustc_hash::FxHashMap;

use crate::markup::directive::Directive;

/// The lowercase prefixes of a hexadecimal character code. A prefix precedes its own prefixes.
const HEX_PREFIXES: [&str; 6] = ["0x", "x", "\\x", "u+", "u", "\\u"];

#[derive(Clone)]
pub(super) struct TrimmedSubstitution {
    pub replacement: String,
    pub trims_left: bool,
    pub trims_right: bool,
}

/// The trimmed substitutions of a file, by name.
#[derive(Default)]
pub(in crate::markup) struct TrimmedSubstitutions(FxHashMap<String, TrimmedSubstitution>);

impl TrimmedSubstitutions {
    pub(in crate::markup) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Records the substitution `name` if `directive` is a valid `unicode` with a trim option.
    pub(super) fn record_definition(&mut self, name: &str, directive: &Directive<'_>) {
        let has_option = |name| directive.options.iter().any(|&(option, _)| option == name);
        let trims_left = has_option("trim") || has_option("ltrim");
        let trims_right = has_option("trim") || has_option("rtrim");
        if (trims_left || trims_right)
            && directive.name.eq_ignore_ascii_case("unicode")
            && let Some(replacement) =
                decode_character_codes(&directive.source[directive.argument_range.clone()])
        {
            let substitution = TrimmedSubstitution { replacement, trims_left, trims_right };
            self.0.entry(name.to_lowercase()).or_insert_with(|| substitution.clone());
            self.0.insert(name.to_owned(), substitution);
        }
    }

    /// Looks up `name` exactly and then ignoring case, as docutils does.
    pub(super) fn find_definition(&self, name: &str) -> Option<&TrimmedSubstitution> {
        if self.is_empty() {
            return None;
        }
        self.0.get(name).or_else(|| self.0.get(&name.to_lowercase()))
    }
}

/// Decodes the argument of a `unicode` directive, up to a `..` comment. A word that is not a
/// character code is kept verbatim. Returns `None` for an invalid code or a control character,
/// which could be mistaken for `BLOCK_SEPARATOR` or `MASK_BYTE`.
fn decode_character_codes(argument: &str) -> Option<String> {
    let mut decoded = String::new();
    for word in argument.split_whitespace().take_while(|&word| word != "..") {
        if let Some((digits, radix)) = split_character_code(&word.to_ascii_lowercase()) {
            let character = char::from_u32(u32::from_str_radix(digits, radix).ok()?)?;
            if character.is_control() {
                return None;
            }
            decoded.push(character);
        } else {
            decoded.push_str(word);
        }
    }
    Some(decoded)
}

/// Returns the digits and the radix of the lowercase `word`, if it is a character code.
fn split_character_code(word: &str) -> Option<(&str, u32)> {
    let hex_digits = word
        .strip_circumfix("&#x", ';')
        .or_else(|| HEX_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix)));
    let (digits, radix) = hex_digits.map_or((word, 10), |digits| (digits, 16));
    let is_code = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
    is_code.then_some((digits, radix))
}

//! Names that one part of a page defines and another references: labels, targets, substitutions and
//! roles.
//!
//! The generator parses a page with its directives and included files as one document, so the scope
//! of a name is the whole page.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::{BLOCK_SEPARATOR, MASK_BYTE, ParsedText};
use crate::text::{Span, collapse_whitespace};

/// Maximum number of bytes searched for the `]` that closes a label.
const MAX_LABEL_LENGTH: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ReferenceName {
    /// A Markdown link label, a footnote's label with its `^`, or a reST target.
    Label(String),
    Substitution(String),
    /// A role that is derived from `code`, `math` or the like.
    CodeRole(String),
}

/// A set of defined names, such as those of a page's other files.
pub(crate) type NameSet = BTreeSet<ReferenceName>;

impl ReferenceName {
    /// Normalizes `raw_label`. Labels are case-insensitive, and runs of whitespace are equivalent.
    pub(crate) fn from_label(raw_label: &str) -> Self {
        Self::Label(collapse_whitespace(raw_label.trim_matches(['`', '_'])).to_lowercase())
    }
}

/// A definition of a name, or a reference to it.
#[derive(Clone, Debug)]
pub(crate) struct NameOccurrence {
    pub name: ReferenceName,
    pub source_range: Span,
}

/// Records a reference for each `[label]` that the Markdown parser left as text because the
/// definition is outside the parsed fragment.
///
/// If the page defines the label, it is not rendered in `[text][label]` or `[^label]`, so it is
/// masked in `prose`.
pub(super) fn resolve_labels(parsed: &mut ParsedText, prose: &mut [u8], external_names: &NameSet) {
    let local_names = LazyCell::new(|| {
        parsed.name_definitions.iter().map(|definition| &definition.name).collect::<BTreeSet<_>>()
    });
    let mut references = Vec::new();
    let mut previous_range: Span = 0..0;
    for open_offset in memchr::memchr_iter(b'[', parsed.text.as_bytes()) {
        let mut label_bytes = prose[open_offset + 1..].iter().take(MAX_LABEL_LENGTH);
        let length =
            label_bytes.position(|byte| [b'[', b']', BLOCK_SEPARATOR as u8].contains(byte));
        let Some(length) = length else { continue };
        let close_offset = open_offset + 1 + length;
        if prose[open_offset] != b'[' || prose[close_offset] != b']' {
            continue;
        }
        let label_range = open_offset + 1..close_offset;
        let follows_text = !previous_range.is_empty() && previous_range.end + 1 == open_offset;
        let text_range = if follows_text { previous_range } else { label_range.clone() };
        previous_range = label_range.clone();
        let name = ReferenceName::from_label(&parsed.text[label_range.clone()]);
        let is_hidden = follows_text || parsed.text[label_range.clone()].starts_with('^');
        if is_hidden && (local_names.contains(&name) || external_names.contains(&name)) {
            prose[label_range].fill(MASK_BYTE);
        }
        references.push(NameOccurrence { name, source_range: parsed.to_source_range(&text_range) });
    }
    parsed.name_references.append(&mut references);
}

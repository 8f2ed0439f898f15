//! Pragmas: the `termpin:` comments that control how a page is processed, and their scope.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::ParsedText;
use crate::text::{Span, coalesce_spans};

pub(crate) const PRAGMA_USAGE: &str = "write `termpin: off` or `on`, with `spelling`, `terms` or `pin` before \
    it for one job, or `termpin: accept WORD...`, `termpin: accept-line`, `termpin: skip TERM, ...` or `termpin: keep`";

bitflags::bitflags! {
    /// The features that a pragma can disable.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u8 {
        /// Spell checking.
        const SPELLING = 1;
        /// Annotation of terms.
        const TERMS = 1 << 1;
        /// Pinning of links.
        const PIN = 1 << 2;
    }
}

/// One parsed comment.
#[derive(Debug, PartialEq)]
pub(crate) enum Pragma<'a> {
    Off(Features),
    On(Features),
    Accept(Vec<&'a str>),
    AcceptLine,
    Skip(Vec<&'a str>),
    Keep,
    /// The first line of a comment that starts with `termpin:` but is not a valid pragma.
    Unknown(&'a str),
}

impl<'a> Pragma<'a> {
    /// Returns `None` if `comment` is an ordinary comment.
    pub(crate) fn parse(comment: &'a str) -> Option<Self> {
        let first_line = comment.trim_start().lines().next()?.trim();
        // ROCm also writes HTML comment delimiters inside reST comments.
        let first_line = first_line.trim_start_matches("<!--").trim_end_matches("-->").trim();
        match first_line {
            "spellcheck-disable" => return Some(Self::Off(Features::SPELLING)),
            "spellcheck-enable" => return Some(Self::On(Features::SPELLING)),
            _ if !first_line.starts_with("termpin:") => return None,
            _ => {}
        }
        let (_, body) = comment.split_once("termpin:")?;
        let body = body.trim().trim_end_matches("-->");
        let (keyword, arguments) = body.split_once(char::is_whitespace).unwrap_or((body, ""));
        let features = match keyword {
            "spelling" => Features::SPELLING,
            "terms" => Features::TERMS,
            "pin" => Features::PIN,
            _ => Features::all(),
        };
        // Any text after a complete pragma is the author's explanation.
        let switch =
            if features.is_all() { Some(keyword) } else { arguments.split_whitespace().next() };
        Some(match (keyword, switch) {
            (_, Some("off")) => Self::Off(features),
            (_, Some("on")) => Self::On(features),
            ("accept", _) => Self::Accept(split_list(arguments, &[',', ' ', '\t', '\r', '\n'])),
            ("skip", _) => Self::Skip(split_list(arguments, &[','])),
            ("accept-line", _) => Self::AcceptLine,
            ("keep", _) => Self::Keep,
            _ => Self::Unknown(first_line),
        })
    }
}

fn split_list<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    text.split(separators).map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// Returns the line of each `accept-line` pragma or, if that line has no prose, the next that has.
pub(super) fn find_suppressed_lines(source: &str, parsed: &ParsedText) -> Vec<Span> {
    let mut pragmas = parsed
        .pragmas
        .iter()
        .filter(|(_, comment)| Pragma::parse(comment) == Some(Pragma::AcceptLine))
        .peekable();
    if pragmas.peek().is_none() {
        return Vec::new();
    }
    let mut prose_spans: Vec<Span> = parsed
        .segments
        .iter()
        .filter(|segment| parsed.prose[segment.text_range.clone()].contains(char::is_alphabetic))
        .map(|segment| segment.source_range.clone())
        .collect();
    coalesce_spans(&mut prose_spans);
    let mut lines = Vec::new();
    for (pragma_span, _) in pragmas {
        let line_start = source[..pragma_span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let prose_index = prose_spans.partition_point(|span| span.end <= line_start);
        let Some(prose_span) = prose_spans.get(prose_index) else { continue };
        let start = prose_span.start.max(line_start);
        lines.push(start..source[start..].find('\n').map_or(source.len(), |length| start + length));
    }
    coalesce_spans(&mut lines);
    lines
}

/// Where a part of a page's text comes from.
#[derive(Clone, Copy, Debug, Default)]
pub enum TextOrigin<'a> {
    /// The page's own file.
    #[default]
    Page,
    /// An included file, and the features that are disabled at every include of it.
    Include(&'a Path, Features),
    /// Text that the generator inserted, such as a docstring, and the name of its source.
    Generated(&'a Path),
}

/// The effect of the pragmas so far in one file.
#[derive(Clone, Copy, Default)]
struct FileState {
    disabled_features: Features,
    has_pending_keep: bool,
}

/// The scope of `off`, `on` and `keep`, as a state machine that visits a page in document order.
///
/// A page's own `off` also applies to the text that it includes or generates. A pragma in any other
/// file ends with that file. A page's `keep` applies to a generated link, but not to an included one.
#[derive(Default)]
pub struct PragmaTracker<'a> {
    origin: TextOrigin<'a>,
    page_state: FileState,
    /// The states of the files entered since the last text of the page itself.
    nested_states: FxHashMap<&'a Path, FileState>,
}

impl<'a> PragmaTracker<'a> {
    /// Sets the origin of the text that follows.
    pub fn enter(&mut self, origin: TextOrigin<'a>) {
        self.origin = origin;
        if matches!(origin, TextOrigin::Page) {
            self.nested_states.clear();
        }
    }

    /// Applies `comment` if it is a pragma.
    pub fn apply_comment(&mut self, comment: &str) {
        if let Some(pragma) = Pragma::parse(comment) {
            self.apply_pragma(&pragma);
        }
    }

    /// Applies the pragmas that start before `offset`, and removes them from `pending`, which is
    /// the rest of a [`ParsedText::pragmas`].
    pub fn advance_to(&mut self, offset: usize, pending: &mut &[(Span, String)]) {
        while let [(span, comment), rest @ ..] = *pending
            && span.start < offset
        {
            self.apply_comment(comment);
            *pending = rest;
        }
    }

    /// Returns the features that are disabled at the current position.
    pub fn get_disabled_features(&self) -> Features {
        let (path, inherited_features) = match self.origin {
            TextOrigin::Page => return self.page_state.disabled_features,
            TextOrigin::Include(path, features) => (path, features),
            TextOrigin::Generated(path) => (path, Features::empty()),
        };
        let file_state = self.nested_states.get(path).copied().unwrap_or_default();
        self.page_state.disabled_features | inherited_features | file_state.disabled_features
    }

    /// Visits a link, which consumes a pending `keep`. Returns whether it is exempt from pinning.
    pub fn visit_link(&mut self) -> bool {
        self.take_keep() || self.get_disabled_features().contains(Features::PIN)
    }

    /// Consumes the `keep` that applies to the next link, and returns whether there was one.
    fn take_keep(&mut self) -> bool {
        std::mem::take(&mut self.get_current_state().has_pending_keep)
            || (matches!(self.origin, TextOrigin::Generated(_))
                && std::mem::take(&mut self.page_state.has_pending_keep))
    }

    fn apply_pragma(&mut self, pragma: &Pragma<'_>) {
        let state = self.get_current_state();
        match *pragma {
            Pragma::Off(features) => state.disabled_features |= features,
            Pragma::On(features) => state.disabled_features -= features,
            Pragma::Keep => state.has_pending_keep = true,
            _ => {}
        }
    }

    fn get_current_state(&mut self) -> &mut FileState {
        match self.origin {
            TextOrigin::Page => &mut self.page_state,
            TextOrigin::Include(path, _) | TextOrigin::Generated(path) => {
                self.nested_states.entry(path).or_default()
            }
        }
    }
}

/// The pragmas of one file, indexed for queries in any order.
#[derive(Default)]
pub struct Suppressions<'a> {
    /// The source offset of each pragma, and the features that are disabled from there on.
    disabled_features: Vec<(usize, Features)>,
    /// The words of the `accept` pragmas.
    pub accepted_words: Vec<&'a str>,
    /// The term names of the `skip` pragmas.
    pub skipped_terms: Vec<&'a str>,
    /// The source span and first line of each invalid pragma.
    pub unknown_pragmas: Vec<(Span, &'a str)>,
}

impl<'a> Suppressions<'a> {
    /// Collects the pragmas of `parsed`.
    pub fn new(parsed: &'a ParsedText) -> Self {
        let mut suppressions = Self::default();
        let mut tracker = PragmaTracker::default();
        for (span, comment) in &parsed.pragmas {
            let Some(pragma) = Pragma::parse(comment) else { continue };
            tracker.apply_pragma(&pragma);
            suppressions.disabled_features.push((span.start, tracker.get_disabled_features()));
            match pragma {
                Pragma::Accept(words) => suppressions.accepted_words.extend(words),
                Pragma::Skip(terms) => suppressions.skipped_terms.extend(terms),
                Pragma::Unknown(text) => suppressions.unknown_pragmas.push((span.clone(), text)),
                _ => {}
            }
        }
        suppressions
    }

    /// Returns the features that are disabled at the source offset `offset`.
    pub fn find_disabled_features(&self, offset: usize) -> Features {
        let count = self.disabled_features.partition_point(|(start, _)| *start <= offset);
        self.disabled_features[..count].last().map_or(Features::empty(), |(_, features)| *features)
    }
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;

    #[test_case("termpin: pin off since this is history", Pragma::Off(Features::PIN) ; "explanation")]
    #[test_case(" termpin: pin off, as before ", Pragma::Unknown("termpin: pin off, as before") ; "comma after switch")]
    #[test_case("<!-- spellcheck-enable -->", Pragma::On(Features::SPELLING) ; "pyspelling marker")]
    #[test_case("termpin: on", Pragma::On(Features::all()) ; "all features")]
    #[test_case("termpin: accept a, b\n   c", Pragma::Accept(vec!["a", "b", "c"]) ; "word list")]
    #[test_case("termpin: skip host CPU, grid", Pragma::Skip(vec!["host CPU", "grid"]) ; "term list")]
    fn parses_pragma(comment: &str, expected: Pragma<'_>) {
        assert_eq!(Pragma::parse(comment), Some(expected));
    }

    #[test]
    fn ignores_prefix_inside_a_comment() {
        assert_eq!(Pragma::parse("about termpin: off"), None);
    }

    fn build_include(path: &str) -> TextOrigin<'_> {
        TextOrigin::Include(Path::new(path), Features::empty())
    }

    #[test]
    fn ends_a_pragma_with_its_included_file() {
        let mut tracker = PragmaTracker::default();
        tracker.enter(build_include("outer"));
        tracker.apply_comment("termpin: terms off");
        tracker.enter(build_include("inner"));
        tracker.apply_comment("termpin: pin off");
        tracker.enter(build_include("outer"));
        assert_eq!(tracker.get_disabled_features(), Features::TERMS);
        tracker.enter(TextOrigin::Page);
        assert_eq!(tracker.get_disabled_features(), Features::empty());
        tracker.enter(build_include("outer"));
        assert_eq!(tracker.get_disabled_features(), Features::empty());
    }

    #[test]
    fn ignores_on_for_features_disabled_around_an_include() {
        let mut tracker = PragmaTracker::default();
        tracker.apply_comment("termpin: terms off");
        tracker.enter(TextOrigin::Include(Path::new("part"), Features::PIN));
        tracker.apply_comment("termpin: on");
        assert_eq!(tracker.get_disabled_features(), Features::TERMS | Features::PIN);
    }

    #[test_case(TextOrigin::Page, [true, false] ; "page")]
    #[test_case(TextOrigin::Generated(Path::new("docstring")), [true, false] ; "generated text")]
    #[test_case(build_include("part"), [false, true] ; "included file")]
    fn applies_keep_to_one_link(first_link_origin: TextOrigin<'_>, expected: [bool; 2]) {
        let mut tracker = PragmaTracker::default();
        tracker.apply_comment("termpin: keep");
        let exemptions = [first_link_origin, TextOrigin::Page].map(|origin| {
            tracker.enter(origin);
            tracker.visit_link()
        });
        assert_eq!(exemptions, expected);
    }
}

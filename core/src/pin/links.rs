//! Classifies the links of a source by URL and by context, such as code, history or a table.

use std::path::Path;

use super::action::{PinAction, SkipReason, VersionChange};
use super::link_text::{LinkText, LinkTextIndex};
use super::release::Release;
use super::rules::PinRules;
use super::urls::UrlMatch;
use super::{history, urls};
use crate::markup::ParsedText;
use crate::text::{Edit, Span, contains_offset};

/// A link whose URL is version-related, and the action for it.
#[derive(Clone, Debug)]
pub struct VersionedLink {
    /// The URL as it appears in the source.
    pub url: String,
    /// The source span of `url`, or of its first line if it is wrapped.
    pub span: Span,
    /// Whether the link is pinned, and if not, why.
    pub action: PinAction,
    /// The edits that pin the link. Empty unless `action` is [`PinAction::Pin`].
    pub edits: Vec<Edit>,
    /// The rendered texts of the links that use `url`.
    pub link_texts: Vec<String>,
}

impl VersionedLink {
    /// Returns the rewritten URL, or `None` if the link is not pinned.
    pub fn build_pinned_url(&self) -> Option<String> {
        if let PinAction::Pin(change) = &self.action {
            Some(change.rewrite_url(&self.url))
        } else {
            None
        }
    }

    /// Returns whether the URL is in code or a comment, and so is not rendered as a link.
    pub fn is_in_code_or_comment(&self) -> bool {
        matches!(self.action, PinAction::Skip(SkipReason::InCode | SkipReason::InComment))
    }

    /// Skips the link for `reason` and discards its edits.
    pub fn mark_skipped(&mut self, reason: SkipReason) {
        self.action = PinAction::Skip(reason);
        self.edits.clear();
    }
}

/// Pins links to one release. Without a release, it only reports which links would be pinned.
#[derive(Debug)]
pub struct Pinner {
    pub(crate) rules: PinRules,
    pub(crate) release: Option<Release>,
    /// An older release whose links are also bumped to `release`.
    pub(crate) old_release: Option<Release>,
    pub(crate) should_pin_code: bool,
}

impl Pinner {
    /// Returns the action for `url` with the link text `text`, or `None` if `url` is unversioned.
    pub fn classify_url(&self, url: &str, text: &str) -> Option<PinAction> {
        let action = self.rules.classify_url(url, self.release.as_ref())?;
        Some(match &action {
            PinAction::Pin(change) if is_explicit_branch_link(url, change, text) => {
                PinAction::Skip(SkipReason::ExplicitBranch)
            }
            _ => action,
        })
    }

    /// Returns the versioned links in `ranges` of `source`, in source order. `path` is relative to
    /// the project root. Pragmas are not applied here, because their scope spans files.
    pub fn find_versioned_links(
        &self,
        path: &Path,
        source: &str,
        ranges: &[Span],
        parsed: &ParsedText,
    ) -> Vec<VersionedLink> {
        let urls = urls::find_urls(source, ranges, parsed).into_iter();
        let classified_urls: Vec<_> =
            urls.filter_map(|url| Some((self.classify_url(&url.text, "")?, url))).collect();
        if classified_urls.is_empty() {
            return Vec::new();
        }
        let text_index = LinkTextIndex::new(source, parsed);
        let url_text_ranges = text_index.collect_url_text_ranges();
        let history = self
            .old_release
            .as_ref()
            .map(|old_release| {
                history::find_history_ranges(path, parsed, old_release, self.release.as_ref())
            })
            .unwrap_or_default();

        let mut links = Vec::new();
        for (action, url) in classified_urls {
            let span = url.source_ranges[0].clone();
            if contains_offset(&url_text_ranges, span.start) {
                continue;
            }
            let texts = text_index.find_texts(span.start);
            let edits = if contains_offset(&parsed.comment_ranges, span.start) {
                Err(SkipReason::InComment)
            } else if !self.should_pin_code && contains_offset(&parsed.code_ranges, span.start) {
                Err(SkipReason::InCode)
            } else if let PinAction::Pin(change) = &action {
                match self.find_skip_reason(&url, change, texts, &history) {
                    Some(reason) => Err(reason),
                    None => build_edits(parsed, &url, change, texts),
                }
            } else {
                Ok(Vec::new())
            };
            let link_texts = texts.iter().map(|text| text.text.to_owned()).collect();
            let mut link =
                VersionedLink { url: url.text, span, action, edits: Vec::new(), link_texts };
            match edits {
                Ok(edits) => link.edits = edits,
                Err(reason) => link.mark_skipped(reason),
            }
            links.push(link);
        }
        links
    }

    /// Returns the reason, if any, that the link's `texts` or its position in a `history` range
    /// prevent `change`.
    fn find_skip_reason(
        &self,
        url: &UrlMatch,
        change: &VersionChange,
        texts: &[LinkText<'_>],
        history: &[(Span, SkipReason)],
    ) -> Option<SkipReason> {
        if texts.iter().any(|text| is_explicit_branch_link(&url.text, change, text.text)) {
            return Some(SkipReason::ExplicitBranch);
        }
        if !change.is_bump {
            return None;
        }
        let old_release = self.old_release.as_ref()?;
        let mut prose_texts = texts.iter().filter(|text| !text.is_url && text.text != url.text);
        if prose_texts.any(|text| old_release.is_named_in(text.text)) {
            return Some(SkipReason::OldReleaseInText);
        }
        // A reference definition is classified by the offsets of its uses, not by its own offset.
        let mut use_offsets: Vec<usize> =
            texts.iter().map(|text| text.source_range.start).collect();
        if use_offsets.is_empty() {
            use_offsets.push(url.source_ranges[0].start);
        }
        use_offsets.into_iter().find_map(|offset| {
            let (span, reason) =
                history.get(history.partition_point(|(span, _)| span.end <= offset))?;
            span.contains(&offset).then_some(*reason)
        })
    }
}

/// Returns the edits that apply `change` to `url` and to the `texts` that display it, or the
/// reason that the source cannot be edited safely.
fn build_edits(
    parsed: &ParsedText,
    url: &UrlMatch,
    change: &VersionChange,
    texts: &[LinkText<'_>],
) -> Result<Vec<Edit>, SkipReason> {
    let mut spans =
        vec![url.to_source_range(&change.version_range).ok_or(SkipReason::LineWrapped)?];
    for text in texts.iter().filter(|text| text.is_url) {
        if let Some(text_change) = change.map_to_link_text(&url.text, text.text) {
            let Span { start, end } = text_change.version_range;
            spans.push(parsed.to_source_range(&(text.text_offset + start..text.text_offset + end)));
        }
    }
    if spans.iter().any(|span| {
        span.len() != change.new_version.len()
            && contains_offset(&parsed.fixed_width_ranges, span.start)
    }) {
        return Err(SkipReason::FixedWidth);
    }
    Ok(spans.into_iter().map(|span| Edit::replace(span, &change.new_version)).collect())
}

/// Returns whether the link `text` explicitly refers to the branch, as "the `main` branch" does.
fn is_explicit_branch_link(url: &str, change: &VersionChange, text: &str) -> bool {
    if change.is_bump || text.is_empty() || text.contains("://") {
        return false;
    }
    let branch_name = url[change.version_range.clone()].trim_start_matches("refs/heads/");
    let is_word_char = |character: char| character.is_alphanumeric() || "-/_".contains(character);
    let words: Vec<&str> =
        text.split(|character| !is_word_char(character)).filter(|word| !word.is_empty()).collect();
    let is_branch_name = |word: &str| {
        [branch_name, "default", "development"]
            .iter()
            .any(|candidate| candidate.eq_ignore_ascii_case(word))
    };
    let is_branch_keyword = |word: &str| word.eq_ignore_ascii_case("branch");
    let is_whole_tree = url[change.version_range.end..].trim_matches('/').is_empty();
    words.array_windows().any(|&[first, second]| {
        (is_branch_name(first) && is_branch_keyword(second))
            || (is_branch_keyword(first) && second == branch_name)
    }) || (is_whole_tree && words == [branch_name])
}

//! Matches a link in a doctree with the same link in the sources, to find whether it is exempt.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use termpin_core::build::SiteBuild;
use termpin_core::document::IncludeTree;
use termpin_core::markup::Format;
use termpin_core::pin::{PinAction, SkipReason};

/// A link in a source file.
#[derive(Hash, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SourceLink {
    path: PathBuf,
    normalized_texts: Vec<String>,
    is_exempt: bool,
}

/// The versioned links of all source files.
pub(crate) struct SourceLinks {
    by_normalized_url: FxHashMap<String, Vec<SourceLink>>,
    /// The external tables of contents, whose entries appear in the doctrees of other pages.
    toc_paths: Vec<PathBuf>,
}

impl SourceLinks {
    pub(crate) fn new(site_build: &SiteBuild) -> Self {
        let mut by_normalized_url = FxHashMap::<String, Vec<SourceLink>>::default();
        for planned in site_build.pin_plan.iter_all_links() {
            let link = &planned.link;
            if link.is_in_code_or_comment() {
                continue;
            }
            let texts = link.link_texts.iter();
            by_normalized_url.entry(normalize_url(&link.url)).or_default().push(SourceLink {
                path: planned.location.path().to_owned(),
                normalized_texts: texts.map(|text| normalize_link_text(text, &link.url)).collect(),
                is_exempt: matches!(
                    link.action,
                    PinAction::Skip(SkipReason::Suppressed | SkipReason::ExplicitBranch)
                ),
            });
        }
        let toc_paths = site_build
            .pages()
            .iter()
            .filter(|tree| {
                tree.nodes.first().is_some_and(|root| root.document.format == Format::Toc)
            })
            .map(|tree| tree.page_path.clone())
            .collect();
        Self { by_normalized_url, toc_paths }
    }

    /// Returns each exempt link with its normalized URL, in an order that is stable across builds.
    pub(crate) fn list_exempt_links(&self) -> Vec<(&String, &SourceLink)> {
        let mut exempt_links = Vec::new();
        for (url, links) in &self.by_normalized_url {
            exempt_links.extend(links.iter().filter(|link| link.is_exempt).map(|link| (url, link)));
        }
        exempt_links.sort();
        exempt_links.dedup();
        exempt_links
    }

    /// Returns whether the sources of the page `include_tree` exempt the link to `url`, whose node
    /// was parsed from `source_path`.
    ///
    /// Returns `None` if they do not contain the link, or contain it several times with the same
    /// `text`, both exempt and not.
    pub(crate) fn is_exempt(
        &self,
        include_tree: Option<&IncludeTree>,
        url: &str,
        text: &str,
        source_path: Option<&Path>,
    ) -> Option<bool> {
        let page_nodes = include_tree.map_or(&[][..], |tree| &tree.nodes);
        let mut links: Vec<&SourceLink> = self
            .by_normalized_url
            .get(&normalize_url(url))?
            .iter()
            .filter(|link| {
                page_nodes.iter().any(|node| node.document.path() == link.path)
                    || self.toc_paths.contains(&link.path)
            })
            .collect();
        // The texts are not compared here, since a translation or a substitution may change them.
        if !links.is_empty() && links.iter().all(|link| link.is_exempt) {
            return Some(true);
        }
        let text = normalize_link_text(text, url);
        links.retain(|link| {
            link.normalized_texts.contains(&text)
                || (link.normalized_texts.is_empty() && text.is_empty())
        });
        if links.iter().any(|link| Some(link.path.as_path()) == source_path) {
            links.retain(|link| Some(link.path.as_path()) == source_path);
        }
        let is_exempt = links.first()?.is_exempt;
        links.iter().all(|link| link.is_exempt == is_exempt).then_some(is_exempt)
    }
}

/// Decodes the escapes in `url` and removes its trailing punctuation, both of which parsers change.
fn normalize_url(url: &str) -> String {
    let decoded = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
    let unescaped = html_escape::decode_html_entities(&decoded).replace('\\', "");
    unescaped.trim_end_matches(|character: char| !character.is_alphanumeric()).to_owned()
}

/// Keeps only the letters and digits of `text`, since parsers change quotes and spaces. Returns an
/// empty string if `text` is `url` itself.
fn normalize_link_text(text: &str, url: &str) -> String {
    if text.contains("://") && normalize_url(text) == normalize_url(url) {
        return String::new();
    }
    text.chars().filter(|character| character.is_alphanumeric()).collect()
}

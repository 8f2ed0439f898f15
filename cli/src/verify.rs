//! Verifies over HTTP that URLs and their anchors exist.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use indicatif::ProgressBar;
use percent_encoding::percent_decode_str;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use termpin_core::markup::collect_anchors;
use ureq::http::StatusCode;

use crate::http::{HttpClient, read_body};

const MAX_CONCURRENT_REQUESTS: usize = 8;
/// Starts the part of a fragment that specifies text for the browser to highlight.
const FRAGMENT_DIRECTIVE_DELIMITER: &str = ":~:";

/// The reason why a URL failed verification, with a message that omits the URL.
#[derive(Clone)]
pub(crate) enum Failure {
    /// The server reports that the page does not exist, or the page lacks the anchor.
    Missing(String),
    /// The request failed or had another error status, so the URL may still exist.
    Unreachable(String),
}

struct Link<'a> {
    url: &'a str,
    /// The URL's fragment, if it must match an anchor on the page.
    anchor: Option<&'a str>,
}

struct HtmlPage {
    html: String,
    anchors: HashSet<String>,
}

impl HtmlPage {
    fn new(html: String) -> Self {
        Self { anchors: collect_anchors(&html).into_iter().collect(), html }
    }

    fn has_anchor(&self, anchor: &str) -> bool {
        let decoded = percent_decode_str(anchor).decode_utf8_lossy();
        self.anchors.contains(anchor)
            || self.anchors.contains(&*decoded)
            // GitHub prefixes the IDs in rendered Markdown, and may embed the HTML in JSON.
            || ["\"", "\\\""]
                .iter()
                .any(|quote| self.html.contains(&format!("user-content-{decoded}{quote}")))
    }
}

/// Returns the failure of each of `urls` that fails verification. Requests each page once.
pub(crate) fn verify_urls(urls: &BTreeSet<String>) -> HashMap<&str, Failure> {
    let links_by_page = group_links_by_page(urls);
    let client = HttpClient::new();
    let progress = ProgressBar::new(links_by_page.len() as u64);
    let page_failures = links_by_page.par_iter().flat_map_iter(|(page_url, links)| {
        let failures = verify_page(&client, page_url, links);
        progress.inc(1);
        failures
    });
    let failures = match ThreadPoolBuilder::new().num_threads(MAX_CONCURRENT_REQUESTS).build() {
        Ok(pool) => pool.install(|| page_failures.collect()),
        Err(_) => page_failures.collect(),
    };
    progress.finish_and_clear();
    failures
}

fn group_links_by_page(urls: &BTreeSet<String>) -> BTreeMap<&str, Vec<Link<'_>>> {
    let mut links_by_page = BTreeMap::<_, Vec<_>>::new();
    for url in urls {
        let (page_url, fragment) = url.split_once('#').unwrap_or((url, ""));
        let fragment = fragment.split(FRAGMENT_DIRECTIVE_DELIMITER).next().unwrap_or_default();
        let anchor = if is_anchor_name(fragment) { Some(fragment) } else { None };
        links_by_page.entry(page_url).or_default().push(Link { url, anchor });
    }
    links_by_page
}

/// Returns whether `fragment` must match an anchor. Line ranges, client-side routes and names for
/// the top of the page need none, because a script or the browser interprets them.
fn is_anchor_name(fragment: &str) -> bool {
    let line_numbers = fragment.replace(['L', 'C'], "");
    let is_line_range = (fragment.starts_with('L') || fragment.contains('-'))
        && !line_numbers.is_empty()
        && line_numbers.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let is_page_top = ["", "top", "readme"].iter().any(|name| name.eq_ignore_ascii_case(fragment));
    !(is_line_range || is_page_top || fragment.starts_with(['/', '!']))
}

/// Returns the URL and failure of each of `links`, all to `page_url`, that fails verification.
fn verify_page<'a>(
    client: &HttpClient,
    page_url: &str,
    links: &[Link<'a>],
) -> Vec<(&'a str, Failure)> {
    let needs_anchors = links.iter().any(|link| link.anchor.is_some());
    match fetch_page(client, page_url, needs_anchors) {
        Err(failure) => links.iter().map(|link| (link.url, failure.clone())).collect(),
        Ok(None) => Vec::new(),
        Ok(Some(page)) => links
            .iter()
            .filter(|link| link.anchor.is_some_and(|anchor| !page.has_anchor(anchor)))
            .map(|link| (link.url, Failure::Missing("has no such anchor".into())))
            .collect(),
    }
}

/// Requests `url`. Returns `Ok(None)` if it exists, but is not HTML or `needs_anchors` is false.
fn fetch_page(
    client: &HttpClient,
    url: &str,
    needs_anchors: bool,
) -> Result<Option<HtmlPage>, Failure> {
    // The URL comes from HTML or Markdown source, so it may contain escapes.
    let unescaped_url = url.replace("&amp;", "&").replace('\\', "");
    let mut response = client.get(&unescaped_url).map_err(Failure::Unreachable)?;
    let status = response.status();
    if matches!(status, StatusCode::NOT_FOUND | StatusCode::GONE) {
        return Err(Failure::Missing(format!("does not exist ({status})")));
    }
    if !status.is_success() {
        return Err(Failure::Unreachable(format!("the server responded with {status}")));
    }
    let is_html = response.body().mime_type().is_none_or(|media_type| media_type.contains("html"));
    if !needs_anchors || !is_html {
        return Ok(None);
    }
    let body = read_body(&mut response).map_err(Failure::Unreachable)?;
    Ok(Some(HtmlPage::new(String::from_utf8_lossy(&body).into_owned())))
}

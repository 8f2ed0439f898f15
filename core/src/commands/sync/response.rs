//! Validates an HTTP response before it replaces a vendored file.

use url::Url;

const STATUS_OK: u16 = 200;

/// Tags that start an HTML document, but never a Markdown file.
const DOCUMENT_TAGS: [&str; 5] = ["<!doctype html", "<html", "<head>", "<body", "<?xml"];

/// The final HTTP response for a URL, after redirects.
pub struct HttpResponse {
    /// The status code.
    pub status: u16,
    /// The media type of the `Content-Type` header, or an empty string.
    pub media_type: String,
    /// The complete body.
    pub body: Vec<u8>,
}

impl HttpResponse {
    /// Returns an error unless the status is 200 and the body can be the raw file at `url`.
    pub(super) fn validate(&self, url: &Url) -> Result<(), String> {
        if self.status != STATUS_OK {
            return Err(format!("expected HTTP status {STATUS_OK}, found {}", self.status));
        }
        let path = url.path().to_ascii_lowercase();
        if self.is_html() && !path.ends_with(".html") && !path.ends_with(".htm") {
            return Err("expected the raw file, found a web page".into());
        }
        if self.media_type.ends_with("json") && !path.ends_with(".json") {
            return Err(format!("expected the raw file, found {}", self.media_type));
        }
        Ok(())
    }

    /// Returns whether servers use this status for a missing file. Object stores respond with
    /// 403, and some sites respond to every unknown path with 200 and a web page.
    pub(super) fn may_indicate_missing_file(&self) -> bool {
        matches!(self.status, STATUS_OK | 403 | 404 | 410)
    }

    fn is_html(&self) -> bool {
        let body = String::from_utf8_lossy(&self.body).to_ascii_lowercase();
        let mut start = body.trim_start_matches('\u{feff}').trim_start();
        while let Some(comment) = start.strip_prefix("<!--") {
            start = comment.split_once("-->").map_or("", |(_, rest)| rest.trim_start());
        }
        DOCUMENT_TAGS.iter().any(|tag| start.starts_with(tag))
            || (self.media_type == "text/html" && (start.starts_with('<') || body.contains("</")))
    }
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;

    #[test_case("a.txt", 200, "text/plain", "word" => true ; "word list")]
    #[test_case("a.txt", 200, "text/html", "word" => true ; "word list with a wrong media type")]
    #[test_case("a.md", 200, "", "<!-- note -->\n<table>" => true ; "markdown that starts with html")]
    #[test_case("a.html", 200, "text/html", "<html>" => true ; "requested html")]
    #[test_case("a.txt", 204, "", "" => false ; "no content")]
    #[test_case("a.txt", 206, "text/plain", "wo" => false ; "partial content")]
    #[test_case("a.txt", 200, "", "\u{feff}<!-- a --> <HTML>" => false ; "page after a comment")]
    #[test_case("a.txt", 200, "text/html", "<form>" => false ; "login form")]
    #[test_case("a.txt", 200, "application/json", "{}" => false ; "json error")]
    fn accepts_only_the_raw_file(name: &str, status: u16, media_type: &str, body: &str) -> bool {
        let url = Url::parse(&format!("https://hub.example/{name}")).unwrap();
        HttpResponse { status, media_type: media_type.into(), body: body.into() }
            .validate(&url)
            .is_ok()
    }
}

//! URL patterns, in which `*` is one path segment, `**` is any number, and `{ref}` is the version.

/// File extensions that may follow the ref in an archive URL.
const ARCHIVE_EXTENSIONS: [&str; 4] = [".zip", ".tar.gz", ".tar.bz2", ".tar"];

/// Characters that terminate a segment. A comma or semicolon may start the next cell of a CSV row.
const SEGMENT_TERMINATORS: [char; 6] = ['/', '?', '#', ',', ';', '&'];

/// Maximum URL length in bytes. Longer URLs carry data, and are slow to match against several `**`.
const MAX_URL_LENGTH: usize = 2000;

#[derive(Clone, Debug)]
pub(super) struct UrlPattern {
    /// The pattern before `{ref}`. It omits the scheme, so that old `http` links also match.
    prefix: String,
    /// The pattern after `{ref}`, without trailing slashes.
    suffix: String,
}

impl UrlPattern {
    /// Parses a `pattern` that matches a URL and every URL below it.
    pub(super) fn parse_prefix(pattern: &str) -> Result<Self, String> {
        Ok(Self { prefix: strip_scheme(pattern.trim_end_matches('/'))?, suffix: String::new() })
    }

    /// Parses a `pattern` that contains exactly one `{ref}`.
    pub(super) fn parse_ref_template(pattern: &str) -> Result<Self, String> {
        let parts = pattern.split_once("{ref}").filter(|(_, suffix)| !suffix.contains("{ref}"));
        let (prefix, suffix) = parts
            .ok_or_else(|| format!("\"{pattern}\" must contain exactly one {{ref}} placeholder"))?;
        Ok(Self { prefix: strip_scheme(prefix)?, suffix: suffix.trim_end_matches('/').to_owned() })
    }

    pub(super) fn is_prefix_of(&self, url: &str) -> bool {
        self.find_ref_offsets(url).into_iter().any(|end| is_at_segment_end(&url[end..]))
    }

    /// Returns each offset in `url` at which a match of `prefix` ends and the ref could start.
    pub(super) fn find_ref_offsets(&self, url: &str) -> Vec<usize> {
        match url.find("://") {
            Some(scheme_end) if url.len() <= MAX_URL_LENGTH => {
                find_match_ends(&self.prefix, url, scheme_end + "://".len())
            }
            _ => Vec::new(),
        }
    }

    /// Returns whether `rest`, the part of a URL after the ref, matches `suffix`.
    pub(super) fn matches_suffix(&self, rest: &str) -> bool {
        if self.suffix.is_empty() {
            let after_archive =
                ARCHIVE_EXTENSIONS.iter().find_map(|extension| rest.strip_prefix(extension));
            return is_at_segment_end(rest) || after_archive.is_some_and(is_at_segment_end);
        }
        find_match_ends(&self.suffix, rest, 0)
            .into_iter()
            .any(|end| is_at_segment_end(&rest[end..]))
    }

    /// Returns whether the pattern has the literal `segment` immediately before `{ref}`.
    pub(super) fn has_segment_before_ref(&self, segment: &str) -> bool {
        self.prefix.ends_with(&format!("/{segment}/"))
    }
}

/// Returns `segment` without its archive extension, if any.
pub(super) fn strip_archive_suffix(segment: &str) -> &str {
    ARCHIVE_EXTENSIONS
        .iter()
        .find_map(|extension| segment.strip_suffix(extension))
        .unwrap_or(segment)
}

fn is_at_segment_end(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(SEGMENT_TERMINATORS)
}

fn strip_scheme(pattern: &str) -> Result<String, String> {
    let rest = pattern.strip_prefix("https://").or(pattern.strip_prefix("http://"));
    rest.map(str::to_owned)
        .ok_or_else(|| format!("\"{pattern}\" must start with https:// or http://"))
}

/// Returns, in ascending order, every offset in `text` at which a match of `pattern` from `start`
/// can end. Matching ignores ASCII case, as hosts and forges do.
fn find_match_ends(pattern: &str, text: &str, start: usize) -> Vec<usize> {
    let bytes = text.as_bytes();
    let mut ends = Vec::new();
    let mut rest = pattern;
    let mut starts = vec![start];
    while !rest.is_empty() && !starts.is_empty() {
        let literal = &rest[..rest.find('*').unwrap_or(rest.len())];
        let token = ["**/", "**", "*"]
            .into_iter()
            .find(|wildcard| rest.starts_with(wildcard))
            .unwrap_or(literal);
        rest = &rest[token.len()..];
        for &start in &starts {
            match token {
                // The match from an earlier start already covers every end for this one.
                "**/" | "**" | "*" if ends.last().is_some_and(|&last_end| last_end > start) => {}
                "**/" => ends.extend(
                    (start..=find_delimiter(bytes, start, b"?#"))
                        .filter(|&end| end == start || bytes[end - 1] == b'/'),
                ),
                "**" => ends.extend(start..=find_delimiter(bytes, start, b"?#")),
                "*" => ends.extend(start + 1..=find_delimiter(bytes, start, b"/?#")),
                _ => {
                    let end = start + token.len();
                    if let Some(candidate) = bytes.get(start..end)
                        && candidate.eq_ignore_ascii_case(token.as_bytes())
                    {
                        ends.push(end);
                    }
                }
            }
        }
        starts = std::mem::take(&mut ends);
    }
    starts.retain(|&end| text.is_char_boundary(end));
    starts.dedup();
    starts
}

/// Returns the offset of the first of `delimiters` at or after `start`, or the length of `bytes`.
fn find_delimiter(bytes: &[u8], start: usize, delimiters: &[u8]) -> usize {
    start + bytes[start..].iter().take_while(|byte| !delimiters.contains(byte)).count()
}

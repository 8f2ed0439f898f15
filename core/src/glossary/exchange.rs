//! Reads and writes `termpin.json`, the file in which a site exports its terms to other sites.

use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::term::DefinitionSite;
use super::{Definition, MarkupNode, Tag, Term};
use crate::diagnostic::{Error, Result};
use crate::text::SourceFile;

const FORMAT_VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct ExportFile<D> {
    format: u32,
    terms: Vec<ExportedTerm<D>>,
}

/// `D` is the definition's type. The spell checker needs only names, and uses `IgnoredAny`.
#[derive(Deserialize, Serialize)]
struct ExportedTerm<D> {
    names: Vec<String>,
    expansion: Option<String>,
    definition: D,
    /// The entry's URL, relative to the site's root.
    url: Option<String>,
}

/// Serializes `terms`, each paired with its entry's URL. Each term is on its own line, so that
/// diffs are easy to review.
pub fn serialize_terms<'a>(terms: impl Iterator<Item = (&'a Term, Option<String>)>) -> String {
    let mut lines = Vec::new();
    for (term, url) in terms {
        let definition = unwrap_non_web_links(term.definition.0.clone());
        let entry = ExportedTerm {
            names: term.names.clone(),
            expansion: term.expansion.clone(),
            definition,
            url,
        };
        lines.push(
            serde_json::to_string(&entry).expect("an `ExportedTerm` always serializes to JSON"),
        );
    }
    format!("{{\"format\":{FORMAT_VERSION},\"terms\":[\n{}\n]}}\n", lines.join(",\n"))
}

pub(crate) fn parse_term_names(source: &SourceFile) -> Result<Vec<String>> {
    Ok(deserialize_terms::<IgnoredAny>(source)?.into_iter().flat_map(|entry| entry.names).collect())
}

/// Parses the terms in `source`. Their URLs are not resolved.
pub fn parse_terms(source: &Arc<SourceFile>) -> Result<Vec<Term>> {
    let mut terms = Vec::new();
    let mut search_offset = 0;
    for ExportedTerm { mut names, expansion, definition, url } in
        deserialize_terms::<Vec<MarkupNode>>(source)?
    {
        names.retain(|name| name.contains(char::is_alphanumeric));
        let Some(label) = names.first().cloned() else { continue };
        search_offset +=
            source.text()[search_offset..].find("\"names\"").map_or(0, |distance| distance + 1);
        let definition = Definition(unwrap_non_web_links(definition));
        terms.push(Term {
            is_proper_noun: super::names::is_proper_plural(&label, &definition.to_plain_text()),
            definition_sites: vec![DefinitionSite {
                location: source.locate_span(search_offset..search_offset),
                label,
                page: None,
                id: None,
            }],
            is_conditional: false,
            is_acronym_row: definition.is_empty(),
            is_shared: true,
            names,
            expansion,
            definition,
            url,
        });
    }
    Ok(terms)
}

fn deserialize_terms<D: DeserializeOwned>(source: &SourceFile) -> Result<Vec<ExportedTerm<D>>> {
    #[derive(Deserialize)]
    struct VersionHeader {
        format: u32,
    }
    let result = serde_json::from_str::<ExportFile<D>>(source.text());
    // A newer format may not deserialize as an `ExportFile`, so its version is parsed separately.
    let format = match &result {
        Ok(file) => Ok(file.format),
        Err(_) => {
            serde_json::from_str::<VersionHeader>(source.text()).map(|version| version.format)
        }
    };
    if let Ok(format) = format
        && format > FORMAT_VERSION
    {
        let message = format!(
            "this glossary has format {format}, and this Termpin reads only format {FORMAT_VERSION}; upgrade Termpin"
        );
        return Err(Error::with_path(source.path(), message));
    }
    result.map(|file| file.terms).map_err(|error| {
        Error::with_line(source.path(), error.line(), format!("invalid termpin.json: {error}"))
    })
}

/// Replaces each link that is not HTTP or HTTPS with its children. On another site, such a link is
/// broken or unsafe.
fn unwrap_non_web_links(nodes: Vec<MarkupNode>) -> Vec<MarkupNode> {
    let mut sanitized = Vec::new();
    for node in nodes {
        match node {
            MarkupNode::Element(Tag::Link(url), children)
                if !url.starts_with("https://") && !url.starts_with("http://") =>
            {
                sanitized.extend(unwrap_non_web_links(children));
            }
            MarkupNode::Element(tag, children) => {
                sanitized.push(MarkupNode::Element(tag, unwrap_non_web_links(children)));
            }
            text @ MarkupNode::Text(_) => sanitized.push(text),
        }
    }
    sanitized
}

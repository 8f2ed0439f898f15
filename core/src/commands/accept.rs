//! Accepts a word on one page by appending a pragma to it.

use std::sync::Arc;

use crate::document::IncludeResolver;
use crate::markup::pragma::Suppressions;
use crate::markup::{Dialect, Format, Language};
use crate::system::OverlaySystem;
use crate::text::{Edit, SourceFile, apply_edits};
use crate::workspace::{InputFile, Site, Workspace, has_markup_extension};

/// Builds the edit that appends a `termpin: accept` pragma for `word` to `source`.
///
/// Returns `None` if a pragma already lists `word`, if the format of `source` has no comments, or if
/// the new text would not be parsed as a pragma, as in a code block that is never closed.
pub fn build_accept_edit(workspace: &Workspace, source: &SourceFile, word: &str) -> Option<Edit> {
    let site = workspace.find_site_of_file(source.path());
    let file = site.classify_explicit_file(source.path())?;
    let comment = format_comment(site, &file, &format!("termpin: accept {word}"))?;
    let separator = if source.text().ends_with('\n') { "\n" } else { "\n\n" };
    let new_text = format!("{separator}{comment}\n").replace('\n', source.detect_line_ending());
    let edit = Edit::insert(source.text().len(), new_text);

    let system = OverlaySystem::with_base(Arc::clone(&workspace.system));
    system.set_text(source.path(), &apply_edits(source.text(), vec![edit.clone()]));
    let tree = IncludeResolver::new(&system, site).build_tree(&file);
    let accepted_words = Suppressions::new(&tree.nodes.first()?.document.parsed).accepted_words;
    let is_accepted_once =
        |part| accepted_words.iter().filter(|&&other| other == part).count() == 1;
    word.split_whitespace().all(is_accepted_once).then_some(edit)
}

/// Returns `text` as a comment in the format of `file`, or `None` if that format has no comments.
fn format_comment(site: &Site, file: &InputFile, text: &str) -> Option<String> {
    // Without a generator, a `.txt` file is parsed as reST but may be anything.
    let has_known_dialect = has_markup_extension(&file.path) || site.generator.is_some();
    Some(match file.format {
        Format::Page(Dialect::Rst) if has_known_dialect => format!(".. {text}"),
        Format::Page(_) | Format::Html => format!("<!-- {text} -->"),
        Format::DocComments(Language::Python) | Format::Toc => format!("# {text}"),
        Format::DocComments(_) => format!("// {text}"),
        Format::Csv(..) => return None,
    })
}

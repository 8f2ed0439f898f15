//! Detects a glossary's format and parses its entries.

use super::entry::{EntryKind, GlossaryEntry, ParsedEntries};
use super::items::MAX_LABEL_LENGTH;
use super::outline::Outline;
use super::{headings, items, table};
use crate::markup::{BlockKind, ParsedText};

/// A longer definition-list term that ends with a colon is a lead-in sentence, not a name.
const MAX_COLON_LABEL_WORDS: usize = 3;

/// The supported glossary formats, one on each line, for diagnostics.
pub const SUPPORTED_FORMATS_HELP: &str = "\
  a table or CSV file with the columns Term and Definition, or Acronym and Expansion
  a definition list, or a glossary directive
  bullets such as `- wavefront: a group of threads`, also with ` - ` or ` = `
  a heading for each term, with its definition below
  a directory with a file for each term
  lines such as `*[CU]: compute unit`";

/// The part of a file that is parsed as a glossary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GlossaryScope {
    WholeFile,
    /// The file is in a glossary directory, so its title may be its only term.
    WholeFileOrSingleTerm,
    /// The file is an ordinary page: only glossary directives and abbreviation lines are entries.
    ExplicitOnly,
}

/// Parses the entries of `parsed` that are within `scope`, in document order.
pub(crate) fn parse_entries(parsed: &ParsedText, scope: GlossaryScope) -> ParsedEntries {
    let outline = Outline { parsed };
    let top_level_blocks: Vec<usize> =
        parsed.iter_outermost_blocks(0..parsed.blocks.len()).collect();
    let mut result = ParsedEntries::default();
    for directive in (0..parsed.blocks.len())
        .filter(|&block| outline.get_block_kind(block) == BlockKind::Glossary)
    {
        result.entries.extend(parse_definition_list(
            &outline,
            parsed.iter_child_blocks(directive),
            true,
        ));
    }
    let has_directives = !result.entries.is_empty();
    if scope == GlossaryScope::ExplicitOnly {
        let paragraphs = top_level_blocks
            .iter()
            .filter(|&&block| outline.get_block_kind(block) == BlockKind::Paragraph);
        result
            .entries
            .extend(paragraphs.flat_map(|&block| items::parse_abbreviations(&outline, block)));
    } else {
        let mut candidates = parse_structured_entries(&outline, &top_level_blocks);
        if has_directives {
            candidates.entries.retain(|entry| entry.is_explicit);
        } else {
            candidates = infer_implicit_entries(&outline, &top_level_blocks, candidates, scope);
        }
        result.entries.append(&mut candidates.entries);
        result.skipped = candidates.skipped;
    }
    result.entries.retain(|entry| !entry.label.is_empty());
    let overlong_entries: Vec<GlossaryEntry> = result
        .entries
        .extract_if(.., |entry| entry.label.chars().count() > MAX_LABEL_LENGTH)
        .collect();
    for entry in overlong_entries.into_iter().filter(|entry| entry.is_explicit) {
        result.skip_entry(&outline, entry.name_range, "its name is over 120 characters long");
    }
    result.entries.sort_by_key(|entry| entry.name_range.start);
    result
}

/// Infers the entries of a file without a glossary directive, from the candidates in `result` and
/// from its headings.
fn infer_implicit_entries(
    outline: &Outline<'_>,
    top_level_blocks: &[usize],
    mut result: ParsedEntries,
    scope: GlossaryScope,
) -> ParsedEntries {
    result.entries = headings::classify_headings(outline, top_level_blocks, result.entries);
    let is_list = result.entries.len() >= headings::MIN_LIST_ENTRIES
        || result.entries.iter().any(|entry| entry.is_explicit);
    if scope == GlossaryScope::WholeFileOrSingleTerm
        && !is_list
        && let Some(entry) = headings::parse_title_entry(outline, top_level_blocks)
    {
        return ParsedEntries { entries: vec![entry], skipped: Vec::new() };
    }
    if result.entries.is_empty() {
        return parse_fallback_entries(outline, top_level_blocks);
    }
    record_unparsed_items(outline, top_level_blocks, &mut result);
    result
}

fn parse_structured_entries(outline: &Outline<'_>, top_level_blocks: &[usize]) -> ParsedEntries {
    let mut result = ParsedEntries {
        entries: parse_definition_list(outline, top_level_blocks.iter().copied(), false),
        skipped: Vec::new(),
    };
    for &block in top_level_blocks {
        match outline.get_block_kind(block) {
            BlockKind::Table => table::parse_table_entries(outline, block, false, &mut result),
            BlockKind::ListItem => {
                result.entries.extend(items::parse_item_entry(
                    outline,
                    block,
                    outline.block_range(block),
                    true,
                ));
            }
            BlockKind::Paragraph => {
                let mut abbreviations = items::parse_abbreviations(outline, block);
                if abbreviations.is_empty() {
                    result.entries.extend(items::parse_item_entry(
                        outline,
                        block,
                        outline.block_range(block),
                        false,
                    ));
                }
                result.entries.append(&mut abbreviations);
            }
            _ => {}
        }
    }
    result.entries.sort_by_key(|entry| entry.name_range.start);
    result
}

/// Parses a file in which no other format matched: the first columns of any table, and lines such
/// as `CU: compute unit`.
fn parse_fallback_entries(outline: &Outline<'_>, top_level_blocks: &[usize]) -> ParsedEntries {
    let mut result = ParsedEntries::default();
    for &block in top_level_blocks {
        match outline.get_block_kind(block) {
            BlockKind::Table => table::parse_table_entries(outline, block, true, &mut result),
            BlockKind::Paragraph => {
                result.entries.extend(
                    outline
                        .iter_line_ranges(block)
                        .filter_map(|line| items::parse_item_entry(outline, block, line, true)),
                );
            }
            _ => {}
        }
    }
    result
}

/// Records each list item that yielded no entry, if most items of its list did.
fn record_unparsed_items(
    outline: &Outline<'_>,
    top_level_blocks: &[usize],
    result: &mut ParsedEntries,
) {
    let mut entry_starts: Vec<usize> =
        result.entries.iter().map(|entry| entry.block_source_start).collect();
    entry_starts.sort_unstable();
    let lists = top_level_blocks.chunk_by(|&previous, &next| {
        outline.get_block_kind(previous) == BlockKind::ListItem
            && outline.get_block_kind(next) == BlockKind::ListItem
    });
    for list in lists.filter(|list| list.len() > 1) {
        let unparsed_items: Vec<usize> = list
            .iter()
            .copied()
            .filter(|&item| {
                entry_starts.binary_search(&outline.parsed.blocks[item].source_start).is_err()
            })
            .collect();
        if unparsed_items.len() * 2 < list.len() {
            for item in unparsed_items {
                result.skip_entry(
                    outline,
                    outline.block_range(item),
                    "it does not read `name: definition`",
                );
            }
        }
    }
}

/// Parses the definition list in `blocks`. Consecutive terms share one definition.
fn parse_definition_list(
    outline: &Outline<'_>,
    blocks: impl Iterator<Item = usize>,
    is_explicit: bool,
) -> Vec<GlossaryEntry> {
    let mut entries = Vec::new();
    let mut term_blocks = Vec::new();
    for block in blocks {
        if outline.get_block_kind(block) == BlockKind::Term {
            term_blocks.push(block);
            continue;
        }
        if let (BlockKind::Definition, [first, ..]) =
            (outline.get_block_kind(block), term_blocks.as_slice())
        {
            // In Markdown, consecutive terms are the lines of one block.
            let lines = term_blocks.iter().flat_map(|&term| outline.iter_line_ranges(term));
            let mut labels = lines
                .map(|line| outline.extract_plain_text(&line))
                .filter(|label| !label.is_empty());
            let mut label = labels.next().unwrap_or_default();
            // Strip reST classifiers (`term : classifier`).
            label.truncate(label.find(" : ").unwrap_or(label.len()));
            let is_lead_in =
                label.ends_with(':') && label.split(' ').count() > MAX_COLON_LABEL_WORDS;
            let entry = outline.build_entry(
                *first,
                EntryKind::DefinitionList,
                outline.block_range(*first),
                outline.block_range(block),
            );
            if !is_lead_in {
                let names_end = outline.block_range(term_blocks[term_blocks.len() - 1]).end;
                entries.push(GlossaryEntry {
                    label,
                    alias_labels: labels.collect(),
                    names_end,
                    is_explicit,
                    ..entry
                });
            }
        }
        term_blocks.clear();
    }
    entries
}

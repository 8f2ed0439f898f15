//! Classifies a glossary's headings as terms, or as section titles that group other entries.

use std::collections::BTreeMap;

use super::entry::{EntryKind, GlossaryEntry};
use super::outline::Outline;
use crate::markup::BlockKind;
use crate::text::{Span, contains_offset};

/// Conventional section titles, which are usually not terms.
const SECTION_TITLES: [&str; 20] = [
    "about",
    "acronyms",
    "contents",
    "contributing",
    "details",
    "example",
    "examples",
    "footnotes",
    "further reading",
    "glossary",
    "index",
    "introduction",
    "license",
    "notes",
    "overview",
    "references",
    "related",
    "see also",
    "table of contents",
    "usage",
];

/// Maximum average number of entry-like list items or rows in a heading's definition.
const MAX_NESTED_ENTRIES: usize = 4;

/// Minimum number of entries that identifies a list of terms. Fewer may match by coincidence.
pub(super) const MIN_LIST_ENTRIES: usize = 3;

/// Maximum length in bytes of a paragraph that only introduces a table.
const MAX_LEAD_IN_LENGTH: usize = 150;

struct Section<'a> {
    level: u8,
    entry: GlossaryEntry,
    /// The blocks below the heading.
    body: &'a [usize],
    /// The number of non-heading entries in the section.
    nested_entry_count: usize,
    is_named_like_term: bool,
}

/// Returns `other_entries` plus the headings that are terms, minus the entries that are part of
/// those terms' definitions.
pub(super) fn classify_headings(
    outline: &Outline<'_>,
    top_level_blocks: &[usize],
    mut other_entries: Vec<GlossaryEntry>,
) -> Vec<GlossaryEntry> {
    let is_heading = |block: usize| matches!(outline.get_block_kind(block), BlockKind::Heading(_));
    let chunks = top_level_blocks.chunk_by(|_, &next| !is_heading(next));
    let mut sections: Vec<Section<'_>> =
        chunks.filter_map(|blocks| parse_section(outline, blocks, &other_entries)).collect();
    reclassify_section_titles(outline, &mut sections);
    let mut candidates = select_leaf_sections(outline, sections);

    if is_term_list(&candidates, other_entries.len()) {
        let section_ranges: Vec<Span> =
            candidates.iter().map(|section| section.entry.text_range.clone()).collect();
        other_entries.retain(|entry| {
            entry.is_explicit || !contains_offset(&section_ranges, entry.name_range.start)
        });
    } else {
        // A heading above a table of entries is also a term if it has its own definition.
        candidates.retain(|section| has_definition_and_table(outline, section));
        for section in &mut candidates {
            if let Some(&table) = section
                .body
                .iter()
                .find(|&&block| outline.get_block_kind(block) == BlockKind::Table)
            {
                section.entry.definition_range.end = outline.block_range(table).start;
            }
        }
    }
    other_entries.extend(candidates.into_iter().map(|section| section.entry));
    other_entries
}

/// Returns whether `sections` are terms. They are not if most of them contain other entries, or if
/// the other entries far outnumber them.
fn is_term_list(sections: &[Section<'_>], other_count: usize) -> bool {
    let nested_entry_count: usize = sections.iter().map(|section| section.nested_entry_count).sum();
    let grouping_count = sections.iter().filter(|section| section.nested_entry_count > 0).count();
    grouping_count * 2 <= sections.len()
        && nested_entry_count <= MAX_NESTED_ENTRIES * sections.len()
        && (sections.len() >= MIN_LIST_ENTRIES
            || sections.len() >= other_count - nested_entry_count)
}

/// Returns whether `section` has a table of entries and text that is longer than a lead-in.
fn has_definition_and_table(outline: &Outline<'_>, section: &Section<'_>) -> bool {
    let count_blocks =
        |kind| section.body.iter().filter(|&&block| outline.get_block_kind(block) == kind).count();
    count_blocks(BlockKind::Paragraph) >= 2
        && outline.block_range(section.body[0]).len() > MAX_LEAD_IN_LENGTH
        && count_blocks(BlockKind::Table) > 0
        && section.nested_entry_count > 0
}

fn parse_section<'a>(
    outline: &Outline<'_>,
    blocks: &'a [usize],
    other_entries: &[GlossaryEntry],
) -> Option<Section<'a>> {
    let (&heading, body) = blocks.split_first()?;
    let BlockKind::Heading(level) = outline.get_block_kind(heading) else { return None };
    let name_range = outline.block_range(heading);
    let end = body.last().map_or(name_range.end, |&block| outline.block_range(block).end);
    let definition_range = name_range.end..end;
    let section_range = name_range.start..end;
    let count_entries_before =
        |offset: usize| other_entries.partition_point(|entry| entry.name_range.start < offset);
    let nested_entry_count =
        count_entries_before(section_range.end) - count_entries_before(section_range.start);
    let mut entry =
        outline.build_entry(heading, EntryKind::Heading, name_range.clone(), definition_range);
    entry.text_range = section_range;
    let title = entry.label.to_lowercase();
    let is_index_letter = title.chars().count() < 2 && nested_entry_count > 0;
    let is_section = is_index_letter
        || SECTION_TITLES
            .iter()
            .any(|known| title == *known || title.ends_with(&format!(" and {known}")));
    Some(Section { level, entry, body, nested_entry_count, is_named_like_term: !is_section })
}

/// Reclassifies a conventional title such as "Index" as a term if it has a definition and its
/// sibling headings are terms.
fn reclassify_section_titles(outline: &Outline<'_>, sections: &mut [Section<'_>]) {
    let titles: Vec<String> =
        sections.iter().map(|section| section.entry.label.to_lowercase()).collect();
    for index in 0..sections.len() {
        let section = &sections[index];
        if section.is_named_like_term || section.nested_entry_count > 0 {
            continue;
        }
        let Some(&first_block) = section.body.first() else { continue };
        let is_term_at = |other: usize| {
            sections
                .get(other)
                .is_some_and(|other| other.level == section.level && other.is_named_like_term)
        };
        let follows_term = index > 0 && is_term_at(index - 1);
        let precedes_term = is_term_at(index + 1);
        let is_sorted = follows_term && precedes_term && titles[index - 1..=index + 1].is_sorted();
        let text = outline.extract_plain_text(&outline.block_range(first_block));
        let starts_with_article = text.starts_with("A ") || text.starts_with("An ");
        let is_noun = ["index", "license"].contains(&titles[index].as_str());
        sections[index].is_named_like_term = is_sorted
            || (is_noun && follows_term && (starts_with_article || precedes_term))
            || (titles[index] == "index"
                && precedes_term
                && starts_with_article
                && !text.contains("list"));
    }
}

/// Parses a file that defines one term: the title is the name, and the rest is the definition.
pub(super) fn parse_title_entry(
    outline: &Outline<'_>,
    top_level_blocks: &[usize],
) -> Option<GlossaryEntry> {
    let (&title, body) = top_level_blocks.split_first()?;
    let BlockKind::Heading(level) = outline.get_block_kind(title) else { return None };
    let has_peer_heading = body.iter().any(
        |&block| matches!(outline.get_block_kind(block), BlockKind::Heading(other) if other <= level),
    );
    let starts_with_paragraph = outline.get_block_kind(*body.first()?) == BlockKind::Paragraph;
    let name_range = outline.block_range(title);
    let entry = outline.build_entry(
        title,
        EntryKind::Heading,
        name_range.clone(),
        name_range.end..outline.block_range(*body.last()?).end,
    );
    (starts_with_paragraph
        && !has_peer_heading
        && !SECTION_TITLES.contains(&entry.label.to_lowercase().as_str()))
    .then_some(entry)
}

/// Returns the sections that can be entries: they start with a paragraph and have no subheading
/// that is a term.
fn select_leaf_sections<'a>(outline: &Outline<'_>, sections: Vec<Section<'a>>) -> Vec<Section<'a>> {
    let has_title = sections
        .split_first()
        .is_some_and(|(first, rest)| rest.iter().all(|other| other.level > first.level));
    // If at least half of the headings of a level are parents, none at that level is a term.
    let mut leaf_surplus = BTreeMap::<u8, isize>::new();
    let mut parent_flags = Vec::new();
    for (index, section) in sections.iter().enumerate() {
        let next = sections.get(index + 1);
        let has_child =
            next.is_some_and(|next| next.level > section.level && next.is_named_like_term);
        let is_parent = has_child || (index == 0 && has_title);
        *leaf_surplus.entry(section.level).or_default() += if is_parent { -1 } else { 1 };
        parent_flags.push(is_parent);
    }
    let mut leaves = Vec::new();
    for (section, is_parent) in sections.into_iter().zip(parent_flags) {
        let starts_with_paragraph = section
            .body
            .first()
            .is_some_and(|&block| outline.get_block_kind(block) == BlockKind::Paragraph);
        if !is_parent
            && starts_with_paragraph
            && section.is_named_like_term
            && leaf_surplus[&section.level] > 0
        {
            leaves.push(section);
        }
    }
    leaves
}

//! Parses entries from table rows, and detects the role of each column.

use super::acronym;
use super::entry::{EntryKind, GlossaryEntry, ParsedEntries};
use super::outline::Outline;
use crate::markup::{BlockKind, Style};
use crate::text::Span;

const NAME_TITLES: &[&str] = &[
    "abbr",
    "abbreviation",
    "acronym",
    "concept",
    "initialism",
    "keyword",
    "name",
    "phrase",
    "short form",
    "symbol",
    "term",
    "word",
];
const EXPANSION_TITLES: &[&str] = &[
    "expanded",
    "expanded form",
    "expansion",
    "full form",
    "full name",
    "full term",
    "long form",
    "long name",
    "short for",
    "spelled out",
    "stands for",
];
const DEFINITION_TITLES: &[&str] =
    &["definition", "description", "explanation", "meaning", "what it means"];
const REMARK_TITLES: &[&str] = &["comment", "context", "detail", "note", "summary"];
const ALIAS_TITLES: &[&str] = &["alias", "aliases", "also known as", "synonym"];
/// Titles of columns that only order or group the rows.
const GROUP_TITLES: &[&str] = &[
    "", "area", "category", "domain", "group", "id", "kind", "letter", "no", "nr", "number",
    "section", "topic", "type",
];

/// Adds the entries of `table` to `result`. With `is_fallback`, a table without a recognized header
/// is parsed by its first columns, whatever its width.
pub(super) fn parse_table_entries(
    outline: &Outline<'_>,
    table: usize,
    is_fallback: bool,
    result: &mut ParsedEntries,
) {
    let mut rows = ParsedEntries::default();
    let mut columns: Option<Columns> = None;
    let mut has_header = false;
    let mut is_first_row = true;
    // A row with only a name is reported as skipped if an entry follows it, and is otherwise a
    // note.
    let mut undefined_names = Vec::new();
    for row in outline.parsed.iter_child_blocks(table) {
        let cells: Vec<Span> =
            outline.parsed.iter_child_blocks(row).map(|cell| outline.block_range(cell)).collect();
        let texts: Vec<String> =
            cells.iter().map(|cell| outline.extract_plain_text(cell)).collect();
        if texts.iter().filter(|text| !text.is_empty()).count() < 2 {
            if has_header
                && cells.len() > 1
                && let Some(columns) = columns
                && let Some(name) = cells.get(columns.name)
                && !is_group_title(outline, name)
            {
                undefined_names.push(name.clone());
            }
            continue;
        }
        let has_name_title = Columns::starts_with_name_title(&texts);
        let is_header =
            (is_first_row && has_name_title) || outline.get_block_kind(row) == BlockKind::HeaderRow;
        is_first_row = false;
        // The header may also be a later row: below a title, or repeated in a long table.
        if (is_header || !has_header || has_name_title)
            && let Some(header) = Columns::from_header(&texts)
        {
            // The rows above a spreadsheet's header are its title, not entries.
            rows.entries.retain(|entry| entry.is_explicit);
            columns = Some(header);
            has_header = true;
        } else if !is_header {
            columns = columns.or_else(|| Columns::infer_from_row(&texts, is_fallback));
            let entry = columns.and_then(|columns| columns.parse_row(outline, row, &cells, &texts));
            rows.entries
                .extend(entry.map(|entry| GlossaryEntry { is_explicit: has_header, ..entry }));
            for name in undefined_names.drain(..) {
                rows.skip_entry(outline, name, "its row has no definition");
            }
        }
    }
    result.entries.append(&mut rows.entries);
    result.skipped.append(&mut rows.skipped);
}

/// Returns whether `cell` is empty or is the title of a group of rows.
fn is_group_title(outline: &Outline<'_>, cell: &Span) -> bool {
    outline.extract_plain_text(cell).chars().count() < 2
        || outline.parsed.collect_styles(cell).intersects(Style::STRONG | Style::EMPHASIS)
}

#[derive(Clone, Copy, Debug, Default)]
struct Columns {
    name: usize,
    /// A second column of names, such as "Acronym" beside "Term".
    aliases: Option<usize>,
    expansion: Option<usize>,
    definition: Option<usize>,
}

impl Columns {
    /// Parses a header row. Returns `None` if it has no expansion or definition column.
    fn from_header(cells: &[String]) -> Option<Self> {
        let titles: Vec<String> =
            cells.iter().map(|cell| cell.to_lowercase().replace('_', " ")).collect();
        let find_columns = |known_titles: &[&str]| find_columns_by_title(&titles, known_titles);
        let name_columns = find_columns(NAME_TITLES);
        let definition_columns = find_columns(DEFINITION_TITLES);
        let mut expansion = find_columns(EXPANSION_TITLES).first().copied();
        // If "Meaning" precedes "Description", it is the acronym's expansion.
        if expansion.is_none()
            && definition_columns.len() > 1
            && titles[definition_columns[0]] == "meaning"
        {
            expansion = Some(definition_columns[0]);
        }
        let definition = definition_columns
            .iter()
            .chain(&find_columns(REMARK_TITLES))
            .copied()
            .find(|&column| Some(column) != expansion);
        if expansion.is_none() && definition_columns.is_empty() {
            return None;
        }
        let is_unassigned =
            |column: &usize| Some(*column) != expansion && Some(*column) != definition;
        let group_columns = find_columns(GROUP_TITLES);
        let other_columns = (0..cells.len()).filter(|column| !group_columns.contains(column));
        let name = name_columns
            .iter()
            .copied()
            .chain(other_columns)
            .chain(0..cells.len())
            .find(is_unassigned)?;
        let aliases = name_columns
            .iter()
            .copied()
            .chain(find_columns(ALIAS_TITLES))
            .find(|column| *column != name && is_unassigned(column));
        Some(Self { name, aliases, expansion, definition })
    }

    /// Returns whether the first of `cells` is a title for a column of names.
    fn starts_with_name_title(cells: &[String]) -> bool {
        cells
            .first()
            .is_some_and(|cell| NAME_TITLES.contains(&cell.to_lowercase().trim_end_matches('s')))
    }

    /// Infers the columns from a data `row`, for a table without a recognized header.
    fn infer_from_row(row: &[String], is_fallback: bool) -> Option<Self> {
        let is_numbered = row.len() > 2 && row[0].trim_end_matches('.').parse::<usize>().is_ok();
        let name = usize::from(is_numbered);
        if row.len() > name + 2 && acronym::is_expansion_of(&row[name + 1], &row[name]) {
            return Some(Self {
                name,
                aliases: None,
                expansion: Some(name + 1),
                definition: Some(name + 2),
            });
        }
        let is_plausible = row.len() == name + 2 || is_fallback;
        is_plausible.then_some(Self { name, definition: Some(name + 1), ..Self::default() })
    }

    fn parse_row(
        self,
        outline: &Outline<'_>,
        row: usize,
        cells: &[Span],
        texts: &[String],
    ) -> Option<GlossaryEntry> {
        let get_cell_text =
            |column: Option<usize>| texts.get(column?).filter(|text| !text.is_empty()).cloned();
        let name = if get_cell_text(Some(self.name)).is_some() { self.name } else { self.aliases? };
        let definition =
            self.definition.and_then(|column| cells.get(column).cloned()).unwrap_or_default();
        Some(GlossaryEntry {
            text_range: outline.block_range(row),
            alias_labels: get_cell_text(self.aliases).into_iter().collect(),
            expansion: get_cell_text(self.expansion),
            ..outline.build_entry(row, EntryKind::TableRow, cells.get(name)?.clone(), definition)
        })
    }
}

/// Returns the indices of the `titles` that have a part equal to one of `known_titles` or its
/// plural.
fn find_columns_by_title(titles: &[String], known_titles: &[&str]) -> Vec<usize> {
    let is_known = |part: &str| {
        let word = part.trim_matches(|character: char| !character.is_alphanumeric());
        known_titles.contains(&word)
            || word.strip_suffix('s').is_some_and(|singular| known_titles.contains(&singular))
    };
    (0..titles.len()).filter(|&column| titles[column].split(['/', '(']).any(is_known)).collect()
}

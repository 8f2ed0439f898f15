//! Parses grid tables and simple tables, whose cells are delimited by display column.

use crate::markup::line::{Line, advance_column};
use crate::markup::{BlockKind, Dialect, Scanner, Span, line, trim_span};

/// The maximum number of column borders that a grid cell may span. Real cells span far fewer; the
/// limit keeps parsing linear for a grid of unmatched corners.
const MAX_COLUMN_SPAN: usize = 64;

/// Parses the table that starts at `lines[0]`, if any, and returns the number of lines consumed.
pub(super) fn parse_table(
    scanner: &mut Scanner<'_>,
    source: &str,
    lines: &[Line],
) -> Option<usize> {
    let top_border = lines[0].slice_text(source);
    let (line_count, rows) = if top_border.starts_with("+-")
        && top_border.ends_with("-+")
        && consists_of(top_border, "+-")
    {
        parse_grid_table(scanner, source, lines)
    } else if top_border.starts_with('=')
        && top_border.contains(' ')
        && consists_of(top_border, "= ")
    {
        parse_simple_table(scanner, source, lines)
    } else {
        return None;
    };
    let is_header_separator = |line: &Line| {
        line.slice_text(source).contains("==") && consists_of(line.slice_text(source), "+= ")
    };
    let has_header = lines[..line_count - 1].iter().skip(1).any(is_header_separator);
    scanner.with_table(lines[0].start, has_header, |scanner| {
        for row in rows {
            scanner.open_block(
                BlockKind::Row,
                row.first().map_or(0, |cell| line::compute_source_range(cell).start),
            );
            for cell in row {
                let dedented = line::dedent_lines(source, &cell);
                scanner.with_block(
                    BlockKind::Cell,
                    line::compute_source_range(&cell).start,
                    |scanner| {
                        scanner.parse_mapped_blocks(Dialect::Rst, &dedented);
                    },
                );
            }
            scanner.close_block(BlockKind::Row);
        }
    });
    Some(line_count)
}

/// The cells of a row, each as a list of lines.
type Row = Vec<Vec<Line>>;

fn consists_of(text: &str, allowed: &str) -> bool {
    !text.is_empty() && text.chars().all(|character| allowed.contains(character))
}

/// Maps the display columns of a line, counted from the table's left edge, to byte offsets.
struct ColumnOffsets<'a> {
    source: &'a str,
    offsets: Vec<usize>,
    end: usize,
}

impl<'a> ColumnOffsets<'a> {
    fn new(source: &'a str, line: &Line, table_indent: usize) -> Self {
        let mut offsets = vec![line.start; line.indent.saturating_sub(table_indent)];
        let mut column = line.indent;
        for (index, character) in line.slice_text(source).char_indices() {
            column = advance_column(column, character);
            offsets.resize(column.saturating_sub(table_indent), line.start + index);
        }
        Self { source, offsets, end: line.end }
    }

    fn get_offset(&self, column: usize) -> usize {
        self.offsets.get(column).copied().unwrap_or(self.end)
    }

    fn has_byte_at(&self, column: usize, allowed: &[u8]) -> bool {
        self.offsets
            .get(column)
            .is_some_and(|&offset| allowed.contains(&self.source.as_bytes()[offset]))
    }

    fn slice_columns(&self, columns: Span) -> Line {
        let span = self.get_offset(columns.start)..self.get_offset(columns.end);
        let text = trim_span(self.source, span);
        // All columns left of the line's first character map to its offset, so use the last one.
        let indent = self.offsets.partition_point(|&offset| offset <= text.start);
        Line { start: text.start, end: text.end, indent }
    }
}

/// Returns the number of lines in the table, and its rows.
fn parse_grid_table(scanner: &mut Scanner<'_>, source: &str, lines: &[Line]) -> (usize, Vec<Row>) {
    let line_count =
        lines.iter().take_while(|line| line.slice_text(source).starts_with(['+', '|'])).count();
    scanner.parsed.fixed_width_ranges.push(line::compute_source_range(&lines[..line_count]));
    let grid: Vec<_> = lines[..line_count]
        .iter()
        .map(|line| ColumnOffsets::new(source, line, lines[0].indent))
        .collect();
    // For each column, the line index of the bottom border of the last cell found.
    let mut cell_bottoms = vec![0; grid[0].offsets.len()];
    let mut rows = Vec::new();
    for top in 0..line_count {
        let mut row = Row::new();
        let mut left = 0;
        while left < cell_bottoms.len().min(grid[top].offsets.len()) {
            if cell_bottoms[left] == top
                && grid[top].has_byte_at(left, b"+")
                && let Some((bottom, right)) = find_bottom_right_corner(&grid, top, left)
            {
                row.push(
                    grid[top + 1..bottom]
                        .iter()
                        .map(|line| line.slice_columns(left + 1..right))
                        .collect(),
                );
                let end_column = right.min(cell_bottoms.len());
                cell_bottoms[left..end_column].fill(bottom);
                left = right;
            } else {
                left += 1;
            }
        }
        if !row.is_empty() {
            rows.push(row);
        }
    }
    (line_count, rows)
}

/// Returns the line index and column of the bottom right corner of the smallest cell whose top left
/// corner is at `top` and `left`.
fn find_bottom_right_corner(
    grid: &[ColumnOffsets<'_>],
    top: usize,
    left: usize,
) -> Option<(usize, usize)> {
    let top_right_corners = (left + 1..)
        .take_while(|&column| grid[top].has_byte_at(column, b"+-="))
        .filter(|&column| grid[top].has_byte_at(column, b"+"));
    for right in top_right_corners.take(MAX_COLUMN_SPAN) {
        for (bottom, line) in grid.iter().enumerate().skip(top + 1) {
            if !line.has_byte_at(right, b"+|") || !line.has_byte_at(left, b"+|") {
                break;
            }
            if line.has_byte_at(right, b"+")
                && (left..right).all(|column| line.has_byte_at(column, b"+-="))
            {
                return Some((bottom, right));
            }
        }
    }
    None
}

/// Returns the start offset of each run of `=` or `-` in `border`.
fn find_column_starts(border: &str) -> Vec<usize> {
    let bytes = border.as_bytes();
    (0..bytes.len())
        .filter(|&index| bytes[index] != b' ' && (index == 0 || bytes[index - 1] == b' '))
        .collect()
}

/// Returns the number of lines in the table, and its rows. A lone border is one line without rows.
fn parse_simple_table(
    scanner: &mut Scanner<'_>,
    source: &str,
    lines: &[Line],
) -> (usize, Vec<Row>) {
    let table_indent = lines[0].indent;
    let is_border = |line: &Line, characters| {
        line.indent == table_indent && consists_of(line.slice_text(source), characters)
    };
    // The table ends at its third border, or at its second if a blank line follows that.
    let mut border_indices = (1..lines.len()).filter(|&index| is_border(&lines[index], "= "));
    let Some(mut bottom) = border_indices.next() else { return (1, Vec::new()) };
    if lines.get(bottom + 1).is_some_and(|line| !line.is_blank()) {
        bottom = border_indices.next().unwrap_or(bottom);
    }

    let column_starts = find_column_starts(lines[0].slice_text(source));
    let is_separator = |line: &Line| is_border(line, "= ") || is_border(line, "- ");
    let mut rows = Vec::new();
    let mut index = 1;
    while index < bottom {
        if lines[index].is_blank() || is_separator(&lines[index]) {
            index += 1;
            continue;
        }
        // A row continues while its first column is empty. A separator below it may merge columns.
        let row_end = index
            + 1
            + line::count_indented_lines(
                &lines[index + 1..bottom],
                table_indent + column_starts[1] - 1,
            );
        let row_starts = if is_separator(&lines[row_end]) {
            &find_column_starts(lines[row_end].slice_text(source))
        } else {
            &column_starts
        };
        let row_lines: Vec<_> = lines[index..row_end]
            .iter()
            .map(|line| ColumnOffsets::new(source, line, table_indent))
            .collect();
        rows.push(parse_simple_row(scanner, &row_lines, row_starts));
        index = row_end;
    }
    (bottom + 1, rows)
}

fn parse_simple_row(
    scanner: &mut Scanner<'_>,
    lines: &[ColumnOffsets<'_>],
    column_starts: &[usize],
) -> Row {
    let mut cells = Row::new();
    for line in lines {
        // The last column has no fixed width.
        scanner
            .parsed
            .fixed_width_ranges
            .push(line.get_offset(0)..line.get_offset(column_starts[column_starts.len() - 1]));
        let cell_count = column_starts.partition_point(|&column| column < line.offsets.len());
        cells.resize(cells.len().max(cell_count), Vec::new());
        for (index, cell) in cells.iter_mut().enumerate() {
            cell.push(line.slice_columns(
                column_starts[index]..column_starts.get(index + 1).copied().unwrap_or(usize::MAX),
            ));
        }
    }
    cells
}

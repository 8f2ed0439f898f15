//! Weighted Damerau-Levenshtein distance between a typo and a candidate correction.

use std::sync::LazyLock;

use crate::english::packing::{MAX_CANDIDATE_LENGTH, compute_letter_mask};

// Omitted and doubled letters are more frequent than inserted or substituted ones, so cost less.
pub(super) const DOUBLING_COST: u32 = 4;
const TRANSPOSITION_COST: u32 = 6;
pub(super) const OMISSION_COST: u32 = 7;
const SIMILAR_LETTER_COST: u32 = 8;
const INSERTION_COST: u32 = 9;
pub(super) const SUBSTITUTION_COST: u32 = 10;
const FIRST_LETTER_PENALTY: u32 = 3;
pub(super) const MISSING_SPACE_COST: u32 = 14;

/// Returns the cost of typing the lowercase word `typed` for `candidate`, or `None` if it exceeds
/// the approximate cost of `max_edits` edits.
///
/// Only the cells within `max_edits` of the diagonal are computed, and only the last three rows
/// are kept, in a ring buffer.
pub(super) fn compute_edit_cost(typed: &[u8], candidate: &[u8], max_edits: usize) -> Option<u32> {
    const UNREACHABLE_COST: u32 = 1000;
    // The limit also scales with length: too many words are two expensive edits from a short one.
    let max_cost = (max_edits as u32 * SIMILAR_LETTER_COST + 2)
        .min(SUBSTITUTION_COST.max(2 * typed.len() as u32 + 2));
    let get_candidate_letter = |index: usize| candidate[index].to_ascii_lowercase();
    // `i` and `j` are the lengths of the compared prefixes of `typed` and `candidate`.
    let get_insertion_cost = |i: usize| {
        if i > 1 && typed[i - 1] == typed[i - 2] { DOUBLING_COST } else { INSERTION_COST }
    };
    let get_omission_cost = |j: usize| {
        if j > 1 && get_candidate_letter(j - 1) == get_candidate_letter(j - 2) {
            DOUBLING_COST
        } else {
            OMISSION_COST
        }
    };
    let mut rows = [[UNREACHABLE_COST; MAX_CANDIDATE_LENGTH + 2]; 3];
    rows[0][0] = 0;
    for j in 1..=max_edits.min(candidate.len()) {
        rows[0][j] = rows[0][j - 1] + get_omission_cost(j);
    }
    let mut previous_row_minimum = 0;
    for i in 1..=typed.len() {
        let row = i % 3;
        let previous_row = (i + 2) % 3;
        let second_previous_row = (i + 1) % 3;
        let first_column = i.saturating_sub(max_edits).max(1);
        let last_column = (i + max_edits).min(candidate.len());
        rows[row][first_column - 1] = if i <= max_edits {
            rows[previous_row][0] + get_insertion_cost(i)
        } else {
            UNREACHABLE_COST
        };
        let mut row_minimum = rows[row][first_column - 1];
        for j in first_column..=last_column {
            let typed_letter = typed[i - 1];
            let candidate_letter = get_candidate_letter(j - 1);
            let mut cell = (rows[previous_row][j - 1]
                + get_substitution_cost(typed_letter, candidate_letter))
            .min(rows[previous_row][j] + get_insertion_cost(i))
            .min(rows[row][j - 1] + get_omission_cost(j));
            if i > 1
                && j > 1
                && typed_letter == get_candidate_letter(j - 2)
                && typed[i - 2] == candidate_letter
            {
                cell = cell.min(rows[second_previous_row][j - 2] + TRANSPOSITION_COST);
            }
            rows[row][j] = cell;
            row_minimum = row_minimum.min(cell);
        }
        rows[row][last_column + 1] = UNREACHABLE_COST;
        if row_minimum > max_cost && previous_row_minimum + TRANSPOSITION_COST > max_cost {
            return None;
        }
        previous_row_minimum = row_minimum;
    }
    let total_cost = rows[typed.len() % 3][candidate.len()];
    if total_cost > max_cost {
        return None;
    }
    let has_same_first_letter = typed.first() == Some(&get_candidate_letter(0));
    Some(if has_same_first_letter { total_cost } else { total_cost + FIRST_LETTER_PENALTY })
}

fn get_substitution_cost(typed: u8, candidate: u8) -> u32 {
    /// For each letter, the mask of the letters that sound similar or are adjacent on a keyboard.
    static SIMILAR_LETTERS: LazyLock<[u64; 32]> = LazyLock::new(|| {
        let phonetic_groups = ["aeiouy", "csk", "stz", "dt", "mn", "gj", "fv"];
        let keyboard_rows = ["qwertyuiop", "asdfghjkl", "zxcvbnm"].into_iter();
        let adjacent_keys =
            keyboard_rows.flat_map(|row| (2..=row.len()).map(|end| &row[end - 2..end]));
        let mut table = [0; 32];
        for group in phonetic_groups.into_iter().chain(adjacent_keys) {
            for letter in group.bytes() {
                table[usize::from(letter & 31)] |= compute_letter_mask(group);
            }
        }
        table
    });
    if typed == candidate {
        0
    } else if SIMILAR_LETTERS[usize::from(typed & 31)] >> (candidate & 31) & 1 == 1 {
        SIMILAR_LETTER_COST
    } else {
        SUBSTITUTION_COST
    }
}

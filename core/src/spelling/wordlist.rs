//! Parses and edits word lists, which have one entry per line and `#` comments.

use crate::text::{Edit, Span};

/// The first line of an aspell personal dictionary starts with this.
const ASPELL_HEADER: &str = "personal_ws-1.1";

/// A list counts as sorted if it has more than this many entries per pair that is out of order.
const ENTRIES_PER_INVERSION: usize = 4;

pub(crate) struct WordListEntry<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// The entry's whole line, including its comment and line break.
    pub line_range: Span,
}

impl WordListEntry<'_> {
    pub(crate) fn span(&self) -> Span {
        self.offset..self.offset + self.text.len()
    }
}

pub(crate) fn parse_entries(list: &str) -> impl Iterator<Item = WordListEntry<'_>> {
    let mut next_line_start = 0;
    list.split_inclusive(['\n', '\r']).filter_map(move |line| {
        let start = next_line_start;
        next_line_start += line.len();
        // A `#` starts a comment only at the line start or after whitespace, since `C#` is a word.
        let comment = line.match_indices('#').find(|(offset, _)| {
            !line[..*offset].ends_with(|character: char| !character.is_whitespace())
        });
        let content = &line[..comment.map_or(line.len(), |(offset, _)| offset)];
        let text = content.trim_matches(|character: char| {
            character.is_whitespace() || ",;\"\u{feff}".contains(character)
        });
        let is_entry = !text.is_empty() && !text.starts_with(ASPELL_HEADER);
        let end = next_line_start
            + usize::from(line.ends_with('\r') && list[next_line_start..].starts_with('\n'));
        if !is_entry {
            return None;
        }
        let offset = start + content.find(text).unwrap_or(0);
        Some(WordListEntry { text, offset, line_range: start..end })
    })
}

type SortKey = (bool, String);

/// The recognized sort orders: case-insensitive, bytewise, capitalized first and lowercase first.
const SORT_ORDERS: [fn(&str) -> SortKey; 4] = [
    |word| (false, word.to_lowercase()),
    |word| (false, word.to_owned()),
    |word| (word.starts_with(char::is_lowercase), word.to_lowercase()),
    |word| (word.starts_with(char::is_uppercase), word.to_lowercase()),
];

/// Returns the edits that insert `words` into `list` in the list's own sort order, or at the end
/// if the list is unsorted.
pub fn build_insertion_edits(list: &str, words: &[&str]) -> Vec<Edit> {
    let entries: Vec<WordListEntry<'_>> = parse_entries(list).collect();
    let keys_by_order = SORT_ORDERS.map(|sort_key| {
        (sort_key, entries.iter().map(|entry| sort_key(entry.text)).collect::<Vec<_>>())
    });
    let (sort_key, keys) = keys_by_order
        .iter()
        .min_by_key(|(_, keys)| count_adjacent_inversions(keys))
        .expect("`SORT_ORDERS` is not empty");
    let is_sorted = count_adjacent_inversions(keys) * ENTRIES_PER_INVERSION < keys.len().max(1);
    let newline = if list.contains("\r\n") { "\r\n" } else { "\n" };
    let lacks_final_newline = !list.is_empty() && !list.ends_with(['\n', '\r']);

    let mut words = words.to_vec();
    words.sort_by_cached_key(|word| (sort_key(word), *word));
    let new_keys: Vec<SortKey> = words.iter().map(|word| sort_key(word)).collect();
    let mut insertion_indices = Vec::new();
    collect_insertion_indices(keys, 0, &new_keys, &mut insertion_indices);
    let mut edits = Vec::new();
    for (word, insertion_index) in words.into_iter().zip(insertion_indices) {
        let offset = match insertion_index.checked_sub(1) {
            _ if !is_sorted || entries.is_empty() => list.len(),
            Some(previous_index) => entries[previous_index].line_range.end,
            None => entries[0].line_range.start,
        };
        let needs_leading_newline = lacks_final_newline && offset == list.len();
        let line = if needs_leading_newline {
            format!("{newline}{word}")
        } else {
            format!("{word}{newline}")
        };
        edits.push(Edit::insert(offset, line));
    }
    edits
}

fn count_adjacent_inversions(keys: &[SortKey]) -> usize {
    keys.array_windows().filter(|[key, next_key]| key > next_key).count()
}

/// Appends the insertion index of each of the sorted `new_keys` to `indices`. `keys` starts at
/// `first_index` of the list. A greater key never has a smaller index, so the index of the middle
/// key splits both slices, and the total time is `keys.len()` times the logarithm of `new_keys.len()`.
fn collect_insertion_indices(
    keys: &[SortKey],
    first_index: usize,
    new_keys: &[SortKey],
    indices: &mut Vec<usize>,
) {
    let (smaller_keys, remaining_keys) = new_keys.split_at(new_keys.len() / 2);
    let Some((middle_key, greater_keys)) = remaining_keys.split_first() else { return };
    let index = find_insertion_index(keys, middle_key);
    collect_insertion_indices(&keys[..index], first_index, smaller_keys, indices);
    indices.push(first_index + index);
    collect_insertion_indices(&keys[index..], first_index + index, greater_keys, indices);
}

/// Returns the index at which `new_key` is out of order with the fewest `keys`. A binary search
/// would not do, since a manually edited list has entries that are out of order.
fn find_insertion_index(keys: &[SortKey], new_key: &SortKey) -> usize {
    let mut best_index = 0;
    let mut min_inversions = 0;
    let mut relative_inversions = 0;
    for (index, key) in keys.iter().enumerate() {
        relative_inversions += if key > new_key { 1 } else { -1 };
        if relative_inversions < min_inversions {
            best_index = index + 1;
            min_inversions = relative_inversions;
        }
    }
    best_index
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::build_proptest_config;

    proptest! {
        #![proptest_config(build_proptest_config())]

        #[test]
        fn finds_same_indices_for_many_keys_as_for_each_key(
            keys in vec((Just(false), "[a-e]{1,2}"), 0..30),
            mut new_keys in vec((Just(false), "[a-e]{1,2}"), 0..10),
        ) {
            new_keys.sort();
            let mut indices = Vec::new();
            collect_insertion_indices(&keys, 0, &new_keys, &mut indices);
            let expected: Vec<usize> = new_keys.iter().map(|key| find_insertion_index(&keys, key)).collect();
            prop_assert_eq!(indices, expected);
        }
    }
}

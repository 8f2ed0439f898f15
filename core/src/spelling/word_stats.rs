//! Counts each word in a site's prose, code, URLs and file names.
//!
//! Words are counted in the raw sources, which is several times as fast as parsing them.

use rustc_hash::FxHashMap;

use super::MAX_TOKEN_LENGTH;

/// A shorter word is not counted.
const MIN_WORD_LENGTH: usize = 3;

/// A word that occurs this often in a site may be intentional, and so may be suggested.
pub(super) const MIN_FREQUENT_COUNT: u32 = 4;

/// The occurrence counts of one word, in any letter case.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WordUsage {
    pub count: u32,
    pub file_count: u32,
    /// The number of occurrences that are part of a path, an identifier or inline code.
    pub code_count: u32,
    /// The number of capitalized occurrences that the start of a sentence does not explain.
    pub proper_noun_count: u32,
    /// The 1-based index of the last file that incremented `file_count`.
    last_file_index: u32,
}

impl WordUsage {
    pub(crate) fn merge_counts(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            file_count: self.file_count + other.file_count,
            code_count: self.code_count + other.code_count,
            proper_noun_count: self.proper_noun_count + other.proper_noun_count,
            last_file_index: 0,
        }
    }
}

/// The usage of each word in a set of files, keyed by the word's lowercase form.
#[derive(Debug, Default)]
pub(crate) struct CorpusStats {
    words: FxHashMap<Box<[u8]>, WordUsage>,
    file_count: u32,
}

impl CorpusStats {
    /// Counts the words in `text`, and those in the file's `name` as occurrences in code.
    pub(crate) fn add_file(&mut self, name: &str, text: &str) {
        self.file_count += 1;
        self.add_text(format!("/{}", name.replace('-', "/")).as_bytes());
        self.add_text(text.as_bytes());
    }

    pub(crate) fn merge_stats(mut self, mut other: Self) -> Self {
        if self.words.len() < other.words.len() {
            std::mem::swap(&mut self, &mut other);
        }
        for (word, usage) in other.words {
            let total = self.words.entry(word).or_default();
            *total = total.merge_counts(usage);
        }
        self
    }

    pub(crate) fn get_word_usage(&self, word: &str) -> WordUsage {
        self.words.get(word.to_ascii_lowercase().as_bytes()).copied().unwrap_or_default()
    }

    /// Returns whether the occurrences of `lowercase` are counted.
    pub(super) fn is_countable(lowercase: &str) -> bool {
        lowercase.len() >= MIN_WORD_LENGTH
            && lowercase.bytes().all(|byte| byte.is_ascii_lowercase())
    }

    pub(super) fn count_distinct_words(&self) -> usize {
        self.words.len()
    }

    /// Returns the words that occur at least `min_count` times.
    pub(super) fn iter_frequent_words(&self, min_count: u32) -> impl Iterator<Item = &str> {
        let frequent = self.words.iter().filter(move |(_, usage)| usage.count >= min_count);
        frequent.filter_map(|(word, _)| str::from_utf8(word).ok())
    }

    fn add_text(&mut self, text: &[u8]) {
        let lowercase = text.to_ascii_lowercase();
        let mut end = 0;
        while let Some(gap_length) = lowercase[end..].iter().position(u8::is_ascii_lowercase) {
            let start = end + gap_length;
            let length = lowercase[start..].iter().position(|byte| !byte.is_ascii_lowercase());
            end = length.map_or(lowercase.len(), |length| start + length);
            if !(MIN_WORD_LENGTH..MAX_TOKEN_LENGTH).contains(&(end - start)) {
                continue;
            }
            let word = &lowercase[start..end];
            let file_index = self.file_count;
            let usage = match self.words.get_mut(word) {
                Some(usage) => usage,
                None => self.words.entry(word.into()).or_default(),
            };
            usage.count += 1;
            usage.file_count +=
                u32::from(std::mem::replace(&mut usage.last_file_index, file_index) != file_index);
            usage.code_count += u32::from(is_in_code(&text[..start], &text[end..]));
            usage.proper_noun_count += u32::from(
                text[start].is_ascii_uppercase() && is_proper_noun(&text[..start], &text[end..]),
            );
        }
    }
}

/// Returns whether the word between `before` and `after` is part of a path, an identifier or
/// inline code.
fn is_in_code(before: &[u8], after: &[u8]) -> bool {
    // Several words in backticks are equally likely to be the text of a reST link.
    let follows_code = match before {
        [.., b'`'] => !after.starts_with(b" "),
        [.., b'_' | b'/' | b'$' | b'@' | b'='] | [.., b'-', b'-'] => true,
        [.., previous, b'.' | b':'] => !previous.is_ascii_whitespace(),
        _ => false,
    };
    follows_code
        || match after {
            [b'`', ..] => !before.ends_with(b" "),
            [b'_' | b'/' | b'(' | b'=', ..] | [b':', b':', ..] => true,
            [b'.', next, ..] => next.is_ascii_lowercase(),
            _ => false,
        }
}

/// Returns whether the capitalized word between `before` and `after` is in mid-sentence, or
/// precedes another capitalized word.
fn is_proper_noun(before: &[u8], after: &[u8]) -> bool {
    matches!(before, [.., b'a'..=b'z' | b'A'..=b'Z' | b',', b' '] | [.., b'a'..=b'z', b'-'])
        || matches!(after, [b' ' | b'-', b'A'..=b'Z', b'a'..=b'z' | b'.', ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_occurrences_by_kind_across_files() {
        let mut first = CorpusStats::default();
        let mut second = CorpusStats::default();
        first.add_file("a.md", "Zorp is `zorp`, and so is Zorp.");
        second.add_file("my-zorp.md", "Nothing.");
        let usage = first.merge_stats(second).get_word_usage("ZORP");
        assert_eq!(usage.count, 4);
        assert_eq!(usage.file_count, 2);
        assert_eq!(usage.code_count, 2);
        assert_eq!(usage.proper_noun_count, 1);
    }
}

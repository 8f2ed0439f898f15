//! Compiles the word lists, into tables that need no parsing at run time.

#![allow(clippy::disallowed_macros, clippy::disallowed_methods)]

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{env, fs};

#[path = "src/english/packing.rs"]
mod packing;

use packing::{
    AMERICAN, BRITISH, CASE_SENSITIVE, MAX_CANDIDATE_LENGTH, OVERRIDABLE, PLAIN_DIALECTS_SHIFT,
    PLAIN_SLOT_COUNT, PlainWord, SEPARATOR, compute_letter_mask,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Maps each known typo to its corrections.
type TypoMap = BTreeMap<&'static str, Vec<&'static str>>;

/// The file in `data` that a word comes from.
#[derive(Clone, Copy, PartialEq)]
enum WordList {
    English,
    /// Termpin's own list, whose letter case is authoritative.
    Computing,
    /// Other projects' lists of names, jargon and uncommon words.
    Technical,
}

struct WordEntry {
    spelling: String,
    list: WordList,
    /// The frequency rank and the dialect flags.
    attributes: u8,
    /// `CASE_SENSITIVE` and `OVERRIDABLE`.
    flags: u64,
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data");
    let output_directory = PathBuf::from(env::var("OUT_DIR")?);
    let offensive_words = read_word_set("offensive")?;
    let typos = build_typo_map(&offensive_words);
    let mut rare_words = read_word_set("rare")?;
    rare_words.retain(|word| !typos.contains_key(word.as_str()));
    let mut technical_words = read_word_list("technical", WordList::Technical)?;
    technical_words.append(&mut read_word_list("uncommon", WordList::Technical)?);
    technical_words.retain(|word| !typos.contains_key(word.spelling.to_lowercase().as_str()));
    let mut words = read_word_list("english", WordList::English)?;
    words.append(&mut read_word_list("computing", WordList::Computing)?);
    words.append(&mut technical_words);
    set_case_flags(&mut words);

    let candidates = build_candidate_records(&words, &offensive_words);
    let candidate_sizes: Vec<usize> = candidates.iter().map(Vec::len).collect();
    fs::write(output_directory.join("english.fst"), build_word_map(&words)?)?;
    fs::write(output_directory.join("plain.bin"), build_plain_word_table(&words))?;
    fs::write(output_directory.join("candidate_sizes.rs"), format!("{candidate_sizes:?}"))?;
    fs::write(output_directory.join("candidates.bin"), candidates.concat())?;
    fs::write(output_directory.join("typos.txt"), serialize_typos(&typos))?;
    fs::write(output_directory.join("rare.fst"), serialize_word_set(&rare_words)?)?;
    fs::write(output_directory.join("offensive.fst"), serialize_word_set(&offensive_words)?)?;
    Ok(())
}

/// Returns the known typos, without the corrections that are in `offensive_words`.
fn build_typo_map(offensive_words: &BTreeSet<String>) -> TypoMap {
    let mut typos = TypoMap::new();
    for (typo, corrections) in typos_dict::WORD.map.entries() {
        let mut corrections = corrections.to_vec();
        corrections.retain(|correction| !offensive_words.contains(&correction.to_lowercase()));
        typos.insert(typo.into_inner(), corrections);
    }
    typos
}

/// Reads `data/{name}.txt`, which has one lowercase word per line.
fn read_word_set(name: &str) -> Result<BTreeSet<String>> {
    Ok(fs::read_to_string(format!("data/{name}.txt"))?.lines().map(str::to_owned).collect())
}

fn serialize_word_set(words: &BTreeSet<String>) -> Result<Vec<u8>> {
    Ok(fst::Set::from_iter(words)?.into_fst().into_inner())
}

/// Reads `data/{name}.txt`, which has one word per line, below headings such as `[20 us]` that give
/// the frequency rank and the dialect.
fn read_word_list(name: &str, list: WordList) -> Result<Vec<WordEntry>> {
    let mut words = Vec::new();
    let mut attributes = 0;
    for line in fs::read_to_string(format!("data/{name}.txt"))?.lines() {
        let Some((rank, dialect)) = line.strip_prefix('[').and_then(|rest| rest.split_once(' '))
        else {
            words.push(WordEntry { spelling: line.to_owned(), list, attributes, flags: 0 });
            continue;
        };
        let dialects = match dialect {
            "us]" => AMERICAN,
            "gb]" => BRITISH,
            _ => AMERICAN | BRITISH,
        };
        attributes = rank.parse::<u8>()? | dialects;
    }
    Ok(words)
}

/// Sets `CASE_SENSITIVE` and `OVERRIDABLE`, which depend on the other entries of `words`.
fn set_case_flags(words: &mut [WordEntry]) {
    let mut case_sensitive_words = BTreeSet::new();
    // The lowercase forms of mixed-case names such as `PyTorch`.
    let mut brand_names = BTreeSet::new();
    for WordEntry { spelling, list, .. } in words.iter() {
        if *list == WordList::Computing && spelling.is_ascii() {
            case_sensitive_words.insert(spelling.clone());
            if spelling[1..].contains(char::is_uppercase) && spelling.contains(char::is_lowercase) {
                brand_names.insert(spelling.to_lowercase());
            }
        }
    }
    for word in words {
        let is_case_sensitive = case_sensitive_words.contains(&word.spelling);
        if is_case_sensitive {
            word.flags |= CASE_SENSITIVE;
        }
        if word.list == WordList::Technical
            || (is_case_sensitive && brand_names.contains(&word.spelling))
        {
            word.flags |= OVERRIDABLE;
        }
    }
}

/// Builds the map from each word to its attributes and flags. The key of a word with uppercase
/// letters is its lowercase form, `SEPARATOR` and the word itself.
fn build_word_map(words: &[WordEntry]) -> Result<Vec<u8>> {
    let mut values_by_key = BTreeMap::new();
    for WordEntry { spelling, attributes, flags, .. } in words {
        let lowercase = spelling.to_lowercase();
        let key = if lowercase == *spelling {
            lowercase
        } else {
            format!("{lowercase}{SEPARATOR}{spelling}")
        };
        values_by_key.insert(key, u64::from(*attributes) | flags);
    }
    Ok(fst::Map::from_iter(values_by_key)?.into_fst().into_inner())
}

/// Builds the hash table of plain words. `words` starts with the most frequent ones, so each of
/// those occupies the first slot of its probe sequence.
fn build_plain_word_table(words: &[WordEntry]) -> Vec<u8> {
    let mut table = vec![0; PLAIN_SLOT_COUNT];
    for word in words {
        if word.flags & OVERRIDABLE == 0
            && !word.spelling.starts_with(char::is_uppercase)
            && let Some(plain_word) = PlainWord::new(&word.spelling)
            && let Some(slot) = plain_word.iter_probe_slots().find(|&slot| table[slot] == 0)
        {
            let dialects = u128::from(word.attributes & (AMERICAN | BRITISH));
            table[slot] = plain_word.letters | dialects << PLAIN_DIALECTS_SHIFT;
        }
    }
    table.into_iter().flat_map(u128::to_le_bytes).collect()
}

/// Builds the records of the words that may be suggested, indexed by word length. A record is the
/// letter mask, the attribute byte and the letters.
fn build_candidate_records(
    words: &[WordEntry],
    offensive_words: &BTreeSet<String>,
) -> Vec<Vec<u8>> {
    let mut records_by_length = vec![Vec::new(); MAX_CANDIDATE_LENGTH + 1];
    let mut seen_words = BTreeSet::new();
    for WordEntry { spelling, list, attributes, .. } in words {
        // A rare word or a company's name from the technical list would be a confusing suggestion.
        if *list != WordList::Technical
            && spelling.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !offensive_words.contains(&spelling.to_lowercase())
            && seen_words.insert(spelling)
            && let Some(records) = records_by_length.get_mut(spelling.len())
        {
            records.extend(compute_letter_mask(spelling).to_le_bytes());
            records.push(*attributes);
            records.extend(spelling.bytes());
        }
    }
    records_by_length
}

/// Serializes `typos` as sorted lines. Linking `typos_dict` directly would add milliseconds of
/// relocations to every run.
fn serialize_typos(typos: &TypoMap) -> String {
    let lines = typos
        .iter()
        .map(|(typo, corrections)| format!("{typo}{SEPARATOR}{}", corrections.join(",")));
    lines.collect::<Vec<_>>().join("\n")
}

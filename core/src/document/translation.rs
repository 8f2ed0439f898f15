//! Recognizes a translated file, which is not checked as English.

use std::path::Path;

use super::Document;
use crate::english::Locale;
use crate::system::System;
use crate::workspace::MARKUP_EXTENSIONS;

const LANGUAGE_CODES: &str = "ar bg bn ca cn cs da de el es et fa fi fr he hi hr hu id it ja ko lt lv nb nl no pl pt ro ru sk sr sv th tr uk vi zh";

/// The language codes that are also file extensions, as in `main.cs.md`.
const EXTENSION_LIKE_CODES: [&str; 4] = ["cn", "cs", "el", "pl"];

/// The lower-case subtags that can follow a language code. Any two capital letters can too.
const SUBTAGS: &str = "ar at be br ca ch cn de es fr hans hant hk it jp kr mx nl pt ru tw";

const TAG_SEPARATORS: [char; 3] = ['.', '-', '_'];

/// Prose in another language has at least this many words that are not in the dictionary.
const MIN_FOREIGN_WORD_COUNT: usize = 4;
/// Those are also at least this percentage of its words.
const MIN_FOREIGN_PERCENT: usize = 40;

/// Returns whether `document` is named after a sibling file plus a language tag, as `guide.fr.md`
/// and `guide_pt-BR.md` are after `guide.md`. A README needs no sibling. If the tag could be an
/// ordinary word or extension, as in `user-id.md`, the prose must also not be English.
pub(crate) fn is_translation(system: &dyn System, document: &Document) -> bool {
    let stem = document.path().file_stem().unwrap_or_default().to_string_lossy();
    stem.match_indices(TAG_SEPARATORS).any(|(offset, separator)| {
        let original_stem = &stem[..offset];
        let tag = &stem[offset + separator.len()..];
        if !is_language_tag(tag) {
            return false;
        }
        let is_ambiguous = separator != "." || EXTENSION_LIKE_CODES.contains(&tag);
        original_stem.eq_ignore_ascii_case("readme")
            || (has_original(system, document.path(), original_stem, separator)
                && !(is_ambiguous && is_english(&document.parsed.prose)))
    })
}

fn is_language_tag(tag: &str) -> bool {
    let is_listed =
        |list: &str, code: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(code));
    let Some((language, subtag)) = tag.split_once(['-', '_']) else {
        return is_listed(LANGUAGE_CODES, tag);
    };
    let is_region = subtag.len() == 2 && subtag.bytes().all(|byte| byte.is_ascii_uppercase());
    is_listed(LANGUAGE_CODES, language) && (is_region || is_listed(SUBTAGS, subtag))
}

/// Returns whether `path` has a sibling named `original_stem`, with or without the tag `en`.
fn has_original(system: &dyn System, path: &Path, original_stem: &str, separator: &str) -> bool {
    let own_extension = path.extension().unwrap_or_default().to_string_lossy();
    MARKUP_EXTENSIONS.into_iter().chain([&*own_extension]).any(|extension| {
        let names = [
            format!("{original_stem}.{extension}"),
            format!("{original_stem}{separator}en.{extension}"),
        ];
        names.iter().any(|name| system.is_file(&path.with_file_name(name)))
    })
}

/// Acronyms are ignored. A few unknown Latin words may be typos, so they are no evidence.
fn is_english(prose: &str) -> bool {
    let words: Vec<&str> = prose
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| word.contains(|character: char| !character.is_uppercase()))
        .collect();
    let foreign_words: Vec<&&str> = words
        .iter()
        .filter(|word| Locale::ANY.get_frequency_rank(&word.to_lowercase()).is_none())
        .collect();
    let may_be_typos = foreign_words.len() < MIN_FOREIGN_WORD_COUNT
        && foreign_words.iter().all(|word| word.is_ascii());
    may_be_typos || foreign_words.len() * 100 < words.len() * MIN_FOREIGN_PERCENT
}

#[cfg(test)]
mod tests {
    use test_case::test_case;

    use super::*;
    use crate::markup::{Dialect, Format, SyntaxOptions};
    use crate::testing::TestProject;
    use crate::text::SourceFile;

    const ENGLISH: &str = "Start the kernell once.";
    const DUTCH: &str = "Deze handleiding beschrijft hoe het werkt.";

    #[test_case("guide.nl.md", ENGLISH => true ; "dot before tag")]
    #[test_case("guide.pt-BR.rst", DUTCH => true ; "region and another extension")]
    #[test_case("guide-nl.md", DUTCH => true ; "hyphen before tag")]
    #[test_case("intro_zh_cn.md", "使用 文档" => true ; "original has english tag")]
    #[test_case("README_zh-CN.md", ENGLISH => true ; "readme without original")]
    #[test_case("guide-id.md", ENGLISH => false ; "tag is a word")]
    #[test_case("guide-id.md", "# API ID\n\nKernell." => false ; "short page with a typo")]
    #[test_case("guide.cs.md", ENGLISH => false ; "tag is an extension")]
    #[test_case("README-it-up.md", ENGLISH => false ; "subtag is no region")]
    #[test_case("other.nl.md", DUTCH => false ; "no original")]
    #[test_case("nl.md", DUTCH => false ; "tag alone")]
    fn recognizes_translation(name: &str, text: &str) -> bool {
        let project = TestProject::new(&[("guide.md", ""), ("intro_en.md", "")]);
        let source = SourceFile::new(project.resolve_path(name), text);
        let document =
            Document::new(source, Format::Page(Dialect::Myst), &SyntaxOptions::default());
        is_translation(&*project.system, &document.unwrap())
    }
}

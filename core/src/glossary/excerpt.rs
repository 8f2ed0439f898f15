//! Truncates a definition to an excerpt for a tooltip.

use super::definition::{Definition, MarkupNode, Tag};

/// Target length of an excerpt, in characters.
const TARGET_LENGTH: usize = 240;

/// A definition that exceeds `TARGET_LENGTH` by at most this many characters is not truncated.
const LENGTH_TOLERANCE: usize = 40;

/// Maximum length in characters of a first sentence, which may span a list or a formula.
const MAX_FIRST_SENTENCE_LENGTH: usize = 700;

const ABBREVIATIONS: [&str; 9] =
    ["e.g.", "i.e.", "vs.", "cf.", "a.k.a.", "approx.", "fig.", "no.", "u.s."];

/// A position at which a definition can be truncated.
#[derive(Clone, Copy)]
struct CutPoint {
    block_index: usize,
    /// The index of a paragraph's last retained node, and the retained byte length of its text.
    /// `None` at the end of a block.
    inline_position: Option<(usize, usize)>,
    characters_before: usize,
    ends_sentence: bool,
}

impl Definition {
    /// Returns the complete sentences that fit in a tooltip, followed by an ellipsis if any text is
    /// omitted.
    pub(crate) fn to_excerpt(&self) -> Self {
        let cut_points = self.find_cut_points();
        let Some(end) = cut_points
            .last()
            .filter(|end| end.characters_before > TARGET_LENGTH + LENGTH_TOLERANCE)
        else {
            return self.clone();
        };
        let mut sentence_ends = cut_points.iter().filter(|cut_point| cut_point.ends_sentence);
        let cut_point = sentence_ends
            .clone()
            .rfind(|cut_point| cut_point.characters_before <= TARGET_LENGTH)
            .or_else(|| {
                sentence_ends
                    .next()
                    .filter(|first| first.characters_before <= MAX_FIRST_SENTENCE_LENGTH)
            })
            .unwrap_or(&cut_points[0]);
        if cut_point.characters_before == end.characters_before {
            return self.clone();
        }
        let mut blocks = self.0[..=cut_point.block_index].to_vec();
        match &mut blocks[cut_point.block_index] {
            MarkupNode::Element(Tag::Paragraph, inline) => {
                if let Some((node_index, length)) = cut_point.inline_position {
                    inline.truncate(node_index + 1);
                    if let MarkupNode::Text(text) = &mut inline[node_index] {
                        text.truncate(length);
                    }
                }
                inline.push(MarkupNode::Text(" …".into()));
            }
            _ => blocks.extend(Self::from_text("…".into()).0),
        }
        Self(blocks)
    }

    /// Returns the end of each sentence and of each block, in order.
    fn find_cut_points(&self) -> Vec<CutPoint> {
        let mut cut_points = Vec::new();
        let mut character_count = 0;
        for (block_index, node) in self.0.iter().enumerate() {
            let text = node.collect_text();
            let mut is_complete = true;
            if let MarkupNode::Element(Tag::Paragraph, inline) = node {
                add_sentence_ends(block_index, inline, character_count, &mut cut_points);
                is_complete = ends_sentence(&text);
            }
            character_count += text.chars().count();
            let continues_in_next_block = self.0.get(block_index + 1).is_some_and(|next| {
                matches!(next, MarkupNode::Element(Tag::Paragraph, _))
                    && next.collect_text().starts_with(char::is_lowercase)
            });
            let is_last = block_index + 1 == self.0.len();
            cut_points.push(CutPoint {
                block_index,
                inline_position: None,
                characters_before: character_count,
                ends_sentence: is_last || (is_complete && !continues_in_next_block),
            });
        }
        cut_points
    }
}

fn add_sentence_ends(
    block_index: usize,
    inline: &[MarkupNode],
    mut character_count: usize,
    cut_points: &mut Vec<CutPoint>,
) {
    for (node_index, node) in inline.iter().enumerate() {
        let MarkupNode::Text(text) = node else {
            character_count += node.collect_text().chars().count();
            continue;
        };
        for (offset, character) in text.char_indices() {
            let before = &text[..offset];
            let is_boundary = character == ' ' || before.ends_with(['。', '！', '？']);
            if is_boundary
                && ends_sentence(before)
                && !text[offset..].trim_start().starts_with(char::is_lowercase)
            {
                cut_points.push(CutPoint {
                    block_index,
                    inline_position: Some((node_index, offset)),
                    characters_before: character_count,
                    ends_sentence: true,
                });
            }
            character_count += 1;
        }
    }
}

fn ends_sentence(text: &str) -> bool {
    if !text.trim_end_matches(['"', '”', ')']).ends_with(['.', '!', '?', '。', '！', '？']) {
        return false;
    }
    let last_word = text.rsplit([' ', '(']).next().unwrap_or_default();
    !ABBREVIATIONS.iter().any(|abbreviation| abbreviation.eq_ignore_ascii_case(last_word))
}

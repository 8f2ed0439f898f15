//! Maps the results of parsing a [`MappedText`] back to source offsets.

use super::{MappedText, ParsedText, Style, TextSegment};

/// The lengths of the vectors of a [`ParsedText`] before a [`MappedText`] is parsed.
pub(super) struct Checkpoint {
    segment_count: usize,
    block_count: usize,
    link_count: usize,
    code_range_count: usize,
    code_comment_count: usize,
    comment_range_count: usize,
    fixed_width_range_count: usize,
    include_marker_count: usize,
    generated_link_count: usize,
    include_count: usize,
    pragma_count: usize,
    definition_count: usize,
    reference_count: usize,
    wrapped_url_count: usize,
}

impl Checkpoint {
    pub(super) fn new(parsed: &ParsedText) -> Self {
        Self {
            segment_count: parsed.segments.len(),
            block_count: parsed.blocks.len(),
            link_count: parsed.links.len(),
            code_range_count: parsed.code_ranges.len(),
            code_comment_count: parsed.code_comment_ranges.len(),
            comment_range_count: parsed.comment_ranges.len(),
            fixed_width_range_count: parsed.fixed_width_ranges.len(),
            include_marker_count: parsed.include_markers.len(),
            generated_link_count: parsed.generated_link_ranges.len(),
            include_count: parsed.includes.len(),
            pragma_count: parsed.pragmas.len(),
            definition_count: parsed.name_definitions.len(),
            reference_count: parsed.name_references.len(),
            wrapped_url_count: parsed.wrapped_urls.len(),
        }
    }

    /// Converts every item added to `parsed` since this checkpoint from `mapped_text` offsets to
    /// source offsets.
    pub(super) fn map_to_source(&self, parsed: &mut ParsedText, mapped_text: &MappedText<'_>) {
        for segment in parsed.segments.split_off(self.segment_count) {
            map_segment(mapped_text, segment, &mut parsed.segments);
        }
        mapped_text.map_ranges_to_source(&mut parsed.code_ranges, self.code_range_count);
        mapped_text.map_ranges_to_source(&mut parsed.code_comment_ranges, self.code_comment_count);
        mapped_text.map_ranges_to_source(&mut parsed.comment_ranges, self.comment_range_count);
        mapped_text
            .map_ranges_to_source(&mut parsed.fixed_width_ranges, self.fixed_width_range_count);
        mapped_text.map_ranges_to_source(&mut parsed.include_markers, self.include_marker_count);
        mapped_text
            .map_ranges_to_source(&mut parsed.generated_link_ranges, self.generated_link_count);
        for url_ranges in &mut parsed.wrapped_urls[self.wrapped_url_count..] {
            mapped_text.map_ranges_to_source(url_ranges, 0);
        }
        for link in &mut parsed.links[self.link_count..] {
            link.source_range = mapped_text.to_source_range(&link.source_range);
        }
        for include in &mut parsed.includes[self.include_count..] {
            include.source_range = mapped_text.to_source_range(&include.source_range);
            include.path_range = mapped_text.to_source_range(&include.path_range);
        }
        for (span, _) in &mut parsed.pragmas[self.pragma_count..] {
            *span = mapped_text.to_source_range(span);
        }
        let definitions = parsed.name_definitions[self.definition_count..].iter_mut();
        for occurrence in definitions.chain(&mut parsed.name_references[self.reference_count..]) {
            occurrence.source_range = mapped_text.to_source_range(&occurrence.source_range);
        }
        for block in &mut parsed.blocks[self.block_count..] {
            block.source_start = mapped_text.to_source_offset(block.source_start);
        }
    }
}

/// Appends `segment` to `output`, split wherever a verbatim segment is discontiguous in the source.
fn map_segment(mapped_text: &MappedText<'_>, segment: TextSegment, output: &mut Vec<TextSegment>) {
    if !segment.is_verbatim() {
        return output.push(TextSegment {
            source_range: mapped_text.to_source_range(&segment.source_range),
            ..segment
        });
    }
    let mut style = segment.style;
    for (mapped_range, source_range) in mapped_text.split_range(&segment.source_range) {
        let start = segment.text_range.start + mapped_range.start - segment.source_range.start;
        output.push(TextSegment {
            text_range: start..start + mapped_range.len(),
            source_range,
            style,
        });
        style -= Style::MARKUP_BOUNDARY;
    }
}

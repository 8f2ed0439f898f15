//! The flags that scanners attach to text segments.

bitflags::bitflags! {
    /// Formatting and context flags of a text segment.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Style: u32 {
        /// Inline code or a code block.
        const CODE = 1;
        /// A formula, or other text that is neither prose nor code.
        const MATH = 1 << 1;
        /// Emphasized text.
        const EMPHASIS = 1 << 2;
        /// Strongly emphasized text.
        const STRONG = 1 << 3;
        /// Cannot contain an annotation: link text, a heading or a button.
        const NO_ANNOTATION = 1 << 4;
        /// Outside the flow of its sentence: alt text, a title attribute.
        const OUT_OF_FLOW = 1 << 5;
        /// The text is a reference name, so correcting its spelling could break a link.
        const REFERENCE_NAME = 1 << 6;
        /// A subscript or superscript.
        const SUB_OR_SUPER = 1 << 7;
        /// The author explicitly requests an annotation.
        const FORCE_ANNOTATION = 1 << 8;
        /// Markup separates this segment from the previous one.
        const MARKUP_BOUNDARY = 1 << 9;
        /// Substitutes for text that the generator produces at build time.
        const PLACEHOLDER = 1 << 10;
        /// With `SUB_OR_SUPER`, a superscript.
        const SUPERSCRIPT = 1 << 11;
        /// Struck-through text.
        const STRIKETHROUGH = 1 << 12;
        /// Conditionally displayed: under `only` or `ifconfig`, or hidden by HTML.
        const CONDITIONAL = 1 << 13;
        /// Marked as a language other than English.
        const NON_ENGLISH = 1 << 14;
        /// The segment starts with a backslash-escaped asterisk.
        const ESCAPED_ASTERISK = 1 << 15;
        /// Quoted from another source.
        const QUOTATION = 1 << 16;
        /// The label of a control in a user interface.
        const UI_LABEL = 1 << 17;

        /// A heading or a definition list's term, from which an anchor may be derived.
        const HEADING = Self::NO_ANNOTATION.bits() | Self::REFERENCE_NAME.bits();
        /// Out-of-flow text that cannot be annotated, such as alt text.
        const LABEL = Self::NO_ANNOTATION.bits() | Self::OUT_OF_FLOW.bits();
        /// Text that the generator produces. It is part of the sentence, but is not prose.
        const GENERATED_TEXT = Self::MATH.bits();
        /// Neither prose nor code, and omitted from glossary definitions.
        const HIDDEN = Self::MATH.bits() | Self::OUT_OF_FLOW.bits();
    }
}

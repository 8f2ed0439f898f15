//! Parser options that depend on a site's generator and configuration.

use super::MarkupConfig;

/// How `$` is parsed in Markdown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DollarMathMode {
    /// `$` is literal text, as in mdBook.
    Disabled,
    /// Only `$$` encloses math, as with MathJax.
    DisplayOnly,
    /// A pair of `$` encloses math unless the content starts or ends with whitespace, as on GitHub.
    #[default]
    Strict,
    /// Any pair encloses math, as with MyST's `dollarmath` and mdbook-katex.
    Permissive,
}

/// The markup extensions that a site enables. The default applies to files outside any site.
#[derive(Clone, Debug, Default)]
pub struct SyntaxOptions {
    /// The project's own directives and roles.
    pub markup: MarkupConfig,
    /// Whether the generator is Sphinx, which hides `%` comments and a page's leading field list.
    pub is_sphinx: bool,
    /// How `$` is parsed.
    pub dollar_math: DollarMathMode,
    /// Whether an mdBook preprocessor consumes front matter. MyST always supports front matter.
    pub has_front_matter: bool,
    /// Whether `{…}` after a span, link or image holds attributes, as with MyST's `attrs_inline`.
    pub has_inline_attributes: bool,
    /// The roles that generate external links, such as those of `extlinks`.
    pub link_roles: Vec<String>,
    /// Whether code and math blocks are kept in the parsed text, for glossary definitions.
    pub keeps_verbatim_blocks: bool,
}

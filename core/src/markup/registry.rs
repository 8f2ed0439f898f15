//! Classifies the content of directives, roles and fields. The tables cover docutils, Sphinx, MyST,
//! sphinx-design, Breathe and common extensions; [`MarkupConfig`] overrides them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Style;

/// The project's own directives and roles.
#[derive(Clone, Debug, Default, PartialEq, schemars::JsonSchema)]
#[schemars(default, deny_unknown_fields, rename = "Markup")]
pub struct MarkupConfig {
    /// Directives and roles whose text is prose.
    pub prose: Vec<String>,
    /// Directives and roles whose text is code.
    pub code: Vec<String>,
}

/// The kind of text that follows a directive's name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DirectiveArgumentKind {
    /// Not prose: a path, a language or a signature.
    Other,
    Title,
    /// The directive takes no argument, so the text is the start of its body.
    Content,
    /// A version number followed by prose.
    Versioned,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DirectiveBodyKind {
    Prose,
    /// Prose that only some builds render.
    Conditional,
    /// Prose from another source.
    Quotation,
    Code,
    Math,
    /// Neither prose nor code. URLs in it are treated as links.
    Other,
    CsvTable,
    Glossary,
    Include,
    ListTable,
    LiteralInclude,
    Raw,
    /// The definition of a role.
    RoleDefinition,
    Rst,
    Toctree,
    /// Words that the spell checker accepts on this page.
    WordList,
}

impl DirectiveBodyKind {
    /// Returns the style of the directive's prose, in its argument as well as in its body.
    pub(super) fn to_style(self) -> Style {
        match self {
            Self::Conditional => Style::CONDITIONAL,
            Self::Quotation => Style::QUOTATION,
            _ => Style::empty(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RoleKind {
    Prose,
    Emphasis,
    Strong,
    Subscript,
    Superscript,
    /// Prose that must not be annotated.
    NoAnnotation,
    /// A glossary term, rendered verbatim unless it has an explicit title.
    Term,
    /// A cross-reference. Only its explicit title is prose.
    Reference,
    /// An icon or a citation label, which is not part of the sentence.
    IconOrCitation,
    /// A reference that defaults to the title of the target page or section.
    PageReference,
    /// A reference to an API object, such as a function. Its title is also code.
    ObjectReference,
    Code,
    Math,
}

/// Each row ends with a space-separated list of directive names.
const DIRECTIVES: &[(DirectiveArgumentKind, DirectiveBodyKind, &str)] = &[
    (
        DirectiveArgumentKind::Content,
        DirectiveBodyKind::Prose,
        "acks attention caution compound danger error footer header highlights hint \
         important line-block note replace seealso tip warning",
    ),
    (DirectiveArgumentKind::Content, DirectiveBodyKind::Quotation, "epigraph pull-quote"),
    (
        DirectiveArgumentKind::Title,
        DirectiveBodyKind::Prose,
        "admonition card centered collapse contents details dropdown exercise grid-item-card \
         group-tab margin rubric sidebar tab tab-item table toggle topic",
    ),
    (
        DirectiveArgumentKind::Versioned,
        DirectiveBodyKind::Prose,
        "deprecated version-added version-changed version-deprecated version-removed versionadded \
         versionchanged versionremoved",
    ),
    (
        DirectiveArgumentKind::Other,
        DirectiveBodyKind::Prose,
        "button-link button-ref card-carousel class container div figure figure-md grid grid-item \
         hlist rst-class tab-set tab-set-code tabs",
    ),
    (DirectiveArgumentKind::Title, DirectiveBodyKind::ListTable, "flat-table list-table"),
    (DirectiveArgumentKind::Title, DirectiveBodyKind::CsvTable, "csv-table"),
    (DirectiveArgumentKind::Title, DirectiveBodyKind::Other, "title"),
    (
        DirectiveArgumentKind::Other,
        DirectiveBodyKind::Code,
        "blockdiag code code-block code-cell code-tab digraph doctest dot graph graphviz ipython \
         mermaid plantuml plot productionlist prompt raw-cell sourcecode \
         testcleanup testcode testoutput testsetup tikz uml wavedrom",
    ),
    (
        DirectiveArgumentKind::Other,
        DirectiveBodyKind::Other,
        "article-info autodoxygenfile autodoxygenindex autosummary bibliography codeauthor \
         currentmodule date default-domain default-role doxygenclass doxygenconcept doxygendefine \
         doxygenenum doxygenenumvalue doxygenfile doxygenfunction doxygengroup doxygenindex \
         doxygeninterface doxygennamespace doxygenpage doxygenstruct doxygentypedef doxygenunion \
         doxygenvariable highlight image index inheritance-diagram meta moduleauthor \
         parsed-literal sectionauthor sectnum tabularcolumns target-notes unicode",
    ),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::Conditional, "ifconfig only"),
    (DirectiveArgumentKind::Content, DirectiveBodyKind::Conditional, "todo"),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::LiteralInclude, "literalinclude"),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::Math, "math"),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::RoleDefinition, "role"),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::Glossary, "glossary std:glossary"),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::Include, "include mdinclude"),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::Raw, "raw"),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::Rst, "eval-rst"),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::Toctree, "toctree"),
    (DirectiveArgumentKind::Other, DirectiveBodyKind::WordList, "spelling spelling:word-list"),
];

/// An unknown directive contains code if a word of its name is one of these.
const CODE_WORDS: [&str; 8] =
    ["console", "exec", "execute", "javascript", "script", "shell", "source", "typescript"];
/// An unknown directive contains code if its name contains one of these.
const CODE_SUBSTRINGS: [&str; 4] = ["code", "diag", "literal", "output"];

/// The options whose value is prose, in any directive.
pub(super) const PROSE_OPTIONS: [&str; 8] =
    ["alt", "caption", "description", "img-alt", "link-alt", "subtitle", "synopsis", "title"];

/// The Sphinx domains whose roles refer to API objects.
const CODE_DOMAINS: [&str; 5] = ["c", "cpp", "js", "py", "rst"];

/// Each row ends with a space-separated list of role names.
const ROLES: &[(RoleKind, &str)] = &[
    (RoleKind::Prose, "spelling:word termpin-mark"),
    (RoleKind::Emphasis, "dfn emphasis t title title-reference"),
    (RoleKind::Strong, "strong"),
    (RoleKind::Subscript, "sub subscript"),
    (RoleKind::Superscript, "sup superscript"),
    (RoleKind::NoAnnotation, "abbr abbreviation acronym guilabel index menuselection termpin-skip"),
    (RoleKind::Term, "std:term term"),
    (RoleKind::PageReference, "any doc ref std:doc std:ref"),
    (
        RoleKind::IconOrCitation,
        "cite cite:p fa fab far fas footcite footcite:p material-outlined material-regular \
         material-round material-sharp material-twotone octicon",
    ),
    (RoleKind::Math, "math"),
    (
        RoleKind::ObjectReference,
        "attr class const data envvar exc func meth mod obj option token type",
    ),
    (
        RoleKind::Code,
        "code command file kbd literal mailheader makevar manpage mimetype program regexp samp \
         spelling:ignore",
    ),
];

/// Which parts of a field, such as `:param x: text`, are prose.
pub(super) enum FieldKind {
    ProseNameAndBody,
    /// The name is a Sphinx keyword, so only the body is prose.
    ProseBody,
    Code,
}

pub(super) fn classify_field(name: &str) -> FieldKind {
    match name.split(' ').next().unwrap_or_default() {
        "type" | "rtype" | "vartype" | "meta" => FieldKind::Code,
        _ if name.starts_with(char::is_uppercase) => FieldKind::ProseNameAndBody,
        _ => FieldKind::ProseBody,
    }
}

fn is_code_directive_name(name: &str) -> bool {
    name.split(['-', '_', ':']).any(|word| CODE_WORDS.contains(&word))
        || CODE_SUBSTRINGS.iter().any(|substring| name.contains(substring))
}

/// Returns whether `name` is a sphinx-design badge that is not a link.
fn is_plain_badge(name: &str) -> bool {
    name.starts_with("bdg") && !name.contains("-link") && !name.contains("-ref")
}

fn contains_name(names: &[String], name: &str) -> bool {
    names.iter().any(|candidate| candidate.eq_ignore_ascii_case(name))
}

static DIRECTIVES_BY_NAME: LazyLock<FxHashMap<&str, (DirectiveArgumentKind, DirectiveBodyKind)>> =
    LazyLock::new(|| {
        DIRECTIVES
            .iter()
            .flat_map(|&(argument, body, names)| {
                names.split(' ').map(move |name| (name, (argument, body)))
            })
            .collect()
    });

static ROLES_BY_NAME: LazyLock<FxHashMap<&str, RoleKind>> = LazyLock::new(|| {
    ROLES.iter().flat_map(|&(kind, names)| names.split(' ').map(move |name| (name, kind))).collect()
});

impl MarkupConfig {
    /// Classifies the directive `name`, ignoring case. An unknown directive defaults to prose.
    pub(super) fn classify_directive(
        &self,
        name: &str,
    ) -> (DirectiveArgumentKind, DirectiveBodyKind) {
        let name = name.to_ascii_lowercase();
        if contains_name(&self.code, &name) {
            (DirectiveArgumentKind::Other, DirectiveBodyKind::Code)
        } else if contains_name(&self.prose, &name) {
            (DirectiveArgumentKind::Content, DirectiveBodyKind::Prose)
        } else if let Some(&kinds) = DIRECTIVES_BY_NAME.get(name.as_str()) {
            kinds
        } else if is_code_directive_name(&name) {
            (DirectiveArgumentKind::Other, DirectiveBodyKind::Code)
        } else {
            (DirectiveArgumentKind::Other, DirectiveBodyKind::Prose)
        }
    }

    /// Classifies the role `name`. An unknown role defaults to [`RoleKind::Reference`].
    pub(super) fn classify_role(&self, name: &str) -> RoleKind {
        if contains_name(&self.code, name) {
            RoleKind::Code
        } else if contains_name(&self.prose, name) {
            RoleKind::Prose
        } else if let Some(&kind) = ROLES_BY_NAME.get(name.to_ascii_lowercase().as_str()) {
            kind
        } else if name.split(':').any(|part| CODE_DOMAINS.contains(&part)) {
            RoleKind::ObjectReference
        } else if is_plain_badge(name) {
            RoleKind::NoAnnotation
        } else {
            RoleKind::Reference
        }
    }
}

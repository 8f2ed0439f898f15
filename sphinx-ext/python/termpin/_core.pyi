from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, Protocol, final

VERSION: str
TOOLTIP_SCRIPT: str
TOOLTIP_STYLESHEET: str
#: The names of the node attributes that pass results from one phase to the next.
ENTRY_ATTRIBUTE: str
ENTRY_NAME_ATTRIBUTE: str
VISITED_ATTRIBUTE: str

class Error(Exception):
    """Termpin could not run. The message has the file and line."""

def run_cli(arguments: list[str]) -> int:
    """Runs `termpin`, and returns its exit status."""

def run_preprocessor(argument: str | None) -> int:
    """Runs `mdbook-termpin`, and returns its exit status."""

def collect_generated_texts(page: _Page) -> list[tuple[Path, str]]: ...

@final
class PageFormat:
    RST: ClassVar[PageFormat]
    MYST: ClassVar[PageFormat]
    TOC: ClassVar[PageFormat]

@final
class PinPhase:
    PARSED: ClassVar[PinPhase]
    RESOLVED: ClassVar[PinPhase]

@final
class NodeKind:
    TEXT: ClassVar[NodeKind]
    OPAQUE: ClassVar[NodeKind]
    RAW: ClassVar[NodeKind]
    COMMENT: ClassVar[NodeKind]
    SECTION: ClassVar[NodeKind]
    LITERAL: ClassVar[NodeKind]
    MATH: ClassVar[NodeKind]
    IMAGE: ClassVar[NodeKind]
    PROBLEMATIC: ClassVar[NodeKind]
    FOOTNOTE_REFERENCE: ClassVar[NodeKind]
    CITATION: ClassVar[NodeKind]
    SUPERSCRIPT: ClassVar[NodeKind]
    SUBSCRIPT: ClassVar[NodeKind]
    EMPHASIS: ClassVar[NodeKind]
    STRONG: ClassVar[NodeKind]
    REFERENCE: ClassVar[NodeKind]
    PENDING_REFERENCE: ClassVar[NodeKind]
    LITERAL_BLOCK: ClassVar[NodeKind]
    MATH_BLOCK: ClassVar[NodeKind]
    SIGNATURE: ClassVar[NodeKind]
    FIXED_TEXT: ClassVar[NodeKind]
    SYSTEM_MESSAGE: ClassVar[NodeKind]
    SUBSTITUTION_DEFINITION: ClassVar[NodeKind]
    TOCTREE: ClassVar[NodeKind]
    NESTED_PAGE: ClassVar[NodeKind]
    TITLE: ClassVar[NodeKind]
    RUBRIC: ClassVar[NodeKind]
    CAPTION: ClassVar[NodeKind]
    TERM: ClassVar[NodeKind]
    FIELD_NAME: ClassVar[NodeKind]
    LABEL: ClassVar[NodeKind]
    PARAGRAPH: ClassVar[NodeKind]
    GLOSSARY: ClassVar[NodeKind]
    CLASSIFIER: ClassVar[NodeKind]
    DEFINITION: ClassVar[NodeKind]
    BULLET_LIST: ClassVar[NodeKind]
    ENUMERATED_LIST: ClassVar[NodeKind]
    LIST_ITEM: ClassVar[NodeKind]
    TABLE_GROUP: ClassVar[NodeKind]
    TABLE_HEAD: ClassVar[NodeKind]
    ROW: ClassVar[NodeKind]
    CELL: ClassVar[NodeKind]
    FOOTNOTE: ClassVar[NodeKind]
    META: ClassVar[NodeKind]
    TODO: ClassVar[NodeKind]
    OTHER: ClassVar[NodeKind]

@final
class NodeType:
    def __new__(
        cls,
        kind: NodeKind,
        *,
        is_standard: bool,
        is_inline: bool,
        is_text_element: bool,
        is_verbatim: bool,
        allows_annotations: bool,
    ) -> NodeType: ...

@final
class Doctree:
    """Receives the events of one traversal. Nodes are indexed in the order of their events."""

    def start_element(self, node_type: NodeType, attributes: object, source: object) -> None: ...
    def end_element(self) -> None: ...
    def add_text(self, text: str) -> None: ...
    def hide_nodes(self, node_indices: list[int]) -> None: ...

class _SourcePage(Protocol):
    path: Path
    format: PageFormat

class _Settings(Protocol):
    config_directory: Path
    source_directory: Path
    language: str | None
    locale_directories: list[str]
    extensions: list[str]
    myst_extensions: list[str]
    link_roles: list[str]
    exclude_patterns: list[str]
    encoding: str | None
    project_name: str | None
    source_suffixes: list[tuple[str, str | None]]
    root_doc: str | None
    spelling_wordlists: list[str]
    theme_options: list[tuple[str, str]]
    checks_generated_text: bool
    prolog_text: str | None
    release: str | None
    rocm_projects_path: Path | None

class _Page(Protocol):
    docname: str
    path: Path
    doctree: Doctree

class _EntryPage(Protocol):
    @property
    def page(self) -> _Page: ...
    url: str

class _AnnotationOptions(Protocol):
    page_urls: dict[str, str]
    supports_links: bool
    shows_todos: bool

class _OutputLayout(Protocol):
    reading_order: list[tuple[str, Path]]
    list_page: str | None
    is_single_page: bool
    is_print: bool

class FormattedDiagnostic(Protocol):
    rule: str
    is_error: bool
    location: str
    message: str

class Report(Protocol):
    diagnostics: list[FormattedDiagnostic]
    failure_hint: str | None
    errors: list[str]
    pin_warning: str | None
    notes: list[str]

class TextEdit(Protocol):
    parent_index: int
    position: int
    text: str

class AttributeEdit(Protocol):
    node_index: int
    name: str
    value: str

class ToctreeEdit(Protocol):
    node_index: int
    position: int
    title: str
    url: str

class PinEdits(Protocol):
    texts: list[TextEdit]
    attributes: list[AttributeEdit]
    toctree_entries: list[ToctreeEdit]
    visited_indices: list[int]
    pinned_count: int
    unmatched_count: int

class LinkTarget(Protocol):
    docname: str
    anchor: str
    url: str | None

class EntryNode(Protocol):
    node_index: int
    term_index: int
    name_index: int | None

class Anchor(Protocol):
    id: str
    node_index: int
    is_target: bool
    next_child_index: int | None

class AbbreviationParagraph(Protocol):
    node_index: int
    parent_index: int
    kept_indices: list[int]
    items: list[tuple[int, str | None]]

class EntryEdits(Protocol):
    entry_nodes: list[EntryNode]
    anchors: list[Anchor]
    abbreviation_paragraphs: list[AbbreviationParagraph]

class Segment(Protocol):
    text: str
    term_index: int | None
    link_target: LinkTarget | None
    start_tag: str
    end_tag: str

class Replacement(Protocol):
    parent_index: int
    start: int
    end: int
    segments: list[Segment]

class AnnotationEdits(Protocol):
    replacements: list[Replacement]
    explicit_links: list[tuple[int, int]]

class DefinitionNode(Protocol):
    #: The name of an HTML element, "math", "math-block", or empty for text.
    tag: str
    text: str
    children: list[DefinitionNode]
    mathml: str | None
    target_url: str | None
    target_term_index: int | None
    target_path: Path | None

class TermListItem(Protocol):
    names: str
    anchor: str | None
    blocks: list[DefinitionNode]

class Terms(Protocol):
    """The terms that a build publishes, each identified by its index."""

    def is_empty(self) -> bool: ...
    def compute_fingerprint(self) -> int: ...
    def find_term_index(self, name: str) -> int | None: ...
    def find_link_target(self, term_index: int) -> LinkTarget | None: ...
    def export_json(self, page_urls: dict[str, str]) -> str | None: ...
    def plan_entry_edits(self, entry_page: _EntryPage) -> EntryEdits: ...
    def plan_annotation_edits(
        self, page: _Page, options: _AnnotationOptions
    ) -> AnnotationEdits: ...
    def get_tooltip_class(self, term_index: int) -> str: ...
    def get_tooltip_title(self, term_index: int) -> str: ...
    def serialize_tooltips(self, entry_urls: dict[int, str | None]) -> str: ...
    def sort_term_indices(self) -> list[int]: ...
    def build_list_item(self, term_index: int, docname: str) -> TermListItem: ...

@final
class Build:
    """One build of a site."""

    def __new__(cls, settings: _Settings, pages: Sequence[_SourcePage]) -> Build: ...
    def check_site(
        self,
        included_paths: list[Path],
        generated_texts: list[tuple[Path, str]],
        is_suppressed: Callable[[str], bool],
    ) -> Report: ...
    def is_in_scope(self, page_path: Path) -> bool: ...
    def is_pinning(self) -> bool: ...
    def compute_pin_fingerprint(self) -> int: ...
    def format_pin_summary(self, pinned_count: int, unmatched_count: int) -> str | None: ...
    def plan_pin_edits(self, page: _Page, phase: PinPhase) -> PinEdits: ...
    def find_glossary_pages(self) -> list[Path]: ...
    def resolve_terms(self, entry_pages: Sequence[_EntryPage], layout: _OutputLayout) -> Terms: ...

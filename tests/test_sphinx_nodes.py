"""Doctrees with nodes from other extensions and from other source files."""

import json

import pytest
from bs4 import BeautifulSoup
from conftest import GLOSSARY, PIN_RULE, SPHINX_ENVIRONMENTS

EXTENSION = """
from docutils import nodes
from docutils.parsers.rst import Directive

URL = "https://docs.example.org/develop/"

class Bare(nodes.General, nodes.Element): pass
class Box(nodes.General, nodes.Element): pass
class Flattened(nodes.General, nodes.Element): pass
class Skipped(nodes.General, nodes.Element): pass
class Collapsed(nodes.General, nodes.Element): pass
class SingleChild(nodes.paragraph): pass
class OpaqueLink(nodes.reference): pass
class OpaqueRaw(nodes.raw): pass

class Leaf(nodes.Node):
    children = ()
    def astext(self): return ""
    def copy(self): return Leaf()
    deepcopy = copy

class Constructed(nodes.General, nodes.Element):
    def __init__(self, rawsource="", *children, **attributes):
        super().__init__(rawsource, **attributes)
        self.children = list(children)

def ignore_node(translator, node): pass
def skip_node(translator, node): raise nodes.SkipNode

def flatten_node(translator, node):
    Box("", nodes.paragraph("", node.astext())).walkabout(translator)
    raise nodes.SkipNode

def check_single_child(translator, node):
    [text] = node.children
    assert isinstance(text, nodes.Text)
    flatten_node(translator, node)

def create_paragraph(text): return nodes.paragraph("", text)

def set_attributes(node, **attributes):
    node.attributes.update(attributes)
    return node

FACTORIES = {
    "bare": lambda text: Bare("", nodes.Text(text)),
    "box": lambda text: Box("", create_paragraph(text)),
    "flattened": lambda text: Flattened("", create_paragraph(text)),
    "skipped": lambda text: Skipped("", create_paragraph(text)),
    "collapsed": lambda text: Collapsed("", create_paragraph(text)),
    "single-child": lambda text: SingleChild("", text),
    "leaf": lambda text: Box("", Leaf(), create_paragraph(text)),
    "constructed": lambda text: Constructed("", nodes.Text(f"{text} {URL}")),
    "attributes": lambda text: set_attributes(
        Box("", create_paragraph(text)), uri=1, reftarget=True, classes=[["a"]]
    ),
    "link": lambda text: nodes.paragraph("", "", OpaqueLink("", text, refuri=(URL,), title=1)),
    "raw": lambda text: OpaqueRaw("", text, format=None, classes=["no-search"]),
    "deep": lambda text: Box("", create_paragraph(text), depth=800),
}

class Custom(Directive):
    required_arguments = 2
    final_argument_whitespace = True
    def run(self): return [FACTORIES[self.arguments[0]](self.arguments[1])]

def nest_boxes(app, doctree, docname):
    for box in list(doctree.findall(Box)):
        children = list(box.children)
        for _ in range(box.attributes.pop("depth", 0)):
            inner = Box()
            box.children, inner.parent, box = [inner], box, inner
        box[:] = children

def setup(app):
    visitors = {
        Bare: ignore_node, Box: ignore_node, Constructed: ignore_node, Flattened: flatten_node,
        Skipped: skip_node,
        SingleChild: check_single_child, Leaf: skip_node, OpaqueLink: skip_node, OpaqueRaw: skip_node,
    }
    for node_class, visit in visitors.items():
        formats = ("html", "latex", "text", "man", "texinfo")
        app.add_node(node_class, **dict.fromkeys(formats, (visit, ignore_node)))
    app.add_node(
        Collapsed,
        html=(
            lambda translator, _: translator.body.append("<div hidden>"),
            lambda translator, _: translator.body.append("</div>"),
        ),
        **dict.fromkeys(("latex", "text", "man", "texinfo"), (skip_node, None)),
    )
    app.add_directive("custom", Custom)
    app.connect("doctree-resolved", nest_boxes)
"""
CONF = """
import os, sys
sys.path.insert(0, os.path.dirname(__file__))
sys.setrecursionlimit(1500)
extensions += ["custom_nodes", "sphinx.ext.todo", "sphinx.ext.ifconfig"]
termpin_release = "1.2"
termpin_check_generated = True
"""
EXPECTED_MARKS = {
    **dict.fromkeys(("box", "leaf", "attributes", "deep"), ("CU",)),
    **dict.fromkeys(("bare", "single-child", "constructed", "flattened", "skipped"), ()),
    **dict.fromkeys(("link", "raw"), ()),
}


def create_site(project, pages, conf="", config=""):
    config = f"spelling.level = 'off'\n{config}\n{PIN_RULE}"
    project.write_files({"docs/custom_nodes.py": EXTENSION, "termpin.toml": config})
    return project.write_sphinx_site(pages, CONF + conf)


@pytest.mark.parametrize("builder", ["html", "latex", "text"])
def test_builds_custom_nodes_and_marks_only_standard_nodes(project, builder):
    directives = {kind: f".. custom:: {kind} Start one CU now.\n\n" for kind in EXPECTED_MARKS}
    pages = {f"{kind}.rst": f"Title\n=====\n\n{text}" for kind, text in directives.items()}
    entry = ".. glossary::\n\n   gizmo\n      A part.\n\n.. termpin-terms::\n\n"
    pages["entries.rst"] = f"Title\n=====\n\n{entry}{''.join(directives.values())}"
    create_site(project, {"glossary.md": GLOSSARY} | pages).run_sphinx(builder=builder)
    if builder == "html":
        marks = {kind: tuple(project.find_marks(f"_build/html/{kind}.html")) for kind in directives}
        assert marks == EXPECTED_MARKS
        assert "https://docs.example.org/v1.2/" in project.read_file("_build/html/constructed.html")


def test_keeps_markup_out_of_astext(project):
    page = "Title\n=====\n\nA CU.\n\nNext\n----\n\n.. custom:: flattened Start one CU now.\n"
    create_site(project, {"glossary.md": GLOSSARY, "use.rst": page}).run_sphinx()
    assert "Start one CU now." in project.read_html("_build/html/use.html").get_text()


def test_inserts_no_anchor_into_a_custom_node(project):
    rows = "   * - Term\n     - Definition\n   * - .. custom:: single-child gizmo\n     - A part.\n"
    glossary = f"Glossary\n========\n\n.. list-table::\n   :header-rows: 1\n\n{rows}"
    pages = {"glossary.rst": glossary, "use.rst": "Use\n===\n\nStart the gizmo."}
    create_site(project, pages).run_sphinx()
    assert project.find_marks("_build/html/use.html") == ["gizmo"]


#: Each block is the second block of one entry's definition.
DEFINITION_BLOCKS = {
    "todo": ".. todo:: {}",
    "nested": ".. note::\n\n         .. todo:: {}",
    "ifconfig": ".. ifconfig:: release == '0'\n\n         {}",
    "only": ".. only:: staff\n\n         {}",
    "skipped": ".. custom:: skipped {}",
    "collapsed": ".. custom:: collapsed {}",
    "hiddenclass": ".. container:: sd-d-none\n\n         {}",
    "note": ".. note:: {}",
    "version": ".. versionadded:: 2 {}",
    "tab": ".. tab-set::\n\n         .. tab-item:: One\n\n            {}",
    "dropdown": ".. dropdown:: More\n\n         {}",
    "box": ".. custom:: box {}",
    "flattened": ".. custom:: flattened {}",
}
ALWAYS_VISIBLE = {"note", "version", "tab", "dropdown", "box", "flattened"}


@pytest.mark.parametrize("includes_todos", [False, True])
@pytest.mark.parametrize("builder", ["html", "singlehtml", "latex", "text", "man", "texinfo"])
def test_omits_hidden_text_from_definitions(project, builder, includes_todos):
    entries = "".join(
        f"   {kind}term\n      A part.\n\n      {block.format(f'Detail{kind}x.')}\n\n"
        for kind, block in DEFINITION_BLOCKS.items()
    )
    pages = {
        "glossary.rst": f"Glossary\n========\n\n.. glossary::\n\n{entries}",
        "use.rst": "Use\n===\n\nStart the todoterm and the skippedterm.\n\n.. termpin-terms::\n",
    }
    create_site(project, pages, f"todo_include_todos = {includes_todos}", "terms.publish = true")
    assert "visitor raised" not in project.run_sphinx(builder=builder).stdout

    expected = ALWAYS_VISIBLE | ({"todo", "nested"} if includes_todos else set())
    expected |= set() if "html" in builder else {"hiddenclass"}
    # Output that joins pages has each visible text twice: in the glossary and in the term list.
    filenames, minimum_count = {
        "html": (["use.html", "termpin.json"], 1),
        "singlehtml": (["termpin.json"], 1),
        "text": (["use.txt"], 1),
        "latex": (["test.tex"], 2),
        "man": (["test.1"], 2),
        "texinfo": (["test.texi"], 2),
    }[builder]
    for filename in filenames:
        output = project.read_file(f"_build/{builder}/{filename}")
        counts = {kind: output.count(f"Detail{kind}x") for kind in DEFINITION_BLOCKS}
        assert {kind for kind, count in counts.items() if count} == expected
        assert min(counts[kind] for kind in expected) >= minimum_count


def create_rst_page(body):
    return f"Title\n=====\n\n{body}\n"


@pytest.mark.parametrize("includes_todos", [False, True])
@pytest.mark.parametrize("todo_text", ["Start one wavefront.", "Start one :term:`wavefront`."])
def test_counts_a_first_use_in_a_todo_only_if_it_is_shown(project, todo_text, includes_todos):
    page = create_rst_page(f".. todo:: {todo_text}\n\nStart two wavefronts.")
    pages = {"glossary.md": GLOSSARY, "use.rst": page}
    create_site(project, pages, f"todo_include_todos = {includes_todos}").run_sphinx()
    assert ("wavefronts" in project.find_marks("_build/html/use.html")) is not includes_todos


def test_ends_a_pragma_with_an_included_file_whose_path_extends_the_page_path(project):
    page = create_rst_page(".. include:: use.rst.inc\n\nStart two wavefronts.")
    project.write_files({"docs/use.rst.inc": ".. termpin: terms off\n\nStart one wavefront.\n"})
    create_site(project, {"glossary.md": GLOSSARY, "use.rst": page}).run_sphinx()
    assert project.find_marks("_build/html/use.html") == ["wavefronts"]


def test_keeps_a_nested_definition_list_in_its_definition(project):
    entry = "   gizmo\n      A part.\n\n      sprocket\n         A wheel.\n\n      The end.\n"
    pages = {"glossary.rst": create_rst_page(f".. glossary::\n\n{entry}")}
    create_site(project, pages, config="terms.publish = true").run_sphinx()
    [term] = json.loads(project.read_file("_build/html/termpin.json"))["terms"]
    assert term["names"] == ["gizmo"]
    assert "The end." in json.dumps(term["definition"])


def read_tooltip_names(project, path):
    """Returns the term names in the tooltip data of the page at `path`."""
    scripts = BeautifulSoup(project.read_file(path), "html.parser").select("script[data-termpin]")
    return {name for script in scripts for _, name, _ in json.loads(script.string).values()}


#: `CU` is in no page's glossary, so its mark is not a link.
TOOLTIP_FILES = {"ACRONYMS.md": "| Acronym | Expansion |\n|-|-|\n| CU | compute unit |\n"}
TOOLTIP_PAGES = {
    "glossary.rst": create_rst_page(
        ".. glossary::\n\n   gizmo\n      A part.\n\n   sprocket\n      A wheel."
    ),
    "todos.rst": create_rst_page(".. todolist::"),
    "use.rst": create_rst_page(".. todo:: Start one CU, the gizmo and a :term:`sprocket`."),
    "without_marks.rst": create_rst_page("Nothing."),
}
TOOLTIP_NAMES = {"CU", "gizmo", "sprocket"}


@pytest.mark.parametrize("version", SPHINX_ENVIRONMENTS)
def test_attaches_tooltip_data_only_to_pages_with_marks(project, version):
    create_site(project, TOOLTIP_PAGES, "todo_include_todos = True").write_files(TOOLTIP_FILES)
    project.run_sphinx("-j2", version=version)
    assert read_tooltip_names(project, "_build/html/use.html") == TOOLTIP_NAMES
    assert read_tooltip_names(project, "_build/html/todos.html") == TOOLTIP_NAMES
    assert read_tooltip_names(project, "_build/html/without_marks.html") == set()
    project.run_sphinx(version=version, builder="singlehtml")
    assert read_tooltip_names(project, "_build/singlehtml/index.html") == TOOLTIP_NAMES


EXCERPT_CONF = """
todo_include_todos = True

def collect_excerpts(app):
    doctree = app.env.get_doctree("use")
    app.env.apply_post_transforms(doctree, "use")
    body = app.builder.render_partial(doctree[0][1].children[-1].deepcopy())["fragment"]
    return [(name, {"body": body}, "page.html") for name in ("first", "second")]

def setup(app):
    app.connect("html-collect-pages", collect_excerpts)
"""


@pytest.mark.parametrize("version", SPHINX_ENVIRONMENTS)
def test_attaches_tooltip_data_to_pages_that_an_extension_renders(project, version):
    create_site(project, TOOLTIP_PAGES, EXCERPT_CONF).write_files(TOOLTIP_FILES)
    project.run_sphinx("-j2", version=version)
    assert project.find_marks("_build/html/second.html") == ["CU", "gizmo"]
    assert read_tooltip_names(project, "_build/html/first.html") == TOOLTIP_NAMES
    assert read_tooltip_names(project, "_build/html/second.html") == TOOLTIP_NAMES

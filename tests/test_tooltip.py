"""The tooltip, in Chromium. `make test-firefox` runs this in Firefox, on pages with MathJax."""

import os
import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import GLOSSARY, Project, serve_directory
from playwright.sync_api import expect, sync_playwright

HTML_INJECTION = (
    r"\<img src=x onerror=window.ran=1> `</script>` $\text{<img src=x onerror=window.ran=1>}$"
)
WIDE_DEFINITION = (
    f"Run `{'unbreakable' * 8}` for $a_1 + a_2 + a_3 + a_4 + a_5 + a_6 + a_7 + a_8 + a_9 + a_0$."
)
TERMS = f"""{GLOSSARY}| GELU | | The function $x \\cdot \\Phi(x)$. |
| trapx | | {HTML_INJECTION} |
| gizmo | | {WIDE_DEFINITION} |
"""
FILLER = "Nothing here.\n\n" * 80
WIDE_CELLS = "| " + " | ".join(["unbreakable" * 2] * 4)
PAGE = f"""\
# Title

First a wavefront, then a GELU, a CU, a trapx and a gizmo. [Down](#table).

## Table

{WIDE_CELLS} | Last |
|-|-|-|-|-|
{WIDE_CELLS} | CU |

{FILLER}
"""

FIREFOX, MATHJAX = map(os.environ.get, ("TERMPIN_TEST_FIREFOX", "TERMPIN_TEST_MATHJAX"))
OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def headless_browser():
    installed = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with sync_playwright() as playwright:
        if FIREFOX:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
        else:
            yield playwright.chromium.launch(
                executable_path=next(installed, None),
                args=OFFLINE_FLAGS,
                ignore_default_args=["--disable-back-forward-cache"],
            )


@pytest.fixture(scope="module", params=["book", "furo", "sphinx_rtd_theme"])
def site_url(request, tmp_path_factory):
    """Yields the URL of a built site, which is in a subdirectory of the server."""
    project = Project(tmp_path_factory.mktemp("site").resolve())
    pages = {"glossary.md": TERMS, "a/page.md": PAGE, "b.md": "# Other\n\nA HIP."}
    project.write_files({"termpin.toml": "spelling.level = 'off'"})
    if request.param == "book":
        # mdBook does not parse `$` as math.
        pages["glossary.md"] = re.sub(r"\$(.*?)\$", r"\\\\( \1 \\\\)", TERMS)
        project.write_book(pages).run_mdbook()
    else:
        conf = f"html_theme = '{request.param}'; myst_heading_anchors = 2; mathjax_path = 'none.js'"
        project.write_sphinx_site(pages, conf).run_sphinx()
    output_directory = "book" if request.param == "book" else "_build/html"
    if MATHJAX:
        (project.root / "mathjax").symlink_to(MATHJAX)
    with serve_directory(project.root) as url:
        yield f"{url}/{output_directory}"


@pytest.fixture
def open_page(headless_browser, site_url):
    contexts, external_requests = [], []

    def open_page(path="a/page.html", **options):
        contexts.append(headless_browser.new_context(**options))
        page = contexts[-1].new_page()
        # mdBook's print page opens the print dialog, which blocks pointer events.
        page.add_init_script("window.print = () => {}")
        page.route(
            lambda url: "127.0.0.1" not in url,
            lambda route: (external_requests.append(route.request.url), route.abort()),
        )
        page.goto(f"{site_url}/{path}")
        if MATHJAX and options.get("java_script_enabled", True):
            page.add_script_tag(url="/mathjax/MathJax.js?config=TeX-MML-AM_CHTML")
        return page, page.get_by_role("tooltip"), page.locator(".termpin-term")

    yield open_page
    for context in contexts:
        context.close()
    assert external_requests == []


def test_stays_open_on_hover_and_closes_on_escape(open_page):
    page, tooltip, marks = open_page()
    marks.first.hover()
    expect(tooltip.locator("em")).to_have_text("together")
    tooltip.hover()
    page.wait_for_timeout(500)
    expect(tooltip).to_be_visible()
    page.keyboard.press("Escape")
    expect(tooltip).to_have_count(0)
    marks.nth(1).hover()
    expect(tooltip.locator("math")).to_contain_text("Φ")
    page.mouse.move(0, 0)
    expect(tooltip).to_have_count(0)


def test_mark_is_one_tab_stop_and_enter_opens_entry(open_page, site_url):
    page, tooltip, marks = open_page()
    marks.nth(1).focus()
    page.keyboard.press("Tab")
    expect(marks.nth(2)).to_be_focused()
    expect(marks.nth(2)).to_have_accessible_description(
        "compute unit A processor with registers. CU →"
    )
    page.keyboard.press("Tab")
    expect(marks.nth(3)).to_be_focused()
    page.keyboard.press("Escape")
    expect(tooltip).to_have_count(0)
    marks.last.focus()
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site_url}/glossary.html#term-cu")


def test_is_excluded_from_paragraph_selection(open_page):
    page, tooltip, marks = open_page()
    marks.first.hover()
    expect(tooltip).to_be_visible()
    marks.first.evaluate("mark => getSelection().selectAllChildren(mark.closest('p'))")
    selected = page.evaluate("String(getSelection())")
    assert "wavefront" in selected
    assert "together" not in selected


@pytest.mark.parametrize("cause", ["back", "link", "scroll", "leave"])
def test_closes_on_navigation_scroll_or_pointer_exit(open_page, site_url, cause):
    page, tooltip, marks = open_page()
    marks.first.hover()
    expect(tooltip).to_be_visible()
    if cause == "back":
        tooltip.get_by_role("link").click()
        expect(page).to_have_url(f"{site_url}/glossary.html#term-wavefront")
        page.mouse.move(0, 0)
        page.go_back(wait_until="commit")
        page.wait_for_timeout(300)
        assert page.evaluate("[location.hash, document.querySelector('.termpin-tip')]") == [
            "",
            None,
        ]
        return
    if cause == "link":
        page.evaluate("location.hash = 'title'")
    elif cause == "scroll":
        marks.first.focus()
        page.evaluate("scrollBy(0, 1500)")
    else:
        marks.first.dispatch_event("pointerout")
    expect(tooltip).to_have_count(0)


def test_phone_tap_opens_tooltip_inside_viewport(open_page, site_url):
    page, tooltip, marks = open_page(
        viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True
    )
    for mark in (marks.last, marks.nth(4), marks.first):
        mark.tap()
        expect(tooltip).to_be_in_viewport(ratio=1)
        box = tooltip.bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= 360
        assert tooltip.evaluate("tip => tip.scrollWidth <= tip.clientWidth")
        expect(page).to_have_url(f"{site_url}/a/page.html")
        page.get_by_text("Nothing here.").nth(9).tap(position={"x": 5, "y": 5})
        expect(tooltip).to_have_count(0)
    marks.last.tap()
    marks.last.tap()
    expect(page).to_have_url(f"{site_url}/glossary.html#term-cu")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_reports_no_violation(open_page, scheme):
    page, tooltip, marks = open_page(color_scheme=scheme)
    for mark in (marks.first, marks.last):
        mark.focus()
        expect(tooltip).to_be_visible()
        results = Axe().run(page, context=".termpin-term, .termpin-tip")
        assert results.violations_count == 0, results.generate_report()


def test_escapes_html_in_definition(open_page):
    page, tooltip, marks = open_page()
    marks.nth(3).hover()
    expect(tooltip).to_contain_text("<img src=x onerror=window.ran=1> </script>")
    assert (tooltip.locator("img").count(), page.evaluate("window.ran")) == (0, None)


def test_title_contains_definition_without_javascript(open_page):
    _, _, marks = open_page(java_script_enabled=False)
    assert marks.first.get_attribute("title") == "Threads that run together."


def test_print_page_has_one_tooltip(open_page, site_url):
    page, tooltip, marks = open_page("print.html" if site_url.endswith("book") else "b.html")
    marks.last.hover()
    expect(tooltip).to_contain_text("A programming interface.")
    if site_url.endswith("book"):
        anchor = tooltip.get_by_role("link").get_attribute("href").partition("#")[2]
        assert page.locator(f"[id='{anchor}']").count() == 1


def test_script_and_stylesheet_fit_size_limit():
    from termpin._core import TOOLTIP_SCRIPT, TOOLTIP_STYLESHEET

    assert len((TOOLTIP_SCRIPT + TOOLTIP_STYLESHEET).encode()) < 9000

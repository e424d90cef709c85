"""The menu, and what all pages owe the eye."""

import re

import pytest
from browsing import click, press, settle, visit
from driver import TABS
from legibility import cut_off, faint
from playwright.sync_api import expect

from treeviz.ui.pages.registry import MENU


def follow(page, link):
    """Give the name of the view that a link of the menu leads to."""
    expect(link).to_be_in_viewport(ratio=1)
    click(page, link)
    expect(page).to_have_url(re.compile(rf"{link.evaluate('link => link.pathname')}\?data=watermelon"))
    expect(link).to_have_attribute("aria-current", "page")
    expect(page.locator(".tv-chart[aria-busy=true]")).to_have_count(0)
    settle(page)
    assert (faint(page), cut_off(page)) == ([], []), link.inner_text()
    return link.get_attribute("data-page")


def use_theme(page, theme, url):
    page.emulate_media(color_scheme=theme)
    visit(page, url)
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)


@pytest.mark.parametrize(
    ("width", "theme", "language"), [(1366, "light", "en"), (1366, "dark", "zh"), (360, "dark", "en")]
)
def test_every_page_is_in_the_menu_marked_and_legible(new_visitor, width, theme, language):
    page = new_visitor("phone" if width == 360 else "main")
    page.set_viewport_size({"width": width, "height": 768})
    use_theme(page, theme, f"/?data=watermelon&trees=10&lang={language}")
    entries, seen = page.locator("nav.pages a"), set()
    expect(entries).to_have_count(len(MENU.entries))
    for entry in [*entries.all()[1:], entries.first]:
        seen.add(follow(page, entry))
        seen |= {follow(page, view) for view in page.locator("nav.views a").all()[1:]}
    assert seen == set(TABS) - {"build"}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_menus_and_rows_that_are_elsewhere_are_legible(page, theme):
    use_theme(page, theme, "/?node=1")
    for menu in ("Download", "Teach"):
        press(page, menu)
        page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
        assert faint(page) == []


def test_a_link_for_a_new_tab_takes_the_table_and_settings_but_not_the_place(page):
    visit(page, "/?data=iris&depth=2&node=1&tab=working")
    link = page.get_by_role("link", name="Evaluate")
    link.focus()
    assert link.evaluate("link => link.pathname + link.search") == "/evaluate?data=iris&depth=2"


def test_the_first_point_of_a_curve_can_be_clicked_though_it_is_zero(page):
    visit(page, "/prune")
    page.locator(".tv-chart[aria-busy=false] .point").first.click(force=True)  # through Plotly's layer for the pointer
    expect(page.locator("g.node")).to_have_count(1)


@pytest.mark.parametrize(("mode", "last"), [("", "Download"), ("&present", "on its own rows")])
def test_a_footnote_pushes_nothing_off_the_screen(page, mode, last):
    visit(page, f"/?data=watermelon_gaps&depth=1{mode}")
    expect(page.get_by_text("so counts can be fractions")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text(last).first).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("link", ["/predict?data=diabetes&lang=zh", "/practice?data=diabetes&step=4"])
def test_a_rows_path_is_seen_from_the_root_to_its_leaf(page, link):
    visit(page, link)
    page.locator("g.leaf").first.wait_for(state="attached")
    expect(page.locator("g.leaf.lit")).to_have_count(1 if "predict" in link else 0)  # A question hides its answer.
    for node in page.locator("g.node").all():
        expect(node).to_be_in_viewport(ratio=0.95)


def test_the_measures_of_legibility_can_fail(browser):
    with browser.new_page() as page:
        page.set_content("""<p style="color: #777">Faint</p> <p style="color: #767676">Legible</p>
            <div data-testid="stMain" style="overflow: auto"><p style="margin-left: 99vw">Beyond</p></div>""")
        assert faint(page) == ["Faint: 4.5"]  # #777 on white is 4.48, by WCAG's formula
        assert cut_off(page) == ["Beyond"]

"""These tests follow what travels between the server and the browser, and how a page first appears."""

import pytest
from browsing import (
    PAINTED,
    SOCKETS,
    button,
    click,
    labelled,
    navigate,
    press,
    settle,
    slow_animations,
    trickling,
    visit,
)
from playwright.sync_api import expect

from treeviz.assets import FOLDER
from treeviz.ui.server import static

# This script runs before the page's own, and notes where the headline is in each frame that shows it.
HEADLINE_PLACES = """window.places = new Set();
(function look() {
  const headline = document.querySelector(".tv-lead");
  const { x, y } = headline?.checkVisibility({ opacityProperty: true }) ? headline.getBoundingClientRect() : {};
  if (y) places.add(`${x},${y}`);
  requestAnimationFrame(look);
})()"""


# This script counts the frames that are painted without the page's styles.
COUNT_UNSTYLED = """window.unstyled = 0;
(function look() {
  if (!getComputedStyle(document.documentElement).getPropertyValue("--styled")) unstyled += 1;
  window.nextLook = requestAnimationFrame(look);
})()"""


@pytest.fixture
def loading(new_visitor):
    """Lend a window in which to load the app anew. It notes the `places` of the headline."""
    page = new_visitor("loading")
    with page.add_init_script(HEADLINE_PLACES):
        yield page
    page.goto("/_stcore/health")
    page.unroute_all(behavior="ignoreErrors")


def test_a_page_is_first_seen_where_it_stays(loading):
    page = loading
    files = ["**/static/js/Selectbox.*", "**/assets/menu.js", "**/assets/menu.css"]
    late = []
    for file in files:
        page.route(file, lambda route: late.append(route))
    with slow_animations(page):
        page.goto("/prune")
        expect(page.locator("g.node")).to_have_count(5)
        expect(page.locator(".tv-lead")).to_be_attached()
        for name in ("menu.js", "menu.css", "Selectbox"):  # any one of these alone must keep the page hidden
            for _ in range(3):
                page.evaluate(PAINTED)
            assert page.evaluate("places.size") == 0
            assert page.locator("script[src*=plotly]").count() == 0  # Plotly would hold the page back
            next(route for route in late if name in route.request.url).continue_()
        settle(page)
    expect(page.locator(".tv-chart[aria-busy=false]")).to_be_attached()
    page.evaluate(PAINTED)
    assert page.evaluate("places.size") == 1


def test_no_control_is_in_sight_before_the_styles(loading):
    page = loading
    page.route("**/static/js/Html.*", lambda _: None)  # the script with which Streamlit shows `st.html`
    page.goto("/")
    for control in (labelled(page, "More settings"), button(page, "Workspace"), page.get_by_role("tab").first):
        expect(control).to_be_attached()
        expect(control).not_to_be_in_viewport()


def test_a_page_shows_though_its_scripts_never_come(loading):
    page = loading
    page.route("**/treeviz-*/**", lambda _: None)
    page.goto("/")
    page.wait_for_function("places.size > 0")


def test_a_change_of_page_keeps_the_styles(page):
    visit(page, "/")
    page.evaluate(COUNT_UNSTYLED)
    with trickling(page):
        navigate(page, "Data")
    navigate(page, "Tree")
    assert page.evaluate("cancelAnimationFrame(nextLook), unstyled") == 0


def test_tab_enters_an_open_menu(page):
    visit(page, "/")
    press(page, "Download")
    expect(page.get_by_test_id("stPopoverBody").locator("button:enabled").first).to_be_visible()
    button(page, "Download").focus()
    page.keyboard.press("Tab")
    expect(page.get_by_test_id("stPopoverBody").locator(":focus")).to_have_count(1)


def test_only_scripts_and_stylesheets_are_served_and_browsers_keep_them(page):
    for url in (static.url_of(FOLDER / "kit.js"), static.url_of(FOLDER / "kit.css"), static.PLOTLY_URL):
        for encoding in ("gzip", "identity"):
            response = page.request.get(f"/{url}", headers={"accept-encoding": encoding})
            assert response.ok and "immutable" in response.headers["cache-control"]
    for name in ("__init__.py", "menu.html", "none.js"):
        assert page.request.get(f"/{static.url_of(FOLDER / name)}").status == 404


def test_a_change_to_any_script_changes_the_urls(tmp_path):
    (tmp_path / "assets").mkdir()
    versions = set()
    for name, text in [("kit.js", "1"), ("kit.js", "2"), ("kit.css", "")]:
        (tmp_path / "assets" / name).write_text(text)
        versions.add(static.version_of(tmp_path))
    assert len(versions) == 3


def test_a_click_keeps_the_chart_and_sends_no_script(page):
    visit(page, "/")
    chart, frames = page.locator(".js-plotly-plot").element_handle(), []
    SOCKETS[page].on("framereceived", lambda frame: frames.append(frame))
    click(page, page.locator("#n1"))
    expect(page.locator(".js-plotly-plot")).to_contain_text("0.918")  # Li Hang's H(D2)
    assert chart.evaluate("chart => chart.isConnected")
    assert frames and not any(b"class " in frame and b"constructor(" in frame for frame in frames)

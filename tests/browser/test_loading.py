"""These tests follow what travels between the server and the browser, and how a page first appears."""

import sys

from browsing import (
    PAINTED,
    SOCKETS,
    box_of,
    button,
    click,
    labelled,
    navigate,
    press,
    says,
    settle,
    upload,
    visit,
    window,
)
from playwright.sync_api import expect
from server import serving

from treeviz.assets import FOLDER
from treeviz.ui.server import static

BEFORE_PLOTLY = """() => {
  const files = performance.getEntriesByType("resource");
  const [plotly, tree] = ["plotly", "canvas.js"].map((name) => files.find((file) => file.name.includes(name)));
  const early = files.filter((file) => file.startTime < plotly.startTime);
  return [early.reduce((bytes, file) => bytes + file.transferSize, 0), tree.responseEnd < plotly.startTime];
}"""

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
  requestAnimationFrame(look);
})()"""


def slow_the_animations(page):
    """Keep the page's wait for its scripts from running out, however slow this machine is."""
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0.01})


def test_a_page_is_first_seen_where_it_stays(browser, base):
    page = window(browser, base)
    page.add_init_script(HEADLINE_PLACES)
    slow_the_animations(page)
    files = ["**/static/js/Selectbox.*", "**/assets/menu.js", "**/assets/menu.css"]
    late = []
    for file in files:
        page.route(file, lambda route: late.append(route))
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
    page.context.close()


def test_no_control_is_in_sight_before_the_styles(browser, base):
    page = window(browser, base)
    page.route("**/static/js/Html.*", lambda _: None)  # the script with which Streamlit shows `st.html`
    page.goto("/")
    for control in (labelled(page, "More settings"), button(page, "Workspace"), page.get_by_role("tab").first):
        expect(control).to_be_attached()
        expect(control).not_to_be_in_viewport()
    page.context.close()


def test_a_page_shows_though_its_scripts_never_come(browser, base):
    page = window(browser, base)
    page.route("**/treeviz-*/**", lambda _: None)
    page.add_init_script(HEADLINE_PLACES)
    page.goto("/")
    page.wait_for_function("places.size > 0")
    page.context.close()


def test_the_tree_comes_in_under_2_mb_and_before_plotly_under_any_path(browser, tmp_path):
    with serving(tmp_path, "--server.baseUrlPath", "course/trees") as (base, _):
        page = window(browser, base)
        slow_the_animations(page)
        visit(page, "/course/trees/")
        expect(page.locator(".js-plotly-plot")).to_be_attached()
        size, is_tree_first = page.evaluate(BEFORE_PLOTLY)
        assert 500_000 < size < 2_000_000 and is_tree_first
        navigate(page, "Data")
        expect(page.locator(".ytick").first).to_be_attached()
        assert page.get_by_role("link", name="Learn").evaluate("link => link.pathname") == "/course/trees/lessons"
        navigate(page, "Tree")
        press(page, "Play")  # its script is first asked for from the URL that Streamlit gave this page
        expect(page.locator(".reel")).to_be_visible()
        page.context.close()


def test_a_change_of_page_keeps_the_styles(page):
    visit(page, "/")
    page.evaluate(COUNT_UNSTYLED)
    navigate(page, "Data")
    navigate(page, "Tree")
    assert page.evaluate("unstyled") == 0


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


def test_a_full_server_refuses_an_upload_in_words_and_keeps_the_work(browser, tmp_path):
    # The smallest budget has 250 MB for work. This server believes that uploads of 248 MB are on their way.
    start = "from treeviz.workspace.derived.budget import BUDGET as b; held = b.arriving(248 * 2**20); held.__enter__()"
    program = [sys.executable, "-c", f"{start}; from treeviz.cli import main; main()"]
    with serving(tmp_path, program=program, TREEVIZ_MEMORY_MB="500") as (base, _):
        page = window(browser, base)
        visit(page, "/")
        upload(page, b"sky,walk\nsun,go\nrain,stay\n")
        large = {"name": "large.csv", "mimeType": "text/csv", "buffer": b"a,y\n" + b"u,p\nv,q\n" * 2**18}
        page.locator("input[type=file]").set_input_files(large)
        refusal = page.get_by_role("alert").filter(has_text="The server has no room for more work.")
        expect(refusal).to_be_visible()
        assert box_of(refusal)["height"] > 20
        visit(page)
        says(page, "sky wins")
        page.context.close()

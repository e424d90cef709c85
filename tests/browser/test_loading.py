"""What travels between the server and the browser."""

import sys

import pytest
from browsing import PAINTED, SOCKETS, box_of, click, navigate, says, settle, upload, visit, window
from playwright.sync_api import expect
from server import serving

BEFORE_PLOTLY = """() => {
  const files = performance.getEntriesByType("resource");
  const [plotly, tree] = ["plotly", "canvas.js"].map((name) => files.find((file) => file.name.includes(name)));
  const early = files.filter((file) => file.startTime < plotly.startTime);
  return [early.reduce((bytes, file) => bytes + file.transferSize, 0), tree.responseEnd < plotly.startTime];
}"""

# An init script. It notes where the headline is in each frame that shows it.
HEADLINE_PLACES = """window.places = new Set();
(function look() {
  const headline = document.querySelector(".tv-lead");
  const { x, y } = headline?.checkVisibility({ opacityProperty: true }) ? headline.getBoundingClientRect() : {};
  if (y) places.add(`${x},${y}`);
  requestAnimationFrame(look);
})()"""


@pytest.mark.parametrize("script", ["**/static/treeviz/menu.js*", "**/static/js/Selectbox.*"], ids=["ours", "theirs"])
def test_a_page_is_first_seen_where_it_stays(browser, base, script):
    page = window(browser, base)
    page.add_init_script(HEADLINE_PLACES)
    # However slow this machine is, the wait for the scripts does not run out.
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0.01})
    late = []
    page.route(script, lambda request: late.append(request))
    with page.expect_request(script):
        page.goto("/prune")
    expect(page.locator("g.node")).to_have_count(5)
    expect(page.locator(".tv-lead")).to_be_attached()
    page.evaluate(PAINTED)
    assert page.evaluate("places.size") == 0
    assert page.locator("script[src*=plotly]").count() == 0  # which would hold the page back
    for request in late:
        request.continue_()
    settle(page)
    expect(page.locator(".tv-chart[aria-busy=false]")).to_be_attached()
    page.evaluate(PAINTED)
    assert page.evaluate("places.size") == 1
    page.context.close()


def test_a_page_shows_though_its_scripts_never_come(browser, base):
    page = window(browser, base)
    page.route("**/static/treeviz/*", lambda _: None)
    page.add_init_script(HEADLINE_PLACES)
    page.goto("/")
    page.wait_for_function("places.size > 0")
    page.context.close()


def test_the_tree_comes_in_under_2_mb_and_before_plotly_under_any_path(browser, tmp_path):
    with serving(tmp_path, "--server.baseUrlPath", "course/trees") as (base, _):
        page = window(browser, base)
        visit(page, "/course/trees/")
        expect(page.locator(".js-plotly-plot")).to_be_attached()
        size, is_tree_first = page.evaluate(BEFORE_PLOTLY)
        assert 500_000 < size < 2_000_000 and is_tree_first
        navigate(page, "Data")
        expect(page.locator(".ytick").first).to_be_attached()
        assert page.get_by_role("link", name="Learn").evaluate("link => link.pathname") == "/course/trees/lessons"
        page.context.close()


def test_a_click_keeps_the_chart_and_sends_no_script(page):
    visit(page, "/")
    chart, frames = page.locator(".js-plotly-plot").element_handle(), []
    SOCKETS[page].on("framereceived", lambda frame: frames.append(frame))
    click(page, page.locator("#n1"))
    expect(page.locator(".js-plotly-plot")).to_contain_text("0.918")  # Li Hang's H(D2)
    assert chart.evaluate("chart => chart.isConnected")
    assert frames and not any(b"class " in frame and b"constructor(" in frame for frame in frames)


def test_a_full_server_refuses_an_upload_in_words_and_keeps_the_work(browser, tmp_path):
    # Of the least budget, 250 MB are for work. This server believes that all but two of them are on their way.
    start = "from treeviz.ui.budget import BUDGET as b; held = b.arriving(248 * 2**20); held.__enter__()"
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

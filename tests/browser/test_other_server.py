"""These tests visit a server that differs from the usual one in every way that they need, in a Chinese browser.

It is started by running app.py, lies under a base path, has no Chinese font, and is almost out of memory.
"""

import io
import sys

import pytest
from browsing import (
    GO_TO,
    answered,
    box_of,
    button,
    is_loaded,
    navigate,
    open_tab,
    press,
    says,
    slow_animations,
    upload,
    visit,
    window,
)
from helpers import ROOT
from languages import without_chinese_fonts
from PIL import Image
from playwright.sync_api import expect
from server import serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="They need fontconfig.")

HOME = "/course/trees/"
# The smallest budget has 250 MB for uploads. This server believes that 249 MB are on their way.
PROGRAM = f"""
import runpy
from treeviz.workspace.derived.budget import BUDGET
with BUDGET.arriving(249 * 2**20, "another"):
    runpy.run_path({str(ROOT / "app.py")!r}, run_name="__main__")
"""
BEFORE_PLOTLY = """() => {
  const files = performance.getEntriesByType("resource");
  const [plotly, tree] = ["plotly", "canvas.js"].map((name) => files.find((file) => file.name.includes(name)));
  const early = files.filter((file) => file.startTime < plotly.startTime);
  return [early.reduce((bytes, file) => bytes + file.transferSize, 0), tree.responseEnd < plotly.startTime];
}"""


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("other")
    environment = {"STREAMLIT_SERVER_BASE_URL_PATH": HOME.strip("/"), "TREEVIZ_MEMORY_MB": "500"}
    program = [sys.executable, "-c", PROGRAM]
    with serving(folder, program=program, **environment, **without_chinese_fonts(folder)) as (base, _):
        page = window(browser, base, "zh-CN")
        yield page
        page.context.close()


def follow(page, url):
    """Go to a URL as Back would, or load it if this is the first test."""
    if is_loaded(page):
        with answered(page):
            page.evaluate(GO_TO, ["pushState", url])
    else:
        visit(page, url)


def test_the_tree_comes_in_under_2_mb_and_before_plotly_and_scripts_come_from_any_page(page):
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    with slow_animations(page):
        visit(page, f"{HOME}?lang=en")
    expect(page.locator(".js-plotly-plot")).to_be_attached()
    size, is_tree_first = page.evaluate(BEFORE_PLOTLY)
    assert 500_000 < size < 2_000_000 and is_tree_first
    navigate(page, "Data")
    expect(page.locator(".ytick").first).to_be_attached()
    assert page.get_by_role("link", name="Learn").evaluate("link => link.pathname") == f"{HOME}lessons"
    navigate(page, "Tree")
    press(page, "Play")  # its script is first asked for from the URL that Streamlit gave this page
    expect(page.locator(".reel")).to_be_visible()


def test_a_chinese_browser_gets_chinese_and_paints_the_png_that_the_server_cannot(page):
    follow(page, HOME)
    says(page, "最优划分特征是“有自己的房子”")
    press(page, "下载")
    with page.expect_download() as started:
        button(page, "PNG").click()
    picture = Image.open(io.BytesIO(started.value.path().read_bytes())).convert("RGB")
    assert started.value.suggested_filename == "tree.png" and min(picture.size) > 500
    assert (0xE6, 0x9F, 0x00) in {colour for _, colour in picture.getcolors(1 << 24)}  # the first class's
    open_tab(page, "更多")
    expect(button(page, "PDF")).to_be_disabled()
    expect(page.get_by_text("fonts-noto-cjk")).to_be_visible()
    with answered(page):
        page.keyboard.press("Escape")


def test_a_busy_server_refuses_an_upload_in_words_and_the_work_outlasts_a_reload(page):
    follow(page, f"{HOME}?lang=en")
    upload(page, b"sky,walk\nsun,go\nrain,stay\n")
    large = {"name": "large.csv", "mimeType": "text/csv", "buffer": b"a,y\n" + b"u,p\nv,q\n" * 2**18}
    page.locator("input[type=file]").set_input_files(large)
    refusal = page.get_by_role("alert").filter(has_text="The server is too busy to take a file of this size.")
    expect(refusal).to_be_visible()
    assert box_of(refusal)["height"] > 20
    visit(page)
    says(page, "sky wins")

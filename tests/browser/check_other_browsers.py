"""These checks open every page in WebKit and Firefox. `make browsers` runs them, and `make test` does not."""

import shutil
from pathlib import Path

import pytest
from browsing import UNFINISHED
from driver import TABS
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from server import serving

import treeviz

# The page has run, and every component has drawn itself or has failed.
IS_SETTLED = f"""return document.querySelector("[data-opened] [data-test-script-state=notRunning] .tv-lead") !== null
    && !document.querySelector("{UNFINISHED}")"""
ERRORS = "[data-testid=stException], [data-testid=stAlertContentError]"
NODES = """return [...document.querySelectorAll("[data-drawn]")]
    .flatMap((host) => [...(host.shadowRoot?.querySelectorAll("g.node") ?? [])])"""


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(f"{names[0]} is not installed")


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("**/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program("WebKitWebDriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as (url, _):
        yield url


@pytest.fixture(scope="module", params=[webkit, firefox])
def window(request):
    with request.param() as driver:
        driver.set_window_size(1366, 900)
        yield driver


def visit(window, url):
    window.get(url)
    wait = WebDriverWait(window, 60)
    wait.until(lambda _: window.execute_script(IS_SETTLED) or window.find_elements(By.CSS_SELECTOR, ERRORS))
    assert [error.text for error in window.find_elements(By.CSS_SELECTOR, ERRORS)] == []
    return wait


@pytest.mark.parametrize("page", TABS)
def test_a_link_opens_each_page_whole(window, base, page):
    visit(window, f"{base}/{page.replace('tree', '')}?data=iris&depth=2")


def test_a_click_on_a_node_reaches_the_server(window, base):
    wait = visit(window, f"{base}/?data=loan")
    webdriver.ActionChains(window).click(window.execute_script(NODES)[1]).perform()
    wait.until(lambda _: "node=1" in window.current_url)


def test_the_page_to_send_works_from_a_file(window, tmp_path):
    treeviz.grow(treeviz.load("loan"), "id3").export(tmp_path / "tree.html")
    window.get((tmp_path / "tree.html").as_uri())
    wait = WebDriverWait(window, 60)
    wait.until(lambda _: "Predicts" in window.find_element(By.ID, "node").text)
    display = 'return getComputedStyle(document.getElementById("leaves").shadowRoot.querySelector(".view")).display'
    wait.until(lambda _: window.execute_script(display) == "flex")  # this rule is in an imported stylesheet

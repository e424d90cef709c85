import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from server import CHROMIUM, QUIET, serving

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, and CHROMIUM is not set.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="session")
def base(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as (address, _):
        yield address


@pytest.fixture
def page(browser, base):
    """After the test, no exception may be on show, and nothing may have been asked of another host."""
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}, base_url=base), []
    page.on("pageerror", faults.append)
    page.route(
        lambda url: urlsplit(url).hostname not in ("127.0.0.1", None),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    yield page
    faults += page.get_by_test_id("stException").all_inner_texts()
    page.close()
    assert faults == []

import os
from urllib.parse import urlsplit

import pytest
from browsing import watch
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
    """Streamlit forgets a page as soon as its connection drops, as it would after a laptop's long sleep."""
    with serving(tmp_path_factory.mktemp("server"), "--server.disconnectedSessionTTL", "0") as (address, _):
        yield address


@pytest.fixture
def new_visitor(browser, base):
    """After the test, no exception may be on show, and nothing may have been asked of another host."""
    contexts, faults = [], []

    def arrive():
        context = browser.new_context(viewport={"width": 1366, "height": 768}, base_url=base)
        contexts.append(context)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "request", lambda sent: urlsplit(sent.url).hostname in ("127.0.0.1", None) or faults.append(sent.url)
        )
        return watch(context.new_page())

    yield arrive
    for context in contexts:
        faults += [text for page in context.pages for text in page.get_by_test_id("stException").all_inner_texts()]
        context.close()
    assert faults == []


@pytest.fixture
def page(new_visitor):
    return new_visitor()

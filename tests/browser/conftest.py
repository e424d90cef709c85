import os
from urllib.parse import urlsplit

import pytest
from browsing import PROJECTOR, window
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


@pytest.fixture(scope="session")
def windows(browser, base):
    """Of two browsers that share no cookies. They are kept, since a new one takes seconds to load the app."""
    return [window(browser, base) for _ in "ab"]


@pytest.fixture
def new_visitor(windows):
    """After the test, no exception may be on show, and nothing may have been asked of another host."""
    used, faults = [], []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda sent: urlsplit(sent.url).hostname in ("127.0.0.1", None) or faults.append(sent.url),
    }

    def arrive():
        used.append(windows[len(used)])
        for event, listener in listeners.items():
            used[-1].on(event, listener)
        return used[-1]

    yield arrive
    for page in used:
        faults += page.get_by_test_id("stException").all_inner_texts()
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        page.goto("/_stcore/health")
        page.context.clear_cookies()
        page.set_viewport_size(PROJECTOR)
    assert faults == []


@pytest.fixture
def page(new_visitor):
    return new_visitor()

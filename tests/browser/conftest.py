"""These fixtures start one server and one Chromium, and lend each test a window in which the app is already loaded."""

import os
import sys
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browsing import PHONE, PROJECTOR, RESETTABLE, TAP_THE_SOCKET, is_loaded, reset, watch
from playwright.sync_api import expect, sync_playwright
from server import CHROMIUM, FRUGAL, QUIET, serving

expect.set_options(timeout=30_000)

# Whatever moves has the browser paint for as long as a test waits. So windows ask for reduced motion, unless a test is
# of motion, and this script stops Streamlit's spinners and fades. The window for tests of loading goes without it.
NO_MOTION = """if (window === top) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { animation: none !important; transition: none !important }");
    document.adoptedStyleSheets.push(sheet);
}"""
WINDOWS = {
    "main": {"viewport": PROJECTOR},
    "loading": {"viewport": PROJECTOR},
    "phone": {"viewport": PHONE, "has_touch": True},
}


@pytest.fixture(scope="package")
def browser():
    """Playwright stops after this folder's tests, since other tests cannot start an event loop beside its own."""
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, and CHROMIUM is not set.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, *FRUGAL])


@pytest.fixture(scope="package")
def base(browser, tmp_path_factory):
    """Streamlit forgets a page as soon as its connection drops, as it would after a laptop's long sleep."""
    folder, program = tmp_path_factory.mktemp("server"), [sys.executable, Path(__file__).with_name("resettable.py")]
    with serving(folder, "--server.disconnectedSessionTTL", "0", program=program) as (url, _):
        yield url


@pytest.fixture(scope="package")
def kept_window(browser, base):
    """Return a function that gives one of `WINDOWS` by its name. No two of them share their cookies."""

    @cache
    def window(name):
        page = watch(
            browser.new_context(base_url=base, locale="en-US", reduced_motion="reduce", **WINDOWS[name]).new_page()
        )
        if name != "loading":
            page.add_init_script(TAP_THE_SOCKET)
            page.add_init_script(NO_MOTION)
        RESETTABLE.add(page)
        return page

    return window


def hand_back(page, name, has_passed):
    """Make a window that of a new visitor. Its scripts stay loaded, unless a failure may have left them in disorder."""
    is_reset = False
    try:
        # A sidebar that has folded away in a narrow window would stay so.
        is_narrowed = name != "phone" and page.viewport_size["width"] < PROJECTOR["width"]
        if has_passed and not is_narrowed and is_loaded(page):
            reset(page, "workspace")
            is_reset = True
    finally:
        if not is_reset:
            page.goto("/_stcore/health")
            page.context.clear_cookies()
        page.mouse.move(0, 0)
        page.set_viewport_size(WINDOWS[name]["viewport"])
        page.emulate_media(color_scheme="light", reduced_motion="reduce")


@pytest.fixture
def new_visitor(kept_window, request):
    """After the test, no exception may be on show, and nothing may have been asked of another host."""
    used, faults, earlier_failures = {}, [], request.session.testsfailed
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda sent: urlsplit(sent.url).hostname in ("127.0.0.1", None) or faults.append(sent.url),
    }

    def arrive(name="main"):
        page = used[name] = kept_window(name)
        for event, listener in listeners.items():
            page.on(event, listener)
        return page

    yield arrive
    for name, page in used.items():
        faults += page.get_by_test_id("stException").all_inner_texts()
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        hand_back(page, name, has_passed=not faults and request.session.testsfailed == earlier_failures)
    assert faults == []


@pytest.fixture
def page(new_visitor):
    return new_visitor()


@pytest.fixture
def phone(new_visitor):
    return new_visitor("phone")

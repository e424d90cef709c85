"""What a user does in the browser. Each step waits until the server has answered it."""

import re
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakKeyDictionary, WeakSet

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

SOCKETS = WeakKeyDictionary()  # each page's latest
RESETTABLE = WeakSet()  # the pages whose server is browser/resettable.py

# Left from the last run, waiting for a script of Streamlit's, or waiting for one of ours.
UNFINISHED = "[data-stale=true], [data-testid=stSkeleton], [data-testid^=stBidiComponent]:not([data-drawn])"

IS_SETTLED = f"""() => document.querySelector("html[data-opened] [data-test-script-state=notRunning] .tv-lead")
    && !document.querySelector("{UNFINISHED}")"""

IS_BLANK = """() => document.querySelector("[data-test-script-state=notRunning]")
    && !document.querySelector(".tv-lead, [data-testid^=stBidiComponent], [data-stale=true]")"""

# The app follows a URL when Back or Forward leads to it. `treevizTold` is what its components have told each other.
GO_TO = """([method, url]) => {
    delete window.treevizTold;
    history[method](null, "", url);
    dispatchEvent(new PopStateEvent("popstate"));
}"""

# Tab then starts from the top, as in a new document, and not from the last click.
FOCUS_THE_TOP = """() => {
    const mark = Object.assign(document.createElement("span"), { tabIndex: -1 });
    document.body.prepend(mark);
    mark.focus({ preventScroll: true });
    mark.remove();
}"""

PAINTED = "new Promise(painted => requestAnimationFrame(() => requestAnimationFrame(painted)))"

ASKS_FOR_RUN = BackMsg(rerun_script={}).SerializeToString()[0]  # the first byte of such a request
END_OF_RUN = list(ForwardMsg(script_finished=ForwardMsg.FINISHED_SUCCESSFULLY).SerializeToString())  # its last bytes

# With this script a page gets the messages of a run together, as from a fast server, and draws once for them all.
# While `trickles` is set, it is painted after each one instead. A test can also close its `socket`.
TAP_THE_SOCKET = f"""WebSocket = class extends WebSocket {{
    turn = Promise.resolve();
    constructor(...all) {{ window.socket = super(...all) }}
    send(message) {{
        if (message[0] === {ASKS_FOR_RUN} && !window.trickles) {{
            this.release?.();
            const runEnded = new Promise((release) => setTimeout((this.release = release), 1000));
            this.turn = this.turn.then(() => runEnded);
        }}
        super.send(message);
    }}
    addEventListener(type, listener) {{
        const pause = () => window.trickles && new Promise((go) => setTimeout(() => requestAnimationFrame(go), 15));
        const inTurn = (event) => {{
            this.turn = this.turn.then(pause).then(() => listener(event));
            if (String(new Uint8Array(event.data.slice(-2))) === String({END_OF_RUN})) this.release?.();
        }};
        super.addEventListener(type, type === "message" ? inTurn : listener);
    }}
}}"""

HOLD_RUNS = """firstByte => {
    const send = WebSocket.prototype.send;
    window.held = [];
    WebSocket.prototype.send = function (message) {
        const pass = send.bind(this, message.slice());
        message[0] === firstByte ? held.push(pass) : pass();
    };
    window.passOne = () => held.shift()();
    window.passAll = () => { WebSocket.prototype.send = send; held.forEach((pass) => pass()); };
}"""

PASTE = """(cell, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""

PROJECTOR = {"width": 1366, "height": 768}
LAPTOP = {"width": 1366, "height": 650}
PHONE = {"width": 390, "height": 844}
POLLING_MS = 20
# These are Chromium's own choice on Linux. Its headless shell has none, and would take a Japanese font without bold.
CHINESE_FONTS = {"script": "Hans", "fontFamilies": dict.fromkeys(("standard", "sansSerif"), "Noto Sans CJK SC")}


def watch(page):
    page.on("websocket", lambda socket: SOCKETS.__setitem__(page, socket))
    # Playwright catches file dialogs only some time after its first listener is added, and would miss a quick one.
    page.on("filechooser", lambda _: None)
    page.context.new_cdp_session(page).send("Page.setFontFamilies", {"fontFamilies": {}, "forScripts": [CHINESE_FONTS]})
    return page


def window(browser, base, locale="en-US"):
    return watch(browser.new_context(viewport=PROJECTOR, base_url=base, locale=locale).new_page())


def ends_a_run(frame):
    message = ForwardMsg.FromString(frame)
    return message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY


def settle(page):
    page.wait_for_function(IS_SETTLED, polling=POLLING_MS)


@contextmanager
def answered(page):
    settle(page)
    with SOCKETS[page].expect_event("framereceived", ends_a_run):
        yield
    page.evaluate(PAINTED)
    settle(page)


def all_at_once(page, *gestures, spaced=False):
    """As on a slow line: every gesture is made before the server hears of the first.

    Their messages then arrive together or, if `spaced`, each after the run of the one before.
    """
    settle(page)
    page.evaluate(HOLD_RUNS, ASKS_FOR_RUN)
    for gesture in gestures:
        before = page.evaluate("held.length")
        gesture()
        page.wait_for_function("before => held.length > before", arg=before)
    for _ in gestures[1:] if spaced else ():
        with SOCKETS[page].expect_event("framereceived", ends_a_run):
            page.evaluate("passOne()")
    with SOCKETS[page].expect_event("framereceived", ends_a_run):
        page.evaluate("passAll()")
    settle(page)


def is_loaded(page):
    return page.evaluate("document.documentElement.hasAttribute('data-opened')")


def reset(page, what):
    """End the "session" of a page, or empty its "workspace" too, and leave the page blank with its scripts loaded."""
    page.locator("[data-test-script-state=notRunning]").wait_for(state="attached")
    with SOCKETS[page].expect_event("framereceived", ends_a_run):
        page.evaluate(GO_TO, ["pushState", f"/?reset={what}"])
    page.wait_for_function(IS_BLANK, polling=POLLING_MS)


@contextmanager
def trickling(page):
    """Paint the page after each message from the server, as on a slow connection."""
    page.evaluate("trickles = true")
    try:
        yield
    finally:
        page.evaluate("trickles = false")


@contextmanager
def slow_animations(page):
    """Keep the page's wait for its scripts from running out, however slow this machine is."""
    tools = page.context.new_cdp_session(page)
    tools.send("Animation.setPlaybackRate", {"playbackRate": 0.01})
    try:
        yield
    finally:
        tools.send("Animation.setPlaybackRate", {"playbackRate": 1})


def reconnect(page):
    """Drop the connection, and return the one that takes its place."""
    with page.expect_websocket() as reopened:
        page.evaluate("socket.close()")
    return reopened.value


def visit(page, url=None):
    """Open a URL in a new session, and keep the page's scripts if they are loaded. Without a URL, reload the page."""
    if url is None:
        page.reload()
    elif page in RESETTABLE and is_loaded(page):
        if "?reset=" not in page.url:
            reset(page, "session")
        page.evaluate(GO_TO, ["replaceState", url])
        settle(page)
        page.evaluate(FOCUS_THE_TOP)
        page.evaluate(PAINTED)  # Some components measure their space only after they are drawn.
    else:
        page.goto(url)
    settle(page)


def revisit(page):
    """Open the page's URL in a new session, which knows only what is in that URL and in the workspace."""
    settle(page)
    visit(page, page.evaluate("location.href"))


def go_back(page):
    with answered(page):
        page.evaluate("history.back()")


def box_of(target):
    """Measure an element, and again if it was drawn anew between being found and being measured."""
    while (box := target.bounding_box()) is None:
        target.wait_for()
    return box


def says(page, text):
    """Wait until the page shows a text. `expect` would describe the whole page each time that it looks in vain."""
    page.get_by_test_id("stMain").get_by_text(text).first.wait_for()


def button(page, name):
    return page.get_by_role("button", name=re.compile(rf"(^|\s){re.escape(name)}($|\s)")).locator("visible=true").first


def click(page, target):
    with answered(page):
        target.click()


def press(page, name):
    click(page, button(page, name))


def labelled(page, label):
    """A toggle, a radio button or a segment."""
    return page.get_by_text(label, exact=True).locator("visible=true").first


def switch(page, label):
    click(page, labelled(page, label))


def select(page, label, option):
    box = page.get_by_role("combobox", name=re.compile(re.escape(label))).first
    box.scroll_into_view_if_needed()  # and let that be painted, since scrolling closes an open list
    page.evaluate(PAINTED)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def choose(page, label, option):
    with answered(page):
        select(page, label, option)


def fill(page, label, text):
    with answered(page):
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")


def open_tab(page, name):
    click(page, page.get_by_role("tab", name=name, exact=True))


def navigate(page, *names):
    """To an entry of the menu, and on to one of its views."""
    for name in names:
        link = page.get_by_role("navigation").get_by_role("link", name=name, exact=True)
        if name == names[-1] or not link.get_attribute("aria-current"):
            click(page, link)
            # The run that has just ended may have been that of an earlier gesture.
            link.and_(page.locator("[aria-current]")).wait_for()
            settle(page)


def upload(page, content, name="table.csv", within="stSidebar"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    with answered(page):
        page.get_by_test_id(within).locator("input[type=file]").first.set_input_files(file)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_test_id("stDownloadButton").get_by_text(name).first.click()
    return Path(started.value.path()).read_bytes()


def cell(page, row, column):
    """Of the editor, counted from 1."""
    return page.locator(f".grid tbody tr:nth-child({row}) td").nth(column - 1)


def edit(page, row, column, text):
    with answered(page):
        cell(page, row, column).click()
        page.keyboard.type(text)
        page.keyboard.press("Enter")

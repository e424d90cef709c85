"""The app under Streamlit's AppTest."""

import html
import json
import re
import threading
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

from helpers import ROOT
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from treeviz.ui.pages.registry import MENU
from treeviz.ui.server.cookie import new_key
from treeviz.workspace.actions.view_actions import go_to
from treeviz.workspace.lectures import printout
from treeviz.workspace.state.url import link_to, path_of

TABS = {path: list(dict.fromkeys(tab.key for tab in page.tabs)) for path, page in MENU.pages.items()}
TABS |= {path: [""] for page in MENU.pages.values() for path in page.other_paths}


def wait_for_run(runner, timeout):
    """Wait until a run is over. AppTest would look every millisecond, and interrupt the run each time."""
    is_late = threading.Event()
    alarm = threading.Timer(timeout, lambda: (is_late.set(), runner.request_stop()))
    alarm.start()
    runner.join()
    alarm.cancel()
    assert not is_late.is_set(), f"The run took over {timeout} seconds."


class Visit:
    def __init__(self, link="/", key=None):
        self.key = key or new_key()  # in the browser's cookie
        self.app = AppTest.from_file(ROOT / "tests" / "ui" / "entry.py", default_timeout=60)
        parts = urlsplit(link)
        self.app.query_params.update(parse_qsl(parts.query))
        if page := parts.path.strip("/"):
            self.app.switch_page(str(ROOT / "pages" / f"{page}.py"))
        # Each AppTest would search every installed package for components, which takes as long as five runs.
        with patch.object(BidiComponentManager, "discover_and_register_components"):
            self.run()

    def run(self):
        with (
            patch("streamlit.testing.v1.local_script_runner.require_widgets_deltas", wait_for_run),
            patch("treeviz.ui.server.session.key_in_cookie", lambda: self.key),
        ):
            self.app.run()
        assert not self.app.exception, f"{self.app.exception[0].value}\n{''.join(self.app.exception[0].stack_trace)}"
        self._follow()
        return self

    def _follow(self):
        """As a browser does when the app changes the page itself."""
        session = self.app.session_state.session
        self.app.switch_page(str(ROOT / "pages" / f"{path_of(session.study.view)}.py"))

    def go(self, page, **address):
        """By the menu, or by Back or Forward to an address with some keys changed."""
        return self.follow(page, address) if address or page == "build" else act(self, go_to(page))

    def follow(self, page, address):
        self.app.switch_page(str(ROOT / "pages" / f"{page}.py"))
        self.app.query_params.update(address)
        with patch("treeviz.ui.server.patches.runtime.came_by_history", lambda: True):
            return self.run()

    def back_to(self, link):
        parts = urlsplit(link)
        self.app.query_params.clear()
        return self.follow(parts.path.strip("/") or "tree", dict(parse_qsl(parts.query)))

    def reloaded(self, link=None):
        """A new session with this one's cookie, at its address or another."""
        return Visit(link or self.link, self.key)

    @property
    def link(self):
        return link_to(path_of(self.study.view), self.app.session_state.session.query)

    def widget(self, kind, label):
        return next(each for each in getattr(self.app, kind) if each.label == label)

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget("button", label).click()
        return self.run()

    def upload(self, content, name="table.csv", label="Upload your own table"):
        return self.set("file_uploader", label, (name, content, "text/csv"))

    def opening(self, menu, tab=None):
        """Draw the page with a popover or an expander open, which AppTest cannot click. It closes in the next run."""
        self.app.session_state[menu] = True
        if tab:
            self.app.session_state[f"{menu}.tab"] = tab
        return self.run()

    def download(self, title, *menu):
        """Return the file of the download button that has this title, on the page or in a menu."""
        with patch("treeviz.ui.widgets.display.download") as download:
            if menu:
                self.opening(*menu)
            else:
                self.run()
        return next(call.args[1]() for call in download.call_args_list if str(call.args[0]) == title)

    @property
    def markup(self):
        """Each piece of HTML on the page."""
        bodies = [each.proto.body for each in self.app.get("html") if not each.proto.body.startswith("<style>")]
        return bodies + [panel[part] for panel in self._panels for part in ("why", "howMixed", "remarks")]

    @property
    def text(self):
        return html.unescape(re.sub(r"<[^>]+>", " ", " ".join(self.markup)))

    def components(self, name):
        """The data of each."""
        protos = (each.proto for each in self.app.get("bidi_component"))
        return [json.loads(each.bytes) for each in protos if each.component_name == f"treeviz_{name}"]

    @property
    def _panels(self):
        return [data["panel"] for data in self.components("scores")]

    @property
    def rows(self):
        """The data of the node's rows, on whichever tab."""
        (rows,) = *self.components("rows"), *(panel["rows"] for panel in self._panels)
        return rows

    @property
    def picture(self):
        """The SVG of the first tree on the page."""
        return self.components("canvas")[0]["drawings"][0]["svg"]

    @property
    def charts(self):
        charts = [*self.components("chart"), *(panel["chart"] for panel in self._panels if panel["chart"])]
        return [{name: data[name] for name in ("data", "layout")} for data in charts]

    @property
    def first_upload(self):
        """Its name in the address."""
        return next(iter(self.study.state.workspace.uploads))

    @property
    def lecture(self):
        return next(iter(self.study.state.workspace.lectures.values()))

    @property
    def study(self):
        return self.app.session_state.session.study


def act(visit, *taken):
    """Take actions, as if widgets had queued them."""
    visit.app.session_state.session.pending.extend(taken)
    return visit.run()


def printed(study, lecture):
    return printout.as_html(study, lecture, MENU.printout)

"""`show` opens a table or a model in the app, and returns a link to it."""

import threading
import webbrowser
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from treeviz.messages import ENGLISH, tr
from treeviz.notebook.contents import state_of
from treeviz.notebook.server import Server
from treeviz.phrase.notation import Locale
from treeviz.workspace import workspace_file
from treeviz.workspace.state.url import LANGUAGE_KEY
from treeviz.workspace.state.view import DEFAULT_VIEW

_servers: list[Server] = []  # the one that serves every call, once it has been started


@dataclass(frozen=True, repr=False)
class Shown:
    """A `Shown` is the link to what `show` has opened. It works until Python ends."""

    url: str
    _title: str
    _remark: str = ""

    def __repr__(self) -> str:
        return f"{self._title}: {self.url}\n{self._remark}".strip()

    def _repr_html_(self) -> str:
        link = Markup('<a href="{}" target="_blank" rel="noreferrer">{}</a><div>{}</div>')
        return str(link.format(self.url, self._title, self._remark))


def _server() -> Server:
    if not (_servers and _servers[0].is_running):
        _servers[:] = [Server()]
    return _servers[0]


def show(
    thing: Any, data: Any = None, *, target: str | None = None, language: str | None = None, browser: bool = True
) -> Shown:
    """Open a table, a `Tree`, an `Ensemble` or a fitted model in the app, on this computer alone.

    data: the model's table. A result of `grow` or `from_sklearn` brings its own.
    target: the column to predict. For a model it is otherwise guessed, and the link says what was guessed.
    language: "en" or "zh". The default is the browser's.
    browser: False only returns the link.
    """
    with Locale.named(language or ENGLISH).activated():
        server = _server()  # It starts while the model is converted.
        state, remark = state_of(thing, data, target)
        path = "" if state.view.page == DEFAULT_VIEW.page else state.view.page
        url = server.link_to(workspace_file.as_file(state), path) + (f"&{LANGUAGE_KEY}={language}" if language else "")
        if browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        return Shown(url, tr("Open in treeviz"), str(remark))

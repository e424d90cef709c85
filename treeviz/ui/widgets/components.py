"""This module puts the browser components of `treeviz/assets/` on the page.

A component called "menu" is the module `menu.js`, with `menu.css` and `menu.html` if it has them.
"""

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from treeviz.assets import FOLDER
from treeviz.templating import as_json
from treeviz.ui.server import static

# Streamlit runs inline code from a blob, where a static import could not name a file on this server.
_ENTRY = """
const loading = import(new URL({mount}, document.baseURI)).then(({{ renderer }}) => renderer({script}, {stylesheet}));
export default async (component) => (await loading)(component);
"""
_HIDDEN_UNTIL_STYLED = """
:host(:not([data-drawn])) > * {
  display: none;
}
"""


@cache
def _definition(folder: Path, name: str) -> dict[str, Any]:
    """Return the `js`, `css` and `html` arguments of `st.components.v2.component`."""
    script, stylesheet, markup = (folder / f"{name}.{suffix}" for suffix in ("js", "css", "html"))
    entry = _ENTRY.format(
        mount=json.dumps(static.url_of(FOLDER / "mount.js")),
        script=json.dumps(static.url_of(script)),
        stylesheet=json.dumps(static.url_of(stylesheet) if stylesheet.is_file() else None),
    )
    return {"js": entry, "css": _HIDDEN_UNTIL_STYLED, "html": markup.read_text("utf-8") if markup.is_file() else None}


def _deliver(key: str, event: str, handle: Callable[[Any], object]) -> None:
    # An event that arrives together with a change of page finds its component gone.
    value = st.session_state.get(key, {}).get(event)
    if value is not None:
        handle(value)


def mount(
    name: str,
    key: str,
    data: object = None,
    folder: Path = FOLDER,
    *,
    is_isolated: bool = True,
    **handlers: Callable[[Any], object] | None,
) -> None:
    """Draw a component with its data.

    Each handler is named after an event that the script sends, and is called with that event's value. A component that
    `is_isolated` is drawn in a shadow root, out of reach of the page's styles.
    """
    callbacks: dict[str, Any] = {
        f"on_{event}_change": partial(_deliver, key, event, handle) for event, handle in handlers.items() if handle
    }
    component = st.components.v2.component(f"treeviz_{name}", isolate_styles=is_isolated, **_definition(folder, name))
    component(key=key, data=as_json(data), **callbacks)  # Streamlit's own encoder is slow, and cannot take NumPy

"""The browser's side of the app, from `treeviz/assets/`."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from treeviz.assets import FOLDER, source


@cache
def _sources(folder: Path, name: str) -> dict[str, Any]:
    return {kind: source(path) for kind in ("html", "css", "js") if (path := folder / f"{name}.{kind}").is_file()}


def _deliver(key: str, event: str, handle: Callable[[Any], None]) -> None:
    # An event that comes along with a change of page finds its component gone.
    if value := st.session_state.get(key, {}).get(event):
        handle(value)


def mount(name: str, key: str, data: object = None, folder: Path = FOLDER, **handlers: Callable[[Any], None]) -> None:
    """Each handler is named after an event, and is given its value."""
    callbacks: dict[str, Any] = {
        f"on_{event}_change": partial(_deliver, key, event, handle) for event, handle in handlers.items()
    }
    st.components.v2.component(f"treeviz_{name}", **_sources(folder, name))(key=key, data=data, **callbacks)

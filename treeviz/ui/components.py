"""The browser's side of the app, from `assets/`."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

ASSETS = Path(__file__).parent / "assets"
_SHARED_STYLES = {"snapshot": "button", "copy": "button"}


@cache
def _sources(folder: Path, name: str) -> dict[str, Any]:
    paths = {kind: folder / f"{name}.{kind}" for kind in ("html", "css", "js")}
    paths["css"] = folder / f"{_SHARED_STYLES.get(name, name)}.css"
    return {kind: path.read_text("utf-8") for kind, path in paths.items() if path.is_file()}


def _deliver(key: str, event: str, handle: Callable[[Any], None]) -> None:
    # An event that comes along with a change of page finds its component gone.
    if value := st.session_state.get(key, {}).get(event):
        handle(value)


def mount(name: str, key: str, data: object = None, folder: Path = ASSETS, **handlers: Callable[[Any], None]) -> None:
    """Each handler is named after an event, and is given its value."""
    callbacks: dict[str, Any] = {
        f"on_{event}_change": partial(_deliver, key, event, handle) for event, handle in handlers.items()
    }
    st.components.v2.component(f"treeviz_{name}", **_sources(folder, name))(key=key, data=data, **callbacks)

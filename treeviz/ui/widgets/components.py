"""The browser's side of the app, from `treeviz/assets/`."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st

from treeviz.assets import FOLDER, source
from treeviz.ui.server.patches import bundles


@cache
def _sources(folder: Path, name: str) -> dict[str, Any]:
    inline = {kind: source(path) for kind in ("html", "css") if (path := folder / f"{name}.{kind}").is_file()}
    return inline | {"js": bundles.importing(f"{name}.js")}


def as_json(data: object) -> bytes:
    return msgspec.json.encode(data, enc_hook=lambda numbers: numbers.tolist())  # which are NumPy's


def _deliver(key: str, event: str, handle: Callable[[Any], object]) -> None:
    # An event that comes along with a change of page finds its component gone.
    if (value := st.session_state.get(key, {}).get(event)) is not None:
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
    """Each handler is named after an event, and is given its value. If it `is_isolated`, it has its own styles."""
    callbacks: dict[str, Any] = {
        f"on_{event}_change": partial(_deliver, key, event, handle) for event, handle in handlers.items() if handle
    }
    component = st.components.v2.component(f"treeviz_{name}", isolate_styles=is_isolated, **_sources(folder, name))
    component(key=key, data=as_json(data), **callbacks)  # Streamlit would look through a dict and encode it twice

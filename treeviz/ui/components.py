"""The browser's side of the app, from `assets/`."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

ASSETS = Path(__file__).parent / "assets"
_IMPORT = re.compile(r'^(?:import .* from |@import )"\./(.+)";\n', re.MULTILINE)


def _with_imports(path: Path) -> list[Path]:
    """Each once, and after those that it imports."""
    imported = (each for name in _IMPORT.findall(path.read_text("utf-8")) for each in _with_imports(path.parent / name))
    return [*dict.fromkeys(imported), path]


@cache
def _sources(folder: Path, name: str) -> dict[str, Any]:
    """Streamlit takes one text of each kind, so the files that a script or a style imports are put before it."""
    paths = {kind: path for kind in ("html", "css", "js") if (path := folder / f"{name}.{kind}").is_file()}
    return {
        kind: "".join(_IMPORT.sub("", each.read_text("utf-8")) for each in _with_imports(path))
        for kind, path in paths.items()
    }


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

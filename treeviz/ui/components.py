"""The browser's side of the app, from `assets/`."""

from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

ASSETS = files("treeviz.ui") / "assets"


@cache
def _sources(name: str) -> dict[str, Any]:
    paths = {kind: ASSETS / f"{name}.{kind}" for kind in ("html", "css", "js")}
    return {kind: path.read_text("utf-8") for kind, path in paths.items() if path.is_file()}


def mount(name: str, **options: Any) -> None:
    st.components.v2.component(f"treeviz_{name}", **_sources(name))(**options)

"""What surrounds every page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import streamlit as st

from treeviz.errors import TreevizError
from treeviz.render import document
from treeviz.ui import housekeeping, state, study, widgets
from treeviz.ui.panels import lessons, reading

ASSETS = files("treeviz.ui") / "assets"
ICON = (ASSETS / "icon.svg").read_text(encoding="utf-8")
_STYLE = document.STYLE + (ASSETS / "page.css").read_text(encoding="utf-8")


@contextmanager
def around(pages: Mapping[str, Any], title: str) -> Iterator[None]:
    st.html(f'<style>{_STYLE} :root {{ --page-name: "· {title}"; }}</style>')
    st.session_state.pages = pages
    state.read_address()
    study.settle()
    state.write_address()
    with st.container(key="notices"):
        reading.refusal()
        lessons.banner()
    try:
        yield
    except TreevizError as error:
        widgets.problem(error)
    housekeeping.after_first_page()

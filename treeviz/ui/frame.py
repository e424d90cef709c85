"""What surrounds every page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st

from treeviz.errors import TreevizError
from treeviz.phrase import document
from treeviz.ui import components, controls, housekeeping, ordering, outbox, session, widgets
from treeviz.ui.panels import lessons, reading, workspace

ICON = (components.ASSETS / "icon.svg").read_text(encoding="utf-8")
_STYLE = document.STYLE + (components.ASSETS / "page.css").read_text(encoding="utf-8")


@contextmanager
def around(pages: Mapping[str, Any], page: Any) -> Iterator[None]:
    st.html(f'<style>{_STYLE} :root {{ --page-name: "· {page.title}"; }}</style>')
    st.session_state.pages = pages
    components.mount("manners", "manners", reconnected=lambda _: None)
    outbox.mount()
    with st.container(key="settling"):  # or a progress bar would move all that follows, and have it built anew
        session.settle(page.url_path or "tree")
    has_unread_press = st.session_state.pop(controls.UNREAD_PRESS, False)
    if not has_unread_press:
        ordering.admit_next()
    workspace.toolbar()
    with st.container(key="notices"):
        reading.refusal()
        workspace.notices()
        lessons.banner()
    try:
        yield
    except TreevizError as error:
        widgets.problem(error)
    if has_unread_press:
        ordering.admit_next()
    housekeeping.after_first_page()

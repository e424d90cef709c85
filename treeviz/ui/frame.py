"""What surrounds every page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st

from treeviz import assets
from treeviz.errors import TreevizError
from treeviz.phrase import document
from treeviz.ui import housekeeping, outbox, session, widgets
from treeviz.ui.address import MOVED
from treeviz.ui.panels import lessons, reading, workspace
from treeviz.ui.workarounds import ordering
from treeviz.ui.workarounds.page import amend

ICON = (assets.FOLDER / "icon.svg").read_text(encoding="utf-8")


@contextmanager
def around(pages: Mapping[str, Any], page: Any) -> Iterator[None]:
    st.session_state.pages = pages
    address = st.query_params.to_dict()
    if moved := MOVED.get((page.url_path, address.pop("tab", ""))):
        st.switch_page(pages[moved], query_params=address)
    amend(page.title, document.STYLE)
    outbox.mount()
    with st.container(key="settling"):  # or a progress bar would move all that follows, and have it built anew
        session.settle(page.url_path or "tree")
    with ordering.admitting_next(), session.current().voice.speaking():
        workspace.toolbar()
        with st.container(key="notices"):
            reading.refusal()
            reading.doubt(session.current())
            workspace.notices()
            lessons.banner()
        try:
            yield
        except TreevizError as error:
            widgets.problem(error)
    housekeeping.after_first_page()

"""What surrounds every page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from treeviz import assets
from treeviz.phrase import document
from treeviz.ui import housekeeping, outbox, session, widgets
from treeviz.ui.address import MOVED
from treeviz.ui.panels import deck, lecture_bar, reading, workspace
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
    study = session.current()
    if study.view.page != (page.url_path or "tree"):  # an action has led elsewhere
        st.switch_page(pages[study.view.page], query_params=session.own().address)
    with ordering.admitting_next(), study.voice.speaking():
        workspace.toolbar(partial(lecture_bar.menu, study, page.title))
        with st.container(key="notices"):
            reading.refusal()
            reading.doubt(study)
            workspace.notices()
            lecture_bar.banner(study)
        with st.container(key="stagehands"):
            if study.view.present:
                deck.show(study)
        with widgets.catching():
            yield
    housekeeping.after_first_page()

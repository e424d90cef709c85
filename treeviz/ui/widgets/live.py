"""This module draws a page again when a share has changed, without its visitor doing anything."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from treeviz.workspace.state.shares import Share
from treeviz.workspace.store.database import StoreFault
from treeviz.workspace.store.shares import Shares


def watch(shares: Shares, shown: Share, seconds: float, aspect: Callable[[Share], object]) -> None:
    """Look at a share every few seconds, and run the page again once this aspect of it is not as shown.

    Looking draws nothing, so that a whole classroom can do it.
    """

    is_drawing = True

    @st.fragment(run_every=seconds)
    def look() -> None:
        if is_drawing:  # While answers pour in, a look from within the run would start it again and again.
            return
        with suppress(StoreFault):  # The next look may succeed.
            if (now := shares.find(shown.code)) is None or aspect(now) != aspect(shown):
                st.rerun()

    with st.container(key="live"):
        look()
    is_drawing = False

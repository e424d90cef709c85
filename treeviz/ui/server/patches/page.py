"""This module loads the patches that run in the browser, which are amendments.js and own_words.js."""

from functools import partial
from pathlib import Path

import streamlit as st

from treeviz.messages import current_language
from treeviz.ui.server.patches import own_words
from treeviz.ui.widgets import components

_ASKED = "amendments.asked"  # the serial number of the last download that asked for a fresh run


def amend() -> None:
    """Mount the invisible component that holds the patches. Each of its two events only needs to cause a run."""
    language = current_language()
    data = {"answered": st.session_state.get(_ASKED), "language": language, "words": own_words.replacements(language)}
    components.mount(
        "amendments",
        "amendments",
        data,
        Path(__file__).parent,
        is_isolated=False,
        reconnected=lambda _: None,
        asked=partial(st.session_state.__setitem__, _ASKED),
    )

"""Changes to Streamlit's own page: its look in restyling.css, its habits in amendments.js, and its words."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from treeviz.messages import current_language, tr
from treeviz.ui.server.patches import own_words
from treeviz.ui.widgets import components

_ASKED = "amendments.asked"
_HERE = Path(__file__).parent
_PRESENTING = (_HERE / "presenting.css").read_text(encoding="utf-8")


def amend() -> None:
    language = current_language()
    data = {"answered": st.session_state.get(_ASKED), "language": language, "words": own_words.replacements(language)}
    data["settings"] = tr("Settings")
    answer = partial(st.session_state.__setitem__, _ASKED)
    components.mount(
        "amendments", "amendments", data, _HERE, is_isolated=False, reconnected=lambda _: None, asked=answer
    )


def present(deck: object, act: Callable[[Any], None]) -> None:
    """With the look of presenting.css, and the keys of deck.js."""
    st.html(f"<style>{_PRESENTING}</style>")
    components.mount("deck", "deck", deck, _HERE, action=act)

"""Changes to Streamlit's own page: its look in restyling.css, its habits in gestures.js, and its words."""

import json
from pathlib import Path

import streamlit as st

from treeviz.messages import tr
from treeviz.ui import components
from treeviz.ui.workarounds import own_words

_HERE = Path(__file__).parent
_STYLE = (_HERE / "restyling.css").read_text(encoding="utf-8")
_PRESENTING = (_HERE / "presenting.css").read_text(encoding="utf-8")


def amend(page_title: str, style: str) -> None:
    texts = {"page-name": f"· {page_title}", "menu": tr("Menu")}
    variables = " ".join(f"--{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in texts.items())
    st.html(f"<style>{style}{_STYLE} :root {{ {variables} }}</style>")
    components.mount("gestures", "gestures", folder=_HERE, reconnected=lambda _: None)
    own_words.translate()


def restyle_for_presenting() -> None:
    st.html(f"<style>{_PRESENTING}</style>")

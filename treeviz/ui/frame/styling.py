"""This module gives the whole page its look, from the stylesheets in `treeviz/assets/`."""

from functools import cache

import streamlit as st

from treeviz.assets import FOLDER
from treeviz.messages import tr
from treeviz.phrase import document
from treeviz.ui.widgets import components
from treeviz.ui.widgets.component_data import FrameData

_CURTAIN_HEIGHT = 3000  # in pixels, more than any window


@cache
def _stylesheet(name: str) -> str:
    return (FOLDER / f"{name}.css").read_text("utf-8")


def style_page(has_sidebar: bool) -> None:
    """Send the styles of every page. Call this before drawing anything, since they hide the page until it is whole."""
    st.html(f"<style>{_stylesheet('opening')}{document.STYLE}{_stylesheet('restyling')}</style>")
    components.mount("frame", "frame", FrameData(sidebar_title=tr("Settings")), is_isolated=False)
    # A browser draws tabs and menus a moment before it applies these styles. Until then, an empty block keeps them
    # below the window's edge.
    st.container(height=_CURTAIN_HEIGHT, border=False, key="curtain-main" if has_sidebar else "curtain-alone")
    if has_sidebar:
        st.sidebar.container(height=_CURTAIN_HEIGHT, border=False, key="curtain-sidebar")


def style_for_student() -> None:
    st.html(f"<style>{_stylesheet('joining')}</style>")


def style_presentation() -> None:
    """Hide the header and the sidebar, and let the type grow with the screen."""
    st.html(f"<style>{_stylesheet('presenting')}</style>")

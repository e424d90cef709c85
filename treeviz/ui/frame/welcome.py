"""The first page offers a visitor who comes back their latest work, and their other tables and lectures."""

from functools import partial

import streamlit as st

from treeviz.messages import msg, tr
from treeviz.phrase.document import Paragraph
from treeviz.ui.frame import workspace_menu
from treeviz.ui.server import session
from treeviz.ui.widgets import controls, display
from treeviz.workspace.returning import Kind

_ICONS = {
    Kind.TABLE: ":material/table:",
    Kind.LECTURE: ":material/co_present:",
    Kind.QUIZ: ":material/quiz:",
    Kind.LINK: ":material/link:",
}


def show() -> None:
    own = session.own()
    work = own.offers() if own.is_welcomed else []
    if not work:
        return
    latest, *others = work
    with st.container(border=True, gap="xsmall", key="welcome"):
        with st.container(horizontal=True, vertical_alignment="center", key="welcome-line"):
            with st.container(width="content"):
                display.show(Paragraph(msg("Welcome back. Your work is still here.")))
            title = msg("Continue with {work}", work=display.label(latest.title))
            controls.button(title, latest.action, key="welcome.latest", icon=_ICONS[latest.kind])
            st.space("stretch")
            workspace_menu.erase_button(key="welcome.erase", type="tertiary")
            dismiss = partial(setattr, own, "is_welcomed", False)
            st.button(tr("Dismiss"), "welcome.dismiss", on_click=dismiss, type="tertiary")
        if others:
            with st.container(horizontal=True, key="welcome-others"):
                for place, offer in enumerate(others):
                    name, icon = display.label(offer.title), _ICONS[offer.kind]
                    controls.button(name, offer.action, key=f"welcome.{place}", type="tertiary", icon=icon)

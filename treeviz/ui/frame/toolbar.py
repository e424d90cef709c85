"""The header's toolbar offers Undo and Redo, the menus of the workspace and of teaching, and the language."""

from collections.abc import Callable

import streamlit as st

from treeviz.messages import msg, tr
from treeviz.phrase import words
from treeviz.ui.frame import workspace_menu
from treeviz.ui.server import session
from treeviz.ui.server.patches import remounting
from treeviz.ui.widgets import controls, display, preferences
from treeviz.workspace.actions import view_actions
from treeviz.workspace.state.values import SHARED_PAGE
from treeviz.workspace.state.workspace import UndoStep

_HISTORY_BUTTONS = {"undo": (msg("Undo"), view_actions.UNDO), "redo": (msg("Redo"), view_actions.REDO)}


def _history_button(direction: str, steps: tuple[UndoStep, ...]) -> None:
    title, action = _HISTORY_BUTTONS[direction]
    hint = display.label(words.titled(title, steps[-1].action), 80) if steps else None
    controls.button(
        title, action, key=direction, icon=f":material/{direction}:", help=hint, disabled=not steps, type="tertiary"
    )


def toolbar(teaching: Callable[[], None]) -> None:
    """Draw the toolbar. `teaching` draws the Teach menu in its place among the buttons."""
    state = session.current().state
    with st.container(horizontal=True, gap="small", wrap=False, width="content", key="toolbar"):
        if state.view.page != SHARED_PAGE:  # There, Undo would change only what is out of sight.
            _history_button("undo", state.past)
            _history_button("redo", state.future)
        key = remounting.key_of(workspace_menu.NAME)
        menu = st.popover(tr("Workspace"), type="tertiary", icon=":material/folder_open:", key=key, on_change="rerun")
        teaching()
        preferences.language()
    if menu.open:
        with menu, st.container(width=400):
            workspace_menu.show()

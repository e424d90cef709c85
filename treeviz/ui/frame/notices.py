"""These notices stand above every page. They tell what has become of the visitor's work."""

import streamlit as st

from treeviz.messages import msg, sentences, shorten, tr
from treeviz.ui.server import session
from treeviz.ui.widgets import controls, display
from treeviz.workspace.actions import view_actions
from treeviz.workspace.session import Session
from treeviz.workspace.state.workspace import State, Workspace

_TO_KEEP_IT = msg("To keep it, download it under Workspace.")


def _files_taken_by_undo(state: State) -> None:
    uploads_before_undo = state.future[-1].workspace.uploads if state.future else {}
    for data, upload in uploads_before_undo.items():
        if data not in state.workspace.uploads:
            with display.notice(msg("Undo has taken {file} out of your workspace.", file=shorten(upload.name))):
                controls.button(msg("Bring it back"), view_actions.REDO, key=f"redo.{data}")


def _cleared(own: Session) -> None:
    past = own.study.state.past
    if past and past[-1].action == view_actions.CLEAR.name:
        with display.notice(msg("The workspace is cleared. Undo can still bring it back, for anyone at this browser.")):
            st.button(tr("Delete it for good"), "erase", on_click=own.erase, icon=":material/delete_forever:")


def _unsaved(own: Session) -> None:
    """Say so if the visitor's work is not going to the disk."""
    visitor = own.visitor
    if visitor.fault:
        display.problem(sentences(visitor.fault, visitor.promise, _TO_KEEP_IT))
    elif not (visitor.is_on_disk or own.knows_it_is_unstored or visitor.state.workspace == Workspace()):
        with display.notice(sentences(visitor.promise, _TO_KEEP_IT)):
            st.button(tr("Dismiss"), "dismiss.unstored", on_click=setattr, args=(own, "knows_it_is_unstored", True))


def show() -> None:
    own = session.own()
    if own.notice:
        with display.notice(own.notice):
            st.button(tr("Dismiss"), "dismiss.notice", on_click=own.dismiss)
    _files_taken_by_undo(own.study.state)
    _cleared(own)
    _unsaved(own)

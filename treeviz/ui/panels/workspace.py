"""Undo, Redo, and what the workspace holds."""

from collections.abc import Callable

import streamlit as st

from treeviz.data.roles import Roles
from treeviz.data.samples import SAMPLES
from treeviz.phrase.document import Paragraph
from treeviz.ui import actions, controls, session, widgets
from treeviz.ui.visitors import HOURS_KEPT
from treeviz.ui.workspace import Step, Work, Workspace
from treeviz.wording import counted, listed, shorten

_KEEPING = (
    f"Your tables, edits, trees and answers stay on this server for {HOURS_KEPT} hours after you last use it. Only "
    "this browser can open them, and only until you close it. A link that you share holds none of them."
)


def _travel(title: str, key: str, steps: tuple[Step, ...], action: actions.Action, **options: str) -> None:
    hint = widgets.label(f"{title}: {steps[-1].action}", 80) if steps else None
    controls.button(
        title, action, key=key, icon=f":material/{title.lower()}:", help=hint, disabled=not steps, **options
    )


def undo(key: str, part: Callable[[Work], object]) -> None:
    """Beside one part of the work. It stops where that part began, and so never takes the table away."""
    state = session.current().state
    has_changed = any(part(step.workspace.work(state.view.data)) != part(state.work) for step in state.past)
    _travel("Undo", key, state.past if has_changed else (), actions.UNDO)


def _contents(work: Work) -> str:
    edits = sum(len(sheet.edits) for sheet in work.sheets.values())
    held = {
        counted(edits, "edit"): edits,
        "column roles": any(sheet.roles != Roles() for sheet in work.sheets.values()),
        "a tree made by hand": work.built or work.chosen,
        "settings of its own": work.settings != Work().settings,
        "a typed row": work.typed_row.cells,
    }
    names = [name for name, is_held in held.items() if is_held]
    return f", with {listed(names)}" if names else ""


def _list(workspace: Workspace) -> None:
    for data, work in workspace.tables.items():
        name = work.upload.name if work.upload else SAMPLES[data].title
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            widgets.show(Paragraph(shorten(name) + _contents(work)))
            controls.button("Remove", actions.remove_table(data, name), key=f"remove.{data}", type="tertiary")
    others = [shorten(file.name) for file in (workspace.saved_tree, workspace.to_predict) if file]
    others += [counted(len(workspace.answers), "answer")] * bool(workspace.answers)
    others += ["a new table's draft"] * (workspace.draft != Workspace().draft)
    if others:
        widgets.show(Paragraph(f"It {'also ' * bool(workspace.tables)}holds {listed(others)}."))


def toolbar() -> None:
    state = session.current().state
    with st.container(horizontal=True, gap="small", wrap=False, width="content", key="toolbar"):
        _travel("Undo", "undo", state.past, actions.UNDO, type="tertiary")
        _travel("Redo", "redo", state.future, actions.REDO, type="tertiary")
        key = f"menu.{st.session_state.setdefault('menu.turn', 0)}"
        menu = st.popover("Workspace", type="tertiary", icon=":material/folder_open:", key=key, on_change="rerun")
    if menu.open:
        with menu, st.container(width=400):
            _list(state.workspace)
            widgets.aside(_KEEPING)
            is_empty = all(workspace == Workspace() for workspace in state.workspaces)
            st.button("Clear the workspace", on_click=_clear, icon=":material/delete:", disabled=is_empty)


def _clear() -> None:
    session.perform(actions.CLEAR)
    st.session_state["menu.turn"] += 1  # a new menu is closed; the old one could miss being told to close


def notices() -> None:
    own = session.own()
    state = own.study.state
    if own.notice:
        with widgets.notice(own.notice):
            st.button("Dismiss", "dismiss.notice", on_click=own.dismiss)
    for data, upload in state.future[-1].workspace.uploads.items() if state.future else ():
        if data not in state.workspace.uploads:
            with widgets.notice(f"Undo has taken {shorten(upload.name)} out of your workspace."):
                controls.button("Bring it back", actions.REDO, key=f"redo.{data}")
    if state.past and state.past[-1].action == actions.CLEAR.name:
        with widgets.notice("The workspace is cleared. Undo can still bring it back, for anyone at this browser."):
            controls.button("Delete it for good", actions.FORGET, icon=":material/delete_forever:")

"""The header's toolbar offers Undo and Redo, and lists what the workspace holds."""

from collections.abc import Callable

import streamlit as st

from treeviz.data.roles import Roles
from treeviz.data.samples import SAMPLES
from treeviz.messages import Text, listed, msg, plural, shorten, tr
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.ui.server import session
from treeviz.ui.server.patches import remounting
from treeviz.ui.widgets import controls, display, preferences
from treeviz.workspace.actions import table_actions, view_actions
from treeviz.workspace.state.workspace import UndoStep, Work, Workspace
from treeviz.workspace.visitors import HOURS_KEPT

_STORAGE_NOTE = msg(
    "Your tables, edits, trees, lectures and answers stay on this server for {hours} hours after you last use it. "
    "Only this browser can open them, and only until you close it. "
    "A link that you share holds only the settings and your changes to the tree.",
    hours=HOURS_KEPT,
)
_HISTORY_BUTTONS = {"undo": (msg("Undo"), view_actions.UNDO), "redo": (msg("Redo"), view_actions.REDO)}


def _history_button(direction: str, steps: tuple[UndoStep, ...]) -> None:
    title, action = _HISTORY_BUTTONS[direction]
    hint = display.label(words.titled(title, steps[-1].action), 80) if steps else None
    controls.button(
        title, action, key=direction, icon=f":material/{direction}:", help=hint, disabled=not steps, type="tertiary"
    )


def _contents(table: Text, work: Work) -> Text:
    """Return a table's name with the kinds of work that the visitor has done on it."""
    edits = sum(len(sheet.edits) for sheet in work.sheets.values())
    kinds = {
        plural("{count} edit", "{count} edits", edits): edits,
        msg("column roles"): any(sheet.roles != Roles() for sheet in work.sheets.values()),
        msg("names of your own"): any(sheet.renamings for sheet in work.sheets.values()),
        msg("a tree made by hand"): work.trees or work.last_trees,
        msg("settings of its own"): work.settings != Work().settings,
        msg("a typed row"): work.typed_row.cells,
        msg("a test file"): work.test_file,
        msg("a title or named segments"): work.captions,
    }
    names = [name for name, is_present in kinds.items() if is_present]
    return msg("{table}, with {work}", table=table, work=listed(names)) if names else table


def _list_workspace(workspace: Workspace) -> None:
    for data, work in workspace.tables.items():
        name = work.upload.name if work.upload else SAMPLES[data].title
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            display.show(Paragraph(_contents(shorten(name), work)))
            controls.button(
                msg("Remove"), table_actions.remove_table(data, name), key=f"remove.{data}", type="tertiary"
            )
    others: list[Text] = [shorten(file.name) for file in (workspace.saved_tree, workspace.to_predict) if file]
    if workspace.answers:
        others.append(plural("{count} answer", "{count} answers", len(workspace.answers)))
    if workspace.lectures:
        others.append(plural("{count} lecture", "{count} lectures", len(workspace.lectures)))
    if workspace.draft != Workspace().draft:
        others.append(msg("a new table's draft"))
    if others:
        sentence = msg("It also holds {work}.") if workspace.tables else msg("It holds {work}.")
        display.show(Paragraph(sentence.given(work=listed(others))))


def toolbar(teaching: Callable[[], None]) -> None:
    """Draw the toolbar. `teaching` draws the Teach menu in its place among the buttons."""
    state = session.current().state
    with st.container(horizontal=True, gap="small", wrap=False, width="content", key="toolbar"):
        _history_button("undo", state.past)
        _history_button("redo", state.future)
        key = remounting.key_of("menu")
        menu = st.popover(tr("Workspace"), type="tertiary", icon=":material/folder_open:", key=key, on_change="rerun")
        teaching()
        preferences.language()
    if menu.open:
        with menu, st.container(width=400):
            _list_workspace(state.workspace)
            display.aside(_STORAGE_NOTE)
            is_empty = all(workspace == Workspace() for workspace in state.workspaces)
            st.button(tr("Clear the workspace"), on_click=_clear, icon=":material/delete:", disabled=is_empty)


def _clear() -> None:
    session.perform(view_actions.CLEAR)
    remounting.reset("menu")  # This closes the menu.


def notices() -> None:
    """Show the session's notice, and say if Undo removed a file or the workspace was just cleared."""
    own = session.own()
    state = own.study.state
    if own.notice:
        with display.notice(own.notice):
            st.button(tr("Dismiss"), "dismiss.notice", on_click=own.dismiss)
    uploads_before_undo = state.future[-1].workspace.uploads if state.future else {}
    for data, upload in uploads_before_undo.items():
        if data not in state.workspace.uploads:
            with display.notice(msg("Undo has taken {file} out of your workspace.", file=shorten(upload.name))):
                controls.button(msg("Bring it back"), view_actions.REDO, key=f"redo.{data}")
    if state.past and state.past[-1].action == view_actions.CLEAR.name:
        with display.notice(msg("The workspace is cleared. Undo can still bring it back, for anyone at this browser.")):
            controls.button(msg("Delete it for good"), view_actions.FORGET, icon=":material/delete_forever:")

"""The Workspace menu lists the visitor's work, says how long it is kept, and lets them take it along or delete it."""

from functools import partial
from typing import Any

import streamlit as st

from treeviz.data.roles import Roles
from treeviz.files.limits import FILE_BYTES, MEGABYTE
from treeviz.messages import Text, listed, msg, plural, sentences, shorten, tr
from treeviz.phrase.document import Paragraph
from treeviz.ui.pages.registry import MENU
from treeviz.ui.server import session
from treeviz.ui.server.patches import remounting
from treeviz.ui.widgets import controls, display
from treeviz.workspace import workspace_file
from treeviz.workspace.actions import table_actions, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.state.workspace import Upload, Work, Workspace
from treeviz.workspace.teacher import go_to_share

NAME = "menu"
_WHO_CAN_OPEN = msg(
    "Only this browser can open it. The address bar holds just the settings and your changes to the tree."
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
        msg("a model"): work.model,
        msg("a title or named segments"): work.captions,
    }
    names = [name for name, is_present in kinds.items() if is_present]
    return msg("{table}, with {work}", table=table, work=listed(names)) if names else table


def _list_workspace(workspace: Workspace) -> None:
    for data, work in workspace.tables.items():
        name = workspace.title_of(data)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            display.show(Paragraph(_contents(shorten(name), work)))
            controls.button(
                msg("Remove"), table_actions.remove_table(data, name), key=f"remove.{data}", type="tertiary"
            )
    others: list[Text] = [shorten(file.name) for file in (workspace.saved_tree, workspace.to_predict) if file]
    if answers := sum(bool(answer.tries) for answer in workspace.answers.values()):
        others.append(plural("{count} answer", "{count} answers", answers))
    if workspace.lectures:
        others.append(plural("{count} lecture", "{count} lectures", len(workspace.lectures)))
    if workspace.draft != Workspace().draft:
        others.append(msg("a new table's draft"))
    if others:
        sentence = msg("It also holds {work}.") if workspace.tables else msg("It holds {work}.")
        display.show(Paragraph(sentence.given(work=listed(others))))


def _close() -> None:
    remounting.reset(NAME)


def _clear() -> None:
    session.perform(view_actions.CLEAR)
    _close()


def _erase() -> None:
    session.own().erase()
    _close()


def _open_links() -> None:
    session.perform(go_to_share(""))
    _close()


def _open_file(upload: Upload) -> Action:
    _close()
    return workspace_file.open_file(MENU.pages, upload)


def erase_button(key: str, **options: Any) -> None:
    """Draw the button that asks whether to delete all the work. The answer is not where a second click would land."""
    question = msg("Delete all your tables, trees, lectures and answers? Undo cannot bring them back.")
    popover = st.popover(tr("Delete it for good"), icon=":material/delete_forever:", key=key, **options)
    with popover, st.container(width=300):
        taught, joined = session.own().links()
        links = msg("Your links go too, with their marks, unless another browser has opened their private link.")
        handed_in = msg("Answers that you have given to a teacher's quiz stay with that teacher.")
        display.show(Paragraph(sentences(question, links if taught else "", handed_in if joined else "")))
        st.button(tr("Yes, delete everything"), f"{key}.yes", on_click=_erase, type="primary")


def show() -> None:
    """Draw what the open menu holds."""
    own = session.own()
    state = own.study.state
    is_empty = state.workspace == Workspace()
    taught, joined = own.links()
    has_work = any(workspace != Workspace() for workspace in state.workspaces)
    display.aside(sentences(own.visitor.promise, _WHO_CAN_OPEN))
    with st.container(horizontal=True, gap="small"):
        make = partial(workspace_file.as_file, state)
        display.download(msg("Download it all"), make, workspace_file.FILE_NAME, "application/zip", disabled=is_empty)
        erase_button(key="menu.erase", disabled=not (has_work or taught or joined or own.visitor.fault))
    if workspace_file.may_be_too_large(state.workspace):
        display.warning(msg("A download of over {size} MB cannot be opened again.", size=FILE_BYTES // MEGABYTE))
    with st.container(key="upload-link-workspace"):
        controls.uploader(msg("Open a downloaded workspace"), "workspace-file", _open_file)
    if taught:
        title = plural("{count} shared link, with any marks", "{count} shared links, with any marks", len(taught))
        st.button(str(title), on_click=_open_links, type="tertiary", icon=":material/link:")
    if not is_empty:
        with st.container(gap="xsmall", key="workspace-list"):
            _list_workspace(state.workspace)
            hint = tr("Undo can bring it back.")
            st.button(tr("Clear the workspace"), help=hint, on_click=_clear, icon=":material/delete:", type="tertiary")

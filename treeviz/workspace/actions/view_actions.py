"""These actions change the settings and the page, start afresh, and move through the Undo history."""

from dataclasses import replace
from typing import Any

from treeviz.messages import Text, msg
from treeviz.workspace.actions.action import Action, with_view
from treeviz.workspace.state import history
from treeviz.workspace.state.changes import changed, for_same_reader, on_page
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.view import DEFAULT_VIEW, SETTINGS, VIEW_FIELDS, View, keys_of
from treeviz.workspace.state.workspace import Override, State, Workspace


@VIEW_FIELDS.alone
def change_view(**changes: Any) -> Action:
    """Change settings. The action can be undone only if one of them declares an `undo` name."""
    name = next((setting.undo for key, setting in SETTINGS.items() if key in changes and setting.undo), "")
    return Action(name, lambda study: with_view(study.state, **changes))


def go_to(page: str) -> Action:
    """Open another page."""
    return Action("", lambda study: replace(study.state, view=on_page(changed(study.view, answering=None), page)))


def active_overrides(state: State) -> dict[str, Override]:
    """Return the table's overrides that the visitor has not replaced with a choice of their own."""
    return {key: each for key, each in state.work.overrides.items() if getattr(state.view, key) == each.here}


@VIEW_FIELDS.after_one
def with_overrides(state: State, /, **changes: Any) -> State:
    """Return the state with settings changed for the table on screen alone. Other tables open as they would have."""
    overrides = active_overrides(state)
    for key in changes:
        if key not in keys_of(Group.PER_TABLE):
            on_other_tables = overrides[key].on_other_tables if key in overrides else getattr(state.view, key)
            overrides[key] = Override(changes[key], on_other_tables)
    overrides = {key: each for key, each in overrides.items() if each.here != each.on_other_tables}
    return with_view(state.with_work(overrides=overrides), node=None, **changes)


@VIEW_FIELDS.after_one
def for_this_table(name: Text, /, **changes: Any) -> Action:
    """Change settings for the table on screen alone."""
    return Action(name, lambda study: with_overrides(study.state, **changes))


def with_view_replaced(state: State, view: View) -> State:
    """Return the state with another view, keeping only the open page and the reader's preferences."""
    return replace(state, view=for_same_reader(state.view, replace(view, page=state.view.page)))


CLEAR = Action(
    msg("clear the workspace"),
    lambda study: with_view_replaced(replace(study.state, workspace=Workspace()), DEFAULT_VIEW),
)
RESTART = Action("", lambda study: with_view_replaced(study.state, DEFAULT_VIEW))
UNDO = Action("", lambda study: history.undone(study.state))
REDO = Action("", lambda study: history.redone(study.state))

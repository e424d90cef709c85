"""Undo and Redo, and the bounds on what one visitor keeps."""

from collections.abc import Hashable
from dataclasses import replace

from treeviz.errors import TreevizError
from treeviz.files.limits import MEGABYTE
from treeviz.messages import Text, msg
from treeviz.workspace.state.changes import (
    for_same_reader,
    on_page,
)
from treeviz.workspace.state.workspace import State, Step, Workspace

MAX_UNDOS = 100
MAX_TABLES = 20
WORKSPACE_BYTES = 400 * MEGABYTE


def size(state: State) -> int:
    return sum(dict(part for workspace in state.workspaces for part in workspace.parts()).values())


def _check(workspace: Workspace) -> None:
    is_over = sum(dict(workspace.parts()).values()) > WORKSPACE_BYTES
    if is_over or len(workspace.uploads) > MAX_TABLES:
        limit = (
            msg("{size} MB", size=WORKSPACE_BYTES // MEGABYTE) if is_over else msg("{count} tables", count=MAX_TABLES)
        )
        raise TreevizError(
            msg("A workspace holds up to {limit}. Remove a table under Workspace, and try again.", limit=limit)
        )


def recorded(action: Text, before: State, after: State) -> State:
    """With a way back. Where there is no room, the oldest steps go, and never the work itself."""
    if (after.workspace, after.view) == (before.workspace, before.view):
        return after
    past = (*before.past, Step(action, before.workspace, before.view))[-MAX_UNDOS:]
    if after.workspace != before.workspace:
        _check(after.workspace)
        parts: dict[Hashable, int] = dict(after.workspace.parts())
        for place in reversed(range(len(past))):
            parts.update(past[place].workspace.parts())
            if sum(parts.values()) > WORKSPACE_BYTES:
                return replace(after, past=past[place + 1 :], future=())
    return replace(after, past=past, future=())


def last_leaves(state: State) -> int | None:
    """The number of leaves that the visitor last asked for, to come back to after trying another kind of size."""
    return next((step.view.leaves for step in reversed(state.past) if isinstance(step.view.leaves, int)), None)


def _travel(state: State, step: Step) -> tuple[State, Step]:
    """The state at a step, on the page that is open, and the step that leads back here."""
    there = replace(
        state, workspace=step.workspace, view=for_same_reader(state.view, on_page(step.view, state.view.page))
    )
    return there, Step(step.action, state.workspace, state.view)


def undone(state: State) -> State:
    if not state.past:
        return state
    there, back = _travel(state, state.past[-1])
    return replace(there, past=state.past[:-1], future=(*state.future, back))


def redone(state: State) -> State:
    if not state.future:
        return state
    there, back = _travel(state, state.future[-1])
    return replace(there, past=(*state.past, back), future=state.future[:-1])

"""This module implements Undo and Redo, and limits how much one visitor can keep."""

from dataclasses import replace

from treeviz.errors import TreevizError
from treeviz.files.limits import MEGABYTE
from treeviz.messages import Text, msg
from treeviz.workspace.state.changes import for_same_reader, on_page
from treeviz.workspace.state.workspace import State, UndoStep, Workspace

MAX_UNDOS = 100
MAX_TABLES = 20
WORKSPACE_BYTES = 400 * MEGABYTE


def _check_limits(before: Workspace, after: Workspace) -> None:
    """Refuse growth beyond a limit. A workspace that was merged after a fault may be beyond one already."""
    if sum(map(len, after.files)) > max(WORKSPACE_BYTES, sum(map(len, before.files))):
        limit = msg("{size} MB", size=WORKSPACE_BYTES // MEGABYTE)
    elif len(after.uploads) > max(MAX_TABLES, len(before.uploads)):
        limit = msg("{count} tables", count=MAX_TABLES)
    else:
        return
    raise TreevizError(
        msg("A workspace holds up to {limit}. Remove a table under Workspace, and try again.", limit=limit)
    )


def recorded(action: Text, before: State, after: State) -> State:
    """Return `after` with a step that lets Undo lead back to `before`.

    If the files in the history would take too much memory, its oldest steps are dropped. The current work never is.
    """
    if (after.workspace, after.view) == (before.workspace, before.view):
        return after
    past = (*before.past, UndoStep(action, before.workspace, before.view))[-MAX_UNDOS:]
    if after.workspace != before.workspace:
        _check_limits(before.workspace, after.workspace)
        files = after.workspace.files
        for place in reversed(range(len(past))):
            files |= past[place].workspace.files
            if sum(map(len, files)) > WORKSPACE_BYTES:
                return replace(after, past=past[place + 1 :], future=())
    return replace(after, past=past, future=())


def last_leaves(state: State) -> int | None:
    """Return the number of leaves that the visitor last asked for, to restore it after another kind of size."""
    return next((step.view.leaves for step in reversed(state.past) if isinstance(step.view.leaves, int)), None)


def _jump_to(state: State, step: UndoStep) -> tuple[State, UndoStep]:
    """Return the state at a step, on the page that is open now, and the step that leads back."""
    there = replace(
        state, workspace=step.workspace, view=for_same_reader(state.view, on_page(step.view, state.view.page))
    )
    return there, UndoStep(step.action, state.workspace, state.view)


def undone(state: State) -> State:
    if not state.past:
        return state
    there, back = _jump_to(state, state.past[-1])
    return replace(there, past=state.past[:-1], future=(*state.future, back))


def redone(state: State) -> State:
    if not state.future:
        return state
    there, back = _jump_to(state, state.future[-1])
    return replace(there, past=(*state.past, back), future=state.future[:-1])

"""These actions edit the cells of a table, or of the draft of a new one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from treeviz.data.edits import Edits, text_at
from treeviz.messages import Text, msg
from treeviz.workspace.actions.action import Action, with_sheet, with_workspace
from treeviz.workspace.actions.start_trees import with_tree_carried_over
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.changes import reset_after
from treeviz.workspace.state.keywords import FieldsOf
from treeviz.workspace.state.settings import Change
from treeviz.workspace.state.values import Mine
from treeviz.workspace.state.workspace import Draft, State


def _with_edits_switched(state: State, is_used: bool) -> State:
    """Return the state with the visitor's edits to a sample switched on or off."""
    mine = state.view.mine | {Mine.EDITS} if is_used else state.view.mine - {Mine.EDITS}
    if mine != state.view.mine:
        state = replace(state, view=reset_after(replace(state.view, mine=mine), Change.ROWS))
    return state.with_work(in_use=mine - {Mine.SAVED})


def _with_original_values(study: Study, edits: Edits) -> Edits:
    """Return the edits with each value that was typed under its new name given as the file has it."""
    originals = {place: {new: old for old, new in each.items()} for place, each in study.new_labels.items()}
    respelled = dict(set(edits.respelled(originals).typed) - set(edits.typed))
    return edits.typing(respelled, lambda cell: text_at(study.original.frame, cell))


def edit_cells(change: Callable[[Study], Edits], name: Text = msg("edit cells")) -> Action:
    def apply(study: Study) -> State:
        edits = _with_original_values(study, change(study))
        state = with_sheet(study, edits=edits)
        state = replace(state, view=reset_after(state.view, Change.ROWS))
        return with_tree_carried_over(study, state if study.view.is_own else _with_edits_switched(state, bool(edits)))

    return Action(name, apply)


def use_edits(is_used: bool) -> Action:
    """Show a sample with the visitor's edits, or without. They stay in the workspace."""
    name = msg("use your edits") if is_used else msg("switch off your edits")
    return Action(name, lambda study: with_tree_carried_over(study, _with_edits_switched(study.state, is_used)))


@FieldsOf(Draft).alone
def write_draft(**changes: Any) -> Action:
    return Action(
        msg("type a new table"),
        lambda study: with_workspace(study.state, draft=replace(study.state.workspace.draft, **changes)),
    )


def edit_draft(change: Callable[[Edits], Edits]) -> Action:
    """Change the cells of the new table that is being typed."""

    def apply(study: Study) -> State:
        # The suggested column names become fixed text now, and no longer follow the page's language.
        draft = study.state.workspace.draft
        return write_draft(cells=change(draft.cells), names=str(draft.names)).apply(study)

    return Action(msg("type a new table"), apply)

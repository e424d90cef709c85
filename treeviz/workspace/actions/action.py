"""This module defines `Action`, and the helpers with which an action builds the next state."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from treeviz.messages import Text, msg, shorten
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.changes import changed
from treeviz.workspace.state.keywords import FieldsOf
from treeviz.workspace.state.view import VIEW_FIELDS
from treeviz.workspace.state.workspace import Sheet, State, Upload, Work, Workspace

Item = TypeVar("Item")


@dataclass(frozen=True)
class Action:
    """An `Action` computes the next state from a `Study` of the current one. One that has a name can be undone."""

    name: Text  # completes "Undo: ..."
    apply: Callable[[Study], State]
    brings: Work | None = None  # the file that it opens, to offer other options if it is refused


def name_for_opening(upload: Upload) -> Text:
    """Return the name of the action that opens this file."""
    return msg("open {file}", file=shorten(upload.name))


def with_item_moved(items: tuple[Item, ...], place: int, to: int) -> tuple[Item, ...]:
    """Return the items with the one at `place` put at the position `to`."""
    others = items[:place] + items[place + 1 :]
    return others[:to] + items[place : place + 1] + others[to:]


@VIEW_FIELDS.after_one
def with_view(state: State, /, **changes: Any) -> State:
    """Return the state with these settings changed, and with those reset that the change leaves meaningless."""
    return replace(state, view=changed(state.view, **changes))


@FieldsOf(Workspace).after_one
def with_workspace(state: State, /, **changes: Any) -> State:
    """Return the state with these fields of the workspace replaced."""
    return replace(state, workspace=replace(state.workspace, **changes))


@FieldsOf(Sheet).after_one
def with_sheet(study: Study, /, **changes: Any) -> State:
    """Return the state with these fields replaced in the sheet on screen."""
    sheets = {**study.state.work.sheets, study.shape: replace(study.sheet, **changes)}
    return study.state.with_work(sheets={shape: sheet for shape, sheet in sheets.items() if sheet != Sheet()})

"""What was typed into a grid or drawn on the plane, on its way from the browser to the workspace."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import pandas as pd

from treeviz.data.edits import Cell, Edits
from treeviz.errors import TreevizError
from treeviz.messages import msg, plural
from treeviz.ui import actions, components, session
from treeviz.ui.actions import Action
from treeviz.ui.study import Study
from treeviz.ui.workspace import State

DRAFT = ""  # in place of a table's `data`
MOST_ROWS = 500
LONGEST_TEXT = 1_000

# Each has a row, with a column and its text unless the row is deleted, or else all the points of a drawing.
Changes = Sequence[Mapping[str, Any]]


def _after(changes: Changes, texts: pd.DataFrame, edits: Edits) -> Edits:
    def before(cell: Cell) -> str:
        return texts.at[cell] if cell[0] in texts.index and cell[1] in texts.columns else ""

    typed = {(int(each["row"]), int(each["column"])): str(each["text"]) for each in changes if "column" in each}
    edits = edits.typing(typed, before).deleting(int(each["row"]) for each in changes if "column" not in each)
    if len(edits.rows(len(texts))) > MOST_ROWS or any(len(text) > LONGEST_TEXT for text in typed.values()):
        raise TreevizError(
            msg(
                "The editor holds {rows} rows, and {length:,} characters a cell. Upload a file.",
                rows=MOST_ROWS,
                length=LONGEST_TEXT,
            )
        )
    return edits


def _too_wide(excess: int) -> Action:
    def refuse(_: Study) -> State:
        raise TreevizError(
            plural(
                "The pasted block is {count} column too wide for the grid. Paste it further left, or under New table.",
                "The pasted block is {count} columns too wide for the grid. Paste it further left, or under New table.",
                excess,
            )
        )

    return Action("", refuse)


def _typing(table: str, changes: Changes) -> Action:
    if excess := changes[0].get("excess"):
        return _too_wide(int(excess))
    if table == DRAFT:
        return actions.edit_draft(lambda edits: _after(changes, pd.DataFrame(), edits))
    return actions.on_table(table, actions.edit_cells(lambda study: _after(changes, study.texts, study.edits)))


def _drawing(table: str, changes: Changes) -> Action:
    """Of one stroke, which is sent again and again while it lasts."""
    task, points = changes[-1]["task"], changes[-1]["points"][:MOST_ROWS]
    return actions.draw(table, task, points, is_new_stroke=changes[0]["stroke"] == changes[0]["serial"])


def confirmed() -> int:
    """The serial number of the last change that was taken."""
    return session.own().typed_serial


def _take(sent: Changes) -> None:
    last = confirmed()
    new = (each for each in sent if each["serial"] > last)
    # Typing and deleting keep their order, since a new row can take the number of a deleted one.
    kinds = groupby(new, lambda each: (each["table"], each.get("stroke"), "column" in each, "excess" in each))
    for (table, stroke, *_), group in kinds:
        changes = list(group)
        session.own().typed.append((_drawing if stroke else _typing)(table, changes))
        session.own().typed_serial = changes[-1]["serial"]


def mount() -> None:
    components.mount("outbox", "outbox", {"confirmed": confirmed()}, changes=_take)

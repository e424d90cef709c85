"""What was typed into a grid or drawn on the plane, on its way from the browser to the workspace."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import pandas as pd

from treeviz.data.edits import Edits, text_at
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.messages import msg, plural
from treeviz.ui.server import session
from treeviz.ui.widgets import components
from treeviz.workspace.actions import actions
from treeviz.workspace.actions.actions import Action

DRAFT = ""  # in place of a table's `data`
MAX_TYPED_CELLS, MAX_TEXT_LENGTH = 20_000, 1_000
MAX_DRAWN_POINTS = 500
_TOO_MUCH = msg("The editor holds {cells:,} typed cells of up to {length:,} characters. Make this change in a file.")

# Each has a row, with a column and its text unless the row is deleted, or else all the points of a drawing.
# A pasted cell beyond the rows that the browser has tells how far `below` the last of them it goes.
Changes = Sequence[Mapping[str, Any]]


def _after(changes: Changes, frame: pd.DataFrame, edits: Edits) -> Edits:
    if excess := changes[0].get("excess"):
        too_wide = plural(
            "The pasted block is {count} column too wide for the grid. Paste it further left, or under New table.",
            "The pasted block is {count} columns too wide for the grid. Paste it further left, or under New table.",
            int(excess),
        )
        raise TreevizError(too_wide)
    rows = edits.rows(len(frame))
    first_new = int(rows.max(initial=-1)) + 1

    def row_of(change: Mapping[str, Any]) -> int:
        if not change.get("below"):
            return int(change["row"])
        place = int(rows.searchsorted(change["row"], "right")) - 1 + int(change["below"])
        return rows.item(place) if place < len(rows) else first_new + place - len(rows)

    typed = {(row_of(each), int(each["column"])): str(each["text"]) for each in changes if "column" in each}
    edits = edits.typing(typed, partial(text_at, frame))
    edits = edits.deleting(row_of(each) for each in changes if "column" not in each)
    if len(edits.typed) > MAX_TYPED_CELLS or any(len(text) > MAX_TEXT_LENGTH for text in typed.values()):
        raise TreevizError(_TOO_MUCH.given(cells=MAX_TYPED_CELLS, length=MAX_TEXT_LENGTH))
    limits.check_shape(len(edits.rows(len(frame))), frame.shape[1])
    return edits


def _typing(table: str, changes: Changes) -> Action:
    if table == DRAFT:
        return actions.edit_draft(lambda edits: _after(changes, pd.DataFrame(), edits))
    return actions.on_table(table, actions.edit_cells(lambda study: _after(changes, study.original.frame, study.edits)))


def _drawing(table: str, changes: Changes) -> Action:
    """Of one stroke, which is sent again and again while it lasts."""
    task, points = changes[-1]["task"], changes[-1]["points"][:MAX_DRAWN_POINTS]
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

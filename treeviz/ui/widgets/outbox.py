"""The outbox carries what is typed into a grid or drawn on the plane from the browser to the workspace."""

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
from treeviz.workspace.actions import cell_actions, table_actions
from treeviz.workspace.actions.action import Action

DRAFT = ""  # This names the draft of a new table, where other tables are named by their `data`.
MAX_TYPED_CELLS, MAX_TEXT_LENGTH = 20_000, 1_000
MAX_DRAWN_POINTS = 500
_TOO_MUCH = msg("The editor holds {cells:,} typed cells of up to {length:,} characters. Make this change in a file.")

# A change holds a row, a column and a text; only a row, if that row is deleted; or all the points of a drawing.
# If a pasted cell lies beyond the rows that the browser has, `below` says how far beyond the last of them.
Changes = Sequence[Mapping[str, Any]]


def _with_changes(changes: Changes, frame: pd.DataFrame, edits: Edits) -> Edits:
    """Return the edits with these changes applied, or raise an error if they exceed a limit."""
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
        position = int(rows.searchsorted(change["row"], "right")) - 1 + int(change["below"])
        return rows.item(position) if position < len(rows) else first_new + position - len(rows)

    typed = {(row_of(each), int(each["column"])): str(each["text"]) for each in changes if "column" in each}
    edits = edits.typing(typed, partial(text_at, frame))
    edits = edits.deleting(row_of(each) for each in changes if "column" not in each)
    if len(edits.typed) > MAX_TYPED_CELLS or any(len(text) > MAX_TEXT_LENGTH for text in typed.values()):
        raise TreevizError(_TOO_MUCH.given(cells=MAX_TYPED_CELLS, length=MAX_TEXT_LENGTH))
    limits.check_shape(len(edits.rows(len(frame))), frame.shape[1])
    return edits


def _typing(table: str, changes: Changes) -> Action:
    """Return the action that applies typed cells or deleted rows to a table or to the draft."""
    if table == DRAFT:
        return cell_actions.edit_draft(lambda edits: _with_changes(changes, pd.DataFrame(), edits))
    return table_actions.on_table(
        table, cell_actions.edit_cells(lambda study: _with_changes(changes, study.original.frame, study.edits))
    )


def _drawing(table: str, changes: Changes) -> Action:
    """Return the action for one stroke of the brush. The browser sends a stroke repeatedly while it lasts."""
    task, points = changes[-1]["task"], changes[-1]["points"][:MAX_DRAWN_POINTS]
    return table_actions.draw(table, task, points, is_new_stroke=changes[0]["stroke"] == changes[0]["serial"])


def confirmed() -> int:
    """Return the serial number of the last change that the server has received."""
    return session.own().typed_serial


def _receive(sent: Changes) -> None:
    """Queue an action for each run of similar changes that has not been received before."""
    last = confirmed()
    new = (each for each in sent if each["serial"] > last)
    # Typing and deleting keep their order, since a new row can take the number of a deleted one.
    kinds = groupby(new, lambda each: (each["table"], each.get("stroke"), "column" in each, "excess" in each))
    for (table, stroke, *_), group in kinds:
        changes = list(group)
        if stroke:
            session.own().typed.append(_drawing(table, changes))
        else:
            session.own().typed.append(_typing(table, changes))
        session.own().typed_serial = changes[-1]["serial"]


def mount() -> None:
    components.mount("outbox", "outbox", {"confirmed": confirmed()}, changes=_receive)

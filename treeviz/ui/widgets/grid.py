"""This module draws a grid of cells to type into.

Streamlit's own editor loses keystrokes to a redraw, and cannot mark a cell.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from treeviz.data.edits import Cell, Edits, Spellings
from treeviz.messages import Text, msg_as, plural, tr
from treeviz.ui.server import session
from treeviz.ui.widgets import components, outbox

PAGE_ROWS, PAGE_COLUMNS = 100, 40
SPARE_ROWS = 30  # These are sent hidden on either side of a page, so that typing can go on while the page turns.


def _page(name: Text, start: int, size: int, count: int) -> dict[str, Any]:
    """Describe the rows or the columns on screen. `start` counts from 1, and may lie beyond the table."""
    first = min(start, count) - 1 if count > size else 0
    stop = min(first + size, count)
    rest = tr("to {last:,} of {count:,}", last=stop, count=count)
    return {"first": first, "stop": stop, "size": size, "count": count, "name": str(name), "rest": rest}


def _turn_page(corner: Sequence[int]) -> None:
    session.update(corner=(max(1, int(corner[0])), max(1, int(corner[1]))))


def show(
    table: str, names: Sequence[str], frame: pd.DataFrame, edits: Edits, labels: Spellings, faults: Mapping[Cell, Text]
) -> None:
    """Show one page of a frame with its edits. Typed cells come back through the outbox, labelled with `table`."""
    ids, (top, left) = edits.rows(len(frame)), session.current().view.corner
    down = _page(msg_as("before their numbers", "Rows"), top, PAGE_ROWS, len(ids))
    across = _page(msg_as("before their numbers", "Columns"), left, PAGE_COLUMNS, len(names))
    offset, columns = max(0, down["first"] - SPARE_ROWS), range(across["first"], across["stop"])
    sent = ids[offset : down["stop"] + SPARE_ROWS].tolist()
    words = {"delete": tr("Delete row {number}", number="#"), "add": tr("Add a row")}
    words |= {"back": tr("Previous"), "on": tr("Next")}
    data = {
        "table": table,
        "columns": [names[column] for column in columns],
        "rows": list(zip(sent, edits.texts(frame, sent, columns, labels), strict=True)),
        "offset": offset,
        "pages": [down, across],
        "edited": [cell for cell, _ in edits.typed if len(frame) and sent[0] <= cell[0] <= sent[-1]],
        "faults": [(cell, int(ids.searchsorted(cell[0])), str(fault)) for cell, fault in faults.items()],
        "words": words | {"show": str(plural("Show it", "Show them ({count})", len(faults)))},
        "confirmed": outbox.confirmed(),
    }
    components.mount("grid", f"cells.{table}.{len(names)}", data, action=_turn_page)

"""A grid of cells to type into. Streamlit's own editor loses keystrokes to a redraw, and cannot mark a cell."""

from collections.abc import Mapping, Sequence

import pandas as pd

from treeviz.data.edits import Cell, Edits
from treeviz.messages import Text, tr
from treeviz.ui import components, outbox

MOST_COLUMNS = 40
LEAST_ROWS = 6  # with the blank ones


def cells(texts: pd.DataFrame, edits: Edits) -> pd.DataFrame:
    """With the edits as they were typed."""
    shown = texts.reindex(edits.rows(len(texts)), fill_value="").astype(object)
    for (row, column), text in edits.typed:
        if row in shown.index and column in shown.columns:
            shown.at[row, column] = text
    return shown


def show(
    table: str, names: Sequence[str], texts: pd.DataFrame, edits: Edits, *, faults: Mapping[Cell, Text], height: int
) -> None:
    """`texts` are the cells before any edit. What is typed comes back through the outbox, addressed to `table`."""
    data = {
        "table": table,
        "columns": list(names),
        "rows": list(cells(texts, edits).itertuples(name=None)),
        "edited": [cell for cell, _ in edits.typed] if len(texts) else [],
        "faults": [(cell, str(fault)) for cell, fault in faults.items()],
        "deleteRow": tr("Delete row {number}", number="#"),
        "confirmed": outbox.confirmed(),
        "leastRows": LEAST_ROWS,
        "height": height,
    }
    components.mount("grid", f"cells.{table}.{len(names)}", data)

"""A grid of cells to type into. Streamlit's own editor loses keystrokes to a redraw, and cannot mark a cell."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from treeviz.data.edits import Cell, Edits
from treeviz.errors import TreevizError
from treeviz.ui import components

MOST_ROWS = 500
MOST_COLUMNS = 40
LEAST_ROWS = 6  # with the blank ones
LONGEST_TEXT = 1_000


def cells(texts: pd.DataFrame, edits: Edits) -> pd.DataFrame:
    """With the edits as they were typed."""
    shown = texts.reindex(edits.rows(len(texts)), fill_value="").astype(object)
    for (row, column), text in edits.typed:
        if row in shown.index and column in shown.columns:
            shown.at[row, column] = text
    return shown


def _after(changes: Sequence[Mapping[str, Any]], texts: pd.DataFrame, edits: Edits) -> Edits:
    def before(cell: Cell) -> str:
        return texts.at[cell] if cell[0] in texts.index else ""

    typed = {(int(each["row"]), int(each["column"])): str(each["text"]) for each in changes if "column" in each}
    edits = edits.typing(typed, before).deleting(int(each["row"]) for each in changes if "column" not in each)
    if len(edits.rows(len(texts))) > MOST_ROWS or any(len(text) > LONGEST_TEXT for text in typed.values()):
        raise TreevizError(f"The editor holds {MOST_ROWS} rows, and {LONGEST_TEXT:,} characters a cell. Upload a file.")
    return edits


def show(
    key: str,
    names: Sequence[str],
    texts: pd.DataFrame,
    edits: Edits,
    on_change: Callable[[Callable[[Edits], Edits]], None],
    *,
    faults: Mapping[Cell, str],
    height: int,
) -> None:
    """`texts` are the cells before any edit. `on_change` is given the function from the edits so far to the next."""
    confirmed = f"{key}.confirmed"

    def take() -> None:
        sent = st.session_state[key].get("changes") or []
        if changes := [each for each in sent if each["serial"] > st.session_state.get(confirmed, 0)]:
            on_change(lambda so_far: _after(changes, texts, so_far))
            st.session_state[confirmed] = changes[-1]["serial"]

    data = {
        "key": key,
        "columns": list(names),
        "rows": list(cells(texts, edits).itertuples(name=None)),
        "edited": [cell for cell, _ in edits.typed] if len(texts) else [],
        "faults": list(faults.items()),
        "confirmed": st.session_state.get(confirmed, 0),
        "leastRows": LEAST_ROWS,
        "height": height,
    }
    components.mount("grid", key=key, data=data, on_changes_change=take)

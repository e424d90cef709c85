"""This module finds the rows within a table that are not data: comments, remarks and repeats of the header."""

import numpy as np
import pandas as pd

from treeviz.arrays import Bools
from treeviz.files.cells import VALUES, Cells, filled, holds_values, kind_of
from treeviz.files.grid import first_known, rows_at
from treeviz.files.strings import has_letters, is_filled
from treeviz.files.text import PADDING

_MAX_REMARKS = 1_000  # with more one-cell rows than this, the table is merely sparse
_LAST_ROWS = 6  # only in these last rows may a remark have several cells


def comments(columns: list[pd.Series], is_short: Bools) -> Bools:
    return is_short & columns[0].str.startswith("#").to_numpy()


def repeats(columns: list[pd.Series], header: list[Cells]) -> Bools:
    """Mark the rows that are the same as a row of the header, in any letter case."""
    is_marked = np.zeros(len(columns[0]), dtype=bool)
    for names in header:
        if len(filled(names)) < 2 or all(kind_of(name) in VALUES for name in filled(names)):
            continue
        if names[0][:1].isalpha() and not has_letters(columns[0]):
            continue
        rows = np.flatnonzero(columns[0].str.lower().str.startswith(names[0].lower()).to_numpy())
        for cells, name in zip(columns, names, strict=False):
            if len(rows):
                rows = rows[(cells.iloc[rows].str.strip(PADDING).str.lower() == name.lower()).to_numpy()]
        is_marked[rows] = True
    return is_marked


def remarks(columns: list[pd.Series], typical_cells: int) -> Bools:
    """Mark the rows that are titles or notes.

    Such a row has a single text cell that its column does not otherwise hold, or is a line of captions near the end.
    `typical_cells` is how many cells a row of data fills.
    """
    counts = np.sum([is_filled(cells) for cells in columns], axis=0)
    is_marked, is_last = np.zeros(len(counts), dtype=bool), np.arange(len(counts)) >= len(counts) - _LAST_ROWS
    rows = np.flatnonzero(((counts == 1) & (typical_cells > 1)) | (is_last & (counts > 1)))
    if not 0 < len(rows) <= _MAX_REMARKS:
        return is_marked
    labels: dict[int, set[str]] = {}  # the labels that the other rows have, by column
    for row, cells in zip(rows, rows_at(columns, rows), strict=True):
        kinds = [kind_of(cell) for cell in filled(cells)]
        is_signature = kinds[:1] == ["caption"] and kinds.count("caption") > 1  # as in "By:", "Ann", "Date:", ...
        if not is_signature and kinds not in (["caption"], ["word"]):
            continue
        position = cells.index(filled(cells)[0])
        if is_signature:  # unless the column's data look like that too
            is_marked[row] = "caption" not in map(
                kind_of, first_known(columns[position].iloc[: max(1, row - _LAST_ROWS)])
            )
            continue
        if position not in labels:
            others = columns[position][counts > 1]
            labels[position] = set() if holds_values(first_known(others)) else set(others.str.strip(PADDING).unique())
        is_marked[row] = cells[position] not in labels[position]
    return is_marked

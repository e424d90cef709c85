"""The rows of a file as they are written, before any is known to be a title, the header or data."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa

from treeviz.arrays import Ints
from treeviz.files import limits
from treeviz.files.cells import MISSING, Cells, filled
from treeviz.files.raw import Declared
from treeviz.files.text import trimmed
from treeviz.messages import Text

Row = tuple[int, Cells]  # with its line number

HEAD_ROWS = 200  # that show what a file is like
_CHUNK_ROWS = 500
_ROW_TYPE = pa.list_(pa.large_string())
_RULE = re.compile(r"[:+| ]*(?:[-=]{3}|-:)[-=:+| ]*")


@dataclass(frozen=True, eq=False)
class Grid:
    lines: Ints
    places: Ints  # as a spreadsheet would show the rows, from 0 and counting the empty ones
    rows: pa.ChunkedArray  # a list of cells for each line
    notes: tuple[Text, ...] = ()
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    doubtful_encoding: str = ""
    declared: tuple[Declared, ...] = ()  # if the format describes its columns apart from the rows

    def head(self, count: int = HEAD_ROWS) -> list[Cells]:
        return [[trimmed(cell) for cell in cells] for cells in self.rows[:count].to_pylist()]


def first_known(column: pd.Series) -> Cells:
    """The cells that show what a column of text is like."""
    return [cell for cell in map(trimmed, column.head(HEAD_ROWS)) if cell not in MISSING]


def _with_content(rows: Iterable[Row]) -> Iterator[tuple[int, int, Cells]]:
    """The line, place and cells of each row that is not empty, and not a rule such as ---|---."""
    rules = cell_count = 0
    for place, (line, cells) in enumerate(rows):
        cell_count += len(cells)
        if len(cells) > limits.COLUMNS or cell_count > limits.CELLS:
            limits.check_shape(0, len(cells))
            limits.check_cells(cell_count - HEAD_ROWS * limits.COLUMNS)
        if cells and cells[0][-1:].isalnum():
            yield line, place - rules, cells
        elif trimmed("".join(cells)):
            if all(map(_RULE.fullmatch, filled(cells))):
                rules += 1
            else:
                yield line, place - rules, cells


def packed(rows: Iterable[Row]) -> tuple[Ints, Ints, pa.ChunkedArray]:
    """The first fields of a Grid. A chunk at a time, since Python's strings take several times Arrow's memory."""
    kept, lines, places, chunks = _with_content(rows), list[int](), list[int](), []
    while chunk := list(islice(kept, _CHUNK_ROWS)):
        some_lines, some_places, cells = zip(*chunk, strict=True)
        lines += some_lines
        places += some_places
        limits.check_shape(len(lines) - HEAD_ROWS, 1)
        chunks.append(pa.concat_arrays([pa.array(cells, _ROW_TYPE)]))  # a copy, without the room to grow
    return np.array(lines, dtype=np.int64), np.array(places, dtype=np.int64), pa.chunked_array(chunks, _ROW_TYPE)

"""The rows of a file as they are written, before any is known to be a title, the header or data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa

from treeviz.arrays import Ints
from treeviz.files import limits
from treeviz.files.cells import Cells, filled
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
    rows: pa.ChunkedArray  # a list of cells for each line
    notes: tuple[Text, ...] = ()
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    declared: tuple[str, ...] = ()  # the names of the columns, if the format has a place for them
    is_text: tuple[bool, ...] = ()  # for each declared column

    def head(self) -> list[Cells]:
        return [[trimmed(cell) for cell in cells] for cells in self.rows[:HEAD_ROWS].to_pylist()]


def _has_content(row: Row) -> bool:
    """Not empty, and not a rule such as ---|---."""
    cells = row[1]
    if len(cells) > limits.COLUMNS:
        limits.check_shape(0, len(cells))
    if cells and cells[0][-1:].isalnum():
        return True
    return bool(trimmed("".join(cells))) and not all(map(_RULE.fullmatch, filled(cells)))


def packed(rows: Iterable[Row]) -> tuple[Ints, pa.ChunkedArray]:
    """The lines and rows of a Grid. A chunk at a time, since Python's strings take several times Arrow's memory."""
    rows, lines, chunks = filter(_has_content, rows), list[int](), []
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        numbers, cells = zip(*chunk, strict=True)
        lines += numbers
        limits.check_shape(len(lines) - HEAD_ROWS, min(map(len, cells)))
        chunks.append(pa.concat_arrays([pa.array(cells, _ROW_TYPE)]))  # a copy, without the room to grow
    return np.array(lines, dtype=np.int64), pa.chunked_array(chunks, _ROW_TYPE)

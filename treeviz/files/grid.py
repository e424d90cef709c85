"""The rows of a file as they are written, before any is known to be a title, the header or data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Any

import numpy as np
import pandas as pd

from treeviz.arrays import Ints
from treeviz.files import limits
from treeviz.files.blocks import Block, Blocks, Even, Ragged
from treeviz.files.cells import MISSING, Cells, filled
from treeviz.files.raw import Declared
from treeviz.files.text import PADDING, trimmed
from treeviz.messages import Text

Row = tuple[int, Cells]  # with its line number
Rows = Iterable[tuple[int, Cells | Even]]  # some of which may come in a block, with the number of its first line

HEAD_ROWS = 200  # that show what a file is like
_CHUNK_ROWS = 500
_RULE = re.compile(r"[:+| ]*(?:[-=]{3}|-:)[-=:+| ]*")
FILLER = PADDING + "-=:+|"  # all that an empty row or a rule is made of


@dataclass(frozen=True, eq=False)
class Grid:
    lines: Ints
    places: Ints  # as a spreadsheet would show the rows, from 0 and counting the empty ones
    rows: Blocks
    notes: tuple[Text, ...] = ()
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    has_plain_numbers: bool = False  # these two are as in Raw
    hides_percentages: bool = False
    doubtful_encoding: str = ""
    declared: tuple[Declared, ...] = ()  # if the format describes its columns apart from the rows

    def head(self, count: int = HEAD_ROWS) -> list[Cells]:
        return [[trimmed(cell) for cell in cells] for cells in self.rows.head(count)]

    def only(self, stretches: Sequence[range]) -> "Grid":
        kept = np.concatenate([np.arange(rows.start, rows.stop) for rows in stretches])
        return replace(self, lines=self.lines[kept], places=self.places[kept], rows=self.rows.only(stretches))

    def after(self, start: int) -> "Grid":
        return self.only([range(start, len(self.lines))])


def first_known(column: pd.Series, rows: int = HEAD_ROWS) -> Cells:
    """The cells that show what a column of text is like."""
    return [cell for cell in map(trimmed, column.head(rows).tolist()) if cell not in MISSING]


def rows_at(columns: Sequence[pd.Series], rows: Ints) -> list[Cells]:
    some = [cells.iloc[rows].tolist() for cells in columns] if len(rows) else []
    return [list(map(trimmed, cells)) for cells in zip(*some, strict=True)]


def _with_content(rows: Rows) -> Iterator[tuple[int, int, Any]]:
    """The line, place and cells of each row that is not empty, and not a rule such as ---|---. A block has neither."""
    place = cell_count = 0
    for line, cells in rows:
        height, width = (len(cells), cells.width) if isinstance(cells, Even) else (1, len(cells))
        cell_count += height * width
        if width > limits.COLUMNS or cell_count > limits.CELLS:
            limits.check_shape(0, width)
            limits.check_cells(cell_count - HEAD_ROWS * limits.COLUMNS)
        if isinstance(cells, Even) or (cells and cells[0][-1:].isalnum()):
            yield line, place, cells
        elif trimmed("".join(cells)):
            if all(map(_RULE.fullmatch, filled(cells))):
                continue  # and it takes no place
            yield line, place, cells
        place += height


def _in_blocks(rows: Rows) -> Iterator[tuple[Ints, Ints, Block]]:
    """With the lines and places of their rows. A chunk at a time, since Python's strings take much memory."""
    for kind, kept in groupby(_with_content(rows), lambda row: type(row[2])):
        if kind is Even:
            for line, place, block in kept:
                yield line + np.arange(len(block)), place + np.arange(len(block)), block
        else:
            while chunk := list(islice(kept, _CHUNK_ROWS)):
                lines, places, cells = zip(*chunk, strict=True)
                yield np.array(lines), np.array(places), Ragged.of(cells)


def packed(rows: Rows) -> tuple[Ints, Ints, Blocks]:
    """The first fields of a Grid."""
    lines, places, blocks, count = [np.empty(0, np.int64)], [np.empty(0, np.int64)], [], 0
    for some_lines, some_places, block in _in_blocks(rows):
        count += len(block)
        limits.check_shape(count - HEAD_ROWS, 1)
        lines.append(some_lines)
        places.append(some_places)
        blocks.append(block)
    return np.concatenate(lines), np.concatenate(places), Blocks(tuple(blocks))

"""The rows of a file as they are written, before any is known to be a title, the header or data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, groupby, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treeviz.arrays import Ints
from treeviz.files import limits
from treeviz.files.blocks import Block, Even, Ragged
from treeviz.files.cells import MISSING, Cells, filled
from treeviz.files.raw import Declared, Provenance
from treeviz.files.strings import TEXT, as_series
from treeviz.files.text import PADDING, trimmed
from treeviz.messages import Text

Row = tuple[int, Cells]  # with its line number
Rows = Iterable[tuple[int, Cells | Even]]  # some of which may come in a block, with the number of its first line

HEAD_ROWS = 200  # that show what a file is like
_CHUNK_ROWS = 500
_RULE = re.compile(r"[:+| ]*(?:[-=]{3}|-:)[-=:+| ]*")
FILLER = PADDING + "-=:+|"  # all that an empty row or a rule is made of


@dataclass(frozen=True, eq=False)
class Grid(Provenance):
    lines: Ints
    places: Ints  # as a spreadsheet would show the rows, from 0 and counting the empty ones
    blocks: tuple[Block, ...]  # all the rows, in their order
    notes: tuple[Text, ...] = ()
    declared: tuple[Declared, ...] = ()  # if the format describes its columns apart from the rows

    def head(self, count: int = HEAD_ROWS) -> list[Cells]:
        rows = chain.from_iterable(block.head(count) for block in self.blocks)
        return [[trimmed(cell) for cell in cells] for cells in islice(rows, count)]

    def only(self, stretches: Sequence[range]) -> "Grid":
        kept = np.concatenate([np.arange(rows.start, rows.stop) for rows in stretches])
        starts = [0, *accumulate(map(len, self.blocks))]
        blocks = tuple(
            block.between(max(rows.start - start, 0), rows.stop - start)
            for rows in filter(None, stretches)
            for start, block in zip(starts, self.blocks, strict=False)
            if start < rows.stop and rows.start < start + len(block)
        )
        return replace(self, lines=self.lines[kept], places=self.places[kept], blocks=blocks)

    def after(self, start: int) -> "Grid":
        return self.only([range(start, len(self.lines))])

    def lengths(self) -> Ints:
        return np.concatenate([np.empty(0, np.int64), *(block.lengths() for block in self.blocks)])

    def columns(self, width: int) -> list[pd.Series]:
        """Short rows get empty cells, and long ones are cut."""
        pieces = [block.columns(width) for block in self.blocks]
        return [as_series(pa.chunked_array([each[k] for each in pieces], TEXT)) for k in range(width)]

    def first_too_long(self, width: int) -> int | None:
        """The first row that has more than padding past so many cells."""
        start = 0
        for block in self.blocks:
            if block.lengths().max() > width:
                is_too_long = pc.not_equal(pc.utf8_trim(block.surplus(width), PADDING), "")
                if (row := pc.index(is_too_long, True).as_py()) >= 0:
                    return start + row
            start += len(block)
        return None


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


def packed(rows: Rows) -> tuple[Ints, Ints, tuple[Block, ...]]:
    """The first fields of a Grid."""
    lines, places, blocks, count = [np.empty(0, np.int64)], [np.empty(0, np.int64)], [], 0
    for some_lines, some_places, block in _in_blocks(rows):
        count += len(block)
        limits.check_shape(count - HEAD_ROWS, 1)
        lines.append(some_lines)
        places.append(some_places)
        blocks.append(block)
    return np.concatenate(lines), np.concatenate(places), tuple(blocks)

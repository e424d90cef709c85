"""This module holds the rows of a file as they are written, before any is known to be a title, the header or data."""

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
from treeviz.files.blocks import EvenBlock, RaggedBlock, RowBlock
from treeviz.files.cells import MISSING, Cells, filled
from treeviz.files.raw import Declared, Provenance
from treeviz.files.strings import TEXT, as_series
from treeviz.files.text import PADDING, trimmed
from treeviz.messages import Text

Row = tuple[int, Cells]  # a line number and that row's cells
Rows = Iterable[tuple[int, Cells | EvenBlock]]  # single rows or blocks, each with its first line number

HEAD_ROWS = 200  # how many rows are examined to guess a file's layout
_CHUNK_ROWS = 500
_RULE = re.compile(r"[:+| ]*(?:[-=]{3}|-:)[-=:+| ]*")
FILLER = PADDING + "-=:+|"  # the characters that an empty row or a rule may consist of


@dataclass(frozen=True, eq=False)
class CellGrid(Provenance):
    """A `CellGrid` holds the rows of a file that are not empty, as text, with the position of each in the file."""

    lines: Ints  # each row's line number, from 1
    positions: Ints  # each row's position as in a spreadsheet, from 0 and counting empty rows
    blocks: tuple[RowBlock, ...]  # all the rows, in their order
    notes: tuple[Text, ...] = ()
    declared: tuple[Declared, ...] = ()  # if the format describes its columns apart from the rows

    def head(self, count: int = HEAD_ROWS) -> list[Cells]:
        rows = chain.from_iterable(block.head(count) for block in self.blocks)
        return [[trimmed(cell) for cell in cells] for cells in islice(rows, count)]

    def only(self, stretches: Sequence[range]) -> "CellGrid":
        """Return a grid with only the given ranges of rows."""
        kept = np.concatenate([np.arange(rows.start, rows.stop) for rows in stretches])
        starts = [0, *accumulate(map(len, self.blocks))]
        blocks = tuple(
            block.between(max(rows.start - start, 0), rows.stop - start)
            for rows in filter(None, stretches)
            for start, block in zip(starts, self.blocks, strict=False)
            if start < rows.stop and rows.start < start + len(block)
        )
        return replace(self, lines=self.lines[kept], positions=self.positions[kept], blocks=blocks)

    def after(self, start: int) -> "CellGrid":
        return self.only([range(start, len(self.lines))])

    def lengths(self) -> Ints:
        return np.concatenate([np.empty(0, np.int64), *(block.lengths() for block in self.blocks)])

    def columns(self, width: int) -> list[pd.Series]:
        """Return the first `width` columns. Short rows are padded with empty cells, and long rows are cut."""
        pieces = [block.columns(width) for block in self.blocks]
        return [as_series(pa.chunked_array([each[k] for each in pieces], TEXT)) for k in range(width)]

    def first_too_long(self, width: int) -> int | None:
        """Return the index of the first row that has text beyond its first `width` cells, or None."""
        start = 0
        for block in self.blocks:
            if block.lengths().max() > width:
                is_too_long = pc.not_equal(pc.utf8_trim(block.surplus(width), PADDING), "")
                if (row := pc.index(is_too_long, True).as_py()) >= 0:
                    return start + row
            start += len(block)
        return None


def first_known(column: pd.Series, rows: int = HEAD_ROWS) -> Cells:
    """Return the cells among a column's first `rows` that are not missing, without their padding."""
    return [cell for cell in map(trimmed, column.head(rows).tolist()) if cell not in MISSING]


def rows_at(columns: Sequence[pd.Series], rows: Ints) -> list[Cells]:
    some = [cells.iloc[rows].tolist() for cells in columns] if len(rows) else []
    return [list(map(trimmed, cells)) for cells in zip(*some, strict=True)]


def _with_content(rows: Rows) -> Iterator[tuple[int, int, Any]]:
    """Yield the line, position and cells of each row that is neither empty nor a rule such as ---|---.

    An `EvenBlock` is yielded whole, since it never holds such rows.
    """
    position = cell_count = 0
    for line, cells in rows:
        height, width = (len(cells), cells.width) if isinstance(cells, EvenBlock) else (1, len(cells))
        cell_count += height * width
        if width > limits.COLUMNS or cell_count > limits.CELLS:
            limits.check_shape(0, width)
            limits.check_cells(cell_count - HEAD_ROWS * limits.COLUMNS)
        if isinstance(cells, EvenBlock) or (cells and cells[0][-1:].isalnum()):
            yield line, position, cells
        elif trimmed("".join(cells)):
            if all(map(_RULE.fullmatch, filled(cells))):
                continue  # unlike an empty row, a rule has no position
            yield line, position, cells
        position += height


def _in_blocks(rows: Rows) -> Iterator[tuple[Ints, Ints, RowBlock]]:
    """Yield the rows in blocks, each with the lines and positions of its rows.

    Single rows are packed a chunk at a time, since Python's strings take much memory.
    """
    for kind, kept in groupby(_with_content(rows), lambda row: type(row[2])):
        if kind is EvenBlock:
            for line, position, block in kept:
                yield line + np.arange(len(block)), position + np.arange(len(block)), block
        else:
            while chunk := list(islice(kept, _CHUNK_ROWS)):
                lines, positions, cells = zip(*chunk, strict=True)
                yield np.array(lines), np.array(positions), RaggedBlock.from_rows(cells)


def packed(rows: Rows) -> tuple[Ints, Ints, tuple[RowBlock, ...]]:
    """Pack rows into the `lines`, `positions` and `blocks` of a `CellGrid`, and refuse a table that is too large."""
    lines, positions, blocks, count = [np.empty(0, np.int64)], [np.empty(0, np.int64)], [], 0
    for some_lines, some_positions, block in _in_blocks(rows):
        count += len(block)
        limits.check_shape(count - HEAD_ROWS, 1)
        lines.append(some_lines)
        positions.append(some_positions)
        blocks.append(block)
    return np.concatenate(lines), np.concatenate(positions), tuple(blocks)

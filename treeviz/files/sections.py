"""This module picks the main table from a sheet that has several with empty rows between them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

import numpy as np

from treeviz.files import likeness
from treeviz.files.cells import MISSING, VALUES, Cells, filled, holds_values, kind_of
from treeviz.files.grid import HEAD_ROWS, CellGrid
from treeviz.files.text import folded
from treeviz.messages import listed, msg

_MAX_BREAKS = 40  # how many breaks between rows are examined at each end of the file
_ROWS_COMPARED = 20


@dataclass
class _Section:
    """A `_Section` is one of a sheet's tables. It may consist of several stretches of rows."""

    stretches: list[range] = field(default_factory=list)
    rows: list[Cells] = field(default_factory=list)  # the first rows, without titles

    @property
    def height(self) -> int:
        return sum(map(len, self.stretches))

    def has_header(self, cells: Cells) -> bool:
        return any(list(map(folded, filled(cells))) == list(map(folded, filled(row))) for row in self.rows[:1])

    def _column(self, position: int) -> Cells:
        return [row[position] for row in self.rows[1:] if position < len(row) and row[position] not in MISSING]

    def _compare(self, some: list[Cells], among: list[Cells]) -> Counter[str]:
        """Count the cells of `some` rows that fit this table's columns, are new labels, clash, or are absent."""
        counts, kind = Counter[str](), cache(kind_of)
        width = max(position + 1 for row in self.rows for position, cell in enumerate(row) if cell)
        for position in range(max(width, *map(len, some))):
            above, own = self._column(position), Counter(row[position] for row in among if position < len(row))
            has_values = holds_values(above)
            for cell in (row[position] if position < len(row) else "" for row in some):
                if cell in MISSING:
                    if not cell and len(above) == len(self.rows) - 1:
                        counts["absent"] += 1
                elif position >= width or (has_values and kind(cell) not in VALUES):
                    counts["clash"] += 1
                elif has_values or cell in above:
                    counts["fit"] += 1
                elif own[cell] == 1 and len(set(above)) <= len(above) / 2:
                    counts["new"] += 1
        return counts

    def is_continued_by(self, rows: list[Cells]) -> bool:
        """Return whether rows continue this table: they have no header of their own, and mostly resemble its rows."""
        if len(self.rows) < 2 or not rows:
            return True
        first, whole = self._compare(rows[:1], rows), self._compare(rows[:_ROWS_COMPARED], rows)
        if not first["fit"] and first["clash"] > 1:
            return False
        # A single odd row starts a new table only if it also lacks some cells.
        has_other_shape = whole["absent"] if len(rows) == 1 else whole["clash"] or whole["absent"] or first["new"] > 2
        return not ((whole["clash"] or whole["new"]) and has_other_shape and whole.total() > 2 * whole["fit"])


def _stretches(grid: CellGrid) -> list[range]:
    """Return the runs of rows between empty rows."""
    breaks = (np.flatnonzero(np.diff(grid.positions) > 1) + 1).tolist()
    edges = sorted({0, *breaks[:_MAX_BREAKS], *breaks[-_MAX_BREAKS:], len(grid.positions)})
    return [range(start, stop) for start, stop in pairwise(edges)]


def _tables(grid: CellGrid, stretches: list[range]) -> list[_Section]:
    table = _Section()
    tables = [table]
    for stretch in stretches:
        rows = [cells for cells in grid.only([stretch]).head() if len(filled(cells)) > 1]
        if resumed := next((each for each in tables if rows and each.has_header(rows[0])), None):
            table, rows = resumed, rows[1:]
        elif not table.is_continued_by(rows):
            table = _Section()
            tables.append(table)
        table.stretches.append(stretch)
        table.rows += rows[: HEAD_ROWS - len(table.rows)]
    return tables


def main_table(grid: CellGrid, header_line: int | None) -> CellGrid:
    """Return the table with the most data or, if the user gave the header's line, the table that has that line."""
    stretches = _stretches(grid)
    if len(stretches) < 2:
        return grid
    tables = _tables(grid, stretches)
    if len(tables) < 2:
        return grid
    largest = tables[likeness.first_of_the_largest([likeness.weight(each.rows, each.height) for each in tables])]
    main = next((each for each in tables if header_line in grid.only(each.stretches).lines), largest)
    starts = [int(grid.lines[each.stretches[0].start]) for each in tables if each is not main]
    note = msg("Read the main table, and left out what starts at line {lines}.", lines=listed(starts))
    return replace(grid.only(main.stretches), notes=(*grid.notes, note))

"""A sheet may hold several tables with empty rows between them. This keeps the main one."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

import numpy as np

from treeviz.files import likeness
from treeviz.files.cells import MISSING, VALUES, Cells, filled, holds_values, kind_of
from treeviz.files.grid import HEAD_ROWS, Grid
from treeviz.files.text import folded
from treeviz.messages import listed, msg

_MAX_BREAKS = 40  # that are looked at, at either end of the file
_ROWS_COMPARED = 20


@dataclass
class _Table:
    stretches: list[range] = field(default_factory=list)
    rows: list[Cells] = field(default_factory=list)  # its first ones, without titles

    @property
    def height(self) -> int:
        return sum(map(len, self.stretches))

    def has_header(self, cells: Cells) -> bool:
        return any(list(map(folded, filled(cells))) == list(map(folded, filled(row))) for row in self.rows[:1])

    def _column(self, place: int) -> Cells:
        return [row[place] for row in self.rows[1:] if place < len(row) and row[place] not in MISSING]

    def _compare(self, some: list[Cells], among: list[Cells]) -> Counter[str]:
        """Count the cells of `some` rows that fit their columns, are new labels, clash, or are absent."""
        found, kind = Counter[str](), cache(kind_of)
        width = max(place + 1 for row in self.rows for place, cell in enumerate(row) if cell)
        for place in range(max(width, *map(len, some))):
            above, own = self._column(place), Counter(row[place] for row in among if place < len(row))
            has_values = holds_values(above)
            for cell in (row[place] if place < len(row) else "" for row in some):
                if cell in MISSING:
                    found["absent"] += not cell and len(above) == len(self.rows) - 1
                elif place >= width or (has_values and kind(cell) not in VALUES):
                    found["clash"] += 1
                elif has_values or cell in above:
                    found["fit"] += 1
                elif own[cell] == 1 and len(set(above)) <= len(above) / 2:
                    found["new"] += 1
        return found

    def goes_on_with(self, rows: list[Cells]) -> bool:
        """It does unless the rows start with a header of their own, or are mostly unlike those before."""
        if len(self.rows) < 2 or not rows:
            return True
        first, whole = self._compare(rows[:1], rows), self._compare(rows[:_ROWS_COMPARED], rows)
        if not first["fit"] and first["clash"] > 1:
            return False
        # One odd row is no new table: it takes several, or cells that are absent too.
        has_other_shape = whole["absent"] if len(rows) == 1 else whole["clash"] or whole["absent"] or first["new"] > 2
        return not ((whole["clash"] or whole["new"]) and has_other_shape and whole.total() > 2 * whole["fit"])


def _stretches(grid: Grid) -> list[range]:
    """Give the runs of rows that have no empty row within them."""
    breaks = (np.flatnonzero(np.diff(grid.places) > 1) + 1).tolist()
    edges = sorted({0, *breaks[:_MAX_BREAKS], *breaks[-_MAX_BREAKS:], len(grid.places)})
    return [range(start, stop) for start, stop in pairwise(edges)]


def _tables(grid: Grid, stretches: list[range]) -> list[_Table]:
    tables = [table := _Table()]
    for stretch in stretches:
        rows = [cells for cells in grid.only([stretch]).head() if len(filled(cells)) > 1]
        if resumed := next((each for each in tables if rows and each.has_header(rows[0])), None):
            table, rows = resumed, rows[1:]
        elif not table.goes_on_with(rows):
            tables.append(table := _Table())
        table.stretches.append(stretch)
        table.rows += rows[: HEAD_ROWS - len(table.rows)]
    return tables


def main_table(grid: Grid, header_line: int | None) -> Grid:
    """Keep the table that has the most data or, if the user has named the line of a header, the one that it heads."""
    stretches = _stretches(grid)
    if len(stretches) < 2 or len(tables := _tables(grid, stretches)) < 2:
        return grid
    largest = tables[likeness.first_of_the_largest([likeness.weight(each.rows, each.height) for each in tables])]
    main = next((each for each in tables if header_line in grid.only(each.stretches).lines), largest)
    starts = [int(grid.lines[each.stretches[0].start]) for each in tables if each is not main]
    note = msg("Read the main table, and left out what starts at line {lines}.", lines=listed(starts))
    return replace(grid.only(main.stretches), notes=(*grid.notes, note))

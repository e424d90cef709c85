"""From the rows of a file to its table."""

from treeviz.files.footer import without_footer
from treeviz.files.grid import Grid
from treeviz.files.header import find_top
from treeviz.files.layout import as_columns, as_sheet
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading


def table_of(grid: Grid, reading: Reading) -> Raw:
    top = find_top(grid, reading)
    if reading.known_columns:
        return as_sheet(grid, top)
    raw = as_columns(grid, top)
    return raw if grid.declared else without_footer(raw, top.usual)

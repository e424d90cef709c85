"""From the rows of a file to its table: the steps in their order."""

from treeviz.files.grid import Grid
from treeviz.files.header import find_top
from treeviz.files.layout import as_columns, as_sheet, as_whole
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.sections import main_table


def table_of(grid: Grid, reading: Reading) -> Raw:
    """A table to predict keeps all its rows, so that the predictions line up with the file."""
    if reading.known_columns:
        return as_sheet(grid, find_top(grid, reading))
    if reading.is_whole and not grid.declared:
        return as_whole(grid, find_top(grid, reading))
    if not grid.declared:
        grid = main_table(grid, reading.header_line)
    return as_columns(grid, find_top(grid, reading))

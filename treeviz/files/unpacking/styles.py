"""What an xlsx says of its cells besides their values, which openpyxl reads and calamine does not."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

from treeviz.errors import TreevizError
from treeviz.messages import msg


def _cells(content: bytes, sheet: str, rows: int | None, are_results: bool) -> Iterator[tuple[int, Any]]:
    """Give each cell of the first rows, with its column from 0."""
    from openpyxl import load_workbook  # slow to import, and most workbooks have no need of it

    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=are_results, keep_links=False)
    book[sheet].reset_dimensions()  # some programs write wrong ones
    for cells in book[sheet].iter_rows(max_row=rows):
        yield from enumerate(cells)


def percent_columns(content: bytes, sheet: str, rows: int) -> set[int]:
    """Give the columns that show 0.55 as 55%, in any of the first rows."""
    return {
        column
        for column, cell in _cells(content, sheet, rows, are_results=True)
        if isinstance(cell.value, int | float) and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format)
    }


def refuse_formulas_without_results(content: bytes, sheet: str) -> None:
    """A program that writes a formula cannot work it out, and the cell would pass for an empty one."""
    written, results = (_cells(content, sheet, None, are_results) for are_results in (False, True))
    for (_, cell), (_, result) in zip(written, results, strict=True):
        # A result that is empty text has the type of text.
        if cell.data_type == "f" and result.value is None and result.data_type == "n":
            fault = msg(
                "Cell {cell} holds a formula that has not been worked out. Open the workbook in a spreadsheet "
                "program, and save it again."
            )
            raise TreevizError(fault.given(cell=cell.coordinate))

"""This module reads the number formats and formulas of an xlsx with openpyxl, since calamine gives only values."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

from treeviz.errors import TreevizError
from treeviz.messages import msg


def _cells(content: bytes, sheet: str, rows: int | None, are_results: bool) -> Iterator[tuple[int, Any]]:
    """Yield each cell of the first `rows` rows, or of all rows if that is None, with its column's index."""
    from openpyxl import load_workbook  # slow to import, and most workbooks have no need of it

    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=are_results, keep_links=False)
    book[sheet].reset_dimensions()  # some programs write wrong dimensions
    for cells in book[sheet].iter_rows(max_row=rows):
        yield from enumerate(cells)


def percent_columns(content: bytes, sheet: str, rows: int) -> set[int]:
    """Return the columns that show 0.55 as 55% in any of the first rows."""
    return {
        column
        for column, cell in _cells(content, sheet, rows, are_results=True)
        if isinstance(cell.value, int | float) and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format)
    }


def refuse_formulas_without_results(content: bytes, sheet: str) -> None:
    """Refuse a sheet with a formula that was written but never calculated, whose cell would look empty."""
    written, results = (_cells(content, sheet, None, are_results) for are_results in (False, True))
    for (_, cell), (_, result) in zip(written, results, strict=True):
        # A formula whose result is empty text has a text type, and not "n".
        if cell.data_type == "f" and result.value is None and result.data_type == "n":
            fault = msg(
                "Cell {cell} holds a formula that has not been worked out. Open the workbook in a spreadsheet "
                "program, and save it again."
            )
            raise TreevizError(fault.given(cell=cell.coordinate))

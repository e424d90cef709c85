"""Spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import dropwhile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.cells import filled
from treeviz.files.grid import Grid, Row, packed
from treeviz.files.reading import Reading
from treeviz.messages import msg, one_of, quoted

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,8})"[^>/]*>')


def _check_archive(content: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell must be refused before that."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for name in (name for name in archive.namelist() if "worksheets/" in name and name.endswith(".xml")):
            rows = columns = 0
            with archive.open(name) as sheet:
                tail = b""
                while block := sheet.read(limits.MEGABYTE):
                    cells, tail = _FILLED_CELL.findall(tail + block), block[-200:]
                    for letters in {letters for letters, _ in cells}:
                        columns = max(columns, reduce(lambda number, letter: number * 26 + letter - 64, letters, 0))
                    rows = max(rows, int(cells[-1][1])) if cells else rows
                    limits.check_shape(rows - limits.TITLE_ROWS, columns)


def _as_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """A cell that is merged downwards gives its value to every row that it covers."""
    left = (sheet.start or (0, 0))[1]
    merged = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merged[top].append((column - left, bottom))
    carried: list[tuple[int, int, str]] = []
    for row, values in enumerate(sheet.iter_rows()):
        cells = list(map(_as_text, values))
        carried = [(column, bottom, text) for column, bottom, text in carried if bottom >= row]
        carried += [
            (column, bottom, cells[column]) for column, bottom in merged.get(row, ()) if 0 <= column < len(cells)
        ]
        for column, _, text in carried:
            cells[column] = text
        yield row + 1, cells


def _read_sheet(book: CalamineWorkbook, name: str) -> Grid:
    sheet = book.get_sheet_by_name(name)
    limits.check_shape(sheet.height - limits.TITLE_ROWS, sheet.width)
    rows = packed(_rows(sheet) if sheet.height else ())
    return Grid(
        *rows, (msg("Read the sheet {sheet}.", sheet=quoted(name)),), sheet=name, sheets=tuple(book.sheet_names)
    )


def _first_table(book: CalamineWorkbook) -> Grid:
    """The first sheet with a row of several cells and two more below it, or else the first with two rows."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    fallback = None
    for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible):
        grid = _read_sheet(book, sheet.name)
        if len(list(dropwhile(lambda cells: len(filled(cells)) < 2, grid.head()))) > 2:
            return grid
        fallback = fallback or (grid if len(grid.rows) > 1 else None)
    if fallback is None:
        raise TreevizError(msg("No sheet of the workbook holds a table. Choose another file."))
    return fallback


def _chosen_sheet(book: CalamineWorkbook, sheet: str | int) -> Grid:
    names = book.sheet_names
    if sheet not in names and sheet not in range(len(names)):
        raise TreevizError(
            msg(
                "There is no sheet {sheet}. Choose {sheets}.", sheet=quoted(sheet), sheets=one_of(map(quoted, names), 9)
            )
        )
    grid = _read_sheet(book, sheet if isinstance(sheet, str) else names[sheet])
    if not len(grid.rows):
        raise TreevizError(msg("The sheet {sheet} is empty. Choose one that holds a table.", sheet=quoted(grid.sheet)))
    return grid


def read(content: bytes, reading: Reading) -> Grid:
    try:
        if content.startswith(ZIP):
            _check_archive(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return _first_table(book) if reading.sheet is None else _chosen_sheet(book, reading.sheet)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise TreevizError(
            msg(
                "The file is a damaged or password-protected workbook, or another kind of archive. "
                "Save it as xlsx or CSV."
            )
        ) from None

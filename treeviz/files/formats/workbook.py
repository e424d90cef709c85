"""Spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.header import MOST_TITLE_ROWS
from treeviz.files.layout import Row, find_table
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.wording import listed, quoted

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
                    limits.check_shape(rows - MOST_TITLE_ROWS, columns)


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


def _read_sheet(book: CalamineWorkbook, name: str, reading: Reading) -> Raw:
    sheet = book.get_sheet_by_name(name)
    if not sheet.height:
        raise TreevizError(f"The sheet {quoted(name)} is empty. Choose one that holds a table.")
    limits.check_shape(sheet.height - MOST_TITLE_ROWS, sheet.width)
    return find_table(_rows(sheet), reading)


def _first_table(book: CalamineWorkbook, reading: Reading) -> tuple[str, Raw]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]
    filled = []
    for name in names:
        sheet = book.get_sheet_by_name(name)
        height, width = sheet.height, sheet.width
        if height > 2 and width > 1:
            raw = _read_sheet(book, name, reading)
            if len(raw.frame) > 1 and raw.frame.shape[1] > 1:
                return name, raw
        filled += [name] * (height > 1)
    if not filled:
        raise TreevizError("No sheet of the workbook holds a table. Choose another file.")
    return filled[0], _read_sheet(book, filled[0], reading)


def read(content: bytes, reading: Reading) -> Raw:
    try:
        if content.startswith(ZIP):
            _check_archive(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if reading.sheet is None:
            name, raw = _first_table(book, reading)
        elif reading.sheet in names or reading.sheet in range(len(names)):
            name = reading.sheet if isinstance(reading.sheet, str) else names[reading.sheet]
            raw = _read_sheet(book, name, reading)
        else:
            raise TreevizError(
                f"There is no sheet {quoted(reading.sheet)}. Choose {listed(map(quoted, names), 9, 'or')}."
            )
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise TreevizError(
            "The file is a damaged or password-protected workbook, or another kind of archive. Save it as xlsx or CSV."
        ) from None
    return replace(raw, notes=(f"Read the sheet {quoted(name)}.", *raw.notes), sheet=name, sheets=tuple(names))

"""This module unpacks the cells of one sheet of an xlsx, xls or ods workbook."""

import io
import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from treeviz.errors import TreevizError
from treeviz.files import likeness, limits
from treeviz.files.unpacking import styles
from treeviz.messages import msg, one_of, quoted

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CHUNK_ROWS = 500
_HEAD_ROWS = 200  # how many rows are examined to judge a sheet
_THOUSANDS = re.compile(r"\s*[-+]?[1-9][0-9]{0,2}\.[0-9]{3}\s*")
_FORMULA_WITHOUT_RESULT = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


@dataclass(frozen=True)
class UnpackedSheet:
    """An `UnpackedSheet` holds one sheet's cells as text, as the child process returns them."""

    name: str
    names: tuple[str, ...]  # the names of all the workbook's sheets
    has_plain_numbers: bool  # no text cell is like 1.250, which may not be a decimal
    hides_percentages: bool  # its number formats were not read, so 55% arrives as 0.55
    chunks: list[bytes]  # rows as JSON, so that repeated text expands within the child's memory limit

    def rows(self) -> Iterator[list[str]]:
        return (cells for chunk in self.chunks for cells in json.loads(chunk))


def _as_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # an ods file
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _first_column(sheet: CalamineSheet) -> int:
    """Return the index of the first column that has a cell, which is where calamine starts each row."""
    return (sheet.start or (0, 0))[1]


def _rows(sheet: CalamineSheet, percentages: Collection[int] = ()) -> Iterator[list[str]]:
    """Yield a sheet's rows as text. A cell that is merged downwards gives its value to every row that it covers."""
    left, merged = _first_column(sheet), defaultdict(list)
    with suppress(MergedCellsNotSupported):
        for (top, column), (bottom, _) in sheet.merged_cell_ranges:
            merged[top].append((column - left, bottom))
    carried: list[tuple[int, int, str]] = []
    for row, values in enumerate(sheet.iter_rows() if sheet.height else ()):
        cells = list(map(_as_text, values))
        for position in (column - left for column in percentages):
            if 0 <= position < len(values) and isinstance(value := values[position], int | float):
                cells[position] = f"{100 * value:.15g}%"
        carried = [(column, bottom, text) for column, bottom, text in carried if bottom >= row]
        carried += [
            (column, bottom, cells[column]) for column, bottom in merged.get(row, ()) if 0 <= column < len(cells)
        ]
        for column, _, text in carried:
            cells[column] = text
        yield cells


def _head(sheet: CalamineSheet) -> list[list[str]]:
    """Return the first rows that are not empty."""
    return list(islice((cells for cells in _rows(sheet) if "".join(cells).strip()), _HEAD_ROWS))


def _main_sheet(book: CalamineWorkbook, known_columns: Collection[str]) -> CalamineSheet:
    """Return the sheet with the most data. Prefer sheets that have the known columns, and then visible ones."""
    known = {name.casefold() for name in known_columns}
    ranked: dict[tuple[bool, ...], dict[str, float]] = defaultdict(dict)
    for metadata in (metadata for metadata in book.sheets_metadata if metadata.typ == SheetTypeEnum.WorkSheet):
        sheet = _sheet(book, metadata.name)
        head = _head(sheet)
        if len(head) > 1:
            texts = ({cell.strip().casefold() for cell in row} - {""} for row in head)
            has_names = any(len(known & row) >= min(2, len(row)) for row in texts)
            is_table = sum(sum(map(bool, row)) > 1 for row in head) > 2
            rank = has_names, is_table or has_names, metadata.visible == SheetVisibleEnum.Visible
            # Rows to predict may be few, so of the sheets that have the columns the first is taken.
            height = sheet.height if len(head) == _HEAD_ROWS else len(head)
            ranked[rank][metadata.name] = 1 if has_names else likeness.weight(head, height)
    if not ranked:
        raise TreevizError(msg("No sheet of the workbook holds a table. Choose another file."))
    weights = ranked[max(ranked)]
    name = list(weights)[likeness.first_of_the_largest(list(weights.values()))]
    return sheet if sheet.name == name else _sheet(book, name)


def _chosen_sheet(book: CalamineWorkbook, chosen: str | int) -> CalamineSheet:
    names = book.sheet_names
    if chosen not in names and chosen not in range(len(names)):
        fault = msg("There is no sheet {sheet}. Choose {sheets}.")
        raise TreevizError(fault.given(sheet=quoted(chosen), sheets=one_of(map(quoted, names), 9)))
    sheet = _sheet(book, chosen if isinstance(chosen, str) else names[chosen])
    if not _head(sheet):
        raise TreevizError(msg("The sheet {sheet} is empty. Choose one that holds a table.", sheet=quoted(sheet.name)))
    return sheet


def _has_plain_numbers(sheet: CalamineSheet) -> bool:
    rows = islice(sheet.iter_rows() if sheet.height else (), 10 * _HEAD_ROWS)
    return not any(isinstance(cell, str) and _THOUSANDS.fullmatch(cell) for row in rows for cell in row)


def _chunks(sheet: CalamineSheet, percentages: Collection[int]) -> Iterator[bytes]:
    rows = _rows(sheet, percentages)
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        yield json.dumps(chunk, ensure_ascii=False, separators=(",", ":")).encode()


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as part:
        yield from iter(partial(part.read, limits.MEGABYTE), b"")


def _refuse_early(archive: zipfile.ZipFile) -> None:
    """Refuse a huge workbook by counting its cells, which is ten times as fast as reading them.

    This is only a shortcut for the common case. The limits on the child process catch the rest.
    """
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    for member in (member for member in archive.infolist() if member.file_size > limits.SHEET_CELLS):
        for count in accumulate(block.count(b"</c>") for block in _blocks(archive, member)):
            limits.check_cells(count, limits.SHEET_CELLS)


def _check_formulas(content: bytes, archive: zipfile.ZipFile, sheet: CalamineSheet) -> None:
    """Refuse formulas that have no results. Searching the bytes first usually spares a slow second read."""
    parts = (member for member in archive.infolist() if member.filename.startswith("xl/worksheets/"))
    if any(
        b"<f" in block and _FORMULA_WITHOUT_RESULT.search(block)
        for member in parts
        for block in _blocks(archive, member)
    ):
        styles.refuse_formulas_without_results(content, sheet.name)


def unpack(content: bytes, chosen: str | int | None, known_columns: tuple[str, ...]) -> UnpackedSheet:
    """Return the `chosen` sheet, or the main one if that is None.

    In a table to predict, which has `known_columns`, a cell formatted as a percentage is written as 55% and not 0.55,
    because the training table may have had it in that form.
    """
    try:
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(ZIP) else None
        if archive:
            _refuse_early(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _main_sheet(book, known_columns) if chosen is None else _chosen_sheet(book, chosen)
        limits.check_shape(sheet.height - limits.TITLE_ROWS, sheet.width)
        percentages = None
        if archive and "xl/workbook.xml" in archive.namelist():
            _check_formulas(content, archive, sheet)
            percentages = styles.percent_columns(content, sheet.name, _HEAD_ROWS) if known_columns else None
        chunks = list(_chunks(sheet, percentages or ()))
        return UnpackedSheet(
            sheet.name, tuple(book.sheet_names), _has_plain_numbers(sheet), percentages is None, chunks
        )
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        if "limit exceeded" in str(error):  # calamine's own limit on cells
            raise TreevizError(limits.TOO_MUCH_TO_UNPACK) from None
        raise TreevizError(
            msg("The file is a damaged or password-protected workbook. Save it as xlsx or CSV.")
        ) from None

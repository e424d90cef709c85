"""The cells of one sheet of an xlsx, xls or ods workbook."""

import io
import json
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, dropwhile, islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.messages import msg, one_of, quoted

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CHUNK_ROWS = 500


@dataclass(frozen=True)
class Sheet:
    name: str
    names: tuple[str, ...]  # of all the workbook's sheets
    chunks: list[bytes]  # of rows as JSON, which spells out every repeat while the memory is still bounded

    def rows(self) -> Iterator[list[str]]:
        return (cells for chunk in self.chunks for cells in json.loads(chunk))


def _as_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """A cell that is merged downwards gives its value to every row that it covers."""
    limits.check_shape(sheet.height - limits.TITLE_ROWS, sheet.width)
    left = (sheet.start or (0, 0))[1]
    merged = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merged[top].append((column - left, bottom))
    carried: list[tuple[int, int, str]] = []
    for row, values in enumerate(sheet.iter_rows() if sheet.height else ()):
        cells = list(map(_as_text, values))
        carried = [(column, bottom, text) for column, bottom, text in carried if bottom >= row]
        carried += [
            (column, bottom, cells[column]) for column, bottom in merged.get(row, ()) if 0 <= column < len(cells)
        ]
        for column, _, text in carried:
            cells[column] = text
        yield cells


def _widths(sheet: CalamineSheet) -> Iterator[int]:
    """How many cells are filled, in each row that has any."""
    return filter(None, (sum(bool(cell.strip()) for cell in cells) for cells in _rows(sheet)))


def _has_at_least(count: int, items: Iterator[int]) -> bool:
    return len(list(islice(items, count))) == count


def _first_table(book: CalamineWorkbook) -> CalamineSheet:
    """The first sheet with a row of several cells and two more below it, or else the first with two rows."""
    listed = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    fallback = None
    for about in sorted(listed, key=lambda about: about.visible != SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(about.name)
        if _has_at_least(3, dropwhile(lambda width: width < 2, _widths(sheet))):
            return sheet
        fallback = fallback or (sheet if _has_at_least(2, _widths(sheet)) else None)
    if fallback is None:
        raise TreevizError(msg("No sheet of the workbook holds a table. Choose another file."))
    return fallback


def _chosen_sheet(book: CalamineWorkbook, chosen: str | int) -> CalamineSheet:
    names = book.sheet_names
    if chosen not in names and chosen not in range(len(names)):
        fault = msg("There is no sheet {sheet}. Choose {sheets}.")
        raise TreevizError(fault.given(sheet=quoted(chosen), sheets=one_of(map(quoted, names), 9)))
    sheet = book.get_sheet_by_name(chosen if isinstance(chosen, str) else names[chosen])
    if not any(_widths(sheet)):
        raise TreevizError(msg("The sheet {sheet} is empty. Choose one that holds a table.", sheet=quoted(sheet.name)))
    return sheet


def _chunks(sheet: CalamineSheet) -> Iterator[bytes]:
    rows = _rows(sheet)
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        yield json.dumps(chunk, ensure_ascii=False, separators=(",", ":")).encode()


def _refuse_early(archive: zipfile.ZipFile) -> None:
    """Only a short cut, for the usual kind of huge file: counting its cells is ten times as quick as reading them."""
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    for member in (member for member in archive.infolist() if member.file_size > limits.SHEET_CELLS):
        with archive.open(member) as part:
            for count in accumulate(block.count(b"</c>") for block in iter(partial(part.read, limits.MEGABYTE), b"")):
                limits.check_cells(count, limits.SHEET_CELLS)


def unpack(content: bytes, chosen: str | int | None) -> Sheet:
    try:
        if content.startswith(ZIP):
            _refuse_early(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _first_table(book) if chosen is None else _chosen_sheet(book, chosen)
        return Sheet(sheet.name, tuple(book.sheet_names), list(_chunks(sheet)))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        if "limit exceeded" in str(error):  # calamine's own, on cells
            raise TreevizError(limits.TOO_MUCH_TO_UNPACK) from None
        raise TreevizError(
            msg(
                "The file is a damaged or password-protected workbook, or another kind of archive. "
                "Save it as xlsx or CSV."
            )
        ) from None

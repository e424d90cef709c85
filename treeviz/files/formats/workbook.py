"""This module reads xlsx, xls and ods workbooks."""

import io
import zipfile
from dataclasses import replace

from treeviz.files.grid import CellGrid, packed
from treeviz.files.reading import Reading
from treeviz.files.unpacking import sheets
from treeviz.files.unpacking.bounds import within_bounds
from treeviz.messages import msg, quoted

_PARTS = ("xl/", "mimetype", "content.xml")  # members of a zip file that show it to be an xlsx or an ods


def is_workbook(content: bytes) -> bool:
    """Return whether bytes are a workbook. A zip file that cannot be opened is assumed to be a damaged workbook."""
    if not content.startswith(sheets.ZIP):
        return content.startswith(sheets.OLE)
    try:
        return any(name.startswith(_PARTS) for name in zipfile.ZipFile(io.BytesIO(content)).namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return True


def read(content: bytes, reading: Reading) -> CellGrid:
    sheet = within_bounds(sheets.unpack, content, reading.sheet, reading.known_columns)
    note = msg("Read the sheet {sheet}.", sheet=quoted(sheet.name))
    rows = packed(enumerate(sheet.rows(), 1))
    grid = CellGrid(*rows, (note,), sheet=sheet.name, sheets=sheet.names)
    return replace(grid, has_plain_numbers=sheet.has_plain_numbers, hides_percentages=sheet.hides_percentages)

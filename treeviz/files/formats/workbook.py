"""Spreadsheets: xlsx, xls and ods."""

from treeviz.files.grid import Grid, packed
from treeviz.files.reading import Reading
from treeviz.files.unpacking import sheets
from treeviz.files.unpacking.bounds import within_bounds
from treeviz.messages import msg, quoted

SIGNATURES = (sheets.ZIP, sheets.OLE)


def read(content: bytes, reading: Reading) -> Grid:
    sheet = within_bounds(sheets.unpack, content, reading.sheet)
    note = msg("Read the sheet {sheet}.", sheet=quoted(sheet.name))
    return Grid(*packed(enumerate(sheet.rows(), 1)), (note,), sheet=sheet.name, sheets=sheet.names)

"""How large a table may be."""

from treeviz.errors import TreevizError
from treeviz.messages import msg

MEGABYTE = 2**20
FILE_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 1_000 * MEGABYTE
ROWS = 1_000_000
COLUMNS = 1_000
CELLS = 50_000_000
CLASSES = 100
TITLE_ROWS = 30


def check_file(size: int) -> None:
    if size > FILE_BYTES:
        most = FILE_BYTES // MEGABYTE
        raise TreevizError(msg("The file is over the limit of {most} MB. Keep fewer rows or columns.", most=most))


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        most = UNPACKED_BYTES // MEGABYTE
        raise TreevizError(
            msg("Unpacked, the file is over the limit of {most:,} MB. Keep fewer rows or columns.", most=most)
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise TreevizError(msg("The table is over the limit of {most:,} columns. Keep a part of it.", most=COLUMNS))
    if rows > ROWS:
        raise TreevizError(msg("The table is over the limit of {most:,} rows. Keep a part of it.", most=ROWS))
    if rows * columns > CELLS:
        raise TreevizError(msg("The table is over the limit of {most:,} cells. Keep a part of it.", most=CELLS))

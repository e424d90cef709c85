"""How large a table may be."""

from treeviz.errors import TreevizError

MEGABYTE = 2**20
FILE_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 1_000 * MEGABYTE
ROWS = 1_000_000
COLUMNS = 1_000
CELLS = 50_000_000
CLASSES = 100


def check_file(size: int) -> None:
    if size > FILE_BYTES:
        raise TreevizError(f"The file is over the limit of {FILE_BYTES // MEGABYTE} MB. Keep fewer rows or columns.")


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        limit = UNPACKED_BYTES // MEGABYTE
        raise TreevizError(f"Unpacked, the file is over the limit of {limit:,} MB. Keep fewer rows or columns.")


def check_shape(rows: int, columns: int) -> None:
    for count, limit, noun in ((columns, COLUMNS, "columns"), (rows, ROWS, "rows"), (rows * columns, CELLS, "cells")):
        if count > limit:
            raise TreevizError(f"The table is over the limit of {limit:,} {noun}. Keep a part of it.")

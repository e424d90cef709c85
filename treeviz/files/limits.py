"""This module sets the limits on the size of a file and its table, and refuses whatever passes them."""

from treeviz.errors import TreevizError
from treeviz.messages import msg

MEGABYTE = 2**20
FILE_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 1_000 * MEGABYTE
UNPACKING_MEMORY = 1_500 * MEGABYTE
UNPACKING_SECONDS = 120
LINES = 5_000_000  # lines of text, counting the empty ones
ROW_CHARACTERS = 5_000_000
ROWS = 1_000_000
COUNTED_ROWS = 999_999_999  # the largest total of a count column
COLUMNS = 1_000
CELLS = 50_000_000
SHEET_CELLS = 20_000_000  # about as many as UNPACKING_MEMORY holds
CLASSES = 100
TITLE_ROWS = 30
MODEL_TREES, MODEL_NODES, MODEL_DEPTH = 20_000, 1_000_000, 200  # of an imported or saved ensemble

TOO_MUCH_TO_UNPACK = msg(
    "The file is too large to unpack in {megabytes:,} MB of memory and {seconds} seconds, or it is damaged. "
    "Delete any far-off cells, keep fewer rows or columns, or save it as CSV.",
    megabytes=UNPACKING_MEMORY // MEGABYTE,
    seconds=UNPACKING_SECONDS,
)


def check_file(size: int) -> None:
    if size > FILE_BYTES:
        limit = FILE_BYTES // MEGABYTE
        raise TreevizError(msg("The file is over the limit of {most} MB. Keep fewer rows or columns.", most=limit))


def check_unpacked(size: int) -> None:
    if size > UNPACKED_BYTES:
        limit = UNPACKED_BYTES // MEGABYTE
        raise TreevizError(
            msg("Unpacked, the file is over the limit of {most:,} MB. Keep fewer rows or columns.", most=limit)
        )


def check_lines(count: int) -> None:
    if count > LINES:
        raise TreevizError(
            msg("The file is over the limit of {most:,} lines, counting empty ones. Keep a part of it.", most=LINES)
        )


def check_row(characters: int) -> None:
    if characters > ROW_CHARACTERS:
        raise TreevizError(
            msg(
                "A row is over the limit of {most:,} characters. Save the table with a line for each row.",
                most=ROW_CHARACTERS,
            )
        )


def check_cells(count: int, limit: int = CELLS) -> None:
    if count > limit:
        raise TreevizError(msg("The table is over the limit of {most:,} cells. Keep a part of it.", most=limit))


def check_shape(rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise TreevizError(msg("The table is over the limit of {most:,} columns. Keep a part of it.", most=COLUMNS))
    if rows > ROWS:
        raise TreevizError(msg("The table is over the limit of {most:,} rows. Keep a part of it.", most=ROWS))
    check_cells(rows * columns)


def check_model(trees: int = 0, nodes: int = 0, depth: int = 0, size: int = 0) -> None:
    if size > FILE_BYTES:
        fault = msg("The model is over the limit of {most} MB. Fit fewer or smaller trees.")
        raise TreevizError(fault.given(most=FILE_BYTES // MEGABYTE))
    if trees > MODEL_TREES:
        raise TreevizError(msg("The model is over the limit of {most:,} trees. Fit fewer.", most=MODEL_TREES))
    if nodes > MODEL_NODES:
        fault = msg("The model is over the limit of {most:,} nodes. Fit fewer or smaller trees.", most=MODEL_NODES)
        raise TreevizError(fault)
    if depth > MODEL_DEPTH:
        raise TreevizError(
            msg("A tree of the model is deeper than the limit of {most}. Limit its depth.", most=MODEL_DEPTH)
        )

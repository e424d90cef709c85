"""From the rows of a file to named columns."""

from itertools import compress

import numpy as np
import pandas as pd

from treeviz.arrays import Bools, Ints
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.blocks import Blocks
from treeviz.files.cells import VALUES, Cells, kind_of
from treeviz.files.grid import Grid
from treeviz.files.header import Top
from treeviz.files.raw import Raw
from treeviz.files.strings import has_line_break
from treeviz.files.text import unique_names
from treeviz.messages import Text, listed, msg, plural, quoted


def _are_asides(columns: list[pd.Series], names: Cells, is_short: Bools) -> Bools:
    """Comments, and repeats of the header."""
    is_comment = is_short & columns[0].str.startswith("#").to_numpy()
    if len(names) == 1 or all(kind_of(name) in VALUES for name in names):
        return is_comment
    is_repeat = np.ones(len(is_short), dtype=bool)
    for cells, name in zip(columns, names, strict=True):
        if is_repeat.any():
            is_repeat &= (cells == name).to_numpy()
    return is_comment | is_repeat


def _check_long_rows(rows: Blocks, lines: Ints, width: int) -> None:
    if (row := rows.first_too_long(width)) is not None:
        raise TreevizError(
            plural(
                "Line {line} has {cells} cells, but the table has {count} column. "
                "Put quotes around any cell that contains the separator.",
                "Line {line} has {cells} cells, but the table has {count} columns. "
                "Put quotes around any cell that contains the separator.",
                width,
                line=int(lines[row]),
                cells=int(rows.lengths()[row]),
            )
        )


def _short_row_notes(lines: Ints, lengths: Ints, width: int, separator: str) -> list[Text]:
    """A short row lacks its last cells, unless the separator is one that cannot show an empty cell."""
    if separator.startswith(" ") and len(unclear := np.flatnonzero(lengths > 1)):
        raise TreevizError(
            msg(
                "Line {line} has only {cells} of {width} cells, and spaces cannot show which are missing. Put a ? "
                "for each missing value.",
                line=int(lines[unclear[0]]),
                cells=int(lengths[unclear[0]]),
                width=width,
            )
        )
    if not len(lines):
        return []
    return [
        plural(
            "{count} row ended early, first at line {line}. The absent cells count as missing.",
            "{count} rows ended early, first at line {line}. The absent cells count as missing.",
            len(lines),
            line=int(lines[0]),
        )
    ]


def _body(grid: Grid, top: Top) -> tuple[list[pd.Series], Ints, list[Text]]:
    """The columns of the rows that hold data, and the places of those rows."""
    rows, lines, width = grid.rows.after(top.start), grid.lines[top.start :], len(top.names)
    limits.check_shape(len(rows), width)
    _check_long_rows(rows, lines, width)
    columns, lengths = rows.columns(width), rows.lengths()
    is_aside = _are_asides(columns, top.names, lengths < width)
    if is_aside.all():
        raise TreevizError(msg("The file has column names but no rows. Add rows, or say that it has no header."))
    is_short = (lengths < width) & ~is_aside
    notes = _short_row_notes(lines[is_short], lengths[is_short], width, grid.separator)
    if is_aside.any():
        columns = [cells[~is_aside].reset_index(drop=True) for cells in columns]
        notes.append(msg("Skipped comments or repeats of the header, at line {lines}.", lines=listed(lines[is_aside])))
    return columns, grid.places[top.start :][~is_aside], notes


def _named(grid: Grid, top: Top, columns: list[pd.Series], notes: list[Text], is_kept: list[bool]) -> Raw:
    names, renamed = unique_names(compress(top.names, is_kept))
    frame = pd.DataFrame(dict(zip(names, compress(columns, is_kept), strict=True)), copy=False)
    if spanning := [quoted(name) for name in names if has_line_break(frame[name])]:
        notes.append(msg("Some cells of {columns} span several lines.", columns=listed(spanning)))
    return Raw(
        frame,
        (*grid.notes, *top.notes, *notes, *(renamed if any(top.names) else ())),
        dict(zip(names, compress(grid.declared, is_kept), strict=False)),
        has_header=any(top.names),
        separator=grid.separator,
        doubtful_encoding=grid.doubtful_encoding,
        sheet=grid.sheet,
        sheets=grid.sheets,
    )


def _are_in_use(names: Cells, columns: list[pd.Series]) -> list[bool]:
    return [
        bool(name or cells.iloc[0].strip() or (cells.str.strip() != "").any())
        for name, cells in zip(names, columns, strict=True)
    ]


def as_columns(grid: Grid, top: Top) -> Raw:
    columns, _, notes = _body(grid, top)
    return _named(grid, top, columns, notes, _are_in_use(top.names, columns))


def as_sheet(grid: Grid, top: Top) -> Raw:
    """For a table to predict: each row keeps its place, and so does each column if only that tells which it is."""
    columns, places, notes = _body(grid, top)
    places = places - (grid.places[top.start - 1] + 1 if top.start else 0)
    if empty := int(places[-1]) + 1 - len(places):
        limits.check_shape(int(places[-1]) + 1, len(columns))
        columns = [cells.set_axis(places).reindex(range(places[-1] + 1), fill_value="") for cells in columns]
        notes.append(
            plural(
                "Kept {count} empty row, so that the predictions line up with the file.",
                "Kept {count} empty rows, so that the predictions line up with the file.",
                empty,
            )
        )
    is_kept = _are_in_use(top.names, columns) if any(top.names) else [True] * len(columns)
    return _named(grid, top, columns, notes, is_kept)

"""This module turns the rows of a file into named columns. `table_of` lists the steps."""

from dataclasses import fields
from itertools import compress, groupby

import numpy as np
import pandas as pd

from treeviz.arrays import Bools, Ints
from treeviz.errors import TreevizError
from treeviz.files import asides, limits
from treeviz.files.cells import Cells, quoted_rows
from treeviz.files.formulas import unguarded
from treeviz.files.grid import CellGrid, rows_at
from treeviz.files.header import Header, find_header
from treeviz.files.raw import Provenance, Raw
from treeviz.files.reading import Reading
from treeviz.files.sections import main_table
from treeviz.files.strings import has_character, is_filled
from treeviz.files.text import unique_names
from treeviz.files.totals import totals
from treeviz.messages import Text, listed, msg, plural, quoted

_MAX_QUOTED = 3  # how many rows a note quotes
_FOOTER_LABEL = r"(?i)\s*(?:(?:grand |sub)?totals?|sum|average|mean|[合总總小共] ?[计計]|总分|平均[分值数]?)[:：]?\s*"


def _check_long_rows(body: CellGrid, width: int) -> None:
    if (row := body.first_too_long(width)) is not None:
        raise TreevizError(
            plural(
                "Line {line} has {cells} cells, but the table has {count} column. "
                "Put quotes around any cell that contains the separator.",
                "Line {line} has {cells} cells, but the table has {count} columns. "
                "Put quotes around any cell that contains the separator.",
                width,
                line=int(body.lines[row]),
                cells=int(body.lengths()[row]),
            )
        )


def _short_row_notes(lines: Ints, lengths: Ints, width: int, separator: str) -> list[Text]:
    """Return a note on rows that end early, whose last cells count as missing.

    Refuse such rows if the separator is a space, since nothing then shows which of their cells are absent.
    """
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


def _without(columns: list[pd.Series], is_gone: Bools) -> list[pd.Series]:
    return [cells[~is_gone].reset_index(drop=True) for cells in columns] if is_gone.any() else columns


def _body(grid: CellGrid, header: Header, skips_remarks: bool) -> tuple[list[pd.Series], Ints, list[Text]]:
    """Return the columns of the rows that hold data, the positions of those rows, and notes on the other rows."""
    body, width = grid.after(header.start), len(header.names)
    limits.check_shape(len(body.lines), width)
    _check_long_rows(body, width)
    columns, lengths = body.columns(width), body.lengths()
    is_aside = asides.comments(columns, lengths < width) | asides.repeats(columns, list(header.rows))
    if skips_remarks:
        is_aside |= asides.remarks(columns, header.typical_cells)
    if is_aside.all():
        raise TreevizError(msg("The file has column names but no rows. Add rows, or say that it has no header."))
    is_short = (lengths < width) & ~is_aside
    notes = _short_row_notes(body.lines[is_short], lengths[is_short], width, grid.separator)
    if is_aside.any():
        skipped = msg("Skipped remarks or repeats of the header, at line {lines}.")
        notes.append(skipped.given(lines=listed(body.lines[is_aside])))
    return _without(columns, is_aside), body.positions[~is_aside], notes


def _named(grid: CellGrid, header: Header, columns: list[pd.Series], notes: list[Text], is_kept: list[bool]) -> Raw:
    """Return the columns under unique names. `columns` has only those that `is_kept` marks among the header's."""
    given = pd.Series(list(compress(header.names, is_kept)), dtype="str")
    if grid.separator:
        given, columns = unguarded(given), list(map(unguarded, columns))
    names, renamed = unique_names(given)
    frame = pd.DataFrame(dict(zip(names, columns, strict=True)), copy=False)
    if spanning := [quoted(name) for name in names if has_character(frame[name], "\n")]:
        notes.append(msg("Some cells of {columns} span several lines.", columns=listed(spanning)))
    return Raw(
        frame,
        (*grid.notes, *header.notes, *notes, *(renamed if any(header.names) else ())),
        dict(zip(names, compress(grid.declared, is_kept), strict=False)),
        has_header=any(header.names),
        **{each.name: getattr(grid, each.name) for each in fields(Provenance)},
    )


def _are_in_use(names: Cells, columns: list[pd.Series]) -> list[bool]:
    return [
        bool(name or cells.iloc[0].strip() or is_filled(cells.str.strip()).any())
        for name, cells in zip(names, columns, strict=True)
    ]


def _beside_the_table(names: Cells, columns: list[pd.Series], in_use: list[bool]) -> list[int]:
    """Return the columns of notes or sums that an empty column separates from the table.

    Columns that have names and are well filled are part of the table, even beyond an empty column.
    """
    groups = [list(positions) for is_used, positions in groupby(range(len(names)), in_use.__getitem__) if is_used]
    if len(groups) < 2:
        return []
    counts = [int(is_filled(cells).sum()) for cells in columns]
    main = max(groups, key=lambda positions: sum(counts[k] for k in positions))
    height, has_names = max(counts[k] for k in main), any(names[k] for k in main)

    def is_part(positions: list[int]) -> bool:
        return max(counts[k] for k in positions) > height / 2 and (not has_names or all(names[k] for k in positions))

    return [k for positions in groups if positions is not main and not is_part(positions) for k in positions]


def _without_totals(columns: list[pd.Series]) -> tuple[list[pd.Series], list[Text]]:
    is_total = totals(columns)
    rows = np.flatnonzero(is_total)
    if not len(rows):
        return columns, []
    note = plural(
        "Skipped {count} row that sums up others: {rows}.",
        "Skipped {count} rows that sum up others, such as {rows}.",
        len(rows),
        rows=quoted_rows(rows_at(columns, rows[:_MAX_QUOTED])),
    )
    return _without(columns, is_total), [note]


def _training_table(grid: CellGrid, header: Header) -> Raw:
    """Return a table's columns without remarks, rows of totals, or notes beside the table."""
    columns, _, notes = _body(grid, header, skips_remarks=not grid.declared)
    is_kept = _are_in_use(header.names, columns)
    beside = _beside_the_table(header.names, columns, is_kept)
    is_kept = [is_used and position not in beside for position, is_used in enumerate(is_kept)]
    columns = list(compress(columns, is_kept))
    if beside:
        notes.append(
            msg("Left out what stands beside the table, in column {places}.", places=listed(k + 1 for k in beside))
        )
        columns = _without(columns, ~np.any(list(map(is_filled, columns)), axis=0))
    columns, total_notes = (columns, []) if grid.declared else _without_totals(columns)
    return _named(grid, header, columns, notes + total_notes, is_kept)


def _whole_table(grid: CellGrid, header: Header) -> Raw:
    """Return a table's columns with subtotals and side notes, dropping only the remarks and totals at its end."""
    columns, _, notes = _body(grid, header, skips_remarks=False)
    is_kept = _are_in_use(header.names, columns)
    columns = list(compress(columns, is_kept))
    is_labelled = np.any(
        [cells.str.fullmatch(_FOOTER_LABEL) & ~cells.duplicated(keep=False) for cells in columns], axis=0
    )
    is_odd = asides.remarks(columns, header.typical_cells) | (totals(columns) & is_labelled)
    return _named(grid, header, _without(columns, np.logical_and.accumulate(is_odd[::-1])[::-1]), notes, is_kept)


def _table_to_predict(grid: CellGrid, header: Header) -> Raw:
    """Return the columns of a table to predict, with its empty rows, so that the predictions line up with the file.

    If there is no header, empty columns are kept too, since only a column's position says which one it is.
    """
    columns, positions, notes = _body(grid, header, skips_remarks=False)
    positions = positions - (grid.positions[header.start - 1] + 1 if header.start else 0)
    if empty := int(positions[-1]) + 1 - len(positions):
        limits.check_shape(int(positions[-1]) + 1, len(columns))
        columns = [cells.set_axis(positions).reindex(range(positions[-1] + 1), fill_value="") for cells in columns]
        notes.append(
            plural(
                "Kept {count} empty row, so that the predictions line up with the file.",
                "Kept {count} empty rows, so that the predictions line up with the file.",
                empty,
            )
        )
    is_kept = _are_in_use(header.names, columns) if any(header.names) else [True] * len(columns)
    return _named(grid, header, list(compress(columns, is_kept)), notes, is_kept)


def table_of(grid: CellGrid, reading: Reading) -> Raw:
    """Turn a grid into named columns. A table to predict keeps its empty rows, remarks and totals."""
    if reading.known_columns:
        return _table_to_predict(grid, find_header(grid, reading))
    if reading.is_whole and not grid.declared:
        return _whole_table(grid, find_header(grid, reading))
    if not grid.declared:
        grid = main_table(grid, reading.header_line)
    return _training_table(grid, find_header(grid, reading))

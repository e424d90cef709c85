"""From the rows of a file to named columns. `table_of` lists the steps."""

from dataclasses import fields
from itertools import compress, groupby

import numpy as np
import pandas as pd

from treeviz.arrays import Bools, Ints
from treeviz.errors import TreevizError
from treeviz.files import asides, limits
from treeviz.files.cells import Cells, quoted_rows
from treeviz.files.formulas import unguarded
from treeviz.files.grid import Grid, rows_at
from treeviz.files.header import Top, find_top
from treeviz.files.raw import Provenance, Raw
from treeviz.files.reading import Reading
from treeviz.files.sections import main_table
from treeviz.files.strings import has_character, is_filled
from treeviz.files.text import unique_names
from treeviz.files.totals import totals
from treeviz.messages import Text, listed, msg, plural, quoted

_MAX_QUOTED = 3  # rows, in a note
_FOOTER_LABEL = r"(?i)\s*(?:(?:grand |sub)?totals?|sum|average|mean|[合总總小共] ?[计計]|总分|平均[分值数]?)[:：]?\s*"


def _check_long_rows(body: Grid, width: int) -> None:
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


def _without(columns: list[pd.Series], is_gone: Bools) -> list[pd.Series]:
    return [cells[~is_gone].reset_index(drop=True) for cells in columns] if is_gone.any() else columns


def _body(grid: Grid, top: Top, skips_remarks: bool) -> tuple[list[pd.Series], Ints, list[Text]]:
    """The columns of the rows that hold data, and the places of those rows."""
    body, width = grid.after(top.start), len(top.names)
    limits.check_shape(len(body.lines), width)
    _check_long_rows(body, width)
    columns, lengths = body.columns(width), body.lengths()
    is_aside = asides.comments(columns, lengths < width) | asides.repeats(columns, list(top.rows))
    if skips_remarks:
        is_aside |= asides.remarks(columns, top.usual)
    if is_aside.all():
        raise TreevizError(msg("The file has column names but no rows. Add rows, or say that it has no header."))
    is_short = (lengths < width) & ~is_aside
    notes = _short_row_notes(body.lines[is_short], lengths[is_short], width, grid.separator)
    if is_aside.any():
        skipped = msg("Skipped remarks or repeats of the header, at line {lines}.")
        notes.append(skipped.given(lines=listed(body.lines[is_aside])))
    return _without(columns, is_aside), body.places[~is_aside], notes


def _named(grid: Grid, top: Top, columns: list[pd.Series], notes: list[Text], is_kept: list[bool]) -> Raw:
    """`columns` are those that are kept."""
    given = pd.Series(list(compress(top.names, is_kept)), dtype="str")
    if grid.separator:
        given, columns = unguarded(given), list(map(unguarded, columns))
    names, renamed = unique_names(given)
    frame = pd.DataFrame(dict(zip(names, columns, strict=True)), copy=False)
    if spanning := [quoted(name) for name in names if has_character(frame[name], "\n")]:
        notes.append(msg("Some cells of {columns} span several lines.", columns=listed(spanning)))
    return Raw(
        frame,
        (*grid.notes, *top.notes, *notes, *(renamed if any(top.names) else ())),
        dict(zip(names, compress(grid.declared, is_kept), strict=False)),
        has_header=any(top.names),
        **{each.name: getattr(grid, each.name) for each in fields(Provenance)},
    )


def _are_in_use(names: Cells, columns: list[pd.Series]) -> list[bool]:
    return [
        bool(name or cells.iloc[0].strip() or is_filled(cells.str.strip()).any())
        for name, cells in zip(names, columns, strict=True)
    ]


def _beside_the_table(names: Cells, columns: list[pd.Series], in_use: list[bool]) -> list[int]:
    """Find notes and sums past an empty column. More columns of the table would be named, and well filled."""
    groups = [list(places) for is_used, places in groupby(range(len(names)), in_use.__getitem__) if is_used]
    if len(groups) < 2:
        return []
    counts = [int(is_filled(cells).sum()) for cells in columns]
    main = max(groups, key=lambda places: sum(counts[k] for k in places))
    height, has_names = max(counts[k] for k in main), any(names[k] for k in main)

    def is_part(places: list[int]) -> bool:
        return max(counts[k] for k in places) > height / 2 and (not has_names or all(names[k] for k in places))

    return [k for places in groups if places is not main and not is_part(places) for k in places]


def _without_totals(columns: list[pd.Series]) -> tuple[list[pd.Series], list[Text]]:
    if not len(rows := np.flatnonzero(is_total := totals(columns))):
        return columns, []
    note = plural(
        "Skipped {count} row that sums up others: {rows}.",
        "Skipped {count} rows that sum up others, such as {rows}.",
        len(rows),
        rows=quoted_rows(rows_at(columns, rows[:_MAX_QUOTED])),
    )
    return _without(columns, is_total), [note]


def as_columns(grid: Grid, top: Top) -> Raw:
    columns, _, notes = _body(grid, top, skips_remarks=not grid.declared)
    is_kept = _are_in_use(top.names, columns)
    beside = _beside_the_table(top.names, columns, is_kept)
    is_kept = [is_used and place not in beside for place, is_used in enumerate(is_kept)]
    columns = list(compress(columns, is_kept))
    if beside:
        notes.append(
            msg("Left out what stands beside the table, in column {places}.", places=listed(k + 1 for k in beside))
        )
        columns = _without(columns, ~np.any(list(map(is_filled, columns)), axis=0))
    columns, on_totals = (columns, []) if grid.declared else _without_totals(columns)
    return _named(grid, top, columns, notes + on_totals, is_kept)


def as_whole(grid: Grid, top: Top) -> Raw:
    """Keep subtotals and side notes too. Only a footer goes: the last rows, if they are remarks or named as totals."""
    columns, _, notes = _body(grid, top, skips_remarks=False)
    is_kept = _are_in_use(top.names, columns)
    columns = list(compress(columns, is_kept))
    is_labelled = np.any(
        [cells.str.fullmatch(_FOOTER_LABEL) & ~cells.duplicated(keep=False) for cells in columns], axis=0
    )
    is_odd = asides.remarks(columns, top.usual) | (totals(columns) & is_labelled)
    return _named(grid, top, _without(columns, np.logical_and.accumulate(is_odd[::-1])[::-1]), notes, is_kept)


def as_sheet(grid: Grid, top: Top) -> Raw:
    """For a table to predict: each row keeps its place, and so does each column if only that tells which it is."""
    columns, places, notes = _body(grid, top, skips_remarks=False)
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
    return _named(grid, top, list(compress(columns, is_kept)), notes, is_kept)


def table_of(grid: Grid, reading: Reading) -> Raw:
    """A table to predict keeps all its rows, so that the predictions line up with the file."""
    if reading.known_columns:
        return as_sheet(grid, find_top(grid, reading))
    if reading.is_whole and not grid.declared:
        return as_whole(grid, find_top(grid, reading))
    if not grid.declared:
        grid = main_table(grid, reading.header_line)
    return as_columns(grid, find_top(grid, reading))

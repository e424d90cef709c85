"""From the rows of a file to named columns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.header import Cells, Head, filled, is_value
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.text import UNNAMED, folded, trimmed
from treeviz.wording import counted, listed, quoted

Row = tuple[int, Cells]  # with its line number

HEAD_ROWS = 200
MOST_FOOTER_ROWS = 6
_CHUNK_CELLS = 20_000
_RULE = re.compile(r"[:+| ]*(?:[-=]{3}|-:)[-=:+| ]*")


def unique_names(names: Iterable[object]) -> tuple[list[str], list[str]]:
    """Names for the columns, and a note of any that had to change."""
    given = [trimmed(str(name)) for name in names]
    taken, result, changed = set(given), [], []
    for position, name in enumerate(given):
        stem = new = name or f"Column {position + 1}"
        if not name or name in result:
            copy = 1
            while new in taken:
                copy += 1
                new = f"{stem} ({copy})"
            taken.add(new)
            changed.append(quoted(new))
        result.append(new)
    return result, [f"Gave blank or repeated column names new ones: {listed(changed)}."] if changed else []


@dataclass(frozen=True)
class Top:
    """How a table starts."""

    names: Cells | None
    width: int
    skipped: int  # rows before the data
    notes: list[str]


def _quoted_rows(rows: Iterable[Cells]) -> str:
    return listed(quoted(" ".join(filled(cells))) for cells in rows)


def _header_place(head: Head, reading: Reading) -> tuple[int, bool]:
    """The first row of the table, and whether it holds the names."""
    header, known = reading.header, {folded(name) for name in reading.known_columns}
    if header is not None and not isinstance(header, bool):
        if header not in head.lines:
            raise TreevizError(f"Line {header} cannot be the header: it is empty, or past the first {HEAD_ROWS} rows.")
        return head.lines.index(header), True
    matches = [len(known.intersection(map(folded, cells))) for cells in head.rows] if known else [0]
    if max(matches):
        return matches.index(max(matches)), True
    if known and all(map(UNNAMED.fullmatch, reading.known_columns)):
        return 0, False
    start = head.title_rows()
    return start, head.is_header(start) if header is None else header


def _has_row_names(names: Cells, body: list[Cells]) -> bool:
    """R leaves the first cell out of its header. An unquoted 1,200 makes a row one cell longer too."""
    is_one_short = len(body) > 1 and all(len(cells) == len(names) + 1 for cells in body)
    if not is_one_short or all(re.match(r"\d{3}\b", cells[1]) for cells in body):
        return False
    return any(cells[-1] for cells in body) and len({cells[0] for cells in body}) == len(body)


def _top(head: Head, reading: Reading) -> Top:
    start, has_header = _header_place(head, reading)
    notes = [f"Skipped {counted(start, 'line')} above the table: {_quoted_rows(head.rows[:start])}."] * bool(start)
    if not has_header:
        return Top(None, head.width, start, [*notes, "Found no header, so the columns are numbered."])
    notes.append(f"Took the column names from line {head.lines[start]}.")
    names, body = head.rows[start], head.rows[start + 1 :]
    if _has_row_names(names, body):
        names = ["", *names]
        notes.append("The header is one cell short, so the first column is taken to hold row names.")
    if reading.header is None and not reading.known_columns and len(body) > 2 and head.is_units(start + 1):
        start += 1
        notes.append(f"Skipped line {head.lines[start]}, which holds units: {_quoted_rows(body[:1])}.")
    return Top(names, len(names), start + 1, notes)


def _fitted(rows: Iterator[Row], top: Top, notes: list[str], can_be_empty: bool) -> Iterator[Cells]:
    """Each row at the table's width."""
    width, short, skipped = top.width, [], []
    repeat = top.names if top.names and width > 1 and not all(map(is_value, top.names)) else None
    for line, cells in rows:
        if len(cells) > width and trimmed("".join(cells[width:])):
            raise TreevizError(
                f"Line {line} has {len(cells)} cells, but the table has {counted(width, 'column')}. "
                "Put quotes around any cell that contains the separator."
            )
        if cells == repeat or (len(cells) < width and cells[0].startswith("#")):
            skipped.append(line)
            continue
        if 1 < len(cells) < width and not can_be_empty:
            raise TreevizError(
                f"Line {line} has only {len(cells)} of {width} cells, and spaces cannot show which are missing. "
                "Put a ? in each gap."
            )
        if len(cells) < width:
            short.append(line)
        yield cells if len(cells) == width else (cells + [""] * width)[:width]
    if short:
        notes.append(f"{counted(len(short), 'row')} ended early, first at line {short[0]}. The missing cells are gaps.")
    if skipped:
        notes.append(f"Skipped comments or repeats of the header, at line {listed(skipped)}.")


def as_columns(rows: Iterator[Row], top: Top, can_be_empty: bool = True) -> Raw:
    notes, count = list(top.notes), 0
    fitted = _fitted(rows, top, notes, can_be_empty)
    pieces: list[list[pa.Array]] = [[] for _ in range(top.width)]
    while chunk := list(islice(fitted, max(200, _CHUNK_CELLS // top.width))):
        count += len(chunk)
        limits.check_shape(count, top.width)
        flat = pa.array(list(chain.from_iterable(chunk)), pa.large_string())
        by_column = flat.take(np.arange(len(flat)).reshape(-1, top.width).T.ravel())
        for position, column in enumerate(pieces):
            column.append(by_column.slice(position * len(chunk), len(chunk)))
    if not count:
        raise TreevizError("The file has column names but no rows. Add rows, or say that it has no header.")
    columns = (pd.Series(pa.concat_arrays(column), dtype="str") for column in pieces)
    named = zip(top.names or [""] * top.width, columns, strict=True)
    kept = [(name, cells) for name, cells in named if name or (cells.str.strip() != "").any()]
    names, renamed = unique_names(name for name, _ in kept)
    frame = pd.DataFrame({name: cells for name, (_, cells) in zip(names, kept, strict=True)})
    if spanning := [quoted(name) for name in names if frame[name].str.contains("\n", regex=False).any()]:
        notes.append(f"Some cells of {listed(spanning)} span several lines.")
    return Raw(frame, (*notes, *(renamed if top.names else [])))


def _without_footer(raw: Raw, head: Head) -> Raw:
    frame, footer = raw.frame, list[Cells]()
    for values in reversed(frame.iloc[2:].tail(MOST_FOOTER_ROWS).to_numpy().tolist()):
        cells = [trimmed(cell) for cell in values]
        column = next((place for place, cell in enumerate(cells) if cell), None)
        if column is None or not head.is_footer(cells, int((frame.iloc[:, column] == values[column]).sum())):
            break
        footer.insert(0, cells)
    if not footer:
        return raw
    note = f"Skipped {counted(len(footer), 'line')} below the table: {_quoted_rows(footer)}."
    return Raw(frame.iloc[: -len(footer)], (*raw.notes, note))


def _has_content(row: Row) -> bool:
    """Not empty, and not a rule such as ---|---."""
    cells = row[1]
    if cells and cells[0][-1:].isalnum():
        return True
    return bool(trimmed("".join(cells))) and not all(map(_RULE.fullmatch, filled(cells)))


def find_table(rows: Iterable[Row], reading: Reading, can_be_empty: bool = True) -> Raw:
    """A table to predict keeps every row below its header, so that each gets its answer.

    `can_be_empty` says whether the format can write an empty cell, so that a short row lacks only its last ones.
    """
    rows = filter(_has_content, rows)
    first: list[Row] = []
    for row in islice(rows, HEAD_ROWS):
        limits.check_shape(0, len(row[1]))
        first.append(row)
    if not first:
        raise TreevizError("The file is empty. Choose one that holds a table.")
    head = Head([line for line, _ in first], [[trimmed(cell) for cell in cells] for _, cells in first])
    top = _top(head, reading)
    raw = as_columns(chain(first[top.skipped :], rows), top, can_be_empty)
    return raw if reading.known_columns else _without_footer(raw, head)

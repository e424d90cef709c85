"""Finding the table among the rows of a file: titles, the header, units, totals and footers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_high

import pandas as pd
import pyarrow as pa

from treeviz.data import limits
from treeviz.data.dates import looks_like_date
from treeviz.data.numerals import decimal_marks
from treeviz.data.raw import Raw
from treeviz.data.text import GAP_MARKERS, NUMERIC_GAP_MARKERS, folded, trimmed
from treeviz.errors import TreevizError
from treeviz.wording import counted, listed, quoted

Row = tuple[int, list[str]]  # a line number and its cells

HEAD_ROWS = 200
MOST_TITLE_ROWS = 30
_CHUNK_CELLS = 100_000
_TOTALS = re.compile(r"(?:grand |sub)?totals?:?|sum:?|[合总總小]\s?[计計]:?")
_RULE = re.compile(r"[-=:+| ]*[-=]{3}[-=:+| ]*")
UNNAMED = re.compile(r"Column \d+|Unnamed: \d+")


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


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _is_value(cell: str) -> bool:
    return bool(decimal_marks(cell)) or looks_like_date(cell)


def _is_gap(cell: str) -> bool:
    return not cell or cell in GAP_MARKERS or cell in NUMERIC_GAP_MARKERS


class _Head:
    """The first rows, which show what each column is like."""

    def __init__(self, rows: list[Row]) -> None:
        self.lines = [line for line, _ in rows]
        self.rows = [[trimmed(cell) for cell in cells] for _, cells in rows]
        widths = Counter(len(cells) for cells in self.rows if len(cells) > 1)
        self.width = max(widths, key=lambda width: (widths[width], width), default=1)
        self.usual = median_high([len(_filled(cells)) for cells in self.rows if len(cells) == self.width])

    def below(self, index: int, column: int) -> list[str]:
        return [cells[column] for cells in self.rows[index + 1 :] if column < len(cells) and not _is_gap(cells[column])]

    def votes(self, index: int) -> Counter[str]:
        """How many cells of a row are "words" above numbers, "new" in a column that repeats itself, or "data"."""
        cells, votes = self.rows[index], Counter[str]()
        is_numbering = _is_numbering(cells)
        for column, cell in enumerate(cells):
            below = self.below(index, column)
            if _is_gap(cell) or not below:
                continue
            if sum(map(_is_value, below[-20:])) > 0.6 * len(below[-20:]):
                votes["data" if _is_value(cell) else "words"] += not (is_numbering and cell.isdecimal())
            elif cell in below:
                votes["data"] += 1
            else:
                votes["new"] += len(set(below)) < len(below)
        return votes

    def is_header(self, index: int) -> bool:
        votes = self.votes(index)
        return 2 * votes["words"] + votes["new"] >= votes["data"] + (votes["data"] > 0 and not votes["words"])

    def is_label_row(self, index: int) -> bool:
        """Words wherever the column holds numbers, and nothing like data."""
        votes = self.votes(index) if index < len(self.rows) else Counter()
        return votes["words"] > 0 and not votes["data"]

    def title_rows(self) -> int:
        start = 0
        sizes = [len(set(_filled(cells))) for cells in self.rows]
        for index in range(1, min(MOST_TITLE_ROWS, len(self.rows) - 1)):
            above = self.rows[index - 1]
            is_lone = self.usual > 1 and len(_filled(above)) == 1 and (len(above) == 1 or not any(above[1:]))
            is_apart = self.lines[index] > self.lines[index - 1] + 1
            is_remark = (is_lone and not decimal_marks(above[0])) or (
                above[0].startswith(("#", "//")) and len(above) != self.width
            )
            if is_remark and start == index - 1:
                start = index
            elif sizes[index] > max(sizes[start:index]):
                is_sparse = all(
                    len(_filled(cells)) < len(_filled(self.rows[index])) for cells in self.rows[start:index]
                )
                votes = self.votes(index)
                is_names = not votes["data"] and (votes["words"] or votes["new"] > 1 or is_apart)
                if is_names and (is_sparse or votes["words"]):
                    start = index
        return start


def _is_numbering(cells: list[str]) -> bool:
    """Names such as 0, 1, 2 or 2021, 2022, 2023."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 5]
    is_run = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return is_run and (numbers[0] >= 1900 or (numbers[0] <= 1 and len(numbers) > 2))


@dataclass(frozen=True)
class _Top:
    names: list[str] | None
    width: int
    skipped: int  # rows before the data
    notes: list[str]


def _top(head: _Head, header: bool | int | None) -> _Top:
    if header is None or isinstance(header, bool):
        start = head.title_rows()
    elif header in head.lines:
        start = head.lines.index(header)
    else:
        raise TreevizError(f"Line {header} cannot be the header: it is empty, or not among the first {HEAD_ROWS} rows.")
    titles = listed(quoted(" ".join(_filled(cells))) for cells in head.rows[:start])
    notes = [f"Skipped {counted(start, 'line')} above the table: {titles}."] if start else []
    if not (head.is_header(start) if header is None else header):
        return _Top(None, head.width, start, [*notes, "Found no header, so the columns are numbered."])
    notes.append(f"Took the column names from line {head.lines[start]}.")
    names, body = head.rows[start], head.rows[start + 1 :]
    is_one_short = len(body) > 1 and all(len(cells) == len(names) + 1 for cells in body)
    if is_one_short and any(cells[-1] for cells in body) and len({cells[0] for cells in body}) == len(body):
        names = ["", *names]
        notes.append("The header is one cell short, so the first column is taken to hold row names.")
    if len(body) > 2 and head.is_label_row(start + 1) and _are_units(head, start + 1):
        notes.append(f"Skipped line {head.lines[start + 1]}, which holds units or labels: {quoted(' '.join(body[0]))}.")
        start += 1
    return _Top(names, len(names), start + 1, notes)


def _are_units(head: _Head, index: int) -> bool:
    """One word in a column of numbers may be data, such as "3+", unless it stands alone or in brackets."""
    cells, words = _filled(head.rows[index]), head.votes(index)["words"]
    return words > 1 or len(cells) == words or all(cell.startswith(("(", "[", "（")) for cell in cells)


def _without_footer(rows: Iterator[Row], notes: list[str], is_wide: bool) -> Iterator[Row]:
    """Holds back totals and lone remarks until a row of data shows that they were not at the end."""
    held: list[Row] = []
    has_totals_above = False
    for row in rows:
        cells = row[1]
        first = cells[0] or next(filter(None, cells))
        is_total = not first[0].isdigit() and len(first) < 16 and bool(_TOTALS.fullmatch(folded(first)))
        is_remark = is_wide and not any(cells[1:]) and not decimal_marks(first) and (len(cells) == 1 or " " in first)
        if (is_total and not has_totals_above) or is_remark:
            held.append(row)
            continue
        if held:
            has_totals_above |= any(any(cells[1:]) for _, cells in held)
            yield from held
            held = []
        yield row
    if len(held) > MOST_TITLE_ROWS:
        yield from held
    elif held:
        found = listed(quoted(" ".join(_filled(cells))) for _, cells in held)
        notes.append(f"Skipped {counted(len(held), 'line')} below the table: {found}.")


def _columns(rows: Iterator[Row], top: _Top, notes: list[str]) -> list[pd.Series]:
    width, count, short, repeats = top.width, 0, [], 0
    pieces: list[list[pa.Array]] = [[] for _ in range(width)]
    while chunk := list(islice(rows, _CHUNK_CELLS // width)):
        kept = []
        for line, cells in chunk:
            if len(cells) > width and trimmed("".join(cells[width:])):
                raise TreevizError(
                    f"Line {line} has {len(cells)} cells, but the table has {counted(width, 'column')}. "
                    "Put quotes around any cell that contains the separator."
                )
            if len(cells) < width:
                short.append(line)
                cells += [""] * (width - len(cells))
            if cells == top.names:
                repeats += 1
            else:
                kept.append(cells)
        count += len(kept)
        limits.check_shape(count, width)
        for column, values in zip(pieces, zip(*kept, strict=False), strict=False):
            column.append(pa.array(values, pa.large_string()))
    if not count:
        raise TreevizError("The file has column names but no rows. Add rows, or say that it has no header.")
    if short:
        notes.append(f"{counted(len(short), 'row')} ended early, first at line {short[0]}. The missing cells are gaps.")
    if repeats:
        notes.append(f"Skipped {counted(repeats, 'repeat')} of the header.")
    return [pd.Series(pa.chunked_array(column), dtype="str") for column in pieces]


def _has_content(row: Row) -> bool:
    cells = row[1]
    if cells and cells[0].isalnum():
        return True
    text = "".join(cells)
    return bool(trimmed(text)) and not (all(len(cell) != 1 for cell in cells) and _RULE.fullmatch(text))


def find_table(rows: Iterable[Row], header: bool | int | None) -> Raw:
    rows = filter(_has_content, rows)
    first: list[Row] = []
    for row in islice(rows, HEAD_ROWS):
        limits.check_shape(0, len(row[1]))
        first.append(row)
    if not first:
        raise TreevizError("The file is empty. Choose one that holds a table.")
    top = _top(_Head(first), header)
    notes = list(top.notes)
    columns = _columns(_without_footer(chain(first[top.skipped :], rows), notes, top.width > 2), top, notes)
    named = zip(top.names or [""] * top.width, columns, strict=True)
    kept = [(name, cells) for name, cells in named if name or (cells.str.strip() != "").any()]
    names, renamed = unique_names(name for name, _ in kept)
    frame = pd.DataFrame({name: cells for name, (_, cells) in zip(names, kept, strict=True)})
    return Raw(frame, (*notes, *(renamed if top.names else [])))

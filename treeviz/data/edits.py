"""This module holds a user's changes to a table's cells.

The changes are kept apart from the table, so that they can be applied again when it is read with other options.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from treeviz.arrays import Ints
from treeviz.data.dataset import Dataset
from treeviz.data.dtypes import is_date, is_number, is_ordered, is_time
from treeviz.data.feature import CellFormat
from treeviz.data.roles import Order
from treeviz.files.dates import read_dates
from treeviz.files.numerals import decimal_marks, read_numbers
from treeviz.files.raw import Raw
from treeviz.files.text import MISSING_MARKERS, NUMERIC_MISSING_MARKERS, cell_text, folded
from treeviz.files.times import read_times
from treeviz.messages import Text, msg, quoted

# A cell is a row and a column. The table's own rows count back from -1, the last, because choosing another header
# moves only the first ones. Added rows have numbers from 0 up, chosen by the browser tab that adds them.
Cell = tuple[int, int]
Spellings = Mapping[int, Mapping[str, str]]  # replacement texts, by column


def text_at(frame: pd.DataFrame, cell: Cell) -> str:
    """Return a cell's text as the file has it. The cells of an added row are empty."""
    value = frame.iat[cell] if -len(frame) <= cell[0] < 0 and cell[1] < frame.shape[1] else None
    return "" if pd.isna(value) else cell_text(value)


@dataclass(frozen=True)
class Edits:
    """`Edits` records the text that a user typed into cells, and the rows that they deleted."""

    typed: tuple[tuple[Cell, str], ...] = ()
    deleted: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.typed) + len(self.deleted)

    def rows(self, count: int) -> Ints:
        """Return, in ascending order, the numbers of the rows that a table of `count` rows has after the edits."""
        kept = np.delete(np.arange(-count, 0), [row for row in self.deleted if -count <= row < 0])
        return np.append(kept, np.array(sorted({row for (row, _), _ in self.typed if row >= 0}), dtype=int))

    def texts(
        self, frame: pd.DataFrame, rows: Iterable[int], columns: Sequence[int], words: Spellings
    ) -> list[list[str]]:
        """Return the text of some rows and columns, with edited cells as typed and with `words` substituted."""
        typed = dict(self.typed)

        def text(cell: Cell) -> str:
            current = typed[cell] if cell in typed else text_at(frame, cell)
            return words.get(cell[1], {}).get(current, current)

        return [[text((row, column)) for column in columns] for row in rows]

    def typing(self, texts: Mapping[Cell, str], before: Callable[[Cell], str]) -> "Edits":
        """Return the edits with more typed cells. A cell typed back to its text `before` is no longer an edit."""
        typed = dict(self.typed) | dict(texts)
        for cell in (cell for cell, text in texts.items() if text == before(cell)):
            del typed[cell]
        return replace(self, typed=tuple(sorted(typed.items())))

    def deleting(self, rows: Iterable[int]) -> "Edits":
        gone = set(rows)
        typed = tuple((cell, text) for cell, text in self.typed if cell[0] not in gone)
        return Edits(typed, self.deleted | {row for row in gone if row < 0})

    def extending(self, order: Order, column: int) -> Order:
        """Return a column's order of categories, with any new ones that were typed into the column at its end."""
        known = {folded(cell_text(label)) for label in order}
        texts = (
            text for (_, position), text in self.typed if position == column and text not in ("", *MISSING_MARKERS)
        )
        return *order, *dict.fromkeys(text for text in texts if folded(text) not in known)

    def of_columns(self, kept: list[int]) -> "Edits":
        """Return the edits, renumbered for a table that has only the `kept` columns."""
        typed = (((row, kept.index(column)), text) for (row, column), text in self.typed if column in kept)
        return replace(self, typed=tuple(typed))

    def respelled(self, words: Spellings) -> "Edits":
        """Return the edits with typed texts replaced, by a separate mapping for each column."""
        return replace(self, typed=tuple((cell, words.get(cell[1], {}).get(text, text)) for cell, text in self.typed))

    def reworded(self, words: Mapping[str, str]) -> "Edits":
        """Return the edits with typed texts replaced, by one mapping for all columns."""
        return replace(self, typed=tuple((cell, words.get(text, text)) for cell, text in self.typed))


@dataclass(frozen=True, eq=False)
class Edited:
    raw: Raw
    faults: dict[Cell, Text]  # for each typed text that does not fit its column, and so was not applied


def _numbers(texts: pd.Series, cell_format: CellFormat) -> tuple[pd.Series, pd.Series]:
    """Parse each typed text by itself, with the column's decimal mark and unit.

    Return the values, and the texts as the column would write them.
    """
    decimal, unit = cell_format.decimal, cell_format.unit

    def read(text: str) -> float:
        fits = decimal in decimal_marks(text)
        return read_numbers(pd.Series([text], dtype="str"), decimal, unit).values.item() if fits else np.nan

    values = texts.map({text: read(text) for text in texts.dropna().unique()}).astype("float64")
    values = values.where(np.isfinite(values))
    written = values.map(lambda value: f"{cell_text(value).replace('.', decimal)} {unit}".rstrip())
    ends = texts.map(dict(cell_format.open_ends)).astype("float64")
    return values.fillna(ends), texts.mask(values.notna() & bool(unit), written)


def _dates(texts: pd.Series, cell_format: CellFormat) -> tuple[pd.Series, pd.Series]:
    """Parse each typed date by itself, so that none can change the column's order of day and month."""

    def read(text: str) -> pd.Timestamp:
        dates = read_dates(pd.Series([text], dtype="str"), cell_format.calendar)
        has_same_order = cell_format.calendar.day_first in (None, dates.calendar.day_first)
        return dates.values.item() if has_same_order and not dates.doubt else pd.NaT

    return texts.map(read, na_action="ignore").astype("datetime64[us]"), texts


def _times(texts: pd.Series, cell_format: CellFormat) -> tuple[pd.Series, pd.Series]:
    return read_times(texts, cell_format.in_minutes).values, texts


def _fault(text: str, column: pd.Series, cell_format: CellFormat) -> Text:
    if is_date(column):
        return msg("{text} is not a date such as {example}.", text=quoted(text), example="2024-01-31")
    if is_time(column):
        return msg("{text} is not a time such as {example}.", text=quoted(text), example="14:30")
    example, unit = f"2{cell_format.decimal}5", cell_format.unit
    if unit:
        return msg(
            "{text} is not a number such as {example} (in {unit}).", text=quoted(text), example=example, unit=unit
        )
    return msg("{text} is not a number such as {example}.", text=quoted(text), example=example)


def _ordered_cells(texts: pd.Series, name: str, raw: Raw, original: Dataset) -> tuple[pd.Series, dict[int, Text]]:
    """Check the texts typed into a column of numbers, dates or times.

    Return the cells that fit the column, and an error message for each row whose text does not.
    """
    is_missing = texts.isin(["", *NUMERIC_MISSING_MARKERS, *(original.reading.gaps or ())])
    column, cell_format = original.frame[name], original.cell_formats[name]
    if is_number(column):
        read = _numbers
    elif is_date(column):
        read = _dates
    else:
        read = _times
    values, written = read(texts.mask(is_missing), cell_format)
    fits = is_missing | values.notna()
    cells = values if is_ordered(raw.frame[name]) else written
    return cells[fits], {row: _fault(text, column, cell_format) for row, text in texts[~fits].items()}


def edited(raw: Raw, original: Dataset, categorical: Iterable[str], edits: Edits) -> Edited:
    """Apply edits to a raw table.

    `original` is the dataset without the edits. Its columns of numbers, dates and times keep their types, whatever is
    typed into them.
    """
    frame = raw.frame.set_axis(range(-len(raw.frame), 0)).reindex(edits.rows(len(raw.frame)))
    ordered = {name for name, column in original.frame.items() if is_ordered(column)}
    ordered -= {*categorical, *raw.categorical}
    faults: dict[Cell, Text] = {}
    for position, name in enumerate(frame.columns):
        typed = {row: text for (row, column), text in edits.typed if column == position and row in frame.index}
        if not typed:
            continue
        cells, column = pd.Series(typed, dtype="str"), frame[name]
        if name in ordered:
            cells, unfit = _ordered_cells(cells, name, raw, original)
            faults |= {(row, position): fault for row, fault in unfit.items()}
        if column.dtype != "str":  # text stays in Arrow's arrays, which is many times faster
            column = column.astype(object)
            column = column if name in ordered else column.map(cell_text, na_action="ignore").astype(object)
        column.loc[cells.index] = cells.astype(column.dtype)
        frame[name] = column.infer_objects()
    return Edited(replace(raw, frame=frame.reset_index(drop=True)), dict(sorted(faults.items())))

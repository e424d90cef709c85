"""Changes to a table's cells. They are kept apart from the table, so that it can be read again in another way."""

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

# A row and a column. The table's own rows count back from -1, its last, because another header moves only the first
# ones. Added rows have numbers from 0 up, which the browser's tab that adds them chooses.
Cell = tuple[int, int]
Spellings = Mapping[int, Mapping[str, str]]  # other words for some cells of each column


def text_at(frame: pd.DataFrame, cell: Cell) -> str:
    """Give a cell as the file has it. That of an added row is empty."""
    value = frame.iat[cell] if -len(frame) <= cell[0] < 0 and cell[1] < frame.shape[1] else None
    return "" if pd.isna(value) else cell_text(value)


@dataclass(frozen=True)
class Edits:
    typed: tuple[tuple[Cell, str], ...] = ()
    deleted: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.typed) + len(self.deleted)

    def rows(self, count: int) -> Ints:
        """Give those that a table of `count` rows has after the edits, which are in ascending order."""
        kept = np.delete(np.arange(-count, 0), [row for row in self.deleted if -count <= row < 0])
        return np.append(kept, np.array(sorted({row for (row, _), _ in self.typed if row >= 0}), dtype=int))

    def texts(
        self, frame: pd.DataFrame, rows: Iterable[int], columns: Sequence[int], words: Spellings
    ) -> list[list[str]]:
        """Give some rows of a frame, with the edits as they were typed."""
        typed = dict(self.typed)

        def text(cell: Cell) -> str:
            found = typed[cell] if cell in typed else text_at(frame, cell)
            return words.get(cell[1], {}).get(found, found)

        return [[text((row, column)) for column in columns] for row in rows]

    def typing(self, texts: Mapping[Cell, str], before: Callable[[Cell], str]) -> "Edits":
        """A cell that is typed back to what it was `before` is no longer an edit."""
        typed = dict(self.typed) | dict(texts)
        for cell in (cell for cell, text in texts.items() if text == before(cell)):
            del typed[cell]
        return replace(self, typed=tuple(sorted(typed.items())))

    def deleting(self, rows: Iterable[int]) -> "Edits":
        gone = set(rows)
        typed = tuple((cell, text) for cell, text in self.typed if cell[0] not in gone)
        return Edits(typed, self.deleted | {row for row in gone if row < 0})

    def extending(self, order: Order, column: int) -> Order:
        """Add the categories that were typed into a column to the end of its order."""
        known = {folded(cell_text(label)) for label in order}
        texts = (text for (_, place), text in self.typed if place == column and text not in ("", *MISSING_MARKERS))
        return *order, *dict.fromkeys(text for text in texts if folded(text) not in known)

    def of_columns(self, kept: list[int]) -> "Edits":
        """Give the edits of a table that has only these columns."""
        typed = (((row, kept.index(column)), text) for (row, column), text in self.typed if column in kept)
        return replace(self, typed=tuple(typed))

    def respelled(self, words: Spellings) -> "Edits":
        return replace(self, typed=tuple((cell, words.get(cell[1], {}).get(text, text)) for cell, text in self.typed))

    def reworded(self, words: Mapping[str, str]) -> "Edits":
        return replace(self, typed=tuple((cell, words.get(text, text)) for cell, text in self.typed))


@dataclass(frozen=True, eq=False)
class Edited:
    raw: Raw
    faults: dict[Cell, Text]  # a sentence for each cell that does not fit its column. Such a cell keeps its value


def _numbers(texts: pd.Series, cell_format: CellFormat) -> tuple[pd.Series, pd.Series]:
    """The values, and the texts as the column would have them. Each is read by itself, in the column's terms."""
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
    """Each is read by itself, so that it cannot change the column's order of day and month."""

    def read(text: str) -> pd.Timestamp:
        found = read_dates(pd.Series([text], dtype="str"), cell_format.calendar)
        is_as_usual = cell_format.calendar.day_first in (None, found.calendar.day_first)
        return found.values.item() if is_as_usual and not found.doubt else pd.NaT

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
    """Of the texts typed into a column of numbers or dates: the cells to put in, and the faults of the others."""
    is_missing = texts.isin(["", *NUMERIC_MISSING_MARKERS, *(original.reading.gaps or ())])
    column, cell_format = original.frame[name], original.cell_formats[name]
    values, written = (_numbers if is_number(column) else _dates if is_date(column) else _times)(
        texts.mask(is_missing), cell_format
    )
    fits = is_missing | values.notna()
    cells = values if is_ordered(raw.frame[name]) else written
    return cells[fits], {row: _fault(text, column, cell_format) for row, text in texts[~fits].items()}


def edited(raw: Raw, original: Dataset, categorical: Iterable[str], edits: Edits) -> Edited:
    """`original` is the table as read without the edits. Its numbers and dates stay so, whatever is typed."""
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
        if column.dtype != "str":  # a file's text stays as it is stored, which is many times quicker
            column = column.astype(object)
            column = column if name in ordered else column.map(cell_text, na_action="ignore").astype(object)
        column.loc[cells.index] = cells.astype(column.dtype)
        frame[name] = column.infer_objects()
    return Edited(replace(raw, frame=frame.reset_index(drop=True)), dict(sorted(faults.items())))

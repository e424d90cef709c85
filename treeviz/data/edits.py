"""Changes to a table's cells. They are kept apart from the table, so that it can be read again in another way."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from treeviz.data.columns import is_date, is_number
from treeviz.data.dataset import Dataset
from treeviz.data.feature import CellFormat
from treeviz.files.dates import read_dates
from treeviz.files.numerals import read_numbers
from treeviz.files.raw import Raw
from treeviz.files.text import MISSING_MARKERS, NUMERIC_MISSING_MARKERS, cell_text
from treeviz.messages import Text, msg, quoted

# A row and a column. The table's own rows count back from -1, its last, because another header moves only the first
# ones. Added rows count on from 0.
Cell = tuple[int, int]


@dataclass(frozen=True)
class Edits:
    typed: tuple[tuple[Cell, str], ...] = ()
    deleted: frozenset[int] = frozenset()

    def __len__(self) -> int:
        return len(self.typed) + len(self.deleted)

    @property
    def added(self) -> list[int]:
        return sorted({row for (row, _), _ in self.typed if row >= 0})

    def rows(self, count: int) -> list[int]:
        """Those that a table of `count` rows has after the edits."""
        return [row for row in range(-count, 0) if row not in self.deleted] + self.added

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

    def reworded(self, words: Mapping[str, str]) -> "Edits":
        return replace(self, typed=tuple((cell, words.get(text, text)) for cell, text in self.typed))


@dataclass(frozen=True, eq=False)
class Edited:
    raw: Raw
    faults: dict[Cell, Text]  # a sentence for each cell that does not fit its column. Such a cell keeps its value


def as_texts(frame: pd.DataFrame) -> pd.DataFrame:
    """The cells as the file has them, with rows and columns numbered as in `Cell`."""
    texts = frame.astype(object).map(cell_text).where(frame.notna(), "")
    return texts.set_axis(range(-len(frame), 0)).set_axis(range(frame.shape[1]), axis=1)


def _numbers(texts: pd.Series, cell_format: CellFormat) -> tuple[pd.Series, pd.Series]:
    """The values, and the texts as the column would have them."""
    bare = read_numbers(texts, cell_format.decimal, True, unit="").values
    texts = texts.mask(bare.notna() & bool(cell_format.unit), texts + " " + cell_format.unit)
    values = bare.fillna(read_numbers(texts, cell_format.decimal, True, cell_format.unit).values)
    return values.where(np.isfinite(values)), texts


def _dates(texts: pd.Series, cell_format: CellFormat) -> tuple[pd.Series, pd.Series]:
    return read_dates(texts, cell_format.day_first, True).values, texts


def _fault(text: str, column: pd.Series, cell_format: CellFormat) -> Text:
    if is_date(column):
        return msg("{text} is not a date such as {example}.", text=quoted(text), example="2024-01-31")
    example, unit = f"2{cell_format.decimal}5", cell_format.unit
    if unit:
        return msg(
            "{text} is not a number such as {example} (in {unit}).", text=quoted(text), example=example, unit=unit
        )
    return msg("{text} is not a number such as {example}.", text=quoted(text), example=example)


def _ordered_cells(texts: pd.Series, name: str, raw: Raw, original: Dataset) -> tuple[pd.Series, dict[int, Text]]:
    """Of the texts typed into a column of numbers or dates: the cells to put in, and the faults of the others."""
    markers = (*MISSING_MARKERS, *NUMERIC_MISSING_MARKERS) if original.reading.gaps is None else original.reading.gaps
    is_missing = texts.isin(["", *markers])
    column, cell_format = original.frame[name], original.cell_formats[name]
    values, written = (_numbers if is_number(column) else _dates)(texts.mask(is_missing), cell_format)
    fits = is_missing | values.notna()
    cells = values if is_number(raw.frame[name]) or is_date(raw.frame[name]) else written
    return cells[fits], {row: _fault(text, column, cell_format) for row, text in texts[~fits].items()}


def edited(raw: Raw, original: Dataset, categorical: Iterable[str], edits: Edits) -> Edited:
    """`original` is the table as read without the edits. Its numbers and dates stay so, whatever is typed."""
    rows = edits.rows(len(raw.frame))
    frame = raw.frame.set_axis(range(-len(raw.frame), 0)).reindex(rows)
    ordered = {name for name, column in original.frame.items() if is_number(column) or is_date(column)}
    ordered -= {*categorical, *raw.categorical}
    faults: dict[Cell, Text] = {}
    for position, name in enumerate(frame.columns):
        typed = {row: text for (row, column), text in edits.typed if column == position and row in frame.index}
        if not typed:
            continue
        cells, column = pd.Series(typed, dtype="str"), frame[name].astype(object)
        if name in ordered:
            cells, unfit = _ordered_cells(cells, name, raw, original)
            faults |= {(row, position): fault for row, fault in unfit.items()}
        else:
            column = column.map(cell_text, na_action="ignore").astype(object)
        column.loc[cells.index] = cells.astype(object)
        frame[name] = column.infer_objects()
    return Edited(replace(raw, frame=frame.reset_index(drop=True)), dict(sorted(faults.items())))

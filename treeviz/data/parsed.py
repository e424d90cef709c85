"""This module defines the input (`Style`) and the result (`Parsed`) of reading one column."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from treeviz.data.factor import Factor
from treeviz.data.feature import CellFormat, Label
from treeviz.errors import Ambiguity
from treeviz.files.dates import guess_day_first
from treeviz.files.numerals import guess_decimal
from treeviz.files.raw import Declared, Raw
from treeviz.files.reading import Reading
from treeviz.messages import Text, quoted

SAMPLE = 200  # how many cells are examined to guess a column's type


@dataclass(frozen=True, eq=False)
class Style:
    """A `Style` holds what applies to every column of a table: the options, decimal mark and order of dates."""

    raw: Raw
    reading: Reading
    decimal: str | None  # None if the user has not chosen it and no cell shows it
    day_first: bool | None

    @classmethod
    def infer(cls, raw: Raw, reading: Reading) -> "Style":
        texts = [
            raw.frame[name].head(SAMPLE).to_numpy() for name, dtype in raw.frame.dtypes.items() if dtype.kind == "O"
        ]
        cells = [cell.strip() for row in zip(*texts, strict=True) for cell in row if isinstance(cell, str)]
        # In a workbook or a comma-separated file, one column's decimal mark says nothing of another's.
        decimal = reading.decimal or (None if raw.separator in ("", ",") else guess_decimal(cells))
        return cls(raw, reading, decimal, guess_day_first(cells) if reading.day_first is None else reading.day_first)

    @property
    def has_decimal_commas(self) -> bool:
        """Return whether the table has decimal commas. If no cell shows it, a semicolon separator implies them."""
        return self.decimal == "," or (self.decimal is None and self.raw.separator == ";")

    def declared(self, name: str) -> Declared:
        return self.raw.declared.get(name) or Declared(name)

    def markers(self, name: str) -> tuple[str, ...]:
        """Return the texts that mean a missing value in a column, whatever its type.

        The default markers leave out any text that the file declares as a category.
        """
        declaration = self.declared(name)
        default = tuple(marker for marker in declaration.markers if marker not in declaration.categories)
        return default if self.reading.gaps is None else self.reading.gaps


class Stray(NamedTuple):
    """A `Stray` is a cell that does not have its column's type, such as a word among numbers."""

    text: str
    row: int  # counted from 1

    @classmethod
    def first_of(cls, cells: pd.Series) -> "Stray":
        return cls(cells.iloc[0], int(cells.index[0]) + 1)

    def within(self, column: str) -> dict[str, object]:
        """Return the values for the placeholders of a message that names this cell."""
        return {"column": quoted(column), "text": quoted(self.text), "row": self.row}


@dataclass(frozen=True, eq=False)
class Parsed:
    """A `Parsed` holds one column's values, and what was decided in reading them."""

    values: pd.Series
    cell_format: CellFormat = field(default_factory=CellFormat)
    notes: tuple[Text, ...] = ()
    stray: Stray | None = None
    ambiguity: Ambiguity | None = None  # raised only if the column is used
    declared: tuple[Label, ...] = ()  # the categories, if the file lists them
    factor: Factor | None = None  # set if the values are text


Columns = dict[str, Parsed]

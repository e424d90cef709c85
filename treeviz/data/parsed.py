"""What goes into the reading of one column, and what comes out."""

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

SAMPLE = 200  # cells that show what a column may be, before all of it is tried


@dataclass(frozen=True, eq=False)
class Style:
    """How a whole table writes its cells."""

    raw: Raw
    reading: Reading
    decimal: str | None  # None if neither the user nor any cell tells
    day_first: bool | None

    @classmethod
    def of(cls, raw: Raw, reading: Reading) -> "Style":
        texts = [column.to_numpy() for _, column in raw.frame.head(SAMPLE).items() if column.dtype.kind == "O"]
        cells = [cell.strip() for row in zip(*texts, strict=True) for cell in row if isinstance(cell, str)]
        # Between commas, or in a workbook, no column's decimal mark speaks for another's.
        decimal = reading.decimal or (None if raw.separator in ("", ",") else guess_decimal(cells))
        return cls(raw, reading, decimal, guess_day_first(cells) if reading.day_first is None else reading.day_first)

    @property
    def has_decimal_commas(self) -> bool:
        """Whether it has them, or is laid out as a table that would."""
        return self.decimal == "," or (self.decimal is None and self.raw.separator == ";")

    def declared(self, name: str) -> Declared:
        return self.raw.declared.get(name) or Declared(name)

    def markers(self, name: str) -> tuple[str, ...]:
        """Give the cells that mean a missing value in a column of any type. A declared category is none of them."""
        about = self.declared(name)
        usual = tuple(marker for marker in about.markers if marker not in about.categories)
        return usual if self.reading.gaps is None else self.reading.gaps


class Stray(NamedTuple):
    """A cell that is not a number, a date or a time, as the others of its column are."""

    text: str
    row: int  # from 1

    @classmethod
    def first_of(cls, cells: pd.Series) -> "Stray":
        return cls(cells.iloc[0], int(cells.index[0]) + 1)

    def within(self, column: str) -> dict[str, object]:
        """Give the values for a message that names this cell."""
        return {"column": quoted(column), "text": quoted(self.text), "row": self.row}


@dataclass(frozen=True, eq=False)
class Parsed:
    """One column, and what was decided in reading it."""

    values: pd.Series
    cell_format: CellFormat = field(default_factory=CellFormat)
    notes: tuple[Text, ...] = ()
    stray: Stray | None = None
    ambiguity: Ambiguity | None = None  # to be settled if the column is used
    declared: tuple[Label, ...] = ()  # the categories, if the file lists them
    factor: Factor | None = None  # of the values, if they are text


Columns = dict[str, Parsed]

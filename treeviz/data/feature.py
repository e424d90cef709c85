"""A column as the engine sees it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal, Self

import numpy as np
import pandas as pd

from treeviz.files.dates import Calendar
from treeviz.files.numerals import read_numbers
from treeviz.files.text import cell_text, folded
from treeviz.files.times import clock_text
from treeviz.files.units import with_unit
from treeviz.lazy import cached_property

Label = str | int | float | bool
Kind = Literal["number", "date", "datetime", "time", "category"]
WholeRange = tuple[int | None, int | None]  # the least and the greatest, or None for an end that is not kept
EPOCH = datetime(1970, 1, 1)
MANY_CATEGORIES = 30
UNSEEN = -1  # the code of a category that the training table does not have
NUMERAL = r"[-+]?(?:[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?"  # that a float holds whole
_BIN_EDGE = re.compile(r"-?\d[\d.e+-]*")
_SYMBOL = re.compile(r"(?<![A-Za-z])(?=[A-Za-z]{2,3}(?![A-Za-z]))[A-Za-z]?[a-z][A-Z]")


def is_symbol(label: Label) -> bool:
    """In mW, kB and pH the letter case is meant."""
    return bool(_SYMBOL.search(str(label)))


def loosely(label: Label) -> str | float:
    """Give what the spellings of one label have in common: 1, "1.0", True and "TRUE" are one."""
    text = folded(label)
    text = {"true": "1", "false": "0"}.get(text, text)
    return float(text) if re.fullmatch(NUMERAL, text) else text


@dataclass(frozen=True)
class CellFormat:
    """How a column was written, so that rows to predict are read alike."""

    decimal: str = "."
    unit: str = ""
    calendar: Calendar = field(default_factory=Calendar)
    in_minutes: bool = False  # whether 59:30 is minutes and seconds
    gaps: tuple[str, ...] | None = None  # the user's markers of a missing value, in place of the usual ones
    markers: tuple[str, ...] = ()  # of a missing value, that the column had
    open_ends: tuple[tuple[str, float], ...] = ()  # cells such as 90+, each with the number that it was read as
    spellings: tuple[tuple[str, str], ...] = ()  # that were merged, each with the category that it was read as
    drops_text: bool = False  # the user chose to take whatever does not fit the type as missing
    is_verbatim: bool = False  # no text was tidied, or taken as missing

    @property
    def numeric_gaps(self) -> list[float]:
        """The markers as values, since -200 may be written -200.0 too."""
        numbers = read_numbers(pd.Series(self.gaps or (), dtype="str"), self.decimal).values
        return numbers[np.isfinite(numbers)].tolist()


@dataclass(frozen=True)
class Feature:
    """A column as the engine sees it: numbers, seconds since EPOCH or 0:00, or positions in `categories`."""

    name: str
    kind: Kind
    categories: tuple[Label, ...] = ()
    edges: tuple[float, ...] = ()  # of a number cut into bins: category k holds edges[k - 1] < x <= edges[k]
    cell_format: CellFormat = CellFormat()
    names_missing: bool = False  # an imported model met missing values here, so its branches say where those go
    span: tuple[float, float] | None = field(default=None, compare=False)  # round bounds of a target's numbers
    is_ordinal: bool = False  # its categories are in an order, which a split in two keeps to
    whole: WholeRange | None = None  # if all of its numbers are whole
    renamed_from: Self | None = field(default=None, kw_only=True)  # the same column in the file's own words

    @property
    def original(self) -> Self:
        """The column in the file's own words, by which other files are read and programs are written."""
        return self.renamed_from or self

    @property
    def has_renamed_cells(self) -> bool:
        """The cells of a column in bins are numbers, whatever its bins are called."""
        return not self.edges and self.categories != self.original.categories

    @property
    def new_labels(self) -> dict[str, str]:
        """What each renamed category is called, by its text in the file."""
        pairs = zip(self.original.categories, map(str, self.categories), strict=True)
        return {cell_text(old): new for old, new in pairs if str(old) != new} if self.has_renamed_cells else {}

    def renamed(self, name: str, categories: tuple[Label, ...]) -> Self:
        if (name, categories) == (self.original.name, self.original.categories):
            return self.original
        return replace(self, name=name, categories=categories, renamed_from=self.original)

    @property
    def is_categorical(self) -> bool:
        return self.kind == "category"

    @property
    def has_many_values(self) -> bool:
        return len(self.categories) > MANY_CATEGORIES and not self.edges

    @property
    def is_date(self) -> bool:
        return self.kind in ("date", "datetime")

    @property
    def read_as(self) -> str:
        """The type of its cells: "number", "date", "time" or "category". Those of bins are numbers."""
        return "date" if self.is_date else "number" if self.edges else self.kind

    @property
    def unit(self) -> str:
        return self.cell_format.unit if self.read_as == "number" else ""

    @cached_property
    def codes(self) -> dict[str, int]:
        """The position of each category, by its own text and by every spelling that was merged into it."""
        own = {str(label): code for code, label in enumerate(self.categories)}
        return {spelling: own[label] for spelling, label in self.cell_format.spellings if label in own} | own

    @cached_property
    def loose_codes(self) -> dict[str | float, int]:
        """The same, by what spellings have in common. There are none where letter case or a zero has a meaning."""
        codes = {loosely(label): code for code, label in enumerate(self.categories)}
        is_exact = len(codes) < len(self.categories) or any(map(is_symbol, self.categories))
        return {} if is_exact or self.cell_format.is_verbatim else codes

    @property
    def has_numbers_as_labels(self) -> bool:
        return self.is_categorical and all(type(label) in (int, float) for label in self.categories)

    def reworded(self, words: Mapping[str, str]) -> Self:
        """Give the column as a file in another language has it, and so without the user's own words."""
        own = self.original
        labels = tuple(words.get(label, label) if isinstance(label, str) else label for label in own.categories)
        return replace(own, name=words.get(own.name, own.name), categories=labels)

    def as_typed(self, value: object) -> str:
        """Write a value of the column as it was read, so that it is read as the same again."""
        if self.read_as == "number":
            return cell_text(value).replace(".", self.cell_format.decimal)
        if self.kind == "time" and isinstance(value, timedelta):
            return self.show(value.total_seconds())
        return cell_text(value)

    def show(self, value: float) -> str:
        """An encoded value in the table's own words."""
        if self.is_categorical:
            label = str(self.categories[int(value)])
            lacks_unit = self.unit and label == self.original.categories[int(value)]
            return _BIN_EDGE.sub(lambda edge: with_unit(edge[0], self.unit), label) if lacks_unit else label
        if self.is_date:
            moment = EPOCH + timedelta(seconds=value)
            return moment.date().isoformat() if self.kind == "date" else moment.isoformat(" ", "seconds")
        if self.kind == "time":
            return clock_text(value, self.cell_format.in_minutes)
        return with_unit(repr(float(value)).removesuffix(".0"), self.unit)

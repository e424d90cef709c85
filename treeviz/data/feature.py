"""This module describes an encoded column: its kind, its categories, and how its cells were written."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from math import ceil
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
WholeRange = tuple[int | None, int | None]  # the minimum and maximum; None for a bound that is not kept
EPOCH = datetime(1970, 1, 1)
MANY_CATEGORIES = 30
UNSEEN = -1  # the code of a category that the training table does not have
NUMERAL = r"[-+]?(?:[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?"  # short enough for a float
_BIN_EDGE = re.compile(r"-?\d[\d.e+-]*")
_SYMBOL = re.compile(r"(?<![A-Za-z])(?=[A-Za-z]{2,3}(?![A-Za-z]))[A-Za-z]?[a-z][A-Z]")


def is_symbol(label: Label) -> bool:
    """Return whether a label has a symbol whose letter case matters, such as mW, kB or pH."""
    return bool(_SYMBOL.search(str(label)))


def loosely(label: Label) -> str | float:
    """Return a key that all the spellings of a label share. For example, 1, "1.0", True and "TRUE" have one key."""
    text = folded(label)
    text = {"true": "1", "false": "0"}.get(text, text)
    return float(text) if re.fullmatch(NUMERAL, text) else text


@dataclass(frozen=True)
class CellFormat:
    """A `CellFormat` records how a column was written, so that rows to predict are read in the same way."""

    decimal: str = "."
    unit: str = ""
    calendar: Calendar = field(default_factory=Calendar)
    in_minutes: bool = False  # whether 59:30 is minutes and seconds
    gaps: tuple[str, ...] | None = None  # the user's missing-value markers, which replace the default ones
    markers: tuple[str, ...] = ()  # the missing-value markers that occurred in the column
    open_ends: tuple[tuple[str, float], ...] = ()  # cells such as 90+, each with the number that it was read as
    spellings: tuple[tuple[str, str], ...] = ()  # merged spellings, each with the category that it was read as
    drops_text: bool = False  # the user chose to take whatever does not fit the type as missing
    is_verbatim: bool = False  # no text was tidied, or taken as missing
    takes_booleans: bool = False  # true and false are 1 and 0, since a model's file does not tell those columns apart

    @property
    def numeric_missing_markers(self) -> list[float]:
        """Return the user's missing-value markers that are numbers, as values, so that -200 also matches -200.0."""
        numbers = read_numbers(pd.Series(self.gaps or (), dtype="str"), self.decimal).values
        return numbers[np.isfinite(numbers)].tolist()


@dataclass(frozen=True)
class Feature:
    """A `Feature` describes one encoded column.

    The encoded values are floats: numbers as they are, dates as seconds since `EPOCH`, times as seconds since 0:00, and
    categories as positions in `categories`.
    """

    name: str
    kind: Kind
    categories: tuple[Label, ...] = ()
    edges: tuple[float, ...] = ()  # of a binned column: category k holds edges[k - 1] < x <= edges[k]
    cell_format: CellFormat = CellFormat()
    names_missing: bool = False  # the tree met missing values here and gave them a branch, whose edge says so
    span: tuple[float, float] | None = field(default=None, compare=False)  # a numeric target's range, rounded outwards
    is_ordinal: bool = False  # the categories are ordered, and a binary split respects the order
    whole: WholeRange | None = None  # set only if all the column's numbers are whole
    renamed_from: Self | None = field(default=None, kw_only=True)  # the feature before the user renamed it

    @property
    def original(self) -> Self:
        """Return the feature before the user renamed it. Other files are read, and code is exported, by this one."""
        return self.renamed_from or self

    @property
    def has_renamed_cells(self) -> bool:
        """Return whether renaming changes the column's cells. It never does for bins, whose cells are numbers."""
        return not self.edges and self.categories != self.original.categories

    @property
    def new_labels(self) -> dict[str, str]:
        """Map the file's text for each renamed category to its new name."""
        pairs = zip(self.original.categories, map(str, self.categories), strict=True)
        return {cell_text(old): new for old, new in pairs if str(old) != new} if self.has_renamed_cells else {}

    def renamed(self, name: str, categories: tuple[Label, ...]) -> Self:
        if (name, categories) == (self.original.name, self.original.categories):
            return self.original
        return replace(self, name=name, categories=categories, renamed_from=self.original)

    def naming_missing(self) -> Self:
        return replace(self, names_missing=True, renamed_from=self.renamed_from and self.renamed_from.naming_missing())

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
        """Return the type of the column's cells: "number", "date", "time" or "category". Binned cells are numbers."""
        if self.is_date:
            return "date"
        return "number" if self.edges else self.kind

    @property
    def unit(self) -> str:
        return self.cell_format.unit if self.read_as == "number" else ""

    @cached_property
    def codes(self) -> dict[str, int]:
        """Map each category's text, and every spelling that was merged into it, to the category's position."""
        own = {str(label): code for code, label in enumerate(self.categories)}
        return {spelling: own[label] for spelling, label in self.cell_format.spellings if label in own} | own

    @cached_property
    def loose_codes(self) -> dict[str | float, int]:
        """Map each category's key under `loosely` to its position.

        The mapping is empty if spelling matters: two categories share a key, one is a symbol, or the column is
        verbatim.
        """
        codes = {loosely(label): code for code, label in enumerate(self.categories)}
        is_exact = len(codes) < len(self.categories) or any(map(is_symbol, self.categories))
        return {} if is_exact or self.cell_format.is_verbatim else codes

    @property
    def has_numbers_as_labels(self) -> bool:
        return self.is_categorical and all(type(label) in (int, float) for label in self.categories)

    def reworded(self, words: Mapping[str, str]) -> Self:
        """Return the original feature with its name and categories translated by `words`. Renamings are dropped."""
        own = self.original
        labels = tuple(words.get(label, label) if isinstance(label, str) else label for label in own.categories)
        return replace(own, name=words.get(own.name, own.name), categories=labels)

    def as_typed(self, value: object) -> str:
        """Write one of the column's values as text that reads back as the same value."""
        if self.read_as == "number":
            return cell_text(value).replace(".", self.cell_format.decimal)
        if self.kind == "time" and isinstance(value, timedelta):
            return self.show(value.total_seconds())
        return cell_text(value)

    def show(self, value: float) -> str:
        """Return an encoded value as text: a category's label, a date, a time, or a number with its unit."""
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

    def show_start(self, value: float) -> str:
        """Return the first value from this one on that `show` can write. A date drops its hours, so it rounds up."""
        step = timedelta(days=1).total_seconds() if self.kind == "date" else 1
        return self.show(ceil(value / step) * step if self.is_date else value)

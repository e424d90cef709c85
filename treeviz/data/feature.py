"""A column as the engine sees it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal, Self

import numpy as np
import pandas as pd

from treeviz.files.numerals import read_numbers, with_unit

Label = str | int | float | bool
Kind = Literal["number", "date", "datetime", "category"]
EPOCH = datetime(1970, 1, 1)
MANY_CATEGORIES = 30
UNSEEN = -1  # the code of a category that the training table does not have
_BIN_EDGE = re.compile(r"-?\d[\d.e+-]*")


@dataclass(frozen=True)
class CellFormat:
    """How a column was written, so that rows to predict are read alike."""

    decimal: str = "."
    unit: str = ""
    day_first: bool = True
    gaps: tuple[str, ...] | None = None  # the user's markers of a missing value, in place of the usual ones
    strays: tuple[str, ...] = ()  # odd cells among numbers or dates, which were taken as missing too
    is_verbatim: bool = False  # no text was tidied, or taken as missing
    spellings: tuple[tuple[str, str], ...] = ()  # that were merged, each with the category that it was read as

    @property
    def numeric_gaps(self) -> list[float]:
        """The markers as values, since -200 may be written -200.0 too."""
        numbers = read_numbers(pd.Series(self.gaps or (), dtype="str"), self.decimal).values
        return numbers[np.isfinite(numbers)].tolist()


@dataclass(frozen=True)
class Feature:
    """A column as the engine sees it: numbers, dates as seconds since EPOCH, or positions in `categories`."""

    name: str
    kind: Kind
    categories: tuple[Label, ...] = ()
    edges: tuple[float, ...] = ()  # of a number cut into bins: category k holds edges[k - 1] < x <= edges[k]
    cell_format: CellFormat = CellFormat()
    names_missing: bool = False  # an imported model met missing values here, so its branches say where those go
    span: tuple[float, float] | None = field(default=None, compare=False)  # of a target's numbers
    is_ordinal: bool = False  # its categories are in an order, which a split in two keeps to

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
    def unit(self) -> str:
        return self.cell_format.unit if self.kind == "number" or self.edges else ""

    @property
    def truths(self) -> list[bool] | None:
        """What each category means, if they are true and false. Programs hold those as text, as numbers or as such."""
        words = [str(label).lower() for label in self.categories]
        is_true_or_false = words and set(words) <= {"true", "false"} and len(set(words)) == len(words)
        return [word == "true" for word in words] if is_true_or_false else None

    def reworded(self, words: Mapping[str, str]) -> Self:
        labels = tuple(words.get(label, label) if isinstance(label, str) else label for label in self.categories)
        return replace(self, name=words.get(self.name, self.name), categories=labels)

    def show(self, value: float) -> str:
        """An encoded value in the table's own words."""
        if self.is_categorical:
            label = str(self.categories[int(value)])
            return _BIN_EDGE.sub(lambda edge: with_unit(edge[0], self.unit), label) if self.unit else label
        if self.is_date:
            moment = EPOCH + timedelta(seconds=value)
            return moment.date().isoformat() if self.kind == "date" else moment.isoformat(" ", "seconds")
        return with_unit(repr(float(value)).removesuffix(".0"), self.unit)

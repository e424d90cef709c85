"""A column as the engine sees it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, Self

Label = str | int | float | bool
Kind = Literal["number", "date", "datetime", "category"]
EPOCH = datetime(1970, 1, 1)
MANY_CATEGORIES = 30
UNSEEN = -1  # the code of a category that the training table does not have


@dataclass(frozen=True)
class CellFormat:
    """How a column was written, so that rows to predict are read alike."""

    decimal: str = "."
    unit: str = ""
    day_first: bool = True


@dataclass(frozen=True)
class Feature:
    """A column as the engine sees it: numbers, dates as seconds since EPOCH, or positions in `categories`."""

    name: str
    kind: Kind
    categories: tuple[Label, ...] = ()
    edges: tuple[float, ...] = ()  # of a number cut into bins: category k holds edges[k - 1] < x <= edges[k]
    cell_format: CellFormat = CellFormat()

    @property
    def is_categorical(self) -> bool:
        return self.kind == "category"

    @property
    def has_many_values(self) -> bool:
        return len(self.categories) > MANY_CATEGORIES and not self.edges

    @property
    def is_date(self) -> bool:
        return self.kind in ("date", "datetime")

    def reworded(self, words: Mapping[str, str]) -> Self:
        labels = tuple(words.get(label, label) if isinstance(label, str) else label for label in self.categories)
        return replace(self, name=words.get(self.name, self.name), categories=labels)

    def show(self, value: float) -> str:
        """An encoded value in the table's own words."""
        if self.is_categorical:
            return str(self.categories[int(value)])
        if self.is_date:
            moment = EPOCH + timedelta(seconds=value)
            return moment.date().isoformat() if self.kind == "date" else moment.isoformat(" ", "seconds")
        return repr(float(value)).removesuffix(".0")

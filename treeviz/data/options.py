"""The user's overrides of what the reader would guess. None means "guess"."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from treeviz.data.text import folded
from treeviz.errors import TreevizError
from treeviz.wording import listed, quoted

Column = str | int  # a name, or a position from 0
TYPES = ("number", "date", "category")


def name_of(column: Column, names: list[str]) -> str:
    if isinstance(column, int | np.integer) and -len(names) <= column < len(names):
        return names[column]
    matches = [name for name in names if name == column] or [n for n in names if folded(n) == folded(column)]
    if not matches:
        raise TreevizError(f"There is no column {quoted(column)}. The columns are {listed(map(quoted, names), 12)}.")
    return matches[0]


@dataclass(frozen=True)
class Reading:
    """How a file becomes cells, and cells become values."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | int | None = None
    header: bool | int | None = None  # whether there is one, or its line number
    gaps: tuple[str, ...] | None = None
    decimal: str | None = None
    day_first: bool | None = None
    merge_spellings: bool | None = None
    known_columns: tuple[str, ...] = ()  # of the training table, when this one is to be predicted

    def __post_init__(self) -> None:
        if not all(isinstance(text, str | None) for text in (self.encoding, self.separator)):
            raise TreevizError("encoding and separator must be text, or None to have them guessed.")
        if not isinstance(self.sheet, str | int | None):
            raise TreevizError(f"sheet must be a name or a position, not {self.sheet!r}.")
        if self.decimal not in (None, ".", ","):
            raise TreevizError(f'decimal must be "." or ",", not {self.decimal!r}.')
        if self.header is not None and (
            not isinstance(self.header, int) or (self.header is not False and self.header < 1)
        ):
            raise TreevizError(f"header must be True, False or a line number from 1, not {self.header!r}.")

    def for_another_file(self, columns: Iterable[str]) -> "Reading":
        """What cells mean carries over to a table to predict. How the file is laid out does not."""
        return Reading(gaps=self.gaps, decimal=self.decimal, day_first=self.day_first, known_columns=tuple(columns))


@dataclass(frozen=True)
class Roles:
    """What each column is for."""

    target: Column | None = None
    task: str | None = None
    ignore: tuple[Column, ...] | None = None
    types: Mapping[Column, str | int] = field(default_factory=dict, hash=False)  # one of TYPES, or a number of bins

    def __post_init__(self) -> None:
        if self.task not in (None, "classification", "regression"):
            raise TreevizError(f'Unknown task {self.task!r}. Choose "classification" or "regression".')
        for kind in self.types.values():
            if kind not in TYPES and not (isinstance(kind, int) and 2 <= kind <= 100):
                raise TreevizError(f"Unknown type {kind!r}. Choose {', '.join(TYPES)}, or from 2 to 100 bins.")

    def _with_columns(self, change: Callable[[Column], Column]) -> "Roles":
        target = None if self.target is None else change(self.target)
        ignore = None if self.ignore is None else tuple(map(change, self.ignore))
        return Roles(target, self.task, ignore, {change(column): kind for column, kind in self.types.items()})

    def by_name(self, names: list[str]) -> "Roles":
        return self._with_columns(lambda column: name_of(column, names))

    def by_position(self, names: list[str]) -> "Roles":
        return self._with_columns(lambda column: names.index(name_of(column, names)))

"""This module holds the user's choices of the target, the task, the ignored columns and each column's type."""

import sys
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from treeviz.data.feature import Label
from treeviz.errors import TreevizError
from treeviz.files.text import folded_name
from treeviz.messages import joined, listed, msg, quoted


@dataclass(frozen=True)
class Edges:
    """`Edges` divide a numeric column into bins. In Python, a link or a lecture they are written {"edges": [5, 10]}."""

    edges: tuple[float, ...]  # ascending


Column = str | int  # a name, or a position from 0
Order = tuple[Label, ...]  # categories, from the lowest to the highest
Bins = int | Edges  # a number of bins of about equal size, or the user's edges
Treatment = str | Bins | Order  # a string is one of TYPES, or COUNT
TYPES = ("number", "date", "time", "category")
COUNT = "count"
MAX_BINS = 100


def name_of(column: Column, names: list[str]) -> str:
    """Return the name of a column that is given by position, by its exact name or by another spelling of that name."""
    if isinstance(column, int | np.integer) and -len(names) <= column < len(names):
        return names[column]
    matches = [name for name in names if name == column] or [n for n in names if folded_name(n) == folded_name(column)]
    if not matches:
        raise TreevizError(
            msg(
                "There is no column {column}. The columns are {columns}.",
                column=quoted(column),
                columns=listed(map(quoted, names), 12),
            )
        )
    return matches[0]


def _as_tuple(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(each.item() if isinstance(each, np.generic) else each for each in values)


def _edges(given: Any) -> Edges:
    numbers = _as_tuple(given if isinstance(given, Iterable) else [given])
    are_numbers = all(isinstance(each, int | float) and abs(each) <= sys.float_info.max for each in numbers)
    if not (are_numbers and 0 < len(numbers) < MAX_BINS):
        raise TreevizError(msg("The edges must be from 1 to {most} numbers, such as [5, 10].", most=MAX_BINS - 1))
    return Edges(tuple(sorted(set(map(float, numbers)))))


def as_given(kind: Treatment) -> object:
    """Return a treatment as plain values, which `treatment` reads back."""
    return {"edges": list(kind.edges)} if isinstance(kind, Edges) else kind


def treatment(given: Any) -> Treatment:
    """Convert what a user gave to a `Treatment`. An order of categories may be any sequence."""
    if isinstance(given, Mapping) and list(given) == ["edges"]:
        return _edges(given["edges"])
    is_listed = isinstance(given, Iterable) and not isinstance(given, str | Set | Mapping)
    return _as_tuple(given) if is_listed else given


def _is_treatment(kind: object) -> bool:
    if isinstance(kind, tuple):
        return all(isinstance(label, Label) for label in kind) and len(set(kind)) == len(kind) > 0
    return kind in (*TYPES, COUNT) or isinstance(kind, Edges) or (isinstance(kind, int) and 2 <= kind <= MAX_BINS)


def read_as(kind: Treatment) -> str:
    """Return which of `TYPES` a column's cells are read as under a treatment."""
    if isinstance(kind, tuple):
        return "category"
    return "number" if isinstance(kind, Bins) or kind == COUNT else kind


@dataclass(frozen=True)
class Roles:
    """`Roles` say what each column is for. A field that is None is guessed."""

    target: Column | None = None
    task: str | None = None
    ignore: tuple[Column, ...] | None = None
    types: Mapping[Column, Treatment] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.task not in (None, "classification", "regression"):
            raise TreevizError(
                msg('Unknown task {task}. Choose "classification" or "regression".', task=repr(self.task))
            )
        for kind in self.types.values():
            if not _is_treatment(kind):
                raise TreevizError(
                    msg(
                        "Unknown type {type}. Choose {types}, from 2 to 100 bins, or a list of the categories in "
                        "their order.",
                        type=repr(kind),
                        types=joined(TYPES),
                    )
                )

    @property
    def count(self) -> Column | None:
        """Return the column that says how many rows each line stands for, or None."""
        columns = [column for column, kind in self.types.items() if kind == COUNT]
        if len(columns) > 1:
            raise TreevizError(msg("Only one column can count the rows. Choose one."))
        return next(iter(columns), None)

    def with_columns(self, change: Callable[[Column], Column]) -> "Roles":
        target = None if self.target is None else change(self.target)
        ignore = None if self.ignore is None else tuple(map(change, self.ignore))
        return Roles(target, self.task, ignore, {change(column): kind for column, kind in self.types.items()})

    def reworded(self, words: Mapping[str, str]) -> "Roles":
        def word(text: Any) -> Any:
            return tuple(map(word, text)) if isinstance(text, tuple) else words.get(text, text)

        orders = {column: word(kind) for column, kind in self.types.items() if isinstance(kind, tuple)}
        return replace(self, types={**self.types, **orders}).with_columns(word)

    def check_positions(self, names: list[str]) -> None:
        """Refuse a whole number that is the position of one column and the name of another."""
        for column in (self.target, *(self.ignore or ()), *self.types):
            if column is not None and str(column) in names and (at := name_of(column, names)) != str(column):
                fault = msg('{number} names one column, and is the position of another. Write "{number}" or "{name}".')
                raise TreevizError(fault.given(number=column, name=at))

    def by_name(self, names: list[str]) -> "Roles":
        return self.with_columns(lambda column: name_of(column, names))

    def by_position(self, names: list[str]) -> "Roles":
        return self.with_columns(lambda column: names.index(name_of(column, names)))

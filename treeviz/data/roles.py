"""What the user says each column is for. None means "guess"."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from treeviz.errors import TreevizError
from treeviz.files.text import folded_name
from treeviz.messages import joined, listed, msg, quoted

Column = str | int  # a name, or a position from 0
TYPES = ("number", "date", "category")


def name_of(column: Column, names: list[str]) -> str:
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


@dataclass(frozen=True)
class Roles:
    """What each column is for."""

    target: Column | None = None
    task: str | None = None
    ignore: tuple[Column, ...] | None = None
    types: Mapping[Column, str | int] = field(default_factory=dict, hash=False)  # one of TYPES, or a number of bins

    def __post_init__(self) -> None:
        if self.task not in (None, "classification", "regression"):
            raise TreevizError(
                msg('Unknown task {task}. Choose "classification" or "regression".', task=repr(self.task))
            )
        for kind in self.types.values():
            if kind not in TYPES and not (isinstance(kind, int) and 2 <= kind <= 100):
                raise TreevizError(
                    msg(
                        "Unknown type {type}. Choose {types}, or from 2 to 100 bins.",
                        type=repr(kind),
                        types=joined(TYPES),
                    )
                )

    def _with_columns(self, change: Callable[[Column], Column]) -> "Roles":
        target = None if self.target is None else change(self.target)
        ignore = None if self.ignore is None else tuple(map(change, self.ignore))
        return Roles(target, self.task, ignore, {change(column): kind for column, kind in self.types.items()})

    def reworded(self, words: Mapping[str, str]) -> "Roles":
        return self._with_columns(lambda column: words.get(column, column) if isinstance(column, str) else column)

    def by_name(self, names: list[str]) -> "Roles":
        return self._with_columns(lambda column: name_of(column, names))

    def by_position(self, names: list[str]) -> "Roles":
        return self._with_columns(lambda column: names.index(name_of(column, names)))

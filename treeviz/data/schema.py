"""This module defines `Schema`, which is what a tree knows of its table: the features and the target."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from treeviz.data.feature import Feature, Label
from treeviz.data.target import Target, Task

_YES = ("yes", "y", "true", "是")  # each sorts after its word for no, so scikit-learn picks the same class


@dataclass(frozen=True)
class Schema:
    features: tuple[Feature, ...]
    target: Target
    width: int = field(default=0, compare=False)  # the number of columns, ignored ones too, if there was no header
    count: str | None = None  # the column that says how many rows each line stands for
    other_names: tuple[tuple[str, str], ...] = ()  # old and new names of a renamed count or ignored column

    @property
    def original(self) -> "Schema":
        """Return the schema as it was before the user renamed anything."""
        count = next((old for old, new in self.other_names if new == self.count), self.count)
        return Schema(tuple(feature.original for feature in self.features), self.target.original, self.width, count)

    @property
    def new_names(self) -> dict[str, str]:
        """Map the file's name for each renamed column to the user's name for it."""
        pairs = ((each.original.name, each.name) for each in (*self.features, self.target))
        return {old: new for old, new in (*pairs, *self.other_names) if old != new}

    @property
    def classes(self) -> tuple[Label, ...]:
        """Return the target's classes. The tuple is empty for regression."""
        return self.target.categories

    @property
    def plus_class(self) -> int:
        """Return the position of the class, of two, that a score above 0 stands for.

        It is the second class, unless the first is a larger number or a word for yes.
        """
        first, second = self.target.original.categories
        if isinstance(first, str) or isinstance(second, str):
            is_first_yes = str(first).casefold() in _YES and str(first) > str(second)
            return 0 if is_first_yes else 1
        return 1 if first < second else 0

    @property
    def task(self) -> Task:
        return self.target.task

    @property
    def columns(self) -> list[str]:
        return [*self.names, self.target.name]

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def column(self, original_name: str) -> Feature | None:
        """Find a feature or the target by its name in the file."""
        return next((each for each in (*self.features, self.target) if each.original.name == original_name), None)

    def reworded(self, words: Mapping[str, str]) -> "Schema":
        """Return the original schema with its names and categories translated by `words`. Renamings are dropped."""
        features, count = tuple(feature.reworded(words) for feature in self.features), self.original.count
        return Schema(features, self.target.reworded(words), self.width, words.get(count, count) if count else None)

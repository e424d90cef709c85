"""What a tree knows of its table: the features, their categories and the classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from treeviz.data.feature import Feature, Label
from treeviz.data.target import Target, Task

_YES = ("yes", "y", "true", "是")  # each sorts after its no, so scikit-learn takes the same class


@dataclass(frozen=True)
class Schema:
    features: tuple[Feature, ...]
    target: Target
    width: int = field(default=0, compare=False)  # of a table without a header, counting its ignored columns
    count: str | None = None  # the column that says how many rows each line stands for
    other_names: tuple[tuple[str, str], ...] = ()  # the file's and the user's, of a renamed count or ignored column

    @property
    def original(self) -> "Schema":
        """The schema in the file's own words."""
        count = next((old for old, new in self.other_names if new == self.count), self.count)
        return Schema(tuple(feature.original for feature in self.features), self.target.original, self.width, count)

    @property
    def new_names(self) -> dict[str, str]:
        """The user's name for each column that has one, by the file's."""
        pairs = ((each.original.name, each.name) for each in (*self.features, self.target))
        return {old: new for old, new in (*pairs, *self.other_names) if old != new}

    @property
    def classes(self) -> tuple[Label, ...]:
        """None, if the target holds numbers."""
        return self.target.categories

    @property
    def plus_class(self) -> int:
        """Of two, the one that a score above 0 stands for: the second, unless the first is a larger number or a yes."""
        first, second = self.target.original.categories
        if isinstance(first, str) or isinstance(second, str):
            return int(not (str(first).casefold() in _YES and str(first) > str(second)))
        return int(first < second)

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
        """Give the schema as a file in another language has it, and so without the user's own words."""
        features, count = tuple(feature.reworded(words) for feature in self.features), self.original.count
        return Schema(features, self.target.reworded(words), self.width, count and words.get(count, count))

"""What a tree knows of its table: the features, their categories and the classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from treeviz.data.feature import Feature, Label
from treeviz.data.target import Target, Task


@dataclass(frozen=True)
class Schema:
    features: tuple[Feature, ...]
    target: Target
    width: int = field(default=0, compare=False)  # of a table without a header, counting its ignored columns
    count: str | None = None  # the column that says how many rows each line stands for

    @property
    def classes(self) -> tuple[Label, ...]:
        """None, if the target holds numbers."""
        return self.target.categories

    @property
    def plus_class(self) -> int:
        """Of two, the one that a score above 0 stands for: the second, unless it is the smaller of two numbers."""
        first, second = self.classes
        return int(isinstance(first, str) or isinstance(second, str) or first < second)

    @property
    def task(self) -> Task:
        return self.target.task

    @property
    def columns(self) -> list[str]:
        return [*self.names, self.target.name]

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def reworded(self, words: Mapping[str, str]) -> "Schema":
        features = tuple(feature.reworded(words) for feature in self.features)
        count = self.count and words.get(self.count, self.count)
        return replace(self, features=features, target=self.target.reworded(words), count=count)

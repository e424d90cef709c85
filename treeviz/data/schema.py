"""What a tree knows of its table: the features, their categories and the classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from treeviz.data.feature import Feature, Label
from treeviz.data.target import Target, Task

_YES = ("yes", "y", "true", "是")  # each sorts after its no, so scikit-learn takes the same class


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
        """Of two, the one that a score above 0 stands for: the second, unless the first is a larger number or a yes."""
        first, second = self.classes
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

    def reworded(self, words: Mapping[str, str]) -> "Schema":
        features = tuple(feature.reworded(words) for feature in self.features)
        count = self.count and words.get(self.count, self.count)
        return replace(self, features=features, target=self.target.reworded(words), count=count)

"""What a tree knows of its table: the features, their categories and the classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from treeviz.data.feature import Feature, Label

Task = Literal["classification", "regression"]


@dataclass(frozen=True)
class Schema:
    features: tuple[Feature, ...]
    target: Feature

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.target.categories

    @property
    def is_regression(self) -> bool:
        return not self.target.is_categorical

    @property
    def task(self) -> Task:
        return "regression" if self.is_regression else "classification"

    @property
    def columns(self) -> list[str]:
        return [*self.names, self.target.name]

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def reworded(self, words: Mapping[str, str]) -> "Schema":
        return Schema(tuple(feature.reworded(words) for feature in self.features), self.target.reworded(words))

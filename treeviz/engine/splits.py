"""The two kinds of question that a node can ask."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.lazy import cached_property

NO_BRANCH = -1
LEAST_DIGITS = 5


@dataclass(frozen=True)
class Threshold:
    """Values up to `bound` take the first branch, and the rest take the second."""

    feature: int
    value: float
    shown: float  # `value`, rounded as far as the rows on either side allow
    slack: float = 0.0  # how far above `value` still counts as equal to it

    branches = 2

    @classmethod
    def between(cls, feature: int, low: float, high: float) -> "Threshold":
        middle = low / 2 + high / 2
        # Fifteen digits drop the binary noise, so that a row typed as the midpoint counts as equal to it.
        value = float(f"{middle:.15g}")
        if not low < value < high:
            value = middle if low <= middle < high else low
        return cls(feature, value, _rounded(value, low, high))

    @property
    def bound(self) -> float:
        return self.value + self.slack

    def branch_of(self, values: Floats) -> Ints:
        return (values > self.bound).astype(np.int64)


def _rounded(value: float, low: float, high: float) -> float:
    whole_digits = len(str(abs(int(value))))
    for digits in range(max(LEAST_DIGITS, whole_digits + 1), 17):
        rounded = float(f"{value:.{digits}g}")
        if low < rounded < high:
            return rounded
    return value


@dataclass(frozen=True)
class Partition:
    """One branch for each group of categories."""

    feature: int
    groups: tuple[tuple[int, ...], ...]
    has_rest: bool = False  # a further, last branch takes every category that no group names

    @classmethod
    def multiway(cls, feature: int, categories: int) -> "Partition":
        return cls(feature, tuple((code,) for code in range(categories)))

    @classmethod
    def in_two(cls, feature: int, some: list[int], others: list[int]) -> "Partition":
        return cls(feature, tuple(sorted((tuple(sorted(some)), tuple(sorted(others))))))

    @property
    def branches(self) -> int:
        return len(self.groups) + self.has_rest

    @cached_property
    def _lookup(self) -> tuple[Ints, Ints]:
        codes, branches = np.array(sorted((c, b) for b, group in enumerate(self.groups) for c in group)).T
        return codes, branches

    def branch_of(self, values: Floats) -> Ints:
        codes, branches = self._lookup
        place = np.minimum(codes.searchsorted(values), len(codes) - 1)
        return np.where(codes[place] == values, branches[place], len(self.groups) if self.has_rest else NO_BRANCH)


Split = Threshold | Partition

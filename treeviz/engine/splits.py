"""The kinds of question that a node can ask.

A row with a missing value takes every branch, except in an imported tree: there `missing` is the one that it takes.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.lazy import cached_property

NO_BRANCH = -1
LEAST_DIGITS = 5


def _with_missing(branches: Ints, values: Floats, missing: int | None) -> Ints:
    return branches if missing is None else np.where(np.isnan(values), missing, branches)


@dataclass(frozen=True)
class Threshold:
    """Values up to `bound` take the first branch, and the rest take the second."""

    feature: int
    value: float
    shown: float  # `value`, rounded as far as the rows on either side allow
    slack: float = 0.0  # how far above `value` still counts as equal to it
    missing: int | None = None

    branches = 2

    @classmethod
    def between(cls, feature: int, low: float, high: float) -> "Threshold":
        middle = low / 2 + high / 2
        # Fifteen digits drop the binary noise, so that a row typed as the midpoint counts as equal to it.
        value = float(f"{middle:.15g}")
        if not low < value < high:
            value = middle if low <= middle < high else low
        return cls(feature, value, next((each for each in roundings(value) if low < each < high), value))

    @property
    def bound(self) -> float:
        return self.value + self.slack

    def branch_of(self, values: Floats) -> Ints:
        return _with_missing((values > self.bound).astype(np.int64), values, self.missing)


def roundings(value: float) -> Iterator[float]:
    """The ways to show a threshold, the shortest first."""
    whole_digits = len(str(abs(int(value))))
    return (float(f"{value:.{digits}g}") for digits in range(max(LEAST_DIGITS, whole_digits + 1), 17))


@dataclass(frozen=True)
class Partition:
    """One branch for each group of categories."""

    feature: int
    groups: tuple[tuple[int, ...], ...]
    has_rest: bool = False  # a further, last branch takes every category that no group names
    missing: int | None = None

    @classmethod
    def multiway(cls, feature: int, categories: int) -> "Partition":
        return cls(feature, tuple((code,) for code in range(categories)))

    @classmethod
    def in_two(cls, feature: int, some: list[int], others: list[int]) -> "Partition":
        return cls(feature, tuple(sorted((tuple(sorted(some)), tuple(sorted(others))))))

    @classmethod
    def between(cls, feature: int, low: float, high: float, categories: int) -> "Partition":
        """Of ordered categories. Those that lie between the two go with the nearer, as numbers would."""
        first_above = int(low + high) // 2 + 1
        return cls(feature, (tuple(range(first_above)), tuple(range(first_above, categories))))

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
        found = np.where(codes[place] == values, branches[place], len(self.groups) if self.has_rest else NO_BRANCH)
        return _with_missing(found, values, self.missing)


@dataclass(frozen=True)
class Presence:
    """Any value takes the first branch. Only an imported tree asks this."""

    feature: int

    branches = 2
    missing = 1

    def branch_of(self, values: Floats) -> Ints:
        return np.isnan(values).astype(np.int64)


Split = Threshold | Partition | Presence

"""The kinds of question that a node can ask.

A row with a missing value takes every branch, except in an imported tree: there `missing` is the one that it takes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat

import numpy as np

from treeviz.arrays import Floats, Ints, bounds_of
from treeviz.lazy import cached_property

NO_BRANCH = -1
MIN_DIGITS = 5
_DIGITS = tuple(f".{count}g" for count in range(17))  # formats, by their number of digits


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
        for shown in roundings(value):
            if low < shown < high:
                return cls(feature, value, shown)
        return cls(feature, value, value)

    @property
    def bound(self) -> float:
        return self.value + self.slack

    def branch_of(self, values: Floats) -> Ints:
        return _with_missing((values > self.bound).astype(np.int64), values, self.missing)


def roundings(value: float) -> Iterator[float]:
    """The ways to show a threshold, the shortest first."""
    whole_digits = len(str(abs(int(value))))
    return map(float, map(format, repeat(value), _DIGITS[max(MIN_DIGITS, whole_digits + 1) :]))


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
        other, beyond = len(self.groups) if self.has_rest else NO_BRANCH, codes.item(-1) + 1
        if len(values) > beyond:  # a table of every code is worth making. NaN and UNSEEN both find its last place
            by_code = np.full(beyond + 1, other)
            by_code[codes] = branches
            found = by_code.take(np.fmin(values, beyond).astype(np.int64))
        else:
            place = np.minimum(codes.searchsorted(values), len(codes) - 1)
            found = np.where(codes[place] == values, branches[place], other)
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


def branches_of(splits: Sequence[Split], values: Floats, sizes: Ints) -> Ints:
    """Each split's `branch_of`, for its own segment of the values. Plain thresholds are all compared in one call."""
    bounds = [split.bound if isinstance(split, Threshold) and split.missing is None else None for split in splits]
    branches = (values > np.array(bounds, dtype=np.float64).repeat(sizes)).astype(np.int64)
    if None in bounds:
        for split, bound, (start, stop) in zip(splits, bounds, pairwise(bounds_of(sizes).tolist()), strict=True):
            if bound is None:
                branches[start:stop] = split.branch_of(values[start:stop])
    return branches

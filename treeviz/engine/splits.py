"""This module defines the kinds of split that a node can have, and the conditions that their branches set on a value.

Every kind of split has the same members, so most callers need not know which kind they hold:

    feature            the position of the feature that it tests
    branches           the number of its branches
    missing            the branch that a missing value takes, which CHAID's, XGBoost's and imported trees set.
                       With None, the row follows the node's surrogates, or else is shared among all the branches
    groups             the category codes that each branch names; empty if the split names no categories
    as_threshold       the split itself if it compares a number with a threshold, and otherwise None
    unmatched          the condition on values that no branch takes; None if every value has a branch
    condition(branch)  the condition that a value must meet to take a branch
    branch_of(values)  the branch that each value takes

Code elsewhere that must tell the kinds of split or of condition apart uses a `match` that ends in `assert_never`. When
a kind is added to `Split` or `Condition`, mypy then names every place that has to handle it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, pairwise, repeat
from math import inf, nextafter
from typing import assert_never

import numpy as np

from treeviz.arrays import Floats, Ints, bounds_of
from treeviz.lazy import cached_property

NO_BRANCH = -1
MIN_DIGITS = 5
_DIGITS = tuple(f".{count}g" for count in range(17))  # format specs, indexed by their number of digits


@dataclass(frozen=True)
class Interval:
    """This condition holds for numbers above one threshold and up to another. Either end may be open."""

    above: "Threshold | None" = None
    up_to: "Threshold | None" = None
    or_missing: bool = False  # a missing value meets it too, if the split gives it a branch

    def intersection(self, other: "Interval") -> "Interval":
        lows = [end for end in (self.above, other.above) if end]
        highs = [end for end in (self.up_to, other.up_to) if end]
        return Interval(max(lows, key=lambda t: t.bound, default=None), min(highs, key=lambda t: t.bound, default=None))


@dataclass(frozen=True)
class Membership:
    """This condition holds for the categories in a set, or for those outside it."""

    codes: frozenset[int]
    is_excluded: bool = False  # it holds for any category but these, even one that was never seen
    or_missing: bool = False

    def intersection(self, other: "Membership") -> "Membership":
        if self.is_excluded and other.is_excluded:
            return Membership(self.codes | other.codes, is_excluded=True)
        if self.is_excluded:
            return Membership(other.codes - self.codes)
        return Membership(self.codes - other.codes if other.is_excluded else self.codes & other.codes)


@dataclass(frozen=True)
class Missingness:
    """This condition holds only for a missing value if `or_missing` is set, and otherwise for any known value."""

    or_missing: bool


Condition = Interval | Membership | Missingness


def _common_values(old: Condition, new: Condition) -> Condition:
    """Intersect two conditions as far as known values go. The caller sets `or_missing`."""
    match new:
        case Interval():
            return old.intersection(new) if isinstance(old, Interval) else new
        case Membership():
            return old.intersection(new) if isinstance(old, Membership) else new
        case Missingness():
            return old
        case _:
            assert_never(new)


def conjunction(old: Condition, new: Condition) -> Condition:
    """Return the one condition that holds where two conditions on the same feature both hold."""
    values, or_missing, only_missing = _common_values(old, new), old.or_missing and new.or_missing, Missingness(True)
    has_no_value = only_missing in (old, new) or values == Membership(frozenset())
    return only_missing if or_missing and has_no_value else replace(values, or_missing=or_missing)


def _with_missing(branches: Ints, values: Floats, missing: int | None) -> Ints:
    return branches if missing is None else np.where(np.isnan(values), missing, branches)


@dataclass(frozen=True)
class Threshold:
    """Values up to `bound` take the first branch, and the rest take the second."""

    feature: int
    value: float
    shown: float  # `value`, rounded as far as the rows on either side allow
    slack: float = 0.0  # how far above `value` a number still counts as equal to it
    missing: int | None = None
    is_strict: bool = False  # `shown` itself takes the second branch, so the split is written with <

    branches = 2
    groups = ()
    unmatched = None

    @classmethod
    def between(cls, feature: int, low: float, high: float, is_strict: bool = False) -> "Threshold":
        """Return the threshold midway between two neighbouring values."""
        middle = low / 2 + high / 2
        # Fifteen digits drop the binary noise, so that a row typed as the midpoint counts as equal to it.
        value = float(f"{middle:.15g}")
        if not low < value < high:
            value = middle if low <= middle < high else low
        for shown in roundings(value):
            if low < shown < high:
                break
        else:
            shown = value
        if is_strict and low < value:
            return cls(feature, value, shown, nextafter(value, -inf) - value, is_strict=True)
        return cls(feature, value, shown)

    @classmethod
    def in_32_bits(cls, feature: int, value: float, is_strict: bool) -> "Threshold":
        """Return the threshold of a program that rounds each number to 32 bits before it compares it with `value`."""
        low, down, up = np.float32(value), np.float32(-np.inf), np.float32(np.inf)
        if float(low) > value or (is_strict and float(low) == value):
            low = np.nextafter(low, down)
        bound = float(low) / 2 + float(np.nextafter(low, up)) / 2
        bound = bound if np.float32(bound) == low else float(np.nextafter(bound, -np.inf))
        return cls(feature, value, value, bound - value, is_strict=is_strict)

    def rounded_among(self, values: Floats) -> "Threshold":
        """Round `shown` as far as possible while each of the sorted values stays on its side.

        Without values, it keeps the seven digits that 32 bits hold.
        """
        if not len(values):
            return replace(self, shown=float(f"{self.value:.7g}") if abs(self.value) < 1e7 else self.value)
        side = values.searchsorted(self.bound, "right")
        candidates = chain(roundings(self.value), roundings(self.bound))
        fitting = (
            each for each in candidates if values.searchsorted(each, "left" if self.is_strict else "right") == side
        )
        return replace(self, shown=next(fitting, self.bound))

    @property
    def bound(self) -> float:
        return self.value + self.slack

    @property
    def as_threshold(self) -> "Threshold":
        return self

    def condition(self, branch: int) -> Interval:
        or_missing = self.missing == branch
        return Interval(self, None, or_missing) if branch else Interval(None, self, or_missing)

    def branch_of(self, values: Floats) -> Ints:
        return _with_missing((values > self.bound).astype(np.int64), values, self.missing)


def roundings(value: float) -> Iterator[float]:
    """Yield a threshold rounded to more and more digits, the shortest form first."""
    whole_digits = len(str(abs(int(value))))
    return map(float, map(format, repeat(value), _DIGITS[max(MIN_DIGITS, whole_digits + 1) :]))


@lru_cache(maxsize=32)
def _codes_below(count: int) -> tuple[int, ...]:
    """Return the codes of so many categories. Every cut in their order lists them all, and so shares these objects."""
    return tuple(range(count))


@dataclass(frozen=True)
class Partition:
    """Each group of categories takes a branch of its own. A group is empty if only missing values take its branch."""

    feature: int
    groups: tuple[tuple[int, ...], ...]
    has_rest: bool = False  # a further, last branch takes every category that no group names
    missing: int | None = None

    as_threshold = None

    @classmethod
    def multiway(cls, feature: int, categories: int) -> "Partition":
        return cls(feature, tuple((code,) for code in range(categories)))

    @classmethod
    def in_two(cls, feature: int, some: list[int], others: list[int]) -> "Partition":
        return cls(feature, tuple(sorted((tuple(sorted(some)), tuple(sorted(others))))))

    @classmethod
    def between(cls, feature: int, low: float, high: float, categories: int) -> "Partition":
        """Split ordered categories between two codes. A category in between joins the nearer, as a number would."""
        first_above, codes = int(low + high) // 2 + 1, _codes_below(categories)
        return cls(feature, (codes[:first_above], codes[first_above:]))

    @property
    def branches(self) -> int:
        return len(self.groups) + self.has_rest

    @property
    def _named_codes(self) -> frozenset[int]:
        return frozenset(code for group in self.groups for code in group)

    @property
    def unmatched(self) -> Membership | None:
        return None if self.has_rest else Membership(self._named_codes, is_excluded=True)

    def condition(self, branch: int) -> Membership | Missingness:
        or_missing = self.missing == branch
        if branch < len(self.groups):
            codes = frozenset(self.groups[branch])
            return Missingness(True) if or_missing and not codes else Membership(codes, False, or_missing)
        return Membership(self._named_codes, True, or_missing)

    @cached_property
    def _lookup(self) -> tuple[Ints, Ints]:
        codes, branches = np.array(sorted((c, b) for b, group in enumerate(self.groups) for c in group)).T
        return codes, branches

    def branch_of(self, values: Floats) -> Ints:
        codes, branches = self._lookup
        other, beyond = len(self.groups) if self.has_rest else NO_BRANCH, codes.item(-1) + 1
        if len(values) > beyond:  # a lookup table pays off; NaN and UNSEEN both land on its last element
            by_code = np.full(beyond + 1, other)
            by_code[codes] = branches
            taken = by_code.take(np.fmin(values, beyond).astype(np.int64))
        else:
            place = np.minimum(codes.searchsorted(values), len(codes) - 1)
            taken = np.where(codes[place] == values, branches[place], other)
        return _with_missing(taken, values, self.missing)


@dataclass(frozen=True)
class Presence:
    """Any known value takes the first branch, and a missing value the second."""

    feature: int

    branches = 2
    missing = 1
    groups = ()
    as_threshold = None
    unmatched = None

    def condition(self, branch: int) -> Missingness:
        return Missingness(self.missing == branch)

    def branch_of(self, values: Floats) -> Ints:
        return np.isnan(values).astype(np.int64)


@dataclass(frozen=True)
class Intervals:
    """Each interval between neighbouring thresholds takes a branch. Missing values may have a last one of their own."""

    feature: int
    cuts: tuple[Threshold, ...]  # ascending
    missing: int | None = None

    groups = ()
    as_threshold = None
    unmatched = None

    @property
    def branches(self) -> int:
        return max(len(self.cuts), self.missing or 0) + 1

    def condition(self, branch: int) -> Interval | Missingness:
        if branch > len(self.cuts):
            return Missingness(True)
        ends = (None, *self.cuts, None)
        return Interval(ends[branch], ends[branch + 1], self.missing == branch)

    def branch_of(self, values: Floats) -> Ints:
        return _with_missing(np.searchsorted([cut.bound for cut in self.cuts], values), values, self.missing)


Split = Threshold | Partition | Presence | Intervals


def branches_of(splits: Sequence[Split], values: Floats, sizes: Ints) -> Ints:
    """Apply each split's `branch_of` to its own segment of the values. Thresholds are compared in one call."""
    bounds = [split.bound if isinstance(split, Threshold) else None for split in splits]
    is_above = values > np.array(bounds, dtype=np.float64).repeat(sizes)
    if any(takes_missing := [split.missing == 1 for split in splits]):
        is_above |= np.isnan(values) & np.array(takes_missing).repeat(sizes)
    branches = is_above.astype(np.int64)
    if None in bounds:
        for split, bound, (start, stop) in zip(splits, bounds, pairwise(bounds_of(sizes).tolist()), strict=True):
            if bound is None:
                branches[start:stop] = split.branch_of(values[start:stop])
    return branches


def thresholds_of(split: Split) -> tuple[Threshold, ...]:
    match split:
        case Threshold():
            return (split,)
        case Intervals():
            return split.cuts
        case Partition() | Presence():
            return ()
        case _:
            assert_never(split)


def own_branches(split: Split, values: Floats) -> Ints:
    """Return each value's branch, or `NO_BRANCH` if the split alone cannot place it, as it may not a missing value."""
    return np.where(np.isnan(values) & (split.missing is None), NO_BRANCH, split.branch_of(values))


def values_present(values: Floats) -> Floats:
    """Return the distinct values that are not missing, in order."""
    return np.unique(values[~np.isnan(values)])

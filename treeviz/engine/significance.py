"""This module tests whether groups of rows differ by more than chance: by χ² for classes, and by F for numbers.

A group is given by sums that add up when groups merge: its count of each class, or its n, Σ z and Σ z², where z is the
standardised target. A large table's p is too small for a float, so a test holds its logarithm. SciPy is imported where
it is used, since that takes time and the first page needs none of it.
"""

from dataclasses import dataclass
from math import log, sqrt
from statistics import NormalDist

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.sums import moments
from treeviz.engine.routing import Frontier
from treeviz.engine.splits import NO_BRANCH, Split, own_branches
from treeviz.engine.training import Training
from treeviz.numerics import TINY, TOLERANCE

MIN_EXPECTED = 5  # with fewer rows expected in a cell, χ² follows its distribution only roughly
_UNDERFLOW = 1e-290  # below this, a tail is taken from its leading term, which is right to about one part in 1,000


def wilson_interval(rate: float, rows: float, tail: float) -> tuple[float, float]:
    """Return Wilson's limits on the true rate behind one seen in so many rows. Chance passes each by `tail`."""
    z = NormalDist().inv_cdf(1 - tail)
    middle, reach = rate + z * z / (2 * rows), z * sqrt(rate * (1 - rate) / rows + z * z / (4 * rows * rows))
    return max(0.0, middle - reach) / (1 + z * z / rows), min(1.0, (middle + reach) / (1 + z * z / rows))


def _log_tail_of_chi_squared(statistic: Floats, degrees: Floats) -> Floats:
    from scipy.special import gammaincc, gammaln

    a, x = degrees / 2, statistic / 2
    tail = gammaincc(a, x)
    return np.where(tail > _UNDERFLOW, np.log(tail), a * np.log(x) - x - gammaln(a) - np.log(x - a + 1))


def _log_tail_of_f(statistic: Floats, between: Floats, within: Floats) -> Floats:
    from scipy.special import betainc, betaln

    a, b, x = within / 2, between / 2, within / (within + between * statistic)
    tail = betainc(a, b, x)
    leading = a * np.log(x) + b * np.log1p(-x) - np.log(a) - betaln(a, b) - np.log1p(-x * (a + b) / (a + 1))
    return np.where(tail > _UNDERFLOW, np.log(tail), leading)


@dataclass(frozen=True, eq=False)
class GroupTest:
    """A `GroupTest` asks whether some groups have the same target. With more axes in `sums`, it is many tests."""

    sums: Floats  # groups by sums, along the last two axes
    is_of_classes: bool
    mean: float = 0.0  # these two turn a z back into a value of the target
    spread: float = 1.0

    @property
    def sizes(self) -> Floats:
        return self.sums.sum(axis=-1) if self.is_of_classes else self.sums[..., 0]

    @property
    def means(self) -> Floats:
        return self.mean + self.spread * self.sums[..., 1] / (self.sizes + TINY)

    @property
    def expected(self) -> Floats:
        """Return the counts that each group would have if its classes had the shares of all the groups together."""
        totals = self.sums.sum(axis=-2, keepdims=True)
        return self.sizes[..., None] * totals / (totals.sum(axis=-1, keepdims=True) + TINY)

    @property
    def terms(self) -> Floats:
        """Return each cell's part of χ², which is (observed − expected)² / expected."""
        expected = self.expected
        return (self.sums - expected) ** 2 / (expected + TINY)

    @property
    def squares(self) -> tuple[Floats, Floats]:
        """Return the sums of squares between the groups' means, and within the groups."""
        sizes, totals, squares = np.moveaxis(self.sums, -1, 0)
        explained, whole = (totals**2 / (sizes + TINY)).sum(axis=-1), squares.sum(axis=-1)
        between = explained - totals.sum(axis=-1) ** 2 / (sizes.sum(axis=-1) + TINY)
        # What is within rounding of nothing is nothing, though a divisor must stay above 0.
        return np.where(between > TOLERANCE * whole, between, 0), np.maximum(whole - explained, 1e-16 * whole + TINY)

    @property
    def degrees(self) -> tuple[Floats, ...]:
        """Return the degrees of freedom: one number for χ², and two for F. Empty groups and classes do not count."""
        groups = (self.sizes > 0).sum(axis=-1)
        if self.is_of_classes:
            return (np.maximum(groups - 1.0, 0) * ((self.sums.sum(axis=-2) > 0).sum(axis=-1) - 1),)
        return groups - 1.0, self.sizes.sum(axis=-1) - groups

    @property
    def statistic(self) -> Floats:
        if self.is_of_classes:
            return self.terms.sum(axis=(-2, -1))
        (between, within), (first, second) = self.squares, self.degrees
        return between / np.maximum(first, 1) * np.maximum(second, 0) / within

    @property
    def log_p(self) -> Floats:
        """Return the logarithm of the chance of so large a statistic, if the groups were alike."""
        degrees, tail = self.degrees, _log_tail_of_chi_squared if self.is_of_classes else _log_tail_of_f
        with np.errstate(all="ignore"):  # each of the two forms of a tail fails where the other is taken
            return np.where(np.min(degrees, axis=0) > 0, tail(self.statistic, *degrees), 0.0)

    def is_significant(self, level: float) -> bool:
        return bool(self.log_p < log(level))


class Observations:
    """`Observations` holds the rows at one node as a test counts them, and sums them up in groups."""

    def __init__(self, training: Training, frontier: Frontier) -> None:
        self._classes = len(training.table.schema.classes)
        self._counts, self._y = training.frequencies(frontier), training.table.y[frontier.rows]
        self._moments = None if self._classes else moments(self._y, self._counts, frontier)

    def test(self, groups: Ints, count: int) -> GroupTest:
        """Return the test of `count` groups, given each row's. A row of the group `NO_BRANCH` is left out."""
        kept = groups != NO_BRANCH
        groups, counts = groups[kept], self._counts[kept]
        if self._moments is None:
            cells = np.bincount(groups * self._classes + self._y[kept].astype(np.int64), counts, count * self._classes)
            return GroupTest(cells.reshape(count, -1) * 1.0, True)
        sums = [np.bincount(groups, counts * self._moments.z_scores[kept] ** power, count) for power in range(3)]
        return GroupTest(np.transpose(sums) * 1.0, False, self._moments.means.item(), self._moments.spreads.item())


def split_test(training: Training, frontier: Frontier, split: Split) -> GroupTest:
    """Return the test of a split's branches at one node. It counts the rows that the split itself can place."""
    branches = own_branches(split, training.table.x[split.feature, frontier.rows])
    return Observations(training, frontier).test(branches, split.branches)

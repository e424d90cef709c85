"""Kass's CHAID merges a feature's categories while some two are alike, and scores what is left by its significance.

A number is first put into bins, and its bins merge only with their neighbours, as ordered categories do. The missing
values are one more category, which may merge with any.
"""

from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise
from math import comb, factorial, log
from typing import NamedTuple

import numpy as np

from treeviz.arrays import Ints
from treeviz.engine.routing import Frontier
from treeviz.engine.significance import GroupTest, Observations
from treeviz.engine.splits import Intervals, Partition, Presence, Split, Threshold, roundings
from treeviz.engine.training import Training
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE

MAX_CATEGORIES = 64  # Every pair is tested at every step, so of more categories the rarest start as one.
MISSING = -1  # the code of the missing values

Group = tuple[int, ...]  # codes of categories or of bins, in order


class Outcome(Enum):
    """An `Outcome` says what became of the two groups that were most alike."""

    ALIKE = auto()  # they merged
    APART = auto()  # they differ, and so do all the others
    SMALL = auto()  # they differ, but merged because one had too few rows for a branch


class MergeStep(NamedTuple):
    first: Group
    second: Group
    test: GroupTest
    outcome: Outcome

    @property
    def merged(self) -> Group:
        return tuple(sorted(self.first + self.second))


def groupings(categories: int, groups: int, has_order: bool, has_missing: bool) -> int:
    """Return Bonferroni's factor: the number of ways in which so many categories can merge into so many groups.

    The missing values count among the categories. Without an order, the factor is a Stirling number.
    """
    if groups in (1, categories):
        return 1
    if not has_order:
        signed = ((-1) ** k * comb(groups, k) * (groups - k) ** categories for k in range(groups))
        return sum(signed) // factorial(groups)
    if has_missing:  # they stand alone, or join any one of the groups
        return comb(categories - 2, groups - 2) + groups * comb(categories - 2, groups - 1)
    return comb(categories - 1, groups - 1)


def _joined(amounts: np.ndarray, first: int, second: int) -> np.ndarray:
    """Return the groups' amounts with the second group's added to the first's, which comes before it."""
    others = np.delete(amounts, second, axis=0)
    others[first] += amounts[second]
    return others


class Merging:
    """A `Merging` merges the categories of one feature at one node, and keeps the steps."""

    def __init__(self, training: Training, frontier: Frontier, observations: Observations, feature: int) -> None:
        table = self._table = training.table
        self._recipe, self.feature = training.recipe, feature
        values = table.x[feature, frontier.rows]
        self.edges = None if table.is_categorical[feature] else table.deciles(feature)
        self.has_order = self.edges is not None or bool(table.is_ordinal[feature])
        codes = np.where(np.isnan(values), MISSING, values if self.edges is None else self.edges.searchsorted(values))
        present, places = np.unique(codes.astype(np.int64), return_inverse=True)
        copies = table.copies[frontier.rows]
        starts = self._starts(present, np.bincount(places, copies))
        self.categories: list[Group] = [tuple(present[starts == k].tolist()) for k in range(starts.max() + 1)]
        self.groups, self.steps = list(self.categories), list[MergeStep]()
        self.test, self._rows = observations.test(starts[places], len(self.groups)), np.bincount(starts[places], copies)
        self.start = self.test  # of the categories, where `test` comes to be that of the groups
        self._merge()

    def _starts(self, present: Ints, rows: np.ndarray) -> Ints:
        """Return the group in which each category starts. The missing values come last."""
        is_known = present != MISSING
        count, starts = int(is_known.sum()), is_known.cumsum() - 1
        if count > MAX_CATEGORIES and self.has_order:
            starts = starts * MAX_CATEGORIES // count
        elif count > MAX_CATEGORIES:
            is_common = np.argsort(np.argsort(-rows * is_known, kind="stable")) < MAX_CATEGORIES - 1
            starts = np.where(is_common, is_common.cumsum() - 1, MAX_CATEGORIES - 1)
        return np.where(is_known, starts, min(count, MAX_CATEGORIES))

    def _pairs(self) -> Ints:
        """Return the positions of each two groups that may merge."""
        first, second = np.triu_indices(len(self.groups), 1)
        floats = (second == len(self.groups) - 1) & (self.groups[-1] == (MISSING,))
        return np.column_stack([first, second])[(second == first + 1) | floats | (not self.has_order)]

    def _step(self, pairs: Ints, if_different: Outcome) -> Outcome:
        """Find the most alike of some pairs of groups, and merge the two unless they are to stay apart."""
        log_p = replace(self.test, sums=self.test.sums[pairs]).log_p
        first, second = pairs[(log_p >= log_p.max() * (1 + TOLERANCE) - TOLERANCE).argmax()].tolist()
        outcome = if_different if log_p.max() < log(self._recipe.significance) else Outcome.ALIKE
        test = replace(self.test, sums=self.test.sums[[first, second]])
        self.steps.append(MergeStep(self.groups[first], self.groups[second], test, outcome))
        if outcome is not Outcome.APART:
            self.groups[first] = self.steps[-1].merged
            del self.groups[second]
            self.test = replace(self.test, sums=_joined(self.test.sums, first, second))
            self._rows = _joined(self._rows, first, second)
        return outcome

    def _merge(self) -> None:
        """Merge while some two groups are alike, and then while one is too small. Two groups never merge."""
        while len(self.groups) > 2 and self._step(self._pairs(), Outcome.APART) is Outcome.ALIKE:
            pass
        while len(self.groups) > 2 and not self.has_enough_rows:
            pairs = self._pairs()
            self._step(pairs[(pairs == self._rows.argmin()).any(axis=1)], Outcome.SMALL)

    @property
    def merges(self) -> list[MergeStep]:
        return [step for step in self.steps if step.outcome is not Outcome.APART]

    @property
    def has_enough_rows(self) -> bool:
        return bool(self._rows.min() >= self._recipe.min_samples_leaf)

    def factor(self, test: GroupTest) -> int:
        """Return Bonferroni's factor for a test of these categories in groups."""
        count, groups = len(self.categories), int(np.count_nonzero(test.sizes))
        return groupings(count, min(groups, count), self.has_order, self.categories[-1] == (MISSING,))

    def log_worth(self, test: GroupTest) -> float:
        """Return −log₁₀ of a test's p times Bonferroni's factor. It is below 0 where that product is above 1."""
        return -(float(test.log_p) + log(self.factor(test))) / log(10) + 0.0

    @property
    def score(self) -> float:
        return self.log_worth(self.test)

    def cut(self, place: int) -> Threshold:
        """Return the threshold after one bin. It is the bin's last value or, if that is long, a shorter above it."""
        assert self.edges is not None
        edge, values = self.edges.item(place), self._table.distinct(self.feature)[0]
        if edge != next(roundings(edge)) and self._table.schema.features[self.feature].kind == "number":
            edge = Threshold.between(self.feature, edge, values.item(values.searchsorted(edge, "right"))).shown
        return Threshold(self.feature, edge, edge)

    @cached_property
    def split(self) -> Split:
        """Return the split with a branch for each group. An empty bin or ordered category joins the next."""
        feature, missing = self.feature, next((k for k, group in enumerate(self.groups) if MISSING in group), None)
        known = [tuple(code for code in group if code != MISSING) for group in self.groups]
        ends = [max(group) for group in known if group][:-1]
        if not ends:
            return Presence(feature)
        if self.edges is not None:
            cuts = tuple(map(self.cut, ends))
            is_binary = len(self.groups) == 2
            return replace(cuts[0], missing=missing) if is_binary else Intervals(feature, cuts, missing)
        if self.has_order:
            runs = pairwise([-1, *ends, len(self._table.schema.features[feature].categories) - 1])
            known[: len(ends) + 1] = (tuple(range(low + 1, high + 1)) for low, high in runs)
        return Partition(feature, tuple(known), missing=missing)

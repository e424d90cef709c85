"""This module holds the rules that a split must obey besides scoring well. Each recipe has one set of them."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.table import Table
from treeviz.engine.splits import Threshold
from treeviz.messages import Text, plural
from treeviz.numerics import TINY, TOLERANCE

# A missing value divides a row among all the branches, again and again. A node is split only while it holds at least
# this part of its average row. So the nodes that are searched at one depth hold at most 50 parts for each row.
MIN_PART = 0.02


@dataclass(frozen=True)
class SplitRules:
    """These are the rules of the textbooks and of scikit-learn. Their size limits count rows."""

    slack: ClassVar[float] = 0.0  # a weight up to this counts as zero
    min_part: ClassVar[float] = MIN_PART
    counts_weight: ClassVar[bool] = False  # size limits count weight; see search/branch_sizes.py
    groups_categories: ClassVar[bool] = True
    splits_without_gain: ClassVar[bool] = True
    pays_for_cuts: ClassVar[bool] = False  # a numeric feature's gain is lowered by `cut_penalty`
    collapses: ClassVar[bool] = False  # after growth, splits that save no training error are undone
    sorts_by_first_class: ClassVar[bool] = False  # of two, and not by the majority. That only decides ties
    has_surrogates: ClassVar[bool] = False  # a row with a missing value follows another feature, and is never divided

    def tolerance(self, impurities: Floats) -> Floats:
        """Return, for each node, how far apart two scores may be and still tie."""
        return TOLERANCE * impurities

    def is_too_small(self, rows: Ints, weights: Floats, min_split: int, min_leaf: int) -> Bools:
        """Tell for each node whether it is too small to be searched at all."""
        return rows < max(min_split, 2 * min_leaf)

    def threshold(self, table: Table, feature: int, low: float, high: float) -> Threshold:
        """Return the threshold between two neighbouring values."""
        return Threshold.between(feature, low, high)

    def threshold_remark(self, min_leaf: int) -> Text:
        """Return what a reader must know to check a threshold by hand."""
        return ""

    def counts_in_average(self, table: Table) -> Bools:
        """Tell for each feature whether its gain counts in the average that a winner by gain ratio must reach."""
        return np.ones(len(table.x), dtype=bool)

    def average_margin(self, tolerance: Floats) -> Floats | float:
        """Return how far below the average gain a feature may be and still compete."""
        return tolerance


def cut_penalty(cuts: np.ndarray, weights: Floats) -> Floats:
    """Return the cost, in bits per row, of naming one threshold among so many candidates."""
    return np.log2(np.maximum(cuts, 1)) / weights


SLACK = 1e-6  # smaller differences count as equal
MIN_STEP = 1e-5  # the smallest difference between two values that a threshold may separate
AVERAGE_MARGIN = 1e-3
MANY_VALUES = 0.3  # categories per row, from which a feature counts as many-valued


class J48Rules(SplitRules):
    """These are Quinlan's guards against small and many-valued splits, as Weka applies them. Limits count weight."""

    slack = SLACK
    min_part = 0.0  # Weka has no such limit
    counts_weight = True
    groups_categories = False
    splits_without_gain = False
    pays_for_cuts = True
    collapses = True

    def tolerance(self, impurities: Floats) -> Floats:
        return np.full(len(impurities), SLACK)

    def is_too_small(self, rows: Ints, weights: Floats, min_split: int, min_leaf: int) -> Bools:
        return (rows < min_split) | (weights <= 2 * min_leaf - SLACK)

    def threshold(self, table: Table, feature: int, low: float, high: float) -> Threshold:
        """Lower the midpoint to the largest value of the column that is not above it.

        Of several values within `SLACK` of each other, Weka keeps the first that it meets.
        """
        values, lines = table.distinct(feature)
        stop = values.searchsorted(Threshold.between(feature, low, high).value + SLACK)
        near = slice(values.searchsorted(values[stop - 1] - MIN_STEP), stop)
        value = -np.inf
        for candidate in values[near][lines[near].argsort()].tolist():
            if candidate - value > SLACK:
                value = candidate
        return Threshold(feature, value, value, SLACK)

    def threshold_remark(self, min_leaf: int) -> Text:
        return plural(
            "Each side must hold at least {count} row, or more in a large node, and the threshold is lowered from the "
            "midpoint to a value that the table has.",
            "Each side must hold at least {count} rows, or more in a large node, and the threshold is lowered from the "
            "midpoint to a value that the table has.",
            min_leaf,
        )

    def counts_in_average(self, table: Table) -> Bools:
        """Leave out many-valued features, which would lift the average gain out of the other features' reach."""
        few = table.category_counts <= MANY_VALUES * table.size - SLACK
        return few if few.any() else ~few

    def average_margin(self, tolerance: Floats) -> float:
        return AVERAGE_MARGIN


class RpartRules(SplitRules):
    """These are the rules of R's rpart, which also prunes in its own way (see pruning/rpart.py)."""

    splits_without_gain = False
    sorts_by_first_class = True
    has_surrogates = True

    def threshold(self, table: Table, feature: int, low: float, high: float) -> Threshold:
        """Send a value that equals the midpoint down the second branch."""
        return Threshold.between(feature, low, high, is_strict=True)


MIN_LOSS_CHANGE = 1e-6  # XGBoost makes no split that gains less, whatever γ is


@dataclass(frozen=True)
class XGBoostRules(SplitRules):
    """These are XGBoost's rules, under its own names. G and H are the sums of some rows' gradients and Hessians.

    The paper halves the gain. The library does not, and nor does treeviz.
    """

    reg_lambda: float = 1.0
    gamma: float = 0.0  # a split that gains less is pruned after growth
    min_child_weight: float = 1.0  # the smallest H of a branch

    def structure_score(self, gradient: Floats, hessian: Floats) -> Floats:
        """Return G² / (H + λ), which is twice the loss that a leaf on these rows saves."""
        return gradient * gradient / (hessian + self.reg_lambda + TINY)

    def leaf_weight(self, gradient: Floats, hessian: Floats) -> Floats:
        """Return −G / (H + λ), the value of a leaf. A root that is too light has none."""
        return np.where(self.is_heavy_enough(hessian), -gradient / (hessian + self.reg_lambda + TINY), 0.0) + 0.0

    def is_heavy_enough(self, hessian: Floats) -> Bools:
        return hessian >= self.min_child_weight * (1 - TOLERANCE)

    def gain(self, first: Floats, whole: Floats) -> Floats:
        """Return the gain of splits, from the (G, H) of their first branches and their nodes, along axis 0."""
        return self.structure_score(*first) + self.structure_score(*(whole - first)) - self.structure_score(*whole)

"""This module treats the leaves as segments: how many rows end in each, and a class's rate or the target's mean there.

A row counts once and whole, in the node that `end_nodes` gives it, whatever it weighed while the tree grew.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from treeviz.arrays import Bools, Floats, Ints, Segments
from treeviz.data.sums import moments
from treeviz.data.table import Table
from treeviz.engine.fitting import grow_sizes
from treeviz.engine.prediction import end_nodes
from treeviz.engine.recipes import Recipe
from treeviz.engine.significance import wilson_interval
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE

CONFIDENCE = 0.95  # of a rate's interval
FEW_ROWS = 30  # a rate over fewer rows can be 18 points out, at that confidence
TOP = 3
STANDARD_ERRORS = 1.28  # chance puts one leaf in ten this far above the overall level


def _rarest(sizes: Ints | Floats) -> int:
    return int(np.where(sizes > 0, sizes, np.inf).argmin())


def rarer_class(table: Table) -> int | None:
    """Return the rarest class that has rows, or None if the target is a number."""
    return _rarest(table.class_sizes) if table.schema.classes else None


def _lack_a_value(tree: Tree, table: Table, ends: Ints) -> Bools:
    """Mark the lines that lack a value on their way to the node where they are counted, and have no branch for that."""
    is_divided = np.zeros(len(table), dtype=bool)
    for feature in (feature for feature in tree.features_used if table.has_missing[feature]):
        is_asked = np.zeros(len(tree), dtype=bool)
        for index in tree.splits:
            split = tree.nodes[index].split
            divides = split is not None and split.feature == feature and split.missing is None
            is_asked[list(tree.nodes[index].children)] = is_asked[index] or divides
        is_divided |= is_asked[ends] & np.isnan(table.x[feature])
    return is_divided


@dataclass(frozen=True, eq=False)
class Tally:
    """A `Tally` sums up some rows by node. A level is the rate of the class of interest, or the mean of a number."""

    size: float
    overall: float  # the level of all the rows together
    rows: Floats
    levels: Floats  # meaningless where there are no rows
    spreads: Floats
    lacking: Floats  # how many of the rows lack a value that the node's rule tests

    @classmethod
    def _of_ends(cls, rows: Floats, levels: Floats, spreads: Floats, lacking: Floats) -> "Tally":
        return cls(rows.sum(), float(rows / rows.sum() @ levels), rows, levels, spreads, lacking)

    @classmethod
    def of(cls, tree: Tree, table: Table, positive: int | None) -> "Tally":
        ends = end_nodes(tree, table.x)
        order, nodes = ends.argsort(kind="stable"), Segments(np.bincount(ends, minlength=len(tree)))
        y, copies = table.outcomes.at(order)
        weights = copies.astype(np.float64)
        rows = nodes.totals(weights)
        lacking = np.bincount(ends, np.where(_lack_a_value(tree, table, ends), table.copies, 0), len(tree)).astype(
            np.float64
        )
        if positive is None:
            statistics = moments(y, weights, nodes)
            return cls._of_ends(rows, statistics.means, statistics.spreads, lacking)
        hits = nodes.totals(weights * (y == positive))
        return cls._of_ends(rows, hits / np.maximum(rows, 1), np.zeros(len(tree)), lacking)

    @classmethod
    def of_nodes(cls, tree: Tree, positive: int | None) -> "Tally":
        """Build a tally from the weights that a tree keeps, in which a row with missing values is divided."""
        weights = np.array([0.0 if node.children else node.weight for node in tree.nodes])
        spreads = np.array([node.spread for node in tree.nodes])
        return cls._of_ends(weights, tree.answers[:, positive or 0], spreads, np.zeros(len(tree)))

    @cached_property
    def shares(self) -> Floats:
        return self.rows / self.size

    def level_of(self, nodes: list[int]) -> float:
        """Return the level of the rows of several nodes together."""
        shares = self.shares[nodes]
        return float(shares @ self.levels[nodes] / shares.sum()) if shares.any() else np.nan

    def is_few(self, node: int) -> bool:
        return bool(self.rows[node] < FEW_ROWS)

    def interval(self, node: int) -> tuple[float, float]:
        """Return the confidence interval of the rate at a node, which is undefined if it has no rows."""
        rows = self.rows.item(node)
        return wilson_interval(self.levels.item(node), rows, (1 - CONFIDENCE) / 2) if rows else (np.nan, np.nan)

    def through(self, tree: Tree) -> "Tally":
        """Return a tally of the rows that pass each node on their way down. Its spreads are NaN."""
        rows, amounts = (np.array(tree.totals(each, inner=True)) for each in (self.rows, self.shares * self.levels))
        levels = np.divide(amounts, rows / self.size, out=np.zeros(len(rows)), where=rows > 0)
        return Tally(self.size, self.overall, rows, levels, np.full(len(rows), np.nan), self.lacking)

    @cached_property
    def figures(self) -> pd.DataFrame:
        """Return a frame of figures with a row for each node. A node without rows has NaN for its level."""
        levels = np.where(self.rows > 0, self.levels, np.nan)
        lifts = self.levels / (self.overall or np.nan)
        return pd.DataFrame(
            {
                "rows": self.rows if (self.rows % 1).any() else self.rows.astype(np.int64),
                "rate": levels,
                "lift": np.where(self.rows > 0, lifts, np.nan),
                "captured": lifts * self.shares,
                "mean": levels,
                "spread": np.where(self.rows > 0, self.spreads, np.nan),
            }
        )


@dataclass(frozen=True, eq=False)
class Leaves:
    tree: Tree
    positive: int | None  # the class of interest; None for a number
    training: Tally
    test: Tally | None = None
    is_by_weight: bool = False  # the training figures are weights, as for a weighted tree without its rows
    has_levels: bool = True  # False if no class is of interest, or the rows' means are not known
    names: Mapping[int, str] = field(default_factory=dict)  # the user's names for segments, by node

    @classmethod
    def of(cls, tree: Tree, positive: int | None, training: Table | None, test: Table | None = None) -> "Leaves":
        """Tally a tree's leaves. If no class of interest is given, take the rarest."""
        if positive is None and tree.schema.classes:
            positive = _rarest(tree.nodes[0].counts) if training is None else rarer_class(training)
        own = Tally.of_nodes(tree, positive) if training is None else Tally.of(tree, training, positive)
        tested = None if test is None else Tally.of(tree, test, positive)
        has_levels = tree.statistic == "mean" or (training is not None and tree.statistic != "score")
        return cls(tree, positive, own, tested, training is None and tree.is_weighted, has_levels)

    @property
    def columns(self) -> list[str]:
        """Name the columns of a tally's figures that suit the target. The second is the level."""
        if not self.has_levels:
            return ["rows"]
        return ["rows", "mean", "spread"] if self.positive is None else ["rows", "rate", "lift", "captured"]

    @property
    def has_intervals(self) -> bool:
        """Tell whether the levels are rates among rows that were counted."""
        return self.has_levels and self.positive is not None and not self.is_by_weight

    @property
    def tallies(self) -> list[Tally]:
        return [self.training, self.test] if self.test else [self.training]

    @cached_property
    def ends(self) -> list[int]:
        """List the leaves, and any inner node at which rows stop because it has no branch for their category."""
        has_rows = np.any([tally.rows > 0 for tally in self.tallies], axis=0)
        return [index for index, node in enumerate(self.tree.nodes) if has_rows[index] or not node.children]

    @cached_property
    def ranked(self) -> list[int]:
        """Sort the ends by highest level, and then by most rows.

        Test rows play no part, since they check the ranking.
        """
        rows = self.training.rows
        levels = self.training.levels if self.has_levels else np.zeros(len(rows))
        return sorted(self.ends, key=lambda index: (rows[index] == 0, -levels[index], -rows[index]))

    @cached_property
    def _stand_out(self) -> Bools:
        """Tell for each node whether its level is further above the overall one than chance would put so many rows."""
        tally = self.training
        excess: Floats
        if self.positive is None:
            unit = np.abs([tally.levels, tally.spreads]).max() or 1.0  # or the squares could overflow
            excess = tally.levels / unit - tally.overall / unit
            variance = tally.shares @ (excess**2 + (tally.spreads / unit) ** 2)
        else:
            excess, variance = tally.levels - tally.overall, tally.overall * (1 - tally.overall)
        rows = np.where(tally.rows > 0, tally.rows, np.nan)
        return excess > STANDARD_ERRORS * np.sqrt(np.abs(variance * (1 / rows - 1 / tally.size))) + TOLERANCE

    @cached_property
    def top(self) -> list[int]:
        """List the highest of the leaves that stand out.

        A leaf with few rows counts only if no larger one stands out.
        """
        high = [index for index in self.ranked if self.has_levels and self._stand_out[index]]
        return ([index for index in high if not self.training.is_few(index)] or high)[:TOP]

    @cached_property
    def passing(self) -> list[Tally]:
        """Return the tallies of the rows that pass each node on their way down."""
        return [tally.through(self.tree) for tally in self.tallies]


def recipe_for_top(training: Training, positive: int | None) -> Recipe | None:
    """Return the recipe of the smallest readable tree in which `TOP` leaves stand out and none is too small to trust.

    Return None if there is no such tree.
    """
    recipe = replace(training.recipe, min_samples_leaf=max(FEW_ROWS, training.recipe.min_samples_leaf))
    sizes = range(TOP + 1, READABLE_LEAVES + 1)
    for size, tree in zip(sizes, grow_sizes(replace(training, recipe=recipe), sizes), strict=True):
        if len(Leaves.of(tree, positive, training.table).top) == TOP:
            return replace(recipe, max_leaf_nodes=size)
    return None

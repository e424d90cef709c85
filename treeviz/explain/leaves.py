"""The leaves as segments: how many rows end in each, and how common a class is there, or how high the target.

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
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE

FEW_ROWS = 30  # a rate over fewer can be 18 points out, at 95% confidence
TOP = 3
STANDARD_ERRORS = 1.28  # by which chance puts one leaf in ten above the overall level


def _rarest(sizes: Ints | Floats) -> int:
    return int(np.where(sizes > 0, sizes, np.inf).argmin())


def rarer_class(table: Table) -> int | None:
    """The rarest of those that have rows. None if the target is a number."""
    return _rarest(table.class_sizes) if table.schema.classes else None


def _lack_a_value(tree: Tree, table: Table, ends: Ints) -> Bools:
    """Mark the lines that were divided on the way to where they are counted."""
    found = np.zeros(len(table), dtype=bool)
    for feature in (feature for feature in tree.features_used if table.has_missing[feature]):
        is_asked = np.zeros(len(tree), dtype=bool)
        for index in tree.splits:
            split = tree.nodes[index].split
            divides = split is not None and split.feature == feature and split.missing is None
            is_asked[list(tree.nodes[index].children)] = is_asked[index] or divides
        found |= is_asked[ends] & np.isnan(table.x[feature])
    return found


@dataclass(frozen=True, eq=False)
class Tally:
    """Of some rows, for each node. A level is the rate of the class of interest, or the mean of a number."""

    size: float
    overall: float  # the level of them all
    rows: Floats
    levels: Floats  # meaningless where there are no rows
    spreads: Floats
    lacking: Floats  # the rows that meet the node's rule only as far as they have the values that it asks for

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
        lacking = np.bincount(ends, table.copies * _lack_a_value(tree, table, ends), len(tree)).astype(np.float64)
        if positive is None:
            found = moments(y, weights, nodes)
            return cls._of_ends(rows, found.means, found.spreads, lacking)
        hits = nodes.totals(weights * (y == positive))
        return cls._of_ends(rows, hits / np.maximum(rows, 1), np.zeros(len(tree)), lacking)

    @classmethod
    def of_nodes(cls, tree: Tree, positive: int | None) -> "Tally":
        """From what a tree keeps of its training rows: their weights, divided where values were missing."""
        weights = np.array([0.0 if node.children else node.weight for node in tree.nodes])
        spreads = np.array([node.spread for node in tree.nodes])
        return cls._of_ends(weights, tree.answers[:, positive or 0], spreads, np.zeros(len(tree)))

    @cached_property
    def shares(self) -> Floats:
        return self.rows / self.size

    def level_of(self, nodes: list[int]) -> float:
        """Of their rows together."""
        shares = self.shares[nodes]
        return float(shares @ self.levels[nodes] / shares.sum()) if shares.any() else np.nan

    def is_few(self, node: int) -> bool:
        return bool(self.rows[node] < FEW_ROWS)

    def through(self, tree: Tree) -> "Tally":
        """With the rows that pass each node on their way down. It has no spreads."""
        rows, amounts = (np.array(tree.totals(each, inner=True)) for each in (self.rows, self.shares * self.levels))
        levels = np.divide(amounts, rows / self.size, out=np.zeros(len(rows)), where=rows > 0)
        return Tally(self.size, self.overall, rows, levels, np.full(len(rows), np.nan), self.lacking)

    @cached_property
    def figures(self) -> pd.DataFrame:
        """By node. NaN stands for a figure of no rows."""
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
    is_by_weight: bool = False  # the training figures, of a weighted tree without its rows
    has_levels: bool = True  # unless no class is of interest, or the rows' means are not known
    names: Mapping[int, str] = field(default_factory=dict)  # that the user gave to segments, by node

    @classmethod
    def of(cls, tree: Tree, positive: int | None, training: Table | None, test: Table | None = None) -> "Leaves":
        """Without a class of interest, it takes the rarer one."""
        if positive is None and tree.schema.classes:
            positive = _rarest(tree.nodes[0].counts) if training is None else rarer_class(training)
        own = Tally.of_nodes(tree, positive) if training is None else Tally.of(tree, training, positive)
        tested = None if test is None else Tally.of(tree, test, positive)
        has_levels = training is not None or tree.statistic == "mean"
        return cls(tree, positive, own, tested, training is None and tree.is_weighted, has_levels)

    @property
    def columns(self) -> list[str]:
        """Of a tally's figures, those that suit the target. The second is the level."""
        if not self.has_levels:
            return ["rows"]
        return ["rows", "mean", "spread"] if self.positive is None else ["rows", "rate", "lift", "captured"]

    @property
    def tallies(self) -> list[Tally]:
        return [self.training, *filter(None, [self.test])]

    @cached_property
    def ends(self) -> list[int]:
        """The leaves, and any split at which rows stop because it has no branch for their category."""
        has_rows = np.any([tally.rows > 0 for tally in self.tallies], axis=0)
        return [index for index, node in enumerate(self.tree.nodes) if has_rows[index] or not node.children]

    @cached_property
    def ranked(self) -> list[int]:
        """The highest level first, and then the most rows. The test rows have no say, since they check it."""
        levels, rows = self.training.levels * self.has_levels, self.training.rows
        return sorted(self.ends, key=lambda index: (rows[index] == 0, -levels[index], -rows[index]))

    @cached_property
    def _stand_out(self) -> Bools:
        """Whether each level is further above the overall one than that of so many rows drawn by chance would be."""
        tally = self.training
        gaps: Floats
        if self.positive is None:
            unit = np.abs([tally.levels, tally.spreads]).max() or 1.0  # or the squares could overflow
            gaps = tally.levels / unit - tally.overall / unit
            variance = tally.shares @ (gaps**2 + (tally.spreads / unit) ** 2)
        else:
            gaps, variance = tally.levels - tally.overall, tally.overall * (1 - tally.overall)
        rows = np.where(tally.rows > 0, tally.rows, np.nan)
        return gaps > STANDARD_ERRORS * np.sqrt(np.abs(variance * (1 / rows - 1 / tally.size))) + TOLERANCE

    @cached_property
    def top(self) -> list[int]:
        """The highest of the leaves that stand out. One with few rows counts only if no other does."""
        high = [index for index in self.ranked if self.has_levels and self._stand_out[index]]
        return ([index for index in high if not self.training.is_few(index)] or high)[:TOP]

    @cached_property
    def passing(self) -> list[Tally]:
        """The tallies, with the rows that pass each node."""
        return [tally.through(self.tree) for tally in self.tallies]


def recipe_for_top(training: Training, positive: int | None) -> Recipe | None:
    """Of the smallest tree that has a full top, with no leaf too small to trust. None if no readable one does."""
    recipe = replace(training.recipe, min_samples_leaf=max(FEW_ROWS, training.recipe.min_samples_leaf))
    sizes = range(TOP + 1, READABLE_LEAVES + 1)
    for size, tree in zip(sizes, grow_sizes(replace(training, recipe=recipe), sizes), strict=True):
        if len(Leaves.of(tree, positive, training.table).top) == TOP:
            return replace(recipe, max_leaf_nodes=size)
    return None

"""A table under a recipe: the weight of each row, and what the rows at a node add up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.sums import Sums
from treeviz.data.table import Table
from treeviz.data.target import Summary
from treeviz.engine.cuts import ManualSplit
from treeviz.engine.recipes import Recipe
from treeviz.engine.routing import Division, Frontier, divide, rows_at
from treeviz.engine.splits import Split
from treeviz.engine.tree import Tree
from treeviz.files import limits
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE


def _of_entries(weights: Floats, frontier: Frontier) -> Floats:
    """Given one for each row, or for each tree and row."""
    rows = (
        frontier.rows
        if weights.ndim == 1
        else frontier.rows + (frontier.trees * weights.shape[1]).repeat(frontier.sizes)
    )
    return weights.take(rows)


@dataclass(frozen=True, eq=False)
class Training:
    table: Table
    recipe: Recipe
    # One for each row: the user's, or how often a bootstrap drew it. A row of weight 0 takes no part.
    # Trees that grow together have a set each, as trees by rows.
    sample_weight: Floats | None = field(default=None, repr=False)

    @cached_property
    def _class_weights(self) -> Floats:
        """Of each row. As in scikit-learn, "balanced" counts the rows of each class, whatever they weigh."""
        table, chosen = self.table, self.recipe.class_weight
        if chosen is None:
            return np.ones(len(table))
        if isinstance(chosen, str):
            return table.size / (np.count_nonzero(table.class_sizes) * table.class_sizes[table.labels])
        return np.array([dict(chosen).get(label, 1.0) for label in table.schema.classes])[table.labels]

    @cached_property
    def row_weights(self) -> Floats:
        """Of each line. All that the search, the nodes and pruning know of weights, wherever they came from."""
        weights = self._class_weights * self.table.copies
        return weights if self.sample_weight is None else weights * self.sample_weight

    @cached_property
    def has_fractional_weights(self) -> bool:
        """Whole sample weights can be spoken of as copies of their rows. These cannot."""
        return self.sample_weight is not None and bool((self.sample_weight % 1).any())

    @cached_property
    def _has_plain_counts(self) -> bool:
        """At every node, since no missing value divides a row, and small enough for `x_log_x` to look up."""
        weights = self.row_weights
        return not (self.table.has_missing.any() or (weights % 1).any() or weights.sum(axis=-1).max() > limits.ROWS)

    @property
    def tree_count(self) -> int:
        return len(np.atleast_2d(self.row_weights))

    @property
    def root(self) -> Frontier:
        if self.sample_weight is None:
            return Frontier.root(len(self.table))
        takes_part = np.atleast_2d(self.row_weights) != 0
        rows, trees = takes_part.nonzero()[1].copy(), np.arange(len(takes_part))
        return Frontier(np.zeros_like(trees), takes_part.sum(axis=1), rows, np.ones(len(rows)), trees)

    def rows_at(self, tree: Tree, index: int) -> Frontier:
        return rows_at(tree, self.table.x, index, self.root)

    def weights(self, frontier: Frontier) -> Floats:
        return frontier.parts * _of_entries(self.row_weights, frontier)

    def sizes(self, frontier: Frontier) -> Ints:
        """How many rows reach each node, whole or in part."""
        counts = self.table.counts
        return frontier.sizes if counts is None else frontier.totals(counts[frontier.rows] * 1.0).astype(np.int64)

    def rows_in(self, frontier: Frontier) -> Floats:
        """How many rows each entry is, whatever they weigh."""
        return frontier.parts if self.table.counts is None else frontier.parts * self.table.counts[frontier.rows]

    def is_under_one_row(self, frontier: Frontier) -> Bools:
        """For each node, whether missing values have left it so little. A row of weight 3 counts as 3 copies."""
        copies = 1 if self.sample_weight is None else np.maximum(_of_entries(self.sample_weight, frontier), 1)
        return frontier.totals(self.rows_in(frontier) * copies) < 1 - TOLERANCE

    @cached_property
    def min_weights(self) -> Floats:
        """Of a leaf, for each tree. A weight that misses the limit only by rounding meets it."""
        return np.atleast_2d(self.row_weights).sum(axis=1) * self.recipe.min_weight_fraction_leaf * (1 - TOLERANCE)

    def summary(self, frontier: Frontier) -> Summary:
        return self.table.schema.target.summarise(self.table.y[frontier.rows], self.weights(frontier), frontier)

    def sums(self, frontier: Frontier) -> Sums:
        return self.table.schema.target.sums(
            self.table.y[frontier.rows], self.weights(frontier), frontier, self._has_plain_counts
        )

    def resolve(self, manual: ManualSplit, rows: Ints) -> Split | None:
        """Turn a manual split into a real split of these rows, or return None if it would not divide them."""
        return manual.resolve(self.table, rows, self.recipe.rules)

    def divide(self, frontier: Frontier, splits: Sequence[Split], children: Ints) -> Division:
        """Divide a layer for growth: missing values follow the shares of the rows that have a value."""
        return divide(
            self.table.x,
            frontier,
            splits,
            children,
            lambda branch, placed: np.bincount(branch, self.weights(frontier)[placed], len(children)).astype(
                np.float64
            ),
        )

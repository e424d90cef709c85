"""This module pairs a table with a recipe. It gives each row its weight, and sums up the rows at a node."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.sums import Sums
from treeviz.data.table import Table
from treeviz.data.target import Summary
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.recipes import Recipe
from treeviz.engine.routing import Division, Frontier, divide, rows_at
from treeviz.engine.splits import Split
from treeviz.engine.tree import Tree
from treeviz.files import limits
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE


def _of_entries(weights: Floats, frontier: Frontier) -> Floats:
    """Return the weight of each entry of a frontier, given a weight for each row or for each tree and row."""
    if weights.ndim == 1:
        return weights.take(frontier.rows)
    return weights.take(frontier.rows + (frontier.trees * weights.shape[1]).repeat(frontier.sizes))


@dataclass(frozen=True, eq=False)
class Training:
    """A `Training` holds all that a tree is grown from: the table, the recipe and any sample weights."""

    table: Table
    recipe: Recipe
    # Each row has the user's weight, or the number of times that a bootstrap drew it. Weight 0 leaves it out.
    # Trees that grow together have a set of weights each, in an array of shape (trees, rows).
    sample_weight: Floats | None = field(default=None, repr=False)

    @cached_property
    def _class_weights(self) -> Floats:
        """Return each row's class weight. As in scikit-learn, "balanced" counts rows and ignores sample weights."""
        table, chosen = self.table, self.recipe.class_weight
        if chosen is None:
            return np.ones(len(table))
        if isinstance(chosen, str):
            return table.size / (np.count_nonzero(table.class_sizes) * table.class_sizes[table.labels])
        return np.array([dict(chosen).get(label, 1.0) for label in table.schema.classes])[table.labels]

    @cached_property
    def row_weights(self) -> Floats:
        """Return each line's weight: the product of its class weight, its count of rows and its sample weight.

        The search, the nodes and pruning see only this product.
        """
        weights = self._class_weights * self.table.copies
        return weights if self.sample_weight is None else weights * self.sample_weight

    @cached_property
    def has_fractional_weights(self) -> bool:
        """Tell whether some sample weight is fractional, and so cannot be described as copies of its row."""
        return self.sample_weight is not None and bool((self.sample_weight % 1).any())

    @cached_property
    def _has_plain_counts(self) -> bool:
        """Tell whether every node's sums are whole counts that are small enough for `x_log_x` to look up.

        A missing value rules that out, since it divides a row among the branches.
        """
        weights = self.row_weights
        return not (self.table.has_missing.any() or (weights % 1).any() or weights.sum(axis=-1).max() > limits.ROWS)

    @property
    def tree_count(self) -> int:
        return len(np.atleast_2d(self.row_weights))

    @property
    def root(self) -> Frontier:
        """Return the frontier at which growth starts: each tree's root, with its rows of non-zero weight."""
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
        """Count the rows that reach each node, whole or in part."""
        counts = self.table.counts
        return frontier.sizes if counts is None else frontier.totals(counts[frontier.rows] * 1.0).astype(np.int64)

    def rows_in(self, frontier: Frontier) -> Floats:
        """Return how many rows each entry stands for, ignoring weights."""
        return frontier.parts if self.table.counts is None else frontier.parts * self.table.counts[frontier.rows]

    def is_under_one_row(self, frontier: Frontier) -> Bools:
        """Tell for each node whether missing values have left it less than one row. A row of weight 3 counts as 3."""
        copies = 1 if self.sample_weight is None else np.maximum(_of_entries(self.sample_weight, frontier), 1)
        return frontier.totals(self.rows_in(frontier) * copies) < 1 - TOLERANCE

    @cached_property
    def min_weights(self) -> Floats:
        """Return each tree's minimum weight for a leaf. A weight that misses the limit only by rounding meets it."""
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
        """Send a frontier's rows to the children during growth.

        Missing values follow the shares of the rows that have a value.
        """

        def weigh(branches: Ints, placed: Bools) -> Floats:
            return np.bincount(branches, self.weights(frontier)[placed], len(children)).astype(np.float64)

        return divide(self.table.x, frontier, splits, children, weigh)

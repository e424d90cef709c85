"""This module pairs a table with a recipe. It gives each row its weight, and sums up the rows at a node."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.schema import Schema
from treeviz.data.sums import Sums
from treeviz.data.table import Table
from treeviz.data.target import Summary
from treeviz.engine.recipes import Recipe
from treeviz.engine.routing import Division, Frontier, divide, follow, rows_at, splits_of
from treeviz.engine.splits import Split
from treeviz.engine.surrogates import Surrogates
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
        """Return each class's weight. As in scikit-learn, "balanced" counts rows and ignores sample weights."""
        table, chosen = self.table, self.recipe.class_weight
        if isinstance(chosen, str):
            return table.size / (np.count_nonzero(table.class_sizes) * np.maximum(table.class_sizes, 1))
        return np.array([dict(chosen or ()).get(label, 1.0) for label in table.schema.classes])

    @cached_property
    def _with_costs_as_weights(self) -> "Training | None":
        table, target = self.table, self.table.schema.target
        if (factors := self.recipe.cost_factors(target)) is None:
            return None
        weights = tuple(zip(target.categories, (self._class_weights * factors).tolist(), strict=True))
        recipe = replace(self.recipe, class_weight=weights)
        return Training(table.with_target(target.with_costs(()), table.y), recipe, self.sample_weight)

    @property
    def for_search(self) -> "Training":
        """Return the training on which splits are scored. Costs become class weights there, and nowhere else."""
        return self._with_costs_as_weights or self

    @cached_property
    def schema(self) -> Schema:
        """Return the tree's schema. CHAID gives missing values a branch, so its edges must name them."""
        return self.table.schema_naming_missing if self.recipe.merges else self.table.schema

    @cached_property
    def row_weights(self) -> Floats:
        """Return each line's weight: the product of its class weight, its count of rows and its sample weight.

        The search, the nodes and pruning see only this product. rpart leaves out a row that has no value at all.
        """
        table = self.table
        weights = table.copies * (self._class_weights[table.labels] if self.recipe.class_weight else 1.0)
        if (
            self.recipe.rules.has_surrogates
            and table.has_missing.all()
            and not (is_bare := np.isnan(table.x).all(axis=0)).all()
        ):
            weights[is_bare] = 0
        return weights if self.sample_weight is None else weights * self.sample_weight

    @cached_property
    def has_fractional_weights(self) -> bool:
        """Tell whether some sample weight is fractional, and so cannot be described as copies of its row."""
        return self.sample_weight is not None and bool((self.sample_weight % 1).any())

    @cached_property
    def _divides_rows(self) -> bool:
        return bool(self.table.has_missing.any())

    @cached_property
    def _has_plain_counts(self) -> bool:
        """Tell whether every node's sums are whole counts that are small enough for `x_log_x` to look up.

        A missing value rules that out, since it divides a row among the branches.
        """
        weights = self.row_weights
        return not (self._divides_rows or (weights % 1).any() or weights.sum(axis=-1).max() > limits.ROWS)

    @property
    def tree_count(self) -> int:
        return len(np.atleast_2d(self.row_weights))

    @property
    def root(self) -> Frontier:
        """Return the frontier at which growth starts: each tree's root, with its rows of non-zero weight."""
        if self.sample_weight is None and self.row_weights.all():
            return Frontier.root(len(self.table))
        takes_part = np.atleast_2d(self.row_weights) != 0
        rows, trees = takes_part.nonzero()[1].copy(), np.arange(len(takes_part))
        return Frontier(np.zeros_like(trees), takes_part.sum(axis=1), rows, np.ones(len(rows)), trees)

    def rows_at(self, tree: Tree, index: int) -> Frontier:
        """Return the rows that reached a node in growth."""
        return rows_at(tree, index, self.root, partial(self.follow, tree))

    def follow(self, tree: Tree, frontier: Frontier) -> Division:
        """Send a frontier's rows to the children in a grown tree, the way that they went in growth.

        rpart's larger side is then the larger by the rows that have a value, and in prediction by all the rows.
        """
        if not tree.has_surrogates:
            return follow(tree.nodes, self.table.x, frontier)
        return self.divide(frontier, *splits_of([tree.nodes[index] for index in frontier.nodes.tolist()]))

    def at_splits(self, tree: Tree) -> Iterator[Frontier]:
        """Yield frontiers that together hold every inner node of a tree, with the rows that reached it in growth."""
        pending = [self.root]
        while pending:
            frontier = pending.pop()
            inner = frontier.only(np.array([bool(tree.nodes[index].children) for index in frontier.nodes.tolist()]))
            if len(inner):
                yield inner
                pending += self.follow(tree, inner).children

    def weights(self, frontier: Frontier) -> Floats:
        return frontier.parts * _of_entries(self.row_weights, frontier)

    def sizes(self, frontier: Frontier) -> Ints:
        """Count the rows that reach each node, whole or in part."""
        counts = self.table.counts
        return frontier.sizes if counts is None else frontier.totals(counts[frontier.rows] * 1.0).astype(np.int64)

    def rows_in(self, frontier: Frontier) -> Floats:
        """Return how many rows each entry stands for, ignoring weights."""
        return frontier.parts if self.table.counts is None else frontier.parts * self.table.counts[frontier.rows]

    def frequencies(self, frontier: Frontier) -> Floats:
        """Return how many observations each entry is to a test of significance. Class weights make none."""
        rows = self.rows_in(frontier)
        return rows if self.sample_weight is None else rows * _of_entries(self.sample_weight, frontier)

    def is_under_one_row(self, frontier: Frontier) -> Bools:
        """Tell for each node whether missing values have left it less than one row. A row of weight 3 counts as 3."""
        if not self._divides_rows:
            return frontier.sizes == 0
        copies = 1 if self.sample_weight is None else np.maximum(_of_entries(self.sample_weight, frontier), 1)
        return frontier.totals(self.rows_in(frontier) * copies) < 1 - TOLERANCE

    def is_spread_thin(self, frontier: Frontier) -> Bools:
        """Tell for each node whether missing values have left it less than the rules' `min_part` of its average row."""
        if not self._divides_rows:
            return np.zeros(len(frontier), dtype=bool)
        held, whole = (frontier.totals(self.frequencies(each)) for each in (frontier, frontier.with_whole_rows))
        return held < whole * self.recipe.rules.min_part * (1 - TOLERANCE)

    @cached_property
    def spreads_thin(self) -> Bools:
        """Tell for each feature whether a branch for each category would hold under `min_part` of its average row."""
        return self.table.fan_outs * self.recipe.rules.min_part > 1 + TOLERANCE

    @cached_property
    def has_too_many_branches(self) -> Bools:
        """Tell for each feature whether the search must pass it over.

        That is so if a branch for each category would spread the rows too thin, or would alone pass `max_nodes`.
        """
        if self.recipe.is_binary or self.recipe.merges:
            return np.zeros(len(self.table.x), dtype=bool)
        return self.spreads_thin | (self.table.category_counts >= (self.recipe.max_nodes or np.inf))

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

    def divide(
        self, frontier: Frontier, splits: Sequence[Split], children: Ints, surrogates: Sequence[Surrogates | None] = ()
    ) -> Division:
        """Send a frontier's rows to the children during growth.

        Missing values follow the shares of the rows that have a value.
        """

        def weigh(branches: Ints) -> Floats:
            return np.bincount(branches, self.weights(frontier), len(children))[: len(children)].astype(np.float64)

        return divide(self.table.x, frontier, splits, children, weigh, surrogates)

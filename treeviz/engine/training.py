"""A table under a recipe: the weight of each row, and what the rows at a node add up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.table import Table
from treeviz.engine.criteria import TINY
from treeviz.engine.recipes import Recipe
from treeviz.engine.routing import Division, Layer, divide, rows_at
from treeviz.engine.splits import Split
from treeviz.engine.tree import Tree
from treeviz.lazy import cached_property


@dataclass(frozen=True)
class Moments:
    means: Floats
    spreads: Floats
    scores: Floats  # each entry's target in standard deviations from its node's mean


@dataclass(frozen=True, eq=False)
class Training:
    table: Table
    recipe: Recipe
    draws: Floats | None = field(default=None, repr=False)  # in a forest, how often each row was drawn

    @cached_property
    def row_weights(self) -> Floats:
        table, chosen = self.table, self.recipe.class_weight
        if chosen is None:
            return np.ones(len(table))
        if isinstance(chosen, str):
            counts = np.bincount(table.labels)
            return len(table) / (np.count_nonzero(counts) * counts[table.labels])
        return np.array([dict(chosen).get(label, 1.0) for label in table.schema.classes])[table.labels]

    @cached_property
    def has_whole_weights(self) -> bool:
        """At every node, since no gap divides a row."""
        return self.recipe.class_weight is None and not self.table.has_gaps.any()

    @property
    def root(self) -> Layer:
        if self.draws is None:
            return Layer.root(len(self.table))
        rows = np.flatnonzero(self.draws)
        return Layer.single(0, rows, self.draws[rows])

    def rows_at(self, tree: Tree, index: int) -> Layer:
        return rows_at(tree, self.table.x, index, self.root)

    def weights(self, layer: Layer) -> Floats:
        return layer.parts * self.row_weights[layer.rows]

    def counts(self, layer: Layer) -> Floats:
        """Nodes by classes."""
        classes = len(self.table.schema.classes)
        cells = layer.owner * classes + self.table.labels[layer.rows]
        return np.bincount(cells, self.weights(layer), len(layer) * classes).reshape(-1, classes).astype(np.float64)

    def moments(self, layer: Layer) -> Moments:
        """Each node's targets are shifted and scaled first, or huge, tiny and far-off ones would lose their spread."""
        weights, sizes = self.weights(layer), layer.sizes
        shares = weights / layer.totals(weights).repeat(sizes)
        halves = self.table.y[layer.rows] / 2
        origin = layer.totals(halves, np.minimum)
        offsets = halves - origin.repeat(sizes)
        reach = layer.totals(offsets, np.maximum)
        offsets /= np.where(reach > 0, reach, 1).repeat(sizes)
        centre = layer.totals(shares * offsets)
        offsets -= centre.repeat(sizes)
        deviation = np.sqrt(layer.totals(shares * offsets * offsets))
        return Moments((origin + centre * reach) * 2, deviation * reach * 2, offsets / (deviation + TINY).repeat(sizes))

    def divide(self, layer: Layer, splits: Sequence[Split], children: Ints) -> Division:
        """Divide a layer for growth: gaps follow the shares of the rows that have a value."""
        return divide(
            self.table.x,
            layer,
            splits,
            children,
            lambda branch, placed: np.bincount(branch, self.weights(layer)[placed], len(children)).astype(np.float64),
        )

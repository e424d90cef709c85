"""The additive vector of each entry: plain counts where the weights are whole, and otherwise in fixed point.

Whole numbers add exactly and, in NumPy, several times as fast as floats. So a node's scores are the same to the last
bit whether it is searched alone, for an explanation, or with a thousand others during growth.
"""

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.engine.routing import Layer
from treeviz.engine.training import Training

BITS = 52  # a node's sums stay under 2**53, where floats still hold every whole number
UNIT = 2.0**-BITS


class Sums:
    def __init__(self, training: Training, layer: Layer) -> None:
        self.training, self.layer = training, layer
        self.weights = training.weights(layer)
        self.node_weights = layer.totals(self.weights)
        self.is_regression = training.table.schema.is_regression
        self.are_counts = training.has_whole_weights and not self.is_regression
        scaled = self.weights
        if not self.are_counts:
            scaled = scaled * np.ldexp(1.0, BITS - np.frexp(self.node_weights)[1]).repeat(layer.sizes)
        if self.is_regression:
            moments = training.moments(layer)
            self.width = 2
            # Side by side, so that one trip to memory fetches both.
            self.amounts = np.rint(np.stack([scaled, scaled * moments.scores], axis=1)).astype(np.int64)
            with np.errstate(over="ignore"):
                self.gain_units = moments.spreads**2
        else:
            self.width = len(training.table.schema.classes)
            self.labels = training.table.labels[layer.rows].astype(np.uint8)
            self.amounts = np.rint(scaled).astype(np.int64)
            self.gain_units = np.ones(len(layer))
        self.are_ones = self.are_counts and training.draws is None
        self.of_nodes = self.grouped(np.arange(len(scaled)), layer.owner, len(layer))
        self.totals = self.weight(self.of_nodes)
        # Targets are in standard deviations, so their variance is 1.
        self.impurities = np.ones(len(layer)) if self.is_regression else training.recipe.measure.impurity(self.of_nodes)

    def of(self, entries: Ints) -> Ints:
        """One vector an entry, as columns."""
        if self.is_regression:
            return self.amounts.take(entries, axis=0).T.copy()
        is_class = self.labels.take(entries) == np.arange(self.width, dtype=np.uint8)[:, None]
        vectors = is_class.astype(np.int64)
        if not self.are_ones:
            vectors *= self.amounts.take(entries)
        return vectors

    def grouped(self, entries: Ints, groups: Ints, count: int) -> Ints:
        """One vector a group, as columns."""
        if self.is_regression:
            return np.array([np.bincount(groups, row[entries], count) for row in self.amounts.T], dtype=np.int64)
        cells = self.labels.take(entries).astype(np.int64) * count + groups
        return np.bincount(cells, self.amounts.take(entries), self.width * count).reshape(-1, count).astype(np.int64)

    def measurable(self, sums: Ints) -> np.ndarray:
        """As a criterion takes them. Plain counts stay whole, which is quicker."""
        return sums if self.are_counts else sums * UNIT

    def loss(self, sums: Ints) -> Floats:
        return self.training.recipe.measure.loss(self.measurable(sums))

    def weight(self, sums: Ints) -> Floats:
        """On the scale of `loss` and `totals`."""
        return self.training.recipe.measure.weight(self.measurable(sums))

"""This module reduces each row's target to a short vector, whose sums over sets of rows are all that a search needs.

    classes    the row's weight w, in the place of its class    adds up to the class counts
    numbers    (w, w·z), with z the standardised target         adds up to (Σ w, Σ w·z)
    XGBoost    (h, g), the row's Hessian and gradient           adds up to (H, G)

Every criterion is a function of these sums, and a branch's sums are its node's sums minus the other branch's.

The sums are whole numbers: plain counts for classes with whole weights, and otherwise fixed point. Whole numbers
add exactly and, in NumPy, several times as fast as floats. So a node's scores are the same to the last bit whether it
is searched alone, for an explanation, or with a thousand others during growth.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from treeviz.arrays import Floats, Ints, Ranks, Segments
from treeviz.lazy import cached_property
from treeviz.numerics import TINY, leaders

BITS = 52  # a node's sums stay under 2**53, where floats still hold every whole number
UNIT = 2.0**-BITS

Impurity = Callable[[ArrayLike], Floats]  # takes class counts along the first axis
TallyFunction = Callable[[Ranks | int], Ints]  # takes offsets to the entries' groups, and returns each group's vector


@dataclass(frozen=True)
class Moments:
    means: Floats
    spreads: Floats  # standard deviations
    z_scores: Floats  # each row's target, in standard deviations from its node's mean


def moments(y: Floats, weights: Floats, nodes: Segments) -> Moments:
    """Return the weighted mean and standard deviation of each node's targets, and each row's z-score.

    The targets are shifted and scaled first. Otherwise very large or small values, or values far from 0, would lose
    their spread to overflow or rounding.
    """
    sizes = nodes.sizes
    shares = weights / nodes.totals(weights).repeat(sizes)
    halves = y / 2  # differences of halves cannot overflow
    origin = nodes.totals(halves, np.minimum)
    offsets = halves - origin.repeat(sizes)
    ranges = nodes.totals(offsets, np.maximum)
    offsets /= np.where(ranges > 0, ranges, 1).repeat(sizes)
    centre = nodes.totals(shares * offsets)
    offsets -= centre.repeat(sizes)
    deviation = np.sqrt(nodes.totals(shares * offsets * offsets))
    return Moments((origin + centre * ranges) * 2, deviation * ranges * 2, offsets / (deviation + TINY).repeat(sizes))


def added_up(cells: Ints, amounts: np.ndarray | int, size: int) -> np.ndarray:
    """Do as `bincount` does, but keep the type of the amounts, and save its pass that looks for the highest cell."""
    totals = np.zeros(size, dtype=np.result_type(amounts))
    np.add.at(totals, cells, amounts)
    return totals


class Sums(ABC):
    """`Sums` holds a vector for each entry of several nodes, and adds the vectors up in groups.

    An entry is one row at one node. An array of vectors has the shape (width, vectors).
    """

    width: int  # the length of a vector
    gain_units: Floats  # for each node, what a gain of 1 is in the criterion's own units

    def __init__(self, weights: Floats, nodes: Segments, are_counts: bool) -> None:
        self.weights, self._nodes, self._are_counts = weights, nodes, are_counts
        self.node_weights = nodes.totals(weights)

    @cached_property
    def _scaled_weights(self) -> Floats:
        """Return the weights on the scale of the sums.

        Plain counts are unchanged. Other weights go into fixed point: those of each node are multiplied by a power of
        two, which is exact, so that they total just under 2**BITS.
        """
        if self._are_counts:
            return self.weights
        return np.ldexp(self.weights, (BITS - np.frexp(self.node_weights)[1]).repeat(self._nodes.sizes))

    @cached_property
    def are_positive(self) -> bool:
        """Return whether every entry adds something to the sums. A weight under 2**-BITS of its node's may not."""
        return bool(self._scaled_weights.min() >= 1)

    def measurable(self, sums: Ints) -> np.ndarray:
        """Return sums on the scale that a criterion takes. Plain counts stay integers, which is faster."""
        return sums if self._are_counts else sums * UNIT

    @cached_property
    def of_nodes(self) -> Ints:
        return self.grouped(np.arange(len(self.weights)), self._nodes.owner, len(self._nodes))

    @cached_property
    def totals(self) -> Floats:
        return self.weight(self.of_nodes)

    def grouped(self, entries: Ints, groups: Ints, count: int) -> Ints:
        """Return the summed vector of each of `count` groups, given the group of each entry."""
        return self.tally(entries, groups, count)(0)

    @abstractmethod
    def of_entries(self, entries: Ints) -> Ints:
        """Return the vector of each entry."""

    @abstractmethod
    def tally(self, entries: Ints, groups: Ints, count: int) -> TallyFunction:
        """Return a function that sums the entries by group, after it adds an offset to each entry's group.

        The targets and weights are fetched only once, so the same entries can be grouped in many ways cheaply.
        """

    @abstractmethod
    def weight(self, sums: Ints) -> Floats:
        """Return the total weight in each vector, on the scale of `measurable`."""

    @abstractmethod
    def impurities(self, of_classes: Impurity) -> Floats:
        """Return the impurity of each node, in its `gain_units`."""

    @abstractmethod
    def lone_losses(self, loss: Callable[[Floats], Floats]) -> Floats | None:
        """Return the loss that each entry would have in a leaf of its own, or None if all those losses are 0."""

    @abstractmethod
    def sorting_component(self, sums: Ints) -> Ints:
        """Return, for each vector, the component whose mean orders the categories for a binary split."""


class ClassSums(Sums):
    def __init__(self, y: Floats, weights: Floats, nodes: Segments, are_counts: bool, classes: int) -> None:
        super().__init__(weights, nodes, are_counts)
        self.width, self.gain_units = classes, np.ones(len(nodes))
        self._labels = y.astype(np.uint8)
        self._amounts = np.rint(self._scaled_weights).astype(np.int64)
        self._are_ones = bool((self._amounts == 1).all())

    def of_entries(self, entries: Ints) -> Ints:
        is_class = self._labels.take(entries) == np.arange(self.width, dtype=np.uint8)[:, None]
        vectors = is_class.astype(np.int64)
        if not self._are_ones:
            vectors *= self._amounts.take(entries)
        return vectors

    def tally(self, entries: Ints, groups: Ints, count: int) -> TallyFunction:
        cells, size = self._labels.take(entries).astype(np.int64) * count + groups, self.width * count
        amounts = 1 if self._are_ones else self._amounts.take(entries)
        return lambda offsets: added_up(cells + offsets, amounts, size).reshape(-1, count)

    def weight(self, sums: Ints) -> Floats:
        return self.measurable(sums).sum(axis=0)

    def impurities(self, of_classes: Impurity) -> Floats:
        return of_classes(self.of_nodes)

    def lone_losses(self, loss: Callable[[Floats], Floats]) -> None:
        """Return None, because a leaf with one entry is pure."""

    def sorting_component(self, sums: Ints) -> Ints:
        """Return the majority class of each vector."""
        return leaders(sums.T * 1.0).argmax(axis=1)


class _PairSums(Sums):
    """These sums hold each entry's weight, and its weight times a number whose mean size at a node is at most 1."""

    width = 2

    def __init__(self, numbers: Floats, weights: Floats, nodes: Segments) -> None:
        super().__init__(weights, nodes, are_counts=False)
        scaled = self._scaled_weights
        # The two components lie side by side, so that one memory access fetches both.
        self._amounts = np.rint(np.stack([scaled, scaled * numbers], axis=1)).astype(np.int64)

    def of_entries(self, entries: Ints) -> Ints:
        return self._amounts.take(entries, axis=0).T.copy()

    def tally(self, entries: Ints, groups: Ints, count: int) -> TallyFunction:
        amounts = self.of_entries(entries)

        def add_up(offsets: Ranks | int) -> Ints:
            cells = groups + offsets
            return np.array([added_up(cells, row, count) for row in amounts])

        return add_up

    def weight(self, sums: Ints) -> Floats:
        return self.measurable(sums[0])

    def lone_losses(self, loss: Callable[[Floats], Floats]) -> Floats:
        return loss(self.measurable(self._amounts.T))

    def sorting_component(self, sums: Ints) -> Ints:
        """Return 1 for every vector, which is the component that holds the weighted target."""
        return np.ones(sums.shape[1], dtype=np.int64)


class NumberSums(_PairSums):
    """`NumberSums` adds up z-scores, not targets, so gains are shares of a node's variance and never overflow."""

    def __init__(self, y: Floats, weights: Floats, nodes: Segments) -> None:
        node_moments = moments(y, weights, nodes)
        super().__init__(node_moments.z_scores, weights, nodes)
        with np.errstate(over="ignore"):
            self.gain_units = node_moments.spreads**2

    def impurities(self, of_classes: Impurity) -> Floats:
        return np.ones(len(self._nodes))


class GradientSums(_PairSums):
    """`GradientSums` adds up rows whose weight is h and whose target is −g / h. λ rules out centring the target."""

    def __init__(self, y: Floats, weights: Floats, nodes: Segments) -> None:
        self._sizes, hessians = nodes.totals(np.abs(y) * weights) + TINY, nodes.totals(weights)  # Σ |g| and H
        super().__init__(-y * (hessians / self._sizes).repeat(nodes.sizes), weights, nodes)
        self.gain_units = np.ones(len(nodes))
        hessian_unit = np.ldexp(1.0, np.frexp(hessians)[1] - BITS)
        self.units = np.stack([hessian_unit * self._sizes / hessians, hessian_unit])  # of G and H at each node

    def impurities(self, of_classes: Impurity) -> Floats:
        """Return the size of a large gain, which sets the tolerance for ties."""
        return self._sizes**2 / np.maximum(self.node_weights, 1)

"""What a search needs to know of a target: one short vector for each row, which adds up over any set of rows.

    classes    the row's weight w, in the place of its class    adds up to the class counts
    numbers    (w, w·z), with z the standardised target         adds up to (Σ w, Σ w·z)

Every criterion is a function of these sums, and a branch's sums are the node's less the other branch's.

They are held as whole numbers: plain counts where the weights are whole, and otherwise in fixed point. Whole numbers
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

Impurity = Callable[[ArrayLike], Floats]  # of class counts, which lie along the first axis
Tally = Callable[[Ranks | int], Ints]  # one vector a group, given what to add to each entry's group


@dataclass(frozen=True)
class Moments:
    means: Floats
    spreads: Floats  # standard deviations
    z_scores: Floats  # each row's target, in standard deviations from its node's mean


def moments(y: Floats, weights: Floats, nodes: Segments) -> Moments:
    """Each node's targets are shifted and scaled first, or huge, tiny and far-off ones would lose their spread."""
    sizes = nodes.sizes
    shares = weights / nodes.totals(weights).repeat(sizes)
    halves = y / 2  # whose differences cannot overflow
    origin = nodes.totals(halves, np.minimum)
    offsets = halves - origin.repeat(sizes)
    reach = nodes.totals(offsets, np.maximum)
    offsets /= np.where(reach > 0, reach, 1).repeat(sizes)
    centre = nodes.totals(shares * offsets)
    offsets -= centre.repeat(sizes)
    deviation = np.sqrt(nodes.totals(shares * offsets * offsets))
    return Moments((origin + centre * reach) * 2, deviation * reach * 2, offsets / (deviation + TINY).repeat(sizes))


class Sums(ABC):
    """Of the entries of several nodes. An entry is one row at one node, and the vectors stand as columns."""

    width: int  # of a vector
    gain_units: Floats  # for each node, what a gain of 1 is in the criterion's own units

    def __init__(self, weights: Floats, nodes: Segments, are_counts: bool) -> None:
        self.weights, self._nodes, self._are_counts = weights, nodes, are_counts
        self.node_weights = nodes.totals(weights)

    @cached_property
    def _scaled_weights(self) -> Floats:
        """In fixed point, each node's are multiplied by a power of two, which is exact, to total just under 2**BITS."""
        if self._are_counts:
            return self.weights
        return np.ldexp(self.weights, (BITS - np.frexp(self.node_weights)[1]).repeat(self._nodes.sizes))

    @cached_property
    def are_positive(self) -> bool:
        """Whether every entry leaves a trace in the sums. A weight under 2**-BITS of its node's is rounded to none."""
        return bool(self._scaled_weights.min() >= 1)

    def measurable(self, sums: Ints) -> np.ndarray:
        """As a criterion takes them. Plain counts stay whole, which is quicker."""
        return sums if self._are_counts else sums * UNIT

    @cached_property
    def of_nodes(self) -> Ints:
        return self.grouped(np.arange(len(self.weights)), self._nodes.owner, len(self._nodes))

    @cached_property
    def totals(self) -> Floats:
        return self.weight(self.of_nodes)

    def grouped(self, entries: Ints, groups: Ints, count: int) -> Ints:
        """One vector for each of `count` groups, given the group of each entry."""
        return self.tally(entries, groups, count)(0)

    @abstractmethod
    def of(self, entries: Ints) -> Ints:
        """One vector an entry."""

    @abstractmethod
    def tally(self, entries: Ints, groups: Ints, count: int) -> Tally:
        """For grouping the same entries in many ways. Their targets and weights are fetched once."""

    @abstractmethod
    def weight(self, sums: Ints) -> Floats:
        """On the scale of `measurable`."""

    @abstractmethod
    def impurities(self, of_classes: Impurity) -> Floats:
        """Of the nodes, in their gain units."""

    @abstractmethod
    def lone_losses(self, loss: Callable[[Floats], Floats]) -> Floats | None:
        """Of each entry, in a leaf of its own. None stands for all 0."""

    @abstractmethod
    def sorting_component(self, sums: Ints) -> Ints:
        """For each of some vectors, the component whose mean puts categories in order for a split in two."""


class ClassSums(Sums):
    def __init__(self, y: Floats, weights: Floats, nodes: Segments, are_counts: bool, classes: int) -> None:
        super().__init__(weights, nodes, are_counts)
        self.width, self.gain_units = classes, np.ones(len(nodes))
        self._labels = y.astype(np.uint8)
        self._amounts = np.rint(self._scaled_weights).astype(np.int64)
        self._are_ones = bool((self._amounts == 1).all())

    def of(self, entries: Ints) -> Ints:
        is_class = self._labels.take(entries) == np.arange(self.width, dtype=np.uint8)[:, None]
        vectors = is_class.astype(np.int64)
        if not self._are_ones:
            vectors *= self._amounts.take(entries)
        return vectors

    def tally(self, entries: Ints, groups: Ints, count: int) -> Tally:
        cells, size = self._labels.take(entries).astype(np.int64) * count + groups, self.width * count
        amounts = None if self._are_ones else self._amounts.take(entries).astype(np.float64)
        return lambda steps: np.bincount(cells + steps, amounts, size).reshape(-1, count).astype(np.int64, copy=False)

    def weight(self, sums: Ints) -> Floats:
        return self.measurable(sums).sum(axis=0)

    def impurities(self, of_classes: Impurity) -> Floats:
        return of_classes(self.of_nodes)

    def lone_losses(self, loss: Callable[[Floats], Floats]) -> None:
        """Such a leaf is pure."""

    def sorting_component(self, sums: Ints) -> Ints:
        """The majority class."""
        return leaders(sums.T * 1.0).argmax(axis=1)


class NumberSums(Sums):
    """With z in place of y, gains are shares of the node's variance, and no size of target overflows them."""

    width = 2

    def __init__(self, y: Floats, weights: Floats, nodes: Segments) -> None:
        super().__init__(weights, nodes, are_counts=False)
        found, scaled = moments(y, weights, nodes), self._scaled_weights
        # Side by side, so that one trip to memory fetches both.
        self._amounts = np.rint(np.stack([scaled, scaled * found.z_scores], axis=1)).astype(np.int64)
        with np.errstate(over="ignore"):
            self.gain_units = found.spreads**2

    def of(self, entries: Ints) -> Ints:
        return self._amounts.take(entries, axis=0).T.copy()

    def tally(self, entries: Ints, groups: Ints, count: int) -> Tally:
        amounts = self._amounts.take(entries, axis=0).T.astype(np.float64, order="C")

        def add_up(steps: Ranks | int) -> Ints:
            cells = groups + steps
            return np.array([np.bincount(cells, row, count) for row in amounts], dtype=np.int64)

        return add_up

    def weight(self, sums: Ints) -> Floats:
        return self.measurable(sums[0])

    def impurities(self, of_classes: Impurity) -> Floats:
        return np.ones(len(self._nodes))

    def lone_losses(self, loss: Callable[[Floats], Floats]) -> Floats:
        return loss(self.measurable(self._amounts.T))

    def sorting_component(self, sums: Ints) -> Ints:
        """The target's."""
        return np.ones(sums.shape[1], dtype=np.int64)

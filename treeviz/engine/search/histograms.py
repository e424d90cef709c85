"""This module sums a node's rows in each bin of a feature, in one pass and without sorting.

A bin holds neighbouring ranks: one each if there are bins enough, and otherwise 2, 4, 8 and so on. So a row's bin is
its rank without the last few bits. The rank of a missing value, -1, stays -1 under that shift, and has a place before
the bins:

    cell = (place of the node) · (bins + 1) + 1 + (rank >> shift)
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Bools, Ints, Ranks, ranges
from treeviz.data.sums import Sums, TallyFunction, added_up
from treeviz.data.table import Table
from treeviz.engine.routing import Frontier
from treeviz.engine.search.blocks import Amounts, vectors_per_block
from treeviz.lazy import cached_property


@dataclass(frozen=True)
class Histograms:
    """This holds a histogram for each of some features at each of some nodes.

    The last two axes of every result are pairs and bins.
    """

    table: Table
    bins: int
    _nodes: Ints
    _features: Ints
    _entries: Ints
    _rows: Ints
    _first_cells: Ints  # for each entry, the cell of its node's first bin
    _tally: TallyFunction

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """Return the node and the feature of each pair."""
        return np.tile(self._nodes, len(self._features)), self._features.repeat(len(self._nodes))

    @cached_property
    def sums(self) -> Ints:
        return self._of_pairs([self._tally(bins) for bins in self._bins_of_entries()])

    def totals(self, amounts: Amounts | None) -> np.ndarray:
        """Sum the amounts of each bin's entries, or count the entries if `amounts` is None."""
        weights = amounts(self._entries) if amounts else 1
        size = len(self._nodes) * (self.bins + 1)
        return self._of_pairs([added_up(self._first_cells + bins, weights, size) for bins in self._bins_of_entries()])

    def _bins_of_entries(self) -> Iterator[Ranks]:
        """Yield each entry's bin, one feature at a time, so that the feature's ranks stay in the processor's cache."""
        for feature in self._features.tolist():
            ranks = self.table.ranks[feature].take(self._rows)
            shift = (max(0, self.table.rank_counts.item(feature) - 1) // self.bins).bit_length()
            yield ranks >> shift if shift else ranks

    def _of_pairs(self, of_features: list[np.ndarray]) -> np.ndarray:
        cells = np.concatenate(of_features, axis=-1)
        return cells.reshape(*cells.shape[:-1], -1, self.bins + 1)[..., 1:]


def histograms(table: Table, frontier: Frontier, sums: Sums, wanted: Bools, bins: int) -> Iterator[Histograms]:
    """Yield histograms of the pairs that `wanted` marks, as nodes by features, a block's worth at a time.

    Features that are wanted at the same nodes, as all are outside a forest, share all the work but the count itself.
    """
    max_pairs = max(1, vectors_per_block(sums) // (bins + 1))
    alike: dict[bytes, list[int]] = {}
    for feature in np.flatnonzero(wanted.any(axis=0)).tolist():
        alike.setdefault(wanted[:, feature].tobytes(), []).append(feature)
    for features in alike.values():
        for nodes in _pieces(np.flatnonzero(wanted[:, features[0]]), max_pairs):
            sizes = frontier.sizes[nodes]
            entries = ranges(frontier.bounds[nodes], sizes)
            cells = (np.arange(len(nodes)) * (bins + 1) + 1).repeat(sizes)
            rows, tally = frontier.rows.take(entries), sums.tally(entries, cells, len(nodes) * (bins + 1))
            for some in _pieces(np.array(features), max_pairs // len(nodes)):
                yield Histograms(table, bins, nodes, some, entries, rows, cells, tally)


def _pieces(numbers: Ints, size: int) -> Iterator[Ints]:
    return (numbers[start : start + size] for start in range(0, len(numbers), size))

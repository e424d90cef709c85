"""This module finds a block's runs (see blocks.py) by counting, which suits a feature of few values at large nodes.

With a bin for each value, the runs of a pair are those bins of its histogram that are not empty.
"""

from collections.abc import Iterator

import numpy as np

from treeviz.arrays import Bools, Floats, Ints, bounds_of
from treeviz.data.sums import Sums
from treeviz.engine.routing import Frontier
from treeviz.engine.search.blocks import Amounts, RunBlock
from treeviz.engine.search.histograms import Histograms, histograms
from treeviz.engine.search.sorting import sorted_blocks
from treeviz.engine.training import Training

MIN_COUNTED = 1_000  # a feature needs this many entries to pay for NumPy calls of its own


class CountedBlock(RunBlock):
    def __init__(
        self, training: Training, frontier: Frontier, sums: Sums, counted: Histograms, pairs: Ints, ranks: Ints
    ) -> None:
        """Take the runs from histograms. `pairs` and `ranks` say where in them each run is."""
        self._histograms, self._pairs, self._ranks = counted, pairs, ranks
        self._run_sums = np.ascontiguousarray(counted.sums[:, pairs, ranks])
        kept, counts = np.unique(pairs, return_counts=True)
        (nodes, features), bounds = counted.pairs, bounds_of(counts)
        known = np.add.reduceat(self._run_sums, bounds[:-1], axis=1)
        super().__init__(training, frontier, sums, nodes[kept], features[kept], bounds, known)

    def values(self, runs: Ints) -> Floats:
        table, features, ranks = self.training.table, self.features_of(runs), self._ranks[runs]
        values = ranks.astype(np.float64)
        for feature in set(self.features[~table.is_categorical[self.features]].tolist()):
            is_own = features == feature
            values[is_own] = table.distinct(feature)[0][ranks[is_own]]
        return values

    def sums_of(self, runs: Ints) -> Ints:
        return self._run_sums.take(runs, axis=1)

    def running_sums(self) -> Iterator[Ints]:
        yield self._accumulate(self._run_sums.copy(), self.run_bounds)

    def run_totals(self, amounts: Amounts | None) -> np.ndarray:
        return self._histograms.totals(amounts)[self._pairs, self._ranks]

    def reordered(self, order: Ints) -> RunBlock:
        return CountedBlock(self.training, self.frontier, self.sums, self._histograms, self._pairs, self._ranks[order])


def worth_counting(training: Training, frontier: Frontier, sums: Sums, wanted: Bools) -> Bools:
    """Tell for each feature whether counting pays: it needs at least as many entries as its histograms have cells."""
    if len(frontier.rows) < MIN_COUNTED or not sums.are_positive:  # or a bin with entries could look empty
        return np.zeros(wanted.shape[1], dtype=bool)
    bins = _bins(training.table.rank_counts) * wanted.sum(axis=0)
    return frontier.sizes @ wanted >= np.maximum(bins * sums.width, MIN_COUNTED)


def _bins(rank_counts: Ints) -> Ints:
    """Round the numbers of ranks up to a power of two, so that features with about as many values share a block."""
    return 1 << np.frexp(np.maximum(rank_counts, 8) - 1)[1].astype(np.int64)


def counted_blocks(training: Training, frontier: Frontier, sums: Sums, wanted: Bools) -> Iterator[RunBlock]:
    """Yield blocks of the pairs that `wanted` marks, as nodes by features. Pairs with no known value are left out."""
    bins = _bins(training.table.rank_counts)
    for count in np.unique(bins[wanted.any(axis=0)]).tolist():
        for counted in histograms(training.table, frontier, sums, wanted & (bins == count), count):
            pairs, ranks = sums.weight(counted.sums).nonzero()
            if len(pairs):
                yield CountedBlock(training, frontier, sums, counted, pairs, ranks)


def blocks(training: Training, frontier: Frontier, sums: Sums, wanted: Bools) -> Iterator[RunBlock]:
    """Yield blocks of the pairs that `wanted` marks, each found in the quicker way: by counting, or by sorting."""
    if (is_counted := worth_counting(training, frontier, sums, wanted)).any():
        yield from counted_blocks(training, frontier, sums, wanted & is_counted)
    yield from sorted_blocks(training, frontier, sums, wanted & ~is_counted)

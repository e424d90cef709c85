"""This module finds a block's runs (see blocks.py) by sorting the entries, which suits any number of values.

    pairs       |      age at node 1      | age at node 2 |
    values      | 21   21   30   45   45  |   18    52    |
    bounds        0                           5             7
    run_ends           1    2         4       5     6

No sums are kept for the runs, which may be as many as the entries. They are made in pieces, as they are asked for.
"""

from collections.abc import Iterator

import numpy as np

from treeviz.arrays import Bools, Floats, Ints, Ranks, batches, bounds_of, owners, ranges
from treeviz.data.sums import Sums
from treeviz.engine.routing import Frontier
from treeviz.engine.search.blocks import Amounts, RunBlock, vectors_per_block
from treeviz.engine.training import Training
from treeviz.lazy import cached_property

# Pairs are sorted together only up to this many cells of sums, which is less than a block may hold. Larger arrays would
# come as fresh pages from the operating system each time, and clearing those takes a third of a small tree's time.
# A large table has arrays of its own that are larger still, so there a block may hold as many entries as it has lines.
SHARED_CELLS = 36_000


class SortedBlock(RunBlock):
    def __init__(
        self,
        training: Training,
        frontier: Frontier,
        sums: Sums,
        nodes: Ints,
        features: Ints,
        sizes: Ints,
        entries: Ints,
        ranks: Ranks,
    ) -> None:
        """Sort the pairs that `nodes`, `features` and `sizes` describe. `entries` and `ranks` list them in turn."""
        self._sizes, self._bounds = sizes, bounds_of(sizes)
        keys, self._entries = _sorted(sizes, ranks, entries)
        is_last = np.ones(len(keys), dtype=bool)
        np.not_equal(keys[1:], keys[:-1], out=is_last[:-1])
        self._run_ends = is_last.nonzero()[0]  # the last entry of each run
        run_bounds = self._run_ends.searchsorted(self._bounds)  # no run spans two pairs, since their keys differ
        is_complete = (sizes == frontier.sizes[nodes]).all()
        known = sums.of_nodes.take(nodes, axis=1) if is_complete else sums.grouped(entries, owners(sizes), len(sizes))
        super().__init__(training, frontier, sums, nodes, features, run_bounds, known)

    @cached_property
    def _run_sizes(self) -> Ints:
        sizes = self._run_ends + 1
        sizes[1:] = self._run_ends[1:] - self._run_ends[:-1]
        return sizes

    def values(self, runs: Ints) -> Floats:
        return self.training.table.x[self.features_of(runs), self.frontier.rows[self._entries[self._run_ends[runs]]]]

    def sums_of(self, runs: Ints) -> Ints:
        sizes = self._run_sizes[runs]
        entries = self._entries.take(ranges(self._run_ends[runs] + 1 - sizes, sizes))
        return self.sums.grouped(entries, owners(sizes), len(runs))

    def running_sums(self) -> Iterator[Ints]:
        """Yield the cumulative sums. A pair too long for one block is alone in it, and comes in several pieces."""
        step = vectors_per_block(self.sums)
        carried: Ints | int = 0
        for start in range(0, len(self._entries), step):
            running = self.sums.of_entries(self._entries[start : start + step])
            running[:, 0] += carried
            carried = self._accumulate(running, self._bounds)[:, -1]
            first, last = self._run_ends.searchsorted([start, start + step])
            is_every_entry = last - first == running.shape[1]  # all values differ, so no copy is needed
            yield running if is_every_entry else running.take(self._run_ends[first:last] - start, 1)

    def run_totals(self, amounts: Amounts | None) -> np.ndarray:
        return np.bincount(owners(self._run_sizes), amounts(self._entries)) if amounts else self._run_sizes

    def reordered(self, order: Ints) -> RunBlock:
        pairs, ranks = (self.nodes, self.features, self._sizes), order.argsort().repeat(self._run_sizes)
        return SortedBlock(self.training, self.frontier, self.sums, *pairs, self._entries, ranks)


def _sorted(sizes: Ints, ranks: Ranks, entries: Ints) -> tuple[Ranks, Ints]:
    """Sort the entries by pair and rank. Return a key that changes wherever either does, and the sorted entries.

    A plain sort of integers is many times as fast as `lexsort`, so all three are packed into one key:

        key = (pair · 2^rank_bits + rank) · 2^entry_bits + entry

    Pairs keep their places, since they lead the key, and the entry rides along in the last bits. It fits 63 bits: a
    block has under 2^18 pairs, a feature at most 2^20 ranks, and a frontier under 2^22 entries.
    """
    rank_bits, entry_bits = int(ranks.max()).bit_length(), int(entries.max()).bit_length()
    # Narrow keys sort twice as fast.
    kind: type[np.signedinteger] = np.int32 if len(sizes) << rank_bits << entry_bits < 2**31 else np.int64
    keys = (np.arange(len(sizes), dtype=kind) << rank_bits).repeat(sizes)
    keys |= ranks
    keys <<= entry_bits
    keys |= entries
    keys.sort()
    entries = np.bitwise_and(keys, (1 << entry_bits) - 1, dtype=np.int64)
    keys >>= entry_bits
    return keys, entries


def sorted_blocks(training: Training, frontier: Frontier, sums: Sums, wanted: Bools) -> Iterator[RunBlock]:
    """Yield blocks of the pairs that `wanted` marks, as nodes by features. Pairs with no known value are left out.

    Each column is ranked once for the whole table. Ranks sort as the values do in any set of rows, and take few bits.
    """
    table, (features, nodes) = training.table, wanted.T.nonzero()
    max_entries = min(vectors_per_block(sums), max(SHARED_CELLS // sums.width, len(table)))
    for some in batches(frontier.sizes[nodes], max_entries):
        node, feature = nodes[some], features[some]
        sizes = frontier.sizes[node]
        entries = ranges(frontier.bounds[node], sizes)
        cells = frontier.rows.take(entries)
        cells += (feature * len(table)).repeat(sizes)  # places in the flat array, which is quicker than two indices
        ranks = table.ranks.take(cells)
        if table.has_missing[feature].any():
            known = ranks >= 0
            sizes = np.add.reduceat(known, bounds_of(sizes)[:-1], dtype=np.int64)
            entries, ranks = entries.compress(known), ranks.compress(known)
            node, feature, sizes = node[sizes > 0], feature[sizes > 0], sizes[sizes > 0]
        if len(node):
            yield SortedBlock(training, frontier, sums, node, feature, sizes, entries, ranks)

"""Rows sorted for the search.

A pair is one feature at one node. A block holds many pairs, so that one NumPy call serves them all, but few enough
to stay in the processor's cache. Within a pair the entries are sorted by value, and a run is those of one value.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from treeviz.arrays import Floats, Ints, batches, bounds_of, owners, ranges
from treeviz.engine.sums import Sums
from treeviz.lazy import cached_property

BLOCK_CELLS = 200_000

Ranks = NDArray[np.integer]

# Once glibc has freed a buffer this large, it reuses smaller ones instead of mapping fresh pages for every block.
np.empty(24_000_000, dtype=np.uint8)


class Block:
    def __init__(self, sums: Sums, nodes: Ints, features: Ints, sizes: Ints, entries: Ints, ranks: Ranks) -> None:
        """`entries` and `ranks` list the pairs one after another, none of them empty, and hold no gaps."""
        self.sums, self.nodes, self.features, self.sizes = sums, nodes, features, sizes
        self.bounds = bounds_of(sizes)
        keys, self.entries = _sorted(sizes, ranks, entries)
        is_last = np.ones(len(keys), dtype=bool)
        np.not_equal(keys[1:], keys[:-1], out=is_last[:-1])
        self.run_ends = is_last.nonzero()[0]
        self.run_bounds = self.run_ends.searchsorted(self.bounds)
        self.run_counts = self.run_bounds[1:] - self.run_bounds[:-1]
        self.totals = sums.totals[nodes]
        is_complete = (sizes == sums.layer.sizes[nodes]).all()
        self.known = sums.of_nodes[:, nodes] if is_complete else sums.grouped(entries, owners(sizes), len(sizes))

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def run_pair(self) -> Ints:
        return owners(self.run_counts)

    @cached_property
    def run_sizes(self) -> Ints:
        return np.diff(self.run_ends, prepend=-1)

    def values(self, runs: Ints) -> Floats:
        features = self.features[self.run_bounds.searchsorted(runs, "right") - 1]
        return self.sums.training.table.x[features, self.sums.layer.rows[self.entries[self.run_ends[runs]]]]

    @cached_property
    def codes(self) -> Ints:
        """The category of each run."""
        return self.values(np.arange(len(self.run_ends))).astype(np.int64)

    def for_runs(self, of_pairs: np.ndarray) -> np.ndarray:
        """Spread a value of each pair, along the last axis, over its runs. A lone pair's broadcasts."""
        return of_pairs if len(self) == 1 else of_pairs.repeat(self.run_counts, axis=-1)

    def reordered(self, run_ranks: Ints) -> "Block":
        return Block(self.sums, self.nodes, self.features, self.sizes, self.entries, run_ranks.repeat(self.run_sizes))

    def running_sums(self) -> Iterator[tuple[slice, Ints]]:
        """For each run, its pair's sums up to its end. Only a lone pair comes in more than one piece."""
        step = _entries_per_block(self.sums)
        carried: Ints | int = 0
        for start in range(0, len(self.entries), step):
            running = self.sums.of(self.entries[start : start + step])
            running[:, 0] += carried
            running[:, self.bounds[1:-1]] -= self.known[:, :-1]
            running.cumsum(axis=1, out=running)
            carried = running[:, -1]
            first, last = self.run_ends.searchsorted([start, start + step])
            is_every_entry = last - first == running.shape[1]
            yield slice(first, last), running if is_every_entry else running.take(self.run_ends[first:last] - start, 1)

    def sums_of(self, runs: Ints) -> Ints:
        sizes = self.run_sizes[runs]
        entries = self.entries.take(ranges(self.run_ends[runs] + 1 - sizes, sizes))
        return self.sums.grouped(entries, owners(sizes), len(runs))

    def run_sums(self) -> Iterator[tuple[Ints, Ints]]:
        """Each run's own sums, in pieces."""
        step = _entries_per_block(self.sums)
        for start in range(0, len(self.run_ends), step):
            runs = np.arange(start, min(start + step, len(self.run_ends)))
            yield runs, self.sums_of(runs)

    @cached_property
    def run_weights(self) -> Floats:
        return np.add.reduceat(self.sums.weights[self.entries], self.run_ends + 1 - self.run_sizes)

    @cached_property
    def known_weights(self) -> Floats:
        return np.add.reduceat(self.run_weights, self.run_bounds[:-1])

    @cached_property
    def weights_so_far(self) -> Floats:
        """For each run, its pair's weight up to its end."""
        scale = self.for_runs(self.sums.node_weights[self.nodes] / self.totals)
        return np.concatenate([self.sums.weight(running) for _, running in self.running_sums()]) * scale


def _sorted(sizes: Ints, ranks: Ranks, entries: Ints) -> tuple[Ranks, Ints]:
    """Sort by pair and rank. Gives a number that changes wherever either does, and the entries."""
    rank_bits, entry_bits = int(ranks.max()).bit_length(), int(entries.max()).bit_length()
    # One key holds all three, and narrow keys sort twice as fast.
    kind: type[np.signedinteger] = np.int32 if len(sizes) << rank_bits << entry_bits < 2**31 else np.int64
    keys = (np.arange(len(sizes), dtype=kind) << rank_bits).repeat(sizes)
    keys |= ranks
    keys <<= entry_bits
    keys |= entries
    keys.sort()
    entries = np.bitwise_and(keys, (1 << entry_bits) - 1, dtype=np.int64)
    keys >>= entry_bits
    return keys, entries


def _entries_per_block(sums: Sums) -> int:
    return BLOCK_CELLS // sums.width


def blocks(sums: Sums, nodes: Ints, features: Ints) -> Iterator[Block]:
    """The given pairs, without their gaps, and without those pairs that are all gaps."""
    layer, table = sums.layer, sums.training.table
    for some in batches(layer.sizes[nodes], _entries_per_block(sums)):
        node, feature = nodes[some], features[some]
        sizes = layer.sizes[node]
        entries = ranges(layer.bounds[node], sizes)
        cells = layer.rows.take(entries)
        cells += (feature * len(table)).repeat(sizes)
        ranks = table.ranks.take(cells)
        if table.has_gaps[feature].any():
            known = ranks >= 0
            sizes = np.add.reduceat(known, bounds_of(sizes)[:-1], dtype=np.int64)
            entries, ranks = entries.compress(known), ranks.compress(known)
            node, feature, sizes = node[sizes > 0], feature[sizes > 0], sizes[sizes > 0]
        if len(node):
            yield Block(sums, node, feature, sizes, entries, ranks)

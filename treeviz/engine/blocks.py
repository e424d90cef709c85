"""Rows sorted for the search, many nodes and features at a time.

    entry   one row at one node, numbered within the layer
    pair    one feature at one node
    run     the entries of a pair that have the same value
    block   several pairs end to end, each sorted by value

    pairs       |      age at node 1      | age at node 2 |
    values      | 21   21   30   45   45  |   18    52    |
    bounds        0                           5             7
    run_ends           1    2         4       5     6
    run_bounds         0                      3             5

A split can fall only between two runs, so the search scores runs and not entries. Entries with a missing value are
left out: `known` holds the sums of the rest.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from treeviz.arrays import Bools, Floats, Ints, batches, bounds_of, owners, ranges
from treeviz.data.sums import Sums
from treeviz.engine.routing import Layer
from treeviz.engine.training import Training
from treeviz.lazy import cached_property

# Entries × the width of their sums. A block serves many small pairs with each NumPy call, but stays in the processor's
# cache, and memory stays bounded however many classes there are.
BLOCK_CELLS = 200_000

Ranks = NDArray[np.integer]

# glibc maps fresh pages for each large buffer, and the kernel must clear them. Freeing one raises its threshold for
# "large" to that size, so after this line a block's arrays reuse the memory of the block before.
np.empty(24_000_000, dtype=np.uint8)


class Block:
    def __init__(
        self,
        training: Training,
        layer: Layer,
        sums: Sums,
        nodes: Ints,
        features: Ints,
        sizes: Ints,
        entries: Ints,
        ranks: Ranks,
    ) -> None:
        """`nodes`, `features` and `sizes` describe the pairs, none empty. `entries` and `ranks` list each in turn."""
        self.training, self.recipe, self.layer, self.sums = training, training.recipe, layer, sums
        self.nodes, self.features, self.sizes = nodes, features, sizes
        self.bounds = bounds_of(sizes)
        keys, self.entries = _sorted(sizes, ranks, entries)
        is_last = np.ones(len(keys), dtype=bool)
        np.not_equal(keys[1:], keys[:-1], out=is_last[:-1])
        self.run_ends = is_last.nonzero()[0]  # the last entry of each run
        self.run_bounds = self.run_ends.searchsorted(self.bounds)  # no run spans two pairs, since their keys differ
        self.run_counts = self.run_bounds[1:] - self.run_bounds[:-1]
        self.totals = sums.totals[nodes]  # with the rows whose value is missing
        is_complete = (sizes == layer.sizes[nodes]).all()
        self.known = sums.of_nodes[:, nodes] if is_complete else sums.grouped(entries, owners(sizes), len(sizes))

    def __len__(self) -> int:
        return len(self.nodes)

    def loss(self, sums: Ints) -> Floats:
        """On the scale of `totals`."""
        return self.recipe.measure.loss(self.sums.measurable(sums))

    def leaves_enough(self, left: Ints, known: Ints) -> Bools:
        """Whether both branches have their rows, if the first takes `left` of the `known` ones."""
        return np.minimum(left, known - left) >= self.recipe.min_samples_leaf

    @cached_property
    def run_pair(self) -> Ints:
        return owners(self.run_counts)

    @cached_property
    def run_sizes(self) -> Ints:
        return np.diff(self.run_ends, prepend=-1)

    @cached_property
    def run_rows(self) -> Ints:
        """What the limits count: an entry of a counted table is several rows."""
        counts = self.training.table.counts
        if counts is None:
            return self.run_sizes
        return np.add.reduceat(counts[self.layer.rows[self.entries]], self.run_ends + 1 - self.run_sizes)

    @cached_property
    def known_rows(self) -> Ints:
        return (
            self.sizes if self.training.table.counts is None else np.add.reduceat(self.run_rows, self.run_bounds[:-1])
        )

    @property
    def rows_so_far(self) -> Ints:
        """For each run, its pair's rows up to its end."""
        ends = self.run_ends + 1 if self.training.table.counts is None else self.run_rows.cumsum()
        return ends - self.for_runs(bounds_of(self.known_rows)[:-1])

    def values(self, runs: Ints) -> Floats:
        """The search compares ranks only. Values are fetched for the few runs that a split is made of."""
        features = self.features[self.run_bounds.searchsorted(runs, "right") - 1]
        return self.training.table.x[features, self.layer.rows[self.entries[self.run_ends[runs]]]]

    @cached_property
    def codes(self) -> Ints:
        """The category of each run."""
        return self.values(np.arange(len(self.run_ends))).astype(np.int64)

    def for_runs(self, of_pairs: np.ndarray) -> np.ndarray:
        """Spread a value of each pair, along the last axis, over its runs. A lone pair's broadcasts, with no copy."""
        return of_pairs if len(self) == 1 else of_pairs.repeat(self.run_counts, axis=-1)

    def reordered(self, run_ranks: Ints) -> "Block":
        """The same runs, in another order within each pair."""
        ranks = run_ranks.repeat(self.run_sizes)
        return Block(self.training, self.layer, self.sums, self.nodes, self.features, self.sizes, self.entries, ranks)

    def running_sums(self) -> Iterator[tuple[slice, Ints]]:
        """For each run, its pair's sums up to its end: those of the first branch of a cut after it.

        One `cumsum` serves every pair. It must start again at each, so a pair's total is taken off the first entry of
        the next:  [a, b | c, d]  becomes  [a, b | c − (a + b), d],  and adds up to  [a, a + b | c, c + d].
        That leaves no trace of a + b only because the sums are whole numbers.

        A pair too long for one block is alone in it, and comes in pieces that each carry on from the last.
        """
        step = _entries_per_block(self.sums)
        carried: Ints | int = 0
        for start in range(0, len(self.entries), step):
            running = self.sums.of(self.entries[start : start + step])
            running[:, 0] += carried
            running[:, self.bounds[1:-1]] -= self.known[:, :-1]
            running.cumsum(axis=1, out=running)
            carried = running[:, -1]
            first, last = self.run_ends.searchsorted([start, start + step])
            is_every_entry = last - first == running.shape[1]  # as with measurements, which then need no copy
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
        """For each run, its pair's weight up to its end. It is taken from the exact sums, and scaled back to rows."""
        scale = self.for_runs(self.sums.node_weights[self.nodes] / self.totals)
        return np.concatenate([self.sums.weight(running) for _, running in self.running_sums()]) * scale


def _sorted(sizes: Ints, ranks: Ranks, entries: Ints) -> tuple[Ranks, Ints]:
    """Sort by pair and rank. Gives a number that changes wherever either does, and the entries.

    A plain sort of integers is many times as fast as `lexsort`, so all three are packed into one key:

        key = (pair · 2^rank_bits + rank) · 2^entry_bits + entry

    Pairs keep their places, since they lead the key, and the entry rides along in the last bits. It fits 63 bits: a
    block has under 2^18 pairs, a feature at most 2^20 ranks, and a layer under 2^22 entries.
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


def _entries_per_block(sums: Sums) -> int:
    return BLOCK_CELLS // sums.width


def blocks(training: Training, layer: Layer, sums: Sums, nodes: Ints, features: Ints) -> Iterator[Block]:
    """The given pairs, without their missing values, and without those pairs that have no other.

    Each column is ranked once for the whole table. Ranks sort as the values do in any set of rows, and take few bits.
    """
    table = training.table
    for some in batches(layer.sizes[nodes], _entries_per_block(sums)):
        node, feature = nodes[some], features[some]
        sizes = layer.sizes[node]
        entries = ranges(layer.bounds[node], sizes)
        cells = layer.rows.take(entries)
        cells += (feature * len(table)).repeat(sizes)  # places in the flat array, which is quicker than two indices
        ranks = table.ranks.take(cells)
        if table.has_missing[feature].any():
            known = ranks >= 0
            sizes = np.add.reduceat(known, bounds_of(sizes)[:-1], dtype=np.int64)
            entries, ranks = entries.compress(known), ranks.compress(known)
            node, feature, sizes = node[sizes > 0], feature[sizes > 0], sizes[sizes > 0]
        if len(node):
            yield Block(training, layer, sums, node, feature, sizes, entries, ranks)

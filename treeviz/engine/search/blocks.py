"""What the splitters work on: the rows of many nodes, grouped by the values of many features.

    entry   one row at one node, numbered within the layer
    pair    one feature at one node
    run     the entries of a pair that have the same value
    block   several pairs end to end, each with its runs in order

    pairs       |      age at node 1      | age at node 2 |
    values      | 21   21   30   45   45  |   18    52    |
    runs        |    0    |  1 |    2     |   3  |   4    |
    run_bounds  0                         3               5

A split can fall only between two runs, so the search scores runs and not entries. Entries with a missing value are
left out: `known` holds the sums of the rest.

The runs are found by sorting (sorting.py) or, where a feature has few values, by counting (counting.py). Both give the
same block to the last bit, so the choice is one of speed alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np

from treeviz.arrays import Bools, Floats, Ints, bounds_of, owners
from treeviz.data.sums import Sums
from treeviz.engine.routing import Frontier
from treeviz.engine.training import Training
from treeviz.lazy import cached_property

# Vectors × their width. A block serves many small pairs with each NumPy call, but stays in the processor's cache, and
# memory stays bounded however many classes there are.
BLOCK_CELLS = 200_000

Amounts = Callable[[Ints], np.ndarray]  # one for each of the given entries


def vectors_per_block(sums: Sums) -> int:
    return BLOCK_CELLS // sums.width


class Block(ABC):
    def __init__(
        self,
        training: Training,
        frontier: Frontier,
        sums: Sums,
        nodes: Ints,
        features: Ints,
        run_bounds: Ints,
        known: Ints,
    ) -> None:
        """`nodes` and `features` name the pairs, none of which is empty."""
        self.training, self.recipe, self.frontier, self.sums = training, training.recipe, frontier, sums
        self.nodes, self.features, self.known = nodes, features, known
        self.run_bounds, self.run_counts = run_bounds, run_bounds[1:] - run_bounds[:-1]
        self.totals = sums.totals[nodes]  # with the rows whose value is missing

    def __len__(self) -> int:
        return len(self.nodes)

    @abstractmethod
    def values(self, runs: Ints) -> Floats:
        """The search compares ranks only. Values are fetched for the few runs that a split is made of."""

    @abstractmethod
    def sums_of(self, runs: Ints) -> Ints:
        """Each one's own."""

    @abstractmethod
    def running_sums(self) -> Iterator[Ints]:
        """For each run, its pair's sums up to its end: those of the first branch of a cut after it. In pieces."""

    @abstractmethod
    def run_totals(self, amounts: Amounts | None) -> np.ndarray:
        """Added in the order of the entries, on which a sum of floats depends. With None, each counts as one."""

    @abstractmethod
    def reordered(self, order: Ints) -> "Block":
        """The same runs, in another order within each pair."""

    @property
    def run_count(self) -> int:
        return self.run_bounds.item(-1)

    @cached_property
    def run_pair(self) -> Ints:
        return owners(self.run_counts)

    def features_of(self, runs: Ints) -> Ints:
        return self.features[self.run_bounds.searchsorted(runs, "right") - 1]

    def for_runs(self, of_pairs: np.ndarray) -> np.ndarray:
        """Spread a value of each pair, along the last axis, over its runs. A lone pair's broadcasts, with no copy."""
        return of_pairs if len(self) == 1 else of_pairs.repeat(self.run_counts, axis=-1)

    @cached_property
    def codes(self) -> Ints:
        """The category of each run."""
        return self.values(np.arange(self.run_count)).astype(np.int64)

    def run_sums(self) -> Iterator[tuple[Ints, Ints]]:
        """Each run's own sums, in pieces."""
        step = vectors_per_block(self.sums)
        for start in range(0, self.run_count, step):
            runs = np.arange(start, min(start + step, self.run_count))
            yield runs, self.sums_of(runs)

    def _accumulate(self, vectors: Ints, bounds: Ints) -> Ints:
        """In place, within each pair. `bounds` says where the pairs start.

        One `cumsum` serves every pair. It must start again at each, so a pair's total is taken off the first vector of
        the next:  [a, b | c, d]  becomes  [a, b | c − (a + b), d],  and adds up to  [a, a + b | c, c + d].
        That leaves no trace of a + b only because the sums are whole numbers.
        """
        vectors[:, bounds[1:-1]] -= self.known[:, :-1]
        return vectors.cumsum(axis=1, out=vectors)

    def loss(self, sums: Ints) -> Floats:
        """On the scale of `totals`."""
        return self.recipe.measure.loss(self.sums.measurable(sums))

    @cached_property
    def run_rows(self) -> Ints:
        """What the limits count: an entry of a counted table is several rows."""
        counts, rows = self.training.table.counts, self.frontier.rows
        if counts is None:
            return self.run_totals(None)
        return self.run_totals(lambda entries: counts[rows[entries]]).astype(np.int64)

    @cached_property
    def known_rows(self) -> Ints:
        return np.add.reduceat(self.run_rows, self.run_bounds[:-1])

    @property
    def rows_so_far(self) -> Ints:
        """For each run, its pair's rows up to its end."""
        return self.run_rows.cumsum() - self.for_runs(bounds_of(self.known_rows)[:-1])

    def leaves_enough(self, left: Ints, known: Ints) -> Bools:
        """Whether both branches have their rows, if the first takes `left` of the `known` ones."""
        return np.minimum(left, known - left) >= self.recipe.min_samples_leaf

    @cached_property
    def min_branch(self) -> Floats:
        """For each pair, the weight of known rows that a branch needs, on the scale of `totals`.

        The missing values follow the known rows' shares, so a branch ends with its share of the whole node's weight.
        """
        least = self.training.min_weights[self.frontier.trees[self.nodes]]
        return least / self.sums.node_weights[self.nodes] * self.sums.weight(self.known)

    @cached_property
    def run_weights(self) -> Floats:
        return self.run_totals(self.sums.weights.take)

    @cached_property
    def known_weights(self) -> Floats:
        return np.add.reduceat(self.run_weights, self.run_bounds[:-1])

    @cached_property
    def weights_so_far(self) -> Floats:
        """For each run, its pair's weight up to its end. It is taken from the exact sums, and scaled back to rows."""
        scale = self.for_runs(self.sums.node_weights[self.nodes] / self.totals)
        return np.concatenate([self.sums.weight(running) for running in self.running_sums()]) * scale

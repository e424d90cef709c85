"""A block is what the splitters work on: the rows of many nodes, grouped by the values of many features.

    entry   one row at one node, numbered within the frontier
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

# This bounds a block's vectors of sums times their width. Each NumPy call then serves many small pairs, while the block
# stays in the processor's cache and memory stays bounded however many classes there are.
BLOCK_CELLS = 200_000

Amounts = Callable[[Ints], np.ndarray]  # returns an amount for each of the given entries


def vectors_per_block(sums: Sums) -> int:
    return BLOCK_CELLS // sums.width


class RunBlock(ABC):
    """A `RunBlock` holds the runs of several pairs. Its subclasses differ only in how they find the runs."""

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
        """Set up a block whose pairs are given by `nodes` and `features`. No pair may be empty."""
        self.training, self.recipe, self.frontier, self.sums = training, training.recipe, frontier, sums
        self.nodes, self.features, self.known = nodes, features, known
        self.run_bounds, self.run_counts = run_bounds, run_bounds[1:] - run_bounds[:-1]
        self.totals = sums.totals[nodes]  # these include the rows whose value is missing

    def __len__(self) -> int:
        return len(self.nodes)

    @abstractmethod
    def values(self, runs: Ints) -> Floats:
        """Return the feature value of some runs. The search compares only ranks, so few values are ever fetched."""

    @abstractmethod
    def sums_of(self, runs: Ints) -> Ints:
        """Return the sums of each of some runs."""

    @abstractmethod
    def running_sums(self) -> Iterator[Ints]:
        """Yield, in pieces, each run's cumulative sums within its pair.

        These are the sums of the first branch of a cut after the run.
        """

    @abstractmethod
    def run_totals(self, amounts: Amounts | None) -> np.ndarray:
        """Sum the amounts of each run's entries, or count the entries if `amounts` is None.

        They are added in the order of the entries, since a sum of floats depends on its order.
        """

    @abstractmethod
    def reordered(self, order: Ints) -> "RunBlock":
        """Return a block of the same runs, in another order within each pair."""

    @property
    def run_count(self) -> int:
        return self.run_bounds.item(-1)

    @cached_property
    def run_pair(self) -> Ints:
        """Return the pair that each run belongs to."""
        return owners(self.run_counts)

    def features_of(self, runs: Ints) -> Ints:
        return self.features[self.run_bounds.searchsorted(runs, "right") - 1]

    def for_runs(self, of_pairs: np.ndarray) -> np.ndarray:
        """Repeat each pair's value over its runs, along the last axis. A lone pair's value is left to broadcast."""
        return of_pairs if len(self) == 1 else of_pairs.repeat(self.run_counts, axis=-1)

    @cached_property
    def codes(self) -> Ints:
        """Return the category code of each run."""
        return self.values(np.arange(self.run_count)).astype(np.int64)

    def run_sums(self) -> Iterator[tuple[Ints, Ints]]:
        """Yield the runs in pieces of bounded size, each with the sums of its runs."""
        step = vectors_per_block(self.sums)
        for start in range(0, self.run_count, step):
            runs = np.arange(start, min(start + step, self.run_count))
            yield runs, self.sums_of(runs)

    def _accumulate(self, vectors: Ints, bounds: Ints) -> Ints:
        """Turn vectors into cumulative sums within each pair, in place. `bounds` says where the pairs start.

        One `cumsum` serves every pair. It must start again at each, so a pair's total is taken off the first vector of
        the next:  [a, b | c, d]  becomes  [a, b | c − (a + b), d],  and adds up to  [a, a + b | c, c + d].
        That leaves no trace of a + b only because the sums are whole numbers.
        """
        vectors[:, bounds[1:-1]] -= self.known[:, :-1]
        return vectors.cumsum(axis=1, out=vectors)

    def loss(self, sums: Ints) -> Floats:
        """Return the criterion's loss for some sums, on the scale of `totals`."""
        return self.recipe.measure.loss(self.sums.measurable(sums))

    @cached_property
    def run_rows(self) -> Ints:
        """Count the rows of each run, as the size limits do. In a table with counts, an entry is several rows."""
        counts, rows = self.training.table.counts, self.frontier.rows
        if counts is None:
            return self.run_totals(None)
        return self.run_totals(lambda entries: counts[rows[entries]]).astype(np.int64)

    @cached_property
    def known_rows(self) -> Ints:
        return np.add.reduceat(self.run_rows, self.run_bounds[:-1])

    @property
    def rows_so_far(self) -> Ints:
        """Count the rows of each run's pair up to the end of the run."""
        return self.run_rows.cumsum() - self.for_runs(bounds_of(self.known_rows)[:-1])

    def leaves_enough(self, left: Ints, known: Ints) -> Bools:
        """Tell whether both branches meet `min_samples_leaf`, if the first takes `left` of the `known` rows."""
        return np.minimum(left, known - left) >= self.recipe.min_samples_leaf

    @cached_property
    def min_branch(self) -> Floats:
        """Return, for each pair, the weight of known rows that a branch needs, on the scale of `totals`.

        The missing values follow the known rows' shares, so a branch ends with its share of the whole node's weight.
        """
        minimum = self.training.min_weights[self.frontier.trees[self.nodes]]
        return minimum / self.sums.node_weights[self.nodes] * self.sums.weight(self.known)

    @cached_property
    def run_weights(self) -> Floats:
        return self.run_totals(self.sums.weights.take)

    @cached_property
    def known_weights(self) -> Floats:
        return np.add.reduceat(self.run_weights, self.run_bounds[:-1])

    @cached_property
    def weights_so_far(self) -> Floats:
        """Return the weight of each run's pair up to the end of the run.

        It is taken from the exact sums, and scaled back to row weights.
        """
        scale = self.for_runs(self.sums.node_weights[self.nodes] / self.totals)
        return np.concatenate([self.sums.weight(running) for running in self.running_sums()]) * scale

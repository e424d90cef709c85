"""A splitter scores every split of one kind, for all the pairs of a block (see blocks.py) at once.

With L(S) = weight × impurity of the rows S, a split of a node D into branches D₁ … Dₙ has

    gain = (L(D̃) − Σ L(Dᵢ)) / weight(D)

where D̃ is the rows that have a value. Dividing by the weight of all of D gives C4.5's ρ × Gain(D̃, A) with no further
step, and the books' plain gain where nothing is missing.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.engine.criteria import ENTROPY
from treeviz.engine.search.blocks import RunBlock
from treeviz.engine.search.branch_sizes import allowed_cuts, allowed_multiway
from treeviz.engine.splits import Partition, Split
from treeviz.numerics import TINY, x_log_x

MAX_ENUMERATED = 12  # with up to this many categories every subset is tried, which makes 2,047 splits
_MAX_SUBSET_CELLS = 2**18  # bounds the sums of subsets that are scored at once

SplitMaker = Callable[[int], Split]


@dataclass(frozen=True)
class CandidateSplits:
    """This holds the gain of every candidate split. Anything else is computed only for those that the search picks."""

    pairs: Ints  # positions among the block's pairs
    counts: Ints  # how many candidates each pair has
    gains: Floats  # pair after pair; -inf where a limit forbids the split
    split_info: Callable[[Ints], Floats]  # takes the position of one candidate for each pair
    splits: Callable[[Ints], SplitMaker]  # takes candidates; the maker builds the k-th and does not hold the block


def thresholds(block: RunBlock) -> Iterator[CandidateSplits]:
    """Yield a candidate between each two neighbouring values of a numeric feature."""
    yield _between_neighbours(block, partial(block.recipe.rules.threshold, block.training.table))


def in_order(block: RunBlock) -> Iterator[CandidateSplits]:
    """Yield a candidate between each two neighbouring categories of an ordinal feature."""
    features = block.training.table.schema.features
    yield _between_neighbours(block, lambda k, low, high: Partition.between(k, low, high, len(features[k].categories)))


def _between_neighbours(block: RunBlock, split_between: Callable[[int, float, float], Split]) -> CandidateSplits:
    def splits(runs: Ints) -> SplitMaker:
        feature = block.features_of(runs)
        low, high = block.values(runs), block.values(np.minimum(runs + 1, block.run_count - 1))
        return lambda k: split_between(feature.item(k), low.item(k), high.item(k))

    return _after_each_run(block, splits)


def multiway(block: RunBlock) -> Iterator[CandidateSplits]:
    """Yield one candidate for each pair, with a branch for each category."""
    firsts, schema = block.run_bounds[:-1], block.training.table.schema
    remaining = np.add.reduceat(np.concatenate([block.loss(own) for _, own in block.run_sums()]), firsts)

    def split_info(_: Ints) -> Floats:
        """Return −Σ |Dᵢ|/|D| log₂ |Dᵢ|/|D|, with the missing values as one more part."""
        weights = block.sums.node_weights[block.nodes]
        unknown = np.maximum(1 - block.known_weights / weights, 0)
        return -np.add.reduceat(x_log_x(block.run_weights / block.for_runs(weights)), firsts) - x_log_x(unknown)

    def splits(pairs: Ints) -> SplitMaker:
        features = block.features[pairs]
        return lambda k: Partition.multiway(features.item(k), len(schema.features[features[k]].categories))

    allowed = allowed_multiway(block)
    if block.recipe.min_weight_fraction_leaf:
        weights = np.concatenate([block.sums.weight(own) for _, own in block.run_sums()])
        allowed &= np.minimum.reduceat(weights, firsts) >= block.min_branch
    gains = np.where(allowed, (block.loss(block.known) - remaining) / block.totals, -np.inf)
    yield CandidateSplits(np.arange(len(block)), np.ones(len(block), dtype=np.int64), gains, split_info, splits)


def one_vs_rest(block: RunBlock) -> Iterator[CandidateSplits]:
    """Yield one candidate for each run, which sets the run's category against all the others."""
    pair, everyone = block.run_pair, np.arange(len(block))
    gains = np.concatenate(
        [_gains(block, partial(np.take, indices=pair[runs], axis=-1), own) for runs, own in block.run_sums()]
    )
    if block.recipe.min_samples_leaf > 1:
        gains[~block.leaves_enough(block.run_rows, block.known_rows[pair])] = -np.inf
    # A lone category has no rest, and the second of two against the rest is the first split again.
    gains[block.run_bounds[1:][block.run_counts <= 2] - 1] = -np.inf

    def splits(runs: Ints) -> SplitMaker:
        features, codes = block.features[pair[runs]], block.codes[runs]
        return lambda k: Partition(features.item(k), ((codes.item(k),),), has_rest=True)

    yield CandidateSplits(
        everyone, block.run_counts, gains, lambda runs: _split_info(block, everyone, block.run_weights[runs]), splits
    )


def subsets(block: RunBlock) -> Iterator[CandidateSplits]:
    """Yield candidates that divide k categories into two groups, which can be done in 2^(k−1) − 1 ways.

    For a numeric target or two classes, k − 1 tries are enough. Sort the categories by their mean, or by their share of
    one class: under a concave impurity the best split is a cut in that order (Fisher 1958; Breiman and others 1984).
    With more classes no order will do, so every subset is tried, and past MAX_ENUMERATED the order is only a guess.
    """
    if block.sums.width <= 2:
        yield _prefixes(block)
        return
    is_few = block.run_counts <= MAX_ENUMERATED
    if not is_few.all():
        candidates = _prefixes(block)
        candidates.gains[is_few[block.run_pair]] = -np.inf  # these pairs come again below, and the later score stands
        yield candidates
    for count in np.unique(block.run_counts[is_few & (block.run_counts > 1)]).tolist():
        pairs = np.flatnonzero(block.run_counts == count)
        step = max(1, _MAX_SUBSET_CELLS // (block.sums.width << count))
        for start in range(0, len(pairs), step):
            yield _every_subset(block, pairs[start : start + step], count)


SPLITTERS = {"multiway": multiway, "one_vs_rest": one_vs_rest, "subset": subsets}


def sorted_by_mean(block: RunBlock) -> RunBlock:
    """Sort each pair's categories by their mean, or by their share of one class."""
    sums = block.sums
    component = sums.sorting_component(block.known)
    if block.recipe.rules.sorts_by_first_class and len(block.training.table.schema.classes) == 2:
        component[:] = 0
    means = np.concatenate(
        [
            own[component[block.run_pair[runs]], runs - runs[0]] / (sums.weight(own) + TINY)
            for runs, own in block.run_sums()
        ]
    )
    return block.reordered(np.lexsort((means, block.run_pair)))


def _prefixes(block: RunBlock) -> CandidateSplits:
    """Sort the categories, and try each cut as for a threshold."""
    ordered = sorted_by_mean(block)
    codes, features, pair, bounds = ordered.codes, block.features, block.run_pair, block.run_bounds

    def splits(runs: Ints) -> SplitMaker:
        def make(k: int) -> Split:
            owner, end = pair[runs[k]], runs[k] + 1
            some, others = codes[bounds[owner] : end], codes[end : bounds[owner + 1]]
            return Partition.in_two(features.item(owner), some.tolist(), others.tolist())

        return make

    return _after_each_run(ordered, splits)


@cache
def _memberships(count: int) -> Ints:
    """Return a matrix of categories by subsets, with 1 where the subset holds the category.

    Column s holds the binary digits of s + 1.

    The last category is in none, since a subset and its complement are the same split. For three categories:

        1 0 1
        0 1 1
        0 0 0
    """
    return (np.arange(1, 2 ** (count - 1)) >> np.arange(count)[:, None]) & 1


def _subset_sums(own: Ints) -> Ints:
    """Compute `own @ _memberships` by doubling: add each category in turn to all the subsets of those before it.

    The product itself would be slow in whole numbers, and in floats it would set BLAS's threads spinning.
    """
    sums = np.zeros((len(own), 2 ** (own.shape[1] - 1)), dtype=np.int64)
    for category in range(own.shape[1] - 1):
        sums[:, 2**category : 2 ** (category + 1)] = sums[:, : 2**category] + own[:, category, None]
    return sums[:, 1:]


def _every_subset(block: RunBlock, pairs: Ints, count: int) -> CandidateSplits:
    """Try every subset, for pairs that all have `count` categories.

    Sums add up, so (sums by category) @ memberships = sums by subset.
    """
    member = _memberships(count)
    tries = member.shape[1]
    runs = block.run_bounds[pairs, None] + np.arange(count)
    own = block.sums_of(runs.ravel()).reshape(-1, count)
    left = _subset_sums(own).reshape(block.sums.width, -1)
    gains = _gains(block, lambda each: each.take(pairs, axis=-1).repeat(tries, axis=-1), left)
    if block.recipe.min_samples_leaf > 1:
        gains[~block.leaves_enough(block.run_rows[runs] @ member, block.known_rows[pairs, None]).ravel()] = -np.inf
    codes, features = block.codes[runs], block.features[pairs]

    def split_info(picked: Ints) -> Floats:
        return _split_info(block, pairs, (block.run_weights[runs] @ member).ravel()[picked])

    def splits(picked: Ints) -> SplitMaker:
        def make(k: int) -> Split:
            pair, subset = divmod(picked.item(k), tries)
            inside = member[:, subset] == 1
            return Partition.in_two(features.item(pair), codes[pair, inside].tolist(), codes[pair, ~inside].tolist())

        return make

    return CandidateSplits(pairs, np.full(len(pairs), tries), gains, split_info, splits)


def _after_each_run(block: RunBlock, splits: Callable[[Ints], SplitMaker]) -> CandidateSplits:
    """Try a cut after every run. The first branch has the running sums, and the second has the rest of the known sums.

    So all n cuts of a pair cost one pass, and not one each.
    """
    everyone = np.arange(len(block))
    gains = np.concatenate([_gains(block, block.for_runs, running) for running in block.running_sums()])
    gains[block.run_bounds[1:] - 1] = -np.inf  # a cut after the last run leaves the second branch empty
    allowed = allowed_cuts(block)
    if allowed is not None:
        gains[~allowed] = -np.inf
    return CandidateSplits(
        everyone, block.run_counts, gains, lambda at: _split_info(block, everyone, block.weights_so_far[at]), splits
    )


def _gains(block: RunBlock, spread: Callable[[np.ndarray], np.ndarray], first: Ints) -> Floats:
    """Return the gains of binary splits, given the sums of their first branches. A search spends most of its time here.

    `spread` turns an array with a value for each pair, along its last axis, into one with a value for each split.
    """
    sums, second = block.sums, spread(block.known) - first
    remaining = block.loss(first) + block.loss(second)
    gains = (spread(block.loss(block.known)) - remaining) / spread(block.totals)
    if block.recipe.min_weight_fraction_leaf:
        gains[np.minimum(sums.weight(first), sums.weight(second)) < spread(block.min_branch)] = -np.inf
    return gains


def _split_info(block: RunBlock, pairs: Ints, left: Floats) -> Floats:
    """Return the split information of binary splits, given their first branches' weights.

    The missing values count as a third part.
    """
    known, whole = block.known_weights[pairs], block.sums.node_weights[block.nodes[pairs]]
    return ENTROPY.impurity(np.maximum([left, known - left, whole - known], 0))

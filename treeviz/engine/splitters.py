"""Every split that is tried for the pairs of a block, with its gain."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.engine import guards
from treeviz.engine.blocks import Block
from treeviz.engine.criteria import ENTROPY, TINY, leaders, x_log_x
from treeviz.engine.splits import Partition, Split, Threshold

MOST_ENUMERATED = 12  # categories whose subsets are all tried

SplitMaker = Callable[[int], Split]


@dataclass(frozen=True)
class Offers:
    pairs: Ints  # of the block
    counts: Ints  # how many offers each pair has
    gains: Floats  # pair after pair; -inf where a limit forbids the split
    split_info: Callable[[Ints], Floats]  # given one offer for each pair
    # Given some offers, builds the split of the k-th. Most are never built, so this is put off.
    splits: Callable[[Ints], SplitMaker]


def thresholds(block: Block) -> Iterator[Offers]:
    training, features = block.sums.training, block.features
    is_guarded = training.recipe.guarded

    def splits(runs: Ints) -> SplitMaker:
        feature = features[block.run_bounds.searchsorted(runs, "right") - 1]
        low, high = block.values(runs), block.values(np.minimum(runs + 1, len(block.run_ends) - 1))

        def make(k: int) -> Split:
            cut = Threshold.between(feature.item(k), low.item(k), high.item(k))
            return guards.at_a_value(training.table, cut) if is_guarded else cut

        return make

    yield _after_each_run(block, splits, guards.allowed_cuts(block) if is_guarded else None)


def multiway(block: Block) -> Iterator[Offers]:
    sums, firsts = block.sums, block.run_bounds[:-1]
    recipe, schema = sums.training.recipe, sums.training.table.schema
    remaining = np.add.reduceat(np.concatenate([sums.loss(own) for _, own in block.run_sums()]), firsts)
    if recipe.guarded:
        allowed = guards.allowed_multiway(block)
    else:
        allowed = (block.run_counts > 1) & (np.minimum.reduceat(block.run_sizes, firsts) >= recipe.min_samples_leaf)

    def split_info(_: Ints) -> Floats:
        weights = sums.node_weights[block.nodes]
        unknown = np.maximum(1 - block.known_weights / weights, 0)
        return -np.add.reduceat(x_log_x(block.run_weights / block.for_runs(weights)), firsts) - x_log_x(unknown)

    def splits(pairs: Ints) -> SplitMaker:
        features = block.features[pairs]
        return lambda k: Partition.multiway(features.item(k), len(schema.features[features[k]].categories))

    gains = np.where(allowed, (sums.loss(block.known) - remaining) / block.totals, -np.inf)
    yield Offers(np.arange(len(block)), np.ones(len(block), dtype=np.int64), gains, split_info, splits)


def one_vs_rest(block: Block) -> Iterator[Offers]:
    pair, everyone = block.run_pair, np.arange(len(block))
    gains = np.concatenate([_gains(block, pair[runs], own) for runs, own in block.run_sums()])
    gains[~_leaves_enough(block, block.run_sizes, block.sizes[pair])] = -np.inf
    # With two categories, the second against the rest is the same split again.
    gains[block.run_bounds[:-1][block.run_counts == 2] + 1] = -np.inf

    def splits(runs: Ints) -> SplitMaker:
        features, codes = block.features[pair[runs]], block.codes[runs]
        return lambda k: Partition(features.item(k), ((codes.item(k),),), has_rest=True)

    yield Offers(
        everyone, block.run_counts, gains, lambda runs: _info(block, everyone, block.run_weights[runs]), splits
    )


def subsets(block: Block) -> Iterator[Offers]:
    """Sorted by mean, or by share of one of two classes, the best subset is a prefix. More classes need more tries."""
    if block.sums.is_regression or block.sums.width <= 2:
        yield _prefixes(block)
        return
    is_few = block.run_counts <= MOST_ENUMERATED
    if not is_few.all():
        offers = _prefixes(block)
        offers.gains[is_few[block.run_pair]] = -np.inf
        yield offers
    for count in np.unique(block.run_counts[is_few & (block.run_counts > 1)]).tolist():
        pairs = np.flatnonzero(block.run_counts == count)
        step = max(1, 2**18 // (block.sums.width << count))
        for start in range(0, len(pairs), step):
            yield _every_subset(block, pairs[start : start + step], count)


SPLITTERS = {"multiway": multiway, "one_vs_rest": one_vs_rest, "subset": subsets}


def _prefixes(block: Block) -> Offers:
    sums = block.sums
    # Which of the sums orders the categories: the target's, or that of the node's majority class.
    leading = np.ones(len(block), dtype=np.int64) if sums.is_regression else leaders(block.known.T * 1.0).argmax(1)
    means = np.concatenate(
        [
            own[leading[block.run_pair[runs]], runs - runs[0]] / (sums.weight(own) + TINY)
            for runs, own in block.run_sums()
        ]
    )
    places = np.lexsort((means, block.run_pair)).argsort()
    ordered = block.reordered(places)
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
    """Categories by subsets: 1 where the subset holds the category. The last category is in none."""
    return (np.arange(1, 2 ** (count - 1)) >> np.arange(count)[:, None]) & 1


def _every_subset(block: Block, pairs: Ints, count: int) -> Offers:
    member = _memberships(count)
    tries = member.shape[1]
    runs = block.run_bounds[pairs, None] + np.arange(count)
    own = block.sums_of(runs.ravel()).reshape(-1, count)
    left = (own.astype(np.float64) @ member).astype(np.int64).reshape(block.sums.width, -1)
    owner = pairs.repeat(tries)
    gains = _gains(block, owner, left)
    gains[~_leaves_enough(block, (block.run_sizes[runs] @ member).ravel(), block.sizes[owner])] = -np.inf
    codes, features = block.codes[runs], block.features[pairs]

    def split_info(offers: Ints) -> Floats:
        return _info(block, pairs, (block.run_weights[runs] @ member).ravel()[offers])

    def splits(offers: Ints) -> SplitMaker:
        def make(k: int) -> Split:
            pair, subset = divmod(offers.item(k), tries)
            inside = member[:, subset] == 1
            return Partition.in_two(features.item(pair), codes[pair, inside].tolist(), codes[pair, ~inside].tolist())

        return make

    return Offers(pairs, np.full(len(pairs), tries), gains, split_info, splits)


def _after_each_run(block: Block, splits: Callable[[Ints], SplitMaker], allowed: Bools | None = None) -> Offers:
    sums, everyone = block.sums, np.arange(len(block))
    known, loss = block.for_runs(sums.measurable(block.known)), sums.training.recipe.measure.loss
    remaining = np.empty(len(block.run_ends))
    for runs, running in block.running_sums():
        left = sums.measurable(running)
        np.add(loss(left), loss(known - left), out=remaining[runs])
    gains = np.subtract(block.for_runs(sums.loss(block.known)), remaining, out=remaining)
    gains /= block.for_runs(block.totals)
    gains[block.run_bounds[1:] - 1] = -np.inf
    if allowed is None and sums.training.recipe.min_samples_leaf > 1:
        rows = block.run_ends + 1 - block.for_runs(block.bounds[:-1])
        allowed = _leaves_enough(block, rows, block.for_runs(block.sizes))
    if allowed is not None:
        gains[~allowed] = -np.inf
    return Offers(
        everyone, block.run_counts, gains, lambda at: _info(block, everyone, block.weights_so_far[at]), splits
    )


def _gains(block: Block, pairs: Ints, left: Ints) -> Floats:
    sums = block.sums
    remaining = sums.loss(left) + sums.loss(block.known[:, pairs] - left)
    return (sums.loss(block.known)[pairs] - remaining) / block.totals[pairs]


def _leaves_enough(block: Block, left: Ints, known: Ints) -> Bools:
    return np.minimum(left, known - left) >= block.sums.training.recipe.min_samples_leaf


def _info(block: Block, pairs: Ints, left: Floats) -> Floats:
    """The split information of two branches, with the gaps as a third part."""
    known, whole = block.known_weights[pairs], block.sums.node_weights[block.nodes[pairs]]
    return ENTROPY.impurity(np.maximum([left, known - left, whole - known], 0))

"""These splitters score splits as XGBoost's exact method does (Chen and Guestrin 2016, algorithms 1 and 3).

Every cut is tried twice: with the missing values in the second branch, and then in the first. So are the two cuts that
set the missing values against all the others. The first of equal gains wins, so the order is XGBoost's own:

    runs         a   b   c
    candidates   a|bc?   ab|c?   abc|?   ab?|c   a?|bc   ?|abc
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.sums import GradientSums
from treeviz.engine.search.blocks import RunBlock
from treeviz.engine.search.splitters import CandidateSplits, SplitMaker, sorted_by_mean
from treeviz.engine.split_rules import MIN_LOSS_CHANGE, XGBoostRules
from treeviz.engine.splits import Partition, Presence, Split, Threshold

MAX_FLOAT32 = float(np.finfo(np.float32).max)

# It takes a feature, the values of a pair's runs, how many of those take the first branch, and where missing ones go.
Cutter = Callable[[int, Floats, int, int], Split]


def _threshold(feature: int, values: Floats, count: int, missing: int) -> Split:
    """Place a threshold where XGBoost does: midway in 32 bits, or well beyond the last value."""
    near = values[max(0, count - 1) : count + 1]
    if np.abs(near).max() > MAX_FLOAT32 / 4:
        return replace(Threshold.between(feature, *near), missing=missing) if len(near) == 2 else Presence(feature)
    first, last = near[[0, -1]].astype(np.float32)
    beyond = (abs(last) + np.float32(MIN_LOSS_CHANGE)) * (1 if count else -1)
    split = Threshold.in_32_bits(feature, float((first + last) / 2 if len(near) == 2 else last + beyond), True)
    if len(near) == 2 and not near[0] <= split.bound < near[1]:  # 32 bits cannot tell the two apart
        return replace(Threshold.between(feature, *near), missing=missing)
    return replace(split.rounded_among(near), missing=missing)


def _partition(feature: int, codes: Floats, count: int, missing: int) -> Split:
    if count in (0, len(codes)):
        return Presence(feature)
    return Partition(feature, (tuple(sorted(map(int, codes[:count]))),), True, missing)


def _cuts(block: RunBlock, cut: Cutter) -> CandidateSplits:
    rules, sums, table = block.recipe.rules, block.sums, block.training.table
    assert isinstance(rules, XGBoostRules) and isinstance(sums, GradientSums)
    pair, runs = block.run_pair, np.arange(block.run_count)
    starts, stops = block.run_bounds[pair], block.run_bounds[pair + 1]
    whole, known = sums.of_nodes[:, block.nodes[pair]], block.known[:, pair]
    through = np.hstack(list(block.running_sums()))
    before = np.where(runs == starts, 0, np.roll(through, 1, axis=1))
    units, lacks_values = sums.units[:, block.nodes[pair]], (whole != known).any(axis=0)

    def gains_of(first: Ints, is_tried: np.ndarray) -> Floats:
        own, node = first[::-1] * units, whole[::-1] * units
        is_allowed = is_tried & rules.is_heavy_enough(np.minimum(own[1], node[1] - own[1]))
        return np.where(is_allowed, rules.gain(own, node), -np.inf)

    # XGBoost goes upwards only through a column that has missing values and more than one value, at whatever node.
    goes_up = (table.has_missing & (table.rank_counts > 1))[block.features[pair]]
    gains = np.empty(2 * len(runs))
    gains[starts + runs] = gains_of(through, goes_up & (lacks_values | (runs < stops - 1)))
    gains[starts + 2 * stops - 1 - runs] = gains_of(before + whole - known, lacks_values | (runs > starts))

    def splits(picked: Ints) -> SplitMaker:
        values, bounds, features, pairs = block.values(runs), block.run_bounds, block.features, pair[picked // 2]

        def make(k: int) -> Split:
            start, stop = bounds[pairs[k] : pairs[k] + 2].tolist()
            place, size = picked.item(k) - 2 * start, stop - start
            count, missing = (place + 1, 1) if place < size else (2 * size - 1 - place, 0)
            return cut(features.item(pairs[k]), values[start:stop], count, missing)

        return make

    return CandidateSplits(np.arange(len(block)), 2 * block.run_counts, gains, np.zeros_like, splits)


def gradient_thresholds(block: RunBlock) -> Iterator[CandidateSplits]:
    yield _cuts(block, _threshold)


def gradient_order(block: RunBlock) -> Iterator[CandidateSplits]:
    """Yield the cuts of an ordinal feature. A category that the node lacks takes the side of its place in the order."""

    def cut(feature: int, codes: Floats, count: int, missing: int) -> Split:
        if count in (0, len(codes)):
            return Presence(feature)
        categories = len(features[feature].categories)
        return replace(Partition.between(feature, codes[count - 1], codes[count], categories), missing=missing)

    features = block.training.table.schema.features
    yield _cuts(block, cut)


def gradient_subsets(block: RunBlock) -> Iterator[CandidateSplits]:
    """Sort the categories by G / H, and cut them as if they were numbers. XGBoost's other methods do the same."""
    yield _cuts(sorted_by_mean(block), _partition)

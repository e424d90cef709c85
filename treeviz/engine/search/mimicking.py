"""This module finds each node's surrogates as rpart does: it searches the other features with the branch as the class.

A split's agreement is the weight of the rows that it sends the way that the node's own split does.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.sums import ClassSums
from treeviz.engine.routing import Frontier
from treeviz.engine.search.blocks import RunBlock
from treeviz.engine.search.counting import blocks
from treeviz.engine.splits import NO_BRANCH, Partition, Split, Threshold, branches_of
from treeviz.engine.surrogates import Surrogate, Surrogates
from treeviz.engine.training import Training
from treeviz.numerics import TINY, TOLERANCE

MAX_SURROGATES = 5
MIN_ROWS = 2  # on each side, or a feature could beat the larger side by a row's luck
UNPLACED = 2  # the class of a row that the node's own split cannot place

Mimic = tuple[int, Threshold | Partition, bool, int]  # a pair's place in its block, a split, its reversal and agreement


def _sides(training: Training, frontier: Frontier, splits: Sequence[Split]) -> Ints:
    values = frontier.values(training.table.x, np.array([split.feature for split in splits]))
    sides = branches_of(splits, values, frontier.sizes)
    is_binary = np.array([split.branches == 2 for split in splits])[frontier.owner]
    return np.where(np.isnan(values) | (sides == NO_BRANCH) | ~is_binary, UNPLACED, sides)


def _rows_by_run(block: RunBlock, sides: Ints) -> Floats:
    """Count each run's rows on either side, as sides by runs."""
    copies = block.training.table.copies[block.frontier.rows]
    return np.array([block.run_totals((copies * (sides == side)).take) for side in (0, 1)])


def _in_order(block: RunBlock, sides: Ints, to_beat: Ints) -> Iterator[Mimic]:
    """Yield the lowest cut that agrees most, for each pair of a numeric or ordered feature."""
    table, firsts = block.training.table, block.run_bounds[:-1]
    below, known = np.concatenate(list(block.running_sums()), axis=1), block.known[:, block.run_pair]
    as_is, turned = below[0] + known[1] - below[1], below[1] + known[0] - below[0]
    rows = _rows_by_run(block, sides).sum(axis=0)
    rows_below = rows.cumsum() - (rows.cumsum() - rows)[firsts][block.run_pair]
    rows_above = np.add.reduceat(rows, firsts)[block.run_pair] - rows_below
    agreements = np.where(np.minimum(rows_below, rows_above) >= MIN_ROWS, np.maximum(as_is, turned), 0)
    most = np.maximum.reduceat(agreements, firsts)
    leading = np.flatnonzero(agreements == most[block.run_pair])
    pairs = np.flatnonzero(most > to_beat[block.nodes])
    runs = leading[leading.searchsorted(firsts[pairs])]
    for pair, run, low, high in zip(
        pairs.tolist(), runs.tolist(), block.values(runs).tolist(), block.values(runs + 1).tolist(), strict=True
    ):
        feature = block.features.item(pair)
        split = (
            Partition.between(feature, low, high, len(table.schema.features[feature].categories))
            if table.is_categorical[feature]
            else block.recipe.rules.threshold(table, feature, low, high)
        )
        yield pair, split, bool(turned[run] > as_is[run]), most.item(pair)


def _by_category(block: RunBlock, sides: Ints, to_beat: Ints, rights: Ints) -> Iterator[Mimic]:
    """Yield, for each pair, the split that sends each category the way that most of its rows go.

    A category that is evenly divided joins the larger side or, between equals, the right one.
    """
    own, firsts = np.concatenate([sums for _, sums in block.run_sums()], axis=1), block.run_bounds[:-1]
    usual = np.where(block.known[0] == block.known[1], rights[block.nodes], block.known[1] > block.known[0])
    taken = np.where(own[0] == own[1], usual[block.run_pair], own[1] > own[0])
    rows, runs = _rows_by_run(block, sides), np.arange(block.run_count)
    agreeing, others = (np.add.reduceat(rows[side, runs], firsts) for side in (taken, 1 - taken))
    agreements = np.add.reduceat(own[taken, runs], firsts)
    taken[~rows.any(axis=0)] = NO_BRANCH
    beats_larger = agreements > to_beat[block.nodes]
    # For categories, rpart asks for `MIN_ROWS` that agree and as many that do not.
    for pair in np.flatnonzero(beats_larger & (np.minimum(agreeing, others) >= MIN_ROWS)).tolist():
        codes, side = (each[slice(*block.run_bounds[pair : pair + 2])] for each in (block.codes, taken))
        groups = tuple(tuple(codes[side == branch].tolist()) for branch in (0, 1))
        yield pair, Partition(block.features.item(pair), groups), False, agreements.item(pair)


def right_sides(training: Training, frontier: Frontier, splits: Sequence[Split]) -> Ints:
    """Return the branch of each node that rpart puts on the right: that of the higher mean target, or class number."""
    sides = _sides(training, frontier, splits)
    weights, y = training.for_search.weights(frontier), training.table.y[frontier.rows]
    shares = [weights * (sides == side) for side in (0, 1)]
    first, second = (frontier.totals(each / (frontier.totals(each) + TINY)[frontier.owner] * y) for each in shares)
    return (second > first).astype(np.int64)


def find_surrogates(training: Training, frontier: Frontier, splits: Sequence[Split]) -> list[Surrogates]:
    """Return the surrogates of each node: the few best splits that agree more than the larger side does."""
    table, sides = training.table, _sides(training, frontier, splits)
    sums = ClassSums(sides * 1.0, training.weights(frontier), frontier, False, UNPLACED + 1)
    placed, larger = sums.of_nodes[:UNPLACED].sum(axis=0), sums.of_nodes[:UNPLACED].max(axis=0)
    to_beat, rights = larger + (TOLERANCE * placed).astype(np.int64), right_sides(training, frontier, splits)
    others = np.arange(len(table.x)) != np.array([split.feature for split in splits])[:, None]
    has_order = ~table.is_categorical | table.is_ordinal
    found: list[list[Surrogate]] = [[] for _ in splits]
    for kind in (has_order, ~has_order):
        for block in blocks(training, frontier, sums, others & kind):
            mimics = (
                _in_order(block, sides, to_beat) if kind is has_order else _by_category(block, sides, to_beat, rights)
            )
            for pair, split, is_reversed, agreeing in mimics:
                node = block.nodes.item(pair)
                whole, usual = placed.item(node), larger.item(node)
                found[node].append(
                    Surrogate(split, is_reversed, agreeing / whole, (agreeing - usual) / (whole - usual))
                )
    return [
        tuple(sorted(own, key=lambda each: (-round(each.agreement, 12), each.split.feature))[:MAX_SURROGATES])
        for own in found
    ]

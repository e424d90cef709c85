"""This module builds histograms of a node's rows along one feature."""

from collections.abc import Collection
from dataclasses import dataclass
from math import floor

import numpy as np

from treeviz.arrays import Floats
from treeviz.engine.routing import Frontier, descend
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.calculation import binned, groups


@dataclass(frozen=True)
class Histogram:
    edges: Floats  # empty for categories
    codes: list[int]  # the commonest categories; empty for numbers
    weights: Floats  # bins by classes; one column for regression
    means: list[float]  # the target's mean in each bin, for regression
    bins_below: int = 0  # how many bins lie below the threshold


def _edges(values: Floats, bound: float, bins: int, by_whole_numbers: bool) -> tuple[Floats, int]:
    """Return the edges of the bins, and how many bins lie below the threshold."""
    low, high = values.min(initial=bound), values.max(initial=bound)
    if by_whole_numbers and high / 2 - low / 2 < bins / 2 and abs(high) < 2**50 and not (values % 1).any():
        return np.arange(floor(low), floor(high) + 2) - 0.5, floor(bound) - floor(low) + 1
    share = (bound / 2 - low / 2) / ((high / 2 - low / 2) or 1)
    below = int(np.clip(round(share * bins), 1, bins - 1))
    halves = np.linspace(low / 2, bound / 2, below + 1), np.linspace(bound / 2, high / 2, bins - below + 1)
    return 2 * np.concatenate([halves[0], halves[1][1:]]), below


def histogram(
    training: Training, frontier: Frontier, split: Split, bins: int, by_whole_numbers: bool = False
) -> Histogram:
    """Bin a node's rows along a split's feature. A threshold falls on an edge, so no bin holds rows of both branches.

    With `by_whole_numbers`, a feature of whole numbers gets a bin for each, if that takes no more than `bins`.
    """
    values = training.table.x[split.feature, frontier.rows]
    keep = ~np.isnan(values)
    edges: Floats = np.zeros(0)
    codes, below = list[int](), 0
    if split.as_threshold:
        edges, below = _edges(values[keep], split.as_threshold.bound, bins, by_whole_numbers)
        slots, bins = edges[1:-1].searchsorted(values), len(edges) - 1
    else:
        present, places = np.unique(values[keep], return_inverse=True)
        sizes = np.bincount(places, training.table.copies[frontier.rows[keep]])
        commonest = np.sort(present[np.argsort(-sizes, kind="stable")[:bins]])
        keep, codes, bins = np.isin(values, commonest), commonest.astype(int).tolist(), len(commonest)
        slots = commonest.searchsorted(values)
    in_bins = groups(training, binned(frontier, np.where(keep, slots, -1), bins))
    weights = np.array([each.counts or (each.weight,) for each in in_bins]) if bins else np.zeros((0, 1))
    return Histogram(edges, codes, weights, [each.mean for each in in_bins], below)


def histograms(training: Training, tree: Tree, shown: Collection[int], bins: int) -> dict[int, Histogram]:
    """Return a histogram for each shown node that splits a number at a threshold."""
    top = tree.changed({index: tree.nodes[index].as_leaf(Reason.OPEN) for index in tree.splits if index not in shown})
    by_node = {}
    for frontier, _ in descend(top, training.table.x, training.root):
        for index in frontier.nodes.tolist():
            split = top.nodes[index].split
            if split and split.as_threshold:
                by_node[index] = histogram(
                    training, frontier.only(frontier.nodes == index), split, bins, by_whole_numbers=True
                )
    return by_node

"""How a node's rows lie along one feature."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats
from treeviz.engine.routing import Layer, descend
from treeviz.engine.splits import Presence, Split, Threshold
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.calculation import binned, groups, values_at


@dataclass(frozen=True)
class Histogram:
    edges: Floats  # empty for categories
    codes: list[int]  # of the commonest categories; empty for numbers
    weights: Floats  # bins by classes; one column for regression
    means: list[float]  # of the target in each bin, for regression
    bins_below: int = 0  # the threshold


def histogram(training: Training, layer: Layer, split: Split, bins: int) -> Histogram:
    """A threshold falls on an edge, so that no bin holds rows of both branches."""
    values = values_at(training, layer, split.feature)
    keep = ~np.isnan(values)
    edges, codes, below = np.zeros(0), list[int](), 0
    if isinstance(split, Threshold):
        low, high = values[keep].min(initial=split.bound), values[keep].max(initial=split.bound)
        share = (split.bound / 2 - low / 2) / ((high / 2 - low / 2) or 1)
        below = int(np.clip(round(share * bins), 1, bins - 1))
        halves = (
            np.linspace(low / 2, split.bound / 2, below + 1),
            np.linspace(split.bound / 2, high / 2, bins - below + 1),
        )
        edges = 2 * np.concatenate([halves[0], halves[1][1:]])
        slots = edges[1:-1].searchsorted(values)
    else:
        present, places = np.unique(values[keep], return_inverse=True)
        sizes = np.bincount(places, training.table.copies[layer.rows[keep]])
        commonest = np.sort(present[np.argsort(-sizes, kind="stable")[:bins]])
        keep, codes, bins = np.isin(values, commonest), commonest.astype(int).tolist(), len(commonest)
        slots = commonest.searchsorted(values)
    found = groups(training, binned(layer, np.where(keep, slots, -1), bins))
    weights = np.array([each.counts or (each.weight,) for each in found]) if bins else np.zeros((0, 1))
    return Histogram(edges, codes, weights, [each.mean for each in found], below)


def histograms(training: Training, tree: Tree, shown: Collection[int], bins: int) -> dict[int, Histogram]:
    """For the shown nodes that split on a feature's values."""
    top = tree.changed({index: tree.nodes[index].as_leaf(Reason.OPEN) for index in tree.splits if index not in shown})
    found = {}
    for layer, _ in descend(top, training.table.x, training.root):
        for index in layer.nodes.tolist():
            if (split := top.nodes[index].split) and not isinstance(split, Presence):
                found[index] = histogram(training, layer.only(layer.nodes == index), split, bins)
    return found

"""A tree from the arrays of a fitted scikit-learn tree."""

from typing import Any

import numpy as np

from treeviz.engine.routing import descend
from treeviz.engine.splits import Threshold
from treeviz.engine.training import Training
from treeviz.engine.tree import Node, Reason, Tree
from treeviz.numerics import TOLERANCE, leaders

_LARGEST = float(np.finfo(np.float32).max)


def _threshold(feature: int, value: float) -> Threshold:
    """scikit-learn rounds a row to 32 bits before it compares. The slack sends the same rows the same way."""
    if value >= _LARGEST:  # a split on having a value at all
        return Threshold(feature, _LARGEST, _LARGEST)
    low = np.float32(value)
    low = np.nextafter(low, np.float32(-np.inf)) if float(low) > value else low
    bound = float(low) / 2 + float(np.nextafter(low, np.float32(np.inf))) / 2
    bound = bound if np.float32(bound) == low else float(np.nextafter(bound, -np.inf))
    return Threshold(feature, value, float(f"{value:.7g}"), bound - value)


def _shares(values: np.ndarray) -> np.ndarray:
    """scikit-learn lets rounding break a tie between classes, so such a lead is widened until it counts here too."""
    if leaders(values).argmax() != values.argmax():
        values[values.argmax()] *= 1 + 10 * TOLERANCE
    return values / values.sum()


def imported(training: Training, source: Any) -> Tree:
    schema, nodes = training.table.schema, []
    columns = (source.children_left, source.children_right, source.feature, source.threshold, source.impurity)
    sizes = zip(
        source.n_node_samples.tolist(), source.weighted_n_node_samples.tolist(), source.value[:, 0].copy(), strict=True
    )
    for (rows, weight, values), (left, right, feature, threshold, impurity) in zip(
        sizes, zip(*(c.tolist() for c in columns), strict=True), strict=True
    ):
        node = Node(rows, weight, tuple((_shares(values) if schema.classes else values).tolist()), 0.0, Reason.IMPORTED)
        if left >= 0:
            node = node._replace(split=_threshold(feature, threshold), children=(left, right))
        nodes.append(node._replace(reason=Reason.PURE) if left < 0 and impurity <= 0 else node)
    if not schema.classes:
        # The model's own impurity is a variance under only one of its criteria.
        for layer, _ in descend(Tree(schema, training.recipe, tuple(nodes)), training.table.x):
            for index, spread in zip(layer.nodes.tolist(), training.summary(layer).spreads.tolist(), strict=True):
                nodes[index] = nodes[index]._replace(spread=spread)
    return Tree(schema, training.recipe, tuple(nodes)).compacted()

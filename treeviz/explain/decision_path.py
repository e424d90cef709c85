"""One row's way through a tree."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats
from treeviz.engine.prediction import answers
from treeviz.engine.routing import descend
from treeviz.engine.tree import Tree


@dataclass(frozen=True)
class DecisionPath:
    tree: Tree
    row: Floats
    parts: dict[int, float]  # how much of the row reaches each node, in the order of a depth-first walk
    ends: list[int]  # leaves, and nodes with no branch for the row's category
    answer: Floats
    prediction: float


def decision_path(tree: Tree, row: Floats) -> DecisionPath:
    parts, ends = dict[int, float](), list[int]()
    for layer, is_end in descend(tree, row[:, None]):
        nodes = layer.nodes[layer.owner]
        parts |= dict(zip(nodes.tolist(), layer.parts.tolist(), strict=True))
        ends += nodes[is_end].tolist()
    answer = answers(tree, row[:, None])
    in_order = {index: parts[index] for index in tree.depth_first() if index in parts}
    return DecisionPath(tree, row, in_order, ends, answer[0], tree.schema.target.decide(answer).item())


def typical_row(x: Floats, is_categorical: np.ndarray) -> Floats:
    """Each feature's median or commonest category: always a value that some row has."""
    row = np.full(len(x), np.nan)
    for feature, values in enumerate(x):
        if len(known := values[~np.isnan(values)]):
            commonest = is_categorical[feature]
            row[feature] = (
                np.bincount(known.astype(int)).argmax() if commonest else np.quantile(known, 0.5, method="lower")
            )
    return row

"""This module traces one row's path through a tree."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.table import Table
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
    for frontier, is_end in descend(tree, row[:, None]):
        nodes = frontier.nodes[frontier.owner]
        parts |= dict(zip(nodes.tolist(), frontier.parts.tolist(), strict=True))
        ends += nodes[is_end].tolist()
    answer = answers(tree, row[:, None])
    in_order = {index: parts[index] for index in tree.depth_first() if index in parts}
    return DecisionPath(tree, row, in_order, ends, answer[0], tree.schema.target.decide(answer).item())


def typical_row(table: Table) -> Floats:
    """Return each feature's lower median or commonest category, which is always a value that some row has."""
    row = np.full(len(table.x), np.nan)
    for feature, values in enumerate(table.x):
        is_known = ~np.isnan(values)
        known, counts = values[is_known], None if table.counts is None else table.counts[is_known]
        if len(known):
            row[feature] = (
                np.bincount(known.astype(int), counts).argmax()
                if table.is_categorical[feature]
                else np.quantile(known, 0.5, method="inverted_cdf", weights=counts)
            )
    return row

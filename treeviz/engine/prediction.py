"""A tree's answers for rows, and how good they are."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.criteria import leaders
from treeviz.engine.routing import descend
from treeviz.engine.tree import Tree


def answers(tree: Tree, x: Floats) -> Floats:
    """Rows by class shares, or by the one number. A row that divides gets the blend of where its parts end."""
    blend = np.zeros((x.shape[1], tree.answers.shape[1]))
    for layer, ends in descend(tree, x):
        np.add.at(blend, layer.rows[ends], tree.answers[layer.nodes[layer.owner[ends]]] * layer.parts[ends, None])
    return blend


def decide(schema: Schema, blend: Floats) -> Floats:
    """Answers as values of the target: the number, or the position of the leading class."""
    return blend[:, 0] if schema.is_regression else leaders(blend).argmax(axis=1).astype(np.float64)


def predict(tree: Tree, x: Floats) -> Floats:
    return decide(tree.schema, answers(tree, x))


def quality(schema: Schema, actual: Floats, predicted: Floats) -> float:
    """Accuracy, or R² for regression."""
    if not schema.is_regression:
        return float(np.mean(actual == predicted))
    scale = np.abs(actual).max() or 1.0
    actual, predicted = actual / scale, predicted / scale
    missed, total = np.sum((actual - predicted) ** 2), np.sum((actual - actual.mean()) ** 2)
    return float(1 - missed / total) if total else float(missed == 0)


def score(tree: Tree, table: Table) -> float:
    return quality(tree.schema, table.y, predict(tree, table.x))


@dataclass(frozen=True)
class Visits:
    """Every node that every row passes. Any cut-back of the tree can be scored from these, without routing again."""

    tree: Tree
    count: int
    nodes: Ints
    rows: Ints
    parts: Floats
    ends: Bools

    @classmethod
    def of(cls, tree: Tree, x: Floats) -> "Visits":
        pieces = [(layer.nodes[layer.owner], layer.rows, layer.parts, ends) for layer, ends in descend(tree, x)]
        nodes, rows, parts, ends = (np.concatenate(column) for column in zip(*pieces, strict=True))
        return cls(tree, x.shape[1], nodes, rows, parts, ends)

    def predict(self, is_cut: Bools) -> Floats:
        """With the marked nodes as leaves. The descendants of a marked node must be marked too."""
        is_reached = ~is_cut[self.tree.parents]
        is_reached[0] = True
        last = is_reached[self.nodes] & (self.ends | is_cut[self.nodes])
        blend = np.zeros((self.count, self.tree.answers.shape[1]))
        np.add.at(blend, self.rows[last], self.tree.answers[self.nodes[last]] * self.parts[last, None])
        return decide(self.tree.schema, blend)


def importances(tree: Tree) -> Floats:
    """Each feature's share of the impurity that the tree's splits remove."""
    removed, losses = np.zeros(len(tree.schema.features)), tree.relative_losses.tolist()
    for node, loss in zip(tree.nodes, losses, strict=True):
        if node.split:
            removed[node.split.feature] += max(0.0, loss - sum(losses[child] for child in node.children))
    return removed / (removed.sum() or 1)

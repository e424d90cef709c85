"""This module computes a tree's predictions, its score and the importance of its features."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.table import Table
from treeviz.engine.routing import descend
from treeviz.engine.tree import Tree


def _add_to_rows(blend: Floats, rows: Ints, amounts: Floats) -> None:
    """Do `blend[rows] += amounts`, where a row may come twice. `add.at` is quick only on a flat array."""
    width = blend.shape[1]
    np.add.at(blend.reshape(-1), (rows[:, None] * width + np.arange(width)).ravel(), amounts.ravel())


def answers(tree: Tree, x: Floats) -> Floats:
    """Return each row's class shares, or its predicted number.

    A row that a missing value divides gets the weighted mean of the nodes where its parts end.
    """
    blend = np.zeros((x.shape[1], tree.answers.shape[1]))
    for frontier, ends in descend(tree, x):
        if ends.any():
            nodes = frontier.nodes.repeat(frontier.sizes)[ends]
            _add_to_rows(blend, frontier.rows[ends], tree.answers.take(nodes, axis=0) * frontier.parts[ends][:, None])
    return blend


def predict(tree: Tree, x: Floats) -> Floats:
    return tree.schema.target.decide(answers(tree, x))


def end_nodes(tree: Tree, x: Floats) -> Ints:
    """Return the node where each row ends.

    A divided row ends with its heaviest part, and on a tie at the first node.
    """
    heaviest, found = np.full(x.shape[1], -1.0), np.zeros(x.shape[1], dtype=np.int64)
    for frontier, ends in descend(tree, x):
        nodes, rows, parts = frontier.nodes[frontier.owner[ends]], frontier.rows[ends], frontier.parts[ends].round(12)
        found[rows[parts > heaviest[rows]]] = len(tree)  # these rows have a heavier part than any so far
        np.maximum.at(heaviest, rows, parts)
        leads = parts == heaviest[rows]
        np.minimum.at(found, rows[leads], nodes[leads])
    return found


def score(tree: Tree, table: Table) -> float:
    return tree.schema.target.score(table.outcomes, predict(tree, table.x))


@dataclass(frozen=True)
class Visits:
    """This lists every node that every row passes, so that any pruning can be scored without routing again."""

    tree: Tree
    count: int
    nodes: Ints
    rows: Ints
    parts: Floats
    ends: Bools

    @classmethod
    def of(cls, tree: Tree, x: Floats) -> "Visits":
        pieces = [
            (frontier.nodes[frontier.owner], frontier.rows, frontier.parts, ends) for frontier, ends in descend(tree, x)
        ]
        nodes, rows, parts, ends = (np.concatenate(column) for column in zip(*pieces, strict=True))
        return cls(tree, x.shape[1], nodes, rows, parts, ends)

    def sums(self, of_rows: Floats) -> Floats:
        """Sum a value of each row over the rows that reach each node."""
        return np.bincount(self.nodes, self.parts * of_rows[self.rows], len(self.tree)).astype(np.float64)

    def predict(self, is_cut: Bools) -> Floats:
        """Predict as if the marked nodes were leaves. The descendants of a marked node must be marked too."""
        is_reached = ~is_cut[self.tree.parents]
        is_reached[0] = True
        last = is_reached[self.nodes] & (self.ends | is_cut[self.nodes])
        blend = np.zeros((self.count, self.tree.answers.shape[1]))
        _add_to_rows(blend, self.rows[last], self.tree.answers[self.nodes[last]] * self.parts[last, None])
        return self.tree.schema.target.decide(blend)


def impurity_removed(tree: Tree) -> Floats:
    """Return the impurity that the splits on each feature remove. For regression the unit is the root's variance."""
    losses, splits = tree.relative_losses, tree.splits
    below = np.bincount(tree.parents[1:], losses[1:], len(tree))
    features = [node.split.feature for node in tree.nodes if node.split]
    return np.bincount(features, np.maximum(losses - below, 0)[splits], len(tree.schema.features)).astype(float)


def importances(tree: Tree) -> Floats:
    """Return each feature's share of the impurity that the tree's splits remove."""
    removed = impurity_removed(tree)
    return removed / (removed.sum() or 1)

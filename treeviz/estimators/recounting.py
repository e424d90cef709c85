"""This module finds the row weights that give an imported tree's own counts, so that the tree can be explained."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral

import numpy as np

from treeviz.arrays import Floats
from treeviz.engine.routing import descend
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree


def _draws(training: Training, seed: object, root_weight: float) -> Iterator[Floats | None]:
    """Yield the given weights, and then each sample that a forest could have drawn for a member with this seed."""
    table, given = training.table, training.sample_weight
    yield given
    if not isinstance(seed, Integral):
        return
    count, weights = len(table), np.ones(len(table)) if given is None else given
    balanced = [weights * count / np.bincount(table.labels)[table.labels]] if table.schema.classes else []
    for size in dict.fromkeys((count, min(round(root_weight), 100 * count))):
        yield np.bincount(np.random.RandomState(int(seed)).randint(0, count, size), minlength=count) * weights
        for chances in (weights, *balanced):
            drawn = np.random.RandomState(int(seed)).choice(count, size, p=chances / chances.sum())
            yield np.bincount(drawn, minlength=count).astype(np.float64)


def _with_class_weights(training: Training, tree: Tree) -> Training:
    """Apply the class weights that the root's counts imply, since a forest does not pass them to its members."""
    counts, wanted = training.summary(training.root).counts[0], tree.nodes[0].counts
    if not tree.schema.classes or np.allclose(counts, wanted):
        return training
    factors = np.divide(wanted, counts, out=np.ones_like(counts), where=counts > 0)[training.table.labels]
    return replace(training, sample_weight=factors * (1 if training.sample_weight is None else training.sample_weight))


def _gives_the_counts(training: Training, tree: Tree) -> bool:
    scale = np.abs(tree.answers).max()
    for frontier, _ in descend(tree, training.table.x, training.root):
        nodes, found = [tree.nodes[index] for index in frontier.nodes.tolist()], training.summary(frontier)
        if frontier.sizes.tolist() != [node.rows for node in nodes]:
            return False
        if not np.allclose(found.weights, [node.weight for node in nodes], atol=0):
            return False
        if tree.statistic == "mean" and not np.allclose(found.answers, tree.answers[frontier.nodes], atol=1e-7 * scale):
            return False
    return True


def recounted(training: Training, tree: Tree, seed: object) -> Training | None:
    """Return the training rows with weights that reproduce the tree's counts, or None if none are found."""
    for weights in _draws(training, seed, tree.nodes[0].weight):
        drawn = replace(training, sample_weight=weights)
        if len(drawn.root.rows) != tree.nodes[0].rows:
            continue
        weighted = _with_class_weights(drawn, tree)
        if _gives_the_counts(weighted, tree):
            return weighted
    return None

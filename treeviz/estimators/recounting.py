"""This module finds the row weights that give an imported tree's own counts, so that the tree can be explained."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.recipes import Recipe
from treeviz.engine.routing import descend
from treeviz.engine.settings import make_recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree, with_scores
from treeviz.errors import TreevizError
from treeviz.importing.source import Nodes
from treeviz.messages import msg

_CRITERIA = {"gini": "gini", "entropy": "entropy", "log_loss": "entropy"}
_WITHOUT_VARIANCE = ("absolute_error", "poisson")  # Under these criteria, a node's impurity is not its variance.
OTHER_ROWS = msg(
    "X and y do not give the model's own counts, so its nodes cannot be worked out from them. Pass from_sklearn the "
    "rows that the model was fitted on, and any sample_weight."
)


def recipe_of(model: Any, schema: Schema) -> Recipe:
    weights = getattr(model, "class_weight", None)
    if isinstance(weights, dict):
        labels = zip(model.classes_.tolist(), schema.classes, strict=False)
        weights = {label: weights[own] for own, label in labels if own in weights}
    criterion = _CRITERIA.get(model.criterion, "squared_error")
    limits = {
        "min_samples_leaf": max(1, model.min_samples_leaf),
        "min_weight_fraction_leaf": model.min_weight_fraction_leaf,
    }
    return make_recipe(schema, "cart", criterion=criterion, class_weight=weights, **limits)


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


def _recounted(training: Training, tree: Tree, seed: object) -> Training | None:
    """Return the training rows with weights that reproduce the tree's counts, or None if none are found."""
    for weights in _draws(training, seed, tree.nodes[0].weight):
        drawn = replace(training, sample_weight=weights)
        if len(drawn.root.rows) != tree.nodes[0].rows:
            continue
        weighted = _with_class_weights(drawn, tree)
        if _gives_the_counts(weighted, tree):
            return weighted
    return None


def _with_spreads(tree: Tree, training: Training) -> Tree:
    """Compute each node's spread from its rows."""
    frontiers = (frontier for frontier, _ in descend(tree, training.table.x, training.root))
    spreads = (zip(each.nodes.tolist(), training.summary(each).spreads.tolist(), strict=True) for each in frontiers)
    return tree.changed({index: tree.nodes[index]._replace(spread=s) for some in spreads for index, s in some})


def _has_fractional_weights(tree: Tree) -> bool:
    return any(node.weight % 1 for node in tree.nodes)


def counted_tree(model: Any, tree: Tree, given: Training) -> tuple[Tree, Training | None]:
    """Return a tree with the figures that its rows give, and those rows with their weights if they can be found."""
    training, has_classes = _recounted(given, tree, model.random_state), bool(tree.schema.classes)
    if training is None and has_classes and getattr(model, "monotonic_cst", None) is not None:
        raise TreevizError(msg("monotonic_cst has changed the model's probabilities, so its counts cannot be shown."))
    if not has_classes and (training or model.criterion in _WITHOUT_VARIANCE):
        tree = _with_spreads(tree, training or given)
    if training is None and not has_classes and tree.statistic == "mean":
        tree = replace(tree, statistic="other")
    is_weighted = training.has_fractional_weights if training else _has_fractional_weights(tree)
    return replace(tree, has_fractional_weights=is_weighted).compacted(), training


def member_tree(member: Any, nodes: Nodes, schema: Schema) -> Tree:
    """Return a tree of a forest. Its rows are not looked for, so it shows only the figures that it holds."""
    tree = Tree(schema, recipe_of(member, schema), tuple(nodes)).compacted()
    tree = replace(tree, has_fractional_weights=_has_fractional_weights(tree))
    is_of_means = member.criterion not in _WITHOUT_VARIANCE and getattr(member, "monotonic_cst", None) is None
    return tree if is_of_means else with_scores(tree, tree.answers[:, 0])


def member_training(member: Any, tree: Tree, table: Table, weights: Floats | None) -> Training:
    training = _recounted(Training(table, tree.recipe, weights), tree, member.random_state)
    if training is None:
        raise TreevizError(OTHER_ROWS)
    return training

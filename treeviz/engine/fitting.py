"""This module runs a recipe from start to end: it grows the tree and then prunes it."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from treeviz.data.table import Table
from treeviz.engine.best_first import BestFirst
from treeviz.engine.growth import Grower
from treeviz.engine.progress import Progress, part_of, silent
from treeviz.engine.pruning import cost_complexity, rpart
from treeviz.engine.pruning.chi_squared import chi_squared
from treeviz.engine.pruning.pessimistic import pessimistic
from treeviz.engine.pruning.validation import METHODS
from treeviz.engine.search.sampling import Sampler
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.errors import TreevizError
from treeviz.messages import msg

COLLAPSE_MARGIN = 1e-3  # in errors; a split that saves less counts as saving none


def collapsed(tree: Tree, spared: Container[int] = ()) -> Tree:
    """Undo the splits that save no training error, if the recipe's rules ask for that, as J48's do."""
    if not tree.recipe.rules.collapses:
        return tree
    costs = tree.schema.target.cost_matrix
    cheapest = costs[costs > 0].min(initial=np.inf)  # so that the margin does not depend on the costs' unit
    as_leaf = [tree.errors(node) / cheapest for node in tree.nodes]
    as_subtree = tree.totals(as_leaf)
    undone = [k for k in tree.splits if as_subtree[k] >= as_leaf[k] - COLLAPSE_MARGIN and k not in spared]
    return tree.cut(undone, Reason.COLLAPSED) if undone else tree


def grow(training: Training, progress: Progress = silent) -> Tree:
    """Grow a tree without pruning it."""
    return grow_together(training, progress)[0]


def grow_together(training: Training, progress: Progress = silent, sampler: Sampler | None = None) -> list[Tree]:
    """Grow a tree for each set of weights. With `max_leaf_nodes`, the training may have only one set."""
    grower, leaves = Grower(training, sampler=sampler), training.recipe.max_leaf_nodes
    if leaves is not None:
        return [collapsed(BestFirst(grower, [(training.root, 0)]).tree(leaves, progress))]
    grower.grow(training.root, 0, progress)
    return [collapsed(tree) for tree in grower.trees]


def _grow_to_prune(training: Training, progress: Progress) -> Tree:
    """Grow a tree without the splits that rpart's pruning is sure to cut, unless they count towards a limit on size."""
    recipe = training.recipe
    if not recipe.prunes_as_rpart or recipe.max_leaf_nodes or recipe.max_nodes:
        return grow(training, progress)
    grower = Grower(training, is_hopeless=partial(rpart.is_hopeless, training))
    grower.grow(training.root, 0, progress)
    return grower.tree


def grow_sizes(training: Training, sizes: Sequence[int], progress: Progress = silent) -> Iterator[Tree]:
    """Yield the tree that `grow` gives for each of these `max_leaf_nodes`, at about the cost of the largest alone."""
    largest = replace(training, recipe=replace(training.recipe, max_leaf_nodes=max(sizes)))
    growth = BestFirst(Grower(largest), [(training.root, 0)])
    return (collapsed(growth.tree(size, part_of(progress, k, len(sizes)))) for k, size in enumerate(sizes))


def pruned(
    training: Training, tree: Tree, validation: Table | None, progress: Progress, spared: Container[int] = ()
) -> Tree:
    """Prune as the recipe says. The splits of the `spared` nodes stay whatever they are worth."""
    recipe = training.recipe
    if recipe.prunes_as_rpart:
        return rpart.prune(training, tree, recipe.cp or 0, spared)
    if recipe.prune == "chi_squared":
        return chi_squared(training, tree, spared).result()
    if recipe.prune == "cost_complexity":
        return cost_complexity.prune(tree, recipe.ccp_alpha, recipe.cp, spared)
    if recipe.prune == "pessimistic":
        return pessimistic(training, tree, recipe.confidence, progress=progress, spared=spared).result()
    if recipe.prune and validation is not None:
        return METHODS[recipe.prune](tree, validation, spared).result()
    return tree


def fit(training: Training, validation: Table | None = None, progress: Progress = silent) -> Tree:
    """Grow a tree and prune it as its recipe says."""
    if training.recipe.needs_validation != (validation is not None):
        raise TreevizError(
            msg('Validation rows go with prune="validation_pre" or "validation_post". Give both or neither.')
        )
    return pruned(training, _grow_to_prune(training, progress), validation, progress)

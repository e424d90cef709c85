"""Changing a tree by hand, with the grower's own steps."""

from dataclasses import replace

from treeviz.engine.growth import Grower, Progress, silent
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.errors import TreevizError


def seedling(training: Training) -> Tree:
    """A root that holds every row and asks nothing yet."""
    grower = Grower(training)
    grower.count(training.root, 0)
    return grower.tree


def adopted(training: Training, tree: Tree) -> Tree:
    """The same splits under another recipe. They now count as the user's, and its mixed leaves may grow again."""
    nodes = (
        node
        if node.reason in (Reason.PURE, Reason.EMPTY)
        else node._replace(reason=Reason.USER if node.split else Reason.OPEN, ties=())
        for node in tree.nodes
    )
    return Tree(tree.schema, training.recipe, tuple(nodes))


def cut_back(tree: Tree, index: int) -> Tree:
    return tree.cut([index], Reason.OPEN)


def split_at(training: Training, tree: Tree, index: int, split: Split) -> Tree:
    """Give a node the user's split, in place of whatever is below it."""
    limit = training.recipe.max_nodes
    if limit is not None and len(tree) + split.branches > limit:
        raise TreevizError(f"That split would take the tree past {limit:,} nodes. Choose a feature with fewer values.")
    grower = Grower(training, tree)
    grower.attach(index, split, Reason.USER)
    for layer in grower.children(training.rows_at(tree, index)):
        grower.count(layer, int(tree.depths[index]) + 1)
    return grower.tree.compacted()


def finish(training: Training, tree: Tree, index: int = 0, progress: Progress = silent) -> Tree:
    """Let the search grow every open leaf at or below a node."""
    grower = Grower(replace(training, recipe=replace(training.recipe, root=None)), tree)
    for leaf in tree.below(index):
        if tree.nodes[leaf].reason == Reason.OPEN:
            grower.grow(training.rows_at(tree, leaf), int(tree.depths[leaf]), progress)
    return replace(grower.tree.compacted(), recipe=tree.recipe)

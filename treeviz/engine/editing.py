"""Changing a tree by hand, with the grower's own steps."""

from dataclasses import replace

from treeviz.engine.best_first import BestFirst
from treeviz.engine.cuts import Cut
from treeviz.engine.growth import Grower, Progress, silent
from treeviz.engine.refitting import refitted
from treeviz.engine.splits import Partition, Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.errors import TreevizError
from treeviz.messages import msg


def root_only(training: Training) -> Tree:
    """A root that holds every row and asks nothing yet."""
    grower = Grower(training)
    grower.count(training.root, 0)
    return grower.tree


def cut_back(tree: Tree, index: int) -> Tree:
    return tree.cut([index], Reason.OPEN)


def split_at(training: Training, tree: Tree, index: int, split: Split) -> Tree:
    """Give a node the user's split, in place of whatever is below it."""
    limit = training.recipe.max_nodes
    if limit is not None and len(tree) + split.branches > limit:
        raise TreevizError(
            msg("That split would take the tree past {limit:,} nodes. Choose a feature with fewer values.", limit=limit)
        )
    grower = Grower(training, tree)
    grower.attach(index, split, Reason.USER)
    for layer in grower.children(training.rows_at(tree, index)):
        grower.count(layer, int(tree.depths[index]) + 1)
    return grower.tree.compacted()


def move_cut(training: Training, tree: Tree, index: int, cut: Cut) -> Tree:
    """Of a split in two. The questions below it stay, and are asked of the rows that now reach them."""
    node, rows = tree.nodes[index], training.rows_at(tree, index).rows
    split = cut.among(training, rows)
    if (
        split is None
        or node.split is None
        or (split.feature, split.branches) != (node.split.feature, node.split.branches)
    ):
        return tree
    # Groups of categories are kept in order, so moving the first one changes which branch is which.
    is_swapped = isinstance(split, Partition) and isinstance(cut.at, tuple) and set(cut.at).isdisjoint(split.groups[0])
    return refitted(
        tree.changed({index: node._replace(split=split, children=node.children[:: -1 if is_swapped else 1])}), training
    )


def finish(training: Training, tree: Tree, index: int = 0, progress: Progress = silent) -> Tree:
    """Let the search grow every open leaf at or below a node."""
    grower, most = Grower(replace(training, recipe=training.recipe.unguided), tree), training.recipe.max_leaf_nodes
    leaves = [leaf for leaf in tree.below(index) if tree.nodes[leaf].reason in (Reason.OPEN, Reason.LEAF_LIMIT)]
    starts = ((training.rows_at(tree, leaf), int(tree.depths[leaf])) for leaf in leaves)
    if most is not None:
        return replace(BestFirst(grower, starts).tree(most, progress), recipe=tree.recipe)
    for layer, depth in starts:
        grower.grow(layer, depth, progress)
    return replace(grower.tree.compacted(), recipe=tree.recipe)

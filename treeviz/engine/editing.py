"""This module applies a user's edits to a tree, using the grower's own steps."""

from dataclasses import replace

from treeviz.data.table import Table
from treeviz.engine.best_first import BestFirst
from treeviz.engine.fitting import collapsed, pruned
from treeviz.engine.growth import Grower
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.progress import Progress, silent
from treeviz.engine.refitting import refitted, with_reasons
from treeviz.engine.resolving import resolve
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.engine.tree_edits import EditMark, TreeEdits
from treeviz.errors import TreevizError
from treeviz.messages import msg


def root_only(training: Training) -> Tree:
    """Return a tree whose root holds every row and has no split yet."""
    grower = Grower(training)
    grower.make_leaves(training.root, 0)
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
    for frontier in grower.children(training.rows_at(tree, index)):
        grower.make_leaves(frontier, int(tree.depths[index]) + 1)
    return grower.tree.compacted()


def is_moved(own: Split | None, split: Split) -> bool:
    """Tell whether a split differs from a node's own only in where it divides the same feature in two."""
    return own is not None and (own.feature, own.branches, split.branches) == (split.feature, 2, 2)


def _with_split_moved(training: Training, tree: Tree, index: int, manual: ManualSplit, split: Split) -> Tree:
    """Replace a node's split, and refit the splits below it to the rows that now reach them."""
    node = tree.nodes[index]
    # Groups of categories are kept in order, so moving the first one changes which branch is which.
    is_swapped = isinstance(manual.at, tuple) and split.groups and set(manual.at).isdisjoint(split.groups[0])
    children = node.children[::-1] if is_swapped else node.children
    moved = node._replace(split=split, reason=Reason.USER, children=children)
    return with_reasons(refitted(tree.changed({index: moved}), training), tree)


def finish(training: Training, tree: Tree, index: int = 0, progress: Progress = silent) -> Tree:
    """Let the search grow on from every leaf at or below a node."""
    grower, max_leaves = (
        Grower(replace(training, recipe=training.recipe.unguided), tree),
        training.recipe.max_leaf_nodes,
    )
    leaves = [leaf for leaf in tree.below(index) if tree.nodes[leaf].is_mixed_leaf]
    starts = ((training.rows_at(tree, leaf), int(tree.depths[leaf])) for leaf in leaves)
    if max_leaves is not None:
        return replace(BestFirst(grower, starts).tree(max_leaves, progress), recipe=tree.recipe)
    for frontier, depth in starts:
        grower.grow(frontier, depth, progress)
    return replace(grower.tree.compacted(), recipe=tree.recipe)


def _grown_on(training: Training, tree: Tree, index: int, validation: Table | None, progress: Progress) -> Tree:
    """Grow on, and prune what is new as the recipe would. The splits that were there stay."""
    paths = [tree.branches_to(each) for each in tree.splits]
    tree = finish(training, tree, index, progress)
    tree = collapsed(tree, set(map(tree.node_at, paths)))
    return pruned(training, tree, validation, progress, set(map(tree.node_at, paths)))


def edited(
    training: Training, tree: Tree, edits: TreeEdits, validation: Table | None = None, progress: Progress = silent
) -> Tree:
    """Apply the edits in turn. Skip one if its node is gone, or if its split does not divide the rows there."""
    for path, edit in edits:
        index = tree.node_at(path)
        if tree.depths[index] != len(path):
            continue
        if edit is EditMark.LEAF:
            tree = cut_back(tree, index)
        elif edit is EditMark.GROW:
            tree = _grown_on(training, tree, index, validation, progress)
        elif split := resolve(training, edit, training.rows_at(tree, index)):
            if is_moved(tree.nodes[index].split, split):
                tree = _with_split_moved(training, tree, index, edit, split)
            else:
                tree = split_at(training, tree, index, split)
    return tree

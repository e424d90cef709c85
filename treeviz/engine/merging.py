"""This module merges leaves that are so small that they would reveal single rows."""

from dataclasses import replace
from typing import assert_never

from treeviz.engine.refitting import refitted, with_reasons
from treeviz.engine.splits import Intervals, Partition, Presence, Threshold
from treeviz.engine.training import Training
from treeviz.engine.tree import Node, Tree

PRIVATE_ROWS = 5  # a leaf with fewer rows says too much about each of them


def small_leaves(tree: Tree) -> list[int]:
    """List the leaves with too few rows. A part of a row counts as that part, so many parts cannot hide a whole row."""
    sizes = {
        k: node.rows if tree.is_weighted else node.weight for k, node in enumerate(tree.nodes) if not node.children
    }
    return [index for index, size in sizes.items() if index and 0 < size < PRIVATE_ROWS]


def _without(tree: Tree, leaf: int) -> Node:
    """Return the node that replaces a leaf's parent, so that the leaf's rows go to one of its siblings."""
    parent = tree.nodes[tree.parents[leaf]]
    others = [child for child in parent.children if child != leaf]
    assert parent.split
    match parent.split:
        case Partition() if len(others) > 1 and not parent.split.has_rest:
            return _with_groups_joined(tree, parent, parent.split, leaf)
        case Partition() | Threshold() | Presence() | Intervals():
            return tree.nodes[max(others, key=lambda child: tree.nodes[child].rows)]
        case _:
            assert_never(parent.split)


def _with_groups_joined(tree: Tree, parent: Node, split: Partition, leaf: int) -> Node:
    """Return a leaf's parent with the leaf's categories moved to the most similar sibling, a leaf if possible."""
    place, others = parent.children.index(leaf), [child for child in parent.children if child != leaf]

    def likeness(child: int) -> tuple[bool, bool, float]:
        node = tree.nodes[child]
        return node.rows > 0, not node.children, -abs(tree.answers[child] - tree.answers[leaf]).sum()

    groups, host = list(split.groups), parent.children.index(max(others, key=likeness))
    groups[host] = tuple(sorted(groups[host] + groups[place]))
    del groups[place]
    missing = host if split.missing == place else split.missing
    missing = missing and missing - (missing > place)
    return parent._replace(split=replace(split, groups=tuple(groups), missing=missing), children=tuple(others))


def with_small_leaves_merged(grown: Tree, training: Training) -> Tree:
    """Merge one small leaf of each split at a time, and count again, since two small leaves may make a large one."""
    tree = grown
    while small := small_leaves(tree):
        smallest = {tree.parents[leaf]: leaf for leaf in sorted(small, key=lambda leaf: -tree.nodes[leaf].rows)}
        # The deepest go first: a split above them may be about to get their rows.
        lowest = smallest.keys() - {above for parent in smallest for above in tree.path_to(parent)[:-1]}
        changes = {parent: _without(tree, smallest[parent]) for parent in lowest}
        tree = refitted(tree.changed(changes).compacted(), training)
    return with_reasons(tree, grown)

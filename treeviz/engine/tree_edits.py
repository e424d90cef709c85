"""This module records a user's edits to a tree as a list that a link can hold. `editing.py` applies them.

A manual split in the algorithm's own tree guides the search, so size limits and pruning apply to it as to any split. At
or below a mark the tree is the user's: those edits are applied in turn after growth, and are never pruned.
"""

from dataclasses import replace
from enum import StrEnum

from treeviz.data.schema import Schema
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.tree import Tree

NodePath = tuple[int, ...]  # the branches that lead from the root to a node


class EditMark(StrEnum):
    LEAF = "leaf"  # the node is a leaf, until a later edit splits it
    GROW = "grow"  # the algorithm grows on from the leaves at or below the node


TreeEdit = tuple[NodePath, ManualSplit | EditMark]
TreeEdits = tuple[TreeEdit, ...]

EMPTY: TreeEdits = (((), EditMark.LEAF),)


def is_within(path: NodePath, top: NodePath) -> bool:
    """Tell whether the node at `path` is the node at `top`, or lies below it."""
    return path[: len(top)] == top


def is_marked(edits: TreeEdits, path: NodePath) -> bool:
    """Tell whether a node is at or below a mark."""
    return any(isinstance(edit, EditMark) and is_within(path, top) for top, edit in edits)


def divided(edits: TreeEdits) -> tuple[tuple[tuple[NodePath, ManualSplit], ...], TreeEdits]:
    """Separate the manual splits that guide the search from the edits that are applied to its tree afterwards."""
    guiding: list[tuple[NodePath, ManualSplit]] = []
    later: list[TreeEdit] = []
    for path, edit in edits:
        if isinstance(edit, ManualSplit) and not is_marked(tuple(later), path):
            guiding.append((path, edit))
        else:
            later.append((path, edit))
    return tuple(guiding), tuple(later)


def apart_from(edits: TreeEdits, top: NodePath) -> TreeEdits:
    """Return the edits that are not at or below a node."""
    return tuple((path, edit) for path, edit in edits if not is_within(path, top))


def with_leaf(edits: TreeEdits, top: NodePath) -> TreeEdits:
    """Add an edit that makes a node a leaf, and drop the earlier edits at or below it.

    An edit that the algorithm has grown around stays, since dropping it would change other branches.
    """
    guiding, _ = divided(edits)
    grown_around = (
        place + 1
        for place, (path, edit) in enumerate(edits)
        if (path, edit) in guiding or (edit is EditMark.GROW and is_within(top[:-1], path))
    )
    settled = max(grown_around, default=0) if top else 0
    return (*edits[:settled], *apart_from(edits[settled:], top), (top, EditMark.LEAF))


def from_the_root(edits: TreeEdits, top: NodePath = ()) -> TreeEdits:
    """Keep an edit below `top` only if every split from `top` down to it is manual.

    Under a split that the search chose, it may meet other rows now.
    """
    manual = {path for path, edit in edits if isinstance(edit, ManualSplit)}
    return tuple(
        (path, edit)
        for path, edit in edits
        if not is_within(path, top) or all(path[:depth] in manual for depth in range(len(top), len(path)))
    )


def renumbered(edits: TreeEdits, tree: Tree, schema: Schema) -> TreeEdits | None:
    """Translate a tree's edits to another schema, or return None if a feature that they need is gone or has changed."""
    old, new = tree.schema.original.features, schema.original.features
    places = {(each.name, each.kind, each.categories): place for place, each in enumerate(new)}
    moved = [places.get((each.name, each.kind, each.categories)) for each in old]
    result: list[TreeEdit] = []
    for path, edit in edits:
        above = (tree.nodes[index].split for index in tree.path_to(tree.node_at(path))[:-1])
        if any(split and moved[split.feature] is None for split in above):
            return None
        if isinstance(edit, EditMark):
            result.append((path, edit))
        elif edit.feature < len(moved) and (place := moved[edit.feature]) is not None:
            result.append((path, replace(edit, feature=place)))
        else:
            return None
    return tuple(result)

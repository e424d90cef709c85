"""What a user has done to a tree, as a list that a link can hold. `editing.py` makes the tree from it.

A cut that is moved in the algorithm's own tree guides the search, so that size and pruning apply to it as to any
split. At or below a mark the tree is the user's: those edits are made afterwards, in turn, and always stand.
"""

from dataclasses import replace
from enum import StrEnum

from treeviz.data.schema import Schema
from treeviz.engine.cuts import ManualSplit
from treeviz.engine.tree import Tree

Way = tuple[int, ...]  # the branches that lead to a node


class Mark(StrEnum):
    LEAF = "leaf"  # the node asks nothing, until a later edit splits it
    GROW = "grow"  # the algorithm grows on from the leaves at or below the node


TreeEdit = tuple[Way, ManualSplit | Mark]
TreeEdits = tuple[TreeEdit, ...]

EMPTY: TreeEdits = (((), Mark.LEAF),)


def is_within(way: Way, top: Way) -> bool:
    """Tell whether a node is the top one, or below it."""
    return way[: len(top)] == top


def is_marked(edits: TreeEdits, way: Way) -> bool:
    """Tell whether a node is at or below a mark."""
    return any(isinstance(edit, Mark) and is_within(way, top) for top, edit in edits)


def divided(edits: TreeEdits) -> tuple[tuple[tuple[Way, ManualSplit], ...], TreeEdits]:
    """Give the cuts that guide the search, and the edits that are made to its tree."""
    guiding: list[tuple[Way, ManualSplit]] = []
    later: list[TreeEdit] = []
    for way, edit in edits:
        if isinstance(edit, ManualSplit) and not is_marked(tuple(later), way):
            guiding.append((way, edit))
        else:
            later.append((way, edit))
    return tuple(guiding), tuple(later)


def apart_from(edits: TreeEdits, top: Way) -> TreeEdits:
    return tuple((way, edit) for way, edit in edits if not is_within(way, top))


def with_leaf(edits: TreeEdits, top: Way) -> TreeEdits:
    """Make a node a leaf. Edits there stay if the algorithm has grown around them, or other branches would change."""
    guiding, _ = divided(edits)
    grown_around = (
        place + 1
        for place, (way, edit) in enumerate(edits)
        if (way, edit) in guiding or (edit is Mark.GROW and is_within(top[:-1], way))
    )
    settled = max(grown_around, default=0) if top else 0
    return (*edits[:settled], *apart_from(edits[settled:], top), (top, Mark.LEAF))


def from_the_root(edits: TreeEdits, top: Way = ()) -> TreeEdits:
    """Drop the edits below a node that have a split of the search above them, since they may meet other rows now."""
    cut = {way for way, edit in edits if isinstance(edit, ManualSplit)}
    return tuple(
        (way, edit)
        for way, edit in edits
        if not is_within(way, top) or all(way[:depth] in cut for depth in range(len(top), len(way)))
    )


def renumbered(edits: TreeEdits, tree: Tree, schema: Schema) -> TreeEdits | None:
    """Give a tree's edits for another schema, or None if a feature that they lean on is gone or has changed."""
    old, new = tree.schema.original.features, schema.original.features
    places = {(each.name, each.kind, each.categories): place for place, each in enumerate(new)}
    moved = [places.get((each.name, each.kind, each.categories)) for each in old]
    result: list[TreeEdit] = []
    for way, edit in edits:
        above = (tree.nodes[index].split for index in tree.path_to(tree.node_at(way))[:-1])
        if any(split and moved[split.feature] is None for split in above):
            return None
        if isinstance(edit, Mark):
            result.append((way, edit))
        elif edit.feature < len(moved) and (place := moved[edit.feature]) is not None:
            result.append((way, replace(edit, feature=place)))
        else:
            return None
    return tuple(result)

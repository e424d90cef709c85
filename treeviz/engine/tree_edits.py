"""What a user has done to a tree, as a list that a link can hold. `editing.py` makes the tree from it.

A cut that is moved in the algorithm's own tree guides the search, so that size and pruning apply to it as to any
split. At or below a mark the tree is the user's: those edits are made afterwards, in turn, and always stand.
"""

from enum import StrEnum

from treeviz.engine.cuts import Cut

Way = tuple[int, ...]  # the branches that lead to a node


class Mark(StrEnum):
    LEAF = "leaf"  # the node asks nothing, until a later edit splits it
    GROW = "grow"  # the algorithm grows on from the leaves at or below the node


TreeEdit = tuple[Way, Cut | Mark]
TreeEdits = tuple[TreeEdit, ...]

EMPTY: TreeEdits = (((), Mark.LEAF),)


def is_within(way: Way, top: Way) -> bool:
    """Tell whether a node is the top one, or below it."""
    return way[: len(top)] == top


def is_marked(edits: TreeEdits, way: Way) -> bool:
    """Tell whether a node is at or below a mark."""
    return any(isinstance(edit, Mark) and is_within(way, top) for top, edit in edits)


def divided(edits: TreeEdits) -> tuple[tuple[tuple[Way, Cut], ...], TreeEdits]:
    """Give the cuts that guide the search, and the edits that are made to its tree."""
    guiding: list[tuple[Way, Cut]] = []
    later: list[TreeEdit] = []
    for way, edit in edits:
        if isinstance(edit, Cut) and not is_marked(tuple(later), way):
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
    cut = {way for way, edit in edits if isinstance(edit, Cut)}
    return tuple(
        (way, edit)
        for way, edit in edits
        if not is_within(way, top) or all(way[:depth] in cut for depth in range(len(top), len(way)))
    )


def own_split(edits: TreeEdits, way: Way) -> int | None:
    """Find the position of the edit that split a node after it was a leaf."""
    for place, (top, edit) in reversed(list(enumerate(edits))):
        if edit is Mark.LEAF and is_within(way, top):
            break
        if isinstance(edit, Cut) and top == way and is_marked(edits[:place], way):
            return place
    return None


def with_cut_moved(edits: TreeEdits, place: int, cut: Cut, is_swapped: bool) -> TreeEdits:
    """Replace the cut at a position and keep the splits below it, which follow branches that change sides."""
    top, depth = edits[place][0], len(edits[place][0])

    def moved(way: Way) -> Way:
        is_below = is_swapped and way != top and is_within(way, top)
        return (*top, 1 - way[depth], *way[depth + 1 :]) if is_below else way

    later = ((moved(way), edit) for way, edit in edits[place + 1 :])
    return from_the_root((*edits[:place], (top, cut), *later), top)

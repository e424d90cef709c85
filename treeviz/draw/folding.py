"""This module chooses which nodes of a large tree to draw."""

from collections.abc import Collection, Iterable

from treeviz.engine.tree import Tree

Shown = dict[int, list[int]]  # each drawn node's drawn children

BRANCHES_AT_ONCE = 12
BUDGETS = (35, 27, 21, 17, 13, 11, 9, 7, 5, 3)  # numbers of nodes; the first whose picture fits is used


def fold(
    tree: Tree, budget: int | None, keep: Iterable[int] = (), opened: Iterable[int] = (), closed: Collection[int] = ()
) -> Shown:
    """Choose about `budget` nodes to draw, preferring the upper and the heavier ones.

    The paths to the nodes in `keep` are shown beyond the budget. A node shows more of its branches for each time that
    it occurs in `opened`, and a node in `closed` shows none.
    """
    shown: Shown = {0: []}
    is_whole = budget is None or tree.sizes[0] <= budget

    def reveal(index: int, limit: int, wanted: int | None = None) -> list[int]:
        children = tree.nodes[index].children
        hidden = sorted((c for c in children if c not in shown), key=lambda c: (c != wanted, -tree.nodes[c].weight))
        added = hidden if len(hidden) <= limit + 1 else hidden[:limit]  # a stub is as big as one more node
        shown.update({child: [] for child in added})
        shown[index] = [child for child in children if child in shown]
        return added

    level = [0]
    while level:
        heaviest_first, level = sorted(level, key=lambda index: -tree.nodes[index].weight), []
        for index in (index for index in heaviest_first if index not in closed):
            count = len(tree.nodes[index].children)
            capacity = count if is_whole or budget is None else min(BRANCHES_AT_ONCE, budget - len(shown))
            if count <= capacity or capacity >= 4 or (index == 0 and capacity > 0):
                level += reveal(index, capacity)
    for target in keep:
        for step in tree.path_to(target)[1:]:
            parent = tree.parents[step]
            if step not in shown and parent in shown and parent not in closed:
                reveal(parent, 1, step)
    for index in opened:
        if index in shown and index not in closed:
            reveal(index, BRANCHES_AT_ONCE)
    return shown


def hidden_children(tree: Tree, shown: Shown, index: int) -> list[int]:
    return [child for child in tree.nodes[index].children if child not in shown]


def hidden_below(tree: Tree, shown: Shown, index: int) -> int:
    return sum(tree.sizes[child] for child in hidden_children(tree, shown, index))

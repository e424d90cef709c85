"""Which nodes of a large tree to draw."""

from collections.abc import Collection, Iterable

from treeviz.engine.tree import Tree

Shown = dict[int, list[int]]  # each drawn node's drawn children

BRANCHES_AT_ONCE = 12
BUDGETS = (35, 27, 21, 17, 13, 11, 9, 7, 5, 3)  # the first whose picture fits is taken


def fold(
    tree: Tree, budget: int | None, keep: Iterable[int] = (), opened: Iterable[int] = (), closed: Collection[int] = ()
) -> Shown:
    """About `budget` nodes, the upper and heavier first.

    Beyond those come the nodes to `keep`, and more branches of each node for each time that it was `opened`.
    """
    shown: Shown = {0: []}
    is_whole = budget is None or tree.sizes[0] <= budget

    def reveal(index: int, most: int, wanted: int | None = None) -> list[int]:
        children = tree.nodes[index].children
        hidden = sorted((c for c in children if c not in shown), key=lambda c: (c != wanted, -tree.nodes[c].weight))
        added = hidden if len(hidden) <= most + 1 else hidden[:most]  # a stub would take the room of one more
        shown.update({child: [] for child in added})
        shown[index] = [child for child in children if child in shown]
        return added

    level = [0]
    while level:
        heaviest_first, level = sorted(level, key=lambda index: -tree.nodes[index].weight), []
        for index in (index for index in heaviest_first if index not in closed):
            count = len(tree.nodes[index].children)
            room = count if is_whole or budget is None else min(BRANCHES_AT_ONCE, budget - len(shown))
            if count <= room or room >= 4 or (index == 0 and room > 0):
                level += reveal(index, room)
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

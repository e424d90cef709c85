"""Growth to a number of leaves: of all the leaves, split the one that removes the most impurity from the tree."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from math import inf

import numpy as np

from treeviz.engine.growth import Grower
from treeviz.engine.progress import Progress, silent
from treeviz.engine.routing import Frontier
from treeviz.engine.tree import Node, Reason, Tree, relative_losses

DIGITS = 12  # drops that differ only by rounding tie, and the leaf that has waited longest goes first


def _best_first(
    tree: Tree, nodes: Sequence[Node], leaves: Iterable[int], room: float, try_split: Callable[[int], None]
) -> Iterator[int]:
    """The nodes to split, in order, while they add at most `room` leaves. One that would add more is passed over.

    A cut of the user's own goes first, or a poor one would lose its place in the tree.
    """
    queue: list[tuple[float, int, int]] = []
    turns = count()
    while room > 0:
        for index in leaves:
            try_split(index)
            if nodes[index].children:
                own, *below = relative_losses(tree, [nodes[k] for k in (index, *nodes[index].children)]).tolist()
                drop = inf if nodes[index].is_cut_by_hand else round(own - sum(below), DIGITS)
                heapq.heappush(queue, (-drop, next(turns), index))
        if not queue:
            return
        index = heapq.heappop(queue)[-1]
        leaves = nodes[index].children if len(nodes[index].children) - 1 <= room else ()
        if leaves:
            room -= len(leaves) - 1
            yield index


def growth_order(tree: Tree) -> list[int]:
    """A tree's splits in the order of the books: depth first or, towards a number of leaves, best first."""
    if tree.recipe.max_leaf_nodes is None:
        return [index for index in tree.depth_first() if tree.nodes[index].children]
    return list(_best_first(tree, tree.nodes, [0], inf, lambda _: None))


class BestFirst:
    """Grows on from some leaves. Every split that it tries is kept, so that trees of several sizes share the work."""

    def __init__(self, grower: Grower, starts: Iterable[tuple[Frontier, int]]) -> None:
        """`starts` are layers, each with its depth."""
        self._grower = grower
        self._untried: dict[int, tuple[Frontier, int]] = {}
        for frontier, depth in starts:
            self._arrive(frontier, depth)
        self._start, self._first_leaves = grower.tree, list(self._untried)

    def _arrive(self, frontier: Frontier, depth: int) -> None:
        siblings = frontier.only(self._grower.count(frontier, depth))
        self._untried |= dict.fromkeys(siblings.nodes.tolist(), (siblings, depth))

    def _try_split(self, index: int) -> None:
        """With its siblings, which are about to be tried too, in one search."""
        if index in self._untried:
            siblings, depth = self._untried[index]
            for sibling in siblings.nodes.tolist():
                del self._untried[sibling]
            for place in np.flatnonzero(self._grower.take_best_splits(siblings)).tolist():
                for children in self._grower.children(siblings.at(place)):
                    self._arrive(children, depth + 1)

    def tree(self, leaves: int, progress: Progress = silent) -> Tree:
        """With at most that many leaves, which is no more than the recipe's `max_leaf_nodes`."""
        nodes, room = self._grower.nodes, leaves - self._start.leaves
        made = set(self._start.splits)
        for index in _best_first(self._start, nodes, self._first_leaves, room, self._try_split):
            made.add(index)
            progress(len(made) / leaves)
        unmade = (k for k, node in enumerate(nodes) if k in self._untried or (node.children and k not in made))
        return self._grower.tree.changed({k: Node(*nodes[k][:4], Reason.LEAF_LIMIT) for k in unmade}).compacted()

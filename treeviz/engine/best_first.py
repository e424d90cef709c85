"""This module grows a tree to a number of leaves, always splitting the leaf that removes the most impurity."""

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
    tree: Tree, nodes: Sequence[Node], leaves: Iterable[int], capacity: float, try_split: Callable[[int], None]
) -> Iterator[int]:
    """Yield the nodes to split, in order, while they add at most `capacity` leaves.

    A split that would add more is skipped. A manual split goes first, or a poor one would lose its place in the tree.
    """
    queue: list[tuple[float, int, int]] = []
    turns = count()
    while capacity > 0:
        for index in leaves:
            try_split(index)
            if nodes[index].children:
                before, *below = relative_losses(tree, [nodes[k] for k in (index, *nodes[index].children)]).tolist()
                drop = inf if nodes[index].is_manual_split else round(before - sum(below), DIGITS)
                heapq.heappush(queue, (-drop, next(turns), index))
        if not queue:
            return
        index = heapq.heappop(queue)[-1]
        leaves = nodes[index].children if len(nodes[index].children) - 1 <= capacity else ()
        if leaves:
            capacity -= len(leaves) - 1
            yield index


def growth_order(tree: Tree) -> list[int]:
    """List a tree's splits in the order of the books: depth first or, with `max_leaf_nodes`, best first."""
    if tree.recipe.max_leaf_nodes is None:
        return [index for index in tree.depth_first() if tree.nodes[index].children]
    return list(_best_first(tree, tree.nodes, [0], inf, lambda _: None))


class BestFirst:
    """A `BestFirst` grows on from some leaves. It keeps every split that it tries, so several sizes share the work."""

    def __init__(self, grower: Grower, starts: Iterable[tuple[Frontier, int]]) -> None:
        """Start from the leaves in `starts`, which pairs each frontier with its depth."""
        self._grower = grower
        self._untried: dict[int, tuple[Frontier, int]] = {}
        for frontier, depth in starts:
            self._arrive(frontier, depth)
        self._start, self._first_leaves = grower.tree, list(self._untried)

    def _arrive(self, frontier: Frontier, depth: int) -> None:
        siblings = frontier.only(self._grower.make_leaves(frontier, depth))
        self._untried |= dict.fromkeys(siblings.nodes.tolist(), (siblings, depth))

    def _try_split(self, index: int) -> None:
        """Search a node for its best split, together with its siblings, which are about to be tried too."""
        if index in self._untried:
            siblings, depth = self._untried[index]
            for sibling in siblings.nodes.tolist():
                del self._untried[sibling]
            for place in np.flatnonzero(self._grower.take_best_splits(siblings)).tolist():
                for children in self._grower.children(siblings.at(place)):
                    self._arrive(children, depth + 1)

    def tree(self, leaves: int, progress: Progress = silent) -> Tree:
        """Return the tree with at most so many leaves. The number must not exceed the recipe's `max_leaf_nodes`."""
        nodes, capacity = self._grower.nodes, leaves - self._start.leaves
        made = set(self._start.splits)
        for index in _best_first(self._start, nodes, self._first_leaves, capacity, self._try_split):
            made.add(index)
            progress(len(made) / leaves)
        unmade = (k for k, node in enumerate(nodes) if k in self._untried or (node.children and k not in made))
        return self._grower.tree.changed({k: Node(*nodes[k][:4], Reason.LEAF_LIMIT) for k in unmade}).compacted()

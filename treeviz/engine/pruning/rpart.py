"""rpart prunes while it grows, by an estimate of each subtree's complexity: the risk that it saves for each split.

A split never depends on that, so this module replays rpart's walk on the grown tree. The result is mostly Breiman's. It
differs where rpart gives up on a branch by a bound that was too low, or looks only two levels down for a weaker link.
"""

from collections.abc import Container
from dataclasses import dataclass, field
from math import inf

import numpy as np

from treeviz.arrays import Floats
from treeviz.engine.pruning.cost_complexity import is_within, relative_risks
from treeviz.engine.routing import splits_of
from treeviz.engine.search.mimicking import right_sides
from treeviz.engine.training import Training
from treeviz.engine.tree import Node, Reason, Tree


@dataclass(frozen=True)
class _Subtree:
    """A `_Subtree` is what a finished node tells its parent."""

    node: int
    complexity: float
    risk: float
    splits: int


@dataclass
class _Visit:
    node: int
    bound: float  # no split here or below is taken to be worth more
    done: list[_Subtree] = field(default_factory=list)  # its children so far


def _saving(risk: float, children: list[_Subtree]) -> float:
    """Return the risk that a node's split and those below it save, for each split."""
    return (risk - sum(each.risk for each in children)) / (1 + sum(each.splits for each in children))


def _left_to_right(training: Training, tree: Tree) -> dict[int, tuple[int, ...]]:
    """Return each inner node's children in the order in which rpart grows them."""
    orders = {}
    for frontier in training.at_splits(tree):
        nodes = [tree.nodes[index] for index in frontier.nodes.tolist()]
        rights = right_sides(training, frontier, splits_of(nodes)[0]).tolist()
        for index, node, right in zip(frontier.nodes.tolist(), nodes, rights, strict=True):
            orders[index] = node.children if right else node.children[::-1]
    return orders


def _finished(visit: _Visit, risks: list[float]) -> _Subtree:
    """Work out a node's complexity. A weaker child would be pruned before it, and so counts as a leaf."""
    children = sorted(visit.done, key=lambda each: each.complexity, reverse=True)[::-1]  # of equals, the last first
    for place, child in enumerate(children):
        if is_within(_saving(risks[visit.node], children), child.complexity):
            break
        children[place] = _Subtree(child.node, child.complexity, risks[child.node], 0)
    risk, splits = sum(each.risk for each in children), 1 + sum(each.splits for each in children)
    return _Subtree(visit.node, _saving(risks[visit.node], children), risk, splits)


def _next_bound(visit: _Visit, risks: list[float]) -> float:
    """Return the most that a node may yet be worth, given the children that are done."""
    own = risks[visit.node]
    if not visit.done:
        return min(own, visit.bound)
    return min(visit.bound, max(_saving(own, visit.done), own - sum(risks[each.node] for each in visit.done)))


def complexities(training: Training, tree: Tree, cp: float, spared: Container[int] = ()) -> Floats:
    """Return each node's complexity under a `cp`, as a share of the root's risk. A split with more stays.

    No node has more than its parent, and one that the walk never reaches has 0.
    """
    risks, found = relative_risks(tree, by_errors=True), np.zeros(len(tree))
    visits, orders = [_Visit(0, inf)], _left_to_right(training, tree)
    while visits:
        visit = visits[-1]
        node, children = visit.node, orders.get(visit.node, ())
        is_given_up = is_within(min(risks[node], visit.bound), cp) and node not in spared
        if len(visit.done) < len(children) and not is_given_up:
            visits.append(_Visit(children[len(visit.done)], inf if node in spared else _next_bound(visit, risks) - cp))
            continue
        subtree = _finished(visit, risks) if visit.done else _Subtree(node, cp, risks[node], 0)
        found[node] = inf if node in spared else subtree.complexity
        if is_within(found[node], cp):
            subtree = _Subtree(node, subtree.complexity, risks[node], 0)
        visits.pop()
        if visits:
            visits[-1].done.append(subtree)
    for index, parent in enumerate(tree.parents[1:], 1):
        found[index] = min(found[index], found[parent])
    return found


def is_hopeless(training: Training, root: Node, node: Node) -> bool:
    """Tell whether a node has so little risk that no split of it can be worth the `cp`."""
    _, risk = relative_risks(Tree(training.schema, training.recipe, (root, node)), by_errors=True)
    return bool(is_within(risk, training.recipe.cp or 0))


def prune(training: Training, tree: Tree, cp: float, spared: Container[int] = ()) -> Tree:
    is_weak = is_within(complexities(training, tree, cp, spared), cp)
    return tree.cut(np.flatnonzero(is_weak).tolist(), Reason.PRUNED)

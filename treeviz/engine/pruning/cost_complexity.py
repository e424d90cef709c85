"""Breiman's weakest-link pruning keeps the smallest subtree that minimises risk + alpha × leaves."""

import heapq
from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats
from treeviz.engine.pruning.steps import Pruning, PruningStep
from treeviz.engine.tree import Reason, Tree
from treeviz.numerics import TOLERANCE

ROUNDING = 1e-15  # what is left of a share of the root's risk that should be 0


@dataclass(frozen=True)
class WeakestLink(PruningStep):
    """This step prunes one subtree. Its risks and alpha are shares of the root's risk, which makes alpha rpart's cp."""

    alpha: float
    risk_as_leaf: float
    risk_of_subtree: float
    leaves: int  # how many the subtree has
    risk_left: float  # the whole tree's risk after this step
    leaves_left: int


def counts_errors(tree: Tree, by_errors: bool) -> bool:
    """Tell whether risk counts misclassified rows, or their cost.

    For regression it is the squared error, whatever `by_errors` says.
    """
    return by_errors and bool(tree.schema.classes)


def root_risk(tree: Tree, by_errors: bool) -> float:
    """Return the root's risk per row: the share that is misclassified, their cost, or the impurity."""
    root = tree.nodes[0]
    return tree.errors(root) / root.weight if counts_errors(tree, by_errors) else tree.impurity(0)


def relative_risks(tree: Tree, by_errors: bool) -> list[float]:
    """Return each node's risk as a leaf, as a share of the root's."""
    risks = np.array([*map(tree.errors, tree.nodes)]) if counts_errors(tree, by_errors) else tree.relative_losses
    return (risks / (risks[0] or 1)).tolist()


class _Links:
    """This holds each node's risk as a leaf, and the risk and the number of leaves of its subtree."""

    def __init__(self, tree: Tree, by_errors: bool) -> None:
        self.own = relative_risks(tree, by_errors)
        self.kept, self.leaves = tree.totals(self.own), [int(count) for count in tree.totals([1] * len(tree))]

    def strength(self, index: int) -> float:
        """Return g(t) = (R(t) − R(Tₜ)) / (|Tₜ| − 1), the risk that a subtree saves for each leaf that it adds."""
        saved = self.own[index] - self.kept[index]
        return saved / (self.leaves[index] - 1) if saved > TOLERANCE * self.own[index] else 0.0


def link_at(tree: Tree, by_errors: bool, index: int) -> WeakestLink:
    """Return the step that prunes a given inner node, whether or not it is the weakest link."""
    links = _Links(tree, by_errors)
    own, kept, leaves = links.own[index], links.kept[index], links.leaves[index]
    left = links.kept[0] + own - kept, links.leaves[0] - leaves + 1
    change = {index: tree.nodes[index].as_leaf(Reason.PRUNED)}
    return WeakestLink(index, change, links.strength(index), own, kept, leaves, *left)


def link_strengths(tree: Tree, by_errors: bool) -> dict[int, float]:
    """Return the strength g(t) of each inner node that can be reached."""
    links = _Links(tree, by_errors)
    return {index: links.strength(index) for index in tree.below() if tree.nodes[index].children}


def weakest_links(tree: Tree, by_errors: bool = False, spared: Container[int] = ()) -> Pruning[WeakestLink]:
    """Prune the weakest link again and again until only the root, or the `spared` splits, are left."""
    links = _Links(tree, by_errors)
    own, kept, leaves, strength = links.own, links.kept, links.leaves, links.strength

    # Pruning a node only strengthens the links above it, so a stale entry can wait until it comes up.
    queue = [(strength(index), index, leaves[index]) for index in tree.splits if index not in spared]
    heapq.heapify(queue)
    steps: list[WeakestLink] = []
    while queue:
        alpha, index, leaves_then = heapq.heappop(queue)
        path = tree.path_to(index)
        if any(leaves[above] == 1 for above in path):
            continue
        if leaves[index] != leaves_then:
            heapq.heappush(queue, (strength(index), index, leaves[index]))
            continue
        subtree_risk = kept[index]
        for above in path:
            kept[above] += own[index] - subtree_risk
            leaves[above] -= leaves_then - 1
        previous = steps[-1].alpha if steps else 0.0
        alpha = alpha if alpha - previous > TOLERANCE * own[index] else previous
        change = {index: tree.nodes[index].as_leaf(Reason.PRUNED)}
        steps.append(WeakestLink(index, change, alpha, own[index], subtree_risk, leaves_then, kept[0], leaves[0]))
    return Pruning(tree, steps)


def is_within(alphas: Floats | float, limit: float) -> np.ndarray:
    return np.less_equal(alphas, limit * (1 + TOLERANCE) + ROUNDING)


def steps_within(path: Pruning[WeakestLink], limit: float) -> int:
    """Count the steps whose alpha is at most the limit."""
    return int(is_within(np.array([step.alpha for step in path.steps]), limit).sum())


def collapse_points(path: Pruning[WeakestLink]) -> Floats:
    """Return, for each node, the alpha from which it no longer has a split."""
    points = np.full(len(path.full), np.inf)
    for step in path.steps:
        points[step.node] = step.alpha
    for index, parent in enumerate(path.full.parents[1:], 1):
        points[index] = min(points[index], points[parent])
    return points


def prune(tree: Tree, ccp_alpha: float | None, cp: float | None, spared: Container[int] = ()) -> Tree:
    if cp is not None:
        path = weakest_links(tree, by_errors=True, spared=spared)
        return path.result(steps_within(path, cp))
    if not ccp_alpha or not tree.splits:  # as in scikit-learn, 0 keeps even the splits that gain nothing
        return tree
    path, risk = weakest_links(tree, spared=spared), root_risk(tree, by_errors=False)
    return path.result(steps_within(path, ccp_alpha / risk if risk else np.inf))

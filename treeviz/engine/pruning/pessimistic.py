"""C4.5's pessimistic pruning judges each subtree by an upper confidence limit on its errors."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from treeviz.engine.growth import Grower
from treeviz.engine.progress import Progress, silent
from treeviz.engine.pruning.steps import Pruning, PruningStep
from treeviz.engine.routing import Frontier
from treeviz.engine.significance import wilson_interval
from treeviz.engine.split_rules import SLACK
from treeviz.engine.training import Training
from treeviz.engine.tree import Node, Reason, Tree

MARGIN = 0.1  # the simpler choice still wins if it has up to this many more estimated errors


@dataclass(frozen=True)
class Estimate(PruningStep):
    """This step compares a node's estimated errors as a leaf, as a subtree, and replaced by its heaviest branch."""

    as_leaf: float
    as_subtree: float
    as_branch: float  # with all the node's rows sent down its heaviest branch
    heaviest: int
    is_raised: bool


def estimated_errors(weight: float, errors: float, confidence: float) -> float:
    """Return the upper confidence limit on the errors of a leaf, as C4.5 computes it."""
    if weight <= 0:
        return 0.0
    if errors < 1:
        without_errors = weight * (1 - confidence ** (1 / weight))
        return without_errors + errors * (estimated_errors(weight, 1, confidence) - without_errors)
    if errors + 0.5 >= weight:
        return max(weight, errors)
    return weight * wilson_interval((errors + 0.5) / weight, weight, confidence)[1]


def weight_and_errors(tree: Tree, node: Node) -> tuple[float, float]:
    """Return the N and the e of a leaf's estimate. With costs, a row counts as often as it did in the search."""
    if not tree.schema.target.costs:
        return node.weight, tree.errors(node)
    counts, predicted = tree.scored_counts(node), tree.schema.target.decide(np.array(node.answer))
    return float(counts.sum()), float(np.delete(counts, int(predicted)).sum())


class _Pruner:
    def __init__(self, training: Training, tree: Tree, confidence: float, raising: bool) -> None:
        self.tree, self.confidence, self.raising = tree, confidence, raising
        self.grower, self.scratch = Grower(training, tree), Grower(training, tree)
        self.nodes = self.grower.nodes
        self.estimates: dict[int, float] = {}  # the estimated errors of each subtree that is done

    def estimate(self, node: Node) -> float:
        return estimated_errors(*weight_and_errors(self.tree, node), self.confidence)

    def recount(self, frontier: Frontier, top: Node) -> dict[int, Node] | None:
        """Refit the subtree under `top` to a frontier's rows, or return None if it has no branch for some of them."""
        counted = [frontier.nodes.item()]
        nodes, pending = self.scratch.nodes, [frontier]
        nodes[frontier.nodes.item()] = top
        while pending:
            frontier = pending.pop()
            division = self.scratch.divide(frontier)
            if division.stranded.any():
                return None
            for parent in frontier.nodes.tolist():
                for child in nodes[parent].children:
                    nodes[child] = nodes[parent]  # lends its answer, in case no row arrives
            for below in division.children:
                self.scratch.make_leaves(below, 0)
                for index in below.nodes.tolist():
                    old, new = self.nodes[index], nodes[index]
                    is_as_before = bool(old.rows) == bool(new.rows)
                    reason = old.reason if is_as_before else Reason.PRUNED if new.rows else Reason.EMPTY
                    is_inner = old.children and new.rows
                    new = new.with_split_of(old) if is_inner else new._replace(reason=reason)
                    nodes[index] = new
                    counted.append(index)
                inner = below.only(np.array([bool(nodes[index].children) for index in below.nodes.tolist()]))
                if len(inner):
                    pending.append(inner)
        return {index: nodes[index] for index in counted}

    def decide(self, frontier: Frontier) -> Estimate:
        index = frontier.nodes.item()
        node = self.nodes[index]
        children = [self.nodes[child] for child in node.children]
        as_leaf = as_branch = self.estimate(node)
        as_subtree = sum(
            self.estimates[number] if child.children else self.estimate(child)
            for number, child in zip(node.children, children, strict=True)
        )
        max_weight = max(child.weight for child in children)
        heaviest = max(child for child in node.children if self.nodes[child].weight > max_weight - SLACK)
        branch, raised = self.nodes[heaviest], None
        if not self.raising:
            as_branch = np.inf
        elif branch.children:
            raised = self.recount(frontier, node.with_split_of(branch))
            as_branch = sum(self.estimate(n) for n in raised.values() if not n.children) if raised else np.inf

        changes: dict[int, Node] = {}
        if as_leaf < min(as_subtree, as_branch) + MARGIN + SLACK:
            changes = {index: node.as_leaf(Reason.PRUNED)}
        elif raised and as_branch < as_subtree + MARGIN + SLACK:
            changes = raised
        for number, changed in changes.items():
            self.nodes[number] = changed
        self.estimates[index] = as_subtree
        return Estimate(index, changes, as_leaf, as_subtree, as_branch, heaviest, len(changes) > 1)

    def inner_children(self, frontier: Frontier) -> list[Frontier]:
        return [
            below.at(place)
            for below in self.grower.children(frontier)
            for place, index in enumerate(below.nodes.tolist())
            if self.nodes[index].children
        ]


def pessimistic(
    training: Training,
    tree: Tree,
    confidence: float,
    raising: bool = True,
    progress: Progress = silent,
    spared: Container[int] = (),
) -> Pruning[Estimate]:
    """Prune from the leaves up. A branch that is raised into its parent's place is then pruned again."""
    pruner = _Pruner(training, tree, confidence, raising)
    steps: list[Estimate] = []
    pending = [(training.root, False)] if tree.splits else []
    while pending:
        frontier, is_ready = pending.pop()
        if not is_ready:
            pending += [(frontier, True), *((child, False) for child in reversed(pruner.inner_children(frontier)))]
            continue
        if frontier.nodes.item() in spared:  # and so is every node above it
            continue
        steps.append(pruner.decide(frontier))
        if steps[-1].is_raised:
            pending.append((frontier, False))
        progress(len(pruner.estimates) / len(tree.splits))
    return Pruning(tree, steps)

"""This module groups a pruning's steps into stops for a user to walk through, and cross-validates alpha."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats
from treeviz.engine.evaluation import FoldScores, FoldTrees
from treeviz.engine.pruning.cost_complexity import WeakestLink, root_risk, weakest_links
from treeviz.engine.pruning.pessimistic import Estimate
from treeviz.engine.pruning.steps import Pruning, PruningStep
from treeviz.engine.tree import Reason, Tree

MAX_ALPHAS = 60
MAX_NODES_KEPT_IN_VIEW = 23
STOPS_AHEAD = 12


@dataclass(frozen=True, eq=False)
class Walk:
    """A `Walk` divides a pruning into stops. Stop 0 is before any step, and each later stop takes one or more steps."""

    pruning: Pruning[PruningStep]
    counts: list[int]  # how many steps have been taken at each stop

    @classmethod
    def step_by_step(cls, pruning: Pruning[PruningStep]) -> "Walk":
        return cls(pruning, list(range(len(pruning.steps) + 1)))

    @property
    def last(self) -> int:
        return len(self.counts) - 1

    def steps(self, stop: int) -> Sequence[PruningStep]:
        return self.pruning.steps[self.counts[stop - 1] : self.counts[stop]] if stop else []

    @property
    def is_growing(self) -> bool:
        """Tell whether the walk starts from the root alone, as pre-pruning does, and not from the full tree."""
        return self.pruning.full.recipe.prune == "validation_pre"

    def _after(self, stop: int) -> Tree:
        tree, to_come = self.pruning.after(self.counts[stop]), self.pruning.steps[self.counts[stop] :]
        unsplit = {step.node: tree.nodes[step.node].as_leaf(Reason.OPEN) for step in to_come if self.is_growing}
        return tree.changed(unsplit)

    def result(self, stop: int) -> Tree:
        return self._after(stop).compacted()

    def _raised(self, stop: int) -> list[Estimate]:
        return [step for step in self.steps(stop) if isinstance(step, Estimate) and step.is_raised]

    def scene(self, stop: int) -> tuple[Tree, range]:
        """Return the tree to draw, and the stops that can be shown on it.

        A small tree keeps its pruned nodes in view.
        """
        reshaping = [each for each in range(1, self.last + 1) if self._raised(each)]
        is_whole = len(self.pruning.full) <= MAX_NODES_KEPT_IN_VIEW
        first = max([0, *(each for each in reshaping if each < stop)]) if is_whole else max(0, stop - 1)
        last = min([self.last, stop + STOPS_AHEAD, *(each for each in reshaping if each > first)])
        return self.pruning.after(self.counts[first]) if first else self.pruning.full, range(first, last + 1)

    def gone(self, drawn: Tree, stop: int) -> tuple[set[int], set[int]]:
        """Return the nodes of a drawn tree that are gone by a stop, and those that have become leaves."""
        after = self._after(stop)
        left = set(after.below())
        gone = set(drawn.below()) - left
        for step in self._raised(stop):
            if step.heaviest in gone:  # the child's split stays, and the parent's goes
                gone ^= {step.node, step.heaviest}
        return gone, {index for index in left if drawn.nodes[index].children and not after.nodes[index].children}


@dataclass(frozen=True, eq=False)
class AlphaPath:
    """An `AlphaPath` is the sequence of trees that cost-complexity pruning gives as alpha grows."""

    walk: Walk
    alphas: Floats  # the alpha at which each stop is reached, as a share of `unit`
    leaves: list[int]
    unit: float  # the root's risk
    by_errors: bool

    @classmethod
    def of(cls, tree: Tree, by_errors: bool) -> "AlphaPath":
        pruning = weakest_links(tree, by_errors)
        ends: dict[float, tuple[int, WeakestLink]] = {step.alpha: (k + 1, step) for k, step in enumerate(pruning.steps)}
        walk = Walk(pruning, [0, *(count for count, _ in ends.values())])
        leaves = [tree.leaves, *(step.leaves_left for _, step in ends.values())]
        return cls(walk, np.array([0, *ends]), leaves, root_risk(tree, by_errors), by_errors)

    @property
    def settings(self) -> Floats:
        """Return the alpha of each stop as the recipe takes it, which is as `cp` or as `ccp_alpha`."""
        return self.alphas if self.by_errors else self.alphas * self.unit

    def middle(self, stop: int) -> float:
        """Return Breiman's geometric mean of the stop's range of alpha, as a share of `unit`."""
        low = self.alphas[stop]
        if stop == self.walk.last:
            return float(2 * low or 1) if stop else 0.0
        high = self.alphas[stop + 1]
        mean = float(np.sqrt(low * high))
        return float(high / 1000) if stop and not mean else mean

    def setting(self, stop: int) -> float:
        """Return a `cp` or `ccp_alpha` of few digits that gives the stop's tree."""
        middle = self.middle(stop) * (1 if self.by_errors else self.unit)
        low, high = np.append(self.settings, np.inf)[[stop, stop + 1]]
        roundings = (float(f"{middle:.{digits}g}") for digits in range(2, 16))
        return next((rounded for rounded in roundings if low < rounded < high), middle)


@dataclass(frozen=True, eq=False)
class AlphaChoice:
    stops: list[int]
    folds: FoldScores
    best: int
    one_error: int  # the smallest tree within one standard error of the best


def choose_alpha(path: AlphaPath, folds: FoldTrees) -> AlphaChoice:
    last = path.walk.last
    # Of many stops, most are tried among the small trees, where the choice lies.
    back = range(last + 1) if last < MAX_ALPHAS else np.geomspace(1, last + 1, MAX_ALPHAS).round() - 1
    stops = sorted({last - int(steps) for steps in back})
    scores = folds.by_alpha(np.array([path.middle(stop) * path.unit if stop else -1 for stop in stops]), path.by_errors)
    simplest_first = FoldScores(scores.values[:, ::-1])
    best, one_error = (stops[::-1][simplest_first.near_best(errors).argmax()] for errors in (0, 1))
    return AlphaChoice(stops, scores, best, one_error)

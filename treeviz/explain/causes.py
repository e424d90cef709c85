"""This module finds why two trees split the same rows differently, by changing one setting at a time."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations

import numpy as np

from treeviz.engine.growth import Grower
from treeviz.engine.recipes import Recipe
from treeviz.engine.routing import Frontier
from treeviz.engine.splits import Split
from treeviz.engine.tree import Reason
from treeviz.explain.comparison import matching_branches
from treeviz.explain.report import NodeReport, Verdict
from treeviz.numerics import TOLERANCE


class CausalFactor(Enum):
    """This names one way in which two recipes can differ, and so one possible cause of a difference between trees."""

    CRITERION = auto()
    BRANCHING = auto()  # multiway against binary
    CATEGORIES = auto()
    AVERAGE = auto()
    MERGING = auto()  # CHAID's whole way of choosing a split
    GUARDS = auto()
    RPART = auto()
    LIMITS = auto()
    # These act outside the search at a node, so they are read from the node's own `Reason`.
    SIZE = auto()
    PRUNING = auto()
    BY_HAND = auto()
    MISSING = auto()  # rows with a missing value went different ways above the node


_SETTINGS = {
    CausalFactor.CRITERION: ("criterion", "by_ratio"),
    **dict.fromkeys((CausalFactor.BRANCHING, CausalFactor.CATEGORIES), ("categories",)),
    CausalFactor.AVERAGE: ("above_average",),
    CausalFactor.MERGING: ("merges", "significance", "criterion", "by_ratio", "categories"),
    **dict.fromkeys((CausalFactor.GUARDS, CausalFactor.RPART), ("rules",)),
    CausalFactor.LIMITS: ("min_samples_split", "min_samples_leaf", "min_weight_fraction_leaf", "min_gain"),
}
_OUTSIDE_THE_SEARCH = {
    **dict.fromkeys((Reason.USER, Reason.OPEN, Reason.IMPORTED), CausalFactor.BY_HAND),
    **dict.fromkeys((Reason.DEPTH, Reason.LEAF_LIMIT, Reason.NODE_LIMIT), CausalFactor.SIZE),
    **dict.fromkeys((Reason.PRUNED, Reason.RAISED, Reason.COLLAPSED), CausalFactor.PRUNING),
}


@dataclass(frozen=True)
class Experiment:
    """An `Experiment` repeats the first tree's search at the node, with some settings taken from the second tree."""

    factors: tuple[CausalFactor, ...]
    split: Split | None
    is_as_first: bool
    is_as_second: bool


@dataclass(frozen=True)
class Cause:
    factors: tuple[CausalFactor, ...]  # the fewest that account for the difference
    experiments: tuple[Experiment, ...] = ()
    tied: tuple[bool, ...] = ()  # for each tree, whether its criterion scores both splits the same

    @property
    def is_tie(self) -> bool:
        return any(self.tied)

    @property
    def each_enough(self) -> list[CausalFactor]:
        """List the factors that would each turn the first tree's split into the second's on their own."""
        return [each.factors[0] for each in self.experiments if each.is_as_second and len(each.factors) == 1]


def _are_alike(report: NodeReport, one: Split | None, other: Split | None) -> bool:
    if one is None or other is None:
        return one is other
    return matching_branches([one, other], report.training.table, report.frontier) is not None


def _differing(report: NodeReport, other: Recipe) -> list[CausalFactor]:
    """List the factors in which the report's recipe differs from another, except those that cannot matter here."""
    own, has_categories = report.training.recipe, report.training.table.is_categorical.any()
    merges, has_guards = own.merges or other.merges, own.rules.pays_for_cuts or other.rules.pays_for_cuts
    matters = {
        CausalFactor.CRITERION: not merges,
        CausalFactor.BRANCHING: has_categories and not merges and own.is_binary != other.is_binary,
        CausalFactor.CATEGORIES: has_categories and not merges and own.is_binary == other.is_binary,
        CausalFactor.MERGING: merges,
        CausalFactor.GUARDS: has_guards,
        CausalFactor.RPART: not has_guards,
        CausalFactor.AVERAGE: own.by_ratio and other.by_ratio,
    }
    return [
        factor
        for factor, names in _SETTINGS.items()
        if matters.get(factor, True) and any(getattr(own, name) != getattr(other, name) for name in names)
    ]


def _mixed(own: Recipe, other: Recipe, factors: Collection[CausalFactor]) -> Recipe:
    """Return the first recipe with the settings of some factors taken from the other."""
    taken = {name: getattr(other, name) for factor in factors for name in _SETTINGS[factor]}
    # A recipe that chooses by gain has no setting of its own for the average-gain filter, so it takes the other's.
    if not own.by_ratio:
        taken["above_average"] = other.above_average
    return replace(own.unlimited.unguided, **taken)


def _searched(report: NodeReport, recipe: Recipe) -> Split | None:
    grower = Grower(replace(report.training, recipe=recipe))
    frontier = Frontier.single(0, report.frontier.rows, report.frontier.parts)
    if grower.make_leaves(frontier, 0).item():
        grower.take_best_splits(frontier)
    return grower.nodes[0].split


def _ties_with(report: NodeReport, other: Split | None) -> bool:
    """Tell whether the report's search tried the other split too, and found it as good as its own."""
    own = report.node.split
    if own is None or other is None:
        return False
    if own.feature != other.feature:
        tied = (each.split for each in report.candidates if each.verdict == Verdict.TIED)
        return any(_are_alike(report, split, other) for split in tied)
    is_tried = other.as_threshold is not None or (report.training.recipe.categories == "subset" and other.branches == 2)
    difference = abs(report.calculation(own).gain - report.calculation(other).gain)
    return is_tried and not report.scale.by_significance and difference <= TOLERANCE * report.whole.impurity


def cause(first: NodeReport, second: NodeReport) -> Cause:
    """Find the fewest factors that explain why two nodes, which the same questions lead to, differ."""
    nodes, own, other = (first.node, second.node), first.training.recipe, second.training.recipe
    if outside := {_OUTSIDE_THE_SEARCH[node.reason] for node in nodes if node.reason in _OUTSIDE_THE_SEARCH}:
        return Cause(tuple(factor for factor in CausalFactor if factor in outside))
    differing, experiments = _differing(first, other), list[Experiment]()
    tied = _ties_with(first, second.node.split), _ties_with(second, first.node.split)
    for count in range(1, len(differing) + 1):
        for factors in combinations(differing, count):
            recipe = _mixed(own, other, factors)
            if recipe.is_binary and not recipe.rules.groups_categories and first.training.table.is_categorical.any():
                continue  # there is no such algorithm
            split = _searched(first, recipe)
            experiment = Experiment(factors, split, *(_are_alike(first, split, node.split) for node in nodes))
            if count == 1 or experiment.is_as_second:
                experiments.append(experiment)
        if enough := [each.factors for each in experiments if each.is_as_second]:
            return Cause(enough[0], tuple(experiments), tied)
    one, two = (
        np.bincount(each.frontier.rows, each.frontier.parts, len(first.training.table)) for each in (first, second)
    )
    return Cause(() if np.allclose(one, two) else (CausalFactor.MISSING,), tuple(experiments), tied)

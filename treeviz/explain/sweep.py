"""This module works out the splits that a user can try by moving a node's threshold or categories, under each
criterion.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.target import Summary
from treeviz.engine.criteria import ENTROPY, GINI
from treeviz.engine.criterion_types import Criterion
from treeviz.engine.search.best_splits import search
from treeviz.engine.splits import Partition, Split, Threshold, own_branches, values_present
from treeviz.explain.calculation import Calculation, binned, measured
from treeviz.explain.report import NodeReport

MAX_CUTS = 200
MAX_MOVES = 60  # only so many of the commonest categories can be moved

Outcome = dict[Criterion, Calculation]  # one split's figures under each criterion


def criteria_shown(report: NodeReport) -> list[Criterion]:
    """List the tree's own criterion and, for classes, entropy and Gini."""
    own = report.scale.criterion
    return list(dict.fromkeys(each for each in (ENTROPY, GINI, own) if each.task == own.task))


def _parts(report: NodeReport, bins: Ints, count: int) -> Summary:
    """Summarise the node's rows by bin. Those of the bin -1 are left out."""
    return report.training.for_search.summary(binned(report.frontier, bins, count))


def _bins_of(values: Floats, ends: Floats) -> Ints:
    return np.where(np.isnan(values), -1, ends.searchsorted(values))


def _outcomes(report: NodeReport, splits: Sequence[Split], parts: Summary, branches: Summary) -> list[Outcome]:
    """Work out each split's outcome. `branches` summarises the branches of all the splits, one split after another."""
    target, outcomes = report.tree.schema.target, [Outcome() for _ in splits]
    known = target.pooled(parts, np.ones((1, len(parts.weights)), dtype=bool))
    for criterion in criteria_shown(report):
        (whole,), (before,), after = (measured(each, target, criterion) for each in (report.summary, known, branches))
        for place, (split, outcome) in enumerate(zip(splits, outcomes, strict=True)):
            own = after[place * split.branches : (place + 1) * split.branches]
            outcome[criterion] = Calculation(split, whole, before, tuple(own))
    return outcomes


def _in_two(report: NodeReport, splits: Sequence[Split], parts: Summary, is_first: Bools) -> list[Outcome]:
    """Work out binary splits by pooling the parts, so that the rows are read only once.

    `is_first` says, for each split, which parts take its first branch.
    """
    members = np.stack([is_first, ~is_first], axis=1).reshape(2 * len(splits), -1)
    return _outcomes(report, splits, parts, report.tree.schema.target.pooled(parts, members))


def outcome_of(report: NodeReport, split: Split) -> Outcome:
    parts = _parts(report, own_branches(split, report.values(split.feature)), split.branches)
    return _outcomes(report, [split], parts, parts)[0]


@dataclass(frozen=True)
class Sweep:
    """A `Sweep` holds the thresholds that a user can drag a split to, each with its outcome."""

    cuts: list[Threshold]
    outcomes: list[Outcome]
    current: int
    best: dict[Criterion, int]  # the position that the search would choose under each criterion
    is_allowed: list[bool]  # whether the limits on growth allow each threshold


def _best_cut(report: NodeReport, feature: int, criterion: Criterion) -> Threshold | None:
    training = report.training
    recipe = replace(training.recipe, criterion=criterion.name, by_ratio=False, merges=False)
    scores = search(
        replace(training, recipe=recipe), report.frontier, np.arange(len(training.table.x))[None] == feature
    )
    return scores.split(0, feature).as_threshold if np.isfinite(scores.gain[0, feature]) else None


def _spread_over(values: Floats) -> Ints:
    """Choose the positions between values to offer: all or, of many, some evenly by rank and some along the axis."""
    if len(values) - 1 <= MAX_CUTS:
        return np.arange(len(values) - 1)
    by_rank = np.linspace(0, len(values) - 2, MAX_CUTS // 2).astype(np.int64)
    by_place = values.searchsorted(2 * np.linspace(values[0] / 2, values[-1] / 2, MAX_CUTS // 2), "right") - 1
    return np.concatenate([by_rank, by_place.clip(0, len(values) - 2)])


def sweep(report: NodeReport, split: Threshold) -> Sweep:
    training, feature = report.training, split.feature
    values = report.values(feature)
    present = values_present(values)

    def position_of(cut: Threshold) -> int:
        return int(present.searchsorted(cut.bound, "right").clip(1, len(present) - 1)) - 1

    winners = ((criterion, _best_cut(report, feature, criterion)) for criterion in criteria_shown(report))
    best = {criterion: position_of(cut) for criterion, cut in winners if cut}
    positions = sorted({*_spread_over(present).tolist(), *best.values(), position_of(split)})
    cuts = [training.recipe.rules.threshold(training.table, feature, *present[k : k + 2].tolist()) for k in positions]
    current = positions.index(position_of(split))
    cuts[current] = split
    parts = _parts(report, _bins_of(values, np.array([cut.bound for cut in cuts])), len(cuts) + 1)
    outcomes = _in_two(report, cuts, parts, np.tri(len(cuts), len(cuts) + 1, dtype=bool))
    is_allowed = np.isin(positions, report.allowed_cuts(feature)).tolist()
    return Sweep(
        cuts, outcomes, current, {each: positions.index(position) for each, position in best.items()}, is_allowed
    )


@dataclass(frozen=True)
class Move:
    """A `Move` takes one category to the other branch."""

    code: int
    branch: int  # the branch that the category leaves
    outcome: Outcome | None  # the branches keep their order; None if the move would leave one empty


def moves(report: NodeReport, split: Partition) -> list[Move]:
    values = report.values(split.feature)
    present = values_present(values)
    parts = _parts(report, _bins_of(values, present), len(present))
    codes, sides = present.astype(int), split.branch_of(present)
    movable = np.sort(np.argsort(-parts.weights, kind="stable")[:MAX_MOVES])
    if report.tree.schema.features[split.feature].is_ordinal:  # only those beside the cut can cross it
        movable = np.flatnonzero(np.convolve(np.diff(sides) != 0, [True, True])) if len(sides) > 1 else movable
    is_first = (sides == 0) ^ (movable[:, None] == np.arange(len(present)))
    moved = [Partition(split.feature, (tuple(codes[row].tolist()), tuple(codes[~row].tolist()))) for row in is_first]
    outcomes = _in_two(report, moved, parts, is_first)
    return [
        Move(codes.item(place), sides.item(place), outcome if all(after.groups) else None)
        for place, after, outcome in zip(movable.tolist(), moved, outcomes, strict=True)
    ]

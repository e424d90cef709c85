"""Scores on rows that a tree has not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.table import Table
from treeviz.engine.copies import originals
from treeviz.engine.fitting import fit, grow
from treeviz.engine.prediction import Visits, predict
from treeviz.engine.progress import Progress, part_of, silent
from treeviz.engine.pruning.cost_complexity import collapse_points, is_within, root_risk, weakest_links
from treeviz.engine.recipes import Recipe
from treeviz.engine.training import Training
from treeviz.files import limits
from treeviz.numerics import TOLERANCE

FOLDS = 5
MIN_ROWS_TO_DIVIDE = 6
VALIDATION_SHARE = 1 / 3


def _dealing_order(table: Table, seed: int) -> Ints:
    """The rows, shuffled, class by class. Dealt at even steps they are stratified, even with a class of one."""
    order = np.random.default_rng(seed).permutation(table.size)
    return order[table.schema.target.strata(table.y)[table.lines_of(order)].argsort(kind="stable")]


def _evened_out(hands: Ints, dealt: Ints, is_free: Bools) -> Ints:
    """Move free rows until each hand has as many as it was dealt, or none is left to move. The first ones go first."""
    count, hands = dealt.max() + 1, hands.copy()
    surplus = np.bincount(hands, minlength=count) - np.bincount(dealt, minlength=count)
    leaving = np.concatenate([np.flatnonzero(is_free & (hands == k))[: max(0, surplus[k])] for k in range(count)])
    hands[leaving] = np.arange(count).repeat(np.maximum(0, -surplus))[: len(leaving)]
    return hands


def _with_copies_together(table: Table, hands: Ints, order: Ints) -> Ints:
    """Let each copy follow its original, and other rows of its class make up for it, unless a hand would be empty.

    `hands` says where each row was dealt, and `order` in which order.
    """
    if (firsts := originals(table)) is None:
        return hands
    leaders = firsts.repeat(table.copies)
    together = np.where(leaders < 0, hands, hands[(table.copies.cumsum() - table.copies)[leaders]])
    strata = table.schema.target.strata(table.y)[table.lines_of(order)]
    for rows in np.split(order, np.flatnonzero(np.diff(strata)) + 1):
        together[rows] = _evened_out(together[rows], hands[rows], leaders[rows] < 0)
    return together if np.bincount(together, minlength=hands.max() + 1).all() else hands


def _apart(table: Table, hand: Ints) -> tuple[Table, Table]:
    """`hand` says how many of each line's rows go to the second part."""
    return table.part(table.copies - hand), table.part(hand)


def _dealt(table: Table, is_held: Bools) -> tuple[Table, Table]:
    return _apart(table, table.tally(table.lines_of(np.flatnonzero(is_held))))


def hold_out(table: Table, share: float, seed: int) -> tuple[Table, Table]:
    """The rows to grow on and the rows held out. The table needs two rows, so that each part gets one."""
    count = min(max(1, round(share * table.size)), table.size - 1)
    if table.size > max(len(table), limits.ROWS):  # too many to shuffle, and enough for chance to keep the shares
        return _apart(table, np.random.default_rng(seed).multivariate_hypergeometric(table.copies, count))
    steps, hands = ((np.arange(count) + 0.5) * table.size / count).astype(np.int64), np.zeros(table.size, np.int64)
    order = _dealing_order(table, seed)
    hands[order[steps]] = 1
    return _dealt(table, _with_copies_together(table, hands, order) == 1)


def folds(table: Table, seed: int) -> Iterator[tuple[Table, Table]]:
    """Of a table that is small enough to grow tree after tree on."""
    count, hands = min(FOLDS, table.size), np.empty(table.size, np.int64)
    order = _dealing_order(table, seed)
    hands[order] = np.arange(table.size) % count
    hands = _with_copies_together(table, hands, order)
    return (_dealt(table, hands == fold) for fold in range(count))


def nested_samples(table: Table, sizes: Sequence[int], seed: int) -> Iterator[Table]:
    """Draw so many rows for each size, or all that there are. Each sample is stratified, and holds the smaller ones."""
    lines = table.lines_of(_dealing_order(table, seed))
    _, counts = np.unique(table.schema.target.strata(table.y)[lines], return_counts=True)
    lines = lines[np.concatenate([(np.arange(count) + 0.5) / count for count in counts]).argsort(kind="stable")]
    return (table.part(table.tally(lines[:size])) for size in sizes)


@dataclass(frozen=True)
class FoldScores:
    """Accuracy or R² in each fold, along the first axis."""

    values: Floats

    @property
    def mean(self) -> Floats:
        return self.values.mean(axis=0)

    @property
    def spread(self) -> Floats:
        return self.values.std(axis=0, ddof=1)

    @property
    def error(self) -> Floats:
        return self.spread / np.sqrt(len(self.values))

    def near_best(self, errors: float = 1) -> Bools:
        """Of candidates listed from simple to complex, mark those within some standard errors of the best."""
        floor = self.mean.max() - TOLERANCE
        best = (self.mean >= floor).argmax()
        return self.mean >= floor - errors * self.error[best]

    def beats(self, other: "FoldScores") -> bool:
        """A paired t-test at 5%, with Nadeau and Bengio's correction for folds that share their training rows."""
        lead, count = FoldScores(self.values - other.values), len(self.values)
        if count < FOLDS:
            return False
        t_with_four_degrees = 2.776
        return bool(lead.mean > t_with_four_degrees * lead.spread * np.sqrt(1 / count + 1 / (count - 1)) + TOLERANCE)


def _fold_score(whole: Table, test: Table, predicted: Floats) -> float:
    return whole.schema.target.score(test.outcomes, predicted, whole.outcomes)


def fold_predictions(table: Table, recipe: Recipe, seed: int, progress: Progress) -> Iterator[tuple[Table, Floats]]:
    """Splits that the user chose are left out: they were chosen with every fold in view."""
    for fold, (rows, test) in enumerate(folds(table, seed)):
        rows, validation = hold_out(rows, VALIDATION_SHARE, seed) if recipe.needs_validation else (rows, None)
        yield test, predict(fit(Training(rows, recipe.unguided), validation, part_of(progress, fold, FOLDS)), test.x)


def cross_validate(table: Table, recipe: Recipe, seed: int, progress: Progress = silent) -> FoldScores:
    return FoldScores(np.array([_fold_score(table, *each) for each in fold_predictions(table, recipe, seed, progress)]))


class FoldTrees:
    """One unpruned tree a fold, grown once and then cut back for every alpha."""

    def __init__(self, table: Table, recipe: Recipe, seed: int, progress: Progress = silent) -> None:
        self.table = table
        self.folds = []
        for fold, (rows, test) in enumerate(folds(table, seed)):
            tree = grow(Training(rows, recipe.unguided), part_of(progress, fold, FOLDS))
            self.folds.append((Visits.of(tree, test.x), test))

    def by_alpha(self, alphas: Floats, by_errors: bool) -> FoldScores:
        """`alphas` are in risk a row, as `ccp_alpha` is."""
        values = []
        for visits, test in self.folds:
            points, unit = collapse_points(weakest_links(visits.tree, by_errors)), root_risk(visits.tree, by_errors)
            cuts = (is_within(points, alpha / (unit or 1)) for alpha in alphas.tolist())
            values.append([_fold_score(self.table, test, visits.predict(is_cut)) for is_cut in cuts])
        return FoldScores(np.array(values))

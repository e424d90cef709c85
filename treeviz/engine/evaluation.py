"""This module holds out rows and cross-validates, to score a tree on rows that it has not seen."""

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


def _stratified_order(table: Table, seed: int) -> Ints:
    """Shuffle the rows, and sort them by class.

    Rows taken at even steps are then stratified, even for a class of one.
    """
    order = np.random.default_rng(seed).permutation(table.size)
    return order[table.schema.target.strata(table.y)[table.lines_of(order)].argsort(kind="stable")]


def _evened_out(parts: Ints, assigned: Ints, is_free: Bools) -> Ints:
    """Move free rows, earliest first, until each part has as many rows as it was assigned or none is left to move."""
    count, parts = assigned.max() + 1, parts.copy()
    surplus = np.bincount(parts, minlength=count) - np.bincount(assigned, minlength=count)
    leaving = np.concatenate([np.flatnonzero(is_free & (parts == k))[: max(0, surplus[k])] for k in range(count)])
    parts[leaving] = np.arange(count).repeat(np.maximum(0, -surplus))[: len(leaving)]
    return parts


def _with_copies_together(table: Table, parts: Ints, order: Ints) -> Ints:
    """Move each duplicate row to the part of its original, and move other rows of its class to make up for it.

    `parts` holds the part that each row was assigned to, and `order` the order of assignment. Nothing moves if a part
    would end up empty.
    """
    if (firsts := originals(table)) is None:
        return parts
    leaders = firsts.repeat(table.copies)
    together = np.where(leaders < 0, parts, parts[(table.copies.cumsum() - table.copies)[leaders]])
    strata = table.schema.target.strata(table.y)[table.lines_of(order)]
    for rows in np.split(order, np.flatnonzero(np.diff(strata)) + 1):
        together[rows] = _evened_out(together[rows], parts[rows], leaders[rows] < 0)
    return together if np.bincount(together, minlength=parts.max() + 1).all() else parts


def _divided_by_lines(table: Table, held: Ints) -> tuple[Table, Table]:
    """Divide a table in two. `held` says how many of each line's rows go to the second part."""
    return table.part(table.copies - held), table.part(held)


def _divided_by_rows(table: Table, is_held: Bools) -> tuple[Table, Table]:
    return _divided_by_lines(table, table.tally(table.lines_of(np.flatnonzero(is_held))))


def hold_out(table: Table, share: float, seed: int) -> tuple[Table, Table]:
    """Return the rows to grow on and the rows held out. The table needs two rows, so that each part gets one."""
    count = min(max(1, round(share * table.size)), table.size - 1)
    if table.size > max(len(table), limits.ROWS):  # too many to shuffle, and enough for chance to keep the shares
        return _divided_by_lines(table, np.random.default_rng(seed).multivariate_hypergeometric(table.copies, count))
    steps, parts = ((np.arange(count) + 0.5) * table.size / count).astype(np.int64), np.zeros(table.size, np.int64)
    order = _stratified_order(table, seed)
    parts[order[steps]] = 1
    return _divided_by_rows(table, _with_copies_together(table, parts, order) == 1)


def folds(table: Table, seed: int) -> Iterator[tuple[Table, Table]]:
    """Yield the training and test rows of each fold. The table must be small enough to shuffle row by row."""
    count, parts = min(FOLDS, table.size), np.empty(table.size, np.int64)
    order = _stratified_order(table, seed)
    parts[order] = np.arange(table.size) % count
    parts = _with_copies_together(table, parts, order)
    return (_divided_by_rows(table, parts == fold) for fold in range(count))


def nested_samples(table: Table, sizes: Sequence[int], seed: int) -> Iterator[Table]:
    """Draw so many rows for each size, or all that there are. Each sample is stratified, and holds the smaller ones."""
    lines = table.lines_of(_stratified_order(table, seed))
    _, counts = np.unique(table.schema.target.strata(table.y)[lines], return_counts=True)
    lines = lines[np.concatenate([(np.arange(count) + 0.5) / count for count in counts]).argsort(kind="stable")]
    return (table.part(table.tally(lines[:size])) for size in sizes)


@dataclass(frozen=True)
class FoldScores:
    """This holds the accuracy or R² in each fold of a cross-validation, with the folds along the first axis."""

    values: Floats

    @property
    def mean(self) -> Floats:
        return self.values.mean(axis=0)

    @property
    def spread(self) -> Floats:
        return self.values.std(axis=0, ddof=1)

    @property
    def error(self) -> Floats:
        """Return the standard error of the mean."""
        return self.spread / np.sqrt(len(self.values))

    def near_best(self, errors: float = 1) -> Bools:
        """Mark the candidates, listed from simple to complex, that are within `errors` standard errors of the best."""
        floor = self.mean.max() - TOLERANCE
        best = (self.mean >= floor).argmax()
        return self.mean >= floor - errors * self.error[best]

    def beats(self, other: "FoldScores") -> bool:
        """Tell whether these scores are higher by a paired t-test at 5%.

        The test has Nadeau and Bengio's correction for folds that share their training rows.
        """
        lead, count = FoldScores(self.values - other.values), len(self.values)
        if count < FOLDS:
            return False
        t_with_four_degrees = 2.776
        return bool(lead.mean > t_with_four_degrees * lead.spread * np.sqrt(1 / count + 1 / (count - 1)) + TOLERANCE)


def _fold_score(whole: Table, test: Table, predicted: Floats) -> float:
    return whole.schema.target.score(test.outcomes, predicted, whole.outcomes)


def fold_predictions(table: Table, recipe: Recipe, seed: int, progress: Progress) -> Iterator[tuple[Table, Floats]]:
    """Yield each fold's test rows with their predictions.

    The user's own splits are left out, since they were chosen with every fold in view.
    """
    for fold, (rows, test) in enumerate(folds(table, seed)):
        rows, validation = hold_out(rows, VALIDATION_SHARE, seed) if recipe.needs_validation else (rows, None)
        yield test, predict(fit(Training(rows, recipe.unguided), validation, part_of(progress, fold, FOLDS)), test.x)


def cross_validate(table: Table, recipe: Recipe, seed: int, progress: Progress = silent) -> FoldScores:
    return FoldScores(np.array([_fold_score(table, *each) for each in fold_predictions(table, recipe, seed, progress)]))


class FoldTrees:
    """This holds an unpruned tree for each fold, which is grown once and then pruned for every alpha."""

    def __init__(self, table: Table, recipe: Recipe, seed: int, progress: Progress = silent) -> None:
        self.table = table
        self.folds = []
        for fold, (rows, test) in enumerate(folds(table, seed)):
            tree = grow(Training(rows, recipe.unguided), part_of(progress, fold, FOLDS))
            self.folds.append((Visits.of(tree, test.x), test))

    def by_alpha(self, alphas: Floats, by_errors: bool) -> FoldScores:
        """Score the folds' trees when pruned by each alpha. The alphas are in risk per row, as `ccp_alpha` is."""
        values = []
        for visits, test in self.folds:
            points, unit = collapse_points(weakest_links(visits.tree, by_errors)), root_risk(visits.tree, by_errors)

            masks = (is_within(points, alpha / (unit or 1)) for alpha in alphas.tolist())
            values.append([_fold_score(self.table, test, visits.predict(is_cut)) for is_cut in masks])
        return FoldScores(np.array(values))

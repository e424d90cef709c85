"""This module works out the figures of each round of boosting again from the model's trees."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.engine.editing import root_only, split_at
from treeviz.engine.ensembles.adaboost import AdaBoost, Reweighting
from treeviz.engine.ensembles.gradient_boosting import Correction, GradientBoosting, mean_loss
from treeviz.engine.ensembles.losses import LogLoss
from treeviz.engine.ensembles.xgboost import XGBoost, hessians
from treeviz.engine.prediction import Visits, answers, end_nodes
from treeviz.engine.progress import Progress, silent, watched_as_made
from treeviz.engine.splits import Interval, Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.gradients import GradientReport
from treeviz.explain.regions import thresholds_on
from treeviz.lazy import cached_property


class WeightGroup(NamedTuple):
    weight: float  # the weight of each of its rows
    lines: Ints
    rows: int


@dataclass(frozen=True, eq=False)
class AdaBoostRound:
    model: AdaBoost
    number: int  # from 1
    update: Reweighting
    wrong_so_far: float  # how many rows the vote up to this round gets wrong

    @property
    def tree(self) -> Tree:
        return self.update.tree

    @property
    def training(self) -> Training:
        return self.update.training

    def error_of_stump(self, split: Split) -> float:
        """Return the weighted error that a stump with this split would have in place of the round's own tree."""
        training = self.training
        return replace(self.update, tree=split_at(training, root_only(training), 0, split)).error

    def of_rows(self, weights: Floats) -> Floats:
        """Turn the weights of lines into weights of single rows.

        A line with a count shares its weight among its rows.
        """
        return weights / self.model.whole.table.copies

    def old_and_new(self, line: int) -> tuple[float, float]:
        """Return the weight of one row of a line, before and after the round."""
        return self.of_rows(self.update.weights).item(line), self.of_rows(self.update.next_weights).item(line)

    def groups(self, wanted: Bools) -> list[WeightGroup]:
        """Group the wanted lines by the weight of their rows, the lightest first."""
        lines, copies = np.flatnonzero(wanted), self.model.whole.table.copies
        weights = self.of_rows(self.update.weights)
        lines = lines[weights[lines].argsort(kind="stable")]
        steps = np.flatnonzero(~np.isclose(weights[lines][1:], weights[lines][:-1], atol=0, rtol=1e-9)) + 1
        parts = np.split(lines, steps) if len(lines) else []
        return [WeightGroup(weights.item(part[0]), np.sort(part), int(copies[part].sum())) for part in parts]


class NodeSums(NamedTuple):
    """This holds weighted sums over the rows at each node of a round's tree."""

    weights: Floats
    targets: Floats
    residuals: Floats
    curvatures: Floats | None  # None unless the loss is log loss

    @property
    def means(self) -> Floats:
        return self.residuals / self.weights


class Piece(NamedTuple):
    """A `Piece` is an interval over which the fit is constant, with its value before and after a round's step."""

    interval: Interval
    before: float
    step: float
    after: float


@dataclass(frozen=True, eq=False)
class GradientRound:
    """This describes one round of gradient boosting.

    If a round has several trees, it describes the one for `output`.
    """

    model: GradientBoosting
    number: int  # from 1
    update: Correction
    output: int = 0

    @property
    def tree(self) -> Tree:
        return self.update.trees[self.output]

    @property
    def training(self) -> Training:
        return self.update.training(self.output)

    @property
    def scored_class(self) -> int | None:
        loss = self.model.loss
        return loss.scored[self.output] if isinstance(loss, LogLoss) else None

    @property
    def before(self) -> Floats:
        return self.update.before[:, self.output]

    @property
    def after(self) -> Floats:
        return self.update.after[:, self.output]

    @property
    def targets(self) -> Floats:
        return self.model.loss.targets(self.model.whole.table.y)[:, self.output]

    @property
    def fitted(self) -> Floats:
        """Return each line's predicted number, or its probability of the class, before the round."""
        return self.model.loss.fitted(self.update.before)[:, self.output]

    @property
    def residuals(self) -> Floats:
        return self.update.residuals[:, self.output]

    @property
    def values(self) -> Floats:
        """Return the value that the round's tree gives each line."""
        return answers(self.tree, self.model.whole.table.x)[:, 0]

    def leaf_of(self, line: int) -> int:
        return end_nodes(self.tree, self.model.whole.table.x[:, [line]]).item()

    @cached_property
    def sums(self) -> NodeSums:
        visits, weights = Visits.of(self.tree, self.model.whole.table.x), self.model.whole.row_weights
        curvatures = None if self.scored_class is None else visits.sums(weights * LogLoss.curvatures(self.fitted))
        return NodeSums(
            visits.sums(weights), visits.sums(weights * self.targets), visits.sums(weights * self.residuals), curvatures
        )

    @property
    def losses(self) -> tuple[float, float]:
        """Return the loss before and after the round. As in the books, squared error is a sum and log loss a mean."""
        whole = self.model.whole
        rows = whole.table.size if self.scored_class is None else 1
        return rows * mean_loss(whole, self.update.before), rows * mean_loss(whole, self.update.after)

    def pieces(self, limit: int) -> list[Piece]:
        """Return the fit so far as a step function, if it has one numeric feature and at most `limit` pieces."""
        model = self.model.first(self.number)
        thresholds = [
            split for _, split in sorted({each.value: each for each in thresholds_on(0, model.trees)}.items())
        ]
        if len(model.schema.features) > 1 or not 0 < len(thresholds) < limit:
            return []
        x = np.array([[*(threshold.bound for threshold in thresholds), np.inf]])
        step, after = (each[:, self.output] for each in (model.term(self.number - 1, x), model.totals(x)))
        intervals = map(Interval, [None, *thresholds], [*thresholds, None])
        return list(map(Piece, intervals, (after - step).tolist(), step.tolist(), after.tolist()))


@dataclass(frozen=True, eq=False)
class XGBoostRound(GradientRound):
    @property
    def gradients(self) -> Floats:
        return -self.residuals + 0.0

    @property
    def hessians(self) -> Floats:
        return hessians(self.model.loss, self.update.before)[:, self.output]

    def report(self, node: int) -> GradientReport:
        return GradientReport(self.training, self.tree, node)


Round = AdaBoostRound | GradientRound


def _adaboost_rounds(model: AdaBoost) -> Iterator[Round]:
    table = model.whole.table
    for number, (update, predicted) in enumerate(
        zip(model.rounds(), model.staged_predictions(table.x), strict=True), 1
    ):
        yield AdaBoostRound(model, number, update, table.schema.target.errors(table.outcomes, predicted, 1.0))


def _gradient_rounds(model: GradientBoosting, output: int) -> Iterator[Round]:
    kind = XGBoostRound if isinstance(model, XGBoost) else GradientRound
    return (kind(model, number, update, output) for number, update in enumerate(model.rounds(), 1))


def rounds_of(model: AdaBoost | GradientBoosting, output: int = 0, progress: Progress = silent) -> tuple[Round, ...]:
    rounds = _adaboost_rounds(model) if isinstance(model, AdaBoost) else _gradient_rounds(model, output)
    return tuple(watched_as_made(rounds, len(model), progress))

"""Gradient boosting grows each regression tree on the residuals that the trees before it have left.

fₘ(x) = fₘ₋₁(x) + ν Tₘ(x), where ν is the learning rate.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.target import NumberTarget
from treeviz.engine.ensembles.ensemble import Boosting, Combination, GrownEnsemble, StopReason, answers_of, is_constant
from treeviz.engine.ensembles.links import Link
from treeviz.engine.ensembles.losses import LogLoss, Loss, loss_for
from treeviz.engine.fitting import grow
from treeviz.engine.prediction import impurity_removed
from treeviz.engine.progress import Progress, part_of, silent
from treeviz.engine.recipes import CART, Recipe, recipes_for
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.lazy import cached_property
from treeviz.messages import msg
from treeviz.numerics import TOLERANCE


class Residual(NumberTarget):
    symbol = "r"

    def show(self, value: float) -> str:
        """Round a residual to four significant digits, since it has no natural precision as a table's numbers do."""
        return super().show(float(f"{value:.4g}"))


RESIDUAL = Residual(Residual.symbol, "number")  # a name that serves every language
REGRESSION_TREE: Recipe = recipes_for("regression")[CART.algorithm]


def _on_residuals(whole: Training, residuals: Floats) -> Training:
    """Return a training whose target is the residuals. Class weights become row weights, since it has no classes."""
    table = whole.table.with_target(
        replace(RESIDUAL, span=(residuals.min().item(), residuals.max().item())), residuals.copy()
    )
    weights = whole.row_weights / table.copies if whole.recipe.class_weight else whole.sample_weight
    return Training(table, replace(whole.recipe, class_weight=None), weights)


@dataclass(frozen=True, eq=False)
class Correction:
    """A `Correction` is one round of gradient boosting. Its arrays are lines by outputs."""

    whole: Training
    loss: Loss
    trees: tuple[Tree, ...]
    before: Floats  # fₘ₋₁
    after: Floats  # fₘ

    @property
    def residuals(self) -> Floats:
        return self.loss.residuals(self.whole.table.y, self.before)

    def training(self, output: int) -> Training:
        return _on_residuals(self.whole, self.residuals[:, output])


def mean_loss(whole: Training, scores: Floats) -> float:
    rows = whole.root.rows
    losses = loss_for(whole.table.schema).of_rows(whole.table.y[rows], scores[rows])
    return float(np.average(losses, weights=whole.row_weights[rows]))


def starting_scores(whole: Training, settings: Boosting) -> Floats:
    loss, given = loss_for(whole.table.schema), settings.base_score
    if given is None:
        return np.zeros(loss.outputs) if settings.starts_at_zero else loss.best_constant(whole)
    is_probability = isinstance(loss, LogLoss) and loss.outputs == 1
    return np.full(loss.outputs, np.log(given / (1 - given)) if is_probability else given)


@dataclass(frozen=True, eq=False)
class GradientBoosting(GrownEnsemble):
    settings: Boosting
    losses: tuple[float, ...]  # the mean over the training rows, after each round
    stop: StopReason | None

    combination = Combination.SUM

    @property
    def loss(self) -> Loss:
        return loss_for(self.schema)

    @property
    def link(self) -> Link:
        return self.loss.link

    @property
    def factors(self) -> tuple[float, ...]:
        return (self.settings.rate,) * len(self.trees)

    @property
    def trees_a_round(self) -> int:
        return self.loss.outputs

    @cached_property
    def start(self) -> Floats:
        return starting_scores(self.whole, self.settings)

    def correction(self, round_: int, before: Floats, after: Floats) -> Correction:
        return Correction(self.whole, self.loss, self.trees_of(round_), before, after)

    def rounds(self) -> Iterator[Correction]:
        before = np.tile(self.start, (len(self.whole.table), 1))
        for round_, after in enumerate(self.staged_totals(self.whole.table.x)):
            yield self.correction(round_, before, after)
            before = after

    def training(self, member: int) -> Training:
        round_, output = divmod(member, self.trees_a_round)
        return next(islice(self.rounds(), round_, None)).training(output)

    def importances(self) -> Floats:
        """Return each feature's share of the squared error removed. Trees with smaller residuals count for less."""
        spreads = np.array([tree.nodes[0].spread for tree in self.trees])
        total = (spreads / (spreads.max() or 1)) ** 2 @ [impurity_removed(tree) for tree in self.trees]
        return total / (total.sum() or 1)


def checked_residuals(whole: Training, loss: Loss, scores: Floats) -> Floats:
    residuals = loss.residuals(whole.table.y, scores)
    if not np.isfinite(residuals).all():
        raise TreevizError(msg("The residuals have grown too large to hold. Lower the learning rate."))
    return residuals


def _grown(whole: Training, loss: Loss, residuals: Floats, fitted: Floats, progress: Progress) -> Iterator[Tree]:
    for output in range(loss.outputs):
        training = _on_residuals(whole, residuals[:, output])
        tree = grow(training, part_of(progress, output, loss.outputs))
        yield loss.with_best_values(tree, training, fitted[:, output])


def _stop(whole: Training, step: Floats, residuals: Floats, negligible: float) -> StopReason | None:
    rows = whole.root.rows
    if np.abs(residuals[rows]).max() <= negligible:
        return StopReason.CONSTANT if is_constant(whole) else StopReason.FITTED
    return StopReason.STUCK if np.abs(step[rows]).max() <= negligible else None


@np.errstate(over="ignore", invalid="ignore")
def gradient_boost(whole: Training, settings: Boosting, progress: Progress = silent) -> GradientBoosting:
    """Run gradient boosting.

    The recipe of `whole` must be that of a regression tree, even if the target has classes.
    """
    table, loss = whole.table, loss_for(whole.table.schema)
    scores = np.tile(starting_scores(whole, settings), (len(table), 1))
    residuals = checked_residuals(whole, loss, scores)
    negligible, trees, losses = TOLERANCE * np.abs(residuals[whole.root.rows]).max(), list[Tree](), []
    for round_ in range(settings.rounds):
        own = tuple(_grown(whole, loss, residuals, loss.fitted(scores), part_of(progress, round_, settings.rounds)))
        values = answers_of(own, table.x)
        scores = scores + settings.rate * values
        residuals = checked_residuals(whole, loss, scores)
        trees += own
        losses.append(mean_loss(whole, scores))
        if stop := _stop(whole, values, residuals, negligible):
            break
    return GradientBoosting(tuple(trees), whole, settings, tuple(losses), stop)

"""XGBoost is gradient boosting that uses the loss's second derivative too, and charges for leaves and their size.

Each row has a gradient g and a Hessian h. The grower sees h as the row's weight and −g / h as its target, so a node's
weight is H and its mean is −G / H. `XGBoostRules` has the formulas, and search/gradients.py the search.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from treeviz.arrays import Floats, Segments
from treeviz.data.sums import GradientSums, Sums
from treeviz.engine.ensembles.ensemble import Boosting, answers_of
from treeviz.engine.ensembles.gradient_boosting import (
    REGRESSION_TREE,
    Correction,
    GradientBoosting,
    Residual,
    checked_residuals,
    mean_loss,
    starting_scores,
)
from treeviz.engine.ensembles.losses import LogLoss, Loss, loss_for
from treeviz.engine.fitting import grow
from treeviz.engine.progress import Progress, part_of, silent
from treeviz.engine.recipes import Recipe
from treeviz.engine.split_rules import MIN_LOSS_CHANGE, XGBoostRules
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree, with_scores
from treeviz.errors import TreevizError
from treeviz.messages import msg

MIN_HESSIAN, MAX_GRADIENT = 1e-16, 1e100


class NewtonStep(Residual):
    """This target is −g / h, the step that would suit one row alone."""

    symbol = "w"

    def sums(self, y: Floats, weights: Floats, nodes: Segments, are_whole: bool) -> Sums:
        return GradientSums(y, weights, nodes)


STEP = NewtonStep(NewtonStep.symbol, "number")  # a name that serves every language


def xgboost_recipe(rules: XGBoostRules, max_depth: int | None) -> Recipe:
    return replace(REGRESSION_TREE, rules=rules, max_depth=max_depth, min_gain=MIN_LOSS_CHANGE)


def rules_of(training: Training) -> XGBoostRules:
    rules = training.recipe.rules
    assert isinstance(rules, XGBoostRules)
    return rules


def hessians(loss: Loss, scores: Floats) -> Floats:
    """Return each row's h: 1 for the squared error, and p(1 − p) for the log loss. Softmax doubles that."""
    if not isinstance(loss, LogLoss):
        return np.ones(scores.shape)
    return np.maximum(loss.curvatures(loss.fitted(scores)) * (2 if loss.outputs > 1 else 1), MIN_HESSIAN)


def on_gradients(whole: Training, loss: Loss, scores: Floats, output: int) -> Training:
    """Return the training for one tree of a round, given the scores before that round."""
    hessian = hessians(loss, scores)[:, output]
    residuals = checked_residuals(whole, loss, scores)[:, output]
    if np.abs(residuals).max() > MAX_GRADIENT:
        raise TreevizError(msg("The gradients are too large to square. Give the target in larger units."))
    table = whole.table.with_target(STEP, residuals / hessian)
    weights = hessian * whole.row_weights / table.copies
    return Training(table, replace(whole.recipe, class_weight=None), weights)


def _pruned(tree: Tree, sums: Floats, rules: XGBoostRules) -> list[int]:
    """List the splits that gain less than γ, and have no split below them that stays."""
    undone: set[int] = set()
    for index in reversed(tree.splits):
        children = tree.nodes[index].children
        is_last = all(child in undone or not tree.nodes[child].children for child in children)
        if is_last and rules.gain(sums[:, children[0]], sums[:, index]) < rules.gamma:
            undone.add(index)
    return sorted(undone)


def _grown(training: Training, progress: Progress) -> Tree:
    tree, rules = grow(training, progress), rules_of(training)
    weights = np.array([node.weight for node in tree.nodes])
    sums = np.stack([-tree.answers[:, 0] * weights, weights])
    tree = with_scores(tree, rules.leaf_weight(*sums))
    if undone := _pruned(tree, sums, rules) if rules.gamma else []:
        tree = tree.cut(undone, Reason.PRUNED)
        tree = with_scores(tree, tree.answers[:, 0])
    return replace(tree, schema=training.table.schema_naming_missing)


@dataclass(frozen=True, eq=False)
class NewtonCorrection(Correction):
    """A `NewtonCorrection` is one round of XGBoost. The gradient is the residual with its sign reversed."""

    def training(self, output: int) -> Training:
        return on_gradients(self.whole, self.loss, self.before, output)


@dataclass(frozen=True, eq=False)
class XGBoost(GradientBoosting):
    @property
    def rules(self) -> XGBoostRules:
        return rules_of(self.whole)

    def correction(self, round_: int, before: Floats, after: Floats) -> NewtonCorrection:
        return NewtonCorrection(self.whole, self.loss, self.trees_of(round_), before, after)

    def _gains(self) -> Iterator[tuple[int, float]]:
        """Yield the feature and the gain of every split."""
        for tree in self.trees:
            weights = np.array([node.weight for node in tree.nodes])
            sums = np.stack([-tree.answers[:, 0] * (weights + self.rules.reg_lambda), weights])
            for index, node in enumerate(tree.nodes):
                if node.split:
                    yield node.split.feature, float(self.rules.gain(sums[:, node.children[0]], sums[:, index]))

    def importances(self) -> Floats:
        """Return what XGBoost calls the importance by gain: the mean gain of each feature's splits, as a share."""
        features, gains = np.array(list(self._gains())).reshape(-1, 2).T
        totals, counts = (np.bincount(features.astype(int), each, len(self.schema.features)) for each in (gains, None))
        means = totals / np.maximum(counts, 1)
        return means / (means.sum() or 1)


@np.errstate(over="ignore", invalid="ignore")
def xgboost(whole: Training, settings: Boosting, progress: Progress = silent) -> XGBoost:
    """Run XGBoost's exact method, which never stops early. The recipe of `whole` must be an `xgboost_recipe`."""
    table, loss = whole.table, loss_for(whole.table.schema)
    scores, trees, losses = np.tile(starting_scores(whole, settings), (len(table), 1)), list[Tree](), []
    for round_ in range(settings.rounds):
        of_round = part_of(progress, round_, settings.rounds)
        own = tuple(
            _grown(on_gradients(whole, loss, scores, output), part_of(of_round, output, loss.outputs))
            for output in range(loss.outputs)
        )
        scores = scores + settings.rate * answers_of(own, table.x)
        trees += own
        losses.append(mean_loss(whole, scores))
    return XGBoost(tuple(trees), whole, settings, tuple(losses), None)

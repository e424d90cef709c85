"""These questions are about one round of boosting with stumps. An ask's `node` is the round, and `subject` the row."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from treeviz.arrays import Floats
from treeviz.engine.ensembles.adaboost import adaboost
from treeviz.engine.ensembles.ensemble import Boosting
from treeviz.engine.ensembles.gradient_boosting import REGRESSION_TREE, gradient_boost
from treeviz.engine.ensembles.xgboost import MAX_GRADIENT, xgboost, xgboost_recipe
from treeviz.engine.split_rules import XGBoostRules
from treeviz.engine.training import Training
from treeviz.explain.gradients import GradientReport, RowSums
from treeviz.explain.rounds import AdaBoostRound, GradientRound, Round, XGBoostRound, rounds_of
from treeviz.phrase.gradient_boosting import MAX_SCORES
from treeviz.teach.questions import Ask, Mistake, RoundCase

MAX_ROUNDS = 6
DEFAULT_ROUND = 2  # the first in which the rows' weights, or their fits, differ
MAX_GROUPS = 12  # of rows that weigh the same

# This is the answer, the value that each mistake leads to, and the question's `scale`.
Worked = tuple[float, dict[Mistake, float], float | None]


def adaboost_round(training: Training, _: Boosting, number: int) -> Round | None:
    recipe = replace(training.recipe.plain, max_depth=1, max_nodes=training.recipe.max_nodes)
    last = rounds_of(adaboost(Training(training.table, recipe), Boosting(number, 1.0)))[-1]
    assert isinstance(last, AdaBoostRound)
    groups = len(last.groups(last.update.is_wrong)) + len(last.groups(~last.update.is_wrong))
    return None if last.update.stop or groups > MAX_GROUPS else last


def gradient_round(training: Training, settings: Boosting, number: int) -> Round | None:
    if len(training.table.schema.classes) > MAX_SCORES:
        return None
    whole = Training(training.table, replace(REGRESSION_TREE, max_depth=1))
    last = rounds_of(gradient_boost(whole, replace(settings, rounds=number)))[-1]
    return last if last.tree.splits and last.tree.answers.any() and last.number == number else None


def xgboost_round(training: Training, settings: Boosting, number: int) -> Round | None:
    """Boost with XGBoost's default λ of 1, but with no least H, which a table to work by hand would seldom reach."""
    if len(training.table.schema.classes) > MAX_SCORES or np.abs(training.table.y).max() > MAX_GRADIENT / 4:
        return None
    whole = Training(training.table, xgboost_recipe(XGBoostRules(min_child_weight=0), max_depth=1))
    last = rounds_of(xgboost(whole, replace(settings, rounds=number, starts_at_zero=False)))[-1]
    return last if last.tree.splits else None


def cases(
    boost: Callable[[int], Round | None], ask: Ask, random: np.random.Generator, has_row: bool
) -> Iterator[RoundCase]:
    """Yield the cases that an ask allows, in random order. A row must have the value that the stump splits on."""
    if ask.node is not None and not 1 <= ask.node <= MAX_ROUNDS:
        return
    numbers = [DEFAULT_ROUND, 1] if ask.node is None else [ask.node]
    if round_ := next(filter(None, map(boost, numbers)), None):
        table = round_.model.whole.table
        lines = np.flatnonzero(~np.isnan(table.x[sorted(round_.tree.features_used)]).any(axis=0))
        lines = lines[table.positions[lines] + 1 == ask.subject] if has_row and ask.subject else lines
        yield from (RoundCase(round_, line) for line in (random.permutation(lines).tolist() if has_row else [0]))


def weighted_error(round_: AdaBoostRound, _: int) -> Worked:
    found = round_.update
    counted = found.whole.table.outcomes.mean_of(found.is_wrong)
    return found.error, {Mistake.COUNTED_ROWS: counted, Mistake.RIGHT_ROWS: 1 - found.error}, None


def alpha(round_: AdaBoostRound, _: int) -> Worked:
    value, of_guessing = round_.update.alpha, math.log(round_.update.classes - 1) / 2
    mistakes = {
        Mistake.NO_HALF: 2 * value,
        Mistake.DECIMAL_LOG: value / math.log(10),
        Mistake.BINARY_LOG: value / math.log(2),
        Mistake.UPSIDE_DOWN: 2 * of_guessing - value,
        Mistake.TWO_CLASSES: value - of_guessing,
    }
    return value, mistakes, None


def new_weight(round_: AdaBoostRound, line: int) -> Worked:
    found = round_.update
    old, new = round_.old_and_new(line)
    other_factor = found.factors[not found.is_wrong[line]]
    return new, {Mistake.NOT_NORMALISED: new * found.normaliser, Mistake.OTHER_WAY: old * other_factor}, new


def _scale(round_: GradientRound, factor: float = 1.0) -> float | None:
    """Return half the residuals' range, so that an answer near 0 has a margin too. Classification needs no scale."""
    return factor * np.ptp(round_.residuals / 2).item() if round_.scored_class is None else None


def residual(round_: GradientRound, line: int) -> Worked:
    value = round_.residuals.item(line)
    mistakes = {Mistake.REVERSED: -value, Mistake.RAW_SCORE: round_.targets.item(line) - round_.before.item(line)}
    return value, mistakes, _scale(round_)


def leaf_value(round_: GradientRound, line: int) -> Worked:
    leaf, sums, value = round_.leaf_of(line), round_.sums, round_.values.item(line)
    of_numbers = {
        Mistake.MEAN_OF_TARGET: sums.targets.item(leaf) / sums.weights.item(leaf),
        Mistake.SUM_NOT_MEAN: sums.residuals.item(leaf),
    }
    mistakes = of_numbers if round_.scored_class is None else {Mistake.NO_NEWTON_STEP: sums.means.item(leaf)}
    return value, mistakes, _scale(round_)


def new_fit(round_: GradientRound, line: int) -> Worked:
    before, after, value = (each.item(line) for each in (round_.before, round_.after, round_.values))
    step = after - before
    mistakes = {Mistake.NO_RATE: before + value, Mistake.SUBTRACTED: before - step, Mistake.STEP_ALONE: step}
    return after, mistakes, _scale(round_, round_.model.settings.rate)


def hessian(round_: XGBoostRound, line: int) -> Worked:
    return round_.hessians.item(line), {Mistake.GRADIENT: round_.gradients.item(line)}, None


def _with_slips(report: GradientReport, work: Callable[[XGBoostRules, Callable[[RowSums], Floats]], Floats]) -> Worked:
    """Work a figure out from some rules and each set of rows' (G, H): rightly, without λ, and with rows for H."""
    rules = report.rules
    mistakes = {
        Mistake.NO_LAMBDA: float(work(replace(rules, reg_lambda=0), lambda sums: sums.pair)),
        Mistake.ROWS_FOR_HESSIAN: float(work(rules, lambda sums: np.array([sums.gradient, sums.rows]))),
    }
    value = float(work(rules, lambda sums: sums.pair))
    return value, mistakes, abs(value)


def structure_score(round_: XGBoostRound, line: int) -> Worked:
    leaf = round_.report(round_.leaf_of(line))
    value, mistakes, scale = _with_slips(leaf, lambda rules, pair: rules.structure_score(*pair(leaf.whole)))
    return value, mistakes | {Mistake.HALVED: value / 2}, scale


def xgboost_gain(round_: XGBoostRound, _: int) -> Worked:
    root = round_.report(0)
    found = root.candidates[0]
    value, mistakes, scale = _with_slips(root, lambda rules, pair: rules.gain(pair(found.first), pair(root.whole)))
    slips = {Mistake.HALVED: value / 2, Mistake.NODE_NOT_SUBTRACTED: value + root.structure_score(root.whole)}
    return value, mistakes | slips, scale


def leaf_weight(round_: XGBoostRound, line: int) -> Worked:
    leaf = round_.report(round_.leaf_of(line))
    value, mistakes, scale = _with_slips(leaf, lambda rules, pair: rules.leaf_weight(*pair(leaf.whole)))
    return value, mistakes | {Mistake.NO_MINUS_BEFORE_G: -value}, scale

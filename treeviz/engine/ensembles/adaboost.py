"""AdaBoost grows each tree on weights that stress the mistakes of the trees before it.

It is written with Li Hang's coefficient α = ½ ln((1 − e) / e). SAMME (Zhu, Zou, Rosset and Hastie 2009) adds
½ ln(K − 1) for K classes, so that a tree need only beat a guess among them. scikit-learn's weight is 2α, and it leaves
the right rows' weights alone, which comes to the same once they are divided by their sum.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from treeviz.arrays import Bools, Floats
from treeviz.data.costs import with_costs
from treeviz.engine.ensembles.ensemble import Boosting, Combination, GrownEnsemble, StopReason, is_constant
from treeviz.engine.fitting import fit
from treeviz.engine.prediction import importances, predict
from treeviz.engine.progress import Progress, part_of, silent
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE

MIN_WEIGHT = float(np.finfo(np.float64).eps)  # so that a row which is always right never drops out
PERFECT_ALPHA = 0.5  # in place of infinity, as in scikit-learn


def _first_weights(whole: Training) -> Floats:
    return whole.row_weights / whole.row_weights.sum()


def _weighted(whole: Training, weights: Floats) -> Training:
    """Return the training for a round's weights, which already include class weights and counts.

    If the recipe's limits count weight, the weights are scaled so that an average row weighs 1.
    """
    total = whole.table.size if whole.recipe.counts_weight else 1
    return Training(whole.table, replace(whole.recipe, class_weight=None), total * weights / whole.table.copies)


@dataclass(frozen=True, eq=False)
class Reweighting:
    """A `Reweighting` is one round of AdaBoost: its tree, that tree's error and vote, and the next round's weights."""

    whole: Training
    rate: float
    weights: Floats  # Dₘ: a weight for each line, adding up to 1
    tree: Tree  # Gₘ

    @property
    def training(self) -> Training:
        return _weighted(self.whole, self.weights)

    @property
    def classes(self) -> int:
        """Return K, the number of classes that have rows."""
        return int(np.count_nonzero(self.whole.table.class_sizes))

    @cached_property
    def predicted(self) -> Floats:
        return predict(self.tree, self.whole.table.x)

    @property
    def is_wrong(self) -> Bools:
        return self.predicted != self.whole.table.y

    @cached_property
    def error(self) -> float:
        """Return eₘ, the weight of the rows that the tree gets wrong."""
        return float(self.weights[self.is_wrong].sum())

    @property
    def stop(self) -> StopReason | None:
        if not self.error:
            return StopReason.CONSTANT if is_constant(self.whole) else StopReason.PERFECT
        return StopReason.CHANCE if self.error >= 1 - 1 / self.classes - TOLERANCE else None

    @property
    def alpha(self) -> float:
        if self.stop:
            return 0.0 if self.stop is StopReason.CHANCE else PERFECT_ALPHA
        return self.rate / 2 * (math.log((1 - self.error) / self.error) + math.log(self.classes - 1))

    @property
    def normaliser(self) -> float:
        """Return Zₘ, which the new weights are divided by so that they add up to 1."""
        return (1 - self.error) * math.exp(-self.alpha) + self.error * math.exp(self.alpha)

    @property
    def factors(self) -> tuple[float, float]:
        """Return the factors exp(∓α) / Z for a right row's weight and a wrong row's.

        exp(α) is cancelled out, so that neither overflows.
        """
        shrinking = math.exp(-2 * self.alpha)
        total = (1 - self.error) * shrinking + self.error
        return shrinking / total, 1 / total

    @property
    def next_weights(self) -> Floats:
        right, wrong = self.factors
        weights = self.weights * np.where(self.is_wrong, wrong, right)
        return np.maximum(weights, np.where(self.weights > 0, MIN_WEIGHT, 0))


@dataclass(frozen=True, eq=False)
class AdaBoost(GrownEnsemble):
    """In an `AdaBoost` model each tree votes for its class with the weight α."""

    settings: Boosting
    errors: tuple[float, ...]
    alphas: tuple[float, ...]
    stop: StopReason | None

    combination = Combination.VOTE

    @property
    def factors(self) -> tuple[float, ...]:
        return self.alphas[: len(self)]

    def rounds(self) -> Iterator[Reweighting]:
        weights = _first_weights(self.whole)
        for tree in self.trees:
            reweighting = Reweighting(self.whole, self.settings.rate, weights, tree)
            yield reweighting
            weights = weights if reweighting.stop else reweighting.next_weights

    def training(self, member: int) -> Training:
        return next(islice(self.rounds(), member, None)).training

    def importances(self) -> Floats:
        shares = np.array([importances(tree) for tree in self.trees])
        return self.blend(np.array(self.factors) @ shares, len(self))


def adaboost(whole: Training, settings: Boosting, progress: Progress = silent) -> AdaBoost:
    """Run AdaBoost. A last tree that is no better than chance is kept, with an α of 0, so that it can be shown.

    A vote gives no probability that costs could weigh, so they set the first weights instead, as class weights do.
    """
    whole = whole.for_search
    whole = replace(whole, table=with_costs(whole.table, ()))
    weights, made = _first_weights(whole), []
    for round_ in range(settings.rounds):
        tree = fit(_weighted(whole, weights), None, part_of(progress, round_, settings.rounds))
        reweighting = Reweighting(whole, settings.rate, weights, tree)
        made.append((tree, reweighting.error, reweighting.alpha))
        if reweighting.stop:
            break
        weights = reweighting.next_weights
    trees, errors, alphas = zip(*made, strict=True)
    return AdaBoost(trees, whole, settings, errors, alphas, reweighting.stop)

"""This module derives the ensemble that a view asks for, within the limits on the work of one request."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import numpy as np

from treeviz.data.table import Table
from treeviz.engine.copies import cases
from treeviz.engine.ensembles.adaboost import AdaBoost, adaboost
from treeviz.engine.ensembles.ensemble import Boosting, GrownEnsemble
from treeviz.engine.ensembles.forest import Forest, default_feature_count, grow_forest
from treeviz.engine.ensembles.gradient_boosting import REGRESSION_TREE, GradientBoosting, gradient_boost
from treeviz.engine.ensembles.losses import loss_for
from treeviz.engine.ensembles.xgboost import xgboost, xgboost_recipe
from treeviz.engine.evaluation import MIN_ROWS_TO_DIVIDE, FoldScores
from treeviz.engine.progress import Progress
from treeviz.engine.recipes import Recipe
from treeviz.engine.split_rules import XGBoostRules
from treeviz.engine.training import Training
from treeviz.explain.error_curves import ErrorCurves, Rivals
from treeviz.explain.rounds import Round, XGBoostRound, rounds_of
from treeviz.lazy import cached_property
from treeviz.messages import msg
from treeviz.workspace.derived.study import MAX_REPEATED_ROWS, Grown, Study
from treeviz.workspace.state.changes import values_of
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.values import FOREST_SIZES, Method
from treeviz.workspace.state.view import DEFAULT_VIEW

DEFAULT_ROUNDS = 50
MAX_CELLS = 10_000_000  # of a forest: trees × rows × features that compete
MAX_NODES = 150_000  # in all the trees, and fewer with many classes
MAX_BOOSTED_TREES = 600
MAX_BOOSTED_CELLS = 20_000_000  # trees × rows × features
MIN_FEATURES = 10  # `MAX_BOOSTED_CELLS` counts at least this many, since each round's rows are kept too.

Boosted = AdaBoost | GradientBoosting
_BOOSTERS: dict[Method, Callable[[Training, Boosting, Progress], Boosted]] = {
    Method.ADABOOST: adaboost,
    Method.GRADIENT: gradient_boost,
    Method.XGBOOST: xgboost,
}
_DEFAULT_RATES = {Method.ADABOOST: 1.0, Method.GRADIENT: 0.1, Method.XGBOOST: 0.3}
_DEFAULT_DEPTHS = {Method.ADABOOST: 1, Method.GRADIENT: 3, Method.XGBOOST: 3}


def _forest(table: Table, recipe: Recipe, size: int, features: int | None, seed: int, progress: Progress) -> Forest:
    """Grow a forest. Copies of a row are drawn together, or an out-of-bag row would be scored by trees that know it."""
    rows = table.written_out()
    return grow_forest(Training(rows, recipe), size, features, seed, progress, cases(rows))


def _forest_member(forest: Forest, number: int) -> Grown:
    origin = msg("tree {number} of the forest", number=number)
    return Grown(forest.trees[number - 1], forest.training(number - 1), origin)


def _round_member(round_: Round) -> Grown:
    return Grown(round_.tree, round_.training, msg("the tree of round {number}", number=round_.number))


@dataclass(frozen=True)
class Ensembles:
    """`Ensembles` computes the forest or the boosted model of a study on demand.

    A setting that the visitor has not chosen is as in scikit-learn or, for a book's example, as in the book.
    """

    study: Study

    @property
    def book_rounds(self) -> int | None:
        """Return the number of rounds in the book, if the table is a book's example of boosting."""
        return self.study.sample.boosted_rounds if self.study.sample else None

    @property
    def methods(self) -> list[Method]:
        return [each for each in Method if self.study.schema.classes or each is not Method.ADABOOST]

    @property
    def method(self) -> Method:
        chosen = self.study.view.ensemble or (Method.ADABOOST if self.book_rounds else Method.FOREST)
        return chosen if chosen in self.methods else Method.GRADIENT

    @property
    def is_boosted(self) -> bool:
        return self.method in _BOOSTERS

    def _within_bounds(self, recipe: Recipe, trees: int) -> Recipe:
        """Return the recipe with a limit on nodes that keeps this many trees within `MAX_NODES`."""
        max_nodes = MAX_NODES // (trees * (1 + len(self.study.schema.classes) // 10))
        return replace(recipe, max_nodes=min(self.study.chosen_recipe.max_nodes or MAX_NODES, max_nodes))

    # Forests

    @property
    def features_drawn(self) -> int:
        """Return the number of features that compete at each node."""
        schema = self.study.schema
        chosen = self.study.view.max_features or default_feature_count(schema)
        return len(schema.features) if self.method is Method.BAGGING else min(len(schema.features), chosen)

    @property
    def max_trees(self) -> int:
        return max(FOREST_SIZES[0], MAX_CELLS // (self.study.repeatable.size * self.features_drawn))

    def bagged(self, size: int, features: int | None, recipe: Recipe) -> Forest:
        study, recipe = self.study, self._within_bounds(recipe.unpruned.unguided, size)
        arguments = study.repeatable, recipe, size, features, study.view.seed
        return study.cache.work(msg("Growing {count} trees", count=size), _forest, *arguments, is_large=True)

    @cached_property
    def forest(self) -> Forest:
        features = None if self.method is Method.BAGGING else self.features_drawn
        return self.bagged(min(self.study.view.trees, self.max_trees), features, self.study.chosen_recipe.unlimited)

    # Boosting

    @property
    def trees_a_round(self) -> int:
        return loss_for(self.study.schema).outputs if self.method in (Method.GRADIENT, Method.XGBOOST) else 1

    def can_start_at_zero(self, method: Method) -> bool:
        """Tell whether the start is a choice. For classes it is only in XGBoost, whose tutorials start from p = ½."""
        return method is Method.XGBOOST or not self.study.schema.classes

    def chosen_for(self, method: Method) -> Boosting:
        """Return the settings of boosting that the view gives for a method, before the limit on rounds."""
        view, book = self.study.view, self.book_rounds
        from_zero = bool(book) if view.from_zero is None else view.from_zero
        rate = view.rate or (1.0 if book else _DEFAULT_RATES[method])
        return Boosting(view.rounds or book or DEFAULT_ROUNDS, rate, from_zero and self.can_start_at_zero(method))

    @property
    def chosen(self) -> Boosting:
        return self.chosen_for(self.method)

    @property
    def depth(self) -> int:
        return self.study.view.tree_depth or (1 if self.book_rounds else _DEFAULT_DEPTHS[self.method])

    @property
    def is_as_in_book(self) -> bool:
        book = Ensembles(self.study.varied(**values_of(DEFAULT_VIEW, Group.BOOSTING)))
        return (self.method, self.depth, self.chosen) == (book.method, book.depth, book.chosen)

    @property
    def max_rounds(self) -> int:
        table = self.study.repeatable
        trees = min(MAX_BOOSTED_TREES, MAX_BOOSTED_CELLS // (len(table) * max(MIN_FEATURES, len(table.x))))
        return max(1, trees // self.trees_a_round)

    @property
    def settings(self) -> Boosting:
        """Return the settings of boosting in use, within the limit on rounds."""
        return replace(self.chosen, rounds=min(self.chosen.rounds, self.max_rounds))

    @property
    def xgboost_rules(self) -> XGBoostRules:
        chosen = {each.name: getattr(self.study.view, each.name) for each in fields(XGBoostRules)}
        return XGBoostRules(**{name: value for name, value in chosen.items() if value is not None})

    @property
    def gammas(self) -> list[float]:
        """Return round values of γ, from 0 to beyond the gain of the first split."""
        first = self.rounds[0]
        best = first.report(0).chosen(None) if isinstance(first, XGBoostRound) else None
        gain = best.gain if best and 0 < best.gain < np.inf else 1.0
        power = math.floor(math.log10(gain))
        steps = (float(f"{step}e{power + shift}") for shift in range(-3, 2) for step in (1, 2, 3, 5, 7))
        return [0.0, *(each for each in steps if gain / 300 <= each <= 2.5 * gain)]

    def _to_boost(self, settings: Boosting) -> Training:
        study, own = self.study, self.study.chosen_recipe
        recipes = {Method.ADABOOST: own.plain, Method.XGBOOST: xgboost_recipe(self.xgboost_rules, None)}
        recipe = replace(recipes.get(self.method, REGRESSION_TREE), max_depth=self.depth, class_weight=own.class_weight)
        return study.training(self._within_bounds(recipe, settings.rounds * self.trees_a_round), study.repeatable)

    def _boosted_with(self, settings: Boosting) -> Boosted:
        arguments = self._to_boost(settings), settings
        return self.study.cache.work(msg("Boosting"), _BOOSTERS[self.method], *arguments, is_large=True)

    @cached_property
    def boosted(self) -> Boosted:
        return self._boosted_with(self.settings)

    @property
    def output(self) -> int:
        """Return which of a round's trees is shown, which is the one for the class of interest."""
        return (self.study.positive or 0) if self.trees_a_round > 1 else 0

    @cached_property
    def rounds(self) -> tuple[Round, ...]:
        return self.study.cache.work(msg("Boosting"), rounds_of, self.boosted, self.output, is_large=True)

    @property
    def round(self) -> Round:
        return self.rounds[self.number() - 1]

    # Scores

    @property
    def test(self) -> Table | None:
        test = self.study.parts.test
        return None if test is None else self.study.cache.pin(Table.at_most, test, MAX_REPEATED_ROWS)

    def error_curves(self, rate: float) -> ErrorCurves:
        settings = replace(self.settings, rate=rate)
        boosted = _BOOSTERS[self.method], self._to_boost(settings), self._boosted_with(settings)
        arguments = *boosted, settings, self.test, self.study.view.seed
        return self.study.cache.work(msg("Scoring"), ErrorCurves.of, *arguments, is_large=True)

    @property
    def rivals(self) -> Rivals:
        """Score one tree against the forest.

        The tree in use can be scored only on test rows. Without those, the algorithm's tree takes its place, since
        cross-validation has to grow a tree again in each fold.
        """
        study = self.study
        if self.test:
            return study.cache.work(msg("Scoring"), Rivals.tested, study.tree, self.forest, self.test, is_large=True)
        arguments = study.repeatable, study.recipe.unguided, self.forest, study.view.seed
        return study.cache.work(msg("Scoring"), Rivals.untested, *arguments, is_large=True)

    @property
    def single(self) -> FoldScores:
        """Return the scores of a single tree: one on the test rows, or else one for each fold."""
        study = self.study
        scores = FoldScores(np.array([study.score(study.tree, self.test)])) if self.test else study.folds(study.recipe)
        assert scores
        return scores

    @property
    def can_score(self) -> bool:
        return self.study.repeatable.size >= MIN_ROWS_TO_DIVIDE

    @property
    def beats_one_tree(self) -> bool:
        if not self.can_score:
            return False
        error = self.error_curves(self.settings.rate).unseen.item(-1) if self.is_boosted else self.rivals.forest
        return self.rivals.is_tree_beaten_by(error)

    # Forests and boosting alike

    @property
    def model(self) -> GrownEnsemble:
        return self.boosted if self.is_boosted else self.forest

    def number(self, default: int = 1) -> int:
        """Return the number, from 1, of the round or the tree on screen."""
        return max(1, self.study.step(len(self.model), default))

    def drawn(self, forest: Forest, number: int) -> Grown:
        """Return a forest's tree, counted from 1, with the rows that were drawn for it."""
        return self.study.cache.pin(_forest_member, forest, number)

    @property
    def member(self) -> Grown:
        """Return the tree on screen."""
        if self.is_boosted:
            return self.study.cache.pin(_round_member, self.round)
        return self.drawn(self.forest, self.number())

    @property
    def row(self) -> int:
        """Return the number, from 1, of the dataset's row that is worked out."""
        return min(self.study.view.row, len(self.study.loaded.table))

    @property
    def line(self) -> int:
        """Return the position of `row` among the model's training rows, or that of the next row that is among them."""
        positions = self.model.whole.table.positions
        return min(int(positions.searchsorted(self.row - 1)), len(positions) - 1)
